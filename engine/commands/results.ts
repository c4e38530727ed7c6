import { InputError } from "../base/errors.ts";
import { formatPoint, quote } from "../base/text.ts";
import { addScaled, type Vec3, vec3At } from "../base/vec3.ts";
import { sideOf } from "../model/parts.ts";
import { elementsTouching } from "../model/selection.ts";
import { select, type Selector } from "../model/selectors.ts";
import type { EnergyAccount } from "../procedures/reported.ts";
import { displacementError, type ErrorNorms, temperatureError } from "../results/error_norms.ts";
import { isBetweenZones, probe, type ProbeRow } from "../results/probe.ts";
import { nounOf, QUANTITIES, quantitiesFor } from "../results/quantities.ts";
import { siteOfNode, siteOfPoint } from "../results/sites.ts";
import { type Extent, extent, type Resultant, resultant, totalOf } from "../results/totals.ts";
import type { Extreme } from "../results/view.ts";
import { field, list, name, oneOf, optional, point, vectorField } from "../script/params.ts";
import { warnOfUnknownStress } from "./beam_results.ts";
import { command, type Context } from "./command.ts";
import { MOMENT, type MomentLabel, requireOfStep, requireSource, VIEW_OPTIONS, viewOf } from "./moment.ts";
import { pick, pickFrom, selector } from "./selector.ts";

const WHERE = optional(selector, "By default, the whole model.");

const QUERIED = quantitiesFor("query");

function inIdOrder({ model: { mesh: { nodeIds } } }: Context, nodes: Iterable<number>): number[] {
  return [...nodes].sort((a, b) => nodeIds.idOf(a) - nodeIds.idOf(b));
}

/** A selector that lists ids keeps their order. The nodes of any other are sorted by id. */
function pickInOrder(context: Context, on: Selector): number[] {
  const ids = typeof on === "object" && "nodes" in on ? on.nodes : undefined;
  return ids?.map((id) => context.model.mesh.nodeIds.indexOf(id)) ?? inIdOrder(context, pick(context, on, "nodes"));
}

export const probeCommand = command({
  name: "solve.probe",
  summary: "Reads results at points anywhere in the mesh, or at nodes.",
  details:
    "Points and positions are undeformed. Stress is extrapolated to the nodes, averaged within each [zone](results.md#zones), " +
    "and interpolated. On a beam's axis it is that of the most stressed fibre.",
  output: "`{step, nodes: [{position, displacement, stress, vonMises, principalStress, strain, material, …}]}`, " +
    "with `id`, `rotation`, `velocity`, `plasticStrain` and `temperature` where they exist. On a wall they have `shellForce`, `shellMoment`, and the `side` and `layer` that were read. The rows of a heat step are " +
    "`{position, temperature, heatFlux, material}`.",
  params: {
    at: optional(list(point), "Points; the rows follow their order."),
    on: optional(selector, "In place of `at`: nodes."),
    material: optional(name, "Picks the side of an interface between materials."),
    within: optional(
      selector,
      "Where walls or zones meet, the elements to read. By default the parts or the walls that `on` picks.",
    ),
    ...VIEW_OPTIONS,
    ...MOMENT,
  },
  async run(
    context: Context,
    { at, on, material, within, ...moment },
  ): Promise<MomentLabel & { nodes: ProbeRow[] }> {
    if ((at === undefined) === (on === undefined)) throw new InputError(`Give either "at" or "on".`);
    const { model } = context;
    const [view, label] = viewOf(context, moment);
    const side = material === undefined ? undefined : model.materials.get(material);
    const hasWalls = view.frame.walls !== undefined;
    const preferred = within !== undefined
      ? pick(context, within, "elements")
      : on === undefined
      ? undefined
      : (side ? undefined : sideOf(model, select(model, on))) ?? (hasWalls ? select(model, on)("elements") : undefined);
    const sites = at?.map((position) => siteOfPoint(model, position, side, preferred)) ??
      pickInOrder(context, on!).map((node) => siteOfNode(model, node, side, preferred));
    const ambiguous = sites.find((site) => site.isAmbiguous);
    const rows = await probe(view, sites);
    const what = Object.keys(view.frame.inElements).map(nounOf).join(" and ");
    const divided = sites.find((site) => isBetweenZones(view, site));
    if (divided && model.mesh.typeOf(divided.solids!.at(-1)!).family.isWall) {
      context.warn(
        `Walls meet at ${formatPoint(divided.position)}, and the ${what} given is that in ${
          model.mesh.describeElement(divided.solids![0])
        }. Give "within" to pick the wall.`,
      );
    } else if (divided) {
      context.warn(
        `Parts of ${quote(divided.material!.name)} with different orientations or temperatures meet at ` +
          `${formatPoint(divided.position)}, and the ${what} given is that in ` +
          `${model.mesh.describeElement(divided.solids![0])}. Probe just inside the side that you want; ` +
          `solve.field gives both.`,
      );
    }
    if (ambiguous) {
      context.warn(
        `Materials meet at ${formatPoint(ambiguous.position)}, and the ${what} given is that in ` +
          `${quote(ambiguous.material!.name)}. Give "material" to pick the side.`,
      );
    }
    return { ...label, nodes: rows };
  },
});

