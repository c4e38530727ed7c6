// Reads what CalculiX writes: the tables of its .dat file, and the nodal fields of its .frd file.

/** Numbers by the id of a node, or by the number of a mode. */
export type Rows = Map<number, number[]>;

/** The share of a number that each file's last digit may be off by: they print seven digits and six. */
export const DAT_ROUNDING = 5e-7;
export const FRD_ROUNDING = 5e-6;

/** Fortran drops the E before an exponent of three digits. */
function fortranNumber(text: string): number {
  return Number(text.replace(/(?<=\d)(?=[+-]\d{3}$)/, "E"));
}

/** The lines of numbers that follow the last heading with this text, up to the next line of words. */
function linesUnder(dat: string, heading: string): number[][] | undefined {
  const at = dat.lastIndexOf(heading);
  if (at < 0) return undefined;
  const lines: number[][] = [];
  for (const [line] of dat.slice(dat.indexOf("\n", at)).matchAll(/.*\S/g)) {
    if (/^\s*-?\d/.test(line)) lines.push(line.trim().split(/\s+/).map(fortranNumber));
    else if (lines.length > 0) break;
  }
  return lines;
}

export function datTable(dat: string, heading: string): Rows | undefined {
  const lines = linesUnder(dat, heading);
  return lines && new Map(lines.map(([key, ...numbers]) => [key, numbers]));
}

export function datTotal(dat: string, heading: string): number | undefined {
  return linesUnder(dat, heading)?.[0]?.[0];
}

/** The last block of a field. Each of its lines is " -1", an id ten wide, and numbers twelve wide. */
export function frdField(frd: string, name: string): Rows | undefined {
  const at = frd.lastIndexOf(`\n -4  ${name} `);
  if (at < 0) return undefined;
  const rows: Rows = new Map();
  for (const [, id, numbers] of frd.slice(at, frd.indexOf("\n -3", at)).matchAll(/^ -1(.{10})(.*)/gm)) {
    rows.set(Number(id), numbers.match(/.{12}/g)!.map((number) => fortranNumber(number.trim())));
  }
  return rows;
}

/** Says why CalculiX did not finish a deck, or what it failed to write. */
export class PeerStopped extends Error {}

/** Rows that CalculiX had to write. A NaN among them must not pass for a value that it does not give. */
export function numbersOf(rows: Rows | undefined, what: string): Rows {
  if (!rows?.size) throw new PeerStopped(`it wrote no ${what}`);
  for (const numbers of rows.values()) {
    if (!numbers.every(Number.isFinite)) throw new PeerStopped(`it wrote ${what} that are no numbers`);
  }
  return rows;
}

/** The two files as they were before CalculiX wrote the results of its last `count` times. */
export function withoutLastTimes(
  { dat, frd }: { dat: string; frd: string },
  count: number,
): { dat: string; frd: string } {
  const cut = (text: string, heading: RegExp): string => {
    const starts = new Map<string, number>();
    for (const { 1: time, index } of text.matchAll(heading)) if (!starts.has(time)) starts.set(time, index);
    return text.slice(0, [...starts.values()].at(-count) ?? 0);
  };
  return { dat: cut(dat, /^.* time +(\S+)$/gm), frd: cut(frd, /^ {2}100CL(.{5})/gm) };
}
