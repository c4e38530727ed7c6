// Which faces of a tie lie opposite each other, and the patches that they make.
import { touching } from "../../../base/box_tree.ts";
import { lazy, weaklyMemoized } from "../../../base/memo.ts";
import { add, addScaled, distance, dot, subtract } from "../../../base/vec3.ts";
import { lineRule, quadRule, triRule } from "../../../elements/quadrature.ts";
import type { Shape } from "../../../elements/shapes.ts";
import { visitOverlap } from "../../mortar/overlap.ts";
import { type PlacedTile, TilePoint } from "../../mortar/placed_tile.ts";
import { locksThisWay } from "./locking.ts";
import {
  boxOfTile,
  DEFAULT_REACH,
  type FacePair,
  isWall,
  LEAST_REACH,
  reachOfWall,
  type Seam,
  type TiePatch,
  type TieReach,
  treeOfTiles,
} from "./patch.ts";

/** The normals of a pair are within 60° of being opposed. */
const FACING = 0.5;
/** A face that is covered more often than this sees a second layer behind the first. */
const ONCE = 1.1;
/** The sides change places where the other one has this many times as many nodes in the overlap. */
const FINER = 2.1;
/** The degree of rule for faces that are no parallelograms, whose functions are no polynomials of the position. */
const HIGH_DEGREE = 14;

const POINT = new TilePoint();

/** Lists the pairs within reach, in the order of `own`. `isTwoSided` says that either side of an own tile may face a partner. */
export function pairFaces(
  own: readonly PlacedTile[],
  others: readonly PlacedTile[],
  reach: TieReach,
  isTwoSided = false,
): FacePair[] {
  const tree = treeOfTiles(others, reach);
  return own.flatMap((tile) => {
    const pairs = tree.where(touching(boxOfTile(tile, reach)))
      .flatMap((place) => pairOf(tile, others[place], reach, isTwoSided) ?? []);
    let cover = 0;
    const nearest = new Set(pairs.toSorted((a, b) => a.gap - b.gap).filter(({ share }) => (cover += share) <= ONCE));
    return pairs.filter((pair) => nearest.has(pair));
  });
}

function pairOf(own: PlacedTile, other: PlacedTile, reach: TieReach, isTwoSided: boolean): FacePair | undefined {
  const areSolid = !isTwoSided && !isWall(own) && !isWall(other);
  const opposition = -dot(own.normal, other.normal);
  if ((areSolid ? opposition : Math.abs(opposition)) < FACING) return undefined;
  if (own.tile.shape.dimension !== other.tile.shape.dimension && !isTwoSided) return undefined;
  if (own.tile.element === other.tile.element) return undefined;
  let natural = 0;
  let ahead = 0;
  let behind = 0;
  visitOverlap(own, other, 0, (weight, here, there) => {
    const apart = subtract(there.position, here.position);
    natural += weight;
    ahead += weight * dot(apart, here.normal);
    behind -= weight * dot(apart, there.normal);
  });
  if (natural === 0) return undefined;
  const solids = [own, other].filter((tile) => !isWall(tile) && !(isTwoSided && tile === own));
  const height = (solids.length === 0 ? Math.abs(ahead) : solids[0] === own ? ahead : behind) / natural;
  const size = Math.max(own.tile.size, other.tile.size);
  const depth = solids.length === 0 ? Infinity : Math.max(...solids.map(({ tile }) => tile.depth));
  const allowed = reach(Math.min(DEFAULT_REACH * size, depth / 2)) +
    LEAST_REACH * Math.min(own.tile.size, other.tile.size, depth);
  const gap = height < 0 ? -height : Math.max(0, height - reachOfWall(own, ahead) - reachOfWall(other, behind));
  // The backs of two thin parts look like faces that overlap deeply.
  if (gap > allowed || -height > 0.75 * depth) return undefined;
  return { own, other, share: natural / naturalAreaOf(own), gap, isOpen: height > 0 };
}

function naturalAreaOf({ tile: { pieces: [piece], pieces } }: PlacedTile): number {
  if (piece.length === 2) return 2;
  return pieces[0].length === 3 ? 1 / 2 : 4;
}

