import { SolveError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { quote } from "../../base/text.ts";
import { linearTheoryWarnings } from "../../doubts/linear/mod.ts";
import { materialsIn } from "../../elements/families.ts";
import { hasTabulatedElasticity } from "../../materials/material.ts";
import { amplitudeAt } from "../../model/amplitude.ts";
import { lastTightened } from "../../model/bolts/tightening.ts";
import { actingIn, type BucklingStep, type StaticStep, type Step } from "../../model/conditions.ts";
import { loadTraitsOf } from "../../model/load_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import { STATIC_TIME, traitsOf } from "../../model/step_kinds.ts";
import { solidElements, surfaceElements } from "../../model/topology.ts";
import { beamElements, beamOf } from "../../system/beams/beam_of.ts";
import { beamStrainEnergy } from "../../system/beams/energy.ts";
import { type BeamLoads, beamLoadsOf } from "../../system/beams/loads.ts";
import { withThermalStrain } from "../../system/beams/thermal_strain.ts";
import { boltDrives } from "../../system/bolts/rows.ts";
import { checkHeld } from "../../system/constraints/free_motion.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import type { ConstraintRow } from "../../system/constraints/row.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addInternalForces } from "../../system/element_forces.ts";
import {
  artificialEnergies,
  artificialEnergyWarnings,
  roundingEnergy,
  solidStrainEnergy,
} from "../../system/energy.ts";
import { loadVector } from "../../system/loads/mod.ts";
import type { Runtime } from "../../system/runtime.ts";
import { type StiffnessSolver, stiffnessSolver } from "../../system/stiffness_solver.ts";
import { thermalForces } from "../../system/thermal_forces.ts";
import { judgeError } from "../accuracy.ts";
import { checkExpansions, checkModuliAreKnown, thermalStrainWarnings } from "../heating/checks.ts";
import { nodalTemperatures, StepHeating } from "../heating/mod.ts";
import { amplitudeWarnings } from "../idle_conditions.ts";
import type { Solution } from "../solution.ts";
import { structuralFrame } from "../structural_frame.ts";

/** A buckling step starts with the static answer to its loads. */
type SteadyStep = StaticStep | BucklingStep;

interface LoadCase {
  readonly step: SteadyStep;
  readonly loads: Float64Array;
  /** g: a displacement that meets the constraints. */
  readonly prescribed: Float64Array;
  readonly heating?: StepHeating;
}

/** Steps that have one stiffness. */
interface StepsOfOneStiffness {
  readonly reduction: Reduction;
  readonly method: StaticStep["solver"];
  readonly isHeld?: boolean;
  readonly cases: LoadCase[];
}

/**
 * Solves static steps, with one factorisation for all that constrain the same degrees of freedom. Where the moduli depend on
 * the temperature, each step has its own.
 */
