// A feature counts as reached only where a quantity that meets its reference rests on it.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { surveyFeatures } from "../../../oracle/coverage/reach.ts";
import { barExpected, barRecipe, Project, withKnownFailure } from "./project.ts";

async function reachedBy(expected: object, recipe: object[]) {
  using project = new Project();
  project.addCase("bar", expected, recipe, null);
  const { out } = await project.oracle("--shard", "1/1", "--json", "--jobs", "1");
  const features = await surveyFeatures(JSON.parse(out).cases);
  return (name: string) => features.find(({ feature }) => feature === name)!.cases.length > 0;
}

const ENERGY = { id: "energy", command: "solve.energy" };

Deno.test("what a measured value rests on is reached, and what merely runs is not", async () => {
  const isReached = await reachedBy(barExpected(), [
    ...barRecipe().slice(0, -3),
    { command: "load.force", params: { on: "bar.i1", force: [100, 0, 0], step: "Pull" } },
    { command: "step.static", params: { name: "Other" } },
    { command: "load.pressure", params: { on: "bar.i1", value: 3, step: "Other" } },
    { command: "solve.run" },
    { id: "tip", command: "solve.probe", params: { at: [["L", 0, 0]], step: "Pull" } },
    { ...ENERGY, params: { step: "Pull" } },
  ]);
  ok(isReached("command: load.force"));
  ok(isReached("element: hex8 in static"));
  ok(isReached("default: constraint.fix without dofs"));
  ok(!isReached("parameter: constraint.fix dofs"));
  ok(!isReached("command: load.pressure"), "it acts only in a step that no quantity reads");
  ok(!isReached("command: solve.energy"), "no quantity reads its output");
});

Deno.test("a known failure reaches nothing", async () => {
  const expected = withKnownFailure({ measure: { from: "energy", pointer: "/strain" } });
  const isReached = await reachedBy(expected, [...barRecipe(), ENERGY]);
  ok(isReached("command: solve.probe"));
  ok(!isReached("command: solve.energy"));
});

Deno.test("a measure reads an exported file, and names a file that was not written", async () => {
  using project = new Project();
  const recipe = [...barRecipe(), { id: "out", command: "result.export", params: { path: "a.csv", at: [[2, 0, 0]] } }];
  const measuring = (file: string) =>
    barExpected({ measure: { from: "out", file, pointer: "/rows/0/displacement x" } });
  project.addCase("right", measuring("a.csv"), recipe);
  project.addCase("wrong", measuring("b.csv"), recipe);
  const { right, wrong } = await project.problems();
  equal(right, "");
  match(wrong, /its command wrote no "b\.csv"/);
});

Deno.test("the keywords that count as written are those in the source of the writer of decks", async () => {
  const folder = new URL("../../../engine/formats/inp_writer/", import.meta.url);
  const source = [...Deno.readDirSync(folder)].filter(({ isFile }) => isFile)
    .map(({ name }) => Deno.readTextFileSync(new URL(name, folder))).join("\n");
  const inSource = new Set([...source.matchAll(/["`](\*[A-Z]+(?:[ -][A-Z]+)*)[,"`$]/g)].map(([, keyword]) => keyword));
  // Only the decks of `oracle --solver` ask for totals of energy, and no recipe can export one.
  inSource.delete("*EL PRINT");
  const listed = (await surveyFeatures([])).flatMap(({ feature }) =>
    /^written deck: ([^,]+)$/.exec(feature)?.[1] ?? []
  );
  deepEqual(listed.sort(), [...inSource].sort(), "Bring WRITTEN in engine/coverage/files.ts up to date.");
});
