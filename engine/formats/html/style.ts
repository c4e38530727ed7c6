export const STYLE = `
:root { --ink: #17202e; --soft: #5d6979; --rule: #e1e5eb; --accent: #2a5bd7; color-scheme: light; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; height: 100vh; display: grid; grid-template-columns: minmax(0, 1fr) 440px; color: var(--ink);
  font: 13px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; background: #fff;
}
main { display: flex; flex-direction: column; min-height: 0; }
nav { display: flex; flex-wrap: wrap; gap: 8px 18px; align-items: center; padding: 10px 16px; color: var(--soft); }
nav:first-child { border-bottom: 1px solid var(--rule); }
nav:last-child { border-top: 1px solid var(--rule); padding-block: 7px; }
nav label, nav span { display: flex; gap: 6px; align-items: center; white-space: nowrap; }
nav .last { margin-left: auto; }
select, button, [type=number] {
  font: inherit; color: var(--ink); background: #fff; border: 1px solid #cbd2dc; border-radius: 6px; height: 28px;
  padding: 0 9px; max-width: 220px;
}
button { cursor: pointer; }
button:hover, select:hover { border-color: var(--accent); }
input { accent-color: var(--accent); margin: 0; }
#scale { width: 84px; }
#play { width: 62px; color: #fff; background: var(--accent); border: 0; }
#time { flex: 1; }
body[data-kind=explicit] #player { flex-basis: 100%; gap: 12px; }
#time-label { min-width: 104px; color: var(--ink); }
body:not([data-kind]) .results, body:not([data-kind=modal]) .modal, body:not([data-kind=explicit]) .explicit {
  display: none;
}

#view { position: relative; flex: 1; overflow: hidden; background: radial-gradient(at 55% 40%, #fff 20%, #e7ecf3); }
#canvas { position: absolute; width: 100%; height: 100%; cursor: grab; }
#view > :not(canvas) { position: absolute; pointer-events: none; }
#view > #parts { right: 14px; top: 12px; z-index: 1; max-width: 230px; padding: 6px 10px; pointer-events: auto;
  background: #fffffff0; border: 1px solid var(--rule); border-radius: 6px; }
#parts summary { cursor: pointer; font-weight: 600; }
#parts [role=group] { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 2px 10px; max-height: 36vh;
  overflow: auto; margin: 4px -3px; padding: 3px; }
#parts label { display: flex; gap: 6px; align-items: center; overflow-wrap: anywhere; }
#parts button { height: 22px; padding: 0 7px; font-size: 12px; }
#notice { inset: 45% 20% auto; text-align: center; color: var(--soft); }
#hint { right: 14px; bottom: 8px; color: var(--soft); font-size: 11px; }
#legend { left: 18px; top: 16px; display: grid; grid-template-columns: 16px auto; column-gap: 8px; }
#legend strong, #legend small { grid-column: 1 / 3; }
#legend small { color: var(--soft); font-size: 12px; margin-bottom: 12px; }
.bands { display: grid; height: min(300px, 42vh); border-radius: 4px; overflow: hidden; }
.ticks { display: flex; flex-direction: column; justify-content: space-between; line-height: 0; font-size: 12px; }
#triad { left: 8px; bottom: 6px; stroke-width: 2; stroke-linecap: round; font-size: 11px; font-weight: 600; }
#triad path { stroke: currentColor; }
#triad text { fill: currentColor; text-anchor: middle; dominant-baseline: middle; }
.marker { left: 0; top: 0; --tone: var(--ink); }
#max { --tone: #b9202b; }
#min { --tone: #34439c; }
.marker::before {
  content: ""; position: absolute; width: 11px; height: 11px; margin: -5.5px; box-sizing: border-box;
  border-radius: 50%; background: var(--tone); border: 2px solid #fff; box-shadow: 0 0 0 1px var(--tone);
}
.marker.behind::before { background: none; border-style: dotted; box-shadow: none; }
.marker.behind small::after { content: " · out of sight"; }
.marker div {
  position: absolute; left: 10px; bottom: 10px; padding: 3px 8px; white-space: nowrap; line-height: 1.3;
  background: #fffffff0; border-radius: 6px; box-shadow: 0 1px 5px #17202e40; color: var(--tone); font-size: 12px;
}
#min div { bottom: auto; top: 10px; }
.marker.leftward div { left: auto; right: 10px; }
.marker small { display: block; color: var(--soft); }

aside { overflow: auto; border-left: 1px solid var(--rule); overflow-wrap: anywhere; }
header, section { padding: 14px 20px; border-bottom: 1px solid var(--rule); }
header p { margin: 0; color: var(--soft); }
h1 { margin: 0; font-size: 19px; letter-spacing: -0.01em; }
h2 { margin: 0 0 6px; font-size: 14px; }
h2 small { font-weight: 400; color: var(--soft); margin-left: 4px; font-size: 12px; }
section.shown { box-shadow: inset 3px 0 var(--accent); }
section.warnings { background: #fff8e6; color: #6b4700; }
section.incomplete { background: #fdecec; color: #8f1620; }
section.incomplete p { margin: 4px 0 0; }
ul { margin: 0; padding-left: 16px; }
dl { margin: 0; display: grid; grid-template-columns: 138px minmax(0, 1fr); gap: 3px 8px; }
dt { color: var(--soft); }
dd { margin: 0; }
dd small { display: block; color: var(--soft); font-size: 11.5px; }
figure { margin: 14px 0 0; }
figcaption { font-weight: 600; }
figcaption span { font-weight: 400; margin-left: 10px; white-space: nowrap; }
figure svg { width: 100%; font-size: 10px; fill: var(--soft); }
.grid { stroke: var(--rule); }
.curve { fill: none; stroke-width: 1.5; stroke-linejoin: round; }
.cursor { stroke: var(--ink); stroke-dasharray: 3 2; display: none; }

.path { margin: 0; }
.path .curve { stroke: currentColor; }
.gaps { fill: none; stroke: #fff; stroke-width: 2.5; stroke-dasharray: 3 3; }
.state { fill: currentColor; }
.state.unstable { fill: #fff; stroke: #b9202b; r: 2.5px; }
.dense .state:not(.present) { display: none; }
.state.present { r: 5.5px; stroke: var(--ink); stroke-width: 2; }
.state.present.unstable { stroke: #b9202b; }
path.limit { stroke: var(--soft); stroke-dasharray: 1 2; }
text.limit { fill: var(--ink); }
.stop { stroke: #b9202b; stroke-width: 2; }
.alarm { color: #b9202b; }
body[data-kind=static] #play { display: none; }

@media (max-width: 860px), print {
  body { display: block; height: auto; }
  main { height: 86vh; }
  aside { border: 0; }
}
`;
