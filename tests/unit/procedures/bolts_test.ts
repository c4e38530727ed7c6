// Bolts in each kind of step. The shank is a prism between two held ends, or against a spring, so every force has a closed form.
import { deepEqual, match, ok, rejects } from "node:assert/strict";
import * as fc from "fast-check";
import { add, cross, dot, scale, type Vec3 } from "../../../engine/base/vec3.ts";
import type { Engine } from "../../../engine/mod.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { assertRefused, block, box, engineWith, type Entry, probe, SOLVE } from "../models.ts";

const E = 2e5;
const F = 900;
const AREA = 6;
const LENGTH = 20;
const STIFFNESS = E * AREA / LENGTH;

const metal = (more = {}, nu = 0): Entry => [
  "material.define",
  { name: "m", elastic: { E, nu }, density: 8e-9, ...more },
];
const SOLIDS: Entry = ["section.solid", { on: "all", material: "m" }];
const prism = (type = "hex8", divisions = [1, 1, 4]): Entry => block("b", box([1, 2, 3], [3, 5, 23]), divisions, type);
const HELD: Entry = ["constraint.fix", { on: ["b.k0", "b.k1"] }];
const bolt = (more = {}): Entry => ["load.bolt", { name: "B", on: "b", force: F, ...more }];
const statics = (...names: string[]): Entry[] => names.map((name) => ["step.static", { name }]);
const chain = (kinematics: string, ...names: string[]): Entry[] =>
  names.map((name, k) => ["step.nonlinear", { name, kinematics, frames: 2, ...k > 0 && { after: names[k - 1] } }]);
const rod = (divisions: number, section = "section.beam"): Entry[] => [
  ["mesh.line", { name: "b", from: [1, 2, 3], to: [1, 2, 23], divisions }],
  metal({ plastic: { yield: 400, hardening: 2e3 } }),
  section === "section.beam"
    ? [section, { on: "b", material: "m", up: [1, 0, 0], profile: { shape: "rectangle", width: 2, height: 3 } }]
    : [section, { on: "b", material: "m", area: AREA }],
];

const read = async (engine: Engine, step?: string, more = {}) =>
  await engine.execute("solve.bolt", { ...step && { step }, ...more });

Deno.test("the stress is F/A beside a jagged cut, for any type, plane and slant", async () => {
  const types = fc.constantFrom("tet4", "tet10", "wedge6", "wedge15", "hex8", "hex8i", "hex8r", "hex20", "hex20r");
  const share = fc.integer({ min: -9, max: 9 }).map((n) => n / 10);
  await fc.assert(
    fc.asyncProperty(types, share, share, share, fc.boolean(), async (type, a, b, at, hasPlane) => {
      const axis = scale([a, b, 1], 1 / Math.hypot(a, b, 1));
      const across = scale([1, 0, -a], 1 / Math.hypot(a, 1));
      const place = ([x, y, z]: Vec3) => add(add(scale(across, x), scale(cross(axis, across), y)), scale(axis, z));
      const engine = await engineWith([
        block("b", box([1, 2, 3], [3, 5, 23]).map(place), [2, 1, 5], type),
        metal(),
        SOLIDS,
        ...statics("S"),
        HELD,
      ]);
      const plane = hasPlane && { plane: { point: place([0, 0, 13 + 9 * at]), normal: axis } };
      const found = await engine.execute("load.bolt", { name: "B", on: "b", force: F, ...plane });
      assertClose(Math.abs(dot(found.axis, axis)), 1, 1e-12);
      assertClose(found.area!, AREA, 1e-10);
      await engine.execute("solve.run");
      for (const { vonMises } of await probe(engine, { on: "all" })) assertClose(vonMises, F / AREA, 1e-7);
      const { force, shortening, shear, moment, torque } = await read(engine);
      assertAllClose([force, shortening * STIFFNESS, shear, moment, torque], [F, F, 0, 0, 0], 1e-6);
      deepEqual(engine.warnings, []);
    }),
    { seed: 17, numRuns: 25 },
  );
});

