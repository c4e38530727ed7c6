// Where thin parts graze each other, the sites may open and close without end, and a shorter increment changes nothing. The
// contact is then made soft for a while, which spreads the pressure, and is hardened again by degrees. The answer is that of hard contact.

import { OPEN, type SiteState } from "./grip.ts";
import type { ContactSite } from "./site.ts";

/** A site whose status has changed more often than this in one increment is restless. */
export const RESTLESS_FLIPS = 5;
/** It starts after this many iterations in which sites still change. */
const PATIENCE = 10;
/** At first the mean pressure gives an overlap of this share of the increment's motion. */
const FIRST_OVERLAP = 0.01;
/** It hardens by this factor once few sites change, or after some iterations. */
const HARDENING = 10;
const FEW = 0.05;
const MOST_ITERATIONS = 4;

/** What an iteration has found. */
export interface Iterate {
  /** The share of the closed sites that have just opened or closed, and whether any has done so often. */
  readonly changed: number;
  readonly isRestless: boolean;
  readonly motion: number;
  readonly meanPressure: number;
  /** A compliance under this makes no difference. */
  readonly least: number;
}

/** One serves one attempt at an increment. */
export class Softening {
  /** The further overlap per change of the pressure in this increment, and likewise the slip per shear. */
  compliance = 0;
  #iterations = 0;
  #isSpent = false;

  /** It returns true when it starts. */
  see({ changed, isRestless, motion, meanPressure, least }: Iterate): boolean {
    this.#iterations++;
    if (this.compliance > 0) {
      if (changed > FEW && this.#iterations < MOST_ITERATIONS) return false;
      this.compliance = this.compliance > HARDENING * least ? this.compliance / HARDENING : 0;
      this.#iterations = 0;
      return false;
    }
    if (this.#isSpent || this.#iterations < PATIENCE || !isRestless || changed === 0 || !(meanPressure > 0)) {
      return false;
    }
    this.compliance = FIRST_OVERLAP * motion / meanPressure;
    this.#iterations = 0;
    return this.#isSpent = true;
  }
}

export function iterateOf(
  sites: readonly ContactSite[],
  before: ReadonlyMap<string, SiteState>,
  after: ReadonlyMap<string, SiteState>,
  motion: number,
): Iterate {
  const sums = { changed: 0, closed: 0, force: 0, area: 0, least: Infinity, flips: 0 };
  for (const { key, area, hardness } of sites) {
    const { status, pressure } = before.get(key) ?? OPEN;
    const next = after.get(key)!;
    if (status === "open" && next.status === "open") continue;
    sums.closed++;
    sums.force += area * pressure;
    sums.area += area;
    sums.least = Math.min(sums.least, 1 / hardness);
    sums.flips = Math.max(sums.flips, next.flips);
    if ((status === "open") !== (next.status === "open")) sums.changed++;
  }
  const { changed, closed, force, area, least, flips } = sums;
  return {
    changed: changed / closed || 0,
    isRestless: flips > RESTLESS_FLIPS,
    motion,
    meanPressure: force / area,
    least,
  };
}
