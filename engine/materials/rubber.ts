// Rubber: an energy of the principal stretches λ̄ that keep the volume, plus ½ K (J − 1)².
import { exp, log } from "../base/math.ts";

/** Ogden's term is 2 μ / α² (λ̄₁^α + λ̄₂^α + λ̄₃^α − 3), as in Abaqus and CalculiX. So μ is its share of the shear modulus. */
export interface OgdenTerm {
  readonly mu: number;
  readonly alpha: number;
}

/** The energy is C10 (Ī₁ − 3) + C20 (Ī₁ − 3)² + C30 (Ī₁ − 3)³ + C01 (Ī₂ − 3), plus Ogden's terms. */
export interface Rubber {
  /** The name of the law, which leaves the constants of the others at zero. */
  readonly kind: "neoHooke" | "mooneyRivlin" | "yeoh" | "ogden";
  readonly C10: number;
  readonly C20: number;
  readonly C30: number;
  readonly C01: number;
  readonly terms: readonly OgdenTerm[];
  readonly bulkModulus: number;
}

export function shearModulusOf({ C10, C01, terms }: Omit<Rubber, "bulkModulus">): number {
  return terms.reduce((sum, { mu }) => sum + mu, 2 * (C10 + C01));
}

/** (eˣ − 1) / x, with all its digits for a small x. */
export function expRatio(x: number): number {
  const grown = exp(x);
  return grown === 1 ? 1 : (grown - 1) / log(grown);
}

// Each thread works on one point at a time, in these.
const shape = new Float64Array(3);
const squares = new Float64Array(3);
const slopes = new Float64Array(3);

/**
 * Fills the deviatoric Kirchhoff stress, and its tangent by the logarithmic strain, in the principal axes. `strain` starts
 * with the principal strains, and shears are engineering ones. It returns the energy.
 */
export function fillRubberResponse(
  stress: Float64Array,
  tangent: Float64Array,
  rubber: Rubber,
  strain: Float64Array,
): number {
  const { C10, C20, C30, C01 } = rubber;
  const mean = (strain[0] + strain[1] + strain[2]) / 3;
  stress.fill(0);
  tangent.fill(0);
  slopes.fill(0);
  for (let i = 0; i < 3; i++) shape[i] = strain[i] - mean;
  const excess = excessOf(2);
  let energy = excess * (C10 + excess * (C20 + excess * C30));
  addPower(stress, tangent, C10 + excess * (2 * C20 + 3 * excess * C30), 2);
  if (C01 !== 0) energy += addPower(stress, tangent, C01, -2);
  for (const { mu, alpha } of rubber.terms) energy += addPower(stress, tangent, 2 * mu / (alpha * alpha), alpha);
  for (let i = 0; i < 3; i++) squares[i] = 2 * exp(2 * shape[i]);
  const meanStress = (stress[0] + stress[1] + stress[2]) / 3;
  const meanSquare = (squares[0] + squares[1] + squares[2]) / 3;
  const meanSlope = (slopes[0] + slopes[1] + slopes[2]) / 3;
  const curvature = 2 * C20 + 6 * excess * C30;
  for (let i = 0; i < 3; i++) {
    stress[i] -= meanStress;
    for (let j = 0; j < 3; j++) {
      tangent[6 * i + j] = (i === j ? slopes[i] : 0) + (meanSlope - slopes[i] - slopes[j]) / 3 +
        curvature * (squares[i] - meanSquare) * (squares[j] - meanSquare);
    }
  }
  return energy;
}

/** λ̄₁^α + λ̄₂^α + λ̄₃^α − 3 */
function excessOf(alpha: number): number {
  let sum = 0;
  for (let i = 0; i < 3; i++) sum += alpha * shape[i] * (expRatio(alpha * shape[i]) - 1);
  return sum;
}

/** Adds what `factor` times that sum gives, but for a pressure, and returns its energy. */
function addPower(stress: Float64Array, tangent: Float64Array, factor: number, alpha: number): number {
  const modulus = factor * alpha * alpha;
  for (let i = 0; i < 3; i++) {
    const power = exp(alpha * shape[i]);
    stress[i] += modulus * shape[i] * expRatio(alpha * shape[i]);
    slopes[i] += modulus * power;
    tangent[7 * (3 + i)] += modulus * power * expRatio(alpha * (shape[(i + 1) % 3] - shape[i])) / 2;
  }
  return factor * excessOf(alpha);
}
