// What is added to the gaps of the mesh: for good, to set a clearance; and for a while, to bring in an interference by degrees.
import type { ContactPair } from "../../model/contact.ts";
import { isGuard, patchesOf } from "./guard_sites.ts";
import type { ContactSite } from "./site.ts";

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

  /** Takes in a contact that has not acted before. Its clearance counts from the mesh, whose sites are `atRest`. */
  setClearances({ clearance, adjust, softness }: ContactPair, sitesAtRest: () => readonly ContactSite[]): void {
    if (clearance === undefined && adjust === undefined) return;
    const atRest = sitesAtRest();
    const means = atRest.filter((site) => !isGuard(site));
    const nearest = means.reduce((least, { gap }) => Math.min(least, gap), Infinity);
    const onset = softness?.[0][1] ?? 0;
    const isSet = ({ gap, size }: ContactSite): boolean => gap <= (adjust ?? Math.max(size, 2 * nearest));
    const lastingOf = (site: ContactSite): number => onset + (isSet(site) ? (clearance ?? 0) - site.gap : 0);
    for (const site of means) this.#byKey.set(site.key, { lasting: lastingOf(site), misfit: 0 });
    // Faces that come opposite later get the mean of their two patches, so that a shaft keeps its fit as it slides.
    for (const [patches, sites] of Map.groupBy(means.filter(({ faces }) => faces), patchesOf)) {
      const sumOf = (valueOf: (site: ContactSite) => number): number =>
        sites.reduce((sum, site) => sum + site.area * valueOf(site), 0);
      this.#byKey.set(keyOfPatches(patches), { lasting: sumOf(lastingOf) / sumOf(() => 1), misfit: 0 });
    }
    for (const site of atRest.filter(isGuard)) {
      const least = (clearance ?? 0) - site.gap + onset;
      if (this.of(site).lasting < least) this.#byKey.set(site.key, { lasting: least, misfit: 0 });
    }
  }

  /** Whatever overlap the sites of such a contact then have is their misfit. `gapOf` gives the present gap in the mesh. */
  setMisfits(sites: readonly ContactSite[], gapOf: (site: ContactSite) => number): void {
    for (const site of sites) {
      const { lasting, misfit } = this.of(site);
      const overlap = -gapOf(site) - lasting;
      if (overlap > misfit + ROUNDING * site.size) this.#byKey.set(site.key, { lasting, misfit: overlap });
    }
  }

  /** A guard has no less than the sites round it. A site that is found later has what its patches have, or its contact's law. */
  of(site: ContactSite): Offset {
    const { key, faces, pair } = site;
    const own = this.#byKey.get(key);
    if (own) return own;
    const related = faces?.guard?.related.flatMap((key) => this.#byKey.get(key) ?? []) ?? [];
    return {
      lasting: related.length > 0
        ? Math.max(...related.map(({ lasting }) => lasting))
        : this.#byKey.get(keyOfPatches(patchesOf(site)))?.lasting ?? pair.softness?.[0][1] ?? 0,
      misfit: Math.max(0, ...related.map(({ misfit }) => misfit)),
    };
  }

  /** As they stand when a share of each misfit is left. */
  leaving(share: number): [string, Offset][] {
    return [...this.#byKey].map(([key, { lasting, misfit }]) => [key, { lasting, misfit: share * misfit }]);
  }
}

function keyOfPatches(patches: string): string {
  return `patches ${patches}`;
}
