// Stress and heat flux jump where the material, its axes or its given temperature does. So they are averaged only within a
// zone, in which none of those jumps. The zones of walls also end where the section changes, and at folds and junctions.
import { Groups } from "../base/groups.ts";
import { memoized } from "../base/memo.ts";
import { AXES } from "../base/vec3.ts";
import { asWall, type Section, sectionAs } from "../elements/families.ts";
import type { Physics } from "../elements/physics.ts";
import type { Material, OrientedMaterial } from "../materials/material.ts";
import { isDirectional } from "../materials/property.ts";
import { actingIn, type Step } from "../model/conditions.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { wallElements } from "../model/topology.ts";
import { wallJoints } from "../model/wall_joints.ts";

export interface Zones {
  /** It is −1 for an element with no section. */
  readonly ofElement: Int32Array;
  /** The material of each zone. They are in the order in which the materials were defined. */
  readonly materials: readonly Material[];
  /** The section of one element of each zone. */
  readonly sections: readonly Section[];
}

const HAS_DIRECTIONS: Record<Physics, (material: Material) => boolean> = {
  structure: ({ moduli, expansion }) => moduli !== undefined || isDirectional(expansion),
  heat: ({ conductivity }) => isDirectional(conductivity),
};

/** The zones of a step. Without one, they are small enough to serve every step. */
export function zonesOf(model: Model, step?: Step): Zones {
  const labels = labelsBySection(model, step ? traitsOf(step).physics : Object.keys(HAS_DIRECTIONS) as Physics[]);
  let count = labels.reduce((most, label) => Math.max(most, label), -1) + 1;
  for (const { elements = [] } of step ? actingIn(model.temperatures, step) : model.temperatures) {
    const splitOff = memoized((_label: number) => count++);
    for (const element of elements) if (labels[element] >= 0) labels[element] = splitOff(labels[element]);
  }
  splitAtFolds(model.mesh, labels, () => count++);
  const sectionOf = new Map<number, Section>();
  labels.forEach((label, element) => label < 0 || sectionOf.set(label, model.sections[element]));
  const placeOf = new Map(model.materials.values().map((material, place) => [material, place]));
  const sorted = [...sectionOf].sort(([a, ofA], [b, ofB]) =>
    placeOf.get(ofA.material)! - placeOf.get(ofB.material)! || a - b
  );
  const zoneOf = new Map(sorted.map(([label], zone) => [label, zone]));
  return {
    ofElement: labels.map((label) => zoneOf.get(label) ?? -1),
    materials: sorted.map(([, { material }]) => material),
    sections: sorted.map(([, section]) => section),
  };
}

/** Gives each smooth piece of the walls a label of its own, in the order in which their elements were made. */
function splitAtFolds(mesh: Mesh, labels: Int32Array, nextLabel: () => number): void {
  const walls = mesh.derived(wallElements).filter((element) => labels[element] >= 0);
  if (walls.length === 0) return;
  const pieces = new Groups(mesh.elementCount);
  for (const { elements: [a, b], isOpposed, isFold } of mesh.derived(wallJoints)) {
    if (!isOpposed && !isFold && labels[a] === labels[b]) pieces.unite(a, b);
  }
  const order = mesh.creationOrder();
  const labelOf = memoized((_piece: number) => nextLabel());
  for (const element of walls.sort((a, b) => order[a] - order[b])) labels[element] = labelOf(pieces.of(element));
}

/** Numbers the elements by their material and, where those matter, by its axes. */
function labelsBySection({ mesh, sections }: Model, physics: readonly Physics[]): Int32Array {
  let count = 0;
  const labelOfKey = memoized((_key: string) => count++);
  const keyOf = (
    { material, orientation = { axes: AXES } }: OrientedMaterial,
  ): unknown[] => [material.name, physics.some((one) => HAS_DIRECTIONS[one](material)) && orientation];
  const labelOf = memoized((section: Section) =>
    labelOfKey(JSON.stringify([...keyOf(section), ...ownKeyOf(section, keyOf)]))
  );
  return new Int32Array(mesh.elementCount).map((_, element) => sections[element] ? labelOf(sections[element]) : -1);
}

/** What else keeps the elements of two sections apart.  */
function ownKeyOf(section: Section, keyOf: (oriented: OrientedMaterial) => unknown[]): unknown[] {
  const plane = sectionAs("plane", section);
  const wall = asWall(section);
  if (!wall) return plane ? [plane.theory, plane.thickness] : [];
  const layers = wall.layup.layers.map((
    { material, thickness, angle },
  ) => [keyOf({ material, orientation: wall.orientation }), thickness, angle]);
  return [section.kind, layers, wall.layup.offset];
}
