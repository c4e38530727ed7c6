// Surface meshes of bodies that need no CAD kernel.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { dot, subtract, type Vec3 } from "../../../../engine/base/vec3.ts";
import { cellOf, faceNormal, pointOn } from "../../../../engine/model/integration.ts";
import { select } from "../../../../engine/model/selectors.ts";
import { wallJoints } from "../../../../engine/model/wall_joints.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { Bench, refusal } from "../../formats/importing.ts";
import { imported } from "../../geometry/imported.ts";
import { sheetOf, surfaceModel, TEE } from "../../geometry/sheets.ts";

const TYPES = ["tri3", "tri6", "quad4", "quad8", "quad9"];
const FACES = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];

function cornersOf([a, b, c]: number[]): Vec3[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [i & 1 ? a : 0, i & 2 ? b : 0, i & 4 ? c : 0]);
}

async function withBox(sides = [6, 4, 3]): Promise<Bench> {
  const bench = new Bench({});
  await bench.run("design.polyhedron", { name: "box", vertices: cornersOf(sides), faces: FACES });
  return bench;
}

function block(bench: Bench, name: string, z: number) {
  const corners = [0, 1, 3, 2, 4, 5, 7, 6].map((k) => cornersOf([6, 4, 3])[k]).map(([x, y, h]) => [x, y, z + h]);
  return bench.run("mesh.block", { name, type: "hex8", divisions: [2, 2, 1], corners });
}

Deno.test("every type closes round a random box, with its top outward", async () => {
  const random = seededRandom(4);
  for (const type of [...TYPES, ...TYPES]) {
    const [a, b, c] = [0, 1, 2].map(() => 2 + 8 * random());
    const bench = await withBox([a, b, c]);
    await bench.run("mesh.surface.generate", { body: "box", type, size: 1.5 + 2 * random() });
    await bench.run("material.define", { name: "m", elastic: { E: 5, nu: 0 }, density: 3 });
    await bench.run("section.shell", { on: "box", material: "m", thickness: 0.2 });
    const check = await bench.run("mesh.check");
    const area = 2 * (a * b + b * c + c * a);
    assertAllClose([check.area, check.volume, check.mass], [area, 0.2 * area, 0.6 * area], 1e-9);
    deepEqual([check.parts, check.eulerCharacteristic, check.inverted, bench.warnings], [1, 2, 0, ""]);
    const { mesh } = bench.engine.model;
    ok(wallJoints(mesh).every(({ isOpposed }) => !isOpposed));
    const cell = cellOf(mesh, "elements", 0);
    ok(dot(faceNormal(mesh, cell), subtract(pointOn(mesh, cell), [a / 2, b / 2, c / 2])) > 0);
    equal(mesh.typeOf(0).name, type);
  }
});

Deno.test("the rim of a face that is left out takes its name", async () => {
  const bench = await withBox();
  const on = ["box.f0", "box.f1", { face: [3, 0, 1] }, "box.f3"];
  const { sets } = await bench.run("mesh.surface.generate", { body: "box", on, type: "quad4", size: 1 });
  deepEqual(sets.toSorted(), ["box", "box.f0", "box.f1", "box.f2", "box.f3", "box.f4", "box.f5", "box.rim"]);
  const { model } = bench.engine;
  const top = select(model, "box.f5");
  deepEqual(top("nodes"), select(model, { plane: { point: [0, 0, 3], normal: [0, 0, 1] } })("nodes"));
  deepEqual([top("elements"), select(model, "box.rim")("edges").length], [[], 2 * top("edges").length]);
  deepEqual(select(model, { face: [3, 0, 1] })("elements"), select(model, "box.f2")("elements"));
  assertClose((await bench.run("mesh.check")).area, 60, 1e-10);
  match(await refusal(bench.run("mesh.surface.generate", { body: "box" })), /"box"/);
});

