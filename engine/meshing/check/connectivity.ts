import { listUnder } from "../../base/list_map.ts";
import { dot } from "../../base/vec3.ts";
import { faceNormal } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import {
  boundaryFaces,
  edgeKey,
  elementOfFace,
  elementsOfNodes,
  FACE_STRIDE,
  faceOf,
  faceTwins,
} from "../../model/topology.ts";
import { surfaceTopology } from "./surfaces.ts";

export interface Connectivity {
  parts: number;
  innerFaces: number;
  boundaryFaces: number;
  misjoinedFaces: number;
  boundaryClosed: boolean;
  eulerCharacteristic: number;
}

export function checkConnectivity(mesh: Mesh, solids: number[], surfaces: number[] = []): Connectivity {
  const { links, euler } = surfaceTopology(mesh, surfaces);
  const twins = mesh.derived(faceTwins);
  const boundary = mesh.derived(boundaryFaces);
  const misjoined = new Set<number>();
  let innerFaces = 0;
  twins.forEach((twin, face) => {
    if (twin < 0) return;
    // If three or more faces share their corners, each has the first as its twin, and the first has the last.
    const isMutual = twins[twin] === face;
    if (isMutual && twin < face) return;
    if (isMutual && mesh.typeOf(elementOfFace(face)).family.fillsVolume) innerFaces++;
    if (!isMutual || !areOpposed(mesh, face, twin)) misjoined.add(Math.min(face, twin));
  });
  return {
    parts: countParts(mesh, [...solids, ...surfaces], links),
    innerFaces,
    boundaryFaces: boundary.length,
    misjoinedFaces: misjoined.size,
    boundaryClosed: isClosed(mesh, boundary),
    eulerCharacteristic: cornersLessEdges(mesh) + innerFaces + boundary.length - solids.length + euler,
  };
}

/** The corners of a face, anticlockwise as seen from outside the element. */
export function cornersOfFace(mesh: Mesh, face: number): number[] {
  const element = elementOfFace(face);
  const { start, items } = mesh.connectivity;
  return mesh.typeOf(element).shape.linear.faces[face % FACE_STRIDE].nodes.map((local) =>
    items[start[element] + local]
  );
}

/** Whether two faces on the same corners run opposite ways, so that their elements lie on either side. */
function areOpposed(mesh: Mesh, face: number, twin: number): boolean {
  if (mesh.typeOf(elementOfFace(face)).family.isPlane) {
    return dot(faceNormal(mesh, faceOf(mesh, face)), faceNormal(mesh, faceOf(mesh, twin))) < 0;
  }
  const first = cornersOfFace(mesh, face);
  const second = cornersOfFace(mesh, twin);
  return second.some((corner, k) => corner === first[1] && second[(k + 1) % second.length] === first[0]);
}

/** Whether the faces run along each of their edges as often one way as the other. */
function isClosed(mesh: Mesh, faces: Int32Array): boolean {
  const balance = new Map<number, number>();
  for (const face of faces) {
    cornersOfFace(mesh, face).forEach((a, k, corners) => {
      const b = corners[(k + 1) % corners.length];
      const key = edgeKey(a, b);
      const sum = (balance.get(key) ?? 0) + Math.sign(b - a);
      if (sum === 0) balance.delete(key);
      else balance.set(key, sum);
    });
  }
  return balance.size === 0;
}

/** Counts the groups of elements that are joined through faces, or by `links`. */
function countParts(mesh: Mesh, elements: number[], links: [number, number][]): number {
  const twins = mesh.derived(faceTwins);
  const linked = new Map<number, number[]>();
  for (const [a, b] of links) {
    listUnder(linked, a).push(b);
    listUnder(linked, b).push(a);
  }
  const seen = new Uint8Array(mesh.elementCount);
  const stack: number[] = [];
  const visit = (element: number): void => {
    if (!seen[element]) stack.push(element);
    seen[element] = 1;
  };
  let parts = 0;
  for (const seed of elements) {
    if (seen[seed]) continue;
    parts++;
    for (visit(seed); stack.length > 0;) {
      const element = stack.pop()!;
      linked.get(element)?.forEach(visit);
      for (let face = FACE_STRIDE * element; face < FACE_STRIDE * (element + 1); face++) {
        if (twins[face] >= 0) visit(elementOfFace(twins[face]));
      }
    }
  }
  return parts;
}

/** The number of the solids' corners, less the number of edges between them. Each edge is counted at its lower end. */
function cornersLessEdges(mesh: Mesh): number {
  const around = mesh.derived(elementsOfNodes);
  const { start, items } = mesh.connectivity;
  const lastSeenFrom = new Int32Array(mesh.nodeCount).fill(-1);
  let count = 0;
  for (let node = 0; node < mesh.nodeCount; node++) {
    let isCorner = false;
    for (let k = around.start[node]; k < around.start[node + 1]; k++) {
      const element = around.items[k];
      const { family, shape } = mesh.typeOf(element);
      if (!family.fillsVolume) continue;
      for (const { nodes } of shape.edges) {
        const a = items[start[element] + nodes[0]];
        const b = items[start[element] + nodes[1]];
        const other = a + b - node;
        if (a !== node && b !== node) continue;
        isCorner = true;
        if (other <= node || lastSeenFrom[other] === node) continue;
        lastSeenFrom[other] = node;
        count--;
      }
    }
    if (isCorner) count++;
  }
  return count;
}
