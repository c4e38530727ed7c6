// Contact in nonlinear steps: its properties, the other features that it meets, and what it says when it cannot go on.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../../engine/base/math.ts";
import { add, cross, subtract, type Vec3 } from "../../../engine/base/vec3.ts";
import { Engine } from "../../../engine/mod.ts";
import type { ContactAction } from "../../../engine/model/contact.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { E, fix, force, randomPlacement, SOLIDS, STEEL } from "../doubts/models.ts";
import { assertRefused, block, box, engineWith, type Entry, probe, SOLVE } from "../models.ts";

const part = (name: string, min: number[], max: number[], divisions = [1, 1, 1], type = "hex8"): Entry =>
  block(name, box(min, max), divisions, type, { part: name });
const step = (more = {}, name = "S"): Entry => ["step.nonlinear", { name, frames: 1, ...more }];
const SMALL = { kinematics: "small" };
const pair = (more = {}): Entry => ["contact.pair", { name: "c", on: "a.k0", to: "b.k1", ...more }];
const move = (on: unknown, values: object): Entry => ["constraint.displacement", { on, ...values }];
const press = (on: unknown, value: number, more = {}): Entry => ["load.pressure", { on, value, ...more }];
/** A block of 10 × 10 that lies `gap` above a plate. */
const onPlate = (gap = 0): Entry[] => [
  part("b", [1, 2, 3], [41, 22, 8], [4, 2, 1]),
  part("a", [4, 6, 8 + gap], [14, 16, 11 + gap], [2, 2, 1]),
  STEEL,
  SOLIDS,
];
const actionOf = async (engine: Engine, params = {}) => await engine.execute("solve.contact", params) as ContactAction;
const extremesOf = async (engine: Engine, field: string, on?: unknown) => {
  const { min, max } = await engine.execute("solve.extreme", { field, on });
  return [min.value, max.value];
};

Deno.test("a uniform pressure crosses distorted faces of any types, wherever they lie", async () => {
  const type = fc.constantFrom("tet4", "tet10", "hex8", "hex20", "wedge15");
  await fc.assert(
    fc.asyncProperty(type, type, fc.nat(), async (lower, upper, seed) => {
      const place = randomPlacement(seededRandom(seed), 1);
      // In a tapered block the diagonals of quadratic triangles are bent, and then the test is not passed exactly.
      const hasDiagonals = [lower, upper].some((type) => type === "tet10" || type === "wedge15");
      const outline = [[0, 0], [5, 1], [hasDiagonals ? 6 : 4, 4], [1, 3]];
      const corners = (z: number) => [z, z + 2].flatMap((height) => outline.map(([x, y]) => place([x, y, height])));
      const engine = await engineWith([
        block("b", corners(0), [2, 1, 1], lower, { part: "b" }),
        block("a", corners(2), [1, 3, 1], upper, { part: "a", grading: [1, 2, 1] }),
        ["material.define", { name: "steel", elastic: { E, nu: 0 } }],
        SOLIDS,
        step(SMALL),
        fix("b.k0"),
        press("a.k1", 7),
        ["contact.all", { friction: 0.2 }],
        SOLVE,
      ]);

      assertAllClose(await extremesOf(engine, "minPrincipal"), [-7, -7], 7e-4);
      deepEqual(engine.warnings, []);
    }),
    { seed: 3, numRuns: 6 },
  );
});

Deno.test("the forces on two bodies balance, in their moments too, as they slide and turn", async () => {
  const engine = await engineWith([
    part("b", [1, 2, 3], [21, 22, 9], [3, 3, 1], "hex8b"),
    part("a", [5, 6, 9], [13, 14, 15], [2, 2, 1], "hex8b"),
    ["material.define", { name: "steel", rubber: { neoHooke: { C10: 0.5 } } }],
    SOLIDS,
    step({ frames: 3 }),
    fix("b.k0"),
    move("a.k1", { ux: "3 + 0.2*(y - 10)", uy: "-0.2*(x - 9)", uz: "-1 - 0.05*(x - 9)" }),
    pair({ friction: 0.1 }),
    SOLVE,
  ]);
  const top = await engine.execute("solve.reactions", { on: "a.k1" });
  const base = await engine.execute("solve.reactions", { on: "b.k0" });
  const size = Math.abs(top.force![2]);
  const moment = add(add(top.moment!, base.moment!), cross(subtract(top.about!, base.about!), top.force!));
  ok(size > 1 && (await actionOf(engine)).slippingArea > 0);
  ok(add(top.force!, base.force!).every((left) => Math.abs(left) < 1e-7 * size));
  // Friction acts across the mean gap of a site, which is zero, but each point has a small one.
  ok(moment.every((left) => Math.abs(left) < 1e-3 * size * 8), `${moment}`);
});

