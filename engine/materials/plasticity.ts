// J2 plasticity with isotropic and kinematic hardening. Stresses are true stresses, and strains logarithmic.
import { pow } from "../base/math.ts";

/** Heating by plastic work, with no conduction. A step starts at the room temperature. */
export interface AdiabaticSoftening {
  readonly m: number;
  readonly meltingTemperature: number;
  readonly roomTemperature: number;
  readonly specificHeat: number;
  /** The share of the plastic work that becomes heat. */
  readonly heatFraction: number;
}

/** The flow stress (A + B εⁿ)(1 + C ln(ε̇ / ε̇₀))(1 − T*ᵐ). Rates below ε̇₀ count as ε̇₀. */
export interface JohnsonCook {
  readonly kind: "johnsonCook";
  readonly A: number;
  readonly B: number;
  readonly n: number;
  readonly C: number;
  readonly referenceRate: number;
  readonly softening?: AdiabaticSoftening;
}

export type Plasticity = IsotropicHardening & {
  /** The slope at which the centre of the yield surface follows the plastic strain, in a tensile test. */
  readonly kinematic?: number;
};

type IsotropicHardening =
  | { readonly kind: "linear"; readonly yield: number; readonly hardening: number }
  /** [stress, plastic strain] in ascending strain from 0: linear between its rows, and constant beyond the last. */
  | { readonly kind: "table"; readonly table: readonly [number, number][] }
  | JohnsonCook;

/** At a plastic strain, a low rate and the room temperature. */
export function yieldStress(law: Plasticity, strain: number): number {
  if (law.kind === "linear") return law.yield + law.hardening * strain;
  if (law.kind === "johnsonCook") return law.A + law.B * pow(strain, law.n);
  const row = rowAt(law.table, strain);
  const [stress, start] = law.table[row];
  const next = law.table[row + 1];
  return next ? stress + (next[0] - stress) / (next[1] - start) * (strain - start) : stress;
}

/** The slope of `yieldStress`, toward larger strains. */
export function hardeningSlope(law: Plasticity, strain: number): number {
  if (law.kind === "linear") return law.hardening;
  if (law.kind === "johnsonCook") return law.B > 0 ? law.n * law.B * pow(strain, law.n - 1) : 0;
  const row = rowAt(law.table, strain);
  const next = law.table[row + 1];
  return next ? (next[0] - law.table[row][0]) / (next[1] - law.table[row][1]) : 0;
}

function rowAt(table: readonly [number, number][], strain: number): number {
  let row = 0;
  for (let high = table.length - 1; row < high;) {
    const middle = (row + high + 1) >> 1;
    if (table[middle][1] <= strain) row = middle;
    else high = middle - 1;
  }
  return row;
}

/**
 * The plastic strain up to which the yield stress stays at or under a stress; it may be infinite. It is −1 if the initial
 * yield stress is higher, or if the rate can raise it.
 */
export function strainToHardenTo(law: Plasticity, stress: number): number {
  if (law.kind === "johnsonCook" || yieldStress(law, 0) > stress) return -1;
  if (law.kind === "linear") return law.hardening > 0 ? (stress - law.yield) / law.hardening : Infinity;
  const above = law.table.findIndex(([own]) => own > stress);
  if (above < 0) return Infinity;
  const [low, start] = law.table[above - 1];
  const [high, end] = law.table[above];
  return start + (end - start) * (stress - low) / (high - low);
}
