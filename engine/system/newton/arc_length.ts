// Riks's method. The time becomes an unknown, the load factor, and each increment goes a given way along the path.
// The conditions must be linear in the time.
import { addScaled } from "../../linalg/vectors.ts";
import type { Equations, PathObserver, Stall, Trouble } from "./equations.ts";
import { Attempt } from "./iteration.ts";
import { EASY_ITERATIONS } from "./path.ts";

export interface ArcEquations extends Equations {
  /** How many motions the last tangent does not resist. */
  unstableCount(): number;
}

/** A way along the path: a change of the unknowns, and one of the load factor. */
interface Stride {
  readonly change: Float64Array;
  readonly factor: number;
}

/** The path ends where one of these is reached. */
export interface Goal {
  /** The share of the whole way to it that a stride goes. */
  shareOf(stride: Stride): number;
  /** The share that the path has gone so far. */
  done: number;
}

export interface ArcLimits {
  /** The most that one increment may go of the way to a goal. */
  readonly share: number;
  /** The largest change in one increment. */
  readonly size: number;
}

/** The cosine of the largest angle between an increment and the path at its ends, which is 15°. */
const STRAIGHT = 0.966;
/** At this share of the way so far, an increment may turn a corner or pass a branching point. */
const CORNER = 1e-2;
const BRANCHING = 2e-4;
/** The path ends when an increment of this share of the way so far fails. */
const RESOLUTION = 1e-7;
/** An increment that passes a limit load must end within this share of it. */
export const PEAK_TOLERANCE = 1e-3;
const YIELDING_PEAK_TOLERANCE = 2e-4;
/** A load factor whose slope along the path is under this is level, as in a plastic collapse. */
const LEVEL = 1e-6;

export class ArcPath {
  /** The load factor. */
  time = 0;
  /** The way gone so far. */
  length = 0;
  increments = 0;
  iterations = 0;
  /** The load factors at which the load has turned, and those at which another path has branched off. */
  readonly limitLoads: number[] = [];
  readonly branchings: number[] = [];
  /** The size of the motion that counts as much as the whole load. */
  #weight = 0;
  /** The direction of the path at the last equilibrium, and that in which the next increment sets out. */
  #tangent!: Stride;
  #heading!: Stride;
  #increment = Infinity;
  #unstableCount = 0;

  constructor(
    private readonly equations: ArcEquations,
    private readonly goals: Goal[],
    private readonly limits: ArcLimits,
    private readonly observer: PathObserver,
  ) {}

  get isDone(): boolean {
    return this.goals.some(({ done }) => done >= 1 - 1e-9);
  }

  /** The change in which the path was last heading. */
  get heading(): Float64Array {
    return this.#heading.change;
  }

  /** The equations must be linearised at rest. `heading` is that of a path that this one carries on. */
  async start(heading?: Float64Array): Promise<void> {
    const { equations } = this;
    const change = await equations.prediction(0, 1);
    this.#weight = Math.sqrt(equations.product(change, change)) || 1;
    // A material that remembers has the tangent of unloading here, so only the earlier path can show the way.
    const sense = heading && equations.product(heading, change) < 0 ? -1 : 1;
    this.#tangent = this.#unit({ change, factor: 1 }, sense);
    this.#heading = heading && equations.remembers
      ? this.#unit({ change: equations.constrain(heading.slice(), 0, 0), factor: 0 })
      : this.#tangent;
    this.#unstableCount = heading && equations.remembers ? NaN : equations.unstableCount();
  }

  /** Takes one increment. If it stalls, it stays at the last equilibrium, and is linearised there. */
  async advance(): Promise<Stall | undefined> {
    const { equations, observer } = this;
    const first = this.#nextLength();
    for (let length = first, tries = 0;; tries++) {
      const undo = equations.checkpoint();
      const [attempt, trouble] = await this.#attempt(length);
      const outcome = trouble ?? await this.#judge(attempt, length);
      this.iterations += attempt.residuals.length;
      observer.attempted(attempt.time, attempt.residuals, typeof outcome === "string" ? outcome : undefined);
      if (typeof outcome !== "string") {
        this.#increment = length * (outcome.isEasy && tries === 0 ? 2 : 1);
        equations.accept(this.time = attempt.time);
        this.increments++;
        await observer.accepted();
        return undefined;
      }
      undo();
      length *= outcome === "coarse" ? 1 / 2 : 1 / 4;
      if (length > RESOLUTION * (this.length || RESOLUTION * first)) continue;
      await equations.linearise(this.time);
      return outcome;
    }
  }