Deno.test("the answer follows the units and the size of the load", async () => {
  const forceWith = async (length: number, stress: number) => {
    const scaled = (corner: number[]) => corner.map((x) => x * length);
    const engine = await engineWith([
      part("b", scaled([1, 2, 3]), scaled([41, 22, 8]), [4, 2, 1]),
      part("a", scaled([4, 6, 8.01]), scaled([14, 16, 11]), [2, 2, 1], "tet10"),
      ["material.define", { name: "steel", elastic: { E: E * stress, nu: 0.3 } }],
      SOLIDS,
      step({ frames: 2 }),
      fix("b.k0"),
      move("a.k1", { ux: 0.004 * length, uy: 0, uz: -0.02 * length }),
      pair({ friction: 0.2 }),
      SOLVE,
    ]);
    return (await actionOf(engine)).force.map((own) => own / (stress * length * length));
  };
  assertAllClose(await forceWith(1e-3, 1e6), await forceWith(1, 1), 1e-6);
});

Deno.test("Newton's method converges fast once the sites have settled, also where the contact's forces turn", async () => {
  const counts: number[] = [];
  const engine = new Engine({ onIncrement: ({ residuals }) => counts.push(residuals.length) });
  const entries: Entry[] = [
    part("b", [80, -5, -26], [120, 15, -20]),
    ["mesh.patch", { name: "a", type: "quad8", divisions: [6, 1], corners: box([0, 0, 0], [100, 10, 0]).slice(0, 4) }],
    STEEL,
    ["section.solid", { on: "b", material: "steel" }],
    ["section.shell", { on: "a", material: "steel", thickness: 1 }],
    step(),
    fix(["a.i0", "b"]),
    press("a", 0.035),
    ["contact.pair", { name: "c", on: "a", to: "b.k1" }],
    SOLVE,
  ];
  for (const [command, params] of entries) await engine.execute(command, params);
  assertClose((await probe(engine, { on: "a.i1" }))[0].displacement![2], -19.5, 1e-4);
  ok(counts.at(-1)! <= 12, `${counts}`);
});

Deno.test("a stack of thin plates passes a load through each, and no plate touches the far side of another", async () => {
  const names = ["b", "c", "d", "a"];
  const engine = await engineWith([
    ...names.map((name, k) => part(name, [1, 2, 3 + 0.21 * k], [11, 12, 3.2 + 0.21 * k], [1 + k, 2, 1])),
    ["material.define", { name: "steel", elastic: { E, nu: 0 } }],
    SOLIDS,
    step(),
    fix("b.k0"),
    press("a.k1", 5),
    ["contact.all", { friction: 0.1 }],
    SOLVE,
  ]);
  assertClose((await actionOf(engine)).normalForce, 3 * 500, 0.15);
  assertAllClose(await extremesOf(engine, "szz"), [-5, -5], 5e-4);
});

Deno.test("an interference that is deeper than the elements is pressed out", async () => {
  const engine = await engineWith([
    part("b", [1, 2, 3], [5, 6, 13], [1, 1, 20]),
    part("a", [1, 2, 11], [5, 6, 21], [1, 1, 20]),
    ["material.define", { name: "steel", elastic: { E: 8, nu: 0 } }],
    SOLIDS,
    step(SMALL),
    fix(["b.k0", "a.k1"]),
    pair(),
    SOLVE,
  ]);
  assertClose((await actionOf(engine)).peakPressure, 8 * 2 / 20, 1e-4);
});

