import { SolveError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { formatNumber, plural, quote } from "../../base/text.ts";
import { materialsIn } from "../../elements/families.ts";
import { borderedPencil } from "../../linalg/bordered_pencil.ts";
import { lowestModes, type Modes } from "../../linalg/eigen/lanczos.ts";
import { sparsePencil } from "../../linalg/eigen/pencil.ts";
import { Breakdown } from "../../linalg/solver_types.ts";
import { addScaled, dot } from "../../linalg/vectors.ts";
import { actsIn, type ModalStep } from "../../model/conditions.ts";
import { isSupport } from "../../model/constraint_kinds.ts";
import { densityOf } from "../../model/model.ts";
import { elementsTouching } from "../../model/selection.ts";
import { Assembler } from "../../system/assembly.ts";
import { nodalMotion } from "../../system/beams/beam_of.ts";
import { borderOf } from "../../system/constraints/couplings/border.ts";
import { freeMotionCount } from "../../system/constraints/free_motion.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addInertiaForces, addInternalForces } from "../../system/element_forces.ts";
import { artificialEnergies, artificialEnergyWarnings } from "../../system/energy.ts";
import { pointMassTerm } from "../../system/point_masses.ts";
import type { Runtime } from "../../system/runtime.ts";
import { judgeError } from "../accuracy.ts";
import type { Frame } from "../frame.ts";
import { checkModuliAreKnown, idleHeatingWarnings } from "../heating/checks.ts";
import { StepHeating } from "../heating/mod.ts";
import type { EnergyAccount, ModalMasses } from "../reported.ts";
import type { Solution } from "../solution.ts";
import { pastBuckling, withPressuresSettled } from "../stability/pressures.ts";
import { Prestress } from "../stability/prestress.ts";
import { structuralFrame } from "../structural_frame.ts";
import { clustersOf, standardShapes } from "./conventions.ts";
import { type RigidInertia, rigidInertia } from "./rigid_inertia.ts";
import { type Mode, sharpened } from "./sharpen.ts";

/** A rigid mode's eigenvalue is within this many of its rounding errors of zero. */
const RIGID_MARGIN = 100;

export async function solveModal(
  cold: Dofs,
  steps: ModalStep[],
  runtime: Runtime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution[]> {
  for (const material of materialsIn(cold.model.sections)) densityOf(material, "a modal step");
  const inertia = rigidInertia(cold);
  const solutions: Solution[] = [];
  for (const step of steps) {
    const heating = StepHeating.of(cold, step, earlier);
    const preloaded = earlier.get(step.needs?.[0] ?? "");
    // The moduli are those of the preload's temperature, unless the step is given its own.
    const dofs = (heating?.dofs ?? preloaded?.dofs ?? cold).withoutThermalStrain();
    if (heating || !dofs.heating) checkModuliAreKnown(cold.model, step, heating);
    if (heating && !preloaded) idleHeatingWarnings(heating).forEach(runtime.warn);
    solutions.push(await solveStep(dofs, inertia, step, preloaded && new Prestress(preloaded), runtime));
  }
  return solutions;
}

async function solveStep(
  dofs: Dofs,
  inertia: RigidInertia,
  step: ModalStep,
  prestress: Prestress | undefined,
  runtime: Runtime,
): Promise<Solution> {
  const reduction = new Reduction(dofs, constraintRows(dofs, step), { borders: true });
  const { withPressures, ...found } = await withPressuresSettled(
    { reduction, step, prestresses: prestress ? [prestress] : [] },
    async (withPressures) => ({
      ...await searchModes(reduction, step, runtime, prestress, withPressures),
      withPressures,
    }),
    ({ eigenvalues }) => Math.sqrt(Math.max(0, eigenvalues[0])),
    runtime,
  );
  const rigid = prestress ? unresistedCount(reduction, step, found) : rigidCount(reduction, step, found);
  const settled = settle(reduction, inertia, found, rigid);
  warnOfLooseParts(reduction, step, rigid, runtime);
  const modes = withinRange(
    (prestress ? settled : sharpened(dofs, settled, found.sturm.shift)).slice(0, step.modes),
    step,
    runtime,
  );
  const errorEstimate = modes.reduce((worst, { error }) => Math.max(worst, error / 2), 0);
  judgeError(errorEstimate, `step ${quote(step.name)}`, runtime);
  const artificial = artificialEnergies(dofs, modes.map(({ shape }) => shape));
  const addPreload = (force: Float64Array, shape: Float64Array): void =>
    prestress?.addProducts([force], [shape], withPressures);
  const frames = modes.map((mode, k) => frameOf(reduction, mode, artificial[k], addPreload));
  warnOfFalseModes(frames, step, runtime);
  const frequencies = frames.map(({ at }) => at!);
  const rigidModes = frequencies.filter((frequency) => frequency === 0).length;
  const sturm = { frequency: frequencyOf(found.sturm.shift), count: found.sturm.count };
  const summary = { dofs: reduction.freeCount, frequencies, rigidModes, sturm, errorEstimate };
  return { step, dofs, frames, summary, masses: massesOf(inertia, modes) };
}

function massesOf({ centre, loads, totals }: RigidInertia, modes: Mode[]): ModalMasses {
  const participationFactors = modes.map(({ shape }) => loads.map((load) => dot(shape, load)));
  const effectiveMasses = participationFactors.map((factors) => factors.map((factor) => factor * factor));
  return {
    mass: totals[0],
    centreOfMass: centre,
    momentsOfInertia: totals.slice(3),
    participationFactors,
    effectiveMasses,
    effectiveMassFractions: totals.map((total, k) =>
      total > 0 ? effectiveMasses.reduce((sum, masses) => sum + masses[k], 0) / total : 0
    ),
  };
}

function frequencyOf(eigenvalue: number): number {
  return Math.sqrt(eigenvalue) / (2 * Math.PI);
}

async function searchModes(
  reduction: Reduction,
  step: ModalStep,
  { pool, progress }: Runtime,
  prestress: Prestress | undefined,
  withPressures: boolean,
): Promise<Modes> {
  const assembler = new Assembler(reduction, pool, [pointMassTerm(reduction.dofs)], prestress?.couples());
  progress("Assembling the stiffness");
  const K = await assembler.assemble("stiffness");
  if (prestress) addScaled(K.values, 1, (await prestress.assemble(assembler, withPressures)).values);
  progress("Assembling the mass");
  const M = await assembler.assemble("mass");
  progress("Finding modes");
  const border = borderOf(reduction, K);
  const pencil = await sparsePencil(border?.withSprings(K) ?? K, M, { pool });
  try {
    const onProgress = (text: string): void => progress(`Finding modes: ${text}`);
    const modes = lowestModes(border ? borderedPencil(pencil, border) : pencil, step.modes, {
      onProgress,
      wholeClusters: true,
    });
    const roundingErrors = modes.roundingErrors.map((error, k) => error + assembler.hiddenRounding(modes.shapes[k]));
    return { ...modes, roundingErrors };
  } catch (error) {
    if (error instanceof Breakdown && prestress) throw pastBuckling(step);
    throw error instanceof Breakdown ? massless(step, `motion with ${reduction.dofs.describe(error.unknown)}`) : error;
  } finally {
    pencil.release();
  }
}

/** It follows from the constraints, since a small eigenvalue cannot tell a free motion from a very soft one. */
function rigidCount({ dofs, rows }: Reduction, step: ModalStep, { eigenvalues, roundingErrors, sturm }: Modes): number {
  const nearZero = (margin: number): number =>
    eigenvalues.filter((value, k) => value <= margin * (roundingErrors[k] + Number.EPSILON * sturm.shift)).length;
  const count = freeMotionCount(dofs, rows) ?? nearZero(1);
  if (nearZero(RIGID_MARGIN) < Math.min(count, eigenvalues.length)) throw massless(step, "free motion");
  return count;
}

/**
 * A preload may give a free motion a stiffness, as gravity does to a pendulum. So only the eigenvalues can tell which are
 * still free. One that is clearly negative shows that the preload is past buckling.
 */
function unresistedCount(
  { dofs, rows }: Reduction,
  step: ModalStep,
  { eigenvalues, roundingErrors, sturm }: Modes,
): number {
  const noise = roundingErrors.map((error) => error + Number.EPSILON * Math.abs(sturm.shift));
  const free = freeMotionCount(dofs, rows) ?? Infinity;
  if (eigenvalues[0] < -RIGID_MARGIN * noise[0] || free === 0 && eigenvalues[0] <= 0) throw pastBuckling(step);
  return Math.min(free, eigenvalues.filter((value, k) => value <= noise[k]).length);
}

/** One body has six rigid modes when it is free, and fewer when anything holds it. */
function warnOfLooseParts({ dofs: { model } }: Reduction, step: ModalStep, rigid: number, { warn }: Runtime): void {
  const isSupported = model.constraints.some((constraint) => isSupport(constraint) && actsIn(constraint, step)) ||
    model.springs.values().some(({ isGrounded }) => isGrounded);
  if (rigid <= (isSupported ? 5 : 6)) return;
  warn(
    `The model has ${rigid} rigid modes in step ${quote(step.name)}, more than one ${
      isSupported ? "supported" : "free"
    } body ` +
      `has. Check that its parts are joined as meant.`,
  );
}

function massless({ name }: ModalStep, motion: string): SolveError {
  return new SolveError(
    `In step ${quote(name)} a ${motion} has neither stiffness nor mass, so it has no frequency. Hold it, or give it ` +
      `mass or inertia.`,
  );
}

/** The modes in their standard form. */
function settle(reduction: Reduction, inertia: RigidInertia, found: Modes, rigid: number): Mode[] {
  const values = found.eigenvalues.map((value, k) => k < rigid ? 0 : Math.max(value, Number.MIN_VALUE));
  const errors = found.roundingErrors.map((error, k) => k < rigid ? 0 : error);
  return clustersOf(values, errors).flatMap((cluster) => {
    const shapes = standardShapes(reduction.dofs, inertia, cluster.map((k) => reduction.expand(found.shapes[k])));
    return cluster.map((k, place) => ({
      shape: shapes[place],
      eigenvalue: values[k],
      error: errors[k] / values[k] || 0,
    }));
  });
}

function withinRange(modes: Mode[], { name, range }: ModalStep, { warn }: Runtime): Mode[] {
  if (!range) return modes;
  const frequencies = modes.map(({ eigenvalue }) => frequencyOf(eigenvalue));
  const kept = modes.filter((_, k) => frequencies[k] >= range.min && frequencies[k] <= range.max);
  const among = `of the lowest ${plural(modes.length, "mode")} of step ${quote(name)}`;
  if (kept.length === 0) {
    const span = [frequencies[0], frequencies.at(-1)!].map((frequency) => formatNumber(frequency)).join(" to ");
    throw new SolveError(`None ${among} lies in its range: they run from ${span}. Widen the range, or ask for more.`);
  }
  if (kept[0] !== modes[0]) warn(`The first ${modes.indexOf(kept[0])} ${among} lie below its range, and are left out.`);
  return kept;
}

function frameOf(
  reduction: Reduction,
  { eigenvalue, shape }: Mode,
  artificial: Record<string, number>,
  addPreload: (force: Float64Array, shape: Float64Array) => void,
): Frame {
  const { dofs } = reduction;
  const displacement = sharedFloat64(dofs.size);
  displacement.set(shape);
  const reactions = lazy(() => {
    const force = new Float64Array(dofs.size);
    const nodes = dofs.nodesWhere(reduction.constrained);
    addInternalForces(force, dofs, displacement, nodes);
    addPreload(force, displacement);
    addInertiaForces(
      [force],
      dofs,
      [displacement.map((u) => -eigenvalue * u)],
      elementsTouching(dofs.model.mesh, nodes),
    );
    return reduction.reactions(force);
  });
  return structuralFrame(dofs, {
    at: frequencyOf(eigenvalue),
    displacement,
    reactions,
    beamLoads: (element, beam) =>
      beam.inertiaLoad(nodalMotion(dofs, element, displacement), beam.section.material.density!, eigenvalue),
    energy(): EnergyAccount {
      const peak = eigenvalue / 2;
      const strain = Object.values(artificial).reduce((rest, energy) => Math.max(0, rest - energy), peak);
      return { strain, kinetic: peak, external: 0, ...artificial };
    },
  });
}

/** One warning for each stabilisation, about the first mode that owes too much to it. */
function warnOfFalseModes(frames: Frame[], step: ModalStep, { warn }: Runtime): void {
  const warned = new Set<string>();
  frames.forEach((frame, k) => {
    const energies = frame.energy!();
    const where = `mode ${k + 1} of step ${quote(step.name)}`;
    for (const [key, energy] of Object.entries(energies)) {
      const [warning] = artificialEnergyWarnings({ [key]: energy }, energies.kinetic, where);
      if (warning && !warned.has(key)) {
        warned.add(key);
        warn(warning);
      }
    }
  });
}
