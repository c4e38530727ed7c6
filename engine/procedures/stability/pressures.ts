// A pressure turns with its faces. Where it ends at an edge that is free to move, its stiffness is not symmetric, and no
// symmetric eigenproblem has the true answer.
import { SolveError } from "../../base/errors.ts";
import { seededRandom } from "../../base/math.ts";
import { formatNumber, quote } from "../../base/text.ts";
import { maxNorm } from "../../linalg/vectors.ts";
import type { Step } from "../../model/conditions.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import { addProduct } from "../../system/element_forces.ts";
import type { Runtime } from "../../system/runtime.ts";
import type { Prestress } from "./prestress.ts";

/** The share of a face's own unsymmetric part that may be left after its neighbours and the supports have cancelled it. */
const LEAST_SKEW = 0.01;
/** Two answers that differ by less than this share need no word. */
const NOTICEABLE = 0.01;

function hasPotential(reduction: Reduction, { pressures }: Prestress): boolean {
  const random = seededRandom(1);
  const { dofs, removed } = reduction;
  const motion = reduction.expand(Float64Array.from(removed, (isRemoved) => isRemoved ? 0 : 2 * random() - 1));
  const force = new Float64Array(dofs.size);
  let largest = 0;
  for (const term of pressures) {
    for (const part of term.skewParts(new Float64Array(dofs.size))) addProduct(force, dofs, part, motion);
    for (const { matrix } of term.responses!(new Float64Array(dofs.size))) largest = Math.max(largest, maxNorm(matrix));
  }
  return maxNorm(reduction.project(force)) <= LEAST_SKEW * largest;
}

/**
 * Solves with the pressures turning. If they have no potential, it solves with their directions fixed too, and keeps the
 * answer whose `lowest` value is the lower.
 */
export async function withPressuresSettled<T>(
  { reduction, step, prestresses }: { reduction: Reduction; step: Step; prestresses: readonly Prestress[] },
  solve: (withPressures: boolean) => Promise<T>,
  lowest: (answer: T) => number,
  { warn }: Runtime,
): Promise<T> {
  const turning = await solve(true);
  if (prestresses.every((prestress) => prestress.pressures.length === 0 || hasPotential(reduction, prestress))) {
    return turning;
  }
  const fixed = await solve(false);
  const [low, high] = [turning, fixed].map(lowest).sort((a, b) => a - b);
  if (high > (1 + NOTICEABLE) * low) {
    const [kept, other] = low === lowest(fixed)
      ? ["keeps its direction", "turns with its faces"]
      : ["turns with its faces", "keeps its direction"];
    const higher = Number.isFinite(high)
      ? `the first would be ${formatNumber(100 * (high / low - 1), 2)}% higher`
      : "nothing would buckle";
    warn(
      `In step ${
        quote(step.name)
      } a pressure ends at an edge that is free to move, so the modes depend on how it is applied. ` +
        `They are those of a pressure that ${kept}, which are the lower. If it ${other}, ${higher}. ` +
        `For a load that keeps its direction, use load.force or load.traction.`,
    );
  }
  return low === lowest(fixed) ? fixed : turning;
}

export function pastBuckling({ name, needs }: Step): SolveError {
  return new SolveError(
    `The step ${quote(name)} has no answer, since its preload ${
      quote(needs![0])
    } alone buckles the model. Lower those ` +
      `loads. A step.buckling with them as its own gives the share that the model can carry.`,
  );
}
