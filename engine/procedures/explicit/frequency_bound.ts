import { product } from "../../linalg/dense.ts";

const SQUARINGS = 5;

/** Bounds the top eigenvalue of the n × n matrix M⁻¹ K by the trace of its 32nd power, and returns the root of that. */
export function highestFrequency(dynamic: Float64Array, n: number): number {
  const trace = (A: Float64Array): number => A.reduce((sum, value, k) => k % (n + 1) ? sum : sum + value, 0);
  const scale = trace(dynamic);
  let power: Float64Array = dynamic.map((value) => value / scale);
  for (let k = 0; k < SQUARINGS; k++) power = product(power, power, n);
  let root = trace(power);
  for (let k = 0; k < SQUARINGS; k++) root = Math.sqrt(root);
  return Math.sqrt(scale * root);
}
