// Small models for the tests of the writers.
import { Engine, type Files, memoryFiles, readText } from "../../../engine/mod.ts";
import { box, type Entry } from "../models.ts";
import type { Loose } from "./importing.ts";

export type Commands = Entry[];

export const STEEL = { name: "steel", elastic: { E: 210000, nu: 0.3 }, density: 7.85e-9 };

/** A steel bar of 60 × 20 × 10, with no step yet. */
export function bar(type = "hex20", divisions = [6, 2, 2], material: object = {}): Commands {
  return [
    ["model.units", { system: "mm-t-s" }],
    ["mesh.block", { name: "bar", type, corners: box([0, 0, 0], [60, 20, 10]), divisions }],
    ["material.define", { ...STEEL, ...material }],
    ["section.solid", { on: "bar", material: "steel" }],
  ];
}

export const BENT: Commands = [
  ["step.static", { name: "Bend" }],
  ["constraint.fix", { on: "bar.i0" }],
  ["load.force", { on: "bar.i1", force: [0, 0, -100], step: "Bend" }],
];

export const MODES: Commands = [["step.modal", { name: "Modes", modes: 3 }]];

/** The bar hits a wall with its end i0. */
export const IMPACT: Commands = [
  ["step.explicit", {
    name: "Hit",
    duration: 8e-6,
    frames: 4,
    record: [{ name: "tail", field: "velocity", on: "bar.i1" }],
  }],
  ["initial.velocity", { on: "bar", velocity: [-5e4, 0, 0] }],
  ["contact.wall", { name: "floor", point: [0, 0, 0], normal: [1, 0, 0] }],
];

/** Adds to the bar a soft end of 20, in a material of the given name. */
export function softEnd(name: string, type = "hex20"): Commands {
  return [
    ["mesh.block", { name: "tip", type, corners: box([60, 0, 0], [80, 20, 10]), divisions: [2, 2, 2] }],
    ["material.define", { name, elastic: { E: 70000, nu: 0.33 }, density: 2.7e-9 }],
    ["section.solid", { on: "tip", material: name }],
  ];
}

/** A name that would do harm if it were taken for markup, a formula or a keyword. */
export const AWKWARD = `=1+1,"</script><img src=x onerror=alert(1)>&\n*STEP é`;

/** An L of two beams, clamped at the origin. Its free end is "arm.end". */
export function frame(profile: object, divisions = 10): Commands {
  return [
    ["model.units", { system: "mm-t-s" }],
    ["mesh.line", { name: "post", from: [0, 0, 0], to: [0, 0, 800], divisions }],
    ["mesh.line", { name: "arm", from: [0, 0, 800], to: [600, 0, 800], divisions }],
    ["material.define", STEEL],
    ["section.beam", { on: "post", material: "steel", profile, up: [1, 0, 0] }],
    ["section.beam", { on: "arm", material: "steel", profile, up: [0, 0, 1] }],
    ["constraint.fix", { on: "post.start" }],
  ];
}

export function recipeOf(commands: Commands): string {
  return JSON.stringify(commands.map(([command, params]) => ({ command, params })));
}

/** The page's viewer is bundled by a subprocess, which the unit tests may not start. */
const MAY_RUN = Deno.permissions.querySync({ name: "run" }).state === "granted";

/** An engine whose files stay in memory. */
export class Session {
  readonly files: Files = memoryFiles();
  readonly engine = new Engine({ files: this.files, pageViewer: MAY_RUN });

  static async of(...scripts: Commands[]): Promise<Session> {
    const session = new Session();
    for (const [command, params] of scripts.flat()) await session.run(command, params);
    return session;
  }

  run(command: string, params: object = {}): Promise<Loose> {
    return this.engine.execute(command, params);
  }

  /** The text of the file that an export command writes. */
  async exported(command: string, path: string, params: object = {}): Promise<string> {
    await this.run(command, { path, ...params });
    return await readText(this.files, path);
  }
}

/** Two heat steps on a bar that conducts. The second has what no single keyword can say. */
export const HEATED: Commands = [
  ["step.heat", { name: "Warm" }],
  ["step.heat", { name: "Cool" }],
  ["constraint.temperature", { on: "bar.i0", value: "300 + y", step: "Warm" }],
  ["load.flux", { on: "bar.k1", value: 30, step: "Warm", amplitude: [[0, 0], [2, 1]] }],
  ["load.heat", { on: "bar", total: 9000, step: "Warm" }],
  ["load.convection", { on: "bar.i1", coefficient: 0.7, ambient: 280, step: "all" }],
  ["load.convection", { on: ["bar.i1", "bar.j0"], coefficient: 0.4, ambient: "250 + x", step: "Cool" }],
  ["load.flux", { on: "bar.k0", value: "-x/9", step: "Cool" }],
  ["load.heat", { on: "bar.i0j1k1", total: 700, step: "Cool" }],
];

/** The bar bends by a twentieth of its length. A second step takes that force away, and presses on it. */
export const FLEXED: Commands = [
  ["step.nonlinear", { name: "Bend", frames: 2 }],
  ["step.nonlinear", { name: "Press", frames: 2, after: "Bend" }],
  ["constraint.fix", { on: "bar.i0" }],
  ["load.force", { on: "bar.i1", force: [0, 0, -15000], step: "Bend" }],
  ["load.pressure", { on: "bar.k0", value: 30, step: "Press" }],
];
