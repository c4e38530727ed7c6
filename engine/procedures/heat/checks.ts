// What a heat step refuses, and what it warns of. docs/heat.md lists both.
import { SolveError } from "../../base/errors.ts";
import { Groups } from "../../base/groups.ts";
import { plural, quote } from "../../base/text.ts";
import { actingIn, describeCondition, type HeatStep, type Load } from "../../model/conditions.ts";
import { isSupport, isTie, nodesOfConstraint } from "../../model/constraint_kinds.ts";
import { loaded, loadTraitsOf } from "../../model/load_kinds.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { faceOf } from "../../model/topology.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Exchange } from "../../system/loads/exchange.ts";
import { amplitudeWarnings } from "../idle_conditions.ts";
import { fixedUnknowns } from "./tied.ts";

/** Refuses a part that has no fixed temperature and no exchange, since nothing would set its steady temperature. */
export function checkHeatCanLeave(
  { dofs, rows }: Reduction,
  exchanges: readonly Exchange[],
  step: HeatStep,
): void {
  const { mesh } = dofs.model;
  const conducting = [...mesh.typeCodes.keys()].filter((element) => dofs.slotsOf(element).length > 0);
  const parts = new Groups(dofs.size);
  for (const element of conducting) parts.uniteAll(dofs.slotsOf(element));
  const hasOutlet = new Uint8Array(dofs.size);
  for (const { unknowns, isJoint } of rows) if (isJoint) parts.uniteAll(unknowns);
  for (const { unknowns, isJoint } of rows) if (!isJoint) hasOutlet[parts.of(unknowns[0])] = 1;
  for (const exchange of exchanges) {
    for (const unknown of exchange.moveTo(STATIC_TIME).outlets()) hasOutlet[parts.of(unknown)] = 1;
  }
  const partOf = (element: number): number => parts.of(dofs.slotsOf(element)[0]);
  const closed = conducting.filter((element) => !hasOutlet[partOf(element)]);
  if (closed.length === 0) return;
  const first = closed.filter((element) => partOf(element) === partOf(closed[0]));
  const otherCount = new Set(closed.map(partOf)).size - 1;
  const others = otherCount > 0 ? `, nor ${plural(otherCount, "other part")}` : "";
  const part = first.length === conducting.length ? "the model" : describePart(dofs, first);
  throw new SolveError(
    `In step ${quote(step.name)} no heat can leave ${part}${others}, so it has no steady temperature. Give it a ` +
      `constraint.temperature, a load.convection or a load.radiation, or let it share nodes with a solid that has one.`,
  );
}

/** Names the set that holds just these elements, if there is one. */
function describePart({ model: { mesh, sets } }: Dofs, elements: readonly number[]): string {
  const name = sets.names().find((name) => {
    const held = sets.get(name)("elements");
    return held.length === elements.length && held.every((element, k) => element === elements[k]);
  });
  const part = name === undefined ? `a part of ${plural(elements.length, "element")}` : `the part ${quote(name)}`;
  return `${part}, which holds ${mesh.describeElement(elements[0])}`;
}

export function setUpWarnings(reduction: Reduction, step: HeatStep): string[] {
  return [
    ...step.duration === undefined ? amplitudeWarnings(reduction.dofs.model, step) : [],
    ...idleElements(reduction.dofs, step),
    ...idleJoints(reduction.dofs, step),
    ...loadsOnFixedNodes(reduction, step),
  ];
}

function idleElements(dofs: Dofs, step: HeatStep): string[] {
  const { mesh } = dofs.model;
  const idle = [...mesh.typeCodes.keys()].filter((element) => dofs.slotsOf(element).length === 0);
  if (idle.length === 0) return [];
  return [
    `The heat step ${quote(step.name)} leaves out ${plural(idle.length, mesh.typeOf(idle[0]).kind)}, such as ` +
    `${
      mesh.describeElement(idle[0])
    }, since beams do not conduct. Where their heat matters, mesh them as solids or shells.`,
  ];
}

/** A joint that names its steps is known to act in those alone. */
function idleJoints({ model, attached }: Dofs, step: HeatStep): string[] {
  const idle = model.constraints.filter((constraint) =>
    !isSupport(constraint) && !isTie(constraint) && !Array.isArray(constraint.steps) &&
    nodesOfConstraint(constraint).some((node) => attached[node])
  );
  if (idle.length === 0) return [];
  const others = idle.length > 1 ? `, nor through ${plural(idle.length - 1, "other joint")}` : "";
  return [
    `In step ${quote(step.name)} no heat passes through ${describeCondition(idle[0])}${others}: a joint ties motions ` +
    `only. If that is meant, name the steps that it acts in with "step". If not, use constraint.tie, or let the parts share their nodes.`,
  ];
}

function loadsOnFixedNodes(reduction: Reduction, step: HeatStep): string[] {
  const { dofs } = reduction;
  const fixed = new Set(fixedUnknowns(reduction));
  const isFixed = (node: number): boolean => fixed.has(dofs.slotOf(node, "temperature"));
  return actingIn(dofs.model.loads, step)
    .filter((load) => loadTraitsOf(load).actsOn !== "elements" && nodesUnder(dofs, load).every(isFixed))
    .map((load) =>
      `In step ${quote(step.name)} every node of ${describeCondition(load)} has a fixed temperature, so it heats and ` +
      `cools nothing. Check its selector, and those of the temperatures.`
    );
}

/** The nodes of a load on faces or on nodes. */
function nodesUnder({ model: { mesh } }: Dofs, load: Load): number[] {
  return [...loaded("nodes", load), ...loaded("faces", load).flatMap((face) => faceOf(mesh, face).nodes)];
}

/** Radiation has no meaning below absolute zero. `where` is as in `step "Cool"`. */
export function checkAboveAbsoluteZero(
  dofs: Dofs,
  exchanges: readonly Exchange[],
  temperatures: Float64Array,
  where: string,
  mayBeCooled: boolean,
): void {
  const { mesh } = dofs.model;
  for (const { absoluteZero, load } of exchanges.filter(({ absoluteZero }) => Number.isFinite(absoluteZero))) {
    const own = nodesUnder(dofs, load).map((node) => temperatures[dofs.slotOf(node, "temperature")] - absoluteZero);
    const coldest = own.reduce((at, value, k) => value < own[at] ? k : at, 0);
    // A coarse mesh may dip a little below the zero beside a far hotter place, which has its own warning.
    if (own[coldest] >= -0.1 * own.reduce((a, b) => Math.max(a, b), 0)) continue;
    const cause = mayBeCooled
      ? `more heat is taken out than ${describeCondition(load)} can bring in. Check the signs and units of the loads.`
      : `the mesh is too coarse for the gradient under ${describeCondition(load)}. Refine it there.`;
    throw new SolveError(
      `In ${where}, ${mesh.describeNode(nodesUnder(dofs, load)[coldest])} would be below absolute zero, since ${cause}`,
    );
  }
}
