// Nonlinear steps with plasticity, rubber and couplings: how Newton's method converges, and what stops a step or is warned of.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { subtract, type Vec3 } from "../../../engine/base/vec3.ts";
import { Engine } from "../../../engine/mod.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { fix, force, randomPlacement } from "../doubts/models.ts";
import { assertRefused, block, box, engineWith, type Entry, probe, SOLVE } from "../models.ts";

const SOLIDS: Entry = ["section.solid", { on: "all", material: "m" }];
const RUBBER: Entry = ["material.define", { name: "m", rubber: { mooneyRivlin: { C10: 0.3, C01: 0.05 } } }];
const metal = (
  plastic?: object,
  more = {},
): Entry => ["material.define", { name: "m", elastic: { E: 2e5, nu: 0.3 }, plastic, ...more }];
const step = (more = {}, name = "S"): Entry => ["step.nonlinear", { name, frames: 1, ...more }];
const bar = (type = "hex20", divisions = [3, 1, 1]) => block("b", box([1, 2, 3], [25, 6, 6]), divisions, type);
const MIRRORS = [fix("b.i0", ["ux"]), fix("b.j0", ["uy"]), fix("b.k0", ["uz"])];

/** The residuals of each increment that was accepted. */
async function residualsOf(entries: Entry[]) {
  const increments: (readonly number[])[] = [];
  const engine = new Engine({ onIncrement: ({ residuals, trouble }) => trouble || increments.push(residuals) });
  for (const [command, params] of [...entries, SOLVE]) await engine.execute(command, params);
  return increments;
}

const coupled = (kind: string): Entry[] => [
  metal(),
  ["constraint.coupling", { name: "c", on: "b.i1", at: [33, 1, 7], kind }],
  ["load.force", { on: "c", force: [-500, 1500, -2500], moment: [9e3, 0, 4e3] }],
];
const CONVERGING: Record<string, Entry[]> = {
  "a yielding bar": [metal({ yield: 250, hardening: 3e3, kinematic: 5e3 }), force("b.i1", [900, 0, -130])],
  "rubber under a pressure": [RUBBER, ["load.pressure", { on: "b.k1", value: 2e-3 }]],
  "a kinematic coupling": coupled("kinematic"),
  "a distributing coupling": coupled("distributing"),
  "a spinning bar": [metal(undefined, { density: 2 }), ["load.centrifugal", {
    point: [0, 1, 2],
    axis: [0.1, 0, 1],
    speed: 4,
  }]],
};

for (const [title, [material, ...conditions]] of Object.entries(CONVERGING)) {
  Deno.test(`Newton's method converges quadratically on ${title}`, async () => {
    // A tangent that is off by a share d cuts the residual to d of itself, however small that is. Once the residual
    // is tiny the last tangent is used again, so only the last large cut of each increment is judged.
    const increments = await residualsOf([bar(), material, SOLIDS, step(), fix("b.i0"), ...conditions]);
    const isQuadratic = (residuals: readonly number[]) =>
      residuals.some((last, k) => last < 0.1 && residuals[k + 1] < Math.min(100 * last * last, 2e-3 * last));
    const iterated = increments.filter((residuals) => residuals.length > 2);
    ok(iterated.length > 0 && iterated.filter(isQuadratic).length > iterated.length / 2, JSON.stringify(increments));
  });
}

Deno.test("a bent and unloaded bar keeps its set when it is moved, turned and scaled", async () => {
  const setAt = async (place: (x: Vec3) => Vec3, size: number) => {
    const push = subtract(place([0, 30, -130]), place([0, 0, 0])).map((part) => part * size);
    const engine = await engineWith([
      block("b", box([1, 2, 3], [25, 6, 6]).map(place), [3, 1, 1], "tet10"),
      metal({ yield: 250, kinematic: 5e3 }),
      SOLIDS,
      step(),
      step({ after: "S" }, "Off"),
      fix("b.i0"),
      ["load.force", { on: "b.i1", force: push, step: "S" }],
      SOLVE,
    ]);
    const [tip] = await probe(engine, { on: "b.i1j0k0" });
    const [root] = await probe(engine, { on: "b.i0j0k0" });
    return [Math.hypot(...tip.displacement) / size, root.vonMises / 100];
  };
  const set = await setAt((x) => x, 1);
  ok(set[0] > 0.05 && set[1] > 0.1);
  assertAllClose(await setAt(randomPlacement(seededRandom(3), 40), 40), set, 1e-6);
});

