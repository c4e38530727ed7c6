import { deepEqual, equal, match, ok } from "node:assert/strict";
import { memoryFiles } from "../../../engine/mod.ts";
import { parseLevels, refinedParams } from "../../../engine/study/levels.ts";
import { causeAt } from "../../../engine/study/singular_causes.ts";
import { runStudy, type Study } from "../../../engine/study/study.ts";
import { describeStudy } from "../../../engine/study/summary.ts";
import { assertClose } from "../assert_close.ts";
import { beams, E, fix, force, line, STEEL } from "../doubts/models.ts";
import { across, mirror, patch, planes, pressure, rectangle, shells } from "../doubts/surface_models.ts";
import { engineWith, type Entry, SOLVE, STEP } from "../models.ts";

function study(levels: string, entries: Entry[]): Promise<Study> {
  const recipe = [["param.set", { n: 1 }], STEEL, ...entries, SOLVE].map(([command, params]) => ({ command, params }));
  return runStudy("r.json", parseLevels(levels), 0.01, { files: memoryFiles({ "r.json": JSON.stringify(recipe) }) });
}

const result = ({ results }: Study, name: string) => results.find((result) => result.name.endsWith(name))!;
const SQUARE = rectangle(0, 0, 100, 100);
const HINGES = ["p.i0", "p.i1", "p.j0", "p.j1"].map((side) => fix(side, ["uz"]));
const HELD = [
  ...HINGES,
  fix("p.i0", ["ux", "rx"]),
  fix("p.i1", ["rx"]),
  fix("p.j0", ["ry"]),
  fix("p.j1", ["ry"]),
  fix("p.i0j0", ["uy"]),
];

Deno.test("a plate's load factors converge on the closed form", async () => {
  const found = await study("1,2,4", [patch("p", SQUARE, [2, 2], "quad9"), shells(0.5), ...HELD, ["step.buckling", {
    name: "B",
    modes: 2,
  }], force("p.i1", [-3, 0, 0])]);
  const unit = Math.PI ** 2 * E * 0.5 ** 3 / (12 * 0.91) / 100 / 3;
  [4, 6.25].forEach((k, mode) =>
    assertClose(result(found, `factors ${mode + 1}`).extrapolated!, k * unit, 0.005 * k * unit)
  );
  equal(result(found, "factors 1").verdict, "converged");
  equal(refinedParams("mesh.surface.generate", { size: 6 }, 2).size, 3);
});

Deno.test("a shell's peak stress is that of its worse side, and a direction that is not refined is named", async () => {
  const found = await study("n=1,2,4", [
    ["material.define", { name: "m", elastic: { E, nu: 0 } }],
    patch("p", rectangle(0, 0, 100, 20), ["n", 1] as number[], "quad8"),
    shells(2, { material: "m" }),
    fix("p.i0"),
    STEP,
    force("p.i1", [40, 0, 0.4]),
  ]);
  const { values, verdict } = result(found, "peak vonMises");
  assertClose(values[2], 40 / (20 * 2) + 6 * 0.4 * 100 / (20 * 4), 1e-6);
  equal(verdict, "converged");
  match(describeStudy(found), /refined in 1 of their 2 directions/);
});

Deno.test("a thick ring converges on Lamé's stress", async () => {
  const found = await study("1,2,4", [
    patch("p", rectangle(10, 0, 20, 4), [4, 1], "quad8"),
    planes("axisymmetric"),
    fix("p.j0", ["uy"]),
    STEP,
    pressure(6, "p.i0"),
  ]);
  const hoop = 6 * (400 + 100) / (400 - 100);
  assertClose(result(found, "peak vonMises").extrapolated!, Math.sqrt(hoop * hoop + 6 * hoop + 36), 0.005 * hoop);
  ok(found.results.every(({ refinedDirections }) => refinedDirections === undefined));
});

