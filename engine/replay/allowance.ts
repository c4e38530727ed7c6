// How far a replica's results may lie from the original's, as a share of their magnitude. docs/replay.md has the reasons.
import { exp } from "../base/math.ts";
import { TOLERANCE as SOLVER_TOLERANCE } from "../linalg/checker.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Solution } from "../procedures/solution.ts";
import { ROUNDING_TOLERANCE as NEWTON_TOLERANCE } from "../system/newton/iteration.ts";
import { gapOf } from "./modes.ts";

/** The share that covers sums over a mesh in another order. It is the share that a fixture's band allows. */
const ROUNDING = 1e-9;
/** Each estimate below counts this many times: it is of displacements, and stresses are their differences. */
const MARGIN = 10;
/** The relative residual at which a mode has converged. */
const MODE_RESIDUAL = 1e-8;
/** The CAD kernel places the curves in which faces meet to this length, in whatever units it is given. */
const KERNEL_TOLERANCE = 1e-7;
/** The relative accuracy to which a body's faces are integrated. */
const INTEGRATION = 1e-8;

/**
 * The allowed share for the measures of a body. `size` is its cube root of volume, in the units that make that the
 * smaller number.
 */
export function allowedShareOfBody(size: number): number {
  return MARGIN * (INTEGRATION + KERNEL_TOLERANCE / size);
}

export interface Arithmetic {
  /** The model's size, and the largest coordinate in either model, over the shortest edge of an element. */
  readonly sizeInEdges: number;
  readonly reachInEdges: number;
  /** The step in the original and in the replica, if the result is of one. */
  readonly solutions?: readonly [Solution, Solution];
  /** The number of a mode, from 1, if the result follows from its shape. */
  readonly mode?: number;
}

/** The share is infinite for a repeated mode whose shape is not unique. */
export function allowedShare({ sizeInEdges, reachInEdges, solutions, mode }: Arithmetic): number {
  const summaries = solutions?.map(({ summary }) => summary) ?? [];
  const conditioning = summaries.reduce((sum, { errorEstimate = 0 }) => sum + Number(errorEstimate), 0);
  const shapes = Number.EPSILON * reachInEdges * Number(summaries[0]?.increments ?? 1);
  if (mode !== undefined) {
    return ROUNDING + MARGIN * (conditioning + shapes + MODE_RESIDUAL) / gapOf(solutions![0], mode);
  }
  // What an iterative solver leaves need not be smooth, so a stress may feel it over the shortest edge.
  const iteration = summaries.some(({ solver }) => solver === "iterative") ? SOLVER_TOLERANCE * sizeInEdges : 0;
  // Newton's method estimates no error, so the largest correction that it may accept stands for one.
  const traits = solutions && traitsOf(solutions[0].step);
  const newton = traits && !traits.isLinear && !traits.hasInertia ? NEWTON_TOLERANCE : 0;
  return ROUNDING + MARGIN * (conditioning + shapes + (solutions ? plasticRounding(solutions[0]) : 0)) + iteration +
    newton;
}

/** A point keeps its plastic state as the tensor Cₚ⁻¹, whose condition number is up to exp(2√3 εₚ). */
function plasticRounding({ step, peaks }: Solution): number {
  const strain = peaks?.plasticStrain?.value;
  if (!strain || step.kinematics === "small") return 0;
  return Number.EPSILON * exp(2 * Math.sqrt(3) * strain);
}
