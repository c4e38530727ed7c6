// Two patches lie flat on each other while a mean site between them is closed away from the border. Their guards then let each node sink a
// little, since a single node strays from the mean, and holding every one would lock the faces.
import { patchesOf, SINKING } from "./guard_sites.ts";
import type { ContactSite } from "./site.ts";

/** Within one increment, two patches stay flat once they have become so this many times. */
const MOST_TIMES = 2;

export class FlatPatches {
  /** By `patchesOf`. */
  #flat = new Set<string>();
  #times = new Map<string, number>();

  copy(): FlatPatches {
    const copy = new FlatPatches();
    copy.#flat = this.#flat;
    copy.#times = new Map(this.#times);
    return copy;
  }

  see(closed: readonly ContactSite[]): void {
    const flat = new Set(closed.filter(({ faces }) => faces?.isInner).map(patchesOf));
    for (const patches of flat.difference(this.#flat)) this.#times.set(patches, 1 + (this.#times.get(patches) ?? 0));
    for (const [patches, times] of this.#times) if (times >= MOST_TIMES) flat.add(patches);
    this.#flat = flat;
  }

  sinkingOf(site: ContactSite): number {
    if (!site.faces?.guard || !this.#flat.has(patchesOf(site))) return 0;
    return SINKING * Math.max(site.faces!.own.tile.size, site.faces!.other.tile.size);
  }
}
