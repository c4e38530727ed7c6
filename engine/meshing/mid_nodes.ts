import { tet10 } from "../elements/shapes.ts";
import type { VolumeMesh } from "./tet/types.ts";

const EDGE_ENDS = Int8Array.from(tet10.edges.flatMap(({ nodes }) => nodes.slice(0, 2)));

export interface BentMesh {
  /** The corners, and then the mid-side nodes. */
  points: Float64Array;
  /** Ten nodes per tet. */
  tets: Int32Array;
  /** This and `isCurved` hold a flag for each node. Only mid-side nodes are ever marked. */
  onBoundary: Uint8Array;
  isCurved: Uint8Array;
}

export interface CurvedMesh extends BentMesh {
  /** The node between two corners, or -1. */
  nodeBetween(a: number, b: number): number;
}

/** Numbers the edges of a mesh as they are met. */
class EdgeTable {
  count = 0;
  /** For each edge, its lower-numbered corner and then its higher. */
  readonly ends: Int32Array;
  /** Each corner heads a linked list of its edges to higher corners. */
  readonly #head: Int32Array;
  readonly #link: Int32Array;

  constructor(cornerCount: number, mostEdges: number) {
    this.ends = new Int32Array(2 * mostEdges);
    this.#head = new Int32Array(cornerCount).fill(-1);
    this.#link = new Int32Array(mostEdges);
  }

  /** The number of the edge between two corners, or -1. */
  find(low: number, high: number): number {
    let edge = this.#head[low];
    while (edge >= 0 && this.ends[2 * edge + 1] !== high) edge = this.#link[edge];
    return edge;
  }

  /** Writes a tet's ten nodes. */
  number(tets: Int32Array, linear: Int32Array, tet: number): void {
    for (let k = 0; k < 4; k++) tets[10 * tet + k] = linear[4 * tet + k];
    for (let k = 0; k < 6; k++) {
      const a = linear[4 * tet + EDGE_ENDS[2 * k]];
      const b = linear[4 * tet + EDGE_ENDS[2 * k + 1]];
      const low = a < b ? a : b;
      let edge = this.find(low, a + b - low);
      if (edge < 0) {
        edge = this.count++;
        this.ends[2 * edge] = low;
        this.ends[2 * edge + 1] = a + b - low;
        this.#link[edge] = this.#head[low];
        this.#head[low] = edge;
      }
      tets[10 * tet + 4 + k] = this.#head.length + edge;
    }
  }
}

/** Adds one node at the middle of each edge. */
export function addMidNodes({ points: corners, tets: linear }: VolumeMesh): CurvedMesh {
  const cornerCount = corners.length / 3;
  const tetCount = linear.length / 4;
  const tets = new Int32Array(10 * tetCount);
  const table = new EdgeTable(cornerCount, 6 * tetCount);
  for (let tet = 0; tet < tetCount; tet++) table.number(tets, linear, tet);
  const nodeCount = cornerCount + table.count;
  const points = new Float64Array(3 * nodeCount);
  points.set(corners);
  fillMiddles(points, corners.length, table);
  const nodeBetween = (a: number, b: number): number => {
    const edge = table.find(Math.min(a, b), Math.max(a, b));
    return edge < 0 ? -1 : cornerCount + edge;
  };
  return { points, tets, onBoundary: new Uint8Array(nodeCount), isCurved: new Uint8Array(nodeCount), nodeBetween };
}

function fillMiddles(points: Float64Array, at: number, { count, ends }: EdgeTable): void {
  for (let edge = 0; edge < count; edge++) {
    for (let k = 0; k < 3; k++) {
      points[at++] = (points[3 * ends[2 * edge] + k] + points[3 * ends[2 * edge + 1] + k]) / 2;
    }
  }
}
