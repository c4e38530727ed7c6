// A straight, uniform Timoshenko beam in its own axes. It is interpolated by its exact solution under end loads
// (Friedman and Kosmatka, Computers & Structures 47, 1993), so it cannot lock and is exact at its ends under any load.
// Vectors hold ux, uy, uz, rx, ry, rz per end; matrices are row-major.
import { square } from "../../base/math.ts";
import { zeros } from "../../linalg/dense.ts";
import type { IsotropicMaterial } from "../../materials/material.ts";
import { lineRule } from "../quadrature.ts";
import type { SectionConstants } from "./profiles.ts";

export const BEAM_SIZE = 12;

/** Bending in one plane: its deflection, its rotation, and the sign that makes the rotation a slope. */
interface BendingPlane {
  readonly deflection: number;
  readonly rotation: number;
  readonly sign: 1 | -1;
  readonly EI: number;
  readonly kGA: number;
}

/** Gauss points, as a distance in [0, length] and a weight. */
export function pointsAlong(length: number, degree: number): [number, number][] {
  return lineRule(degree).map(({ point: [r], weight }) => [(1 + r) * length / 2, weight * length / 2]);
}

export class Timoshenko {
  /** The uncoupled freedoms, stretch and twist, each with its rigidity. */
  readonly rods: [number, number][];
  readonly planes: BendingPlane[];

  constructor(
    readonly length: number,
    readonly constants: SectionConstants,
    { elastic: { E }, lame: { mu } }: IsotropicMaterial,
  ) {
    const { A, Iy, Iz, J, ky, kz } = constants;
    this.rods = [[0, E * A], [3, mu * J]];
    this.planes = [
      { deflection: 1, rotation: 5, sign: 1, EI: E * Iz, kGA: ky * mu * A },
      { deflection: 2, rotation: 4, sign: -1, EI: E * Iy, kGA: kz * mu * A },
    ];
  }

  /** Φ, the flexibility in shear over that in bending. */
  shearRatio({ EI, kGA }: BendingPlane): number {
    return 12 * EI / (kGA * this.length * this.length);
  }

  stiffness(): number[] {
    const L = this.length;
    const k = zeros(BEAM_SIZE * BEAM_SIZE);
    const addMode = (rigidity: number, dofs: number[], strain: number[]): void =>
      dofs.forEach((a, i) => dofs.forEach((b, j) => k[BEAM_SIZE * a + b] += rigidity * (strain[i] * strain[j])));
    for (const [dof, rigidity] of this.rods) addMode(rigidity / L, [dof, dof + 6], [-1, 1]);
    for (const plane of this.planes) {
      // Two modes of deformation: uniform bending, and bending in an S under a uniform shear force.
      const { deflection: v, rotation: r, sign, EI } = plane;
      addMode(EI / L, [r, r + 6], [-1, 1]);
      addMode(3 * EI / (L * (1 + this.shearRatio(plane))), [v, r, v + 6, r + 6], [2 / L, sign, -2 / L, sign]);
    }
    return k;
  }

  /** The 6 × 12 matrix that gives the motion of the section at distance `s` from that of the ends. */
  interpolation(s: number): number[] {
    const L = this.length;
    const x = s / L;
    const bulge = x * (1 - x);
    const N = zeros(6 * BEAM_SIZE);
    for (let dof = 0; dof < 6; dof++) {
      N[BEAM_SIZE * dof + dof] = 1 - x;
      N[BEAM_SIZE * dof + dof + 6] = x;
    }
    for (const plane of this.planes) {
      const { deflection: v, rotation: r, sign } = plane;
      const bending = bulge / (1 + this.shearRatio(plane));
      [v, r, v + 6, r + 6].forEach((dof, i) => {
        const uniform = [0, sign, 0, -sign][i];
        const inS = [2 / L, sign, -2 / L, sign][i];
        N[BEAM_SIZE * v + dof] += L / 2 * (bulge * uniform + bending * (1 - 2 * x) * inS);
        N[BEAM_SIZE * r + dof] -= sign * 3 * bending * inS;
      });
    }
    return N;
  }

  /** The derivative of `interpolation` along the beam. Its entries are cubics, for which this difference is exact. */
  slopes(s: number): number[] {
    const h = this.length / 2;
    const [farBefore, before, after, farAfter] = [-2, -1, 1, 2].map((k) => this.interpolation(s + k * h));
    return after.map((value, at) => (8 * (value - before[at]) - (farAfter[at] - farBefore[at])) / (12 * h));
  }

  /** Per unit length and density, the inertia of each of a section's six motions. */
  inertias(): number[] {
    const { A, Iy, Iz } = this.constants;
    return [A, A, A, Iy + Iz, Iy, Iz];
  }

  /** The consistent mass matrix, with rotary inertia. */
  mass(density: number, inertias = this.inertias()): Float64Array {
    const m = new Float64Array(BEAM_SIZE * BEAM_SIZE);
    for (const [s, weight] of pointsAlong(this.length, 6)) {
      const N = this.interpolation(s);
      for (let at = 0; at < N.length; at++) {
        if (N[at] === 0) continue;
        const a = at % BEAM_SIZE;
        const row = at - a;
        const factor = density * weight * inertias[row / BEAM_SIZE];
        for (let b = 0; b < BEAM_SIZE; b++) m[BEAM_SIZE * a + b] += factor * (N[at] * N[row + b]);
      }
    }
    return m;
  }

  /** The strain energy per unit length of a section that carries these forces. */
  strainEnergy(forces: number[]): number {
    let twice = 0;
    for (const [dof, rigidity] of this.rods) twice += square(forces[dof]) / rigidity;
    for (const { deflection, rotation, EI, kGA } of this.planes) {
      twice += square(forces[rotation]) / EI + square(forces[deflection]) / kGA;
    }
    return twice / 2;
  }

  /** Carries the state of a section along an unloaded length `d` of the beam, and adds the result to `state`. */
  addCarried(state: SectionState, { motion, forces }: SectionState, d: number): void {
    for (let dof = 0; dof < 6; dof++) {
      state.motion[dof] += motion[dof];
      state.forces[dof] += forces[dof];
    }
    for (const [dof, rigidity] of this.rods) state.motion[dof] += d * forces[dof] / rigidity;
    for (const { deflection: v, rotation: r, sign, EI, kGA } of this.planes) {
      const V = forces[v];
      const M = sign * forces[r];
      state.forces[r] -= sign * d * V;
      state.motion[r] += sign * d * (M - d * V / 2) / EI;
      state.motion[v] += d * (sign * motion[r] + V / kGA + d * (M / 2 - d * V / 6) / EI);
    }
  }
}

/** A section's six motions, and the force and moment that the part beyond it, toward +x, puts on the part before. */
export interface SectionState {
  readonly motion: number[];
  readonly forces: number[];
}
