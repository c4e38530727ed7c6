// What Newton's method needs of the equations that it solves.
import type { Undo } from "../../base/undo.ts";

export interface Switches {
  /** Whether the present state would leave each of them as it is. */
  areSettled(): boolean;
  /** Whether they have let a part move freely in this increment, so that no tangent could predict the change. */
  haveJumped(): boolean;
  /** The share of a correction that overruns none of them by much. The next move must be by that share. */
  shorten(correction: Float64Array): number;
  /** Whether the last tangent may serve once more after a change that is not small. */
  mayKeepAfter(correction: Float64Array): boolean;
}

/** Equations that depend on a time, together with a present state. A change is a vector over all the unknowns. */
export interface Equations {
  /** Conditions that each iteration turns on or off, as contact's. Their forces are unknowns too, so a correction is not searched along. */
  readonly switches?: Switches;
  /** Whether the answer depends on the path, and may turn at a corner, as it does where a material yields. */
  readonly remembers: boolean;
  /** Whether the conditions are linear in the time, but for the corners that the caller tells of. */
  readonly isLinearInTime: boolean;
  /**
   * Works out the residual at the present state, and the tangent unless the last is to be kept. It gives the trouble if
   * that is not possible.
   */
  linearise(time: number, keepsTangent?: boolean): Promise<Trouble | undefined>;
  /** The change that would cancel the residual of the last linearisation. */
  correction(): Promise<Float64Array>;
  /** The product of a change with that residual, which is the slope of the energy along it. */
  slopeAlong(change: Float64Array): number;
  /** The size of that residual, as a share of the forces in the model. */
  residual(): number;
  /** The change that the last tangent expects between two times. */
  prediction(from: number, to: number): Promise<Float64Array>;
  /** Makes a change meet the constraints between two times. */
  constrain(change: Float64Array, from: number, to: number): Float64Array;
  /** Whether the last tangent is that of a stable state. */
  isStable(): Promise<boolean>;
  /** How inexact the increment up to the present state is, as a share of what is allowed. */
  inexactness(): number;
  /**
   * The strains of a change have a part that is its square, which a tangent does not foresee. `unforeseen` says how many times
   * that part the strains will be off by.
   */
  move(change: Float64Array, unforeseen?: number): void;
  sizeOf(change: Float64Array): number;
  /** The product of two changes, in which a rotation counts as a displacement. */
  product(a: Float64Array, b: Float64Array): number;
  /** How far a change turns or strains each small part of the model, such as an element. The sizes have no unit. */
  localSizesOf(change: Float64Array): Float64Array;
  /** The size of the largest state so far, against which errors are measured. */
  reach(): number;
  /** Marks the present state, so that a failed increment can return to it. */
  checkpoint(): Undo;
  /** Makes the present state, which is that of `time`, the one that the next increment starts from. */
  accept(time: number): void;
}

/**
 * Why an increment failed. An `impossible` state has no residual, as when an element is inside out. A `lost` increment
 * found no equilibrium near its start. An `unstable` one found an equilibrium that would not last. A `coarse` one was too
 * long to be accurate.
 */
export type Trouble = "impossible" | "lost" | "unstable" | "coarse";

/** Why a path ends. It is `slow` if it goes on, but in too many increments. */
export type Stall = Trouble | "slow";

/** Is told how a path goes. */
export interface PathObserver {
  /** An attempt at the equilibrium of a time has ended. `residuals` has one for each iteration. */
  attempted(time: number, residuals: readonly number[], trouble?: Trouble): void;
  /** The present state is a new equilibrium. */
  accepted(): Promise<void>;
}
