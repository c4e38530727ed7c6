// The sites of gaps between single nodes. Each has a unit area, so that its pressure is its force.
import { distance, perpendiculars, type Vec3, vec3At } from "../../base/vec3.ts";
import { meanModulusOf } from "../../materials/material.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { elementsAt } from "../../model/topology.ts";
import { type ContactSite, GIVE, type SiteRow } from "./site.ts";

export function linkSites(model: Model, pair: ContactPair): ContactSite[] {
  const size = model.mesh.derived(diagonalOf);
  return (pair.links ?? []).map(({ nodes, direction, clearance }, place) => {
    const rowOf = (axis: Vec3): SiteRow =>
      Float64Array.from(nodes.flatMap((_, end) => axis.map((part) => end === 0 ? part : -part)));
    const normal = direction.map((part) => -part) as Vec3;
    const tangents = perpendiculars(normal);
    const elasticity = stiffnessAt(model, nodes);
    return {
      key: `link ${place} ${pair.name}`,
      pair,
      nodes,
      area: 1,
      size: Math.max(size, Math.abs(clearance)) || 1,
      gap: clearance,
      normal,
      tangents,
      opening: rowOf(normal),
      sliding: tangents.map(rowOf),
      elasticity,
      hardness: elasticity / GIVE,
    };
  });
}

/** About the stiffness of an element at the nodes; where they have none, well above that of any spring. */
export function stiffnessAt({ mesh, sections, springs }: Model, nodes: readonly number[]): number {
  const own = nodes.flatMap((node) => [...elementsAt(mesh, node)]);
  const ofElements = (own.length > 0 ? own : [...sections.keys()]).map((element) => {
    const all = mesh.nodesOf(element);
    const length = Math.max(...Array.from(all, (node) => distance(mesh.position(node), mesh.centreOf(all))));
    const { family, shape } = mesh.typeOf(element);
    const section = family.crossSection(sections[element], shape.values(shape.centre), mesh.centreOf(all));
    return meanModulusOf(sections[element].material) * section * [1 / length, 1, length][shape.dimension - 1];
  });
  const ofSprings = own.length > 0
    ? []
    : springs.values().flatMap(({ stiffness }) => stiffness.slice(0, 3).map((value) => 1e3 * value));
  return [...ofElements, ...ofSprings].reduce((most, value) => Math.max(most, value), 0) || 1;
}

function diagonalOf(mesh: Mesh): number {
  const box = mesh.boxOf([...Array(mesh.nodeCount).keys()]);
  return distance(vec3At(box, 0), vec3At(box, 1));
}
