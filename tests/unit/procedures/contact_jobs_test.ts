// Ordinary jobs of contact, whose answers follow from statics or from closed forms: fits, edges, walls on solids, and sliding.
import { deepEqual, match, ok } from "node:assert/strict";
import type { Engine } from "../../../engine/mod.ts";
import type { ContactAction } from "../../../engine/model/contact.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { block, box, engineWith, type Entry, SOLVE } from "../models.ts";

const E = 2e5;
const SMALL = { kinematics: "small" };
/** With no Poisson's ratio, a shaft of radius 10 in a hub of radius 20 has this pressure for each unit of interference. */
const FIT_STIFFNESS = E / 10 / (1 + 5 / 3);

const material = (more = {}): Entry => ["material.define", { name: "m", elastic: { E, nu: 0 }, ...more }];
const solids = (on = "all"): Entry => ["section.solid", { on, material: "m" }];
const planes = (kind: string, more = {}): Entry => ["section.plane", { on: "all", material: "m", kind, ...more }];
const step = (more = {}): Entry => ["step.nonlinear", { name: "S", frames: 1, ...more }];
const fix = (on: unknown, ...dofs: string[]): Entry => ["constraint.fix", { on, ...dofs.length > 0 && { dofs } }];
const move = (on: string, values: object): Entry => ["constraint.displacement", { on, ...values }];
const part = (name: string, min: number[], max: number[], divisions: number[]): Entry =>
  block(name, box(min, max), divisions, "hex8", { part: name });
const rectangle = (
  name: string,
  [x, y, z = 0]: number[],
  [X, Y]: number[],
  divisions: number[],
  type = "quad8",
): Entry => [
  "mesh.patch",
  { name, part: name, type, divisions, corners: [[x, y, z], [X, y, z], [X, Y, z], [x, Y, z]] },
];

/** A quarter of a ring, which starts `from` quarter turns beyond the x axis. Its sides i0 and i1 are the inner and the outer. */
function quarter(name: string, [x, y]: number[], radii: number[], from: number, count: number, type = "quad8"): Entry {
  const at = (radius: number, turns: number): number[] => {
    const angle = turns * Math.PI / 2;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle), 0];
  };
  const corners = [at(radii[0], from), at(radii[1], from), at(radii[1], from + 1), at(radii[0], from + 1)];
  const edges = [[0, 3], [1, 2]].map((between) => ({ between, arc: { center: [x, y, 0] } }));
  return ["mesh.patch", { name, part: name[0], type, divisions: [1, count], corners, edges }];
}

const actionOf = async (engine: Engine, params = {}) => await engine.execute("solve.contact", params) as ContactAction;
const extremesOf = async (engine: Engine, field: string, on?: unknown) => {
  const { min, max } = await engine.execute("solve.extreme", { field, on });
  return [min.value, max.value];
};

Deno.test("contact.all finds a press fit, and not the ends of its two parts", async () => {
  const engine = await engineWith([
    rectangle("shaft", [0, 0], [10.002, 20], [2, 3]),
    rectangle("hub", [10, 0], [20, 20], [4, 2]),
    material(),
    planes("axisymmetric"),
    step(SMALL),
    fix(["shaft.j0", "hub.j0"], "uy"),
    ["contact.all", {}],
    SOLVE,
  ]);
  const { normalForce, peakPressure, penetration } = await actionOf(engine);
  const pressure = 0.002 * FIT_STIFFNESS;
  assertClose(peakPressure, pressure, 1e-3 * pressure);
  assertClose(normalForce / (400 * Math.PI), pressure, 1e-3 * pressure);
  ok(penetration < 1e-6);
  deepEqual(engine.warnings, []);
});

