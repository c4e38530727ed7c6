// Contact between bodies, as plain data.
import type { Vec3 } from "../base/vec3.ts";
import type { Condition } from "./conditions.ts";

/** It closes when its first node has moved by `clearance` along `direction`, relative to its second or to the ground. */
export interface GapLink {
  readonly nodes: readonly number[];
  readonly direction: Vec3;
  readonly clearance: number;
}

export interface ContactPair extends Condition {
  readonly name: string;
  /**
   * The faces on which the pressure is solved for, and those that they may touch. Each side of a wall is a face of its own. Faces
   * that are in both lists may touch one another.
   */
  readonly on: readonly number[];
  readonly to: readonly number[];
  /** True where it takes only the faces that no tie and no other contact joins. */
  readonly isGeneral?: boolean;
  /** Gaps between single nodes, in place of faces. */
  readonly links?: readonly GapLink[];
  /** Coulomb's coefficient. */
  readonly friction: number;
  /** The gap that the faces start with, whatever the mesh has. A negative one is an interference. */
  readonly clearance?: number;
  /** Gaps under this, and all overlaps, are closed at the start without stress. */
  readonly adjust?: number;
  /** Rows of a pressure and the overlap that gives it. They ascend from no pressure, and the last slope goes on. By default the contact is hard. */
  readonly softness?: readonly (readonly [number, number])[];
  /** The shear stress per slip while the faces stick. By default they hardly slip. */
  readonly stickStiffness?: number;
}

/** What a contact does at one time. */
export type ContactAction = {
  /** The force on the faces of `on`. Where both faces are in both lists, it is that on the part that was meshed later. */
  force: Vec3;
  /** The integrals of the pressure, and of the size of the friction. */
  normalForce: number;
  frictionForce: number;
  /** The area that touches, and the part of it that slips. */
  area: number;
  slippingArea: number;
  peakPressure: number;
  /** The greatest depth at which a node lies behind a face. */
  penetration: number;
};
