import type { Vec3 } from "../base/vec3.ts";
import type { OrientedMaterial } from "../materials/material.ts";
import { isCylindrical } from "../materials/orientation.ts";
import { interpolate } from "./cell_values.ts";

const ANYWHERE: Vec3 = [0, 0, 0];

/** Σ Nₐ Tₐ. It is measured from the first node's value, so that a uniform temperature comes back exactly. */
export function temperatureAt(N: Float64Array, temperatures: Float64Array): number {
  let rise = 0;
  for (let a = 1; a < N.length; a++) rise += N[a] * (temperatures[a] - temperatures[0]);
  return temperatures[0] + rise;
}

/** The position of a point, as far as the material's axes depend on it. */
export function positionFor({ orientation }: OrientedMaterial, N: Float64Array, coordinates: Float64Array): Vec3 {
  return isCylindrical(orientation) ? interpolate(N, coordinates) : ANYWHERE;
}
