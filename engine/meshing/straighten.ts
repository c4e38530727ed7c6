// Takes the bend out of the edges of tets that untangling could not make valid.
import { vec3At } from "../base/vec3.ts";
import { tet10 } from "../elements/shapes.ts";
import { jacobianBound } from "./jacobian_bound.ts";
import type { BentMesh } from "./mid_nodes.ts";
import { tetsAround, VALID } from "./untangle.ts";

/** The share of its bulge that an edge keeps in each gentle pass of straightening. */
const KEPT = 0.7;

const GENTLE_PASSES = 20;
/**
 * As a last resort, this draws the edges of invalid tets toward their chords. It returns the boundary nodes that it
 * moved.
 */
export function straighten(mesh: BentMesh, invalid: number[]): number[] {
  const { points, tets, onBoundary, isCurved } = mesh;
  const draw = ([a, b, node]: number[], kept: number): void => {
    for (let k = 0; k < 3; k++) {
      points[3 * node + k] = kept * points[3 * node + k] + (1 - kept) * (points[3 * a + k] + points[3 * b + k]) / 2;
    }
  };
  const boundIfDrawn = (tet: number, edge: number[]): number => {
    const before = vec3At(points, edge[2]);
    draw(edge, KEPT);
    const bound = jacobianBound(points, tets, 10 * tet);
    points.set(before, 3 * edge[2]);
    return bound;
  };
  const offSurface = new Set<number>();
  const around = new Map<number, number[]>();
  // After the gentle passes, each pass leaves fewer curved edges.
  for (let pass = 1; invalid.length > 0; pass++) {
    const drawn = new Set<number>();
    for (const tet of invalid) {
      const bound = jacobianBound(points, tets, 10 * tet);
      if (bound >= VALID) continue;
      const curved = tet10.edges.map(({ nodes }) => nodes.map((local) => tets[10 * tet + local]))
        .filter(([, , node]) => isCurved[node]);
      // Usually one edge is to blame. If that fails, straightening all of them is sure to give a valid tet.
      const bounds = curved.map((edge) => boundIfDrawn(tet, edge));
      const best = Math.max(...bounds);
      const isGentle = pass <= GENTLE_PASSES;
      for (const edge of isGentle && best > bound ? [curved[bounds.indexOf(best)]] : curved) {
        draw(edge, isGentle ? KEPT : 0);
        drawn.add(edge[2]);
        if (onBoundary[edge[2]]) offSurface.add(edge[2]);
        if (!isGentle) isCurved[edge[2]] = 0;
      }
    }
    const unknown = [...drawn].filter((node) => !around.has(node));
    if (unknown.length > 0) tetsAround(tets, unknown, isCurved.length).forEach((ring, node) => around.set(node, ring));
    invalid = [...new Set([...drawn].flatMap((node) => around.get(node)!))]
      .filter((tet) => !(jacobianBound(points, tets, 10 * tet) >= VALID));
  }
  return [...offSurface];
}
