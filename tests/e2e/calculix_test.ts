// Exported decks, solved by CalculiX, against our own answers.
import { equal } from "node:assert/strict";
import { join } from "node:path";
import { assertClose } from "../unit/assert_close.ts";
import {
  bar,
  BENT,
  type Commands,
  FLEXED,
  frame,
  HEATED,
  Session,
  softEnd,
  STEEL,
} from "../unit/formats/export_models.ts";
import { SURFACE_DECKS } from "../unit/formats/surface_decks.ts";
import { inScratchFolder, onPath, testsWith } from "./programs.ts";

const [ccx] = onPath("ccx");
const test = testsWith(ccx, "CalculiX (ccx)");

/** CalculiX prints seven digits. */
const SAME = 1e-5;

/** The .dat file of the model's deck. */
async function solveThere(session: Session, print: unknown): Promise<string> {
  const deck = await session.exported("model.export", "job.inp", { print });
  return await inScratchFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "job.inp"), deck);
    const { code, stdout } = await new Deno.Command(ccx, {
      args: ["job"],
      cwd,
      env: { OMP_NUM_THREADS: "1" },
      signal: AbortSignal.timeout(40_000),
    })
      .output();
    const log = new TextDecoder().decode(stdout);
    // It does not know the names of steps and picks its own increment, and says so.
    equal(/\*(ERROR|WARNING reading (?!\*STEP|\*DYNAMIC)).*\n.*\n.*/.exec(log)?.[0], undefined);
    equal(code, 0, log);
    return await Deno.readTextFile(join(cwd, "job.dat"));
  });
}

function rowsOf(table: string): number[][] {
  return table.split("\n").filter((line) => /^\s+\d+ /.test(line)).map((line) => line.trim().split(/\s+/).map(Number));
}

/** The largest difference from the rows of a table, over our largest value. */
function differenceAtNodes(ids: number[], ours: number[], rows: number[][]): number {
  const theirs = new Map(rows.map(([id, ...u]) => [id, u]));
  const other = ids.flatMap((id) => theirs.get(id)!);
  return Math.max(...ours.map((u, i) => Math.abs(u - other[i]))) / Math.max(...ours.map(Math.abs));
}

/** The largest difference in displacement or temperature, over the largest value, in whichever step is worst. */
async function difference(commands: Commands, on: unknown = "bar"): Promise<number> {
  const session = await Session.of(commands);
  const tables = (await solveThere(session, on)).split(/displacements \(vx,vy,vz\)|temperatures for/).slice(1);
  const { steps } = await session.run("solve.run");
  equal(tables.length, steps.length);
  let worst = 0;
  for (const [k, { name: step, kind }] of steps.entries()) {
    const { ids, values } = await session.run("solve.field", {
      field: kind === "heat" ? "temperature" : "displacement",
      on,
      step,
    });
    worst = Math.max(worst, differenceAtNodes(ids, values.flat(), rowsOf(tables[k])));
  }
  return worst;
}

function agrees(name: string, commands: Commands, tolerance = SAME, on?: unknown): void {
  test(`CalculiX agrees on ${name}`, async () => {
    const found = await difference(commands, on);
    assertClose(found, 0, tolerance, "difference");
  });
}

const MIXED_LOADS: Commands = [
  ...BENT,
  ["load.pressure", { on: "bar.j1", value: 0.5 }],
  ["load.gravity", { acceleration: [1e6, 0, -2e6] }],
];
const HELD: Commands = [["step.static", { name: "Load" }], ["constraint.fix", { on: "bar.i0" }]];

for (const type of ["tet4", "tet10", "wedge15", "hex8", "hex8i", "hex20", "hex20r"]) {
  agrees(`a bent bar of ${type}`, [...bar(type), ...MIXED_LOADS]);
}

for (const type of ["tet10", "wedge15", "hex8", "hex8r", "hex20"]) {
  agrees(`heat in a bar of ${type}`, [...bar(type, [6, 2, 2], { conductivity: 50 }), ...HEATED]);
}
agrees("heat between static steps", [
  ...bar("hex20", [3, 1, 1], { conductivity: 50 }),
  ...BENT,
  ...HEATED,
  ["step.static", { name: "Pull" }],
  ["load.pressure", { on: "bar.i1", value: -3, step: "Pull" }],
]);

