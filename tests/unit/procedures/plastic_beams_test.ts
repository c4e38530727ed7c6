import { deepEqual, match, ok } from "node:assert/strict";
import { scale } from "../../../engine/base/vec3.ts";

import { assertAllClose, assertClose } from "../assert_close.ts";
import { assertRefused, engineWith, type Entry, SOLVE } from "../models.ts";

const Y = 240;
const L = 2000;
const RECTANGLE = { shape: "rectangle", width: 60, height: 40 };
const MP = Y * 60 * 40 * 40 / 4;
const SMALL: Entry = ["step.nonlinear", { name: "S", frames: 1, kinematics: "small" }];
const CLAMP: Entry = ["constraint.fix", { on: "b.start" }];
const PROP: Entry = ["constraint.fix", { on: "b.end", dofs: ["uy", "uz"] }];

function steel(plastic: object = { yield: Y }): Entry {
  return ["material.define", {
    name: "m",
    elastic: { E: 210000, nu: 0.3 },
    density: 7.8e-9,
    expansion: 1.2e-5,
    plastic,
  }];
}

function beam(divisions: number, length = L, profile: object = RECTANGLE, material = steel()): Entry[] {
  return [
    material,
    ["mesh.line", { name: "b", from: [0, 0, 0], to: [length, 0, 0], divisions }],
    ["section.beam", { on: "all", material: "m", profile, up: [0, 0, 1] }],
  ];
}

/** The time at which a model stops, and its warnings. */
async function collapse(entries: Entry[]) {
  const engine = await engineWith(entries);
  const error = await engine.execute("solve.run").then(() => undefined, (error) => error);
  match(error?.message, /plastic limit load/);
  return { time: Number(/stops at time ([\d.]+)/.exec(error.message)![1]), warnings: engine.warnings };
}

Deno.test("a general profile cannot yield", async () => {
  const general = { shape: "general", A: 40, Iy: 60, Iz: 170, J: 90, ky: 0.8, kz: 0.8 };
  for (const step of [SMALL, ["step.explicit", { name: "S", duration: 1e-4, kinematics: "small" }] as Entry]) {
    await assertRefused([...beam(1, L, general), step, CLAMP, SOLVE], /a general profile of a plastic material/);
  }
});

Deno.test("one element between clamps collapses under its own line load at 16 Mp / L²", async () => {
  const load: Entry = ["load.line", { on: "b", value: [0, 0, -20 * MP / L ** 2] }];
  const { time, warnings } = await collapse([...beam(1), SMALL, CLAMP, ["constraint.fix", { on: "b.end" }], load]);
  assertClose(time, 16 / 20, 2e-4);
  deepEqual(warnings, []);
});

Deno.test("a limit load whose hinge lies between two stations comes with a warning", async () => {
  const load: Entry = ["load.line", { on: "b", value: [0, 0, -20 * MP / L ** 2] }];
  const { time, warnings } = await collapse([...beam(1), SMALL, CLAMP, PROP, load]);
  assertClose(time, 12 / 20, 2e-4);
  match(warnings.join(), /carries [\d.]+% more at \(1[12]\d\d, 0, 0\) than the sections at which it can yield/);
});

Deno.test("a shear force near its own limit gets a warning", async () => {
  const push: Entry = ["constraint.displacement", { on: "b.end", uz: -0.3 }];
  match((await engineWith([...beam(1, 40), SMALL, CLAMP, push, SOLVE])).warnings.join(), /Shear forces take no part/);
});

Deno.test("a compressed girder goes on past its first hinge, where two elements meet", async () => {
  const tube = { shape: "tube", radius: 40, thickness: 4 };
  // The middle yields at 5.3 Mp / L, and the frame collapses at 8 Mp / L by first-order theory.
  const force = 7.3 * Y * 4 / 3 * (40 ** 3 - 36 ** 3) / 6000;
  const engine = await engineWith([
    steel(),
    ["mesh.line", { name: "a", from: [0, 0, 0], to: [0, 0, 3000], divisions: 2 }],
    ["mesh.line", { name: "b", from: [0, 0, 3000], to: [6000, 0, 3000], divisions: 4 }],
    ["mesh.line", { name: "c", from: [6000, 0, 3000], to: [6000, 0, 0], divisions: 2 }],
    ["section.beam", { on: "all", material: "m", profile: tube, up: [1, 0, 1] }],
    ["step.nonlinear", { name: "S", frames: 4 }],
    ["constraint.fix", { on: ["a.start", "c.end"] }],
    ["load.force", { on: { at: [3000, 0, 3000] }, force: [0, 0, -force] }],
    SOLVE,
  ]);
  const { moment } = await engine.execute("solve.section", { on: "b", at: [3000, 0, 3000] });
  assertClose(-moment[1] / (force * 6000 / 7.3), 1, 0.01);
});

Deno.test("under small causes, released and heated beams with point loads give the linear answer", async () => {
  const size = 1e-7;
  const engine = await engineWith([
    ...beam(3),
    ["beam.release", { on: "b", at: [L, 0, 0], dofs: ["rx", "ry"] }],
    ["step.nonlinear", { name: "S", frames: 1 }],
    ["step.static", { name: "Linear" }],
    CLAMP,
    ["constraint.fix", { on: "b.end" }],
    ["load.point", { step: "all", at: [1700, 0, 0], force: scale([3000, -2000, 1000], size) }],
    ["load.temperature", { step: "all", on: "b", reference: 0, value: `${size}*(5 + z*x/2000 - y)` }],
    SOLVE,
  ]);
  const results = async (step: string) => {
    const sections = [];
    for (const x of [300, 1500, 1900]) {
      sections.push(await engine.execute("solve.section", { step, on: "b", at: [x, 0, 0] }));
    }
    const { strain } = await engine.execute("solve.energy", { step });
    return [sections.flatMap(({ force }) => force), sections.flatMap(({ moment }) => moment), [strain!]];
  };
  const linear = await results("Linear");
  (await results("S")).forEach((values, k) =>
    assertAllClose(values, linear[k], 1e-5 * Math.max(...linear[k].map(Math.abs)))
  );
});

Deno.test("the records, the frames and the summary of an explicit step agree on a yielding beam", async () => {
  const at = [30, 0, 0];
  const engine = await engineWith([
    ...beam(3, 600, RECTANGLE, steel({ yield: Y, kinematic: 4000 })),
    ["step.explicit", {
      name: "S",
      duration: 1.5e-3,
      kinematics: "small",
      frames: 2,
      record: ["stress", "plasticStrain", "displacement"].map((field) => ({ name: field, at, field })),
    }],
    CLAMP,
    ["load.line", { on: "b", value: [0, 20, -90] }],
    SOLVE,
  ]);
  const [row] = (await engine.execute("solve.probe", { at: [at] })).nodes as unknown as Record<string, number[]>[];
  for (const name of ["stress", "plasticStrain", "displacement"]) {
    const { values } = await engine.execute("solve.history", { name });
    assertAllClose([values.at(-1)!].flat(), [row[name]].flat(), 1e-7, name);
  }
  const { steps: [{ largest, energy, energyError }] } = await engine.execute("solve.summary");
  const { max } = await engine.execute("solve.extreme", { field: "plasticStrain" });
  ok(max.value > 0.001 && energy!.plastic! > 0 && energyError! < 0.01);
  assertClose(largest!.plasticStrain.value, max.value, 1e-12);
  ok(largest!.vonMises.value <= Y + 4000 * max.value + 1e-6);
});
