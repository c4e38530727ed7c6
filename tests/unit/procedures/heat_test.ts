import * as fc from "fast-check";
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { add, type Vec3 } from "../../../engine/base/vec3.ts";
import { SOLID_TYPES } from "../../../engine/elements/types.ts";
import type { Engine } from "../../../engine/mod.ts";
import { packNodes } from "../../../engine/system/packing.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { assertRefused, block, box, engineWith, type Entry, SOLVE } from "../models.ts";

const K = 3.5;
const HEAT: Entry = ["step.heat", { name: "Heat" }];
const MATERIAL = { name: "m", conductivity: K, elastic: { E: 900, nu: 0.2 } };

/** A bar "b", 2 long and 0.4 in area, with a heat step. */
function bar(type = "hex8", divisions = [4, 2, 2], material: object = MATERIAL): Entry[] {
  return [
    block("b", box([1, 0.2, 0.3], [3, 1, 0.8]), divisions, type),
    ["material.define", material],
    ["section.solid", { on: "b", material: "m" }],
    HEAT,
  ];
}

const HOT: Entry = ["constraint.temperature", { on: "b.i0", value: 80 }];
const FILM: Entry = ["load.convection", { on: "b.i1", coefficient: 2, ambient: 15 }];
const BEAM: Entry[] = [
  ["mesh.line", { name: "rod", from: [5, 0, 0], to: [7, 0, 0], divisions: 2 }],
  ["section.beam", { on: "rod", material: "m", profile: { shape: "circle", radius: 0.1 }, up: [0, 0, 1] }],
];

async function temperatureAt(engine: Engine, point: number[], step?: string) {
  const { nodes } = await engine.execute("solve.probe", { at: [point], ...step ? { step } : {} });
  return nodes[0].temperature!;
}

const heatOf = async (engine: Engine) => (await engine.execute("solve.reactions", { on: "all" })).heat!;
const warningsOf = async (entries: Entry[]) => (await engineWith([...entries, SOLVE])).warnings.join("\n");

for (const { name } of SOLID_TYPES) {
  Deno.test(`${name}: the fixed temperatures take out what the loads put in, and both solvers agree`, async () => {
    const temperatures = [];
    for (const solver of ["direct", "iterative"]) {
      const engine = await engineWith([
        ...bar(name, [6, 3, 3]).slice(0, -1),
        ["step.heat", { name: "Heat", solver }],
        HOT,
        ["load.heat", { on: "b", value: "6*x" }],
        ["load.flux", { on: "b.j1", total: -2.5 }],
        ["load.heat", { on: { at: [3, 1, 0.8] }, total: 0.7 }],
      ]);
      equal((await engine.execute("solve.run", {})).steps[0].solver, solver);
      assertClose(await heatOf(engine), -(6 * 2 * 0.8 - 2.5 + 0.7), 1e-7);
      temperatures.push(await temperatureAt(engine, [2.3, 0.5, 0.6]));
    }
    assertClose(temperatures[1], temperatures[0], 1e-7);
  });
}

Deno.test("moving the model or the zero of the scale changes no difference of temperatures", async () => {
  const solve = async (zero: number, shift: Vec3) => {
    const engine = await engineWith([
      block("b", box([1, 0.2, 0.3], [3, 1, 0.8]).map((corner) => add(corner, shift)), [3, 2, 2], "tet10"),
      ...bar().slice(1),
      ["constraint.temperature", { on: "b.i0", value: zero + 1 }],
      ["load.convection", { on: ["b.i1", "b.k1"], coefficient: 2, ambient: zero - 0.5 }],
      ["load.heat", { on: "b", total: 3 }],
      SOLVE,
    ]);
    return [await temperatureAt(engine, add([2.5, 0.4, 0.7], shift)) - zero, await heatOf(engine)];
  };
  const expected = await solve(0, [0, 0, 0]);
  const coordinate = fc.integer({ min: -1000, max: 1000 });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 0, max: 1e5 }), coordinate, coordinate, async (zero, x, y) => {
      assertAllClose(await solve(zero, [x, y, 3]), expected, 1e-9);
    }),
    { seed: 5, numRuns: 5 },
  );
});

Deno.test("a body at one temperature has exactly that temperature, and no heat flows", async () => {
  const engine = await engineWith([...bar("tet10"), ["constraint.temperature", { on: "b.i0", value: 293.15 }], SOLVE]);
  const { values } = await engine.execute("solve.field", { field: "temperature" });
  deepEqual([...new Set(values as number[])], [293.15]);
  equal(Math.abs(await heatOf(engine)), 0);
});

Deno.test("a model whose every node is fixed still gives its heat", async () => {
  const fixed: Entry = ["constraint.temperature", { on: "all", value: "10*x" }];
  const engine = await engineWith([...bar("hex8", [1, 1, 1]), fixed, SOLVE]);
  assertClose((await engine.execute("solve.reactions", { on: "b.i1" })).heat!, 10 * K * 0.4, 1e-12);
});

