// Shells and membranes in nonlinear steps.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { E, fix, force } from "../doubts/models.ts";
import {
  across,
  irregular,
  mirror,
  patch,
  pressure,
  quarterTube,
  rectangle,
  shells,
  TYPES,
} from "../doubts/surface_models.ts";
import { assertRefused, engineWith, type Entry, probe, SOLVE } from "../models.ts";

const steel = (nu = 0.3, more = {}): Entry => [
  "material.define",
  { name: "steel", elastic: { E, nu }, expansion: 1e-5, density: 8e-9, ...more },
];
const step = (more = {}): Entry => ["step.nonlinear", { name: "S", frames: 1, ...more }];
const film = (type = "quad4", n = 4): Entry[] => [
  steel(),
  patch("p", rectangle(0, 0, 200, 200), [n, n], type),
  ["section.membrane", { on: "all", material: "steel", thickness: 0.1 }],
];
const RIM: Entry = ["constraint.fix", { on: ["p.i0", "p.i1", "p.j0", "p.j1"], step: "all" }];
const CENTRE = { at: [[100, 100, 0]] };

/** A wide, thin cantilever on an irregular mesh, under the force 4 E I / L². The elastica's tip rises by 0.66996 L. */
async function bentPlate(type: string, n: number, irregularity: number) {
  const engine = await engineWith([
    steel(0),
    ...await irregular(type, n, irregularity, (r, s) => [300 * r, 200 * s, 0]),
    shells(0.1),
    step(),
    fix(across(0)),
    force({ where: "x == 300" }, [0, 0, 4 * E * 200 * 0.1 ** 3 / 12 / 300 ** 2]),
    SOLVE,
  ]);
  const [{ displacement }] = await probe(engine, { at: [[300, 0, 0]] });
  return { share: displacement[2] / (0.66996 * 300), warnings: engine.warnings };
}

Deno.test("an irregular, flat mesh of quad9 does not lock as it bends, at a span of 3,000 thicknesses", async () => {
  assertClose((await bentPlate("quad9", 4, 0.25)).share, 1, 0.03);
});

Deno.test("one of quad4 does, and is warned of, but a regular one is not", async () => {
  const { share, warnings } = await bentPlate("quad4", 6, 0.25);
  ok(share < 0.95);
  match(warnings.join(), /too stiff in the deformed shape of step "S"/);
  deepEqual((await bentPlate("quad4", 4, 0)).warnings, []);
});

for (const type of TYPES) {
  Deno.test(`a flat film of ${type} bulges with the cube root of its pressure`, async () => {
    const engine = await engineWith([
      ...film(type, 2),
      step({ frames: undefined, times: [1 / 8] }),
      RIM,
      pressure(1e-4),
      SOLVE,
    ]);
    const [early] = await probe(engine, { ...CENTRE, time: 1 / 8 });
    const [late] = await probe(engine, CENTRE);
    ok(late.displacement[2] < -0.4);
    // Its slope is about 0.01, and the law holds to the square of that.
    assertClose(late.displacement[2] / early.displacement[2], 2, 1e-3);
    deepEqual(engine.warnings, []);
  });
}

Deno.test("a film may lie slack until its load starts", async () => {
  const late: Entry = ["load.pressure", { on: "all", value: 0.01, amplitude: [[0, 0], [0.6, 0], [1, 1]] }];
  const [first, second] = await Promise.all([late, pressure(0.01)].map(async (load) => {
    const [{ displacement }] = await probe(await engineWith([...film(), step(), RIM, load, SOLVE]), CENTRE);
    return displacement;
  }));
  assertAllClose(first, second, 1e-7);
});

Deno.test("under arc length a film stops at `until`, however far its load lies beyond", async () => {
  const until = { on: { at: [100, 100, 0] }, displacement: [0, 0, -2] };
  const engine = await engineWith([...film(), step({ control: "arcLength", until }), RIM, pressure(5), SOLVE]);
  assertClose((await probe(engine, CENTRE))[0].displacement[2], -2, 1e-8);
});

Deno.test("a film that is pushed together, or let go, is told that it is slack", async () => {
  const heat: Entry = ["load.temperature", { value: 70, reference: 20 }];
  await assertRefused(
    [...film("quad4", 2), step(), RIM, heat, SOLVE],
    /at its start: its loads do not pull the membranes taut/,
    1,
  );
  const load: Entry = ["load.pressure", { on: "all", value: 0.01, step: "S" }];
  const steps = [step(), step({ name: "Release", after: "S" })];
  await assertRefused([...film("quad4", 2), ...steps, RIM, load, SOLVE], /"Release" stops.*goes slack or wrinkles/s, 1);
});

