// Temperatures that are given and not solved for: at the start of a heat step, and in a structure.
import { InputError } from "../base/errors.ts";
import type { Field } from "../base/field.ts";
import { formatNumber, quote } from "../base/text.ts";
import { checkLoadCase } from "../model/load_cases.ts";
import { type GivenTemperatures, type HeatResult, isByNode } from "../model/temperatures.ts";
import { wallElements } from "../model/topology.ts";
import { described, either, field, mapped, name, optional, real } from "../script/params.ts";
import { valuesByNode } from "./by_node.ts";
import { command, type Context } from "./command.ts";
import { amplitudeTable, condition, step } from "./condition.ts";
import { heatStepNamed } from "./heat_step.ts";
import { pickRegion } from "./picked_region.ts";
import { pick, selector } from "./selector.ts";

function withoutTime(value: Field): Field {
  if (!value.usesTime) return value;
  throw new InputError("This temperature is that of one moment, so it cannot use the time t. Remove t.");
}

const fixedInTime = mapped(field("temperature"), withoutTime);

const initialTemperature = command({
  name: "initial.temperature",
  summary: "Gives nodes their temperature at the start of a transient heat step.",
  details: "Every node needs one. Where several pick a node the last stands, so give the whole model its own first.",
  output: "`{nodes}`: the count picked.",
  params: { on: selector, value: fixedInTime, step },
  run(context: Context, { on, value, step }): { nodes: number } {
    const { model } = context;
    const nodes = pick(context, on, "nodes");
    const common = condition(context, { step }, "initial", [value], "heat");
    const continued = step?.find((name) => name !== "all" && model.steps.get(name).needs?.length);
    if (continued) {
      throw new InputError(`The step ${quote(continued)} starts from the end of another. Remove its "after", or this.`);
    }
    model.initialTemperatures.push({ ...common, nodes, value });
    return { nodes: nodes.length };
  },
});

const temperatures = either(
  fixedInTime,
  valuesByNode(real("temperature")),
  "a field (temperature), or an object {nodes, values}",
);

const loadTemperature = command({
  name: "load.temperature",
  summary: "Gives a structure its temperature, which strains it and sets the moduli that depend on it.",
  details:
    "It acts in static and buckling steps. A modal step takes it only if `step` names that, and then only for the moduli. " +
    "See [thermal stress](heat.md#thermal-stress).",
  output: "`{elements}`: the count picked.",
  params: {
    value: optional(temperatures, "A node that `nodes` leaves out stays at its reference."),
    from: optional(name, "In place of `value`: a heat step. It is solved first, if need be."),
    time: optional(real("time"), "Any time within that step; by default its end."),
    reference: described(temperatures, "The temperature at which there is no thermal strain."),
    gradient: optional(
      either(
        mapped(field("temperature gradient"), withoutTime),
        valuesByNode(real("temperature gradient")),
        "a field (temperature gradient), or an object {nodes, values}",
      ),
      "In shells, the rise per unit of height from the bottom to the top. It adds to what a formula gives across them.",
    ),
    on: optional(selector, "Elements; by default all."),
    step,
    amplitude: optional(amplitudeTable, "Scales the rise above the reference. It is read at time 1."),
  },
  run(context: Context, { value, from, time, reference, gradient, on, ...timing }): { elements: number } {
    const { model } = context;
    if ((value === undefined) === (from === undefined)) throw new InputError(`Give either "value" or "from".`);
    if (time !== undefined && from === undefined) throw new InputError(`"time" belongs to "from". Leave it out.`);
    const elements = on === undefined ? undefined : pickRegion(context, on, "elements");
    const isShell = (element: number): boolean =>
      model.mesh.typeOf(element).family.isWall && model.mesh.typeOf(element).family.hasRotations;
    if (gradient && !(elements ?? model.mesh.derived(wallElements)).some(isShell)) {
      throw new InputError(`"gradient" belongs to shells, and the selection holds none. Give a formula in "value".`);
    }
    const fields = [value, reference, gradient].filter((given): given is Field => typeof given === "function");
    const source = from === undefined ? { value: byIndex(context, value!) } : { from: heatResult(context, from, time) };
    const applied = {
      ...condition(context, timing, "temperature", fields),
      ...source,
      elements,
      reference: byIndex(context, reference),
      ...gradient && { gradient: byIndex(context, gradient) },
    };
    checkLoadCase(model, applied);
    model.temperatures.push(applied);
    return { elements: elements?.length ?? model.mesh.elementCount };
  },
});

function byIndex({ model: { mesh } }: Context, given: GivenTemperatures): GivenTemperatures {
  return isByNode(given) ? { ...given, nodes: given.nodes.map((id) => mesh.nodeIds.indexOf(id)) } : given;
}

function heatResult(context: Context, from: string, time?: number): HeatResult {
  const step = heatStepNamed(context, from, `"from"`);
  const { duration } = context.model.steps.get(step);
  if (time === undefined) return { step };
  if (duration === undefined) throw new InputError(`The step ${quote(step)} is steady. Leave "time" out.`);
  if (time >= 0 && time <= duration * (1 + 1e-9)) return { step, time };
  throw new InputError(
    `The step ${quote(step)} runs from 0 to ${formatNumber(duration)}, so it has no time ${formatNumber(time)}. ` +
      `Give one within it, or lengthen the step.`,
  );
}

export const TEMPERATURE_COMMANDS = [initialTemperature, loadTemperature];
