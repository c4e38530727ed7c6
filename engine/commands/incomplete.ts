// No equilibrium, no answer: what is left of a run in which a step has stopped before its end.
import { type Origin, SolveError } from "../base/errors.ts";
import type { Solution } from "../procedures/solution.ts";
import type { ScriptEntry } from "../script/script.ts";
import type { Output } from "./command.ts";

/** Where a step stopped, and why. `time` and `loadFactor` are those of its last equilibrium. */
export type Stop = { step: string; time: number; loadFactor?: number; cause: string };

/** `solve.run` has failed, but the engine keeps the frames that were reached, and the steps that were solved before. */
export class IncompleteRun extends SolveError {
  /** The outputs of a script's steps that did run, by their ids. */
  outputs: Record<string, Output> = {};

  /** `output` is what `solve.run` has to say of the steps that it kept. */
  constructor(readonly stop: Stop, readonly output: Output, origin?: Origin) {
    super(stop.cause, origin);
  }
}

export function stopOf({ step, frames, incomplete }: Solution): Stop {
  const { at, loadFactor } = frames.at(-1)!;
  return { step: step.name, time: at!, ...loadFactor !== undefined && { loadFactor }, cause: incomplete! };
}

/** Marks an output that names an incomplete step, whichever command gave it. */
export function markIncomplete(output: Output, solutions: ReadonlyMap<string, Solution>): void {
  const named = [output.step, output.files && output.steps].flat();
  if (named.some((step) => solutions.get(step as string)?.incomplete !== undefined)) output.incomplete = true;
}

/** The indices of the exports of results after an entry, up to the next command that solves or changes anything. */
export function exportsAfter(entries: readonly ScriptEntry[], index: number): number[] {
  const exports: number[] = [];
  for (let k = index + 1; /^solve\.(?!run$)|\.(check|inspect|export)$/.test(entries[k]?.command ?? ""); k++) {
    if (entries[k].command === "result.export") exports.push(k);
  }
  return exports;
}
