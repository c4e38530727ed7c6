import type { Condition, LoadData } from "../../model/conditions.ts";
import type { LoadOf } from "../../model/load_kinds.ts";
import type { Model } from "../../model/model.ts";
import type { Dofs } from "../dofs.ts";
import type { LocalMatrix, Term } from "../term.ts";

/** How strongly a load acts. */
export interface Level {
  /** The time at which the load's formulas are read. */
  readonly time: number;
  /** What the load is multiplied by. */
  readonly factor: number;
}

/** A load that follows the deformation. Its responses hold the symmetric part of its stiffness. */
export interface FollowerTerm extends Term {
  /** The load becomes the sum of itself at these levels. */
  setLevels(levels: readonly Level[]): void;
  /** The rest of its stiffness at a state. */
  skewParts(values: Float64Array): Iterable<LocalMatrix>;
}

/** A global vector of forces that a load is being added to. */
export interface LoadSum extends Level {
  readonly force: Float64Array;
  readonly dofs: Dofs;
  /** If given, it gets Σ arm fᵀ, row-major, for each block of rotations whose wall carries a force f off its nodes. */
  readonly levers?: Map<number, Float64Array>;
}

/** What the solver needs of one kind of load. */
export interface LoadKind<Kind extends LoadData["kind"]> {
  /** Adds the load's consistent nodal forces on the undeformed mesh. */
  addTo(sum: LoadSum, load: Condition & LoadOf<Kind>): void;
  /** What takes the place of those forces under finite kinematics. Without it, the load keeps its direction. */
  followerTerm?(dofs: Dofs, load: Condition & LoadOf<Kind>): FollowerTerm;
  /** Refuses a load that cannot act on the finished model. */
  check?(model: Model, load: Condition & LoadOf<Kind>): void;
}