Deno.test("heat closes a gap, and a later contact counts its clearance from the mesh", async () => {
  const engine = await engineWith([
    part("b", [1, 2, 3], [5, 6, 13]),
    part("a", [1, 2, 13.5], [5, 6, 23.5]),
    ["material.define", { name: "steel", elastic: { E, nu: 0 }, expansion: 1e-5 }],
    SOLIDS,
    step(SMALL),
    step({ ...SMALL, after: "S" }, "Next"),
    fix(["b.k0", "a.k1"]),
    ["load.temperature", { on: "all", value: 120, reference: 20, step: "all" }],
    pair({ clearance: 0.005, step: "S" }),
    pair({ name: "later", clearance: 0.01, step: "Next" }),
    SOLVE,
  ]);
  assertClose((await actionOf(engine, { step: "S" })).normalForce, 16 * E * 0.015 / 20, 0.25);
  assertClose((await actionOf(engine, { step: "Next" })).normalForce, 16 * E * 0.01 / 20, 0.25);
});

Deno.test("a rigid punch, a tied part and arc-length control each work with contact", async () => {
  const variants: Entry[][] = [
    [
      step(),
      ["constraint.coupling", { name: "ram", on: "a", at: [9, 11, 20], kind: "kinematic" }],
      force("ram", [0, 0, -900]),
    ],
    [part("top", [4, 6, 11.1], [14, 16, 13], [3, 1, 1]), ["section.solid", { on: "top", material: "steel" }], step(), [
      "constraint.tie",
      { on: "top.k0", to: "a.k1" },
    ], force("top.k1", [0, 0, -900])],
  ];
  for (const variant of variants) {
    const engine = await engineWith([
      ...onPlate(0.1),
      ...variant,
      fix("b.k0"),
      ["contact.all", { friction: 0.3 }],
      SOLVE,
    ]);
    assertClose((await actionOf(engine)).force[2], 900, 1e-6);
  }
  const engine = await engineWith([
    ...onPlate(0.01),
    step({ control: "arcLength", frames: 2 }),
    fix("b.k0"),
    ["spring.define", { name: "s", on: "a.k1", stiffness: [1e4, 1e4, 1e4] }],
    force("a.k1", [0, 0, -900]),
    pair(),
    SOLVE,
  ]);
  assertClose((await actionOf(engine)).force[2], 800, 5);
});

Deno.test("a block slides off the edge of a plate", async () => {
  const engine = await engineWith([
    ...onPlate(),
    step({ frames: 4 }),
    fix("b"),
    move("a.k1", { ux: 40, uy: 0, uz: -1e-3 }),
    pair(),
    SOLVE,
  ]);
  ok((await actionOf(engine, { time: 0.5 })).normalForce > 0);
  equal((await actionOf(engine)).normalForce, 0);
});

Deno.test("a part that is pressed and let go rests where it was", async () => {
  const engine = await engineWith([
    ...onPlate(),
    step(),
    step({ after: "S" }, "Next"),
    fix("b.k0"),
    press("a.k1", 10, { step: "S" }),
    pair({ friction: 0.2 }),
    SOLVE,
  ]);
  ok((await extremesOf(engine, "displacement"))[1] < 1e-3);
  ok((await extremesOf(engine, "vonMises"))[1] < 1e-4);
});

const STOPPED: Record<string, [Entry[], RegExp]> = {
  "is lifted off": [
    [force("a.k1", [0, 0, 5]), pair()],
    /nothing holds a part\. The part that holds "a".* starts to translate along z/,
  ],
  "is pushed along a smooth face": [[force("a.k0", [1, 0, -50]), pair()], /starts to translate along x/],
  "overcomes its friction": [
    [
      force("a.k1", [0, 0, -50]),
      ["load.force", { on: "a.k0", force: [20, 0, 0], amplitude: [[0.5, 0], [1, 1]] }],
      pair({ friction: 0.2 }),
    ],
    /stops at time 0\.(6666|6667).*overcome the friction of the contact "c"/,
  ],
  "no contact reaches": [[["contact.pair", { name: "c", on: "b.i0", to: "b.i1" }]], /can move freely.*holds "a"/],
};

for (const [what, [entries, message]] of Object.entries(STOPPED)) {
  Deno.test(`the step names a part that ${what}`, () =>
    assertRefused([...onPlate(), step(SMALL), fix("b.k0"), ...entries, SOLVE], message, 1));
}

