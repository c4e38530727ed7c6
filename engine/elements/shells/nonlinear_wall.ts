import { lazy } from "../../base/memo.ts";
import { type ElementHistory, HISTORY, startHistory } from "../../materials/history.ts";
import type { PointRequest } from "../../materials/material_point.ts";
import type { ElementState } from "../formulation.ts";
import { StrainMatrix } from "../strain_matrix.ts";
import { FiniteKinematics } from "./finite_kinematics.ts";
import { InnerModes } from "./inner_modes.ts";
import { STRAIN, type WallKinematics } from "./kinematics.ts";
import type { Layup } from "./layup.ts";
import { materialLevelsOf, type WallLevels } from "./levels.ts";
import { type WallLaw, wallLawOf, type WallPlace } from "./wall_law.ts";

/** After a change that turns an element by less than this, the stress that was foreseen is the present one. */
const LEAST_TURN = 1e-6;

/** A wall that moves far or yields. Its transverse shear and its drilling keep the law of the linear element. */
export class NonlinearWall {
  /** It holds the present strains, their derivatives, and the stresses and moduli of each point. */
  readonly matrix: StrainMatrix;
  readonly finite: () => FiniteKinematics;
  /** The strains of the point that the law was last moved to. */
  readonly pointStrains = new Float64Array(STRAIN.count);
  isFinite = false;
  law!: WallLaw;
  levels!: WallLevels;
  readonly #inner: InnerModes;
  readonly #foreseen: Float64Array;
  #energy = 0;

  constructor(readonly linear: WallKinematics, readonly places: readonly WallPlace[]) {
    const matrix = this.matrix = new StrainMatrix({ ...linear.matrix.layout, innerCount: 0 });
    matrix.ignoresRotationInStretch = linear.shape.name !== "quad4";
    this.finite = lazy(() => new FiniteKinematics(linear, matrix));
    this.#inner = new InnerModes(linear.matrix);
    this.#foreseen = new Float64Array(matrix.stresses.length);
  }

  /** Takes on the element whose linear strains, law and places have been filled. */
  moveTo(coordinates: Float64Array, layup: Layup, isFinite: boolean): this {
    this.law = wallLawOf(layup);
    this.levels = materialLevelsOf(layup, this.linear.bends);
    this.isFinite = isFinite;
    this.#inner.moveTo();
    if (isFinite) this.finite().moveTo(coordinates);
    return this;
  }

  fillResponse(force: Float64Array, tangent: Float64Array | undefined, at: ElementState): boolean {
    const { values, history, change } = at;
    // A membrane has no strain that is much stiffer than the others.
    const foresees = this.isFinite && this.linear.bends && change !== undefined && this.#foresee(values, change);
    if (!this.strain(values)) return false;
    if (foresees ? !this.#stressAsForeseen(history) : !this.#stress(history, tangent !== undefined)) return false;
    this.matrix.fillForces(force);
    if (!tangent) return true;
    this.matrix.fillStiffness(tangent);
    if (!this.isFinite) return true;
    if (!foresees) this.#foreseen.set(this.matrix.stresses);
    this.#inner.pullBack(this.#foreseen);
    this.finite().addGeometric(tangent, this.#foreseen);
    return true;
  }

  strainEnergy(values: Float64Array, history?: ElementHistory): number {
    return this.strain(values) && this.#stress(history, false) ? this.#energy : NaN;
  }

  /** Finds the strains of a state, or of the one before the change `undone`. It returns false if that is impossible. */
  strain(values: Float64Array, undone?: Float64Array): boolean {
    if (!this.isFinite) this.matrix.takeStrains(this.linear.matrix, values);
    else if (!this.finite().deform(values, undone)) return false;
    this.#inner.addTo(this.matrix);
    return true;
  }

  requestOf(history: ElementHistory | undefined, withModuli: boolean): PointRequest {
    return { isFinite: this.isFinite, confinement: "thin", withModuli, history };
  }

  /** Moves the law to the present strains of a point. */
  moveLawTo(q: number, request: PointRequest): void {
    const { strains, layout: { strainCount, pointCount } } = this.matrix;
    for (let c = 0; c < strainCount; c++) this.pointStrains[c] = strains[c * pointCount + q];
    this.law.moveTo(this.pointStrains, this.places[q], request, HISTORY.own + q * this.levels.historySize);
  }

  #stress(history: ElementHistory | undefined, withModuli: boolean): boolean {
    const { law, pointStrains, matrix: { stresses, moduli, layout: { strainCount: n, pointCount } } } = this;
    const request = this.requestOf(history, withModuli);
    const count = Math.min(n, STRAIN.shear);
    if (history) startHistory(history);
    this.#energy = 0;
    for (let q = 0; q < pointCount; q++) {
      const D = moduli[q];
      this.moveLawTo(q, request);
      if (!law.integrate(this.levels.all)) return false;
      this.#energy += law.energy;
      D.set(this.linear.matrix.moduli[q]);
      for (let c = 0; c < count; c++) {
        stresses[c * pointCount + q] = law.forces[c];
        for (let d = 0; d < count; d++) D[c * n + d] = law.moduli[6 * c + d];
      }
      for (let c = count; c < n; c++) {
        let stress = 0;
        for (let d = count; d < n; d++) stress += D[c * n + d] * pointStrains[d];
        stresses[c * pointCount + q] = stress;
        this.#energy += stress * pointStrains[c] / 2;
      }
    }
    return true;
  }

  /**
   * A straight step along a turn stretches a thin wall far more than its loads do. So the law takes the strains that the last
   * tangent foresaw, which this leaves in `#foreseen`. It returns false if there are none to take.
   */
  #foresee(values: Float64Array, change: Float64Array): boolean {
    const { B, size, strains, layout: { stride } } = this.matrix;
    const length = Math.sqrt(this.linear.area);
    const turns = change.some((part, i) =>
      Math.abs(i % stride < 3 ? (part - change[i % stride]) / length : part) > LEAST_TURN
    );
    if (!turns || !this.strain(values, change)) return false;
    for (let row = 0; row < strains.length; row++) {
      let strain = strains[row];
      for (let i = 0; i < size; i++) strain += B[row * size + i] * change[i];
      this.#foreseen[row] = strain;
    }
    return true;
  }

  /** Leaves the stresses of those strains in `#foreseen`. The present ones follow their tangent over the rest. */
  #stressAsForeseen(history?: ElementHistory): boolean {
    const { strains, stresses, moduli, layout: { strainCount: n, pointCount } } = this.matrix;
    const rest = strains.map((strain, row) => strain - this.#foreseen[row]);
    strains.set(this.#foreseen);
    if (!this.#stress(history, true)) return false;
    this.#foreseen.set(stresses);
    for (let row = 0; row < rest.length; row++) {
      const q = row % pointCount;
      for (let c = 0; c < n; c++) stresses[c * pointCount + q] += moduli[q][c * n + (row / pointCount | 0)] * rest[row];
    }
    return true;
  }
}