Deno.test("a narrow film is integrated finely, however large its ambient", async () => {
  const engine = await engineWith([
    ...bar("hex8", [1, 1, 1]),
    ["constraint.temperature", { on: "all", value: 1010 }],
    ["load.convection", { on: "b.k1", coefficient: "exp(-((x - 1.7)/0.1)^2)", ambient: 1000 }],
    SOLVE,
  ]);
  const expected = 10 * 0.8 * 0.1 * Math.sqrt(Math.PI);
  assertClose(await heatOf(engine), expected, 0.005 * expected);
});

Deno.test("heat and structural steps each take their own conditions, with no warning", async () => {
  const engine = await engineWith([
    ...bar("hex8", [4, 2, 2], { ...MATERIAL, elastic: { E: 900, nu: 0 } }),
    ["step.static", { name: "Pull" }],
    ["constraint.temperature", { on: "b.i0", value: 80, step: "all" }],
    FILM,
    ["constraint.fix", { on: "b.i0", step: "all" }],
    ["load.pressure", { on: "b.i1", value: -4.5, step: "all" }],
    SOLVE,
  ]);
  assertClose(await temperatureAt(engine, [3, 0.5, 0.5], "Heat"), (2 * 15 + K / 2 * 80) / (2 + K / 2), 1e-12);
  const { nodes } = await engine.execute("solve.probe", { at: [[3, 0.5, 0.5]], step: "Pull" });
  assertClose(nodes[0].displacement![0], 0.01, 1e-14);
  deepEqual(engine.warnings, []);
});

Deno.test("the conditions of heat follow a merge of nodes", async () => {
  const engine = await engineWith([
    block("a", box([-1, 0.2, 0.3], [0.999, 1, 0.8]), [2, 2, 2]),
    ...bar(),
    ["section.solid", { on: "a", material: "m" }],
    ["constraint.temperature", { on: "b.i1", value: 10 }],
    ["load.flux", { on: "a.i0", value: 7 }],
    ["load.heat", { on: { at: [3, 1, 0.8] }, total: 1.5 }],
    ["mesh.merge", { tolerance: 0.002 }],
    SOLVE,
  ]);
  assertClose(await temperatureAt(engine, [-1, 0.5, 0.5]), 10 + 7 * 4 / K, 1e-10);
  assertClose(await heatOf(engine), -7 * 0.4 - 1.5, 1e-10);
});

const STATIC: Entry = ["step.static", { name: "S" }];
const LOOSE: Entry[] = [block("loose", box([5, 0, 0], [6, 1, 1])), ["section.solid", { on: "loose", material: "m" }]];

const REFUSED: Record<string, [Entry[], RegExp, number?]> = {
  "a model that no heat can leave": [[...bar(), ["load.heat", { on: "b", total: 2 }], SOLVE], /leave the model/, 1],
  "a part that no heat can leave": [[...bar(), ...LOOSE, HOT, SOLVE], /no heat can leave the part "loose"/, 1],
  "a film of no strength as the only outlet": [
    [...bar(), ["load.convection", { on: "b.i1", coefficient: 0, ambient: 3 }], SOLVE],
    /no heat can leave/,
    1,
  ],
  "a material without conductivity": [
    [...bar("hex8", [1, 1, 1], { name: "m", elastic: MATERIAL.elastic }), HOT, SOLVE],
    /"m" has no conductivity, which the heat step "Heat" needs/,
  ],
  "a static step without elastic constants": [
    [...bar("hex8", [1, 1, 1], { name: "m", conductivity: K }), HOT, STATIC, SOLVE],
    /"m" has no "elastic" constants, which the static step "S" needs/,
  ],
  "a beam without elastic constants": [
    [["material.define", { name: "m", conductivity: K }], ...BEAM],
    /no "elastic" constants, which section.beam needs/,
  ],
  "a model of beams alone": [[["material.define", MATERIAL], ...BEAM, HEAT, SOLVE], /beams take no part/],
  "heat at a beam's node": [
    [...bar(), ...BEAM, HOT, ["load.heat", { on: "rod.end", total: 2 }], SOLVE],
    /No element that conducts holds node/,
  ],
  "a source in beams": [[...bar(), ...BEAM, ["load.heat", { on: "rod", value: 2 }]], /no solid/],
  "a force with only a heat step": [
    [...bar(), HOT, ["load.pressure", { on: "b.i1", value: 2 }], SOLVE],
    /No step can take this. It needs a step that is static/,
  ],
  "a flux with no heat step": [
    [...bar().slice(0, -1), STATIC, ["load.flux", { on: "b.i1", value: 2 }], SOLVE],
    /needs a step that is heat/,
  ],
  "a support that names a heat step": [
    [...bar(), ["constraint.fix", { on: "b.i0", step: "Heat" }]],
    /heat step "Heat" cannot take constraint.fix/,
  ],
  "a load that two heat steps could take": [[...bar(), ["step.heat", { name: "B" }], FILM], /could all take/],
  "two temperatures on one node": [
    [...bar(), HOT, ["constraint.temperature", { on: "b.j0", value: 20 }], SOLVE],
    /sets the temperature of node 1 .* to 20, but .* makes it 80/,
  ],
  "both a value and a total": [[...bar(), ["load.flux", { on: "b.i1", value: 2, total: 3 }]], /either a "value"/],
  "neither a value nor a total": [[...bar(), ["load.heat", { on: "b" }]], /either a "value"/],
  "a source on faces": [[...bar(), ["load.heat", { on: "b.i1", total: 3 }]], /use load.flux/],
  "a formula of the time": [
    [...bar(), ["constraint.temperature", { on: "b.i0", value: "5*t" }], SOLVE],
    /uses the time t, so it needs a step that is heat, with a "duration"/,
  ],
  "a negative coefficient": [
    [...bar(), ["load.convection", { on: "b.i1", coefficient: -2, ambient: 3 }]],
    /must be 0 or more/,
  ],
  "a coefficient that is negative somewhere": [
    [...bar(), HOT, ["load.convection", { on: "b.k1", coefficient: "2 - x", ambient: 3 }], SOLVE],
    /recipe.json:7.*The coefficient is -/s,
  ],
  "convection on a face that a later block covers": [
    [...bar(), FILM, block("c", box([3, 0.2, 0.3], [4, 1, 0.8]), [1, 2, 2]), [
      "section.solid",
      { on: "c", material: "m" },
    ], SOLVE],
    /Convection cannot act on an interior face/,
  ],
  "frames with no duration": [[["step.heat", { name: "H", frames: 3 }]], /steady step has no use for "frames"/],
};

