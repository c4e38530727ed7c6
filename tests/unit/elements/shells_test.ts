// Properties of shells that hold on any mesh, and their joints with solids.
import { deepEqual, equal, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { apart, E, fix, force, randomPlacement, STEEL } from "../doubts/models.ts";
import { across, irregular, patch, rectangle, shells, TYPES } from "../doubts/surface_models.ts";
import { assertRefused, block, box, engineWith, type Entry, outputOf, probe, SOLVE, STEP } from "../models.ts";

const NO_CONTRACTION: Entry = ["material.define", { name: "steel", elastic: { E, nu: 0 } }];

for (const type of TYPES) {
  Deno.test(`a free, doubly curved mesh of ${type} has six modes without energy, and no more`, async () => {
    const place = randomPlacement(seededRandom(2), 1);
    const mesh = await irregular(type, 2, 0.2, (r, s) => place([60 * r, 45 * s, 14 * r * r + 9 * r * s - 5 * s * s]));
    const engine = await engineWith([STEEL, ...mesh, shells(0.9), ["step.modal", { name: "Free", modes: 7 }], SOLVE]);
    const { frequencies, rigidModes } = await engine.execute("solve.modes");
    equal(rigidModes, 6);
    // A flat plate of this size twists at about 1,100 Hz.
    ok(frequencies[6] > 700, `${frequencies[6]}`);
    for (let mode = 1; mode <= 6; mode++) {
      ok((await engine.execute("solve.energy", { mode })).strain < 1e-9 * (2 * Math.PI * frequencies[6]) ** 2);
    }
  });

  Deno.test(`a flat mesh of ${type} on a slant, heated evenly and through its thickness, has no stress`, async () => {
    const place = randomPlacement(seededRandom(4), 1);
    const mesh = await irregular(type, 2, 0.2, (r, s) => place([60 * r, 45 * s, 0]));
    const material: Entry = ["material.define", { name: "steel", elastic: { E, nu: 0.3 }, expansion: 1.2e-5 }];
    const heat: Entry = ["load.temperature", { value: 70, reference: 20, gradient: 3 }];
    const spring: Entry = ["spring.define", { name: "s", on: { nodes: [1] }, stiffness: [9, 9, 9, 9e3, 9e3, 9e3] }];
    const engine = await engineWith([material, ...mesh, shells(2, { offset: 0.3 }), spring, STEP, heat, SOLVE]);
    ok((await engine.execute("solve.extreme", { field: "displacement" })).max.value > 0.03);
    assertClose((await engine.execute("solve.extreme", { field: "vonMises" })).max.value, 0, 1e-6 * E * 6e-4);
  });
}

for (const type of ["quad8", "quad9"]) {
  Deno.test(`an irregular arch of ${type} does not lock at a radius of 3,000 thicknesses`, async () => {
    const arch = await irregular(
      type,
      8,
      0.25,
      (r, s) => [300 * Math.cos(r * Math.PI / 2), 300 * Math.sin(r * Math.PI / 2), 200 * s],
    );
    const { strain } = await outputOf([
      NO_CONTRACTION,
      ...arch,
      shells(0.1),
      fix(across(1)),
      STEP,
      force(across(0), [0, 1e-6, 0]),
      SOLVE,
      ["solve.energy"],
    ]);
    assertClose(strain / (Math.PI / 8 * 1e-12 * 300 ** 3 / (E * 200 * 0.1 ** 3 / 12)), 1, 0.02);
  });
}

Deno.test("distributing couplings carry a force and a moment from a solid into a shell's straight edge", async () => {
  const engine = await engineWith([
    NO_CONTRACTION,
    block("root", box([1, 2, 2], [21, 12, 4]), [2, 1, 1], "hex20"),
    ["section.solid", { on: "root", material: "steel" }],
    patch("p", rectangle(21.5, 2, 61.5, 12, 3), [2, 3], "quad9", { grading: [1, 3] }),
    shells(2, {}, "p"),
    ["constraint.coupling", { name: "joint", on: "root.i1", at: [21.2, 6, 3.5], kind: "distributing" }],
    ["constraint.coupling", { name: "rim", on: "p.i0", node: 68, kind: "distributing" }],
    STEP,
    fix("root.i0"),
    ["load.force", { on: "p.i1", force: [40, 0, 0], moment: [0, 30, 0] }],
    SOLVE,
  ]);
  const [rim] = await probe(engine, { on: "p.i0j0" });
  assertAllClose(rim.stress, [2 + 30 * 6 / 40, 0, 0, 0, 0, 0], 1e-8);
  const [tip] = await probe(engine, { on: "p.i1j1" });
  assertClose(tip.rotation![1], 30 * 60 / (E * 10 * 8 / 12), 1e-12);
});

Deno.test("mesh.merge joins a skin to the solid under it, but not a flap to its edge", async () => {
  const solid = block("b", box([1, 2, 3], [9, 8, 5]), [2, 2, 1]);
  const mergedWith = async (corners: number[][]) =>
    (await outputOf([solid, ...await apart("w", 100, [patch("w", corners)]), ["mesh.merge"]])).merged;
  deepEqual([await mergedWith(rectangle(1, 2, 9, 8, 5)), await mergedWith(rectangle(9, 2, 17, 8, 5))], [9, 0]);
});

Deno.test("a section that is incomplete, too thin or out of its plane is refused", async () => {
  const start = [STEEL, patch("p", rectangle(-1, 2, 9, 8, 0))];
  const plane = (
    more: object,
  ): Entry => ["section.plane", { on: "p", material: "steel", kind: "axisymmetric", ...more }];
  await assertRefused(
    [...start, ["section.shell", { on: "p", material: "steel" }]],
    /Give either "material" with "thickness"/,
  );
  await assertRefused(
    [...start, ["section.shell", { on: "p", material: "steel", thickness: "x" }]],
    /The thickness is -1 at/,
  );
  await assertRefused([...start, plane({})], /x is the radius/);
  await assertRefused([...start, plane({ thickness: 2 })], /A ring has no "thickness"/);
  await assertRefused([STEEL, patch("p", rectangle(1, 2, 9, 8, 3)), plane({})], /lies in z = 0/);
  await assertRefused(
    [...start, STEP, ["load.pressure", { on: "p", value: 2 }], plane({ kind: "stress" })],
    /counted as shells/,
  );
});
