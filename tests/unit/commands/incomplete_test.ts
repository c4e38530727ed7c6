// No equilibrium, no answer: what an engine keeps of a step that stops, and how it marks that.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { Engine, IncompleteRun, memoryFiles, readText } from "../../../engine/mod.ts";
import { readCsv } from "../../../oracle/exported/csv.ts";
import { readPvd, readVtu } from "../../../oracle/exported/vtk.ts";
import { assertClose } from "../assert_close.ts";
import { recipeOf, Session } from "../formats/export_models.ts";
import { LIMIT, OVERLOADED, press, STOP_TIME, TRUSS } from "../results/path_models.ts";

async function stopOf(run: Promise<unknown>): Promise<IncompleteRun> {
  const error = await run.then(() => undefined, (error) => error);
  ok(error instanceof IncompleteRun, `expected a stop, got ${error?.stack}`);
  return error;
}

async function stopped(): Promise<Session> {
  const session = await Session.of(OVERLOADED);
  await stopOf(session.run("solve.run"));
  return session;
}

Deno.test("solve.run fails past a limit load, but keeps that step and those before it", async () => {
  const session = await Session.of(OVERLOADED, [["step.nonlinear", { name: "Later", after: "Over" }]]);
  const { stop, exitStatus, message, output } = await stopOf(session.run("solve.run"));
  deepEqual([stop.step, stop.cause, exitStatus], ["Over", message, 1]);
  assertClose(stop.time, STOP_TIME, 1e-3);
  deepEqual(session.engine.solvedSteps, ["First", "Over"]);
  deepEqual((output.steps as { incomplete?: true }[]).map(({ incomplete }) => incomplete), [undefined, true]);
  const { force, time } = await session.run("solve.reactions", { on: "b.start" });
  equal(time, stop.time);
  assertClose(force[2], LIMIT, 2e-3 * LIMIT);
  // No step continues from it.
  equal((await stopOf(session.run("solve.run", { steps: ["Later"] }))).stop.step, "Over");
  await rejects(session.run("solve.energy", { step: "Later" }), /has no results/);
});

Deno.test("a step that is solved beside one that stops is kept too", async () => {
  const session = await Session.of(TRUSS, [
    ["step.static", { name: "Linear" }],
    ["step.nonlinear", { name: "Safe", frames: 1 }],
    ["step.nonlinear", { name: "Over", frames: 1 }],
    press("all", 0.4 * LIMIT),
    press("Over", LIMIT),
  ]);
  await stopOf(session.run("solve.run"));
  deepEqual(session.engine.solvedSteps, ["Linear", "Safe", "Over"]);
});

Deno.test("every result of an incomplete step says so, and none of an earlier step", async () => {
  const session = await stopped();
  const queries: [string, object][] = [
    ["solve.probe", { on: "b.end" }],
    ["solve.field", { field: "uz" }],
    ["solve.extreme", { field: "uz" }],
    ["solve.extent", {}],
    ["solve.reactions", { on: "b.start" }],
    ["solve.energy", { time: 0 }],
    ["solve.section", { on: "b", at: [25, 0, 1] }],
    ["result.export", { path: "a.csv" }],
  ];
  for (const [command, params] of queries) {
    equal((await session.run(command, params)).incomplete, true, command);
    ok(!("incomplete" in await session.run(command, { ...params, step: "First" })), command);
  }
  equal((await session.run("solve.history", { name: "sag" })).incomplete, true);
  const [first, over] = (await session.run("solve.summary")).steps;
  deepEqual([first.incomplete, over.incomplete], [undefined, true]);
  match(over.cause, /limit load/);
  await rejects(session.run("solve.energy", { time: 1 }), /is incomplete: it stopped at time 0\.41\d+, before 1/);
});

Deno.test("every file of an incomplete step says so", async () => {
  const session = await stopped();
  const exported = (path: string, params = {}) => session.exported("result.export", path, params);
  equal(readVtu(await exported("a.vtu")).fields.incomplete, 1);
  equal(readVtu(await exported("b.vtu", { step: "First" })).fields.incomplete, undefined);
  const collection = await readText(session.files, "a.pvd");
  match(collection, /<!-- INCOMPLETE/);
  const { frames } = readPvd(collection);
  equal(frames.length, 6);
  assertClose(frames[5].timestep as number, STOP_TIME, 1e-3);
  equal(readVtu(await readText(session.files, frames[0].file as string)).fields.incomplete, 1);
  for (const params of [{}, { on: "b.end" }, { history: "path" }]) {
    match(readCsv(await exported("a.csv", params)).rows.at(-1)!.status as string, /^incomplete/);
  }
  match(await exported("a.html"), /<h2>Incomplete<\/h2><p>The step &#34;Over.*Over: INCOMPLETE/s);
});

Deno.test("a recipe's exports are still written, but its queries and whatever follows a change are not", async () => {
  const entries = [
    ...JSON.parse(recipeOf(OVERLOADED)),
    { id: "before", command: "mesh.check" },
    { id: "run", command: "solve.run" },
    { id: "tip", command: "solve.probe", params: { on: "b.end" } },
    { command: "result.export", params: { path: "end.vtu", time: 1 } },
    { id: "table", command: "result.export", params: { path: "a.csv" } },
    { command: "param.set", params: { k: 2 } },
    { command: "result.export", params: { path: "late.csv" } },
  ];
  const files = memoryFiles({ "recipe.json": JSON.stringify(entries) });
  const engine = new Engine({ files });
  const error = await stopOf(engine.runPath("recipe.json"));
  match(error.describe(), /^recipe\.json:1: step \d+ \(solve\.run\): The step "Over"/);
  deepEqual(Object.keys(error.outputs), ["before", "run", "table"]);
  deepEqual(await Promise.all(["end.vtu", "a.csv", "late.csv"].map((path) => files.exists(path))), [
    false,
    true,
    false,
  ]);
  match(engine.warnings.at(-1)!, /\(result\.export\): Nothing was written\. .* is incomplete/);
});
