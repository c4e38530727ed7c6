import { basename } from "node:path";
import type { Batch } from "../../base/batch.ts";
import type { Files } from "../../base/files.ts";
import { memoized } from "../../base/memo.ts";
import { addAt } from "../../base/vec3.ts";
import type { WallSide } from "../../elements/shells/layup.ts";
import type { Model } from "../../model/model.ts";
import { traitsOf } from "../../model/step_kinds.ts";
import { beamValueOf, greatestAlong } from "../../results/beam_extremes.ts";
import { SolvedBeam, solvedBeams, stationsAtNode, worstState } from "../../results/beams.ts";
import type { Form } from "../../results/fields.ts";
import { ENTRY_NAMES, fieldsFor, QUANTITIES, type Quantity } from "../../results/quantities.ts";
import { TOP, type View } from "../../results/view.ts";
import { springStrains } from "../../system/springs.ts";
import { markup } from "../markup.ts";
import { overSides, type PointReader, pointReader, Points } from "../points.ts";
import type { SpringPlace } from "../spring_places.ts";
import { modeKeyOf } from "../unit_labels.ts";
import { gridChunks, type GridData, type GridOptions, type NamedArray, springCells, XYZ } from "./grid.ts";
import { frameEndings, listedFrames } from "./series_names.ts";

/** The names that ParaView gives to components. */
const COMPONENTS: Record<Form, readonly string[] | undefined> = {
  number: undefined,
  vector: XYZ,
  tensor: ["XX", "YY", "ZZ", "XY", "YZ", "XZ"],
  principal: ENTRY_NAMES.principal,
};

const INCOMPLETE = "INCOMPLETE: the step stopped before its end. The last frame is its last equilibrium.";

const BEAM_PEAKS = { peakVonMises: "vonMises", peakDisplacement: "displacement" };

/** Writes the frame of a view, or the mesh alone if there is no view. */
export async function vtuChunks(model: Model, options: GridOptions, view?: View): Promise<Iterable<string>> {
  const points = new Points(model);
  if (!view) return gridChunks(model, points, options);
  const fields = fieldsFor("grid").filter((field) => view.gives(field));
  const readers = new Map<string, PointReader>();
  for (const source of new Set(fields.map(({ field }) => field.source))) {
    readers.set(source, await readerWithBeams(view, source, points));
  }
  const others = view.frame.walls && !view.options.side ? await otherSideArrays(view, fields, points) : [];
  const springs = springCells(model);
  function* arrays(): Generator<NamedArray> {
    yield* pointArrays(view!, fields, points, readers);
    yield* others;
  }
  return gridChunks(model, points, options, {
    points: arrays(),
    vectors: fields.find(({ form }) => form === "vector")?.name,
    cells: [...beamArrays(view, model.mesh.elementCount + springs.length), ...springArrays(view, springs)],
    numbers: { ...numbersOf(view), ...pathNumbers(view), ...sideNumbers(view) },
  });
}

/** Unless a side is picked, the arrays of stress are those of the top, and these add the bottom and the worst of all sides. */
async function otherSideArrays(view: View, fields: readonly Quantity[], points: Points): Promise<NamedArray[]> {
  const stateAt = await readerWithBeams(view, "state", points, { at: "bottom" });
  const ofState = fields.filter(({ field }) => field.source === "state");
  const bottom = [...pointArrays(view, ofState, points, new Map([["state", stateAt]]))];
  const size = QUANTITIES.vonMises.size!;
  const [{ values }] = await overSides(view, points, [{ size, sign: 1 }]);
  points.owners.forEach((owner, point) => {
    const state = owner === undefined ? stateAt(point) : undefined;
    if (state) values[point] = size(state);
  });
  return [...bottom.map((array) => ({ ...array, name: `${array.name}Bottom` })), { name: "vonMisesWorst", values }];
}

/** Says on which side the arrays of stress were read. */
function sideNumbers({ frame, options: { side = TOP } }: View): Record<string, number> {
  if (!frame.walls) return {};
  return { side: { bottom: -1, middle: 0, top: 1 }[side.at], ...side.layer !== undefined && { layer: side.layer } };
}

/**
 * Writes a file for each frame, then the .pvd that lists them, and removes the frames that only an earlier .pvd of that
 * name listed. Returns the ending of each path after `stem`.
 */
export async function writeSeries(
  files: Files,
  stem: string,
  views: View[],
  options: GridOptions,
  batch: Batch,
): Promise<string[]> {
  const endings = frameEndings(views.length, views[0].axis === "time");
  await files.removeListed?.(`${stem}.pvd`, (text) => listedFrames(text, stem), batch);
  for (const [k, view] of views.entries()) {
    await files.write(stem + endings[k], await vtuChunks(view.model, options, view), batch);
  }
  const entries = views.map(({ time }, k) =>
    markup`<DataSet timestep="${time ?? k + 1}" file="${basename(stem + endings[k])}"/>\n`
  );
  const collection =
    markup`<VTKFile type="Collection" version="1.0">\n<Collection>\n${entries}</Collection>\n</VTKFile>`;
  const note = views[0].solution.incomplete === undefined ? "" : `<!-- ${INCOMPLETE} -->\n`;
  await files.write(`${stem}.pvd`, [`<?xml version="1.0"?>\n${note}${collection.source}\n`], batch);
  return [".pvd", ...endings];
}

