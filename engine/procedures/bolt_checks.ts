// What is wrong or doubtful in the way that a model's bolts are tightened.
import { InputError } from "../base/errors.ts";
import { plural, quote } from "../base/text.ts";
import { boltsOf } from "../model/bolts/bolt.ts";
import { stepBefore, takesBolts, tighteningsIn } from "../model/bolts/tightening.ts";
import { actingIn, describeCondition, type Step } from "../model/conditions.ts";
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
  return [...leftSlack(model, step), ...loadedWhileTightened(model, step)];
}

/** A length passes only between steps of one kind. Nobody expects a preload in modes that name none. */
function leftSlack(model: Model, step: Step): string[] {
  const { axis, hasLoadFactors } = traitsOf(step);
  if (axis === "mode" && (!hasLoadFactors || step.needs?.length)) return [];
  const tightened = new Set(
    model.steps.values().filter(({ kind }) => kind === step.kind).flatMap((own) => tighteningsIn(model, own))
      .map(({ bolt }) => bolt),
  );
  const slack = boltsOf(model).filter((bolt) => !tightened.has(bolt));
  if (slack.length === 0) return [];
  const remedy = takesBolts(step)
    ? `Tighten it in a ${step.kind} step too, since a length does not pass from one kind of step to another.`
    : hasLoadFactors
    ? `Name the static step that tightens it in "preload".`
    : "Only static and nonlinear steps tighten bolts.";
  const others = slack.length > 1 ? ` and ${plural(slack.length - 1, "other")}` : "";
  return [
    `The ${step.kind} step ${quote(step.name)} has no preload in the bolt ${quote(slack[0].name)}${others}. ${remedy}`,
  ];
}

/** A model with one step that both tightens and loads was probably meant to show what the load adds. */
function loadedWhileTightened(model: Model, step: Step): string[] {
  const own = tighteningsIn(model, step).find(({ steps, force }) => steps === undefined && force);
  const [load] = [...actingIn(model.loads, step), ...actingIn(model.temperatures, step)];
  if (!own || !load || model.steps.values().some((later) => stepBefore(model, later) === step)) return [];
  return [
    `The step ${quote(step.name)} tightens the bolt ${quote(own.name!)} while ${
      describeCondition(load)
    } acts, so the bolt has ` +
    `just its given force. To see what that load adds, put it in a later step. If this is meant, give load.bolt its "step".`,
  ];
}