Deno.test("an inside corner and a point load are likely singularities", async () => {
  const angle = [
    patch("a", SQUARE, [2, 2], "quad8"),
    patch("b", rectangle(100, 0, 200, 100), [2, 2], "quad8"),
    patch("c", rectangle(0, 100, 100, 200), [2, 2], "quad8"),
  ];
  for (const section of [planes("stress"), shells()]) {
    const { verdict, cause } = result(
      await study("1,2,4", [...angle, section, fix("c.j1"), STEP, force("b.i1", [0, -7, 0])]),
      "peak vonMises",
    );
    deepEqual([verdict, cause], ["likely singularity", "a sharp inside corner"]);
  }
  const pressed = await study("1,2,4", [
    patch("p", SQUARE, [4, 4]),
    shells(),
    ...HELD,
    STEP,
    force({ at: [50, 50, 0] }, [0, 0, 7]),
  ]);
  equal(result(pressed, "peak vonMises").cause, "a load on a point");
});

Deno.test("smooth places of a surface have no cause", async () => {
  const causes = async (entries: Entry[], points: [number, number, number][]): Promise<unknown[]> => {
    const { model } = await engineWith([STEEL, ...entries]);
    return points.map((point) => causeAt(model, model, "Load", point)?.text);
  };
  const web = [[50, 0, 0], [50, 100, 0], [50, 100, 40], [50, 0, 40]];
  deepEqual(
    await causes([
      patch("p", SQUARE, [8, 8]),
      patch("w", web, [8, 4]),
      line("l", [25, 25, 0], [25, 25, 30]),
      shells(2, {}, "p"),
      shells(2, {}, "w"),
      beams(undefined, "l", [1, 0, 0]),
      STEP,
      mirror("p.i0", [1, 0, 0]),
      fix("p.i1"),
      force("p.j1", [0, 0, 2]),
    ], [[50, 50, 0], [0, 50, 0], [0, 0, 0], [75, 100, 0], [100, 50, 0], [100, 0, 0], [50, 0, 0], [25, 25, 0]]),
    [
      undefined,
      undefined,
      undefined,
      undefined,
      undefined,
      "the end of a support",
      "the end of a joint between walls",
      "the end of a beam",
    ],
  );
  const rhombus = [[0, 0, 0], [100, 0, 0], [186, 50, 0], [86, 50, 0]];
  deepEqual(
    await causes([patch("p", rhombus, [4, 4]), shells(), STEP, ["constraint.fix", {
      on: ["p.j0", "p.i1", "p.i0"],
      dofs: ["uz"],
    }]], [[100, 0, 0], [0, 0, 0]]),
    ["an obtuse corner of a support", undefined],
  );
});

Deno.test("factors leave a truss whole", async () => {
  const found = await study("1,2,4", [
    line("arm", [0, 0, 0], [900, 0, 0], 2),
    line("stay", [900, 0, 0], [0, 0, 400]),
    beams(undefined, "arm"),
    ["section.truss", { on: "stay", material: "steel", area: 3 }],
    fix(across(0)),
    ["step.modal", { name: "Modes", modes: 1 }],
  ]);
  equal(result(found, "frequencies 1").verdict, "converged");
});

Deno.test("a rotation that is only rounding does not count against the mesh", async () => {
  const entries: Entry[] = [
    STEEL,
    line("b", [0, 0, 0], [3000, 0, 0], 8),
    beams(),
    ["step.buckling", { name: "B", modes: 1 }],
    fix("b.start", ["ux", "uy", "uz", "rx"]),
    fix("b.end", ["uy", "uz"]),
    force("b.end", [-1, 0, 0]),
    SOLVE,
    ["solve.probe", { at: [[1500, 0, 0]], mode: 1 }],
  ];
  const recipe = entries.map(([command, params], k) => ({ id: `e${k}`, command, params }));
  const files = memoryFiles({ "r.json": JSON.stringify(recipe) });
  const { results } = await runStudy("r.json", parseLevels("1,2,4"), 0.01, { files });
  ok(results.some(({ name }) => name.includes("displacement")));
  deepEqual(results.filter(({ name }) => name.includes("rotation")), []);
});
