// Which values of the result commands are read from CalculiX. Whatever is not listed here is not, so that no value of
// ModelCraft's own can pass for one of CalculiX's.
import { distance, norm, type Vec3, vec3At } from "../base/vec3.ts";
import type { Context, Output } from "../commands/command.ts";
import { isAxisymmetric } from "../elements/families.ts";
import { STATE } from "../materials/material.ts";
import { select, type Selector } from "../model/selectors.ts";
import { solves, traitsOf } from "../model/step_kinds.ts";
import { planeElements, wallElements } from "../model/topology.ts";
import type { Solution } from "../procedures/solution.ts";
import { solvedBeams } from "../results/beams.ts";
import { findQuantity, QUANTITIES, type Quantity } from "../results/quantities.ts";
import { NotGiven } from "./peer_step.ts";
import { DAT_ROUNDING, FRD_ROUNDING } from "./result_files.ts";

/** A value that a case asks for, of a step that ModelCraft has solved. */
export interface Question {
  readonly context: Context;
  readonly params: Output;
  readonly output: Output;
  /** The keys of the value's JSON pointer. */
  readonly keys: readonly string[];
  readonly own: Solution;
}

/** How a value follows from CalculiX's results. */
export interface Offer {
  /** The most that the digits it prints can move the value. */
  rounding(peer: Solution, value: number): number;
  /** Why the value may come out as NaN. */
  readonly lack?: string;
  /** Throws `NotGiven` where the value would pass over something that CalculiX does not give. */
  check?(peer: Solution): void;
}

const BEAMS = "CalculiX makes bricks of beams, and only the translations and forces of their nodes are read";
const INTERFACE = "CalculiX averages the stress and the heat flux across an interface between materials";
const COUPLED = "CalculiX gives the node of its distributing coupling no motion";
const NO_REACTION =
  "CalculiX's force on a coupled node, or on one with a spring to the ground, is no reaction, and it prints no moment for a node with rotations";
const WALLS =
  "CalculiX makes solids of shells and membranes, and only the translations, temperatures and forces of their nodes are read";
const SECTOR = "CalculiX's totals of an axisymmetric model are those of a sector, and are not read";
const IN_TIME = "only the end of a step in time is read from CalculiX, and not its course";

/** Interpolation and invariants add up the errors of several numbers. */
const SPREAD = 3;
/** Frequencies that differ by a smaller share are one. */
const REPEATED = 1e-5;

const OF_ONE_NUMBER: Offer = { rounding: (_, value) => DAT_ROUNDING * Math.abs(value) };

function refuse(reason: string): never {
  throw new NotGiven(reason);
}

function hasBeams({ dofs: { model }, frames: [frame] }: Solution): boolean {
  return solvedBeams({ model, frame }).length > 0;
}

function hasWalls({ dofs: { model } }: Solution): boolean {
  return model.mesh.derived(wallElements).length > 0;
}

function refuseRings({ dofs: { model } }: Solution): void {
  if (model.sections.some(isAxisymmetric)) refuse(SECTOR);
}

/** The numbers that CalculiX gives of a source at a node. */
function rawAt({ frames: [{ nodal, inElements }] }: Solution, source: string, node: number): Float64Array | undefined {
  const inside = inElements[source];
  if (inside?.from !== "nodes") return nodal[source]?.(node);
  return inside.values.subarray(inside.size * node, inside.size * (node + 1));
}

/** The largest of a source's numbers that lie from `first` to `end` at each node, passing over NaN. */
function largest(peer: Solution, source: string, first = 0, end?: number): number {
  let most = 0;
  for (const node of peer.dofs.attached.keys()) {
    for (const value of rawAt(peer, source, node)?.subarray(first, end) ?? []) {
      most = Math.max(most, Math.abs(value) || 0);
    }
  }
  return most;
}

/** Makes the offer of a source whose printed numbers may be off by the share `digits`. */
function offerAtNodes(digits: number): (quantity: Quantity, own: Solution) => Offer {
  return ({ field: { source } }, own) => ({
    lack: hasBeams(own) ? BEAMS : COUPLED,
    rounding: (peer) => SPREAD * digits * largest(peer, source),
  });
}

