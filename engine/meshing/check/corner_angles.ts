// The angles that mesh.check reports of a mesh of surface elements.
import { atan2 } from "../../base/math.ts";
import { cross, dot, norm, subtract } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import { normalOfCorners } from "../sheet/tiling.ts";
import type { Angles } from "./angles.ts";

/**
 * The angles between the chords that meet at the elements' corners. They stand for dihedral angles where there is no
 * solid.
 */
export function checkCornerAngles(mesh: Mesh, surfaces: number[]): Partial<Angles> {
  let least = Infinity;
  let most = -Infinity;
  let sum = 0;
  let worst = surfaces[0];
  for (const element of surfaces) {
    const corners = [...new Set(mesh.nodesOf(element).subarray(0, mesh.typeOf(element).shape.cornerCount))].map((
      node,
    ) => mesh.position(node));
    const normal = corners.length > 2 ? normalOfCorners(corners) : undefined;
    const angles = corners.map((at, k) => {
      const next = subtract(corners[(k + 1) % corners.length], at);
      const previous = subtract(corners.at(k - 1)!, at);
      const angle = atan2(norm(cross(next, previous)), dot(next, previous)) * 180 / Math.PI;
      return normal && dot(cross(next, previous), normal) < 0 ? 360 - angle : angle;
    });
    const smallest = Math.min(...angles);
    if (smallest < least) [least, worst] = [smallest, element];
    most = Math.max(most, ...angles);
    sum += smallest;
  }
  return {
    minDihedralDegrees: least,
    maxDihedralDegrees: most,
    meanMinDihedralDegrees: sum / surfaces.length,
    worstElement: { id: mesh.elementIds.idOf(worst), position: mesh.centreOf(mesh.nodesOf(worst)) },
  };
}
