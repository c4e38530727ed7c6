// Shells, bolts and contact on bodies that need the CAD kernel.
import { deepEqual, match, ok } from "node:assert/strict";
import { dot } from "../../../engine/base/vec3.ts";
import type { ContactAction } from "../../../engine/model/contact.ts";
import { wallJoints } from "../../../engine/model/wall_joints.ts";
import { assertClose } from "../../unit/assert_close.ts";
import { imported } from "../../unit/geometry/imported.ts";
import { sheetOf, surfaceModel, TEE } from "../../unit/geometry/sheets.ts";
import { engineWith, type Entry, SOLVE } from "../../unit/models.ts";

const STEEL: Entry[] = [
  ["material.define", { name: "m", elastic: { E: 2e5, nu: 0.3 }, density: 8e-9 }],
  ["section.solid", { on: "all", material: "m" }],
];

Deno.test("of shells that disagree on their top, the fewer are turned over, aloud", async () => {
  const polygons = [[0, 3, 4, 1], [6, 7, 4, 1], [2, 5, 7, 6]];
  const { engine, warnings } = await imported(surfaceModel([sheetOf(TEE.corners, polygons)], true));
  match(warnings.join(), /Turned over 1 face, such as p.f0/);
  await engine.execute("mesh.surface.generate", { body: "p", size: 3 });
  ok(wallJoints(engine.model.mesh).every(({ isOpposed }) => !isOpposed));
});

Deno.test("the axis and the middle of the shank are found in a whole bolt, and in half of one", async () => {
  // The thread that stands out beyond the nut is longer than the grip.
  const profile = [[0, -4], [8, -4], [8, 0], [4, 0], [4, 12], [7, 12], [7, 17], [4, 17], [4, 33], [0, 33]];
  for (const [angle, type] of [["360 deg", "tet10"], ["180 deg", "tet10"], ["180 deg", "tet4"]]) {
    const engine = await engineWith([
      ["design.revolve", { name: "b", profile, angle, base: [1, 2, 3], axis: [2, 3, 6] }],
      ["mesh.tet.generate", { body: "b", size: 4, type }],
    ]);
    const { axis, position, area } = await engine.execute("load.bolt", { name: "B", on: "all", force: 900 });
    assertClose(Math.abs(dot(axis, [2, 3, 6])), 7, 1e-9, `${angle} ${type}`);
    assertClose((dot(position, [2, 3, 6]) - 26) / 7, 6, 1.5);
    assertClose(area!, Math.PI * 16 * parseInt(angle) / 360, type === "tet4" ? 2 : 0.1);
  }
});

Deno.test("the lips of a notch close on each other, and do not catch on their flush sides", async () => {
  const engine = await engineWith([
    ["design.extrude", {
      name: "a",
      height: 3,
      profile: [[0, 0], [30, 0], [30, 4.8], [5, 5], [30, 5.2], [30, 10], [0, 10]],
    }],
    ["mesh.tet.generate", { body: "a", size: 8, minSize: 4 }],
    ...STEEL,
    ["step.nonlinear", { name: "S", frames: 1 }],
    ["constraint.fix", { on: { where: "x == 0" } }],
    ["load.pressure", { on: [{ face: [20, 10, 1] }, { face: [20, 0, 1] }], value: 40 }],
    ["contact.all", { friction: 0.1 }],
    SOLVE,
  ]);
  // The lips only pass the load on, so all of the pressure acts across them.
  const { force, normalForce } = await engine.execute("solve.contact", {}) as ContactAction;
  assertClose(Math.abs(force[1]) / normalForce, 1, 0.1);
});

Deno.test("in an explicit step a blade does not overlap itself", async () => {
  const engine = await engineWith([
    ["design.extrude", { name: "blade", height: 10, profile: [[0, 0], [30, 0], [0, 3]] }],
    ["mesh.tet.generate", { body: "blade", size: 6 }],
    ...STEEL,
    ["step.explicit", { name: "E", duration: 1e-7 }],
    ["initial.velocity", { on: "all", velocity: [1000, 5000, 0] }],
    ["contact.all", {}],
    SOLVE,
  ]);
  deepEqual(engine.warnings, []);
});
