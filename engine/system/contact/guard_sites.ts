// A mean gap would let a sharp edge sink into a face by a third of its element. So each node on the border of a patch has a site
// of its own against the nearest face, which is called a guard. Where the two patches lie flat on each other it gives way to the mean sites.
import { addAt, AXES, dot, vec3At } from "../../base/vec3.ts";
import { TilePoint } from "../mortar/placed_tile.ts";
import { deepestOverlap, gapTo, motionAlong, type PlacedSurface } from "./placed_surface.ts";
import { isAcrossMaterial, keyOf, type Past } from "./search.ts";
import { type ContactSite, SiteSums, SUM } from "./site.ts";
import type { SurfaceTile } from "./surface.ts";

/** The share of a face's size by which a node may sink at most, beyond what the facets of a curve explain. */
export const SINKING = 0.01;
/** By how much of a face's width the foot of a node may miss it; and by how much where the node pressed on it before. */
const OVERHANG = 0.004;
const PRESSED_OVERHANG = 0.2;
/** A patch whose normal has a greater cosine with a face's looks away from it. */
const AVERTED = 0.3;

/** Between these cosines two faces go from meeting at an edge to lying flat, where their facets may pass through one another. */
const FLAT = [0.8, 0.95];

const FOOT = new TilePoint();

interface Guard {
  readonly key: string;
  readonly spot: number;
  readonly other: SurfaceTile;
  readonly allowance: number;
  /** The least wins. */
  readonly score: number;
}

/** `reach` is how far from a face a node may be, beyond the face's size and its own motion. */
export function guardSites(placedSurface: PlacedSurface, past: Past, reach: number): ContactSite[] {
  const { spots } = placedSurface.surface;
  const borders = Map.groupBy([...spots.keys()].filter((spot) => spots[spot].isOnBorder), (spot) => spots[spot].node);
  const motion = 2 * (past.largest ?? 0);
  return [...borders].flatMap(([node, own]) => {
    const [{ tile }] = spots[own[0]].tiles;
    const near = placedSurface.near(
      placedSurface.positionOf(node),
      tile.size / 2 + liftAt(placedSurface, own[0]) + reach + motion,
    )
      .filter((other) => !other.tile.nodes.includes(node));
    const [best] = near.flatMap((other) => guardOf(placedSurface, past, own, other) ?? []).sort((a, b) =>
      a.score - b.score
    );
    // A node that lies on a face which something else joins must not take the next best, round the edge.
    const isFree = best && !spots[best.spot].tiles.some((own) => placedSurface.surface.isJoined(own, best.other));
    return isFree ? [siteOf(placedSurface, best, near)] : [];
  });
}

export function liftAt({ surface: { spots } }: PlacedSurface, spot: number): number {
  const { node, tiles: [{ tile }] } = spots[spot];
  return tile.lifts?.[tile.nodes.indexOf(node)] ?? 0;
}

/** `own` are the spots of one node. */
function guardOf(placedSurface: PlacedSurface, past: Past, own: number[], other: SurfaceTile): Guard | undefined {
  const { surface, surface: { spots }, normals } = placedSurface;
  const placed = placedSurface.of(other);
  const cosineOf = (spot: number): number => dot(vec3At(normals, spot), placed.normal);
  const spot = own.reduce((best, next) => cosineOf(next) < cosineOf(best) ? next : best);
  const { node, tiles } = spots[spot];
  if (cosineOf(spot) > AVERTED || !tiles.every((tile) => surface.mayTouch(tile, other))) return undefined;
  // Where two parts have flush sides, an edge of one does not press on the side of the other.
  if (cosineOf(spot) + Math.max(...own.map(cosineOf)) > 2 * AVERTED) return undefined;
  const position = placedSurface.positionOf(node);
  const key = keyOf(placedSurface, `node ${node}`, other);
  const front = past.frontOf(key);
  const outside = placed.project(FOOT, position);
  if (outside > (front?.isClosed ? PRESSED_OVERHANG : OVERHANG)) return undefined;
  const size = Math.max(other.tile.size, ...tiles.map(({ tile }) => tile.size));
  const roughness = 2 * (other.roughness + Math.max(...tiles.map(({ roughness }) => roughness)));
  const deepest = SINKING * size + roughness;
  const { motion } = past;
  const opened = motion
    ? dot(FOOT.normal, vec3At(motion, node)) - motionAlong(FOOT.normal, motion, other.tile.nodes, FOOT.functions.N)
    : 0;
  const gapBefore = gapTo(position, liftAt(placedSurface, spot), FOOT) - opened + (front?.raise ?? 0);
  if (!front && gapBefore < -Math.min(1.5 * deepest, deepestOverlap(tiles[0], other))) return undefined;
  const atRest = { position: surface.mesh.position(node), lift: liftAt(placedSurface, spot) };
  if (tiles[0].body === other.body && isAcrossMaterial(tiles[0], atRest, other, FOOT)) return undefined;
  // A node on the edge of two faces belongs to the one that its own faces look at.
  const score =
    (front?.isClosed ? 0 : Math.abs(gapBefore) + SINKING * spots[own[0]].tiles[0].tile.size * (2 + cosineOf(spot))) +
    outside * size / 100;
  const flatness = Math.max(0, Math.min(1, (-cosineOf(spot) - FLAT[0]) / (FLAT[1] - FLAT[0])));
  return { key, spot, other, allowance: flatness * roughness, score };
}

function siteOf(
  placedSurface: PlacedSurface,
  { key, spot, other, allowance }: Guard,
  near: SurfaceTile[],
): ContactSite {
  const { node, area, tiles } = placedSurface.surface.spots[spot];
  const position = placedSurface.positionOf(node);
  const site = new SiteSums(key, spot);
  placedSurface.of(other).project(FOOT, position);
  for (const tile of tiles) site.see(tile, other);
  site.area = site.presentArea = area;
  site.gap = area * (gapTo(position, liftAt(placedSurface, spot), FOOT) + allowance);
  addAt(site.normal, 0, FOOT.normal);
  [spot, ...other.spots].forEach((own, k) => {
    const at = site.placeOf(own, k === 0);
    const factor = k === 0 ? area : -area * FOOT.functions.N[k - 1];
    site.sums[at + SUM.weight] = factor;
    site.sums[at + SUM.share] = k === 0 ? area : area * FOOT.functions.positive[k - 1];
    AXES.forEach((axis, i) => {
      const gradient = k === 0 ? 0 : area * FOOT.slopeAlong(k - 1, axis);
      site.sums[at + SUM.opening + i] = factor * FOOT.normal[i];
      site.sums[at + SUM.gradient + i] = gradient;
      site.sums[at + SUM.lever + i] = FOOT.lift * gradient;
    });
  });
  const nearby = (): SurfaceTile[] => near.filter(({ spots }) => spots.some((own) => other.spots.includes(own)));
  const related = [keyOf(placedSurface, spot, other), ...other.spots.map((own) => keyOf(placedSurface, own, tiles[0]))];
  return site.toSite(placedSurface, { nearby, guard: { allowance, related } });
}

/** It names the two patches of a site, whichever is its own. */
export function patchesOf({ pair, faces }: ContactSite): string {
  return `${faces && [faces.own.patch, faces.other.patch].sort()} ${pair.name}`;
}

export function isGuard({ faces }: ContactSite): boolean {
  return faces?.guard !== undefined;
}
