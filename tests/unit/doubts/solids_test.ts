import { match } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import type { Vec3 } from "../../../engine/base/vec3.ts";
import { Engine, memoryFiles } from "../../../engine/mod.ts";
import { block, box, type Entry, STEP } from "../models.ts";
import {
  apart,
  assertQuiet,
  assertWarned,
  brick,
  fix,
  force,
  MODES,
  randomPlacement,
  SOLIDS,
  warningsOf,
} from "./models.ts";

const TYPES = ["hex8", "hex20", "tet4", "tet10", "wedge6", "wedge15"];
const UNMERGED = /pairs? coincide but are separate.*mesh\.merge, or tie them with constraint\.tie.*contact\.pair/;
const MISMATCH = /Solids touch at .* meshes that do not match.*design\.union/;
const OVERLAP = /Solids overlap at .*design\.union/;

async function pair(a: Entry[], b: Entry[], place?: (x: Vec3) => Vec3): Promise<Entry[]> {
  return [...await apart("a", 0, a, place), ...await apart("b", 10_000, b, place), SOLIDS, MODES];
}

const left = (type = "hex8", divisions = [2, 2, 2]) => brick([0, 0, 0], [10, 8, 6], divisions, type);
const right = (type = "hex8", divisions = [2, 2, 2], x = 10) => brick([x, 0, 0], [20, 8, 6], divisions, type);

Deno.test("each fault of two solids is told apart, for any element, place and scale", async () => {
  const random = seededRandom(4);
  for (const [k, type] of TYPES.entries()) {
    const place = randomPlacement(random, [1, 1e-3, 40][k % 3]);
    await assertWarned(await pair(left(type), right(type), place), UNMERGED);
    await assertWarned(await pair(left(type), right(type, [1, 3, 1]), place), MISMATCH);
    await assertWarned(await pair(left(type), right(type, [2, 2, 2], 9), place), OVERLAP);
    await assertWarned(await pair(left(type), right(type, [3, 2, 2], 5), place), OVERLAP);
    await assertQuiet(await pair(left(type), right(type, [2, 2, 2], 10.2), place));
    await assertQuiet([...await pair(left(type), right(type), place), ["mesh.merge"]]);
  }
});

Deno.test("every kind of step warns", async () => {
  const halves = (await pair(left(), right())).slice(0, -1);
  const held = [fix({ where: "x == 0 or x == 20" }), force({ where: "z == 6 and x <= 5" }, [0, 0, -3])];
  await assertWarned([...halves, STEP, ...held], /nodes of 9 pairs .* at \(10, 0, 0\)/);
  await assertWarned([...halves, ["step.explicit", { name: "Hit", duration: 1e-6 }], ...held], UNMERGED);
});

Deno.test("a small gap is told with a tolerance that closes it", async () => {
  const halves = await pair(left(), right("hex8", [2, 2, 2], 10.01));
  const warning = await assertWarned(halves, /nearly coincide, up to 0.01 apart/);
  const tolerance = Number(/"tolerance" of ([\d.]*\d)/.exec(warning)![1]);
  await assertQuiet([...halves, ["mesh.merge", { tolerance }]]);
});

Deno.test("overlaps are found where no node lies in the other solid, and where one solid holds the other", async () => {
  await assertWarned(await pair(brick([0, 9, 1], [50, 11, 3]), brick([7, 0, 0], [9, 50, 4])), OVERLAP);
  await assertWarned(await pair(left("tet4", [4, 4, 4]), brick([4.1, 3.2, 2.3], [4.6, 3.9, 2.8])), OVERLAP);
  await assertWarned(await pair(left(), left()), OVERLAP);
  await assertWarned(await pair(left(), brick([9.5, 7.5, 5.5], [20, 20, 20])), OVERLAP);
  await assertWarned([...await pair(left(), left("tet4")), ["mesh.merge"]], OVERLAP);
});

Deno.test("touching is found where the faces share a strip, and where they share their corners only", async () => {
  await assertWarned(await pair(brick([0, 9, 0], [50, 11, 3]), brick([7, 0, 3], [9, 50, 5])), MISMATCH);
  const hanging = await pair(left("hex8", [1, 1, 1]), right());
  await assertWarned([...hanging, ["mesh.merge"]], MISMATCH);
  const corners = { where: "x == 10 and (y == 0 or y == 8) and (z == 0 or z == 6)" };
  const quadratic = await pair(left("hex20", [1, 1, 1]), right("hex20", [1, 1, 1]));
  await assertWarned([...quadratic, ["mesh.merge", { on: corners }]], /nodes of 4 pairs coincide/);
  await assertQuiet([...await pair(left(), right("tet4")), ["mesh.merge"]]);
});

