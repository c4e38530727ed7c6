// Newton's method along a path of equilibria, in increments of the time that grow and cut back by themselves.
import type { Equations, PathObserver, Stall, Trouble } from "./equations.ts";
import { Attempt, ROUNDING_TOLERANCE } from "./iteration.ts";

/** An increment that takes no more tangents than this is followed by a longer one. */
export const EASY_ITERATIONS = 8;
const GROWTH = 2;
const CUTBACK = 1 / 4;
/** An increment that goes on by under this share of the last one takes nothing from it. */
const LEAST_SHARE = 0.02;
/**
 * The share by which an increment may differ from what the tangents at its two ends predict. On a smooth path the
 * difference vanishes with the increment. Across a snap to another branch it does not, however short the increment is.
 */
const MAX_MISMATCH = 0.5;
/**
 * A part that is at rest at some time in an increment has a large mismatch. Its motion is smooth all the same if it differs
 * from the mean of the two predictions by under this share of their difference.
 */
const MAX_ROUGHNESS = 0.1;
/** A part whose turn or strain differs from a prediction by less than this has not snapped. */
const LEAST_SNAP = 1e-3;
const LEAST_YIELDING_SNAP = 0.02;
/** The path ends when an increment fails that is this share of the time gone by, or shorter than `LEAST_INCREMENT`. */
const RESOLUTION = 1e-5;
const YIELDING_RESOLUTION = 1e-4;
const LEAST_INCREMENT = 1e-12;
/** An increment of this share of the time gone by is never too coarse. */
const FINEST = 1e-3;
/** The most increments between two times that the caller asks for. */
export const MAX_INCREMENTS = 2000;

/** Follows the equilibrium of some equations, which must be linearised at their equilibrium of the time `start`. */
export class Path {
  time: number;
  increments = 0;
  iterations = 0;
  #increment = Infinity;
  /** The earliest time ahead at which an attempt found an unstable equilibrium. */
  #unstableAt = Infinity;
  /**
   * The last increment. Where a material yields that predicts the next, since the tangent at rest is
   * that of unloading.
   */
  #last?: { from: number; change: Float64Array };
  /** Whether the tangent is that of an attempt, and not of the state at rest. */
  #isStale = false;

  constructor(private readonly equations: Equations, readonly start: number, private readonly observer: PathObserver) {
    this.time = start;
  }

  /** Call this where the conditions change their course, so that the last increment says nothing of the next. */
  turnCorner(): void {
    this.#last = undefined;
  }

