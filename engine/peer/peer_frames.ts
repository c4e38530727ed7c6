// Builds a frame from what CalculiX has written. What CalculiX does not give is NaN.
import type { Physics } from "../elements/physics.ts";
import { STATE } from "../materials/material.ts";
import { actingIn, type Step } from "../model/conditions.ts";
import { couplingsOf } from "../model/constraint_kinds.ts";
import { followsSurface, isExchange, loaded, spinOf } from "../model/load_kinds.ts";
import type { Model } from "../model/model.ts";
import { nodesOfSprings } from "../model/springs.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { elementsAt, faceOf } from "../model/topology.ts";
import type { Frame, NodalValues } from "../procedures/frame.ts";
import type { EnergyAccount } from "../procedures/reported.ts";
import type { Solution } from "../procedures/solution.ts";
import { structuralFrame } from "../procedures/structural_frame.ts";
import { zonesOf } from "../results/zones.ts";
import type { Dofs } from "../system/dofs.ts";
import { datTable, datTotal, frdField, numbersOf, PeerStopped, type Rows } from "./result_files.ts";

/** The texts of CalculiX's two result files. */
interface ResultTexts {
  readonly dat: string;
  readonly frd: string;
}

/** `ownFrame` is ModelCraft's frame at the same time. Only its loads are read. */
type FrameReader = (own: Solution, ownFrame: Frame, files: ResultTexts) => Frame;

/** Three relative displacements come before it. */
const PRESSURE_COLUMN = 3;

const READERS: Record<Physics, FrameReader> = { structure: readStructure, heat: readHeat };

export function peerFrame(own: Solution, time: number | undefined, files: ResultTexts): Frame {
  return READERS[traitsOf(own.step).physics[0]](own, own.frames.find(({ at }) => at === time)!, files);
}

/** Puts each row into `all`, which has `stride` numbers for each node, from the place `first` on. */
function place(
  { mesh }: Model,
  all: Float64Array,
  stride: number,
  first: number,
  rows: Rows = new Map(),
): Float64Array {
  for (const [id, numbers] of rows) {
    const node = mesh.nodeIds.find(id);
    if (node >= 0) all.set(numbers, stride * node + first);
  }
  return all;
}

/** A table of the .dat file, which has a row for each node that the deck asks it to print. */
function printedTable(dofs: Dofs, dat: string, heading: string, what: string): Rows {
  const rows = numbersOf(datTable(dat, heading), what);
  const asked = printedNodes(dofs).length;
  if (rows.size < asked) throw new PeerStopped(`it wrote the ${what} of only ${rows.size} of ${asked} nodes`);
  return rows;
}

export function printedNodes({ attached }: Dofs): number[] {
  return [...attached.keys()].filter((node) => attached[node]);
}

function readStructure({ step, dofs }: Solution, { at, isMoved, nodal }: Frame, { dat, frd }: ResultTexts): Frame {
  const { model } = dofs;
  const vectorOf = (rows?: Rows): Float64Array => place(model, new Float64Array(dofs.size).fill(NaN), 3, 0, rows);
  const displacement = vectorOf(printedTable(dofs, dat, " displacements (vx,vy,vz)", "displacements"));
  for (const node of motionlessReferences(model, displacement)) displacement.fill(NaN, 3 * node, 3 * node + 3);
  const nodalStates = new Float64Array(STATE.size * model.mesh.nodeCount).fill(NaN);
  place(model, nodalStates, STATE.size, STATE.stress, numbersOf(frdField(frd, "STRESS"), "stresses"));
  place(model, nodalStates, STATE.size, STATE.strain, numbersOf(frdField(frd, "TOSTRAIN"), "strains"));
  place(model, nodalStates, STATE.size, STATE.plasticStrain, frdField(frd, "PE"));
  for (const node of interfaceNodes(model, step)) nodalStates.fill(NaN, STATE.size * node, STATE.size * (node + 1));
  const energy = (): EnergyAccount => ({
    strain: datTotal(dat, " total internal energy ") ?? NaN,
    kinetic: datTotal(dat, " total kinetic energy ") ?? NaN,
    external: NaN,
  });
  const state = { from: "nodes", values: nodalStates, size: STATE.size, mayYield: true } as const;
  const common = { at, isMoved, displacement, state, energy };
  if (traitsOf(step).hasInertia) {
    return structuralFrame(dofs, { ...common, velocity: vectorOf(numbersOf(frdField(frd, "VELO"), "velocities")) });
  }
  // CalculiX's forces are all that act on a node from outside, its loads included.
  const loads = new Float64Array(dofs.size);
  for (const node of dofs.attached.keys()) loads.set(nodal.load!(node) ?? [], 3 * node);
  const reactions = vectorOf(printedTable(dofs, dat, " forces (fx,fy,fz)", "forces")).map((force, i) =>
    force - loads[i]
  );
  const sprung = nodesOfSprings(model.springs.values().filter(({ isGrounded }) => isGrounded));
  for (const node of [...coupledNodes(model), ...sprung]) reactions.fill(NaN, 3 * node, 3 * node + 3);
  // A load that follows the motion was worked out from ModelCraft's displacements, so it cannot be taken off.
  if (isMoved && actingIn(model.loads, step).some((load) => followsSurface(load) || spinOf(load))) {
    for (const node of dofs.nodesWhere(loads)) reactions.fill(NaN, 3 * node, 3 * node + 3);
  }
  const frame = structuralFrame(dofs, { ...common, loads, reactions: () => reactions });
  return {
    ...frame,
    nodal: {
      ...frame.nodal,
      ...nodal.contactPressure && { contactPressure: pressuresIn(model, frd, nodal.contactPressure) },
    },
  };
}

