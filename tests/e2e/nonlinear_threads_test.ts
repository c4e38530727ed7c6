import { deepEqual, ok } from "node:assert/strict";
import { block, box, type Entry, material } from "../unit/models.ts";
import { outputsWith, workersStartedBy } from "./worker_count.ts";

/** The solids are just enough for the workers to assemble them, and the beam goes to the workers with them. */
const ENTRIES: Entry[] = [
  block("a", box([0, 0, 0], [25, 4, 1]), [50, 8, 3], "hex20"),
  ...material(),
  ["mesh.line", { name: "b", from: [0, 6, 0], to: [20, 6, 0], divisions: 3 }],
  ["section.beam", { on: "b", material: "solid", profile: { shape: "circle", radius: 0.7 }, up: [0, 0, 1] }],
  ["step.nonlinear", { name: "S", frames: 1, record: [{ name: "s", field: "stress", on: "a.i0" }] }],
  ["constraint.fix", { on: ["a.i0", "b.start"] }],
  ["load.pressure", { on: "a.k1", value: 0.001 }],
  ["load.force", { on: "b.end", force: [0, 0.02, 0.01], moment: [0.1, 0, 0] }],
  ["solve.run"],
  ["solve.history", { name: "s" }],
  ...["displacement", "rotation", "stress", "reaction"].map((field): Entry => ["solve.field", { field }]),
];

/** Solids that yield beside a yielding shell and a block of rubber, on a coupling that turns. */
const YIELDING: Entry[] = [
  block("a", box([0, 0, 0], [25, 4, 1]), [300, 2, 2], "hex20r"),
  block("r", box([0, 9, 0], [2, 11, 2]), [2, 2, 2], "tet10"),
  ["mesh.patch", { name: "p", type: "quad4", divisions: [3, 2], corners: box([0, 6, 0], [9, 8, 0]).slice(0, 4) }],
  ["material.define", {
    name: "steel",
    elastic: { E: 2e5, nu: 0.3 },
    plastic: { yield: 200, kinematic: 2e4 },
    expansion: 1e-5,
  }],
  ["material.define", { name: "rubber", rubber: { neoHooke: { C10: 0.4 } } }],
  ["section.solid", { on: "a", material: "steel" }],
  ["section.solid", { on: "r", material: "rubber" }],
  ["section.shell", { on: "p", material: "steel", thickness: 0.5 }],
  ["constraint.coupling", { name: "end", on: "a.i1", at: [26, 2, 0.5], kind: "kinematic" }],
  ["step.nonlinear", { name: "S", frames: 1 }],
  ["constraint.fix", { on: ["a.i0", "p.i0", "r.k0"] }],
  ["load.temperature", { on: "a", value: 30, reference: 20 }],
  ["load.force", { on: "end", force: [0, 0, -8.5] }],
  ["load.force", { on: "p.i1", force: [0, 0, 2.8] }],
  ["load.pressure", { on: "r.k1", value: 0.1 }],
  ["solve.run"],
  ...["displacement", "stress", "plasticStrain", "reaction"].map((field): Entry => ["solve.field", { field }]),
  ["solve.energy"],
];

async function assertSameOnThreads(entries: Entry[]) {
  const alone = await outputsWith(entries, 1);
  const started = await workersStartedBy(async () => {
    deepEqual(await outputsWith(entries, 3), alone);
  });
  ok(started === 2, "the model is too small for the workers");
  return alone;
}

Deno.test("a nonlinear step gives the same bits on one thread and on three", async () => {
  await assertSameOnThreads(ENTRIES);
});

Deno.test("so does one in which materials yield", async () => {
  const energy = (await assertSameOnThreads(YIELDING)).at(-1) as { plastic: number };
  ok(energy.plastic > 0);
});

Deno.test("so does one in which a block that only contact holds is pressed and dragged", async () => {
  const outputs = await assertSameOnThreads([
    block("a", box([0, 0, 0], [25, 4, 1]), [300, 2, 2], "hex20r"),
    block("b", box([2, 1, 1.01], [2.5, 3, 2]), [2, 2, 1], "tet10", { part: "b" }),
    ...material(),
    ["step.nonlinear", { name: "S", frames: 1, kinematics: "small" }],
    ["constraint.fix", { on: "a.k0" }],
    ["load.force", { on: "b.k1", force: [0.01, 0.1, -1] }],
    ["contact.pair", { name: "c", on: "b.k0", to: "a.k1", friction: 0.2 }],
    ["solve.run"],
    ...["displacement", "contactPressure", "gap", "slip"].map((field): Entry => ["solve.field", { field }]),
    ["solve.contact"],
  ]);
  ok((outputs.at(-1) as { slippingArea: number }).slippingArea > 0);
});
