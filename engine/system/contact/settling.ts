// Parts that only contact holds. Before each solve, whatever is pushed along a motion that no closed site resists is followed as a
// rigid body to its first touch, and the sites there are closed. That is the simplex method on the gaps. The motions that
// are left then carry no force, and are called loose.
import { symmetricEigen } from "../../linalg/eigen/symmetric_eigen.ts";
import { addScaled, dot, norm } from "../../linalg/vectors.ts";
import type { FreeMotions, Mix } from "./free_motions.ts";
import { closing, Grip, inner, lengthOf, OPEN, type SiteReading, type SiteState } from "./grip.ts";
import { isGuard, patchesOf } from "./guard_sites.ts";
import type { Sinking } from "./sinking.ts";
import type { ContactSite, SiteRow } from "./site.ts";

/** A motion is loose if the mean square of what it opens or slides the closed sites by is under this. Meshes are that rough. */
const LOOSE = 1e-5;

/** Sites whose gaps are under this share of their size close together. */
export const TOUCHING = 1e-4;

export interface Settled {
  readonly loose: readonly Mix[];
  /** The share of the forces that acts along them. */
  readonly unbalanced: number;
  /** Whether a part has to move as a rigid body to reach a touch. */
  readonly hasFallen: boolean;
  /** The motion along which a part is pushed, if nothing stops it. */
  readonly runaway?: Mix;
}

export interface SettlingParts {
  readonly free: FreeMotions;
  readonly readings: readonly SiteReading[];
  readonly sinking: Sinking;
  /** It is changed in place, by the sites' keys. */
  readonly states: Map<string, SiteState>;
  /** The work of all the forces that act from outside, contact's included, in each free motion; and their size. */
  readonly work: Mix;
  readonly forceSize: number;
  /** The same work, without contact's. */
  readonly applied: Mix;
  /** The share of that which may act along a loose motion, even on smooth faces. */
  readonly tolerance: number;
  /** The rigid motion of this increment so far, over all the unknowns. It is added to. */
  readonly fallen: Float64Array;
  /** No part is followed further than this. */
  readonly reach: number;
  /** Says whether a part that slides wholly may be given another chance to stick. */
  mayRetry(): boolean;
}

export function settle(parts: SettlingParts): Settled {
  const { free, readings, states, work, forceSize } = parts;
  const gone = new Float64Array(free.count);
  const known = new Map<SiteRow, Mix>();
  const mixOf = ({ nodes }: ContactSite, row: SiteRow): Mix =>
    known.get(row) ?? known.set(row, free.workOf(row, nodes)).get(row)!;
  const movable = readings.filter(({ site }) => free.partsOf(site.nodes).length > 0);
  for (let round = 0;; round++) {
    const grips = movable.flatMap((reading) => {
      const state = states.get(reading.site.key) ?? OPEN;
      return state.status === "open" ? [] : [new Grip(reading, state)];
    });
    const { values, vectors } = symmetricEigen(resistanceOf(free, grips, mixOf), free.count);
    const loose = vectors.filter((_, k) => values[k] < LOOSE);
    const push = new Float64Array(free.count);
    loose.forEach((motion, k) => {
      const force = dot(motion, work);
      if (Math.abs(force) > (parts.tolerance + 3 * Math.sqrt(Math.abs(values[k]))) * forceSize) {
        addScaled(push, force, motion);
      }
    });
    const unbalanced = lengthOf(loose.map((motion) => dot(motion, work))) / forceSize || 0;
    const settled = { loose, unbalanced, hasFallen: norm(gone) > 0 };
    if (norm(push) === 0) return settled;
    const direction = push.map((entry) => entry / norm(push));
    if (round > 4 * free.count + 20 || !stop(parts, { movable, grips, direction, gone, mixOf })) {
      // A part that is lifted off may still rest on a site that the next iteration would open.
      const lifts = grips.every(({ site }) => dot(mixOf(site, site.opening), parts.applied) > 0);
      return { ...settled, runaway: lifts && !settled.hasFallen ? parts.applied : direction };
    }
  }
}

