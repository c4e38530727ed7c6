import { deepEqual } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { block, type Entry } from "../../models.ts";
import { ALPHA, brick, E, fix, flat, K, metal, patch, solid, Solved, stack, STATIC, tie } from "./models.ts";

const TYPES = ["tet4", "tet10", "hex8", "hex20"];
const P = 30;

const ROLLERS: Entry[] = [fix({ where: "x == 0" }, "ux"), fix({ where: "y == 0" }, "uy"), fix("a.k0", "uz")];
const PRESSED: Entry[] = [STATIC, ...ROLLERS, ["load.pressure", { on: "b.k1", value: P }]];

/** A general uniform strain, which is prescribed on some nodes. */
function strained(on: unknown): Entry[] {
  const motion = { ux: "1e-4*(2*x + y - z)", uy: "1e-4*(x - y + 3*z)", uz: "1e-4*(2*y + z)" };
  return [STATIC, ["constraint.displacement", { on, ...motion }]];
}

async function assertStrained(entries: Entry[], tolerance: number, what = ""): Promise<void> {
  const solved = await Solved.of(entries);
  for (const [field, value] of Object.entries({ exx: 2e-4, eyy: -1e-4, ezz: 1e-4 })) {
    assertClose(await solved.miss(field, value), 0, tolerance * 1e-4, `${what} ${field}`);
  }
  assertAllClose(await solved.reaction(), [0, 0, 0], 1e-9);
}

function skinOf(min: number[], max: number[]): unknown {
  return [..."xyz"].flatMap((axis, i) => [min[i], max[i]].map((level) => ({ where: `${axis} == ${level}` })));
}

Deno.test("a uniform stress and a uniform flux cross every pair of faces, beside planes of symmetry", async () => {
  for (const lower of TYPES) {
    for (const upper of TYPES) {
      const solved = await Solved.of([
        ...stack(lower, upper),
        ["step.heat", { name: "Heat" }],
        ...PRESSED,
        tie("a.k1", "b.k0"),
        ["constraint.temperature", { on: "a.k0", value: 300 }],
        ["load.flux", { on: "b.k1", value: 70 }],
      ]);
      assertClose(await solved.miss("szz", -P, { step: "Load" }), 0, 1e-9, `${lower} on ${upper}`);
      assertClose(await solved.miss("qz", -70, { step: "Heat" }), 0, 1e-9, `${lower} on ${upper}`);
      assertClose(await solved.mean("temperature", "b.k1", { step: "Heat" }), 300 + 70 * 4 / K, 1e-10);
      assertAllClose(await solved.reaction({ step: "Load" }), [0, 0, 30 * P], 1e-9);
    }
  }
});

Deno.test("any uniform strain crosses distorted faces whose whole rim is held", async () => {
  const random = seededRandom(3);
  for (const [lower, upper] of [["hex8", "hex20"], ["hex20", "tet10"], ["tet4", "hex8"]]) {
    const base = flat([0, 0], [6, 5]).map(([x, y]) => [x + 1.5 * random(), y + 1.5 * random()]);
    const prism = (from: number): number[][] => [from, from + 2].flatMap((z) => base.map((corner) => [...corner, z]));
    const sides = ["a.k0", "b.k1", ...["i0", "i1", "j0", "j1"].flatMap((side) => [`a.${side}`, `b.${side}`])];
    await assertStrained(
      [
        block("a", prism(0), [3, 4, 1], lower, { part: "a" }),
        block("b", prism(2), [4, 3, 1], upper, { part: "b" }),
        metal(),
        solid(),
        tie("a", "b"),
        ...strained(sides),
      ],
      // The diagonals of these triangles bend by up to 1% of their length, and the error goes as the square of that.
      upper === "tet10" ? 1e-4 : 1e-9,
      `${lower} on ${upper}`,
    );
  }
});

