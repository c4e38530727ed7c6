// The curve of load against deflection that the page draws and a table lists.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { normalize, scale } from "../../../engine/base/vec3.ts";
import { readCsv } from "../../../oracle/exported/csv.ts";
import { assertClose } from "../assert_close.ts";
import { bar, type Commands, frame, Session } from "../formats/export_models.ts";
import { SOLVE } from "../models.ts";
import { CYCLE, LIMIT, RISE, snap, TRUSS, trussForce } from "./path_models.ts";

async function pathOf(...scripts: Commands[]) {
  const session = await Session.of(...scripts, [SOLVE]);
  const text = await session.exported("result.export", "a.csv", { history: "path" });
  const { rows } = readCsv(text);
  const [across, up] = Object.keys(rows[0]).slice(3);
  const points = rows.filter((row) => across in row).map((row) => [row[across], row[up]] as number[]);
  return { session, rows, across, up, points };
}

const step = (name: string, more = {}): Commands[0] => ["step.nonlinear", { name, frames: 3, ...more }];

Deno.test("a snap is listed with its unstable states and its limit loads", async () => {
  const { rows, across, up, points } = await pathOf(snap());
  deepEqual([across, up], ["displacement of node 2 along -z [mm]", "applied force along -z [N]"]);
  equal(points.length, 13);
  for (const [k, [sag, force]] of points.entries()) {
    assertClose(force, trussForce(sag), 1e-6 * LIMIT);
    assertClose(rows[k].loadFactor as number, force / (2 * LIMIT), 1e-9);
    equal(rows[k].status, trussForce(sag + 1e-6) < trussForce(sag) ? "unstable" : undefined);
  }
  deepEqual(rows.slice(13).map(({ status }) => status), ["limit load", "limit load"]);
  assertClose(rows[13][up] as number, LIMIT, 1e-3 * LIMIT);
  assertClose(rows[14][up] as number, -LIMIT, 1e-3 * LIMIT);
});

Deno.test("a step that records anything gives its increments, and a history of its load factor", async () => {
  const { session, points } = await pathOf(snap({ frames: 1, record: [{ name: "sag", field: "uz", on: "b.end" }] }));
  ok(points.length > 6);
  const { rows } = readCsv(await session.exported("result.export", "b.csv"));
  for (const row of rows) assertClose(2 * LIMIT * Number(row.loadFactor), trussForce(-row["sag [mm]"]), 1e-6 * LIMIT);
});

Deno.test("under a prescribed motion the load is the force of that support", async () => {
  const { up, points } = await pathOf(TRUSS, [step("S"), ["constraint.displacement", {
    on: "b.end",
    uz: -1.7 * RISE,
  }]]);
  equal(up, "force of the moving supports along -z [N]");
  for (const [sag, force] of points) assertClose(force, trussForce(sag), 1e-6 * LIMIT);
});

Deno.test("the force is counted the way of the deflection, although the longer stroke runs back", async () => {
  const { up, points } = await pathOf(TRUSS, [
    step("Down"),
    step("Up", { after: "Down" }),
    ["constraint.displacement", { step: "Down", on: "b.end", uz: -0.3 * RISE }],
    ["constraint.displacement", { step: "Up", on: "b.end", uz: 0.2 * RISE }],
  ]);
  match(up, / along -z /);
  for (const [sag, force] of points) assertClose(force, trussForce(sag), 1e-6 * LIMIT);
});

Deno.test("of two ends that are pulled apart, one counts", async () => {
  const { points } = await pathOf(bar("hex8", [2, 1, 1]), [
    step("S", { kinematics: "small" }),
    ["constraint.displacement", { on: "bar.i0", ux: -0.02 }],
    ["constraint.displacement", { on: "bar.i1", ux: 0.04 }],
    ["constraint.fix", { on: "bar.j0", dofs: ["uy"] }],
    ["constraint.fix", { on: "bar.k0", dofs: ["uz"] }],
  ]);
  assertClose(points.at(-1)![1], 210000 * 200 * 0.001, 1e-4);
});

Deno.test("a chain of steps is one curve, which shows the set that yielding leaves", async () => {
  const { rows, points } = await pathOf(CYCLE);
  deepEqual([rows[0].step, rows.at(-1)!.step], ["Pull", "Release"]);
  assertClose(points[7][1], 70000, 1e-6);
  assertClose(points.at(-1)![1], 0, 1e-6);
  assertClose(points.at(-1)![0], 60 * 0.005, 1e-8);
  // The mean yield stress, times the plastic strain, times the volume.
  assertClose(rows.at(-1)!["plasticEnergy [mJ]"] as number, 300 * 0.005 * 12000, 1e-3);
});

Deno.test("a preload across the load is left out of it, whichever way the load acts", async () => {
  const random = seededRandom(16);
  for (let trial = 0; trial < 4; trial++) {
    const way = normalize([random() - 0.5, random() - 0.5, 0]);
    const { up, points } = await pathOf(frame({ shape: "circle", radius: 9 }, 2), [
      step("Preload"),
      step("Push", { after: "Preload" }),
      ["load.force", { step: "all", on: "post.end", force: [0, 0, -900] }],
      ["load.force", { step: "Push", on: "post.end", force: scale(way, 70) }],
    ]);
    match(up, /^applied force along /);
    assertClose(points[3][1], 0, 1e-9);
    assertClose(points.at(-1)![1], 70, 1e-9);
  }
});

Deno.test("a moment stands for the load where it does the work", async () => {
  const { up, points } = await pathOf(frame({ shape: "circle", radius: 9 }, 2), [
    step("S"),
    ["load.force", { on: "arm.end", moment: [0, 4e4, 0] }],
  ]);
  match(up, /^applied moment about y /);
  assertClose(points.at(-1)![1], 4e4, 1e-6);
});

Deno.test("loads that balance one another are told by their factor, or in a chain by their share", async () => {
  const squeezed: Commands = [
    ...bar("hex8", [2, 1, 1]),
    step("A"),
    ["constraint.fix", { on: { where: "x == 30" }, dofs: ["ux"] }],
    ["constraint.fix", { on: "bar.j0", dofs: ["uy"] }],
    ["constraint.fix", { on: "bar.k0", dofs: ["uz"] }],
    ["load.pressure", { step: "A", on: ["bar.i0", "bar.i1"], value: 40 }],
  ];
  equal((await pathOf(squeezed)).up, "load factor");
  const { up, points } = await pathOf(squeezed, [step("B", { after: "A" })]);
  equal(up, "share of the greatest load");
  deepEqual(points.map(([, share]) => Math.round(3 * share) || 0), [0, 1, 2, 3, 3, 2, 1, 0]);
});
