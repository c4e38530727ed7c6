import { deepEqual, ok } from "node:assert/strict";
import { Pool } from "../../engine/parallel/pool.ts";
import { quarterTube } from "../unit/doubts/surface_models.ts";
import { block, box, type Entry } from "../unit/models.ts";
import { outputsWith } from "./worker_count.ts";

/** 8,704 solids of two types, with a coupling and a released beam, so that workers assemble every sort of element. */
const BRACKET: Entry[] = [
  block("a", box([0.2, 0, 0], [3, 1.1, 0.9]), [32, 16, 16], "hex8"),
  block("b", box([0.2, 2, 0], [3, 3.1, 0.9]), [8, 8, 8], "hex8i"),
  ["material.define", { name: "m", elastic: { E: 2e5, nu: 0.3 }, density: 7.8 }],
  ["section.solid", { on: "all", material: "m" }],
  ["mesh.line", { name: "strut", from: [3.2, 2.5, 0.5], to: [4, 2.9, -1], divisions: 5 }],
  ["section.beam", { on: "strut", material: "m", profile: { shape: "circle", radius: 0.1 }, up: [1, 0, 0] }],
  ["beam.release", { on: "strut", at: [4, 2.9, -1], dofs: ["ry"] }],
  ["constraint.coupling", { name: "head", on: "b.i1", at: [3.2, 2.5, 0.5], kind: "kinematic" }],
  ["constraint.fix", { on: ["a.i0", "b.i0", "strut.end"] }],
  ["load.gravity", { acceleration: [0.3, -0.5, -0.8] }],
  ["step.static", { name: "S" }],
  ["solve.run"],
  ["solve.field", { field: "displacement" }],
  ["solve.field", { field: "stress" }],
  ["solve.summary"],
];

/** Conductance matrices are small, so it takes 9,680 quadratic bricks to put them on the pool. */
const COOLED_PLATE: Entry[] = [
  block("a", box([0.2, 0, 0], [3, 2.1, 0.9]), [44, 44, 5], "hex20"),
  ["material.define", { name: "m", conductivity: 45 }],
  ["section.solid", { on: "all", material: "m" }],
  ["step.heat", { name: "H" }],
  ["constraint.temperature", { on: "a.k0", value: "300 + 5*x*y" }],
  ["load.convection", { on: "a.k1", coefficient: 12, ambient: 280 }],
  ["load.flux", { on: "a.i1", total: 70 }],
  ["solve.run"],
  ["solve.field", { field: "temperature" }],
  ["solve.field", { field: "heatFlux" }],
  ["solve.reactions", { on: "all" }],
];

/** A curved laminate of 2,400 quad8, under a pressure that also buckles it. */
const PANEL: Entry[] = [
  quarterTube(500, 900, [40, 60]),
  ["material.define", { name: "m", elastic: { E: 2e5, nu: 0.3 } }],
  ["material.define", { name: "core", elastic: { E: 3e3, nu: 0.2 } }],
  ["section.shell", { on: "p", layers: ["m", "core", "m"].map((material, k) => ({ material, thickness: 1 + k })) }],
  ["step.static", { name: "S" }],
  ["step.buckling", { name: "B", modes: 1 }],
  ["constraint.fix", { on: ["p.i0", "p.i1", "p.j0", "p.j1"] }],
  ["load.pressure", { on: "p", value: "0.1 + z/9000", step: "all" }],
  ["solve.run"],
  ["solve.field", { field: "displacement", step: "S" }],
  ["solve.field", { field: "shellMoment", step: "S" }],
  ["solve.buckling"],
  ["solve.summary"],
];

async function assertSameOnThreads(recipe: Entry[]) {
  const alone = await outputsWith(recipe, 1);
  const threaded = new Set<string>();
  const { share } = Pool.prototype;
  Pool.prototype.share = function (task, shared, large) {
    if (large) threaded.add(task.name);
    return share.call(this, task as never, shared, large);
  };
  try {
    deepEqual(await outputsWith(recipe, 3), alone);
  } finally {
    Pool.prototype.share = share;
  }
  for (const task of ["assembly", "recovery"]) ok(threaded.has(task), `the model is too small to thread ${task}`);
}

Deno.test("a static step gives the same displacements and stresses on one thread and on three", () =>
  assertSameOnThreads(BRACKET));

Deno.test("a heat step gives the same temperatures and fluxes on one thread and on three", () =>
  assertSameOnThreads(COOLED_PLATE));

Deno.test("shells give the same displacements, moments and load factors on one thread and on three", () =>
  assertSameOnThreads(PANEL));
