import { printToStderr } from "../base/standard_streams.ts";
import type { IncrementReport } from "../procedures/solution.ts";
import { IncrementLog } from "./increments.ts";

const REDRAW_MS = 100;
const LISTED_MS = 500;
const BAR_WIDTH = 20;
const ERASE_LINE = "\r\x1b[K";

/** Standard error: messages, timings, and on a terminal one line of progress that is redrawn in place. */
export class Status {
  readonly #onTerminal = Deno.stderr.isTerminal();
  /** Milliseconds by activity. */
  readonly #spent = new Map<string, number>();
  readonly #increments = new IncrementLog();
  #activity?: string;
  #since = 0;
  #line = "";
  #drawnAt = 0;
  #visible = false;

  progress(activity: string, fraction?: number): void {
    const now = performance.now();
    const isNew = activity !== this.#activity;
    if (isNew) this.#switchTo(activity);
    // New work is always shown, since it may run long without another word.
    if (!this.#onTerminal || !(isNew || now >= this.#drawnAt + REDRAW_MS)) return;
    this.#line = `${seconds(now)}  ${activity}${fraction === undefined ? "…" : `  ${bar(fraction)}`}`;
    this.#drawnAt = now;
    this.#draw();
  }

  /** Lists the increments of a nonlinear step above the line of progress. */
  increment(report: IncrementReport): void {
    if (!this.#onTerminal) return;
    const lines = this.#increments.linesOf(report, performance.now());
    if (lines.length === 0) return;
    const wasVisible = this.#visible;
    this.say(lines.join("\n"));
    if (wasVisible) this.#draw();
  }

  say(message: string): void {
    this.#erase();
    printToStderr(`${message}\n`);
  }

  /** Ends the current activity. */
  clear(): void {
    this.#switchTo(undefined);
    for (const line of this.#increments.finish()) this.say(line);
    this.#erase();
  }

  /** Says how long the run took, and on what. */
  finish(): void {
    this.clear();
    const parts = [...this.#spent].filter(([, ms]) => ms >= LISTED_MS).map(([name, ms]) => `${name} ${seconds(ms)}`);
    this.say(`Finished in ${seconds(performance.now())}${parts.length > 0 ? ` (${parts.join(", ")})` : ""}.`);
  }

  #switchTo(activity: string | undefined): void {
    const now = performance.now();
    if (this.#activity !== undefined) {
      // What follows a colon is detail that changes as the work goes on.
      const name = this.#activity.split(":")[0].replace(/^./, (first) => first.toLowerCase());
      this.#spent.set(name, (this.#spent.get(name) ?? 0) + now - this.#since);
    }
    this.#activity = activity;
    this.#since = now;
  }

  #draw(): void {
    // With wrapping off, a line too long for the terminal can still be erased.
    printToStderr(`${ERASE_LINE}\x1b[?7l${this.#line}\x1b[?7h`);
    this.#visible = true;
  }

  #erase(): void {
    if (this.#visible) printToStderr(ERASE_LINE);
    this.#visible = false;
  }
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

function bar(fraction: number): string {
  const done = Math.min(Math.max(fraction, 0), 1);
  return `${"█".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, "░")} ${Math.floor(100 * done)}%`;
}
