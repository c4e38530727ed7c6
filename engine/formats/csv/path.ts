// The curve of load against deflection as a table.
import type { Solution } from "../../procedures/solution.ts";
import type { LoadPath, PathPoint } from "../../results/load_path.ts";
import { pathLabels } from "../path_labels.ts";
import type { UnitLabels } from "../unit_labels.ts";
import { csv, type CsvCell, heading } from "./mod.ts";

/** A line for each point of the curve, and then one for each limit load. */
export function pathCsv(path: LoadPath, units: UnitLabels): Iterable<string> {
  const header = [
    "step",
    "time",
    "loadFactor",
    ...pathLabels(path, units).map(({ text, unit }) => heading(text, "", unit)),
    heading("plasticEnergy", "", units.energy),
    "status",
  ];
  const rowOf = ({ solution, frame, deflection, load }: PathPoint): CsvCell[] => [
    solution.step.name,
    frame.at,
    frame.loadFactor ?? frame.at,
    deflection,
    load,
    frame.energy && (frame.energy().plastic ?? 0),
    statusOf(solution, frame.isUnstable),
  ];
  const limits = path.limits.map((
    { solution, loadFactor, load },
  ): CsvCell[] => [
    solution.step.name,
    undefined,
    loadFactor,
    undefined,
    load,
    undefined,
    `${statusOf(solution)} limit load`.trim(),
  ]);
  const rows = [...path.points.map(rowOf), ...limits];
  return csv(header, rows.length, (k) => rows[k]);
}

/** The words for the last column of a table whose numbers are not to be taken at face value. */
export function statusOf({ incomplete }: Solution, isUnstable?: boolean): string {
  return [incomplete !== undefined && "incomplete", isUnstable && "unstable"].filter(Boolean).join(" ");
}