/** The sum of the squares of what each closed site resists, as a matrix over the free motions. It is a mean for each part. */
function resistanceOf(
  free: FreeMotions,
  grips: readonly Grip[],
  mixOf: (site: ContactSite, row: SiteRow) => Mix,
): Float64Array {
  const matrix = new Float64Array(free.count * free.count);
  const parts = grips.map(({ site }) => free.partsOf(site.nodes));
  const counts = Map.groupBy(parts.flat(), (part) => part);
  grips.forEach(({ site, direction, shearStiffness }, g) => {
    const weight = 1 / Math.min(...parts[g].map((part) => counts.get(part)!.length));
    const mixes = [mixOf(site, site.opening)];
    const sliding = shearStiffness.some((stiffness) => stiffness > 1e-9 * site.elasticity)
      ? site.sliding.map((row) => mixOf(site, row))
      : [];
    if (!direction) mixes.push(...sliding);
    else if (sliding.length === 2) {
      mixes.push(sliding[0].map((entry, k) => entry * direction[1] - sliding[1][k] * direction[0]));
    }
    for (const mix of mixes) {
      mix.forEach((entry, k) =>
        entry !== 0 && addScaled(matrix.subarray(free.count * k, free.count * (k + 1)), weight * entry, mix)
      );
    }
  });
  return matrix;
}

interface Fall {
  readonly movable: readonly SiteReading[];
  readonly grips: readonly Grip[];
  readonly direction: Mix;
  /** The motion so far. It is moved on. */
  readonly gone: Mix;
  mixOf(site: ContactSite, row: SiteRow): Mix;
}

/** Changes the status of the sites that first stop a motion. It returns false if none does. */
function stop(
  { free, fallen, states, sinking, reach, mayRetry }: SettlingParts,
  { movable, grips, direction, gone, mixOf }: Fall,
): boolean {
  const slipIn = (site: ContactSite, motion: Mix): number[] => site.sliding.map((row) => dot(mixOf(site, row), motion));
  const sliding = grips.filter((grip) =>
    grip.direction && Math.abs(inner(grip.direction, slipIn(grip.site, direction))) > 1e-3
  )
    .sort((a, b) => lengthOf(a.slip) - lengthOf(b.slip));
  const backward = sliding.filter((grip) => inner(grip.direction!, slipIn(grip.site, direction)) > 0);
  // A part that turns as it slides has sites that go either way, and those can only be tried.
  const candidates = sliding.length > 0 && backward.length < sliding.length && !mayRetry()
    ? []
    : backward.length > 0
    ? backward
    : sliding;
  for (const { site, state, slip } of candidates) {
    if (lengthOf(slip) <= 1.001 * lengthOf(candidates[0].slip)) states.set(site.key, { ...state, status: "stick" });
  }
  if (candidates.length > 0) return true;
  const nearing = movable.filter(({ site }) => (states.get(site.key) ?? OPEN).status === "open")
    .map((reading) => ({ reading, opening: mixOf(reading.site, reading.site.opening) }))
    .filter(({ opening }) => dot(opening, direction) < -1e-6);
  // A part that tips on a face must find that face's edge, and not sink into it first.
  const resting = new Set(grips.map(({ site }) => patchesOf(site)));
  const spared = (site: ContactSite): number => resting.has(patchesOf(site)) ? sinking.sparedAtPivot(site) : 0;
  const gapOf = ({ reading: { site, gap }, opening }: typeof nearing[number]): number =>
    Math.max(0, gap - spared(site) + dot(opening, gone));
  const way = nearing.reduce((least, own) => Math.min(least, -gapOf(own) / dot(own.opening, direction)), Infinity);
  if (!(way <= reach)) return false;
  addScaled(gone, way, direction);
  const flat = new Set<string>();
  addScaled(fallen, way, free.motionOf(direction));
  for (
    const { reading: { site } } of nearing.filter((own) => gapOf(own) <= TOUCHING * own.reading.site.size)
  ) {
    if (isGuard(site) && flat.has(patchesOf(site))) continue;
    states.set(
      site.key,
      closing(states.get(site.key) ?? OPEN, { motion: fallen, share: 1 }),
    );
    if (!isGuard(site)) flat.add(patchesOf(site));
    if (spared(site) > 0) sinking.makePivot(site);
  }
  return true;
}
