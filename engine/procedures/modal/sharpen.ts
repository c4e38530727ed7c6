// In a thin part, the energy of bending is a small difference between large entries of K, and their rounding moves the
// eigenvalues. Summed from strains, a shape's energy has no such cancellation, and is off by only the square of its error.
import type { Dofs } from "../../system/dofs.ts";
import { elasticEnergy } from "../../system/energy.ts";
import { clustersOf } from "./conventions.ts";

export interface Mode {
  /** ω², and exactly 0 for a rigid mode. */
  readonly eigenvalue: number;
  /** With φᵀ M φ = 1. */
  readonly shape: Float64Array;
  /** How far rounding may have moved the eigenvalue, relatively. */
  readonly error: number;
}

/** A smaller error is not worth a pass over the elements. */
const NEGLIGIBLE = 1e-8;
/** The quotient shows how far rounding did move an eigenvalue. That may be small by luck, so this much of the bound stays. */
const LEAST_DRIFT = 1 / 8;
/** Each pair of copies takes a pass over the elements. Past this many, they are taken singly, with no gap between them. */
const MAX_COPIES = 4;

/** Replaces doubtful eigenvalues with Rayleigh quotients. The modes ascend, and no other lies below `ceiling`. */
export function sharpened(dofs: Dofs, modes: Mode[], ceiling: number): Mode[] {
  const clusters = clustersOf(modes.map((mode) => mode.eigenvalue), modes.map((mode) => mode.error * mode.eigenvalue));
  const refined = clusters.flatMap((cluster) => cluster.length > MAX_COPIES ? cluster.map((k) => [k]) : [cluster])
    .flatMap((cluster) => {
      const copies = cluster.map((k) => modes[k]);
      const below = modes[cluster[0] - 1]?.eigenvalue ?? 0;
      const above = modes[cluster.at(-1)! + 1]?.eigenvalue ?? ceiling;
      return copies.every(({ error }) => error <= NEGLIGIBLE) ? copies : sharpenedCopies(dofs, copies, below, above);
    });
  // The copies of a repeated mode keep their order, whichever of their last digits is the greater.
  const ascending = refined.map(({ eigenvalue }) => eigenvalue).sort((a, b) => a - b);
  return refined.map((mode, k) => ({ ...mode, eigenvalue: ascending[k] }));
}

/**
 * Modes that rounding cannot tell apart, between the eigenvalues `below` and `above`. Mixing with other modes costs the
 * square of the drift over the gap. Mixing among themselves costs at most their mutual energies (Gershgorin), which
 * vanish where the mode is truly repeated.
 */
function sharpenedCopies(dofs: Dofs, copies: Mode[], below: number, above: number): Mode[] {
  const quotients = copies.map(({ shape }) => 2 * elasticEnergy(dofs, shape));
  const mutual = copies.map(() => 0);
  for (let i = 0; i < copies.length; i++) {
    for (let j = 0; j < i; j++) {
      const both = elasticEnergy(dofs, copies[i].shape.map((u, at) => u + copies[j].shape[at]));
      const energy = Math.abs(both - (quotients[i] + quotients[j]) / 2);
      mutual[i] += energy;
      mutual[j] += energy;
    }
  }
  return copies.map(({ eigenvalue, shape, error }, i) => {
    const gap = Math.min(eigenvalue - below, above - eigenvalue);
    const drift = Math.max(2 * Math.abs(quotients[i] / eigenvalue - 1), LEAST_DRIFT * error);
    const mixing = drift * Math.min(1, drift * eigenvalue / gap) + mutual[i] / eigenvalue;
    return eigenvalue === 0 ? copies[i] : { shape, eigenvalue: quotients[i], error: mixing };
  });
}