/** The seam of some pairs, from the side that `own` is on unless the other one is much finer or would lock less. */
export function seamOfFaces(pairs: readonly FacePair[]): Seam {
  const forward: Seam = { patches: facePatches(pairs), reversed: () => backward(), pairs };
  const backward = lazy((): Seam => ({
    patches: facePatches(pairs.flatMap(reversedPair)),
    reversed: () => forward,
    pairs,
  }));
  const nodesIn = (nodesPerArea: (pair: FacePair) => number): number =>
    pairs.reduce((sum, pair) => sum + pair.share * areaOfTile(pair.own) * nodesPerArea(pair), 0);
  const isCoarse = nodesIn(({ other }) => densityOf(other)) > FINER * nodesIn(({ own }) => densityOf(own));
  return (locksThisWay(forward.patches) ?? isCoarse) ? backward() : forward;
}

export const areaOfTile: (placed: PlacedTile) => number = weaklyMemoized((placed: PlacedTile) => {
  const [r, s] = placed.tile.shape.centre;
  return POINT.moveTo(placed, r, s).jacobian * naturalAreaOf(placed);
});

/** Nodes per area. */
export function densityOf(placed: PlacedTile): number {
  return nodesPerFace(placed.tile.shape) / areaOfTile(placed);
}

/** In a large mesh of such faces. */
function nodesPerFace({ dimension, cornerCount, nodeCount }: Shape): number {
  if (dimension === 1) return nodeCount - 1;
  return (cornerCount - 2) / 2 + Math.min(nodeCount - cornerCount, cornerCount) / 2 +
    Math.max(0, nodeCount - 2 * cornerCount);
}

function reversedPair({ own, other, gap, isOpen }: FacePair): FacePair[] {
  let natural = 0;
  visitOverlap(other, own, 0, (weight) => natural += weight);
  return natural > 0 ? [{ own: other, other: own, share: natural / naturalAreaOf(other), gap, isOpen }] : [];
}

export function facePatches(pairs: readonly FacePair[]): TiePatch[] {
  return [...Map.groupBy(pairs, ({ own }) => own)].map(([own, group]) => {
    const { shape, nodes, element } = own.tile;
    return {
      form: "face",
      tile: own,
      element,
      nodes,
      middles: shape.order === 1 ? [] : shape.edges.map(({ nodes: [a, b, middle] }) => [middle, a, b]),
      axis: own.normal,
      partners: group.map(({ other }) => other),
      cover: group.reduce((sum, { share }) => sum + share, 0),
      gapShare: Math.max(...group.map(({ gap, other }) => gap / other.tile.depth)),
      sample(visit): void {
        for (const { other } of group) {
          visitOverlap(
            own,
            other,
            degreeFor(own, other),
            (weight, here, there) =>
              visit(weight * own.area(here), here.functions.N, other, opposite(here, other, there), here.normal),
          );
        }
      },
      wholeIntegrals(): number[] {
        const integrals = nodes.map(() => 0);
        const { length } = own.tile.pieces[0];
        for (const { point: [r, s], weight } of (length === 2 ? lineRule : length === 3 ? triRule : quadRule)(5)) {
          const area = weight * own.area(POINT.moveTo(own, r, s));
          nodes.forEach((_, a) => integrals[a] += area * POINT.functions.N[a]);
        }
        return integrals;
      },
    };
  });
}

/** The degree that integrates the product of two faces' functions. Curved faces are cut finer, and match less well anyway. */
function degreeFor(own: PlacedTile, other: PlacedTile): number {
  if (own.tile.sense !== 0 || own.tile.pieces.length > 1 || other.tile.pieces.length > 1) return 6;
  if (isTwisted(own) || isTwisted(other)) return HIGH_DEGREE;
  return 2 * Math.max(degreeOf(own), degreeOf(other));
}

function degreeOf({ tile: { shape: { order }, nodes, pieces } }: PlacedTile): number {
  return pieces[0].length === 3 ? order : nodes.length === 9 ? 4 : order + 1;
}

function isTwisted({ corners: [[a, b, c, d]], tile }: PlacedTile): boolean {
  return d !== undefined && distance(add(a, c), add(b, d)) > 1e-9 * tile.size;
}

/** Moves a point of a tile to where it lies truly opposite another. Clipping takes curved edges as straight, and misses that. */
function opposite({ position: here, normal }: TilePoint, tile: PlacedTile, point: TilePoint): TilePoint {
  for (let iteration = 0; iteration < 2; iteration++) {
    const apart = subtract(here, point.position);
    const miss = addScaled(apart, normal, -dot(apart, normal));
    const byR = dot(miss, point.towardR);
    const byS = dot(miss, point.towardS);
    if (!(Math.abs(byR) + Math.abs(byS) > 1e-12)) break;
    point.moveTo(tile, point.r + byR, point.s + byS);
  }
  return point;
}
