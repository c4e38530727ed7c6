// The page's elements. The viewer finds them by their ids.
import { type Markup, markup } from "../markup.ts";
import type { ReportSection } from "../report.ts";
import { type Plot, plotFigure } from "./plot.ts";

const SHOWN_WARNINGS = 100;

export const MAIN: Markup = markup`<main>
<nav class="results">
  <label>Step <select id="step"></select></label>
  <label class="modal">Mode <select id="mode"></select></label>
  <label>Field <select id="field"></select></label>
  <label hidden>Side <select id="side"></select></label>
  <span>
    <label>Deform × <input id="scale" type="number" min="0" step="any"></label>
    <button id="auto-scale" title="Make the motion easy to see">Auto</button>
    <button id="true-scale" title="Draw the motion at its true size">True</button>
  </span>
  <span id="player" class="last">
    <input id="time" class="explicit" type="range" aria-label="Time">
    <output id="time-label" class="explicit"></output>
    <button id="play">Play</button>
  </span>
</nav>
<div id="view">
  <canvas id="canvas" role="img" aria-label="The model in 3D"></canvas>
  <div id="legend"></div>
  <svg id="triad" width="84" height="84" viewBox="-42 -42 84 84" aria-hidden="true">
    <g color="#d2452f"><path/><text>x</text></g>
    <g color="#1a9a6c"><path/><text>y</text></g>
    <g color="#2a5bd7"><path/><text>z</text></g>
  </svg>
  <details id="parts" open hidden><summary>Parts</summary><div role="group" aria-label="Parts shown"></div>
    <button id="all-parts">Show all</button></details>
  <div id="min" class="marker" hidden></div>
  <div id="max" class="marker" hidden></div>
  <div id="probe" class="marker" hidden></div>
  <div id="hint">Drag to turn · right-drag to move · scroll to zoom · click to probe</div>
  <div id="notice">The 3D view needs JavaScript.</div>
</div>
<nav>
  <label><input id="edges" type="checkbox" checked> Element edges</label>
  <label class="results"><input id="undeformed" type="checkbox" checked> Undeformed outline</label>
  <label class="results"><input id="extremes" type="checkbox" checked> Extremes</label>
  <label class="explicit"><input id="fixed-legend" type="checkbox" checked> One legend for all times</label>
  <span class="last">
    View <button data-view="iso">3D</button> <button data-view="x">x</button> <button data-view="y">y</button>
    <button data-view="z">z</button> <button data-view="current">Fit</button>
  </span>
</nav>
</main>`;

export interface SidePanel {
  readonly title: string;
  readonly warnings: readonly string[];
  /** Why steps stopped before their end. */
  readonly stops: readonly string[];
  /** The plots of load against deflection, each of which may span several steps. */
  readonly paths: readonly Markup[];
  /** The sections that tell of the model, and not of one step. */
  readonly general: ReportSection[];
  readonly steps: { readonly report: ReportSection; readonly plots: Plot[] }[];
}

export function sidePanel({ title, warnings, stops, paths, general, steps }: SidePanel): Markup {
  const state = stops.length > 0 ? "incomplete" : warnings.length > 0 ? "read the warnings" : "no warnings";
  return markup`<aside>
<header><h1>${title}</h1><p>ModelCraft results · ${state}</p></header>${stops.map(stopSection)}${
    paths.map((figure) => markup`<section>${figure}</section>`)
  }
${warnings.length > 0 ? warningSection(warnings) : ""}
${
    steps.map(({ report, plots }, k) =>
      markup`<section data-step="${k}">${table(report)}${plots.map(plotFigure)}</section>`
    )
  }
${general.map((report) => markup`<section>${table(report)}</section>`)}
</aside>`;
}

function stopSection(cause: string): Markup {
  return markup`<section class="incomplete" role="alert"><h2>Incomplete</h2><p>${cause}</p>
<p>The frames end at its last equilibrium. They are not the answer to the whole load.</p></section>`;
}

function warningSection(warnings: readonly string[]): Markup {
  const more = warnings.length > SHOWN_WARNINGS ? [`… and ${warnings.length - SHOWN_WARNINGS} more.`] : [];
  const items = [...warnings.slice(0, SHOWN_WARNINGS), ...more].map((warning) => markup`<li>${warning}</li>`);
  return markup`<section class="warnings"><h2>Warnings</h2><ul>${items}</ul></section>`;
}

function table({ title, subtitle, rows }: ReportSection): Markup {
  const entries = rows.map(({ label, text, detail }) =>
    markup`<dt>${label}</dt><dd>${text}${detail && markup`<small>${detail}</small>`}</dd>\n`
  );
  return markup`<h2>${title} <small>${subtitle}</small></h2>\n<dl>${entries}</dl>`;
}