Deno.test("a shaft keeps its clearance, and its friction, as it slides through a hub", async () => {
  const engine = await engineWith([
    rectangle("shaft", [0, 0], [10, 50], [1, 10]),
    rectangle("hub", [10, 30], [20, 40], [2, 2]),
    material(),
    planes("axisymmetric"),
    step(),
    step({ name: "T", after: "S", frames: 4 }),
    fix("hub.j0", "uy"),
    move("shaft.j0", { uy: 0, step: "S" }),
    move("shaft.j0", { uy: 20, step: "T" }),
    ["contact.pair", { name: "c", on: "shaft.i1", to: "hub.i0", friction: 0.1, clearance: -0.01 }],
    SOLVE,
  ]);
  const { normalForce, force } = await actionOf(engine);
  // The shaft is longer than the hub, which stiffens it by some per cent.
  assertClose(normalForce / (200 * Math.PI) / (0.01 * FIT_STIFFNESS), 1.1, 0.1);
  assertClose(force[1] / normalForce, -0.1, 2e-3);
});

Deno.test("a wall that lies on a solid does not touch the solid's far side", async () => {
  const engine = await engineWith([
    part("b", [0, 0, 0], [10, 10, 5], [2, 2, 1]),
    rectangle("a", [0, 0, 5.7], [10, 10], [3, 2], "quad4"),
    material(),
    solids("b"),
    ["section.shell", { on: "a", material: "m", thickness: 0.8 }],
    step(),
    fix("b.k0"),
    ["load.pressure", { on: "a", value: 5 }],
    ["contact.all", { friction: 0.2 }],
    SOLVE,
  ]);
  assertAllClose(await extremesOf(engine, "uz", "a"), [-0.3 - 25 / E, -0.3 - 25 / E], 1e-6);
  assertClose((await actionOf(engine)).normalForce, 500, 1e-3);
});

for (const divisions of [[1, 1, 2], [4, 1, 2]]) {
  Deno.test(`a block of ${divisions[0]} elements along its foot stands until its load passes its edge`, async () => {
    const engine = await engineWith([
      part("b", [-10, -5, -5], [20, 15, 0], [3, 2, 1]),
      part("a", [0, 0, 0], [10, 10, 30], divisions),
      material(),
      solids(),
      step(),
      step({ name: "T", after: "S", frames: 3 }),
      fix("b.k0"),
      ["load.force", { on: "a.k1", force: [0, 0, -1000], step: "all" }],
      // It topples at 1000 × 5 / 30 = 167.
      ["load.force", { on: "a.k1", force: [162, 0, 0], step: "T" }],
      ["contact.all", { friction: 0.5 }],
      SOLVE,
    ]);
    assertAllClose((await actionOf(engine)).force, [-162, 0, 1000], 0.01);
    ok((await extremesOf(engine, "ux"))[1] < 0.05);
  });
}

Deno.test("a beam rests on the very edge of its support", async () => {
  const engine = await engineWith([
    rectangle("beam", [0, 0], [70, 2], [16, 1]),
    rectangle("support", [50, -5], [65, 0], [3, 1]),
    material(),
    planes("stress", { thickness: 10 }),
    step(SMALL),
    fix("beam.i0", "ux"),
    fix("support.j0"),
    ["load.force", { on: "beam.i0", force: [0, -10, 0] }],
    ["contact.pair", { name: "c", on: "beam.j0", to: "support.j1" }],
    SOLVE,
  ]);
  // Shear adds 0.1% to P L³ / 3 E I.
  assertClose((await extremesOf(engine, "uy"))[0], -10 * 50 ** 3 / (3 * E * 80 / 12), 1e-3);
});

Deno.test("two leaves that are clamped together press only at the tip of the shorter", async () => {
  const engine = await engineWith([
    rectangle("a", [0, 0], [100, 10], [10, 2], "quad4"),
    rectangle("b", [0, -1, 1], [90, 11], [7, 3], "quad4"),
    ["material.define", { name: "m", elastic: { E, nu: 0.3 } }],
    ["section.shell", { on: "all", material: "m", thickness: 1 }],
    step({ frames: 5 }),
    fix(["a.i0", "b.i0"]),
    ["load.force", { on: "a.i1", force: [0, 0, 12] }],
    ["contact.all", { friction: 0.1 }],
    SOLVE,
  ]);
  // A rigid prop at a would take P (3 L − a) / 2 a, and the leaves share that by their widths.
  assertClose((await actionOf(engine)).normalForce, 12 * 210 / 180 * 12 / 22, 0.2);
});

