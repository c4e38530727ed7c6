// What follows from a mesh's connectivity. Take each function of a whole mesh through `mesh.derived`.
import { square } from "../base/math.ts";
import { sharedInt32 } from "../base/shared_arrays.ts";
import type { Shape } from "../elements/shapes.ts";
import type { ElementType } from "../elements/types.ts";
import { invertLists, type Lists } from "../linalg/lists.ts";
import { appended, MAX_NODES, type Mesh, type MeshIndex } from "./mesh.ts";

/** Points closer than this fraction of the local element size are one point: in picking, merging and probing. */
export const TOLERANCE = 1e-4;

/** A face is known by `FACE_STRIDE · element + side`, with sides from 0. */
export const FACE_STRIDE = 6;

/** A face or an edge of the mesh, with its node indices. */
export interface MeshFacet {
  readonly shape: Shape;
  readonly nodes: number[];
  /** An element that it belongs to. */
  readonly element: number;
  /** It tells an edge from the face of a plane element, which has the same nodes but an area. */
  readonly isEdge?: boolean;
}

export function elementOfFace(face: number): number {
  return (face / FACE_STRIDE) | 0;
}

export function faceOf(mesh: Mesh, face: number): MeshFacet {
  const element = elementOfFace(face);
  const { shape, nodes } = mesh.typeOf(element).shape.faces[face % FACE_STRIDE];
  const { start, items } = mesh.connectivity;
  return { shape, nodes: nodes.map((local) => items[start[element] + local]), element };
}

/** An edge is known by its two corner nodes, whichever element it is seen from. */
export function edgeKey(a: number, b: number): number {
  return a < b ? a * MAX_NODES + b : b * MAX_NODES + a;
}

export function endsOfEdge(key: number): [number, number] {
  return [Math.floor(key / MAX_NODES), key % MAX_NODES];
}

/** The key of an edge, once its nodes have new indices. */
export function renumberEdge(key: number, newIndex: Int32Array): number {
  const [a, b] = endsOfEdge(key);
  return edgeKey(newIndex[a], newIndex[b]);
}

/** The edge of a key, or undefined if no element has it. A beam along an edge is preferred to any other element. */
export function edgeOf(mesh: Mesh, key: number): MeshFacet | undefined {
  let found: MeshFacet | undefined;
  for (const element of elementsAt(mesh, key % MAX_NODES)) {
    const all = mesh.nodesOf(element);
    const type = mesh.typeOf(element);
    if (found && !type.family.hasAxis) continue;
    const edge = type.shape.edges.find(({ nodes }) => edgeKey(all[nodes[0]], all[nodes[1]]) === key);
    if (edge) found = { shape: edge.shape, nodes: edge.nodes.map((local) => all[local]), element, isEdge: true };
  }
  return found;
}

export function elementsOfNodes(mesh: Mesh): Lists {
  return invertLists(mesh.connectivity, mesh.nodeCount);
}

/** The elements at each node. It keeps the lists of an earlier state of the mesh, and what has been added since. */
class Incidence implements MeshIndex {
  #lists: Lists = { start: new Int32Array(1), items: new Int32Array(0) };
  readonly #added = new Map<number, number[]>();

  constructor(readonly mesh: Mesh) {}

