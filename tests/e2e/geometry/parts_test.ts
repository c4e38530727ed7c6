// Assemblies whose parts touch.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import type { Vec3 } from "../../../engine/base/vec3.ts";
import type { Boundary } from "../../../engine/geometry/boundary.ts";
import { combine, makeBox, makeCylinder, makeSphere } from "../../../engine/geometry/kernel/mod.ts";
import { placementAlong } from "../../../engine/geometry/placement.ts";
import { makePolyhedron, polyhedronBoundary } from "../../../engine/geometry/polyhedron.ts";
import type { Engine } from "../../../engine/mod.ts";
import { assertClose } from "../../unit/assert_close.ts";
import { boxBoundary } from "../../unit/geometry/step_writer.ts";
import { assemblyOf, checkBonded, opened, randomAssembly } from "./assemblies.ts";

const BASE: [string, Boundary] = ["base", boxBoundary([0, 0, 0], [30, 20, 6])];
/** It overhangs the base. */
const CAP: [string, Boundary] = ["cap", boxBoundary([18, 5, 6], [38, 15, 12])];
const COARSE = { body: "p", type: "tet4", size: 8 } as const;

function picked(engine: Engine, on: unknown) {
  return engine.execute("set.define", { name: `set ${JSON.stringify(on)}`, on } as never);
}

/** The volume of a part, by a density that only it has. */
async function meshedVolume(engine: Engine, part: string) {
  await engine.execute("material.define", { name: "heavy", elastic: { E: 7e4, nu: 0.3 }, density: 2 });
  await engine.execute("material.define", { name: "light", elastic: { E: 7e4, nu: 0.3 }, density: 1e-20 });
  await engine.execute("section.solid", { on: part, material: "heavy" });
  await engine.execute("section.solid", { on: { except: part }, material: "light" });
  return ((await engine.execute("solve.summary")).mass as number) / 2;
}

async function pinInPlate(radius: number): Promise<[string, Boundary][]> {
  const rod = (name: string, r: number) => makeCylinder(name, placementAlong([15, 10, -3], [0, 0, 1]), r, 12);
  const plate = await combine("subtract", [
    { name: "plate", body: await makeBox("plate", [0, 0, 0], [30, 20, 6]) },
    { name: "hole", body: await rod("hole", 4) },
  ]);
  return [["plate", plate.boundary], ["pin", (await rod("pin", radius)).boundary]];
}

Deno.test("bonded parts share the nodes where their faces partly overlap, in any units", async () => {
  for (const [system, unit] of [["mm-t-s", 1], ["m-kg-s", 1e-3]] as const) {
    const { engine, warnings } = await opened(assemblyOf([BASE, CAP]), system);
    equal((await checkBonded(engine, { size: 8 * unit })).check.parts, 1);
    assertClose(await meshedVolume(engine, "p.cap") / unit ** 3, 1200, 1e-6);
    deepEqual(warnings(), []);
  }
});

Deno.test("a face's name gives what is exposed of it, and a bonded face takes no pressure", async () => {
  const { engine } = await opened(assemblyOf([BASE, CAP]));
  await engine.execute("mesh.tet.generate", { ...COARSE, join: "bonded" });
  await engine.execute("step.static", { name: "Load" });
  equal((await picked(engine, { intersect: ["p.f5", "p.cap"] })).faces, 0);
  ok((await picked(engine, { face: [24, 10, 6] })).nodes >= 4);
  await rejects(engine.execute("load.pressure", { on: { face: [24, 10, 6] }, value: 3 }), /only interior faces/);
  await rejects(picked(engine, { solid: [24, 10, 6] }), /lies in both/);
});

Deno.test("without a join, only the parts that touch nothing can be selected or sized", async () => {
  const { engine } = await opened(assemblyOf([BASE, CAP, ["spare", boxBoundary([50, 0, 0], [55, 5, 5])]]));
  const sizes = [{ on: "p.cap", size: 3 }];
  await rejects(engine.execute("mesh.tet.generate", { ...COARSE, sizes }), /"join": "bonded"/);
  await engine.execute("mesh.tet.generate", COARSE);
  await rejects(picked(engine, "p.cap"), /"p\.cap" is fused.*"join": "bonded"/);
  await rejects(picked(engine, { solid: [3, 3, 3] }), /"join": "bonded"/);
  assertClose(await meshedVolume(engine, "p.spare"), 125, 1e-9);
});