Deno.test("later steps hold the length, however the first is named, until one tightens again", async () => {
  const names = ["Tighten", "Pull", "Again", "Rest", "Loosen"];
  for (const steps of [statics(...names), chain("small", ...names)]) {
    for (const step of [undefined, "Tighten", "all"]) {
      const engine = await engineWith([
        prism(),
        metal(),
        SOLIDS,
        ...steps,
        ["constraint.fix", { on: "b.k0" }],
        ["constraint.fix", { on: "b.k1", step: ["Tighten", "Rest", "Loosen"] }],
        ["constraint.displacement", { on: "b.k1", uz: 0.01, step: ["Pull", "Again"] }],
        bolt({ step }),
        bolt({ name: "Second", force: 2 * F, step: "Again" }),
        ["load.bolt", { name: "B", shortening: 0.002, step: "Loosen" }],
        ["solve.run", { steps: ["Rest"] }],
        SOLVE,
      ]);
      const forces = [];
      for (const name of names) forces.push((await read(engine, name)).force);
      assertAllClose(forces, [F, F + 0.01 * STIFFNESS, 2 * F, 2 * F - 0.01 * STIFFNESS, 0.002 * STIFFNESS], 1e-6);
      deepEqual(engine.warnings, []);
    }
  }
});

Deno.test("a second tightening ramps from the force that the bolt has", async () => {
  const engine = await engineWith([
    ...[prism(), metal(), SOLIDS, ...chain("small", "A", "Hold", "C"), HELD],
    ...[bolt(), bolt({ force: 3 * F, step: "C" }), SOLVE],
  ]);
  assertClose((await read(engine, "A", { time: 0.5 })).force, F / 2, 1e-6);
  assertClose((await read(engine, "Hold", { time: 0.5 })).force, F, 1e-6);
  assertClose((await read(engine, "C", { time: 0.5 })).force, 2 * F, 1e-6);
});

Deno.test("a shank of one layer, or of blocks that are merged later, is cut too", async () => {
  const halves = [block("c", box([1, 2, 3], [3, 5, 13])), block("d", box([1, 2, 13], [3, 5, 23]))];
  const models: Entry[][] = [
    [prism("hex20", [2, 1, 1]), bolt(), HELD],
    [...halves, bolt({ on: "all" }), ["mesh.merge"], ["constraint.fix", { on: ["c.k0", "d.k1"] }]],
  ];
  for (const entries of models) {
    const engine = await engineWith([...entries, metal(), SOLIDS, ...statics("S"), SOLVE]);
    assertClose((await read(engine)).shortening, F / STIFFNESS, 1e-12);
  }
});

Deno.test("with finite kinematics the axis turns with the bolt", async () => {
  const ends = ["b.start", "b.end"];
  const models: [Entry[], string[]][] = [
    [[prism("tet10", [1, 1, 3]), metal(), SOLIDS], ["b.k0", "b.k1"]],
    [rod(1), ends],
    [rod(4), ends],
    [rod(1, "section.truss"), ends],
  ];
  for (const [model, on] of models) {
    const engine = await engineWith([
      ...model,
      ...chain("finite", "Tighten", "Turn", "Again"),
      ["constraint.coupling", { name: "frame", on, at: [2, 1, 7], kind: "kinematic" }],
      ["constraint.fix", { on: "frame", step: "Tighten" }],
      ["constraint.displacement", {
        on: "frame",
        ux: 0,
        uy: 0,
        uz: 0,
        rx: 1.2,
        ry: 0.9,
        rz: 0,
        step: ["Turn", "Again"],
      }],
      bolt(),
      bolt({ step: "Again" }),
      SOLVE,
    ]);
    const { shortening: first } = await read(engine, "Tighten");
    assertClose(first, F / STIFFNESS, 2e-3 * first);
    for (const step of ["Turn", "Again"]) {
      const { force, shear, moment, shortening } = await read(engine, step);
      assertAllClose([force, shear, moment, shortening * STIFFNESS], [F, 0, 0, first * STIFFNESS], 1e-3, step);
    }
  }
});

