// Small models for tests that drive an Engine.
import { match, ok } from "node:assert/strict";
import { Engine, memoryFiles, UserError } from "../../engine/mod.ts";
import type { Vec3 } from "../../engine/base/vec3.ts";

export type Entry = [command: string, params?: object];

export function box([a, b, c]: number[], [d, e, f]: number[]): Vec3[] {
  return [[a, b, c], [d, b, c], [d, e, c], [a, e, c], [a, b, f], [d, b, f], [d, e, f], [a, e, f]];
}

export function block(name: string, corners: unknown, divisions = [1, 1, 1], type = "hex8", more = {}): Entry {
  return ["mesh.block", { name, type, corners, divisions, ...more }];
}

export function material(E = 1000, nu = 0.25, on = "all", name = "solid"): Entry[] {
  return [["material.define", { name, elastic: { E, nu }, density: 1 }], ["section.solid", { on, material: name }]];
}

export const STEP: Entry = ["step.static", { name: "Load" }];
export const SOLVE: Entry = ["solve.run"];

/** A unit cube "c" of 2 × 2 × 2 cells, with a material and a static step. */
export function cube(type = "hex8"): Entry[] {
  return [block("c", box([0, 0, 0], [1, 1, 1]), [2, 2, 2], type), ...material(), STEP];
}

export const PULL: Entry[] = [["constraint.fix", { on: "c.k0" }], ["load.force", { on: "c.k1", force: [0, 0, 1] }]];

export async function engineWith(entries: Entry[]) {
  const engine = new Engine({ files: memoryFiles(), pageViewer: false });
  for (const [command, params] of entries) await engine.execute(command, params);
  return engine;
}

/** The output of the last entry. */
export async function outputOf<T = Record<string, number>>(entries: Entry[]) {
  const [command, params] = entries[entries.length - 1];
  return await (await engineWith(entries.slice(0, -1))).execute(command, params) as T;
}

export interface ProbeRow {
  id: number;
  position: Vec3;
  displacement: Vec3;
  rotation?: Vec3;
  stress: number[];
  vonMises: number;
}

export async function probe(engine: Engine, params: object) {
  return (await engine.execute("solve.probe", params)).nodes as ProbeRow[];
}

/** Runs the entries as the file recipe.json, one a line from line 2, and checks the message and the exit status. */
export async function assertRefused(entries: Entry[], message: RegExp, exitStatus = 2) {
  const text = `[\n${entries.map(([command, params]) => JSON.stringify({ command, params })).join(",\n")}\n]`;
  const engine = new Engine({ files: memoryFiles({ "recipe.json": text }) });
  const error = await engine.runPath("recipe.json").then(() => undefined, (error) => error);
  ok(error instanceof UserError, `expected a refusal like ${message}, got ${error?.stack}`);
  match(error.describe(), message);
  ok(error.exitStatus === exitStatus, `exit status ${error.exitStatus}`);
}
