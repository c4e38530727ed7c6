// A model that is exported as a deck and imported again moves as it did.
import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { COMMANDS } from "../../../engine/mod.ts";
import { box } from "../models.ts";
import { bar, BENT, type Commands, FLEXED, frame, HEATED, MODES, Session, softEnd, STEEL } from "./export_models.ts";
import { importDeck } from "./importing.ts";
import { assertComesBack } from "./round_trip.ts";

/** Returns the warnings of the model and its export. */
async function assertSurvives(commands: Commands, what: string): Promise<string> {
  const { engine, files } = await Session.of(commands);
  await assertComesBack(engine, files, engine.model.steps.names(), what);
  return engine.warnings.join("\n");
}

Deno.test("solids, with their steps, loads and supports, survive a deck", async () => {
  for (const type of ["tet10", "wedge6", "hex8r", "hex20r"]) {
    await assertSurvives([
      ...bar(type, [3, 2, 2]),
      ...BENT,
      ["step.static", { name: "Press" }],
      ["load.pressure", { on: "bar.k1", value: 1, step: "Press" }],
      ["load.gravity", { acceleration: [0, 1e7, 0], step: "Press" }],
      ["load.centrifugal", { point: [1, 2, 3], axis: [0, 1, 1], speed: 900, step: "Bend" }],
      ["constraint.equation", {
        terms: [{ on: "bar.i1j0k0", dof: "uz", factor: 2 }, { on: "bar.i1j1k0", dof: "uy", factor: -3 }],
        value: 0.01,
      }],
      ["constraint.displacement", { on: "bar.i1", ux: 0.001, step: "Press" }],
    ], type);
  }
});

Deno.test("couplings and point masses survive a deck", async () => {
  for (const kind of ["kinematic", "distributing"]) {
    await assertSurvives([
      ...bar("hex20", [3, 1, 1]),
      ...BENT,
      ["constraint.coupling", { name: "hub", on: "bar.i1", at: [70, 8, 6], kind }],
      ["mass.point", { on: "hub", mass: 1e-2 }],
      ["load.gravity", { acceleration: [0, 9810, 0] }],
      ["load.force", { on: "hub", moment: [900, 400, 700] }],
    ], kind);
  }
});

Deno.test("a coupling that is written as equations survives a deck", async () => {
  await assertSurvives([
    ...bar("hex20", [3, 1, 1]),
    ...BENT,
    ["constraint.coupling", { name: "hub", on: "bar.i1", at: [70, 8, 6], kind: "distributing" }],
    ["constraint.displacement", { on: "hub", uy: 0.1, rx: 0.002 }],
    ["load.force", { on: "hub", moment: [0, 400, 700] }],
  ], "moved hub");
});

Deno.test("an explicit step survives a deck, with its greatest increment", async () => {
  await assertSurvives([
    ...bar("hex8", [3, 1, 1], { plastic: { yield: 300, hardening: 1000 } }),
    ["step.explicit", { name: "Pull", duration: 2e-5, maxIncrement: 1e-7 }],
    ["constraint.fix", { on: "bar.i0" }],
    ["load.force", { on: "bar.i1", force: [1e5, 0, 0], amplitude: [[0, 0], [1e-5, 1]] }],
  ], "pulled bar");
});

Deno.test("beams of every profile survive a deck", async () => {
  const walls = { width: 10, height: 20, web: 0.5, flange: 1 };
  const profiles = [
    { shape: "rectangle", width: 10, height: 20 },
    { shape: "circle", radius: 10 },
    { shape: "tube", radius: 10, thickness: 1 },
    { shape: "box", ...walls },
    { shape: "I", ...walls },
    { shape: "general", A: 90, Iy: 4000, Iz: 700, J: 900, ky: 0.02, kz: 0.7 },
    { shape: "general", A: 90, Iy: 4000, Iz: 700, J: 900, ky: 0.5, kz: 0.7, fibres: { cy: 4, cz: 11, Wt: 70 } },
    {
      shape: "general",
      A: 90,
      Iy: 4000,
      Iz: 700,
      J: 900,
      ky: 0.5,
      kz: 0.7,
      fibres: { cy: 4, cz: 11, Wt: 70, Ay: 0.02, Az: 0.05 },
    },
  ];
  for (const profile of profiles) {
    await assertSurvives([
      ...frame(profile, 2),
      ["step.static", { name: "Push" }],
      ["load.force", { on: "arm.end", force: [3, 1, -2] }],
      ["load.gravity", { acceleration: [0, 9810, 0], on: "arm" }],
      ...MODES,
    ], profile.shape);
  }
});

Deno.test("a load along a beam is told of, since it comes back as nodal forces", async () => {
  const loads: Commands = [
    ["load.line", { on: "arm", value: [0, 0, -2] }],
    ["load.body", { on: "arm", value: [0, 1e-3, 0] }],
    ["load.centrifugal", { point: [1, 2, 3], axis: [0, 1, 2], speed: 9 }],
  ];
  for (const load of loads) {
    const model: Commands = [
      ...frame({ shape: "rectangle", width: 10, height: 20 }, 2),
      ["step.static", { name: "A" }],
      load,
    ];
    match(await assertSurvives(model, load[0]), /section forces and stress of the loaded beams differ/);
  }
});