Deno.test("a fit that only friction holds finds its neutral point in one increment", async () => {
  const engine = await engineWith([
    rectangle("shaft", [0, -5], [10.01, 25], [2, 8]),
    rectangle("hub", [10, 0], [20, 20], [2, 5]),
    ["material.define", { name: "m", elastic: { E, nu: 0.3 } }],
    planes("axisymmetric"),
    step(),
    fix("hub.j0", "uy"),
    ["contact.all", { friction: 0.1 }],
  ]);
  deepEqual((await engine.execute("solve.run", {})).steps[0].increments, 1);
});

Deno.test("two loose rollers settle in a channel, and press its walls as statics says", async () => {
  const roller = (name: string, centre: number[], count: number): Entry[] =>
    [0, 1, 2, 3].map((k) => quarter(`${name}${k}`, centre, [2, 5], k, count));
  const engine = await engineWith([
    ...roller("a", [5, 5.1], 5),
    ...roller("b", [11, 13.4], 6),
    rectangle("floor", [-2, -2], [18, 0], [5, 1]),
    rectangle("left", [-2, 1], [0, 20], [1, 5]),
    rectangle("right", [16, 1], [18, 20], [1, 5]),
    material(),
    planes("stress", { thickness: 2 }),
    step(),
    fix(["floor.j0", "left.i0", "right.i1"]),
    ["load.body", { on: ["b0", "b1", "b2", "b3"], value: [0, -3, 0] }],
    ["contact.all", {}],
    SOLVE,
  ]);
  // The line of their centres has the slope 4 / 3. Each facet tilts a normal a little.
  const { force } = await engine.execute("solve.reactions", { on: "left.i0" });
  assertClose(force![0] / (3 * 42 * Math.PI), 0.75, 0.02);
});

Deno.test("a bar is bent on rollers until it yields through, and springs back", async () => {
  const engine = await engineWith([
    rectangle("bar", [0, 0], [32, 2], [16, 2]),
    quarter("support", [25, -5], [2, 5], 0.5, 5),
    quarter("punch", [0, 7], [2, 5], -1, 5),
    material({ plastic: { yield: 300, hardening: 1000 } }),
    planes("stress", { thickness: 10 }),
    step({ frames: 4 }),
    step({ name: "T", after: "S", frames: 2 }),
    fix("support.i0"),
    fix(["bar.i0", "punch.j0"], "ux"),
    move("punch.i0", { uy: -3, step: "S" }),
    move("punch.i0", { uy: -2.7, step: "T" }),
    ["contact.all", {}],
    SOLVE,
  ]);
  const loadIn = async (step: string) =>
    (await engine.execute("solve.reactions", { on: "support.i0", step })).force![1];
  // The hinge carries 300 × 10 × 2² / 4 over an arm of 25. Hardening and the rollers add some.
  assertClose(await loadIn("S") / 120, 1.12, 0.12);
  // It unloads with 3 E I / L³, whose arm the rollers shorten.
  assertClose((await loadIn("S") - await loadIn("T")) / (0.3 * 3 * E * 80 / 12 / 25 ** 3), 1.05, 0.1);
});

Deno.test("contact warns of two meshes of one circle that cross, and of faces that small kinematics misses", async () => {
  const crossing = await engineWith([
    quarter("shaft", [0, 0], [5, 10], 0, 7, "quad4"),
    quarter("hub", [0, 0], [10, 20], 0, 6, "quad4"),
    material(),
    planes("stress", { thickness: 2 }),
    step(SMALL),
    fix(["shaft.i0", "hub.i1"]),
    ["contact.all", {}],
    SOLVE,
  ]);
  match(crossing.warnings.join("\n"), /curved faces of the contact "all" overlap by up to .* stress without load/);
  const aside = await engineWith([
    part("b", [0, 0, 0], [10, 10, 5], [2, 2, 1]),
    part("c", [0, 0, -5], [10, 10, 0], [2, 2, 1]),
    part("a", [-12, 0, 6], [-2, 10, 11], [3, 3, 1]),
    material(),
    solids(),
    step(SMALL),
    fix(["b.k0", "c.k0"]),
    move("a.k1", { ux: 10, uy: 0, uz: -1.01 }),
    ["contact.all", {}],
    SOLVE,
  ]);
  match(aside.warnings.join("\n"), /pass through each other .* finite "kinematics"/);
});
