// What the files, the summary and the sketch make of surfaces, springs and buckling.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { reportOf } from "../../../engine/formats/report.ts";
import { sketchOf } from "../../../engine/formats/sketch/mod.ts";
import { unitLabels } from "../../../engine/formats/unit_labels.ts";
import { readCsv } from "../../../oracle/exported/csv.ts";
import { readPage } from "../../../oracle/exported/page.ts";
import { readVtu } from "../../../oracle/exported/vtk.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { SOLVE } from "../models.ts";
import type { Loose } from "./importing.ts";
import { Session } from "./export_models.ts";
import { ASSEMBLY, BOB, BUCKLES, CHAIN, PUSHED, SANDWICH, sheet, SHELL, SURFACES } from "./surface_models.ts";

async function gridOf(session: Session, params = {}): Promise<Loose> {
  return readVtu(await session.exported("result.export", "a.vtu", params));
}

async function pageOf(session: Session): Promise<Loose> {
  return readPage(await session.exported("result.export", "a.html"));
}

async function reportText(session: Session): Promise<string> {
  const sections = reportOf(await session.run("solve.summary"), unitLabels(undefined));
  return sections.flatMap(({ rows }) => rows.map((row) => Object.values(row).join(": "))).join("\n");
}

function sorted(values: number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

for (const type of SURFACES) {
  Deno.test(`a grid of ${type} has both faces, and a page its area and its rim`, async () => {
    const session = await Session.of(sheet(type, [3, 2]), SHELL, PUSHED, [SOLVE]);
    const { points } = await gridOf(session);
    for (const [array, side] of [["vonMises", "top"], ["vonMisesBottom", "bottom"]]) {
      const { values } = await session.run("solve.field", { field: "vonMises", side });
      deepEqual(points.map((point: Loose) => point[array]), values);
    }
    const { drawing } = await pageOf(session);
    assertAllClose([drawing.area, drawing.outline], [120 * 40, 2 * (120 + 40)], 1e-3);
  });
}

Deno.test("the worst side of a grid and of a page is that of the summary, also inside a laminate", async () => {
  const session = await Session.of(sheet(), SANDWICH, PUSHED, [SOLVE]);
  const { value, node } = (await session.run("solve.summary")).steps[0].largest.vonMises;
  equal(Math.max(...(await gridOf(session)).points.map(({ vonMisesWorst }: Loose) => vonMisesWorst)), value);
  const { fields } = (await pageOf(session)).steps[0];
  const { max } = fields.vonMises.sides.worst.frames[0];
  deepEqual([max.value, max.place], [value, `node ${node}, bottom of layer 2`]);
  match(await reportText(session), /Largest von Mises.*bottom of layer 2/);
  equal(
    fields.minPrincipal.sides.worst.frames[0].min.value,
    (await session.run("solve.extreme", { field: "minPrincipal" })).min.value,
  );
  for (const side of ["top", "middle", "bottom"]) {
    equal(
      fields.sxx.sides[side].frames[0].max.value,
      (await session.run("solve.extreme", { field: "sxx", side })).max.value,
    );
  }
});

Deno.test("a grid of one layer says so, and a layer that no wall has is refused", async () => {
  const session = await Session.of(sheet(), SANDWICH, PUSHED, [SOLVE]);
  const side = { layer: 2, at: "bottom" };
  const { fields, points } = await gridOf(session, { side });
  deepEqual([fields.side, fields.layer, "vonMisesBottom" in points[0]], [-1, 2, false]);
  deepEqual(
    points.map(({ vonMises }: Loose) => vonMises),
    (await session.run("solve.field", { field: "vonMises", side })).values,
  );
  await rejects(gridOf(session, { side: 4 }), /No wall has a layer 4/);
});

Deno.test("where walls, a solid and a beam meet, each zone has its point, and each spring its cell", async () => {
  const session = await Session.of(ASSEMBLY, [SOLVE]);
  const { points, cells } = await gridOf(session);
  const { values } = await session.run("solve.field", { field: "nxx" });
  deepEqual(sorted(points.map(({ shellForce }: Loose) => shellForce.XX).filter(Number.isFinite)), sorted(values));
  deepEqual(cells.slice(-3).map(({ type, spring }: Loose) => [type, spring]), [[3, -1], [1, 1], [3, 2]]);
  assertAllClose(
    Object.values(cells.at(-1).springForce),
    (await session.run("solve.spring", { name: "brace" })).force,
    1e-10,
  );
  // The skin is drawn in place of the block's top.
  assertClose((await pageOf(session)).drawing.area, 120 * 70 + 2 * 40 * 40 + 160 * 20 + 40 * 28 + 4 * 48, 1e-2);
  match(sketchOf(session.engine.model, [])!, />spring</);
});

Deno.test("load factors are named as such, and reversed ones are marked", async () => {
  const session = await Session.of(sheet(), SHELL, BUCKLES, [
    ["constraint.fix", { on: ["p.i0", "p.j0"] }],
    ["load.force", { on: "p.j1", force: [3000, 900, 0] }],
    SOLVE,
  ]);
  const { factors, reversed } = await session.run("solve.buckling");
  ok(reversed.length > 0);
  const { rows } = readCsv(await session.exported("result.export", "a.csv"));
  deepEqual(rows.map(({ factor }) => factor), [...factors, ...reversed]);
  const { fields } = await gridOf(session, { mode: 3 });
  deepEqual([fields.factor, fields.frequency], [reversed[0], undefined]);
  match(await reportText(session), /Mode 2: load factor [\d.]+\nMode 3: load factor -[\d.]+, reversed/);
  match((await pageOf(session)).steps[0].labels[2], /^3: load factor -[\d.]+, reversed$/);
});

Deno.test("a table names its side, and numbers the components in axes of the user's own", async () => {
  const session = await Session.of(sheet(), SANDWICH, PUSHED, [SOLVE]);
  const params = { at: [[90, 20, 0]], side: 2, axes: { x: [0, 1, 0], y: [-1, 0, 0] } };
  const [row] = readCsv(await session.exported("result.export", "a.csv", params)).rows;
  const [{ shellMoment }] = (await session.run("solve.probe", { at: params.at })).nodes;
  deepEqual([row.side, row.layer, row["position x [mm]"]], ["middle", 2, 90]);
  assertClose(row["shellMoment 22 [N·mm/mm]"] as number, shellMoment[0], 1e-10);
});

Deno.test("springs and masses alone give every file, a summary and a sketch", async () => {
  for (const commands of [CHAIN, BOB]) {
    const session = await Session.of(commands, [SOLVE]);
    const { points } = await gridOf(session, { step: "Pull" });
    assertClose(points[0].displacement.X, 2, 1e-12);
    const { steps, drawing } = await pageOf(session);
    ok(drawing.area > 0 && drawing.coils > 0 && steps.every(({ opensWith }: Loose) => opensWith === "displacement"));
    const texts = [
      await session.exported("result.export", "a.csv"),
      await reportText(session),
      sketchOf(session.engine.model, [])!,
    ];
    for (const text of texts) ok(!/NaN|undefined|Infinity/.test(text), text);
  }
});