Deno.test("faces that are only partly covered pass the patch test, whichever side is on", async () => {
  const random = seededRandom(8);
  for (let trial = 0; trial < 12; trial++) {
    const x = trial % 3 === 0 ? 1.5 - 1e-6 * trial : 0.2 + 2 * random();
    const y = 0.2 + 2 * random();
    const width = trial % 4 === 3 ? 0.3 : 3 + 3 * random();
    const solved = await Solved.of([
      brick("a", TYPES[trial % 4], [0, 0, 0], [6, 5, 2], [4, 3, 1]),
      brick("b", TYPES[(trial / 3) | 0], [x, y, 2], [x + width, y + 0.7 * width, 4], [2, 2, 1]),
      metal(),
      solid(),
      ["step.heat", { name: "Heat" }],
      trial % 2 === 0 ? tie("a", "b") : tie("b.k0", "a.k1"),
      STATIC,
      ["constraint.temperature", { on: "a.k0", value: 300 }],
      // The pressure on the hidden parts of both faces cancels in the tie.
      ["load.pressure", { on: ["a", "b"], value: P }],
      fix("a.i0j0k0"),
      fix("a.i1j0k0", "uy", "uz"),
      fix("a.i0j1k0", "uz"),
    ]);
    assertClose(await solved.miss("szz", -P, { step: "Load" }), 0, 1e-7, `trial ${trial}`);
    assertClose(await solved.miss("temperature", 300, { step: "Heat" }), 0, 1e-9);
  }
});

Deno.test("a load on the smaller part crosses the partly covered faces exactly", async () => {
  for (const [lower, upper] of [["hex20", "hex8"], ["tet10", "tet4"], ["hex8", "hex8"], ["hex20", "tet10"]]) {
    // The block `c` is tied beside `b`, so the two share faces of `a`, and all three meet along a line.
    await assertStrained(
      [
        brick("a", lower, [0, 0, 0], [6, 5, 2], [5, 4, 1]),
        brick("b", upper, [0, 0, 2], [2.5, 5, 4], [2, 3, 2]),
        brick("c", lower, [2.5, 0, 2], [6, 5, 4], [2, 2, 3]),
        metal(),
        solid(),
        tie("a", "b"),
        tie("c", "a"),
        tie("b", "c"),
        ...strained(skinOf([0, 0, 0], [6, 5, 4])),
      ],
      1e-8,
      `${lower} and ${upper}`,
    );
  }
});

Deno.test("a uniform stress crosses a tie that turns a corner", async () => {
  await assertStrained([
    block("a", flat([0, 0], [3, 5]).concat(flat([0, 0], [3, 5], 2)), [2, 3, 2], "hex8", { part: "l" }),
    block("c", flat([3, 0], [6, 5]).concat(flat([3, 0], [6, 5], 2)), [2, 3, 2], "hex8", { part: "l" }),
    block("d", flat([0, 0], [3, 5], 2).concat(flat([0, 0], [3, 5], 4)), [2, 3, 2], "hex8", { part: "l" }),
    brick("b", "hex20", [3, 0, 2], [6, 5, 4], [3, 4, 3]),
    metal(),
    solid(),
    tie("b", ["a", "c", "d"]),
    ...strained(skinOf([0, 0, 0], [6, 5, 4])),
  ], 1e-9);
});

Deno.test("a tie given twice, or between meshes that match or share nodes, is no over-constraint", async () => {
  const matched = stack("hex8", "hex8", 0, [[1, 1, 1], [1, 1, 1]]);
  for (
    const entries of [
      [...stack("hex20", "tet10"), tie("a", "b"), tie("b.k0", "a.k1")],
      [...matched, tie("a", "b")],
      [...stack("hex8", "hex8"), tie("a", "b"), ["mesh.merge"] as Entry],
    ]
  ) assertClose(await (await Solved.of([...entries, ...PRESSED])).miss("szz", -P), 0, 1e-9);
});

Deno.test("a support or a coupling on the tied faces holds both parts", async () => {
  const rigid: Entry[] = [
    ["constraint.coupling", { name: "r", on: "a.k1", at: [1, 1, 9], kind: "kinematic" }],
    fix("r"),
  ];
  const load: Entry = ["load.force", { on: "b.k1", force: [3, 5, 7] }];
  const reference = await Solved.of([...stack("hex20", "hex20"), STATIC, fix(["a.k1", "b.k0"]), load], true);
  for (const held of [[fix("a.k1")], rigid]) {
    const solved = await Solved.of([...stack("hex20", "hex20"), STATIC, tie("a.k1", "b.k0"), ...held, load]);
    assertAllClose(await solved.field("ux", { on: "b" }), await reference.field("ux", { on: "b" }), 1e-14);
    assertAllClose(await solved.reaction(), [-3, -5, -7], 1e-9);
  }
});

