import { dot, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Lame } from "../../materials/elasticity.ts";
import { CellValues, fillJacobian, invert3 } from "../cell_values.ts";
import { addStiffness, type Samples } from "../elasticity.ts";
import { hex20 } from "../shapes.ts";
import { Solid } from "./displacement.ts";
import type { EnergyPart } from "./finite_strain.ts";
import type { HourglassMode } from "./hourglass.ts";

/** The weight of the fully integrated shear stiffness. Smaller ones let false modes into the spectrum. */
export const STABILISATION = 1e-4;

const CENTRE_GRADIENTS = hex20.gradients(hex20.centre);

/** The nine terms such as r² s and r² s t: the factor of each node in its amplitude, and the coordinates that it is linear in. */
const CUBIC_TERMS = [0, 1, 2].flatMap((along) => {
  const others = [(along + 1) % 3, (along + 2) % 3];
  return [[others[0]], [others[1]], others].map((across) => ({
    across,
    factors: hex20.nodes.map((node) =>
      across.reduce(
        (product, k) => product * node[k],
        node[others[0]] * node[others[1]] === 0 ? 0 : node[along] === 0 ? -1 / 4 : 1 / 8,
      )
    ),
  }));
});

/**
 * hex20r: 2×2×2 points, plus a little of what 3×3×3 points add to the deviatoric stiffness.
 * Without that a single row of elements is singular; being deviatoric, it does not lock.
 */
export class StabilisedReducedBrick extends Solid {
  readonly #full = new CellValues(this.type.shape, this.type.massRule);
  /** The nodes that `#full` has yet to be moved to; stress recovery never needs it. */
  #pending?: Float64Array;
  #coordinates!: Float64Array;
  readonly #gamma = CUBIC_TERMS.map(() => new Float64Array(20));
  readonly #inverse = new Float64Array(9);
  override readonly smoothing = (): undefined => undefined;

  override moveTo(x: Float64Array): void {
    super.moveTo(x);
    this.#pending = this.#coordinates = x;
  }

  /** Each cubic term gets about the shear energy that 2×2×2 points miss of it, which is 4/45 of that of its gradient's size. */
  override hourglassModes(mu: number): HourglassMode[] {
    const x = this.#coordinates;
    const inverse = this.#inverse;
    fillJacobian(inverse, x, CENTRE_GRADIENTS);
    invert3(inverse);
    return CUBIC_TERMS.map(({ factors, across }, mode) => {
      const gamma = this.#gamma[mode];
      // The element's own shape has this term too, and a linear field has it in that measure.
      let moment: Vec3 = [0, 0, 0];
      for (let a = 1; a < 20; a++) for (let i = 0; i < 3; i++) moment[i] += factors[a] * (x[3 * a + i] - x[i]);
      moment = [0, 1, 2].map((k) => dot(vec3At(inverse, k), moment)) as Vec3;
      for (let a = 0; a < 20; a++) {
        gamma[a] = factors[a] - moment[0] * CENTRE_GRADIENTS[3 * a] - moment[1] * CENTRE_GRADIENTS[3 * a + 1] -
          moment[2] * CENTRE_GRADIENTS[3 * a + 2];
      }
      const square = across.reduce((sum, k) => sum + dot(vec3At(inverse, k), vec3At(inverse, k)), 0) /
        (across.length > 1 ? 3 : 1);
      return { gamma, stiffness: STABILISATION * mu * this.cell.measure * 4 / 45 * square, strainPerAmplitude: 0 };
    });
  }

  /** The gradients at 3×3×3 points. */
  fullSamples(): Samples {
    if (this.#pending) this.#full.moveTo(this.#pending);
    this.#pending = undefined;
    return this.#full;
  }

  protected override energyParts({ lambda, mu }: Lame): EnergyPart[] {
    const shear = STABILISATION * mu;
    return [
      { samples: this.cell, lambda: lambda + 2 * shear / 3, mu: mu - shear },
      deviatoric(this.fullSamples(), shear),
    ];
  }

  override addUpperStabilisation(ke: Float64Array, { mu }: Lame): void {
    const parts = [deviatoric(this.fullSamples(), STABILISATION * mu), deviatoric(this.cell, -STABILISATION * mu)];
    for (const part of parts) addStiffness(ke, part.samples, part.lambda, part.mu);
  }

  override artificialEnergy(u: Float64Array, { mu }: Lame, isFinite = false): number {
    const shear = STABILISATION * mu;
    return this.energyOf(deviatoric(this.fullSamples(), shear), u, isFinite) -
      this.energyOf(deviatoric(this.cell, shear), u, isFinite);
  }
}

/** The part that resists a change of shape alone. */
function deviatoric(samples: Samples, mu: number): EnergyPart {
  return { samples, lambda: -2 * mu / 3, mu };
}
