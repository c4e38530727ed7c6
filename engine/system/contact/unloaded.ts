// A part that nothing presses any more may still hold the shear that friction locked in, and with it pressures that add up to
// nothing. Newton's method would wander among those, since all of them lie at the tip of the cone of friction. So such faces have none.
import { OPEN, type SiteState } from "./grip.ts";
import { patchesOf } from "./guard_sites.ts";
import type { ContactSite } from "./site.ts";

/** Two patches are unloaded if the force between them is under this share of that at the last equilibrium. */
const VANISHED = 1e-3;

export function unloadedSites(
  sites: readonly ContactSite[],
  states: ReadonlyMap<string, SiteState>,
  accepted: ReadonlyMap<string, SiteState>,
): Set<ContactSite> {
  const groups = Map.groupBy(sites.filter(({ pair }) => pair.friction > 0), patchesOf).values();
  return new Set(groups.flatMap((own) => {
    const forceIn = (all: typeof states): number =>
      own.reduce((sum, { key, area }) => sum + area * (all.get(key)?.pressure ?? 0), 0);
    const isClosed = own.some(({ key }) => (states.get(key) ?? OPEN).status !== "open");
    return isClosed && Math.abs(forceIn(states)) < VANISHED * forceIn(accepted) ? own : [];
  }));
}
