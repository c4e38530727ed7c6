// Reads the records of a step from the frame of each increment.
import { InputError } from "../base/errors.ts";
import { sharedFloat64 } from "../base/shared_arrays.ts";
import { plural, quote } from "../base/text.ts";
import type { Step } from "../model/conditions.ts";
import type { History } from "../model/dynamics.ts";
import type { RecordRequest, RecordSite } from "../model/explicit_step.ts";
import { elementsTouching } from "../model/selection.ts";
import type { Pool } from "../parallel/pool.ts";
import { checkOnContact, recordOnFace } from "../procedures/contact_sites.ts";
import type { EnergyAccount } from "../procedures/reported.ts";
import type { Solution } from "../procedures/solution.ts";
import { structuralFrame } from "../procedures/structural_frame.ts";
import { unknownsOf } from "../system/dofs.ts";
import { boltActionOf } from "./bolts.ts";
import type { Raw } from "./fields.ts";
import { rawAtSite } from "./probe.ts";
import { isOfContact, QUANTITIES } from "./quantities.ts";
import type { Site } from "./sites.ts";
import { View } from "./view.ts";

/** Each unknown that a record of surfaces depends on takes one recovery of the stress round it. */
const MAX_LINEAR_UNKNOWNS = 1500;

/** Gathers the histories of a step from one frame after another. That of a gap lacks the times at which no face lay opposite. */
export class FrameRecorder {
  readonly histories = new Map<string, History>();
  readonly #time: number[] = [];
  readonly #readers: { record: RecordRequest; site?: RecordSite; time: number[]; values: (number | number[])[] }[];

  constructor({ records = [] }: Step) {
    this.#readers = records.map((record) => {
      const values: number[] = [];
      const time = isOfContact(record.source) ? [] : this.#time;
      this.histories.set(record.name, { field: record.field, time, values });
      return { record, time, site: record.source === "energy" ? undefined : record.locate(), values };
    });
  }

  async read(view: View): Promise<void> {
    this.#time.push(view.time!);
    for (const { record, site, time, values } of this.#readers) {
      if (time === this.#time) {
        values.push(site ? record.value(await rawOf(view, record, site)) : totalOf(view, record));
        continue;
      }
      const { nodal } = view.frame;
      if (time.length === 0) checkOnContact(record, site!, (node) => nodal.contactPressure?.(node) !== undefined);
      const value = recordOnFace(record.source, site!, nodal[record.source]!);
      if (value === undefined) continue;
      time.push(view.time!);
      values.push(value);
    }
  }
}

/** A model with no hex8r has no account of hourglass energy, and so records zero. */
function totalOf({ frame, dofs }: View, { field, bolt }: RecordRequest): number {
  if (bolt) return boltActionOf(dofs, frame, bolt()).force;
  if (field === "loadFactor") return frame.loadFactor ?? frame.at!;
  return frame.energy!()[field.replace("Energy", "") as keyof EnergyAccount] ?? 0;
}

/** The numbers of a record's source per unit of each unknown that they depend on, which linear elasticity adds up. */
export async function linearReader(
  solution: Solution,
  record: RecordRequest,
  pool: Pool,
): Promise<(raw: Float64Array, u: Float64Array) => void> {
  const { dofs, dofs: { model: { mesh } } } = solution;
  const site = record.locate();
  const unknowns = unknownsOf([
    ...new Set(elementsTouching(mesh, site.nodes).flatMap((element) => [...dofs.slotsOf(element)])),
  ], 3);
  if (unknowns.length > MAX_LINEAR_UNKNOWNS) {
    throw new InputError(
      `The record ${quote(record.name)} covers ${
        plural(site.nodes.length, "node")
      } of surfaces, which is too many to read at every increment. Record at a point, or on a few nodes.`,
      record.origin,
    );
  }
  const displacement = sharedFloat64(dofs.size);
  const columns: Float64Array[] = [];
  for (const unknown of unknowns) {
    displacement[unknown] = 1;
    columns.push(await rawOf(new View(solution, structuralFrame(dofs, { displacement }), pool), record, site));
    displacement[unknown] = 0;
  }
  return (raw, u) => columns.forEach((column, k) => column.forEach((value, c) => raw[c] += value * u[unknowns[k]]));
}

async function rawOf({ solution, frame, pool }: View, record: RecordRequest, site: RecordSite): Promise<Float64Array> {
  const view = new View(solution, frame, pool, { side: record.side });
  const raw = site.weights ? await rawAtSite(view, record.source, site as Site) : await overNodes(view, record, site);
  if (raw) return Float64Array.from(raw);
  throw new InputError(
    `In the record ${quote(record.name)}: nothing there has the field ${quote(record.field)}. Pick another place.`,
    record.origin,
  );
}

/** The sum of reactions, and the mean of any other source, over those of the nodes that have it. */
async function overNodes(view: View, { source, field }: RecordRequest, site: RecordSite): Promise<Raw | undefined> {
  const raws: Raw[] = [];
  await view.visitRows(source, site.nodes, ({ material, raw }) => {
    if (!material || !site.material || material === site.material) raws.push(Float64Array.from(raw));
  });
  const count = QUANTITIES[field].field.isSummed ? 1 : raws.length;
  return raws[0] && Float64Array.from(raws[0], (_, c) => raws.reduce((sum, raw) => sum + raw[c], 0) / count);
}
