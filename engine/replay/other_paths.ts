// A nonlinear step sizes its increments by how Newton's method fares, which rounding can tip. Where its answer depends
// on those increments, a replica that took others may differ by the error that the step allows itself.
import { traitsOf } from "../model/step_kinds.ts";
import { FLOW_TOLERANCE } from "../procedures/nonlinear/equilibrium.ts";
import type { Solution } from "../procedures/solution.ts";
import { chainOf } from "../results/load_path.ts";
import { PEAK_TOLERANCE } from "../system/newton/arc_length.ts";

type Solutions = ReadonlyMap<string, Solution>;

/** The share by which a step, or one that it continues, may differ for its increments. It is 0 if they are as many. */
export function pathError(step: string | undefined, before: Solutions, after: Solutions, key?: string): number {
  const own = before.get(step!);
  if (!own || !traitsOf(own.step).hasPseudoTime) return 0;
  const strayed = chainOf(own, [...before.values()]).filter((solution) => hasStrayed(solution, after));
  if (strayed.some(({ frames }) => frames.at(-1)!.energy!().plastic)) return FLOW_TOLERANCE;
  return key === "limitLoads" && strayed.includes(own) ? 2 * PEAK_TOLERANCE : 0;
}

/** Whether the inner frames of a step are other states in the replica. Under arc length they are picked from its increments. */
export function hasOtherFrames(step: string | undefined, before: Solutions, after: Solutions): boolean {
  const own = before.get(step!);
  return own?.summary.limitLoads !== undefined && hasStrayed(own, after);
}

function hasStrayed({ step, summary }: Solution, others: Solutions): boolean {
  return summary.increments !== others.get(step.name)?.summary.increments;
}
