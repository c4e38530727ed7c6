import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { type EngineeringConstants, reussAverageOf } from "./anisotropy.ts";
import { type Lame, lameOf } from "./elasticity.ts";
import type { Orientation } from "./orientation.ts";
import type { Plasticity } from "./plasticity.ts";
import { greatestOf, type Property, type TensorProperty } from "./property.ts";
import type { Rubber } from "./rubber.ts";

export type ElasticConstants =
  | { readonly E: Property; readonly nu: Property }
  | EngineeringConstants
  | { readonly matrix: readonly (readonly number[])[] };

/** A material is optional groups of plain data. Whatever needs a group that is missing refuses the material by name. */
export interface Material {
  readonly name: string;
  readonly elastic?: ElasticConstants;
  /** The same constants as `elastic`, if they depend on neither the direction nor the temperature. */
  readonly lame?: Lame;
  /** The same constants as `elastic`, if they depend on the direction: in the material's axes (see anisotropy.ts). */
  readonly moduli?: Float64Array;
  readonly density?: number;
  readonly plastic?: Plasticity;
  /** With this, `elastic` holds the constants of a small strain. */
  readonly rubber?: Rubber;
  readonly conductivity?: TensorProperty;
  readonly specificHeat?: Property;
  /** The mean coefficient from the temperature `expansionFrom`. Without that, it is from the reference of each load. */
  readonly expansion?: TensorProperty;
  readonly expansionFrom?: number;
}

/** A material as it lies in a part. Without an orientation, its axes are the global ones. */
export interface OrientedMaterial {
  readonly material: Material;
  readonly orientation?: Orientation;
}

/** A key of `material.define`. */
export type MaterialGroup = Exclude<keyof Material, "name" | "lame" | "moduli">;

const NOUNS: Partial<Record<MaterialGroup, string>> = {
  elastic: `"elastic" constants`,
  specificHeat: `"specificHeat"`,
};

/** Refuses a material that lacks a group. `purpose` names what needs it, as in "gravity". */
export function requireGroup(material: Material, group: MaterialGroup, purpose: string): void {
  if (material[group] !== undefined) return;
  throw new InputError(
    `The material ${quote(material.name)} has no ${NOUNS[group] ?? group}, which ${purpose} needs. ` +
      `Add it in material.define.`,
  );
}

/** `step` is the name of a transient heat step. */
export function requireHeatCapacity(material: Material, step: string): void {
  for (const group of ["density", "specificHeat"] as const) {
    requireGroup(material, group, `the transient step ${quote(step)}`);
  }
}

/** A material whose elastic constants depend on neither the direction nor the temperature. */
export interface IsotropicMaterial extends Material {
  readonly elastic: { readonly E: number; readonly nu: number };
  readonly lame: Lame;
}

/** A material, for a use that needs two elastic constants. Any other is refused by name. */
export function asIsotropic(
  material: Material,
  purpose = "a structural step",
  otherwise = "use solids in a static or modal step",
): IsotropicMaterial {
  requireGroup(material, "elastic", purpose);
  if (material.lame) return material as IsotropicMaterial;
  const cause = material.moduli ? "direction" : "temperature";
  throw new InputError(
    `The elastic constants of ${quote(material.name)} depend on the ${cause}, which ${purpose} does not support. ` +
      `Give one "E" and one "nu", or ${otherwise}.`,
  );
}

export function hasTabulatedElasticity({ elastic, lame, moduli }: Material): boolean {
  return elastic !== undefined && !lame && !moduli;
}

/** Isotropic constants of about the size of a material's elastic ones. They are for estimates, and never for an answer. */
export function meanLameOf({ elastic, lame, moduli }: Material): Lame {
  if (lame) return lame;
  if (!("E" in elastic!)) return reussAverageOf(moduli!);
  return lameOf({ E: greatestOf(elastic.E), nu: greatestOf(elastic.nu) });
}

/** Young's modulus of `meanLameOf`. */
export function meanModulusOf(material: Material): number {
  if ("E" in material.elastic!) return greatestOf(material.elastic.E);
  const { lambda, mu } = meanLameOf(material);
  return mu * (3 * lambda + 2 * mu) / (lambda + mu);
}

/** Where each quantity lies in the state of an integration point. Tensors are xx, yy, zz, xy, yz, zx. */
export const STATE = { stress: 0, strain: 6, plasticStrain: 12, size: 13 } as const;
