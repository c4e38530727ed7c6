// Linear buckling: the factors on a step's loads at which its stiffness vanishes. docs/buckling.md has the rules.
import { SolveError } from "../../base/errors.ts";
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { quote } from "../../base/text.ts";
import { distance, norm, vec3At } from "../../base/vec3.ts";
import { borderedPencil } from "../../linalg/bordered_pencil.ts";
import { FactorSearch, type LoadFactors } from "../../linalg/eigen/load_factors.ts";
import { sharedProduct, sparsePencil } from "../../linalg/eigen/pencil.ts";
import { Breakdown } from "../../linalg/solver_types.ts";
import { addScaled, maxNorm, scale } from "../../linalg/vectors.ts";
import type { BucklingStep } from "../../model/conditions.ts";
import { Assembler } from "../../system/assembly.ts";
import { borderOf } from "../../system/constraints/couplings/border.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Runtime } from "../../system/runtime.ts";
import { mechanismError } from "../../system/stiffness_solver.ts";
import { judgeError } from "../accuracy.ts";
import { clustersOf, shapesByPeaks } from "../modal/conventions.ts";
import type { Solution } from "../solution.ts";
import { pastBuckling, withPressuresSettled } from "../stability/pressures.ts";
import { Prestress } from "../stability/prestress.ts";
import { solveStatic } from "../static/mod.ts";
import { structuralFrame } from "../structural_frame.ts";
import { bucklingWarnings } from "./warnings.ts";

/** The factors of each sign. */
interface Found {
  readonly forward: LoadFactors;
  readonly reversed: LoadFactors;
}

export async function solveBuckling(
  cold: Dofs,
  steps: BucklingStep[],
  runtime: Runtime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution[]> {
  const solutions: Solution[] = [];
  for (const [k, loaded] of (await inOrder(cold, steps, runtime, earlier)).entries()) {
    solutions.push(await solveStep(steps[k], loaded, earlier.get(steps[k].needs?.[0] ?? ""), runtime));
  }
  return solutions;
}

/** The static answer to each step's own loads. */
async function inOrder(
  cold: Dofs,
  steps: BucklingStep[],
  runtime: Runtime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution[]> {
  const solved = await solveStatic(cold, steps, runtime, earlier);
  return steps.map((step) => solved.find((solution) => solution.step === step)!);
}

async function solveStep(
  step: BucklingStep,
  loaded: Solution,
  preloaded: Solution | undefined,
  runtime: Runtime,
): Promise<Solution> {
  const { reduction } = loaded.balance!;
  const prestresses = [loaded, ...preloaded ? [preloaded] : []].map((solution) => new Prestress(solution));
  const { forward, reversed } = await withPressuresSettled(
    { reduction, step, prestresses },
    (withPressures) => search(reduction, step, prestresses, withPressures, runtime),
    ({ forward }) => forward.factors[0] ?? Infinity,
    runtime,
  );
  const modes = [forward, reversed].flatMap((found) => settled(reduction, found).slice(0, step.modes));
  if (modes.length === 0) {
    throw new SolveError(
      `Nothing can buckle in step ${
        quote(step.name)
      }, since its loads stress nothing that is free to move. Give it a load, and name it in that load's "step".`,
    );
  }
  const errorEstimate = Math.max(...modes.map(({ error }) => error));
  judgeError(errorEstimate, `step ${quote(step.name)}`, runtime);
  const dofs = loaded.dofs.withoutThermalStrain();
  const figures = {
    factors: forward.factors.slice(0, step.modes),
    reversed: reversed.factors.slice(0, step.modes),
    bound: forward.bound,
    errorEstimate,
  };
  const frames = modes.map(({ factor, shape }) => structuralFrame(dofs, { at: factor, displacement: shape }));
  const solution = { step, dofs, frames, summary: { dofs: reduction.freeCount, ...figures } };
  bucklingWarnings(solution, step.modes, loaded, preloaded).forEach(runtime.warn);
  return solution;
}

async function search(
  reduction: Reduction,
  step: BucklingStep,
  [own, preload]: Prestress[],
  withPressures: boolean,
  { pool, progress }: Runtime,
): Promise<Found> {
  progress("Assembling the geometric stiffness");
  const assembler = new Assembler(reduction, pool, [], [...own.couples(), ...preload?.couples() ?? []]);
  const K = await assembler.assemble("stiffness");
  const border = borderOf(reduction, K);
  if (preload) addScaled(K.values, 1, (await preload.assemble(assembler, withPressures)).values);
  const S = await own.assemble(assembler, withPressures);
  scale(S.values, -1);
  const pencil = await sparsePencil(border?.withSprings(K) ?? K, S, { pool });
  const stiffness = await sharedProduct(K, pool);
  try {
    progress("Finding load factors");
    const factors = new FactorSearch(
      {
        pencil: border ? borderedPencil(pencil, border) : pencil,
        multiplyStiffness: stiffness.times,
        removed: reduction.removed,
      },
      { onProgress: (text) => progress(`Finding load factors: ${text}`) },
    );
    const forward = factors.find(1, step.modes);
    return { forward, reversed: factors.find(-1, step.modes, forward.factors[0]) };
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    throw preload ? pastBuckling(step) : mechanismError(reduction.dofs, error.unknown);
  } finally {
    pencil.release();
    stiffness.release();
  }
}

/** The modes in their standard form: the largest displacement is 1 long, or the largest rotation where nothing translates. */
function settled(
  reduction: Reduction,
  { factors, shapes, errors }: LoadFactors,
): { factor: number; shape: Float64Array; error: number }[] {
  const { dofs, dofs: { model: { mesh } } } = reduction;
  const box = mesh.boxOf([...dofs.attached.keys()]);
  const size = distance(vec3At(box, 0), vec3At(box, 1));
  const sizes = factors.map(Math.abs);
  return clustersOf(sizes, errors.map((error, k) => error * sizes[k])).flatMap((cluster) =>
    shapesByPeaks(dofs, cluster.map((k) => reduction.expand(shapes[k])), size).map((found, place) => {
      const lengths = new Float64Array(dofs.blockCount).map((_, block) => norm(vec3At(found, block)));
      const translation = maxNorm(lengths.subarray(0, mesh.nodeCount));
      const rotation = maxNorm(lengths.subarray(dofs.firstRotation));
      const shape = sharedFloat64(dofs.size);
      addScaled(shape, 1 / (translation > 1e-6 * size * rotation ? translation : rotation), found);
      return { factor: factors[cluster[place]], shape, error: errors[cluster[place]] };
    })
  );
}