  extend(_: number, firstElement: number): void {
    const { mesh } = this;
    if (mesh.connectivity.items.length > 1.25 * this.#lists.items.length) {
      this.#lists = mesh.derived(elementsOfNodes);
      this.#added.clear();
      return;
    }
    for (let element = firstElement; element < mesh.elementCount; element++) {
      for (const node of mesh.nodesOf(element)) {
        if (!this.#added.get(node)?.push(element)) this.#added.set(node, [element]);
      }
    }
  }

  at(node: number): Int32Array {
    const { start, items } = this.#lists;
    const listed = node + 1 < start.length ? items.subarray(start[node], start[node + 1]) : items.subarray(0, 0);
    const added = this.#added.get(node);
    if (!added) return listed;
    const all = new Int32Array(listed.length + added.length);
    all.set(listed);
    all.set(added, listed.length);
    return all;
  }
}

/** The elements that have a node, ascending. */
export function elementsAt(mesh: Mesh, node: number): Int32Array {
  return mesh.indexed(Incidence).at(node);
}

/** The elements that fill a volume, ascending, in an array that threads can share. */
export function solidElements(mesh: Mesh): Int32Array {
  const solids = sharedInt32(mesh.elementCount);
  let count = 0;
  for (let element = 0; element < mesh.elementCount; element++) {
    if (mesh.typeOf(element).family.fillsVolume) solids[count++] = element;
  }
  return solids.subarray(0, count);
}

/** The shells, membranes and plane elements, ascending. */
export function surfaceElements(mesh: Mesh): number[] {
  const surfaces: number[] = [];
  for (let element = 0; element < mesh.elementCount; element++) {
    if (mesh.typeOf(element).shape.dimension === 2) surfaces.push(element);
  }
  return surfaces;
}

/** The shells and membranes, ascending. */
export function wallElements(mesh: Mesh): number[] {
  return mesh.derived(surfaceElements).filter((element) => mesh.typeOf(element).family.isWall);
}

export function planeElements(mesh: Mesh): number[] {
  return mesh.derived(surfaceElements).filter((element) => mesh.typeOf(element).family.isPlane);
}

/** The nodes of the plane elements, each once. */
export function nodesOfPlanes(mesh: Mesh): number[] {
  return [...new Set(mesh.derived(planeElements).flatMap((element) => [...mesh.nodesOf(element)]))];
}

export function isPlaneNode(mesh: Mesh, node: number): boolean {
  return elementsAt(mesh, node).some((element) => mesh.typeOf(element).family.isPlane);
}

/** Whether an element gives the node rotations. */
export function isTurningNode(mesh: Mesh, node: number): boolean {
  return elementsAt(mesh, node).some((element) => mesh.typeOf(element).family.hasRotations);
}

export function isSolidNode(mesh: Mesh, node: number): boolean {
  return elementsAt(mesh, node).some((element) => mesh.typeOf(element).family.fillsVolume);
}

class Twins implements MeshIndex {
  twins = new Int32Array(0);
  /** Per node, the first of its chain of faces during a match, and otherwise −1. */
  #head = new Int32Array(0);

  constructor(readonly mesh: Mesh) {}

  extend(firstNode: number, firstElement: number): void {
    const { mesh } = this;
    const added = new Int32Array(mesh.elementCount - firstElement).map((_, k) => firstElement + k);
    this.twins = appended(this.twins, new Int32Array(FACE_STRIDE * added.length).fill(-1));
    this.#head = appended(this.#head, new Int32Array(mesh.nodeCount - firstNode).fill(-1));
    const neighbours = new Set<number>();
    const { start, items } = mesh.connectivity;
    for (let k = start[firstElement]; firstElement > 0 && k < items.length; k++) {
      // A node that is as new as the elements has no older element.
      if (items[k] >= firstNode) continue;
      for (const element of elementsAt(mesh, items[k])) if (element < firstElement) neighbours.add(element);
    }
    this.#match(appended(Int32Array.from(neighbours).sort(), added), firstElement);
  }

  /** Finds, among some elements, the twins of the faces of those from `firstElement` on. */
  #match(elements: Int32Array, firstElement: number): void {
    const { mesh, twins } = this;
    const { start, items } = mesh.connectivity;
    const head = this.#head;
    // Faces are chained by their lowest corner, and told apart by the two corners beside it and the one opposite.
    const next = new Int32Array(FACE_STRIDE * elements.length);
    const sides = new Float64Array(next.length);
    const opposite = new Int32Array(next.length);
    for (let place = 0; place < elements.length; place++) {
      const element = elements[place];
      const { shape: { faces }, family } = mesh.typeOf(element);
      if (family.isWall) continue;
      const first = start[element];
      for (let side = 0; side < faces.length; side++) {
        const { nodes, shape: { cornerCount: n } } = faces[side];
        const slot = FACE_STRIDE * place + side;
        let low = 0;
        for (let k = 1; k < n; k++) if (items[first + nodes[k]] < items[first + nodes[low]]) low = k;
        const lowest = items[first + nodes[low]];
        sides[slot] = edgeKey(items[first + nodes[(low + 1) % n]], items[first + nodes[(low + n - 1) % n]]);
        opposite[slot] = n === 4 ? items[first + nodes[(low + 2) % n]] : -1;
        let other = head[lowest];
        while (other >= 0 && (sides[other] !== sides[slot] || opposite[other] !== opposite[slot])) other = next[other];
        if (other < 0) {
          next[slot] = head[lowest];
          head[lowest] = slot;
        } else if (element >= firstElement) {
          const face = FACE_STRIDE * element + side;
          twins[face] = FACE_STRIDE * elements[elementOfFace(other)] + other % FACE_STRIDE;
          twins[twins[face]] = face;
        }
      }
    }
    for (const element of elements) for (let k = start[element]; k < start[element + 1]; k++) head[items[k]] = -1;
  }
}

