import { deepEqual, ok } from "node:assert/strict";
import { Engine, type EngineOptions, memoryFiles } from "../../../engine/mod.ts";
import { parseLevels } from "../../../engine/study/levels.ts";
import { ModeSenses } from "../../../engine/study/mode_senses.ts";
import { runStudy } from "../../../engine/study/study.ts";
import { assertClose } from "../assert_close.ts";
import { recipeOf } from "../formats/export_models.ts";
import { type Entry, SOLVE } from "../models.ts";
import { RISE, snap } from "../results/path_models.ts";

/** The sideways motion of a pinned column that is bowed into an S. Its two crests tie, so its numbering picks the sense. */
async function sway(from: number, to: number, options: EngineOptions): Promise<number> {
  const entries: Entry[] = [
    ["material.define", { name: "m", elastic: { E: 2e5, nu: 0.3 } }],
    ["mesh.line", { name: "c", from: [from, 0, 0], to: [to, 0, 0], divisions: 4 }],
    ["section.beam", { on: "all", material: "m", profile: { shape: "circle", radius: 1.2 }, up: [0, 0, 1] }],
    ["step.buckling", { name: "Modes", modes: 2 }],
    ["step.nonlinear", { name: "Push", frames: 1, imperfection: { step: "Modes", mode: 2, size: 0.5 } }],
    ["constraint.fix", { on: "all", dofs: ["uy", "rx", "rz"] }],
    ["constraint.fix", { on: ["c.start", "c.end"], dofs: ["uz"] }],
    ["constraint.fix", { on: { at: [0, 0, 0] }, dofs: ["ux"] }],
    ["load.force", { step: "all", on: { at: [200, 0, 0] }, force: [-50, 0, 0] }],
    SOLVE,
  ];
  const engine = new Engine(options);
  for (const [command, params] of entries) await engine.execute(command, params);
  return (await engine.execute("solve.probe", { at: [[50, 0, 0]] })).nodes[0].displacement![2];
}

Deno.test("an imperfection keeps its sense from mesh to mesh", async () => {
  ok(await sway(0, 200, {}) * await sway(200, 0, {}) < 0);
  const options = { adaptCommand: new ModeSenses().adapt };
  assertClose(await sway(0, 200, options), await sway(200, 0, options), 1e-6);
});

Deno.test("a study follows the limit load, and the load factor at which a step ends", async () => {
  const until = { on: "b.end", displacement: [0, 0, -0.7 * RISE] };
  const files = memoryFiles({ "r.json": recipeOf([...snap({ frames: 1, until }), SOLVE]) });
  const { results } = await runStudy("r.json", parseLevels("1,2,4"), 0.01, { files });
  deepEqual(results.slice(0, 2).map(({ name }) => name), ["Snap: limit load 1", "Snap: load factor"]);
  for (const limit of results[0].values) assertClose(limit, 0.5, 1e-3);
});
