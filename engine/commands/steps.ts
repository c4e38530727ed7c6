import { InputError } from "../base/errors.ts";
import { ELEMENT_TYPES } from "../elements/types.ts";
import type { Step } from "../model/conditions.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { withNeededSteps } from "../model/step_order.ts";
import type { StepFigures } from "../procedures/reported.ts";
import { frameAt, IncompleteStep, type ProcedureRuntime, type Solution } from "../procedures/solution.ts";
import { PathTracker } from "../results/path_tracker.ts";
import { linearReader } from "../results/records.ts";
import { StepTracker } from "../results/tracker.ts";
import { name, names, oneOf, optional } from "../script/params.ts";
import { coldWarnings } from "./cold_results.ts";
import { command, type Context } from "./command.ts";
import { IncompleteRun, stopOf } from "./incomplete.ts";
import { unevenHeatingWarnings } from "./uneven_heating.ts";

export function addStep({ model }: Context, step: Step): void {
  if (step.name === "all") throw new InputError(`"all" stands for every step. Choose another name.`);
  model.steps.define(step.name, step);
}

export const solver = optional(oneOf(["auto", "direct", "iterative"]), "By default it is chosen from the model alone.");

const staticStep = command({
  name: "step.static",
  summary: "Adds a linear static step.",
  details: "Steps are independent load cases: each starts from the undeformed model.",
  params: {
    name,
    solver,
  },
  run: (context: Context, params): void => addStep(context, { kind: "static", ...params }),
});

type SolvedStep = { name: string; kind: Step["kind"]; elementTypes: string[]; incomplete?: true } & StepFigures;

const run = command({
  name: "solve.run",
  summary: "Solves steps.",
  details: "A nonlinear step that stops before its end fails, but keeps the frames that it reached. Whatever is read " +
    "from them has `incomplete: true`. See [results.md](results.md#a-step-that-stops).",
  output:
    "`{steps: [{name, kind, elementTypes, dofs, …}]}`. `dofs` counts the unknowns left free; a static or heat step " +
    "adds its `solver`, `residual` and `errorEstimate`, and a nonlinear or transient one its `increments` and `iterations`. " +
    "Under `arcLength` it has the `loadFactor` at its end, and the `limitLoads` at which that turned.",
  params: {
    steps: optional(
      names,
      "By default, all of them. A step that one of them continues or reads is solved too, if need be.",
    ),
  },
  async run(context: Context, { steps: named = ["all"] }): Promise<{ steps: SolvedStep[] }> {
    const { model, solutions } = context;
    const asked = named.flatMap((name) => name === "all" ? model.steps.values() : [model.steps.get(name)]);
    const steps = withNeededSteps(model, asked, ({ step, time }) => canBeContinued(solutions.get(step), time));
    if (steps.length === 0) throw new InputError("There is no step to solve. Add one first, as with step.static.");
    const { solveSteps } = await import("../procedures/solve_steps.ts");
    const { pool, warn, progress, reportIncrement } = context;
    const paths = new Map<Step, PathTracker>();
    const track: ProcedureRuntime["track"] = (step, dofs) => {
      const tracker = new StepTracker(step, dofs, pool);
      if (!traitsOf(step).hasPseudoTime) return tracker;
      paths.set(step, new PathTracker(tracker, model.mesh.nodeCount));
      return paths.get(step)!;
    };
    const withPath = (solution: Solution): Solution => paths.get(solution.step)?.completed(solution) ?? solution;
    const readLinearly: ProcedureRuntime["linearReader"] = (step, dofs, record) =>
      linearReader({ step, dofs, frames: [], summary: { dofs: dofs.size } }, record, pool);
    const runtime = { pool, warn, progress, reportIncrement, track, linearReader: readLinearly };
    const solved = await solveSteps(model, steps, runtime, solutions, context.onSolved).catch(async (error) => {
      if (!(error instanceof IncompleteStep)) throw error;
      const output = await keep(context, [...error.solved, error.solution].map(withPath));
      throw new IncompleteRun(stopOf(error.solution), output, error.origin);
    });
    return await keep(context, solved.map(withPath));
  },
});

/** An incomplete step counts as unsolved, so a step that needs it runs into the same stop. */
function canBeContinued(solution: Solution | undefined, time?: number): boolean {
  return solution?.incomplete === undefined && frameAt(solution, time) !== undefined;
}

/** Makes solutions the results of their steps, and gives the output that tells of them. */
async function keep(context: Context, solved: readonly Solution[]): Promise<{ steps: SolvedStep[] }> {
  const { model: { mesh }, solutions, pool } = context;

  for (const solution of solved) {
    coldWarnings(solution, context.scope).forEach(context.warn);
    (await unevenHeatingWarnings(solution, pool)).forEach(context.warn);
    solutions.delete(solution.step.name);
    solutions.set(solution.step.name, solution);
  }
  const elementTypes = [
    ...new Set([...new Set(mesh.typeCodes)].sort((a, b) => a - b).map((code) => ELEMENT_TYPES[code].name)),
  ];
  return {
    steps: solved.map(({ step: { name, kind }, summary, incomplete }) => (
      { name, kind, ...incomplete !== undefined && { incomplete: true }, elementTypes, ...summary }
    )),
  };
}

export const STEP_COMMANDS = [staticStep, run];
