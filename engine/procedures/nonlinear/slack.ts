// A membrane without stress has no stiffness across itself, so no tangent shows the way from its rest. The first increment is
// found with a false tension in the tangent, which fades as the true one grows. It is in no force, so it leaves no trace.
import { addScaled } from "../../linalg/vectors.ts";
import { Attempt } from "../../system/newton/iteration.ts";
import type { Course } from "./course.ts";
import type { Equilibrium } from "./equilibrium.ts";
import { type FalseTension, FIRST_STRAIN } from "./false_tension.ts";

/** The factor by which the false tension falls at each iteration. */
const FADING = 1 / 3;
/** Newton's method takes over once a correction is this share of the motion, and shrinking. */
const SETTLED = 1e-3;
const ROUNDING = 1e-14;
const MAX_ITERATIONS = 60;
/** The first increment goes this share of the way to the first frame, and each further try that share of the last. */
const FIRST_SHARE = 1 / 16;
const MAX_TRIES = 4;

/** Where a path is, and what it has taken to get there. */
interface Progress {
  time: number;
  increments: number;
  iterations: number;
}

/**
 * Takes a path whose membranes are still slack to a stable equilibrium, a part of the way to the time `end`, whose motion is
 * one that `allows`. It does nothing where nothing acts yet. If it finds none, it stays at rest and says why.
 */
export async function tauten(
  { equilibrium, attempted }: Course,
  path: Progress,
  end: number,
  allows: (motion: Float64Array) => boolean = () => true,
): Promise<string | undefined> {
  const { falseTension: tension } = equilibrium;
  const start = path.time;
  if (!tension?.strain) return undefined;
  if (!equilibrium.loading.heating && equilibrium.sizeOf(await equilibrium.prediction(start, end)) === 0) {
    return undefined;
  }
  for (let tries = 0, share = FIRST_SHARE; tries < MAX_TRIES; tries++, share *= FIRST_SHARE) {
    const time = start + share * (end - start);
    const undo = equilibrium.checkpoint();
    const residuals: number[] = [];
    const isFound = await settle(equilibrium, tension, start, time, residuals) && allows(equilibrium.travel);
    path.iterations += residuals.length;
    attempted(time, residuals, isFound ? undefined : "lost");
    if (isFound) {
      equilibrium.accept(path.time = time);
      path.increments++;
      return undefined;
    }
    undo();
  }
  tension.strain = FIRST_STRAIN;
  await equilibrium.linearise(start);
  return `its loads do not pull the membranes taut, and a slack or wrinkled one has no stiffness. ` +
    `Stretch every part of them, hold them across themselves, or use section.shell.`;
}

/** Levenberg's and Marquardt's method: the tension grows again wherever the tangent is not definite. */
async function settle(
  equilibrium: Equilibrium,
  tension: FalseTension,
  start: number,
  time: number,
  residuals: number[],
): Promise<boolean> {
  tension.strain = FIRST_STRAIN;
  await equilibrium.linearise(start);
  const motion = await equilibrium.prediction(start, time);
  equilibrium.move(motion);
  for (let lastSize = 0; residuals.length < MAX_ITERATIONS;) {
    const trouble = await equilibrium.linearise(time);
    residuals.push(trouble ? NaN : equilibrium.residual());
    if (trouble === "impossible") return false;
    if (trouble || equilibrium.unstableCount() > 0) {
      tension.strain /= FADING * FADING;
      continue;
    }
    const correction = await equilibrium.correction();
    const size = equilibrium.sizeOf(correction);
    addScaled(motion, 1, correction);
    equilibrium.move(correction);
    // A membrane that is only stretched or cooled may need no correction at all.
    const isStill = size <= ROUNDING * equilibrium.sizes.lever;
    if (isStill || size <= FADING * lastSize && size <= SETTLED * equilibrium.sizeOf(motion)) {
      const { strain } = tension;
      const undo = equilibrium.checkpoint();
      const attempt = new Attempt(equilibrium, correction, time);
      tension.strain = 0;
      const isFound = !await attempt.run() && equilibrium.unstableCount() === 0;
      residuals.push(...attempt.residuals);
      if (isFound) return true;
      undo();
      tension.strain = strain;
    }
    tension.strain *= FADING;
    lastSize = size;
  }
  return false;
}
