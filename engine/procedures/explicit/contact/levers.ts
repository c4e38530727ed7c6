// Friction acts where two surfaces meet, which is off their nodes by a wall's thickness or by an overlap. Its moment goes to
// the nodes round each corner as forces that have no sum, so the angular momentum is kept.
import { cross, scale, type Vec3 } from "../../../base/vec3.ts";
import type { MovingSurface } from "./moving_surface.ts";
import type { NodeForces } from "./node_forces.ts";
import type { SurfaceCorner } from "./surface.ts";
import { addTo, inner, zeros } from "./vectors.ts";

/** The nodes round a corner, as a rigid body of equal weights. */
interface Lever {
  readonly nodes: readonly number[];
  stamp: number;
  /** From its centre to each node. */
  readonly arms: Vec3[];
  /** The rows of the inverse of its tensor of inertia, and a bound on that. */
  inverse: Vec3[];
  norm: number;
  /** A bound on the angle by which it turns, if no node moves by more than 1. */
  gain: number;
  spin: Vec3;
  couple: Vec3;
  stiffness: number;
}

const FORCE = zeros();

export class Levers {
  readonly #all: (Lever | undefined)[];
  readonly #used: Lever[] = [];
  #stamp = 0;

  constructor(readonly moving: MovingSurface) {
    this.#all = moving.surface.corners.map(() => undefined);
  }

  /** The angular velocity at a point that some corners interpolate, and the mean of their gains. */
  spinAt(corners: readonly SurfaceCorner[], weights: ArrayLike<number>, v: Float64Array): { spin: Vec3; gain: number } {
    const spin = zeros();
    let gain = 0;
    for (let a = 0; a < corners.length; a++) {
      const lever = this.#all[corners[a].index] ??= leverOf(corners[a]);
      if (lever.stamp !== this.#stamp) this.#place(lever, corners[a].members[0].face.tile.sense !== 0, v);
      addTo(spin, lever.spin, weights[a]);
      gain += Math.abs(weights[a]) * lever.gain;
    }
    return { spin, gain };
  }

  /** Adds a couple at a point whose spin has been read. */
  add(corners: readonly SurfaceCorner[], weights: ArrayLike<number>, couple: Vec3, stiffness: number): void {
    for (let a = 0; a < corners.length; a++) {
      const lever = this.#all[corners[a].index]!;
      addTo(lever.couple, couple, weights[a]);
      lever.stiffness += Math.abs(weights[a]) * stiffness;
    }
  }

  /** Hands the couples to the nodes, and ends the increment. */
  release(forces: NodeForces): void {
    for (const lever of this.#used) {
      const turn = times(lever.inverse, lever.couple);
      for (let k = 0; k < lever.nodes.length; k++) {
        const arm = lever.arms[k];
        FORCE[0] = turn[1] * arm[2] - turn[2] * arm[1];
        FORCE[1] = turn[2] * arm[0] - turn[0] * arm[2];
        FORCE[2] = turn[0] * arm[1] - turn[1] * arm[0];
        forces.add(lever.nodes[k], 1, FORCE, FORCE, lever.stiffness * lever.norm * Math.sqrt(inner(arm, arm)));
      }
    }
    this.#used.length = 0;
    this.#stamp++;
  }

  #place(lever: Lever, isPlane: boolean, v: Float64Array): void {
    const { x } = this.moving;
    const { nodes, arms } = lever;
    for (let i = 0; i < 3; i++) {
      let sum = 0;
      for (let k = 0; k < nodes.length; k++) sum += x[3 * nodes[k] + i];
      for (let k = 0; k < nodes.length; k++) arms[k][i] = x[3 * nodes[k] + i] - sum / nodes.length;
    }
    const momentum = zeros();
    const rows = [zeros(), zeros(), zeros()];
    let lengths = 0;
    for (let k = 0; k < nodes.length; k++) {
      const arm = arms[k];
      const at = 3 * nodes[k];
      const squared = inner(arm, arm);
      momentum[0] += arm[1] * v[at + 2] - arm[2] * v[at + 1];
      momentum[1] += arm[2] * v[at] - arm[0] * v[at + 2];
      momentum[2] += arm[0] * v[at + 1] - arm[1] * v[at];
      lengths += Math.sqrt(squared);
      for (let i = 0; i < 3; i++) {
        addTo(rows[i], arm, -arm[i]);
        rows[i][i] += squared;
      }
    }
    lever.inverse = isPlane ? [zeros(), zeros(), [-0, -0, 1 / rows[2][2]]] : inverseOf(rows);
    lever.norm = Math.sqrt(lever.inverse.reduce((sum, row) => sum + inner(row, row), 0));
    lever.gain = lever.norm * lengths;
    lever.spin = times(lever.inverse, momentum);
    lever.couple = zeros();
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
    arms: nodes.map(zeros),
    inverse: [],
    norm: 0,
    gain: 0,
    spin: zeros(),
    couple: zeros(),
    stiffness: 0,
  };
}

/** Of a symmetric matrix. */
function inverseOf([a, b, c]: Vec3[]): Vec3[] {
  const first = cross(b, c);
  const factor = 1 / inner(a, first);
  return [scale(first, factor), scale(cross(c, a), factor), scale(cross(a, b), factor)];
}

function times(rows: Vec3[], v: Vec3): Vec3 {
  return [inner(rows[0], v), inner(rows[1], v), inner(rows[2], v)];
}
