// What contact keeps over the iterations of one attempt at an increment.
import { seededRandom } from "../../base/math.ts";
import { addScaled, norm, type Vec3 } from "../../base/vec3.ts";
import { maxNorm } from "../../linalg/vectors.ts";
import type { Mesh } from "../../model/mesh.ts";
import { type Flight, OPEN, type SiteReading, type SiteState } from "./grip.ts";
import { patchesOf } from "./guard_sites.ts";
import { largestMotion } from "./placed_surface.ts";
import type { Sinking } from "./sinking.ts";
import { type ContactSite, times } from "./site.ts";
import { RESTLESS_FLIPS, Softening } from "./softening.ts";

/** A part that has slid far hides the error of its forces in its motion, so they must settle to this share too. */
const FORCE_TOLERANCE = 1e-6;
/** A change of the forces that has stopped shrinking is rounding, up to this share. */
const FORCE_ROUNDING = 1e-3;
/** How often in one increment a part that slides wholly is tried again with a site that sticks. */
const RETRIES = 2;
/** The share by which the whole friction may pass its limit. */
const MOST_EXCESS = 1e-5;
/** The most that one correction may drive an open site into a face, in sizes of its own. */
const MOST_OVERRUN = 0.25;
/** The share of the predicted motion by which a guard may rise or sink. The next prediction holds that, so it must die away. */
const STRIDE = 0.2;
const SHALLOW = 0.45;
const MOST_FREE = 0.99;

export class AttemptState {
  readonly softening = new Softening();
  /** The motion of the parts that have moved as rigid bodies. */
  readonly fallen: Float64Array;
  hasFallen = false;
  /** The share of the next correction that is taken. */
  share = 1;
  /** The motion of its first iteration. */
  #predicted?: Float64Array;
  #retries = 0;
  /** By what share the last correction, and the one before, changed the forces of contact. */
  #forceChanges = [Infinity, Infinity];
  readonly #random = seededRandom(1);

  /** `size` is the number of unknowns. */
  constructor(size: number, readonly sinking: Sinking) {
    this.fallen = new Float64Array(size);
  }

  /**
   * The prediction pushes on as if no further site closed, and so overlaps about twice as many as will. This gives the
   * shallow ones, before the first correction.
   */
  prematurelyClosed(readings: readonly SiteReading[], before: ReadonlyMap<string, SiteState>): SiteReading[] {
    if (this.#forceChanges[0] < Infinity) return [];
    const open = readings.filter(({ site, gap }) => gap < 0 && (before.get(site.key) ?? OPEN).status === "open");
    return [...Map.groupBy(open, ({ site }) => patchesOf(site)).values()].flatMap((own) => {
      const deepest = own.reduce((least, { gap }) => Math.min(least, gap), 0);
      return own.filter(({ gap }) => gap > SHALLOW * deepest);
    });
  }

  seeMotion(motion: Float64Array, mesh: Mesh): void {
    if (this.#predicted || maxNorm(motion) === 0) return;
    this.#predicted = motion;
    this.sinking.stride = STRIDE * largestMotion(mesh, motion);
  }

  seeCorrection(forceChange: number): void {
    this.share = 1;
    this.#forceChanges = [forceChange, this.#forceChanges[0]];
  }

  haveForcesSettled(sites: readonly ContactSite[], states: ReadonlyMap<string, SiteState>): boolean {
    const [last, before] = this.#forceChanges;
    // A restless site may stick a little beyond its limit, but not if that is what holds a part.
    if (excessOfFriction(sites, states) > MOST_EXCESS) return false;
    return !(this.softening.compliance > 0 || last > (last > before / 2 ? FORCE_ROUNDING : FORCE_TOLERANCE));
  }

  mayRetry(): boolean {
    return this.#retries++ < RETRIES;
  }

  /** Finds the share of a correction that drives none of the `open` sites far into a face. */
  shorten(correction: Float64Array, open: readonly SiteReading[]): number {
    return this.share = open.reduce((share, { site: { opening, nodes, size }, gap }) => {
      const closing = -times(opening, nodes, correction);
      return closing > 0 ? Math.min(share, (Math.max(0, gap) + MOST_OVERRUN * size) / closing) : share;
    }, 1);
  }

  /** Restless sites that all change at once between sticking and slipping may go round in a circle. So some must wait. */
  breakCycles(before: ReadonlyMap<string, SiteState>, next: Map<string, SiteState>): void {
    const changing = [...next].filter(([key, { status }]) => {
      const last = before.get(key) ?? OPEN;
      return last.flips > RESTLESS_FLIPS && last.status !== status && last.status !== "open" && status !== "open";
    });
    const chosen = Math.floor(this.#random() * changing.length);
    changing.forEach(([key], k) => k !== chosen && this.#random() < 0.5 && next.set(key, before.get(key)!));
  }

  /** The motion of a site before it touches. Later iterations stray too far to tell when that is, so the motion that was predicted does. */
  flightOf({ nodes, opening }: ContactSite, gapBefore: number): Flight {
    const motion = this.hasFallen ? this.fallen : this.#predicted ?? this.fallen;
    const closed = -times(opening, nodes, motion);
    // It keeps a little of its slip, which tells it its direction if it slides.
    const share = !(gapBefore > 0)
      ? 0
      : this.hasFallen
      ? 1
      : Math.min(MOST_FREE, gapBefore / Math.max(gapBefore, closed));
    return { motion, share };
  }
}

/** By what share the sum of the friction passes all that the pressure allows, where a restless site sticks. */
function excessOfFriction(sites: readonly ContactSite[], states: ReadonlyMap<string, SiteState>): number {
  const sums = { friction: [0, 0, 0] as Vec3, limit: 0, sticks: false };
  for (const { key, area, pair: { friction } } of sites) {
    const { status, pressure, shear } = states.get(key) ?? OPEN;
    sums.friction = addScaled(sums.friction, shear, area);
    sums.limit += area * friction * Math.max(0, pressure);
    sums.sticks ||= status === "stick" && states.get(key)!.flips > RESTLESS_FLIPS;
  }
  return sums.sticks && sums.limit > 0 ? norm(sums.friction) / sums.limit - 1 : 0;
}