/** CalculiX gives the pressure at the nodes of `on` alone. `own` says only which nodes are in a contact. */
function pressuresIn(model: Model, frd: string, own: NodalValues): NodalValues {
  const rows = frdField(frd, "CONTACT") ?? new Map<number, number[]>();
  const slaves = new Set(
    model.contacts.values().flatMap(({ on }) => on.flatMap((face) => faceOf(model.mesh, face).nodes)),
  );
  return (node) =>
    own(node) &&
    Float64Array.of(slaves.has(node) ? rows.get(model.mesh.nodeIds.idOf(node))?.[PRESSURE_COLUMN] ?? 0 : NaN);
}

function readHeat({ step, dofs }: Solution, { at, nodal }: Frame, { dat, frd }: ResultTexts): Frame {
  const { model, model: { mesh }, attached } = dofs;
  const byNode = (size: number, rows: Rows): Float64Array =>
    place(model, new Float64Array(size * mesh.nodeCount).fill(NaN), size, 0, rows);
  const temperatures = byNode(1, printedTable(dofs, dat, " temperatures for set", "temperatures"));
  const fluxes = byNode(3, numbersOf(frdField(frd, "FLUX"), "heat fluxes"));
  for (const node of interfaceNodes(model, step)) fluxes.fill(NaN, 3 * node, 3 * node + 3);
  // CalculiX's heat is all that enters a node from outside, its loads included. The share of convection in that follows
  // from the temperatures, so ModelCraft's cannot stand for it.
  const reactions = byNode(1, printedTable(dofs, dat, " heat generation for set", "heat flows"))
    .map((heat, node) => heat - (nodal.heatLoad!(node)?.[0] ?? 0));
  for (const film of actingIn(model.loads, step).filter(isExchange)) {
    for (const face of loaded("faces", film)) for (const node of faceOf(mesh, face).nodes) reactions[node] = NaN;
  }
  const reader = (values: Float64Array): NodalValues => (node) =>
    attached[node] ? values.subarray(node, node + 1) : undefined;
  return {
    ...at !== undefined && { at },
    nodal: { temperature: reader(temperatures), heatLoad: nodal.heatLoad, heatReaction: reader(reactions) },
    inElements: { heatFlux: { from: "nodes", values: fluxes, size: 3 } },
  };
}

/** CalculiX's own distributing coupling gives its node no motion, and prints zeros for it. */
function motionlessReferences({ constraints }: Model, displacement: Float64Array): number[] {
  return couplingsOf(constraints).filter(({ coupling }) => coupling === "distributing").map(({ reference }) =>
    reference
  )
    .filter((node) => displacement.subarray(3 * node, 3 * node + 3).every((u) => u === 0));
}

/** CalculiX's forces there hold what the coupling passes on. */
function coupledNodes({ constraints }: Model): number[] {
  return couplingsOf(constraints).flatMap(({ reference, nodes }) => [reference, ...nodes]);
}

/** CalculiX averages the stress and the heat flux over all the elements at a node, whatever their zones. */
function interfaceNodes(model: Model, step: Step): number[] {
  const { ofElement } = zonesOf(model, step);
  return Array.from({ length: model.mesh.nodeCount }, (_, node) => node).filter((node) =>
    new Set(Array.from(elementsAt(model.mesh, node), (element) => ofElement[element])).size > 1
  );
}
