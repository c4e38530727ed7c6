// Some freedoms belong to nothing: the rotation of a node at which every beam is pinned, or a reference node whose coupling
// acts in other steps. Holding them changes no answer, and spares the user a singular matrix.
import { addScaled, AXES, dot, norm, normalize, type Vec3, vec3At } from "../../base/vec3.ts";
import { isReleased } from "../../elements/beams/releases.ts";
import { actingIn, type Condition, type Step } from "../../model/conditions.ts";
import { isNodalForces } from "../../model/load_kinds.ts";
import { elementsTouching } from "../../model/selection.ts";
import { nodesOfSprings } from "../../model/springs.ts";
import { elementsAt } from "../../model/topology.ts";
import { beamOf } from "../beams/beam_of.ts";
import type { Dofs } from "../dofs.ts";
import { springStrains } from "../springs.ts";
import { along, type ConstraintRow } from "./row.ts";

/** Axes that differ by a smaller angle are one axis. */
const PARALLEL = 1e-6;
const SOURCE: Condition = { command: "beam.release", origin: {}, takenBy: [], fields: [] };

/** Rows that hold whatever no element, mass, load or one of the given rows involves. */
export function idleRows(dofs: Dofs, step: Step, rows: readonly ConstraintRow[]): ConstraintRow[] {
  const used = directionsOfElements(dofs);
  if (used.size === 0) return [];
  for (const { unknowns, factors } of rows) {
    unknowns.forEach((unknown, k) => {
      const directions = used.get((unknown / 3) | 0);
      const axis = unknown % 3;
      if (directions && factors[k] !== 0 && !directions.includes(AXES[axis])) directions.push(AXES[axis]);
    });
  }
  for (const { blocks, axis } of springStrains(dofs)) for (const block of blocks) used.get(block)?.push(axis);
  for (const { node, inertia } of dofs.model.pointMasses) {
    used.get(node)?.push(...AXES);
    if (inertia) used.get(dofs.blockOf(node, "rotation"))?.push(...AXES.map((_, i) => vec3At(inertia, i)));
  }
  for (const load of actingIn(dofs.model.loads, step).filter(isNodalForces)) {
    load.nodes.forEach((node, k) => {
      used.get(node)?.push(vec3At(load.values, 2 * k));
      used.get(dofs.blockOf(node, "rotation"))?.push(vec3At(load.values, 2 * k + 1));
    });
  }
  return [...used].flatMap(([block, directions]) =>
    directionsAcross(directions).map((axis) => along(SOURCE, block, axis))
  );
}

/** For each block that may be idle, the directions in which elements resist it. */
function directionsOfElements(dofs: Dofs): Map<number, Vec3[]> {
  const { model } = dofs;
  const { mesh, releases, referenceNodes } = model;
  const used = new Map<number, Vec3[]>();
  for (const node of new Set([...referenceNodes, ...[...releases.keys()].flatMap((beam) => [...mesh.nodesOf(beam)])])) {
    const elements = elementsTouching(mesh, [node]);
    if (elements.length === 0) used.set(node, []);
    const axes = elements.filter((element) => mesh.typeOf(element).family.hasAxis).flatMap((element) => {
      const { axes, released } = beamOf(model, element);
      const end = mesh.nodesOf(element).indexOf(node);
      // A beam that is free to twist at one end resists no twist at the other.
      return axes.filter((_, i) => !isReleased(released, end, 3 + i) && !(i === 0 && isReleased(released, 1 - end, 3)));
    });
    const isInShell = elements.some((element) =>
      mesh.typeOf(element).family.isWall && mesh.typeOf(element).family.hasRotations
    );
    if (!isInShell) used.set(dofs.blockOf(node, "rotation"), axes);
  }
  for (const node of nodesOfSprings(model.springs.values())) {
    if (elementsAt(mesh, node).length === 0) used.set(node, []);
  }
  return used;
}

/** An orthonormal basis of what is perpendicular to all the directions. */
function directionsAcross(directions: Vec3[]): Vec3[] {
  const basis: Vec3[] = [];
  const extend = (least: number) => (direction: Vec3): void => {
    const rest = [...basis, ...basis].reduce((v, unit) => addScaled(v, unit, -dot(v, unit)), direction);
    if (norm(rest) > least * norm(direction)) basis.push(normalize(rest));
  };
  directions.forEach(extend(PARALLEL));
  const rank = basis.length;
  AXES.forEach(extend(0.5));
  return basis.slice(rank);
}
