// The fields and the outputs of contact, as the result commands and the files give them.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { shownParts } from "../../../engine/formats/html/parts.ts";
import { Scene } from "../../../engine/formats/html/scene.ts";
import { reportOf } from "../../../engine/formats/report.ts";
import { unitLabels } from "../../../engine/formats/unit_labels.ts";
import { select } from "../../../engine/model/selectors.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { type Commands, Session } from "../formats/export_models.ts";
import { SOLVE } from "../models.ts";
import { block, SOLIDS, stacked } from "../procedures/explicit/contact_models.ts";

const POINT = [0.4, 0.7, 0];

/** A pressure of 3 on an area of 1.8. */
const PRESSED: Commands = [
  block("b", "hex8", [0, 0, -0.5], [1.5, 1.2, 0], [3, 2, 1]),
  block("a", "tet10", [0, 0, 0], [1.5, 1.2, 0.5], [2, 1, 1]),
  ...SOLIDS,
  ["step.nonlinear", {
    name: "Press",
    kinematics: "small",
    frames: 2,
    record: [{ name: "p", field: "contactPressure", at: POINT }, { name: "g", field: "gap", on: "a" }],
  }],
  ["constraint.fix", { on: "b.k0", dofs: ["uz"] }],
  ["constraint.fix", { on: ["a.i0", "b.i0"], dofs: ["ux"] }],
  ["constraint.fix", { on: ["a.j0", "b.j0"], dofs: ["uy"] }],
  ["load.pressure", { on: "a.k1", value: 3 }],
  ["contact.pair", { name: "seat", on: "a.k0", to: "b.k1" }],
  SOLVE,
];

Deno.test("probes, records, extremes, files and the summary read a contact of a nonlinear step", async () => {
  const session = await Session.of(PRESSED);
  const { nodes: [onFace, inside] } = await session.run("solve.probe", { at: [POINT, [0.4, 0.7, 0.2]] });
  assertAllClose([onFace.contactPressure, onFace.gap], [3, 0], 1e-4);
  ok(!("contactPressure" in inside));
  assertClose((await session.run("solve.history", { name: "p" })).values.at(-1), 3, 1e-4);
  assertClose((await session.run("solve.history", { name: "g" })).values.at(-1), 0, 1e-4);
  assertClose((await session.run("solve.extreme", { field: "contactPressure", on: "a" })).min.value, 3, 1e-4);
  await rejects(session.run("solve.field", { field: "slip", on: "a.k1" }), /No node picked has a slip/);

  const { time, force, area, impulse } = await session.run("solve.contact", { time: 0.5 });
  assertAllClose([time, ...force, area], [0.5, 0, 0, 2.7, 1.8], 1e-4);
  equal(impulse, undefined);
  await rejects(session.run("solve.contact", { name: "seet" }), /has no contact "seet".*seat/);

  const [, { rows }] = reportOf(await session.run("solve.summary"), unitLabels(undefined));
  const { text, detail } = rows.find(({ label }) => label === `Contact "seat"`)!;
  match(`${text} ${detail}`, /^\(0, 0, 5.4\) area 1.8, peak pressure 3, penetration /);
  match(await session.exported("result.export", "a.csv", { on: "a" }), /^id,.*contactPressure/);
  match(
    await session.exported("result.export", "a.vtu", { time: 1 }),
    /Name="contactPressure"[^]*Name="gap"[^]*Name="slip"/,
  );
});

Deno.test("the results of a wall have no time", async () => {
  const session = await Session.of(stacked(0.1), [
    ["step.explicit", { name: "S", duration: 0.01 }],
    ["contact.wall", { point: [0, 0, -1], normal: [0, 0, 1] }],
    SOLVE,
  ]);
  await rejects(session.run("solve.contact", { time: 0.01 }), /cover the whole step/);
});

Deno.test("the page names each loose body by the smallest set that holds it", async () => {
  const { engine } = await Session.of(stacked(0.1), [["set.define", { name: "both", on: ["a", "b"] }]]);
  deepEqual(shownParts(engine.model).map(({ name, elements }) => [name, elements.length]), [["a", 2], ["b", 6]]);
});

Deno.test("the page draws the faces between bonded parts, for each of them", async () => {
  const { engine: { model } } = await Session.of([block("bar", "hex8", [0, 0, 0], [2, 1, 1], [2, 1, 1])], SOLIDS);
  for (const element of [0, 1]) {
    const selection = select(model, { elements: [element + 1] });
    model.parts.push({ name: `half${element}`, body: "bar", selection });
  }
  deepEqual(new Scene(model).parts.map(({ name, triangles }) => [name, triangles / 3]), [["half0", 12], ["half1", 24]]);
});
