import type { Mesh } from "../model/mesh.ts";
import { elementsAt, surfaceElements } from "../model/topology.ts";

/** An edge of a surface element is known by `EDGE_STRIDE · element + edge`. */
export const EDGE_STRIDE = 4;
/** What stands for the twin of an edge that no other surface has, and of one that is collapsed, a branch, or not there. */
export const FREE = -1;
const NONE = -2;

export function elementOfEdge(edge: number): number {
  return edge / EDGE_STRIDE | 0;
}

/** Its corners, and then its mid-side node if it has one. */
export function nodesOfEdge(mesh: Mesh, edge: number): number[] {
  const nodes = mesh.nodesOf(elementOfEdge(edge));
  return mesh.typeOf(elementOfEdge(edge)).shape.edges[edge % EDGE_STRIDE].nodes.map((local) => nodes[local]);
}

/** Per edge, the one other that has its nodes; `FREE`; or another negative number. `hasOpposed` says if any twins run one way. */
export function surfaceEdges(mesh: Mesh): { twins: Int32Array; hasOpposed: boolean } {
  const { start, items } = mesh.connectivity;
  const surfaces = mesh.derived(surfaceElements);
  const twins = new Int32Array(surfaces.length > 0 ? EDGE_STRIDE * mesh.elementCount : 0).fill(NONE);
  // Edges are chained by their lower corner, and told apart by the higher one and the mid-side node.
  const head = new Int32Array(surfaces.length > 0 ? mesh.nodeCount : 0).fill(-1);
  const next = new Int32Array(twins.length);
  const highs = new Int32Array(twins.length);
  const middles = new Int32Array(twins.length);
  const rises = new Uint8Array(twins.length);
  let hasOpposed = false;
  for (const element of surfaces) {
    const { edges, order } = mesh.typeOf(element).shape;
    for (let k = 0, edge = EDGE_STRIDE * element; k < edges.length; k++, edge++) {
      const { nodes } = edges[k];
      const a = items[start[element] + nodes[0]];
      const b = items[start[element] + nodes[1]];
      if (a === b) continue;
      const low = Math.min(a, b);
      highs[edge] = Math.max(a, b);
      middles[edge] = order === 2 ? items[start[element] + nodes[2]] : -1;
      rises[edge] = a < b ? 1 : 0;
      let other = head[low];
      while (other >= 0 && (highs[other] !== highs[edge] || middles[other] !== middles[edge])) other = next[other];
      if (other < 0) {
        twins[edge] = FREE;
        next[edge] = head[low];
        head[low] = edge;
      } else if (twins[other] === FREE) {
        twins[edge] = other;
        twins[other] = edge;
        hasOpposed ||= rises[edge] === rises[other];
      } else if (twins[other] >= 0) {
        twins[twins[other]] = NONE;
        twins[other] = NONE;
      }
    }
  }
  return { twins, hasOpposed };
}

export function freeEdges(mesh: Mesh): number[] {
  const { twins } = mesh.derived(surfaceEdges);
  const free: number[] = [];
  for (let edge = twins.indexOf(FREE); edge >= 0; edge = twins.indexOf(FREE, edge + 1)) free.push(edge);
  return free;
}

export function isShell(mesh: Mesh, element: number): boolean {
  const { isWall, hasRotations } = mesh.typeOf(element).family;
  return isWall && hasRotations;
}

export function shellsAt(mesh: Mesh, node: number): number[] {
  return [...elementsAt(mesh, node)].filter((element) => isShell(mesh, element));
}
