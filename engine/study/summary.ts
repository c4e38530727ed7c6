import { formatNumber, formatPoint, plural } from "../base/text.ts";
import { describeLevel } from "./levels.ts";
import type { StudiedResult, Study } from "./study.ts";

/** A study as a person reads it: a table, then the verdict on the mesh. */
export function describeStudy(study: Study): string {
  const { levels, results } = study;
  const rows = [
    ["", ...levels.map(({ value }) => describeLevel(study, value)), "order", "extrapolated", "GCI", "error band", ""],
    ["unknowns", ...levels.map(({ dofs }) => String(dofs)), "", "", "", "", ""],
    ...results.map(({ name, values, trend, order, extrapolated, gci, errorBand, verdict, unrefined }) => [
      name,
      ...values.map((value) => formatNumber(value)),
      order?.toFixed(2) ?? trend,
      extrapolated === undefined ? "" : formatNumber(extrapolated),
      percent(gci),
      percent(errorBand),
      unrefined && verdict === "not converged" ? "not converged: mesh not refined there" : verdict,
    ]),
  ];
  const singular = results.filter(({ verdict }) => verdict === "likely singularity");
  const notes = [
    ...unrefinedNote(results),
    ...singularityNote(singular),
    ...directionNote(results),
    ...rangeNote(results),
  ];
  return `${[aligned(rows), meshVerdict(study), ...notes].join("\n\n")}\n`;
}

function aligned(rows: string[][]): string {
  const widths = rows[0].map((_, j) => Math.max(...rows.map((row) => row[j].length)));
  const pad = (cell: string, j: number): string =>
    j === 0 || j === widths.length - 1 ? cell.padEnd(widths[j]) : cell.padStart(widths[j]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

function percent(share: number | undefined): string {
  return share === undefined ? "" : share < 1e-5 ? "<0.001%" : `${formatNumber(100 * share, 2)}%`;
}

function meshVerdict(study: Study): string {
  const { results, levels, coarsestFineEnough } = study;
  const accuracy = `${formatNumber(100 * study.accuracy)}%`;
  if (results.length === 0) return "Every result is zero, so the study says nothing of the mesh. Check the loads.";
  if (coarsestFineEnough !== undefined) {
    return `The mesh is fine enough from ${describeLevel(study, coarsestFineEnough)}: every result` +
      `${
        results.every(({ verdict }) => verdict === "converged") ? "" : " marked converged"
      } is within ${accuracy} of its limit.`;
  }
  const open = results.filter(({ verdict }) => verdict === "not converged");
  if (open.length === 0) return "Every result is singular or minor, so the study says nothing of the mesh.";
  const hasPointLoad = results.some(({ cause }) => cause?.includes("on a point"));
  const hint = hasPointLoad && open.some(({ trend }) => trend === "diverging")
    ? " A displacement under a point load or at a point support never converges."
    : "";
  return `The mesh is not fine enough: at ${describeLevel(study, levels.at(-1)!.value)}, ` +
    `${plural(open.length, "result")} may be over ${accuracy} from the limit. Refine further.${hint}`;
}

/** A longer list of places is cut, since --json has them all. */
const SHOWN_PLACES = 5;

function unrefinedNote(results: StudiedResult[]): string[] {
  const byPlace = new Map<string, string>();
  for (const { name, verdict, unrefined } of results) {
    if (!unrefined || verdict !== "not converged") continue;
    const place = formatPoint(unrefined.position);
    const sizes = unrefined.elementSizes.map((size) => formatNumber(size, 2)).join(", ");
    if (!byPlace.has(place)) {
      byPlace.set(place, `Mesh not refined: "${name}" depends on elements at ${place} of size ${sizes}.\n`);
    }
  }
  const advice =
    "The mesh there did not change with each level, so steady values prove nothing, and growing ones no singularity.\n" +
    'Start from a finer level, or refine that place too: on a curved face, through "sizes" or "elementsPerCircle".';
  return byPlace.size > 0 ? [[...byPlace.values()].slice(0, SHOWN_PLACES).join("") + advice] : [];
}

function singularityNote(results: StudiedResult[]): string[] {
  const places = results.map(({ name, position, cause }) =>
    `Likely singularity: "${name}" at ${formatPoint(position!)}, beside ${cause}.\n`
  );
  const advice =
    "Such a stress or heat flux keeps growing as the mesh is refined, so no value of it can be trusted.\n" +
    "Model the fillet, spread the load, or read it further off.";
  return places.length > 0 ? [places.join("") + advice] : [];
}

function directionNote(results: StudiedResult[]): string[] {
  const partial = results.find(({ verdict, refinedDirections }) => verdict === "converged" && refinedDirections);
  if (!partial) return [];
  return [
    `The elements at ${formatPoint(partial.position!)} were refined in ${partial.refinedDirections} of their ${
      partial.dimension ?? 3
    } ` +
    "directions. The study cannot see an error that comes from their size in the rest.",
  ];
}

function rangeNote(results: StudiedResult[]): string[] {
  if (!results.some(({ range }) => range)) return [];
  return [
    "The error of a temperature is a share of the range of temperatures in its step, and so is the same on any scale.",
  ];
}
