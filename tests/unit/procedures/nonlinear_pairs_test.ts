// Nonlinear steps together with springs, offset walls, confined bodies and earlier paths.
import { deepEqual, match } from "node:assert/strict";
import { assertClose } from "../assert_close.ts";
import { fix, force } from "../doubts/models.ts";
import { assertRefused, block, box, engineWith, type Entry, probe, SOLVE } from "../models.ts";

const metal = (more = {}, nu = 0.3): Entry => ["material.define", { name: "m", elastic: { E: 2e5, nu }, ...more }];
const step = (more = {}, name = "S"): Entry => ["step.nonlinear", { name, frames: 2, ...more }];
const bar = (type: string): Entry[] => [block("b", box([1, 2, 3], [11, 4, 6]), [1, 1, 1], type)];
const SOLIDS: Entry = ["section.solid", { on: "all", material: "m" }];
const MIRRORS = [fix("b.i0", ["ux"]), fix("b.j0", ["uy"]), fix("b.k0", ["uz"])];

Deno.test("a torsion spring counts its turns", async () => {
  const engine = await engineWith([
    ["mesh.line", { name: "b", from: [1, 2, 3], to: [101, 2, 3], divisions: 1 }],
    metal(),
    ["section.beam", { on: "b", material: "m", up: [0, 0, 1], profile: { shape: "rectangle", width: 2, height: 3 } }],
    ["spring.define", { name: "s", on: "b.start", stiffness: [0, 0, 0, 0, 0, 400] }],
    step(),
    fix("b.start", ["ux", "uy", "uz", "rx", "ry"]),
    ["load.force", { on: "b.end", moment: [0, 0, -3200] }],
    SOLVE,
  ]);
  assertClose((await probe(engine, { on: "b.start" }))[0].rotation![2], -8, 1e-7);
});

Deno.test("after a path that ended early, the next one sets out towards its own loads", async () => {
  const endWith = async (load: number, until: number) => {
    const arc = (to: number) => ({
      kinematics: "small",
      control: "arcLength",
      until: { on: "b.i1", displacement: [to, 0, 0] },
    });
    const engine = await engineWith([
      ...bar("hex8b"),
      metal({ plastic: { yield: 200, hardening: 2000 } }),
      SOLIDS,
      step(arc(0.11)),
      step({ ...arc(until), after: "S" }, "Next"),
      ...MIRRORS,
      ["load.force", { on: "b.i1", force: [2400, 0, 0], step: "S" }],
      ["load.force", { on: "b.i1", force: [load, 0, 0], step: "Next" }],
      SOLVE,
    ]);
    return (await probe(engine, { on: "b.i1j1k1" }))[0].stress[0];
  };
  assertClose(await endWith(600, 0.2), 100, 1e-6);
  assertClose(await endWith(3000, 0.2), 200 + 0.019 / (1 / 2000 + 1 / 2e5), 1e-5);
});

Deno.test("the weight of an offset wall turns with it", async () => {
  const engine = await engineWith([
    ["mesh.patch", { name: "p", type: "quad9", divisions: [1, 1], corners: box([1, 2, 3], [11, 4, 3]).slice(0, 4) }],
    metal({ density: 0.5 }),
    ["section.shell", { on: "p", material: "m", thickness: 3, offset: 0.5 }],
    step(),
    fix("p.i0", ["ux", "uy", "uz", "rx", "rz"]),
    ["constraint.displacement", { on: "p.i0", ry: Math.PI / 2 }],
    ["load.gravity", { acceleration: [0, 0, -0.2] }],
    SOLVE,
  ]);
  // The wall hangs down, with its middle 1.5 to the side of the hinge.
  assertClose((await engine.execute("solve.reactions", { on: "p.i0" })).moment![1], 6 * 1.5, 5e-3);
});

Deno.test("elements that give way under a steep pressure are warned of", async () => {
  const warningsOf = async (type: string, material: Entry, weight: number) =>
    (await engineWith([...bar(type), material, SOLIDS, step(), ...MIRRORS, fix("b.j1", ["uy"]), fix("b.k1", ["uz"]), [
      "load.body",
      { on: "b", value: [-weight, 0, 0] },
    ], SOLVE])).warnings;
  const soil = metal({ plastic: { yield: 200 } }, 0.49);
  const rubber: Entry = ["material.define", { name: "m", rubber: { neoHooke: { C10: 0.5 } } }];
  match((await warningsOf("tet10", soil, 60)).join(), /pressure varies too steeply .*tet10/);
  match((await warningsOf("tet10", rubber, 0.1)).join(), /pressure varies too steeply/);
  deepEqual([await warningsOf("hex20r", soil, 60), await warningsOf("tet10", soil, 6)], [[], []]);
});

Deno.test("a plateau in a table is not called a collapse", async () => {
  const pulled = (
    last: number,
  ): Entry[] => [
    ...bar("hex8b"),
    metal({ plastic: { table: [[200, 0], [200, 0.02], [last, 0.12]] } }),
    SOLIDS,
    step({ kinematics: "small" }),
    ...MIRRORS,
    force("b.i1", [1800, 0, 0]),
    SOLVE,
  ];
  await assertRefused(pulled(400), /has a plateau and then rises again/, 1);
  await assertRefused(pulled(200), /plastic limit load/, 1);
});
