// What sets the kinds of step apart. Code outside a procedure asks this table, and never compares a step's kind.
import type { Physics } from "../elements/physics.ts";
import type { ElementType } from "../elements/types.ts";
import type { Step, StepForm, StepKind } from "./conditions.ts";
import { formOf } from "./step_form.ts";

/** The part that a condition plays in a step. A `temperature` is one that is given to a structure. */
export type Role = "constraint" | "load" | "initial" | "wall" | "contact" | "gap" | "temperature" | "bolt";

export interface StepTraits {
  /** The equations that the step solves. They decide which elements and conditions it takes. */
  readonly physics: readonly Physics[];
  /** What tells the step's frames apart. A step with no axis has one frame. */
  readonly axis: "none" | "time" | "mode";
  /** True where a mode is known by the factor on the loads at which it buckles, and not by a frequency. */
  readonly hasLoadFactors?: boolean;
  /** The roles of the conditions that can act in the step. */
  readonly takes: readonly Role[];
  /** The roles of those that act in it only if they name it, or all steps. */
  readonly takesIfNamed?: readonly Role[];
  /** Whether mass resists acceleration. Without inertia, the loads and the reactions balance. */
  readonly hasInertia: boolean;
  /** Whether the answer is proportional to its cause, so that only the elastic part of a material counts. */
  readonly isLinear: boolean;
  /** True where its time only counts the share of the way that it has gone, and so has no unit. */
  readonly hasPseudoTime?: boolean;
}

export const STEP_KINDS: Record<StepForm, StepTraits> = {
  static: {
    physics: ["structure"],
    axis: "none",
    takes: ["constraint", "load", "temperature", "bolt"],
    hasInertia: false,
    isLinear: true,
  },
  modal: {
    physics: ["structure"],
    axis: "mode",
    takes: ["constraint"],
    takesIfNamed: ["temperature"],
    hasInertia: true,
    isLinear: true,
  },
  explicit: {
    physics: ["structure"],
    axis: "time",
    takes: ["constraint", "load", "initial", "wall", "contact"],
    hasInertia: true,
    isLinear: false,
  },
  heat: {
    physics: ["heat"],
    axis: "none",
    takes: ["constraint", "load"],
    hasInertia: false,
    isLinear: true,
  },
  "transient heat": {
    physics: ["heat"],
    axis: "time",
    takes: ["constraint", "load", "initial"],
    hasInertia: false,
    isLinear: false,
  },
  nonlinear: {
    physics: ["structure"],
    axis: "time",
    takes: ["constraint", "load", "temperature", "contact", "gap", "bolt"],
    hasInertia: false,
    isLinear: false,
    hasPseudoTime: true,
  },
  buckling: {
    physics: ["structure"],
    axis: "mode",
    hasLoadFactors: true,
    takes: ["constraint", "load", "temperature"],
    hasInertia: false,
    isLinear: true,
  },
};

export function traitsOf(step: { readonly kind: StepKind; readonly duration?: number }): StepTraits {
  return STEP_KINDS[formOf(step)];
}

export function solves(step: { readonly kind: StepKind }, physics: Physics): boolean {
  return traitsOf(step).physics.includes(physics);
}

/** The forms of step whose traits pass a test, in the order of the table. */
export function formsWhere(test: (traits: StepTraits) => boolean): StepForm[] {
  return (Object.keys(STEP_KINDS) as StepForm[]).filter((form) => test(STEP_KINDS[form]));
}

/** A step without a time axis reads an amplitude at this time, as a deck's static step does. */
export const STATIC_TIME = 1;

/** The time at which a step's conditions have their final values. */
export function endTimeOf(step: Step): number {
  return step.duration ?? STATIC_TIME;
}

/** Whether a step's modes depend on a stress. */
export function hasStressedModes(step: Step): boolean {
  const { axis, hasLoadFactors = false } = traitsOf(step);
  return hasLoadFactors || axis === "mode" && step.needs?.length === 1;
}

/** Whether a step has one level of its loads, and no time. */
export function isSteady(traits: StepTraits): boolean {
  return traits.axis === "none" || traits.hasLoadFactors === true;
}

export function takesType({ physics }: StepTraits, { family }: ElementType): boolean {
  return physics.some((own) => family.formulations[own]);
}
