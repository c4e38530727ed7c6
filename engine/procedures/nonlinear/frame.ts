import { lazy } from "../../base/memo.ts";
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { WALL_STATE } from "../../elements/shells/wall_state.ts";
import { STATE } from "../../materials/material.ts";
import { beamElements, beamOf, nodalMotion } from "../../system/beams/beam_of.ts";
import type { BeamLoads } from "../../system/beams/loads.ts";
import type { Contacts } from "../../system/contact/contacts.ts";
import { readingsOf } from "../../system/contact/readings.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, historyOf, type MeshHistory } from "../../system/element_cursor.ts";
import { artificialEnergies, solidStrainEnergy } from "../../system/energy.ts";
import type { Frame, NodalValues } from "../frame.ts";
import { nodalTemperatures } from "../heating/mod.ts";
import { NonlinearBeam } from "../nonlinear_beam.ts";
import type { EnergyAccount } from "../reported.ts";
import { structuralFrame } from "../structural_frame.ts";
import type { Equilibrium } from "./equilibrium.ts";
import { plasticWorkOf } from "./flow.ts";

/** The frame of the last equilibrium, which is that of `time`. `perfect` is the model without its imperfection. */
export function frameOf(equilibrium: Equilibrium, time: number, perfect: Dofs): Frame {
  const { loading, schedule, isFinite, isUnstable } = equilibrium;
  const dofs = loading.heating?.stateAt(schedule, time).dofs ?? equilibrium.reduction.dofs;
  const displacement = sharedFloat64(dofs.size);
  equilibrium.fillMotion(displacement);
  const reactions = equilibrium.reactions();
  const loads = loading.applied(equilibrium.values);
  const history = equilibrium.history && copyOf(equilibrium.history);
  const frame = frameFrom(dofs, {
    time,
    isFinite,
    displacement,
    reactions,
    loads,
    beamLoads: loading.onBeamsAt(time),
    history,
  }, () => equilibrium.imbalance());
  const { coordinates } = dofs.model.mesh;
  const restingPlace = dofs.model === perfect.model
    ? undefined
    : (node: number): Float64Array => coordinates.subarray(3 * node, 3 * node + 3);
  const whole = { ...frame, nodal: { ...frame.nodal, restingPlace }, ...isUnstable && { isUnstable } };
  return equilibrium.contacts ? withContacts(whole, equilibrium.contacts) : whole;
}

function withContacts(frame: Frame, contacts: Contacts): Frame {
  const { pressures, slips, gaps, actions, energy: contact } = readingsOf(contacts, frame.unknowns!);
  const friction = contacts.frictionWork;
  const source = (values: () => ReadonlyMap<number, number>): NodalValues => (node) =>
    values().has(node) ? Float64Array.of(values().get(node)!) : undefined;
  return {
    ...frame,
    nodal: {
      ...frame.nodal,
      gap: source(gaps),
      ...pressures.size > 0 && { contactPressure: source(() => pressures), slip: source(() => slips) },
    },
    contacts: actions,
    energy: lazy(() => ({
      ...frame.energy!(),
      strain: frame.energy!().strain + contact,
      friction,
      external: frame.energy!().external + contact + friction,
    })),
  };
}

/** The frames of a step share the room in which their elements write. */
function copyOf(history: MeshHistory): MeshHistory {
  const accepted = sharedFloat64(history.accepted.length);
  accepted.set(history.accepted);
  return { ...history, accepted };
}

interface ConvergedState {
  readonly time: number;
  readonly isFinite: boolean;
  readonly displacement: Float64Array;
  readonly reactions: Float64Array;
  readonly loads: Float64Array;
  readonly beamLoads: BeamLoads;
  readonly history?: MeshHistory;
}

function frameFrom(dofs: Dofs, snapshot: ConvergedState, imbalance: () => Float64Array): Frame {
  const { time, isFinite, displacement, reactions, loads, history } = snapshot;
  const inElements = {
    from: "unknowns",
    unknowns: displacement,
    arrays: elementArrays(dofs),
    isFinite,
    history,
  } as const;
  return structuralFrame(dofs, {
    at: time,
    isMoved: isFinite,
    displacement,
    loads,
    reactions: () => reactions,
    imbalance,
    temperature: dofs.heating && nodalTemperatures(dofs),
    energy: lazy(() => energyOf(dofs, snapshot)),
    // The beam of the results lacks the imperfection.
    beams: (element) => beamIn(dofs, snapshot, element).state(),
    state: { ...inElements, size: STATE.size, mayYield: history !== undefined },
    walls: { ...inElements, size: WALL_STATE.size },
  });
}

function beamIn(dofs: Dofs, snapshot: ConvergedState, element: number): NonlinearBeam {
  const { isFinite, displacement, beamLoads, history } = snapshot;
  const beam = beamOf(dofs.model, element);
  const motion = nodalMotion(dofs, element, displacement);
  return new NonlinearBeam(beam, motion, isFinite, beamLoads(element, beam), historyOf(history, element)?.accepted);
}

/** All the work that is done on a body is stored or has made it flow, so the external work needs no sum over the increments. */
function energyOf(dofs: Dofs, snapshot: ConvergedState): EnergyAccount {
  const { displacement, isFinite, history } = snapshot;
  const [artificial] = artificialEnergies(dofs, [displacement], isFinite, history);
  const strain = solidStrainEnergy(dofs, displacement, isFinite, history) + energyOfBeams(dofs, snapshot);
  const others = { ...history && { plastic: plasticWorkOf(history) }, ...artificial };
  return {
    strain,
    kinetic: 0,
    external: Object.values(others).reduce((sum, energy) => sum + energy, strain),
    ...others,
  };
}

function energyOfBeams(dofs: Dofs, snapshot: ConvergedState): number {
  return dofs.model.mesh.derived(beamElements)
    .reduce((sum, element) => sum + beamIn(dofs, snapshot, element).strainEnergy(), 0);
}