function offerOfState({ name, field }: Quantity, own: Solution): Offer {
  const isStrain = field === QUANTITIES.strain.field;
  if (isStrain && own.step.kinematics === "finite") refuse("CalculiX measures a finite strain differently");
  const [first, end] = name === "plasticStrain"
    ? [STATE.plasticStrain, STATE.size]
    : isStrain
    ? [STATE.strain, STATE.plasticStrain]
    : [STATE.stress, STATE.strain];
  return {
    lack: hasBeams(own) ? BEAMS : INTERFACE,
    rounding: (peer) => SPREAD * FRD_ROUNDING * largest(peer, "state", first, end),
  };
}

/** The sources that are read from CalculiX. */
const SOURCES: Record<string, ((quantity: Quantity, own: Solution) => Offer) | undefined> = {
  displacement: offerAtNodes(DAT_ROUNDING),
  rotation: () => refuse("CalculiX prints no rotations"),
  velocity: offerAtNodes(FRD_ROUNDING),
  reaction: (_, own) => offerOfReactions(own, 1),
  state: offerOfState,
  temperature: (quantity, own) =>
    solves(own.step, "heat")
      ? offerAtNodes(DAT_ROUNDING)(quantity, own)
      : refuse("a structure's temperature is given to CalculiX, and not read from it"),
  contactPressure: (_, { dofs: { model } }) =>
    model.mesh.derived(planeElements).length > 0 || model.contacts.values().some(({ links }) => links)
      ? refuse("CalculiX's contact pressure is read only for the faces of solids")
      : ({
        lack: `CalculiX gives a contact's pressure only on the faces of its "on"`,
        rounding: (peer) => FRD_ROUNDING * largest(peer, "contactPressure"),
      }),
  heatFlux: () => ({ lack: INTERFACE, rounding: (peer) => SPREAD * FRD_ROUNDING * largest(peer, "heatFlux") }),
};

function offerOfField(name: string, own: Solution): Offer {
  const quantity = findQuantity(name) ?? refuse(`${name} is no result of a solver`);
  if (hasWalls(own) && quantity.field.isLocal) refuse(WALLS);
  if (traitsOf(own.step).axis === "mode") {
    refuse("the sign of a mode, and the mixing of repeated ones, are each program's own");
  }
  const offerOf = SOURCES[quantity.field.source] ?? refuse(`${name} is not read from CalculiX`);
  return offerOf(quantity, own);
}

/** `lever` is the longest arm, for a moment. */
function offerOfReactions(own: Solution, lever: number): Offer {
  refuseRings(own);
  if (traitsOf(own.step).hasInertia) refuse("reactions are read from CalculiX in static steps only");
  return {
    lack: own.step.kinematics === "finite"
      ? `${NO_REACTION}; nor is a load that follows the motion printed apart`
      : NO_REACTION,
    rounding(peer): number {
      const sizeOf = (source: string, node: number): number => norm(vec3At(rawAt(peer, source, node) ?? [0, 0, 0], 0));
      const sizeAt = (node: number): number => sizeOf("reaction", node) + sizeOf("load", node) || 0;
      return DAT_ROUNDING * lever * peer.dofs.attached.reduce((sum, _, node) => sum + sizeAt(node), 0);
    },
  };
}

const OF_HEAT: Offer = {
  lack: "CalculiX's heat at a node includes that of convection and radiation, which it does not print apart",
  rounding(peer): number {
    const sizeAt = (node: number): number =>
      ["heatReaction", "heatLoad"].reduce((sum, source) => sum + Math.abs(rawAt(peer, source, node)?.[0] ?? 0), 0) || 0;
    return DAT_ROUNDING * peer.dofs.attached.reduce((sum, _, node) => sum + sizeAt(node), 0);
  },
};

function nodesAsked({ context: { model }, params: { on = "all" } }: Question): readonly number[] {
  return select(model, on as Selector)("nodes");
}

/** Makes the offer of a value that is sought over many nodes, and along beams. */
function offerOfSearch(field: string, question: Question): Offer {
  const offer = offerOfField(field, question.own);
  if (hasBeams(question.own)) refuse(BEAMS);
  const { source } = QUANTITIES[field].field;
  const check = (peer: Solution): void => {
    const { mesh, referenceNodes } = question.context.model;
    const counts = (node: number): boolean =>
      node < mesh.nodeCount && peer.dofs.attached[node] === 1 &&
      !(peer.frames[0].inElements[source] && referenceNodes.has(node));
    const isMissing = (node: number): boolean => counts(node) && Number.isNaN(rawAt(peer, source, node)?.[0]);
    if (nodesAsked(question).some(isMissing)) refuse(offer.lack!);
  };
  return { ...offer, check };
}