Deno.test("a bolt that yields keeps its plastic stretch, and a beam shows the force", async () => {
  const solid = [prism("hex8b", [1, 1, 2]), metal({ plastic: { yield: 400, hardening: 2e3 } }), SOLIDS];
  const mirrors: Entry[] = [["b.i0", "ux"], ["b.j0", "uy"], ["b.k0", "uz"], ["b.k1", "uz"]]
    .map(([on, dof]) => ["constraint.fix", { on, dofs: [dof] }]);
  for (
    const model of [[...solid, ...mirrors], [...rod(3), ["constraint.fix", { on: ["b.start", "b.end"] }] as Entry]]
  ) {
    const engine = await engineWith([
      ...model,
      ...chain("small", "Tighten", "Free"),
      bolt({ force: 420 * AREA }),
      bolt({ force: 0, step: "Free" }),
      SOLVE,
    ]);
    assertClose((await read(engine, "Free")).shortening, LENGTH * 20 / 2e3, 1e-7);
    for (const { vonMises } of await probe(engine, { on: "all", step: "Tighten" })) assertClose(vonMises, 420, 1e-5);
  }
});

Deno.test("a cut changes neither heat, modes, nor the answer of a bolt that is not shortened", async () => {
  const outputsOf = async (bolts: Entry[]) => {
    const engine = await engineWith([
      ...[prism("tet10", [1, 1, 3]), metal({ conductivity: 40 }, 0.3), SOLIDS, ...statics("S")],
      ["step.heat", { name: "Heat" }],
      ["step.modal", { name: "Modes", modes: 2, preload: "S" }],
      ["step.buckling", { name: "Buckle", modes: 1, preload: "S" }],
      ["constraint.fix", { on: "b.k0" }],
      ["constraint.temperature", { on: "b.k0", value: 300 }],
      ["load.flux", { on: "b.k1", value: 7 }],
      ["load.pressure", { on: "b.i0", value: 0.2, step: "S" }],
      ["load.force", { on: "b.k1", force: [0, 0, -30], step: ["S", "Buckle"] }],
      ...bolts,
      SOLVE,
    ]);
    const { steps } = await engine.execute("solve.summary");
    const { participationFactors } = await engine.execute("solve.modes", { step: "Modes" });
    return [
      steps.flatMap(({ frequencies = [], factors = [], largest = {} }) => [
        ...frequencies,
        ...factors,
        ...Object.values(largest).map(({ value }) => value),
      ]),
      participationFactors.flat(),
    ];
  };
  const whole = await outputsOf([]);
  const cut = await outputsOf([bolt({ force: undefined, shortening: 0 })]);
  whole[0].forEach((value, k) => assertClose(cut[0][k], value, 1e-7 * Math.abs(value)));
  assertAllClose(cut[1], whole[1], 1e-9);
});

Deno.test("the iterative solver tightens a bolt, and the summary is in balance", async () => {
  const engine = await engineWith([
    ...[prism("tet10", [3, 3, 12]), metal(), SOLIDS, HELD, bolt()],
    ["step.static", { name: "S", solver: "iterative" }],
    SOLVE,
  ]);
  assertClose((await read(engine)).shortening, F / STIFFNESS, 1e-8);
  const [{ bolts, imbalance, energy }] = (await engine.execute("solve.summary")).steps;
  assertAllClose(
    [bolts![0].force, energy!.external, energy!.strain],
    [F, F * F / STIFFNESS / 2, F * F / STIFFNESS / 2],
    1e-4,
  );
  ok(imbalance! < 1e-7);
});

