// A contact's surface where its nodes now are. Its normals are interpolated, so they turn smoothly from face to face.
import { square } from "../../../base/math.ts";
import { add, addScaled, norm, normalize, scale, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import { blankFunctions } from "../../../system/mortar/face_functions.ts";
import type { ContactFace, RimEdge, SensedSurface, Sensor, SensorPlace, SurfaceCorner } from "./surface.ts";
import { inner, zeros } from "./vectors.ts";

/** Newton's method ends at a step of this length in the natural coordinates. */
const CONVERGED = 1e-11;

const MAX_ITERATIONS = 12;

/** The point of a face whose normal runs through some position. */
export class Foot {
  face!: ContactFace;
  readonly functions = blankFunctions();
  readonly normal: Vec3 = zeros();
  r = 0;
  s = 0;
  /** How far the position lies in front of the surface of the nodes. */
  height = 0;
  /** How far the foot lies outside its face, as a share of the face's width. */
  outside = 0;

  /** How far this side of a wall lies in front of its nodes. */
  get lift(): number {
    const { lifts } = this.face.tile;
    let lift = 0;
    for (let a = 0; lifts && a < lifts.length; a++) lift += this.functions.N[a] * lifts[a];
    return lift;
  }
}

export class MovingSurface {
  /** x, y, z by the node's index in the mesh. */
  readonly x: Float64Array;
  /** Three numbers for each corner, and the area that they were scaled by. They are found on demand. */
  readonly #normals: Float64Array;
  readonly #measures: Float64Array;
  readonly #stamps: Int32Array;
  #stamp = 1;

  /** It starts at rest. */
  constructor(readonly surface: SensedSurface) {
    const { mesh, corners: { length } } = surface;
    this.x = mesh.coordinates.slice(0, 3 * mesh.nodeCount);
    this.#normals = new Float64Array(3 * length);
    this.#measures = new Float64Array(length);
    this.#stamps = new Int32Array(length);
  }

  moveTo(u: Float64Array): this {
    const { nodes, mesh: { coordinates } } = this.surface;
    for (let k = 0; k < nodes.length; k++) {
      for (let at = 3 * nodes[k], end = at + 3; at < end; at++) this.x[at] = coordinates[at] + u[at];
    }
    this.#stamp++;
    return this;
  }

  /** A number in proportion to the present area round a corner. */
  measureAt(corner: SurfaceCorner): number {
    return this.#measures[this.#normalAt(corner) / 3];
  }

  /** Returns the place of a corner's normal in `#normals`. */
  #normalAt(corner: SurfaceCorner): number {
    if (this.#stamps[corner.index] !== this.#stamp) this.#findNormal(corner);
    return 3 * corner.index;
  }

  #findNormal({ index, members, node }: SurfaceCorner): void {
    const { x } = this;
    const normals = this.#normals;
    const at = 3 * index;
    normals[at] = normals[at + 1] = normals[at + 2] = 0;
    for (const { face: { tile: { nodes, sense } }, functions: { byR, byS } } of members) {
      for (let i = 0; i < 3; i++) {
        let first = 0;
        let second = i === 2 ? sense : 0;
        for (let a = 0; a < nodes.length; a++) {
          const arm = x[3 * nodes[a] + i] - x[3 * node + i];
          first += byR[a] * arm;
          second += byS[a] * arm;
        }
        ALONG_R[i] = first;
        ALONG_S[i] = second;
      }
      normals[at] += ALONG_R[1] * ALONG_S[2] - ALONG_R[2] * ALONG_S[1];
      normals[at + 1] += ALONG_R[2] * ALONG_S[0] - ALONG_R[0] * ALONG_S[2];
      normals[at + 2] += ALONG_R[0] * ALONG_S[1] - ALONG_R[1] * ALONG_S[0];
    }
    const measure = this.#measures[index] = Math.sqrt(
      square(normals[at]) + square(normals[at + 1]) + square(normals[at + 2]),
    );
    for (let i = 0; measure > 0 && i < 3; i++) normals[at + i] /= measure;
    this.#stamps[index] = this.#stamp;
  }

  positionOf({ sensors: [sensor] }: SensorPlace): Vec3 {
    return interpolated(this.x, sensor.corners, sensor.N);
  }

  normalOf({ corners, N }: Sensor): Vec3 {
    const normal: Vec3 = zeros();
    for (let a = 0; a < N.length; a++) {
      if (N[a] === 0) continue;
      const at = this.#normalAt(corners[a]);
      for (let i = 0; i < 3; i++) normal[i] += N[a] * this.#normals[at + i];
    }
    return normal;
  }

  /** The mean of the normals at a face's nodes. */
  meanNormalOf({ corners }: ContactFace): Vec3 {
    return normalize(corners.map((corner) => vec3At(this.#normals, this.#normalAt(corner) / 3)).reduce(add));
  }

  centreOf({ tile: { nodes } }: ContactFace): Vec3 {
    return scale(nodes.map((node) => vec3At(this.x, node)).reduce(add), 1 / nodes.length);
  }

  /** The direction in which a tip points. */
  tipOf({ isBlade, rims, sensors }: SensorPlace): Vec3 | undefined {
    const directions = isBlade
      ? sensors.map((sensor) => this.normalOf(sensor))
      : rims?.map((rim) => this.awayFrom(rim));
    return directions && normalize(directions.reduce(add));
  }

  /** The direction within a face that leads out of it across an edge. */
  awayFrom({ face, ends }: RimEdge): Vec3 {
    const [start, end] = ends.map((node) => vec3At(this.x, node));
    const along = normalize(subtract(end, start));
    const outward = subtract(start, this.centreOf(face));
    return normalize(addScaled(outward, along, -inner(outward, along)));
  }

  /** Finds the foot of a position on a face or just beside it, starting from the natural point (r, s). Tells whether there is one. */
  project(foot: Foot, face: ContactFace, position: Vec3, r: number, s: number): boolean {
    const { x } = this;
    const normals = this.#normals;
    const { corners, tile: { fill, sense, shape: { figure } } } = face;
    const { N, byR, byS } = foot.functions;
    const { normal } = foot;
    for (let a = 0; a < corners.length; a++) this.#normalAt(corners[a]);
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      fill(foot.functions, r, s);
      for (let i = 0; i < 3; i++) {
        let arm = 0;
        let direction = 0;
        for (let a = 0; a < corners.length; a++) {
          arm += N[a] * (position[i] - x[3 * corners[a].node + i]);
          direction += N[a] * normals[3 * corners[a].index + i];
        }
        ARM[i] = arm;
        normal[i] = direction;
      }
      // The position lies in the surface that is offset along the normals by this factor.
      const offset = inner(ARM, normal) / inner(normal, normal);
      for (let i = 0; i < 3; i++) {
        let first = 0;
        let second = i === 2 ? sense : 0;
        for (let a = 0; a < corners.length; a++) {
          const own = x[3 * corners[a].node + i] - position[i] + offset * normals[3 * corners[a].index + i];
          first += byR[a] * own;
          second += byS[a] * own;
        }
        ALONG_R[i] = first;
        ALONG_S[i] = second;
      }
      const volume = tripleProduct(ALONG_R, ALONG_S, normal);
      const stepR = tripleProduct(ARM, ALONG_S, normal) / volume;
      const stepS = sense === 0 ? tripleProduct(ALONG_R, ARM, normal) / volume : 0;
      foot.outside = figure === "tri"
        ? excess(-r) + excess(-s) + excess(r + s - 1)
        : (excess(Math.abs(r) - 1) + excess(Math.abs(s) - 1)) / 2;
      if (!(volume > 0 && foot.outside < 1)) return false;
      if (
        Math.abs(stepR) + Math.abs(stepS) < CONVERGED ||
        iteration === MAX_ITERATIONS - 1 && Math.abs(stepR) + Math.abs(stepS) < 1e-6
      ) {
        const length = norm(normal);
        for (let i = 0; i < 3; i++) normal[i] /= length;
        foot.face = face;
        foot.r = r;
        foot.s = s;
        foot.height = offset * length;
        return true;
      }
      r += stepR;
      s += stepS;
    }
    return false;
  }
}

const ARM = zeros();
const ALONG_R = zeros();
const ALONG_S = zeros();

function excess(value: number): number {
  return value > 0 ? value : 0;
}

function tripleProduct(a: Vec3, b: Vec3, c: Vec3): number {
  return (a[1] * b[2] - a[2] * b[1]) * c[0] + (a[2] * b[0] - a[0] * b[2]) * c[1] + (a[0] * b[1] - a[1] * b[0]) * c[2];
}

/** Interpolates a vector of the nodes by some functions of some corners. */
export function interpolated(vector: Float64Array, corners: readonly SurfaceCorner[], N: ArrayLike<number>): Vec3 {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let a = 0; a < corners.length; a++) {
    const at = 3 * corners[a].node;
    x += N[a] * vector[at];
    y += N[a] * vector[at + 1];
    z += N[a] * vector[at + 2];
  }
  return [x, y, z];
}
