import { plural, quote } from "../../base/text.ts";
import type { Model } from "../../model/model.ts";
import { traitsOf } from "../../model/step_kinds.ts";
import type { Solution } from "../../procedures/solution.ts";
import { frameCost, thinned } from "../../results/largest.ts";
import { chainsOf } from "../../results/load_path.ts";
import { type StepSummary, summarise } from "../../results/summary.ts";
import { View } from "../../results/view.ts";
import type { Runtime } from "../../system/runtime.ts";
import { base64Chunks } from "../chunks.ts";
import { markup } from "../markup.ts";
import { isPlaneModel } from "../plane_view.ts";
import { factorText, frequencyText, quantity, reportOf } from "../report.ts";
import { seriesOf } from "../series.ts";
import { labelsOfStep, type UnitLabels, unitOf } from "../unit_labels.ts";
import { offeredFields } from "./fields.ts";
import { codesPerFrame, encodeFrame } from "./frames.ts";
import { MAIN, sidePanel } from "./layout.ts";
import { DATA_IDS, type PageData, type PageFrame, type PageStep } from "./page_data.ts";
import { pathFigure } from "./path_plot.ts";
import type { Plot } from "./plot.ts";
import { qualityReport } from "./quality.ts";
import { Scene } from "./scene.ts";
import { STYLE } from "./style.ts";

/** The frames of all steps take at most this many bytes, and a third more in base64. */
const FRAME_BYTES = 96_000_000;
const MOST_FRAMES = 1001;
/** A step's frames cost at most this (see `frameCost`): about half a minute. */
const STEP_COST = 6_000_000;

const UNPLOTTED = ["initial", "imbalance"];

/** Nothing may be fetched, whatever the page holds. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

export interface PageContent {
  readonly title: string;
  readonly model: Model;
  readonly solutions: Solution[];
  readonly unsolvedSteps: readonly string[];
  readonly units: UnitLabels;
  readonly warnings: readonly string[];
  /** The viewer. */
  readonly script: string;
}

type Arrays = Map<string, ArrayBufferView>;

/** One HTML page that holds a model's skin, its results there, a summary and the viewer. */
export async function pageChunks(content: PageContent, runtime: Runtime): Promise<Iterable<string>> {
  const { title, model, solutions, units, warnings, script } = content;
  const scene = new Scene(model);
  const arrays = sceneArrays(scene);
  const steps: PageStep[] = [];
  const summary = await summarise(model, solutions, content.unsolvedSteps, runtime.pool);
  for (const [index, { largest }] of summary.steps.entries()) {
    const own = { ...content, units: labelsOfStep(solutions[index].step, units) };
    steps.push(withPeaks(await encodeStep(arrays, scene, own, index, runtime), largest, own.units));
  }
  const [general, ...reports] = reportOf(summary, units);
  const panel = sidePanel({
    title,
    warnings,
    stops: solutions.flatMap(({ incomplete }) => incomplete ?? []),
    paths: chainsOf(solutions).flatMap((chain) => pathFigure(chain, solutions, units) ?? []),
    general: [general, ...qualityReport(model)],
    steps: reports.map((report, k) => ({ report, plots: plotsOf(solutions[k], units) })),
  });
  const data: PageData = {
    centre: scene.centre,
    radius: scene.radius,
    lengthUnit: units.length,
    isPlane: isPlaneModel(model.mesh),
    parts: scene.parts,
    steps,
  };
  function* chunks(): Generator<string> {
    yield markup`<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">\n<title>${title} · ModelCraft</title>\n`.source;
    yield `<style>${STYLE}</style>\n</head>\n<body>\n${MAIN.source}\n${panel.source}\n`;
    yield `<script type="application/json" id="${DATA_IDS.page}">${
      JSON.stringify(data).replaceAll("<", "\\u003c")
    }</script>\n`;
    for (const [id, array] of arrays) {
      yield* [`<script type="text/plain" id="${id}">`, ...base64Chunks(array), "</script>\n"];
    }
    yield `<script>\n${script}</script>\n</body>\n</html>\n`;
  }
  return chunks();
}

