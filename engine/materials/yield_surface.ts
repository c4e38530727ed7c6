import { square } from "../base/math.ts";
import { STATE } from "./material.ts";
import { type Plasticity, yieldStress } from "./plasticity.ts";

/** Of a stress whose components are xx, yy, zz, xy, yz, zx. */
export function vonMises(s: ArrayLike<number>): number {
  const normal = square(s[0] - s[1]) + square(s[1] - s[2]) + square(s[2] - s[0]);
  return Math.sqrt(normal / 2 + 3 * (square(s[3]) + square(s[4]) + square(s[5])));
}

/**
 * Makes an extrapolated or interpolated state one that the material can have. Its plastic strain is no less than 0, and
 * its deviator is scaled down until it lies within the yield surface at that strain; the pressure stays. `factor` is
 * that of rate and temperature on the yield stress.
 */
export function returnToSurface(state: Float64Array, law: Plasticity, factor: number): void {
  state[STATE.plasticStrain] = Math.max(0, state[STATE.plasticStrain]);
  // The centre of the surface can have moved no further than the plastic strain takes it.
  const limit = factor * yieldStress(law, state[STATE.plasticStrain]) +
    (law.kinematic ?? 0) * state[STATE.plasticStrain];
  // Rounding may leave the result a hair outside, and then it is scaled again with a margin.
  for (let margin = 0; vonMises(state) > limit; margin = Math.min(1, 2 * margin + Number.EPSILON)) {
    const kept = (1 - margin) * limit / vonMises(state);
    const mean = (state[0] + state[1] + state[2]) / 3;
    for (let c = 0; c < 3; c++) state[c] = mean + kept * (state[c] - mean);
    for (let c = 3; c < 6; c++) state[c] *= kept;
  }
}
