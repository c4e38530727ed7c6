// What a tie is made of: small pieces of one side, each with the faces of the other side that cover it.
import { BoxTree } from "../../../base/box_tree.ts";
import type { Vec3 } from "../../../base/vec3.ts";
import type { PlacedTile, TilePoint } from "../../mortar/placed_tile.ts";

/** `N` holds the patch's functions at a point, and `other` is the point opposite, on the partner. `area` is its weight. */
export type PatchVisitor = (
  area: number,
  N: ArrayLike<number>,
  partner: PlacedTile,
  other: TilePoint,
  normal?: Vec3,
) => void;

/** A face, a wall's edge, the cut face at such an edge, or a node. */
export interface TiePatch {
  readonly form: "face" | "cut" | "edge" | "node";
  /** −1 for a node. */
  readonly element: number;
  /** The face that it is, or is an edge of. */
  readonly tile?: PlacedTile;
  readonly nodes: readonly number[];
  /** Each mid-side node and the corners beside it, by their places in `nodes`. */
  readonly middles: readonly (readonly [number, number, number])[];
  /** Of a cut: it has a function for each node at the wall's bottom, and then one for each at its top. These lead there. */
  readonly arms?: readonly Vec3[];
  /** The normal of a face, the wall's normal at a cut, and the direction of an edge. */
  readonly axis?: Vec3;
  readonly partners: readonly PlacedTile[];
  /** The share of it that the partners cover. */
  readonly cover: number;
  /** Of a face: the widest gap to a partner, as a share of that one's depth. */
  readonly gapShare?: number;
  /** Integrates over that part. */
  sample(visit: PatchVisitor): void;
  /** The integral of each function over all of it. */
  wholeIntegrals(): number[];
}

export interface FacePair {
  readonly own: PlacedTile;
  readonly other: PlacedTile;
  /** The share of `own` that `other` covers. */
  readonly share: number;
  /** The mean gap between their materials, or the depth of their overlap. */
  readonly gap: number;
  /** False for an overlap. */
  readonly isOpen: boolean;
}

/** Patches that share their multipliers. */
export interface Seam {
  readonly patches: readonly TiePatch[];
  /** The same seam as seen from its other side, if that is possible. */
  readonly reversed?: () => Seam;
  /** Of a seam of faces: those that lie opposite each other. */
  readonly pairs?: readonly FacePair[];
}

/** How far apart two things may be, from the distance that suits their sizes. */
export type TieReach = (suitable: number) => number;

/** By default a tie spans this share of the larger face. That covers the sag of facets that meet at 45°. */
export const DEFAULT_REACH = 0.1;

/** Even a gap of 0 spans this share of a face. */
export const LEAST_REACH = 1e-3;

export function isWall({ tile }: PlacedTile): boolean {
  return tile.lifts !== undefined;
}

/** How far a wall's material reaches from its nodes, on the side to which `height` points. It is 0 for a solid. */
export function reachOfWall({ tile: { lifts, depth } }: PlacedTile, height: number): number {
  if (!lifts) return 0;
  return Math.max(0, height > 0 ? Math.max(...lifts) : depth - Math.min(...lifts));
}

/** A box that holds a tile, and all that lies within its own part of a reach. */
export function boxOfTile(placed: PlacedTile, reach: TieReach): number[] {
  const { x, tile: { size, pieces } } = placed;
  const bulge = pieces.length > 1 ? size / 10 : 0;
  const margin = reach(DEFAULT_REACH * size) + LEAST_REACH * size + bulge +
    Math.max(reachOfWall(placed, 1), reachOfWall(placed, -1));
  const along = [0, 1, 2].map((i) => x.filter((_, k) => k % 3 === i));
  return [...along.map((own) => Math.min(...own) - margin), ...along.map((own) => Math.max(...own) + margin)];
}

export function treeOfTiles(tiles: readonly PlacedTile[], reach: TieReach): BoxTree {
  return new BoxTree(Float64Array.from(tiles.flatMap((tile) => boxOfTile(tile, reach))));
}
