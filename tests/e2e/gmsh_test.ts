// Meshes that Gmsh itself writes, in each of its formats.
import { deepEqual, equal, match } from "node:assert/strict";
import { join } from "node:path";
import { cellOf, faceNormal } from "../../engine/model/integration.ts";
import { assertClose } from "../unit/assert_close.ts";
import { importMesh, loadCube, refusal } from "../unit/formats/importing.ts";
import { inScratchFolder, onPath, testsWith } from "./programs.ts";

const [gmsh] = onPath("gmsh");
const test = testsWith(gmsh, "Gmsh (gmsh)");

const FORMATS = ["msh22", "msh22 -bin", "msh41", "msh41 -bin", "inp"].map((format) => `-format ${format}`);
const QUADRATIC = "-order 2 -setnumber Mesh.SecondOrderIncomplete 1";

/** The unit cube, swept from its base. */
function cube(cells: "tet" | "wedge" | "hex"): string {
  return `Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1, 1, 0}; Point(4) = {0, 1, 0};
    Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
    Curve Loop(1) = {1:4}; Plane Surface(1) = {1}; Transfinite Curve{1:4} = 3; Transfinite Surface{1};
    ${cells === "hex" ? "Recombine Surface{1};" : ""}
    swept[] = Extrude {0, 0, 1} { Surface{1}; ${cells === "tet" ? "" : "Layers{2}; Recombine;"} };\n`;
}

/** The body is in two groups, one group number serves two dimensions, and the top is reversed. */
const GROUPS = `Physical Volume("body", 1) = {swept[1]}; Physical Volume(2) = {swept[1]};
  Physical Surface("base", 1) = {1}; Physical Surface("top") = {-swept[0]}; Physical Curve("rim") = {1:4};\n`;

function meshed(script: string, options: string): Promise<Uint8Array> {
  return inScratchFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "in.geo"), script);
    const args = ["-3", "in.geo", ...options.split(" ").filter(Boolean), "-o", "out.msh", "-v", "1"];
    const { code, stderr } = await new Deno.Command(gmsh, { args, cwd }).output();
    equal(code, 0, new TextDecoder().decode(stderr));
    return await Deno.readFile(join(cwd, "out.msh"));
  });
}

async function assertPulls(script: string, options: string, type: string): Promise<void> {
  const [bench, { types }] = await importMesh(await meshed(script, options));
  deepEqual(Object.keys(types), [type]);
  await loadCube(bench, "base", "load.pressure", { on: "top", value: -1 });
  assertClose(await bench.rise(), 0.001, 1e-14, `${type} ${options}`);
  assertClose((await bench.run("mesh.check")).volume, 1, 1e-12);
  equal((await bench.run("load.line", { on: "rim", value: [0, 0, 1] })).edges, 8);
  equal(bench.warnings, "");
}

for (const [cells, linear, quadratic] of [["tet", 4, 10], ["wedge", 6, 15], ["hex", 8, 20]] as const) {
  test(`Gmsh's ${cells} meshes carry a uniform stress, in every format and order`, async () => {
    for (const format of FORMATS) {
      await assertPulls(cube(cells) + GROUPS, format, `${cells}${linear}`);
      await assertPulls(cube(cells) + GROUPS, `${format} ${QUADRATIC}`, `${cells}${quadratic}`);
    }
  });
}

test("Gmsh's partitions, parametric coordinates, sparse tags and node sets are taken", async () => {
  const tags = "-setnumber Mesh.FirstNodeTag 500 -setnumber Mesh.FirstElementTag 70000";
  for (const format of FORMATS.slice(0, 4)) {
    for (const options of ["-part 3 -part_ghosts", "-save_parametric", tags]) {
      await assertPulls(cube("tet") + GROUPS, `${format} ${options}`, "tet4");
    }
  }
  await assertPulls(cube("tet") + GROUPS, "-format msh41 -save_all", "tet4");
  await assertPulls(cube("tet") + GROUPS, "-format inp -setnumber Mesh.SaveGroupsOfNodes 1", "tet4");
});

test("a Gmsh mesh with no groups gives its solids, and leaves its construction lines out aloud", async () => {
  for (const format of FORMATS) {
    const [bench, { types }] = await importMesh(
      await meshed(`${cube("hex")}Point(99) = {2, 2, 2}; Line(99) = {1, 99};\n`, format),
    );
    deepEqual(types, { hex8: 8 });
    match(bench.warnings, /Left out/);
    await loadCube(bench, { where: "z == 0" }, "load.pressure", { on: { where: "z == 1" }, value: -1 });
    assertClose(await bench.rise(), 0.001, 1e-14, format);
  }
});

test("what Gmsh writes and we lack is refused with the option that avoids it", async () => {
  for (const format of ["-format msh22", "-format msh41 -bin", "-format inp"]) {
    const refused = async (script: string, options = "") =>
      refusal(importMesh(await meshed(script, `${format} ${options}`)));
    match(await refused(cube("hex") + GROUPS, "-order 2"), /SecondOrderIncomplete/);
    match(await refused(cube("wedge") + GROUPS, "-order 2"), /SecondOrderIncomplete/);

    if (!format.endsWith("inp")) match(await refused(`${cube("tet")}Recombine Surface{1};\n`), /pyramid/);
  }
  match(await refusal(importMesh(await meshed(cube("tet"), "-order 3"))), /Mesh.ElementOrder = 2/);
  match(await refusal(importMesh(await meshed(cube("tet"), "-format msh40"))), /-format msh41/);
});

test("Gmsh's faces alone are surface elements, turned over where their group is reversed", async () => {
  const types = { tri3: "", tri6: "-order 2", quad4: "", quad8: QUADRATIC, quad9: "-order 2" };
  for (const format of FORMATS.slice(0, 4)) {
    for (const [type, options] of Object.entries(types)) {
      const groups = `Physical Surface("base") = {-1}; Physical Curve("rim") = {1:4};\n`;
      const [bench, output] = await importMesh(
        await meshed(cube(type[0] === "q" ? "hex" : "tet") + groups, `${format} ${options}`),
      );
      const { mesh, sets } = bench.engine.model;
      const { area, inverted } = await bench.run("mesh.check");
      deepEqual([Object.keys(output.types), sets.get("rim")("edges").length, inverted], [[type], 8, 0]);
      assertClose(area, 1, 1e-12);
      assertClose(faceNormal(mesh, cellOf(mesh, "elements", 0))[2], -1, 1e-12, format);
      // Version 2.2 does not list the geometry.
      if (format.includes("41")) match(bench.warnings, /Physical Volume/);
    }
  }
});
