import { InputError, SolveError } from "../../base/errors.ts";
import { formatNumber, quote } from "../../base/text.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import type { LumpedModel } from "./lumped_model.ts";

const MAX_INCREMENTS = 20_000_000;
/** An element whose stable increment has fallen to this fraction of the model's first is crushed. */
const CRUSHED = 1e-3;

/** Chooses increments: as long as is stable, and equal up to the next frame, which they meet exactly. */
export class Clock {
  time = 0;
  /** The lengths of the increments that end and that start at this time. */
  last = 0;
  next = 0;
  /** The time at which the next increment ends. */
  nextTime = 0;
  count = 0;
  shortest = Infinity;
  longest = 0;
  isAtFrame = true;
  #frame = 0;
  #firstStable = 0;

  constructor(readonly step: ExplicitStep) {}

  get isAtEnd(): boolean {
    return this.isAtFrame && this.#frame === this.step.frames;
  }

  /** The time for which the present forces act. */
  get kick(): number {
    return (this.last + this.next) / 2;
  }

  get #frameTime(): number {
    const { duration, frames } = this.step;
    return this.#frame + 1 === frames ? duration : duration * (this.#frame + 1) / frames;
  }

  /**
   * At the end of the step the clock chooses one more increment. It is never taken, but the velocities and reactions
   * need it.
   */
  choose(lumped: LumpedModel): void {
    const { incrementScale, maxIncrement = Infinity, duration } = this.step;
    if (this.isAtEnd) {
      this.next = Math.min(this.last, duration / 2);
      this.nextTime = duration + this.next;
      return;
    }
    const stable = 2 / lumped.frequency;
    const allowed = Math.min(incrementScale * stable, maxIncrement);
    if (this.count === 0) {
      this.#firstStable = stable;
      this.#checkLength(lumped, allowed);
    }
    if (!(stable > CRUSHED * this.#firstStable) || this.count > 2 * MAX_INCREMENTS) {
      throw this.#crushed(lumped, stable);
    }
    const left = this.#frameTime - this.time;
    const count = Math.ceil(left / allowed * (1 - 1e-9));
    this.next = left / count;
    this.nextTime = count === 1 ? this.#frameTime : this.time + this.next;
  }

  tick(): void {
    this.isAtFrame = this.nextTime === this.#frameTime;
    if (this.isAtFrame) this.#frame++;
    this.time = this.nextTime;
    this.last = this.next;
    this.count++;
    this.shortest = Math.min(this.shortest, this.last);
    this.longest = Math.max(this.longest, this.last);
  }

  /** As in `In step "Drop" at time 0.001 (increment 312)`. */
  describe(): string {
    return `In step ${quote(this.step.name)} at time ${formatNumber(this.time)} (increment ${this.count})`;
  }

  #checkLength({ dofs, critical }: LumpedModel, allowed: number): void {
    const { name, duration, maxIncrement } = this.step;
    if (duration / allowed <= MAX_INCREMENTS) return;
    const cause = allowed === maxIncrement
      ? `"maxIncrement"`
      : critical < 0
      ? "the springs"
      : `the ${dofs.model.mesh.describeElement(critical)}`;
    throw new InputError(
      `The step ${quote(name)} would take ${formatNumber(duration / allowed, 2)} increments of ` +
        `${formatNumber(allowed, 3)}, as set by ${cause}; the limit is ${MAX_INCREMENTS}. Check the units of the ` +
        `duration and the density, shorten the step, or make the smallest elements larger.`,
    );
  }

  #crushed({ dofs, critical }: LumpedModel, stable: number): SolveError {
    return new SolveError(
      `${this.describe()}, the ${
        dofs.model.mesh.describeElement(critical)
      } is crushed: the stable increment has fallen ` +
        `from ${formatNumber(this.#firstStable, 3)} to ${formatNumber(stable, 3)}. Check the loads and the material, ` +
        `or start that element longer in the direction of the crush.`,
    );
  }
}
