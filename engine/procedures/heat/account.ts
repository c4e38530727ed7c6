import type { HeatAccount } from "../reported.ts";
import { type HeatInstant, type Increment, integralOver } from "./stepper.ts";

/** Adds up the heat of a step in time. A fixed node takes in what it stores, and what it passes on. */
export class HeatLedger {
  #applied = 0;
  #passedOn = 0;
  /** The sum of the sizes of all that has come in or gone out. */
  #turnover = 0;

  /**
   * `before` is the heat stored before the fixed temperatures take hold, and `start` that just after. All of that jump is
   * theirs, though a consistent capacity puts some of it on their neighbours. `shares` is 1 at a fixed node, and
   * at a tied one the part by which it follows fixed ones.
   */
  constructor(
    private readonly shares: Float64Array,
    private readonly before: Float64Array,
    private readonly start: Float64Array,
  ) {}

  add(increment: Increment): void {
    const { shares } = this;
    const sum = (values: Float64Array, part: (value: number, i: number) => number): number =>
      values.reduce((total, value, i) => total + part(value, i), 0);
    this.#applied += integralOver(increment, ({ input }) => sum(input, (power) => power));
    this.#passedOn += integralOver(increment, ({ loss }) => sum(loss, (power, i) => shares[i] * power));
    this.#turnover += integralOver(
      increment,
      ({ input, loss }) => sum(input, (power, i) => Math.abs(power) + Math.abs(shares[i] * loss[i])),
    );
  }

  accountAt(end: HeatInstant): HeatAccount {
    let stored = 0;
    let reactions = this.#passedOn;
    let all = this.#turnover;
    end.stored.forEach((heat, i) => {
      const gain = heat - this.before[i];
      stored += gain;
      reactions += this.shares[i] * gain + (1 - this.shares[i]) * (this.start[i] - this.before[i]);
      all += Math.abs(gain);
    });
    const applied = this.#applied;
    return { applied, reactions, stored, imbalance: all && Math.abs(applied + reactions - stored) / all };
  }
}
