import { lazy } from "../base/memo.ts";
import type { Mesh, Renumbering } from "./mesh.ts";
import {
  edgeKey,
  edgeOf,
  elementOfFace,
  elementsAt,
  endsOfEdge,
  FACE_STRIDE,
  faceOf,
  faceTwins,
  outerFacesOf,
  pickedFaceCount,
  planeElements,
  renumberEdge,
  solidElements,
  wallElements,
} from "./topology.ts";

export type Kind = "nodes" | "edges" | "faces" | "elements";

/**
 * A part of a mesh. Asked for a kind, it gives node or element indices, face numbers or edge keys (see topology.ts),
 * ascending and each once. What it does not own it derives from the mesh as that is now.
 */
export interface Selection {
  (kind: Kind): readonly number[];
  /** Warnings about its selector. The first command that picks from it gives them, and empties the list. */
  doubts?: string[];
  /** Of an intersection with whole parts: their elements, on whose side of an interface it lies. */
  side?(): readonly number[] | undefined;
}

function sortedOnce(values: ArrayLike<number>): number[] {
  const sorted = Float64Array.from(values).sort();
  const once: number[] = [];
  for (let k = 0; k < sorted.length; k++) if (k === 0 || sorted[k] !== sorted[k - 1]) once.push(sorted[k]);
  return once;
}

/** Each kind is worked out once per state of the mesh, however many sets are built on this one. */
function selection(mesh: Mesh, kinds: Partial<Record<Kind, () => readonly number[]>>): Selection {
  return (kind) => kinds[kind] ? mesh.derived(kinds[kind]) : [];
}

const RENUMBER: Record<Kind, (value: number, renumbering: Renumbering) => number> = {
  nodes: (node, { nodes }) => nodes[node],
  edges: (key, { nodes }) => renumberEdge(key, nodes),
  faces: (face, { faces }) => faces?.[face] ?? face,
  elements: (element, { elements }) => elements?.[element] ?? element,
};

/** Gives a list as it stands after whatever renumberings follow this call. */
function following(mesh: Mesh, kind: Kind, picked: () => number[]): () => number[] {
  let followed = mesh.renumberings.length;
  let values: number[] | undefined;
  return () => {
    values ??= picked();
    for (; followed < mesh.renumberings.length; followed++) {
      values = sortedOnce(values.map((value) => RENUMBER[kind](value, mesh.renumberings[followed])));
    }
    return values;
  };
}

/** Whether an ascending list holds a value. */
export function holds(ascending: readonly number[], value: number): boolean {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return ascending[low] === value;
}

/** Past this share of a mesh, a mark for each of its nodes or elements is faster than sorting and searching. */
const LARGE_SHARE = 1 / 64;

type NodeTest = (node: number) => boolean;

function isAmong(mesh: Mesh, nodes: readonly number[]): NodeTest {
  if (nodes.length < LARGE_SHARE * mesh.nodeCount) return (node) => holds(nodes, node);
  const marks = new Uint8Array(mesh.nodeCount);
  for (const node of nodes) marks[node] = 1;
  return (node) => marks[node] === 1;
}

function nodesOfElements(mesh: Mesh, elements: readonly number[]): number[] {
  if (elements.length < LARGE_SHARE * mesh.elementCount) {
    return sortedOnce(elements.flatMap((element) => [...mesh.nodesOf(element)]));
  }
  const { start, items } = mesh.connectivity;
  const marks = new Uint8Array(mesh.nodeCount);
  for (const element of elements) for (let k = start[element]; k < start[element + 1]; k++) marks[items[k]] = 1;
  const nodes: number[] = [];
  for (let node = 0; node < marks.length; node++) if (marks[node]) nodes.push(node);
  return nodes;
}

/** The edges of the elements, or only those whose nodes are all picked. */
function edgesOfElements(mesh: Mesh, elements: readonly number[], isPicked?: NodeTest): number[] {
  const keys: number[] = [];
  for (const element of elements) {
    const all = mesh.nodesOf(element);
    for (const { nodes } of mesh.typeOf(element).shape.edges) {
      if (!isPicked || nodes.every((local) => isPicked(all[local]))) keys.push(edgeKey(all[nodes[0]], all[nodes[1]]));
    }
  }
  return sortedOnce(keys);
}

/** The elements that have any of the nodes, ascending. */
export function elementsTouching(mesh: Mesh, nodes: Iterable<number>): number[] {
  const elements: number[] = [];
  for (const node of nodes) for (const element of elementsAt(mesh, node)) elements.push(element);
  return sortedOnce(elements);
}

/** The faces, on the boundary or inside, whose nodes are all among these, which must ascend. */
export function facesWithin(mesh: Mesh, nodes: readonly number[]): number[] {
  const isPicked = isAmong(mesh, nodes);
  const faces: number[] = [];
  for (const element of elementsTouching(mesh, nodes)) {
    const all = mesh.nodesOf(element);
    mesh.typeOf(element).shape.faces.forEach((face, side) => {
      if (side >= pickedFaceCount(mesh.typeOf(element))) return;
      if (face.nodes.every((local) => isPicked(all[local]))) faces.push(FACE_STRIDE * element + side);
    });
  }
  return faces;
}