// The laws differ by about the strain, which reaches 1.5% at the root.
agrees("a large deflection in two steps", [...bar(), ...FLEXED], 0.01);

// These two differ in formulation (see docs/results.md), but not where the strain is uniform.
for (const type of ["wedge6", "hex8r"]) {
  agrees(`a stretched bar of ${type}`, [
    ...bar(type),
    ["step.static", { name: "Pull" }],
    ...["i0", "j0", "k0"].map((face): Commands[0] => ["constraint.symmetry", { on: `bar.${face}` }]),
    ["load.pressure", { on: "bar.i1", value: -50 }],
  ]);
  agrees(`a bent bar of ${type}, to 3%`, [...bar(type, [24, 8, 4]), ...MIXED_LOADS], 0.03);
}

agrees("loads that become nodal forces", [
  ...bar(),
  ...HELD,
  ["load.pressure", { on: "bar.k1", value: "x/60" }],
  ["load.traction", { on: "bar.j1", value: [1, "z/7", 0] }],
  ["load.body", { on: "bar", value: [0, 0.01, "x/6000"] }],
  ["load.line", { on: "bar.i1k1", value: [0, 2, 3] }],
  ["load.nodal", { on: "bar.i1j0k0", force: [1e-3 / 3, 10, -20] }],
]);

agrees("independent steps with their own loads and supports", [
  ...bar(),
  ...BENT,
  ["step.static", { name: "Press" }],
  ["step.static", { name: "Move" }],
  ["step.static", { name: "Push" }],
  ["load.pressure", { on: "bar.k1", value: 1, step: "Press" }],
  ["load.pressure", { on: "bar.k1", value: 2, step: "Press", amplitude: [[0, 0], [2, 1]] }],
  ["load.gravity", { acceleration: [0, 1e7, 0], step: "Press" }],
  ["constraint.displacement", { on: "bar.i1", uy: "z/100", step: "Move" }],
  ["load.force", { on: "bar.j0", force: [0, 100, 0], step: "Push" }],
]);

agrees("slanted symmetry planes that meet each other and a support", [
  ["mesh.block", {
    name: "bar",
    type: "hex20",
    divisions: [3, 3, 2],
    corners: [0, 10].flatMap((z) => [[0, 0, z], [20, 5, z], [25, 25, z], [4, 20, z]]),
  }],
  ["material.define", STEEL],
  ["section.solid", { on: "bar", material: "steel" }],
  ["step.static", { name: "Load" }],
  ["constraint.symmetry", { on: "bar.i0" }],
  ["constraint.symmetry", { on: "bar.j0" }],
  ["constraint.fix", { on: "bar.k0", dofs: ["uz"] }],
  ["constraint.displacement", { on: "bar.i1j0", ux: 0.002 }],
  ["load.pressure", { on: "bar.j1", value: 30 }],
]);

agrees(
  "equations with a value, and two materials",
  [
    ...bar(),
    ...softEnd("Steel"),
    ...BENT,
    ["constraint.equation", {
      terms: [{ on: "tip.i1j0k0", dof: "uz", factor: 2 }, { on: "tip.i1j1k0", dof: "uy", factor: -3 }],
      value: 0.01,
    }],
  ],
  SAME,
  "all",
);

