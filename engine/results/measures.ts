// What a result field can measure.
import type { UnitSystem } from "../script/units.ts";

export interface MeasureKind {
  /** Its powers of mass, of length and of temperature. */
  readonly powers: readonly [number, number, number?];
  /** True where its zero is a convention of the scale, so that only differences have a size. */
  readonly hasOffset?: boolean;
  /** Its power of the solution's amplitude. That matters for a mode, whose amplitude depends on the units. */
  readonly degree?: number;
  /** Gives its unit. In a model that has no system of units, most units are empty. */
  unit(system?: UnitSystem): string;
}

function inSystem(unit: (labels: UnitSystem["labels"]) => string): MeasureKind["unit"] {
  return (system) => system ? unit(system.labels) : "";
}

export const FIELD_MEASURES = {
  displacement: { powers: [0, 1], degree: 1, unit: inSystem(({ length }) => length) },
  rotation: { powers: [0, 0], degree: 1, unit: () => "rad" },
  velocity: { powers: [0, 1], degree: 1, unit: inSystem(({ length }) => `${length}/s`) },
  acceleration: { powers: [0, 1], degree: 1, unit: inSystem(({ length }) => `${length}/s²`) },
  momentum: { powers: [1, 1], degree: 1, unit: inSystem(({ force }) => `${force}·s`) },
  strain: { powers: [0, 0], degree: 1, unit: () => "" },
  stress: { powers: [1, -1], degree: 1, unit: inSystem(({ stress }) => stress) },
  force: { powers: [1, 1], degree: 1, unit: inSystem(({ force }) => force) },
  moment: { powers: [1, 2], degree: 1, unit: inSystem(({ force, length }) => `${force}·${length}`) },
  forcePerLength: { powers: [1, 0], degree: 1, unit: inSystem(({ force, length }) => `${force}/${length}`) },
  momentPerLength: { powers: [1, 1], degree: 1, unit: inSystem(({ force, length }) => `${force}·${length}/${length}`) },
  energy: { powers: [1, 2], degree: 2, unit: inSystem(({ energy }) => energy) },
  temperature: { powers: [0, 0, 1], hasOffset: true, unit: (system) => system?.temperature.label ?? "" },
  heatFlux: { powers: [1, 0], unit: inSystem(({ heatFlux }) => heatFlux) },
  power: { powers: [1, 2], unit: inSystem(({ power }) => power) },
} satisfies Record<string, MeasureKind>;

export type FieldMeasure = keyof typeof FIELD_MEASURES;

export function hasOffset(measure: FieldMeasure): boolean {
  return (FIELD_MEASURES[measure] as MeasureKind).hasOffset === true;
}
