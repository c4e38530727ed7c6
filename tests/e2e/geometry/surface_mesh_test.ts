// design.face, STEP surface models and mesh.surface.generate, where they need the CAD kernel.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { cross, distance, dot, subtract, type Vec3 } from "../../../engine/base/vec3.ts";
import { cellOf, faceNormal, pointOn } from "../../../engine/model/integration.ts";
import { select, type Selector } from "../../../engine/model/selectors.ts";
import { assertAllClose, assertClose } from "../../unit/assert_close.ts";
import { Bench, refusal } from "../../unit/formats/importing.ts";
import { sheetOf, surfaceModel, TEE } from "../../unit/geometry/sheets.ts";

const TYPES = ["tri3", "tri6", "quad4", "quad8", "quad9"];
const PLATE = {
  name: "p",
  profile: [[0, 0], [30, 0], { to: [30, 20], name: "end" }, [0, 20]],
  holes: [{ circle: { center: [12, 10], radius: 4 }, name: "bore" }],
};

async function built(steps: [string, object][], files = {}) {
  const bench = new Bench(files);
  for (const [command, params] of steps) await bench.run(command, params);
  const { model, model: { mesh } } = bench.engine;
  const positions = (on: Selector) => select(model, on)("nodes").map((node) => mesh.position(node));
  const cells = () => [...mesh.typeCodes.keys()].map((element) => cellOf(mesh, "elements", element));
  return { bench, model, mesh, positions, cells };
}

Deno.test("random outlines with holes are covered exactly by every type, with the top along +z", async () => {
  const random = seededRandom(15);
  for (let round = 0; round < 15; round++) {
    const count = 5 + Math.floor(5 * random());
    const corners = Array.from({ length: count }, (_, k) => {
      const angle = (round % 2 ? -2 : 2) * Math.PI * (k + 0.5 * random()) / count;
      const radius = 12 + 15 * random();
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    });
    const radius = 0.5 + 5 * random();
    const type = TYPES[round % 5];
    const { bench, mesh, positions, cells } = await built([
      ["design.face", { name: "p", profile: corners, holes: [{ circle: { center: [0, 0], radius } }] }],
      ["mesh.surface.generate", { body: "p", type, size: 3 + 9 * random() }],
    ]);
    const polygon = corners.reduce(
      (sum, [x, y], k) => sum + (corners.at(k - 1)![0] * y - corners.at(k - 1)![1] * x),
      0,
    );
    const hole = Math.PI * radius * radius;
    const check = await bench.run("mesh.check");
    // 32 chords miss a circle by 0.64%, and 24 parabolas by 5e-6.
    assertClose(
      check.area,
      Math.abs(polygon) / 2 - hole,
      hole * (mesh.typeOf(0).shape.order === 1 ? 8e-3 : 1e-5),
      type,
    );
    deepEqual([check.inverted, check.parts, check.eulerCharacteristic, bench.warnings], [0, 1, 0, ""]);
    ok(check.maxDihedralDegrees < 165, `${type}: ${check.maxDihedralDegrees}`);
    ok(cells().every((cell) => faceNormal(mesh, cell)[2] > 0.999));
    ok(positions("all").every(([, , z]) => z === 0));
    for (const at of positions("p.hole0")) assertClose(distance(at, [0, 0, 0]), radius, 1e-12);
    equal(positions("p.rim").length, positions("p.side").length + positions("p.hole0").length);
  }
});

Deno.test("every node lies on a ball, a cone or a torus, whose tops face outward", async () => {
  const fromRing = ([x, y, z]: Vec3): Vec3 => [x - 9 * x / Math.hypot(x, y), y - 9 * y / Math.hypot(x, y), z];
  const bodies: [string, object, (at: Vec3) => number, (at: Vec3) => Vec3][] = [
    ["sphere", { center: [1, 2, 3], radius: 5 }, (at) => distance(at, [1, 2, 3]) - 5, (at) => subtract(at, [1, 2, 3])],
    [
      "revolve",
      { profile: { circle: { center: [9, 0], radius: 3 } } },
      (at) => Math.hypot(...fromRing(at)) - 3,
      fromRing,
    ],
    [
      "revolve",
      { profile: [[0, 0], [5, 0], [0, 4]] },
      ([x, y, z]) => z * (Math.hypot(x, y) / 5 + z / 4 - 1),
      (at) => subtract(at, [0, 0, 1]),
    ],
  ];
  for (const [kind, params, gap, outward] of bodies) {
    for (const type of ["tri6", "quad9"]) {
      const { bench, mesh, positions, cells } = await built([
        [`design.${kind}`, { name: "p", ...params }],
        ["mesh.surface.generate", { body: "p", type, size: 3, minSize: 1, elementsPerCircle: 16 }],
      ]);
      for (const at of positions("all")) assertClose(gap(at), 0, 1e-10, `${kind} ${type}`);
      ok(cells().every((cell) => dot(faceNormal(mesh, cell), outward(pointOn(mesh, cell))) > 0));
      equal((await bench.run("mesh.check")).inverted, 0);
    }
  }
});

Deno.test("a ring much narrower than its elements does not fold, and a cusp is told of", async () => {
  const circle = (radius: number) => ({ circle: { center: [0, 0], radius } });
  const ring = await built([
    ["design.face", { name: "p", profile: circle(20), holes: [circle(19.95)] }],
    ["mesh.surface.generate", { body: "p", size: 5, minSize: 5 }],
  ]);
  const check = await ring.bench.run("mesh.check");
  deepEqual([check.inverted, check.elements < 60], [0, true]);
  assertClose(check.area / (Math.PI * (400 - 19.95 * 19.95)), 1, 1e-4);
  ok(!ring.bench.warnings.includes("off the true surface"));

  const { bench } = await built([
    ["design.face", { name: "p", profile: [[0, 0], [10, 0], [10, 10], { to: [0, 0], arc: { center: [0, 10] } }] }],
    ["mesh.surface.generate", { body: "p", size: 2 }],
  ]);
  match(bench.warnings, /off the true surface/);
  equal((await bench.run("mesh.check")).inverted, 0);
});

