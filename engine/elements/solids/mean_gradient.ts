import { lazy } from "../../base/memo.ts";
import { dot } from "../../linalg/vectors.ts";
import type { Lame } from "../../materials/elasticity.ts";
import { STATE } from "../../materials/material.ts";
import type { CellValues } from "../cell_values.ts";
import type { Smoothing } from "../continuum/dilatation.ts";
import type { Samples } from "../elasticity.ts";
import type { TypeDefinition } from "../family.ts";
import { hex8 } from "../shapes.ts";
import { Solid } from "./displacement.ts";
import { addFiniteResponse, addMeanDilatation, type EnergyPart, meanDilatation } from "./finite_strain.ts";
import type { HourglassMode } from "./hourglass.ts";

/**
 * The hourglass stiffness as a fraction of 16 μ V b·b / 9, at which a cube with ν = 0 would bend exactly.
 * More would lock elongated elements, since b·b follows their thinnest direction.
 */
export const HOURGLASS_FRACTION = 0.05;

/** The patterns st, rt, rs and rst over the eight nodes. */
const HOURGLASS_PATTERNS: number[][] = [[1, 2], [0, 2], [0, 1], [0, 1, 2]]
  .map((axes) => hex8.nodes.map((node) => axes.reduce((product, axis) => product * node[axis], 1)));

/** A brick that knows the volume mean of its gradients, as one sample of the whole volume's weight. */
abstract class AveragedBrick extends Solid {
  protected readonly mean: Samples = { gradients: [new Float64Array(24)], weights: new Float64Array(1) };

  override moveTo(x: Float64Array): void {
    super.moveTo(x);
    fillMean(this.mean, this.cell);
  }
}

function fillMean({ gradients: [mean], weights }: Samples, cell: CellValues): void {
  const volume = weights[0] = cell.measure;
  mean.fill(0);
  for (let q = 0; q < cell.pointCount; q++) {
    const share = cell.weights[q] / volume;
    const dN = cell.gradients[q];
    for (let k = 0; k < mean.length; k++) mean[k] += share * dN[k];
  }
}

/** hex8b: the deviatoric strain of each point with the element's mean dilatation, which does not lock as ν → ½. */
export class MeanDilatationBrick extends AveragedBrick {
  override readonly smoothing = lazy((): Smoothing => ({ basis: this.stateRule.map(() => [1]), resistsRipple: false }));

  protected override energyParts({ lambda, mu }: Lame): EnergyPart[] {
    return [
      { samples: this.cell, lambda: -2 * mu / 3, mu },
      { samples: this.mean, lambda: lambda + 2 * mu / 3, mu: 0 },
    ];
  }

  override fillStrainMatrix(B: Float64Array, point: number): void {
    super.fillStrainMatrix(B, point);
    const [mean] = this.mean.gradients;
    const dN = this.cell.gradients[point];
    for (let at = 0; at < 3 * mean.length; at++) B[at] += (mean[at % mean.length] - dN[at % mean.length]) / 3;
  }

  /** At finite strain the mean gradient does not give the change of volume, so that is integrated. */
  protected override addUpperFiniteResponse(
    force: Float64Array,
    tangent: Float64Array | undefined,
    u: Float64Array,
    lame: Lame,
  ): boolean {
    const [deviatoric, volumetric] = this.energyParts(lame);
    if (!addFiniteResponse(force, tangent, deviatoric, u)) return false;
    addMeanDilatation(force, tangent, { samples: this.cell, bulkModulus: volumetric.lambda }, u);
    return true;
  }

  #dilatationOf(u: Float64Array, isFinite: boolean): number {
    if (isFinite) return meanDilatation(this.cell, u);
    this.fillStrain(this.strain, 0, this.mean.gradients[0], u, false);
    return this.strain[0] + this.strain[1] + this.strain[2];
  }

  override fillStrains(states: Float64Array, u: Float64Array, _lame: Lame, isFinite = false): void {
    this.fillStrainsAt(states, this.cell, u, isFinite);
    const dilatation = this.#dilatationOf(u, isFinite);
    for (let q = 0; q < this.cell.pointCount; q++) {
      const at = q * STATE.size + STATE.strain;
      const correction = (dilatation - states[at] - states[at + 1] - states[at + 2]) / 3;
      for (let c = 0; c < 3; c++) states[at + c] += correction;
    }
  }
}

