import type { Vec3 } from "../../base/vec3.ts";
import type { Condition } from "../../model/conditions.ts";
import { TOLERANCE } from "../../model/topology.ts";
import type { Combination } from "./echelon.ts";

/** One linear constraint: its combination of degrees of freedom equals its value. */
export interface ConstraintRow extends Combination {
  readonly source: Condition;
  /** The value at a time, amplitude included; left out where it is always zero. */
  readonly valueAt?: (time: number) => number;
  /** How nearly it may follow from other rows and still count as following from them, if not to rounding. */
  readonly tolerance?: number;
  /** True where it joins parts of the model: its force is no reaction, and its first unknown is the one to eliminate. */
  readonly isJoint?: boolean;
  /** True where a joint is simply left out if it follows from earlier rows. */
  readonly mayRepeat?: boolean;
  /** True where eliminating it would tie thousands of unknowns to one another. */
  readonly isWide?: boolean;
  /** True where it keeps the value that an earlier step has left, or else zero. */
  readonly isKept?: boolean;
}

/** The row that holds a block of unknowns in one direction. */
export function along(source: Condition, block: number, direction: Vec3): ConstraintRow {
  const axes = [0, 1, 2].filter((i) => direction[i] !== 0);
  return {
    source,
    unknowns: axes.map((i) => 3 * block + i),
    factors: axes.map((i) => direction[i]),
    tolerance: TOLERANCE,
  };
}
