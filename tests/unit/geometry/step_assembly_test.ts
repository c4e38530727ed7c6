// No solids touch here, so the CAD kernel is not needed, and these tests could not load it.
import { deepEqual, equal, match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { fusionWarning, imported, refusalOf } from "./imported.ts";
import { boxBoundary, type Product, stepOf, StepWriter } from "./step_writer.ts";

const BRICK = boxBoundary([1, 0, 0], [3, 4, 6]);
/** The centroid of each solid, from those of its two faces across x. */
const centres = ({ faces }: Awaited<ReturnType<typeof imported>>) =>
  faces.flatMap(({ center }, i) => i % 6 === 0 ? center.map((x, k) => (x + faces[i + 1].center[k]) / 2) : []);

for (const isAssemblyFirst of [false, true]) {
  Deno.test(`nested placements compose${isAssemblyFirst ? ", with the assembly's shape written first" : ""}`, async () => {
    const writer = new StepWriter();
    const whole = writer.product("whole", []);
    const pair = writer.product("pair", []);
    const brick = writer.product("Tr\\X2\\00E4\\X0\\ger", writer.solids(BRICK));
    writer.use(pair, brick, writer.placement([10, 0, 0]), isAssemblyFirst);
    writer.use(pair, brick, writer.placement([0, 20, 0], [0, 0, 1], [0, 1, 0]), isAssemblyFirst);
    writer.use(whole, pair, writer.placement([0, 0, 100], [1, 0, 0], [0, 1, 0]), isAssemblyFirst);
    const body = await imported(writer.text());
    assertAllClose(centres(body), [3, 12, 102, 3, -2, 122], 1e-12);
    equal(body.warnings.length, 0);
    match(
      await fusionWarning(body.engine),
      /2 solids.* stay apart: "Träger" \(p.f0 to f5\), "Träger" \(p.f6 to f11\)\. To keep/,
    );
  });
}

Deno.test("a mapped item places a shape, and an operator may scale and mirror it", async () => {
  const writer = new StepWriter();
  const context = writer.context();
  const shape = writer.add(`ADVANCED_BREP_SHAPE_REPRESENTATION('',(${writer.solids(BRICK)}),${context})`);
  const map = writer.add(`REPRESENTATION_MAP(${writer.placement([1, 0, 0])},${shape})`);
  const axes = `$,${writer.direction([0, -1, 0])},${writer.point([50, 0, 0])},2.,$`;
  const targets = [writer.placement([20, 0, 0]), writer.add(`CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',${axes})`)];
  writer.product("whole", targets.map((target) => writer.add(`MAPPED_ITEM('',${map},${target})`)), context);
  const body = await imported(writer.text());
  assertAllClose([body.volume, ...centres(body)], [9 * 48, 21, 2, 3, 52, -4, 6], 1e-11);
});

Deno.test("a solid is found through a linked representation, or with no product at all", async () => {
  for (const hasProduct of [true, false]) {
    const writer = new StepWriter();
    const shape = writer.add(`ADVANCED_BREP_SHAPE_REPRESENTATION('',(${writer.solids(BRICK)}),${writer.context()})`);
    if (hasProduct) writer.add(`SHAPE_REPRESENTATION_RELATIONSHIP('','',${shape},${writer.product("part", []).shape})`);
    const { volume, warnings } = await imported(writer.text());
    assertClose(volume, 48, 1e-12);
    deepEqual(warnings, []);
  }
});

Deno.test("whatever is left out of the body gets a warning", async () => {
  const writer = new StepWriter();
  const sheet = writer.add(`OPEN_SHELL('',(${writer.faces(boxBoundary([7, 7, 7], [9, 9, 9])).slice(0, 2)}))`);
  const items = [`SHELL_BASED_SURFACE_MODEL('',(${sheet}))`, "TESSELLATED_SOLID('',(),$)"].map((text) =>
    writer.add(text)
  );
  const whole = writer.product("whole", [...writer.solids(BRICK), ...items]);
  writer.use(whole, writer.product("glue", []), writer.placement([0, 0, 9]));
  const [unused] = writer.solids(BRICK);
  const { volume, warnings } = await imported(writer.text());
  assertClose(volume, 48, 1e-12);
  for (
    const part of ["2 faces that no solid", "TESSELLATED_SOLID", `"glue" has no solid`, `solid ${unused}, which no`]
  ) {
    equal(warnings.filter((warning) => warning.includes(part)).length, 1, part);
  }
});

/** An assembly that uses a part of another file twice. */
function assemblyOf(name: string) {
  const writer = new StepWriter();
  const whole = writer.product("whole", []);
  const part = writer.product("bolt", []);
  const document = writer.add(`DOCUMENT_FILE('${name}','',$,${writer.add("DOCUMENT_TYPE('')")},'',$)`);
  writer.add(`APPLIED_DOCUMENT_REFERENCE(${document},'',(${part.definition}))`);
  for (const x of [10, 20]) writer.use(whole, part, writer.placement([x, 0, 0]));
  return writer.text();
}

Deno.test("a part that is kept in another file is read from beside the assembly", async () => {
  const places = {
    "bolt.stp": "cad/bolt.stp",
    "C:\\\\Work\\\\BOLT.STP": "cad/bolt.stp",
    "parts/bolt.stp": "cad/parts/bolt.stp",
  };
  for (const [name, path] of Object.entries(places)) {
    const body = await imported(assemblyOf(name), { beside: { [path]: stepOf(BRICK) } });
    assertAllClose(centres(body), [12, 2, 3, 22, 2, 3], 1e-12);
  }
});

Deno.test("a part's file that is absent, elsewhere, damaged or circular is refused by name", async () => {
  match(
    await refusalOf(assemblyOf("bolt.stp")),
    /^cad\/part.step:\d+: .*"bolt" is kept in "bolt.stp", which is not beside/,
  );
  match(await refusalOf(assemblyOf("../bolt.stp"), { beside: { "bolt.stp": stepOf(BRICK) } }), /not beside/);
  const cut = stepOf(BRICK).slice(0, 900);
  match(
    await refusalOf(assemblyOf("bolt.stp"), { beside: { "cad/bolt.stp": cut } }),
    /^cad\/bolt.stp:\d+: .*cut short/,
  );
  match(await refusalOf(assemblyOf("part.step")), /leads back to this file/);
  match(await refusalOf(assemblyOf("bolt.CATPart")), /"bolt" is kept in "bolt.CATPart", which is not a STEP file/);
});

Deno.test("an assembly that holds itself, or doubles without end, is refused", async () => {
  const chain = (length: number, link: (writer: StepWriter, products: Product[]) => void) => {
    const writer = new StepWriter();
    const last = writer.product("brick", writer.solids(BRICK));
    link(writer, [...Array.from({ length }, () => writer.product("group", [])), last]);
    return writer.text();
  };
  const use = (writer: StepWriter, assembly: Product, part: Product) => writer.use(assembly, part, assembly.origin);
  const circular = chain(1, (writer, [a, b]) => [use(writer, a, b), use(writer, b, a)]);
  match(await refusalOf(circular), /holds itself/);
  const doubling = chain(
    40,
    (writer, all) => all.slice(1).forEach((part, i) => [0, 1].map(() => use(writer, all[i], part))),
  );
  match(await refusalOf(doubling), /over the limit of 100,000 parts/);
});
