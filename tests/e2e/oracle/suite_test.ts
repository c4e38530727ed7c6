// Our own suite keeps the rules of docs/verification.md.
import { deepEqual, equal, ok } from "node:assert/strict";
import { join } from "node:path";
import { evaluateFormula } from "../../../engine/mod.ts";
import { EXEMPTIONS } from "../../../oracle/coverage/exemptions.ts";
import { isGap, surveyFeatures } from "../../../oracle/coverage/reach.ts";
import { formulaFault } from "../../../oracle/formula.ts";
import { loadCase } from "../../../oracle/run_case.ts";
import { builtInSuite } from "../../../oracle/suite.ts";
import { hidingPlaces } from "./hiding_places.ts";
import { Project } from "./project.ts";

/** The publication prescribes these numbers, and an axisymmetric model can only spin about the y axis. */
const PRESCRIBED = [
  "cook-membrane: a modulus of 1",
  "macneal-harder-thick-cylinder: an area of 1",
  "plane-rings: an axis through the origin",
];

const suite = await builtInSuite();
const cases = await Promise.all(suite.names.map((name) => loadCase(suite, name)));

Deno.test("a quick case reaches every feature of the product, but those that are exempt for a reason", async () => {
  using project = new Project();
  const { out } = await project.oracle("--built-in", "--quick", "--shard", "1/1", "--json");
  const features = await surveyFeatures(JSON.parse(out).cases);
  deepEqual(features.filter(isGap).map(({ feature }) => feature), []);
  const unreached = features.filter(({ cases }) => cases.length === 0).map(({ feature }) => feature);
  deepEqual(unreached.sort(), [...EXEMPTIONS.keys()].sort());
});

Deno.test("no case has a factor of 1, or an axis through the origin, for a fault to hide behind", async () => {
  const found = [];
  for (const name of suite.names) found.push(...(await hidingPlaces(suite, name)).map((place) => `${name}: ${place}`));
  deepEqual(found, PRESCRIBED);
});

Deno.test("every case loads, has a README and a provenance, and is of a kind that cites a public reference", async () => {
  for (const { name, expected, error } of cases) {
    ok(expected, error?.describe());
    ok(expected.kind !== "design", name);
    ok(expected.provenance, `${name} does not say whether its source is first or second hand`);
    ok(await suite.files.exists(join(suite.folder, name, "README.md")), `${name} has no README.md`);
  }
});

Deno.test("a pending case has no recipe, and its values agree with their formulas", async () => {
  for (const { name, expected } of cases) {
    if (expected?.status !== "pending") continue;
    ok(!await suite.files.exists(join(suite.folder, name, "recipe.json")), name);
    for (const { id, value, formula } of expected.quantities) {
      if (formula) equal(formulaFault(value as number, await evaluateFormula(formula)), undefined, `${name}: ${id}`);
    }
  }
});
