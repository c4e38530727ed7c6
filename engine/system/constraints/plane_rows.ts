// What plane elements hold by their nature: every motion out of their plane, and the radius of a node on the axis.
import { isAxisymmetric } from "../../elements/families.ts";
import { actingIn, type Condition, type Coupling, type Step } from "../../model/conditions.ts";
import { couplingsOf } from "../../model/constraint_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementsAt, isPlaneNode, nodesOfPlanes, Tolerances } from "../../model/topology.ts";
import type { Dofs } from "../dofs.ts";
import type { ConstraintRow } from "./row.ts";

const SOURCE: Condition = { command: "section.plane", origin: {}, takenBy: [], fields: [] };

/** The degrees of freedom that leave the plane z = 0. */
export const OUT_OF_PLANE: readonly number[] = [2, 3, 4];

/** Whether a coupling ties only nodes of plane elements. It then acts in their plane, and its reference node stays there. */
export function isInPlane(mesh: Mesh, { nodes }: Pick<Coupling, "nodes">): boolean {
  return nodes.every((node) => isPlaneNode(mesh, node));
}

export function planeRows(dofs: Dofs, step: Step): ConstraintRow[] {
  const { mesh, sections, constraints } = dofs.model;
  const nodes = mesh.derived(nodesOfPlanes);
  if (nodes.length === 0) return [];
  const couplings = couplingsOf(actingIn(constraints, step)).filter((coupling) => isInPlane(mesh, coupling));
  const rigid = new Set(couplings.flatMap(({ coupling, nodes }) => coupling === "kinematic" ? nodes : []));
  const tolerances = mesh.indexed(Tolerances);
  const onAxis = nodes.filter((node) =>
    mesh.position(node)[0] <= tolerances.at(node) && !rigid.has(node) &&
    elementsAt(mesh, node).some((element) => isAxisymmetric(sections[element]))
  );
  const unknowns = [
    ...nodes.map((node) => dofs.index(node, 2)),
    ...onAxis.map((node) => dofs.index(node, 0)),
    ...couplings.flatMap(({ reference }) => OUT_OF_PLANE.map((dof) => dofs.index(reference, dof))),
  ];
  return unknowns.map((unknown) => ({ source: SOURCE, unknowns: [unknown], factors: [1] }));
}
