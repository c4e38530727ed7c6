// Models of tied parts, and their answers.
import { deepEqual } from "node:assert/strict";
import type { Vec3 } from "../../../../engine/base/vec3.ts";
import { Engine, memoryFiles } from "../../../../engine/mod.ts";
import { block, box, type Entry } from "../../models.ts";

export const E = 70000;
export const NU = 0.3;
export const ALPHA = 2e-5;
export const K = 40;

export function metal(nu = NU, more = {}): Entry {
  const thermal = { conductivity: K, specificHeat: 9e8, ...more };
  return ["material.define", { name: "m", elastic: { E, nu }, density: 2.7e-9, ...thermal }];
}

export function brick(name: string, type: string, min: number[], max: number[], divisions: number[], more = {}): Entry {
  return block(name, box(min, max), divisions, type, { part: name, ...more });
}

export function patch(name: string, type: string, corners: number[][], divisions: number[], more = {}): Entry {
  return ["mesh.patch", { name, type, corners, divisions, part: name, ...more }];
}

/** A rectangle at the height z. */
export function flat([x, y]: number[], [X, Y]: number[], z = 0): number[][] {
  return [[x, y, z], [X, y, z], [X, Y, z], [x, Y, z]];
}

export const solid = (on: unknown = "all"): Entry => ["section.solid", { on, material: "m" }];
export const shell = (
  thickness: number,
  on: unknown = "all",
): Entry => ["section.shell", { on, material: "m", thickness }];
export const tie = (on: unknown, to: unknown, more = {}): Entry => ["constraint.tie", { on, to, ...more }];
export const fix = (
  on: unknown,
  ...dofs: string[]
): Entry => ["constraint.fix", { on, ...dofs.length > 0 && { dofs } }];
export const STATIC: Entry = ["step.static", { name: "Load" }];

export class Solved {
  private constructor(readonly engine: Engine, readonly warnings: string[]) {}

  /** Unless warnings are expected, there must be none. */
  static async of(entries: Entry[], mayWarn = false): Promise<Solved> {
    const warnings: string[] = [];
    const engine = new Engine({ files: memoryFiles(), onWarning: (warning) => warnings.push(warning) });
    for (const [command, params] of [...entries, ["solve.run"] as Entry]) await engine.execute(command, params);
    if (!mayWarn) deepEqual(warnings, []);
    return new Solved(engine, warnings);
  }

  async field(field: string, params = {}): Promise<number[]> {
    return ((await this.engine.execute("solve.field", { field, ...params })).values as number[][]).flat();
  }

  /** The furthest that a field lies from a value. */
  async miss(field: string, value: number, params = {}): Promise<number> {
    return (await this.field(field, params)).reduce((most, own) => Math.max(most, Math.abs(own - value)), 0);
  }

  async mean(field: string, on: unknown, params = {}): Promise<number> {
    const values = await this.field(field, { on, ...params });
    return values.reduce((a, b) => a + b) / values.length;
  }

  async reaction(params = {}): Promise<Vec3> {
    return (await this.engine.execute("solve.reactions", { on: "all", ...params })).force as Vec3;
  }
}

/** Two blocks, one on the other. */
export function stack(lower: string, upper: string, gap = 0, divisions = [[2, 3, 1], [3, 2, 1]]): Entry[] {
  return [
    brick("a", lower, [0, 0, 0], [6, 5, 2], divisions[0], divisions[0][0] > 1 ? { grading: [1.7, 0.8, 1] } : {}),
    brick("b", upper, [0, 0, 2 + gap], [6, 5, 4 + gap], divisions[1]),
    metal(),
    solid(),
  ];
}
