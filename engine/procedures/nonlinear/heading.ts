// A path that ended early may be carried on by the next step, but only if that step drives the model the same way.
import { dot } from "../../linalg/vectors.ts";

/** The changes of the forces and of the prescribed motions. */
export interface Drive {
  readonly load: Float64Array;
  readonly prescribed: Float64Array;
}

export interface Heading {
  /** The change in which the path was last going. */
  readonly change: Float64Array;
  readonly drive: Drive;
}

/** The cosine above which two drives count as the same. Those of a temperature differ a little with the tangent. */
const ALIGNED = 0.95;

/** The change in which a step with this drive carries on, if it does. */
export function carriedChange({ change, drive: earlier }: Heading, drive: Drive): Float64Array | undefined {
  const isAligned = (a: Float64Array, b: Float64Array): boolean =>
    dot(a, b) >= ALIGNED * Math.sqrt(dot(a, a) * dot(b, b)) && (dot(a, a) === 0) === (dot(b, b) === 0);
  return isAligned(earlier.load, drive.load) && isAligned(earlier.prescribed, drive.prescribed) ? change : undefined;
}
