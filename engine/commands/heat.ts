import { InputError } from "../base/errors.ts";
import { constantField, type Field } from "../base/field.ts";
import { formatNumber } from "../base/text.ts";
import type { HeatLoadData, RadiationConstants, TemperatureScaling } from "../model/heat_conditions.ts";
import { type CellKind, cellOf, sampleCell, usualRule } from "../model/integration.ts";
import { checkLoadCase } from "../model/load_cases.ts";
import { volumeOf } from "../model/mass.ts";
import { select, type Selector } from "../model/selectors.ts";
import { described, field, inModelUnits, mapped, optional, type Param, real } from "../script/params.ts";
import { UNLIKELY_KELVINS, unnamedScaleWarning } from "../script/temperatures.ts";
import { checkOnBoundary } from "../system/loads/boundary.ts";
import { command, type Context } from "./command.ts";
import { amplitude, amplitudeTable, condition, step, type Timing } from "./condition.ts";
import { radiationConstantsOf } from "./constants.ts";
import { pickRegion, warnOfRegion, warnOfUnusedParts } from "./picked_region.ts";
import { pick, pickElements, selector } from "./selector.ts";
import { facesOnSide, heatedSide } from "./sides.ts";

const total = optional(real("power"), "The power into all that is picked, in place of `value`. It is spread evenly.");

function addHeatLoad(context: Context, timing: Timing, data: HeatLoadData, fields: Field[] = []): void {
  const load = { ...condition(context, timing, "load", fields, "heat"), ...data };
  checkLoadCase(context.model, load);
  context.model.loads.push(load);
}

interface Amount {
  readonly value?: Field;
  readonly total?: number;
}

function checkOneAmount({ value, total }: Amount, per: string): void {
  if ((value === undefined) !== (total === undefined)) return;
  throw new InputError(`Give either a "value", which is a power per ${per}, or a "total" power, and not both.`);
}

/** The power per unit of area or volume. A total is divided by the size that the solver will integrate it over. */
function intensityOf(
  { model, model: { mesh } }: Context,
  amount: Amount,
  kind: CellKind,
  picked: readonly number[],
): Field {
  if (amount.value) return amount.value;
  let size = 0;
  for (const key of picked) {
    const cell = cellOf(mesh, kind, key);
    if (cell.shape.dimension !== 2 || kind === "faces") {
      sampleCell(mesh, cell, usualRule(mesh, cell), ({ weight }) => size += weight);
    } else if (model.sections[key]) size += volumeOf(model, key);
    else {throw new InputError(
        `A "total" is spread over the volume, which a surface has only with its section. Put that before this.`,
      );}
  }
  return constantField(amount.total! / size);
}

/** An amplitude that scales a temperature, as a deck's does. */
function scalingOf(what: string): Param<TemperatureScaling | undefined> {
  const scaling: Param<TemperatureScaling> = {
    ...amplitudeTable,
    read: (raw, scope) => ({ amplitude: amplitudeTable.read(raw, scope), zero: inModelUnits(0, "temperature", scope) }),
  };
  return optional(
    scaling,
    `Scales ${what} in time, as a number on the model's scale. A steady step reads it at time 1.`,
  );
}

const temperature = command({
  name: "constraint.temperature",
  summary: "Fixes the temperature of nodes in a heat step.",
  details: "Two different values for one node are an error.",
  output: "`{nodes}`: the count picked.",
  params: { on: selector, value: field("temperature"), step, amplitude: scalingOf("`value`") },
  run(context: Context, { on, value, step, amplitude: scaling }): { nodes: number } {
    const nodes = pick(context, on, "nodes");
    const common = condition(context, { step, amplitude: scaling?.amplitude }, "constraint", [value], "heat");
    context.model.constraints.push({ ...common, kind: "temperature", nodes, value, scaling });
    return { nodes: nodes.length };
  },
});

const flux = command({
  name: "load.flux",
  summary: "Puts heat in through boundary faces; a negative value takes it out.",
  output: "`{faces}`: the count picked.",
  params: {
    on: selector,
    value: optional(field("heat flux"), "The power per area."),
    total,
    side: heatedSide,
    step,
    amplitude,
  },
  run(context: Context, params): { faces: number } {
    checkOneAmount(params, "area");
    const faces = facesOnSide(context.model.mesh, pickRegion(context, params.on, "faces"), params.side);
    checkOnBoundary(context.model.mesh, faces, context, "A heat flux");
    const value = intensityOf(context, params, "faces", faces);
    addHeatLoad(context, params, { kind: "flux", faces, value }, [value]);
    return { faces: faces.length };
  },
});

