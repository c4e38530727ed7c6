// What the search hands to the forces.
import type { Vec3 } from "../../../base/vec3.ts";
import type { Foot } from "./moving_surface.ts";
import type { Sensor } from "./surface.ts";

/** A sensor takes hold of a face only if it was no deeper behind it, an increment ago, than this share of the lesser depth. */
export const ENTRY = 0.1;

/** Two faces whose normals have a greater cosine than this are one surface to a sensor. */
export const PARALLEL = 0.82;

/** A gap closes by at most this many times the relative motion of two nodes, since shape functions overshoot and normals turn. */
export const LEVERAGE = 4;

/** A sensor in a face. */
export interface SensorTouch {
  readonly sensor: Sensor;
  /** True where two edges cross. Its sensor is made for this increment, and no other takes a share of its force. */
  readonly isCrossing?: boolean;
  /** It is valid for this increment only. */
  readonly foot: Foot;
  readonly normal: Vec3;
  /** The overlap, and how fast it grows. */
  readonly overlap: number;
  readonly rate: number;
  /** The part of the overlap that gives no force, since it arose while the sensor did not feel the face. */
  readonly waived: number;
  /** The sensor's velocity less that of its foot. */
  readonly velocity: Vec3;
  /** How far from the sensor toward its foot the two surfaces meet. */
  readonly arm: number;
  /** It falls from 1 to 0 as the sensor leaves the face's edge, or turns away. */
  readonly weight: number;
  readonly body: number;
  /** The slip that friction holds elastically. It starts as that of the increment before. */
  stretch: Vec3;
}

/** The overlap at which a force begins, and how far ahead in time it looks. */
export interface Onset {
  readonly overlap: number;
  readonly lead: number;
}
