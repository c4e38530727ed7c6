import * as fc from "fast-check";
import { deepEqual, equal, match } from "node:assert/strict";
import { addScaled, scale, type Vec3 } from "../../../engine/base/vec3.ts";
import { SOLID_TYPES } from "../../../engine/elements/types.ts";
import type { Engine } from "../../../engine/mod.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { assertRefused, block, box, engineWith, type Entry, probe, SOLVE, STEP } from "../models.ts";

const ISOTROPIC = { E: 900, nu: 0.25 };
const PLY = { E1: 900, E2: 200, E3: 150, nu12: 0.3, nu13: 0.2, nu23: 0.4, G12: 80, G13: 60, G23: 50 };
const CORNERS = box([1, 0.2, 0.3], [3, 1, 0.8]);

/** A bar "b" that is clamped at one end, with a static step. */
function bar(material: object = {}, type = "hex8", section: object = {}, corners = CORNERS): Entry[] {
  return [
    block("b", corners, [3, 1, 1], type),
    ["material.define", { name: "m", elastic: ISOTROPIC, density: 2.6, expansion: 2e-5, ...material }],
    ["section.solid", { on: "b", material: "m", ...section }],
    STEP,
    ["constraint.fix", { on: "b.i0" }],
  ];
}

const WARM: Entry = ["load.temperature", { value: 70, reference: 20 }];
const PUSH: Entry = ["load.pressure", { on: "b.k1", value: 0.01 }];
const BEAM: Entry[] = [
  ["mesh.line", { name: "rod", from: [5, 0, 0], to: [7, 0, 0], divisions: 2 }],
  ["section.beam", { on: "rod", material: "m", profile: { shape: "circle", radius: 0.1 }, up: [0, 0, 1] }],
  ["constraint.fix", { on: "rod.start" }],
];

const warningsOf = async (entries: Entry[]) => (await engineWith([...entries, SOLVE])).warnings.join("\n");
const cornerOf = async (engine: Engine) => (await probe(engine, { on: "b.i1j1k1", step: "Load" }))[0];
const solved = async (entries: Entry[]) => await cornerOf(await engineWith([...entries, SOLVE]));

for (const { name } of SOLID_TYPES) {
  Deno.test(`${name}: isotropic constants give the same answer when they are written as nine`, async () => {
    const nine = { E1: 900, E2: 900, E3: 900, nu12: 0.25, nu13: 0.25, nu23: 0.25, G12: 360, G13: 360, G23: 360 };
    const orientation = { cylinder: { point: [-1, 2, 0.1], axis: [2, 3, 6] } };
    const plain = await solved([...bar({}, name), PUSH]);
    const general = await solved([...bar({ elastic: nine }, name, { orientation }), PUSH]);
    assertAllClose(general.displacement, plain.displacement, 1e-12);
    assertAllClose(general.stress, plain.stress, 1e-10);
  });
}

Deno.test("a model that is turned with its material has the same stress", async () => {
  const solve = ([x, y, z]: Vec3[]) => {
    const corners = CORNERS.map(([a, b, c]) => addScaled(addScaled(scale(x, a), y, b), z, c));
    const orientation = { x: addScaled(x, y, 0.6), y: addScaled(z, y, 2) };
    return solved([...bar({ elastic: PLY, expansion: [1e-5, 4e-5, 3e-5] }, "hex8i", { orientation }, corners), WARM]);
  };
  const expected = (await solve([[1, 0, 0], [0, 1, 0], [0, 0, 1]])).vonMises;
  const angle = fc.double({ min: 0.1, max: 3, noNaN: true });
  await fc.assert(
    fc.asyncProperty(angle, angle, async (a, b) => {
      const [ca, cb] = [a, b].map(Math.cos);
      const [sa, sb] = [a, b].map(Math.sin);
      const turned = await solve([[ca, sa, 0], [-sa * cb, ca * cb, sb], [sa * sb, -ca * sb, cb]]);
      assertClose(turned.vonMises, expected, 1e-9 * expected);
    }),
    { seed: 3, numRuns: 5 },
  );
});

Deno.test("a temperature and a load add up", async () => {
  const [warm, pushed, both] = await Promise.all(
    [[WARM], [PUSH], [WARM, PUSH]].map((more) => solved([...bar(), ...more])),
  );
  assertAllClose(both.stress, warm.stress.map((stress, c) => stress + pushed.stress[c]), 1e-12);
});

Deno.test("a step that reads a heat step follows when that changes", async () => {
  const engine = await engineWith([
    ...bar({ conductivity: 3 }),
    ["step.heat", { name: "Heat" }],
    ["constraint.temperature", { on: "b.i0", value: 20 }],
    ["load.temperature", { from: "Heat", reference: 20 }],
    SOLVE,
  ]);
  equal((await cornerOf(engine)).vonMises, 0);
  await engine.execute("load.flux", { on: "b.i1", value: 45 });
  await engine.execute("solve.run", { steps: "Load" });
  const direct = await solved([...bar(), ["load.temperature", { value: "20 + 15*(x - 1)", reference: 20 }]]);
  assertAllClose((await cornerOf(engine)).displacement, direct.displacement, 1e-14);
});

