// Whether a load case is past buckling. Conjugate gradients on K + K_G never shrink what a random load puts into an
// unstable mode, so they either converge, and the model is stable, or meet a motion that proves it unstable.
import { symmetricEigen } from "../../linalg/eigen/symmetric_eigen.ts";
import { addScaled, dot, scale } from "../../linalg/vectors.ts";
import { descend } from "./descent.ts";
import type { SecondOrder } from "./second_order.ts";
import { type ElementPeak, raise } from "./survey.ts";

/**
 * An unstable mode is missed only if its share of the random load is under this. With multigrid, a smaller share costs
 * many more iterations.
 */
const LEAST_SHARE = { direct: 3e-3, iterative: 1e-2 };
/** The search for the factor ends when a step changes it by less than this. */
const SETTLED = 1e-3;
const MAX_STEPS = 60;
/** A rough K_G is tried at this many times the loads. It covers rough forces, and the 4/3 of a pressure that does not turn. */
const MARGIN = 1.5;

export interface Buckling {
  /** The multiple of the loads at which the model buckles. It is a Rayleigh quotient, and so too high if anything. */
  readonly factor: number;
  /** The element that gives way most. */
  readonly element: number;
}

/** A motion, then K times it, then K_G times it. */
type TrialMotion = [Float64Array, Float64Array, Float64Array];

/** A motion that is unstable under a multiple of the loads, if there is one. */
function unstableMotion(problem: SecondOrder, multiple: number): Float64Array | undefined {
  const { stiffness } = problem;
  const tangent = (v: Float64Array): Float64Array => {
    const image = stiffness.times(v);
    addScaled(image, multiple, problem.geometric(v));
    return image;
  };
  const operator = { times: tangent, approximate: stiffness.approximate };
  const tolerance = problem.solver.isDirect() ? LEAST_SHARE.direct : LEAST_SHARE.iterative / problem.blindness;
  const descent = descend(operator, problem.probeLoad(), tolerance);
  return descent.outcome === "unstable" ? descent.direction : undefined;
}

export function findBuckling(problem: SecondOrder): Buckling | undefined {
  if (problem.isRough && !unstableMotion(problem, MARGIN)) return undefined;
  problem.sharpen();
  const start = unstableMotion(problem, 1);
  if (!start) return undefined;
  const { mode, quotient } = softestMode(problem, start);
  if (!(quotient < -1)) return undefined;
  const works = new Float64Array(problem.dofs.model.mesh.elementCount + problem.survey.springs.length);
  problem.geometric(mode, (element, work) => works[element] += work);
  const peak: ElementPeak = { value: 0, element: 0 };
  works.forEach((work, element) => raise(peak, -work, element));
  return { factor: -1 / quotient, element: peak.element };
}

/** Lowers vᵀ K_G v / vᵀ K v over the last two motions and the correction of the last (Knyazev's LOBPCG). */
function softestMode(problem: SecondOrder, start: Float64Array): { mode: Float64Array; quotient: number } {
  const trialOf = (v: Float64Array): TrialMotion => [v, problem.stiffness.times(v), problem.geometric(v)];
  let best = orthonormal([trialOf(start)]);
  let quotient = best.length > 0 ? dot(best[0][0], best[0][2]) : 0;
  for (let step = 0, calmSteps = 0; step < MAX_STEPS && calmSteps < 2 && best.length > 0; step++) {
    const residual = best[0][2].slice();
    addScaled(residual, -quotient, best[0][1]);
    const basis = orthonormal([best[0], trialOf(problem.stiffness.approximate(residual)), ...best.slice(1)]);
    const projected = basis.flatMap((a) => basis.map((b) => (dot(a[0], b[2]) + dot(b[0], a[2])) / 2));
    const { values, vectors: [weights] } = symmetricEigen(projected, basis.length);
    const lowest = basis[0].map((part) => new Float64Array(part.length)) as TrialMotion;
    basis.forEach((trial, k) => addTrial(lowest, weights[k], trial));
    calmSteps = Math.abs(values[0] - quotient) < SETTLED * Math.abs(quotient) ? calmSteps + 1 : 0;
    best = [lowest, basis[0]];
    quotient = values[0];
  }
  return { mode: best[0]?.[0] ?? start, quotient };
}

function addTrial(sum: TrialMotion, factor: number, trial: TrialMotion): void {
  sum.forEach((part, k) => addScaled(part, factor, trial[k]));
}

/** Makes trials orthonormal in the energy of K, in place. A trial that adds next to nothing is left out. */
function orthonormal(trials: TrialMotion[]): TrialMotion[] {
  const basis: TrialMotion[] = [];
  for (const trial of trials) {
    const before = dot(trial[0], trial[1]);
    for (const unit of [...basis, ...basis]) addTrial(trial, -dot(unit[1], trial[0]), unit);
    const energy = dot(trial[0], trial[1]);
    if (!(energy > 1e-8 * Math.abs(before))) continue;
    for (const part of trial) scale(part, 1 / Math.sqrt(energy));
    basis.push(trial);
  }
  return basis;
}
