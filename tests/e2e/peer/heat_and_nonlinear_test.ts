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

test("CalculiX gives any frame of a nonlinear step that continues another", async () => {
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
  const stretch = 1 + 1.05 / 8;
  const green = (stretch ** 2 - 1) / 2;
  assertClose(
    (await ask("solve.reactions", { on: "b.i1", time: 0.5 }, "/force/0")).value,
    700 * 6 * stretch * green,
    1e-2,
  );
  assertClose(
    (await ask("solve.extreme", { field: "sxx", time: 0.5 }, "/max/value")).value,
    700 * stretch * green,
    1e-2,
  );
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

test("CalculiX gives the plastic strain within a cycle, and the deflection of a column with an imperfection", async () => {
  const cycled = await peerOf([
    block("b", box([1, 2, 3], [9, 4, 6]), [1, 1, 1]),
    ["material.define", { name: "m", elastic: { E: 700, nu: 0 }, plastic: { yield: 2, hardening: 50 } }],
    ["section.solid", { on: "all", material: "m" }],
    ["step.nonlinear", { name: "Cycle", kinematics: "small", frames: 4 }],
    ["constraint.fix", { on: "b.i0", dofs: ["ux"] }],
    ["constraint.fix", { on: "b.j0", dofs: ["uy"] }],
    ["constraint.fix", { on: "b.k0", dofs: ["uz"] }],
    ["load.pressure", { on: "b.i1", value: 3, amplitude: [[0, 0], [0.37, 1], [0.8, 0], [1, -2]] }],
    SOLVE,
  ]);
  assertClose((await cycled("solve.extreme", { field: "plasticStrain", time: 0.5 }, "/max/value")).value, 0.02, 1e-4);
  const bowed = await peerOf([
    ["mesh.block", { name: "b", type: "hex20", corners: box([1, 2, 3], [81, 4, 6]), divisions: [6, 1, 1] }],
    ...material(700, 0),
    ["step.buckling", { name: "Modes", modes: 1 }],
    ["step.nonlinear", { name: "Press", frames: 2, imperfection: { step: "Modes", mode: 1, size: 0.1 } }],
    ["constraint.fix", { on: "b.i0" }],
    ["load.force", { on: "b.i1", force: [-0.27, 0, 0], step: "all" }],
    SOLVE,
  ]);
  // At half the Euler load the column moves by as much again as its bow.
  const { value, own } = await bowed("solve.probe", { at: [[81, 3, 4.5]], step: "Press" }, "/nodes/0/displacement/1");
  assertClose(Math.abs(value), 0.1, 0.003);
  assertClose(value / own, 1, 1e-3);
});