for (const [what, [entries, message, status]] of Object.entries(REFUSED)) {
  Deno.test(`a heat model refuses ${what}`, () => assertRefused(entries, message, status));
}

const COUPLING = { name: "end", on: "b.i1", at: [3.2, 0.5, 0.5], kind: "kinematic" };

Deno.test("a heat step names the beams and the joints that it leaves out", async () => {
  match(await warningsOf([...bar(), ...BEAM, HOT]), /leaves out 2 beams/);
  const onBeam: Entry = ["constraint.temperature", { on: "rod", value: 3 }];
  match(await warningsOf([...bar(), ...BEAM, HOT, onBeam]), /constraint.temperature does nothing, since no solid/);
  const held: Entry[] = [...bar(), HOT, STATIC, ["constraint.fix", { on: "b.i0" }]];
  match(await warningsOf([...held, ["constraint.coupling", COUPLING]]), /no heat passes through constraint.coupling/);
  ok(!/heat/i.test(await warningsOf([...held, ["constraint.coupling", { ...COUPLING, step: "S" }]])));
});

Deno.test("a heat step warns of a load on fixed nodes, of an amplitude, and of an impossible temperature", async () => {
  match(await warningsOf([...bar(), HOT, ["load.flux", { on: "b.i0", value: 3 }]]), /heats and cools nothing/);
  const scaled: Entry = ["load.flux", { on: "b.i1", value: 3, amplitude: [[0, 0], [2, 1]] }];
  match(await warningsOf([...bar(), HOT, scaled]), /heat step "Heat" reads the amplitude .* where it is 0.5/);
  const cooled = (coefficient: number): Entry => ["load.convection", { on: "b.k1", coefficient, ambient: 15 }];
  match(await warningsOf([...bar(), HOT, cooled(500)]), /no true one lies below the given 15/);
  equal(await warningsOf([...bar(), HOT, cooled(2)]), "");
});

Deno.test("packing takes each node once, and leaves few places empty", async () => {
  for (const type of ["hex8", "tet10"]) {
    const { mesh } = (await engineWith(bar(type, [9, 7, 6]))).model;
    const takesPart = new Uint8Array(mesh.nodeCount).fill(1).fill(0, 5, 9);
    const packed = packNodes(mesh, takesPart);
    deepEqual([...packed.filter((node) => node >= 0).sort()], [...takesPart.keys()].filter((node) => takesPart[node]));
    ok(packed.length % 3 === 0 && packed.length < 1.1 * mesh.nodeCount, `${packed.length} for ${mesh.nodeCount}`);
  }
});

Deno.test("a temperature below absolute zero, or a low one on a scale that nobody named, gets a warning", async () => {
  const units = (more = {}): Entry => ["model.units", { system: "m-kg-s", ...more }];
  const drawn: Entry = ["load.flux", { on: "b.i1", value: -700 }];
  const celsius = units({ temperature: "degC" });
  match(await warningsOf([celsius, ...bar(), HOT, drawn]), /is -320 degC at \(3, .*below absolute zero/);
  const mixed: Entry[] = [...bar(), HOT, ["constraint.temperature", { on: "b.i1", value: "20 degC" }]];
  match(await warningsOf([units(), ...mixed]), /The temperature 80 beside "20 degC" is in kelvins/);
  equal(await warningsOf([units({ temperature: "K" }), ...mixed]), "");
  const radiating: Entry = ["load.radiation", { on: "b.i1", emissivity: 0.5, ambient: 20 }];
  match(
    await warningsOf([units(), ...bar(), HOT, radiating]),
    /The temperature 20 of these surroundings is in kelvins/,
  );
  equal(await warningsOf([...bar(), HOT, drawn]), "");
});
