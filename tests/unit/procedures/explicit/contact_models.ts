import type { Vec3 } from "../../../../engine/base/vec3.ts";
import { box, type Entry } from "../../models.ts";

/** Waves run at 20. */
export const MATERIAL: Entry = ["material.define", { name: "m", elastic: { E: 800, nu: 0.3 }, density: 2 }];

export const SOLIDS: Entry[] = [MATERIAL, ["section.solid", { on: "all", material: "m" }]];

export const SHELLS: Entry[] = [MATERIAL, ["section.shell", { on: "all", material: "m", thickness: 0.02 }]];

/** A block that shares no nodes with others. */
export function block(name: string, type: string, low: Vec3, high: Vec3, divisions = [1, 1, 1]): Entry {
  return ["mesh.block", { name, part: name, type, corners: box(low, high), divisions }];
}

/** A level rectangle. */
export function plate(name: string, type: string, [x, y, z]: Vec3, [a, b]: number[], divisions = [1, 1]): Entry {
  const corners = [[x, y, z], [x + a, y, z], [x + a, y + b, z], [x, y + b, z]];
  return ["mesh.patch", { name, part: name, type, corners, divisions }];
}

export function flying(on: string, velocity: Vec3): Entry {
  return ["initial.velocity", { on, velocity }];
}

/** The block "a" stands at a height over the slab "b". */
export function stacked(height: number, type = "hex8"): Entry[] {
  return [
    block("a", type, [0.3, 0.2, height], [1.1, 0.9, height + 0.6], [2, 1, 1]),
    block("b", type, [0, 0, -0.5], [1.5, 1.2, 0], [3, 2, 1]),
    ...SOLIDS,
  ];
}
