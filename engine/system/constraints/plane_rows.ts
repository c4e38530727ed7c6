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

/** The radial motion and the tilt, which a point on the axis of a ring lacks. */
export const OFF_AXIS: readonly number[] = [0, 5];

/**
 * Whether a coupling ties rings to a point on their axis, or makes a rigid disc of them. Any other reference node of
 * rings stands for a ring itself.
 */
export function isOnAxis(mesh: Mesh, { nodes, reference, coupling }: Coupling): boolean {
  const tolerance = mesh.indexed(Tolerances).at(nodes[0]);
  const moving = coupling === "kinematic" ? [reference, ...nodes] : [reference];
  return moving.some((node) => Math.abs(mesh.position(node)[0]) <= tolerance) &&
    nodes.every((node) => isRingNode(mesh, node));
}

function isRingNode(mesh: Mesh, node: number): boolean {
  return elementsAt(mesh, node).some((element) => isAxisymmetric(mesh.sections[element]));
}

export function planeRows(dofs: Dofs, step: Step): ConstraintRow[] {
  const { mesh, constraints } = dofs.model;
  const nodes = mesh.derived(nodesOfPlanes);
  if (nodes.length === 0) return [];
  const couplings = couplingsOf(actingIn(constraints, step)).filter((coupling) => isInPlane(mesh, coupling));
  const rigid = new Set(couplings.flatMap(({ coupling, nodes }) => coupling === "kinematic" ? nodes : []));
  const tolerances = mesh.indexed(Tolerances);
  const onAxis = nodes.filter((node) =>
    mesh.position(node)[0] <= tolerances.at(node) && !rigid.has(node) && isRingNode(mesh, node)
  );
  const unknowns = [
    ...nodes.map((node) => dofs.index(node, 2)),
    ...onAxis.map((node) => dofs.index(node, 0)),
    ...couplings.flatMap(({ reference }) => OUT_OF_PLANE.map((dof) => dofs.index(reference, dof))),
    ...couplings.filter((coupling) => isOnAxis(mesh, coupling))
      .flatMap(({ reference }) => OFF_AXIS.map((dof) => dofs.index(reference, dof))),
  ];
  return unknowns.map((unknown) => ({ source: SOURCE, unknowns: [unknown], factors: [1] }));
}
