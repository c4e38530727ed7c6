// The largest values of a step, for its summary.
import type { Mesh } from "../model/mesh.ts";
import { wallElements } from "../model/topology.ts";
import type { Pool } from "../parallel/pool.ts";
import type { Peak, Solution } from "../procedures/solution.ts";
import { beamElements } from "../system/beams/beam_of.ts";
import { hasOffset } from "./measures.ts";
import { QUANTITIES, type Quantity } from "./quantities.ts";
import { type Extreme, View } from "./view.ts";

export type Largest = Extreme & { readonly time?: number };

/** The frames that are read are thinned out until they cost no more than this: about a second. */
const SEARCH_COST = 400_000;
/** Results along a beam take this many times as long as those of a solid, and those of a wall half as many. */
const BEAM_COST = 40;
/** Values that differ by less than this share are one value, found by two ways of summing. */
const ROUNDING = 1e-8;

/** The work of reading one frame, in solid elements. */
export function frameCost(mesh: Mesh): number {
  return mesh.elementCount + BEAM_COST * (mesh.derived(beamElements).length + mesh.derived(wallElements).length / 2);
}

/** Picks at most `most` of the items, evenly spread. The last is always among them. */
export function thinned<T>(items: readonly T[], most: number): T[] {
  const count = Math.max(1, Math.min(items.length, Math.floor(most)));
  const last = items.length - 1;
  return Array.from({ length: count }, (_, k) => items[count === 1 ? last : Math.round(k * last / (count - 1))]);
}

/** The indices of the frames that are read for a field that has no `Peak`. */
export function framesToSearch({ frames, dofs: { model: { mesh } } }: Solution): number[] {
  return thinned([...frames.keys()], SEARCH_COST / frameCost(mesh));
}

/** The largest values of some fields in a step. In a step in time they may lie between its frames. */
export async function largestOf(solution: Solution, fields: string[], pool: Pool): Promise<Record<string, Largest>> {
  const { frames, peaks, dofs: { model: { mesh } } } = solution;
  const largest: Record<string, Largest | undefined> = {};
  const searched = new Map<string, Set<number>>();
  for (const field of fields) {
    const peak = peaks?.[field];
    if (!peak) {
      searched.set(field, new Set(framesToSearch(solution)));
      continue;
    }
    // Frames and records sum in another order than the run does. They are read too, so that none shows more.
    const tying = peak.frames.length > 0 ? thinned(peak.frames, SEARCH_COST / frameCost(mesh)) : [];
    const atPeak = frames.findIndex(({ at }) => at === peak.time);
    searched.set(field, new Set([atPeak, ...tying]));
    largest[field] = atPeak < 0 ? largestOfPeak(new View(solution, frames[0], pool), peak) : undefined;
  }
  for (const [index, frame] of frames.entries()) {
    const view = new View(solution, frame, pool);
    const { time } = view;
    for (const field of fields.filter((field) => searched.get(field)!.has(index))) {
      const { max } = await view.extremes(QUANTITIES[field]);
      largest[field] = larger(largest[field], time === undefined ? max : { ...max, time });
    }
  }
  return Object.fromEntries(
    fields.map((field) => [field, recordPeaks(solution, field).reduce(larger, largest[field]!)]),
  );
}

/** The least values of some fields: in every increment if the step has kept them, or else in the frames searched. */
export async function leastOf(solution: Solution, fields: string[], pool: Pool): Promise<Record<string, Largest>> {
  const { frames, troughs } = solution;
  const least: Record<string, Largest> = {};
  for (const index of troughs ? [0] : framesToSearch(solution)) {
    const view = new View(solution, frames[index], pool);
    const { time } = view;
    for (const field of fields) {
      const min = troughs ? largestOfPeak(view, troughs[field])! : (await view.extremes(QUANTITIES[field])).min;
      if (!least[field] || min.value < least[field].value) least[field] = time === undefined ? min : { time, ...min };
    }
  }
  return least;
}

function largestOfPeak(view: View, { value, time, node, station }: Peak): Largest | undefined {
  const { mesh } = view.model;
  if (station) return { ...view.extremeOnBeam({ ...station, value }), time };
  return node === undefined ? undefined : { value, position: mesh.position(node), node: mesh.nodeIds.idOf(node), time };
}

/** What is larger by rounding alone takes over the value, but not the place and the time. */
function larger(known: Largest | undefined, other: Largest): Largest {
  if (!known || other.value > known.value * (1 + Math.sign(known.value) * ROUNDING)) return other;
  return other.value > known.value ? { ...known, value: other.value } : known;
}

type Size = (value: number | number[]) => number;

/** Turns the values of a recorded quantity into sizes that a field must reach, if they tell of that field at all. */
function sizeToldBy(recorded: Quantity, wanted: Quantity): Size | undefined {
  if (recorded.field !== wanted.field && recorded.name !== wanted.field.followsFrom) return undefined;
  if (recorded === wanted && hasOffset(wanted.field.measure)) return (value) => value as number;
  return recorded.form === "number" ? (value): number => Math.abs(value as number) : wanted.size as Size;
}

/** Inside a quadratic element, a record may truly exceed the value at every node. */
function recordPeaks({ step, histories, dofs: { model: { mesh } } }: Solution, field: string): Largest[] {
  return (step.records ?? []).flatMap((record) => {
    const sizeOf = sizeToldBy(QUANTITIES[record.field], QUANTITIES[field]);
    if (!sizeOf) return [];
    const { time, values } = histories!.get(record.name)!;
    const sizes = values.map(sizeOf);
    const highest = sizes.reduce((best, size, k) => size > sizes[best] ? k : best, 0);
    const { nodes, position = mesh.centreOf(nodes) } = record.locate();
    return [{ value: sizes[highest], position, node: null, time: time[highest] }];
  });
}
