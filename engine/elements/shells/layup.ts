// What a wall is made of, as plain data. Heights are along its normal, from the surface that its nodes lie in.
import { cos, sin } from "../../base/math.ts";
import { weaklyMemoized } from "../../base/memo.ts";
import { addScaled, cross, dot, norm, normalize, type Vec3 } from "../../base/vec3.ts";
import type { Material, OrientedMaterial } from "../../materials/material.ts";
import { axesAt, isCylindrical, type Orientation } from "../../materials/orientation.ts";
import type { SectionBase } from "../formulation.ts";
import { lineRule } from "../quadrature.ts";

export interface Layer {
  readonly material: Material;
  readonly thickness: number;
  /** From the wall's axis 1 to the material's, anticlockwise as seen from the top, in radians. */
  readonly angle: number;
}

export interface Layup {
  /** From the bottom to the top. */
  readonly layers: readonly Layer[];
  /** Their sum. */
  readonly thickness: number;
  /** How far the nodes lie above the middle of the wall, as a share of its thickness. */
  readonly offset: number;
}

/** Its `material` is that of the lowest layer. */
export interface WallSection extends SectionBase {
  readonly layup: Layup;
  /** Where the thickness varies, that at each node of the one element that has this section. The layers keep their shares. */
  readonly thicknesses?: readonly number[];
}

/** A direction within this sine of a normal, which is 0.1°, does not orient a wall. */
export const LEAST_SLANT = 1.745e-3;

export function thicknessAt({ layup, thicknesses }: WallSection, N: ArrayLike<number>): number {
  return thicknesses?.reduce((sum, thickness, a) => sum + N[a] * thickness, 0) ?? layup.thickness;
}

/** The height of the bottom of each layer, and then that of the top of the last. */
export const heightsOf: (layup: Layup) => number[] = weaklyMemoized(({ layers, thickness, offset }: Layup) => {
  const heights = [-(0.5 + offset) * thickness];
  for (const layer of layers) heights.push(heights[heights.length - 1] + layer.thickness);
  return heights;
});

/** Two Gauss points in each layer: a height, the share of the thickness that it stands for, and the layer's place. */
export const levelsOf: (layup: Layup) => { height: number; share: number; layer: number }[] = weaklyMemoized((
  layup: Layup,
) =>
  layup.layers.flatMap(({ thickness }, layer) =>
    lineRule(3).map(({ point: [r] }) => ({
      height: heightsOf(layup)[layer] + thickness * (1 + r) / 2,
      share: thickness / layup.thickness / 2,
      layer,
    }))
  )
);

/** Per unit of area: the mass, and its first and second moments about the surface of the nodes. */
export function massMomentsOf(layup: Layup, thickness: number): Vec3 {
  return levelsOf(layup).reduce<Vec3>((sum, { height, share, layer }) => {
    const z = height * thickness / layup.thickness;
    return addScaled(sum, [1, z, z * z], layup.layers[layer].material.density! * share * thickness);
  }, [0, 0, 0]);
}

/** A layer's material, with its axes as seen from those of the wall. */
export function orientedLayer({ material, angle }: Layer): OrientedMaterial {
  const c = cos(angle);
  const s = sin(angle);
  return { material, orientation: { axes: [[c, s, 0], [-s, c, 0], [0, 0, 1]] } };
}

/**
 * A wall's axis 1. It is the part of the orientation's first axis that lies in the wall, or of its third where the first
 * is the normal. With a cylinder, axis 2 is the part of the tangential direction that lies in the wall.
 */
export function firstAxisOf(orientation: Orientation | undefined, position: Vec3, normal: Vec3): Vec3 {
  const [first, second, third] = axesAt(orientation, position);
  const inWall = (direction: Vec3): Vec3 => addScaled(direction, normal, -dot(direction, normal));
  const wanted = isCylindrical(orientation) ? cross(second, normal) : inWall(first);
  return normalize(norm(wanted) > LEAST_SLANT ? wanted : inWall(third));
}

/** A place across a wall: its bottom, middle or top, or that of a layer. Layers count from 1 at the bottom. */
export interface WallSide {
  readonly at: "bottom" | "middle" | "top";
  readonly layer?: number;
}

/** The layer that holds a side, from 0, and how far up that layer it lies. It is undefined if the wall has no such layer. */
export function levelOf(layup: Layup, { at, layer }: WallSide): { layer: number; share: number } | undefined {
  const { layers, thickness } = layup;
  const share = { bottom: 0, middle: 0.5, top: 1 }[at];
  if (layer !== undefined) return layer <= layers.length ? { layer: layer - 1, share } : undefined;
  const heights = heightsOf(layup);
  const height = heights[0] + share * thickness;
  // Where the middle lies between two layers, it is the upper one's.
  const found = share === 1
    ? layers.length - 1
    : heights.findLastIndex((bottom) => bottom <= height + 1e-9 * thickness);
  return { layer: found, share: share === 0.5 ? (height - heights[found]) / layers[found].thickness : share };
}
