// A shell has no true stiffness about its normal. A moment that way at one node makes the node slip round in the wall.
import { memoized } from "../../base/memo.ts";
import { formatNumber } from "../../base/text.ts";
import { add, cross, dot, norm, scale, type Vec3, vec3At } from "../../base/vec3.ts";
import { SurfaceValues } from "../../elements/cell_values.ts";
import type { Shape } from "../../elements/shapes.ts";
import { amplitudeAt } from "../../model/amplitude.ts";
import { actingIn } from "../../model/conditions.ts";
import { isNodalForces } from "../../model/load_kinds.ts";
import type { Model } from "../../model/model.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { wallElements } from "../../model/topology.ts";
import { nodalMotion } from "../../system/beams/beam_of.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import { DRILLING_REMEDY, smoothNormalAt } from "../mesh/shell_joints.ts";
import { andMore } from "../mesh/wording.ts";
import { shellsAt } from "../surface_edges.ts";
import type { LinearAnswer } from "./answer.ts";
import type { SurveyedBeam } from "./beam_states.ts";

/** A node is warned of if this share of the moment there is about the normal, and this share of its rotation is slip. */
const NOTICEABLE = 0.1;
/** And if the slip takes this share of the model's energy, which rounding does not. */
const LEAST_ENERGY = 1e-4;

/** The moment that is put on a node, and the greatest moment and rotation of what puts it there. */
interface Twist {
  moment: Vec3;
  size: number;
  rotation: number;
}

function twistsOf(dofs: Dofs, answer: LinearAnswer, beams: readonly SurveyedBeam[]): Map<number, Twist> {
  const { mesh, loads } = dofs.model;
  const twists = new Map<number, Twist>();
  const note = (node: number, moment: Vec3, size: number, rotation: number): void => {
    const before = twists.get(node) ?? { moment: [0, 0, 0], size: 0, rotation: 0 };
    twists.set(node, {
      moment: add(before.moment, moment),
      size: Math.max(before.size, size),
      rotation: Math.max(before.rotation, rotation),
    });
  };
  for (const { element, beam, forces, rotation } of beams) {
    mesh.nodesOf(element).forEach((node, end) => {
      if (shellsAt(mesh, node).length === 0) return;
      const sectionAt = beam.sections(nodalMotion(dofs, element, answer.displacement), answer.beamLoads(element, beam));
      const moment = scale(beam.toGlobal(vec3At(sectionAt(end * beam.length).forces, 1)), end === 0 ? 1 : -1);
      note(node, moment, Math.max(norm(moment), ...forces.map((own) => norm(vec3At(own, 1)))), rotation);
    });
  }
  for (const load of answer.step ? actingIn(loads, answer.step).filter(isNodalForces) : []) {
    load.nodes.forEach((node, k) => {
      const moment = scale(vec3At(load.values, 2 * k + 1), amplitudeAt(load.amplitude, STATIC_TIME));
      if (norm(moment) > 0) note(node, moment, norm(moment), 0);
    });
  }
  return twists;
}

/** The mean rotation of the shells at a node about a normal, as their translations give it. */
function spinAround({ mesh }: Model, node: number, normal: Vec3, u: Float64Array): number {
  const spins = shellsAt(mesh, node).map((element) => {
    const { shape } = mesh.typeOf(element);
    const cell = centreValuesOf(shape);
    const nodes = mesh.nodesOf(element);
    cell.moveTo(mesh.positionsOf(nodes));
    return nodes.reduce(
      (sum, own, a) => sum + dot(cross(vec3At(cell.gradients[0], a), vec3At(u, own)), cell.normals[0]) / 2,
      0,
    ) * Math.sign(dot(cell.normals[0], normal));
  });
  return spins.reduce((sum, spin) => sum + spin) / spins.length;
}

const centreValuesOf = memoized((shape: Shape) => new SurfaceValues(shape, shape.rule(1)));

export function drillingWarnings(
  { dofs, constrained }: Reduction,
  answer: LinearAnswer,
  beams: readonly SurveyedBeam[],
  where: string,
): string[] {
  const { model, model: { mesh } } = dofs;
  if (mesh.derived(wallElements).length === 0) return [];
  const slipping = [...twistsOf(dofs, answer, beams)].flatMap(([node, { moment, size, rotation }]) => {
    const normal = smoothNormalAt(mesh, node);
    const block = dofs.blockOf(node, "rotation");
    if (!normal || normal.some((part, i) => constrained[3 * block + i] && Math.abs(part) > NOTICEABLE)) return [];
    const turn = vec3At(answer.displacement, block);
    const slip = Math.abs(dot(turn, normal) - spinAround(model, node, normal, answer.displacement));
    const about = Math.abs(dot(moment, normal));
    const slips = about > NOTICEABLE * size && slip > NOTICEABLE * Math.max(rotation, norm(turn)) &&
      about * slip / 2 > LEAST_ENERGY * answer.energy;
    return slips ? [{ node, about, slip }] : [];
  }).sort((a, b) => b.about * b.slip - a.about * a.slip);
  return slipping.slice(0, 1).map(({ node, about, slip }) =>
    `In ${where} a moment of ${formatNumber(about, 3)} acts about the normal of a shell at ${
      mesh.describeNode(node)
    }. ` +
    `A shell has no true stiffness that way, so the node slips by ${formatNumber(slip, 2)} rad, which depends on the ` +
    `mesh.${andMore(slipping.length, "node")} ${DRILLING_REMEDY}`
  );
}
