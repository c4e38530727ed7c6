import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { solves, traitsOf } from "../model/step_kinds.ts";
import type { BucklingFigures, ModalFigures, ModalMasses } from "../procedures/reported.ts";
import { integer, mapped, name, nonNegative, object, optional } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { solutionOf } from "./moment.ts";
import { addStep } from "./steps.ts";

const MAX_MODES = 5000;
const MAX_BUCKLING_MODES = 500;

const limit = optional(nonNegative("rate"));
const range = mapped(object({ min: limit, max: limit }), ({ min = 0, max = Infinity }) => {
  if (min < max) return { min, max };
  throw new InputError(`The least frequency, ${min}, must be under the greatest, ${max}.`);
});

function preloadedBy({ model }: Context, preload?: string): { needs?: string[] } {
  if (preload === undefined) return {};
  const step = model.steps.get(preload);
  if (traitsOf(step).axis === "none" && solves(step, "structure")) return { needs: [step.name] };
  throw new InputError(
    `The ${step.kind} step ${quote(step.name)} cannot be a preload. Name a step made by step.static.`,
  );
}

const modalStep = command({
  name: "step.modal",
  summary: "Adds a step that finds the lowest natural frequencies and their shapes.",
  details: "Rigid modes count among them. Prescribed values are held at zero. See [modes](modes.md).",
  params: {
    name,
    modes: integer(1, MAX_MODES),
    range: optional(range, "Keeps those of the lowest `modes` that lie between two frequencies."),
    preload: optional(name, "A static step. Its stress stiffens or softens the model, and so does its spin."),
  },
  run: (context: Context, { preload, ...params }): void =>
    addStep(context, { kind: "modal", ...params, ...preloadedBy(context, preload) }),
});

const modes = command({
  name: "solve.modes",
  summary: "Gives a modal step's frequencies, ascending, and its effective masses.",
  details: "A rigid mode has the frequency 0. Per mode, effective masses and participation factors are six numbers: " +
    "along x, y, z, then about those axes through the centre of mass.",
  output: "`{step, frequencies, rigidModes, sturm, errorEstimate, mass, centreOfMass, momentsOfInertia, " +
    "participationFactors, effectiveMasses, effectiveMassFractions}`.",
  params: { step: optional(name, "By default, the last modal step solved.") },
  run(context: Context, { step: named }): { step: string } & ModalFigures & ModalMasses {
    const lastModal = [...context.solutions.values()].findLast(({ masses }) => masses !== undefined);
    const { step, summary: { dofs: _, ...summary }, masses } = solutionOf(context, named ?? lastModal?.step.name);
    if (masses) return { step: step.name, ...summary as ModalFigures, ...masses };
    if (summary.factors) {
      throw new InputError(`The buckling step ${quote(step.name)} has no frequencies. Use solve.buckling.`);
    }
    throw new InputError(`The ${step.kind} step ${quote(step.name)} has no modes. Name a step made by step.modal.`);
  },
});

const bucklingStep = command({
  name: "step.buckling",
  summary: "Adds a step that finds the lowest factors on its loads at which the model buckles, and the shapes.",
  details: "Its own loads, temperatures and prescribed motions are multiplied. See [buckling](buckling.md).",
  params: {
    name,
    modes: integer(1, MAX_BUCKLING_MODES),
    preload: optional(name, "A static step whose loads act too, but are not multiplied."),
  },
  run: (context: Context, { preload, ...params }): void =>
    addStep(context, { kind: "buckling", ...params, ...preloadedBy(context, preload) }),
});

const buckling = command({
  name: "solve.buckling",
  summary: "Gives a buckling step's load factors.",
  details:
    "`factors` are the lowest positive ones, ascending. `reversed` are the negative ones that are nearer to zero than the " +
    "first, at which the loads would buckle the model if they acted the other way. The step's modes are in that order.",
  output:
    "`{step, factors, reversed, bound: {factor, count}, errorEstimate}`. Just `count` factors lie between 0 and `factor`, so none was skipped.",
  params: { step: optional(name, "By default, the last buckling step solved.") },
  run(context: Context, { step: named }): { step: string } & BucklingFigures {
    const last = [...context.solutions.values()].findLast(({ summary }) => summary.factors);
    const { step, summary: { dofs: _, ...figures } } = solutionOf(context, named ?? last?.step.name);
    if (figures.factors) return { step: step.name, ...figures as BucklingFigures };
    throw new InputError(
      `The ${step.kind} step ${quote(step.name)} has no load factors. Name a step made by step.buckling.`,
    );
  },
});

export const MODE_COMMANDS = [modalStep, modes, bucklingStep, buckling];
