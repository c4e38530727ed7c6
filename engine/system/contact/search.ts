// Which faces lie opposite one another.
import { addScaled, cross, distance, dot, norm, subtract, type Vec3 } from "../../base/vec3.ts";
import { locate } from "../../model/locate.ts";
import { locateOnSurface } from "../../model/locate_on_surface.ts";
import { visitOverlap } from "../mortar/overlap.ts";
import { TilePoint } from "../mortar/placed_tile.ts";
import { deepestOverlap, gapTo, motionAlong, type PlacedSurface } from "./placed_surface.ts";
import { bodiesOf, type SurfaceTile } from "./surface.ts";

/** What is known of the last equilibrium. */
export interface Past {
  /** The motion since then, if the faces are placed with it. */
  readonly motion?: Float64Array;
  /** The greatest length in that. */
  readonly largest?: number;
  /** True while there has been none, so that parts may overlap by any amount. */
  readonly isStart: boolean;
  /** Of a site that was in front of its face then: how far its gap is raised above the mesh's, and whether it pressed. */
  frontOf(key: string): { readonly raise: number; readonly isClosed: boolean } | undefined;
}

export interface Opposite {
  readonly other: SurfaceTile;
  /** The mean gap now, and that which the same points had at the last equilibrium. */
  readonly gap: number;
  readonly gapBefore: number;
  /** The share of the first tile that it covers. */
  readonly cover: number;
  /** True where it lies deep behind, but the two parts do overlap there. */
  readonly isInterference?: boolean;
}

/** Tiles whose normals at their centres have a greater cosine do not face each other anywhere. */
const FACING = -0.1;

const OWN = new TilePoint();
const OTHER = new TilePoint();

export function keyOf({ surface }: PlacedSurface, spot: number | string, { patch }: SurfaceTile): string {
  return `${spot} ${patch} ${surface.pair.name}`;
}

/** The tiles that face `own`, and lie on the line of its normal or nearly so. */
export function candidatesOf(placedSurface: PlacedSurface, own: SurfaceTile): SurfaceTile[] {
  const { centre, normal, radius } = placedSurface.of(own);
  return placedSurface.along(centre, normal, 1.1 * radius).filter((other) => {
    const placed = placedSurface.of(other);
    return dot(normal, placed.normal) < FACING && placedSurface.surface.presses(own, other) &&
      !placedSurface.surface.isJoined(own, other) &&
      norm(cross(normal, subtract(placed.centre, centre))) < 1.1 * (radius + placed.radius) &&
      !(own.tile.lifts && other.tile.lifts && own.tile.nodes.some((node) => other.tile.nodes.includes(node)));
  });
}

/** Those of the candidates that overlap `own`, less the far sides of parts and whatever a nearer layer hides. */
export function oppositesOf(
  placedSurface: PlacedSurface,
  own: SurfaceTile,
  candidates: readonly SurfaceTile[],
  past: Past,
): Opposite[] {
  const found = candidates.flatMap((other) => overlapWith(placedSurface, own, other, past) ?? [])
    .sort((a, b) => a.gapBefore - b.gapBefore);
  let covered = 0;
  const hidden = found.findIndex(({ other, gapBefore, cover }, k) => {
    const layer = Math.min(own.tile.depth, other.tile.depth) / 2;
    if (covered > 1 - 1e-6 && gapBefore > found[k - 1].gapBefore + layer + own.tile.size / 100) return true;
    if (gapBefore > -layer / 2) covered += cover;
    return false;
  });
  return hidden < 0 ? found : found.slice(0, hidden);
}

function overlapWith(
  placedSurface: PlacedSurface,
  own: SurfaceTile,
  other: SurfaceTile,
  past: Past,
): Opposite | undefined {
  const sums = { weight: 0, gap: 0, opened: 0 };
  const middle = { weight: 0, naturals: [0, 0, 0, 0] };
  visitOverlap(placedSurface.of(own), placedSurface.of(other), 0, (weight, a, b) => {
    sums.weight += weight;
    sums.gap += weight * gapTo(a.position, a.lift, b);
    if (weight > middle.weight) Object.assign(middle, { weight, naturals: [a.r, a.s, b.r, b.s] });
    if (!past.motion) return;
    sums.opened += weight * (motionAlong(b.normal, past.motion, own.tile.nodes, a.functions.N) -
      motionAlong(b.normal, past.motion, other.tile.nodes, b.functions.N));
  });
  if (sums.weight === 0) return undefined;
  const gap = sums.gap / sums.weight;
  const gapBefore = gap - sums.opened / sums.weight;
  const opposite = { other, gap, gapBefore, cover: sums.weight / own.tile.shape.rule(0)[0].weight };
  const roughness = own.roughness + other.roughness;
  const excess = -Math.max(gap, gapBefore) - deepestOverlap(own, other);
  const [near, far] = pointsAtRest(own, other, middle.naturals);
  if (own.body === other.body && isAcrossMaterial(own, near, other, far)) return undefined;
  if (excess <= 0) return opposite;
  if (past.isStart && isInBoth(placedSurface, own, other, middle.naturals)) {
    return { ...opposite, isInterference: true };
  }
  const raise = Math.max(0, ...own.spots.map((spot) => past.frontOf(keyOf(placedSurface, spot, other))?.raise ?? 0));
  return excess <= (own.tile.lifts || other.tile.lifts ? roughness : 0) + raise ? opposite : undefined;
}

/** Two points of two tiles at rest, by their natural coordinates. */
function pointsAtRest(own: SurfaceTile, other: SurfaceTile, [r, s, p, q]: number[]): [TilePoint, TilePoint] {
  return [
    OWN.moveTo({ tile: own.tile, x: own.tile.rest }, r, s),
    OTHER.moveTo({ tile: other.tile, x: other.tile.rest }, p, q),
  ];
}

/**
 * Whether a point of a tile lay near and behind a place of the same body at rest, as it does on the other side of a blade.
 * `own` is a tile at that place.
 */
export function isAcrossMaterial(
  own: SurfaceTile,
  { position, lift }: Pick<TilePoint, "position" | "lift">,
  other: SurfaceTile,
  { r, s }: TilePoint,
): boolean {
  const foot = OTHER.moveTo({ tile: other.tile, x: other.tile.rest }, r, s);
  return distance(position, foot.position) < own.tile.size + other.tile.size &&
    gapTo(position, lift, foot) < -1e-6 * own.tile.size;
}

/** Whether the way between two points of two tiles runs through both of their bodies, at rest. */
function isInBoth(
  { surface: { mesh } }: PlacedSurface,
  own: SurfaceTile,
  other: SurfaceTile,
  naturals: number[],
): boolean {
  if (own.body === other.body) return false;
  const [{ position: from }, { position: to }] = pointsAtRest(own, other, naturals);
  const way = subtract(to, from);
  const bodiesAt = (point: Vec3): number[] =>
    (own.tile.sense === 0 ? locate : locateOnSurface)(mesh, point).map(({ element }) =>
      mesh.derived(bodiesOf)[element]
    );
  return [0.3, 0.7].every((share) => {
    const bodies = bodiesAt(addScaled(from, way, share));
    return [own, other].every(({ body, tile }) => tile.lifts || bodies.includes(body)) && bodies.length > 0;
  });
}
