// Follows a step under arc-length control. Its time is the share of the path, which is known only at the end.
import { formatNumber, quote } from "../../base/text.ts";
import { dot, vec3At } from "../../base/vec3.ts";
import type { History } from "../../model/dynamics.ts";
import { ArcPath, type Goal } from "../../system/newton/arc_length.ts";
import type { Frame } from "../frame.ts";
import type { Course, Followed } from "./course.ts";
import type { EndState } from "./end_state.ts";
import { carriedChange } from "./heading.ts";
import { tauten } from "./slack.ts";
import { describeStall } from "./stalls.ts";

const MAX_INCREMENTS = 2000;
/** The share of the model's size by which a node may move in one increment. */
const MOST_MOTION = 0.1;
/** A step without `until` gives up once a node has moved by this many times the model's size. */
const FURTHEST = 2;
/** Frames are picked from at least this many times as many, which are evenly spread along the path. */
const CANDIDATES_PER_FRAME = 2;

export async function followArc(course: Course, earlier?: EndState): Promise<Followed> {
  const { equilibrium, equilibrium: { sizes }, step, watch } = course;
  const goals = goalsOf(course);
  let candidates: Frame[] = [];
  const accepted = async (): Promise<void> => {
    const frame = { ...course.frameAt(path.time), at: path.length, loadFactor: path.time };
    candidates = thinned([...candidates, frame], 2 * CANDIDATES_PER_FRAME * step.frames + 1);
    watch.see(frame);
    await course.record(() => frame, Math.max(0, ...goals.map(({ done }) => done)));
  };
  const limits = { share: 1 / (2 * step.frames), size: MOST_MOTION * sizes.lever };
  const path: ArcPath = new ArcPath(equilibrium, goals, limits, { attempted: course.attempted, accepted });
  await accepted();
  const shareGone = (goal: Goal, change: Float64Array): number => goal.shareOf({ change, factor: path.time });
  let cause = await tauten(course, path, limits.share, (motion) => goals.every((goal) => shareGone(goal, motion) < 1));
  if (path.time > 0) { for (const goal of goals) goal.done += shareGone(goal, equilibrium.travel); }
  await path.start(earlier?.heading && carriedChange(earlier.heading, equilibrium.drive(0, 1)));
  while (!path.isDone && !cause) {
    const stall = await path.advance();
    if (stall) cause = describeStall(stall, equilibrium, step.control);
    else if (path.increments === MAX_INCREMENTS) cause = `${MAX_INCREMENTS} increments did not reach its end. ${UNTIL}`;
    else if (!step.until && sizes.of(equilibrium.values, 0) > FURTHEST * sizes.lever) {
      cause = `it has moved by ${FURTHEST} times its own size, and still does not carry its loads. ${UNTIL}`;
    }
  }
  pathWarnings(path, candidates, step.name).forEach(course.runtime.warn);
  const { increments, iterations, limitLoads, time: loadFactor } = path;
  const largest = limitLoads.length > 0
    ? `, after a largest one of ${formatNumber(Math.max(loadFactor, ...limitLoads), 4)}`
    : "";
  return {
    ...timed(candidates, step.frames, course.histories),
    figures: { increments, iterations, loadFactor, limitLoads },
    time: loadFactor,
    heading: goals[0].done < 1 - 1e-9
      ? { change: path.heading, drive: equilibrium.drive(loadFactor, loadFactor + 1) }
      : undefined,
    ...cause &&
      {
        incomplete: `The step ${quote(step.name)} stops at the load factor ${
          formatNumber(loadFactor, 4)
        }${largest}: ${cause}`,
      },
  };
}

const UNTIL = `Give "until" a displacement at which to stop, or lower the loads.`;

/** The whole of the loads, and then `until`. A displacement that starts beyond that is reached from the other side. */
function goalsOf({ step: { until }, equilibrium: { values } }: Course): Goal[] {
  const ofLoads: Goal = { shareOf: ({ factor }) => factor, done: 0 };
  if (!until) return [ofLoads];
  const { displacement } = until;
  const nodes = until.nodes();
  const shareIn = (motion: Float64Array): number =>
    nodes.reduce((sum, node) => sum + dot(vec3At(motion, node), displacement), 0) /
    (nodes.length * dot(displacement, displacement));
  const left = 1 - shareIn(values);
  return [
    ofLoads,
    Math.abs(left) < 1e-9
      ? { shareOf: () => 0, done: 1 }
      : { shareOf: ({ change }) => shareIn(change) / left, done: 0 },
  ];
}

/** Drops the frame whose neighbours are nearest to each other, while there are too many. */
function thinned(frames: Frame[], most: number): Frame[] {
  if (frames.length <= most) return frames;
  const gapAt = (k: number): number => (frames[k + 1]?.at ?? Infinity) - (frames[k - 1]?.at ?? -Infinity);
  const dropped = frames.reduce((best, _, k) => gapAt(k) < gapAt(best) ? k : best, 1);
  return frames.filter((_, k) => k !== dropped);
}

/** Picks the frames nearest to equal shares of the path. The time is those shares there, and linear between them. */
function timed(
  candidates: Frame[],
  wanted: number,
  histories: Followed["histories"],
): Pick<Followed, "frames" | "histories"> {
  const last = candidates.length - 1;
  const count = Math.min(wanted, last);
  const picked = [0];
  for (let k = 1; k <= count; k++) {
    const gapOf = (place: number): number => Math.abs(candidates[place].at! - candidates[last].at! * k / count);
    let place = picked[k - 1] + 1;
    while (place < last - (count - k) && gapOf(place + 1) <= gapOf(place)) place++;
    picked.push(place);
  }
  const lengths = picked.map((place) => candidates[place].at!);
  const timeOf = (length: number): number => {
    const k = lengths.findIndex((reached) => reached >= length);
    return k === 0 ? 0 : (k - (lengths[k] - length) / (lengths[k] - lengths[k - 1])) / count;
  };
  const retimed = (
    [name, history]: [string, History],
  ): [string, History] => [name, { ...history, time: history.time.map(timeOf) }];
  return {
    frames: picked.map((place, k) => ({ ...candidates[place], at: k / (count || 1) })),
    histories: histories && new Map([...histories].map(retimed)),
  };
}

function pathWarnings({ branchings }: ArcPath, frames: Frame[], name: string): string[] {
  const where = `step ${quote(name)}`;
  if (branchings.length > 0) {
    return [
      `In ${where} another path branches off at the load factor ${
        formatNumber(branchings[0], 4)
      }. The step stays on its own, ` +
      `which is unstable from there, so a real part would buckle and may carry less. Give the step an "imperfection".`,
    ];
  }
  const end = frames[frames.length - 1];
  if (!end.isUnstable) return [];
  return [
    `The last equilibrium of ${where}, at the load factor ${
      formatNumber(end.loadFactor!, 4)
    }, is unstable: it lasts only if the ` +
    `displacement is held, and not the load.`,
  ];
}