  #nextLength(): number {
    const { share, size } = this.limits;
    const toGoals = this.goals.map((goal) => share / Math.abs(goal.shareOf(this.#heading)));
    return Math.min(this.#increment, size / this.equations.sizeOf(this.#heading.change), ...toGoals);
  }

  /** The answer lies on the plane across the heading; or, where that would pass a goal, on the goal. */
  async #attempt(length: number): Promise<[Attempt, Trouble | undefined]> {
    const heading = this.#heading;
    const undo = this.equations.checkpoint();
    const passedBy = (stride: Stride): Goal | undefined =>
      this.goals.filter((goal) => goal.done + goal.shareOf(stride) > 1 + 1e-9)
        .sort((a, b) => (1 - a.done) / a.shareOf(stride) - (1 - b.done) / b.shareOf(stride))[0];
    let stride = scaled(heading, length);
    if (!passedBy(stride)) {
      const [attempt, trouble] = await this.#solve(stride, (own) => this.#product(own, heading), length);
      stride = this.#strideOf(attempt);
      if (trouble || !passedBy(stride)) return [attempt, trouble];
      this.iterations += attempt.residuals.length;
      undo();
    }
    const goal = passedBy(stride)!;
    return await this.#solve(scaled(stride, (1 - goal.done) / goal.shareOf(stride)), goal.shareOf, 1 - goal.done);
  }

  /** Finds the equilibrium whose stride has a value in a linear measure. */
  async #solve(
    guess: Stride,
    measure: (stride: Stride) => number,
    value: number,
  ): Promise<[Attempt, Trouble | undefined]> {
    const attempt = new Attempt(this.equations, guess.change, this.time + guess.factor);
    const trouble = await attempt.run(async (change, correction, time) => {
      const rate = await this.equations.prediction(time, time + 1);
      const reached = measure({ change, factor: time - this.time }) + measure({ change: correction, factor: 0 });
      const more = (value - reached) / measure({ change: rate, factor: 1 });
      addScaled(correction, more, rate);
      return time + more;
    });
    return [attempt, trouble];
  }

  /** Tells whether the equilibrium of an attempt lies on the path. If it does, this takes note of it. */
  async #judge(attempt: Attempt, aimed: number): Promise<Trouble | { isEasy: boolean }> {
    const { equations, equations: { remembers } } = this;
    const stride = this.#strideOf(attempt);
    const length = Math.sqrt(this.#product(stride, stride));
    const chord = scaled(stride, 1 / length);
    const rate = { change: await equations.prediction(attempt.time, attempt.time + 1), factor: 1 };
    const tangent = this.#unit(rate, Math.sign(this.#product(rate, chord)) || 1);
    const straightness = Math.min(this.#product(chord, this.#heading), this.#product(chord, tangent));
    // A path that carries on after yielding knows nothing of its slope before its first increment.
    const isKnown = !Number.isNaN(this.#unstableCount);
    const isShort = (share: number): boolean => aimed <= share * this.length;
    const inexactness = isShort(CORNER / 10) ? 0 : equations.inexactness();
    if (!(straightness >= (remembers && (isShort(CORNER) || !isKnown) ? 0 : STRAIGHT)) || inexactness > 1) {
      return "coarse";
    }
    const before = this.#tangent.factor;
    const after = tangent.factor;
    const turns = isKnown && before * after < 0 && Math.max(Math.abs(before), Math.abs(after)) > LEVEL;
    const peak = turns
      ? this.time + extremeOf(stride.factor, length * this.#tangent.factor, length * tangent.factor)
      : NaN;
    const size = Math.max(Math.abs(peak), ...this.limitLoads.map(Math.abs));
    const gap = Math.min(Math.abs(peak - this.time), Math.abs(peak - attempt.time));
    if (gap > (remembers ? YIELDING_PEAK_TOLERANCE : PEAK_TOLERANCE) * size && !isShort(BRANCHING)) return "coarse";
    const count = equations.unstableCount();
    const isLevel = Math.abs(after) <= LEVEL;
    const branches = !isLevel && count - this.#unstableCount > +turns;
    if (branches && !isShort(BRANCHING)) return "unstable";
    if (turns) this.limitLoads.push(peak);
    if (branches) this.branchings.push(attempt.time);
    for (const goal of this.goals) goal.done += goal.shareOf(stride);
    this.length += length;
    this.#unstableCount = count;
    this.#tangent = tangent;
    this.#heading = remembers && this.#product(chord, tangent) >= STRAIGHT ? chord : tangent;
    return {
      isEasy: attempt.tangents <= EASY_ITERATIONS && 1 - straightness <= (1 - STRAIGHT) / 3 && inexactness <= 0.5,
    };
  }

  #strideOf({ change, time }: Attempt): Stride {
    return { change, factor: time - this.time };
  }

  #product(a: Stride, b: Stride): number {
    return this.equations.product(a.change, b.change) / (this.#weight * this.#weight) + a.factor * b.factor;
  }

  #unit(stride: Stride, sense = 1): Stride {
    return scaled(stride, sense / Math.sqrt(this.#product(stride, stride)));
  }
}

function scaled({ change, factor }: Stride, share: number): Stride {
  return { change: change.map((value) => share * value), factor: share * factor };
}

/** The extreme between 0 and 1 of the cubic that goes from 0 to `rise`, with end slopes of opposite signs. */
function extremeOf(rise: number, first: number, last: number): number {
  const b = 3 * rise - 2 * first - last;
  const c = first + last - 2 * rise;
  const x = first / (Math.sign(first) * Math.sqrt(b * b - 3 * c * first) - b);
  return x * (first + x * (b + x * c));
}
