import { deepEqual } from "node:assert/strict";
import { memoryFiles } from "../../../engine/mod.ts";
import { parseLevels } from "../../../engine/study/levels.ts";
import { runStudy } from "../../../engine/study/study.ts";
import { assertClose } from "../assert_close.ts";
import { recipeOf } from "../formats/export_models.ts";
import { block, box, material, SOLVE, STEP } from "../models.ts";

Deno.test("a study of a bolt leaves out the peak displacement, which moves with the cut", async () => {
  const recipe = recipeOf([
    block("b", box([0, 0, 0], [2, 3, 20]), [1, 1, 3]),
    ...material(2e5, 0),
    STEP,
    ["constraint.fix", { on: ["b.k0", "b.k1"] }],
    ["load.bolt", { name: "B", on: "b", force: 900 }],
    SOLVE,
  ]);
  const { results } = await runStudy("r.json", parseLevels("1,2,4"), 0.01, {
    files: memoryFiles({ "r.json": recipe }),
  });
  deepEqual(results.map(({ name }) => name), ["Load: strain energy", "Load: peak vonMises"]);
  for (const stress of results[1].values) assertClose(stress, 900 / 6, 1e-8);
});