for (const kind of ["kinematic", "distributing"]) {
  const coupled: Commands = [...bar(), ...HELD, ["constraint.coupling", {
    name: "hub",
    on: "bar.i1",
    at: [70, 8, 6],
    kind,
  }]];
  const loaded: Commands = [...coupled, ["load.force", { on: "hub", force: [50, 20, -30], moment: [900, 400, 700] }]];
  // CalculiX's own distributing coupling weighs the nodes of a face differently.
  const spread = kind === "distributing" ? 0.01 : SAME;
  agrees(`a loaded ${kind} coupling`, loaded, spread);
  agrees(`a turned ${kind} coupling`, [...coupled, ["step.static", { name: "Again" }], ["constraint.displacement", {
    on: "hub",
    uz: 0.02,
    step: "Load",
  }], ["constraint.displacement", { on: "hub", rx: 0.01 }]]);
  agrees(`a ${kind} coupling with a support on its face`, [...loaded, ["constraint.fix", {
    on: "bar.i1j0k0",
    dofs: ["uy"],
  }]], spread);
  agrees(`the weight of a mass on a ${kind} coupling`, [
    ...coupled,
    ["mass.point", { on: "hub", mass: 1e-4 }],
    ["load.gravity", { acceleration: [0, 0, -9810] }],
  ]);
}

// CalculiX's beams are bricks. The bound is that of beam theory for these proportions; a wrong axis or size is far beyond it.
const AS_BRICKS = 0.05;
for (
  const profile of [
    { shape: "rectangle", width: 10, height: 20 },
    { shape: "circle", radius: 10 },
    { shape: "tube", radius: 10, thickness: 1 },
    { shape: "box", width: 10, height: 20, web: 0.5, flange: 1 },
  ]
) {
  agrees(
    `a frame of ${profile.shape} beams, within beam theory`,
    [
      ...frame(profile),
      ["step.static", { name: "Force" }],
      ["step.static", { name: "Weight" }],
      ["load.force", { on: "arm.end", force: [0, 0, -10], moment: [0, 2000, 0], step: "Force" }],
      ["load.line", { on: "post", value: [0.02, 0, 0], step: "Force" }],
      ["load.gravity", { acceleration: [0, 0, -9810], step: "Weight" }],
    ],
    AS_BRICKS,
    "arm.end",
  );
}

agrees(
  "beams whose supports are added and moved from step to step, within beam theory",
  [
    ...frame({ shape: "rectangle", width: 10, height: 20 }),
    ["step.static", { name: "Turn" }],
    ["step.static", { name: "Turn back" }],
    ["step.static", { name: "Prop" }],
    ["constraint.displacement", { on: "arm.end", ry: 0.01, step: "Turn" }],
    ["constraint.displacement", { on: "arm.end", ry: -0.02, step: "Turn back" }],
    ["constraint.fix", { on: "arm.end", step: "Prop" }],
    ["load.line", { on: "arm", value: [0, 0, -1], step: "Prop" }],
  ],
  AS_BRICKS,
  "arm",
);

agrees("a beam pinned to a solid by equations, within beam theory", [
  ...bar(),
  ["mesh.line", { name: "rod", from: [161, 10, 5], to: [61, 10, 5], divisions: 10 }],
  ["section.beam", {
    on: "rod",
    material: "steel",
    profile: { shape: "rectangle", width: 20, height: 10 },
    up: [0, 0, 1],
  }],
  ["constraint.equation", {
    terms: [{ on: "rod.end", dof: "uz", factor: 1 }, { on: "bar.i1j0k0", dof: "uz", factor: -1 }],
  }],
  ...HELD,
  ["constraint.fix", { on: "rod.start" }],
  ["load.force", { on: "rod.end", force: [0, 0, -30] }],
], AS_BRICKS);

test("CalculiX finds the same frequencies, after a static step and with a point mass", async () => {
  const session = await Session.of(bar(), BENT, [
    ["step.modal", { name: "Modes", modes: 5 }],
    ["mass.point", { on: "bar.i1j0k0", mass: 2e-5 }],
  ]);
  const table = (await solveThere(session, "bar.i1j0k0")).split("E I G E N V A L U E   O U T P U T")[1];
  await session.run("solve.run");
  const { frequencies } = await session.run("solve.modes");
  equal(frequencies.length, 5);
  rowsOf(table).slice(0, 5).forEach((row, k) => assertClose(row[3] / frequencies[k], 1, SAME, `mode ${k + 1}`));
});

// The two take different increments, and so disperse the shortest waves differently.
const IN_TIME = 0.02;

