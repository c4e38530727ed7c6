import { deepEqual, equal, match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { cubeSample, LAYOUTS, mshText, type Sample, writeMsh } from "../gmsh_samples.ts";
import { Bench, importMesh, loadCube, pullMesh, refusal } from "../importing.ts";

const ROUNDING = 1e-15;

function changed(change: (sample: Sample) => void): Sample {
  const sample = cubeSample();
  change(sample);
  return sample;
}

Deno.test("every layout of .msh gives the same mesh and the same answer", async () => {
  for (const layout of LAYOUTS) {
    const [, output] = await importMesh(writeMsh(cubeSample(), layout));
    deepEqual(output, { nodes: 8, elements: 1, types: { hex8: 1 }, sets: ["body", "base", "top"] });
    assertClose(await (await pullMesh(writeMsh(cubeSample(), layout))).rise(), 0.001, ROUNDING);
  }
});

Deno.test("a pressure pushes into the solid, whichever way the file turns its face", async () => {
  for (const layout of LAYOUTS) {
    const [bench] = await importMesh(writeMsh(
      changed(({ entities: [, top] }) => {
        top.elements = [[2, 8, 7, 6, 5]];
        top.groups = [-3];
      }),
      layout,
    ));
    await loadCube(bench, "base", "load.pressure", { on: "top", value: 1 });
    assertClose(await bench.rise(), -0.001, ROUNDING);
  }
});

Deno.test("groups of lines and points name edges and nodes, and unnamed groups are named by their number", async () => {
  const [bench, { sets }] = await importMesh(mshText(changed(({ entities, names }) => {
    entities.push({ dimension: 1, type: 1, groups: [7], elements: [[4, 5, 6], [5, 7, 8]] });
    entities.push({ dimension: 0, type: 15, groups: [7], elements: [[6, 7]] });
    names.push([1, 7, "rails"]);
  })));
  deepEqual(sets, ["body", "base", "top", "rails", "PhysicalPoint7"]);
  // The four nodes also close two other edges and a face, which the group does not hold.
  await loadCube(bench, "base", "load.line", { on: "rails", value: [0, 0, 0.5] });
  assertClose(await bench.rise(), 0.001, ROUNDING);
  deepEqual((await bench.run("solve.field", { field: "displacement", on: "PhysicalPoint7" })).ids, [7]);
});

Deno.test("lines are beams where there are no solids, or where their group leaves the solids", async () => {
  const strut = changed(({ nodes, entities }) => {
    nodes.push([9, 0, 0, 2]);
    entities.push({ dimension: 1, type: 1, groups: [4], elements: [[4, 5, 9]] });
  });
  deepEqual((await importMesh(mshText(strut)))[1].types, { hex8: 1, beam2: 1 });
  deepEqual((await importMesh(mshText({ ...strut, entities: strut.entities.slice(3) })))[1].types, { beam2: 1 });
  strut.entities[3].groups = [];
  const [bench, { types }] = await importMesh(mshText(strut));
  deepEqual(types, { hex8: 1 });
  match(bench.warnings, /mesh.msh:\d+: Left out: 1 line or surface element in no group .* element 4/);
});

Deno.test("types and unit change the elements and the scale", async () => {
  const [bench] = await importMesh(mshText(cubeSample()), { types: { hex8: "hex8i", hex20: "hex20r" } });
  equal(bench.engine.model.mesh.typeOf(0).name, "hex8i");
  match(bench.warnings, /no "hex20"/);
  match(await refusal(importMesh(mshText(cubeSample()), { types: { hex8: "tet4" } })), /"tet4" is not known/);
  match(await refusal(importMesh(mshText(cubeSample()), { unit: "m" })), /model.units/);
  const scaled = new Bench({ "a": mshText(cubeSample()) });
  await scaled.run("model.units", { system: "mm-t-s" });
  await scaled.run("mesh.import", { path: "a", unit: "in" });
  assertAllClose(scaled.engine.model.mesh.position(6), [25.4, 25.4, 25.4], 0);
});

Deno.test("an import that fails adds nothing", async () => {
  const bench = new Bench({ "a": mshText({ ...cubeSample(), names: [] }) });
  await bench.run("mesh.nodes", { nodes: [[11, 0, 0, 0], [12, 1, 0, 0]] });
  await bench.run("mesh.elements", { type: "beam2", elements: [[3, 11, 12]] });
  match(await refusal(bench.run("mesh.import", { path: "a" })), /element id 3 is used twice/);
  equal(bench.engine.model.mesh.nodeCount, 2);
  equal(bench.engine.model.sets.size, 0);
});

Deno.test("a mesh as editors leave it reads as the clean one does", async () => {
  for (const version of ["2.2", "4.1"] as const) {
    const clean = mshText(cubeSample(), version);
    for (
      const text of [
        `\ufeff${clean}`,
        clean.replaceAll("\n", "\r"),
        clean.replaceAll("\n", " \n\n"),
        clean.replaceAll(" ", "\t"),
        clean.trimEnd(),
        `$Comments\nby hand, for $5\n$EndComments\n${clean}$NodeData\n1\n"$Nodes"\n$EndNodeData\n`,
      ]
    ) assertClose(await (await pullMesh(text)).rise(), 0.001, ROUNDING);
  }
});

Deno.test("a group named all, or one with no elements, is told of", async () => {
  const [bench, { sets }] = await importMesh(mshText(changed(({ names }) => {
    names[1][2] = "all";
    names.push([2, 9, "lost"]);
  })));
  deepEqual(sets, ["body", "ALL", "top"]);
  match(bench.warnings, /"all" is named "ALL"[^]*"lost" has no elements/);
  equal((await bench.run("set.define", { name: "copy", on: "ALL" })).nodes, 4);
});

Deno.test("what a mesh cannot give is refused, with the Gmsh option that avoids it", async () => {
  const cases: [(sample: Sample) => void, RegExp][] = [
    [({ entities }) => entities[2].type = 12, /27-node hexahedron.*Mesh.SecondOrderIncomplete = 1/],
    [({ entities }) => entities[2].type = 13, /18-node wedge.*Mesh.SecondOrderIncomplete = 1/],
    [({ entities }) => entities[2].type = 7, /pyramid.*Recombine/],
    [({ entities }) => entities[2].type = 29, /type 29.*Mesh.ElementOrder = 2/],

    [({ entities }) => entities[1].elements[0][1] = 1, /Element 2 of "top" is not a face of any solid/],
    [({ entities }) => entities[2].elements[0][8] = 9, /Element 3 has node 9, which the file does not list/],
    [({ nodes }) => nodes[7][0] = 1, /node id 1 is used twice/],
    [({ nodes }) => nodes[7][1] = NaN, /a number/],
  ];
  for (const [change, expected] of cases) {
    for (const layout of LAYOUTS) {
      const message = await refusal(importMesh(writeMsh(changed(change), layout)));
      match(message, expected);
      match(message, layout.binary ? /^mesh.msh: / : /^mesh.msh:\d+: /);
    }
  }
});

Deno.test("a fault in a text mesh is placed at its line", async () => {
  const clean = mshText(cubeSample(), "2.2");
  const cases: [string, string, RegExp][] = [
    ["3 1 1 0\n", "3 1 1\n", /^mesh.msh:14: .*Expected a number, but found the end of the line/],
    ["3 1 1 0\n", "3 1 1,5 0\n", /^mesh.msh:14: .*"1,5"/],
    ["3 1 1 0\n", "3 1 1 0 0\n", /^mesh.msh:14: .*Expected the end of the line/],
    ["$Nodes\n8", "$Nodes\n7", /^mesh.msh:19: .*Expected \$EndNodes/],
    ["$Nodes\n8", "$Nodes\n999999999999", /^mesh.msh:20: .*"\$EndNodes"/],
    ["$Elements\n", "", /^mesh.msh:25: .*not opened/],
    ["2.2 0 8", "4 0 8", /^mesh.msh:2: .*version is "4".*-format msh41/],
  ];
  for (const [from, to, expected] of cases) match(await refusal(importMesh(clean.replace(from, to))), expected);
  match(await refusal(importMesh("ISO-10303-21;\nHEADER;\n")), /neither.*design.import/);
});

Deno.test("faces with no solids are surface elements, whose lines are edges unless their group leaves them", async () => {
  const sample = changed(({ entities, names }) => {
    entities.pop();
    entities.push({ dimension: 1, type: 1, groups: [7], elements: [[4, 5, 6]] });
    entities.push({ dimension: 1, type: 1, groups: [8], elements: [[5, 1, 5]] });
    entities.push({ dimension: 1, type: 1, groups: [], elements: [[6, 2, 6]] });
    names.push([1, 7, "rail"], [1, 8, "post"]);
  });
  for (const layout of LAYOUTS) {
    const [bench, { types }] = await importMesh(writeMsh(sample, layout));
    deepEqual(types, { quad4: 2, beam2: 1 });
    const counts = (name: string) =>
      (["edges", "elements"] as const).map((kind) => bench.engine.model.sets.get(name)(kind).length);
    deepEqual([counts("top"), counts("rail"), counts("post")], [[4, 1], [1, 0], [1, 1]]);
    match(bench.warnings, /Left out: 1 line element in no group .* element 6/);
  }
});
