// What is wrong or doubtful in the way that a model's bolts are tightened.
import { InputError } from "../base/errors.ts";
import { plural, quote } from "../base/text.ts";
import { type Bolt, boltsOf } from "../model/bolts/bolt.ts";
import { sidesOf } from "../model/bolts/sides.ts";
import { chainBackFrom, stepBefore, takesBolts, tighteningsIn } from "../model/bolts/tightening.ts";
import { actingIn, type Condition, describeCondition, type Step } from "../model/conditions.ts";
import type { Model } from "../model/model.ts";
import { solves, traitsOf } from "../model/step_kinds.ts";

export function checkBolts(model: Model): void {
  for (const step of model.tightenings.length > 0 ? model.steps.values() : []) {
    const tightenings = tighteningsIn(model, step);
    for (const [k, own] of tightenings.entries()) {
      const other = tightenings.slice(0, k).find(({ bolt }) => bolt === own.bolt);
      if (!other) continue;
      throw new InputError(
        `In step ${quote(step.name)} this bolt is already tightened by ${
          describeCondition(other)
        }. Give each a "step" of its own.`,
        own.origin,
      );
    }
  }
}

export function boltWarnings(model: Model, step: Step): string[] {
  if (model.bolts.size === 0 || !solves(step, "structure")) return [];
  return [...leftSlack(model, step), ...loadedWhileTightened(model, step), ...sharedOut(model, step)];
}

/** A plane through the instances of one product cuts them all. */
function sharedOut(model: Model, step: Step): string[] {
  return tighteningsIn(model, step).filter(({ force }) => force).flatMap(({ name, bolt }) => {
    const { pieces } = sidesOf(model.mesh, bolt);
    if (pieces === 1) return [];
    return `The cut of the bolt ${quote(name!)} has ${pieces} separate pieces, which share its force in step ${
      quote(step.name)
    }. ` +
      `If they are ${pieces} bolts, give each its own load.bolt.`;
  }).slice(0, 1);
}

/** A length passes only between steps of one kind. Nobody expects a preload in modes that name none. */
function leftSlack(model: Model, step: Step): string[] {
  const { axis, hasLoadFactors } = traitsOf(step);
  if (axis === "mode" && (!hasLoadFactors || step.needs?.length)) return [];
  const tightenedIn = (steps: Step[]): Set<Bolt> =>
    new Set(steps.flatMap((own) => tighteningsIn(model, own)).map(({ bolt }) => bolt));
  const firstOf = (own: Step): Step => chainBackFrom(model, own).at(-1)!;
  const alike = model.steps.values().filter(({ kind }) => kind === step.kind);
  const tightened = tightenedIn(alike.filter((own) => firstOf(own) === firstOf(step)));
  const slack = boltsOf(model).filter((bolt) => !tightened.has(bolt));
  if (slack.length === 0) return [];
  const remedy = tightenedIn(alike).has(slack[0])
    ? `To keep the length from the step that tightens it, name that one in "after".`
    : takesBolts(step)
    ? `Tighten it in a ${step.kind} step too, since a length does not pass from one kind of step to another.`
    : hasLoadFactors
    ? `Name the static step that tightens it in "preload".`
    : "Only static and nonlinear steps tighten bolts.";
  const others = slack.length > 1 ? ` and ${plural(slack.length - 1, "other")}` : "";
  return [
    `The ${step.kind} step ${quote(step.name)} has no preload in the bolt ${quote(slack[0].name)}${others}. ${remedy}`,
  ];
}

/** A load in the step that tightens was probably meant to add to the preload, unless it stays on in a later step, as a weight does. */
function loadedWhileTightened(model: Model, step: Step): string[] {
  const own = tighteningsIn(model, step).find(({ steps, force }) => steps === undefined && force);
  if (!own) return [];
  const loadsIn = (some: Step): Condition[] => [...actingIn(model.loads, some), ...actingIn(model.temperatures, some)];
  const lasting = new Set(model.steps.values().filter((later) => stepBefore(model, later) === step).flatMap(loadsIn));
  const load = loadsIn(step).find((condition) => !lasting.has(condition));
  if (!load) return [];
  return [
    `The step ${quote(step.name)} tightens the bolt ${quote(own.name!)} while ${
      describeCondition(load)
    } acts, so the bolt has ` +
    `just its given force. To see what that load adds, put it in a later step. If this is meant, give load.bolt its "step".`,
  ];
}
