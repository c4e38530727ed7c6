// The faces of the solids at which a mesh can be at fault: if any two solids overlap or touch unjoined, then one of these
// faces lies in or on another solid.
import type { Mesh } from "../../model/mesh.ts";
import { elementOfFace, FACE_STRIDE, faceTwins } from "../../model/topology.ts";

/** Whether two faces on the same corners have their elements on either side, and share their mid-side nodes too. */
function isProperJoint(mesh: Mesh, face: number, twin: number): boolean {
  const { start, items } = mesh.connectivity;
  const own = mesh.typeOf(elementOfFace(face)).shape.faces[face % FACE_STRIDE];
  const other = mesh.typeOf(elementOfFace(twin)).shape.faces[twin % FACE_STRIDE];
  const ownFirst = start[elementOfFace(face)];
  const otherFirst = start[elementOfFace(twin)];
  const { cornerCount, nodeCount } = own.shape;
  let difference = 0;
  for (let k = cornerCount; k < nodeCount; k++) {
    difference += items[ownFirst + own.nodes[k]] - items[otherFirst + other.nodes[k]];
  }
  const from = items[ownFirst + own.nodes[0]];
  const to = items[ownFirst + own.nodes[1]];
  for (let k = 0; k < cornerCount; k++) {
    if (items[otherFirst + other.nodes[k]] !== to) continue;
    if (items[otherFirst + other.nodes[(k + 1) % cornerCount]] === from) return difference === 0;
  }
  return false;
}

/** The boundary faces, and those that share their corners in a way that no sound mesh does. */
export function skinFaces(mesh: Mesh): number[] {
  const twins = mesh.derived(faceTwins);
  const faces: number[] = [];
  for (let element = 0; element < mesh.elementCount; element++) {
    if (!mesh.typeOf(element).family.fillsVolume) continue;
    const first = FACE_STRIDE * element;
    const end = first + mesh.typeOf(element).shape.faces.length;
    for (let face = first; face < end; face++) {
      const twin = twins[face];
      if (twin < 0 || twins[twin] !== face) faces.push(face);
      else if (twin < face && !isProperJoint(mesh, face, twin)) faces.push(twin, face);
    }
  }
  return faces;
}
