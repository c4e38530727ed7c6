// The edge of a wall, as a line and as the cut face through its thickness.
import { add, addScaled, distance, dot, norm, scale, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import type { Shape } from "../../../elements/shapes.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { BOTTOM_FACE, edgeKey } from "../../../model/topology.ts";
import { fillerOf } from "../../mortar/face_functions.ts";
import { PlacedTile, TilePoint } from "../../mortar/placed_tile.ts";
import { Tile } from "../../mortar/tile.ts";
import { facePatches, pairFaces } from "./face_pairs.ts";
import type { TiePatch, TieReach } from "./patch.ts";

const POINT = new TilePoint();

/** A place along it is a number from −1 to 1. */
export class TileEdge {
  /** The places of its nodes among the tile's: the corners, and then any mid-side node. */
  readonly locals: readonly number[];
  readonly nodes: readonly number[];
  readonly ends: readonly Vec3[];
  readonly shape: Shape;
  /** Its points are centre + t · along + t² · bow. */
  readonly #centre: Vec3;
  readonly #along: Vec3;
  readonly #bow: Vec3;

  constructor(readonly face: PlacedTile, side: number) {
    const { nodes, shape } = face.tile.shape.edges[side];
    const [a, b, middle = scale(add(a, b), 1 / 2)] = nodes.map((local) => vec3At(face.x, local));
    this.locals = nodes;
    this.shape = shape;
    this.nodes = nodes.map((local) => face.tile.nodes[local]);
    this.ends = [a, b];
    this.#centre = middle;
    this.#along = scale(subtract(b, a), 1 / 2);
    this.#bow = subtract(scale(add(a, b), 1 / 2), middle);
  }

  get key(): number {
    return edgeKey(this.nodes[0], this.nodes[1]);
  }

  get isCurved(): boolean {
    return norm(this.#bow) > 1e-3 * norm(this.#along);
  }

  positionAt(t: number): Vec3 {
    return addScaled(addScaled(this.#centre, this.#along, t), this.#bow, t * t);
  }

  tangentAt(t: number): Vec3 {
    return addScaled(this.#along, this.#bow, 2 * t);
  }

  /** The place nearest a point. */
  footOf(point: Vec3): number {
    let t = 0;
    for (let iteration = 0, step = 1; iteration < 30 && Math.abs(step) > 1e-14; iteration++) {
      const tangent = this.tangentAt(t);
      step =
        Math.max(-1, Math.min(1, t + dot(subtract(point, this.positionAt(t)), tangent) / dot(tangent, tangent) || 0)) -
        t;
      t += step;
    }
    return t;
  }

  /** Moves a point of the tile to a place on this edge. */
  move(point: TilePoint, t: number): TilePoint {
    const [a, b] = this.locals.map((local) => this.face.tile.shape.nodes[local]);
    return point.moveTo(this.face, (a[0] + b[0] + t * (b[0] - a[0])) / 2, (a[1] + b[1] + t * (b[1] - a[1])) / 2);
  }

  /** From each of its nodes to the wall's bottom, and then from each to its top. */
  arms(mesh: Mesh): Vec3[] {
    const { tile } = this.face;
    const sides = [new Tile(mesh, tile.face + BOTTOM_FACE), tile];
    return sides.flatMap(({ lifts }, isTop) =>
      this.locals.map((local, a) => scale(this.move(POINT, [-1, 1, 0][a]).normal, (isTop ? 1 : -1) * lifts![local]))
    );
  }
}

export function edgesOfTile(face: PlacedTile): TileEdge[] {
  return face.tile.shape.edges.map((_, side) => new TileEdge(face, side));
}

export function middlesOf({ nodes }: TileEdge): TiePatch["middles"] {
  return nodes.length === 3 ? [[2, 0, 1]] : [];
}

/** The face that a solid wall would have at an edge. Its r runs along the edge, and its s from the bottom to the top. */
function cutAt(edge: TileEdge, arms: readonly Vec3[]): PlacedTile {
  const { nodes, shape, face: { tile } } = edge;
  const count = nodes.length;
  const fillLine = fillerOf(shape);
  const bounds = edge.isCurved ? [[-1, 0], [0, 1]] : [[-1, 1]];
  return new PlacedTile({
    ...tile,
    shape,
    nodes: [...nodes, ...nodes],
    rest: Float64Array.from(arms.flatMap((arm, k) => add(vec3At(tile.rest, edge.locals[k % count]), arm))),
    size: distance(edge.ends[0], edge.ends[1]),
    lifts: undefined,
    pieces: bounds.map(([from, to]): Vec3[] => [[from, -1, 0], [to, -1, 0], [to, 1, 0], [from, 1, 0]]),
    widthAt: () => 1,
    fill(out, r, s): void {
      const { N, byR, byS } = out;
      fillLine(out, r, 0);
      for (let k = 2 * count - 1; k >= 0; k--) {
        const sense = k < count ? -1 : 1;
        byS[k] = N[k % count] * sense / 2;
        byR[k] = byR[k % count] * (1 + sense * s) / 2;
        N[k] = N[k % count] * (1 + sense * s) / 2;
      }
    },
  });
}

/** The patches of the edges of shells that end on the faces of solids. */
export function cutPatches(
  mesh: Mesh,
  edges: readonly TileEdge[],
  solids: readonly PlacedTile[],
  reach: TieReach,
): Map<TileEdge, TiePatch> {
  const cuts = new Map(edges.map((edge) => {
    const arms = edge.arms(mesh);
    return [cutAt(edge, arms), { edge, arms }];
  }));
  const pairs = pairFaces([...cuts.keys()], solids, reach, true).filter(({ own, other }) =>
    leaves(cuts.get(own)!.edge, other)
  );
  return new Map([...Map.groupBy(pairs, ({ own }) => own)].map(([cut, group]) => {
    const { edge, arms } = cuts.get(cut)!;
    const [patch] = facePatches(group);
    return [edge, { ...patch, form: "cut", nodes: edge.nodes, middles: middlesOf(edge), arms, axis: edge.face.normal }];
  }));
}

/** Whether a wall goes from its edge away from a solid's face. */
function leaves(edge: TileEdge, face: PlacedTile): boolean {
  return dot(subtract(edge.face.centre, edge.positionAt(0)), face.normal) > 0;
}
