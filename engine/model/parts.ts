// The parts of the bodies that are meshed with tets.

import { InputError } from "../base/errors.ts";
import { formatPoint, quote } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import { locate } from "./locate.ts";
import type { Mesh } from "./mesh.ts";
import type { MeshedPart, Model } from "./model.ts";
import { elementsTouching, holds, selectElements, type Selection } from "./selection.ts";
import { elementOfFace, FACE_STRIDE, faceTwins } from "./topology.ts";

const MOST_NAMED = 8;

export function partOf({ parts }: Model, element: number): MeshedPart | undefined {
  return parts.find(({ selection }) => holds(selection("elements"), element));
}

/** The quoted names, cut short if they are many. */
export function listParts(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).map((name) => quote(name)).join(", ") + more;
}

/** The refusal of a part that has no elements of its own. */
export function needsJoin(subject: string): InputError {
  return new InputError(
    `${subject} is fused with the parts that it touches, so its elements are not its own. Give mesh.tet.generate ` +
      '"join": "bonded", or "separate" for ties and contact.',
  );
}

/** The part that holds a point. */
export function selectSolid(model: Model, point: Vec3): Selection {
  if (model.parts.length === 0) {
    throw new InputError(
      'The "solid" selector needs a mesh made by mesh.tet.generate. Use a name or another selector.',
    );
  }
  const [part, other] = new Set(locate(model.mesh, point).flatMap(({ element }) => partOf(model, element) ?? []));
  if (!part) throw inNoSolid(point);
  if (other) throw inTwoSolids(point, part.name, other.name);
  if (part.fused) throw needsJoin(`The solid at ${formatPoint(point)}`);
  return part.selection;
}

export function inNoSolid(point: Vec3): InputError {
  return new InputError(
    `The point ${formatPoint(point)} lies in no solid of a meshed body. Give a point well inside the material; a ` +
      "part's centre may lie in a hole.",
  );
}

export function inTwoSolids(point: Vec3, one: string, other: string): InputError {
  return new InputError(
    `The point ${formatPoint(point)} lies in both ${quote(one)} and ${quote(other)}. Give a point that is well ` +
      "inside one of them, or use its name.",
  );
}

/** Whether a selection holds whole parts, and nothing else. */
export function isWholeParts({ parts }: Model, selection: Selection): boolean {
  const elements = selection("elements");
  const held = parts.map((part) => part.selection("elements")).filter((own) => holds(elements, own[0]));
  return held.length > 0 && held.reduce((count, own) => count + own.length, 0) === elements.length &&
    held.every((own) => own.every((element) => holds(elements, element)));
}

/** The elements of the parts that a selection is, or was cut from. Results where they are bonded to others are read in them. */
export function sideOf(model: Model, selection: Selection): readonly number[] | undefined {
  if (!model.parts.some(({ name, body, fused }) => name !== body && !fused)) return undefined;
  return selection.side?.() ?? (isWholeParts(model, selection) ? selection("elements") : undefined);
}

/** An intersection's own elements, and at its other nodes those of the parts among its operands. */
export function sideOfCommon(model: Model, operands: Selection[], common: Selection): readonly number[] | undefined {
  const sides = operands.map((operand) => sideOf(model, operand)).filter((side) => side !== undefined);
  if (sides.length === 0) return undefined;
  const own = common("elements");
  const covered = selectElements(model.mesh, own)("nodes");
  const touching = elementsTouching(model.mesh, common("nodes").filter((node) => !holds(covered, node)));
  const added = touching.filter((element) => sides.every((side) => holds(side, element)));
  return selectElements(model.mesh, [...own, ...added])("elements");
}

/** The elements that faces, other than the `barred` ones, join to the seeds. */
export function joinedTo(mesh: Mesh, seeds: readonly number[], barred?: Set<number>): Set<number> {
  const twins = mesh.derived(faceTwins);
  const found = new Set(seeds);
  for (const element of found) {
    for (let face = FACE_STRIDE * element; face < FACE_STRIDE * (element + 1); face++) {
      if (twins[face] >= 0 && !barred?.has(face)) found.add(elementOfFace(twins[face]));
    }
  }
  return found;
}

/** The names of the parts that faces join to some elements. A part that has only its body's name is left out. */
export function partsJoinedTo({ mesh, parts }: Model, elements: readonly number[]): string[] {
  const named = parts.filter(({ name, body, fused }) => fused || name !== body);
  const joined = joinedTo(mesh, named.length > 0 ? elements : []);
  return named.filter(({ selection }) => selection("elements").some((element) => joined.has(element)))
    .flatMap(({ name, fused }) => fused ?? name);
}
