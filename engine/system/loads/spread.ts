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

/** Adds a force at the end of an arm to the sum's `levers`. */
export function spreadLever(
  { levers, factor, dofs }: LoadSum,
  { weight, nodes, N }: Sample,
  arm: Vec3,
  force: Vec3,
): void {
  for (let a = 0; a < N.length; a++) {
    const block = dofs.blockOf(nodes[a], "rotation");
    const lever = levers!.get(block) ?? new Float64Array(9);
    for (let k = 0; k < 9; k++) lever[k] += factor * weight * N[a] * arm[k / 3 | 0] * force[k % 3];
    levers!.set(block, lever);
  }
}
