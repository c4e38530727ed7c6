// Bodies that need OpenCascade, whose module is read from disk.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { memoryFiles } from "../../engine/base/files.ts";
import { norm, type Vec3 } from "../../engine/base/vec3.ts";
import type { BodyProperties } from "../../engine/geometry/properties.ts";
import { Engine, UserError } from "../../engine/mod.ts";
import { select } from "../../engine/model/selectors.ts";
import { assertAllClose, assertClose } from "../unit/assert_close.ts";

const CASE = fileURLToPath(new URL("../oracle/design-step/", import.meta.url));
const BUSH = Deno.readTextFileSync(`${CASE}bush.step`);
const BUSH_VOLUME = Math.PI * 30 * ((400 + 320 + 256) / 3 - 64);

type Step = [command: string, params: object];

const box = (name: string, min: Vec3, max: Vec3): Step => ["design.box", { name, min, max }];
const ball = (name: string, center: Vec3, radius: number): Step => ["design.sphere", { name, center, radius }];
const rod = (name: string, base: Vec3, radius: number, height: number): Step => [
  "design.cylinder",
  { name, base, axis: [0, 0, 1], radius, height },
];
const combine = (kind: string, ...of: string[]): Step => [`design.${kind}`, { name: "body", of }];

async function design(steps: Step[], step = BUSH): Promise<Engine> {
  const engine = new Engine({ files: memoryFiles({ "part.step": step }) });
  for (const [command, params] of steps) await engine.execute(command, params);
  return engine;
}

async function inspect(engine: Engine): Promise<BodyProperties> {
  return await engine.execute("design.inspect", { body: "body" }) as unknown as BodyProperties;
}

function areaNamed({ faces }: BodyProperties, name: string): number {
  return faces.reduce((sum, { names, area }) => names.includes(name) ? sum + area : sum, 0);
}

async function assertMeshesWell(engine: Engine, params: object = {}): Promise<void> {
  await engine.execute("mesh.tet.generate", { body: "body", ...params });
  const check = await engine.execute("mesh.check") as Record<string, number>;
  assertClose(check.volume / (await inspect(engine)).volume, 1, 1e-3);
  deepEqual([check.inverted, check.slivers, check.boundaryClosed, engine.warnings], [0, 0, true, []]);
}

const importBush = (text: string, ...before: Step[]) =>
  design([...before, ["design.import", { name: "body", path: "part.step" }]], text);

async function refusal(work: Promise<unknown>): Promise<string> {
  const error = await work.then(() => undefined, (thrown) => thrown);
  ok(error instanceof UserError, `expected a refusal, but got ${error}`);
  return error.describe();
}

Deno.test("primitives name each face for where it is", async () => {
  const centres = async (step: Step) =>
    Object.fromEntries((await inspect(await design([step]))).faces.map(({ name, center }) => [name, center]));
  const block = await centres(box("body", [0, 0, 0], [2, 4, 6]));
  assertAllClose([..."xyz"].flatMap((axis, k) => [block[`body.${axis}0`][k], block[`body.${axis}1`][k]]), [
    0,
    2,
    0,
    4,
    0,
    6,
  ], 1e-12);
  const round = await centres(rod("body", [0, 0, 1], 1, 4));
  assertAllClose(["bottom", "side", "top"].map((face) => round[`body.${face}`][2]), [1, 3, 5], 1e-12);
});

Deno.test("names survive a union, a subtraction and a split, and a shared face keeps both", async () => {
  const body = await inspect(
    await design([
      box("a", [0, 0, 0], [4, 4, 2]),
      box("b", [2, 0, 0], [6, 4, 2]),
      rod("c", [3, 2, -1], 0.5, 4),
      ["design.union", { name: "ab", of: ["a", "b"] }],
      ["design.subtract", { name: "abc", of: ["ab", "c"] }],
      ["design.split", { name: "body", body: "abc", plane: { point: [0, 0, 1], normal: [0, 0, 1] } }],
    ]),
  );
  for (const name of ["a.z1", "b.z1"]) assertClose(areaNamed(body, name), 16 - Math.PI / 4, 1e-9);
  assertClose(areaNamed(body, "c.side"), 2 * Math.PI, 1e-9);
  equal(body.faces.filter(({ name }) => name === "c.side").length, 2);
  equal(areaNamed(body, "a.x1"), 0);
});

