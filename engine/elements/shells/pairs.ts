// Green's strain is a sum over the pairs a ≥ b of an element's nodes. Each pair stands for the change of xₐ · x_b, or for half
// of it where a = b. No rigid motion changes such a sum, so any tying of it is objective.
import { dotAt } from "./tangent_frames.ts";

export function pairCountOf(nodeCount: number): number {
  return nodeCount * (nodeCount + 1) / 2;
}

/** The place of a pair, in either order. */
export function pairAt(a: number, b: number): number {
  return a >= b ? pairCountOf(a) + b : pairCountOf(b) + a;
}

/**
 * Fills the rows of the strains 11, 22 and twice 12, which lie `step` apart. `slopes` holds three numbers for each node, of
 * which the first two are the derivatives of its shape function in those directions.
 */
export function fillPairRows(rows: Float64Array, start: number, step: number, slopes: Float64Array): void {
  for (let a = 0, at = start; a < slopes.length; a += 3) {
    for (let b = 0; b <= a; b += 3, at++) {
      rows[at] = slopes[a] * slopes[b];
      rows[at + step] = slopes[a + 1] * slopes[b + 1];
      rows[at + 2 * step] = slopes[a] * slopes[b + 1] + slopes[a + 1] * slopes[b];
    }
  }
}

/** Adds xₐ · u_b + uₐ · x_b to each pair from `pairs[start]` on. With x halfway along u, that is the whole change. */
export function addPairChanges(pairs: Float64Array, start: number, x: Float64Array, u: Float64Array): void {
  for (let a = 0, at = start; a < u.length; a += 3) {
    for (let b = 0; b < a; b += 3) pairs[at++] += dotAt(x, a, u, b) + dotAt(u, a, x, b);
    pairs[at++] += dotAt(x, a, u, a);
  }
}
