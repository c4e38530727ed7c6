// Bolts, as plain data. docs/bolts.md has the rules.
import { InputError, type Origin } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Vec3 } from "../../base/vec3.ts";
import type { Renumbering } from "../mesh.ts";
import { eachOnce } from "../new_indices.ts";
import type { Registry } from "../registry.ts";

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

/** Each bolt once, whatever further names it has. */
export function boltsOf({ bolts }: { bolts: Registry<Bolt> }): Bolt[] {
  return [...new Set(bolts.values())];
}

/** The bolt of a name, or else the only one. `key` is the parameter that gives the name. */
export function boltNamed(model: { bolts: Registry<Bolt> }, name: string | undefined, key: string): Bolt {
  const all = boltsOf(model);
  if (all.length === 0) throw new InputError("The model has no bolt. Add one with load.bolt.");
  if (name !== undefined) return model.bolts.get(name);
  if (all.length === 1) return all[0];
  throw new InputError(`The model has ${all.length} bolts, such as ${quote(all[0].name)}. Pick one with "${key}".`);
}

/** The members that change when the elements are renumbered. */
export function renumberedBolt({ shank, faces, beam }: Bolt, newIndex: Renumbering): Partial<Bolt> {
  return {
    shank: eachOnce(shank, newIndex.elements),
    faces: eachOnce(faces, newIndex.faces),
    beam: beam === undefined ? undefined : newIndex.elements?.[beam] ?? beam,
  };
}
