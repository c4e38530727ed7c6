import { addScaled, cross, distance, dot, normalize, subtract, type Vec3 } from "../../base/vec3.ts";
import { matrixTimes, product, timesMatrix, transposed, zeros } from "../../linalg/dense.ts";
import type { IsotropicMaterial } from "../../materials/material.ts";
import { mirrorUpper } from "../elasticity.ts";
import type { SectionBase } from "../formulation.ts";
import type { Profile, SectionProperties } from "./profiles.ts";
import { releasedDofs, releasedFlexibility } from "./releases.ts";
import { BEAM_SIZE, pointsAlong, type SectionState, Timoshenko } from "./timoshenko.ts";

export interface BeamSection extends SectionBase {
  readonly kind: "beam";
  readonly material: IsotropicMaterial;
  readonly profile: Profile;
  readonly properties: SectionProperties;
  /** A unit vector toward which local z points. */
  readonly up: Vec3;
  /** A truss carries only a force along its axis. Its ends are released, and its profile is a round bar of its area. */
  readonly isTruss?: boolean;
}

/** Force and moment per unit length at a distance from the first node, in the beam's own axes. */
export interface LineLoad {
  (s: number): number[];
  /** The rate at which each of a section's six motions changes along the beam with no force, as under a temperature. */
  readonly freeStrain?: (s: number) => number[];
  /** Forces and moments at single places. */
  readonly points?: readonly { readonly s: number; readonly load: number[] }[];
}

/** Loads are integrated exactly up to degree 6. */
export const LOAD_RULE_DEGREE = 9;

/** A beam2 element in space. Its nodal vectors hold ux, uy, uz, rx, ry, rz per node, in global axes. */
export class Beam {
  readonly length: number;
  /** Local x, y and z. */
  readonly axes: [Vec3, Vec3, Vec3];
  readonly local: Timoshenko;
  readonly #stiffness: number[];
  /** Gives the motion of the element's own ends, in its own axes, from that of its nodes. A release parts the two. */
  readonly #ends = zeros(BEAM_SIZE * BEAM_SIZE);
  readonly #flexibility?: number[];