Deno.test("steps that would miss the preload are warned of", async () => {
  const warningsOf = async (...entries: Entry[]) =>
    (await engineWith([prism(), metal(), SOLIDS, HELD, ...statics("S"), ...entries, SOLVE])).warnings.join("\n");
  match(
    await warningsOf(...chain("small", "N"), bolt({ step: "S" })),
    /nonlinear step "N" has no preload in the bolt "B"/,
  );
  match(await warningsOf(["step.explicit", { name: "X", duration: 1e-6 }], bolt()), /explicit step "X" has no preload/);
  match(await warningsOf(["load.pressure", { on: "b.i0", value: 2 }], bolt()), /just its given force/);
  const pressure = (step: string): Entry => ["load.pressure", { on: "b.i0", value: 2, step }];
  match(await warningsOf(...statics("T"), pressure("S"), pressure("T"), bolt()), /step "S" .* just its given force/);
  deepEqual(await warningsOf(...statics("T"), pressure("all"), pressure("T"), bolt()), "");
  const tightened = bolt({ step: ["S", "N"] });
  match(await warningsOf(...chain("small", "N"), ...chain("small", "O"), tightened), /"O" has no preload.*"after"/);
  deepEqual(await warningsOf(...chain("small", "N", "O"), tightened), "");
});

Deno.test("a plane that is askew, or cuts two bolts, is warned of", async () => {
  const plane = (...normal: number[]): object => ({ plane: { point: [2, 3, 13], normal } });
  match((await engineWith([prism(), bolt(plane(0.3, 0, 1))])).warnings.join(), /seems to run along \(0, 0, 1\)/);
  const engine = await engineWith([
    ...[prism(), block("c", box([7, 2, 3], [9, 5, 23]), [1, 1, 4]), metal(), SOLIDS, ...statics("S"), HELD],
    ["constraint.fix", { on: ["c.k0", "c.k1"] }],
    ...[bolt({ on: "all", ...plane(0, 0, 1) }), SOLVE],
  ]);
  match(engine.warnings.join(), /^[^,]* has 2 separate pieces/);
  assertClose((await read(engine)).stress!, F / (2 * AREA), 1e-9);
});

Deno.test("a shank that is tied between its heads is not cut in the thread beyond them", async () => {
  const layer = (name: string, low: number, high: number, from = 0, to = 2): Entry =>
    block(name, box([from, 0, low], [to, 2, high]), [1, 1, 2]);
  await assertRefused([
    ...[layer("head", 0, 2), layer("shank", 2, 14), layer("nut", 14, 16), layer("tail", 16, 24)],
    ...[layer("headRim", 0, 2, 2, 4), layer("nutRim", 14, 16, 2, 4)],
    ["set.define", { name: "b", on: { box: { min: [0, 0, 0], max: [4, 2, 24] } } }],
    block("plate", box([-2, 0, 2], [0, 2, 14]), [1, 1, 3], "hex8", { part: "plate" }),
    ["constraint.tie", { on: "shank.i0", to: "plate.i1" }],
    bolt({ on: { intersect: ["b", { except: "plate" }] } }),
  ], /bonded or tied to its hole between its heads/);
});

Deno.test("a bolt that cannot work is refused with the remedy", async () => {
  const model = [prism(), metal(), SOLIDS, ...statics("S")];
  const refusals: [Entry[], RegExp, number?][] = [
    [[block("b", box([1, 2, 3], [3, 4, 5]), [2, 2, 2]), bolt()], /shows no axis. Give the "axis"/],
    [[...model, bolt({ plane: { point: [0, 0, 40], normal: [0, 0, 1] } })], /misses the elements/],
    [[...model, bolt({ shortening: 1 })], /either "force" or "shortening"/],
    [[...model, ["step.modal", { name: "M", modes: 1 }], bolt({ step: "M" })], /modal step "M" cannot take load.bolt/],
    [[...model, HELD, bolt(), bolt({ name: "C" }), SOLVE], /already tightened by load.bolt "B"/],
    [[...model, ["constraint.fix", { on: "b.k0" }], bolt(), SOLVE], /:7.*Nothing resists the bolt "B"/, 1],
    [[...rod(2), ...statics("S"), ["constraint.fix", { on: "b.start" }], bolt(), SOLVE], /Nothing resists/, 1],
    [[
      ...model,
      block("c", box([7, 2, 3], [9, 5, 23]), [1, 1, 4]),
      ["section.solid", { on: "c", material: "m" }],
      bolt({ on: "all", axis: [0, 0, 1] }),
      SOLVE,
    ], /several pieces/],
    [
      [prism("hex8", [2, 1, 4]), metal(), SOLIDS, ...statics("S"), bolt({ on: { where: "x <= 2" } })],
      /no plain stretch/,
    ],
    [[
      prism("hex8", [2, 1, 4]),
      metal(),
      SOLIDS,
      ...statics("S"),
      bolt({ on: { where: "x <= 2" }, plane: { point: [0, 0, 13], normal: [0, 0, 1] } }),
      SOLVE,
    ], /does not part the mesh/],
    [
      [...rod(2), ["mesh.line", { name: "c", from: [9, 2, 3], to: [9, 2, 23], divisions: 2 }], bolt({ on: "all" })],
      /one straight line/,
    ],
  ];
  for (const [entries, message, status] of refusals) await assertRefused(entries, message, status);
});

