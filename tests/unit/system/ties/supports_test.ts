// Supports that act on one side of a tie, and sides that differ much in stiffness.
import { deepEqual, match } from "node:assert/strict";
import { meshWarnings } from "../../../../engine/doubts/mesh/mod.ts";
import { assertClose } from "../../assert_close.ts";
import { engineWith, type Entry } from "../../models.ts";
import { brick, E, fix, flat, K, metal, patch, shell, solid, Solved, stack, STATIC, tie } from "./models.ts";

const SPAN = 60;
const WIDTH = 8;
const CORE = 3;
const SKIN = 0.03;
const FOAM = 600;
const Q = 2e-4;

function foam(on: unknown, modulus = FOAM): Entry[] {
  return [
    ["material.define", { name: "foam", elastic: { E: modulus, nu: 0 }, conductivity: K / 50 }],
    ["section.solid", { on, material: "foam" }],
  ];
}

function eitherWay(one: string, other: string, isFirst: boolean): Entry {
  return isFirst ? tie(one, other) : tie(other, one);
}

Deno.test("a sandwich that rests on its skin bends as sandwich theory says, whichever side is on", async () => {
  const lever = CORE + SKIN;
  const bending = E * SKIN * lever * lever / 2 + FOAM * CORE ** 3 / 12;
  const expected = 5 * Q * SPAN ** 4 / (384 * bending) + Q * SPAN * SPAN / (8 * FOAM / 2 * lever * lever / CORE);
  const meshes: [string, string, number[]][] = [
    ["hex20", "quad4", [16, 3]],
    ["hex20", "quad8", [8, 3]],

    ["hex8i", "quad4", [14, 3]],
  ];
  for (const [k, [core, wall, divisions]] of meshes.entries()) {
    const solved = await Solved.of([
      brick("core", core, [0, 0, 0], [SPAN, WIDTH, CORE], [core === "hex8i" ? 12 : 6, 2, 1]),
      patch("under", wall, flat([0, 0], [SPAN, WIDTH], -SKIN / 2), divisions),
      patch("over", wall, flat([0, 0], [SPAN, WIDTH], CORE + SKIN / 2), divisions),
      metal(0),
      ...foam("core"),
      shell(SKIN, ["under", "over"]),
      eitherWay("under", "core.k0", k % 2 === 0),
      eitherWay("over", "core.k1", k > 0),
      STATIC,
      fix(["under.i0", "under.i1"], "uz"),
      fix("under.i0", "ux"),
      fix("under.i0j0", "uy"),
      ["load.force", { on: "over", force: [0, 0, -Q * SPAN * WIDTH] }],
    ], true);
    // Twelve linear elements miss 1% of a beam's sag, and the theory leaves out the core's crushing at the supports.
    assertClose(await solved.miss("uz", 0) / expected, 1, 0.03, `${wall} on ${core}`);
    assertClose((await solved.reaction())[2], Q * SPAN * WIDTH, 1e-9);
  }
});

Deno.test("a support on the finer side of a joint holds the other side too, though that cannot match its curve", async () => {
  for (const [lower, upper] of [["hex8", "hex8"], ["tet4", "tet4"]]) {
    const solved = await Solved.of([
      ...stack(lower, upper, 0, [[2, 2, 1], [4, 7, 1]]),
      tie("b.k0", "a.k1"),
      STATIC,
      fix("a.k0"),
      ["constraint.displacement", { on: "b.i0k0", uz: "0.01 + 1e-6*y*y*y" }],
    ], true);
    assertClose(await solved.miss("uz", 0.01, { on: "a.i0k1" }), 0, 1.25e-4, `${upper} on ${lower}`);
  }
});

Deno.test("a uniform stress and flux cross a tie whose rim is held on one side only", async () => {
  for (const [lower, upper] of [["hex8", "tet4"], ["hex20", "hex8"], ["tet10", "hex20"]]) {
    const rim = ["i0", "i1", "j0", "j1"].map((side) => `b.${side}k0`);
    const solved = await Solved.of([
      ...stack(lower, upper, 0, [[3, 3, 1], [4, 4, 1]]),
      tie("b.k0", "a.k1"),
      ["step.heat", { name: "Heat" }],
      STATIC,
      ["constraint.displacement", { on: rim, ux: `${0.3 * 30 / E}*x`, uy: `${0.3 * 30 / E}*y`, uz: 0 }],
      ["load.pressure", { on: ["a.k0", "b.k1"], value: 30 }],
      ["constraint.temperature", { on: rim, value: 300 }],
      ["load.flux", { on: "b.k1", value: 70 }],
      ["load.flux", { on: "a.k0", value: -70 }],
    ], true);
    assertClose(await solved.miss("szz", -30, { step: "Load" }), 0, 1e-8, `${lower} on ${upper}`);
    assertClose(await solved.miss("qz", -70, { step: "Heat" }), 0, 1e-8, `${lower} on ${upper}`);
  }
});

