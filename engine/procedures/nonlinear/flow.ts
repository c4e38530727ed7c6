// What the histories of the elements tell of the plastic flow in a whole model.
import { maxNorm } from "../../linalg/vectors.ts";
import { HISTORY } from "../../materials/history.ts";
import type { MeshHistory } from "../../system/element_cursor.ts";

/** The mean error that an increment may leave in the stress where a material flows, as a share of the yield stress. */
export const FLOW_TOLERANCE = 0.01;
/** The most plastic strain that a point may gain in one increment, at finite strain. */
const MOST_FLOW = 0.2;
/** Flow that is under this share of all the flow so far may be less exact. */
const SLIGHT = 0.005;

/** One of the numbers of `HISTORY`, for each element. */
function perElement({ start }: MeshHistory, numbers: Float64Array, place: number): Float64Array {
  return new Float64Array(start.length - 1).map((_, element) =>
    start[element] < start[element + 1] ? numbers[start[element] + place] : 0
  );
}

export function plasticWorkOf(history: MeshHistory): number {
  return perElement(history, history.accepted, HISTORY.work).reduce((sum, work) => sum + work, 0);
}

/** How inexact the trial increment is, as a share of what is allowed. One that `isShort` is judged only by its flow. */
export function inexactnessOf(history: MeshHistory, isFinite: boolean, isShort = false): number {
  const before = perElement(history, history.accepted, HISTORY.work);
  const work = perElement(history, history.trial, HISTORY.work).reduce(
    (sum, now, element) => sum + Math.abs(now - before[element]),
    0,
  );
  const error = perElement(history, history.trial, HISTORY.error).reduce((sum, own) => sum + Math.abs(own), 0);
  const flow = isFinite ? maxNorm(perElement(history, history.trial, HISTORY.flow)) : 0;
  return Math.max(
    error > 0 && !isShort ? error / ((work + SLIGHT * plasticWorkOf(history)) * FLOW_TOLERANCE) : 0,
    flow / MOST_FLOW,
  );
}

/** The element that flows most in the trial increment, if any does. */
export function mostYielded(history?: MeshHistory): number | undefined {
  const flows = history && perElement(history, history.trial, HISTORY.flow);
  return flows && maxNorm(flows) > 0 ? flows.indexOf(maxNorm(flows)) : undefined;
}