Deno.test("every setting of an explicit step survives a deck", async () => {
  const settings = [
    { kinematics: "small" },
    { kinematics: "finite" },
    { incrementScale: 0.31 },
    { frames: 3 },
    { frames: 170 },
    { bulkViscosity: {} },
    { bulkViscosity: { linear: 0, quadratic: 3 } },
  ];
  for (const setting of settings) {
    await assertSurvives([
      ...bar("hex8b", [3, 1, 1], { plastic: { yield: 300, hardening: 9000 } }),
      ["step.explicit", { name: "Pull", duration: 4e-5, ...setting }],
      ["constraint.fix", { on: "bar.i0" }],
      ["load.force", { on: "bar.i1", force: [2e5, 0, 9e3], amplitude: [[0, 0], [1e-5, 1]] }],
    ], JSON.stringify(setting));
  }
});

const RAMP = [[0, 0], [1e-5, 1], [2, 3]];
const CONDITIONS: Commands = [
  ["load.gravity", { acceleration: [0, 3e8, -4e8] }],
  ["load.gravity", { acceleration: [0, 6e8, -8e8], amplitude: RAMP }],
  ["load.gravity", { acceleration: [2e8, 0, 1e8], on: "tip" }],
  ["load.body", { on: "bar", value: [2, 0, -1] }],
  ["load.body", { on: "tip", value: ["x/40", 0, 1] }],
  ["load.centrifugal", { point: [1, 2, 3], axis: [0, 1, 2], speed: 2000 }],
  ["load.pressure", { on: "bar.k1", value: 3, amplitude: RAMP }],
  ["load.traction", { on: "tip.i1", value: [1, "y/9", 2] }],
  ["load.line", { on: "tip.i1k1", value: [0, 9, 0] }],
  ["constraint.displacement", { on: "tip.i1", ux: 0.002 }],
  ["constraint.displacement", { on: "tip.i1", uy: 0.002, uz: 0, amplitude: RAMP }],
  ["constraint.symmetry", { on: "bar.j0" }],
  ["constraint.equation", {
    terms: [{ on: "bar.i1j1k1", dof: "uz", factor: 2 }, { on: "bar.i1j1k0", dof: "ux", factor: 3 }],
    value: 0.001,
  }],
];

Deno.test("each condition survives a deck beside another, in static and in explicit steps", async () => {
  const steps: Commands = [["step.static", { name: "Load" }], ["step.explicit", { name: "Hit", duration: 4e-6 }]];
  for (const step of steps) {
    for (const condition of CONDITIONS) {
      await assertSurvives([
        ...bar("hex20", [2, 2, 2]),
        ...softEnd("soft"),
        step,
        ["constraint.fix", { on: "bar.i0" }],
        CONDITIONS[0],
        condition,
      ], JSON.stringify([step[0], condition]));
    }
  }
});

Deno.test("heat steps survive a deck, alone and between structural ones", async () => {
  const conducting = (type: string) => bar(type, [3, 2, 1], { conductivity: 50 });
  for (const type of ["tet10", "wedge6", "hex8r", "hex20"]) {
    await assertSurvives([...conducting(type), ...HEATED], type);
  }
  match(await assertSurvives([...conducting("hex20r"), ...BENT, ...HEATED, ...MODES], "mixed"), /reduced integration/);
  const uneven: Commands = [["load.convection", { on: "bar.j1", coefficient: "1 + x", ambient: 290, step: "Warm" }]];
  await rejects(assertSurvives([...conducting("hex8"), ...HEATED, ...uneven], "uneven"), /coefficient that varies/);
});

Deno.test("nonlinear steps survive a deck only as one chain", async () => {
  const { engine, files } = await Session.of(bar("hex20", [2, 1, 1]), FLEXED, MODES);
  await assertComesBack(engine, files, ["Modes", "Bend", "Press"], "chain");
  const exported = (steps: string[]) => engine.execute("model.export", { path: "a.inp", steps });
  await rejects(exported(["Press"]), /anywhere but right after "Bend"/);
  await rejects(exported(["Bend", "Modes"]), /that does not continue it/);
});

Deno.test("a displacement outlives a modal step between two static ones", async () => {
  await assertSurvives([
    ...bar("hex8", [3, 1, 1]),
    ...BENT,
    ...MODES,
    ["step.static", { name: "Again" }],
    ["constraint.displacement", { on: "bar.i1", ux: 0.002 }],
  ], "three steps");
});

Deno.test("a support that moves in time holds in the static and modal steps of a deck", async () => {
  const { engine, files } = await Session.of(bar("hex8", [3, 1, 1]), BENT, MODES, [
    ["step.explicit", { name: "Shake", duration: 1e-5 }],
    ["constraint.displacement", { on: "bar.i1", uy: "0.001*(1 + t)" }],
    ["load.pressure", { on: "bar.k1", value: "3 + t" }],
  ]);
  await assertComesBack(engine, files, ["Bend", "Modes"], "shaken bar");
});

