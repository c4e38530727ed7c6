import type { StepKind } from "../model/conditions.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { FIELD_MEASURES, type FieldMeasure } from "../results/measures.ts";
import { findQuantity } from "../results/quantities.ts";
import type { UnitSystem } from "../script/units.ts";

/** Labels for what results measure. With no system of units they are empty, but for that of rotation. */
export type UnitLabels = Record<FieldMeasure | "length" | "mass" | "volume" | "time" | "frequency", string>;

export function unitLabels(system: UnitSystem | undefined): UnitLabels {
  const { length = "", mass = "" } = system?.labels ?? {};
  const known = (label: string): string => system ? label : "";
  const ofFields = Object.entries(FIELD_MEASURES).map(([name, { unit }]) => [name, unit(system)]);
  return {
    ...Object.fromEntries(ofFields) as Record<FieldMeasure, string>,
    length,
    mass,
    volume: known(`${length}³`),
    time: known("s"),
    frequency: known("Hz"),
  };
}

/** The labels for the results of one step, whose time may have no unit. */
export function labelsOfStep(step: { readonly kind: StepKind }, labels: UnitLabels): UnitLabels {
  return traitsOf(step).hasPseudoTime ? { ...labels, time: "" } : labels;
}

/** What the keys of a row measure, where they are no result fields. */
const OTHER_KEYS = new Map<string, keyof UnitLabels>([["position", "length"], ["frequency", "frequency"]]);

/** The unit of a quantity, or of another key of a row of results. It is empty where there is none. */
export function unitOf(name: string, labels: UnitLabels): string {
  const measure = findQuantity(name)?.field.measure ?? OTHER_KEYS.get(name);
  return measure === undefined ? "" : labels[measure];
}

/** As in "12 mm", or "12" with no unit. */
export function withUnit(text: string, unit: string): string {
  return unit ? `${text} ${unit}` : text;
}

/** The name, in a table or a grid, of the number by which a step's modes are known. */
export function modeKeyOf(step: { readonly kind: StepKind }): "factor" | "frequency" {
  return traitsOf(step).hasLoadFactors ? "factor" : "frequency";
}
