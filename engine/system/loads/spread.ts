import { addAt, type Vec3 } from "../../base/vec3.ts";
import type { Sample } from "../../model/integration.ts";
import type { LoadSum } from "./kind.ts";

/** Shares the force at an integration point among the nodes of its cell. `intensity` is per unit of the cell's size. */
export function spread({ force, factor }: LoadSum, { weight, nodes, N }: Sample, intensity: Vec3): void {
  for (let a = 0; a < N.length; a++) addAt(force, nodes[a], intensity, factor * weight * N[a]);
}

/** As `spread`, for a moment on nodes that have rotations. */
export function spreadMoment({ force, factor, dofs }: LoadSum, { weight, nodes, N }: Sample, intensity: Vec3): void {
  for (let a = 0; a < N.length; a++) {
    addAt(force, dofs.blockOf(nodes[a], "rotation"), intensity, factor * weight * N[a]);
  }
}
