import { InputError } from "../base/errors.ts";
import { ELEMENT_TYPES } from "../elements/types.ts";
import type { Step } from "../model/conditions.ts";
import { withNeededSteps } from "../model/step_order.ts";
import type { StepFigures } from "../procedures/reported.ts";
import { frameAt, type ProcedureRuntime, type Solution } from "../procedures/solution.ts";
import { linearReader, withHistories } from "../results/records.ts";
import { StepTracker } from "../results/tracker.ts";
import { name, names, oneOf, optional } from "../script/params.ts";
import { coldWarnings } from "./cold_results.ts";
import { command, type Context } from "./command.ts";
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

type SolvedStep = { name: string; kind: Step["kind"]; elementTypes: string[] } & StepFigures;

const run = command({
  name: "solve.run",
  summary: "Solves steps.",
  output:
    "`{steps: [{name, kind, elementTypes, dofs, …}]}`. `dofs` counts the unknowns left free; a static or heat step " +
    "adds its `solver`, `residual` and `errorEstimate`, and a nonlinear or transient one its `increments` and `iterations`.",
  params: {
    steps: optional(
      names,
      "By default, all of them. A step that one of them continues or reads is solved too, if need be.",
    ),
  },
  async run(context: Context, { steps: named = ["all"] }): Promise<{ steps: SolvedStep[] }> {
    const { model, model: { mesh }, solutions } = context;
    const asked = named.flatMap((name) => name === "all" ? model.steps.values() : [model.steps.get(name)]);
    const steps = withNeededSteps(model, asked, ({ step, time }) => frameAt(solutions.get(step), time) !== undefined);
    if (steps.length === 0) throw new InputError("There is no step to solve. Add one first, as with step.static.");
    const { solveSteps } = await import("../procedures/solve_steps.ts");
    const solved: Solution[] = [];
    const { pool, warn, progress } = context;
    const track: ProcedureRuntime["track"] = (step, dofs) => new StepTracker(step, dofs, pool);
    const readLinearly: ProcedureRuntime["linearReader"] = (step, dofs, record) =>
      linearReader({ step, dofs, frames: [], summary: { dofs: dofs.size } }, record, pool);
    for (
      const solution of await solveSteps(
        model,
        steps,
        { pool, warn, progress, track, linearReader: readLinearly },
        solutions,
      )
    ) {
      solved.push(await withHistories(solution, context.pool));
    }
    for (const solution of solved) {
      coldWarnings(solution, context.scope).forEach(context.warn);
      (await unevenHeatingWarnings(solution, pool)).forEach(context.warn);
      solutions.delete(solution.step.name);
      solutions.set(solution.step.name, solution);
    }
    const elementTypes = [
      ...new Set([...new Set(mesh.typeCodes)].sort((a, b) => a - b).map((code) => ELEMENT_TYPES[code].name)),
    ];
    return { steps: solved.map(({ step: { name, kind }, summary }) => ({ name, kind, elementTypes, ...summary })) };
  },
});

export const STEP_COMMANDS = [staticStep, run];
