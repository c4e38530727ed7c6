// Warnings about a linear static answer that lies outside linear theory. docs/warnings.md lists them with their thresholds.
import { formatNumber } from "../../base/text.ts";
import { sectionAs } from "../../elements/families.ts";
import type { Model } from "../../model/model.ts";
import { surfaceElements } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { StiffnessSolver } from "../../system/stiffness_solver.ts";
import { lockingWarnings } from "../locking.ts";
import type { LinearAnswer } from "./answer.ts";
import { describePlace } from "./bars.ts";
import { beamStates, type SurveyedBeam } from "./beam_states.ts";
import type { Buckling } from "./buckling.ts";
import { drillingWarnings } from "./drilling.ts";
import { isTooStockyToBuckle } from "./stockiness.ts";
import { Survey } from "./survey.ts";

/** A line that turns by this angle has, in linear theory, grown by 2%. */
const LARGE_ROTATION = 0.2;
/** A clamped plate is stiffened by this share when it deflects by about half its thickness. */
const LARGE_STIFFENING = 0.1;
/** The share of the strain energy, past which the stresses that act through the deflection change it too much. */
const LARGE_WORK = 0.25;
/**
 * A model moves rigidly if its strain energy is under this share of that of its stretch. Its strain is then only
 * rounding.
 */
const RIGID = 1e-10;

interface Effects {
  readonly buckling?: Buckling;
  readonly stiffening?: number;
  /** The work of the stresses through the deflection. It is positive where they stiffen the model. */
  readonly work?: number;
}

/** The warnings about one load case. `where` names it, as in `step "Load"`. */
export async function linearTheoryWarnings(
  reduction: Reduction,
  solver: StiffnessSolver,
  answer: LinearAnswer,
  where: string,
): Promise<string[]> {
  const { dofs } = reduction;
  const beams = beamStates(dofs, answer);
  const survey = new Survey(dofs, answer, beams);
  // Past a large strain, second-order theory has no more to say than the linear one.
  const effects = survey.strain.value > 0 ? {} : await secondOrderEffects(reduction, solver, answer, beams, survey);
  const reasons = reasonsOf(survey, effects);
  const bendings = survey.walls.walls.map(({ element, bendingEnergy }) => ({
    element,
    share: bendingEnergy / Math.max(answer.energy, survey.turningEnergy),
  }));
  const warnings = [
    ...lockingWarnings(dofs.model.mesh, bendings, where),
    ...drillingWarnings(reduction, answer, beams, where),
  ];
  if (effects.buckling) {
    const { factor, element } = effects.buckling;
    warnings.push(
      `The model is past its buckling load in ${where}, so linear theory does not hold: it buckles at about ` +
        `${formatNumber(factor, 2)} times the loads, most of all at ${describePlace(dofs, element)}. Brace it or ` +
        `stiffen it there, or check the loads and their units. A step.buckling gives the factors and their modes.`,
    );
  }
  if (reasons.length > 0) {
    const remedy = `if they are right, stiffen the model${nonlinearAdvice(dofs.model)}`;
    warnings.push(
      `Linear theory does not hold in ${where}: ${reasons.join("; and ")}. Check the loads and units; ${remedy}.`,
    );
  }
  return warnings;
}

/** A nonlinear step takes no surfaces and no trusses. */
function nonlinearAdvice({ mesh, sections }: Model): string {
  const isRefused = mesh.derived(surfaceElements).length > 0 ||
    mesh.derived(beamElements).some((beam) => sectionAs("beam", sections[beam])!.isTruss);
  return isRefused ? "" : ", or use step.nonlinear, which follows large deflections";
}

/** The effects of second order. Each is worked out only where the survey shows that it could matter. */
async function secondOrderEffects(
  reduction: Reduction,
  solver: StiffnessSolver,
  answer: LinearAnswer,
  beams: SurveyedBeam[],
  survey: Survey,
): Promise<Effects> {
  const { turningEnergy, stretchEnergy, work } = survey;
  if (!(Math.max(turningEnergy, answer.energy) > RIGID * stretchEnergy)) return {};
  // What turns may be an idle brace, beside a strut that stays straight.
  const deflects = turningEnergy > RIGID * Math.max(stretchEnergy, answer.energy);
  const mayBuckle = !isTooStockyToBuckle(reduction.dofs.model.mesh, survey, beams);
  const mayStiffen = deflects && 2 * stretchEnergy > LARGE_STIFFENING * turningEnergy;
  const mayWork = deflects && Math.abs(work) > LARGE_WORK / 2 * turningEnergy;
  if (!mayBuckle && !mayStiffen && !mayWork) return {};
  const [{ SecondOrder }, { findBuckling }, { stiffeningOf }] = await Promise.all([
    import("./second_order.ts"),
    import("./buckling.ts"),
    import("./stretching.ts"),
  ]);
  const problem = new SecondOrder(reduction, solver, answer, beams, survey);
  const buckling = mayBuckle ? findBuckling(problem) : undefined;
  if (mayWork && !buckling) problem.sharpen();
  return {
    buckling,
    stiffening: mayStiffen ? stiffeningOf(problem, survey) : 0,
    work: mayWork && !buckling ? problem.ownWork((element) => survey.turns(element)) / turningEnergy : 0,
  };
}

function percent(share: number): string {
  return `${formatNumber(100 * share, 2)}%`;
}

function reasonsOf({ dofs, rotation, strain }: Survey, { stiffening = 0, work = 0 }: Effects): string[] {
  const reasons: string[] = [];
  // A model of springs alone may have no place at all.
  if (rotation.value === 0 && strain.value === 0) return reasons;
  const turning = describePlace(dofs, rotation.element);
  const there = rotation.value > LARGE_ROTATION ? "there" : `round ${turning}`;
  if (strain.value > 0) {
    reasons.push(`${describePlace(dofs, strain.element)} has a large strain, of ${percent(strain.value)}`);
  }
  if (rotation.value > LARGE_ROTATION) {
    reasons.push(`${turning} has a large rotation, of ${formatNumber(rotation.value, 2)} rad`);
  }
  if (stiffening > LARGE_STIFFENING) {
    const by = stiffening < 1 ? `about ${percent(stiffening)}` : `a factor of about ${formatNumber(1 + stiffening, 2)}`;
    reasons.push(
      `the deflection ${there} is large beside the thickness, and would stretch the part as a membrane, which ` +
        `stiffens it by ${by}`,
    );
  }
  if (Math.abs(work) > LARGE_WORK) {
    const effect = work > 0 ? "tension would resist" : "compression would magnify";
    reasons.push(
      `${effect} the deflection ${there}, with work that is ${percent(Math.abs(work))} of the strain energy`,
    );
  }
  return reasons;
}
