// The walls' part in stretching.ts.
import { square } from "../../base/math.ts";
import { invert3 } from "../../elements/cell_values.ts";
import { dotAt } from "../../elements/shells/tangent_frames.ts";
import type { Survey } from "./survey.ts";
import { fillWallForces } from "./wall_samples.ts";
import type { WallStates } from "./wall_states.ts";

/**
 * A deflection with under this share of its bending across the main curvature is that of a strip. A strip with free ends
 * escapes stretching by losing that share, which a solve at a fixed deflection cannot show.
 */
const DOUBLY_CURVED = 0.1;

export function addWallForces(forces: Float64Array, { samples, answer }: WallStates): void {
  const stretch = new Float64Array(6);
  const own = new Float64Array(6);
  for (let place = 0; place < samples.elements.length; place++) {
    for (let sample = samples.start[place]; sample < samples.start[place + 1]; sample++) {
      samples.read(place, sample, answer.displacement);
      samples.fillStretch(stretch);
      const law = samples.lawAt(place, sample, answer.dofs ?? samples.dofs);
      fillWallForces(own, law, stretch, samples.areaOf(sample) * samples.scaleOf(sample));
      samples.addForces(forces, place, sample, own);
    }
  }
}

/** The energy of the mean forces that are left in each wall that turns. In a strip, only their net tension counts. */
export function wallEnergy({ samples, walls, answer }: WallStates, survey: Survey, relief: Float64Array): number {
  const stretch = new Float64Array(6);
  const left = new Float64Array(6);
  const forces = new Float64Array(6);
  const compliance = new Float64Array(9);
  const sum = { energy: 0, volume: 0, tension: 0, bending: 0, across: 0 };
  walls.forEach(({ element, bendingEnergy, crossEnergy }, place) => {
    if (!survey.turns(element)) return;
    let volume = 0;
    left.fill(0);
    for (let sample = samples.start[place]; sample < samples.start[place + 1]; sample++) {
      const weight = samples.areaOf(sample) * samples.scaleOf(sample);
      volume += weight;
      samples.read(place, sample, answer.displacement);
      samples.fillStretch(stretch);
      samples.read(place, sample, relief);
      for (let c = 0; c < 6; c++) left[c] += weight * (stretch[c] + samples.strains[c]);
    }
    const law = samples.lawAt(place, samples.start[place], answer.dofs ?? samples.dofs);
    fillWallForces(forces, law, left, 1 / volume);
    for (let k = 0; k < 9; k++) compliance[k] = law.moduli[6 * (k / 3 | 0) + k % 3];
    invert3(compliance);
    for (let c = 0; c < 3; c++) sum.energy += volume * forces[c] * dotAt(compliance, 3 * c, forces, 0) / 2;
    sum.volume += volume;
    sum.tension += volume * (forces[0] + forces[1]) * Math.sqrt(Math.min(compliance[0], compliance[4]));
    sum.bending += bendingEnergy;
    sum.across += crossEnergy;
  });
  const isStrip = sum.across < DOUBLY_CURVED * sum.bending;
  return isStrip ? Math.min(sum.energy, square(sum.tension) / sum.volume / 2) : sum.energy;
}
