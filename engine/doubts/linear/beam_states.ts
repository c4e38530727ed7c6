import { square } from "../../base/math.ts";
import type { Beam } from "../../elements/beams/beam.ts";
import { beamElements, beamOf, nodalMotion } from "../../system/beams/beam_of.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { LinearAnswer } from "./answer.ts";

/** Five points, which integrate the square of a beam's slope exactly. */
const DEGREE = 9;

export interface SurveyedBeam {
  readonly element: number;
  readonly beam: Beam;
  /** Distances from its first node, with their weights. Each stretch between point loads has its own. */
  readonly points: [number, number][];
  /** The six section forces at each point. */
  readonly forces: number[][];
  /** The greatest rotation, at the nodes or between them. */
  readonly rotation: number;
  readonly energy: number;
  /** The mean strain that its slope adds to its axis, and that linear theory leaves out: ½ (θy² + θz²). */
  readonly stretch: number;
  /** The work of the axial force on that strain. */
  readonly work: number;
}

const known = new WeakMap<Dofs, Beam[]>();

export function beamStates(dofs: Dofs, { displacement, beamLoads }: LinearAnswer): SurveyedBeam[] {
  const elements = dofs.model.mesh.derived(beamElements);
  if (!known.has(dofs)) known.set(dofs, elements.map((element) => beamOf(dofs.model, element)));
  return known.get(dofs)!.map((beam, place) => {
    const element = elements[place];
    const load = beamLoads(element, beam);
    const sectionAt = beam.sections(nodalMotion(dofs, element, displacement), load);
    const points = beam.pointsBetween(load, DEGREE);
    const state = { element, beam, points, forces: [] as number[][], rotation: 0, energy: 0, stretch: 0, work: 0 };
    for (const [s, weight] of points) {
      const { motion, forces } = sectionAt(s);
      const slopeSquared = square(motion[4]) + square(motion[5]);
      const twist = beam.section.isTruss ? 0 : motion[3];
      state.forces.push(forces);
      state.rotation = Math.max(state.rotation, Math.sqrt(square(twist) + slopeSquared));
      state.energy += weight * beam.local.strainEnergy(forces);
      state.stretch += weight / beam.length * slopeSquared / 2;
      state.work += weight * forces[0] * slopeSquared / 2;
    }
    return state;
  });
}

export function axialRigidity({ section }: Beam): number {
  return section.material.elastic.E * section.properties.A;
}
