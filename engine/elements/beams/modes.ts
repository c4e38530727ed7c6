// The six ways in which a beam deforms: its elongation, its twist, its bends about y and z, and the angles by which its
// chord leans toward y and z from the mean of its end sections. Their forces are N, T, My and Mz at the middle, and the
// length times Vy and Vz. The forces of every section follow from those by equilibrium alone.
import type { Jet } from "../../base/jet.ts";
import { product, solveDense, transposed, zeros } from "../../linalg/dense.ts";
import { type Beam, LOAD_RULE_DEGREE } from "./beam.ts";
import { releasedDofs } from "./releases.ts";
import { BEAM_SIZE, pointsAlong } from "./timoshenko.ts";

export const MODE_COUNT = 6;

const IDENTITY = zeros(MODE_COUNT * MODE_COUNT).map((_, at) => at % (MODE_COUNT + 1) === 0 ? 1 : 0);

/** Where N, T, My and Mz lie among a section's six forces. */
export const FIBRE_FORCES: readonly number[] = [0, 3, 4, 5];

/** Of N, T, My and Mz, the one with the index `c`, at a fraction of the length. */
export function sectionForce(modeForces: ArrayLike<number>, fraction: number, c: number): number {
  if (c < 2) return modeForces[c];
  return c === 2 ? modeForces[2] + (fraction - 0.5) * modeForces[5] : modeForces[3] - (fraction - 0.5) * modeForces[4];
}

/** Adds the deformation that a section's strain with the index `c` gives. `amount` is the strain times its length. */
export function addSectionStrain(modes: number[] | Float64Array, fraction: number, c: number, amount: number): void {
  modes[c] += amount;
  if (c === 2) modes[5] += (fraction - 0.5) * amount;
  if (c === 3) modes[4] -= (fraction - 0.5) * amount;
}

/** The deformation of a beam that has a free strain (see `LineLoad`) and no force. */
export function freeModesOf({ length }: Beam, freeStrain: (s: number) => number[]): number[] {
  const modes = zeros(MODE_COUNT);
  for (const [s, weight] of pointsAlong(length, LOAD_RULE_DEGREE)) {
    const strain = freeStrain(s);
    FIBRE_FORCES.forEach((dof, c) => addSectionStrain(modes, s / length, c, weight * strain[dof]));
  }
  return modes;
}

export class BeamModes {
  /** The elastic flexibility of each mode, and the part of that which is shear. */
  readonly flexibilities: number[];
  readonly shearFlexibilities: number[];
  /** 6 × 6, with the releases. */
  readonly stiffness: number[];
  /** The rows span the forces that the releases allow. */
  readonly #allowed: number[];

  constructor(readonly beam: Beam) {
    const { length: L, local: { rods: [[, EA], [, GJ]], planes: [inY, inZ] } } = beam;
    this.shearFlexibilities = [0, 0, 0, 0, 1 / (inY.kGA * L), 1 / (inZ.kGA * L)];
    this.flexibilities = [EA, GJ, inZ.EI, inY.EI, 12 * inY.EI, 12 * inZ.EI]
      .map((rigidity, mode) => L / rigidity + this.shearFlexibilities[mode]);
    this.#allowed = allowedForces(beam);
    const flexibility = zeros(MODE_COUNT * MODE_COUNT);
    this.flexibilities.forEach((value, mode) => flexibility[(MODE_COUNT + 1) * mode] = value);
    this.stiffness = this.forcesUnder(flexibility, IDENTITY);
  }

  /** The forces that the releases allow, and that give each column of some deformations under a symmetric flexibility. */
  forcesUnder(flexibility: ArrayLike<number>, deformations: ArrayLike<number>): number[] {
    const allowed = this.#allowed;
    const count = allowed.length / MODE_COUNT;
    if (count === 0) return zeros(deformations.length);
    const columns = transposed(allowed, MODE_COUNT);
    const reduced = product(product(allowed, flexibility, MODE_COUNT), columns, MODE_COUNT);
    const solved = product(allowed, deformations, MODE_COUNT);
    solveDense(solved, reduced, count, deformations.length / MODE_COUNT);
    return Array.from(product(columns, solved, count));
  }

  /** The elastic energy of a deformation. */
  energyOf(modes: Jet[]): Jet {
    return this.stiffness.reduce(
      (sum, entry, at) =>
        entry === 0 ? sum : sum.plus(modes[at % MODE_COUNT].times(modes[at / MODE_COUNT | 0]), entry / 2),
      modes[0].scaled(0),
    );
  }

  /** The 6 × 12 matrix that gives the modes under small motions of the nodes, in global axes. */
  linearMatrix(): number[] {
    const { axes, length } = this.beam;
    return localMatrix(length).flatMap((row) =>
      [0, 3, 6, 9].flatMap((at) =>
        [0, 1, 2].map((i) => row[at] * axes[0][i] + row[at + 1] * axes[1][i] + row[at + 2] * axes[2][i])
      )
    );
  }
}

/** The rows of `linearMatrix` in the beam's own axes. */
function localMatrix(length: number): number[][] {
  const rows = Array.from({ length: MODE_COUNT }, () => zeros(BEAM_SIZE));
  for (const [at, sign] of [[0, -1], [6, 1]]) {
    FIBRE_FORCES.forEach((dof, mode) => rows[mode][at + dof] = sign);
    rows[4][at + 1] = rows[5][at + 2] = sign / length;
    rows[4][at + 5] = -1 / 2;
    rows[5][at + 4] = 1 / 2;
  }
  return rows;
}

/** Each release asks that one end force be zero, which takes one row away. */
function allowedForces({ length, released }: Beam): number[] {
  let rows = Array.from({ length: MODE_COUNT }, (_, mode) => zeros(MODE_COUNT).with(mode, 1));
  for (const dof of releasedDofs(released)) {
    const endForces = localMatrix(length).map((row) => row[dof]);
    const forces = rows.map((row) => row.reduce((sum, value, mode) => sum + value * endForces[mode], 0));
    const pivot = forces.findIndex((force) => force !== 0);
    rows = rows.map((row, k) => row.map((value, mode) => value - forces[k] / forces[pivot] * rows[pivot][mode]))
      .toSpliced(pivot, 1);
  }
  return rows.flat();
}