/** hex8r: one uniform strain, with Flanagan and Belytschko's stiffness on the hourglass modes. */
export class MeanGradientBrick extends AveragedBrick {
  /** γ = (h − (h·x) b) / 8 per pattern h: orthogonal to every linear field. */
  readonly #gamma = HOURGLASS_PATTERNS.map(() => new Float64Array(8));
  /** h·x / 8: three numbers per pattern. */
  readonly moments = new Float64Array(12);

  constructor(type: TypeDefinition) {
    super(type, hex8.rule(1));
  }

  override get stateSamples(): Samples {
    return this.mean;
  }

  override moveTo(x: Float64Array): void {
    super.moveTo(x);
    const [b] = this.mean.gradients;
    for (let mode = 0; mode < 4; mode++) {
      const h = HOURGLASS_PATTERNS[mode];
      let hx = 0;
      let hy = 0;
      let hz = 0;
      for (let a = 1; a < 8; a++) {
        hx += h[a] * (x[3 * a] - x[0]);
        hy += h[a] * (x[3 * a + 1] - x[1]);
        hz += h[a] * (x[3 * a + 2] - x[2]);
      }
      this.moments[3 * mode] = hx / 8;
      this.moments[3 * mode + 1] = hy / 8;
      this.moments[3 * mode + 2] = hz / 8;
      for (let a = 0; a < 8; a++) {
        this.#gamma[mode][a] = (h[a] - hx * b[3 * a] - hy * b[3 * a + 1] - hz * b[3 * a + 2]) / 8;
      }
    }
  }

  override hourglassModes(mu: number): HourglassMode[] {
    const [b] = this.mean.gradients;
    const stiffness = this.hourglassStiffness(mu);
    const strainPerAmplitude = Math.sqrt(dot(b, b));
    return this.#gamma.map((gamma) => ({ gamma, stiffness, strainPerAmplitude }));
  }

  hourglassStiffness(mu: number): number {
    const { gradients: [b], weights: [volume] } = this.mean;
    let bb = 0;
    for (let k = 0; k < b.length; k++) bb += b[k] * b[k];
    return HOURGLASS_FRACTION * 16 / 9 * mu * volume * bb;
  }

  protected override energyParts({ lambda, mu }: Lame): EnergyPart[] {
    return [{ samples: this.mean, lambda, mu }];
  }

  protected override addUpperStiffness(ke: Float64Array, lame: Lame): void {
    super.addUpperStiffness(ke, lame);
    this.addUpperStabilisation(ke, lame);
  }

  override addUpperStabilisation(ke: Float64Array, { mu }: Lame): void {
    this.#addHourglassStiffness(ke, this.hourglassStiffness(mu));
  }

  /** A mode's amplitude Σ γₐ uₐ turns with the element, so the linear control serves for any rotation. */
  protected override addUpperFiniteResponse(
    force: Float64Array,
    tangent: Float64Array | undefined,
    u: Float64Array,
    lame: Lame,
  ): boolean {
    const stiffness = this.hourglassStiffness(lame.mu);
    for (const gamma of this.#gamma) {
      for (let i = 0; i < 3; i++) {
        const modeForce = stiffness * amplitudeOf(gamma, u, i);
        for (let a = 0; a < 8; a++) force[3 * a + i] += modeForce * gamma[a];
      }
    }
    if (tangent) this.#addHourglassStiffness(tangent, stiffness);
    return super.addUpperFiniteResponse(force, tangent, u, lame);
  }

  #addHourglassStiffness(ke: Float64Array, stiffness: number): void {
    for (const gamma of this.#gamma) {
      for (let a = 0; a < 8; a++) {
        for (let b = a; b < 8; b++) {
          for (let i = 0; i < 3; i++) ke[(3 * a + i) * 24 + 3 * b + i] += stiffness * gamma[a] * gamma[b];
        }
      }
    }
  }

  override artificialEnergy(u: Float64Array, { mu }: Lame): number {
    let squares = 0;
    for (const gamma of this.#gamma) {
      for (let i = 0; i < 3; i++) {
        const amplitude = amplitudeOf(gamma, u, i);
        squares += amplitude * amplitude;
      }
    }
    return this.hourglassStiffness(mu) * squares / 2;
  }
}

/** How far an hourglass mode has moved along one axis. */
function amplitudeOf(gamma: Float64Array, u: Float64Array, axis: number): number {
  let amplitude = 0;
  for (let a = 0; a < 8; a++) amplitude += gamma[a] * u[3 * a + axis];
  return amplitude;
}