/** Nodes, with the edges, boundary faces and elements whose nodes are all among them. */
export function selectNodes(mesh: Mesh, picked: ArrayLike<number>): Selection {
  const sorted = sortedOnce(picked);
  const nodes = following(mesh, "nodes", () => sorted);
  return selection(mesh, {
    nodes,
    edges: () => edgesOfElements(mesh, elementsTouching(mesh, nodes()), isAmong(mesh, nodes())),
    faces: () => withoutSkins(mesh, facesWithin(mesh, nodes()).filter((face) => mesh.derived(faceTwins)[face] < 0)),
    elements(): number[] {
      const isPicked = isAmong(mesh, nodes());
      return elementsTouching(mesh, nodes()).filter((element) => mesh.nodesOf(element).every(isPicked));
    },
  });
}

/** Edges, by their keys, with their nodes and the faces of plane elements that they are. Each must be an edge of an element. */
export function selectEdges(mesh: Mesh, picked: ArrayLike<number>): Selection {
  const sorted = sortedOnce(picked);
  const edges = following(mesh, "edges", () => sorted);
  return selection(mesh, {
    nodes: () => sortedOnce(edges().flatMap((key) => edgeOf(mesh, key)!.nodes)),
    edges,
    faces: () => planeFacesOn(mesh, edges()),
  });
}

function planeFacesOn(mesh: Mesh, edges: readonly number[]): number[] {
  if (mesh.derived(planeElements).length === 0) return [];
  const planes = elementsTouching(mesh, edges.flatMap(endsOfEdge)).filter((element) =>
    mesh.typeOf(element).family.isPlane
  );
  return outerFacesOf(mesh, planes).filter((face) => {
    const [a, b] = faceOf(mesh, face).nodes;
    return holds(edges, edgeKey(a, b));
  });
}

/** Leaves out the walls that lie on one of the solids' faces, since a load would otherwise act there twice. */
function withoutSkins(mesh: Mesh, faces: number[]): number[] {
  if (mesh.derived(wallElements).length === 0 || mesh.derived(solidElements).length === 0) return faces;
  const isOfWall = (face: number): boolean => mesh.typeOf(elementOfFace(face)).family.isWall;
  const cornersOf = (face: number): string => {
    const { nodes, shape } = faceOf(mesh, face);
    return sortedOnce(nodes.slice(0, shape.cornerCount)).join();
  };
  const covered = new Set(faces.filter((face) => !isOfWall(face)).map(cornersOf));
  return faces.filter((face) => !isOfWall(face) || !covered.has(cornersOf(face)));
}

/** Faces, with their nodes and edges. */
export function selectFaces(mesh: Mesh, picked: ArrayLike<number>): Selection {
  const sorted = sortedOnce(picked);
  const faces = following(mesh, "faces", () => sorted);
  const edgesOf = (face: number): number[] => {
    const { shape, nodes } = faceOf(mesh, face);
    return shape.edges.map((edge) => edgeKey(nodes[edge.nodes[0]], nodes[edge.nodes[1]]));
  };
  return selection(mesh, {
    nodes: () => sortedOnce(faces().flatMap((face) => faceOf(mesh, face).nodes)),
    edges: () => sortedOnce(faces().flatMap(edgesOf)),
    faces,
  });
}

/** Elements, with their nodes, their edges and those of their faces that lie on the mesh's boundary. */
export function selectElements(mesh: Mesh, picked: ArrayLike<number>): Selection {
  const sorted = sortedOnce(picked);
  const elements = following(mesh, "elements", () => sorted);
  return selection(mesh, {
    nodes: () => nodesOfElements(mesh, elements()),
    edges: () => edgesOfElements(mesh, elements()),
    faces: () => withoutSkins(mesh, outerFacesOf(mesh, elements())),
    elements,
  });
}

function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

function everything(mesh: Mesh): Selection {
  const { nodeCount, elementCount } = mesh;
  const all = following(mesh, "elements", () => upTo(elementCount));
  const elements = lazy(() => selectElements(mesh, all()));
  const nodes = following(mesh, "nodes", () => upTo(nodeCount));
  return (kind) => kind === "nodes" ? nodes() : elements()(kind);
}

/** Everything that the mesh holds now. */
export function selectAll(mesh: Mesh): Selection {
  return mesh.derived(everything);
}

function combined(mesh: Mesh, combine: (kind: Kind) => readonly number[]): Selection {
  const kinds: Kind[] = ["nodes", "edges", "faces", "elements"];
  return selection(mesh, Object.fromEntries(kinds.map((kind) => [kind, () => combine(kind)])));
}

export function union(mesh: Mesh, parts: Selection[]): Selection {
  return combined(mesh, (kind) => sortedOnce(parts.flatMap((part) => part(kind))));
}

/** What all of `parts` hold, and none of `excluded`. The time goes by the smallest of `parts`. */
export function intersection(mesh: Mesh, parts: Selection[], excluded: Selection[] = []): Selection {
  return combined(mesh, (kind) => {
    const [smallest, ...others] = parts.map((part) => part(kind)).sort((a, b) => a.length - b.length);
    const unwanted = excluded.map((part) => part(kind));
    return smallest.filter((value) =>
      others.every((list) => holds(list, value)) && !unwanted.some((list) => holds(list, value))
    );
  });
}
