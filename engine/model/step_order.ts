// The order in which steps are solved. A step continues only steps that were defined before it, and a heat step reads no
// structural one, so needs form no cycle.
import { lastTightened } from "./bolts/tightening.ts";
import { actingIn, type Step } from "./conditions.ts";
import type { Model } from "./model.ts";
import type { HeatResult } from "./temperatures.ts";

/** A step whose solution another one starts from or reads. A `time` is one inside it at which it is read. */
export type Need = HeatResult;

export function needsOf(model: Model, step: Step): Need[] {
  const tightened = [...new Set(lastTightened(model, step).values())].map(({ name }) => name);
  const read = actingIn(model.temperatures, step).flatMap(({ from }) => from ?? []);
  return [...[...step.needs ?? [], ...tightened].map((name) => ({ step: name })), ...read];
}

/** The steps asked for, each preceded by those of its needs that are not met yet. */
export function withNeededSteps(model: Model, asked: Iterable<Step>, isMet: (need: Need) => boolean): Step[] {
  const steps = new Set<Step>();
  const add = (step: Step): void => {
    if (steps.has(step)) return;
    for (const need of needsOf(model, step)) if (!isMet(need)) add(model.steps.get(need.step));
    steps.add(step);
  };
  for (const step of asked) add(step);
  return [...steps];
}

/** Splits steps into batches of one kind, so that no step needs one of its own batch or of a later one. */
export function inBatches(model: Model, steps: readonly Step[]): Step[][] {
  const waiting = new Map(steps.map((step) => [step.name, step]));
  const batches: Step[][] = [];
  while (waiting.size > 0) {
    const ready = [...waiting.values()].filter((step) => !needsOf(model, step).some((need) => waiting.has(need.step)));
    const batch = ready.filter(({ kind }) => kind === ready[0].kind);
    for (const { name } of batch) waiting.delete(name);
    batches.push(batch);
  }
  return batches;
}
