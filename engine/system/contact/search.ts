// Which faces lie opposite one another.
import { addScaled, cross, distance, dot, norm, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import { locate } from "../../model/locate.ts";
import { locateOnSurface } from "../../model/locate_on_surface.ts";
import { visitOverlap } from "../mortar/overlap.ts";
import { TilePoint } from "../mortar/placed_tile.ts";
import { deepestOverlap, gapTo, type PlacedSurface } from "./placed_surface.ts";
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

/** An overlap under this share of a face's size is not looked into. */
const SHALLOW = 1e-3;
/** A point lies beside a face if its foot misses that by under this share. Normals with a lesser cosine lie across each other. */
const BESIDE = 0.1;
const ACROSS = 0.9;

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
  const sums = { weight: 0, gap: 0, opened: 0, ahead: 0, moved: 0 };
  const middle = { weight: 0, naturals: [0, 0, 0, 0] };
  visitOverlap(placedSurface.of(own), placedSurface.of(other), 0, (weight, a, b) => {
    sums.weight += weight;
    sums.gap += weight * gapTo(a.position, a.lift, b);
    if (weight > middle.weight) Object.assign(middle, { weight, naturals: [a.r, a.s, b.r, b.s] });
    sums.ahead += weight * gapTo(b.position, b.lift, a);
    if (!past.motion) return;
    const moved = subtract(motionAt(past.motion, own, a), motionAt(past.motion, other, b));
    sums.opened += weight * dot(b.normal, moved);
    sums.moved += weight * norm(moved);
  });
  if (sums.weight === 0) return undefined;
  const gap = sums.gap / sums.weight;
  const gapBefore = gap - sums.opened / sums.weight;
  const opposite = { other, gap, gapBefore, cover: sums.weight / own.tile.shape.rule(0)[0].weight };
  const roughness = own.roughness + other.roughness;
  // The gap to a face that is seen at a slant is small, however far behind that lies.
  const depth = -Math.min(Math.max(gap, gapBefore), (sums.ahead + sums.moved) / sums.weight);
  const excess = depth - deepestOverlap(own, other);
  const [near, far] = pointsAtRest(own, other, middle.naturals);
  if (own.body === other.body && isAcrossMaterial(own, near, other, far)) return undefined;
  if (isBesideFit(placedSurface, own, other, middle.naturals, -Math.max(gap, gapBefore))) return undefined;
  if (excess <= 0) return opposite;
  if (past.isStart && isInBoth(placedSurface, own, other, middle.naturals)) {
    return { ...opposite, isInterference: true };
  }
  const raise = Math.max(0, ...own.spots.map((spot) => past.frontOf(keyOf(placedSurface, spot, other))?.raise ?? 0));
  return excess <= (own.tile.lifts || other.tile.lifts ? roughness : 0) + raise ? opposite : undefined;
}

function motionAt(motion: Float64Array, { tile }: SurfaceTile, { functions: { N } }: TilePoint): Vec3 {
  return tile.nodes.reduce<Vec3>((sum, node, a) => addScaled(sum, vec3At(motion, node), N[a]), [0, 0, 0]);
}

/**
 * Whether two faces lie behind each other only because two others do, by far less than `depth`. The top of a hub overlaps the
 * bottom of its shaft in a thin ring, which is as wide as the fit.
 */
function isBesideFit(
  placedSurface: PlacedSurface,
  own: SurfaceTile,
  other: SurfaceTile,
  [r, s, p, q]: number[],
  depth: number,
): boolean {
  if (!(depth > SHALLOW * own.tile.size)) return false;
  const from: Vec3 = [...OWN.moveTo(placedSurface.of(own), r, s).position];
  const to = OTHER.moveTo(placedSurface.of(other), p, q).position;
  const middle = addScaled(from, subtract(to, from), 0.5);
  const across = [...OWN.normal] as Vec3;
  const sides = placedSurface.near(middle, depth / 4).flatMap((side) => {
    const isNear = !side.tile.lifts && placedSurface.of(side).project(OTHER, middle) <= BESIDE &&
      Math.abs(gapTo(middle, 0, OTHER)) < depth / 4 && Math.abs(dot(OTHER.normal, across)) < ACROSS;
    return isNear ? [{ body: side.body, normal: [...OTHER.normal] as Vec3 }] : [];
  });
  return sides.some((a) =>
    a.body === own.body && sides.some((b) => b.body === other.body && dot(a.normal, b.normal) < -ACROSS)
  );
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

/**
 * Whether the way between two points of two tiles runs through both of their bodies, at rest. A wall has no inside. It must lie
 * in the other body, and no nearer to that body's opposite side.
 */
function isInBoth(
  { surface: { mesh } }: PlacedSurface,
  own: SurfaceTile,
  other: SurfaceTile,
  naturals: number[],
): boolean {
  const solids = [own, other].filter(({ tile }) => !tile.lifts);
  if (own.body === other.body || solids.length === 0) return false;
  const [{ position: from }, { position: to }] = pointsAtRest(own, other, naturals);
  const way = subtract(to, from);
  const bodiesAt = (point: Vec3): number[] =>
    (own.tile.sense === 0 ? locate : locateOnSurface)(mesh, point).map(({ element }) =>
      mesh.derived(bodiesOf)[element]
    );
  return [0.3, 0.7, ...own.tile.lifts ? [-1] : [], ...other.tile.lifts ? [2] : []].every((share) => {
    const bodies = bodiesAt(addScaled(from, way, share));
    return solids.every(({ body }) => bodies.includes(body));
  });
}
