// The faces of a contact at one state, with the searches among them.
import { BoxTree } from "../../base/box_tree.ts";
import { dot, norm, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import { PlacedTile, type TilePoint } from "../mortar/placed_tile.ts";
import type { ContactSurface, SurfaceTile } from "./surface.ts";

export class PlacedSurface {
  /** As `ContactSurface.normalsAt` gives them. */
  readonly normals: Float64Array;
  readonly #placed: Map<SurfaceTile, PlacedTile>;
  readonly #tree: BoxTree;

  /** Without `displacements` the faces are at rest. */
  constructor(readonly surface: ContactSurface, readonly displacements?: Float64Array) {
    const placed = surface.tiles.map(({ tile }) => new PlacedTile(tile, displacements));
    const boxes = new Float64Array(6 * placed.length);
    placed.forEach(({ x, tile, radius }, place) => {
      // A quadratic face may bulge beyond its nodes.
      const margin = (tile.shape.order - 1) * radius / 4 + Math.max(0, ...tile.lifts ?? []);
      boxes.set([Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity], 6 * place);
      x.forEach((coordinate, k) => {
        const at = 6 * place + k % 3;
        boxes[at] = Math.min(boxes[at], coordinate - margin);
        boxes[at + 3] = Math.max(boxes[at + 3], coordinate + margin);
      });
    });
    this.#placed = new Map(surface.tiles.map((tile, place) => [tile, placed[place]]));
    this.#tree = new BoxTree(boxes);
    this.normals = surface.normalsAt(placed);
  }

  of(tile: SurfaceTile): PlacedTile {
    return this.#placed.get(tile)!;
  }

  positionOf(node: number): Vec3 {
    return this.surface.mesh.position(node).map((X, i) => X + (this.displacements?.[3 * node + i] ?? 0)) as Vec3;
  }

  near(point: Vec3, reach: number): SurfaceTile[] {
    return this.#tree.near(point, reach).map((place) => this.surface.tiles[place]);
  }

  /** The tiles that may come within `radius` of a line without ends. */
  along(point: Vec3, direction: Vec3, radius: number): SurfaceTile[] {
    return this.#tree.where((boxes, at) => {
      let from = -Infinity;
      let to = Infinity;
      for (let i = 0; i < 3; i++) {
        const low = (boxes[at + i] - radius - point[i]) / direction[i];
        const high = (boxes[at + i + 3] + radius - point[i]) / direction[i];
        from = Math.max(from, Math.min(low, high));
        to = Math.min(to, Math.max(low, high));
      }
      return !(from > to) && from < Infinity && to > -Infinity;
    }).map((place) => this.surface.tiles[place]);
  }
}

/** How far a place, whose own face lies `lift` beyond it, is in front of a point of a tile. */
export function gapTo(place: Vec3, lift: number, { position, normal, lift: own }: TilePoint): number {
  return normal[0] * (place[0] - position[0]) + normal[1] * (place[1] - position[1]) +
    normal[2] * (place[2] - position[2]) - lift - own;
}

/** The part along `direction` of a motion of the nodes, at a point of a tile. */
export function motionAlong(
  direction: Vec3,
  motion: Float64Array,
  nodes: readonly number[],
  N: ArrayLike<number>,
): number {
  return nodes.reduce(
    (sum, node, a) => sum + N[a] * dot(direction, [motion[3 * node], motion[3 * node + 1], motion[3 * node + 2]]),
    0,
  );
}

/**
 * How deep one face may lie behind another and still count as pressed into it. The far side of a part lies deeper. Within one
 * body the near side is no deeper than rounding and the mesh explain.
 */
export function deepestOverlap(a: SurfaceTile, b: SurfaceTile): number {
  return (a.body === b.body ? 0.4 : 0.9) * Math.min(a.tile.depth, b.tile.depth);
}

/** The greatest length among the displacements of a mesh's nodes. */
export function largestMotion({ nodeCount }: Mesh, motion: Float64Array): number {
  let largest = 0;
  for (let node = 0; node < nodeCount; node++) largest = Math.max(largest, norm(vec3At(motion, node)));
  return largest;
}