Deno.test("a support along one edge of a thin joint makes no hinge", async () => {
  const beam = (part: string): Entry[] => [
    brick("a", "hex8i", [0, 0, 0], [10, 4, 1], [5, 2, 1]),
    brick("b", "hex8i", [10, 0, 0], [20, 4, 1], [5, part === "a" ? 2 : 3, 1], { part }),
    metal(0),
    solid(),
    STATIC,
    fix("a.i0"),
    fix("a.i1k0", "uz"),
    ["load.force", { on: "b.i1", force: [0, 0, 1] }],
  ];
  const whole = await (await Solved.of(beam("a"))).mean("uz", "b.i1");
  assertClose(await (await Solved.of([...beam("b"), tie("a", "b")])).mean("uz", "b.i1") / whole, 1, 1e-6);
});

/** Two quarter rings, one round the other. */
function rings(inner: string, outer: string, gap: number): Entry[] {
  const ring = (name: string, type: string, from: number, to: number, divisions: number[]): Entry =>
    block(name, [0, 3].flatMap((z) => [[from, 0, z], [to, 0, z], [0, to, z], [0, from, z]]), divisions, type, {
      part: name,
      edges: [[0, 3], [1, 2], [4, 7], [5, 6]].map((between) => ({
        between,
        arc: { center: [0, 0, between[0] < 4 ? 0 : 3] },
      })),
    });
  return [
    ring("a", inner, 4, 5, [1, 4, 2]),
    ring("b", outer, 5 + gap, 6, [1, 5, 1]),
    metal(0.3, { expansion: ALPHA }),
    solid(),
    tie("a.i1", "b.i0", { gap: 0.4 }),
  ];
}

Deno.test("a free body has six rigid modes, with curved faces and across a gap", async () => {
  for (const entries of [rings("hex8", "tet4", 0), rings("tet10", "hex20", 0), rings("hex20", "hex8", 0.2)]) {
    const { engine } = await Solved.of([...entries, ["step.modal", { name: "Modes", modes: 7 }]]);
    const { frequencies } = await engine.execute("solve.modes") as { frequencies: number[] };
    deepEqual(frequencies.map((frequency) => frequency > 0), [false, false, false, false, false, false, true]);
  }
});

Deno.test("facets that do not match expand without stress", async () => {
  for (const [inner, outer] of [["hex8", "tet4"], ["tet10", "hex20"]]) {
    const solved = await Solved.of([
      ...rings(inner, outer, 0),
      STATIC,
      ...ROLLERS,
      ["load.temperature", { value: 400, reference: 300 }],
    ]);
    assertClose(await solved.miss("vonMises", 0), 0, 1e-9 * E * ALPHA * 100);
  }
});

Deno.test("a gap carries a pressure exactly, and a shear with its moment", async () => {
  const apart = [...stack("hex20", "hex8", 0.5), tie("a", "b", { gap: 0.6 })];
  assertClose(await (await Solved.of([...apart, ...PRESSED])).miss("szz", -P), 0, 1e-9);
  const { engine } = await Solved.of([...apart, STATIC, fix("a.k0"), ["load.force", { on: "b.k1", force: [7, 0, 0] }]]);
  const { moment } = await engine.execute("solve.reactions", { on: "a.k0", about: [0, 2.5, 0] });
  assertAllClose(moment as number[], [0, -7 * 4.5, 0], 1e-9);
});

Deno.test("a large turn leaves no stress, on curved faces and across a gap", async () => {
  for (const gap of [0, 0.2]) {
    const solved = await Solved.of([
      ...rings("hex8", "hex8", gap),
      ["step.nonlinear", { name: "Turn", frames: 4 }],
      ["constraint.coupling", { name: "r", on: "a.i0", at: [0, 0, 0], kind: "kinematic" }],
      ["constraint.displacement", { on: "r", ux: 0, uy: 0, uz: 0, rx: 1.2, ry: -1, rz: 0.8 }],
    ]);
    assertClose(await solved.miss("vonMises", 0), 0, 1e-8 * E);
  }
});

