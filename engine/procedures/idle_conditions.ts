// A condition that a step leaves out, or that has nothing to act on there, is named in a warning.
import { formatNumber, plural, quote } from "../base/text.ts";
import { materialsIn } from "../elements/families.ts";
import {
  actingIn,
  actsIn,
  amplitudeAt,
  type Condition,
  describeCondition,
  type Step,
  usesTime,
} from "../model/conditions.ts";
import { heldValuesOf, nodesOfConstraint, pickedNodesOf } from "../model/constraint_kinds.ts";
import { loaded, loadTraitsOf, placesOf, spinOf } from "../model/load_kinds.ts";
import type { Model } from "../model/model.ts";
import { nodesOfSprings } from "../model/springs.ts";
import { describeForms } from "../model/step_form.ts";
import {
  endTimeOf,
  hasStressedModes,
  isSteady,
  solves,
  STATIC_TIME,
  STEP_KINDS,
  traitsOf,
} from "../model/step_kinds.ts";
import { elementsAt, faceOf } from "../model/topology.ts";
import type { Dofs } from "../system/dofs.ts";

const ALL_TRANSLATIONS = 0b111;

/** A condition, and the nodes that its selector picked. */
type Picked = [Condition, readonly number[] | undefined];

export function idleConditionWarnings(model: Model, steps: readonly Step[], dofsOf: (step: Step) => Dofs): string[] {
  const general = model.conditions().filter((condition) => !Array.isArray(condition.steps));
  const amongLoads = new Set<Condition>([...model.walls.values(), ...model.contacts.values(), ...model.temperatures]);
  const amongModes = new Set<Condition>([...model.loads.filter(spinOf), ...model.contacts.values()]);
  return steps.flatMap((step) => [
    ...skippedConditions(
      beyondPreload(model, general, step),
      step,
      traitsOf(step).takes.includes("load") ? amongLoads : amongModes,
    ),
    ...timesOutsideStep(dofsOf(step), step),
    ...conditionsOffTheMesh(dofsOf(step), step),
    ...solves(step, "structure") ? STRUCTURAL_CHECKS.flatMap((check) => check(dofsOf(step), step)) : [],
  ]);
}

const STRUCTURAL_CHECKS = [conditionsOnSupports, unweighedMasses, looseMasses, unreadTemperatures, idleDampers];

/** Modes do feel the conditions of their preload. */
function beyondPreload({ steps }: Model, conditions: Condition[], step: Step): Condition[] {
  const [preload] = hasStressedModes(step) ? step.needs ?? [] : [];
  return preload === undefined ? conditions : conditions.filter((condition) => !actsIn(condition, steps.get(preload)));
}

/** Nobody expects a damper to change a static answer. */
function idleDampers({ model }: Dofs, step: Step): string[] {
  const { axis, hasInertia } = traitsOf(step);
  const damper = model.springs.values().find(({ damping }) => damping.some((value) => value > 0));
  if (!damper || axis !== "mode" || !hasInertia) return [];
  return [
    `The ${step.kind} step ${quote(step.name)} leaves out the damping of ${
      quote(damper.name)
    }: its modes are the undamped ones.`,
  ];
}

/** Other programs carry temperatures from one step into the next, and here a load.temperature must ask for them. */
function unreadTemperatures({ model }: Dofs, step: Step): string[] {
  if (!isSteady(traitsOf(step)) || model.temperatures.length > 0) return [];
  const heat = model.steps.values().find((other) => solves(other, "heat"));
  if (!heat || materialsIn(model.sections).every(({ expansion }) => expansion === undefined)) return [];
  return [
    `The step ${quote(step.name)} has no thermal strain, since nothing gives it the temperatures of ` +
    `${quote(heat.name)}. Add a load.temperature "from" that step. If none is meant, leave "expansion" out.`,
  ];
}

/**
 * Warns of the conditions that name no step and that this step cannot take. Nobody expects a plain load to change a
 * frequency, or a velocity to change a static answer. So a condition is named only if it is `expected` to matter, uses
 * the time, or asks for "all" steps.
 */
function skippedConditions(general: Condition[], step: Step, expected: Set<Condition>): string[] {
  const { axis, physics } = traitsOf(step);
  const isOfStepsPhysics = ({ takenBy }: Condition): boolean =>
    takenBy.some((form) => physics.some((own) => STEP_KINDS[form].physics.includes(own)));
  return general.filter((condition) => !actsIn(condition, step) && isOfStepsPhysics(condition)).flatMap((condition) => {
    const hasTime = isSteady(traitsOf(step)) && usesTime(condition);
    if (!hasTime && condition.steps !== "all" && !expected.has(condition)) return [];
    const skipped = `The ${step.kind} step ${quote(step.name)} leaves out ${describeCondition(condition)}`;
    const remedy = `If that is meant, name the steps that it acts in with "step".`;
    if (hasTime) {
      return [`${skipped}, since its formula uses the time t. ${remedy} If not, use an "amplitude" in place of t.`];
    }
    const needsTime = condition.takenBy.every((form) => STEP_KINDS[form].axis === "time");
    const timed = axis === "time" ? "a dynamic step" : "a step in time";
    const lacking = needsTime ? timed : `a step that is ${describeForms(condition.takenBy)}`;
    const unloaded = `modes are those of the unloaded model, unless they have a "preload"`;
    const reason = axis === "mode" && !isSteady(traitsOf(step)) ? unloaded : `it needs ${lacking}`;
    return [`${skipped}: ${reason}. ${remedy}`];
  });
}

