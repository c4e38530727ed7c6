// What `oracle --solver calculix` reads of heat steps and nonlinear steps, with the real CalculiX.
import { match, ok, rejects } from "node:assert/strict";
import { assertClose } from "../../unit/assert_close.ts";
import { THERMAL_MODELS } from "../../unit/formats/thermal_models.ts";
import { block, box, material, SOLVE } from "../../unit/models.ts";
import { wall } from "../../unit/results/step_models.ts";
import { peerOf, test } from "./asking.ts";

test("CalculiX's temperature, heat flux and heat are those of the closed form, to the digits that it prints", async () => {
  const ask = await peerOf([...wall(), SOLVE]);
  assertClose((await ask("solve.probe", { at: [[0.15, 0.1, 0.05]] }, "/nodes/0/temperature")).value, 48.5, 1e-4);
  // CalculiX extrapolates with coefficients of five digits.
  assertClose((await ask("solve.extreme", { field: "qx" }, "/min/value")).value, -3300, 0.33);
  assertClose((await ask("solve.reactions", { on: "w.i0" }, "/heat")).value, -198, 1e-3);
});

test("the heat at nodes under convection is not given, since part of it would be ModelCraft's", async () => {
  const ask = await peerOf([...wall(), ["load.convection", { on: "w.k1", coefficient: 25, ambient: 3 }], SOLVE]);
  const { value, lack } = await ask("solve.reactions", { on: "w.i0" }, "/heat");
  ok(Number.isNaN(value));
  match(lack!, /convection/);
});

test("CalculiX gives the end of a nonlinear step that continues another, and no earlier time", async () => {
  // With nu = 0, CalculiX's law gives a bar of stretch s the force E A s (s² − 1) / 2, which ModelCraft's does not.
  const ask = await peerOf([
    block("b", box([1, 2, 3], [9, 4, 6]), [2, 1, 1]),
    ...material(700, 0),
    ["step.nonlinear", { name: "First", frames: 2 }],
    ["step.nonlinear", { name: "Second", after: "First", frames: 2 }],
    ["constraint.fix", { on: "b.i0" }],
    ["constraint.displacement", { on: "b.i1", ux: 0.5, step: "First" }],
    ["constraint.displacement", { on: "b.i1", ux: 1.6, step: "Second" }],
    SOLVE,
  ]);
  assertClose((await ask("solve.reactions", { on: "b.i1" }, "/force/0")).value, 700 * 6 * 1.2 * 0.22, 1e-2);
  await rejects(ask("solve.reactions", { on: "b.i1", time: 0.5 }, "/force/0"), /only the end of a nonlinear step/);
  await rejects(ask("solve.extreme", { field: "exx" }, "/max/value"), /finite strain differently/);
});

test("CalculiX agrees on models with temperatures, radiation and directions", async () => {
  for (const [what, entries] of Object.entries(THERMAL_MODELS)) {
    const ask = await peerOf([...entries, SOLVE]);
    const [kind] = entries.findLast(([command]) => command.startsWith("step."))!;
    const at = [what.includes("beam") ? [41, 2, 3] : [5, 4, 4]];
    const { value, own } = kind === "step.modal"
      ? await ask("solve.modes", {}, "/frequencies/0")
      : await ask("solve.probe", { at }, kind === "step.heat" ? "/nodes/0/temperature" : "/nodes/0/displacement/0");
    // Its increments are of first order, and there are at least 100.
    const tolerance = entries.some(([, params = {}]) => "duration" in params) ? 1e-2 : 1e-5;
    assertClose(value / own, 1, tolerance, what);
  }
});
