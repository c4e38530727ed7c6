import type { StepKind } from "../../model/conditions.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import type { Card, CardGroup } from "./card.ts";

/** When a step runs, in total time. */
export interface Period {
  readonly start: number;
  readonly duration: number;
}

export interface DeckStep extends CardGroup, Period {
  readonly name: string;
  /**
   * The card that says what the step does, and the kind of step that it makes. Left out where it has none.
   * Its `duration` tells a transient heat step from a steady one.
   */
  readonly procedure?: { readonly card: Card; readonly kind: StepKind; readonly duration?: number };
  /** The last earlier step that took time, and so may have moved the model. */
  readonly base?: DeckStep;
  /** The static step whose stress stiffens or softens the modes of this one. */
  readonly preload?: DeckStep;
  /** The last earlier step that followed a path. It leaves the model deformed or yielded. */
  readonly continued?: DeckStep;
  readonly previous?: DeckStep;
  /** The first step that moved the model, if that was an earlier one. The model's own boundaries count as given there. */
  readonly opening?: DeckStep;
  /** In Abaqus: it has only its own loads, and nothing of it carries on. */
  readonly isPerturbation: boolean;
  /** An earlier step has moved the model. */
  readonly hasHistory: boolean;
  /** The NLGEOM of this step, or else of the last one that gave it. */
  readonly nlgeom?: boolean;
  /** Its deformations are finite. */
  readonly isFinite: boolean;
  /** It is static and nonlinear, so that the way to its end matters. */
  readonly isOnPath: boolean;
}

type WithProcedure = { readonly procedure?: { readonly kind: StepKind } } | undefined;

/** Whether a step finds shapes of no particular size. It takes no time, and leaves the model where it was. */
export function findsModes(step: WithProcedure): boolean {
  return step?.procedure !== undefined && traitsOf(step.procedure).axis === "mode";
}

/** Whether a step finds the factors on its loads at which the model buckles. */
export function buckles(step: WithProcedure): boolean {
  return step?.procedure !== undefined && traitsOf(step.procedure).hasLoadFactors === true;
}

/** Whether a step finds natural frequencies, and so takes no loads. */
export function vibrates(step: WithProcedure): boolean {
  return findsModes(step) && !buckles(step);
}

/** Whether a step follows a motion in time, so that velocities and the whole course of a load matter. */
export function followsMotion(step: WithProcedure): boolean {
  if (!step?.procedure) return false;
  const { axis, hasInertia } = traitsOf(step.procedure);
  return axis === "time" && hasInertia;
}

/** Whether a step finds its own load factors, under the control of the arc length. */
export function followsArc(step: DeckStep | undefined): boolean {
  return step?.procedure?.card.has("RIKS") === true;
}

/** The heat step from whose temperatures a step starts. There is none if a *TEMPERATURE has changed them since. */
export function heatStepBefore({ previous }: DeckStep): DeckStep | undefined {
  const changes = (card: Card): boolean =>
    card.is("TEMPERATURE") && (card.word("OP") === "NEW" || [...card.rows()].some((row) => row.length > 0));
  for (let step = previous; step && !step.cards.some(changes); step = step.previous) {
    if (step.procedure && solves(step.procedure, "heat")) return step;
  }
  return undefined;
}
