// Beside a case's own quantities, a replay compares what each step gives at every node.
import type { Output } from "../commands/command.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Solution } from "../procedures/solution.ts";
import { solvedBeams } from "../results/beams.ts";
import { fieldsFor } from "../results/quantities.ts";
import { gapOf } from "./modes.ts";
import type { Original } from "./original.ts";

/** The shapes of the modes after these are left out, for time. */
const MOST_MODES = 12;

export interface FieldQuery {
  readonly label: string;
  readonly command: string;
  readonly params: Output;
  readonly pointer: string;
}

/** The queries for every field. The original refuses those for a field that its step does not have. */
export function wholeFields({ context }: Original): FieldQuery[] {
  return [...context?.solutions.values() ?? []].flatMap((solution) =>
    traitsOf(solution.step).axis === "mode" ? modeQueries(solution) : fieldQueries(solution)
  );
}

function modeQueries(solution: Solution): FieldQuery[] {
  const step = solution.step.name;
  const modes = solution.frames.slice(0, MOST_MODES).map((_, k) => k + 1).filter((mode) => gapOf(solution, mode) > 0);
  return [
    ...solution.masses
      ? [{ label: `the frequencies of ${step}`, command: "solve.modes", params: { step }, pointer: "/frequencies" }]
      : ["factors", "reversed"].map((key) => ({
        label: `the ${key} of ${step}`,
        command: "solve.buckling",
        params: { step },
        pointer: `/${key}`,
      })),
    ...modes.map((mode) => fieldQuery(`mode ${mode} of ${step}`, { step, mode, field: "displacement" })),
  ];
}

/** Several fibres of a beam are often stressed alike, and a tensor or its principal values are then those of any one. */
function fieldQueries({ step: { name: step }, dofs: { model }, frames: [frame] }: Solution): FieldQuery[] {
  const hasFibres = solvedBeams({ model, frame }).length > 0;
  return fieldsFor("replay")
    .filter(({ form, field }) => !(hasFibres && field.source === "state" && form !== "number"))
    .map(({ name: field }) => fieldQuery(`the ${field} of ${step}`, { step, field }));
}

function fieldQuery(label: string, params: Output): FieldQuery {
  return { label, command: "solve.field", params, pointer: "/values" };
}
