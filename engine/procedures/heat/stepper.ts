// One increment of TR-BDF2: the trapezoidal rule to a time inside it, and then a backward difference of second order. It damps
// what it cannot follow, and both stages have one matrix. The estimate of its error is that of Hosea and Shampine.
import { maxNorm } from "../../linalg/vectors.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import { rowValues } from "../../system/constraints/rows.ts";
import type { Flows, HeatBalance } from "./balance.ts";
import type { HeatIteration } from "./iteration.ts";
import { fixedUnknowns, followTies } from "./tied.ts";

/** The share of the increment at which the first stage ends. */
const GAMMA = 2 - Math.SQRT2;
export const STAGE_SHARES = [0, GAMMA, 1];
/** The weight of a stage's own rate, and that of each of the two earlier rates in the whole increment. */
const OWN = GAMMA / 2;
const EARLIER = (1 - OWN) / 2;
/** The backward difference reaches this many times as far as the first stage went. */
const REACH = EARLIER / OWN;
/** The weights of the three rates in the error: the method's own, less those of the rule of third order. */
const ERROR_WEIGHTS = [(4 * EARLIER - 1) / 3, -1 / 3, 2 * OWN / 3];

const MAX_ITERATIONS = 25;
/** A first guess carries on the last change for at most this many times its own length. */
const MOST_REACH = 2;

/** The model at one time. */
export interface HeatInstant extends Flows {
  readonly time: number;
  readonly temperatures: Float64Array;
  readonly stored: Float64Array;
}

export interface Increment {
  /** Its start, the end of its first stage, and its end. */
  readonly stages: readonly [HeatInstant, HeatInstant, HeatInstant];
  /** The rate at which heat is stored at its end. */
  readonly storing: Float64Array;
  /** The greatest estimated error of a temperature. */
  readonly error: number;
}

export class Stepper {
  /** The start of the last attempt, and the instant from which that was reached. */
  #start?: HeatInstant;
  #before?: HeatInstant;

  constructor(
    private readonly balance: HeatBalance,
    private readonly iteration: HeatIteration,
    private readonly reduction: Reduction,
  ) {}

  /** The temperatures, with the fixed ones of a time put in. */
  withFixed(temperatures: Float64Array, time: number): Float64Array {
    const { reduction } = this;
    const fixed = reduction.particular(rowValues(reduction.rows, time));
    const all = temperatures.slice();
    for (const unknown of fixedUnknowns(reduction)) all[unknown] = fixed[unknown];
    return followTies(reduction, all, fixed);
  }

  instantOf(temperatures: Float64Array, time: number): HeatInstant {
    return {
      time,
      temperatures,
      stored: this.balance.storedAt(temperatures),
      ...this.balance.flowsAt(temperatures, time),
    };
  }

  /** It gives undefined if a stage does not converge. */
  async attempt(start: HeatInstant, time: number): Promise<Increment | undefined> {
    if (start !== this.#start) [this.#before, this.#start] = [this.#start, start];
    const length = time - start.time;
    const rate = 1 / (OWN * length);
    const trapezoid = start.stored.map((heat, i) => heat - start.loss[i] / rate);
    const inner = await this.#stage(this.#before, start, start.time + GAMMA * length, rate, trapezoid);
    if (!inner) return undefined;
    const backward = start.stored.map((heat, i) => heat + REACH * (inner.stored[i] - heat));
    const end = await this.#stage(start, inner, time, rate, backward);
    if (!end) return undefined;
    const stages = [start, inner, end] as const;
    const [a, b, c] = ERROR_WEIGHTS;
    const misfit = start.loss.map((loss, i) => (a * loss + b * inner.loss[i] + c * end.loss[i]) / OWN);
    // The solve turns a heat into a temperature, and leaves out the modes that the method damps.
    const error = maxNorm(await this.iteration.solve(this.reduction.project(misfit), false));
    return { stages, error, storing: end.stored.map((heat, i) => rate * (heat - backward[i])) };
  }

  /** An iteration starts on the line through the last two instants. */
  async #stage(
    earlier: HeatInstant | undefined,
    last: HeatInstant,
    time: number,
    rate: number,
    known: Float64Array,
  ): Promise<HeatInstant | undefined> {
    const guess = earlier && !this.balance.isLinear ? extrapolated(earlier, last, time) : last.temperatures;
    const temperatures = this.withFixed(guess, time);
    const hasConverged = await this.iteration.balanceAt(temperatures, time, MAX_ITERATIONS, { rate, known });
    return hasConverged ? this.instantOf(temperatures, time) : undefined;
  }
}

function extrapolated(earlier: HeatInstant, last: HeatInstant, time: number): Float64Array {
  const reach = (time - last.time) / (last.time - earlier.time);
  return last.temperatures.map((value, i) => value + Math.min(reach, MOST_REACH) * (value - earlier.temperatures[i]));
}

/** The integral of a power over an increment, by the method's own rule. */
export function integralOver({ stages: [start, inner, end] }: Increment, powerOf: (at: HeatInstant) => number): number {
  return (end.time - start.time) * (EARLIER * (powerOf(start) + powerOf(inner)) + OWN * powerOf(end));
}

/** The temperatures at any time of an increment, on the parabola through its stages. */
export function temperaturesWithin({ stages: [start, inner, end] }: Increment, time: number): Float64Array {
  const s = (time - start.time) / (end.time - start.time);
  const ofInner = s * (s - 1) / (GAMMA * (GAMMA - 1));
  const ofEnd = s * (s - GAMMA) / (1 - GAMMA);
  return start.temperatures.map((value, i) =>
    value + ofInner * (inner.temperatures[i] - value) + ofEnd * (end.temperatures[i] - value)
  );
}
