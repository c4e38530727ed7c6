// What a number in an output can measure: how it follows the units, and which size its rounding is in proportion to.
import { FIELD_MEASURES, type MeasureKind } from "../results/measures.ts";
import type { Magnitudes } from "./magnitudes.ts";

export interface ReplayScale extends Omit<MeasureKind, "unit"> {
  /** The size of such numbers in a model. Without it, a number is compared by its own size. */
  sizeIn?(magnitudes: Magnitudes): number;
}

export const MEASURES = {
  ...FIELD_MEASURES,
  number: { powers: [0, 0] },
  share: { powers: [0, 0], sizeIn: () => 1 },
  time: { powers: [0, 0], sizeIn: ({ duration }) => duration },
  length: { powers: [0, 1], sizeIn: ({ size }) => size },
  area: { powers: [0, 2] },
  volume: { powers: [0, 3] },
  secondMoment: { powers: [0, 4] },
  mass: { powers: [1, 0], sizeIn: ({ mass }) => mass },
  inertia: { powers: [1, 2], sizeIn: ({ mass, size }) => mass * size * size },
  rootOfMass: { powers: [0.5, 0], sizeIn: ({ mass }) => Math.sqrt(mass) },
  rootOfInertia: { powers: [0.5, 1], sizeIn: ({ mass, size }) => Math.sqrt(mass) * size },
  displacement: { ...FIELD_MEASURES.displacement, sizeIn: ({ motion }) => motion },
  rotation: { ...FIELD_MEASURES.rotation, sizeIn: ({ motion, size }) => motion / size },
  velocity: { ...FIELD_MEASURES.velocity, sizeIn: ({ speed }) => speed },
  acceleration: { ...FIELD_MEASURES.acceleration, sizeIn: ({ force, mass }) => force / mass },
  momentum: { ...FIELD_MEASURES.momentum, sizeIn: ({ speed, mass }) => speed * mass },
  strain: { ...FIELD_MEASURES.strain, sizeIn: ({ strain }) => strain },
  stress: { ...FIELD_MEASURES.stress, sizeIn: ({ stress }) => stress },
  force: { ...FIELD_MEASURES.force, sizeIn: ({ force }) => force },
  moment: { ...FIELD_MEASURES.moment, sizeIn: ({ force, size }) => force * size },
  forcePerLength: { ...FIELD_MEASURES.forcePerLength, sizeIn: ({ stress, thickness }) => stress * thickness },
  momentPerLength: {
    ...FIELD_MEASURES.momentPerLength,
    sizeIn: ({ stress, thickness }) => stress * thickness * thickness,
  },
  energy: { ...FIELD_MEASURES.energy, sizeIn: ({ energy }) => energy },
  displacementNorm: { powers: [0, 2.5], degree: 1, sizeIn: ({ motion, volume }) => motion * Math.sqrt(volume) },
  energyNorm: { powers: [0.5, 1], degree: 1, sizeIn: ({ energy }) => Math.sqrt(energy) },
  temperature: { ...FIELD_MEASURES.temperature, sizeIn: ({ temperature }) => temperature },
  heatFlux: { ...FIELD_MEASURES.heatFlux, sizeIn: ({ heatFlux }) => heatFlux },
  power: { ...FIELD_MEASURES.power, sizeIn: ({ heatFlux, volume, size }) => heatFlux * volume / size },
  temperatureNorm: { powers: [0, 1.5, 1], sizeIn: ({ temperature, volume }) => temperature * Math.sqrt(volume) },
  conductionNorm: {
    powers: [0.5, 1, 0.5],
    sizeIn: ({ heatFlux, conductivity, volume }) => heatFlux * Math.sqrt(volume / conductivity),
  },
} satisfies Record<string, ReplayScale>;

export type MeasureName = keyof typeof MEASURES;
