// The curve of load against deflection of a chain of nonlinear steps, for a user who has picked neither.
import { distance, dot, norm, normalize, scale, type Vec3, vec3At } from "../base/vec3.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Frame } from "../procedures/frame.ts";
import type { Solution } from "../procedures/solution.ts";
import { LOAD_FACTOR, type LoadMeasure, loadMeasureOf } from "./load_measure.ts";
import type { SolutionWithPath } from "./path_tracker.ts";

export interface PathPoint {
  readonly solution: Solution;
  readonly frame: Frame;
  readonly deflection: number;
  readonly load: number;
}

export interface LimitLoad {
  readonly solution: Solution;
  readonly loadFactor: number;
  /** It is left out where the load is not in proportion to the load factor. */
  readonly load?: number;
}

export interface LoadPath {
  /** The node that moves most, by its id. The deflection is its displacement along `direction`. */
  readonly node: number;
  readonly direction: Vec3;
  readonly measure: LoadMeasure;
  readonly points: readonly PathPoint[];
  readonly limits: readonly LimitLoad[];
}

/** Motions that differ by less than this share are equal, and the first node counts. */
const ROUNDING = 1e-8;
/** The cosine of 15°. */
const NEAR_AXIS = 0.966;
/** A load that lies this near to a straight line, as a share of its range, is in proportion to the load factor. */
const STRAIGHT = 1e-3;

/** A nonlinear step, preceded by those of the solutions that it continues. */
export function chainOf(last: Solution, solutions: readonly Solution[]): Solution[] {
  const earlier = solutions.find(({ step }) => "after" in last.step && step.name === last.step.after);
  return earlier ? [...chainOf(earlier, solutions), last] : [last];
}

/** One chain for each nonlinear step that no other continues. */
export function chainsOf(solutions: readonly Solution[]): Solution[][] {
  const chains = solutions.filter(({ step }) => traitsOf(step).hasPseudoTime).map((last) => chainOf(last, solutions));
  const continued = new Set(chains.flatMap((chain) => chain.slice(0, -1)));
  return chains.filter((chain) => !continued.has(chain.at(-1)!));
}

export function loadPathOf(chain: readonly Solution[]): LoadPath {
  const { mesh } = chain[0].dofs.model;
  const stretches = chain.map(framesAlong);
  const { node, motion } = largestMotion(stretches.flat(), mesh.nodeCount);
  const direction = directionOf(motion);
  const travels = stretches.map((frames) =>
    frames.reduce((most, frame) => Math.max(most, distance(motionOf(frame, node), motionOf(frames[0], node))), 0)
  );
  // Where a load comes and goes, the step that brings it on sets the sense.
  const main = travels.findIndex((travel) => travel >= 0.9 * Math.max(...travels));
  const pathUnder = (measure: LoadMeasure): LoadPath => {
    const points = stretches.map((frames, k) =>
      frames.map((frame): PathPoint => (
        { solution: chain[k], frame, deflection: dot(motionOf(frame, node), direction), load: measure.of(frame, k) }
      ))
    );
    return {
      node: mesh.nodeIds.idOf(node),
      direction,
      measure,
      points: points.flat(),
      limits: points.flatMap(limitsOf),
    };
  };
  const path = pathUnder(facing(direction, loadMeasureOf(stretches, main, mesh.nodeCount)));
  const losesLimits = chain.length === 1 && !path.measure.isReaction &&
    path.limits.some(({ load }) => load === undefined);
  return losesLimits ? pathUnder(LOAD_FACTOR) : path;
}

/** A global axis serves where it is near, so that the curve shows a component that a probe gives too. */
function directionOf(motion: Vec3): Vec3 {
  if (norm(motion) === 0) return [1, 0, 0];
  const direction = normalize(motion);
  const axis = direction.map((x) => Math.abs(x) > NEAR_AXIS ? Math.sign(x) : 0) as Vec3;
  return norm(axis) > 0 ? axis : direction;
}

/** A force that is counted against the deflection is turned round, so that the curve rises. */
function facing(deflection: Vec3, measure: LoadMeasure): LoadMeasure {
  const { unit, direction } = measure;
  if (unit !== "force" || dot(direction!, deflection) > -0.5) return measure;
  return { ...measure, direction: scale(direction!, -1), of: (frame, step) => -measure.of(frame, step) };
}

/** The stored frames and the increments that were kept, in the order of their times. */
function framesAlong({ frames, pathFrames = [] }: SolutionWithPath): Frame[] {
  const byTime = new Map([...pathFrames, ...frames].map((frame) => [frame.at!, frame]));
  return [...byTime.values()].sort((a, b) => a.at! - b.at!);
}

function motionOf({ nodal }: Frame, node: number): Vec3 {
  return vec3At(nodal.displacement!(node) ?? [0, 0, 0], 0);
}

function largestMotion(frames: readonly Frame[], nodeCount: number): { node: number; motion: Vec3 } {
  let largest = { node: 0, motion: motionOf(frames[0], 0) };
  for (const frame of frames) {
    for (let node = 0; node < nodeCount; node++) {
      const motion = motionOf(frame, node);
      if (norm(motion) > (1 + ROUNDING) * norm(largest.motion)) largest = { node, motion };
    }
  }
  return largest;
}

/** The limit loads of the one step that the points belong to. They lie between its frames. */
function limitsOf(points: readonly PathPoint[]): LimitLoad[] {
  const [{ solution }] = points;
  const factorOf = ({ frame }: PathPoint): number => frame.loadFactor ?? frame.at!;
  const sorted = points.toSorted((a, b) => factorOf(a) - factorOf(b));
  const low = sorted[0];
  const high = sorted.at(-1)!;
  const rise = high.load - low.load;
  const loadAt = (factor: number): number =>
    low.load + rise * (factor - factorOf(low)) / (factorOf(high) - factorOf(low));
  const isStraight = points.every((point) =>
    Math.abs(loadAt(factorOf(point)) - point.load) < STRAIGHT * Math.abs(rise)
  );
  return (solution.summary.limitLoads ?? []).map((loadFactor) => (
    { solution, loadFactor, ...isStraight && { load: loadAt(loadFactor) } }
  ));
}
