// An eigensolver leaves open each mode's sign, and which combinations of a repeated mode it gives. These rules settle both
// from the model alone.
import { addScaled, dot, maxNorm, norm, scale } from "../../linalg/vectors.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { RigidInertia } from "./rigid_inertia.ts";

/** Eigenvalues that agree to this fraction, or to their rounding errors, are one repeated eigenvalue. */
const REPEATED = 1e-9;
/** Components within this fraction of the largest count as equal to it; those under this fraction of it, as absent. */
const NOISE = 1e-4;

/** The indices of ascending eigenvalues, in runs of equal ones. */
export function clustersOf(eigenvalues: number[], roundingErrors: number[]): number[][] {
  const clusters: number[][] = [];
  eigenvalues.forEach((eigenvalue, k) => {
    const cluster = clusters.at(-1);
    const first = cluster?.[0] ?? 0;
    const allowed = REPEATED * eigenvalue + roundingErrors[k] + roundingErrors[first];
    if (cluster && eigenvalue - eigenvalues[first] <= allowed) cluster.push(k);
    else clusters.push([k]);
  });
  return clusters;
}

/**
 * Another orthonormal basis of a repeated mode. Its first shape takes all the effective mass along x, the next all that is
 * left along y, and so on to rz; any others peak in turn at the largest component left. Each has its largest component positive.
 */
export function standardShapes(dofs: Dofs, { loads, totals }: RigidInertia, cluster: Float64Array[]): Float64Array[] {
  const rest = cluster.map((shape) => shape.slice());
  const shapes: Float64Array[] = [];
  loads.forEach((load, k) => {
    const factors = Float64Array.from(rest, (shape) => dot(shape, load));
    if (totals[k] > 0 && norm(factors) > NOISE * Math.sqrt(totals[k])) shapes.push(extract(rest, factors));
  });
  const radius = Math.sqrt((totals[3] + totals[4] + totals[5]) / totals[0]) || 0;
  return [...shapes.map((shape) => withPositivePeak(dofs, shape, radius)), ...shapesByPeaks(dofs, rest, radius)];
}

/** Another basis of a repeated mode, whose shapes peak in turn at the largest component left. It uses up `rest`. */
export function shapesByPeaks(dofs: Dofs, rest: Float64Array[], radius: number): Float64Array[] {
  const shapes: Float64Array[] = [];
  while (rest.length > 0) {
    const squares = new Float64Array(dofs.size);
    for (const shape of rest) for (let i = 0; i < shape.length; i++) squares[i] += shape[i] * shape[i];
    const peak = peakOf(dofs, squares.map(Math.sqrt), radius);
    shapes.push(withPositivePeak(dofs, extract(rest, Float64Array.from(rest, (shape) => shape[peak])), radius));
  }
  return shapes;
}

function withPositivePeak(dofs: Dofs, shape: Float64Array, radius: number): Float64Array {
  if (shape[peakOf(dofs, shape, radius)] < 0) scale(shape, -1);
  return shape;
}

/** Takes the combination with these weights out of an orthonormal basis, by a Householder reflection of the basis. */
function extract(basis: Float64Array[], weights: Float64Array): Float64Array {
  const last = basis.length - 1;
  const normal = weights.slice();
  normal[last] += (weights[last] < 0 ? -1 : 1) * norm(weights);
  scale(normal, 1 / norm(normal));
  const along = new Float64Array(basis[0].length);
  basis.forEach((shape, k) => addScaled(along, normal[k], shape));
  basis.forEach((shape, k) => addScaled(shape, -2 * normal[k], along));
  return basis.pop()!;
}

/** The largest translation, or rotation where nothing translates; of equal ones, the first of the lowest node id. */
function peakOf(dofs: Dofs, shape: Float64Array, radius: number): number {
  const { nodeCount, nodeIds } = dofs.model.mesh;
  const split = 3 * nodeCount;
  const translation = maxNorm(shape.subarray(0, split));
  const rotation = maxNorm(shape.subarray(3 * dofs.firstRotation));
  const [from, to, largest] = translation > NOISE * radius * rotation
    ? [0, split, translation]
    : [3 * dofs.firstRotation, shape.length, rotation];
  const idAt = (index: number): number => nodeIds.idOf(dofs.nodeOfBlock((index / 3) | 0));
  let peak = -1;
  for (let i = from; i < to; i++) {
    if (Math.abs(shape[i]) >= (1 - NOISE) * largest && (peak < 0 || idAt(i) < idAt(peak))) peak = i;
  }
  return peak;
}
