// A factor that lacks a few sites, or holds a few too many, is amended by the formula of Woodbury: for a change Σ f a bᵀ of the
// matrix A, and W = A⁻¹ a, the solution x of A becomes x − W (I + f bᵀ W)⁻¹ f bᵀ x. That costs one substitution for each row a.
import { solveDense } from "../../linalg/dense.ts";
import { addScaled, dot } from "../../linalg/vectors.ts";
import { addRow, type SiteRow, times } from "./site.ts";

/** The rest of the tangent. Vectors are over all the unknowns. */
export interface Tangent {
  /** The motion that the factored matrix balances with a load: checked, and by one substitution. */
  solve(load: Float64Array): Promise<Float64Array>;
  approximateAll(loads: readonly Float64Array[]): Float64Array[];
  /** The product with what the factored matrix leaves out, if it leaves out anything. */
  readonly timesRest?: (motion: Float64Array) => Float64Array;
}

/** One product f a bᵀ over some nodes. */
export interface Amendment {
  readonly nodes: readonly number[];
  readonly factor: number;
  readonly left: SiteRow;
  readonly right: SiteRow;
}

/** `known` keeps W by its row a, for as long as the factor lasts. */
export function amended(
  tangent: Tangent,
  parts: readonly Amendment[],
  known: Map<SiteRow, Float64Array>,
  size: number,
): Tangent {
  const n = parts.length;
  if (n === 0) return tangent;
  const fresh = new Map(parts.filter(({ left }) => !known.has(left)).map(({ left, nodes }) => [left, nodes]));
  const loads = [...fresh].map(([row, nodes]) => {
    const load = new Float64Array(size);
    addRow(load, 1, row, nodes);
    return load;
  });
  const motions = tangent.approximateAll(loads);
  [...fresh.keys()].forEach((row, k) => known.set(row, motions[k]));
  const W = parts.map(({ left }) => known.get(left)!);
  const forcesOf = (x: Float64Array): Float64Array =>
    Float64Array.from(parts, ({ nodes, factor, right }) => factor * times(right, nodes, x));
  const identity = new Float64Array(n * n).map((_, k) => +(k % (n + 1) === 0));
  const columns = W.map(forcesOf);
  const inverse = identity.slice();
  solveDense(inverse, identity.map((one, k) => one + columns[k % n][k / n | 0]), n, n);
  const amend = (x: Float64Array): Float64Array => {
    const forces = forcesOf(x);
    W.forEach((motion, k) => addScaled(x, -dot(forces, inverse.subarray(n * k)), motion));
    return x;
  };
  return {
    timesRest: tangent.timesRest,
    solve: async (load) => amend(await tangent.solve(load)),
    approximateAll: (all) => tangent.approximateAll(all).map(amend),
  };
}