Deno.test("a temperature on the edge of a foil cools the bar under it", async () => {
  for (const isFirst of [true, false]) {
    const solved = await Solved.of([
      brick("bar", "hex8", [0, 0, -0.5], [SPAN, WIDTH, 0], [6, 2, 1]),
      patch("foil", "quad4", flat([0, 0], [SPAN, WIDTH], 0.0005), [8, 3]),
      metal(0),
      solid("bar"),
      shell(0.001, "foil"),
      eitherWay("foil", "bar.k1", isFirst),
      ["step.heat", { name: "Heat" }],
      ["constraint.temperature", { on: "foil.i0", value: 300 }],
      ["load.flux", { on: "bar.i1", value: 70 }],
    ], true);
    assertClose((await solved.mean("temperature", "bar.i1") - 300) / (70 * SPAN / K * 0.5 / 0.501), 1, 0.01);
  }
});

Deno.test("a thin layer does not flap on a coarser block, as a shell, a membrane or a solid", async () => {
  const wall = patch("b", "quad4", flat([0, 0], [30, 30], 0.015), [4, 4]);
  const layers: Entry[][] = [
    [wall, shell(0.03, "b")],
    [wall, ["section.membrane", { on: "b", material: "m", thickness: 0.03 }]],
    [brick("b", "hex8i", [0, 0, 0], [30, 30, 0.03], [4, 4, 1]), solid("b")],
  ];
  for (const layer of layers) {
    const solved = await Solved.of([
      metal(0),
      brick("a", "hex8", [0, 0, -0.9], [30, 30, 0], [3, 3, 1]),
      ...foam("a"),
      ...layer,
      tie("a.k1", "b"),
      STATIC,
      fix("a.k0"),
      ["load.force", { on: { at: [15, 15, layer[0] === wall ? 0.015 : 0.03] }, force: [0, 0, -2] }],
    ], true);
    // The block is a bed of springs. Its mean sinking is exact, and a point load sinks a few times as far as if it were spread on a face.
    const spread = 2 / 100 * 0.9 / FOAM;
    assertClose(await solved.miss("uz", 0) / spread, 2, 2, layer[1][0]);
  }
});

Deno.test("a skin that is held over much of its area passes a uniform stress to its core", async () => {
  const solved = await Solved.of([
    metal(0),
    brick("a", "hex8", [0, 0, -3], [30, 30, 0], [9, 8, 1]),
    patch("b", "quad4", flat([0, 0], [30, 30], 0.015), [14, 11]),
    ...foam("a"),
    shell(0.03, "b"),
    tie("a", "b"),
    STATIC,
    fix("a.k0"),
    ["constraint.displacement", { on: { where: "min(z - 0.01, 22 - x) > 0" }, uz: -0.002 * 3 / FOAM }],
    ["load.force", { on: "b", force: [0, 0, -0.002 * 900] }],
  ], true);
  assertClose(await solved.miss("szz", -0.002, { on: "a" }), 0, 1e-12);
});

function plateOnFoam(divisions: number[]): Entry[] {
  return [
    metal(0),
    brick("a", "hex8", [0, 0, -3], [SPAN, WIDTH, 0], [3, 1, 1]),
    ...foam("a", 0.002),
    patch("b", "quad4", flat([0, 0], [SPAN, WIDTH], 0.5), divisions),
    shell(1, "b"),
    tie("b", "a.k1"),
    STATIC,
    fix("b.i0"),
    ["load.force", { on: "b.i1", moment: [0, 5, 0] }],
  ];
}

Deno.test("a stiff plate is not locked by a coarse foam, or else that is warned of", async () => {
  const solved = await Solved.of(plateOnFoam([10, 2]));
  assertClose(await solved.mean("ry", "b.i1") / (5 * SPAN / (E * WIDTH / 12)), 1, 1e-3);
  match((await Solved.of(plateOnFoam([20, 3]), true)).warnings.join(), /follow a far coarser mesh/);
});

Deno.test("a tie whose softer side changes from place to place is warned of", async () => {
  const { warnings } = await Solved.of([
    metal(0),
    brick("a", "hex8", [0, 0, -3], [30, 30, 0], [3, 3, 1]),
    patch("b", "quad4", flat([0, 0], [30, 30], 0.015), [4, 4]),
    brick("c", "hex8", [40, 0, 0], [50, 10, 3], [1, 1, 1]),
    patch("d", "quad4", flat([40, 0], [50, 10], -0.015), [2, 2]),
    ...foam(["a", "c"]),
    shell(0.03, ["b", "d"]),
    tie(["b", "c.k0"], ["a.k1", "d"]),
    STATIC,
    fix(["a.k0", "c.k1"]),
  ], true);
  match(warnings.join(), /may flap.*a tie of their own/);
});

Deno.test("a seam is not warned of in a step that its contact or tie leaves out", async () => {
  const steps: Entry[] = ["Open", "Shut"].map((name) => ["step.nonlinear", { name }]);
  const joints: Entry[] = [
    ["contact.pair", { name: "Seat", on: "a.k1", to: "b.k0", step: "Shut" }],
    tie("a.k1", "b.k0", { step: "Shut" }),
  ];
  for (const joint of joints) {
    const { model } = await engineWith([...stack("hex8", "hex8", 0, [[1, 1, 1], [1, 1, 1]]), ...steps, joint]);
    deepEqual(meshWarnings(model, model.steps.values()), []);
  }
});
