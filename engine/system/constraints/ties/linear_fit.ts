// The straight line or plane through some scattered values, as factors of those values.
import { add, addScaled, AXES, cross, dot, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import { applied, columnsOf } from "./relation.ts";

/** Directions in which the points spread by less than this share of their whole spread, in the square, fade out of the fit. */
const FLAT = 1e-3;
const SWEEPS = 10;
/** Factors whose sizes add up to more than this would magnify more noise than they remove. */
const WILDEST = 7;

/** The factors that give the change of a linear field along a vector, from its values at some points. They add up to 0. */
export function slopeFactors(points: readonly Vec3[], along: Vec3): number[] {
  const middle = meanOf(points);
  const arms = points.map((point) => subtract(point, middle));
  const spread = columnsOf((axis) => arms.reduce<Vec3>((sum, arm) => addScaled(sum, arm, dot(arm, axis)), [0, 0, 0]));
  const shift = FLAT * (spread[0][0] + spread[1][1] + spread[2][2]);
  const [x, y, z] = spread.map((column, i) => addScaled(column, AXES[i], shift));
  const inverse = [cross(y, z), cross(z, x), cross(x, y)].map((column) => scale(column, 1 / dot(x, cross(y, z))));
  // Tikhonov's regularisation, repeated.
  let solution: Vec3 = [0, 0, 0];
  for (let sweep = 0; sweep < SWEEPS; sweep++) solution = applied(inverse, addScaled(along, solution, shift));
  const raw = arms.map((arm) => dot(arm, solution));
  const drift = raw.reduce((sum, factor) => sum + factor, 0) / raw.length;
  const isTame = raw.reduce((sum, factor) => sum + Math.abs(factor), 0) < WILDEST;
  return raw.map((factor) => isTame ? factor - drift : 0);
}

/** The factors that give a linear field at a place. They add up to 1. */
export function valueFactors(points: readonly Vec3[], place: Vec3): number[] {
  return slopeFactors(points, subtract(place, meanOf(points))).map((factor) => factor + 1 / points.length);
}

function meanOf(points: readonly Vec3[]): Vec3 {
  return scale(points.reduce(add), 1 / points.length);
}
