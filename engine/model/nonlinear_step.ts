import type { Vec3 } from "../base/vec3.ts";
import type { RecordRequest } from "./explicit_step.ts";

/** A static step that follows the equilibrium as its conditions ramp over a time from 0 to 1. */
export interface NonlinearStep {
  readonly kind: "nonlinear";
  readonly name: string;
  /** The steps that `after` and `imperfection` name. */
  readonly needs: readonly string[];
  /** It is always 1. */
  readonly duration: number;
  readonly frames: number;
  /** The times of the frames after time 0, where they are not evenly spaced. They ascend to 1, and `frames` is their count. */
  readonly times?: readonly number[];
  readonly kinematics: "finite" | "small";
  /** Under `arcLength` the share of the loads is an unknown, and the time counts the way gone along the path. */
  readonly control?: "load" | "arcLength";
  /** A step under `arcLength` also ends where the mean displacement of some nodes along a vector reaches its length. */
  readonly until?: { nodes(): readonly number[]; readonly displacement: Vec3 };
  /** The mesh starts free of stress in the shape of a mode, counted from 1, whose largest displacement is `size`. */
  readonly imperfection?: { readonly step: string; readonly mode: number; readonly size: number };
  /** The nonlinear step from whose end it starts. */
  readonly after?: string;
  readonly records: readonly RecordRequest[];
}
