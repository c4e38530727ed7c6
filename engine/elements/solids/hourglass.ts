// The control of the modes that a reduced rule misses, in a nonlinear step. A mode's amplitude Σ γₐ uₐ turns with the
// element, so an energy of its length serves for any rotation.

export interface HourglassMode {
  /** A factor for each node. They give no amplitude in any linear field. */
  readonly gamma: Float64Array;
  readonly stiffness: number;
  /** The strain per unit of amplitude. It is 0 for a mode that is too soft to hinder any flow. */
  readonly strainPerAmplitude: number;
}

/** The share of its stiffness that a mode keeps past the yield strain. */
const YIELDED_SHARE = 1e-3;

const amplitude = new Float64Array(3);

/**
 * Adds the forces of some modes and their tangent, where those are given, and returns their energy. A mode gives way at the
 * `yieldStrain`, or it would lock plastic flow.
 */
export function addHourglassControl(
  force: Float64Array | undefined,
  tangent: Float64Array | undefined,
  modes: readonly HourglassMode[],
  u: Float64Array,
  yieldStrain: number,
): number {
  let energy = 0;
  for (const { gamma, stiffness, strainPerAmplitude } of modes) {
    const n = 3 * gamma.length;
    amplitude.fill(0);
    for (let k = 0; k < n; k++) amplitude[k % 3] += gamma[k / 3 | 0] * u[k];
    const square = amplitude[0] * amplitude[0] + amplitude[1] * amplitude[1] + amplitude[2] * amplitude[2];
    const elasticShare = Math.min(1, yieldStrain / (strainPerAmplitude * Math.sqrt(square)));
    const secant = stiffness * (elasticShare + YIELDED_SHARE * (1 - elasticShare));
    energy += stiffness * square * (1 - (1 - YIELDED_SHARE) * (1 - elasticShare) * (1 - elasticShare)) / 2;
    for (let k = 0; force && k < n; k++) force[k] += secant * gamma[k / 3 | 0] * amplitude[k % 3];
    if (!tangent) continue;
    for (let a = 0; a < n; a += 3) {
      for (let b = 0, at = a * n; b < n; b += 3, at += 3) {
        const entry = secant * (gamma[a / 3] * gamma[b / 3]);
        tangent[at] += entry;
        tangent[at + n + 1] += entry;
        tangent[at + 2 * n + 2] += entry;
      }
    }
    if (elasticShare === 1) continue;
    const lost = (secant - YIELDED_SHARE * stiffness) / square;
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < n; j++) {
        tangent[i * n + j] -= lost * ((gamma[i / 3 | 0] * amplitude[i % 3]) * (gamma[j / 3 | 0] * amplitude[j % 3]));
      }
    }
  }
  return energy;
}