  /** Goes on to the time `end`. If it stalls, it stays at the last equilibrium, and is linearised there. */
  async advanceTo(end: number): Promise<Stall | undefined> {
    const { equations, observer } = this;
    for (let count = 0, mayGrow = true; this.time < end;) {
      if (count === MAX_INCREMENTS) return "slow";
      // Equal parts leave no sliver before the end.
      const parts = Math.max(1, Math.ceil((end - this.time) / this.#increment - 1e-6));
      const length = (end - this.time) / parts;
      const to = parts === 1 ? end : this.time + length;
      const undo = equations.checkpoint();
      const { predicted, share } = await this.#predict(to);
      // The last increment was a chord of a curved path, and so is not along it at its end.
      const attempt = new Attempt(equations, predicted, to, share > 0 ? 1 + 1 / share : 1);
      const outcome = await attempt.run() ?? await this.#judge(attempt, predicted);
      this.iterations += attempt.residuals.length;
      observer.attempted(to, attempt.residuals, typeof outcome === "string" ? outcome : undefined);
      if (typeof outcome === "string") {
        undo();
        this.#isStale = true;
        if (outcome === "unstable") this.#unstableAt = to;
        if (length <= Math.max(this.#resolution(), LEAST_INCREMENT)) return await this.#stall(outcome);
        // A second failure in a row may mean that the material unloads.
        if (!mayGrow && outcome !== "coarse") this.turnCorner();
        this.#increment = (outcome === "coarse" ? 2 : 1) * CUTBACK * length;
        mayGrow = false;
        continue;
      }
      if (outcome.isEasy && mayGrow) this.#increment = Math.max(this.#increment, GROWTH * length);
      if (to >= this.#unstableAt) this.#unstableAt = Infinity;
      if (equations.remembers) {
        this.#last = equations.switches?.haveJumped() ? undefined : { from: this.time, change: attempt.change };
      }
      this.#isStale = equations.remembers;

      equations.accept(to);
      mayGrow = true;
      this.time = to;
      this.increments++;
      count++;
      await observer.accepted();
    }
    return undefined;
  }

  #resolution(): number {
    return (this.equations.remembers ? YIELDING_RESOLUTION : RESOLUTION) * (this.time - this.start);
  }

  /** Next to a singular tangent the last attempts may fail in any way, so an unstable state just ahead is the cause. */
  async #stall(last: Trouble): Promise<Stall> {
    const isUnstable = this.#unstableAt - this.time <= 100 * this.#resolution();
    this.#increment = this.#unstableAt = Infinity;
    await this.#refresh();
    return isUnstable ? "unstable" : last;
  }

  async #refresh(): Promise<void> {
    if (this.#isStale) await this.equations.linearise(this.time);
    this.#isStale = false;
  }

  /** Gives the change that is expected, and the share of the last increment that it holds. */
  async #predict(to: number): Promise<{ predicted: Float64Array; share: number }> {
    const { equations, time: from } = this;
    const last = this.#last;
    if (last && equations.isLinearInTime) {
      const share = (to - from) / (from - last.from);
      return { predicted: equations.constrain(last.change.map((value) => share * value), from, to), share };
    }
    await this.#refresh();
    const predicted = await equations.prediction(from, to);
    if (!last) return { predicted, share: 0 };
    // As far as the conditions go on as they did, so does the flow. The rest is taken to be elastic.
    const before = await equations.prediction(last.from, from);
    const share = equations.product(predicted, before) / equations.product(before, before);
    if (!(share > LEAST_SHARE && share < 1 / LEAST_SHARE)) return { predicted, share: 0 };
    return { predicted: predicted.map((value, i) => value + share * (last.change[i] - before[i])), share };
  }

  /** Tells whether the equilibrium that an attempt has found lies on the path. */
  async #judge(
    { change, time: to, tangents }: Attempt,
    predicted: Float64Array,
  ): Promise<Trouble | { isEasy: boolean }> {
    const { equations, time: from } = this;
    let use: number;
    if (equations.remembers) {
      use = to - from > FINEST * (from - this.start) ? equations.inexactness() : 0;
      if (use > 1) return "coarse";
      if (
        this.#outruns(change, [predicted]) && this.#outruns(change, [predicted, await equations.prediction(from, to)])
      ) {
        return "lost";
      }
    } else {
      const predictions = [predicted, await equations.prediction(from, to)];
      use = Math.max(...predictions.map((prediction) => this.#mismatch(change, prediction))) / MAX_MISMATCH;
      if (!(use <= 1) || this.#snapsLocally(change, predictions)) return "lost";
    }
    if (!await equations.isStable()) return "unstable";
    return { isEasy: tangents <= EASY_ITERATIONS * (equations.switches ? 2 : 1) && GROWTH * use <= 1 };
  }

  /**
   * Where a material starts or stops yielding, the predictions differ at any length of the increment. The change then lies
   * between them, but a snap goes further than both.
   */
  #outruns(change: Float64Array, predictions: Float64Array[]): boolean {
    const { equations } = this;
    const noise = ROUNDING_TOLERANCE * equations.reach();
    const expected = Math.max(noise, ...predictions.map((prediction) => equations.sizeOf(prediction)));
    if (equations.switches?.haveJumped()) return false;
    // A contact that opens and closes again within the increment lets parts move further than either tangent does.
    if (!equations.switches && !((1 - MAX_MISMATCH) * equations.sizeOf(change) <= expected)) return true;
    const sizes = predictions.map((prediction) => equations.localSizesOf(prediction));
    return equations.localSizesOf(change).some((moved, part) =>
      (1 - MAX_MISMATCH) * moved > Math.max(LEAST_YIELDING_SNAP, ...sizes.map((own) => own[part]))
    );
  }

  #mismatch(change: Float64Array, predicted: Float64Array): number {
    const { equations } = this;
    const gap = equations.sizeOf(difference(change, predicted));
    const noise = ROUNDING_TOLERANCE * equations.reach();
    return gap === 0 ? 0 : gap / Math.max(equations.sizeOf(change), equations.sizeOf(predicted), noise);
  }

  /** Holds each part to the test of mismatch, since a small one may snap while the rest of the model moves much further. */
  #snapsLocally(change: Float64Array, predictions: Float64Array[]): boolean {
    const sizesOf = (vector: Float64Array): Float64Array => this.equations.localSizesOf(vector);
    const [first, last] = predictions;
    const moved = sizesOf(change);
    const curvature = sizesOf(difference(first, last));
    const roughness = sizesOf(change.map((value, i) => value - (first[i] + last[i]) / 2));
    return predictions.some((prediction) => {
      const expected = sizesOf(prediction);
      return sizesOf(difference(change, prediction)).some((gap, part) =>
        gap > Math.max(LEAST_SNAP, MAX_MISMATCH * Math.max(moved[part], expected[part])) &&
        roughness[part] > MAX_ROUGHNESS * curvature[part]
      );
    });
  }
}

function difference(a: Float64Array, b: Float64Array): Float64Array {
  return a.map((value, i) => value - b[i]);
}