export async function solveStatic(
  cold: Dofs,
  steps: SteadyStep[],
  runtime: Runtime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution[]> {
  const isTabulated = materialsIn(cold.model.sections).some(hasTabulatedElasticity);
  const groups: StepsOfOneStiffness[] = [];
  for (const step of steps) {
    const heating = StepHeating.of(cold, step, earlier);
    if (isTabulated) checkModuliAreKnown(cold.model, step, heating);
    const dofs = isTabulated ? heating!.dofs : cold;
    const rows = constraintRows(dofs, step);
    const method = methodFor(cold.model.mesh, "solver" in step ? step.solver : undefined);
    const shared = groups.find(({ reduction, method: own }) =>
      own === method && reduction.dofs === dofs && reduction.matches(rows)
    );
    const group = shared ?? { reduction: new Reduction(dofs, rows, { borders: true }), method, cases: [] };
    const prescribed = group.reduction.particular(valuesOfRows(dofs, rows, step, earlier), rows);
    const loads = loadVector(dofs, step, STATIC_TIME);
    for (const { tightening, unknown, force } of boltDrives(dofs, step)) {
      loads[unknown] = amplitudeAt(tightening.amplitude, STATIC_TIME) * force;
    }
    group.cases.push({ step, prescribed, loads, heating });
    if (heating) checkExpansions(heating);
    if (!shared) groups.push({ ...group, isHeld: checkHeld(dofs, rows, step) });
    [...amplitudeWarnings(dofs.model, step), ...heating ? thermalStrainWarnings(heating) : []].forEach(runtime.warn);
  }
  const solutions: Solution[] = [];
  for (const { reduction, method, isHeld, cases } of groups) {
    // Only pivots would show a mechanism that the load does not move.
    const choice = { method: isHeld ? method : "direct", loadCount: cases.length };
    const solver = await stiffnessSolver(reduction, choice, runtime);
    try {
      for (const loadCase of cases) solutions.push(await solveCase(reduction, solver, loadCase, runtime));
    } finally {
      solver.release();
    }
  }
  return solutions;
}

/** A bolt that the step holds has the length that the last step to tighten it reached. */
function valuesOfRows(
  dofs: Dofs,
  rows: readonly ConstraintRow[],
  step: Step,
  earlier: ReadonlyMap<string, Solution>,
): Float64Array {
  const tightened = lastTightened(dofs.model, step);
  return rowValues(rows, STATIC_TIME).map((value, i) => {
    const [unknown] = rows[i].unknowns;
    const source = rows[i].isKept ? tightened.get(dofs.boltOf(unknown)!) : undefined;
    return source ? earlier.get(source.name)!.frames[0].unknowns![unknown] : value;
  });
}

/** Multigrid stalls on thin walls, and a surface's factor is cheap. */
function methodFor(mesh: Mesh, asked: StaticStep["solver"] = "auto"): StaticStep["solver"] {
  return asked === "auto" && mesh.derived(surfaceElements).length > mesh.derived(solidElements).length / 100
    ? "direct"
    : asked;
}

async function solveCase(
  reduction: Reduction,
  solver: StiffnessSolver,
  loadCase: LoadCase,
  runtime: Runtime,
): Promise<Solution> {
  const { step, loads, prescribed, heating } = loadCase;
  const { dofs } = heating ?? reduction;
  const thermal = heating && thermalForces(dofs, heating.beamStrains);
  const allLoads = thermal?.map((force, i) => force + loads[i]) ?? loads;
  const where = `step ${quote(step.name)}`;
  /** K u − f, exact wherever `at` is not zero. */
  const imbalance = (u: Float64Array, at: ArrayLike<number>): Float64Array => {
    const force = allLoads.map((load) => -load);
    addInternalForces(force, dofs, u, dofs.nodesWhere(at));
    return force;
  };
  const { x, ...accuracy } = await solver.solve(reduction.project(imbalance(prescribed, prescribed)).map((r) => -r));
  judgeError(accuracy.errorEstimate, where, runtime);
  const displacement = sharedFloat64(dofs.size);
  reduction.expand(x).forEach((value, i) => displacement[i] = value + prescribed[i]);
  const carried = imbalance(displacement, reduction.constrained);
  const reactions = reduction.reactions(carried);
  const work = (forces: Float64Array): number => forces.reduce((sum, force, i) => sum + force * displacement[i], 0) / 2;
  /** ½ uᵀ K u */
  const external = work(allLoads) + work(reactions);
  if (!Number.isFinite(external)) throw new SolveError(`The numbers of ${where} overflow. Check its loads and units.`);
  const lineLoads = beamLoadsOf(dofs.model, step, STATIC_TIME);
  const beamLoads = heating ? withThermalStrain(lineLoads, heating.beamStrains) : lineLoads;
  const isAtRest = displacement.every((value) => value === 0) && !thermal?.some((force) => force !== 0);
  if (isAtRest) warnOfRest(reduction, loadCase, lineLoads, runtime);
  const [artificial] = artificialEnergies(dofs, [displacement]);
  artificialEnergyWarnings(artificial, Math.max(external, roundingEnergy(dofs, displacement)), where).forEach(
    runtime.warn,
  );
  const answer = {
    step,
    dofs,
    displacement,
    beamLoads,
    imbalance: carried,
    energy: external,
    iterations: accuracy.iterations,
  };
  // A manufactured solution is that of linear theory, at any size.
  const isManufactured = actingIn(dofs.model.loads, step).some((load) => loadTraitsOf(load).isFromLinearTheory);
  // The size of the loads in a buckling step has no meaning.
  if (!isManufactured && !traitsOf(step).hasLoadFactors) {
    (await linearTheoryWarnings(reduction, solver, answer, where)).forEach(runtime.warn);
  }
  const energy = lazy(() => {
    const { nodal, between } = beamStrainEnergy(dofs, displacement, beamLoads);
    const strain = solidStrainEnergy(dofs, displacement) + nodal + between;
    // The work of a temperature is not that of forces on the nodes, and is known only from what is stored.
    const stored = Object.values(artificial).reduce((sum, part) => sum + part, strain);
    return { strain, kinetic: 0, external: heating ? stored : external + between, ...artificial };
  });
  const { method, ...figures } = accuracy;
  const summary = { dofs: reduction.freeCount, solver: method, ...figures };
  const frame = structuralFrame(dofs, {
    displacement,
    loads,
    thermalForces: thermal,
    temperature: heating && nodalTemperatures(dofs),
    beamLoads,
    reactions: () => reactions,
    imbalance: () => carried,
    energy,
  });
  return { step, dofs, frames: [frame], summary, balance: { reduction, imbalance: carried, beamLoads } };
}

/** For a step in which no node moves. A beam may still bend between its nodes. */
function warnOfRest(
  { dofs, removed }: Reduction,
  { step, loads }: LoadCase,
  beamLoads: BeamLoads,
  runtime: Runtime,
): void {
  const { model } = dofs;
  const where = `step ${quote(step.name)}`;
  if (model.mesh.derived(beamElements).some((element) => beamLoads(element, beamOf(model, element)))) return;
  const loaded = [...dofs.nodesWhere(loads)];
  if (loaded.length === 0) {
    return runtime.warn(`Nothing loads or moves the model in ${where}, so its results are zero.`);
  }
  // A load on faces that are held in every direction has its own warning.
  const isOnFaces = actingIn(model.loads, step).some((load) => loadTraitsOf(load).actsOn === "faces");
  if (isOnFaces && loaded.every((node) => removed[3 * node] && removed[3 * node + 1] && removed[3 * node + 2])) return;
  runtime.warn(
    `Every load in ${where} acts in a direction in which its nodes are held, so the supports take it all and nothing ` +
      `deforms. Check the directions of the loads, and what the constraints pick.`,
  );
}
