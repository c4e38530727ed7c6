// Nonlinear statics: the equilibrium is followed in increments as the conditions ramp. docs/nonlinear.md has the rules.
import { quote } from "../../base/text.ts";
import { requireMemory } from "../../linalg/memory_limit.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { checkHeld } from "../../system/constraints/free_motion.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import { Path } from "../../system/newton.ts";
import type { Runtime } from "../../system/runtime.ts";
import type { Frame } from "../frame.ts";
import type { Solution } from "../solution.ts";
import { Equilibrium } from "./equilibrium.ts";
import { frameOf } from "./frame.ts";
import { checkSupported } from "./refusals.ts";
import { type EndState, Schedule } from "./schedule.ts";
import { doubtOfStability, stallError } from "./stalls.ts";
import { Watch } from "./watch.ts";

interface NonlinearSolution extends Solution {
  readonly end: EndState;
}

/** The share of the time gone by for which a doubt of stability is put to the test. */
const TRIAL_SHARE = 0.05;
/** A frame holds three vectors of eight bytes an unknown. */
const FRAME_BYTES_PER_UNKNOWN = 24;

export async function solveNonlinear(
  dofs: Dofs,
  steps: NonlinearStep[],
  runtime: Runtime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution[]> {
  for (const step of steps) checkSupported(dofs.model, step);
  const solutions: Solution[] = [];
  for (const step of steps) {
    const start = (earlier.get(step.after ?? "") as NonlinearSolution | undefined)?.end;
    solutions.push(await solveStep(dofs, step, start, runtime));
  }
  return solutions;
}

async function solveStep(
  dofs: Dofs,
  step: NonlinearStep,
  earlier: EndState | undefined,
  runtime: Runtime,
): Promise<NonlinearSolution> {
  const where = `step ${quote(step.name)}`;
  requireMemory(`Storing the frames of ${where}`, (step.frames + 1) * FRAME_BYTES_PER_UNKNOWN * dofs.size);
  const rows = constraintRows(dofs, step);
  const reduction = new Reduction(dofs, rows);
  const schedule = new Schedule(reduction, step, earlier);
  checkHeld(dofs, rows, step);
  const isFinite = step.kinematics === "finite";
  const equilibrium = await Equilibrium.create(reduction, schedule, { isFinite, earlier }, runtime);
  try {
    const path = new Path(equilibrium, schedule.start);
    const { frames, recordedFrames } = await follow(path, equilibrium, schedule, step, runtime);
    const { values, travel } = equilibrium;
    const end = {
      step,
      values: values.slice(),
      travel,
      reactions: equilibrium.reactions(),
      reach: equilibrium.reach(),
    };
    const summary = { dofs: reduction.freeCount, increments: path.increments, iterations: path.iterations };
    return { step, dofs, frames, recordedFrames, summary, end };
  } finally {
    equilibrium.release();
  }
}

/** Follows the path to the end of the step, and keeps its frames. It throws a SolveError if the path ends before. */
async function follow(
  path: Path,
  equilibrium: Equilibrium,
  schedule: Schedule,
  step: NonlinearStep,
  runtime: Runtime,
): Promise<{ frames: Frame[]; recordedFrames: Frame[] }> {
  const frames: Frame[] = [];
  const recordedFrames: Frame[] = [];
  const watch = new Watch(equilibrium, schedule, step);
  const onIncrement = (): void => {
    runtime.progress(`Solving step ${quote(step.name)}: increment ${path.increments}`, Math.max(0, path.time));
    watch.seeIncrement(path.time);
    if (step.records.length > 0 && path.time >= 0) recordedFrames.push(frameOf(equilibrium, path.time));
  };
  const advanceTo = stableAdvance(path, equilibrium, step, runtime, watch, onIncrement);
  onIncrement();
  for (const { time, isFrame } of schedule.stops()) {
    await advanceTo(time);
    if (!isFrame) continue;
    frames.push(recordedFrames.at(-1) ?? frameOf(equilibrium, time));
    watch.see(frames[frames.length - 1]);
  }
  (await watch.warnings()).forEach(runtime.warn);
  return { frames, recordedFrames };
}

/**
 * Gives a function that takes the path on to a time, or throws.
 *
 * Under loads that have a potential, a state is stable just if the symmetric tangent is definite. Other loads may keep
 * the whole tangent regular beyond that, and statics then cannot tell. So the path is tried a little further. If the
 * whole tangent gives way there too, the step stops. If it does not, the step goes on with a warning.
 */
function stableAdvance(
  path: Path,
  equilibrium: Equilibrium,
  step: NonlinearStep,
  { warn }: Runtime,
  watch: Watch,
  onIncrement: () => void,
): (time: number) => Promise<void> {
  let trial: { end: number; warning: string } | undefined;
  return async (time) => {
    while (path.time < time) {
      const isOnTrial = trial !== undefined && path.time < trial.end;
      const stall = await path.advanceTo(isOnTrial ? Math.min(time, trial!.end) : time, onIncrement);
      if (isOnTrial && path.time === trial!.end) warn(trial!.warning);
      if (!stall) continue;
      if (stall !== "unstable" || trial || path.time === path.start) {
        const coarseness = watch.coarsenessNow();
        if (coarseness) warn(coarseness);
        throw stallError(stall, equilibrium, step, path.time);
      }
      const end = Math.min(step.duration, path.time + TRIAL_SHARE * (path.time - path.start));
      trial = { end, warning: doubtOfStability(equilibrium, step, path.time) };
      equilibrium.doubtStability(end);
    }
  };
}