/** ParaView takes a field named TimeValue for the time. */
function numbersOf({ solution, frame, axis, time }: View): Record<string, number> {
  if (axis === "mode") return { mode: solution.frames.indexOf(frame) + 1, [modeKeyOf(solution.step)]: frame.at! };
  return time === undefined ? {} : { TimeValue: time };
}

/** What a frame of a nonlinear step has to say of its place on the path. */
function pathNumbers({ solution: { step, summary: { limitLoads }, incomplete }, frame }: View): GridData["numbers"] {
  const { loadFactor, isUnstable } = frame;
  const plasticEnergy = traitsOf(step).hasPseudoTime ? frame.energy?.().plastic : undefined;
  return {
    ...incomplete !== undefined && { incomplete: 1 },
    // ParaView takes the arrays of a series from its first file, so under arc length every frame has this one.
    ...(isUnstable || loadFactor !== undefined) && { unstable: isUnstable ? 1 : 0 },
    ...loadFactor !== undefined && { loadFactor },
    ...limitLoads && limitLoads.length > 0 && { limitLoads },
    ...plasticEnergy !== undefined && { plasticEnergy },
  };
}

/** A point of beams alone has the state of their most stressed fibre. */
async function readerWithBeams(view: View, source: string, points: Points, side?: WallSide): Promise<PointReader> {
  const rawAt = await pointReader(view, source, points, side);
  if (source !== "state") return rawAt;
  const ofBeams = memoized((node: number) => worstState(view, stationsAtNode(view.model.mesh, node))?.state);
  return (point) => points.owners[point] === undefined ? ofBeams(points.nodes[point]) : rawAt(point);
}

/** Where a point has no value, a vector of the nodes is zero and anything else is NaN. What no point has is left out. */
function* pointArrays(
  { frame }: View,
  fields: readonly Quantity[],
  { nodes }: Points,
  readers: ReadonlyMap<string, PointReader>,
): Generator<NamedArray> {
  for (const { name, form, value, field: { source, isSummed } } of fields) {
    const size = ENTRY_NAMES[form].length;
    const values = new Float64Array(size * nodes.length).fill(form === "vector" && frame.nodal[source] ? 0 : NaN);
    const rawAt = readers.get(source)!;
    let isPresent = false;
    nodes.forEach((node, point) => {
      // A node's reaction stands once, so that a sum over points is right.
      if (isSummed && point !== node) return;
      const raw = rawAt(point);
      if (!raw) return;
      const own = value(raw);
      if (typeof own === "number") values[point] = own;
      else values.set(own, size * point);
      isPresent = true;
    });
    if (isPresent) yield { name, values, components: COMPONENTS[form] };
  }
}

/** The section forces at each end of the beams, in their own axes, and the greatest values along them; NaN in other cells. */
function beamArrays(view: View, cellCount: number): NamedArray[] {
  const beams = solvedBeams(view);
  if (beams.length === 0) return [];
  const arrays = ["sectionStart", "sectionEnd"].map((name) => ({
    name,
    components: ["N", "Vy", "Vz", "T", "My", "Mz"],
    values: new Float64Array(6 * cellCount).fill(NaN),
  }));
  for (const element of beams) {
    const beam = new SolvedBeam(view, element);
    arrays.forEach(({ values }, end) => values.set(beam.forces(end), 6 * element));
  }
  const peaks = Object.entries(BEAM_PEAKS).map(([name, quantity]) => {
    const values = new Float64Array(cellCount).fill(NaN);
    const value = beamValueOf(QUANTITIES[quantity]);
    for (const element of beams) {
      values[element] = greatestAlong(new SolvedBeam(view, element), element, value) ?? NaN;
    }
    return { name, values };
  });
  return [...arrays, ...peaks];
}

/** The force that each spring puts on the first node of its cell; NaN in other cells. */
function springArrays({ model, dofs, frame }: View, cells: readonly SpringPlace[]): NamedArray[] {
  if (cells.length === 0 || !frame.tensionOf) return [];
  const { elementCount } = model.mesh;
  const values = new Float64Array(3 * (elementCount + cells.length)).fill(NaN, 0, 3 * elementCount);
  const cellOf = new Map(cells.map(({ link }, k) => [link.nodes, elementCount + k]));
  for (const strain of springStrains(dofs)) {
    const cell = cellOf.get(strain.blocks);
    if (cell === undefined) continue;
    const { tension, axis } = frame.tensionOf(strain);
    addAt(values, cell, axis, -tension);
  }
  return [{ name: "springForce", components: XYZ, values }];
}
