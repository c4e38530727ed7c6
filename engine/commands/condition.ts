// What the commands for constraints, loads, initial values and contacts share.
import { InputError } from "../base/errors.ts";
import type { Field } from "../base/field.ts";
import { quote } from "../base/text.ts";
import type { Physics } from "../elements/physics.ts";
import { actsIn, type Amplitude, type Condition, usesTime } from "../model/conditions.ts";
import { describeForms, formOf } from "../model/step_form.ts";
import { formsWhere, type Role, type StepTraits, traitsOf } from "../model/step_kinds.ts";
import { list, mapped, names, optional, type Param, real, titled, tuple } from "../script/params.ts";
import type { Context } from "./command.ts";
import { discardResults } from "./solutions.ts";

export const step: Param<string[] | undefined> = optional(names, `The steps that it acts in, or "all".`);

export const amplitudeTable: Param<Amplitude> = mapped(
  titled(list(tuple("[time, factor]", real("time"), real())), "[[time, factor], …]"),
  (rows) => {
    const late = rows.findIndex(([time], k) => k > 0 && time <= rows[k - 1][0]);
    if (late < 0) return rows;
    throw new InputError(
      `The times must increase, but ${rows[late][0]} follows ${rows[late - 1][0]}. Reorder the rows.`,
    );
  },
);

export const amplitude: Param<Amplitude | undefined> = optional(
  amplitudeTable,
  "Scales it in time, linearly between rows. A static step reads it at time 1. In a nonlinear step it replaces the ramp.",
);

export interface Timing {
  step?: string[];
  amplitude?: Amplitude;
}

/** The common part of a new condition. By default it is for structures. The results of the steps that it acts in are discarded. */
export function condition(
  context: Context,
  timing: Timing,
  role: Role,
  fields: Field[] = [],
  ...physics: Physics[]
): Condition {
  const { model, solutions, command, origin } = context;
  const takesRole = ({ takes, takesIfNamed = [], physics: solved }: StepTraits): boolean =>
    [...takes, ...timing.step ? takesIfNamed : []].includes(role) &&
    solved.some((own) => physics.length > 0 ? physics.includes(own) : own === "structure");
  // A support that moves in time still holds its nodes in a step that has no time.
  const needsTime = role !== "constraint" && usesTime({ fields });
  const takenBy = formsWhere((traits) => takesRole(traits) && (!needsTime || traits.axis === "time"));
  const isAll = timing.step?.length === 1 && timing.step[0] === "all";
  const steps = isAll ? "all" : timing.step?.map((name) => {
    const named = model.steps.get(name);
    if (takenBy.includes(formOf(named))) return named.name;
    const reason = takesRole(traitsOf(named)) ? "a formula with the time t" : command;
    throw new InputError(
      `The ${named.kind} step ${quote(name)} cannot take ${reason}. Use a step that is ${describeForms(takenBy)}.`,
    );
  });
  const made: Condition = { command, origin, takenBy, steps, amplitude: timing.amplitude, fields };
  discardResults(solutions, (step) => actsIn(made, step));
  return made;
}
