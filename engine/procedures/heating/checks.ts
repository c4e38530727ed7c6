// What a structural step refuses of its temperatures, and what it warns of. docs/heat.md lists both.
import { InputError, UserError } from "../../base/errors.ts";
import { formatNumber, plural, quote } from "../../base/text.ts";
import { interpolate } from "../../elements/cell_values.ts";
import { materialsIn, materialsOf } from "../../elements/families.ts";
import { temperatureAt } from "../../elements/point_places.ts";
import { maxNorm } from "../../linalg/vectors.ts";
import { hasTabulatedElasticity, requireGroup } from "../../materials/material.ts";
import { isDirectional } from "../../materials/property.ts";
import { describeCondition, type Step } from "../../model/conditions.ts";
import type { Model } from "../../model/model.ts";
import { beamElements, beamOf } from "../../system/beams/beam_of.ts";
import { warpingOf } from "../../system/beams/thermal_strain.ts";
import { amplitudeFactorOf, type StepHeating } from "./mod.ts";

/** A difference under this share of the greatest rise above the reference is not worth a word. */
const NOTICEABLE = 0.05;

/** Refuses elastic constants that depend on the temperature, in an element that has none. */
export function checkModuliAreKnown({ mesh, sections }: Model, step: Step, heating?: StepHeating): void {
  const element = sections.findIndex((section, element) =>
    materialsOf(section).some(hasTabulatedElasticity) && !heating?.isHeated(element)
  );
  if (element < 0) return;
  throw new InputError(
    `The elastic constants of ${
      quote(materialsOf(sections[element]).find(hasTabulatedElasticity)!.name)
    } depend on the temperature, but ` +
      `${mesh.describeElement(element)} has none in step ${quote(step.name)}. Add a load.temperature that names ` +
      `that step.`,
  );
}

/** For a step that takes no thermal strain. */
export function idleHeatingWarnings({ dofs: { model }, step, conditions }: StepHeating): string[] {
  if (materialsIn(model.sections).some(hasTabulatedElasticity)) return [];
  return [
    `In the ${step.kind} step ${quote(step.name)}, ${describeCondition(conditions.find(Boolean)!)} changes nothing: ` +
    `no modulus depends on the temperature, and modes feel a stress only through a "preload".`,
  ];
}

/** Refuses a material that does not say how it expands, in an element that is off its reference. */
export function checkExpansions(heating: StepHeating): void {
  const { sections, mesh } = heating.dofs.model;
  sections.forEach((section, element) => {
    if (!heating.isHeated(element)) return;
    const material = materialsOf(section).find(({ expansion }) => expansion === undefined) ?? section.material;
    const { origin } = heating.conditions[element]!;
    if (mesh.typeOf(element).family.hasAxis && isDirectional(material.expansion)) {
      throw new InputError(
        `The expansion of ${quote(material.name)} depends on the direction, which beams do not support. Give them ` +
          `one coefficient: that along their axis.`,
        origin,
      );
    }
    if (material.expansion !== undefined || (riseIn(heating, element) === 0 && !mayBend(heating, element))) return;
    try {
      requireGroup(material, "expansion", "a temperature off its reference");
    } catch (error) {
      throw (error as UserError).locate(origin);
    }
  });
}

/** A formula can heat a beam's fibres and leave its axis as it was, and a gradient can do the like to a shell. */
function mayBend({ dofs: { model: { mesh } }, conditions }: StepHeating, element: number): boolean {
  const { fields, gradient } = conditions[element]!;
  return mesh.typeOf(element).family.hasRotations &&
    (gradient !== undefined || fields.some(({ constant }) => constant === undefined));
}

function riseIn(heating: StepHeating, element: number): number {
  const references = heating.temperaturesOf(element, "references");
  return heating.temperaturesOf(element).reduce((most, value, a) => Math.max(most, Math.abs(value - references[a])), 0);
}

