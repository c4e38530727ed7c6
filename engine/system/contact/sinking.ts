// Which guards give way to the mean sites. A single node strays from the mean, so holding every node of two faces that lie on each
// other would lock them. A guard therefore lets its node sink a little, unless that node clearly leads.
import type { SiteReading } from "./grip.ts";
import { patchesOf, SINKING } from "./guard_sites.ts";
import type { ContactSite } from "./site.ts";

/** A node leads if its gap is less than the mean gaps round it by this share of the largest displacement. */
const LEAD = 2e-3;
/** Within one increment, a guard keeps giving way once it has started to this many times. */
const MOST_TIMES = 4;
/** A guard is fixed if the nodes that can move have under this weight in its gap. */
const LEAST_MOVABLE = 0.1;

/** A guard at the last equilibrium. */
export interface GuardPast {
  readonly pressure: number;
  /** True if it pressed and did not give way. To let it go would be a jump. */
  readonly isHolding?: boolean;
  /** How far it had sunk. */
  readonly depth?: number;
}

export class Sinking {
  /** The keys of the guards that give way, and of those on which a part has tipped in this increment. */
  #yielding = new Set<string>();
  #pivots = new Set<string>();
  #times = new Map<string, number>();

  /** How far a node may rise in this increment, or sink under a load. It vanishes with the increment, so that nothing jumps. */
  stride = 0;

  /** `movable` is 0 for each unknown that the supports fix. */
  constructor(
    private readonly pastOf: (key: string) => GuardPast | undefined,
    private readonly movable: Float64Array,
  ) {}

  copy(): Sinking {
    const copy = new Sinking(this.pastOf, this.movable);
    copy.stride = this.stride;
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
      if (flat.has(patchesOf(site)) || this.#isFixed(site)) return false;
      if (this.#pivots.has(site.key)) return true;
      if (narrow.has(patchesOf(site))) return false;
      return this.pastOf(site.key)?.isHolding ||
        site.faces!.guard!.related.every((key) => !(gaps.get(key)! - gap <= LEAD * largest));
    };
    const yielding = new Set(guards.filter((guard) => !leads(guard)).map(({ site }) => site.key));
    for (const key of yielding) if (!this.#yielding.has(key)) this.#times.set(key, 1 + (this.#times.get(key) ?? 0));
    for (const [key, times] of this.#times) if (times >= MOST_TIMES) yielding.add(key);
    this.#yielding = yielding;
  }

  of({ key, faces }: ContactSite): number {
    const { depth = 0, pressure = 0 } = this.pastOf(key) ?? {};
    if (!this.#yielding.has(key)) return Math.max(0, depth - this.stride);
    const most = SINKING * Math.max(faces!.own.tile.size, faces!.other.tile.size);
    return pressure > 0 ? Math.min(most, depth + this.stride) : most;
  }

  /** What the next increment must know of a guard that has a gap and a pressure at an equilibrium. */
  pastAt({ site, gap }: SiteReading, pressure: number): GuardPast {
    return {
      pressure,
      isHolding: pressure > 0 && !this.#yielding.has(site.key),
      depth: Math.min(this.of(site), Math.max(0, -gap)),
    };
  }

  /** How much of a guard's sinking is taken back if a part tips onto it. That is done once. */
  sparedAtPivot(site: ContactSite): number {
    return this.#yielding.has(site.key) && !this.#pivots.has(site.key) ? this.of(site) : 0;
  }

  makePivot({ key }: ContactSite): void {
    this.#pivots.add(key);
    this.#yielding.delete(key);
    this.#times.delete(key);
  }

  /** Where two parts are clamped together, nothing could lift a node that the slope of a face puts behind it. */
  #isFixed({ nodes, opening }: ContactSite): boolean {
    const isMovable = (k: number): boolean => this.movable[3 * nodes[k / 3 | 0] + k % 3] !== 0;
    return opening.reduce((sum, entry, k) => isMovable(k) ? sum + Math.abs(entry) : sum, 0) < LEAST_MOVABLE;
  }
}
