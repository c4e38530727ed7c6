// Which side of a wall a deck names. CalculiX takes a side that is turned away for one that has been passed through.
import { distance, dot, subtract, type Vec3 } from "../../base/vec3.ts";
import { faceNormal } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE, faceOf } from "../../model/topology.ts";

/** The faces, with one side of each wall: that which looks toward the nearest of some points. */
export function facingSides(mesh: Mesh, faces: readonly number[], points: readonly Vec3[]): number[] {
  return [
    ...new Set(faces.map((face) => {
      if (!isOfWall(mesh, face)) return face;
      const top = FACE_STRIDE * elementOfFace(face);
      const facet = faceOf(mesh, top);
      const centre = mesh.centreOf(facet.nodes);
      const nearest = points.reduce((best, point) => distance(point, centre) < distance(best, centre) ? point : best);
      const height = dot(faceNormal(mesh, facet), subtract(nearest, centre));
      return top + (height >= 0 ? 0 : BOTTOM_FACE);
    })),
  ];
}

/** The middles of the elements of some faces. Those of solids lie behind their faces, and so tell the side even with no gap. */
export function middlesOf(mesh: Mesh, faces: readonly number[]): Vec3[] {
  return [...new Set(faces.map(elementOfFace))].map((element) => mesh.centreOf([...mesh.nodesOf(element)]));
}

export function isOfWall(mesh: Mesh, face: number): boolean {
  return mesh.typeOf(elementOfFace(face)).family.isWall;
}
