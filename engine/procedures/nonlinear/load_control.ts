// Follows a step whose conditions are given at each time.
import { quote } from "../../base/text.ts";
import { Path } from "../../system/newton/path.ts";
import type { Frame } from "../frame.ts";
import type { Course, Followed } from "./course.ts";
import { tauten } from "./slack.ts";
import { doubtOfStability, lockedInstability, passedInstability, stallCause } from "./stalls.ts";

/** The share of the time gone by for which a doubt of stability is put to the test. */
const TRIAL_SHARE = 0.05;

export async function followLoads(course: Course): Promise<Followed> {
  const { equilibrium, equilibrium: { schedule }, watch } = course;
  const accepted = (): Promise<void> => {
    watch.seeIncrement(path.time);
    return course.record(() => course.frameAt(path.time), path.time);
  };
  const path: Path = new Path(equilibrium, schedule.start, { attempted: course.attempted, accepted });
  const advanceTo = stableAdvance(path, course);
  const frames: Frame[] = [];
  let incomplete: string | undefined;
  await accepted();
  for (const { time, isFrame, isCorner } of schedule.stops()) {
    const slack = await tauten(course, path, time);
    incomplete = slack ? `The step ${quote(course.step.name)} stops at its start: ${slack}` : await advanceTo(time);
    if (isCorner) path.turnCorner();
    if (incomplete ? path.time !== frames.at(-1)?.at : isFrame) {
      frames.push({ ...course.frameAt(path.time), at: Math.max(0, path.time) });
      watch.see(frames[frames.length - 1]);
    }
    if (incomplete) break;
  }
  const figures = { increments: path.increments, iterations: path.iterations };
  return { frames, histories: course.histories, figures, time: path.time, ...incomplete && { incomplete } };
}

/**
 * Gives a function that takes the path on to a time, or says why it cannot.
 *
 * Under loads that have a potential, a state is stable just if the symmetric tangent is definite. Other loads may keep
 * the whole tangent regular beyond that, and statics then cannot tell. So the path is tried a little further. If the
 * whole tangent gives way there too, the step stops. If it does not, the step goes on with a warning.
 *
 * A yielding body that only motions and temperatures drive goes on too, since a flat hardening curve is enough to make a
 * uniform stretch unstable. So does such a body whose mode friction locks.
 */
function stableAdvance(
  path: Path,
  { equilibrium, step, runtime: { warn } }: Course,
): (time: number) => Promise<string | undefined> {
  let trial: { end: number; warning: string } | undefined;
  return async (time) => {
    while (path.time < time) {
      const isOnTrial = trial !== undefined && path.time < trial.end;
      const stall = await path.advanceTo(isOnTrial ? Math.min(time, trial!.end) : time);
      if (isOnTrial && path.time === trial!.end) warn(trial!.warning);
      if (!stall) continue;
      const hasYielded = equilibrium.yielded !== undefined;
      const mayPass = stall === "unstable" && !equilibrium.schedule.changesForces && !equilibrium.toleratesInstability;
      const passing = mayPass && (hasYielded ? passedInstability : lockedInstability)(equilibrium, step, path.time);
      if (passing) {
        warn(passing);
        equilibrium.toleratesInstability = true;
        continue;
      }
      if (stall !== "unstable" || trial || path.time === path.start || hasYielded) {
        return stallCause(stall, equilibrium, step, path.time);
      }
      const end = Math.min(step.duration, path.time + TRIAL_SHARE * (path.time - path.start));
      trial = { end, warning: doubtOfStability(equilibrium, step, path.time) };
      equilibrium.doubtStability(end);
    }
  };
}