Deno.test("a bonded part takes its own size", async () => {
  const { engine } = await opened(assemblyOf([BASE, CAP]));
  await checkBonded(engine, { type: "tet4", size: 10, sizes: [{ on: "p.cap", size: 2 }] });
  const density = async (part: string, volume: number) => (await picked(engine, part)).elements / volume;
  ok(await density("p.cap", 1200) > Math.max(0.3, 2 * await density("p.base", 3600)));
});

Deno.test("faces that coincide, flat or curved, are told apart by their parts", async () => {
  const cases: [[string, Boundary][], Vec3][] = [[[BASE, CAP], [24, 10, 6]], [await pinInPlate(4), [17.4, 13.2, 3]]];
  for (const [parts, face] of cases) {
    const { engine } = await opened(assemblyOf(parts));
    const [one, other] = parts.map(([name]) => `p.${name}`);
    const sized = (on: unknown) =>
      engine.execute("mesh.tet.generate", { ...COARSE, join: "separate", sizes: [{ on, size: 2 }] } as never);
    await rejects(sized({ face }), /which part is meant/);
    await sized({ intersect: [other, { face }] });
    await rejects(picked(engine, { face }), /which part is meant/);
    for (const part of [one, other]) ok((await picked(engine, { intersect: [{ face }, part] })).faces > 0);
    await rejects(picked(engine, { intersect: [one, other] }), /picks no nodes/);
  }
});

Deno.test("of bonded parts that overlap, the smaller keeps its volume, and separate ones both do", async () => {
  const text = assemblyOf(await pinInPlate(4.5));
  const { engine, warnings } = await opened(text);
  await checkBonded(engine, { size: 8 });
  match(warnings().join(), /smaller takes the volume that they share: "p\.pin" from "p\.plate"/);
  assertClose(await meshedVolume(engine, "p.pin"), Math.PI * 4.5 ** 2 * 12, 0.5);
  const apart = (await opened(text)).engine;
  await apart.execute("mesh.tet.generate", { body: "p", size: 8, join: "separate" });
  assertClose(await meshedVolume(apart, "p.plate"), 3600 - Math.PI * 16 * 6, 0.5);
});

Deno.test("a part inside another is an inclusion, and a second copy in one place is reported", async () => {
  const core = boxBoundary([5, 5, 2], [12, 12, 4]);
  const { engine, warnings } = await opened(assemblyOf([BASE, ["core", core], ["core", core]]));
  await checkBonded(engine, { size: 8 });
  match(warnings().join(), /Nothing is left of "p\.core\.2"/);
  assertClose(await meshedVolume(engine, "p.core"), 98, 1e-6);
});

Deno.test("parts that meet along a line or at a point touch, but are not bonded", async () => {
  const ball = (await makeSphere("ball", [8, 10, -4], 4)).boundary;
  const { engine, warnings } = await opened(
    assemblyOf([BASE, ["step", boxBoundary([30, 0, 6], [36, 20, 9])], ["ball", ball]]),
  );
  const { parts } = await engine.execute("design.inspect", { body: "p" });
  deepEqual(parts!.map(({ touches }) => touches), [["p.step", "p.ball"], ["p.base"], ["p.base"]]);
  await engine.execute("mesh.tet.generate", { body: "p", size: 8, join: "bonded" });
  match(warnings().join(), /only along a line or at a point.*"p\.base" and "p\.step"/);
  equal((await engine.execute("mesh.check")).parts, 3);
});

