import { boxAround } from "../../base/box_tree.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { asWall } from "../../elements/families.ts";
import { distanceToFace } from "../../model/distance.ts";
import { elementsAround, locateAmong } from "../../model/locate.ts";
import { nearestOn } from "../../model/locate_on_surface.ts";
import type { Mesh } from "../../model/mesh.ts";
import { boundaryFacesOf, elementOfFace, surfaceElements, wallElements } from "../../model/topology.ts";

export interface NearBody {
  readonly element: number;
  readonly gap: number;
}

export function solidsAround(mesh: Mesh, box: number[]): number[] {
  return elementsAround(mesh, box).filter((element) => mesh.typeOf(element).family.fillsVolume);
}

/** The solid that holds a point, or else the nearest within reach. */
export function solidNear(mesh: Mesh, point: Vec3, reach: number): NearBody | undefined {
  const [holder] = locateAmong(mesh, point, solidsAround(mesh, boxAround(point)));
  if (holder) return { element: holder.element, gap: 0 };
  let nearest: NearBody | undefined;
  for (const face of boundaryFacesOf(mesh, solidsAround(mesh, boxAround(point, reach)))) {
    const gap = distanceToFace(mesh, face, point);
    if (gap <= reach && !(nearest && nearest.gap <= gap)) nearest = { element: elementOfFace(face), gap };
  }
  return nearest;
}

/** How far a wall reaches from its nodes, with a little to spare. It is 0 for any other element. */
export function halfThickness({ sections }: Mesh, element: number): number {
  const wall = asWall(sections[element]);
  return wall
    ? 1.05 * (0.5 + Math.abs(wall.layup.offset)) * Math.max(...wall.thicknesses ?? [wall.layup.thickness])
    : 0;
}

/** The greatest of those. */
export function greatestHalfThickness(mesh: Mesh): number {
  const bySection = new Map(mesh.derived(wallElements).map((wall) => [mesh.sections[wall], wall]));
  return [...bySection.values()].reduce((most, wall) => Math.max(most, halfThickness(mesh, wall)), 0);
}

/** The nearest surface element whose material comes within reach of a point. */
export function surfaceNear(mesh: Mesh, point: Vec3, reach: number): NearBody | undefined {
  if (mesh.derived(surfaceElements).length === 0) return undefined;
  return elementsAround(mesh, boxAround(point, reach + mesh.derived(greatestHalfThickness)))
    .filter((element) => mesh.typeOf(element).shape.dimension === 2)
    .map((element) => nearestOn(mesh, element, point))
    .filter(({ element, gap }) => gap <= reach + halfThickness(mesh, element))
    .sort((a, b) => a.gap - b.gap)[0];
}
