// Which steps tighten a bolt, and which hold its length.
import { actingIn, type Condition, type Step } from "../conditions.ts";
import type { Registry } from "../registry.ts";
import { traitsOf } from "../step_kinds.ts";
import type { Bolt } from "./bolt.ts";

/** What a bolt is brought to in a step: a force, or else a shortening from its length in the mesh. */
export interface Tightening extends Condition {
  readonly bolt: Bolt;
  readonly force?: number;
  readonly shortening?: number;
}

/** The part of a model that tells that. */
interface BoltedSteps {
  readonly steps: Registry<Step>;
  readonly tightenings: readonly Tightening[];
}

export function takesBolts(step: Step): boolean {
  return traitsOf(step).takes.includes("bolt");
}

/** The step whose bolts a step takes over: the one that it comes after, or for a static step the last of its kind before it. */
export function stepBefore({ steps }: BoltedSteps, step: Step): Step | undefined {
  if (traitsOf(step).hasPseudoTime) return "after" in step && step.after ? steps.get(step.after) : undefined;
  const all = steps.values();
  return all.slice(0, all.indexOf(step)).findLast(({ kind }) => kind === step.kind);
}

/** A step, and then those before it, back to the first of its chain. */
export function chainBackFrom(model: BoltedSteps, step: Step): Step[] {
  const chain: Step[] = [];
  for (let own: Step | undefined = step; own; own = stepBefore(model, own)) chain.push(own);
  return chain;
}

/** One that names no step acts in the first of each chain. A bolt that none of these moves keeps its length. */
export function tighteningsIn(model: BoltedSteps, step: Step): Tightening[] {
  return actingIn(model.tightenings, step).filter(({ steps }) => steps !== undefined || !stepBefore(model, step));
}

/** For each bolt that a linear step holds, the last step before it that tightened the bolt, if there is one. */
export function lastTightened(model: BoltedSteps, step: Step): Map<Bolt, Step> {
  const found = new Map<Bolt, Step>();
  if (model.tightenings.length === 0 || !takesBolts(step) || !traitsOf(step).isLinear) return found;
  for (const own of chainBackFrom(model, step)) {
    for (const { bolt } of tighteningsIn(model, own)) if (!found.has(bolt)) found.set(bolt, own);
  }
  return new Map([...found].filter(([, own]) => own !== step));
}