Deno.test("a cut and a split keep the parts that are left, and a union makes one solid", async () => {
  const { engine, warnings } = await opened(assemblyOf([BASE, CAP, ["cap", boxBoundary([2, 5, 6], [8, 15, 9])]]));
  await engine.execute("design.box", { name: "tool", min: [-5, -5, -5], max: [10, 25, 20] });
  await engine.execute("design.subtract", { name: "cut", of: ["p", "tool"] });
  await engine.execute("design.split", { name: "q", body: "cut", plane: { point: [14, 0, 0], normal: [1, 0, 0] } });
  const { parts } = await engine.execute("design.inspect", { body: "q" });
  deepEqual(parts!.map(({ name, volume }) => [name, Math.round(volume)]), [["q.base", 2400], ["q.cap.1", 1200]]);
  await engine.execute("design.union", { name: "one", of: ["p", "tool"] });
  await engine.execute("mesh.tet.generate", { ...COARSE, body: "one", join: "separate" });
  match(warnings().join(), /"join" has no effect/);
});

Deno.test("points that one part needs on a shared face are given to the other too", async () => {
  // Schönhardt's twisted prism has no tets on its own corners. A pyramid stands on one of its folded sides.
  const ring = (z: number, turn: number) =>
    [0, 1, 2].map((k): Vec3 => [9 * Math.cos(turn + 2 * Math.PI * k / 3), 9 * Math.sin(turn + 2 * Math.PI * k / 3), z]);
  const corners = [...ring(0, 0), ...ring(11, Math.PI / 6)];
  const sides = [0, 1, 2].flatMap((k) => [[k, (k + 1) % 3, 3 + (k + 1) % 3], [k, 3 + (k + 1) % 3, 3 + k]]);
  const solid = (vertices: Vec3[], faces: number[][]): Boundary => ({
    ...polyhedronBoundary(makePolyhedron("s", vertices, faces)),
    solids: [[[...faces.keys()]]],
  });
  const wedges = [0, 1, 2].map((k): [string, Boundary] => [
    "wedge",
    solid([k, (k + 1) % 3, 3 + (k + 1) % 3, 3 + k].map((i) => corners[i]), [[0, 1, 2], [0, 2, 3], [0, 1, 3], [
      1,
      2,
      3,
    ]]),
  ]);
  const { engine } = await opened(assemblyOf([...wedges, ["prism", solid(corners, [[0, 1, 2], [3, 4, 5], ...sides])]]));
  const { steinerPoints, check } = await checkBonded(engine, { refine: false });
  ok(steinerPoints > 0);
  equal(check.eulerCharacteristic, 1);
});

for (const seed of [0, 4, 6, 13]) {
  Deno.test(`the random assembly ${seed} is bonded soundly`, async () => {
    await checkBonded((await opened(await randomAssembly(seed))).engine, { size: 4 });
  });
}

Deno.test("results on a bonded part, or on a piece of it, are those of its own side", async () => {
  const layers = assemblyOf([["hard", boxBoundary([0, 0, 0], [12, 4, 2])], [
    "soft",
    boxBoundary([0, 0, 2], [12, 4, 4]),
  ]]);
  const { engine, warnings } = await opened(layers);
  await engine.execute("mesh.tet.generate", { body: "p", join: "bonded", type: "tet4", size: 3 });
  for (const [name, E] of [["hard", 2e5], ["soft", 7e4]]) {
    await engine.execute("material.define", { name, elastic: { E, nu: 0 } });
    await engine.execute("section.solid", { on: `p.${name}`, material: name });
  }
  await engine.execute("step.static", { name: "Pull" });
  await engine.execute("constraint.fix", { on: { where: "x == 0" } });
  await engine.execute("constraint.displacement", { on: { where: "x == 12" }, ux: 0.012 });
  await engine.execute("solve.run");
  const pieces = ["all", { where: "z == 2" }, { box: { min: [2, 0, 0], max: [9, 4, 4] } }, {
    except: { where: "x > 7" },
  }];
  for (const [part, stress] of [["p.hard", 200], ["p.soft", 70]] as const) {
    await engine.execute("set.define", { name: `${part} joint`, on: { intersect: [part, { face: [6, 2, 2] }] } });
    for (const on of [part, `${part} joint`, ...pieces.map((piece) => ({ intersect: [piece, part] }))]) {
      const { min, max } = await engine.execute("solve.extreme", { field: "sxx", on });
      const { nodes } = await engine.execute("solve.probe", { on });
      for (const value of [min.value, max.value, ...nodes.map((row) => row.stress![0])]) {
        assertClose(value, stress, 1e-8);
      }
    }
  }
  deepEqual(warnings(), []);
});
