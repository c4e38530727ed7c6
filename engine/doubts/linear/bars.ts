// Trusses and springs along a line. They turn as a whole, and cannot buckle between their ends.
import { square } from "../../base/math.ts";
import { formatPoint, quote } from "../../base/text.ts";
import { addAt, addScaled, dot, norm, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Dofs } from "../../system/dofs.ts";
import { type SpringStrain, strainsOf, tensionOf } from "../../system/springs.ts";
import type { WorkListener } from "./answer.ts";
import { axialRigidity, type SurveyedBeam } from "./beam_states.ts";

export interface Bar {
  /** A truss's element. Springs are numbered on from the last element. */
  readonly place: number;
  readonly nodes: readonly number[];
  readonly axis: Vec3;
  readonly length: number;
  readonly stiffness: number;
  readonly tension: number;
  readonly rotation: number;
}

function springLinks(dofs: Dofs): { name: string; link: SpringStrain }[] {
  return dofs.model.springs.values().filter(({ isAxial }) => isAxial)
    .flatMap((spring) => strainsOf(dofs, spring).map((link) => ({ name: spring.name, link })));
}

/** The motion of the first of two nodes against the second, less its part along an axis. */
function swayOf(u: Float64Array, [a, b]: readonly number[], axis: Vec3): Vec3 {
  const motion = subtract(vec3At(u, a), vec3At(u, b));
  return addScaled(motion, axis, -dot(motion, axis));
}

/** The axis of each runs from its second node to its first. */
export function springBars(dofs: Dofs, u: Float64Array): Bar[] {
  return springLinks(dofs).map(({ link, link: { blocks: nodes, axis, length, stiffness } }, k) => ({
    place: dofs.model.mesh.elementCount + k,
    nodes,
    axis,
    length: length!,
    stiffness,
    tension: tensionOf(link, u).tension,
    rotation: norm(swayOf(u, nodes, axis)) / length!,
  }));
}

export function trussBars({ model: { mesh } }: Dofs, beams: readonly SurveyedBeam[]): Bar[] {
  return beams.filter(({ beam }) => beam.section.isTruss).map(({ element, beam, points, forces, rotation }) => ({
    place: element,
    nodes: [...mesh.nodesOf(element)].reverse(),
    axis: beam.axes[0],
    length: beam.length,
    stiffness: axialRigidity(beam) / beam.length,
    tension: points.reduce((sum, [, weight], q) => sum + weight * forces[q][0], 0) / beam.length,
    rotation,
  }));
}

/** The length that a bar gains by turning, which linear theory leaves out. */
export function gainOf({ length, rotation }: Bar): number {
  return length * square(rotation) / 2;
}

/** y += K_G v */
export function addBarProducts(y: Float64Array, v: Float64Array, bars: readonly Bar[], listener?: WorkListener): void {
  for (const { place, nodes, axis, length, tension } of bars) {
    const sway = swayOf(v, nodes, axis);
    addAt(y, nodes[0], sway, tension / length);
    addAt(y, nodes[1], sway, -tension / length);
    listener?.(place, dot(sway, sway) * tension / length);
  }
}

/** Describes an element, or the spring that has a `place`. */
export function describePlace(dofs: Dofs, place: number): string {
  const { mesh } = dofs.model;
  if (place < mesh.elementCount) return mesh.describeElement(place);
  const { name, link } = springLinks(dofs)[place - mesh.elementCount];
  return `the spring ${quote(name)} at ${formatPoint(mesh.centreOf(link.blocks))}`;
}