function offerOfModes({ keys: [key, mode, axis], own }: Question): Offer {
  if (key === "frequencies") return OF_ONE_NUMBER;
  if (key !== "effectiveMasses") {
    refuse("of a modal step, only the frequencies and the effective masses are read from CalculiX");
  }
  refuseRings(own);
  if (Number(axis) >= 3) refuse("CalculiX takes effective moments of inertia about the origin");
  const frequencies = own.frames.map(({ at }) => at!);
  const wanted = frequencies[Number(mode)];
  if (frequencies.filter((frequency) => Math.abs(frequency - wanted) <= REPEATED * wanted).length > 1) {
    refuse("the mixing of repeated modes is each program's own");
  }
  return OF_ONE_NUMBER;
}

function offerOfFactors({ keys: [key], own }: Question): Offer {
  if (key !== "factors") refuse("of a buckling step, only the positive load factors are read from CalculiX");
  if (own.summary.factors![0] < 1) {
    refuse("CalculiX seeks the load factors that are nearest to 1, and the lowest lies below that");
  }
  return { ...OF_ONE_NUMBER, lack: "CalculiX found fewer positive load factors" };
}

function offerOfEnergy({ keys: [key], own }: Question): Offer {
  const { step, dofs: { model } } = own;
  refuseRings(own);
  if (model.springs.size > 0) refuse("CalculiX is not asked for the energy of springs");
  const { axis, hasInertia, isLinear } = traitsOf(step);
  const yields = !isLinear && model.sections.some(({ material }) => material.plastic);
  const isGiven = axis !== "mode" && (key === "strain" && !yields || key === "kinetic" && hasInertia);
  return isGiven
    ? { ...OF_ONE_NUMBER, lack: "CalculiX printed no such energy" }
    : refuse("of CalculiX's energies, only the elastic and the kinetic one are read");
}

const OFFERS: Record<string, (question: Question) => Offer> = {
  "solve.probe": ({ keys, own }) => offerOfField(keys[2], own),
  "solve.field": ({ keys: [key], params, own }) => offerOfField(key === "values" ? params.field as string : key, own),
  "solve.extreme": (question) =>
    question.keys[1] === "value"
      ? offerOfSearch(question.params.field as string, question)
      : refuse("where an extreme lies may turn on CalculiX's last digit"),
  "solve.extent": (question) => offerOfSearch("displacement", question),
  "solve.reactions"(question): Offer {
    const { keys: [key], output, own, context: { model: { mesh } } } = question;
    refuseRings(own);
    if (key === "heat") return OF_HEAT;
    if (key !== "force" && key !== "moment") refuse(`${key} is no result of a solver`);
    const armOf = (node: number): number => distance(mesh.position(node), output.about as Vec3);
    return offerOfReactions(
      own,
      key === "force" ? 1 : nodesAsked(question).map(armOf).reduce((a, b) => Math.max(a, b)),
    );
  },
  // The error of a mesh lies far above the printed digits.
  "solve.error": ({ params, own }) =>
    hasWalls(own) ? refuse(WALLS) : (
      { ...offerOfField(params.temperature ? "temperature" : "displacement", own), rounding: () => 0 }
    ),
  "solve.energy": offerOfEnergy,
  "solve.modes": offerOfModes,
  "solve.buckling": offerOfFactors,
};

const NOT_OFFERED: Record<string, string> = {
  "solve.section": BEAMS,
  "solve.history": IN_TIME,
  "solve.contact": "the forces and the areas of contacts are not read from CalculiX",
  "solve.bolt": "the force of a bolt is not read from CalculiX",
  "solve.run": "it tells how ModelCraft's own solver fared",
  "solve.summary": "the summary is ModelCraft's own",
};

export function offerFor(command: string): (question: Question) => Offer {
  if (Object.hasOwn(OFFERS, command)) return OFFERS[command];
  const isResult = command.startsWith("solve.");
  return refuse(
    NOT_OFFERED[command] ?? (isResult ? `${command} is not read from CalculiX` : "it is no result of a solver"),
  );
}