agrees("a bar under a ramped load and a ramped motion", [
  ...bar("hex8", [30, 2, 2]),
  ["step.explicit", { name: "Ramp", duration: 4e-5, kinematics: "small" }],
  ["constraint.displacement", { on: "bar.i0", ux: 0.01, uy: 0, uz: 0, amplitude: [[0, 0], [4e-5, 2]] }],
  ["load.pressure", { on: "bar.i1", value: -50, amplitude: [[0, 0], [3e-5, 1]] }],
  ["load.force", { on: "bar.i1", force: [0, 0, 500], amplitude: [[0, 0], [2e-5, 1]] }],
], IN_TIME);

agrees(
  "a plastic impact",
  [
    ...bar("hex8", [20, 2, 2], { plastic: { yield: 300, hardening: 2000 } }),
    ["step.explicit", { name: "Impact", duration: 2e-5 }],
    ["constraint.fix", { on: "bar.i0", dofs: ["ux"] }],
    ["initial.velocity", { on: "bar", velocity: [-3e4, 0, 0] }],
  ],
  IN_TIME,
  "bar.i1",
);

agrees("an equation in an explicit step", [
  ...bar("hex8", [12, 2, 2]),
  ["constraint.equation", {
    terms: [{ on: "bar.i1j0k0", dof: "uz", factor: 1 }, { on: "bar.i1j1k0", dof: "uy", factor: -2 }],
  }],
  ["step.explicit", { name: "Swing", duration: 5e-5, kinematics: "small" }],
  ["constraint.fix", { on: "bar.i0" }],
  ["load.gravity", { acceleration: [0, 0, 1e7] }],
], IN_TIME);

agrees("several gravities, each on a set of its own", [
  ...bar("hex8"),
  ...softEnd("soft", "hex8"),
  ...HELD,
  ["load.gravity", { acceleration: [0, 1e6, 0] }],
  ["load.gravity", { acceleration: [0, 2e6, 0] }],
  ["load.gravity", { acceleration: [0, 0, 5e6], on: "tip" }],
]);

// The increments differ, as in every explicit step.
agrees("a body force and a displacement that is there at once, with small kinematics", [
  ...bar("hex8", [6, 1, 1]),
  ["step.explicit", { name: "Hit", duration: 4e-6, kinematics: "small", maxIncrement: 1e-8 }],
  ["constraint.displacement", { on: "bar.i0", ux: 0.001 }],
  ["load.body", { on: "bar", value: [0, 2, -1] }],
], 3e-3);

/** The largest difference of a frequency, a load factor or a nodal value, in whichever step is worst. */
async function differenceOfAnyStep(commands: Commands): Promise<number> {
  const session = await Session.of(commands);
  const on = {
    nodes: Array.from(
      { length: session.engine.model.mesh.nodeCount },
      (_, node) => session.engine.model.mesh.nodeIds.idOf(node),
    ),
  };
  const parts = (await solveThere(session, on)).split(/S T E P +\d+/).slice(1);
  const { steps } = await session.run("solve.run");
  let worst = 0;
  for (const [k, { name }] of session.engine.model.steps.values().entries()) {
    const { kind, factors, frequencies } = steps.find((step: { name: string }) => step.name === name);
    const rows = rowsOf(parts[k].split("B U C K L I N G").at(-1)!);
    const modes: number[] | undefined = factors ?? frequencies;
    if (modes) {
      worst = Math.max(worst, ...modes.map((own, mode) => Math.abs(rows[mode][factors ? 1 : 3] / own - 1)));
      continue;
    }
    const field = kind === "heat" ? "temperature" : "displacement";
    const { ids, values } = await session.run("solve.field", { field, step: name });
    worst = Math.max(worst, differenceAtNodes(ids, values.flat(), rows));
  }
  return worst;
}

for (const [name, [commands, tolerance]] of Object.entries(SURFACE_DECKS)) {
  test(`CalculiX agrees on ${name}`, async () =>
    assertClose(await differenceOfAnyStep(commands), 0, tolerance, "difference"));
}
