import { InputError, UserError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { STATE } from "../../materials/material.ts";
import type { History } from "../../model/dynamics.ts";
import type {
  ContactSource,
  ExplicitStep,
  MotionSource,
  RecordRequest,
  RecordSite,
} from "../../model/explicit_step.ts";
import { faceOf } from "../../model/topology.ts";
import { checkRecords } from "../checks.ts";
import { checkOnContact, recordOnFace } from "../contact_sites.ts";
import type { BeamInputs } from "./beam_inputs.ts";
import { beamMotionReader, beamStateReader } from "./beam_reader.ts";
import type { ContactFields } from "./contact/fields.ts";
import { contactsIn } from "./contact/mod.ts";
import type { LumpedModel } from "./lumped_model.ts";
import { stateReader } from "./state_reader.ts";

/** Past this many times a history keeps every second increment, then every fourth, and so on. */
export const MAX_SAMPLES = 100_000;

/** The present time of a run, as records read it. */
export interface Present {
  vectorAt(source: "displacement" | "velocity" | "acceleration" | "reaction", unknown: number): number;
  energy(): Record<string, number>;
  contactFields(): ContactFields;
  readonly displacement: Float64Array;
}

/** Fills the numbers of a record's source from the displacements. */
export type LinearReaders = Map<RecordRequest, (raw: Float64Array, u: Float64Array) => void>;

export interface Channel {
  readonly field: string;
  /** True if it reads NaN at times, which its history leaves out. */
  readonly isPartial?: boolean;
  read(present: Present): number | number[];
}

/** Samples channels at a common list of times. */
export class Recorder {
  /** The recorder keeps one increment in this many. */
  stride = 1;
  #time: number[] = [];
  #values: (number | number[])[][];

  constructor(readonly channels: readonly Channel[]) {
    this.#values = channels.map(() => []);
  }

  sample(present: Present, increment: number, time: number, isLast: boolean): void {
    if (this.channels.length === 0 || increment % this.stride !== 0 && !isLast) return;
    if (this.#time.length === MAX_SAMPLES) {
      const isKept = (_: unknown, k: number): boolean => k % 2 === 0;
      this.#time = this.#time.filter(isKept);
      this.#values = this.#values.map((values) => values.filter(isKept));
      this.stride *= 2;
    }
    this.#time.push(time);
    this.channels.forEach((channel, k) => this.#values[k].push(channel.read(present)));
  }

  histories(): History[] {
    return this.channels.map(({ field, isPartial }, k) => {
      const values = this.#values[k] as number[];
      if (!isPartial) return { field, time: this.#time, values };
      const isKnown = (_: unknown, sample: number): boolean => !Number.isNaN(values[sample]);
      return { field, time: this.#time.filter(isKnown), values: values.filter(isKnown) };
    });
  }
}

/** The force of a wall or a contact is a history too, under its name. */
export function checkRecordNames({ records }: ExplicitStep, walls: readonly { name: string }[], noun: string): void {
  const clash = records.find(({ name }) => walls.some((wall) => wall.name === name));
  if (!clash) return;
  throw new InputError(
    `The record ${quote(clash.name)} has the name of a ${noun}, whose force it would hide. Rename one.`,
    clash.origin,
  );
}

export function channelOf(
  request: RecordRequest,
  lumped: LumpedModel,
  beams: BeamInputs,
  step: ExplicitStep,
  readers?: LinearReaders,
): Channel {
  const { field, source, value } = request;
  if (source === "energy") return { field, read: (present) => present.energy()[field.replace("Energy", "")] };
  if (source === "contactPressure" || source === "gap" || source === "slip") {
    return contactChannel(request, source, lumped, step);
  }
  try {
    const site = request.locate();
    const linear = readers?.get(request);
    const raw = new Float64Array(source === "state" ? STATE.size : linear ? 6 : 3);
    const fill: Reader = linear
      ? (raw, { displacement }): void => linear(raw, displacement)
      : readerOf(source as MotionSource, site, lumped, beams);
    return {
      field,
      read: (present) => {
        fill(raw.fill(0), present);
        return value(raw);
      },
    };
  } catch (error) {
    if (error instanceof UserError) error.message = `In the record ${quote(request.name)}: ${error.message}`;
    throw error instanceof UserError ? error.locate(request.origin) : error;
  }
}

function contactChannel(
  request: RecordRequest,
  source: ContactSource,
  { dofs: { model } }: LumpedModel,
  step: ExplicitStep,
): Channel {
  checkRecords({ ...step, records: [request] });
  const site = request.locate();
  const faces = contactsIn(model, step).flatMap(({ on, to }) => [...on, ...to]);
  const nodes = new Set(faces.flatMap((face) => faceOf(model.mesh, face).nodes));
  checkOnContact(request, site, (node) => nodes.has(node));
  return {
    field: source,
    isPartial: true,
    read: (present) => recordOnFace(source, site, present.contactFields()[source]) ?? NaN,
  };
}

type Reader = (raw: Float64Array, present: Present) => void;

function readerOf(
  source: MotionSource,
  site: RecordSite,
  lumped: LumpedModel,
  beams: BeamInputs,
): Reader {
  const { stations, nodes } = site;
  if (source === "state") {
    if (stations) return beamStateReader(beams, stations);
    return stateReader(site, lumped, (nodes) => meanWeights(nodes, lumped.inertia.masses));
  }
  const isInsideBeam = stations && nodes.length > 1;
  if (isInsideBeam && (source === "displacement" || source === "rotation")) {
    return beamMotionReader(beams, stations[0], source);
  }
  return vectorReader(source, site, lumped);
}

/** Weights that sum to 1: by mass, or equal where the nodes have none. */
function meanWeights(nodes: readonly number[], masses: Float64Array): number[] {
  const total = nodes.reduce((sum, node) => sum + masses[node], 0);
  return nodes.map((node) => total > 0 ? masses[node] / total : 1 / nodes.length);
}

function vectorReader(
  source: Exclude<MotionSource, "state">,
  site: RecordSite,
  { dofs, inertia: { masses } }: LumpedModel,
): Reader {
  const nodes = source === "rotation" ? site.nodes.filter((node) => dofs.blockOf(node, "rotation") >= 0) : site.nodes;
  if (nodes.length === 0 || site.weights && nodes.length < site.nodes.length) {
    throw new InputError("No node there has rotations. Pick a beam's node or a reference node.");
  }
  const weights = source === "momentum"
    ? nodes.map((node, k) => masses[node] * (site.weights?.[k] ?? 1))
    : site.weights ?? (source === "reaction" ? nodes.map(() => 1) : meanWeights(nodes, masses));
  const blocks = source === "rotation" ? nodes.map((node) => dofs.blockOf(node, "rotation")) : nodes;
  const vector = source === "rotation" ? "displacement" : source === "momentum" ? "velocity" : source;
  return (raw, present) => {
    for (let k = 0; k < blocks.length; k++) {
      for (let i = 0; i < 3; i++) raw[i] += weights[k] * present.vectorAt(vector, 3 * blocks[k] + i);
    }
  };
}
