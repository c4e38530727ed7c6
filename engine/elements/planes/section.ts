import type { Vec3 } from "../../base/vec3.ts";
import type { SectionBase } from "../formulation.ts";

export interface PlaneSection extends SectionBase {
  readonly kind: "plane";
  /** What is taken to hold along z: no stress, no strain, or the hoop strain of a ring round the y axis. */
  readonly theory: "stress" | "strain" | "axisymmetric";
  /** A ring has none. */
  readonly thickness: number;
}

/** How far the body reaches along z at a place: its thickness, or the length of its ring. */
export function depthOf({ theory, thickness }: PlaneSection, _N: ArrayLike<number>, [radius]: Vec3): number {
  return theory === "axisymmetric" ? 2 * Math.PI * radius : thickness;
}
