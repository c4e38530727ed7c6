// The internal force of a solid at finite strain, and its tangent. The integrals run over the undeformed volume.
import { exp } from "../../base/math.ts";
import type { Lame } from "../../materials/elasticity.ts";
import { logRatio, Stretch } from "../../materials/hencky.ts";
import { invert3 } from "../cell_values.ts";
import { fillGradient } from "../continuum/gradient.ts";
import type { Samples } from "../elasticity.ts";

/** One part of a solid's energy: an elastic law, sampled at some points. */
export interface EnergyPart extends Lame {
  readonly samples: Samples;
}

/** The most functions of any solid, times three. */
const MAX_SIZE = 60;

// Each thread works on one point at a time, in these.
const stretch = new Stretch();
const gradient = new Float64Array(9);
const stress = new Float64Array(6);
const moduli = new Float64Array(36);
const moduliTimesB = new Float64Array(18);
const volumeGradient = new Float64Array(MAX_SIZE);
const presentGradients = new Float64Array(MAX_SIZE);

/** Fills `presentGradients` with gₐ = F⁻ᵀ ∇Nₐ from `gradient`, which it destroys, and returns J = det F. */
function fillPresentGradients(dN: Float64Array): number {
  const inverse = gradient;
  for (let i = 0; i < 9; i += 4) inverse[i] += 1;
  const J = invert3(inverse);
  for (let a = 0; a < dN.length; a += 3) {
    for (let i = 0; i < 3; i++) {
      presentGradients[a + i] = dN[a] * inverse[i] + dN[a + 1] * inverse[3 + i] + dN[a + 2] * inverse[6 + i];
    }
  }
  return J;
}

/** Writes the logarithmic strain at `strain[at]`, as `fillStrain` writes the small one. */
export function fillLogarithmicStrain(strain: Float64Array, at: number, dN: Float64Array, u: Float64Array): void {
  stretch.moveTo(fillGradient(gradient, dN, u));
  stretch.fillStrain(strain, at);
}

/**
 * Adds a part's forces Σ w τ gₐ, and the blocks b ≥ a of their tangent if that is given.
 * It returns false if the material is inside out at one of the points.
 */
export function addFiniteResponse(
  force: Float64Array,
  tangent: Float64Array | undefined,
  part: EnergyPart,
  u: Float64Array,
): boolean {
  const { gradients, weights } = part.samples;
  const g = presentGradients;
  for (let q = 0; q < weights.length; q++) {
    const dN = gradients[q];
    const w = weights[q];
    stretch.moveTo(fillGradient(gradient, dN, u));
    if (!(fillPresentGradients(dN) > 0)) return false;
    stretch.fillResponse(stress, tangent && moduli, part);
    for (let a = 0; a < dN.length; a += 3) {
      const x = w * (stress[0] * g[a] + stress[3] * g[a + 1] + stress[5] * g[a + 2]);
      const y = w * (stress[3] * g[a] + stress[1] * g[a + 1] + stress[4] * g[a + 2]);
      const z = w * (stress[5] * g[a] + stress[4] * g[a + 1] + stress[2] * g[a + 2]);
      force[a] += x;
      force[a + 1] += y;
      force[a + 2] += z;
      if (tangent) addTangentRows(tangent, dN.length, a, w, x, y, z);
    }
  }
  return true;
}

/** Adds w Bₐᵀ c B_b + (fₐ · g_b) I for every b ≥ a, where (x, y, z) is the point's force fₐ on function a. */
function addTangentRows(ke: Float64Array, n: number, a: number, w: number, x: number, y: number, z: number): void {
  const g = presentGradients;
  const m = moduliTimesB;
  for (let c = 0; c < 6; c++) {
    m[c] = w * (g[a] * moduli[c] + g[a + 1] * moduli[18 + c] + g[a + 2] * moduli[30 + c]);
    m[6 + c] = w * (g[a + 1] * moduli[6 + c] + g[a] * moduli[18 + c] + g[a + 2] * moduli[24 + c]);
    m[12 + c] = w * (g[a + 2] * moduli[12 + c] + g[a + 1] * moduli[24 + c] + g[a] * moduli[30 + c]);
  }
  for (let b = a; b < n; b += 3) {
    const bx = g[b];
    const by = g[b + 1];
    const bz = g[b + 2];
    const geometric = x * bx + y * by + z * bz;
    for (let i = 0, at = a * n + b, k = 0; i < 3; i++, at += n, k += 6) {
      ke[at] += m[k] * bx + m[k + 3] * by + m[k + 5] * bz;
      ke[at + 1] += m[k + 1] * by + m[k + 3] * bx + m[k + 4] * bz;
      ke[at + 2] += m[k + 2] * bz + m[k + 4] * by + m[k + 5] * bx;
      ke[at + i] += geometric;
    }
  }
}

/** θ = ln J̄, where J̄ is an element's volume over its first volume. */
export function meanDilatation({ gradients, weights }: Samples, u: Float64Array): number {
  let volume = 0;
  let growth = 0;
  for (let q = 0; q < weights.length; q++) {
    const [a, b, c, d, e, f, g, h, i] = fillGradient(gradient, gradients[q], u);
    // det(I + H) − 1 is the sum of H's three invariants, which keeps the digits of a small strain.
    const second = a * e + e * i + i * a - b * d - f * h - c * g;
    const third = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g);
    growth += weights[q] * (a + e + i + second + third);
    volume += weights[q];
  }
  return growth / volume * logRatio(growth / volume);
}

/**
 * Adds the forces of the energy ½ K V θ², and their tangent if that is given. The present volume v has the derivatives
 * Gₐ = Σ w J gₐ and Σ w J (gₐ ⊗ g_b − g_b ⊗ gₐ). No point may be inside out.
 */
export function addMeanDilatation(
  force: Float64Array,
  tangent: Float64Array | undefined,
  { samples, bulkModulus }: { samples: Samples; bulkModulus: number },
  u: Float64Array,
): void {
  const { gradients, weights } = samples;
  const n = gradients[0].length;
  const g = presentGradients;
  const G = volumeGradient.fill(0);
  const theta = meanDilatation(samples, u);
  const ratio = exp(theta);
  const pressure = bulkModulus * theta / ratio;
  let volume = 0;
  for (let q = 0; q < weights.length; q++) {
    fillGradient(gradient, gradients[q], u);
    const w = weights[q] * fillPresentGradients(gradients[q]);
    volume += w;
    for (let r = 0; r < n; r++) {
      G[r] += w * g[r];
      const i = r % 3;
      for (let c = r; tangent && c < n; c++) {
        const j = c % 3;
        tangent[r * n + c] += pressure * w * (g[r] * g[c] - g[r - i + j] * g[c - j + i]);
      }
    }
  }
  const stiffness = bulkModulus * (1 - theta) / (ratio * volume);
  for (let r = 0; r < n; r++) {
    force[r] += pressure * G[r];
    for (let c = r; tangent && c < n; c++) tangent[r * n + c] += stiffness * G[r] * G[c];
  }
}
