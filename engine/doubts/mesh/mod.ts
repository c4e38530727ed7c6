// Warnings about a mesh that is probably not what the user meant. docs/warnings.md lists them with their thresholds.
import { quote } from "../../base/text.ts";
import { distance } from "../../base/vec3.ts";
import { actingIn, actsIn, type Condition, type Step } from "../../model/conditions.ts";
import { isSupport, tiesAmong } from "../../model/constraint_kinds.ts";
import type { Model } from "../../model/model.ts";
import { nodesAt } from "../../model/node_search.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import { elementsAt, wallElements } from "../../model/topology.ts";
import { type BendingShare, lockingWarnings } from "../locking.ts";
import { isShell } from "../surface_edges.ts";
import { wavinessWarnings } from "../waviness.ts";
import { beamGapDoubts, beamGaps } from "./beam_gaps.ts";
import { beamContactDoubts, beamContacts, missedEndDoubts, strayStiffenerDoubts } from "./beams_on_solids.ts";
import { bedWarnings } from "./beds.ts";
import { duplicateDoubts } from "./duplicates.ts";
import { NodeLinks } from "./joints.ts";
import { opposedNormalWarnings } from "./normals.ts";
import { drillingDoubts, hingeDoubts } from "./shell_joints.ts";
import { solidDoubts, unmergedDoubts } from "./solid_doubts.ts";
import { surfaceGapDoubts } from "./surface_gaps.ts";
import { touchingBodyWarnings } from "./touching_bodies.ts";
import type { MeshDoubt } from "./wording.ts";

/** Gives each warning once. If joints remove it in some of the steps, it names the first step in which it holds. */
export function meshWarnings(model: Model, steps: readonly Step[]): string[] {
  const { mesh } = model;
  const gaps = beamGaps(model);
  const contacts = beamContacts(model);
  const found = new Map<string, MeshDoubt & { step: Step; count: number }>();
  const cases = jointCases(model, steps);
  const structural = steps.filter((step) => solves(step, "structure"));
  // A static step judges locking and drilling by its answer.
  const unchecked = structural.find((step) => traitsOf(step).axis !== "none");
  let hasOpenSeam = false;
  for (const { step, joints } of cases) {
    const meant = withSwitchedOff(model, step, joints);
    const seams = [...solidDoubts(mesh, meant), ...surfaceGapDoubts(mesh, meant)];
    hasOpenSeam ||= seams.length > 0;
    const doubts = [...duplicateDoubts(mesh), ...seams];
    if (solves(step, "structure")) {
      doubts.push(
        ...looseMassDoubts(model, joints),
        ...beamGapDoubts(mesh, joints, gaps),
        ...beamContactDoubts(model, joints, contacts),
        ...missedEndDoubts(model, joints),
        ...strayStiffenerDoubts(model, joints),
        ...hingeDoubts(mesh, joints),
        ...unchecked ? drillingDoubts(model, joints) : [],
      );
    }
    for (const doubt of doubts) {
      if (!found.has(doubt.finding)) found.set(doubt.finding, { ...doubt, step, count: 0 });
      found.get(doubt.finding)!.count++;
    }
  }
  const ofJoints = [...found.values()].map(({ finding, remedy, step, count }) =>
    `${finding} ${count < cases.length ? `That is so in step ${quote(step.name)}. ` : ""}${remedy}`
  );
  return [
    ...ofJoints,
    ...hasOpenSeam ? [] : touchingBodyWarnings(model),
    ...opposedNormalWarnings(model, structural),
    ...structural.length > 0 ? wavinessWarnings(mesh) : [],
    ...structural.length > 0 ? bedWarnings(model) : [],
    ...unchecked ? lockingWarnings(mesh, evenBending(model), `step ${quote(unchecked.name)}`) : [],
  ];
}

/** Adds the ties and contacts that a step could take, but that name other steps. Their seams are open on purpose. */
function withSwitchedOff({ mesh, constraints, contacts }: Model, step: Step, joints: NodeLinks): NodeLinks {
  const isOff = (joint: Condition): boolean => !actsIn(joint, step) && actsIn({ ...joint, steps: "all" }, step);
  const ties = tiesAmong(constraints).filter(isOff);
  const pairs = [...contacts.values()].filter(isOff);
  if (ties.length + pairs.length === 0) return joints;
  return new NodeLinks(mesh, [...joints.constraints, ...ties], joints.springs, [...joints.contacts, ...pairs]);
}

/** As if all the energy lay in bending, and were shared equally by the shells. */
function evenBending(model: Model): BendingShare[] {
  const shells = model.mesh.derived(wallElements).filter((element) => isShell(model.mesh, element));
  return shells.map((element) => ({ element, share: 1 / shells.length }));
}

/** One step for each different choice of physics, joints and contacts. */
function jointCases(
  { mesh, constraints, springs, contacts }: Model,
  steps: readonly Step[],
): { step: Step; joints: NodeLinks }[] {
  const ties: Condition[] = [...constraints.filter((constraint) => !isSupport(constraint)), ...contacts.values()];
  const places = new Map(ties.map((tie, place) => [tie, place]));
  const byTies = new Map<string, Step>();
  for (const step of steps) {
    const taken = ties.filter((tie) => actsIn({ ...tie, steps: "all" }, step));
    const key = [traitsOf(step).physics, taken.length, actingIn(ties, step).map((tie) => places.get(tie))].join();
    if (!byTies.has(key)) byTies.set(key, step);
  }
  return [...byTies.values()].map((step) => ({
    step,
    joints: new NodeLinks(
      mesh,
      actingIn(constraints, step),
      solves(step, "structure") ? springs.values() : [],
      actingIn(contacts.values(), step),
    ),
  }));
}

/** Finds point masses that have a node of their own at the place of an element's node. */
function looseMassDoubts({ mesh, pointMasses, referenceNodes }: Model, joints: NodeLinks): MeshDoubt[] {
  const isUsed = (node: number): boolean => elementsAt(mesh, node).length > 0;
  const loose = new Set(
    pointMasses.map(({ node }) => node).filter((node) => !isUsed(node) && !referenceNodes.has(node)),
  );
  const pairs = [...loose].flatMap((b) => {
    const a = nodesAt(mesh, mesh.position(b)).find(isUsed);
    if (a === undefined || joints.isOnBody(b) || joints.direct().of(a) === joints.direct().of(b)) return [];
    return [{ a, b, gap: distance(mesh.position(a), mesh.position(b)) }];
  });
  return unmergedDoubts(mesh, pairs);
}
