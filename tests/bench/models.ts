// The benchmark models: steel, in mm, clamped at x = 0.
import type { ScriptEntry } from "../../engine/mod.ts";
import { box } from "../unit/models.ts";

export interface BenchModel {
  readonly mesh: ScriptEntry[];
  /** Everything after the mesh, up to the solve. */
  readonly setUp: ScriptEntry[];
  /** The far face, whose displacements or temperatures are compared. */
  readonly far: unknown;
  readonly kind: "static" | "modal" | "explicit" | "heat";
}

const at = (x: number) => ({ plane: { point: [x, 0, 0], normal: [1, 0, 0] } });
const entry = (command: string, params: Record<string, unknown>): ScriptEntry => ({ command, params });

const STEEL = [
  entry("material.define", { name: "steel", elastic: { E: 210000, nu: 0.3 }, density: 7.85e-9 }),
  entry("section.solid", { on: "all", material: "steel" }),
];
const CLAMP = entry("constraint.fix", { on: at(0) });
const STATIC = entry("step.static", { name: "Load" });

function brick(type: string, size: number[], divisions: number[]): ScriptEntry[] {
  return [entry("mesh.block", { name: "part", type, corners: box([0, 0, 0], size), divisions })];
}

function cantilever(mesh: ScriptEntry[], length: number, load?: ScriptEntry): BenchModel {
  const endLoad = entry("load.force", { on: at(length), force: [0, 0, -1000] });
  return { mesh, setUp: [...STEEL, STATIC, CLAMP, load ?? endLoad], far: at(length), kind: "static" };
}

export function cube(cells: number): BenchModel {
  return cantilever(brick("hex8", [100, 100, 100], [cells, cells, cells]), 100);
}

export const BLOCK = cantilever(brick("hex20r", [400, 100, 100], [40, 10, 10]), 400);

export const PLATE = cantilever([
  entry("design.box", { name: "slab", min: [0, 0, 0], max: [200, 100, 20] }),
  entry("design.cylinder", { name: "hole", base: [100, 50, -1], axis: [0, 0, 1], radius: 20, height: 22 }),
  entry("design.subtract", { name: "part", of: ["slab", "hole"] }),
  entry("mesh.tet.generate", { body: "part", size: 3.8 }),
], 200);

export const THIN_PLATE = cantilever(
  brick("hex20r", [300, 200, 3], [60, 40, 2]),
  300,
  entry("load.gravity", { acceleration: [0, 0, -9810] }),
);

export const MODES: BenchModel = {
  ...BLOCK,
  setUp: [...STEEL, entry("step.modal", { name: "Modes", modes: 10 }), CLAMP],
  kind: "modal",
};

export const BAR: BenchModel = {
  mesh: brick("hex8r", [200, 10, 10], [200, 10, 10]),
  setUp: [
    ...STEEL,
    entry("step.explicit", { name: "Impact", duration: 30e-6, frames: 1 }),
    CLAMP,
    entry("initial.velocity", { on: { except: at(0) }, velocity: [-1000, 0, 0] }),
  ],
  far: at(200),
  kind: "explicit",
};

export const HEAT: BenchModel = {
  mesh: brick("hex8", [100, 90, 80], [50, 45, 40]),
  setUp: [
    entry("material.define", { name: "steel", conductivity: 50 }),
    entry("section.solid", { on: "all", material: "steel" }),
    entry("step.heat", { name: "Heat" }),
    entry("constraint.temperature", { on: at(0), value: 200 }),
    entry("load.convection", { on: ["part.i1", "part.k1"], coefficient: 0.5, ambient: 20 }),
  ],
  far: at(100),
  kind: "heat",
};

/** A sixth of a cylinder of radius 500, 1,000 long and 2 thick, in 6,000 quad8. */
export const PANEL: BenchModel = {
  mesh: [entry("mesh.patch", {
    name: "part",
    type: "quad8",
    corners: [[0, 250, 250 * Math.sqrt(3)], [0, -250, 250 * Math.sqrt(3)], [1000, -250, 250 * Math.sqrt(3)], [
      1000,
      250,
      250 * Math.sqrt(3),
    ]],
    edges: [{ between: [0, 1], arc: { center: [0, 0, 0] } }, { between: [3, 2], arc: { center: [1000, 0, 0] } }],
    divisions: [60, 100],
  })],
  setUp: [
    STEEL[0],
    entry("section.shell", { on: "all", material: "steel", thickness: 2 }),
    STATIC,
    CLAMP,
    entry("load.pressure", { on: "all", value: 1e-4 }),
  ],
  far: at(1000),
  kind: "static",
};

