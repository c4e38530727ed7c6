import { InputError } from "../base/errors.ts";
import { atan2, cos, sin } from "../base/math.ts";
import { formatPoint } from "../base/text.ts";
import {
  addScaled,
  cross,
  distance,
  dot,
  nearestFraction,
  norm,
  normalize,
  scale,
  subtract,
  type Vec3,
} from "../base/vec3.ts";
import { elementType } from "../elements/types.ts";
import type { Model } from "../model/model.ts";
import { joinLine } from "./line_joints.ts";

export interface BeamLine {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly divisions: number;
  /** A third point, which makes it an arc of a circle. */
  readonly through?: Vec3;
}

/**
 * Adds a chain of beams, and returns its nodes and elements in order. It shares any node that it meets, unless only
 * solids use that node.
 */
export function meshLine(
  { mesh, lineEnds, referenceNodes, sagittas }: Model,
  line: BeamLine,
): { nodes: number[]; elements: Int32Array } {
  const { from, to, divisions, through } = line;
  mesh.checkRoom(divisions + 1, divisions);
  if (!(distance(from, to) > 0)) {
    throw new InputError(`The line starts and ends at ${formatPoint(from)}. Part its ends; mesh a ring as two arcs.`);
  }
  const pointAt = through ? arc(from, through, to) : (t: number): Vec3 => addScaled(from, subtract(to, from), t);
  const inner = Array.from({ length: divisions - 1 }, (_, i) => pointAt((i + 1) / divisions));
  const points = [from, ...inner, to];
  const shared = joinLine(mesh, points, lineEnds, referenceNodes);
  let next = mesh.addNodes(points.filter((_, i) => shared[i] < 0).flat());
  const nodes = shared.map((node) => node < 0 ? next++ : node);
  const elements = mesh.addElements(elementType("beam2"), nodes.slice(1).flatMap((node, i) => [nodes[i], node]));
  lineEnds.add(nodes[0]).add(nodes[divisions]);
  const sagitta = through && nearestFraction(pointAt(0.5 / divisions), points[0], points[1]).gap;
  if (sagitta) {
    for (const element of elements) sagittas.set(element, sagitta);
  }
  return { nodes, elements };
}

/** The point at a fraction of the way along the arc from `from` to `to` that passes through `through`. */
function arc(from: Vec3, through: Vec3, to: Vec3): (t: number) => Vec3 {
  const a = subtract(through, from);
  const b = subtract(to, from);
  const normal = cross(a, b);
  if (!(norm(normal) > 1e-8 * norm(a) * norm(b))) {
    throw new InputError(`The point "through" is in line with the ends, so it gives no arc. Move it, or leave it out.`);
  }
  const toCentre = scale(cross(subtract(scale(b, dot(a, a)), scale(a, dot(b, b))), normal), 0.5 / dot(normal, normal));
  const tangent = cross(toCentre, normalize(normal));
  // The chord makes half the swept angle with the tangent.
  const sweep = 2 * atan2(dot(b, toCentre), dot(b, tangent));
  return (t) => addScaled(addScaled(from, toCentre, 1 - cos(t * sweep)), tangent, sin(t * sweep));
}
