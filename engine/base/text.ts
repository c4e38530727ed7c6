import { closest, distance } from "fastest-levenshtein";

/**
 * A message lists all the known names if there are at most this many. No fixed choice has more, so only the user's own
 * names are ever cut down to the nearest one.
 */
const LISTED_NAMES = 96;
const MOST_SLIPS = 2;
const QUOTED_LENGTH = 80;

/** A number for a message: six significant digits, with no trailing zeros. */
export function formatNumber(value: number, digits = 6): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

/** A point or vector for a message. Components that are rounding noise beside the largest show as 0. */
export function formatPoint(point: readonly number[]): string {
  const noise = 1e-10 * Math.max(...point.map(Math.abs));
  return `(${point.map((x) => formatNumber(Math.abs(x) < noise ? 0 : x)).join(", ")})`;
}

/** The user's text for a message: in quotes, with control characters escaped, and cut when long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A sentence for an error message. It offers the known name that `unknown` is probably a slip for, or else lists the
 * known names.
 */
export function suggest(unknown: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return "None is defined.";
  const meant = slipFor(unknown, names) ?? shortFor(unknown, names);
  if (meant !== undefined) return `Did you mean ${quote(meant)}?`;
  if (names.length <= LISTED_NAMES) return `Use one of ${names.map(quote).join(", ")}.`;
  return `The nearest is ${quote(closest(unknown.slice(0, QUOTED_LENGTH), names))}.`;
}

/** The name that `typed` is a plausible mistyping of. Each word is judged alone: "a.tie" is no slip for "a.fix". */
export function slipFor(typed: string, names: readonly string[]): string | undefined {
  if (typed.length > QUOTED_LENGTH) return undefined;
  const words = wordsOf(typed);
  let best: { name: string; slips: number } | undefined;
  for (const name of names) {
    const meant = wordsOf(name);
    const slips = meant.length === words.length
      ? words.reduce((sum, word, k) => sum + slipsBetween(word, meant[k]), 0)
      : slipsBetween(words.join(""), meant.join(""));
    if (slips < (best?.slips ?? MOST_SLIPS + 1)) best = { name, slips };
  }
  return best?.name;
}

/** The one name that starts or ends with `typed`, as "vonMises" does with "mises". */
export function shortFor(typed: string, names: readonly string[]): string | undefined {
  const part = typed.toLowerCase();
  const whole = names.filter((name) => name.toLowerCase().startsWith(part) || name.toLowerCase().endsWith(part));
  return whole.length === 1 && part.length >= 3 ? whole[0] : undefined;
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().split(/[\s._-]+/);
}

/** Counts the wrong letters. It gives Infinity if there are too many for `meant` to be the word that was intended. */
function slipsBetween(typed: string, meant: string): number {
  if (typed === meant) return 0;
  const length = Math.max(typed.length, meant.length);
  if (length < 3) return /\d/.test(typed) && typed[0] === meant[0] ? 1 : Infinity;
  const first = [...Array(length).keys()].find((k) => typed[k] !== meant[k])!;
  const swapped = typed.slice(0, first) + typed.charAt(first + 1) + typed.charAt(first) + typed.slice(first + 2);
  // Two swapped letters are likelier than one wrong letter, so "sxz" is taken for "szx" and not for "sxx".
  if (swapped === meant) return 0.5;
  // A different first letter makes a different word, as in "elastic" and "plastic".
  if (first === 0) return typed.slice(1) === meant || typed === meant.slice(1) ? 1 : Infinity;
  const slips = distance(typed, meant);
  return slips === 1 || (slips === 2 && (length >= 8 || (first >= 2 && length >= 4))) ? slips : Infinity;
}