Deno.test("a sweep names its walls, holes and ends, the flat rings of a full turn included", async () => {
  const profile = [[1, 0], { to: [3, 0], name: "foot" }, [3, 2], [1, 2]];
  const holes = [{ circle: { center: [2, 1], radius: 0.5 } }];
  const ring = await inspect(await design([["design.revolve", { name: "body", profile, holes }]]));
  const areas = ["foot", "side1", "side3", "hole0"].map((face) => areaNamed(ring, `body.${face}`) / Math.PI);
  assertAllClose(areas, [8, 12, 4, 4 * Math.PI], 1e-8);
  const bar = await inspect(await design([["design.extrude", { name: "body", profile, axis: [1, 0, 0], height: -5 }]]));
  assertAllClose(bar.faces.find(({ name }) => name === "body.top")!.center, [-5, 2, 1], 1e-12);
});

Deno.test("an intersection of three keeps what all share, and a polyhedron can be an operand", async () => {
  const vertices = [[0, 0, 0], [9, 0, 0], [0, 9, 0], [0, 0, 9]];
  const faces = [[0, 1, 2], [0, 1, 3], [1, 2, 3], [0, 2, 3]];
  const body = await inspect(
    await design([
      ["design.polyhedron", { name: "p", vertices, faces }],
      ball("s", [0, 0, 0], 2),
      box("b", [-5, -5, -5], [5, 5, 1]),
      combine("intersect", "p", "s", "b"),
    ]),
  );
  assertClose(body.volume, Math.PI / 4 * (4 - 1 / 3), 1e-8);
  assertClose(areaNamed(body, "p.f0"), Math.PI, 1e-8);
});

Deno.test("the volume is right where a boolean leaves a gap between edges at a vertex", async () => {
  const ellipse = { center: [0.5, 0.5], a: [1, 0], b: [0, 0.5] };
  const { volume } = await inspect(
    await design([
      ["design.extrude", { name: "e", profile: { ellipse }, height: 2 }],
      ball("s", [-1, 0, 0.5], 1.5),
      combine("subtract", "e", "s"),
    ]),
  );
  let sum = 0;
  for (let n = 0; n < 1e6; n++) {
    const x = (n % 1000 + 0.5) / 500 - 0.5;
    const y = (Math.floor(n / 1000) + 0.5) / 1000;
    const reach = Math.sqrt(Math.max(0, 2.25 - (x + 1) ** 2 - y * y));
    if ((x - 0.5) ** 2 + 4 * (y - 0.5) ** 2 < 1) sum += 2e-6 * (2 - reach - Math.min(reach, 0.5));
  }
  assertClose(volume, sum, 1e-3);
});

Deno.test("faulty designs are refused with the cause and the place", async () => {
  const cube = box("a", [0, 0, 0], [1, 1, 1]);
  const far = ball("b", [5, 0, 0], 1);
  const sweep = (kind: string, params: object) => design([[`design.${kind}`, { name: "body", ...params }]]);
  await rejects(design([cube, far, combine("intersect", "a", "b")]), /empty.*"b" spans \(4, -1, -1\) to \(6, 1, 1\)/);
  await rejects(design([cube, ball("b", [0, 0, 0], 9), combine("subtract", "a", "b")]), /nothing of "a" is left/);
  await rejects(design([cube, combine("union", "a", "a")]), /lists "a" twice/);
  await rejects(design([cube, cube]), /"a" is already defined/);
  await rejects(design([box("a", [0, 0, 0], [1, -1, 1])]), /in y is -1/);
  await rejects(design([ball("a", [0, 0, 0], 1e-7)]), /smaller unit/);
  const plane = { point: [0, 0, 2], normal: [0, 0, 1] };
  await rejects(design([cube, ["design.split", { name: "body", body: "a", plane }]]), /plane misses "a"/);
  await rejects(sweep("extrude", { height: 1, profile: [[0, 0], [2, 2], [2, 0], [0, 2]] }), /crosses .* \(1, 1\)/);
  await rejects(sweep("revolve", { profile: [[-1, 0], [2, 0], [2, 2]] }), /crosses the axis, at \(-1, 0\)/);
  await rejects(sweep("revolve", { profile: [[1, 0], [2, 0], [2, 2]], angle: 90 }), /radians/);
  const hinged = await design([cube, box("b", [1, 1, 0], [2, 2, 1]), combine("union", "a", "b")]);
  await rejects(hinged.execute("mesh.tet.generate", { body: "body" }), /touches itself .* \(1, 1, 0.5\)/);
});