Deno.test("a slit between a line and a flat arc stays open", async () => {
  const { bench } = await built([
    ["design.face", { ...PLATE, holes: [[[10, 10], [14, 10], { to: [10, 10], arc: { through: [12, 10.1] } }]] }],
    ["mesh.surface.generate", { body: "p", type: "tri3", size: 10, minSize: 10 }],
  ]);
  equal((await bench.run("mesh.check")).eulerCharacteristic, 0);
});

Deno.test("names and points select elements, and edges give the faces of plane elements", async () => {
  const { bench, model, mesh, positions } = await built([
    ["design.face", PLATE],
    ["mesh.surface.generate", { body: "p", type: "quad8", size: 6, sizes: [{ on: "p.end", size: 2 }] }],
    ["material.define", { name: "steel", elastic: { E: 2e5, nu: 0.3 } }],
    ["section.plane", { on: { face: [3, 3, 0] }, material: "steel", kind: "stress", thickness: 2 }],
  ]);
  for (const on of ["p", "p.face", { face: [3, 3, 0] as Vec3 }]) {
    equal(select(model, on)("elements").length, mesh.elementCount);
  }
  equal(select(model, "p.end")("faces").length, 10);
  ok(positions("p.side1").every(([x]) => x === 30));
  deepEqual(select(model, "p.rim")("faces"), select(model, "p.face")("faces"));

  await bench.run("step.static", { name: "Load" });
  await bench.run("constraint.fix", { on: { face: [300, 3, 0] } });
  match(bench.warnings, /270 away from the face that it picks, "p.face"/);
});

Deno.test("what needs a solid refuses a face by name, and bad input changes nothing", async () => {
  const { bench, mesh } = await built([["design.face", PLATE], ["design.box", {
    name: "b",
    min: [0, 0, 0],
    max: [4, 4, 4],
  }]]);
  const plane = { point: [1, 1, 1], normal: [1, 0, 0] };
  const cases: [string, object, RegExp][] = [
    ["mesh.tet.generate", { body: "p" }, /"p" is a surface.*mesh.surface.generate/],
    ["design.subtract", { name: "c", of: ["b", "p"] }, /"p" is a surface/],
    ["design.split", { name: "c", body: "p", plane }, /"p" is a surface/],
    ["design.face", { name: "c", profile: [[0, 0], [4, 4], [4, 0], [0, 5]] }, /crosses itself/],
    ["design.face", { name: "c", profile: [[0, 0], { to: [4, 4], name: "face" }, [4, 0]] }, /another "name"/],
    ["mesh.surface.generate", { body: "b", on: "b.z2" }, /no face "b.z2"/],
    ["mesh.surface.generate", { body: "b", on: { plane } }, /cannot use "plane"/],
    ["mesh.surface.generate", { body: "p", size: 1e-3 }, /more elements than the limit/],
    ["mesh.surface.generate", { body: "p", sizes: [{ on: "p.bor", size: 1 }] }, /"p.bore"/],
    [
      "mesh.surface.generate",
      { body: "p", type: "quad4", sizes: [{ on: { at: [90, 0, 0] }, size: 1 }] },
      /size 1 misses/,
    ],
  ];
  for (const [command, params, expected] of cases) match(await refusal(bench.run(command, params)), expected);
  equal(mesh.nodeCount, 0);
  const { volume, center } = await bench.run("design.inspect", { body: "p" });
  assertAllClose([volume, ...center], [0, (9000 - 192 * Math.PI) / (600 - 16 * Math.PI), 10, 0], 1e-8);
});

Deno.test("faces with edges of their own are sewn, three at an edge, and agree on their top", async () => {
  const flipped = TEE.polygons.with(1, TEE.polygons[1].toReversed());
  const file = surfaceModel(flipped.map((polygon) => sheetOf(TEE.corners, [polygon])));
  const { bench, mesh, model } = await built([
    ["design.import", { name: "p", path: "a.step" }],
    ["mesh.surface.generate", { body: "p", size: 3 }],
  ], { "a.step": file });
  match(bench.warnings, /Turned over 1 face, such as p.f1/);
  equal((await bench.run("mesh.check")).parts, 1);
  const normalOf = (name: string) => faceNormal(mesh, cellOf(mesh, "elements", select(model, name)("elements")[0]));
  const [a, b, c] = TEE.polygons[2].map((corner) => TEE.corners[corner]);
  assertAllClose([...normalOf("p.f0"), ...normalOf("p.f1")], [0, 0, 1, 0, 0, 1], 1e-12);
  ok(dot(normalOf("p.f2"), cross(subtract(b, a), subtract(c, a))) > 0);
});

Deno.test("a rib that stands on a face which is not split under it gets a warning", async () => {
  const file = surfaceModel([sheetOf(TEE.corners, [[0, 2, 5, 3]]), sheetOf(TEE.corners, [TEE.polygons[2]])]);
  const { bench } = await built([
    ["design.import", { name: "p", path: "a.step" }],
    ["mesh.surface.generate", { body: "p", size: 3 }],
  ], { "a.step": file });
  match(bench.warnings, /edge of face p.f1 lies on face p.f0 .* not joined/);
});
