// Tables with the quoting of RFC 4180, and every digit of each number.
import { findQuantity } from "../../results/quantities.ts";
import { chunksOfLines } from "../chunks.ts";
import { componentNames, type Series } from "../series.ts";
import { type UnitLabels, unitOf } from "../unit_labels.ts";

export type CsvCell = string | number | undefined;

/**
 * A line for each row, such as a probe's. A cell is empty where its row lacks the quantity. With `hasOwnAxes` the
 * components of results are numbered, so that nobody takes them for global ones.
 */
export function rowsCsv(rows: Record<string, unknown>[], units: UnitLabels, hasOwnAxes = false): Iterable<string> {
  const columns = new Map<string, readonly string[]>(rows.some((row) => "id" in row) ? [["id", [""]]] : []);
  for (const row of rows) {
    for (const key in row) {
      const value = row[key];
      if (!columns.has(key)) columns.set(key, Array.isArray(value) ? componentNames(key) : [""]);
    }
  }
  const label = (key: string, part: string): string =>
    hasOwnAxes && findQuantity(key) ? part.replace(/[xyz]/g, (axis) => String("xyz".indexOf(axis) + 1)) : part;
  const header = [...columns].flatMap(([key, parts]) =>
    parts.map((part) => heading(key, label(key, part), unitOf(key, units)))
  );
  const cellsOf = (row: Record<string, unknown>): CsvCell[] =>
    [...columns].flatMap(([key, parts]) => row[key] as CsvCell | CsvCell[] ?? parts.map(() => undefined));
  return csv(header, rows.length, (k) => cellsOf(rows[k]));
}

/** A line for each time. A cell is empty where its series has no value at that time. A `status` ends every line. */
export function historyCsv(series: Series[], units: UnitLabels, status?: string): Iterable<string> {
  const times = Float64Array.from(new Set(series.flatMap(({ time }) => time))).sort();
  const rowsOfTimes = series.map(({ time }) => new Map(time.map((t, k) => [t, k])));
  const header = series.flatMap(({ name, field, curves }) =>
    curves.map(({ label }) => heading(name, label, unitOf(field, units)))
  );
  return csv([heading("time", "", units.time), ...header, ...status ? ["status"] : []], times.length, (k) => [
    times[k],
    ...series.flatMap(({ curves }, s) => curves.map(({ values }) => values[rowsOfTimes[s].get(times[k]) ?? -1])),
    ...status ? [status] : [],
  ]);
}

export function heading(name: string, component: string, unit: string): string {
  return [name, component, unit && `[${unit}]`].filter(Boolean).join(" ");
}

export function csv(header: string[], rowCount: number, rowAt: (row: number) => CsvCell[]): Iterable<string> {
  function* lines(): Generator<string> {
    for (let row = -1; row < rowCount; row++) yield (row < 0 ? header : rowAt(row)).map(cellText).join(",");
  }
  return chunksOfLines(lines());
}

/** An apostrophe keeps a spreadsheet from taking text for a formula. */
function cellText(cell: CsvCell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
