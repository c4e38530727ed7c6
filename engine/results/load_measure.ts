// Which one number stands for the load on a curve of load against deflection.
import { add, dot, norm, normalize, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import type { Frame } from "../procedures/frame.ts";

export interface LoadMeasure {
  /** The words for it, such as "applied force". */
  readonly name: string;
  /** A force acts along its direction, and a moment about it. A pure number has neither member. */
  readonly unit?: "force" | "moment";
  readonly direction?: Vec3;
  /** True for what supports put on the body as they move it. */
  readonly isReaction?: boolean;
  /** `step` is the place of the frame's step in its chain. */
  of(frame: Frame, step: number): number;
}

/** A source of a frame, with the motion on which it does work. */
interface Agent extends Required<Pick<LoadMeasure, "name" | "unit" | "isReaction">> {
  readonly source: string;
  readonly motion: string;
}

const AGENTS: readonly Agent[] = [
  { name: "applied force", unit: "force", isReaction: false, source: "load", motion: "displacement" },
  { name: "applied moment", unit: "moment", isReaction: false, source: "loadMoment", motion: "rotation" },
  { name: "force of the moving supports", unit: "force", isReaction: true, source: "reaction", motion: "displacement" },
  {
    name: "moment of the moving supports",
    unit: "moment",
    isReaction: true,
    source: "reactionMoment",
    motion: "rotation",
  },
];

export const LOAD_FACTOR: LoadMeasure = { name: "load factor", of: ({ loadFactor, at }) => loadFactor ?? at! };

const STEPS_GONE: LoadMeasure = { name: "steps gone", of: ({ at }, step) => step + at! };

/** Loads whose resultant is under this share of their sizes balance one another, as the pressure in a tube does. */
const BALANCED = 0.2;
/** A force or a work under this share of the largest is rounding. */
const ROUNDING = 1e-6;

/** `stretches` holds the frames of each step of a chain. What does most work in the step `main` is the load. */
export function loadMeasureOf(stretches: readonly Frame[][], main: number, nodeCount: number): LoadMeasure {
  const frames = stretches[main];
  const nodes = Array.from({ length: nodeCount }, (_, node) => node);
  const works = AGENTS.map((agent) => worksOf(agent, frames, nodes));
  const totals = works.map((work) => Math.abs(work.reduce((sum, own) => sum + own, 0)));
  // Springs to the ground take as much work as the loads do, at most.
  const chosen = totals.findIndex((total) => total >= Math.max(...totals) / 2);
  const stored = frames.reduce((most, frame) => Math.max(most, frame.energy?.().strain ?? 0), 0);
  const isIdle = !(totals[chosen] > ROUNDING * stored);
  const agent = AGENTS[chosen];
  const found = isIdle
    ? undefined
    : agent.isReaction
    ? drivingLoad(agent, frames, works[chosen])
    : appliedLoad(agent, frames, nodes);
  if (found?.unit) return found;
  return stretches.length === 1 ? LOAD_FACTOR : found ?? STEPS_GONE;
}

function vectorOf({ nodal }: Frame, source: string, node: number): Vec3 {
  return vec3At(nodal[source]?.(node) ?? [0, 0, 0], 0);
}

/** The work at each node. Each increment counts as positive, so that a cycle does not cancel. */
function worksOf({ source, motion }: Agent, frames: readonly Frame[], nodes: readonly number[]): number[] {
  const works = nodes.map(() => 0);
  for (const [k, after] of frames.slice(1).entries()) {
    const own = nodes.map((node) => {
      const mean = scale(add(vectorOf(frames[k], source, node), vectorOf(after, source, node)), 0.5);
      return dot(mean, subtract(vectorOf(after, motion, node), vectorOf(frames[k], motion, node)));
    });
    const sign = Math.sign(own.reduce((sum, work) => sum + work, 0));
    own.forEach((work, node) => works[node] += sign * work);
  }
  return works;
}

function resultantOf(
  { name, unit, isReaction, source }: Agent,
  nodes: readonly number[],
  direction: Vec3,
): LoadMeasure {
  const of = (frame: Frame): number =>
    nodes.reduce((sum, node) => sum + dot(vectorOf(frame, source, node), direction), 0);
  return { name, unit, isReaction, direction, of };
}

/** The frame for which a size is greatest. */
function frameOfGreatest(frames: readonly Frame[], sizeOf: (frame: Frame) => number): Frame {
  const sizes = frames.map(sizeOf);
  return frames[sizes.reduce((best, size, k) => size > sizes[best] ? k : best, 0)];
}

/** The resultant along the way that it changes in the step, which leaves out a preload across that. */
function appliedLoad(agent: Agent, frames: readonly Frame[], nodes: readonly number[]): LoadMeasure | undefined {
  const { source } = agent;
  const changesIn = (frame: Frame): Vec3[] =>
    nodes.map((node) => subtract(vectorOf(frame, source, node), vectorOf(frames[0], source, node)));
  const sizeOf = (vectors: Vec3[]): number => vectors.reduce((sum, vector) => sum + norm(vector), 0);
  const changes = changesIn(frameOfGreatest(frames, (frame) => sizeOf(changesIn(frame))));
  const loadsIn = (frame: Frame): Vec3[] => nodes.map((node) => vectorOf(frame, source, node));
  const greatest = loadsIn(frameOfGreatest(frames, (frame) => sizeOf(loadsIn(frame))));
  if (sizeOf(changes) <= ROUNDING * sizeOf(greatest)) return undefined;
  const total = changes.reduce(add);
  if (norm(total) > BALANCED * sizeOf(changes)) return resultantOf(agent, nodes, normalize(total));
  const along = (loads: Vec3[]): number => loads.reduce((sum, load, node) => sum + dot(load, greatest[node]), 0);
  const whole = along(greatest);
  return { name: "share of the greatest load", of: (frame) => along(loadsIn(frame)) / whole };
}

/** The reactions of the supports that move the same way as the one that does most work. */
function drivingLoad(agent: Agent, frames: readonly Frame[], works: readonly number[]): LoadMeasure | undefined {
  const lead = works.reduce((best, work, node) => work > (1 + ROUNDING) * works[best] ? node : best, 0);
  const wayOf = (frame: Frame, node: number): Vec3 =>
    subtract(vectorOf(frame, agent.motion, node), vectorOf(frames[0], agent.motion, node));
  const reactionIn = (frame: Frame): Vec3 => vectorOf(frame, agent.source, lead);
  const furthest = frameOfGreatest(frames, (frame) => norm(wayOf(frame, lead)));
  const reaction = reactionIn(frameOfGreatest(frames, (frame) => norm(reactionIn(frame))));
  // The node also moves freely along the axes on which it is not held.
  const way = wayOf(furthest, lead).map((x, i) => Math.abs(reaction[i]) > ROUNDING * norm(reaction) ? x : 0) as Vec3;
  if (norm(way) === 0) return undefined;
  const driven = [...works.keys()].filter((node) =>
    Math.abs(works[node]) > ROUNDING * works[lead] && dot(wayOf(furthest, node), way) > 0
  );
  return resultantOf(agent, driven, normalize(way));
}