function timesOutsideStep({ model }: Dofs, step: Step): string[] {
  const { axis } = traitsOf(step);
  const end = endTimeOf(step);
  return model.conditionsIn(step).flatMap((condition) => {
    const { amplitude } = condition;
    if (isSteady(traitsOf(step)) && usesTime(condition)) {
      return [
        `The ${step.kind} step ${quote(step.name)} has no time, so it holds ${
          describeCondition(condition)
        } at its value for ` +
        `t = 0. To leave it out, name the steps that it acts in with "step".`,
      ];
    }
    if (axis !== "time" || !amplitude || amplitude.every(([, factor]) => factor === 0)) return [];
    const times = [0, end, ...amplitude.map(([time]) => time).filter((t) => t > 0 && t < end)];
    if (times.some((time) => amplitudeAt(amplitude, time) !== 0)) return [];
    return [
      `The amplitude of ${describeCondition(condition)} is zero all through step ${quote(step.name)}, which ends at ` +
      `time ${formatNumber(end)}. Check the unit of its times.`,
    ];
  });
}

/** For a step that has no time, and so reads each amplitude once. */
export function amplitudeWarnings(model: Model, step: Step): string[] {
  return model.conditionsIn(step).flatMap((condition) => {
    const factor = amplitudeAt(condition.amplitude, STATIC_TIME);
    if (factor === 1) return [];
    return [
      `The ${step.kind} step ${quote(step.name)} reads the amplitude of ${describeCondition(condition)} at time ` +
      `${STATIC_TIME}, where it is ${formatNumber(factor)}.`,
    ];
  });
}

function conditionsOffTheMesh({ model, attached, physics }: Dofs, step: Step): string[] {
  const picks: Picked[] = [
    ...actingIn(model.constraints, step).map((held): Picked => [held, pickedNodesOf(held)]),
    ...actingIn(model.initialVelocities, step).map((initial): Picked => [initial, initial.nodes]),
    ...actingIn(model.initialTemperatures, step).map((initial): Picked => [initial, initial.nodes]),
    ...actingIn(model.walls.values(), step).map((wall): Picked => [wall, wall.nodes]),
  ];
  return picks.flatMap(([condition, nodes]) => {
    if (!nodes || nodes.some((node) => attached[node])) return [];
    return [
      `In step ${quote(step.name)}, ${describeCondition(condition)} does nothing, since no ${
        physics === "heat" ? "solid" : "element"
      } holds its ` +
      `${model.mesh.describeNode(nodes[0])}${nodes.length > 1 ? " or the others" : ""}. Pick nodes of the mesh.`,
    ];
  });
}

/** Loads on faces, and initial velocities, all of whose nodes are held in every direction. */
function conditionsOnSupports({ model }: Dofs, step: Step): string[] {
  const { mesh } = model;
  const held = new Uint8Array(mesh.nodeCount);
  for (const constraint of actingIn(model.constraints, step)) {
    const mask = heldValuesOf(constraint).reduce(
      (bits, { dof, value }) => value.constant === 0 ? bits | 1 << dof : bits,
      0,
    );
    for (const node of pickedNodesOf(constraint) ?? []) held[node] |= mask & ALL_TRANSLATIONS;
  }
  const isHeld = (node: number): boolean => held[node] === ALL_TRANSLATIONS;
  const loads = actingIn(model.loads, step).filter((load) =>
    loadTraitsOf(load).actsOn === "faces" &&
    loaded("faces", load).every((face) => faceOf(mesh, face).nodes.every(isHeld))
  );
  const velocities = actingIn(model.initialVelocities, step).filter((initial) =>
    !initial.angularVelocity && initial.nodes.every(isHeld) &&
    initial.fields.some((field) => field.constant !== 0)
  );
  return [...loads, ...velocities].map((condition) =>
    `In step ${quote(step.name)} every node of ${describeCondition(condition)} is fixed, so it moves nothing. ` +
    `Check its selector, and those of the supports.`
  );
}

/** A mass that nothing joins to the mesh counts in the total, and floats freely beside the model. */
function looseMasses({ model }: Dofs, step: Step): string[] {
  const offMesh = model.pointMasses.filter(({ node }) => elementsAt(model.mesh, node).length === 0);
  if (offMesh.length === 0) return [];
  const held = new Set([
    ...actingIn(model.constraints, step).flatMap(nodesOfConstraint),
    ...nodesOfSprings(model.springs.values()),
  ]);
  const loose = offMesh.filter(({ node }) => !held.has(node));
  if (loose.length === 0) return [];
  const others = loose.length > 1 ? `, nor ${plural(loose.length - 1, "other")}` : "";
  return [
    `In step ${quote(step.name)}, no element or constraint holds the point mass on ` +
    `${model.mesh.describeNode(loose[0].node)}${others}, so the model does not carry it. Put it on a node of the ` +
    `mesh, or join it with a constraint.coupling that acts in this step.`,
  ];
}

/** Gravity and spin on picked elements pass over point masses. A load on a mass's own node may stand in for them. */
function unweighedMasses({ model }: Dofs, step: Step): string[] {
  const acting = model.pointMasses.length > 0 ? actingIn(model.loads, step) : [];
  const partial = acting.find((load) => loadTraitsOf(load).isPerMass && placesOf(load));
  if (!partial) return [];
  const loadedNodes = new Set(acting.flatMap((load) => loaded("nodes", load)));
  const missed = model.pointMasses.filter(({ node, mass }) => mass > 0 && !loadedNodes.has(node));
  if (missed.length === 0) return [];
  const total = missed.reduce((sum, { mass }) => sum + mass, 0);
  return [
    `In step ${quote(step.name)}, ${describeCondition(partial)} acts on the elements picked, and not on ` +
    `${plural(missed.length, "point")} of mass, ${formatNumber(total)} in all, such as that on ` +
    `${model.mesh.describeNode(missed[0].node)}. To load point masses too, leave out its "on", or use load.nodal.`,
  ];
}
