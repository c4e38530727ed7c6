// The parts of bodies whose solids do not touch, which need no CAD kernel.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { Engine } from "../../../engine/mod.ts";
import { assertClose } from "../assert_close.ts";
import { imported } from "./imported.ts";
import { boxBoundary, StepWriter } from "./step_writer.ts";

/** A base, and four pegs above it. */
async function pegboard() {
  const writer = new StepWriter();
  const context = writer.context();
  const whole = writer.product("board", [], context);
  writer.use(whole, writer.product("base", writer.solids(boxBoundary([0, 0, 0], [40, 10, 6])), context), whole.origin);
  const peg = writer.product("peg", writer.solids(boxBoundary([0, 0, 0], [4, 5, 6])), context);
  for (const x of [1, 11, 21, 31]) writer.use(whole, peg, writer.placement([x, 2, 9]));
  return (await imported(writer.text())).engine;
}

const COARSE = { body: "p", type: "tet4", size: 8 } as const;

async function count(engine: Engine, on: unknown, name = JSON.stringify(on)) {
  return (await engine.execute("set.define", { name, on } as never)).elements;
}

for (const join of [undefined, "bonded", "separate"] as const) {
  Deno.test(`parts that are apart are selected by name and by point, with the join ${join}`, async () => {
    const engine = await pegboard();
    const { elements } = await engine.execute("mesh.tet.generate", { ...COARSE, ...join && { join } });
    const pegs = await count(engine, "p.peg");
    equal(pegs + await count(engine, "p.base"), elements);
    equal(await count(engine, [1, 2, 3, 4].map((k) => `p.peg.${k}`)), pegs);
    equal(await count(engine, { intersect: ["p.peg.3", { solid: [22, 3, 10] }] }), await count(engine, "p.peg.3"));
    await rejects(count(engine, { solid: [8, 3, 12] }), /lies in no solid/);
    await rejects(count(engine, "p.bass"), /"p\.base"/);
  });
}

Deno.test("without a join, a set may still take a part's name", async () => {
  const engine = await pegboard();
  const { elements } = await engine.execute("mesh.tet.generate", COARSE);
  await count(engine, "p", "p.base");
  equal(await count(engine, "p.base"), elements);
});

Deno.test("a size on a part refines that part alone", async () => {
  const plain = await pegboard();
  await plain.execute("mesh.tet.generate", { ...COARSE, join: "separate" });
  for (const on of ["p.peg.2", { solid: [12, 3, 10] as [number, number, number] }]) {
    const engine = await pegboard();
    await engine.execute("mesh.tet.generate", { ...COARSE, sizes: [{ on, size: 1.5 }] });
    ok(await count(engine, "p.peg.2") > 10 * await count(engine, "p.peg.1"));
    equal(await count(engine, "p.base"), await count(plain, "p.base", `base ${typeof on}`));
  }
});

Deno.test("sizes that pick nothing are refused", async () => {
  const engine = await pegboard();
  const sized = (on: unknown) =>
    engine.execute("mesh.tet.generate", { ...COARSE, join: "separate", sizes: [{ on, size: 2 }] } as never);
  await rejects(sized("p.bass"), /"p\.base"/);
  await rejects(sized({ solid: [8, 3, 12] }), /lies in no solid/);
  await rejects(sized({ at: [200, 3, 12] }), /misses the body/);
  await rejects(sized({ intersect: ["p.base", "p.f1"] }), /one part and one/);
});

Deno.test("the parts that nothing holds are named", async () => {
  const engine = await pegboard();
  await engine.execute("mesh.tet.generate", COARSE);
  await engine.execute("material.define", { name: "steel", elastic: { E: 210000, nu: 0.3 } });
  await engine.execute("section.solid", { on: "p", material: "steel" });
  await engine.execute("step.static", { name: "Load" });
  await engine.execute("constraint.fix", { on: "p.f0" });
  await engine.execute("load.pressure", { on: "p.f1", value: 3 });
  await rejects(engine.execute("solve.run"), ({ message }: Error) => {
    match(message, /The part "p\.peg\.1" is free to translate.*So are 1 more part, with "p\.peg\.\d"/);
    return !message.includes("p.base");
  });
});

Deno.test("the solids of a polyhedron are parts, each with its own cavities", async () => {
  const quads = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
  const halves = [9, 6, 3];
  const vertices = halves.flatMap((h) => boxBoundary([-h, -h, -h], [h, h, h]).vertices);
  const faces = halves.flatMap((_, k) => quads.map((quad) => quad.map((corner) => 8 * k + corner)));
  const engine = new Engine();
  await engine.execute("design.polyhedron", { name: "p", vertices, faces });
  const { parts } = await engine.execute("design.inspect", { body: "p" });
  deepEqual(parts!.map(({ name, floats }) => [name, floats]), [["p.solid.1", true], ["p.solid.2", true]]);
  assertClose(parts![0].volume, 18 ** 3 - 12 ** 3, 1e-6);
  const { elements } = await engine.execute("mesh.tet.generate", { ...COARSE, join: "bonded" });
  equal(await count(engine, { solid: [1, 2, 0.5] }) + await count(engine, "p.solid.1"), elements);
});
