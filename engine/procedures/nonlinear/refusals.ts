// What a nonlinear step cannot solve is refused by name, and never linearised or left out.
import { InputError, type Origin } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { familyOf, materialsIn } from "../../elements/families.ts";
import { isDirectional } from "../../materials/property.ts";
import { actingIn, actsIn, describeCondition, type Load } from "../../model/conditions.ts";
import { couplingsOf, tiesAmong } from "../../model/constraint_kinds.ts";
import { loadTraitsOf, placesOf, spinOf } from "../../model/load_kinds.ts";
import type { Model } from "../../model/model.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { checkTurningBeams, checkYieldingProfiles } from "../../system/beams/checks.ts";
import { beamsUnder } from "../../system/beams/loads.ts";
import { checkRecords } from "../checks.ts";
import { hasOwnTiming } from "./schedule.ts";

export function checkSupported(model: Model, step: NonlinearStep): void {
  const refuse = (what: string, remedy: string, origin?: Origin): never => {
    throw new InputError(`The nonlinear step ${quote(step.name)} does not support ${what}. ${remedy}`, origin);
  };
  for (const { name, plastic, rubber, moduli, expansion } of materialsIn(model.sections)) {
    if (plastic && moduli) {
      refuse(`yielding in a material with directions, such as ${quote(name)}`, `Give it one "E" and one "nu".`);
    }
    if (rubber && isDirectional(expansion)) {
      refuse(`a rubber whose expansion has directions, such as ${quote(name)}`, "Give it one coefficient.");
    }
  }
  const earlier = step.after === undefined ? step : model.steps.get(step.after);
  for (const coupling of couplingsOf(model.constraints)) {
    if (actsIn(coupling, step) === actsIn(coupling, earlier)) continue;
    refuse(
      `a coupling that acts in only one of it and the step before, such as ${describeCondition(coupling)}`,
      "Let it act in both, and hold or free its reference node instead.",
      coupling.origin,
    );
  }
  for (const tie of tiesAmong(model.constraints)) {
    if (actsIn(tie, step) === actsIn(tie, earlier)) continue;
    refuse(
      `a tie that acts in only one of it and the step before, such as ${describeCondition(tie)}`,
      "Let it act in both.",
      tie.origin,
    );
  }
  const timed = step.control === "arcLength" ? model.conditionsIn(step).find(hasOwnTiming) : undefined;
  if (timed) {
    refuse(
      `an amplitude or a formula of the time under arc-length control, as in ${describeCondition(timed)}`,
      `Apply that in an earlier step, and name it in "after".`,
      timed.origin,
    );
  }
  const named = `The nonlinear step ${quote(step.name)}`;
  checkYieldingProfiles(model, named);
  if (step.kinematics === "finite") checkTurningBeams(model, actingIn(model.loads, step), named);
  for (const load of step.kinematics === "finite" ? actingIn(model.loads, step) : []) {
    if (spinOf(load) && spinsRotaryInertia(model, load)) {
      refuse(
        "load.centrifugal on beams or on a point mass's inertia with finite kinematics, since their moments would change as they turn",
        `Give it an "on" that leaves them out, and write their force as a load.body.`,
        load.origin,
      );
    }
    if (loadTraitsOf(load).isFromLinearTheory) {
      refuse(
        `${load.command} with finite kinematics, since its force is that of linear theory`,
        "Use step.static.",
        load.origin,
      );
    }
  }
  checkRecords(step);
}

/** Names the parts of materials that a step leaves out. */
export function materialWarnings({ sections }: Model, { name: step, kinematics }: NonlinearStep): string[] {
  const ofBeams = new Set(sections.filter((section) => familyOf(section).hasAxis).map(({ material }) => material.name));
  return materialsIn(sections).flatMap(({ name, plastic, rubber }) => [
    ...plastic?.kind === "johnsonCook" && (plastic.C > 0 || plastic.softening)
      ? [
        `The step ${quote(step)} is static, so it uses the yield stress of ${
          quote(name)
        } at the reference rate and the room temperature.`,
      ]
      : [],
    ...rubber && (kinematics === "small" || ofBeams.has(name))
      ? [
        `The step ${quote(step)} uses only the first slope of the rubber ${quote(name)}, ${
          kinematics === "small" ? "since it has small kinematics" : "where beams are made of it"
        }.`,
      ]
      : [],
  ]);
}

function spinsRotaryInertia(model: Model, load: Load): boolean {
  return beamsUnder(model, load).length > 0 || !placesOf(load) && model.pointMasses.some(({ inertia }) => inertia);
}
