// Which guards give way to the mean sites. A single node strays from the mean, so holding every node of two faces that lie on each
// other would lock them. A guard therefore lets its node sink a little, unless that node clearly leads.
import type { SiteReading } from "./grip.ts";
import { patchesOf, SINKING } from "./guard_sites.ts";
import type { ContactSite } from "./site.ts";

/** A node leads if its gap is less than the mean gaps round it by this share of the largest displacement. */
const LEAD = 2e-3;
/** Within one increment, a guard keeps giving way once it has started to this many times. */
const MOST_TIMES = 4;

export class Sinking {
  /** The keys of the guards that give way, and of those on which a part has tipped in this increment. */
  #yielding = new Set<string>();
  #pivots = new Set<string>();
  #times = new Map<string, number>();

  /** `wasHolding` tells whether a guard pressed, without sinking, at the last equilibrium. To let it go would be a jump. */
  constructor(private readonly wasHolding: (key: string) => boolean) {}

  copy(): Sinking {
    const copy = new Sinking(this.wasHolding);
    copy.#yielding = this.#yielding;
    copy.#pivots = this.#pivots;
    copy.#times = new Map(this.#times);
    return copy;
  }

  /** Two patches lie on each other if a mean site between them is closed away from their borders, or on a narrow one. */
  see(
    means: readonly SiteReading[],
    closed: readonly ContactSite[],
    guards: readonly SiteReading[],
    largest: number,
  ): void {
    const flat = new Set(closed.filter(({ faces }) => faces?.isInner).map(patchesOf));
    const narrow = new Set(closed.filter(({ faces }) => faces?.isNarrow).map(patchesOf));
    const gaps = new Map(means.map(({ site, gap }) => [site.key, gap]));
    const leads = ({ site, gap }: SiteReading): boolean => {
      if (flat.has(patchesOf(site))) return false;
      if (this.#pivots.has(site.key)) return true;
      if (narrow.has(patchesOf(site))) return false;
      return this.wasHolding(site.key) ||
        site.faces!.guard!.related.every((key) => !(gaps.get(key)! - gap <= LEAD * largest));
    };
    const yielding = new Set(guards.filter((guard) => !leads(guard)).map(({ site }) => site.key));
    for (const key of yielding.difference(this.#yielding)) this.#times.set(key, 1 + (this.#times.get(key) ?? 0));
    for (const [key, times] of this.#times) if (times >= MOST_TIMES) yielding.add(key);
    this.#yielding = yielding;
  }

  of({ key, faces }: ContactSite): number {
    return this.#yielding.has(key) ? SINKING * Math.max(faces!.own.tile.size, faces!.other.tile.size) : 0;
  }

  /** How much of a guard's sinking is taken back if a part tips onto it. That is done once. */
  sparedAtPivot(site: ContactSite): number {
    return this.#pivots.has(site.key) ? 0 : this.of(site);
  }

  makePivot({ key }: ContactSite): void {
    this.#pivots.add(key);
    this.#yielding.delete(key);
    this.#times.delete(key);
  }
}