function sector(name: string, inner: number, outer: number, count: number, type: string, quarter = 0): Entry {
  const directions = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]].slice(quarter);
  const at = (r: number, k: number, z: number) => [r * directions[k][0], r * directions[k][1], z];
  const corners = [0, 7].flatMap((z) => [at(inner, 0, z), at(outer, 0, z), at(outer, 1, z), at(inner, 1, z)]);
  const edges = [[0, 3], [1, 2], [4, 7], [5, 6]].map((between) => ({
    between,
    arc: { center: [0, 0, between[0] < 4 ? 0 : 7] },
  }));
  return block(name, corners, [1, count, 1], type, { edges });
}

Deno.test("curved solids: two meshes of one cylinder touch, a clearance does not, and a thin ring is sound", async () => {
  for (const type of ["hex8", "hex20", "tet10"]) {
    await assertWarned(await pair([sector("s", 10, 14, 7, type)], [sector("s", 14, 19, 9, type)]), MISMATCH);
    await assertQuiet(await pair([sector("s", 10, 14, 7, type)], [sector("s", 14.3, 19, 9, type)]));
    await assertQuiet([...[0, 1, 2, 3].map((k) => sector(`s${k}`, 20, 20.5, 6, type, k)), SOLIDS, MODES]);
  }
});

Deno.test("a seam that equations or couplings join is quiet, in the steps in which they act", async () => {
  const equations = (step?: string): Entry[] =>
    ["ux", "uy", "uz"].flatMap((dof) =>
      [[2, 1], [4, 3], [6, 5], [8, 7]].map(([a, b]): Entry => ["constraint.equation", {
        terms: [{ on: { nodes: [a] }, dof, factor: 1 }, { on: { nodes: [10_000 + b] }, dof, factor: -1 }],
        step,
      }])
    );
  const halves = await pair(left("hex8", [1, 1, 1]), right("hex8", [1, 1, 1]));
  await assertQuiet([...halves, ...equations()]);
  const other: Entry = ["step.modal", { name: "Apart", modes: 1 }];
  await assertWarned([...halves, other, ...equations("Modes")], /That is so in step "Apart"/);

  const side = (part: string, x: number) => ({ intersect: [part, { where: `x == ${x}` }] });
  const couplings = (a: object, b: object): Entry[] => [
    ["mesh.nodes", { nodes: [[99_999, 10, 4, 20]] }],
    ["constraint.coupling", { name: "one", on: a, node: 99_999, kind: "kinematic" }],
    ["constraint.coupling", { name: "two", on: b, node: 99_999, kind: "distributing" }],
  ];
  const mismatched = await pair(left(), right("hex8", [1, 3, 3]));
  await assertQuiet([...mismatched, ...couplings(side("a", 10), side("b", 10))]);
  await assertWarned([...mismatched, ...couplings(side("a", 0), side("b", 20))], MISMATCH);
});

Deno.test("an element listed twice is named, whatever the order of its nodes", async () => {
  const bar = block("b", box([0, 0, 0], [30, 8, 6]), [1, 1, 1]);
  const again: Entry = ["mesh.elements", { type: "hex8i", elements: [[7, 2, 4, 3, 1, 6, 8, 7, 5]] }];
  await assertWarned([bar, again, SOLIDS, MODES], /element 7 \(hex8i\) .* duplicate of element 1,.*List each/);
});

Deno.test("a deck's duplicate is told with its line", async () => {
  const deck = `*NODE\n1,0,0,0\n2,4,0,0\n3,0,5,0\n4,0,0,6\n*ELEMENT,TYPE=C3D4,ELSET=all\n1,1,2,3,4\n2,2,3,1,4
*MATERIAL,NAME=m\n*ELASTIC\n70000,0.3\n*SOLID SECTION,ELSET=all,MATERIAL=m\n*BOUNDARY\n1,1,3\n2,1,3\n3,1,3
*STEP\n*STATIC\n*CLOAD\n4,3,2\n*END STEP`.replaceAll("=all", "=tets");
  const engine = new Engine({ files: memoryFiles({ "a.inp": deck }) });
  await engine.runPath("a.inp");
  match(engine.warnings.join(), /element 2 \(tet4\) .*\(a\.inp:8\) is a duplicate/);
});

Deno.test("a point mass on a node of its own is found beside the mesh's node", async () => {
  const mass: Entry[] = [["mesh.nodes", { nodes: [[500, 10, 8, 6]] }], ["mass.point", {
    on: { nodes: [500] },
    mass: 1e-6,
  }]];
  const warnings = await warningsOf([...left(), ...mass, SOLIDS, MODES]);
  match(warnings[0], /1 pair coincide.*node 500/);
  await assertQuiet([...left(), ...mass, ["mesh.merge"], SOLIDS, MODES]);
});
