// A face between two bonded parts has material on both sides, so the features of each part are measured by themselves.
import type { FaceMesh } from "../surface/face_mesh.ts";
import type { Shell } from "../surface/shell.ts";
import { TriangleSearch } from "../surface/triangle_search.ts";
import type { CurvedFace } from "./curved_faces.ts";
import type { Demand } from "./demand.ts";
import type { Floor } from "./floor.ts";
import { faceDemands } from "./on_faces.ts";

/** As `faceDemands`, for the faces' meshes. `search` holds all of them, if it has been built already. */
export function demandsOfSides(
  shell: Shell,
  meshes: (FaceMesh | undefined)[],
  curvedFaces: (CurvedFace | undefined)[],
  floor: Floor,
  size?: number,
  search?: TriangleSearch,
): Demand[] {
  if (!shell.regions) return faceDemands(shell, search ?? new TriangleSearch(meshes), curvedFaces, floor, size);
  return shell.regions.flatMap(({ sides }) => {
    const own = meshes.map((): FaceMesh | undefined => undefined);
    for (const { face, isTurned } of sides) own[face] = isTurned ? meshes[face]?.turned() : meshes[face];
    return faceDemands(shell, new TriangleSearch(own), curvedFaces, floor, size);
  });
}
