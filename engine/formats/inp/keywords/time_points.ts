// The times at which a nonlinear static step stores its results. Increments land on each of them.
import { InputError } from "../../../base/errors.ts";
import { quote } from "../../../base/text.ts";
import { at, type Card } from "../card.ts";
import { type Deck, Names } from "../deck.ts";
import { keywordOf, type KeywordRow } from "../keyword.ts";
import { noted } from "../notes.ts";
import { putToUse } from "../parameters.ts";
import type { DeckStep } from "../step.ts";

/** Those of step.nonlinear. */
const DEFAULT_FRAMES = 10;
const MAX_FRAMES = 10_000;
/** A deck's increments ask for no more frames than this, since each frame holds the whole state. */
const MOST_INCREMENTS = 100;
/** Shares of a step that differ by less are one time. */
const SAME_TIME = 1e-9;

const TIME_POINTS: KeywordRow = {
  name: "TIME POINTS",
  level: "part",
  parameters: "NAME, GENERATE, TIME=STEP TIME|TOTAL TIME",
  read: { amplitude: (card, deck) => deck.state(TimePoints).declare(card) },
  firstFraction: 0,
  isGlobal: true,
  isIdle: true,
};

export const TIME_POINT_KEYWORDS: KeywordRow[] = [TIME_POINTS];

class TimePoints {
  readonly #cards = new Names<Card>("list of time points");

  constructor(private readonly deck: Deck) {}

  declare(card: Card): void {
    const name = card.get("NAME");
    if (name && !this.#cards.find(name)) this.#cards.define(name, card);
  }

  /** As shares of the step. A step whose output requests name neither a list nor a FREQUENCY keeps those of the step before. */
  of(step: DeckStep): number[] {
    const namesList = (card: Card): boolean => card.has("TIME POINTS");
    let asking: DeckStep | undefined = step;
    while (asking && !asking.cards.some((card) => namesList(card) || card.has("FREQUENCY"))) asking = asking.previous;
    return (asking?.cards ?? []).filter(namesList).flatMap((request) => {
      const name = request.get("TIME POINTS")!;
      const card = this.#cards.find(name);
      if (!card) {
        this.deck.report.warn(request.place, `There are no *TIME POINTS named ${quote(name)}. Define them.`);
        return [];
      }
      putToUse(this.deck, card, keywordOf(TIME_POINTS));
      const start = card.word("TIME") === "TOTALTIME" ? step.start : 0;
      const times = timesOf(card);
      this.deck.spend(times.length);
      return times.map((time) => (time - start) / step.duration);
    });
  }
}

function timesOf(card: Card): number[] {
  return [...card.rows()].filter((row) => row.length > 0).flatMap((row) =>
    at(row, () => {
      if (!card.has("GENERATE")) return Array.from({ length: row.length }, (_, field) => row.real(field, 0));
      const first = row.atMost(3).real(0, 0);
      const last = row.real(1, "the last time");
      const interval = row.real(2, "the interval");
      const count = Math.floor((last - first) / interval + SAME_TIME);
      if (!(interval > 0 && count >= 0 && count <= MAX_FRAMES)) {
        throw new InputError(`Give a first time, a later one, and an interval that makes up to ${MAX_FRAMES} points.`);
      }
      return [...multiples(interval, count).map((time) => first + time), first, last];
    })
  );
}

function multiples(interval: number, count: number): number[] {
  return Array.from({ length: count }, (_, k) => (k + 1) * interval);
}

/**
 * The `frames` or the `times` of step.nonlinear. To its usual frames come the deck's time points, and the multiples of
 * `increment`, which is a share of the step.
 */
export function framesOf(deck: Deck, step: DeckStep, increment?: number): { frames?: number; times?: number[] } {
  const frames = noted(step.procedure!.card, "FRAMES");
  const count = Math.max(1, Math.min(Math.round(frames ?? DEFAULT_FRAMES), MAX_FRAMES));
  const interval = Math.max(increment ?? 1, 1 / MOST_INCREMENTS);
  const isUsual = (time: number): boolean => Math.abs(time - Math.round(time * count) / count) <= SAME_TIME;
  const further = [...deck.state(TimePoints).of(step), ...multiples(interval, Math.floor(1 / interval))]
    .filter((time) => time > 0 && time < 1 && !isUsual(time));
  if (further.length === 0) return { frames };
  const times = [...multiples(1 / count, count), ...further].map((time) => Number(time.toPrecision(12)))
    .sort((a, b) => a - b);
  return { times: times.filter((time, k) => k === 0 || time - times[k - 1] > SAME_TIME) };
}