Deno.test("a temperature that a mesh or a beam cannot follow gets a warning", async () => {
  const field = (value: string): Entry => ["load.temperature", { value, reference: 0 }];
  match(await warningsOf([...bar(), field("100*(z - 0.55)")]), /varies across element . \(hex8\).* by about 0.45,/);
  const pulled: Entry = ["load.pressure", { on: "b.i1", value: -9 }];
  deepEqual(await warningsOf([...bar(), field("100*(z - 0.55)"), pulled]), "");
  deepEqual(await warningsOf([...bar({}, "hex8i"), field("100*(z - 0.55)")]), "");
  match(await warningsOf([...bar({}, "hex20"), field("50*sin(14*x)")]), /varies too fast for the mesh/);
  match(await warningsOf([...bar({}, "hex20"), ...BEAM, field("400*z^2")]), /not linear across element .* \(beam2\)/);
});

Deno.test("a step that takes no temperature says so", async () => {
  const modal: Entry = ["step.modal", { name: "Modes", modes: 1 }];
  match(await warningsOf([...bar(), modal, [WARM[0], { ...WARM[1], step: "Modes" }]]), /changes nothing/);
  const explicit: Entry = ["step.explicit", { name: "Hit", duration: 0.01 }];
  match(await warningsOf([...bar(), explicit, WARM]), /"Hit" leaves out load.temperature/);
});

const define = (more: object): Entry[] => [["material.define", { name: "m", ...more }]];
const diagonal = (entries: number[]) => entries.map((value, i) => entries.map((_, j) => i === j ? value : 0));
const TABLE = { E: [[900, 0], [700, 100]], nu: 0.25 };

const REFUSED: Record<string, [Entry[], RegExp]> = {
  "a Poisson's ratio that is too large": [define({ elastic: { ...PLY, nu23: 1.2 } }), /not positive definite.*nu23/s],
  "ratios that are too large together": [
    define({ elastic: { ...PLY, E2: 900, E3: 900, nu12: 0.6, nu13: 0.6, nu23: 0.6 } }),
    /not positive definite: nu12, nu13 and nu23 together/,
  ],
  "a missing constant": [define({ elastic: { ...PLY, G23: undefined } }), /"G23" is missing/],
  "two forms at once": [define({ elastic: { ...PLY, E: 3 } }), /Give one of/],
  "an indefinite matrix": [define({ elastic: { matrix: diagonal([9, 8, 7, 3, -2, 4]) } }), /at row 5 \(yz\)/],
  "half a matrix": [
    define({ elastic: { matrix: diagonal([9, 8, 7, 3, 2, 4]).with(0, [9, 2, 0, 0, 0, 0]) } }),
    /not symmetric/,
  ],
  "an indefinite conductivity": [define({ conductivity: [2, 3, 4, 5, 0, 0] }), /not positive definite/],
  "a table that is not sorted": [define({ specificHeat: [[20, 460], [100, 450]] }), /put the temperature second/],
  "a row that is not in a table": [define({ conductivity: [50, 20] }), /so it has three, or six/],
  "parallel axes": [bar({}, "hex8", { orientation: { x: [1, 2, 3], y: [2, 4, 6] } }), /"y" is parallel to "x"/],
  "a material that does not say how it expands": [[...bar({ expansion: undefined }), WARM, SOLVE], /no expansion/],
  "moduli with no temperature": [[...bar({ elastic: TABLE }), SOLVE], /depend on the temperature, but element 1/],
  "two temperatures for one element": [[...bar(), WARM, WARM, SOLVE], /already has its temperature/],
  "a beam with directions": [[...bar({ elastic: PLY }), ...BEAM], /depend on the direction, which section.beam/],
  "a beam that expands by direction": [[...bar({ expansion: [1, 2, 3] }), ...BEAM, WARM, SOLVE], /beams do not/],
  "directions in an explicit step": [
    [...bar({ elastic: PLY }), ["step.explicit", { name: "Hit", duration: 1 }], SOLVE],
    /depend on the direction, which the explicit step "Hit" does not support/,
  ],

  "a time outside the heat step": [
    [...bar(), ["step.heat", { name: "H", duration: 2 }], ["load.temperature", { from: "H", time: 3, reference: 0 }]],
    /runs from 0 to 2, so it has no time 3/,
  ],
};

for (const [what, [entries, message]] of Object.entries(REFUSED)) {
  Deno.test(`a structure refuses ${what}`, () => assertRefused(entries, message));
}
