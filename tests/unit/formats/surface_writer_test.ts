// Decks of surfaces, trusses, springs, local axes and buckling. tests/e2e/calculix_test.ts gives the same ones to CalculiX.
import * as fc from "fast-check";
import { match } from "node:assert/strict";
import { assertRefused } from "../models.ts";
import { bar, BENT, type Commands, Session } from "./export_models.ts";
import { assertComesBack } from "./round_trip.ts";
import { SURFACE_DECKS } from "./surface_decks.ts";
import { BUCKLES, PUSHED, SANDWICH, sheet, SHELL } from "./surface_models.ts";

const EXPORT: Commands = [["model.export", { path: "a.inp" }]];
const RING: Commands = [["section.plane", { on: "p", material: "steel", kind: "axisymmetric" }]];

for (const [name, [commands]] of Object.entries(SURFACE_DECKS)) {
  Deno.test(`${name} comes back from its deck`, async () => {
    // The meshes are fine for CalculiX's sake, and any serves here.
    const coarse: Commands = commands.map((
      [command, params],
    ) => [command, command === "mesh.patch" ? { ...params, divisions: [3, 2] } : params]);
    const { engine, files } = await Session.of(coarse);
    await assertComesBack(engine, files, engine.model.steps.names(), name);
  });
}

Deno.test("what a deck cannot express of surfaces, springs and buckling is refused by name", async () => {
  const shell = [...sheet("quad4", [2, 1], { expansion: 1e-5 }), ...SHELL, ...PUSHED];
  const solid = [...bar("hex8", [2, 1, 1], { expansion: 1e-5 }), ...BENT];
  const cases: [Commands, RegExp][] = [
    [[...sheet("quad9"), ...SHELL], /quad9 elements/],
    [[...SURFACE_DECKS["a frame that is held in slanted axes"][0], ["constraint.symmetry", {
      on: "post.end",
      normal: [3, 4, 0],
    }]], /a beam's rotation/],
    [
      [...sheet(), ["section.membrane", { on: "p", material: "steel", thickness: "3 - x/80" }]],
      /membrane whose thickness varies/,
    ],
    [[...shell, ["spring.define", { name: "soil", on: "p", stiffness: 30 }]], /elastic bed "soil"/],
    [
      [...shell, ["spring.define", { name: "hinge", on: "p.i1j0", stiffness: [0, 0, 0, 0, 9, 0] }]],
      /"hinge" against rotation/,
    ],
    [
      [...shell, ["constraint.coupling", { name: "hub", on: "p.i1", at: [160, 9, 0], kind: "kinematic" }]],
      /a shell's or a beam's rotation/,
    ],
    [
      [...shell, ["load.temperature", { on: { elements: [1] }, value: 20, reference: 20, gradient: 3 }]],
      /two gradients/,
    ],
    [
      [...solid, ...BUCKLES, ["load.temperature", { value: 90, reference: 20, step: "Buckle" }]],
      /temperature in the buckling step/,
    ],
    [
      [...solid, ["step.static", { name: "Other" }], ["step.modal", { name: "Modes", modes: 2, preload: "Bend" }]],
      /right after "Bend"/,
    ],
    [[...bar("hex8"), ["step.explicit", { name: "Hit", duration: 1e-5 }], ["spring.define", {
      name: "pot",
      on: "bar.i1j0k0",
      stiffness: 0,
      damping: [2, 0, 0],
    }]], /the damper "pot"/],
  ];
  for (const [commands, message] of cases) await assertRefused([...commands, ...EXPORT], message);
});

Deno.test("what CalculiX makes otherwise of surfaces, springs and buckling is warned of", async () => {
  const cases: [Commands, RegExp][] = [
    [[...sheet("quad4"), ...SANDWICH], /layers only in S6 and S8R/],
    [[...sheet("tri6"), ["section.membrane", { on: "p", material: "steel", thickness: 2 }]], /M3D6/],
    [
      [...sheet(), ...RING, ["spring.define", { name: "s", on: "p.i1j0", stiffness: [0, 9, 0] }]],
      /divide their constants by 180/,
    ],
    [
      [...bar(), ["spring.define", { name: "pot", on: "bar.i1j0k0", stiffness: 0, damping: [2, 0, 0] }]],
      /leaves out the damping of "pot"/,
    ],
    [SURFACE_DECKS["a wound tube"][0], /centre of each element/],
    [[...bar(), ...BENT, ["constraint.displacement", { on: "bar.i1", uy: 0.1 }], ["step.buckling", {
      name: "B",
      modes: 1,
      preload: "Bend",
    }]], /wrong factors/],
    [[...SURFACE_DECKS["a truss"][0], ["step.modal", { name: "Modes", modes: 2 }]], /modes of its own/],
    [[...SURFACE_DECKS["a shell that buckles"][0], ["spring.define", {
      name: "s",
      on: "p.i1j0",
      stiffness: [0, 0, 9],
    }]], /springs too stiff/],
    [
      [...SURFACE_DECKS["an offset"][0], ["step.modal", { name: "Modes", modes: 2, preload: "Load" }]],
      /pressure of a preload/,
    ],
    [SURFACE_DECKS["an offset"][0], /middle of its wall/],
    [SURFACE_DECKS["a shell that buckles"][0], /nearest to 1/],
    [SURFACE_DECKS["a frame that is held in slanted axes"][0], /load.point.* as nodal forces/],
  ];
  for (const [commands, message] of cases) {
    match((await Session.of(commands, EXPORT)).engine.warnings.join("\n"), message);
  }
});

Deno.test("supports in any axes come back, with the loads on their nodes and the supports that they meet", async () => {
  const component = fc.integer({ min: -4, max: 4 });
  const held = fc.subarray(["ux", "uy", "uz", "rx", "ry", "rz"], { minLength: 1 });
  const property = fc.asyncProperty(
    component,
    component,
    component,
    held,
    fc.boolean(),
    async (a, b, c, dofs, isRound) => {
      const axes = isRound ? { cylinder: { point: [-9, a, b], axis: [c, 1, 5] } } : { x: [5, a, b], y: [0, 3, c] };
      const { engine, files } = await Session.of(sheet("quad4", [2, 2]), SHELL, PUSHED, [
        ["constraint.fix", { on: "p.j1", dofs, axes }],
        ["load.force", { on: "p.j1", force: [3, 9, 2], moment: [40, -20, 0] }],
      ]);
      await assertComesBack(engine, files, ["Push"], JSON.stringify(axes));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});