/** Per face, the face of another element on the same corners; −1 on the boundary and where there is no such side. */
export function faceTwins(mesh: Mesh): Int32Array {
  return mesh.indexed(Twins).twins;
}

/** The faces of some solids that lie on the mesh's boundary. Other elements give none. */
export function boundaryFacesOf(mesh: Mesh, elements: Iterable<number>): number[] {
  return outerFacesOf(mesh, [...elements].filter((element) => mesh.typeOf(element).family.fillsVolume));
}

/** The faces of a wall are its top and its bottom, in that order. */
export const BOTTOM_FACE = 1;

/** How many of an element's faces stand for it in a selection. Of a wall, only the top does. */
export function pickedFaceCount({ shape, family }: ElementType): number {
  return family.isWall ? BOTTOM_FACE : shape.faces.length;
}

/** The faces of some elements that no other element shares. */
export function outerFacesOf(mesh: Mesh, elements: Iterable<number>): number[] {
  const twins = mesh.derived(faceTwins);
  const faces: number[] = [];
  for (const element of elements) {
    const first = FACE_STRIDE * element;
    const end = first + pickedFaceCount(mesh.typeOf(element));
    for (let face = first; face < end; face++) if (twins[face] < 0) faces.push(face);
  }
  return faces;
}

export function boundaryFaces(mesh: Mesh): Int32Array {
  return Int32Array.from(boundaryFacesOf(mesh, mesh.typeCodes.keys()));
}

/** Per node, `TOLERANCE` times the shortest edge of its elements; for a node with none, the least in the mesh. */
export class Tolerances implements MeshIndex {
  /** No node's tolerance is larger. */
  most = 0;
  #least = Infinity;
  #own = new Float64Array(0);

  constructor(readonly mesh: Mesh) {}

  extend(firstNode: number, firstElement: number): void {
    const { mesh } = this;
    const { coordinates: x, connectivity: { start, items } } = mesh;
    const own = this.#own = appended(this.#own, new Float64Array(mesh.nodeCount - firstNode).fill(Infinity));
    for (let element = firstElement; element < mesh.elementCount; element++) {
      let shortest = Infinity;
      for (const { nodes } of mesh.typeOf(element).shape.edges) {
        const a = 3 * items[start[element] + nodes[0]];
        const b = 3 * items[start[element] + nodes[1]];
        if (a === b) continue;
        shortest = Math.min(shortest, square(x[a] - x[b]) + square(x[a + 1] - x[b + 1]) + square(x[a + 2] - x[b + 2]));
      }
      if (shortest === Infinity) continue;
      const tolerance = TOLERANCE * Math.sqrt(shortest);
      this.#least = Math.min(this.#least, tolerance);
      this.most = Math.max(this.most, tolerance);
      for (let k = start[element]; k < start[element + 1]; k++) own[items[k]] = Math.min(own[items[k]], tolerance);
    }
  }

  at(node: number): number {
    return this.#own[node] < Infinity ? this.#own[node] : Math.min(this.#least, this.most);
  }
}

/** The `Tolerances` of all nodes. */
export function nodeTolerances(mesh: Mesh): Float64Array {
  const tolerances = mesh.indexed(Tolerances);
  return new Float64Array(mesh.nodeCount).map((_, node) => tolerances.at(node));
}
