// A nonlinear step sizes its increments by how Newton's method fares, which rounding can tip. Where its answer depends
// on those increments, a replica that took others may differ by the error that the step allows itself.
import { traitsOf } from "../model/step_kinds.ts";
import { FLOW_TOLERANCE } from "../procedures/nonlinear/flow.ts";
import type { IncrementReport, Solution } from "../procedures/solution.ts";
import { chainOf } from "../results/load_path.ts";
import { PEAK_TOLERANCE } from "../system/newton/arc_length.ts";

/** Under arc length the times follow from the states, so the same increments give them only to Newton's tolerance. */
const SAME_TIME = 1e-6;

export function areSameTimes(before: readonly number[], after: readonly number[]): boolean {
  return before.length === after.length && before.every((time, k) => Math.abs(time - after[k]) <= SAME_TIME);
}

/** The times, or the load factors, at which the increments of each nonlinear step of one run ended. */
export class IncrementTimes {
  readonly #byStep = new Map<string, number[]>();
  /** A solution is copied as it gains its histories, but its figures stay the same object. */
  readonly #solved = new WeakMap<Solution["summary"], number[]>();

  readonly hear = ({ step, time, trouble }: IncrementReport): void => {
    if (!this.#byStep.has(step)) this.#byStep.set(step, []);
    if (trouble === undefined) this.#byStep.get(step)!.push(time);
  };

  /** Call it as each step is solved. */
  close({ step, summary }: Solution): void {
    this.#solved.set(summary, this.#byStep.get(step.name) ?? []);
    this.#byStep.delete(step.name);
  }

  of(solution?: Solution): readonly number[] {
    return (solution && this.#solved.get(solution.summary)) ?? [];
  }
}

/** The solutions of one run, as they stood after some command. */
export interface SolvedRun {
  readonly solutions: ReadonlyMap<string, Solution>;
  readonly times: IncrementTimes;
}

/** The share by which the output `key` of a step may differ, where it or a step that it continues took other increments. */
export function pathError(step: string | undefined, before: SolvedRun, after: SolvedRun, key?: string): number {
  const own = before.solutions.get(step!);
  if (!own || !traitsOf(own.step).hasPseudoTime) return 0;
  const strayed = chainOf(own, [...before.solutions.values()]).filter(({ step }) =>
    hasStrayed(step.name, before, after)
  );
  if (strayed.some(({ frames }) => frames.at(-1)!.energy!().plastic)) return FLOW_TOLERANCE;
  return key === "limitLoads" && strayed.includes(own) ? 2 * PEAK_TOLERANCE : 0;
}

/** Whether the inner frames of a step are other states in the replica. Under arc length they are picked from its increments. */
export function hasOtherFrames(step: string | undefined, before: SolvedRun, after: SolvedRun): boolean {
  return before.solutions.get(step!)?.summary.limitLoads !== undefined && hasStrayed(step!, before, after);
}

function hasStrayed(step: string, ...runs: [SolvedRun, SolvedRun]): boolean {
  const [before, after] = runs.map(({ solutions, times }) => times.of(solutions.get(step)));
  return !areSameTimes(before, after);
}
