// What mesh.check reports of shells, membranes and plane elements.
import { memoized } from "../../base/memo.ts";
import { FacetValues } from "../../elements/cell_values.ts";
import type { Shape } from "../../elements/shapes.ts";
import { volumeOf } from "../../model/mass.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { edgeKey, elementsAt } from "../../model/topology.ts";

/** The area of the surface through the nodes, and the volume of the elements that have a section. */
export function measureSurfaces(model: Model, surfaces: number[]): { area: number; volume: number } {
  const { mesh } = model;
  const valuesOf = memoized((shape: Shape) => new FacetValues(shape, shape.rule(5)));
  let area = 0;
  let volume = 0;
  for (const element of surfaces) {
    const values = valuesOf(mesh.typeOf(element).shape);
    values.moveTo(mesh.positionsOf(mesh.nodesOf(element)));
    for (const weight of values.weights) area += weight;
    volume += volumeOf(model, element);
  }
  return { area, volume };
}

function cornersOf(mesh: Mesh, element: number): number[] {
  return [...mesh.nodesOf(element).subarray(0, mesh.typeOf(element).shape.cornerCount)];
}

function hasEdge(mesh: Mesh, element: number, key: number): boolean {
  const all = mesh.nodesOf(element);
  return mesh.typeOf(element).shape.edges.some(({ nodes }) => edgeKey(all[nodes[0]], all[nodes[1]]) === key);
}

/**
 * The pairs of a surface element and another surface or a solid that share an edge, and what the surfaces add to the
 * solids' Euler characteristic.
 */
export function surfaceTopology(mesh: Mesh, surfaces: number[]): { links: [number, number][]; euler: number } {
  const links: [number, number][] = [];
  const ownCorners = new Set<number>();
  const firstAtEdge = new Map<number, number>();
  let euler = 0;
  for (const element of surfaces) {
    const corners = cornersOf(mesh, element);
    const solidsAt = corners.map((node) => elementsAt(mesh, node).filter((at) => mesh.typeOf(at).family.fillsVolume));
    const isSkin = solidsAt[0].some((solid) => solidsAt.every((solids) => solids.includes(solid)));
    if (!isSkin) euler++;
    corners.forEach((a, k) => {
      const b = corners[(k + 1) % corners.length];
      const key = edgeKey(a, b);
      if (solidsAt[k].length === 0) ownCorners.add(a);
      if (a === b) return;
      if (firstAtEdge.has(key)) return void links.push([element, firstAtEdge.get(key)!]);
      firstAtEdge.set(key, element);
      const solids = solidsAt[k].filter((solid) => hasEdge(mesh, solid, key));
      for (const solid of solids) links.push([element, solid]);
      if (solids.length === 0) euler--;
    });
  }
  return { links, euler: euler + ownCorners.size };
}