Deno.test("a bolt that floats between gaps clamps its joint, and takes the whole pull once that opens", async () => {
  const part = (name: string, low: number[], high: number[], divisions = [1, 1, 1]): Entry =>
    block(name, box(low, high), divisions, "hex8", { part: name });
  const engine = await engineWith([
    block("shank", box([-3, -3, -0.05], [3, 3, 16.05]), [1, 1, 4]),
    block("head", box([-9, -3, -5], [9, 3, -0.05]), [3, 1, 1]),
    block("nut", box([-9, -3, 16.05], [9, 3, 21]), [3, 1, 1]),
    part("left", [-12, -4, 0], [-4, 4, 16], [2, 2, 1]),
    part("right", [4, -4, 0], [12, 4, 16], [2, 2, 1]),
    ...[metal({}, 0.3), SOLIDS, ...chain("small", "Tighten", "Pull")],
    bolt({ on: ["head", "shank", "nut"] }),
    ["contact.all", { friction: 0.2 }],
    ["constraint.fix", { on: ["left.k0", "right.k0"] }],
    ["load.force", { on: "nut.k1", force: [0, 0, 3 * F], step: "Pull" }],
    SOLVE,
  ]);
  assertClose((await engine.execute("solve.contact", { step: "Tighten" })).normalForce!, 2 * F, 1e-3);
  assertClose((await read(engine)).force, 3 * F, 1e-3);
});

Deno.test("plane elements are tightened under arc-length control, and every file can be written", async () => {
  const engine = await engineWith([
    ["mesh.patch", {
      name: "b",
      type: "tri6",
      divisions: [2, 5],
      corners: [[0, 0, 0], [2.4, -1.8, 0], [14.4, 14.2, 0], [12, 16, 0]],
    }],
    metal(),
    ["section.plane", { on: "b", material: "m", kind: "stress", thickness: 2 }],
    ["step.nonlinear", { name: "S", kinematics: "small", control: "arcLength", frames: 2 }],
    ["constraint.fix", { on: ["b.j0", "b.j1"] }],
    ...[bolt(), SOLVE],
    ...["a.html", "a.vtu", "a.csv"].map((path): Entry => ["result.export", { path }]),
  ]);
  assertClose((await read(engine)).shortening, F / STIFFNESS, 1e-10);
});

Deno.test("a screw is cut clear of the tie in its thread, or else refused", async () => {
  const tie: Entry = ["constraint.tie", { on: "hole.i0", to: "b.i1" }];
  const engineOf = (...entries: Entry[]) =>
    engineWith([
      prism("hex8", [1, 1, 10]),
      block("hole", box([3, 2, 3], [6, 5, 17]), [1, 1, 3], "hex8", { part: "hole" }),
      ...[metal(), SOLIDS, ...statics("S")],
      ["constraint.fix", { on: ["hole.i1", "b.k1"] }],
      ...entries,
      SOLVE,
    ]);
  await rejects(engineOf(bolt(), tie), /cut of the bolt "B" lies on faces that constraint.tie/);
  deepEqual((await engineOf(tie, bolt())).warnings, []);
});
