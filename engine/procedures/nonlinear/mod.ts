// Nonlinear statics: the equilibrium is followed in increments as the conditions ramp. docs/nonlinear.md has the rules.
import { quote } from "../../base/text.ts";
import { requireMemory } from "../../linalg/memory_limit.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { checkHeld } from "../../system/constraints/free_motion.ts";
import { constraintRows } from "../../system/constraints/rows.ts";
import { gluedRows } from "../../system/contact/pairing.ts";
import type { Dofs } from "../../system/dofs.ts";
import { checkExpansions, checkModuliAreKnown, thermalStrainWarnings } from "../heating/checks.ts";
import { StepHeating } from "../heating/mod.ts";
import { IncompleteStep, type ProcedureRuntime, type Solution } from "../solution.ts";
import { followArc } from "./arc_control.ts";
import { Course } from "./course.ts";
import type { EndState } from "./end_state.ts";
import { Equilibrium } from "./equilibrium.ts";
import { HeatingRamp } from "./heating_ramp.ts";
import { imperfect } from "./imperfection.ts";
import { followLoads } from "./load_control.ts";
import { checkSupported, materialWarnings } from "./refusals.ts";

interface NonlinearSolution extends Solution {
  readonly end: EndState;
}

/** A frame holds three vectors of eight bytes an unknown, and what the elements remember. */
const FRAME_BYTES_PER_UNKNOWN = 24;

export async function solveNonlinear(
  dofs: Dofs,
  steps: NonlinearStep[],
  runtime: ProcedureRuntime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution[]> {
  for (const step of steps) checkSupported(dofs.model, step);
  const solutions: Solution[] = [];
  try {
    for (const step of steps) solutions.push(await solveStep(dofs, step, earlier, runtime));
  } catch (error) {
    if (error instanceof IncompleteStep) error.solved.push(...solutions);
    throw error;
  }
  return solutions;
}

async function solveStep(
  perfect: Dofs,
  step: NonlinearStep,
  solutions: ReadonlyMap<string, Solution>,
  runtime: ProcedureRuntime,
): Promise<NonlinearSolution> {
  const earlier = (solutions.get(step.after ?? "") as NonlinearSolution | undefined)?.end;
  const cold = earlier?.dofs ??
    (step.imperfection ? imperfect(perfect, step, solutions.get(step.imperfection.step)!) : perfect);
  const own = StepHeating.of(cold, step, solutions);
  if (own ?? !earlier?.heating) checkModuliAreKnown(cold.model, step, own);
  if (own) checkExpansions(own);
  [...own ? thermalStrainWarnings(own) : [], ...materialWarnings(cold.model, step)].forEach(runtime.warn);
  const heating = (own ?? earlier?.heating) && new HeatingRamp(cold, own, earlier?.heating);
  const dofs = heating?.dofs ?? cold;
  const rows = constraintRows(dofs, step);
  checkHeld(dofs, [...rows, ...gluedRows(dofs.model, step)], step);
  const equilibrium = await Equilibrium.create({ step, dofs, rows, heating, earlier }, runtime.pool);
  try {
    const frameBytes = FRAME_BYTES_PER_UNKNOWN * dofs.size + (equilibrium.history?.accepted.byteLength ?? 0);
    requireMemory(`Storing the frames of step ${quote(step.name)}`, (step.frames + 1) * frameBytes);
    const course = new Course(equilibrium, step, perfect, runtime);
    const { time, heading, figures, ...found } =
      await (step.control === "arcLength" ? followArc(course, earlier) : followLoads(course));
    const solution = { step, dofs: perfect, ...found, summary: { dofs: equilibrium.reduction.freeCount, ...figures } };
    if (solution.incomplete) {
      course.watch.ofElements().forEach(runtime.warn);
      throw new IncompleteStep(solution);
    }
    (await course.watch.warnings()).forEach(runtime.warn);
    return { ...solution, end: { ...endOf(equilibrium, time), step, dofs: cold, heading } };
  } finally {
    equilibrium.release();
  }
}

function endOf(equilibrium: Equilibrium, time: number): Omit<EndState, "step" | "dofs"> {
  const { values, travel, schedule, history, loading, isUnstable } = equilibrium;
  return {
    values: values.slice(),
    travel,
    reactions: equilibrium.reactions(),
    reach: equilibrium.reach(),
    levels: new Map(
      schedule.loads.map((load) => [load, schedule.levelsOf(load, time)] as const).filter(([, levels]) =>
        levels.length > 0
      ),
    ),
    history: history?.accepted,
    contact: equilibrium.contacts?.end(),
    heating: loading.heating?.stateAt(schedule, time),
    isUnstable,
  };
}
