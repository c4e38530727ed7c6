// Edges and nodes are tied to the nearest points of the other side.
import { type BoxTree, touching } from "../../../base/box_tree.ts";
import { addScaled, distance, dot, norm, normalize, subtract, type Vec3 } from "../../../base/vec3.ts";
import { lineRule } from "../../../elements/quadrature.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { type PlacedTile, TilePoint } from "../../mortar/placed_tile.ts";
import {
  boxOfTile,
  DEFAULT_REACH,
  LEAST_REACH,
  reachOfWall,
  type TiePatch,
  type TieReach,
  treeOfTiles,
} from "./patch.ts";
import { edgesOfTile, middlesOf, type TileEdge } from "./wall_edges.ts";

/** An edge whose nearest point lies further along it than this share of the distance overhangs its partner, or leaves it. */
const OVERHANG = 0.5;
/** Places and distances that differ by this share of a face are the same. */
const SAME = 1e-9;

/** A face, or only some of its edges. */
export interface Target {
  readonly face: PlacedTile;
  readonly edges: readonly TileEdge[];
  readonly isWhole: boolean;
}

const POINT = new TilePoint();

/** Moves `POINT` to the point of a target that is nearest a position. */
function moveNearest({ face, edges, isWhole }: Target, position: Vec3): TilePoint {
  if (isWhole && face.project(POINT, position) === 0) return POINT;
  const feet = edges.map((edge) => edge.footOf(position));
  const gaps = edges.map((edge, k) => distance(edge.positionAt(feet[k]), position));
  const nearest = gaps.indexOf(Math.min(...gaps));
  return edges[nearest].move(POINT, feet[nearest]);
}

/** The functions of some faces, by their nodes, at the point of them that is nearest a position. */
export function functionsNear(faces: readonly PlacedTile[], position: Vec3): Map<number, number> {
  const targets = faces.map((face) => ({ face, edges: edgesOfTile(face), isWhole: true }));
  const gaps = targets.map((target) => distance(moveNearest(target, position).position, position));
  const nearest = targets[gaps.indexOf(Math.min(...gaps))];
  const { N } = moveNearest(nearest, position).functions;
  return new Map(nearest.face.tile.nodes.map((node, a) => [node, N[a]]));
}

export class Targets {
  readonly #tree: BoxTree;

  constructor(readonly targets: readonly Target[], readonly reach: TieReach) {
    this.#tree = treeOfTiles(targets.map(({ face }) => face), reach);
  }

  nodePatch(mesh: Mesh, node: number): TiePatch | undefined {
    const position = mesh.position(node);
    const near = this.#tree.near(position).map((place) => this.targets[place])
      .filter(({ face }) => !face.tile.nodes.includes(node));
    const found = this.#nearest(near, position);
    if (found.length === 0) return undefined;
    return {
      form: "node",
      element: -1,
      nodes: [node],
      middles: [],
      partners: found.map(({ face }) => face),
      cover: 1,
      sample: (visit) =>
        found.forEach((target) => visit(1 / found.length, [1], target.face, moveNearest(target, position))),
      wholeIntegrals: () => [1],
    };
  }

  edgePatch(edge: TileEdge): TiePatch | undefined {
    const { face, nodes, shape } = edge;
    const near = this.#tree.where(touching(boxOfTile(face, this.reach))).map((place) => this.targets[place])
      .filter((target) => target.face.tile.element !== face.tile.element);
    const breaks = breaksAlong(edge, near);
    const spans = breaks.slice(1).map((to, k) => {
      const from = breaks[k];
      return { from, to, found: this.#nearest(near, edge.positionAt((from + to) / 2), edge, (from + to) / 2) };
    }).filter(({ found }) => found.length > 0);
    if (spans.length === 0) return undefined;
    // With the thickness as a weight, walls that differ in it pass a uniform stress together.
    const integrate = (from: number, to: number, visit: (area: number, N: Float64Array, t: number) => void): void => {
      for (const { point: [r], weight } of lineRule(7)) {
        const t = (from + to + r * (to - from)) / 2;
        visit(weight * (to - from) / 2 * norm(edge.tangentAt(t)) * face.tile.depth, shape.values([t, 0, 0]), t);
      }
    };
    return {
      form: "edge",
      tile: face,
      element: face.tile.element,
      nodes,
      middles: middlesOf(edge),
      axis: normalize(edge.tangentAt(0)),
      partners: [...new Set(spans.flatMap(({ found }) => found.map(({ face }) => face)))],
      cover: spans.reduce((sum, { from, to }) => sum + (to - from) / 2, 0),
      sample(visit): void {
        for (const { from, to, found } of spans) {
          integrate(from, to, (area, N, t) => {
            for (const target of found) {
              visit(area / found.length, N, target.face, moveNearest(target, edge.positionAt(t)));
            }
          });
        }
      },
      wholeIntegrals(): number[] {
        const integrals = nodes.map(() => 0);
        integrate(-1, 1, (area, N) => nodes.forEach((_, a) => integrals[a] += area * N[a]));
        return integrals;
      },
    };
  }

  /** Those that are nearest a position, if they are within reach. It may be the place `t` of an edge. */
  #nearest(near: readonly Target[], position: Vec3, edge?: TileEdge, t = 0): Target[] {
    const offsets = near.map((target) => subtract(position, moveNearest(target, position).position));
    const least = offsets.reduce((least, offset) => Math.min(least, norm(offset)), Infinity);
    return near.filter(({ face }, k) => {
      const { size } = face.tile;
      if (norm(offsets[k]) > least + SAME * size) return false;
      if (edge && Math.abs(dot(offsets[k], normalize(edge.tangentAt(t)))) > OVERHANG * least + SAME * size) {
        return false;
      }
      const walls = edge ? [face, edge.face] : [face];
      // A wall's material reaches only along its normal.
      const rest = walls.reduce((offset, wall, isOwn) => {
        const height = dot(offset, wall.normal);
        return addScaled(
          offset,
          wall.normal,
          -Math.sign(height) * Math.min(Math.abs(height), reachOfWall(wall, isOwn ? -height : height)),
        );
      }, offsets[k]);
      const suitable = edge
        ? Math.min(DEFAULT_REACH * Math.max(size, edge.face.tile.size), widthBehind(edge) / 2)
        : DEFAULT_REACH * size;
      return norm(rest) <= this.reach(suitable) + LEAST_REACH * Math.min(size, edge?.face.tile.size ?? size);
    });
  }
}

/** About how far an element reaches from one of its edges. */
function widthBehind(edge: TileEdge): number {
  const { centre } = edge.face;
  return 2 * distance(centre, edge.positionAt(edge.footOf(centre)));
}

/** The places along an edge, ascending, between which its nearest points stay within one target. */
function breaksAlong(edge: TileEdge, near: readonly Target[]): number[] {
  const [start, end] = edge.ends;
  const direction = normalize(subtract(end, start));
  const across = (v: Vec3): Vec3 => addScaled(v, direction, -dot(v, direction));
  const places = near.flatMap(({ edges }) => edges).flatMap((other) => {
    const [a, b] = other.ends;
    const along = across(subtract(b, a));
    const share = -dot(across(subtract(a, start)), along) / dot(along, along);
    const crosses = norm(along) > 1e-6 * distance(a, b) && share > 0 && share < 1;
    return [a, b, ...crosses ? [other.positionAt(2 * share - 1)] : []].map((point) => edge.footOf(point));
  });
  const inner = places.filter((t) => Math.abs(t) < 1 - SAME).sort((a, b) => a - b);
  return [-1, ...inner.filter((t, k) => k === 0 || t - inner[k - 1] > SAME), 1];
}