const WARNED: Record<string, [Entry[], RegExp]> = {
  "a part that may turn": [
    [step(), press("a.k1", 3), pair()],
    /holds "a".* is free to translate along x, y, and to rotate about z/,
  ],
  "faces that look away": [
    [step(), fix("a.k1"), press("a.i0", 3), pair({ on: "a.k1" })],
    /no face of the contact "c" lies in front of another/,
  ],
  "a large slip with small kinematics": [
    [step(SMALL), move("a.k1", { ux: 4, uy: 0, uz: -1e-3 }), pair()],
    /slides by 4 .*Give the step finite/,
  ],
  "a linear step": [
    [step(), ["step.modal", { name: "M", modes: 1 }], fix("a.k1"), pair()],
    /modal step "M" leaves out contact.pair "c"/,
  ],
};

for (const [what, [entries, message]] of Object.entries(WARNED)) {
  Deno.test(`contact warns of ${what}`, async () => {
    match((await engineWith([...onPlate(), fix("b.k0"), ...entries, SOLVE])).warnings.join("\n"), message);
  });
}

Deno.test("contact warns of walls that overlap by their thickness, and of coarse facets", async () => {
  const sheet: Entry = ["mesh.patch", {
    name: "a",
    type: "quad4",
    divisions: [2, 2],
    corners: box([4, 6, 8], [14, 16, 8]).slice(0, 4),
  }];
  const walls = await engineWith([
    onPlate()[0],
    STEEL,
    SOLIDS,
    sheet,
    ["section.shell", { on: "a", material: "steel", thickness: 1 }],
    step(),
    fix("b.k0"),
    press("a", 1),
    pair({ on: "a", friction: 0.1 }),
    SOLVE,
  ]);
  match(walls.warnings.join("\n"), /walls of the contact "c" overlap by 0.5 /);
  const ring = (name: string, inner: number, outer: number, count: number): Entry => ["mesh.patch", {
    name,
    part: name,
    type: "quad4",
    divisions: [2, count],
    corners: [[inner, 0, 0], [outer, 0, 0], [0, outer, 0], [0, inner, 0]] as Vec3[],
    edges: [[1, 2], [0, 3]].map((between) => ({ between, arc: { center: [0, 0, 0] } })),
  }];
  const rings = await engineWith([
    ring("a", 25, 50.05, 9),
    ring("b", 50, 100, 7),
    STEEL,
    ["section.plane", { on: "all", material: "steel", kind: "strain", thickness: 2 }],
    step(SMALL),
    fix(["a.j0", "b.j0"], ["uy"]),
    fix(["a.j1", "b.j1"], ["ux"]),
    pair({ on: "a.i1", to: "b.i0" }),
    SOLVE,
  ]);
  match(rings.warnings.join("\n"), /miss their curve by about 0\.1/);
});

const REFUSED: Record<string, [Entry[], RegExp]> = {
  "a model with no step that takes it": [
    [["step.static", { name: "L" }], pair(), SOLVE],
    /No step can take this.*nonlinear/,
  ],
  "a clearance beside adjust": [[pair({ clearance: 0, adjust: 0.1 })], /either "clearance" or "adjust"/],
  "a law that falls": [[pair({ stiffness: [[0, 0], [2, 0.2], [1, 0.3]] })], /must both increase/],
  "sticking without friction": [[pair({ stickStiffness: 5 })], /cannot stick/],
  "a side of solids": [[pair({ side: "top" })], /"side" belongs to shells/],
  "a name twice": [[pair(), pair()], /contact "c" is already defined/],
};

for (const [what, [entries, message]] of Object.entries(REFUSED)) {
  Deno.test(`contact refuses ${what}`, () => assertRefused([...onPlate(), ...entries], message));
}

Deno.test("a blade touches neither itself across its edge, nor the far side of the plate under it", async () => {
  const blade = [[4, 6, 8], [24, 6, 8], [24, 16, 8], [4, 16, 8], [23, 6, 12], [24, 6, 12], [24, 16, 12], [23, 16, 12]];
  for (const type of ["hex8", "tet10"]) {
    const engine = await engineWith([
      part("b", [1, 2, 7.8], [41, 22, 8], [4, 2, 1]),
      block("a", blade, [2, 1, 1], type, { part: "a" }),
      STEEL,
      SOLIDS,
      step(),
      fix("b.k0"),
      ["load.gravity", { acceleration: [0, 0, -9810] }],
      ["contact.all", { friction: 0.1 }],
      SOLVE,
    ]);
    const { normalForce, penetration } = await actionOf(engine);
    assertClose(normalForce, 7.85e-9 * 9810 * 420, 1e-6);
    ok(penetration < 1e-8);
  }
});
