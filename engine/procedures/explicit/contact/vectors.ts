// Small vectors for the loops that run at every increment. Those of base/vec3.ts also serve lists of other kinds, which slows them.
import type { Vec3 } from "../../../base/vec3.ts";

/** An array that starts with integers would be copied when it first takes a fraction, and −0 is no integer. */
export function zeros(): Vec3 {
  return [-0, -0, -0];
}

export function addTo(sum: Vec3, v: Vec3, factor: number): void {
  sum[0] += factor * v[0];
  sum[1] += factor * v[1];
  sum[2] += factor * v[2];
}

export function addToNode(sums: Float64Array, node: number, v: Vec3, factor: number): void {
  sums[3 * node] += factor * v[0];
  sums[3 * node + 1] += factor * v[1];
  sums[3 * node + 2] += factor * v[2];
}

export function inner(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