type FieldRows = { ids: number[]; values: (number | number[])[]; materials?: string[] };

const fieldCommand = command({
  name: "solve.field",
  summary: "Gives a quantity at every node.",
  output:
    "`{step, ids, values}`, a row per node in the order of the ids. Stress, strain and heat flux have a row per " +
    "node and [zone](results.md#zones), and `materials` names the material of each.",
  params: { field: oneOf(QUERIED.map(({ name }) => name)), on: WHERE, ...VIEW_OPTIONS, ...MOMENT },
  async run(context: Context, { field, on, ...moment }): Promise<MomentLabel & FieldRows> {
    const [view, label] = viewOf(context, moment);
    const { field: { source }, value } = QUANTITIES[field];
    requireSource(context, view, source);
    const nodes = inIdOrder(context, on === undefined ? view.dofs.attached.keys() : pick(context, on, "nodes"));
    const ids: number[] = [];
    const values: FieldRows["values"] = [];
    const materials: string[] = [];
    if (source === "state") warnOfUnknownStress(context, elementsTouching(context.model.mesh, nodes));
    await view.visitRows(source, nodes, ({ node, material, raw }) => {
      ids.push(context.model.mesh.nodeIds.idOf(node));
      values.push(value(raw));
      if (material) materials.push(material.name);
    });
    return { ...label, ids, values, ...materials.length > 0 ? { materials } : {} };
  },
});

const extreme = command({
  name: "solve.extreme",
  summary: "Finds the largest and smallest nodal values of a quantity.",
  details:
    "A vector counts by its length. Where `on` picks elements, only their side of a boundary between [zones](results.md#zones) counts. " +
    "Beams are searched along their length and over their sections, and walls on both faces and in the middle of every layer, unless `side` is given.",
  output:
    "`{step, max, min}`, each `{value, position, node}`; on a beam also `element`, with `node` null between nodes; on a wall also `side` and `layer`.",
  params: {
    field: oneOf(QUERIED.filter(({ size }) => size).map(({ name }) => name)),
    on: WHERE,
    ...VIEW_OPTIONS,
    ...MOMENT,
  },
  async run(context: Context, { field, on, ...moment }): Promise<MomentLabel & { max: Extreme; min: Extreme }> {
    const { model } = context;
    const [view, label] = viewOf(context, moment);
    const selection = on === undefined ? undefined : select(model, on);
    const elements = selection && (sideOf(model, selection) ?? selection("elements"));
    const quantity = QUANTITIES[field];
    requireSource(context, view, quantity.field.source);
    const nodes = selection && pickFrom(context, selection, "nodes");
    if (quantity.field.source === "state") warnOfUnknownStress(context, elements ?? model.sections.keys());
    return { ...label, ...await view.extremes(quantity, nodes, elements) };
  },
});