Deno.test("a mesh whose nodes were merged survives a deck", async () => {
  const cube = (first: number) => box([first, 0, 0], [first + 2, 3, 4]);
  const ids = (first: number) => Array.from({ length: 8 }, (_, k) => first + k);
  const mesh = [...cube(1), ...cube(3)].map((point, k) => `${k + 1}, ${point}\n`).join("");
  const session = new Session();
  await session.files.write("two.inp", [`*NODE\n${mesh}*ELEMENT, TYPE=C3D8\n1, ${ids(1)}\n2, ${ids(9)}\n`]);
  const commands: Commands = [
    ["mesh.import", { path: "two.inp" }],
    ["material.define", STEEL],
    ["section.solid", { on: "all", material: "steel" }],
    ["step.static", { name: "Load" }],
    ["constraint.fix", { on: { nodes: [1, 4, 5, 8] } }],
    ["load.nodal", { on: { nodes: [9, 15] }, force: [1, 2, -3] }],
    ["mesh.merge", {}],
  ];
  for (const [command, params] of commands) await session.run(command, params);
  await assertComesBack(session.engine, session.files, ["Load"], "merged");
});

Deno.test("point masses weigh and spin in a deck as they do here", async () => {
  const loads: Commands = [
    ["load.gravity", { acceleration: [0, 9810, 0], on: ["all"] }],
    ["load.gravity", { acceleration: [0, 9810, 0], on: "bar" }],
    ["load.centrifugal", { point: [1, 2, 3], axis: [0, 1, 2], speed: 90 }],
    ["load.centrifugal", { point: [1, 2, 3], axis: [0, 1, 2], speed: 90, on: "bar" }],
  ];
  for (const load of loads) {
    await assertSurvives([
      ...bar("hex8", [3, 1, 1]),
      ...BENT,
      ["constraint.coupling", { name: "hub", on: "bar.i1", at: [70, 8, 6], kind: "kinematic" }],
      ["mass.point", { on: "hub", mass: 1e-3, inertia: [1, 2, 4] }],
      ["mass.point", { on: "bar.k1", total: 3e-3 }],
      load,
    ], JSON.stringify(load));
  }
});

/** The parameters of steps, materials, sections and masses, each of which the export writes, refuses or has no use for. */
const CONSIDERED: Record<string, string> = {
  "step.static": "name solver",
  "step.heat": "name solver duration increment maxIncrement after frames record field at on material",
  "step.nonlinear":
    "name kinematics after frames times control until displacement imperfection step mode size record field at on material side layer bolt",
  "step.modal": "name modes range min max preload",
  "step.buckling": "name modes preload",
  "step.explicit":
    "name duration kinematics frames bulkViscosity linear quadratic incrementScale maxIncrement record field at on " +
    "material side layer",
  "material.define": "name elastic E nu density plastic yield hardening table johnsonCook A B n C referenceRate m " +
    "meltingTemperature roomTemperature specificHeat heatFraction conductivity expansion expansionFrom " +
    "kinematic rubber neoHooke mooneyRivlin yeoh ogden C10 C01 C20 C30 mu alpha bulkModulus " +
    "E1 E2 E3 nu12 nu13 nu23 G12 G13 G23 matrix",
  "section.solid": "on material orientation x y cylinder point axis",
  "section.beam":
    "on material up profile shape width height radius thickness web flange A Iy Iz J ky kz fibres cy cz Wt Ay Az",
  "section.truss": "on material area",
  "section.shell": "on material thickness nodes values layers angle offset orientation x y cylinder point axis",
  "section.membrane": "on material thickness nodes values orientation x y cylinder point axis",
  "section.plane": "on material kind thickness orientation x y cylinder point axis",
  "spring.define": "name on to stiffness damping direction axes x y cylinder point axis",
  "mass.point": "on mass total inertia",
};

Deno.test("no step, material, section or mass has a parameter that the export was not told of", () => {
  for (const { name, params } of COMMANDS.filter(({ name }) => /^(step|material|section|mass|spring)\./.test(name))) {
    const keys = new Set<string>();
    JSON.stringify(params.schema, (key, value) => {
      if (key === "properties") Object.keys(value).forEach((name) => keys.add(name));
      return value;
    });
    deepEqual(
      [...keys].sort(),
      CONSIDERED[name]?.split(" ").sort(),
      `Write the new parameter of ${name} in decks, or warn.`,
    );
  }
});

Deno.test("a note that does not suit its card is told of and not used", async () => {
  const session = await Session.of(bar("hex8b", [1, 1, 1]), BENT);
  const deck = await session.exported("model.export", "a.inp");
  for (const edited of [deck.replace("TYPE=hex8b", "TYPE=tet4"), deck.replace("TYPE=hex8b", "FRAMES=3")]) {
    const back = await importDeck(edited);
    equal(back.engine.model.mesh.typeOf(0).name, "hex8");
    match(back.warnings, /does not suit the \*ELEMENT/);
  }
});
