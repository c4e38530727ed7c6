// A tile where its nodes now are, and a point on it.
import { distance, type Vec3, vec3At } from "../../base/vec3.ts";
import { blankFunctions, type FaceFunctions } from "./face_functions.ts";
import type { Tile } from "./tile.ts";

/** It is moved from place to place, and allocates nothing. Its vectors are overwritten by each move. */
export class TilePoint {
  readonly functions: FaceFunctions = blankFunctions();
  /** In the surface of the nodes. The face of a wall lies `lift` in front of it. */
  readonly position: Vec3 = [0, 0, 0];
  readonly alongR: Vec3 = [0, 0, 0];
  readonly alongS: Vec3 = [0, 0, 0];
  /** A unit vector, out of the element. */
  readonly normal: Vec3 = [0, 0, 0];
  /** The gradients of r and of s within the surface. */
  readonly towardR: Vec3 = [0, 0, 0];
  readonly towardS: Vec3 = [0, 0, 0];
  r = 0;
  s = 0;
  lift = 0;
  /** The length of alongR × alongS. */
  jacobian = 0;

  /** `x` holds the positions of the tile's nodes. */
  moveTo({ tile, x }: { readonly tile: Tile; readonly x: Float64Array }, r: number, s: number): this {
    const { position, alongR, alongS, normal, towardR, towardS, functions: { N, byR, byS } } = this;
    const count = tile.nodes.length;
    tile.fill(this.functions, this.r = r, this.s = s);
    for (let i = 0; i < 3; i++) {
      let offset = 0;
      let first = 0;
      let second = 0;
      for (let a = 1; a < count; a++) {
        const arm = x[3 * a + i] - x[i];
        offset += N[a] * arm;
        first += byR[a] * arm;
        second += byS[a] * arm;
      }
      position[i] = x[i] + offset;
      alongR[i] = first;
      alongS[i] = second;
    }
    if (tile.sense !== 0) alongS[2] = tile.sense;
    fillCross(normal, alongR, alongS, 1);
    this.jacobian = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (let i = 0; i < 3; i++) normal[i] /= this.jacobian;
    fillCross(towardR, alongS, normal, 1 / this.jacobian);
    fillCross(towardS, normal, alongR, 1 / this.jacobian);
    this.lift = 0;
    for (let a = 0; tile.lifts && a < count; a++) this.lift += N[a] * tile.lifts[a];
    return this;
  }

  /** The derivative of the function of node `a` along a vector. Only the vector's part within the surface counts. */
  slopeAlong(a: number, v: Vec3): number {
    const { towardR, towardS, functions: { byR, byS } } = this;
    return byR[a] * (towardR[0] * v[0] + towardR[1] * v[1] + towardR[2] * v[2]) +
      byS[a] * (towardS[0] * v[0] + towardS[1] * v[1] + towardS[2] * v[2]);
  }
}

function fillCross(out: Vec3, a: Vec3, b: Vec3, factor: number): void {
  out[0] = factor * (a[1] * b[2] - a[2] * b[1]);
  out[1] = factor * (a[2] * b[0] - a[0] * b[2]);
  out[2] = factor * (a[0] * b[1] - a[1] * b[0]);
}

const SCRATCH = new TilePoint();

export class PlacedTile {
  /** x, y, z of each node. */
  readonly x: Float64Array;
  readonly centre: Vec3;
  readonly normal: Vec3;
  /** No node lies further than this from the centre. */
  readonly radius: number;
  readonly #atRest: { tile: Tile; x: Float64Array };
  #corners?: Vec3[][];

  /** `displacements` starts with three numbers for each node of the mesh. Without it the tile is at rest. */
  constructor(readonly tile: Tile, displacements?: Float64Array) {
    const { nodes, rest, shape: { centre } } = tile;
    const x = this.x = displacements ? rest.map((X, k) => X + displacements[3 * nodes[k / 3 | 0] + k % 3]) : rest;
    SCRATCH.moveTo(this, centre[0], centre[1]);
    this.centre = [...SCRATCH.position];
    this.normal = [...SCRATCH.normal];
    this.radius = nodes.reduce((most, _, a) => Math.max(most, distance(vec3At(x, a), this.centre)), 0);
    this.#atRest = { tile, x: rest };
  }

  /** For each of the tile's pieces, where its corners lie. */
  get corners(): readonly Vec3[][] {
    return this.#corners ??= this.tile.pieces.map((piece) =>
      piece.map(([r, s]): Vec3 => [...SCRATCH.moveTo(this, r, s).position])
    );
  }

  /** The area at rest for a unit of natural area, at a point of this tile. That of a ring is for the whole ring. */
  restArea(point: TilePoint): number {
    const atRest = this.x === this.tile.rest ? point : SCRATCH.moveTo(this.#atRest, point.r, point.s);
    return atRest.jacobian * this.tile.widthAt(atRest.functions.N, atRest.position);
  }

  /** As `restArea`, where the tile now is. A plate keeps its thickness. */
  area({ jacobian, functions: { N }, position }: TilePoint): number {
    return jacobian * this.tile.widthAt(N, position);
  }

  /**
   * Moves `point` to the foot of a position on this tile, or on its continuation. It gives how far that lies outside the
   * tile, as a share of the tile's width; Infinity if it finds no foot nearby.
   */
  project(point: TilePoint, [x, y, z]: Vec3): number {
    const { centre, figure } = this.tile.shape;
    let r = centre[0];
    let s = centre[1];
    for (let iteration = 0; iteration < 20; iteration++) {
      const { position: p, towardR, towardS } = point.moveTo(this, r, s);
      const byR = towardR[0] * (x - p[0]) + towardR[1] * (y - p[1]) + towardR[2] * (z - p[2]);
      const byS = figure === "line" ? 0 : towardS[0] * (x - p[0]) + towardS[1] * (y - p[1]) + towardS[2] * (z - p[2]);
      const outside = figure === "tri" ? Math.max(-r, -s, r + s - 1) : (Math.max(Math.abs(r), Math.abs(s)) - 1) / 2;
      if (Math.abs(byR) + Math.abs(byS) < 1e-10) return Math.max(0, outside);
      if (!(outside < 1)) break;
      r += byR;
      s += byS;
    }
    return Infinity;
  }
}