export function thermalStrainWarnings(heating: StepHeating): string[] {
  const where = `In step ${quote(heating.step.name)}`;
  return [...coldBeams(heating), ...warpedSections(heating), ...coarseSolids(heating)].map((text) =>
    `${where} ${text}`
  );
}

function coldBeams(heating: StepHeating): string[] {
  const { mesh } = heating.dofs.model;
  const cold = mesh.derived(beamElements).filter((beam) => heating.conditions[beam] && !heating.isHeated(beam));
  if (cold.length === 0) return [];
  return [
    `${describeCondition(heating.conditions[cold[0]]!)} gives no temperature to ${plural(cold.length, "beam")}, such ` +
    `as ${
      mesh.describeElement(cold[0])
    }, since beams do not conduct. Keep it "on" the other elements, and give the beams a ` +
    `"value" of their own.`,
  ];
}

function warpedSections({ dofs: { model }, beamStrains }: StepHeating): string[] {
  const worst = { element: -1, departure: 0 };
  let largest = 0;
  for (const element of model.mesh.derived(beamElements)) {
    const beam = beamOf(model, element);
    const strain = beamStrains(element, beam);
    if (!strain) continue;
    const { departure, size } = warpingOf(beam, strain);
    largest = Math.max(largest, size);
    if (departure > worst.departure) Object.assign(worst, { element, departure });
  }
  if (worst.departure <= NOTICEABLE * largest) return [];
  return [
    `the thermal strain is not linear across ${model.mesh.describeElement(worst.element)}. A beam takes only its ` +
    `mean and its gradient, so the stress of the rest is left out. Where that matters, mesh the beam with solids.`,
  ];
}

/** A solid or a surface knows the temperature only at its nodes. */
function coarseSolids(heating: StepHeating): string[] {
  const { mesh } = heating.dofs.model;
  const solids = [...mesh.typeCodes.keys()]
    .filter((element) => heating.isHeated(element) && !mesh.typeOf(element).family.hasAxis);
  const missed = { element: -1, size: 0 };
  let rise = 0;
  let greatest = 0;
  for (const element of solids) {
    const miss = missInside(heating, element);
    rise = Math.max(rise, riseIn(heating, element));
    greatest = Math.max(greatest, maxNorm(heating.temperaturesOf(element)));
    if (miss > missed.size) Object.assign(missed, { element, size: miss });
  }
  if (missed.size <= Math.max(NOTICEABLE * rise, 1e-9 * greatest)) return [];
  return [
    `the formula of ${describeCondition(heating.conditions[missed.element]!)} varies too fast for the mesh: the ` +
    `nodes of ${mesh.describeElement(missed.element)} miss its value inside by ` +
    `${formatNumber(missed.size, 3)}. Refine the mesh there, or give each part its own temperature with "on".`,
  ];
}

/** A quadratic element is tried off its centre too, since the nodes at its mid-sides know the value there. */
function missInside(heating: StepHeating, element: number): number {
  const { mesh } = heating.dofs.model;
  const { value, amplitude, origin } = heating.conditions[element]!;
  if (typeof value !== "function" || value.constant !== undefined) return 0;
  const { shape, rule } = mesh.typeOf(element);
  const positions = mesh.positionsOf(mesh.nodesOf(element));
  const factor = amplitudeFactorOf(heating.step, amplitude);
  const missAt = (N: Float64Array): number => {
    const reference = temperatureAt(N, heating.temperaturesOf(element, "references"));
    const scaled = reference + factor * (value(...interpolate(N, positions), 0) - reference);
    return Math.abs(scaled - temperatureAt(N, heating.temperaturesOf(element)));
  };
  const points = shape.order === 1 ? [shape.centre] : [shape.centre, rule[0].point, rule.at(-1)!.point];
  try {
    return Math.max(...points.map((point) => missAt(shape.values(point))));
  } catch (error) {
    throw error instanceof UserError ? error.locate(origin) : error;
  }
}