function sceneArrays(scene: Scene): Arrays {
  const { sites, offsets } = scene;
  return new Map<string, ArrayBufferView>([
    [DATA_IDS.positions, Float32Array.from(sites.flatMap((site, vertex) => scene.positionOf(site, offsets[vertex])))],
    [DATA_IDS.ids, Int32Array.from(sites, (site) => scene.idOf(site))],
    [DATA_IDS.triangles, Uint32Array.from(scene.triangles)],
    [DATA_IDS.edges, Uint32Array.from(scene.edges)],
    [DATA_IDS.outline, Uint32Array.from(scene.outline)],
    [DATA_IDS.coils, Uint32Array.from(scene.coils)],
    [DATA_IDS.walls, Uint8Array.from(sites, (site) => Number(scene.isOnWall(site)))],
  ]);
}

/** Adds the step's frames to `arrays`. */
async function encodeStep(
  arrays: Arrays,
  scene: Scene,
  { solutions, units }: PageContent,
  index: number,
  { pool, warn, progress }: Runtime,
): Promise<PageStep> {
  const solution = solutions[index];
  const { step: { name, kind }, frames: all } = solution;
  const { axis, hasLoadFactors } = traitsOf(solution.step);
  const isTimed = axis === "time";
  const offered = offeredFields(new View(solution, all[0], pool), scene);
  const fitting = FRAME_BYTES / solutions.length / (2 * codesPerFrame(scene, offered));
  const room = Math.max(1, Math.min(MOST_FRAMES, fitting, STEP_COST / frameCost(scene.model.mesh)));
  const kept = isTimed ? thinned(all, room) : all.slice(0, room);
  const frames: PageFrame[] = [];
  if (kept.length < all.length) {
    const total = plural(all.length, isTimed ? "frame" : "mode");
    warn(`To stay small, the page shows ${kept.length} of the ${total} of step ${quote(name)}. A .vtu export has all.`);
  }
  for (const [k, frame] of kept.entries()) {
    progress("Drawing the page", (index + k / kept.length) / solutions.length);
    const view = new View(solution, frame, pool);
    const { codes, ...encoded } = await encodeFrame(view, scene, offered);
    const { time } = view;
    const label = axis === "mode"
      ? `${k + 1}: ${hasLoadFactors ? factorText(frame.at!) : frequencyText(frame.at!, units)}`
      : time !== undefined
      ? labelOfTime(view, units)
      : name;
    arrays.set(DATA_IDS.frame(index, k), codes);
    frames.push({ label, time, ...encoded });
  }
  // A mode's size is arbitrary, so its values have no unit.
  const fields = offered.map(({ name, side, label, group, measure }) => (
    { name, side, label, group, unit: axis === "mode" ? "" : units[measure] }
  ));
  return { name, kind, fields, frames };
}

function labelOfTime({ solution, frame, time }: View, units: UnitLabels): string {
  return [
    `t = ${quantity(time!, units.time)}`,
    frame.loadFactor !== undefined && `load factor ${quantity(frame.loadFactor, "")}`,
    frame.isUnstable && "unstable",
    solution.incomplete !== undefined && "incomplete",
  ].filter(Boolean).join(", ");
}

function withPeaks(step: PageStep, largest: StepSummary["largest"], units: UnitLabels): PageStep {
  const fields = step.fields.map((field) => {
    const { value, time } = largest?.[field.name] ?? {};
    return time === undefined || (field.side ?? "worst") !== "worst"
      ? field
      : { ...field, peak: { value: value!, when: `t = ${quantity(time, units.time)}` } };
  });
  return { ...step, fields };
}

/** A step in time has a plot of its energies at its frames, and one for each of its histories. */
function plotsOf(solution: Solution, units: UnitLabels): Plot[] {
  const { frames, step } = solution;
  const titled = (name: string, unit: string): string => unit ? `${name} (${unit})` : name;
  const { axis, hasPseudoTime } = traitsOf(step);
  // A step may stop before any time has passed.
  if (axis !== "time" || !(frames.at(-1)!.at! > 0)) return [];
  const timeLabel = hasPseudoTime ? "share of the step" : "time (s)";
  const histories = seriesOf(solution).filter(({ time }) => time.length > 0).map(({ name, field, ...rest }) => (
    { title: titled(`${name}: ${field}`, unitOf(field, units)), timeLabel, ...rest }
  ));
  const energies = frames.map((frame): Record<string, number> => frame.energy?.() ?? {});
  const curves = Object.keys(energies[0]).map((label) => ({ label, values: energies.map((energy) => energy[label]) }))
    .filter(({ label, values }) =>
      label === "total" || (!UNPLOTTED.includes(label) && values.some((value) => value !== 0))
    );
  const time = frames.map(({ at }) => at!);
  return curves.length > 0
    ? [{ title: titled("Energy", units.energy), time, timeLabel, curves }, ...histories]
    : histories;
}
