// A mode has no sign, and a repeated mode no single shape. The engine settles both by the global axes and the ids, so a
// replica's modes are combined into those that match the original's.
import { solveDense } from "../linalg/dense.ts";
import { addScaled, dot, norm } from "../linalg/vectors.ts";
import type { Solution } from "../procedures/solution.ts";

/** Frequencies that differ by a smaller share are taken as one. */
const REPEATED = 1e-6;

/** The modes, by index, that share the frequency of one. */
function copiesOf({ frames }: Solution, index: number): number[] {
  const frequency = frames[index].at!;
  return [...frames.keys()].filter((k) => Math.abs(frames[k].at! - frequency) <= REPEATED * Math.abs(frequency));
}

/** The share by which a mode's frequency differs from the nearest other. It is 0 where not all its copies were asked for. */
export function gapOf(solution: Solution, mode: number): number {
  const { frames, step, summary } = solution;
  const copies = copiesOf(solution, mode - 1);
  // Nothing is known of the factors beyond the last reversed one.
  if (summary.reversed?.length && copies.includes(frames.length - 1)) return 0;
  const sturm = summary.sturm ?? { frequency: summary.bound!.factor, count: summary.bound!.count };
  const isLast = copies.includes((summary.factors ?? frames).length - 1);
  if (isLast && "modes" in step && sturm.count > step.modes) return 0;
  const frequency = frames[mode - 1].at!;
  const others = [frames[copies[0] - 1]?.at, isLast ? sturm.frequency : frames[copies.at(-1)! + 1].at];
  return Math.min(1, ...others.map((other) => other === undefined ? 1 : Math.abs(other / frequency - 1)));
}

/** Changes `replica` in place. `carry` lays out one of the original's shapes as the replica has its own, at the scale of a mode. */
export function matchModes(original: Solution, replica: Solution, carry: (shape: Float64Array) => Float64Array): void {
  if (replica.frames.length !== original.frames.length) return;
  const { masses } = replica;
  const shapes = replica.frames.map(({ unknowns }) => unknowns!.slice());
  const factors = masses?.participationFactors.map((row) => Float64Array.from(row)) ?? [];
  original.frames.forEach(({ unknowns }, index) => {
    const copies = copiesOf(original, index);
    const fitted = nearestCombination(copies.map((k) => shapes[k]), carry(unknowns!));
    // Weights of the length 1 keep the shapes' unit modal mass. A buckling mode has no size of its own.
    const weights = masses ? fitted.map((weight) => weight / norm(fitted)) : fitted;
    const combine = (vectors: Float64Array[]): Float64Array => {
      const sum = new Float64Array(vectors[0].length);
      copies.forEach((k, place) => addScaled(sum, weights[place], vectors[k]));
      return sum;
    };
    replica.frames[index].unknowns!.set(combine(shapes));
    if (!masses) return;
    masses.participationFactors[index] = [...combine(factors)];
    if (copies.length > 1) masses.effectiveMasses[index] = [...combine(factors)].map((factor) => factor * factor);
  });
}

/** The weights are fitted by least squares. */
function nearestCombination(shapes: Float64Array[], wanted: Float64Array): Float64Array {
  const products = Float64Array.from(shapes.flatMap((a) => shapes.map((b) => dot(a, b))));
  const weights = Float64Array.from(shapes, (shape) => dot(shape, wanted));
  solveDense(weights, products, shapes.length, 1);
  return weights;
}
