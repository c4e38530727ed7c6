import type { Mesh } from "../model/mesh.ts";
import { boundaryFaces, outerFacesOf, planeElements, solidElements } from "../model/topology.ts";

/** The solids and the plane elements, which are cuts through solids; ascending. */
export function bodyElements(mesh: Mesh): Int32Array {
  const planes = mesh.derived(planeElements);
  const solids = mesh.derived(solidElements);
  return planes.length === 0 ? solids : Int32Array.from([...solids, ...planes]).sort();
}

/** The boundary faces of those. */
export function bodyFaces(mesh: Mesh): Int32Array {
  const planes = mesh.derived(planeElements);
  const ofSolids = mesh.derived(boundaryFaces);
  return planes.length === 0 ? ofSolids : Int32Array.from([...ofSolids, ...outerFacesOf(mesh, planes)]);
}
