import { addScaled } from "../../linalg/vectors.ts";
import type { Response } from "../../system/assembly.ts";
import type { PresentLoads } from "./loading.ts";

/** The share of an increment by which the temperatures are moved to find their forces. */
const NUDGE = 1e-5;

/** Minus what the change of temperature, or of the loads on yielding beams, between two times adds to the internal forces, by a small difference. */
export function forceOfHeating(
  loading: PresentLoads,
  response: Response,
  { from, to, now }: Record<"from" | "to" | "now", number>,
): Float64Array {
  const force = new Float64Array(response.values.length);
  // The difference is taken within the increment, from the end at which the state is.
  const nudge = NUDGE * (now === to ? from - to : to - from);
  for (const [time, sign] of loading.heating ?? loading.spans ? [[now + nudge, -1], [now, 1]] : []) {
    loading.setTime(now);
    loading.setInElements(time);
    response.update({ withTangent: false });
    addScaled(force, sign * (to - from) / nudge, response.force);
  }
  return force;
}