Deno.test("a film that is stretched and sheared until it is compressed one way is warned of", async () => {
  const warningsUnder = async (shear: number) => {
    const rim: Entry = ["constraint.displacement", { ...RIM[1], ux: `1e-4 * x + ${shear} * y`, uy: "1e-4 * y", uz: 0 }];
    return (await engineWith([...film("quad4", 2), step(), rim, SOLVE])).warnings;
  };
  deepEqual(await warningsUnder(3e-4), []);
  match((await warningsUnder(6e-4)).join(), /compressed by 1\.8 per length.*would wrinkle/);
});

Deno.test("a pressure follows either side of a ring, which buckles at 3 E I / R³", async () => {
  const limit = 3 * E * 0.8 ** 3 / 12 / 100 ** 3;
  for (const load of [{ value: 2 * limit }, { value: -2 * limit, side: "bottom" }]) {
    const held = [mirror("p.i0", [0, 1, 0]), mirror("p.i1", [1, 0, 0]), mirror("p.j0", [0, 0, 1])];
    const ring = [steel(0), quarterTube(100, 10, [4, 1], "quad9"), shells(0.8), step(), ...held];
    await assertRefused(
      [...ring, ["load.pressure", { on: "all", ...load }], SOLVE],
      /time 0\.(50[0-2]|49[89]).*buckles/s,
      1,
    );
  }
});

Deno.test("a temperature through its thickness curls a narrow strip far, whatever its offset", async () => {
  const heat: Entry = ["load.temperature", { value: 20, reference: 20, gradient: 600 }];
  const strip = patch("p", rectangle(0, -0.25, 300, 0.25), [6, 2], "quad9");
  const engine = await engineWith([
    steel(),
    strip,
    shells(0.2, { offset: 0.5 }),
    step(),
    fix({ at: [0, 0, 0] }),
    heat,
    SOLVE,
  ]);
  const { nodes: [{ rotation }] } = await engine.execute("solve.probe", { at: [[300, 0, 0]] });
  // The faces are strained by 0.1%, and a cell that turns by 17° errs by less.
  assertClose(rotation![1], 1e-5 * 600 * 300, 0.003);
});

Deno.test("under a small load, every side of a layup reads as in a static step", async () => {
  const fibres = { E1: 14e4, E2: 1e4, E3: 9e3, nu12: 0.3, nu13: 0.28, nu23: 0.4, G12: 5e3, G13: 4.5e3, G23: 3e3 };
  const layers = [{ material: "ply", thickness: 0.4, angle: 0.5 }, { material: "steel", thickness: 0.7 }];
  const engine = await engineWith([
    steel(0.3, { plastic: { yield: 250 } }),
    ["material.define", { name: "ply", elastic: fibres }],
    patch("p", [[0, 0, 0], [40, 0, 10], [40, 20, 16], [0, 20, 6]], [2, 2], "quad8"),
    ["section.shell", { on: "all", layers, offset: 0.2 }],
    ["step.static", { name: "Linear" }],
    step({ record: [{ name: "inside", at: [20, 10, 8], field: "sxx", side: { layer: 1, at: "top" } }] }),
    ["constraint.fix", { on: "p.i0", step: "all" }],
    ["load.force", { on: "p.i1j1", force: [2e-4, -3e-4, 1e-4], step: "all" }],
    SOLVE,
  ]);
  for (const side of ["bottom", "middle", "top", 1, { layer: 1, at: "top" }, { layer: 2, at: "bottom" }]) {
    const [linear, finite] = await Promise.all(["Linear", "S"].map(async (step) => {
      const { nodes: [row] } = await engine.execute("solve.probe", { at: [[20, 10, 8]], side, step });
      return row;
    }));
    equal(finite.material, linear.material);
    for (const field of ["stress", "strain", "shellForce", "shellMoment"] as const) {
      // It turns by under 1e-5.
      assertAllClose(finite[field]!, linear[field]!, 1e-4 * Math.max(...linear[field]!.map(Math.abs)), field);
    }
    if (typeof side !== "object" || side.layer !== 1) continue;
    assertClose(
      (await engine.execute("solve.history", { name: "inside" })).values.at(-1) as number,
      finite.stress![0],
      1e-12,
    );
  }
  const [linear, finite] = await Promise.all(
    ["Linear", "S"].map(async (step) => (await engine.execute("solve.extreme", { field: "vonMises", step })).max),
  );
  deepEqual({ ...finite, value: 0 }, { ...linear, value: 0 });
});
