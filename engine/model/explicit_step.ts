import type { Origin } from "../base/errors.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import type { Material } from "../materials/material.ts";
import type { Bolt } from "./bolts/bolt.ts";

export interface ExplicitStep {
  readonly kind: "explicit";
  readonly name: string;
  readonly duration: number;
  readonly kinematics: "finite" | "small";
  /** The number of equal intervals. A frame is stored at the start, and at the end of each. */
  readonly frames: number;
  readonly records: readonly RecordRequest[];
  readonly bulkViscosity?: { readonly linear: number; readonly quadratic: number };
  /** The share of the stable increment that is taken. */
  readonly incrementScale: number;
  readonly maxIncrement?: number;
}

/** A place on a beam's axis. */
export interface Station {
  readonly element: number;
  /** From 0 at its first node to 1 at its second. */
  readonly fraction: number;
}

/** Nodes to read. Without weights, a record takes their mean or their sum. */
export interface RecordSite {
  readonly nodes: readonly number[];
  readonly weights?: ArrayLike<number>;
  /** The only material whose stress counts. */
  readonly material?: Material;
  /** Of a record at a point: the solids or surfaces that hold it. */
  readonly solids?: readonly number[];
  /** Of a record at a point: the point, and the beams there unless a solid is. */
  readonly position?: Vec3;
  readonly stations?: readonly Station[];
}

export type MotionSource =
  | "displacement"
  | "rotation"
  | "velocity"
  | "acceleration"
  | "reaction"
  | "momentum"
  | "state";
export type ThermalSource = "temperature" | "heatFlux" | "heatReaction";

export type ContactSource = "contactPressure" | "gap" | "slip";

/** A field to record at every increment. */
export interface RecordRequest {
  readonly name: string;
  readonly field: string;
  readonly origin: Origin;
  /** What it is read from: a vector of the nodes, the state of the solids, or the energies of the whole model. */
  readonly source: MotionSource | ThermalSource | "energy" | "shellForce" | "shellMoment" | ContactSource;
  /** Where in a wall a stress is read. */
  readonly side?: WallSide;
  value(raw: Float64Array): number | number[];
  /** Called when the step is solved, since the mesh and its sections may come after the step. */
  locate(): RecordSite;
  /** The bolt whose force it is. That too may come after the step. */
  bolt?(): Bolt;
}
