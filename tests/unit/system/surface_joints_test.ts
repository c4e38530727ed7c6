// Couplings, springs and masses where they meet shells, rings and beams.
import { deepEqual, equal, match } from "node:assert/strict";
import { Engine, memoryFiles } from "../../../engine/mod.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { assertRefused, engineWith, type Entry, probe, SOLVE, STEP } from "../models.ts";

const E = 1000;
const MATERIAL: Entry = ["material.define", { name: "m", elastic: { E, nu: 0 }, density: 1 }];
const BAR = { material: "m", up: [0, 0, 1], profile: { shape: "rectangle", width: 1, height: 1 } };

const RING: Entry[] = [
  MATERIAL,
  ["mesh.patch", {
    name: "p",
    type: "quad8",
    divisions: [3, 1],
    corners: [[1, 0, 0], [2, 0, 0], [2, 1, 0], [1, 1, 0]],
  }],
  ["section.plane", { on: "p", material: "m", kind: "axisymmetric" }],
];

/** A clamped strip of 10 × 2 × 0.2, whose section is an arc if it has a rise. */
function strip(rise = 0): Entry[] {
  const corners = [[0, 0, 0], [10, 0, 0], [10, 2, 0], [0, 2, 0]];
  const arcs = [{ between: [0, 3], arc: { through: [0, 1, rise] } }, {
    between: [1, 2],
    arc: { through: [10, 1, rise] },
  }];
  return [
    MATERIAL,
    ["mesh.patch", { name: "p", type: "quad8", divisions: [10, 2], corners, ...rise > 0 ? { edges: arcs } : {} }],
    ["section.shell", { on: "p", material: "m", thickness: 0.2 }],
    STEP,
    ["constraint.fix", { on: "p.i0" }],
  ];
}

const TIP: Entry = ["constraint.coupling", { name: "tip", on: "p.i1", at: [10, 1, 0], kind: "distributing" }];
const ARM: Entry[] = [
  ["mesh.line", { name: "arm", from: [10, 1, 0], to: [20, 1, 0], divisions: 1 }],
  ["section.beam", { on: "arm", ...BAR }],
];

async function warningsOf(entries: Entry[]): Promise<string[]> {
  const warnings: string[] = [];
  const engine = new Engine({ files: memoryFiles(), onWarning: (warning) => warnings.push(warning) });
  for (const [command, params] of entries) await engine.execute(command, params);
  return warnings;
}

Deno.test("a reference node on the axis pulls a tube evenly", async () => {
  for (const kind of ["kinematic", "distributing"]) {
    const engine = await engineWith([
      ...RING,
      ["constraint.coupling", { name: "end", on: "p.j1", at: [0, 3, 0], kind }],
      STEP,
      ["constraint.fix", { on: "p.j0", dofs: ["uy"] }],
      ["load.force", { on: "end", force: [0, 3 * Math.PI, 0] }],
      SOLVE,
    ]);
    for (const { displacement } of await probe(engine, { on: ["p.j1", "end"] })) {
      assertAllClose(displacement, [0, 1 / E, 0], 1e-12, kind);
    }
  }
});

Deno.test("a rigid disc neither grows nor rolls, wherever its reference node is", async () => {
  const corners = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]];
  const engine = await engineWith([
    MATERIAL,
    ["mesh.patch", { name: "p", type: "quad8", divisions: [2, 1], corners }],
    ["section.plane", { on: "p", material: "m", kind: "axisymmetric" }],
    ["constraint.coupling", { name: "end", on: "p.j1", at: [0.2, 1, 0], kind: "kinematic" }],
    STEP,
    ["constraint.fix", { on: "p.j0", dofs: ["uy"] }],
    ["load.force", { on: "end", force: [0, Math.PI, 0] }],
    SOLVE,
  ]);
  for (const { displacement } of await probe(engine, { on: "p.j1" })) {
    assertAllClose(displacement, [0, 1 / E, 0], 1e-12);
  }
});

Deno.test("a point mass on a ring has its centre on the axis", async () => {
  const engine = await engineWith([...RING, ["mass.point", { on: "p.i1j1", mass: 3 * Math.PI }]]);
  assertAllClose((await engine.execute("mesh.check")).centreOfMass!, [0, 0.75, 0], 1e-12);
});

Deno.test("a distributing coupling at a shell's own node pulls its edge evenly", async () => {
  for (const [on, more] of [["tip", []], ["arm.end", ARM]] as const) {
    const engine = await engineWith([...strip(), TIP, ...more, ["load.force", { on, force: [0.4, 0, 0] }], SOLVE]);
    const { max, min } = await engine.execute("solve.extreme", { field: "sxx", on: "p" });
    assertAllClose([max.value, min.value], [1, 1], 1e-8, on);
  }
  match((await warningsOf([...strip(), ...ARM, TIP])).join(), /one of the shell's nodes that the coupling ties/);
});

Deno.test("a distributing coupling bends a shallow arc as load.force does", async () => {
  for (const rise of [0, 0.001, 0.2]) {
    const energies: number[] = [];
    for (const on of ["tip", "p.i1"]) {
      const engine = await engineWith([...strip(rise), TIP, ["load.force", { on, moment: [0, 0.001, 0] }], SOLVE]);
      energies.push((await engine.execute("solve.energy")).strain);
    }
    assertClose(energies[0] / energies[1], 1, 1e-6, `rise ${rise}`);
    // M² L / 2 E I
    if (rise < 0.01) assertClose(energies[0] / 3.75e-6, 1, 1e-3);
  }
});

Deno.test("a merge does not make a spring rigid", () =>
  assertRefused([
    ["mesh.nodes", { nodes: [[1, 0, 0, 0], [2, 0, 0, 0]] }],
    ["spring.define", { name: "bush", on: { nodes: [1] }, to: { nodes: [2] }, stiffness: [1, 1, 1] }],
    ["mesh.merge", { tolerance: 0.1 }],
  ], /would join the two ends of the spring "bush"/));

Deno.test("a beam that is too coarse for its bed gets a warning", async () => {
  // The modulus 4 E I makes the bed's length 1.
  const onBed = (divisions: number): Entry[] => [
    MATERIAL,
    ["mesh.line", { name: "rail", from: [0, 0, 0], to: [6, 0, 0], divisions }],
    ["section.beam", { on: "rail", ...BAR }],
    ["spring.define", { name: "soil", on: "rail", stiffness: [1e6, 1, 6 * 4 * E / 12] }],
    STEP,
    ["constraint.fix", { on: "rail.start", dofs: ["rx"] }],
    ["load.point", { at: [3, 0, 0], force: [0, 0, -0.01] }],
    SOLVE,
  ];
  const warnings = await warningsOf(onBed(11));
  equal(warnings.length, 1);
  match(warnings[0], /The bed "soil" acts only through the nodes.* no longer than 0\.5\.$/);
  deepEqual(await warningsOf(onBed(13)), []);
});
