// The lines in which a terminal follows a nonlinear step.
import { formatNumber, quote } from "../base/text.ts";
import type { IncrementReport } from "../procedures/solution.ts";

/** Accepted increments that follow one another faster than this are not all listed. */
const LISTED_EVERY_MS = 100;
/** Of a longer run of residuals, the first and the last few are shown. */
const SHOWN_RESIDUALS = 6;

const HEADING = columns("increment", "time or load", "iterations", "residuals");

export class IncrementLog {
  #step?: string;
  #listedAt = -Infinity;
  /** The line of the latest increment, if it was not listed. */
  #skipped: string[] = [];

  /** What to print for an attempt that ended at the time `now`, in milliseconds. Every cutback is listed. */
  linesOf({ step, increment, time, residuals, trouble }: IncrementReport, now: number): string[] {
    const outcome = [residualText(residuals), trouble && `cut back: ${trouble}`].filter(Boolean).join("  ");
    const line = columns(String(increment), formatNumber(time, 5), String(residuals.length), outcome);
    const isNew = step !== this.#step;
    if (!isNew && trouble === undefined && now < this.#listedAt + LISTED_EVERY_MS) {
      this.#skipped = [line];
      return [];
    }
    const heading = isNew ? [...this.finish(), `Step ${quote(step)}`, HEADING] : [];
    this.#step = step;
    this.#listedAt = now;
    this.#skipped = [];
    return [...heading, line];
  }

  /** Ends the list of a step with its last increment, unless that is listed already. */
  finish(): string[] {
    this.#step = undefined;
    return this.#skipped.splice(0);
  }
}

function columns(increment: string, load: string, iterations: string, outcome: string): string {
  return `  ${increment.padStart(9)}  ${load.padEnd(12)}  ${iterations.padStart(10)}  ${outcome}`.trimEnd();
}

function residualText(residuals: readonly number[]): string {
  const texts = residuals.map((residual) => residual === 0 ? "0" : residual.toExponential(0).replace("+", ""));
  return (texts.length > SHOWN_RESIDUALS ? [texts[0], "…", ...texts.slice(2 - SHOWN_RESIDUALS)] : texts).join(" ");
}
