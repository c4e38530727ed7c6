import type { ClosedSurface } from "../tet/types.ts";
import { SITE } from "./face_mesh.ts";
import type { SurfaceMesh } from "./mod.ts";
import type { Shell } from "./shell.ts";

/**
 * Joins all the faces' triangles on shared points, and tags each triangle with its face. The first `vertexCount` points
 * are the body's vertices. `pointOfNode` gives the point of each node of the wireframe, or -1.
 */
export function joinFaces(
  { brep }: Shell,
  { wireframe, faces }: SurfaceMesh,
): ClosedSurface & { vertexCount: number; pointOfNode: Int32Array } {
  const isUsed = new Uint8Array(brep.vertices.length);
  let siteCount = 0;
  let triangleCount = 0;
  for (const mesh of faces) {
    siteCount += mesh.siteCount;
    triangleCount += mesh.triangleCount;
    for (let site = 0; site < mesh.siteCount && mesh.node(site) >= 0; site++) {
      if (mesh.node(site) < isUsed.length) isUsed[mesh.node(site)] = 1;
    }
  }
  const points = new Float64Array(3 * siteCount);
  const pointOfNode = new Int32Array(wireframe.points.length).fill(-1);
  let pointCount = 0;
  brep.vertices.forEach((vertex, node) => {
    if (!isUsed[node]) return;
    points.set(vertex, 3 * pointCount);
    pointOfNode[node] = pointCount++;
  });
  const vertexCount = pointCount;
  const triangles = new Int32Array(3 * triangleCount);
  const tags = new Int32Array(triangleCount);
  let first = 0;
  faces.forEach((mesh, tag) => {
    const pointOfSite = new Int32Array(mesh.siteCount);
    for (let site = 0; site < pointOfSite.length; site++) {
      const node = mesh.node(site);
      if (node >= 0 && pointOfNode[node] >= 0) {
        pointOfSite[site] = pointOfNode[node];
        continue;
      }
      for (let k = 0; k < 3; k++) points[3 * pointCount + k] = mesh.value(site, SITE.point + k);
      if (node >= 0) pointOfNode[node] = pointCount;
      pointOfSite[site] = pointCount++;
    }
    for (let at = 0; at < mesh.triangles.length; at++) triangles[3 * first + at] = pointOfSite[mesh.triangles[at]];
    tags.fill(tag, first, first + mesh.triangleCount);
    first += mesh.triangleCount;
  });
  return { points: points.slice(0, 3 * pointCount), triangles, tags, vertexCount, pointOfNode };
}
