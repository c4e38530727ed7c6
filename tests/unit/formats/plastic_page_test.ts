import { ok } from "node:assert/strict";
import { readPage } from "../../../oracle/exported/page.ts";
import { assertClose } from "../assert_close.ts";
import { SOLVE } from "../models.ts";
import { Session } from "./export_models.ts";
import type { Loose } from "./importing.ts";

Deno.test("the page shows the plastic strain of a wall that yields on its bottom alone", async () => {
  const session = await Session.of([
    ["mesh.patch", {
      name: "p",
      type: "quad4",
      divisions: [1, 1],
      corners: [[0, 0, 0], [20, 0, 0], [20, 9, 0], [0, 9, 0]],
    }],
    ["material.define", { name: "m", elastic: { E: 2e5, nu: 0 }, plastic: { yield: 250, hardening: 2e4 } }],
    ["section.shell", { on: "p", material: "m", thickness: 2 }],
    ["step.nonlinear", { name: "S", kinematics: "small", frames: 1 }],
    ["constraint.fix", { on: "p.i0" }],
    // The top is free of strain, and the bottom is stretched by 0.004.
    ["constraint.displacement", { on: "p.i1", ux: 0.04, ry: -0.04 }],
    SOLVE,
  ]);
  const page: Loose = readPage(await session.exported("result.export", "a.html"));
  const largestOn = (side: string): number => page.steps[0].fields.plasticStrain.sides[side].frames[1].max.value;
  const { max } = await session.run("solve.extreme", { field: "plasticStrain" });
  ok(max.value > 0.002 && largestOn("top") < 1e-9);
  assertClose(largestOn("worst"), max.value, 1e-12);
  assertClose(largestOn("bottom"), max.value, 1e-12);
});
