import type { Step } from "../../model/conditions.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Heading } from "./heading.ts";
import type { HeatingState } from "./heating_ramp.ts";
import type { EndConditions } from "./schedule.ts";

/** Where a nonlinear step has left the model. The vectors are laid out by `Dofs`. */
export interface EndState extends EndConditions {
  readonly step: Step;
  /** Displacements and rotation vectors. */
  readonly values: Float64Array;
  /** The size of the largest state up to then. */
  readonly reach: number;
  /** What the elements remember. */
  readonly history?: Float64Array;
  readonly heating?: HeatingState;
  readonly isUnstable: boolean;
  /** The model with its imperfection. */
  readonly dofs: Dofs;
  /** It is given where a path has ended before its loads were whole. */
  readonly heading?: Heading;
}
