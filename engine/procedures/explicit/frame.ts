import { lazy } from "../../base/memo.ts";
import { addAt, addScaled, scale, vec3At } from "../../base/vec3.ts";
import { STATE } from "../../materials/material.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { planeElements } from "../../model/topology.ts";
import { nodalMotion } from "../../system/beams/beam_of.ts";
import { type BeamLoads, beamLoadsOf } from "../../system/beams/loads.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, ElementCursor } from "../../system/element_cursor.ts";
import type { Frame, PointFiller } from "../frame.ts";
import { NonlinearBeam } from "../nonlinear_beam.ts";
import type { EnergyAccount } from "../reported.ts";
import { structuralFrame } from "../structural_frame.ts";

/** What a run knows of one time. It refers to nothing of the run, whose memory can then be freed. */
export interface Snapshot {
  readonly time: number;
  readonly displacement: Float64Array;
  readonly velocity: Float64Array;
  readonly loads: Float64Array;
  readonly states: PointFiller;
  readonly yieldFactors?: Float64Array;
  readonly energies: EnergyAccount;
  readonly supported: Int32Array;
  /** The force at each unknown of `supported`. */
  readonly supportForces: Float64Array;
  /** The acceleration is stored only where there are beams. */
  readonly acceleration?: Float64Array;
  /** By element, the history of each beam that has yielded. */
  readonly beamHistories: ReadonlyMap<number, Float64Array>;
}

export function frameOf(dofs: Dofs, step: ExplicitStep, snapshot: Snapshot): Frame {
  const { time, energies, supported, supportForces, acceleration, states, yieldFactors, beamHistories, ...vectors } =
    snapshot;
  const beamLoads = acceleration && loadsLessInertia(dofs, beamLoadsOf(dofs.model, step, time), acceleration);
  const reactions = lazy(() => {
    const all = new Float64Array(dofs.size);
    supported.forEach((unknown, k) => all[unknown] = supportForces[k]);
    return all;
  });
  return structuralFrame(dofs, {
    ...vectors,
    at: time,
    isMoved: step.kinematics === "finite",
    reactions,
    state: {
      from: "points",
      fill: withPlanes(dofs, vectors.displacement, states),
      size: STATE.size,
      mayYield: true,
      yieldFactors,
    },
    beams: (element, beam) => {
      const motion = nodalMotion(dofs, element, vectors.displacement);
      return new NonlinearBeam(beam, motion, false, beamLoads?.(element, beam), beamHistories.get(element)).state();
    },
    energy: () => energies,
  });
}

/** A beam carries its loads less its mass times its acceleration, which is taken as linear between its nodes. */
function loadsLessInertia({ model: { mesh } }: Dofs, loads: BeamLoads, acceleration: Float64Array): BeamLoads {
  return (element, beam) => {
    const applied = loads(element, beam);
    const { material, properties } = beam.section;
    const [first, second] = Array.from(mesh.nodesOf(element), (node) => beam.toLocal(vec3At(acceleration, node)));
    return (s) => {
      const load = applied?.(s) ?? [0, 0, 0, 0, 0, 0];
      const fraction = s / beam.length;
      addAt(load, 0, addScaled(scale(first, 1 - fraction), second, fraction), -material.density! * properties.A);
      return load;
    };
  };
}

/** The stress of a plane element follows from its displacements, so the run stores none. */
function withPlanes(dofs: Dofs, displacement: Float64Array, ofSolids: PointFiller): PointFiller {
  const { mesh } = dofs.model;
  if (mesh.derived(planeElements).length === 0) return ofSolids;
  const cursor = new ElementCursor(elementArrays(dofs));
  return (states, element) => {
    if (!mesh.typeOf(element).family.isPlane) return ofSolids(states, element);
    const outputs = cursor.moveTo(element).outputs!;
    outputs.fill(states, cursor.valuesOf(displacement));
    return outputs.rule;
  };
}
