// What result.export does for each kind of file.
import { basename, extname } from "node:path";
import { Batch } from "../base/batch.ts";
import { InputError } from "../base/errors.ts";
import { plural, quote, suggest } from "../base/text.ts";
import { asWall } from "../elements/families.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import { labelsOfStep, modeKeyOf, unitLabels } from "../formats/unit_labels.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Solution } from "../procedures/solution.ts";
import { chainOf, loadPathOf } from "../results/load_path.ts";
import { View } from "../results/view.ts";
import { flag, list, name, names, optional, path, point, type ValuesOf } from "../script/params.ts";
import { orientation } from "./axes.ts";
import type { Context } from "./command.ts";
import { MOMENT, solutionOf, unsolvedSteps, viewOf } from "./moment.ts";
import { probeCommand } from "./results.ts";
import { selector } from "./selector.ts";
import { checkHasWalls, resultSide } from "./sides.ts";

export const RESULT_PARAMS = {
  path,
  ...MOMENT,
  at: optional(list(point), "For .csv: points to probe."),
  on: optional(selector, "For .csv: nodes to probe."),
  material: optional(name, "For .csv: the side of an interface between materials."),
  within: optional(selector, "For .csv: the elements to read where walls or zones meet."),
  side: optional(
    resultSide,
    "For .csv, .vtu and .pvd: where the stress of walls is read. By default a table has their top, and a grid both faces.",
  ),
  axes: optional(orientation, "For .csv: the axes of vectors and tensors."),
  history: optional(
    names,
    'For .csv: records and walls of a step in time. In a nonlinear step, "path" alone gives its load against deflection.',
  ),
  mirrorWedges: optional(flag, "For .vtu and .pvd: true for VTK 9.6 and older, and false (the default) for newer."),
  title: optional(name, "For .html: its heading; by default the file's name."),
};

type Params = ValuesOf<typeof RESULT_PARAMS>;

/** A page lists its `steps`, and any other file of results names its one `step`. */
type ResultFiles = { files: string[]; step?: string; steps?: string[]; incomplete?: true };

interface Format {
  /** The parameters that it takes beside `path` and `step`. */
  readonly takes: (keyof Params)[];
  write(context: Context, params: Params): Promise<ResultFiles>;
}

const FORMATS = new Map<string, Format>([
  [".html", { takes: ["title"], write: writePage }],
  [".vtu", { takes: ["mode", "time", "side", "mirrorWedges"], write: writeGrids }],
  [".pvd", { takes: ["side", "mirrorWedges"], write: writeGrids }],
  [".csv", { takes: ["mode", "time", "at", "on", "material", "within", "side", "axes", "history"], write: writeTable }],
]);

export const RESULT_EXTENSIONS: readonly string[] = [...FORMATS.keys()];

export async function exportResults(context: Context, params: Params): Promise<ResultFiles> {
  const extension = extname(params.path).toLowerCase();
  const format = FORMATS.get(extension);
  if (!format) {
    const endings = RESULT_EXTENSIONS.join(", ");
    throw new InputError(`${quote(params.path)} must end in one of ${endings}. A deck is written by model.export.`);
  }
  const surplus = Object.keys(params).find((key) => !["path", "step", ...format.takes].includes(key));
  if (surplus) throw new InputError(`${quote(surplus)} has no meaning for a ${extension} file. Leave it out.`);
  const { mesh, springs } = context.model;
  if (mesh.elementCount + springs.size === 0) throw new InputError("The model has no elements. Mesh it first.");
  await warnOfTouchingBodies(context);
  context.progress("Writing");
  return await format.write(context, params);
}

/** A solve gives these warnings too, so they are for a mesh that is written without one. */
export async function warnOfTouchingBodies({ model, solutions, warn }: Context): Promise<void> {
  if (solutions.size > 0 || model.touchingBodies.length === 0) return;
  (await import("../doubts/mesh/touching_bodies.ts")).touchingBodyWarnings(model).forEach(warn);
}

/** A model that has no step is shown as a mesh. */
function wantsMeshOnly({ model }: Context, { step, mode, time }: Params): boolean {
  return model.steps.size === 0 && (step ?? mode ?? time) === undefined;
}

async function writePage(context: Context, params: Params): Promise<ResultFiles> {
  const { model, scope, warnings } = context;
  const { path, step, title = basename(path, extname(path)) } = params;
  const named = wantsMeshOnly(context, params) ? [] : [solutionOf(context, step)];
  const solutions = step === undefined ? [...context.solutions.values()] : named;
  const { pageChunks } = await import("../formats/html/mod.ts");
  const script = context.pageViewer ? await (await import("../formats/html/viewer_script.ts")).viewerScript() : "";
  const chunks = await pageChunks(
    {
      title,
      model,
      solutions,
      unsolvedSteps: unsolvedSteps(context),
      units: unitLabels(scope.units),
      warnings,
      script,
    },
    context,
  );
  await context.files.write(context.resolvePath(path), chunks);
  return { files: [path], steps: solutions.map(({ step }) => step.name) };
}

