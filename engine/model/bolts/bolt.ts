// Bolts, and the steps that tighten them, as plain data. docs/bolts.md has the rules.
import { InputError, type Origin } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { actingIn, type Condition, type Step } from "../conditions.ts";
import type { Renumbering } from "../mesh.ts";
import type { Model } from "../model.ts";
import { eachOnce } from "../new_indices.ts";
import { traitsOf } from "../step_kinds.ts";

/** A cut through a shank. The mesh stays whole: the elements beyond the cut reach across it by the bolt's shortening. */
export interface Bolt {
  readonly name: string;
  readonly origin: Origin;
  /** The elements that were picked. */
  readonly shank: readonly number[];
  /** The faces that make the cut, as those of the elements beyond it. A beam has none. */
  readonly faces: readonly number[];
  /** The beam beyond the cut. It is cut at the end that the axis points away from. */
  readonly beam?: number;
  /** A unit vector along the shank, which points into the elements beyond the cut. */
  readonly axis: Vec3;
  /** Whether the place of the cut was found from the shank's shape, and not given. */
  readonly isFound: boolean;
}

/** What a bolt is brought to in a step: a force, or else a shortening from its length in the mesh. */
export interface Tightening extends Condition {
  readonly bolt: Bolt;
  readonly force?: number;
  readonly shortening?: number;
}

/** Each bolt once, whatever further names it has. */
export function boltsOf({ bolts }: Model): Bolt[] {
  return [...new Set(bolts.values())];
}

/** The bolt of a name, or else the only one. `key` is the parameter that gives the name. */
export function boltNamed(model: Model, name: string | undefined, key: string): Bolt {
  const all = boltsOf(model);
  if (all.length === 0) throw new InputError("The model has no bolt. Add one with load.bolt.");
  if (name !== undefined) return model.bolts.get(name);
  if (all.length === 1) return all[0];
  throw new InputError(`The model has ${all.length} bolts, such as ${quote(all[0].name)}. Pick one with "${key}".`);
}

export function takesBolts(step: Step): boolean {
  return traitsOf(step).takes.includes("bolt");
}

/** The step whose bolts a step takes over: the one that it comes after, or for a static step the last of its kind before it. */
export function stepBefore({ steps }: Model, step: Step): Step | undefined {
  if (traitsOf(step).hasPseudoTime) return "after" in step && step.after ? steps.get(step.after) : undefined;
  const all = steps.values();
  return all.slice(0, all.indexOf(step)).findLast(({ kind }) => kind === step.kind);
}

/** A step, and then those before it, back to the first of its chain. */
export function chainBackFrom(model: Model, step: Step): Step[] {
  const chain: Step[] = [];
  for (let own: Step | undefined = step; own; own = stepBefore(model, own)) chain.push(own);
  return chain;
}

/** One that names no step acts in the first of each chain. A bolt that none of these moves keeps its length. */
export function tighteningsIn(model: Model, step: Step): Tightening[] {
  return actingIn(model.tightenings, step).filter(({ steps }) => steps !== undefined || !stepBefore(model, step));
}

/** For each bolt that a linear step holds, the last step before it that tightened the bolt, if there is one. */
export function lastTightened(model: Model, step: Step): Map<Bolt, Step> {
  const found = new Map<Bolt, Step>();
  if (model.bolts.size === 0 || !takesBolts(step) || !traitsOf(step).isLinear) return found;
  for (const own of chainBackFrom(model, step)) {
    for (const { bolt } of tighteningsIn(model, own)) if (!found.has(bolt)) found.set(bolt, own);
  }
  return new Map([...found].filter(([, own]) => own !== step));
}

/** The members that change when the elements are renumbered. */
export function renumberedBolt({ shank, faces, beam }: Bolt, newIndex: Renumbering): Partial<Bolt> {
  return {
    shank: eachOnce(shank, newIndex.elements),
    faces: eachOnce(faces, newIndex.faces),
    beam: beam === undefined ? undefined : newIndex.elements?.[beam] ?? beam,
  };
}
