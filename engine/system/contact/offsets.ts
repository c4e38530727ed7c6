// What is added to the gaps of the mesh: for good, to set a clearance; and for a while, to bring in an interference by degrees.
import type { ContactPair } from "../../model/contact.ts";
import { isGuard } from "./guard_sites.ts";
import type { Site } from "./site.ts";

export interface Offset {
  readonly lasting: number;
  /** It fades over the step. */
  readonly misfit: number;
}

/** An overlap under this share of a site's size is rounding. */
const ROUNDING = 1e-12;

export class Offsets {
  readonly #byKey: Map<string, Offset>;

  constructor(earlier: Iterable<[string, Offset]> = []) {
    this.#byKey = new Map(earlier);
  }

  /** Takes in the sites of a contact that has not acted before. `gapOf` gives a site's present gap in the mesh. */
  start({ clearance, adjust, softness }: ContactPair, sites: readonly Site[], gapOf: (site: Site) => number): void {
    const means = sites.filter((site) => !isGuard(site));
    const nearest = means.reduce((least, site) => Math.min(least, gapOf(site)), Infinity);
    const onset = softness?.[0][1] ?? 0;
    for (const site of means) {
      const gap = gapOf(site);
      const isSet = clearance !== undefined && gap <= Math.max(site.size, 2 * nearest);
      const lasting = (isSet ? clearance - gap : gap <= (adjust ?? -Infinity) ? -gap : 0) + onset;
      this.#set(site, lasting, gap);
    }
    for (const site of sites.filter(isGuard)) {
      const { lasting, misfit } = this.of(site);
      const gap = gapOf(site);
      if (gap + lasting + misfit >= 0) continue;
      this.#set(site, clearance === undefined && adjust === undefined ? lasting : Math.max(lasting, onset - gap), gap);
    }
  }

  /** A guard has no less than the sites round it. A site that is found later has only what its contact's law gives. */
  of({ key, faces, pair }: Site): Offset {
    const own = this.#byKey.get(key);
    if (own) return own;
    const related = faces?.guard?.related.flatMap((key) => this.#byKey.get(key) ?? []) ?? [];
    return {
      lasting: related.length > 0 ? Math.max(...related.map(({ lasting }) => lasting)) : pair.softness?.[0][1] ?? 0,
      misfit: Math.max(0, ...related.map(({ misfit }) => misfit)),
    };
  }

  /** As they stand when a share of each misfit is left. */
  leaving(share: number): [string, Offset][] {
    return [...this.#byKey].map(([key, { lasting, misfit }]) => [key, { lasting, misfit: share * misfit }]);
  }

  #set({ key, size }: Site, lasting: number, gap: number): void {
    this.#byKey.set(key, { lasting, misfit: gap + lasting < -ROUNDING * size ? -gap - lasting : 0 });
  }
}
