// Load factors against closed forms, over many sizes of the load, and what a buckling step refuses or warns of.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import type { Vec3 } from "../../../engine/base/vec3.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { apart, beams, E, fix, force, line, randomPlacement, STEEL } from "../doubts/models.ts";
import { patch, rectangle, shells, TYPES } from "../doubts/surface_models.ts";
import { assertRefused, engineWith, type Entry, outputOf, SOLVE } from "../models.ts";

type Figures = { factors: number[]; reversed: number[]; bound: { factor: number; count: number } };

const buckling = (modes: number, more = {}): Entry => ["step.buckling", { name: "Buckle", modes, ...more }];
const figuresOf = (entries: Entry[]) => outputOf<Figures>([STEEL, ...entries, SOLVE, ["solve.buckling"]]);

/** A round cantilever, whose factors come in pairs. */
function column(divisions = 16): Entry[] {
  return [
    line("c", [1, 2, 3], [1, 2, 2003], divisions),
    beams({ shape: "circle", radius: 2 }, "c", [1, 0, 0]),
    fix("c.start"),
  ];
}
const EULER = Math.PI ** 2 * E * Math.PI * 4 / (4 * 2000 ** 2);

Deno.test("the lowest factors are found, and counted, whatever the size of the load", async () => {
  for (const share of [1e-6, 1e-3, 0.999, 1, 1.7, 1e3, 1e6]) {
    const { factors, reversed, bound } = await figuresOf([
      ...column(),
      buckling(5),
      force("c.end", [0, 0, -share * EULER]),
    ]);
    // Sixteen elements put the third pair 0.01% high.
    assertAllClose(factors.map((factor, k) => factor * share / [1, 1, 9, 9, 25][k]), [1, 1, 1, 1, 1], 2e-4);
    deepEqual([reversed, bound.count], [[], 6]);
    ok(bound.factor * share > 25 && bound.factor * share < 49);
  }
});

Deno.test("a column in tension has only reversed factors, and the step says so", async () => {
  const engine = await engineWith([STEEL, ...column(), buckling(1), force("c.end", [0, 0, EULER / 4]), SOLVE]);
  const { factors, reversed } = await engine.execute("solve.buckling");
  deepEqual(factors, []);
  assertClose(reversed[0], -4, 1e-4);
  match(engine.warnings.join(), /do not buckle the model at any size. Reversed, they do at 4 /);
});

Deno.test("a preload acts but is not multiplied, and one past buckling is refused", async () => {
  const model = (share: number): Entry[] => [
    ...column(),
    ["step.static", { name: "Dead" }],
    buckling(1, { preload: "Dead" }),
    ["load.force", { on: "c.end", force: [0, 0, -share * EULER], step: "Dead" }],
    ["load.force", { on: "c.end", force: [0, 0, -0.1 * EULER], step: "Buckle" }],
  ];
  for (const share of [-2, 0.3, 0.9]) assertClose((await figuresOf(model(share))).factors[0], 10 * (1 - share), 1e-3);
  await assertRefused([STEEL, ...model(1.2), SOLVE], /its preload "Dead" alone buckles the model/, 1);
});

Deno.test("a step without stress is refused, and a coarse member is warned of", async () => {
  await assertRefused([STEEL, ...column(), buckling(1), force("c.start", [0, 0, -3]), SOLVE], /Nothing can buckle/, 1);
  const pinned = (divisions: number) =>
    engineWith([
      STEEL,
      ...column(divisions),
      buckling(1),
      fix("c.end", ["ux", "uy"]),
      force("c.end", [0, 0, -3]),
      SOLVE,
    ]);
  match((await pinned(2)).warnings.join(), /may be too high.*at least four elements/);
  equal((await pinned(4)).warnings.length, 0);
});

for (const type of TYPES) {
  Deno.test(`the factors of a warped ${type} plate stay when it is moved, turned and scaled`, async () => {
    const corners = rectangle(0, 0, 90, 40).map(([x, y]) => [x + y / 5, y, x * y / 900]);
    const factorsAt = async (place: (x: Vec3) => Vec3, size: number) => {
      const nodes = await apart("p", 0, [patch("p", corners, [4, 2], type)], place);
      const ends = (await engineWith([patch("p", corners, [4, 2], type)])).model.sets;
      const [root, tip] = ["p.i0", "p.i1"].map((name) => ({ nodes: ends.get(name)("nodes").map((node) => node + 1) }));
      const push = place([-7, 0.4, -0.1]).map((x, i) => size * (x - place([0, 0, 0])[i]));
      return (await figuresOf([...nodes, shells(0.8 * size), buckling(3), fix(root), force(tip, push)])).factors;
    };
    const factors = await factorsAt((x) => x, 1);
    assertAllClose(await factorsAt(randomPlacement(seededRandom(5), 0.03), 0.03), factors, 1e-7 * factors[2]);
  });
}