Deno.test("surfaces and blocks that touch stay apart, and are counted so", async () => {
  for (const isPlane of [false, true]) {
    const bench = await withBox();
    await block(bench, "below", -3);
    await bench.run("mesh.surface.generate", { body: "box", on: "box.f4", size: 2 });
    equal(bench.warnings, "");
    await bench.run("result.export", { path: "mesh.vtu" });
    match(bench.warnings, /"box" touches or overlaps the earlier mesh/);
    await bench.run("material.define", { name: "m", elastic: { E: 5, nu: 0 } });
    if (isPlane) await bench.run("section.plane", { on: "box", material: "m", kind: "stress", thickness: 0.5 });
    await block(bench, "above", 0);
    const check = await bench.run("mesh.check");
    deepEqual([check.parts, check.eulerCharacteristic, check.misjoinedFaces, check.innerFaces], [2, 2, 0, 12]);
    assertAllClose([check.area, check.volume, check.enclosedVolume], [24, isPlane ? 156 : 144, 144], 1e-10);
  }
});

Deno.test("a skin on a solid is no part of its own, and plane elements that overlap are misjoined", async () => {
  const bench = new Bench({});
  const corners = [0, 1, 3, 2, 4, 5, 7, 6].map((k) => cornersOf([6, 4, 3])[k]);
  await bench.run("mesh.nodes", { nodes: corners.map((at, k) => [k + 1, ...at]) });
  await bench.run("mesh.elements", { type: "hex8", elements: [[1, 1, 2, 3, 4, 5, 6, 7, 8]] });
  await bench.run("mesh.elements", { type: "quad4", elements: [[2, 5, 6, 7, 8]] });
  const { parts, eulerCharacteristic } = await bench.run("mesh.check");
  deepEqual([parts, eulerCharacteristic], [1, 1]);

  for (const [second, misjoined] of [[[1, 3, 4], 0], [[1, 4, 3], 0], [[1, 2, 4], 1]] as const) {
    const plane = new Bench({});
    await plane.run("mesh.nodes", { nodes: corners.slice(0, 4).map((at, k) => [k + 1, ...at]) });
    await plane.run("mesh.elements", { type: "tri3", elements: [[1, 1, 2, 3], [2, ...second]] });
    await plane.run("material.define", { name: "m", elastic: { E: 5, nu: 0 } });
    await plane.run("section.plane", { on: "all", material: "m", kind: "strain" });
    const check = await plane.run("mesh.check");
    equal(check.misjoinedFaces, misjoined);
    assertAllClose([check.minDihedralDegrees, check.maxDihedralDegrees], [Math.atan2(4, 6) * 180 / Math.PI, 90], 1e-9);
  }
});

Deno.test("a surface model whose faces share their edges needs no kernel, in one shell or in several", async () => {
  for (const isSplit of [false, true]) {
    const { engine, area, volume, warnings } = await imported(
      surfaceModel([sheetOf(TEE.corners, TEE.polygons)], isSplit),
    );
    assertAllClose([area, volume], [104, 0], 1e-10);
    deepEqual(warnings, []);
    await engine.execute("mesh.surface.generate", { body: "p", type: "quad4", size: 2 });
    equal((await engine.execute("mesh.check")).parts, 1);
    const edges = Array.from({ length: 9 }, (_, k) => `p.e${k}`);
    deepEqual(select(engine.model, edges)("edges"), select(engine.model, "p.rim")("edges"));
  }
});

Deno.test("a closed box with a wall inside is a sheet", async () => {
  const corners = [...cornersOf([6, 4, 3]), ...cornersOf([6, 4, 8]).slice(4)];
  const lower = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3]];
  const polygons = [...lower, ...lower.map((face) => face.map((k) => k + 4)), [0, 2, 3, 1], [8, 9, 11, 10], [
    4,
    5,
    7,
    6,
  ]];
  const { engine, area, volume } = await imported(surfaceModel([sheetOf(corners, polygons)]));
  assertAllClose([area, volume], [232, 0], 1e-10);
  await engine.execute("mesh.surface.generate", { body: "p", size: 3 });
  equal((await engine.execute("mesh.check")).eulerCharacteristic, 3);
});
