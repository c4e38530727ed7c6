import { InputError } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { quote } from "../../base/text.ts";
import { DataLine, parseNumber } from "./row.ts";

/** Whole lines of a text. `place` is that of the first, and each line has the next. */
export interface Span {
  readonly text: string;
  readonly start: number;
  end: number;
  readonly place: number;
}

/** Keywords, parameters and their fixed values are blind to case and blanks. */
export function canonical(word: string): string {
  return word.replace(/\s+/g, "").toUpperCase();
}

const canonicalKeyword = memoized(canonical);

export function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

/** A keyword line with its data lines. */
export class Card {
  /** As in "SOLIDSECTION". */
  readonly keyword: string;
  /** As in "*SOLID SECTION", for messages. */
  readonly label: string;
  /** Each parameter as it was typed, with its value or "". */
  readonly parameters: [string, string][] = [];
  readonly spans: Span[] = [];
  /** The cards that belong to this one, as *ELASTIC does to *MATERIAL. */
  readonly options: Card[] = [];
  /** The comment before it that is addressed to us, read as a keyword line. */
  note?: Card;
  /** Its keyword line goes on over more lines. */
  isContinued = false;

  /** `line` starts after the asterisk. */
  constructor(line: string, readonly place: number) {
    const row = new DataLine(line, 0, line.length, place);
    this.keyword = canonical(row.text(0));
    this.label = `*${quote(row.text(0).replace(/\s+/g, " ").toUpperCase()).slice(1, -1)}`;
    for (let index = 1; index < row.length; index++) {
      const [name, ...value] = row.text(index).split("=");
      if (!row.isBlank(index)) this.parameters.push([name.trim(), value.join("=").trim()]);
    }
  }

  is(...keywords: string[]): boolean {
    return keywords.some((keyword) => canonicalKeyword(keyword) === this.keyword);
  }

  /** Whether it gives the elements of a set their section. */
  get isSection(): boolean {
    return this.keyword.endsWith("SECTION") && !this.is("PRE-TENSION SECTION");
  }

  option(keyword: string): Card | undefined {
    return this.options.find((card) => card.is(keyword));
  }

  get(parameter: string): string | undefined {
    return this.parameters.find(([name]) => canonical(name) === canonical(parameter))?.[1];
  }

  has(parameter: string): boolean {
    return this.get(parameter) !== undefined;
  }

  /** The canonical form of a parameter's value, or "". */
  word(parameter: string): string {
    return canonical(this.get(parameter) ?? "");
  }

  real(parameter: string, otherwise: number): number {
    return this.has(parameter) ? parseNumber(this.need(parameter)) : otherwise;
  }

  need(parameter: string): string {
    const value = this.get(parameter);
    if (value) return value;
    throw new InputError(`${this.label} needs a value for ${parameter}. Add ${parameter}=… to its line.`);
  }

  *rows(): Generator<DataLine> {
    for (const { text, start, end, place } of this.spans) {
      for (let at = start, line = place; at < end; line++) {
        const lineEnd = endOfLine(text, at);
        yield new DataLine(text, at, lineEnd, line);
        at = lineEnd + 1;
      }
    }
  }

  /** The data lines in which a global pattern matches. On a large mesh this is far quicker than splitting them all. */
  *rowsMatching(pattern: RegExp): Generator<DataLine> {
    const search = new RegExp(pattern);
    for (const span of this.spans) {
      const text = span.text.slice(span.start, span.end);
      let start = 0;
      let place = span.place;
      search.lastIndex = 0;
      for (let found = search.exec(text); found; found = search.exec(text)) {
        for (; endOfLine(text, start) < found.index; place++) start = endOfLine(text, start) + 1;
        const end = endOfLine(text, start);
        yield new DataLine(text, start, end, place);
        search.lastIndex = end + 1;
      }
    }
  }

  /** The data lines of a card that has only a few. Lines of nothing but commas at the end do not count. */
  fewRows(least: number, most: number, excess = "Remove the rest, or start the next card with its *."): DataLine[] {
    const rows: DataLine[] = [];
    for (const row of this.rows()) {
      if (rows.length < most) rows.push(row);
      else if (row.length > 0) {
        throw new PlacedError(
          `${this.label} takes ${["no", "one"][most] ?? most} data line${most > 1 ? "s" : ""} here. ${excess}`,
          row.place,
        );
      }
    }
    if (rows.length >= least) return rows;
    throw new InputError(
      `${this.label} lacks ${least > 1 ? `some of its ${least} data lines` : "its data line"}. Complete it.`,
    );
  }
}

/** A card that opens a part, an instance or a step, and the cards up to its end. */
export interface CardGroup {
  readonly card: Card;
  readonly cards: Card[];
}

/** An error at a place other than that of the card which is being read. */
export class PlacedError extends InputError {
  constructor(message: string, readonly place: number) {
    super(message);
  }
}

/** Runs `read`, and places its error at a line or at a card. */
export function at<T>({ place }: { place: number }, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError && error.constructor === InputError
      ? new PlacedError(error.message, place)
      : error;
  }
}
