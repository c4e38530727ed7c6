// Friction acts where two surfaces meet, which is off their nodes by a wall's thickness or by an overlap. Its moment goes to
// the nodes round each corner as forces that have no sum, so the angular momentum is kept.
import { addAt, cross, dot, norm, scale, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import type { MovingSurface } from "./moving_surface.ts";
import type { NodeForces } from "./node_forces.ts";
import type { SurfaceCorner } from "./surface.ts";

/** The nodes round a corner, as a rigid body of equal weights. */
interface Lever {
  readonly nodes: readonly number[];
  stamp: number;
  readonly centre: Vec3;
  /** The rows of the inverse of its tensor of inertia, and a bound on that. */
  inverse: Vec3[];
  norm: number;
  /** A bound on the angle by which it turns, if no node moves by more than 1. */
  gain: number;
  spin: Vec3;
  couple: Vec3;
  stiffness: number;
}

export class Levers {
  readonly #all: (Lever | undefined)[];
  readonly #used: Lever[] = [];
  #stamp = 0;

  constructor(readonly moving: MovingSurface) {
    this.#all = moving.surface.corners.map(() => undefined);
  }

  /** The angular velocity at a point that some corners interpolate, and the mean of their gains. */
  spinAt(corners: readonly SurfaceCorner[], weights: ArrayLike<number>, v: Float64Array): { spin: Vec3; gain: number } {
    const spin: Vec3 = [0, 0, 0];
    let gain = 0;
    for (let a = 0; a < corners.length; a++) {
      const lever = this.#all[corners[a].index] ??= leverOf(corners[a]);
      if (lever.stamp !== this.#stamp) this.#place(lever, corners[a].members[0].face.tile.sense !== 0, v);
      addAt(spin, 0, lever.spin, weights[a]);
      gain += Math.abs(weights[a]) * lever.gain;
    }
    return { spin, gain };
  }

  /** Adds a couple at a point whose spin has been read. */
  add(corners: readonly SurfaceCorner[], weights: ArrayLike<number>, couple: Vec3, stiffness: number): void {
    for (let a = 0; a < corners.length; a++) {
      const lever = this.#all[corners[a].index]!;
      addAt(lever.couple, 0, couple, weights[a]);
      lever.stiffness += Math.abs(weights[a]) * stiffness;
    }
  }

  /** Hands the couples to the nodes, and ends the increment. */
  release(forces: NodeForces): void {
    for (const lever of this.#used) {
      const turn = times(lever.inverse, lever.couple);
      for (const node of lever.nodes) {
        const arm = subtract(vec3At(this.moving.x, node), lever.centre);
        forces.add(node, cross(turn, arm), 1, lever.stiffness * lever.norm * norm(arm));
      }
    }
    this.#used.length = 0;
    this.#stamp++;
  }

  #place(lever: Lever, isPlane: boolean, v: Float64Array): void {
    const { x } = this.moving;
    const { nodes, centre } = lever;
    centre.fill(0);
    for (const node of nodes) addAt(centre, 0, vec3At(x, node), 1 / nodes.length);
    const momentum: Vec3 = [0, 0, 0];
    const rows: Vec3[] = [[0, 0, 0], [0, 0, 0], [0, 0, 0]];
    let lengths = 0;
    for (const node of nodes) {
      const arm = subtract(vec3At(x, node), centre);
      const squared = dot(arm, arm);
      addAt(momentum, 0, cross(arm, vec3At(v, node)));
      lengths += Math.sqrt(squared);
      for (let i = 0; i < 3; i++) {
        addAt(rows[i], 0, arm, -arm[i]);
        rows[i][i] += squared;
      }
    }
    lever.inverse = isPlane ? [[0, 0, 0], [0, 0, 0], [0, 0, 1 / rows[2][2]]] : inverseOf(rows);
    lever.norm = Math.sqrt(lever.inverse.reduce((sum, row) => sum + dot(row, row), 0));
    lever.gain = lever.norm * lengths;
    lever.spin = times(lever.inverse, momentum);
    lever.couple = [0, 0, 0];
    lever.stiffness = 0;
    lever.stamp = this.#stamp;
    this.#used.push(lever);
  }
}

function leverOf({ members }: SurfaceCorner): Lever {
  const nodes = [...new Set(members.flatMap(({ face }) => face.tile.nodes))];
  return {
    nodes,
    stamp: -1,
    centre: [0, 0, 0],
    inverse: [],
    norm: 0,
    gain: 0,
    spin: [0, 0, 0],
    couple: [0, 0, 0],
    stiffness: 0,
  };
}

/** Of a symmetric matrix. */
function inverseOf([a, b, c]: Vec3[]): Vec3[] {
  const first = cross(b, c);
  const factor = 1 / dot(a, first);
  return [scale(first, factor), scale(cross(c, a), factor), scale(cross(a, b), factor)];
}

function times(rows: Vec3[], v: Vec3): Vec3 {
  return [dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)];
}
