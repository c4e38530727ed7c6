import { InputError } from "../base/errors.ts";
import { quote, suggest } from "../base/text.ts";
import type { History } from "../model/dynamics.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Solution } from "../procedures/solution.ts";
import {
  described,
  direction,
  name,
  nonNegative,
  object,
  oneOf,
  optional,
  point,
  positive,
  vectorField,
} from "../script/params.ts";
import { type AsOutput, command, type Context } from "./command.ts";
import { condition, step } from "./condition.ts";
import { MOMENT, solutionOf } from "./moment.ts";
import { DEFAULT_FRAMES, frames, isOfHeat, recordRequests, records } from "./records.ts";
import { pick, selector } from "./selector.ts";
import { addStep } from "./steps.ts";

const DEFAULT_SCALE = 0.9;
const DEFAULT_VISCOSITY = { linear: 0.06, quadratic: 1.2 };

const explicitStep = command({
  name: "step.explicit",
  summary: "Adds a dynamic step, integrated by central differences.",
  details: "It picks its own stable increment. See [explicit dynamics](explicit.md).",
  params: {
    name,
    duration: positive("time"),
    kinematics: optional(oneOf(["finite", "small"]), "By default `finite`, which beams lack."),
    frames,
    record: records(
      (quantity) => !isOfHeat(quantity) && !["loadFactor", "boltForce"].includes(quantity.name),
      "the mean over these nodes by mass; for reactions and momentum",
    ),
    bulkViscosity: optional(
      object({
        linear: optional(nonNegative(), `By default ${DEFAULT_VISCOSITY.linear}.`),
        quadratic: optional(nonNegative(), `By default ${DEFAULT_VISCOSITY.quadratic}.`),
      }),
      "Damps the ringing behind a front, and spreads a shock. There is none unless this is given.",
    ),
    incrementScale: optional(positive(), `The share of the proven stable increment; by default ${DEFAULT_SCALE}.`),
    maxIncrement: optional(positive("time"), "An upper limit on the increment."),
  },
  run(context: Context, { record = [], bulkViscosity, ...given }): void {
    const { kinematics = "finite", frames = DEFAULT_FRAMES, incrementScale = DEFAULT_SCALE } = given;
    const { linear = DEFAULT_VISCOSITY.linear, quadratic = DEFAULT_VISCOSITY.quadratic } = bulkViscosity ?? {};
    addStep(context, {
      ...given,
      kind: "explicit",
      kinematics,
      frames,
      incrementScale,
      records: recordRequests(context, record),
      bulkViscosity: bulkViscosity && { linear, quadratic },
    });
    if (incrementScale > 1) context.warn(`With "incrementScale" above 1 the increment is not sure to be stable.`);
  },
});

const initialVelocity = command({
  name: "initial.velocity",
  summary: "Gives nodes their velocity at the start of a dynamic step.",
  details: "Supports take away what they forbid. Two commands may give a node different components, but not the same.",
  output: "`{nodes}`: the count picked.",
  params: {
    on: selector,
    velocity: vectorField("velocity"),
    angularVelocity: optional(vectorField("angular velocity"), "For those of the nodes that have rotations."),
    step,
  },
  run(context: Context, { on, velocity, angularVelocity, ...timing }): { nodes: number } {
    const nodes = pick(context, on, "nodes");
    const fields = [...velocity, ...angularVelocity ?? []];
    if (fields.some((field) => field.usesTime)) {
      throw new InputError("An initial velocity cannot depend on the time t. For that, use constraint.displacement.");
    }
    const common = condition(context, timing, "initial", fields);
    context.model.initialVelocities.push({ ...common, nodes, velocity, angularVelocity });
    return { nodes: nodes.length };
  },
});

const wall = command({
  name: "contact.wall",
  summary: "Adds a fixed plane that is rigid and frictionless.",
  output: "`{name, nodes}`; `nodes` is the count that `on` picks.",
  params: {
    point,
    normal: described(direction, "It points to the side that the body is on."),
    on: optional(selector, "The nodes that it stops; by default all."),
    name: optional(name, "By default `wall`, then `wall2`, and so on."),
    step,
  },
  run(context: Context, { point, normal, on, name: given, ...timing }): { name: string; nodes?: number } {
    const { walls } = context.model;
    const name = given ?? (walls.size === 0 ? "wall" : `wall${walls.size + 1}`);
    const nodes = on === undefined ? undefined : pick(context, on, "nodes");
    walls.checkFree(name);
    context.model.contacts.checkFree(name);
    walls.define(name, { ...condition(context, timing, "wall"), name, point, normal, nodes });
    return { name, ...nodes && { nodes: nodes.length } };
  },
});

/** By default the last step solved that has what is asked for. */
export function dynamicSolution(
  context: Context,
  step: string | undefined,
  has: (solution: Solution) => unknown,
): Solution {
  const solution = step === undefined && [...context.solutions.values()].findLast(has) || solutionOf(context, step);
  if (traitsOf(solution.step).axis === "time") return solution;
  throw new InputError(
    `The ${solution.step.kind} step ${quote(solution.step.name)} has no time. Name a step that has.`,
  );
}

const history = command({
  name: "solve.history",
  summary: "Gives what a step in time recorded.",
  output: "`{step, field, time, values}`, with a number or a row of numbers for each time.",
  params: {
    name: described(name, "An entry of the step's `record`, or a wall or a contact, for its force."),
    step: MOMENT.step,
  },
  run(context: Context, { name, step }): AsOutput<{ step: string } & History> {
    const find = ({ histories, contacts }: Solution): History | undefined =>
      histories?.get(name) ?? contacts?.get(name)?.force;
    const solution = dynamicSolution(context, step, find);
    const found = find(solution);
    if (found) return { step: solution.step.name, ...found };
    const known = [...solution.histories?.keys() ?? [], ...solution.contacts?.keys() ?? []];
    throw new InputError(`The step ${quote(solution.step.name)} has no record ${quote(name)}. ${suggest(name, known)}`);
  },
});

export const EXPLICIT_COMMANDS = [explicitStep, initialVelocity, wall, history];
