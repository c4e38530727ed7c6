// Small models of surfaces for the tests of the warnings.
import { seededRandom } from "../../../engine/base/math.ts";
import { AXES, type Vec3 } from "../../../engine/base/vec3.ts";
import type { Entry } from "../models.ts";
import { apart } from "./models.ts";

export const TYPES = ["tri3", "tri6", "quad4", "quad8", "quad9"];
export const isLinear = (type: string): boolean => type === "tri3" || type === "quad4";

export function patch(name: string, corners: number[][], divisions = [2, 2], type = "quad4", more = {}): Entry {
  return ["mesh.patch", { name, type, corners, divisions, ...more }];
}

export function rectangle(x0: number, y0: number, x1: number, y1: number, z = 0): number[][] {
  return [[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]];
}

export function shells(thickness = 2, more = {}, on = "all"): Entry {
  return ["section.shell", { on, material: "steel", thickness, ...more }];
}

export const planes = (kind: string): Entry => ["section.plane", { on: "all", material: "steel", kind }];
export const mirror = (on: string, normal: number[]): Entry => ["constraint.symmetry", { on, normal }];
export const pressure = (value: number, on = "all"): Entry => ["load.pressure", { on, value }];

/** A quarter of a cylinder round the z axis, whose top is its outside. */
export function quarterTube(radius: number, length: number, divisions: number[], type = "quad8"): Entry {
  const corners = [[radius, 0, 0], [0, radius, 0], [0, radius, length], [radius, 0, length]];
  const edges = [{ between: [0, 1], arc: { center: [0, 0, 0] } }, { between: [2, 3], arc: { center: [0, 0, length] } }];
  return patch("p", corners, divisions, type, { edges });
}

/** A unit square, whose inner corners are moved by up to a share of a cell, mapped into space. */
export function irregular(
  type: string,
  n: number,
  share: number,
  map: (r: number, s: number) => Vec3,
): Promise<Entry[]> {
  const random = seededRandom(3);
  const shift = (k: number): number => (k + (k % n > 0 ? share * (2 * random() - 1) : 0)) / n;
  const moved = Array.from({ length: n + 1 }, (_, i) => Array.from({ length: n + 1 }, (_, j) => [shift(i), shift(j)]));
  return apart("p", 0, [patch("p", rectangle(0, 0, n, n), [n, n], type)], ([x, y]) => {
    const isDiagonal = type === "tri6" && Math.abs(x % 1 - 0.5) + Math.abs(y % 1 - 0.5) < 1e-6;
    const [is, js] = [x, y].map((value) => [Math.floor(value + 1e-6), Math.ceil(value - 1e-6)]);
    const around = isDiagonal ? is.map((i, k) => moved[i][js[k]]) : is.flatMap((i) => js.map((j) => moved[i][j]));
    const [r, s] = [0, 1].map((k) => around.reduce((sum, point) => sum + point[k], 0) / around.length);
    return map(r, s);
  });
}

/** The plane through the origin across an axis. */
export const across = (axis: number): object => ({ plane: { point: [0, 0, 0], normal: AXES[axis] } });
