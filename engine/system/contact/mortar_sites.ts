// The mortar method: each spot of the side that carries the pressure has one site for each patch opposite it. The site's gap is
// the mean of the gap round the spot, weighted by the spot's positive function. The gap at a point is measured along the
// normal of the other side.
import { addAt, dot, subtract, vec3At } from "../../base/vec3.ts";
import { MAX_FACE_NODES } from "../mortar/face_functions.ts";
import { visitOverlap } from "../mortar/overlap.ts";
import type { Tile } from "../mortar/tile.ts";
import { deepestOverlap, gapTo, type PlacedSurface } from "./placed_surface.ts";
import { candidatesOf, keyOf, oppositesOf, type Past } from "./search.ts";
import { type ContactSite, SiteSums, SUM, times } from "./site.ts";
import type { SurfaceTile } from "./surface.ts";

/** Between these cosines of the angle between two faces, a point fades out of the mean. Steeper faces meet at an edge. */
const FADING = [0.3, 0.6];
/** Faces that are more than this many sizes apart, and will be paired again as they near, are integrated roughly. */
const FAR = 2;

export function mortarSites(placedSurface: PlacedSurface, past: Past): ContactSite[] {
  const { surface } = placedSurface;
  const sums = new Map<string, SiteSums>();
  const candidates = new Map<SurfaceTile, SurfaceTile[]>();
  const interfering = new Set<SiteSums>();
  const overlap = new OverlapSums();
  for (const own of surface.tiles.filter(({ isOn }) => isOn)) {
    candidates.set(own, candidatesOf(placedSurface, own));
    for (const { other, gap, isInterference } of oppositesOf(placedSurface, own, candidates.get(own)!, past)) {
      overlap.integrate(
        placedSurface,
        own,
        other,
        past.motion && gap > FAR * own.tile.size ? 0 : degreeFor(own.tile, other.tile),
      );
      own.spots.forEach((spot, j) => {
        const key = keyOf(placedSurface, spot, other);
        const site = sums.get(key) ?? sums.set(key, new SiteSums(key, spot)).get(key)!;
        overlap.addTo(site, j, own, other);
        if (isInterference) interfering.add(site);
      });
    }
  }
  return [...sums.values()].filter(({ area, spot }) => area > 1e-6 * surface.spots[spot].area).flatMap((own) => {
    const { tiles } = surface.spots[own.spot];
    const nearby = (): SurfaceTile[] => [
      ...tiles,
      ...tiles.flatMap((tile) => candidates.get(tile) ?? []).filter(({ patch }) => patch === own.other.patch),
    ];
    const site = own.toSite(placedSurface, { nearby });
    const gapBefore = site.gap - (past.motion ? times(site.opening, site.nodes, past.motion) : 0);
    const isInFront = past.frontOf(site.key) || interfering.has(own) || gapBefore > -deepestOverlap(own.own, own.other);
    return isInFront ? [site] : [];
  });
}

/** It integrates each shape function exactly on flat faces, as the patch test needs. Curved ones are already in quarters. */
function degreeFor(own: Tile, other: Tile): number {
  if (own.sense !== 0) return 5;
  return own.pieces.length > 1 || own.nodes.length + other.nodes.length === 6 ? 2 : 5;
}

const MAX_NODES = 2 * MAX_FACE_NODES;
/** Per function of the first tile: its area at rest and now, the gap, and the normal. */
const TOTALS = 6;
/** Per function and node: the first places of `SUM`. */
const ENTRIES = SUM.gradient;

/** The integrals over the overlap of two tiles. Nodes are counted through the first tile and then the second. */
class OverlapSums {
  readonly #totals = new Float64Array(TOTALS * MAX_FACE_NODES);
  readonly #entries = new Float64Array(ENTRIES * MAX_FACE_NODES * MAX_NODES);
  readonly #atPoint = new Float64Array(ENTRIES * MAX_NODES);
  /** These only shape the tangent and the lever of friction, so one mean serves all the functions. */
  readonly #gradients = new Float64Array(3 * MAX_NODES);
  readonly #lifts = [0, 0];
  #area = 0;

  integrate(placedSurface: PlacedSurface, own: SurfaceTile, other: SurfaceTile, degree: number): void {
    const totals = this.#totals.fill(0);
    const entries = this.#entries.fill(0);
    const gradients = this.#gradients.fill(0);
    const atPoint = this.#atPoint;
    const placed = placedSurface.of(own);
    const count = own.spots.length;
    const all = count + other.spots.length;
    this.#area = 0;
    this.#lifts.fill(0);
    visitOverlap(placed, placedSurface.of(other), degree, (weight, a, b) => {
      const { normal } = b;
      const facing = Math.min(1, (-dot(a.normal, normal) - FADING[0]) / (FADING[1] - FADING[0]));
      if (!(facing > 0)) return;
      const faded = weight * facing * facing * (3 - 2 * facing);
      const area = faded * placed.restArea(a);
      const presentArea = faded * placed.area(a);
      const gap = gapTo(a.position, a.lift, b);
      const arm = subtract(a.position, b.position);
      for (let k = 0; k < all; k++) {
        const point = k < count ? a : b;
        const local = k < count ? k : k - count;
        const { N, positive, byR, byS } = point.functions;
        // The other side's functions are carried to the foot of the point, so that the two forces have one line.
        const factor = k < count ? N[local] : -N[local] - b.slopeAlong(local, arm);
        atPoint[ENTRIES * k + SUM.weight] = factor;
        atPoint[ENTRIES * k + SUM.share] = positive[local];
        for (let i = 0; i < 3; i++) {
          atPoint[ENTRIES * k + SUM.opening + i] = factor * normal[i];
          gradients[3 * k + i] += area * (byR[local] * point.towardR[i] + byS[local] * point.towardS[i]);
        }
      }
      for (let j = 0; j < count; j++) {
        const share = area * a.functions.positive[j];
        totals[TOTALS * j] += share;
        totals[TOTALS * j + 1] += presentArea * a.functions.positive[j];
        totals[TOTALS * j + 2] += share * gap;
        addAt(totals, 2 * j + 1, normal, share);
        for (let k = 0, at = ENTRIES * all * j; k < ENTRIES * all; k++) entries[at + k] += share * atPoint[k];
      }
      this.#area += area;
      this.#lifts[0] += area * a.lift;
      this.#lifts[1] += area * b.lift;
    });
  }

  addTo(site: SiteSums, j: number, own: SurfaceTile, other: SurfaceTile): void {
    const totals = this.#totals;
    const count = own.spots.length;
    const all = count + other.spots.length;
    const share = totals[TOTALS * j] / this.#area;
    if (!(share > 0)) return;
    site.see(own, other);
    site.area += totals[TOTALS * j];
    site.presentArea += totals[TOTALS * j + 1];
    site.gap += totals[TOTALS * j + 2];
    addAt(site.normal, 0, vec3At(totals, 2 * j + 1));
    for (let k = 0; k < all; k++) {
      const at = site.placeOf(k < count ? own.spots[k] : other.spots[k - count], k < count);
      const lift = this.#lifts[k < count ? 0 : 1] / this.#area;
      for (let e = 0; e < ENTRIES; e++) site.sums[at + e] += this.#entries[ENTRIES * (all * j + k) + e];
      for (let i = 0; i < 3; i++) {
        if (k >= count) site.sums[at + SUM.gradient + i] += share * this.#gradients[3 * k + i];
        site.sums[at + SUM.lever + i] += share * lift * this.#gradients[3 * k + i];
      }
    }
  }
}
