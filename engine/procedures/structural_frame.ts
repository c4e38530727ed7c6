// Builds the frame of a step whose unknowns are displacements and rotations.
import { lazy, memoized } from "../base/memo.ts";
import { vec3At } from "../base/vec3.ts";
import type { Beam, LineLoad } from "../elements/beams/beam.ts";
import { WALL_STATE } from "../elements/shells/wall_state.ts";
import { STATE } from "../materials/material.ts";
import { wallElements } from "../model/topology.ts";
import { nodalMotion } from "../system/beams/beam_of.ts";
import type { BeamLoads } from "../system/beams/loads.ts";
import { onNodes } from "../system/bolts/cut_unknowns.ts";
import type { Dofs } from "../system/dofs.ts";
import { tensionOf, withGroundSprings } from "../system/springs.ts";
import type { BeamState, ElementValues, Frame, NodalValues } from "./frame.ts";

/** The vectors are laid out by `Dofs`. */
export interface StructuralState extends Pick<Frame, "at" | "isMoved" | "beams" | "energy"> {
  readonly displacement: Float64Array;
  readonly velocity?: Float64Array;
  readonly loads?: Float64Array;
  /** The forces that stand for the thermal strain. They are no part of `loads`. */
  readonly thermalForces?: Float64Array;
  readonly temperature?: NodalValues;
  /** Gives what the constraints put on the body. The frame adds the springs to the ground. */
  reactions?(): Float64Array;
  /** The internal forces less the applied ones. It is read at the cuts of bolts. */
  imbalance?(): Float64Array;
  /** What acts on beams between their nodes. It serves the linear beams that stand in where `beams` is left out. */
  readonly beamLoads?: BeamLoads;
  /** By default the states follow from the displacement by linear elasticity. */
  readonly state?: ElementValues;
  readonly walls?: ElementValues;
}

export function structuralFrame(dofs: Dofs, given: StructuralState): Frame {
  const { at, isMoved, displacement, velocity, temperature, beamLoads, energy } = given;
  const [loads, thermalForces] = [given.loads, given.thermalForces].map((forces) =>
    forces && onNodes(dofs.cuts, forces)
  );
  const reactions = given.reactions && lazy(() => withGroundSprings(dofs, given.reactions!(), displacement, velocity));
  const hasWalls = dofs.model.mesh.derived(wallElements).length > 0;
  const { state = { from: "unknowns", unknowns: displacement, size: STATE.size } } = given;
  const { beams = (element, beam): BeamState => linearBeamState(dofs, displacement, element, beam, beamLoads) } = given;
  const nodal = {
    displacement: alongAxes(dofs, () => displacement),
    rotation: aboutAxes(dofs, () => displacement),
    velocity: velocity && alongAxes(dofs, () => velocity),
    load: loads && alongAxes(dofs, () => loads),
    loadMoment: loads && aboutAxes(dofs, () => loads),
    reaction: reactions && alongAxes(dofs, reactions),
    reactionMoment: reactions && aboutAxes(dofs, reactions),
    thermalForce: thermalForces && alongAxes(dofs, () => thermalForces),
    thermalMoment: thermalForces && aboutAxes(dofs, () => thermalForces),
    temperature,
  };
  return {
    at,
    isMoved,
    unknowns: displacement,
    nodal,
    inElements: { state },
    walls: hasWalls ? given.walls ?? { from: "unknowns", unknowns: displacement, size: WALL_STATE.size } : undefined,
    tensionOf: (strain) => tensionOf(strain, displacement, velocity, isMoved),
    ...dofs.cuts.length > 0 &&
      { cutForces: given.imbalance?.().slice(3 * dofs.model.mesh.nodeCount, 3 * dofs.firstRotation) },
    beams,
    energy,
  };
}

/** Reads the entries of a global vector that belong to a node's translations. */
function alongAxes({ attached }: Dofs, vector: () => Float64Array): NodalValues {
  return (node) => attached[node] ? vector().subarray(3 * node, 3 * node + 3) : undefined;
}

/** Reads the entries of a global vector that belong to a node's rotations. */
function aboutAxes(dofs: Dofs, vector: () => Float64Array): NodalValues {
  return (node) => {
    const block = dofs.blockOf(node, "rotation");
    return block >= 0 ? vector().subarray(3 * block, 3 * block + 3) : undefined;
  };
}

/** The sections follow from the beam's equations, so they need no nodes between its ends. */
function linearBeamState(
  dofs: Dofs,
  displacement: Float64Array,
  element: number,
  beam: Beam,
  beamLoads?: BeamLoads,
): BeamState {
  const load = beamLoads?.(element, beam);

  return {
    isLoaded: load !== undefined,
    jumps: load?.points?.map(({ s }) => s / beam.length),
    freeStrain: load?.freeStrain && ((fraction): number[] => load.freeStrain!(fraction * beam.length)),
    ...linearSections(beam, nodalMotion(dofs, element, displacement), load),
  };
}

export function linearSections(beam: Beam, values: number[], load?: LineLoad): Pick<BeamState, "forces" | "motion"> {
  const sectionAt = memoized(beam.sections(values, load));
  return {
    forces: (fraction) => sectionAt(fraction * beam.length).forces,
    motion(fraction): ReturnType<BeamState["motion"]> {
      const { motion } = sectionAt(fraction * beam.length);
      return { displacement: beam.toGlobal(vec3At(motion, 0)), rotation: beam.toGlobal(vec3At(motion, 1)) };
    },
  };
}
