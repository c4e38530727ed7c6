// Newton's loop within one increment.
import { addScaled } from "../../linalg/vectors.ts";
import type { Equations, Trouble } from "./equations.ts";

/** An equilibrium is accepted once Newton's correction is this share of the state. That correction is still applied. */
const TOLERANCE = 1e-9;
/** A correction that has stopped shrinking is rounding, and is accepted up to this share. */
export const ROUNDING_TOLERANCE = 1e-6;
const MAX_ITERATIONS = 20;
/** Where points still change between yielding and unloading, each iteration may settle only a few. */
const MAX_YIELDING_ITERATIONS = 30;
const MAX_SWITCHING_ITERATIONS = 60;
/** An increment is lost once it is this many times its prediction. A first yield can make it far longer than that. */
const MOST_GROWTH = 4;
const MOST_YIELDING_GROWTH = 1e4;
/** A tangent serves again after a correction that is this share of the increment, while each shrinks to `FAST` of the last. */
const SMALL = 0.01;
const FAST = 0.1;
/** A correction that grows, or is this many times the prediction, is searched along for a slope of at most `FLAT` of its first. */
const OVERSHOOT = 10;
const FLAT = 0.5;
const MAX_SEARCHES = 8;

/** A change that is to meet a further equation gets a share of the change per time added. This gives that time. */
export type Steering = (change: Float64Array, correction: Float64Array, time: number) => Promise<number>;

/** One try at an increment, from a predicted change. */
export class Attempt {
  /** The change so far. */
  readonly change: Float64Array;
  readonly residuals: number[] = [];
  /** How many of the iterations made a new tangent. */
  tangents = 0;

  constructor(
    private readonly equations: Equations,
    predicted: Float64Array,
    public time: number,
    private readonly unforeseen = 1,
  ) {
    this.change = predicted.slice();
  }

  /** Moves the equations to the equilibrium, if it finds one. `steer` adds to each correction, and moves the time. */
  async run(steer?: Steering): Promise<Trouble | undefined> {
    const { equations, equations: { remembers, switches }, change } = this;
    const expected = equations.sizeOf(change);
    const limit = switches && !steer ? Infinity : expected * (remembers && !steer ? MOST_YIELDING_GROWTH : MOST_GROWTH);
    const most = switches ? MAX_SWITCHING_ITERATIONS : remembers ? MAX_YIELDING_ITERATIONS : MAX_ITERATIONS;
    let keepsTangent = switches?.mayKeepAfter(change) === true;
    let lastSize = Infinity;
    equations.move(change, this.unforeseen);
    while (this.residuals.length < most) {
      const trouble = await equations.linearise(this.time, keepsTangent);
      this.residuals.push(trouble ? NaN : equations.residual());
      if (trouble) return trouble;
      if (!keepsTangent) this.tangents++;
      const correction = await equations.correction();
      if (steer) this.time = await steer(change, correction, this.time);
      const size = equations.sizeOf(correction);
      const reach = equations.reach();
      const isRounding = size > lastSize / 2 && !keepsTangent;
      // Where a kept factor makes the corrections shrink at a steady rate, that tells what this one will leave.
      const left = switches && keepsTangent && lastSize < Infinity ? size * Math.min(1, size / lastSize) : size;
      const isDone = left <= (isRounding ? ROUNDING_TOLERANCE : TOLERANCE) * reach;
      const searches = remembers && !steer && !switches && !isDone && size > Math.min(lastSize, OVERSHOOT * expected);
      const share = searches ? await this.#search(correction) : steer ? 1 : switches?.shorten(correction) ?? 1;
      addScaled(change, share, correction);
      if (!(share > 0 && equations.sizeOf(change) <= limit + ROUNDING_TOLERANCE * reach)) break;
      keepsTangent = remembers && size <= SMALL * equations.sizeOf(change) && size <= FAST * lastSize ||
        switches?.mayKeepAfter(correction) === true;
      if (!searches) equations.move(correction.map((value) => share * value), keepsTangent || isDone ? 0 : 1);
      if (isDone && (switches?.areSettled() ?? true)) return undefined;
      lastSize = size;
    }
    return "lost";
  }

  /** Moves by the share of a correction at which the energy has about its least value, or by all of it, and gives that share. */
  async #search(correction: Float64Array): Promise<number> {
    const { equations } = this;
    const first = equations.slopeAlong(correction);
    const undo = equations.checkpoint();
    const low = { share: 0, slope: first };
    const high = { share: 1, slope: Infinity };
    for (let share = 1, count = 1;; count++) {
      equations.move(correction.map((value) => share * value));
      const slope = await equations.linearise(this.time, true) ? Infinity : equations.slopeAlong(correction);
      // Only an indefinite tangent leads uphill, and then the slope says nothing.
      const isGood = first >= 0 || Math.abs(slope) <= -FLAT * first || share === 1 && slope < 0;
      if (slope < Infinity && (isGood || count === MAX_SEARCHES)) return share;
      if (count === MAX_SEARCHES) return 0;
      undo();
      Object.assign(slope < 0 ? low : high, { share, slope });
      const secant = low.slope / (low.slope - high.slope);
      share = low.share + (high.share - low.share) * Math.min(0.9, Math.max(0.2, secant));
    }
  }
}