async function writeGrids(context: Context, params: Params): Promise<ResultFiles> {
  const { vtuChunks, writeSeries } = await import("../formats/vtu/mod.ts");
  const { files, model, pool, resolvePath } = context;
  const { path, step, mode, time, side } = params;
  const stem = path.slice(0, -".vtu".length);
  const isGrid = extname(path).toLowerCase() === ".vtu";
  if (params.mirrorWedges === undefined) await warnOfWedges(context);
  checkSide(model, side);
  if (isGrid && wantsMeshOnly(context, params)) {
    await files.write(resolvePath(path), await vtuChunks(model, params));
    return { files: [path] };
  }
  const solution = solutionOf(context, step);
  const { frames, step: { name } } = solution;
  const { axis } = traitsOf(solution.step);
  const [view] = viewOf(context, { step, time, side, mode: mode ?? (axis === "mode" ? 1 : undefined) });
  const isSeries = !isGrid || (axis !== "none" && (mode ?? time) === undefined);
  const views = frames.map((frame) => new View(solution, frame, pool, { side }));
  const endings = await Batch.run(async (batch) => {
    const file = resolvePath(path);
    if (isGrid) await files.write(file, await vtuChunks(model, params, view), batch);
    return isSeries ? await writeSeries(files, file.slice(0, -".vtu".length), views, params, batch) : [];
  });
  return { files: [...isGrid ? [path] : [], ...endings.map((ending) => stem + ending)], step: name };
}

/** A grid leaves out the stress of a wall that lacks the layer, so some wall must have it. */
function checkSide(model: Model, side?: WallSide): void {
  checkHasWalls(model, side);
  const most = model.sections.reduce((most, section) => Math.max(most, asWall(section)?.layup.layers.length ?? 0), 0);
  if (side?.layer === undefined || side.layer <= most) return;
  throw new InputError(`No wall has a layer ${side.layer}: the most is ${plural(most, "layer")}. Correct "side".`);
}

async function warnOfWedges({ model: { mesh }, warn }: Context): Promise<void> {
  const { isWedge } = await import("../formats/vtu/grid.ts");
  if (!mesh.typeCodes.some((_, element) => isWedge(mesh.typeOf(element)))) return;
  warn(
    `Wedges are written for VTK 9.7 and newer. A ParaView built on an older VTK counts their volumes as negative: ` +
      `for that, give result.export "mirrorWedges": true.`,
  );
}

/** If nothing is picked, the table holds the step's histories, or its frequencies, or else every node. */
async function writeTable(context: Context, { path, history, ...probed }: Params): Promise<ResultFiles> {
  const { historyCsv, rowsCsv } = await import("../formats/csv/mod.ts");
  const { pathCsv, statusOf } = await import("../formats/csv/path.ts");
  const { seriesOf } = await import("../formats/series.ts");
  const { step, at, on } = probed;
  const solution = solutionOf(context, step);
  const series = seriesOf(solution);
  const probing = Object.keys(probed).find((key) => key !== "step");
  const units = labelsOfStep(solution.step, unitLabels(context.scope.units));
  if (history && probing) throw new InputError(`Give either "history" or ${quote(probing)}.`);
  let chunks: Iterable<string>;
  if (wantsPath(solution, history)) {
    chunks = pathCsv(loadPathOf(chainOf(solution, [...context.solutions.values()])), units);
  } else if (history || (series.length > 0 && !probing)) {
    const picked = history?.flatMap((wanted) => {
      const found = series.filter(({ name }) => name === wanted);
      if (found.length > 0) return found;
      throw new InputError(
        `The step has no history ${quote(wanted)}. ${suggest(wanted, series.map(({ name }) => name))}`,
      );
    });
    chunks = historyCsv(picked ?? series, units, statusOf(solution));
  } else if (traitsOf(solution.step).axis === "mode" && !probing) {
    const key = modeKeyOf(solution.step);
    chunks = rowsCsv(solution.frames.map(({ at }, k) => ({ mode: k + 1, [key]: at })), units);
  } else {
    const { attached, model: { mesh: { nodeIds } } } = solution.dofs;
    const everyNode = (): number[] =>
      [...attached.keys()].filter((node) => attached[node]).map((node) => nodeIds.idOf(node));
    const where = at || on ? {} : { on: { nodes: everyNode().sort((a, b) => a - b) } };
    const { nodes, loadFactor, unstable } = await probeCommand.run(context, { ...probed, ...where });
    const status = statusOf(solution, unstable);
    const marks = { ...loadFactor !== undefined && { loadFactor }, ...status && { status } };
    chunks = rowsCsv(nodes.map((row) => Object.assign(row, marks)), units, probed.axes !== undefined);
  }
  await context.files.write(context.resolvePath(path), chunks);
  return { files: [path], step: solution.step.name };
}

/** A record of that name comes first. */
function wantsPath({ step, histories }: Solution, history?: readonly string[]): boolean {
  return history?.join() === "path" && traitsOf(step).hasPseudoTime === true && !histories?.has("path");
}
