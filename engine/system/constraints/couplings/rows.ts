import { actsIn, type Condition, type Coupling, type Step } from "../../../model/conditions.ts";
import { nodesOfConstraint } from "../../../model/constraint_kinds.ts";
import { elementsTouching } from "../../../model/selection.ts";
import { nodesOfSprings } from "../../../model/springs.ts";
import { hasStressedModes, traitsOf } from "../../../model/step_kinds.ts";
import type { Dofs } from "../../dofs.ts";
import type { ConstraintRow } from "../row.ts";
import { couplingEquations } from "./equations.ts";

/** Past this many nodes, a solve for each of a distributing coupling's rows costs less than the fill of eliminating them. */
const WIDE_NODES = 100;

export function couplingRows(dofs: Dofs, source: Condition & Coupling, step: Step): ConstraintRow[] {
  const isWide = source.coupling === "distributing" && source.nodes.length > WIDE_NODES &&
    !onlyFollows(dofs, source, step);
  return couplingEquations(dofs, source).map((terms) => ({
    source,
    unknowns: terms.map(({ node, dof }) => dofs.index(node, dof)),
    factors: terms.map(({ factor }) => factor),
    isJoint: true,
    isWide,
  }));
}

/** A reference node with no stiffness, mass or other constraint merely passes loads on: eliminating it fills nothing. */
function onlyFollows({ model }: Dofs, coupling: Coupling, step: Step): boolean {
  const { reference } = coupling;
  return elementsTouching(model.mesh, [reference]).length === 0 && !hasStressedModes(step) &&
    !nodesOfSprings(model.springs.values()).includes(reference) &&
    (!traitsOf(step).hasInertia || model.pointMasses.every(({ node }) => node !== reference)) &&
    model.constraints.every((other) =>
      other === coupling || !actsIn(other, step) || !nodesOfConstraint(other).includes(reference)
    );
}
