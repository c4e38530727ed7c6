import { deepEqual, match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { assertRefused, type Entry } from "../../models.ts";
import { ALPHA, brick, E, fix, flat, K, metal, patch, shell, solid, Solved, STATIC, tie } from "./models.ts";

const H = 0.2;
const WIDTH = 4;
/** The stiffness in bending of a strip, whose Poisson's ratio is 0. */
const EI = E * WIDTH * H * H * H / 12;
const M = 0.05;
const PAIRS = [["quad4", "quad8"], ["quad9", "tri3"], ["tri6", "quad4"], ["quad8", "tri6"]];

function upright(x: number, from: number, to: number): number[][] {
  return [[x, 0, from], [x, 0, to], [x, WIDTH, to], [x, WIDTH, from]];
}

function butted(left: string, right: string): Entry[] {
  return [patch("a", left, flat([0, 0], [10, WIDTH]), [3, 2]), patch("b", right, flat([10, 0], [20, WIDTH]), [4, 3])];
}

function lapped(left: string, right: string): Entry[] {
  return [patch("a", left, flat([0, 0], [12, WIDTH]), [6, 2]), patch("b", right, flat([8, 0], [20, WIDTH], H), [9, 3])];
}

function onSolid(type: string, wall: string): Entry[] {
  return [
    brick("a", type, [0, 0, -H / 2], [10, WIDTH, H / 2], [3, 2, 2]),
    patch("b", wall, flat([10, 0], [20, WIDTH]), [4, 3]),
    metal(0, { expansion: ALPHA }),
    solid("a"),
    shell(H, "b"),
  ];
}

const WALLS = [metal(0), shell(H)];
const BENT: Entry[] = [STATIC, fix("a.i0"), ["load.force", { on: "b.i1", moment: [0, M, 0] }]];

Deno.test("a butt joint passes a pull, a moment and heat exactly, however it is picked", async () => {
  for (const [k, [left, right]] of PAIRS.entries()) {
    const solved = await Solved.of([
      ...butted(left, right),
      ...WALLS,
      tie(["a", "b.i0", "a.i1", "b"][k], ["b", "a.i1", "b", "a.i1"][k]),
      ["step.heat", { name: "Heat" }],
      ...BENT,
      ["load.force", { on: "b.i1", force: [0.3, 0, 0] }],
      ["constraint.temperature", { on: "a.i0", value: 300 }],
      ["constraint.temperature", { on: "b.i1", value: 340 }],
    ], true);
    const stress = 0.3 / (WIDTH * H) + 6 * M / (WIDTH * H * H);
    assertClose(await solved.miss("sxx", stress, { step: "Load" }), 0, 1e-8, `${left} and ${right}`);
    assertClose(await solved.miss("qx", -2 * K, { step: "Heat" }), 0, 1e-9);
  }
});

Deno.test("a T-joint carries its moment, whether the web reaches the flange's middle or only its face", async () => {
  for (const [k, [flange, web]] of PAIRS.entries()) {
    const foot = k % 2 * H / 2;
    const solved = await Solved.of([
      patch("a", flange, flat([0, 0], [10, WIDTH]), [5, 2]),
      patch("b", web, upright(6, foot, 5), [2, 3]),
      ...WALLS,
      k < 2 ? tie("b.i0", "a") : tie("a", "b"),
      ...BENT,
    ]);
    assertClose(await solved.mean("ry", "b.i1") / (M * (6 + 5 - foot) / EI), 1, 1e-8, `${web} on ${flange}`);
  }
});

Deno.test("a lap joint bends as one plate of both thicknesses", async () => {
  for (const [left, right] of PAIRS) {
    const solved = await Solved.of([...lapped(left, right), ...WALLS, tie("b", "a"), ...BENT]);
    assertClose(await solved.mean("ry", "b.i1") / (M * (16 + 4 / 8) / EI), 1, 2e-3, `${left} and ${right}`);
  }
});

Deno.test("a shell's edge on a solid passes a pull and a moment exactly, and expands freely", async () => {
  for (const [type, wall] of [["hex20", "quad4"], ["tet10", "quad8"], ["hex20", "tri6"]]) {
    const tied = [...onSolid(type, wall), wall === "quad4" ? tie("a", "b") : tie("b.i0", "a.i1")];
    const bent = await Solved.of([...tied, ...BENT]);
    assertClose(await bent.mean("ry", "b.i1") / (M * 20 / EI), 1, 1e-7, `${wall} on ${type}`);
    const held = [fix("a.i0", "ux"), fix({ where: "y == 0" }, "uy"), fix("a.i0k0", "uz")];
    const pulled = await Solved.of([...tied, STATIC, ...held, ["load.force", { on: "b.i1", force: [3, 0, 0] }], [
      "load.temperature",
      { value: 400, reference: 300 },
    ]]);
    assertClose(await pulled.miss("vonMises", 3 / (WIDTH * H)), 0, 1e-7);
  }
});

Deno.test("a skin on a solid bends with it", async () => {
  for (const on of ["a", "b"]) {
    const solved = await Solved.of([
      brick("a", "hex20", [0, 0, -1], [20, WIDTH, 0], [4, 2, 1]),
      patch("b", "quad8", flat([0, 0], [20, WIDTH], H / 2), [4, 3]),
      metal(0),
      solid("a"),
      shell(H, "b"),
      tie(on, on === "a" ? "b" : "a"),
      STATIC,
      fix({ where: "x == 0" }),
      ["constraint.coupling", { name: "end", on: { where: "x == 20" }, at: [20, 2, 0], kind: "kinematic" }],
      ["load.force", { on: "end", moment: [0, M, 0] }],
    ]);
    assertClose(await solved.mean("ry", "end") / (M * 20 / (E * WIDTH * (1 + H) ** 3 / 12)), 1, 1e-3, on);
  }
});

const JOINTS: Entry[][] = [
  [...lapped("quad4", "quad4"), ...WALLS],
  [...butted("quad4", "quad4"), ...WALLS],
  onSolid("hex20", "quad4"),
];

Deno.test("tied shells have six rigid modes", async () => {
  const arch = (name: string, type: string, y: number, divisions: number[]): Entry =>
    patch(name, type, [[5, y, 0], [0, y, 5], [0, y + 3, 5], [5, y + 3, 0]], divisions, {
      edges: [{ between: [0, 1], arc: { center: [0, y, 0] } }, { between: [3, 2], arc: { center: [0, y + 3, 0] } }],
    });
  for (const joint of [...JOINTS, [arch("a", "quad4", 0, [5, 2]), arch("b", "quad9", 3, [3, 1]), ...WALLS]]) {
    const { engine } = await Solved.of([...joint, tie("a", "b"), ["step.modal", { name: "Modes", modes: 7 }]]);
    const { frequencies } = await engine.execute("solve.modes") as { frequencies: number[] };
    deepEqual(frequencies.map((frequency) => frequency > 0), [false, false, false, false, false, false, true]);
  }
});

Deno.test("joints of shells turn far without stress", async () => {
  for (const joint of JOINTS) {
    const solved = await Solved.of([
      ...joint,
      tie("b", "a"),
      ["step.nonlinear", { name: "Turn", frames: 2 }],
      ["constraint.coupling", { name: "r", on: "a.i0", at: [0, 0, 0], kind: "kinematic" }],
      ["constraint.displacement", { on: "r", ux: 0, uy: 0, uz: 0, rx: 1.2, ry: -1, rz: 0.8 }],
    ]);
    assertClose(await solved.miss("vonMises", 0), 0, 1e-8 * E);
  }
});

Deno.test("a lap joint rolls up, and its loads balance", async () => {
  const moment = 1.5 * EI / 16.5;
  const solved = await Solved.of([
    ...JOINTS[0],
    tie("b", "a"),
    ["step.nonlinear", { name: "Roll", frames: 2 }],
    fix("a.i0"),
    ["load.force", { on: "b.i1", moment: [0, moment, 0] }],
  ]);
  assertClose(await solved.mean("ry", "b.i1"), 1.5, 0.01);
  assertAllClose(
    (await solved.engine.execute("solve.reactions", { on: "a.i0" })).moment as number[],
    [0, -moment, 0],
    1e-4 * moment,
  );
});

Deno.test("a beam's end on a shell turns with it, which a finite explicit step cannot do on a solid", async () => {
  const post = (z: number): Entry[] => [
    ["mesh.line", { name: "b", from: [5, 1.3, z], to: [5, 1.3, 5], divisions: 1 }],
    ["section.beam", { on: "b", material: "m", profile: { shape: "circle", radius: 0.1 }, up: [1, 0, 0] }],
    tie({ at: [5, 1.3, z] }, "a"),
  ];
  const plate = [patch("a", "quad8", flat([0, 0], [10, WIDTH]), [3, 2]), metal(0), shell(H)];
  const turned = await Solved.of([...plate, ...post(H / 2), STATIC, ["constraint.displacement", {
    on: "a",
    ux: 0,
    uy: 0,
    uz: "-0.01*x",
    rx: 0,
    ry: 0.01,
    rz: 0,
  }]], true);
  assertClose(await turned.mean("ux", { at: [5, 1.3, 5] }), 0.05, 1e-12);
  const block = [brick("a", "hex8", [0, 0, -1], [10, WIDTH, 0], [3, 2, 1]), metal(0), solid()];
  await assertRefused(
    [
      ...block,
      ["constraint.coupling", { name: "r", on: "a.k0", at: [5, 1, 0], kind: "distributing" }],
      tie("r", "a.k1"),
      ["step.explicit", { name: "Fly", duration: 1e-6 }],
      ["solve.run"],
    ],
    /cannot tie the rotations of a node/,
  );
});

async function firstFrequency(entries: Entry[]): Promise<[number, string[]]> {
  const step: Entry = ["step.modal", { name: "Modes", modes: 1 }];
  const { engine, warnings } = await Solved.of([...entries, fix(["a.i0", "b.i0"]), step], true);
  return [((await engine.execute("solve.modes")).frequencies as number[])[0], warnings];
}

Deno.test("a seam along a thin plate does not lock it", async () => {
  const strips = (count: number, part: string): Entry[] => [
    patch("a", "quad4", flat([0, 0], [100, 10]), [12, 2]),
    patch("b", "quad4", flat([0, 10], [100, 20]), [count, 2], { part }),
    metal(0),
    shell(0.05),
  ];
  const [whole] = await firstFrequency(strips(12, "a"));
  const [tied] = await firstFrequency([...strips(7, "b"), tie("a", "b")]);
  assertClose(tied / whole, 1, 0.01);
});

Deno.test("a seam along a thin arch hardly locks it, or else is warned of", async () => {
  const arches = (type: string, count: number, part: string): Entry[] => [
    ...[0, 15].map((y) =>
      patch(y === 0 ? "a" : "b", type, [[50, y, 0], [0, y, 50], [0, y + 15, 50], [50, y + 15, 0]], [
        y === 0 ? 12 : count,
        2,
      ], {
        part: y === 0 ? "a" : part,
        edges: [{ between: [0, 1], arc: { center: [0, y, 0] } }, { between: [3, 2], arc: { center: [0, y + 15, 0] } }],
      })
    ),
    metal(0),
    shell(0.1),
    ...part === "a" ? [] : [tie("a", "b")],
  ];
  const [whole] = await firstFrequency(arches("quad8", 12, "a"));
  const [tied, warnings] = await firstFrequency(arches("quad8", 9, "b"));
  assertClose(tied / whole, 1, 0.02);
  deepEqual(warnings, []);
  deepEqual((await firstFrequency(arches("quad4", 12, "b")))[1], []);
  match((await firstFrequency(arches("quad4", 9, "b")))[1][0], /too stiff in bending/);
});