const heat = command({
  name: "load.heat",
  summary: "Generates heat inside solids and surfaces; a negative value takes it out.",
  details: "A `total` may also go to nodes that make up no element and no face. They share it equally.",
  output: "`{elements}` or `{nodes}`: the count picked.",
  params: {
    on: selector,
    value: optional(field("power per volume"), "The power per volume."),
    total,
    step,
    amplitude,
  },
  run(context: Context, params): { elements?: number; nodes?: number } {
    const { on, total } = params;
    checkOneAmount(params, "volume");
    if (isOnNodes(context, on) && total !== undefined) {
      const nodes = pick(context, on, "nodes");
      addHeatLoad(context, params, { kind: "nodalHeat", nodes, each: total / nodes.length });
      return { nodes: nodes.length };
    }
    const { mesh } = context.model;
    const surfaces = pick(context, on, "elements").filter((element) => mesh.typeOf(element).shape.dimension === 2);
    const elements = surfaces.length > 0
      ? pick(context, on, "elements").filter((element) => !mesh.typeOf(element).family.hasAxis)
      : pickElements(context, on, "solid");
    if (surfaces.length === 0) warnOfUnusedParts(context, on, "solid");
    warnOfRegion(context, on, "elements", elements);
    const value = intensityOf(context, params, "elements", elements);
    addHeatLoad(context, params, { kind: "heatSource", elements, value }, [value]);
    return { elements: elements.length };
  },
});

/** Whether a selector holds no element. Faces are refused, as equal shares on their nodes are no even flux. */
function isOnNodes({ model }: Context, on: Selector): boolean {
  const selection = select(model, on);
  if (selection("elements").length > 0) return false;
  if (selection("faces").length === 0) return true;
  throw new InputError("The selection holds faces but no elements. To put heat in through faces, use load.flux.");
}

const filmCoefficient = mapped(field("film coefficient"), (value) => {
  if (!(value.constant! < 0)) return value;
  throw new InputError(`The coefficient must be 0 or more, not ${formatNumber(value.constant!)}.`);
});

const SURROUNDINGS = {
  ambient: described(field("temperature"), "The temperature of the surroundings."),
  step,
  amplitude: optional(
    mapped(amplitudeTable, (rows) => {
      if (rows.every(([, factor]) => factor >= 0)) return rows;
      throw new InputError(`Heat flows only from hot to cold, so no factor may be negative. See "ambientAmplitude".`);
    }),
    "Scales the flux in time, as a fan that is switched on does. A steady step reads it at time 1.",
  ),
  ambientAmplitude: scalingOf("`ambient`"),
  side: heatedSide,
};

const convection = command({
  name: "load.convection",
  summary: "Lets boundary faces exchange heat with their surroundings.",
  details: "The flux into the body is `coefficient` × (`ambient` − the temperature of the face).",
  output: "`{faces}`: the count picked.",
  params: { on: selector, coefficient: described(filmCoefficient, "The film coefficient h."), ...SURROUNDINGS },
  run(
    context: Context,
    { on, coefficient, ambient, ambientAmplitude: ambientScaling, side, ...timing },
  ): { faces: number } {
    const faces = facesOnSide(context.model.mesh, pickRegion(context, on, "faces"), side);
    checkOnBoundary(context.model.mesh, faces, context, "Convection");
    const data = { kind: "convection", faces, coefficient, ambient, ambientScaling } as const;
    addHeatLoad(context, timing, data, [coefficient, ambient]);
    return { faces: faces.length };
  },
});

const emissivityField = field("number");

/** The constants are read with the emissivity, so that a replay puts them into its own units. */
const emission: Param<{ emissivity: Field } & RadiationConstants> = {
  ...emissivityField,
  read(raw, scope): { emissivity: Field } & RadiationConstants {
    const emissivity = emissivityField.read(raw, scope);
    if (emissivity.constant! < 0 || emissivity.constant! > 1) {
      throw new InputError(`An emissivity lies from 0 to 1, not at ${formatNumber(emissivity.constant!)}.`);
    }
    return { emissivity, ...radiationConstantsOf(scope) };
  },
};

const radiation = command({
  name: "load.radiation",
  summary: "Lets boundary faces radiate to their surroundings.",
  details: "The flux into the body is `emissivity` × σ × (`ambient`⁴ − the temperature of the face⁴), in absolute " +
    "temperatures. Every face sees only the surroundings. It needs `model.units` or `model.constants` before it.",
  output: "`{faces}`: the count picked.",
  params: { on: selector, emissivity: described(emission, "From 0 to 1."), ...SURROUNDINGS },
  run(
    context: Context,
    { on, emissivity, ambient, ambientAmplitude: ambientScaling, side, ...timing },
  ): { faces: number } {
    const { units, isScaleNamed, constants } = context.scope;
    if (!units && !constants) throw new InputError(UNKNOWN_ZERO);
    const faces = facesOnSide(context.model.mesh, pickRegion(context, on, "faces"), side);
    checkOnBoundary(context.model.mesh, faces, context, "Radiation");
    const data = { kind: "radiation", faces, ...emissivity, ambient, ambientScaling } as const;
    addHeatLoad(context, timing, data, [data.emissivity, ambient]);
    if (!constants && !isScaleNamed && ambient.constant! < UNLIKELY_KELVINS) {
      context.warn(unnamedScaleWarning(ambient.constant!, " of these surroundings"));
    }
    return { faces: faces.length };
  },
});

const UNKNOWN_ZERO = "Radiation goes by absolute temperatures, but the zero of the model's scale is not known. " +
  "Put model.units or model.constants before this.";

export const HEAT_COMMANDS = [temperature, flux, heat, convection, radiation];
