// Which step, and which mode or time of it, a result command reads.
import { InputError } from "../base/errors.ts";
import { formatNumber, plural, quote } from "../base/text.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { type Frame, hasSource } from "../procedures/frame.ts";
import type { Solution } from "../procedures/solution.ts";
import { nounOf } from "../results/quantities.ts";
import { View, type ViewOptions } from "../results/view.ts";
import { integer, name, optional, real, type ValuesOf } from "../script/params.ts";
import { orientation } from "./axes.ts";
import type { Context } from "./command.ts";
import { checkHasWalls, resultSide } from "./sides.ts";

export const MOMENT = {
  step: optional(name, "By default, the last one solved."),
  mode: optional(integer(), "In a modal or buckling step: the mode, from 1."),
  time: optional(real("time"), "In a step in time: a stored time; by default its end."),
};

/** How a result command reads a field. */
export const VIEW_OPTIONS = {
  side: resultSide,
  axes: optional(orientation, "The axes of vectors and tensors; by default the global ones."),
};

export type Moment = Partial<ValuesOf<typeof MOMENT>>;

/** The keys by which an output says which frame it was read from. The engine itself adds `incomplete`. */
export type MomentLabel = {
  step: string;
  mode?: number;
  time?: number;
  loadFactor?: number;
  unstable?: true;
  incomplete?: true;
};

/** A time that is typed to about six digits names its frame. */
const TIME_TOLERANCE = 1e-6;

export function solutionOf({ model, solutions }: Context, step?: string): Solution {
  const solution = step === undefined ? [...solutions.values()].at(-1) : solutions.get(model.steps.get(step).name);
  if (solution) return solution;
  const subject = step === undefined ? "No step has results" : `The step ${quote(step)} has no results`;
  throw new InputError(`${subject}. Put solve.run before this, and after any change to the model.`);
}

/** The names of the steps that have no results. */
export function unsolvedSteps({ model, solutions }: Context): string[] {
  return model.steps.values().map(({ name }) => name).filter((name) => !solutions.has(name));
}

/** The view, and the keys that name it in an output. */
export function viewOf(context: Context, { side, axes, ...moment }: Moment & ViewOptions): [View, MomentLabel] {
  checkHasWalls(context.model, side);
  const solution = solutionOf(context, moment.step);
  const view = new View(solution, frameOf(solution, moment), context.pool, { side, axes });
  const { axis, time } = view;
  const label = { step: solution.step.name, ...axis === "mode" && { mode: moment.mode } };
  const { loadFactor, isUnstable } = view.frame;
  const onPath = { ...loadFactor !== undefined && { loadFactor }, ...isUnstable && { unstable: true as const } };
  return [view, time === undefined ? label : { ...label, time, ...onPath }];
}

/** Refuses a step whose frames lack something, and names the last solved step that has it. */
export function requireOfStep({ solutions }: Context, view: View, what: string, has: (frame: Frame) => unknown): void {
  if (has(view.frame)) return;
  const { kind, name } = view.solution.step;
  const other = [...solutions.values()].findLast(({ frames }) => has(frames[0]));
  const remedy = other
    ? `The step ${quote(other.step.name)} does: name it with "step".`
    : "Nor has any other step that is solved: ask for another result, or add a step that gives this one.";
  throw new InputError(`The ${kind} step ${quote(name)} has no ${what}. ${remedy}`);
}

export function requireSource(context: Context, view: View, source: string): void {
  requireOfStep(context, view, nounOf(source), (frame) => hasSource(frame, source));
}

function frameOf({ step, frames, incomplete }: Solution, { mode, time }: Moment): Frame {
  const last = frames[frames.length - 1];
  const { axis } = traitsOf(step);
  const where = `The ${step.kind} step ${quote(step.name)}`;
  if (time !== undefined && axis !== "time") throw new InputError(`${where} has no time. Leave "time" out.`);
  if (axis === "mode") {
    if (mode !== undefined && mode <= frames.length) return frames[mode - 1];
    throw new InputError(`${where} has ${plural(frames.length, "mode")}. Give a "mode" from 1 to ${frames.length}.`);
  }
  if (mode !== undefined) throw new InputError(`${where} has no modes. Leave "mode" out, or name a modal step.`);
  if (time === undefined) return last;
  const nearest = frames.reduce((a, b) => Math.abs(b.at! - time) < Math.abs(a.at! - time) ? b : a);
  if (Math.abs(nearest.at! - time) <= TIME_TOLERANCE * last.at!) return nearest;
  if (incomplete !== undefined && time > last.at!) {
    throw new InputError(
      `${where} is incomplete: it stopped at time ${formatNumber(last.at!, 9)}, before ${time}. ` +
        `Leave "time" out to read its last equilibrium.`,
    );
  }
  throw new InputError(
    `${where} stored no frame at time ${time}; the nearest is at ${formatNumber(nearest.at!, 9)}. ` +
      `Use that, or change the step's "frames".`,
  );
}