/** A cantilever of 1,500 hex20r that yields at its root, and bends by about a fifth of its length. */
export const PLASTIC: BenchModel = {
  mesh: brick("hex20r", [300, 25, 25], [60, 5, 5]),
  setUp: [
    entry("material.define", {
      name: "steel",
      elastic: { E: 210000, nu: 0.3 },
      plastic: { table: [[250, 0], [450, 0.1], [650, 1]] },
    }),
    STEEL[1],
    entry("step.nonlinear", { name: "Load" }),
    CLAMP,
    entry("load.force", { on: at(300), force: [0, 0, -5000] }),
  ],
  far: at(300),
  kind: "static",
};

const DOME = [[35, 35], [65, 35], [65, 65], [35, 65]];

/** A punch of 3,000 hex8, whose end is rounded both ways, is pressed into a block of 6,000. */
export const PUNCH: BenchModel = {
  mesh: [
    ...brick("hex8", [100, 100, 40], [25, 24, 10]),
    entry("mesh.block", {
      name: "punch",
      part: "punch",
      type: "hex8",
      corners: [41, 70].flatMap((z) => DOME.map((corner) => [...corner, z])),
      divisions: [20, 15, 10],
      edges: DOME.map(([x, y], k) => {
        const [u, v] = DOME[(k + 1) % 4];
        return { between: [k, (k + 1) % 4], arc: { through: [(x + u) / 2, (y + v) / 2, 40.5] } };
      }),
    }),
  ],
  setUp: [
    ...STEEL,
    entry("step.nonlinear", { name: "Load" }),
    entry("constraint.fix", { on: "part.k0" }),
    entry("constraint.displacement", { on: "punch.k1", ux: 0, uy: 0, uz: -0.6 }),
    entry("contact.pair", { name: "press", on: "punch.k0", to: "part.k1" }),
  ],
  far: "part.k1",
  kind: "static",
};

/** A slab of 121k unknowns: loaded on its far face or, given a kind of coupling, at the end of a beam joined to that. */
export function faceJoint(solver: "direct" | "iterative" | "modal", kind?: string): BenchModel {
  const joint = !kind ? [] : [
    entry("mesh.line", { name: "arm", from: [12, 50, 50], to: [200, 50, 50], divisions: 10 }),
    entry("section.beam", { on: "arm", material: "steel", profile: { shape: "circle", radius: 20 }, up: [0, 0, 1] }),
    entry("constraint.coupling", { name: "joint", on: "part.i1", at: [12, 50, 50], kind }),
  ];
  const step = solver === "modal" ? [entry("step.modal", { name: "Modes", modes: 6 })] : [
    entry("step.static", { name: "Load", solver }),
    entry("load.force", { on: kind ? "arm.end" : "part.i1", force: [0, 0, -1000] }),
  ];
  return {
    mesh: brick("hex8", [12, 100, 100], [8, 70, 70]),
    setUp: [...STEEL, ...joint, ...step, CLAMP],
    far: "part.i1",
    kind: solver === "modal" ? "modal" : "static",
  };
}

/** What is timed: the mesh, the solve, and the results that a user would ask for. */
export function recipeOf({ mesh, setUp, far, kind }: BenchModel): ScriptEntry[] {
  const [field, derived] = kind === "heat" ? ["temperature", "heatFlux"] : ["displacement", "vonMises"];
  const results = kind === "modal" ? [{ id: "answer", command: "solve.modes" }] : [
    { id: "answer", ...entry("solve.field", { field, on: far }) },
    { id: "peak", ...entry("solve.extreme", { field: derived }) },
  ];
  return [...mesh, ...setUp, { id: "run", command: "solve.run" }, ...results];
}
