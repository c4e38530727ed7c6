// What acts on a beam between its nodes, as plain numbers that the element itself can read on any thread.
import type { Beam, LineLoad } from "./beam.ts";
import { FIBRE_FORCES, freeModesOf, MODE_COUNT } from "./modes.ts";
import { MAX_STATIONS, stationsOf } from "./plastic_beam.ts";
import { BEAM_SIZE } from "./timoshenko.ts";

/**
 * `freeModes` is the deformation of the free strain. `held` has a vector for each of N, T, My and Mz of each station. Its
 * component along the present direction of the axis that `LOADED_AXES` names is that force under the loads, with the nodes held.
 */
export const SPAN = { freeModes: 0, held: MODE_COUNT, size: MODE_COUNT + 12 * MAX_STATIONS } as const;

export const NO_SPAN: Float64Array = new Float64Array(SPAN.size);

/** For N, T, My and Mz, the local axis along which a load gives it. */
export const LOADED_AXES: readonly number[] = [0, 0, 2, 1];

/** A load without its free strain, and with the components of each force and moment changed by `turn`. */
export function turnedLoad(load: LineLoad, turn: (components: number[]) => number[]): LineLoad {
  const points = load.points?.map(({ s, load }) => ({ s, load: turn(load) }));
  return Object.assign((s: number) => turn(load(s)), { points });
}

export function fillSpan(span: Float64Array, beam: Beam, load: LineLoad | undefined, isFinite: boolean): void {
  span.fill(0);
  if (load?.freeStrain) span.set(freeModesOf(beam, load.freeStrain), SPAN.freeModes);
  // A truss yields under its mean force, to which its own loads add nothing.
  if (!load || !beam.section.material.plastic || beam.section.isTruss) return;
  // With a shift, each local axis bears the load that lies along another one at rest.
  for (let shift = 0; shift < (isFinite ? 3 : 1); shift++) {
    const turn = (own: number[]): number[] => isFinite ? own.map((_, i) => i < 3 ? own[(i + shift) % 3] : 0) : own;
    const sectionAt = beam.sections(new Float64Array(BEAM_SIZE), turnedLoad(load, turn));
    stationsOf(beam.section).forEach(([x], k) => {
      const { forces } = sectionAt(x * beam.length);
      FIBRE_FORCES.forEach((dof, c) => span[SPAN.held + 12 * k + 3 * c + (LOADED_AXES[c] + shift) % 3] = forces[dof]);
    });
  }
}

/** The forces of `held` in a beam that has not turned. */
export function heldAtRest(span: Float64Array): number[] {
  return Array.from({ length: 4 * MAX_STATIONS }, (_, i) => span[SPAN.held + 3 * i + LOADED_AXES[i % 4]]);
}
