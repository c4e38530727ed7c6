import { memoized } from "../base/memo.ts";
import { quote } from "../base/text.ts";
import { meshWarnings } from "../doubts/mesh/mod.ts";
import { materialsIn } from "../elements/families.ts";
import type { Physics } from "../elements/physics.ts";
import { takesBolts } from "../model/bolts/tightening.ts";
import type { Step } from "../model/conditions.ts";
import type { Model } from "../model/model.ts";
import { solves, traitsOf } from "../model/step_kinds.ts";
import { inBatches } from "../model/step_order.ts";
import { halfFaceWarnings, hingeWarnings } from "../system/constraints/couplings/mirrors.ts";
import { constraintRows } from "../system/constraints/rows.ts";
import { coveredLoadWarnings } from "../system/constraints/ties/covered.ts";
import { tieGapWarnings, tieSideWarnings } from "../system/constraints/ties/rows.ts";
import { Dofs } from "../system/dofs.ts";
import { samplingWarnings } from "../system/loads/sampling.ts";
import type { Runtime } from "../system/runtime.ts";
import { boltWarnings } from "./bolt_checks.ts";
import { checkElements, checkModel } from "./checks.ts";
import { idleConditionWarnings } from "./idle_conditions.ts";
import { procedureOf } from "./procedure.ts";
import { IncompleteStep, type ProcedureRuntime, type Solution } from "./solution.ts";

/** Checks the model and solves steps. `known` holds earlier solutions by name. The result is in the order of `steps`. */
export async function solveSteps(
  model: Model,
  steps: Step[],
  runtime: ProcedureRuntime,
  known: ReadonlyMap<string, Solution>,
  onSolved?: (solution: Solution) => void,
): Promise<Solution[]> {
  checkModel(model);
  checkElements(model, steps);
  warnOfPlasticity(model, steps, runtime);
  meshWarnings(model, steps).forEach(runtime.warn);
  const dofsIn = memoized((physics: Physics) => new Dofs(model, physics));
  const uncutIn = memoized((physics: Physics) =>
    model.bolts.size > 0 ? new Dofs(model, physics, undefined, []) : dofsIn(physics)
  );
  const dofsOf = (step: Step): Dofs => {
    // Modes may feel the stress of a step that has tightened bolts, and so share its unknowns.
    const { physics: [physics], axis } = traitsOf(step);
    return takesBolts(step) || axis === "mode" ? dofsIn(physics) : uncutIn(physics);
  };
  idleConditionWarnings(model, steps, dofsOf).forEach(runtime.warn);
  for (const step of steps) conditionWarnings(dofsOf(step), step).forEach(runtime.warn);
  const solutions = new Map(known);
  const solved: Solution[] = [];
  for (const batch of inBatches(model, steps)) {
    const solve = await procedureOf(batch[0]);
    try {
      for (const solution of await solve(dofsOf(batch[0]), batch, runtime, solutions)) {
        onSolved?.(solution);
        solved.push(solution);
        solutions.set(solution.step.name, solution);
      }
    } catch (error) {
      if (error instanceof IncompleteStep) error.solved.unshift(...solved);
      throw error;
    }
  }
  return steps.map(({ name }) => solutions.get(name)!);
}

function conditionWarnings(dofs: Dofs, step: Step): string[] {
  return [
    ...samplingWarnings(dofs.model, step),
    ...hingeWarnings(dofs, step, () => constraintRows(dofs, step)),
    ...halfFaceWarnings(dofs.model, step),
    ...tieGapWarnings(dofs.model, step),
    ...tieSideWarnings(dofs, step),
    ...coveredLoadWarnings(dofs.model, step),
    ...boltWarnings(dofs.model, step),
  ];
}

function warnOfPlasticity({ sections }: Model, steps: Step[], { warn }: Runtime): void {
  const plastic = new Set(
    materialsIn(sections).filter(({ plastic }) => plastic).map(({ name }) => quote(name)),
  );
  if (plastic.size === 0) return;
  for (const { kind, name } of steps.filter((step) => solves(step, "structure") && traitsOf(step).isLinear)) {
    warn(`The ${kind} step ${quote(name)} is linear, so it uses only the elastic part of ${[...plastic].join(", ")}.`);
  }
}
