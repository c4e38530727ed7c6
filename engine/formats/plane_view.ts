import type { Mesh } from "../model/mesh.ts";
import { nodeTolerances, planeElements } from "../model/topology.ts";

/** Whether a mesh has plane elements and lies wholly in their plane, so that it is best seen along z. */
export function isPlaneModel(mesh: Mesh): boolean {
  if (mesh.derived(planeElements).length === 0) return false;
  const tolerances = mesh.derived(nodeTolerances);
  return tolerances.every((tolerance, node) => Math.abs(mesh.coordinates[3 * node + 2]) <= tolerance);
}
