import { equal, match, ok } from "node:assert/strict";
import type { Vec3 } from "../../../engine/base/vec3.ts";
import type { Boundary } from "../../../engine/geometry/boundary.ts";
import { IDENTITY } from "../../../engine/geometry/forms/transform.ts";
import { placementAlong } from "../../../engine/geometry/placement.ts";
import { combine, makeBox, makeCylinder } from "../../../engine/geometry/kernel/mod.ts";
import { assertClose } from "../../unit/assert_close.ts";
import { fusionWarning, imported } from "../../unit/geometry/imported.ts";
import { asSplines } from "../../unit/geometry/restyle.ts";
import { boxBoundary, MILLIMETRE, StepWriter } from "../../unit/geometry/step_writer.ts";

function assemblyOf(parts: Record<string, Boundary>, tolerance = 1e-7, toleranceUnit = MILLIMETRE) {
  const writer = new StepWriter();
  const context = writer.context(undefined, tolerance, writer.add(toleranceUnit));
  const whole = writer.product("whole", [], context);
  for (const [name, part] of Object.entries(parts)) {
    writer.use(whole, writer.product(name, writer.solids(part), context), whole.origin);
  }
  return writer.text();
}

const cubeAt = (x: number) => boxBoundary([x, 2, 3], [x + 10, 12, 13]);

async function partsOfMesh({ engine, volume }: Awaited<ReturnType<typeof imported>>) {
  await engine.execute("mesh.tet.generate", { body: "p", type: "tet4", size: Math.cbrt(volume) / 2 });
  return (await engine.execute("mesh.check")).parts;
}

Deno.test("solids are bonded across a gap within the file's tolerance, and the message lists them", async () => {
  const parts = { left: cubeAt(1), far: cubeAt(40), right: cubeAt(11.001) };
  const metre = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.))";
  for (const text of [assemblyOf(parts, 0.01), assemblyOf(parts, 1e-5, metre)]) {
    const body = await imported(text);
    equal(body.warnings.join(), "");
    equal(await partsOfMesh(body), 2);
    match(
      body.engine.warnings[0],
      /bonded, as they touch to within 0.01 mm: "left" \(p.f0 to f5\) \+ "right" \(p.f12 to f17\)\./,
    );
    match(body.engine.warnings[0], /stay apart: "far" \(p.f6 to f11\)\. To keep/);
  }
});

Deno.test("the model's units have no say in what is bonded", async () => {
  for (const [tolerance, count] of [[1e-7, 2], [1e-4, 1]]) {
    for (const system of ["mm-t-s", "m-kg-s", "in-lbf-s"]) {
      const body = await imported(assemblyOf({ left: cubeAt(1), right: cubeAt(11.00005) }, tolerance), { system });
      equal(body.faces.length, count === 1 ? 10 : 12);
      equal((await fusionWarning(body.engine)).includes("are bonded"), count === 1);
    }
  }
});

Deno.test("only solids that come near each other reach the kernel", async () => {
  const { activities } = await imported(assemblyOf({ a: cubeAt(1), b: cubeAt(30), c: cubeAt(11), d: cubeAt(40.01) }));
  equal(activities.filter((activity) => activity.startsWith("bonding")).join(), "bonding 2 solids");
});

Deno.test("a solid inside another adds nothing, and overlapping ones count their common part once", async () => {
  const { volume, engine } = await imported(
    assemblyOf({ a: cubeAt(1), core: boxBoundary([2, 4, 5], [4, 6, 7]), b: cubeAt(7) }),
  );
  assertClose(volume, 1600, 1e-9);
  match(await fusionWarning(engine), /"a" \(p.f0 to f5\) \+ "b" .* inside others, and add nothing: "core"/);
});

Deno.test("a pin that is written as splines is bonded to its bore, and a loose one is not", async () => {
  const pin = (name: string, base: Vec3, radius: number) =>
    makeCylinder(name, placementAlong(base, [0, 0, 1]), radius, 20);
  const plate = await combine("subtract", [
    { name: "plate", body: await makeBox("plate", [0, 0, 0], [40, 20, 8]) },
    { name: "a", body: await pin("a", [10, 10, -5], 4) },
    { name: "b", body: await pin("b", [30, 10, -5], 4) },
  ]);
  const parts = { plate, tight: await pin("tight", [10, 10, -5], 4), loose: await pin("loose", [30, 10, -5], 3.9) };
  const splines = Object.entries(parts).map(([name, { boundary }]) => [name, asSplines(boundary, IDENTITY)]);
  const { volume, engine, faces } = await imported(assemblyOf(Object.fromEntries(splines)));
  assertClose(volume, 6400 + Math.PI * (16 * (20 - 16) + 3.9 ** 2 * 20), 1e-6);
  match(await fusionWarning(engine), /"plate" \(p.f0 to f7\) \+ "tight" .* stay apart: "loose"/);
  ok(faces.every(({ type }) => type === "plane" || type === "cylinder"));
});

Deno.test("only a command that takes the parts as one warns of it", async () => {
  const { engine } = await imported(assemblyOf({ left: cubeAt(1), right: cubeAt(11) }));
  const count = () => engine.warnings.filter((warning) => warning.includes("taken as one body")).length;
  await engine.execute("design.box", { name: "half", min: [0, 0, 0], max: [30, 7, 30] });
  await engine.execute("design.intersect", { name: "cut", of: ["half", "p"] });
  await engine.execute("mesh.tet.generate", { body: "p", join: "bonded", type: "tet4", size: 10 });
  equal(engine.warnings.join(), "");
  await engine.execute("design.union", { name: "all", of: ["half", "p"] });
  equal(count(), 1);
  await engine.execute("design.subtract", { name: "mould", of: ["half", "p"] });
  equal(count(), 2);
});
