import { NUMBER_LENGTH } from "../calculix_limits.ts";

// The limits of CalculiX's reader.
const ENTRIES_PER_LINE = 16;
const NAME_LENGTH = 70;

/** More increments than any run takes. As a frequency of output, it means the last increment only. */
export const COUNTLESS = 100_000_000;

export type Lines = Generator<string>;

/** Exact where that fits, and otherwise to at least 13 digits. */
export function deckNumber(value: number): string {
  let text = String(value);
  for (let digits = 15; text.length > NUMBER_LENGTH; digits--) text = value.toExponential(digits);
  return text;
}

export function dataLine(...entries: (number | string)[]): string {
  return entries.map((entry) => typeof entry === "number" ? deckNumber(entry) : entry).join(", ");
}

/** Entries over as many lines as they need. All but the last line end in a comma. */
export function* dataLines(entries: readonly number[], perLine = ENTRIES_PER_LINE): Lines {
  for (let k = 0; k < entries.length; k += perLine) {
    yield dataLine(...entries.slice(k, k + perLine)) + (k + perLine < entries.length ? "," : "");
  }
}

/** The user's text as a comment, on one line of limited length. */
export function comment(text: string): string {
  return `** ${text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ").slice(0, 200)}`;
}

/** A comment that holds what no keyword can, for our own reader. It belongs to the keyword line after it. */
export function note(values: Record<string, number | string | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return `** MODELCRAFT, ${given.map(([name, value]) => `${name}=${value}`).join(", ")}`;
}

/** Names that a deck can hold: plain characters, a letter first, and distinct in any letter case. */
export class NameStock {
  /** Per name in upper case, how often it was asked for. */
  readonly #uses = new Map<string, number>();

  take(wanted: string): string {
    const name = wanted.replace(/[^\w.-]/g, "_").replace(/^(?![a-z])/i, "N").slice(0, NAME_LENGTH);
    const uses = (this.#uses.get(name.toUpperCase()) ?? 0) + 1;
    this.#uses.set(name.toUpperCase(), uses);
    return uses === 1 ? name : this.take(`${name.slice(0, NAME_LENGTH - 10)}_${uses}`);
  }
}
