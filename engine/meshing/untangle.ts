// Keeps det J positive in tets that a curved boundary bulges into, by bending their inner edges out of the way.
import { tet10 } from "../elements/shapes.ts";
import { boundOf, COEFFICIENT_COUNT, fillCoefficients, jacobianBound } from "./jacobian_bound.ts";
import type { BentMesh } from "./mid_nodes.ts";
import { distanceBetween } from "./tet/shapes.ts";

// These limits are bounds of det J, as shares of its mean. A tet below SOUND is improved, and one below VALID is
// straightened.
const SOUND = 0.3;
export const VALID = 0.02;
/** No tet is taken below this to help another. */
const PROTECTED = 0.03;
const SWEEPS = 6;
/** A node's shortest step, as a share of the shortest edge near it. */
const FINEST_STEP = 1 / 100;
/** A step is taken only if it adds at least this much to the bound. */
const LEAST_GAIN = 1e-4;

/** The tets with a curved edge whose det J may fall below `bound`. */
export function curvedBelow(
  mesh: BentMesh,
  bound: number,
  among?: (mesh: BentMesh, tet: number) => boolean,
): number[] {
  const { points, tets, isCurved } = mesh;
  const found: number[] = [];
  for (let at = 0; at < tets.length; at += 10) {
    let curved = 0;
    for (let k = 4; k < 10; k++) curved |= isCurved[tets[at + k]];
    if (curved && among?.(mesh, at / 10) !== false && !(jacobianBound(points, tets, at) >= bound)) found.push(at / 10);
  }
  return found;
}

/** Lists the tets that have each of the given nodes. */
export function tetsAround(tets: Int32Array, nodes: Iterable<number>, nodeCount: number): Map<number, number[]> {
  const around = new Map<number, number[]>();
  const isMarked = new Uint8Array(nodeCount);
  for (const node of nodes) {
    around.set(node, []);
    isMarked[node] = 1;
  }
  for (let at = 0; at < tets.length; at++) if (isMarked[tets[at]]) around.get(tets[at])!.push((at / 10) | 0);
  return around;
}

/** Moves inner mid-side nodes, and returns the tets that this leaves invalid. */
export function untangle(mesh: BentMesh): number[] {
  const { points, tets, onBoundary, isCurved } = mesh;
  const isBelow = (bound: number) => (tet: number): boolean => !(jacobianBound(points, tets, 10 * tet) >= bound);
  let poor = curvedBelow(mesh, SOUND);
  let active = poor;
  for (let sweep = 0; sweep < SWEEPS && active.length > 0; sweep++) {
    const inner = active.flatMap((tet) => [...tets.subarray(10 * tet + 4, 10 * tet + 10)]).filter((node) =>
      !onBoundary[node]
    );
    const changed = new Set<number>();
    for (const [node, ring] of tetsAround(tets, inner, isCurved.length)) {
      if (!climb(mesh, node, ring)) continue;
      isCurved[node] = 1;
      for (const tet of ring) changed.add(tet);
    }
    active = [...changed].filter(isBelow(SOUND));
    poor = poor.filter((tet) => !changed.has(tet)).concat(active);
  }
  return poor.filter(isBelow(VALID));
}

/**
 * Moves a node to raise the least bound of the tets round it, and returns whether that rose. It steps along the axes,
 * and halves the step whenever none helps. Each coefficient is linear in the node's position, so four samples give them
 * all.
 */
function climb({ points, tets }: BentMesh, node: number, ring: number[]): boolean {
  const length = COEFFICIENT_COUNT * ring.length;
  if (scratch.length < 5 * length) scratch = new Float64Array(10 * length);
  // This array holds the present coefficients, then their changes over `reach` along each axis, then the coefficients
  // of a trial.
  const values = scratch;
  const sample = (first: number): void =>
    ring.forEach((tet, i) => fillCoefficients(values, first + COEFFICIENT_COUNT * i, points, tets, 10 * tet));
  sample(0);
  const start = meritOf(values, 0, length);
  if (start >= SOUND) return false;
  // Steps are measured by the shortest edge. A needle whose node slides along it by more than its width shows stresses
  // that are not there.
  const reach = Math.min(...ring.map((tet) => shortestEdge(points, tets, tet)));
  // A tet that cannot be saved must not drag its neighbours down.
  const floors = ring.map((_, i) => Math.min(PROTECTED, boundOf(values, COEFFICIENT_COUNT * i)));
  for (let axis = 0; axis < 3; axis++) {
    const coordinate = points[3 * node + axis];
    points[3 * node + axis] += reach;
    sample((1 + axis) * length);
    points[3 * node + axis] = coordinate;
    for (let i = 0; i < length; i++) values[(1 + axis) * length + i] -= values[i];
  }
  let best = start;
  for (let round = 0, step = 1 / 10; round < 24 && step > FINEST_STEP && best < SOUND; round++) {
    const before = best;
    for (let move = 0; move < 6; move++) {
      const axis = move >> 1;
      const share = move % 2 === 0 ? step : -step;
      for (let i = 0; i < length; i++) values[4 * length + i] = values[i] + share * values[(1 + axis) * length + i];
      const merit = meritOf(values, 4 * length, length, floors);
      if (!(merit > best + LEAST_GAIN)) continue;
      best = merit;
      values.copyWithin(0, 4 * length, 5 * length);
      points[3 * node + axis] += share * reach;
    }
    if (best === before) step /= 2;
  }
  return best > start;
}

function shortestEdge(points: Float64Array, tets: Int32Array, tet: number): number {
  return Math.min(
    ...tet10.edges.map(({ nodes }) => distanceBetween(points, tets[10 * tet + nodes[0]], tets[10 * tet + nodes[1]])),
  );
}

let scratch = new Float64Array(0);

/** The least bound of a ring's tets, capped at `SOUND`. It is -Infinity if any tet is under its floor. */
function meritOf(values: Float64Array, first: number, length: number, floors?: number[]): number {
  let merit = SOUND;
  for (let i = 0; i * COEFFICIENT_COUNT < length; i++) {
    const bound = boundOf(values, first + i * COEFFICIENT_COUNT);
    if (floors && bound < floors[i]) return -Infinity;
    merit = Math.min(merit, bound);
  }
  return merit;
}