  /** `released` is the mask of the released freedoms (see releases.ts). */
  constructor(readonly start: Vec3, end: Vec3, readonly section: BeamSection, readonly released = 0) {
    const x = normalize(subtract(end, start));
    const z = normalize(addScaled(section.up, x, -dot(section.up, x)));
    this.length = distance(start, end);
    this.axes = [x, cross(z, x), z];
    this.local = new Timoshenko(this.length, section.properties, section.material);
    this.#stiffness = this.local.stiffness();
    for (let row = 0; row < BEAM_SIZE; row++) {
      for (let i = 0; i < 3; i++) this.#ends[BEAM_SIZE * row + row - row % 3 + i] = this.axes[row % 3][i];
    }
    if (released === 0) return;
    // A released freedom takes the value at which it carries no force.
    for (const row of releasedDofs(released)) this.#ends.fill(0, BEAM_SIZE * row, BEAM_SIZE * (row + 1));
    this.#flexibility = releasedFlexibility(this.#stiffness, released);
    const relaxation = product(this.#flexibility, product(this.#stiffness, this.#ends, BEAM_SIZE), BEAM_SIZE);
    relaxation.forEach((value, at) => this.#ends[at] -= value);
  }

  /** The stiffness matrix in global axes, 12 × 12 and row-major. */
  stiffness(): Float64Array {
    return this.onNodes(this.#stiffness);
  }

  /** The consistent mass matrix, with rotary inertia: 12 × 12, row-major. */
  mass(density: number): Float64Array {
    return this.onNodes(this.local.mass(density, this.inertias()));
  }

  /** Per unit length and density, the inertia of each of a section's six motions. */
  inertias(): number[] {
    return this.local.inertias().map((inertia, dof) => this.section.isTruss && dof >= 3 ? 0 : inertia);
  }

  /** Takes a symmetric matrix over the element's own ends and axes to its nodes. */
  onNodes(matrix: ArrayLike<number>): Float64Array {
    const global = product(transposed(this.#ends, BEAM_SIZE), product(matrix, this.#ends, BEAM_SIZE), BEAM_SIZE);
    mirrorUpper(global, BEAM_SIZE);
    return global;
  }

  position(s: number): Vec3 {
    return addScaled(this.start, this.axes[0], s);
  }

  toLocal(vector: Vec3): Vec3 {
    const [x, y, z] = this.axes;
    return [dot(x, vector), dot(y, vector), dot(z, vector)];
  }

  toGlobal(vector: Vec3): Vec3 {
    return this.axes.reduce((sum, axis, i) => addScaled(sum, axis, vector[i]), [0, 0, 0]);
  }

  /** The nodal forces and moments that do the same work as a load. */
  nodalLoads(load: LineLoad): number[] {
    return timesMatrix(this.#endLoads(load), this.#ends);
  }

  #endLoads(load: LineLoad): number[] {
    const sum = zeros(BEAM_SIZE);
    for (const [s, weight] of pointsAlong(this.length, LOAD_RULE_DEGREE)) {
      timesMatrix(load(s), this.local.interpolation(s)).forEach((value, dof) => sum[dof] += weight * value);
    }
    for (const point of load.points ?? []) {
      timesMatrix(point.load, this.local.interpolation(point.s)).forEach((value, dof) => sum[dof] += value);
    }
    if (load.freeStrain) this.#addFreeStrainLoads(sum, load.freeStrain);
    return sum;
  }

  /** A free strain loads the ends as the motion that it would give the far end does, with the near end held. */
  #addFreeStrainLoads(endLoads: number[], freeStrain: (s: number) => number[]): void {
    const far = { motion: zeros(6), forces: zeros(6) };
    this.#addFreeMotion(far, freeStrain, this.length);
    matrixTimes(this.#stiffness, [...zeros(6), ...far.motion]).forEach((value, dof) => endLoads[dof] += value);
  }

  /** Adds the motion that the free strain between the first node and `s` gives to the section there. */
  #addFreeMotion(state: SectionState, freeStrain: (s: number) => number[], s: number): void {
    for (const [t, weight] of pointsAlong(s, LOAD_RULE_DEGREE)) {
      this.local.addCarried(state, { motion: freeStrain(t).map((rate) => weight * rate), forces: zeros(6) }, s - t);
    }
  }

  /** The load that the beam's inertia puts on it at the peak of a vibration with nodal amplitudes `u`. */
  inertiaLoad(u: ArrayLike<number>, density: number, omegaSquared: number): LineLoad {
    const ends = matrixTimes(this.#ends, u);
    const inertias = this.inertias();
    return (s) =>
      matrixTimes(this.local.interpolation(s), ends)
        .map((motion, dof) => omegaSquared * density * inertias[dof] * motion);
  }

  strainEnergy(u: ArrayLike<number>, load?: LineLoad): number {
    const sectionAt = this.sections(u, load);
    return this.pointsBetween(load, load ? LOAD_RULE_DEGREE : 2)
      .reduce((energy, [s, weight]) => energy + weight * this.local.strainEnergy(sectionAt(s).forces), 0);
  }

  /** Gauss points in each stretch between the places at which a load is concentrated. */
  pointsBetween(load: LineLoad | undefined, degree: number): [number, number][] {
    if (!load?.points) return pointsAlong(this.length, degree);
    const ends = [0, ...load.points.map(({ s }) => s).sort((a, b) => a - b), this.length];
    return ends.slice(1).flatMap((end, k) =>
      pointsAlong(end - ends[k], degree).map(([s, weight]): [number, number] => [ends[k] + s, weight])
    );
  }

  /**
   * Gives the state of the section at any distance from the first node, in the beam's axes, by integrating along it.
   */
  sections(u: ArrayLike<number>, applied?: LineLoad): (s: number) => SectionState {
    const load = applied && this.section.isTruss ? alongAxis(applied) : applied;
    const ends = matrixTimes(this.#ends, u);
    const endLoads = load ? this.#endLoads(load) : zeros(BEAM_SIZE);
    if (this.#flexibility) matrixTimes(this.#flexibility, endLoads).forEach((value, dof) => ends[dof] += value);
    const forces = matrixTimes(this.#stiffness, ends).map((force, dof) => endLoads[dof] - force);
    const still = zeros(6);
    return (s) => {
      const state = { motion: zeros(6), forces: zeros(6) };
      this.local.addCarried(state, { motion: ends, forces }, s);
      if (!load || s === 0) return state;
      for (const [t, weight] of pointsAlong(s, LOAD_RULE_DEGREE)) {
        this.local.addCarried(state, { motion: still, forces: load(t).map((value) => -weight * value) }, s - t);
      }
      for (const point of load.points ?? []) {
        if (point.s < s) {
          this.local.addCarried(state, {
            motion: still,
            forces: point.load.map((value) => -value),
          }, s - point.s);
        }
      }
      if (load.freeStrain) this.#addFreeMotion(state, load.freeStrain, s);
      return state;
    };
  }
}

/** The part of a load that a truss feels. The rest goes straight to its nodes. */
function alongAxis(load: LineLoad): LineLoad {
  const axial = ([first]: number[]): number[] => [first, 0, 0, 0, 0, 0];
  return Object.assign((s: number) => axial(load(s)), {
    freeStrain: load.freeStrain && ((s: number): number[] => axial(load.freeStrain!(s))),
    points: load.points?.map((point) => ({ ...point, load: axial(point.load) })),
  });
}