Deno.test("plane elements and rings pass the patch test", async () => {
  for (const kind of ["stress", "strain", "axisymmetric"]) {
    for (const [lower, upper] of [["quad4", "tri3"], ["quad8", "quad4"], ["tri3", "quad9"], ["tri6", "quad8"]]) {
      const solved = await Solved.of([
        patch("a", lower, flat([0, 0], [6, 2]), [4, 1]),
        patch("b", upper, flat([0, 2], [6, 4]), [3, 2], { grading: [2, 1] }),
        metal(),
        ["section.plane", { on: "all", material: "m", kind }],
        tie("a", "b"),
        ["step.heat", { name: "Heat" }],
        STATIC,
        fix("a.j0", "uy"),
        fix({ where: "x == 0" }, "ux"),
        ["load.pressure", { on: "b.j1", value: P }],
        ["constraint.temperature", { on: "a.j0", value: 300 }],
        ["load.flux", { on: "b.j1", value: 70 }],
      ]);
      assertClose(await solved.miss("syy", -P, { step: "Load" }), 0, 1e-9, `${kind} ${lower} ${upper}`);
      assertClose(await solved.miss("qy", -70, { step: "Heat" }), 0, 1e-9);
    }
  }
});

Deno.test("the iterative solver, radiation and conduction in time all cross a tie", async () => {
  const tied = [...stack("hex20", "tet10"), tie("a", "b")];
  const iterative = await Solved.of([
    ...tied,
    ["step.static", { name: "Load", solver: "iterative" }],
    ...PRESSED.slice(1),
  ]);
  assertClose(await iterative.miss("szz", -P), 0, 1e-6);

  const flux: Entry = ["load.flux", { on: "b.k1", value: 70 }];
  const radiating = await Solved.of([
    ["model.units", { system: "m-kg-s" }],
    ...tied,
    ["step.heat", { name: "Heat" }],
    flux,
    ["load.radiation", { on: "a.k0", emissivity: 0.8, ambient: 280 }],
  ], true);
  assertClose(await radiating.miss("qz", -70), 0, 1e-5);

  const warming = await Solved.of([
    ...tied,
    ["step.heat", { name: "Heat", duration: 40 }],
    ["initial.temperature", { on: "all", value: 300 }],
    ["constraint.temperature", { on: [{ where: "x == 0" }, "a.k0"], value: `300 + 70*z/${K}` }],
    flux,
  ], true);
  assertClose(await warming.miss("qz", -70), 0, 1e-3);
  const { steps: [{ totalHeat }] } = await warming.engine.execute("solve.summary") as {
    steps: { totalHeat: Record<string, number> }[];
  };
  assertClose(totalHeat.applied + totalHeat.reactions, totalHeat.stored, 1e-7 * totalHeat.applied);
});

Deno.test("bare nodes follow the points on which they lie", async () => {
  const corners = ["b.i0j0k0", "b.i1j0k0", "b.i0j1k0"];
  const solved = await Solved.of([
    ...stack("hex20", "hex8", 0.1),
    tie(corners, "a.k1"),
    ...strained("a"),
  ], true);
  assertClose(await solved.mean("ux", "b.i1j0k0"), 1e-4 * (12 - 2), 1e-12);
  assertClose(await solved.mean("uz", "b.i0j1k0"), 1e-4 * 12, 1e-12);
});

Deno.test("pure bending crosses quadratic faces exactly, beside a plane of symmetry too", async () => {
  for (const [lower, upper] of [["hex20", "hex20"], ["tet10", "hex20"], ["hex20", "tet10"], ["tet10", "tet10"]]) {
    const solved = await Solved.of([
      ...stack(lower, upper, 0, [[3, 4, 1], [4, 3, 1]]),
      tie("a", "b"),
      STATIC,
      fix({ where: "y == 0" }, "uy"),
      fix("a.k0", "uz"),
      fix("a.i0j0k0", "ux"),
      ["load.pressure", { on: "b.k1", value: "3 - x" }],
    ]);
    const stresses = await solved.field("szz");
    const expected = await solved.field("ezz");
    assertAllClose(stresses, expected.map((strain) => E * strain), 1e-8, `${lower} on ${upper}`);
    assertClose(await solved.miss("szz", 3, { on: { where: "x == 6" } }), 0, 1e-8, `${lower} on ${upper}`);
  }
});