Deno.test("past its limit load a bar stops, says where it flows, and keeps its frames", async () => {
  const model = [
    bar("hex8b"),
    metal({ yield: 250 }),
    SOLIDS,
    step({ kinematics: "small", frames: 2 }),
    ...MIRRORS,
    force("b.i1", [4000, 0, 0]),
  ];
  await assertRefused(
    [...model, SOLVE],
    /stops at time 0\.7(5|499\d*) of 1: .*plastic limit load. It flows most in element/,
    1,
  );
  const arc = model.with(3, step({ kinematics: "small", control: "arcLength" }));
  await assertRefused([...arc, SOLVE], /stops at the load factor 0.75: it has moved by 2 times its own size/, 1);
});

Deno.test("a bar that does not harden may be stretched, with a word that it would neck", async () => {
  const engine = await engineWith([
    block("b", box([1, 2, 3], [241, 6, 6]), [8, 1, 1], "hex20"),
    metal({ yield: 250 }),
    SOLIDS,
    step(),
    ...MIRRORS,
    ["constraint.displacement", { on: "b.i1", ux: 12 }],
    SOLVE,
  ]);
  assertClose((await engine.execute("solve.reactions", { on: "b.i1" })).force![0], 3000 / 1.05, 1e-5);
  equal(engine.warnings.length, 1);
  match(engine.warnings[0], /is unstable from time .* would neck or buckle/);
});

Deno.test("arc length tells of a branch that it passes, and an imperfection leads on to it", async () => {
  const column = (more: object): Entry[] => [
    ["mesh.line", { name: "c", from: [1, 2, 3], to: [201, 2, 3], divisions: 4 }],
    metal(),
    ["section.beam", { on: "c", material: "m", up: [0, 0, 1], profile: { shape: "rectangle", width: 3, height: 2 } }],
    ["step.buckling", { name: "B", modes: 1 }],
    step({ control: "arcLength", ...more }),
    fix("c.start"),
    ["load.force", { on: "c.end", force: [-1.15172 * Math.PI ** 2 * 4e5 / 16e4, 0, 0], step: "all" }],
    SOLVE,
  ];
  match((await engineWith(column({}))).warnings.join(), /another path branches off at the load factor 0.868/);
  const engine = await engineWith(column({ imperfection: { step: "B", mode: 1, size: -0.01 } }));
  deepEqual(engine.warnings, []);
  // The elastica has its tip at 60° under this load.
  assertClose((await probe(engine, { on: "c.end" }))[0].displacement[2], -0.59321 * 200, 0.3);
  assertClose((await engine.execute("solve.summary")).steps[1].imbalance!, 0, 1e-9);
});

Deno.test("elements that lock are warned of where the strain varies, and no others", async () => {
  const warningsOf = async (type: string, supports: Entry[]) => {
    const engine = await engineWith([bar(type, [2, 2, 2]), RUBBER, SOLIDS, step(), ...supports, [
      "constraint.displacement",
      { on: "b.i1", ux: 3 },
    ]]);
    // The false pressures of a locked mesh may even stop the step.
    await engine.execute("solve.run").catch((error) => match(error.message, /stops at time/));
    return engine.warnings;
  };
  match((await warningsOf("hex8", [fix("b.i0")])).join(), /lock, since rubber keeps its volume .* Use hex8b/);
  match((await warningsOf("tet4", [fix("b.i0")])).join(), /Use tet10/);
  deepEqual([await warningsOf("hex8", MIRRORS), await warningsOf("tet10", [fix("b.i0")])], [[], []]);
});

Deno.test("a heated body that is held all round has its pressure, though nothing moves", async () => {
  const engine = await engineWith([
    bar("hex8", [3, 3, 3]),
    metal({ yield: 250 }, { expansion: 1e-5 }),
    SOLIDS,
    step(),
    fix(["b.i0", "b.i1", "b.j0", "b.j1", "b.k0", "b.k1"]),
    ["load.temperature", { value: 0, reference: 20 }],
    SOLVE,
  ]);
  assertAllClose((await probe(engine, { at: [[9, 3, 4]] }))[0].stress, [100, 100, 100, 0, 0, 0], 1e-7);
});

Deno.test("a rubber is one whole law, with a positive shear modulus", async () => {
  const define = (more: object): Entry[] => [["material.define", { name: "m", ...more }]];
  const neoHooke = { C10: 0.4 };
  await assertRefused(define({ rubber: { neoHooke }, elastic: { E: 3, nu: 0.4 } }), /takes no "elastic"/);
  await assertRefused(define({ rubber: { neoHooke, ogden: [{ mu: 2, alpha: 3 }] } }), /Give one law/);
  await assertRefused(define({ rubber: { mooneyRivlin: { C10: 0.2, C01: -0.3 } } }), /shear modulus of -0.2/);
  await assertRefused(define({ rubber: { ogden: [{ mu: 2, alpha: 0 }] } }), /exponent of 0/);
});