Deno.test("a STEP file is converted from its unit to the model's", async () => {
  const volumeOf = async (text: string, ...before: Step[]) => (await inspect(await importBush(text, ...before))).volume;
  assertClose(await volumeOf(BUSH) / BUSH_VOLUME, 1, 1e-9);
  assertClose(await volumeOf(BUSH, ["model.units", { system: "in-lbf-s" }]) / BUSH_VOLUME * 25.4 ** 3, 1, 1e-9);
  await rejects((await importBush(BUSH)).execute("model.units", { system: "m-kg-s" }), /before design.import/);
  assertClose(await volumeOf(BUSH.replace(".MILLI.", ".CENTI.")) / BUSH_VOLUME, 1000, 1e-6);
  assertClose(await volumeOf(`\ufeff${BUSH.replaceAll("\n", "\r\n")}`) / BUSH_VOLUME, 1, 1e-9);
});

Deno.test("a damaged STEP file is refused, by its line where it has one", async () => {
  const line = BUSH.split("\n").findIndex((text) => text.includes("CYLINDRICAL_SURFACE")) + 1;
  const noRadius = BUSH.replace(/(CYLINDRICAL_SURFACE\('',#\d+),8\./, "$1,'x'");
  match(await refusal(importBush(noRadius)), new RegExp(`^part.step:${line}: .*Entity #\\d+ is damaged`));
  match(await refusal(importBush(BUSH.split("\n").slice(0, 50).join("\n"))), /^part.step:50: .*cut short/);
  match(await refusal(importBush("solid part\nendsolid")), /not a STEP file/);
  match(
    await refusal(importBush(BUSH.replace(/(CLOSED_SHELL\('',\()#\d+,/, "$1"))),
    /open: face body.f\d+ has no neighbour/,
  );
});

Deno.test("every node of a curved face lies on it, and a name cut into two bodies covers both", async () => {
  const engine = await design([
    ball("s", [0, 0, 0], 2),
    box("upper", [-3, -3, 0.5], [3, 3, 3]),
    box("lower", [-3, -3, -3], [3, 3, -0.5]),
    ["design.subtract", { name: "a", of: ["upper", "s"] }],
    ["design.subtract", { name: "b", of: ["lower", "s"] }],
    ["mesh.tet.generate", { body: "a", size: 2 }],
    ["mesh.tet.generate", { body: "b", size: 2 }],
  ]);
  const positions = select(engine.model, "s.surface")("nodes").map((node) => engine.model.mesh.position(node));
  for (const position of positions) assertClose(norm(position), 2, 1e-12);
  ok(positions.some(([, , z]) => z > 1) && positions.some(([, , z]) => z < -1));
});

const HARD_BODIES: Record<string, Step[]> = {
  "a thin tube": [rod("a", [0, 0, 0], 5, 2), rod("b", [0, 0, 0], 4.85, 2), combine("subtract", "a", "b")],
  "a hole close to a wall": [
    box("a", [-2.03, -4, 0], [6, 4, 2]),
    rod("b", [0, 0, 0], 2, 2),
    combine("subtract", "a", "b"),
  ],
  "a cavity close to a wall": [
    box("a", [-2.05, -4, -4], [4, 4, 4]),
    ball("b", [0, 0, 0], 2),
    combine("subtract", "a", "b"),
  ],
  "a sharp cone": [["design.revolve", { name: "body", profile: [[0, 0], [2, 0], [0, 8]] }]],
  "a cut that passes a pole": [
    ball("a", [0, 0, 0], 3),
    box("b", [0.05, -5, -5], [5, 5, 5]),
    combine("intersect", "a", "b"),
  ],
  "a boss tangent to a wall": [box("a", [0, 0, 0], [8, 8, 4]), rod("b", [6, 4, 1], 2, 5), combine("union", "a", "b")],
};

for (const [name, steps] of Object.entries(HARD_BODIES)) {
  Deno.test(`${name} meshes well at a coarse size`, async () =>
    await assertMeshesWell(await design(steps), { size: 2 }));
}

Deno.test("the mesh does not depend on what the kernel did before", async () => {
  const steps = [ball("a", [0.3, 0.2, 0.1], 3), rod("b", [0.4, 0, -4], 1, 8), box("c", [0, 0, 1], [5, 5, 5])];
  const build = () => design([...steps, combine("subtract", "a", "b", "c")]);
  const coordinates = async () => {
    const engine = await build();
    await assertMeshesWell(engine, { size: 2 });
    return engine.model.mesh.coordinates.slice();
  };
  const first = await coordinates();
  for (let round = 0; round < 3; round++) await Promise.all([build(), importBush(BUSH)]);
  deepEqual(await coordinates(), first);
});

Deno.test("a tool that misses the body, or only stands on it, gets a warning", async () => {
  const { warnings } = await design([
    box("plate", [0, 0, 0], [20, 10, 2]),
    rod("through", [5, 5, 0], 1, 2),
    rod("standing", [10, 5, 2], 1, 2),
    rod("beside", [50, 5, 0], 1, 2),
    combine("subtract", "plate", "through", "standing", "beside"),
  ]);
  equal(warnings.length, 1);
  match(warnings[0], /cut in "plate" by "standing", "beside"\./);
});

Deno.test("bodies meshed one by one get a warning if they touch or overlap", async () => {
  const others: [Step, number][] = [
    [box("b", [10, 2, 2], [20, 7, 7]), 1],
    [box("b", [5, 0, 0], [20, 10, 10]), 1],
    [box("b", [2, 2, 2], [4, 4, 4]), 1],
    [box("b", [-5, -5, -5], [15, 15, 15]), 1],
    [box("b", [10.01, 0, 0], [20, 10, 10]), 0],
  ];
  for (const [other, count] of others) {
    const meshing = ["a", "b"].map((body): Step => ["mesh.tet.generate", { body, size: 10 }]);
    const exporting: Step = ["result.export", { path: "mesh.vtu" }];
    const { warnings } = await design([box("a", [0, 0, 0], [10, 10, 10]), other, ...meshing, exporting]);
    equal(warnings.filter((warning) => /"b" touches or overlaps/.test(warning)).length, count);
  }
});

Deno.test("a solve warns once of bodies that touch, however little, unless they are tied", async () => {
  const tie: Step = ["constraint.tie", { on: "b.x0", to: "a.x1" }];
  const cases: [number, Step[], RegExp][] = [
    [2, [], /^Solids touch[^|]*$/],
    [9.5, [], /^"b" touches or overlaps[^|]*$/],
    [2, [tie], /^$/],
  ];
  for (const [corner, joints, expected] of cases) {
    const { warnings } = await design([
      box("a", [0, 0, 0], [10, 10, 10]),
      box("b", [10, corner, corner], [20, 20, 20]),
      ["mesh.tet.generate", { body: "a", size: 10, type: "tet4" }],
      ["mesh.tet.generate", { body: "b", size: 7, type: "tet4" }],
      ["material.define", { name: "steel", conductivity: 50 }],
      ["section.solid", { on: "all", material: "steel" }],
      ["step.heat", { name: "Warm" }],
      ["constraint.temperature", { on: ["a.x0", "b.x1"], value: "300 + x" }],
      ...joints,
      ["solve.run", {}],
    ]);
    match(warnings.join("|"), expected);
  }
});

Deno.test("a face's point in the wrong unit is told its distance", async () => {
  const engine = await design([box("a", [0, 0, 0], [0.1, 0.02, 0.01]), ["mesh.tet.generate", { body: "a", size: 1 }]]);
  const picking = engine.execute("set.define", { name: "end", on: { face: [100, 10, 5] } });
  match(await refusal(picking), /It is 101 away from both: check its coordinates and units/);
});
