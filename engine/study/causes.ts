// What the causes of a singularity have in common, in solids and in surfaces.
import type { Physics } from "../elements/physics.ts";
import type { Material } from "../materials/material.ts";

export interface Cause {
  /** The words for it, such as "a sharp inside corner". */
  readonly text: string;
  /** Whether the stress there is infinite under almost any load. */
  readonly isCertain: boolean;
  /** At a corner, this is how far the angle that the material fills exceeds 180°. */
  readonly kink?: number;
}

export const DEGREE = Math.PI / 180;
/** Curved faces of quadratic elements meet at smaller kinks than this. */
export const LEAST_KINK = 20 * DEGREE;

export interface PhysicsOfCauses {
  /** The word for a constraint that holds nodes. */
  readonly support: string;
  readonly hasMasses: boolean;
  /** Two materials are alike if they agree in this. */
  stiffnessOf(material: Material): unknown;
}

export const BY_PHYSICS: Record<Physics, PhysicsOfCauses> = {
  structure: { support: "support", hasMasses: true, stiffnessOf: ({ elastic, expansion }) => [elastic, expansion] },
  heat: { support: "fixed temperature", hasMasses: false, stiffnessOf: ({ conductivity }) => conductivity },
};

export function possible(text: string): Cause {
  return { text, isCertain: false };
}

export function corner(text: string, angle: number): Cause[] {
  return angle - Math.PI > LEAST_KINK ? [{ text, isCertain: true, kink: angle - Math.PI }] : [];
}