const extentCommand = command({
  name: "solve.extent",
  summary: "Measures the box round the deformed nodes, and the axes of the beams between them.",
  output: "`{step, min, max, size, change}`; `change` is the size less that of the undeformed box.",
  params: { on: WHERE, ...MOMENT },
  async run(
    context: Context,
    { on, ...moment },
  ): Promise<MomentLabel & Extent> {
    const [view, label] = viewOf(context, moment);
    requireSource(context, view, "displacement");
    const selection = on === undefined ? undefined : select(context.model, on);
    const nodes = selection && pickFrom(context, selection, "nodes");
    return { ...label, ...await extent(view, nodes, selection?.("elements")) };
  },
});

/** A structural step gives `force`, `moment` and `about`, and a heat step gives `heat`. */
type Reactions = Partial<Resultant> & { about?: Vec3; heat?: number; nodes: number };

const reactions = command({
  name: "solve.reactions",
  summary: "Sums the force and moment that the supports put on the body at some nodes, or the heat that fixed " +
    "temperatures put in.",
  details:
    "Loads on those nodes are accounted for. The forces of `constraint.equation` and of springs to the ground count as reactions. " +
    "With finite kinematics the forces act at the deformed nodes, and the default `about` is their centre.",
  output: "`{step, force, moment, about, nodes}`; in a heat step `{step, heat, nodes}`, where `heat` is a power.",
  params: { on: selector, about: optional(point, "By default, the centre of the nodes picked."), ...MOMENT },
  run(context: Context, { on, about: given, ...moment }): MomentLabel & Reactions {
    const [view, label] = viewOf(context, moment);
    const { frame: { nodal, isMoved }, solution: { step } } = view;
    const nodes = pick(context, on, "nodes");
    if (nodal.heatReaction) {
      if (!given) return { ...label, heat: totalOf(nodal.heatReaction, nodes), nodes: nodes.length };
      throw new InputError(`The ${step.kind} step ${quote(step.name)} has no moments. Leave "about" out.`);
    }
    requireSource(context, view, "reaction");
    const about = given ?? (isMoved ? nodes : []).reduce(
      (centre, node) => addScaled(centre, vec3At(nodal.displacement!(node) ?? [0, 0, 0], 0), 1 / nodes.length),
      context.model.mesh.centreOf(nodes),
    );
    return { ...label, ...resultant(view, "reactions", nodes, about), about, nodes: nodes.length };
  },
});

const energy = command({
  name: "solve.energy",
  summary: "Gives the model's energies.",
  details:
    "In a static step `external` is the work of the loads and prescribed motions, applied gradually. It equals " +
    "`strain`, plus the `hourglass` energy of hex8r and the `stabilisation` energy of hex20r. With a temperature, `strain` is that of the elastic strain, and `external` is " +
    "simply that sum.",
  output: "`{step, strain, kinetic, external, …}`.",
  params: MOMENT,
  run(context: Context, moment): MomentLabel & EnergyAccount {
    const [view, label] = viewOf(context, moment);
    requireOfStep(context, view, "strain energy", ({ energy }) => energy);
    return { ...label, ...view.frame.energy!() };
  },
});

const error = command({
  name: "solve.error",
  summary: "Measures how far the displacement or temperature of the solids and surfaces is from an exact field.",
  output: "`{step, l2, energy}`: √∫e·e and √∫σ(e):ε(e) of the difference e. For a temperature the second is √∫k∇e·∇e.",
  params: {
    displacement: optional(vectorField("length")),
    temperature: optional(field("temperature"), "In place of `displacement`, for a heat step."),
    ...MOMENT,
  },
  run(context: Context, { displacement, temperature, ...moment }): MomentLabel & ErrorNorms {
    if (!displacement === !temperature) throw new InputError(`Give either "displacement" or "temperature".`);
    const [view, label] = viewOf(context, moment);
    requireSource(context, view, displacement ? "displacement" : "temperature");
    if (!displacement) requireSource(context, view, "heatFlux");
    if (view.time === undefined && (displacement ?? [temperature!]).some(({ usesTime }) => usesTime)) {
      throw new InputError("The field uses the time t, but this step has none. Remove t.");
    }
    return { ...label, ...displacement ? displacementError(view, displacement) : temperatureError(view, temperature!) };
  },
});

export const RESULT_COMMANDS = [
  probeCommand,
  fieldCommand,
  extreme,
  extentCommand,
  reactions,
  energy,
  error,
];
