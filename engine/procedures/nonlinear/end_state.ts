import { addScaled } from "../../linalg/vectors.ts";
import { actsIn, type Step } from "../../model/conditions.ts";
import type { ContactEnd } from "../../system/contact/contacts.ts";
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
  readonly contact?: ContactEnd;
  readonly isUnstable: boolean;
  /** The model with its imperfection. */
  readonly dofs: Dofs;
  /** It is given where a path has ended before its loads were whole. */
  readonly heading?: Heading;
}

/** The force of a contact that no longer acts in a step fades there, as that of a support which is taken away does. */
export function withEndedContacts(earlier: EndState, step: Step): EndState {
  const reactions = earlier.reactions.slice();
  for (const [pair, forces] of earlier.contact?.forces ?? []) {
    if (!actsIn(pair, step)) addScaled(reactions, 1, forces());
  }
  return { ...earlier, reactions };
}
