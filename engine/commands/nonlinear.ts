import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { norm } from "../base/vec3.ts";
import type { Step } from "../model/conditions.ts";
import type { NonlinearStep } from "../model/nonlinear_step.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { WALL_SOURCES } from "../procedures/frame.ts";
import { isOfContact, type Quantity } from "../results/quantities.ts";
import {
  described,
  integer,
  list,
  mapped,
  name,
  object,
  oneOf,
  optional,
  positive,
  real,
  vector,
} from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { DEFAULT_FRAMES, frames, MAX_FRAMES, recordRequests, records } from "./records.ts";
import { pick, selector } from "./selector.ts";
import { addStep } from "./steps.ts";

/** What a static body has to record. */
const RECORDED_SOURCES = ["displacement", "rotation", "reaction", "state", ...WALL_SOURCES];
const RECORDED_TOTALS = [
  "strainEnergy",
  "plasticEnergy",
  "hourglassEnergy",
  "externalEnergy",
  "loadFactor",
  "boltForce",
];

function isRecorded({ name, field: { source } }: Quantity): boolean {
  return RECORDED_SOURCES.includes(source) || isOfContact(source) || RECORDED_TOTALS.includes(name);
}

const times = mapped(list(positive(), 1, MAX_FRAMES), (given) => {
  if (given.every((time, k) => time <= 1 && !(time <= given[k - 1]))) return given.at(-1) === 1 ? given : [...given, 1];
  throw new InputError("The times must ascend, and the step ends at 1. Give each as a share of the step.");
});

export const nonlinearStep = command({
  name: "step.nonlinear",
  summary: "Adds a static step that follows large deflections, yielding, rubber, contact and collapse.",
  details:
    "Its conditions ramp over a time from 0 to 1, in increments that it picks itself. Under load control it stops " +
    "with an error at a limit load or where it buckles. See [nonlinear statics](nonlinear.md).",
  params: {
    name,
    kinematics: optional(
      oneOf(["finite", "small"]),
      "By default `finite`. With `small` only yielding and contact are nonlinear.",
    ),
    after: optional(name, "The nonlinear step from whose end it starts. By default it starts from rest."),
    frames,
    times: optional(times, "In place of `frames`: the times at which results are stored, besides 0 and 1."),
    record: records(isRecorded, "the plain mean over these nodes; for reactions"),
    control: optional(
      oneOf(["load", "arcLength"]),
      "By default `load`. With `arcLength` the loads may fall, so that it follows a snap. It ends when they are whole.",
    ),
    until: optional(
      object({ on: selector, displacement: vector("length") }),
      "Under `arcLength`: it also ends when the mean displacement of these nodes along this vector reaches its length.",
    ),
    imperfection: optional(
      object({
        step: described(name, "A buckling or a modal step."),
        mode: integer(),
        size: described(real("length"), "The largest displacement. A negative one turns the shape round."),
      }),
      "The model starts free of stress in the shape of a mode. The steps after this one keep that shape.",
    ),
  },
  run(context: Context, { name, kinematics = "finite", record = [], until, ...rest }): void {
    const { steps } = context.model;
    const { after, times, imperfection } = rest;
    if (times && rest.frames) throw new InputError(`Give either "frames" or "times".`);
    const step: NonlinearStep = {
      ...rest,
      kind: "nonlinear",
      name,
      after: after && steps.get(after).name,
      imperfection: imperfection && { ...imperfection, step: steps.get(imperfection.step).name },
      needs: [after, imperfection?.step].flatMap((named) => named === undefined ? [] : steps.get(named).name),
      duration: 1,
      frames: times?.length ?? rest.frames ?? DEFAULT_FRAMES,
      kinematics,
      records: recordRequests(context, record),
      until: until && { nodes: () => pick(context, until.on, "nodes"), displacement: until.displacement },
    };
    checkControl(step);
    if (after !== undefined) checkFollows(step, steps.get(after));
    if (imperfection) checkImperfection(step, steps.get(imperfection.step));
    addStep(context, step);
  },
});

function checkControl({ control, until, times }: NonlinearStep): void {
  if (until && control !== "arcLength") {
    throw new InputError(`"until" needs "control": "arcLength". Add that, or prescribe the displacement itself.`);
  }
  if (until && norm(until.displacement) === 0) {
    throw new InputError(
      `The "displacement" of "until" is zero, which has no direction. Give the one at which to stop.`,
    );
  }
  if (times && control === "arcLength") {
    throw new InputError(
      `Under "arcLength" the time only counts the way along the path. Give "frames" in place of "times".`,
    );
  }
}

function checkImperfection({ after }: NonlinearStep, source: Step): void {
  if (after !== undefined) {
    throw new InputError(
      `A step that continues another keeps its shape. Give the "imperfection" to the first of them.`,
    );
  }
  if (traitsOf(source).axis === "mode") return;
  throw new InputError(`The ${source.kind} step ${quote(source.name)} has no modes. Name a buckling or a modal step.`);
}

/** A step continues only from a state that is an equilibrium of its own equations. */
function checkFollows(step: NonlinearStep, earlier: Step): void {
  if (earlier.kind !== step.kind) {
    throw new InputError(
      `A nonlinear step cannot continue the ${earlier.kind} step ${quote(earlier.name)}. Make that a step.nonlinear.`,
    );
  }
  if (earlier.kinematics === step.kinematics) return;
  throw new InputError(
    `The step ${quote(earlier.name)} has ${earlier.kinematics} kinematics, so a step after it needs them too. ` +
      `Give both the same "kinematics".`,
  );
}
