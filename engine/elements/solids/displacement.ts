import { lazy } from "../../base/memo.ts";
import { energyDensity, type Lame } from "../../materials/elasticity.ts";
import { STATE } from "../../materials/material.ts";
import { CellValues } from "../cell_values.ts";
import type { Smoothing } from "../continuum/dilatation.ts";
import { addStiffness, fillStrain, mirrorUpper, type Samples } from "../elasticity.ts";
import type { TypeDefinition } from "../family.ts";
import type { Rule } from "../quadrature.ts";
import { addFiniteResponse, type EnergyPart, fillLogarithmicStrain } from "./finite_strain.ts";
import type { HourglassMode } from "./hourglass.ts";

/** The plain isoparametric solid. The other formulations change parts of it. */
export class Solid {
  readonly cell: CellValues;
  /** The number of displacement unknowns. */
  readonly size: number;
  /** The points at which the element has a strain. */
  readonly stateRule: Rule;
  protected readonly strain = new Float64Array(6);

  constructor(readonly type: TypeDefinition, stateRule = type.rule) {
    this.cell = new CellValues(type.shape, type.rule);
    this.size = 3 * type.shape.nodeCount;
    this.stateRule = stateRule;
  }

  /** `x` holds x, y, z per node. */
  moveTo(x: Float64Array): void {
    this.cell.moveTo(x);
  }

  /** The gradients that give the strain at each point of `stateRule`. */
  get stateSamples(): Samples {
    return this.cell;
  }

  /** The volume that each point of `stateRule` stands for. */
  get stateWeights(): Float64Array {
    return this.stateSamples.weights;
  }

  /** Whether its strain can vary linearly in every direction. */
  get hasLinearStrain(): boolean {
    return this.type.shape.order > 1;
  }

  /**
   * How its change of volume is smoothed where the material keeps its volume. A quadratic element resists the rest, so that
   * it bends as it does in a linear step.
   */
  readonly smoothing: () => Smoothing | undefined = lazy(() => {
    const { shape } = this.type;
    const basis = this.stateRule.map(({ point }) => shape.figure === "hex" ? [1, ...point] : [1]);
    return shape.order === 2 ? { basis, resistsRipple: true } : undefined;
  });

  /** The modes that its rule misses, with their stiffness in a material of some shear modulus. */
  hourglassModes(_mu: number): HourglassMode[] {
    return [];
  }

  /** Fills the six rows that give the small strain at a point of `stateRule`, with engineering shear. */
  fillStrainMatrix(B: Float64Array, point: number): void {
    const dN = this.stateSamples.gradients[point];
    const n = dN.length;
    B.fill(0);
    for (let a = 0; a < n; a += 3) {
      for (let i = 0; i < 3; i++) {
        const j = (i + 1) % 3;
        B[i * n + a + i] = B[(3 + i) * n + a + j] = dN[a + i];
        B[(3 + i) * n + a + i] = dN[a + j];
      }
    }
  }

  /** Adds the upper triangle of the stiffness that belongs to no strain, if the solid has any. */
  addUpperStabilisation(_ke: Float64Array, _lame: Lame): void {}

  /** Fills the first size × size numbers of `ke`, row-major. */
  fillStiffness(ke: Float64Array, lame: Lame): void {
    ke.fill(0, 0, this.size * this.size);
    this.addUpperStiffness(ke, lame);
    mirrorUpper(ke, this.size);
  }

  /** The parts whose sum is the elastic energy, at small and at finite strain. */
  protected energyParts({ lambda, mu }: Lame): EnergyPart[] {
    return [{ samples: this.cell, lambda, mu }];
  }

  protected addUpperStiffness(ke: Float64Array, lame: Lame): void {
    for (const { samples, lambda, mu } of this.energyParts(lame)) addStiffness(ke, samples, lambda, mu);
  }

  /** Fills the internal force at finite strain, and its tangent if that is given. It returns false if inverted. */
  fillFiniteResponse(force: Float64Array, tangent: Float64Array | undefined, u: Float64Array, lame: Lame): boolean {
    force.fill(0, 0, this.size);
    tangent?.fill(0, 0, this.size * this.size);
    const isPossible = this.addUpperFiniteResponse(force, tangent, u, lame);
    if (tangent) mirrorUpper(tangent, this.size);
    return isPossible;
  }

  protected addUpperFiniteResponse(
    force: Float64Array,
    tangent: Float64Array | undefined,
    u: Float64Array,
    lame: Lame,
  ): boolean {
    return this.energyParts(lame).every((part) => addFiniteResponse(force, tangent, part, u));
  }

  /** Fills the strain in the state of each point of `stateRule`. A finite strain is the logarithmic one. */
  fillStrains(states: Float64Array, u: Float64Array, _lame: Lame, isFinite = false): void {
    this.fillStrainsAt(states, this.stateSamples, u, isFinite);
  }

  /** The part of the energy that lies in a stabilisation and so belongs to no strain. */
  artificialEnergy(_u: Float64Array, _lame: Lame, _isFinite = false): number {
    return 0;
  }

  protected fillStrainsAt(states: Float64Array, { gradients }: Samples, u: Float64Array, isFinite: boolean): void {
    for (let q = 0; q < gradients.length; q++) {
      this.fillStrain(states, q * STATE.size + STATE.strain, gradients[q], u, isFinite);
    }
  }

  protected fillStrain(out: Float64Array, at: number, dN: Float64Array, u: Float64Array, isFinite: boolean): void {
    if (isFinite) fillLogarithmicStrain(out, at, dN, u);
    else fillStrain(out, at, dN, u);
  }

  protected energyOf(
    { samples: { gradients, weights }, lambda, mu }: EnergyPart,
    u: Float64Array,
    isFinite: boolean,
  ): number {
    let energy = 0;
    for (let q = 0; q < weights.length; q++) {
      this.fillStrain(this.strain, 0, gradients[q], u, isFinite);
      energy += weights[q] * energyDensity(this.strain, 0, lambda, mu);
    }
    return energy;
  }
}
