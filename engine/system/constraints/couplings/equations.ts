// A coupling as linear equations between degrees of freedom, for small rotations.
import { AXES, cross, subtract } from "../../../base/vec3.ts";
import type { Coupling } from "../../../model/conditions.ts";
import type { Dofs } from "../../dofs.ts";
import { isInPlane, isOnAxis, OFF_AXIS, OUT_OF_PLANE } from "../plane_rows.ts";
import { fitRigidMotion } from "./rigid_fit.ts";

/** Σ factor · (the node's degree of freedom) = 0. The first term has the factor 1 and is the natural one to solve for. */
export type Equation = { node: number; dof: number; factor: number }[];

export function couplingEquations(dofs: Dofs, coupling: Coupling): Equation[] {
  const equations = coupling.coupling === "kinematic" ? rigidLinks(dofs, coupling) : meanMotion(dofs, coupling);
  const held = isInPlane(dofs.model.mesh, coupling) ? OUT_OF_PLANE : [];
  return equations.filter(([{ dof }]) => !held.includes(dof))
    .map((terms) => terms.filter(({ factor, dof }) => factor !== 0 && !held.includes(dof)));
}

/** Each node moves, and turns if it can, as a point of a rigid body on the reference node: u = u₀ + θ × r. */
function rigidLinks(dofs: Dofs, { reference, nodes }: Coupling): Equation[] {
  const { mesh } = dofs.model;
  return nodes.flatMap((node) => {
    const arm = subtract(mesh.position(node), mesh.position(reference));
    return Array.from({ length: dofs.index(node, 3) < 0 ? 3 : 6 }, (_, dof) => {
      return [
        { node, dof, factor: 1 },
        { node: reference, dof, factor: -1 },
        ...(dof < 3 ? cross(AXES[dof], arm) : []).map((factor, axis) => ({ node: reference, dof: 3 + axis, factor })),
      ];
    });
  });
}

/** The reference node moves with the rigid motion that best fits the nodes' translations. */
function meanMotion({ model: { mesh } }: Dofs, coupling: Coupling): Equation[] {
  const { reference, nodes, faces } = coupling;
  // Round a whole ring, radial motions and tilts cancel.
  const isCentred = isOnAxis(mesh, coupling);
  const fit = fitRigidMotion(mesh, nodes, faces, isCentred ? undefined : mesh.position(reference));
  return fit.map((factors, dof): Equation => [
    { node: reference, dof, factor: 1 },
    ...Array.from(factors, (factor, at) => ({ node: nodes[(at / 6) | 0], dof: at % 6, factor: -factor })),
  ]).filter((_, dof) => !isCentred || !OFF_AXIS.includes(dof));
}
