// Makes one mesh of those of bonded regions, which have the same triangles on the faces that they share.
import { distance, vec3At } from "../../base/vec3.ts";
import { type Shape, tet10 } from "../../elements/shapes.ts";
import { straighten } from "../straighten.ts";
import { pairKey } from "../surface/triangulation.ts";
import type { VolumeMesh } from "../tet/types.ts";
import { untangle } from "../untangle.ts";

export interface RegionCounts {
  /** The number of tets in each region. */
  tetCounts: number[];
}

export interface RegionMesh {
  mesh: VolumeMesh;
  /** The number that each of its first points has on the whole surface. */
  wholeOf: number[];
}

export function mergeRegions(regions: RegionMesh[], sharedTags: Set<number>, shape: Shape): VolumeMesh & RegionCounts {
  const points = new Float64Array(regions.reduce((sum, { mesh }) => sum + mesh.points.length, 0));
  const tets = new Int32Array(regions.reduce((sum, { mesh }) => sum + mesh.tets.length, 0));
  const boundary: number[] = [];
  const offSurface = new Set<number>();
  const nodeOfKey = new Map<number, number>();
  let nodeCount = 0;
  let firstTet = 0;
  let isStrained = false;
  for (const region of regions) {
    const { mesh } = region;
    const keys = sharedKeys(region, sharedTags, shape);
    const isOff = new Set(mesh.offSurface);
    const nodes = new Int32Array(mesh.points.length / 3).map((_, own) => {
      const key = keys.get(own);
      const known = key === undefined ? undefined : nodeOfKey.get(key);
      const node = known ?? nodeCount++;
      const position = vec3At(mesh.points, own);
      if (key !== undefined) nodeOfKey.set(key, node);
      if (known !== undefined) isStrained ||= distance(position, vec3At(points, node)) > 0;
      if (known === undefined || isOff.has(own)) points.set(position, 3 * node);
      if (isOff.has(own)) offSurface.add(node);
      return node;
    });
    tets.set(mesh.tets.map((own) => nodes[own]), shape.nodeCount * firstTet);
    mesh.boundary.forEach((value, at) => boundary.push(at % 3 === 0 ? firstTet + value : value));
    firstTet += mesh.tets.length / shape.nodeCount;
  }
  const merged = { points: points.slice(0, 3 * nodeCount), tets, boundary: Int32Array.from(boundary) };
  if (isStrained) { for (const node of mendCurved(merged)) offSurface.add(node); }
  return {
    ...merged,
    steinerPoints: regions.reduce((sum, { mesh }) => sum + mesh.steinerPoints, 0),
    offSurface: [...offSurface],
    slivers: regions.flatMap(({ mesh }) => mesh.slivers),
    tetCounts: regions.map(({ mesh }) => mesh.tets.length / shape.nodeCount),
  };
}

/** For each node on a shared face, a key that the other side has too: that of the corners that it lies between. */
function sharedKeys({ mesh, wholeOf }: RegionMesh, sharedTags: Set<number>, shape: Shape): Map<number, number> {
  const { tets, boundary } = mesh;
  const keys = new Map<number, number>();
  for (let at = 0; at < boundary.length; at += 3) {
    if (!sharedTags.has(boundary[at + 2])) continue;
    const face = shape.faces[boundary[at + 1]];
    const nodes = face.nodes.map((local) => tets[shape.nodeCount * boundary[at] + local]);
    for (const edge of face.shape.edges) {
      const [a, b, middle] = edge.nodes.map((local) => nodes[local]);
      keys.set(a, pairKey(wholeOf[a], wholeOf[a])).set(b, pairKey(wholeOf[b], wholeOf[b]));
      if (middle !== undefined) keys.set(middle, pairKey(wholeOf[a], wholeOf[b]));
    }
  }
  return keys;
}

/**
 * The two sides of a face may have bent an edge differently, and only one bend is kept. This makes the tets valid again,
 * and returns the nodes that it took off the surface.
 */
function mendCurved({ points, tets, boundary }: Pick<VolumeMesh, "points" | "tets" | "boundary">): number[] {
  const onBoundary = new Uint8Array(points.length / 3);
  const isCurved = new Uint8Array(points.length / 3);
  for (let at = 0; at < boundary.length; at += 3) {
    for (const local of tet10.faces[boundary[at + 1]].nodes.slice(3)) onBoundary[tets[10 * boundary[at] + local]] = 1;
  }
  for (let at = 0; at < tets.length; at += 10) {
    for (const { nodes } of tet10.edges) {
      const [a, b, middle] = nodes.map((local) => tets[at + local]);
      for (let k = 0; k < 3; k++) {
        if (points[3 * middle + k] !== (points[3 * a + k] + points[3 * b + k]) / 2) isCurved[middle] = 1;
      }
    }
  }
  const mesh = { points, tets, onBoundary, isCurved };
  return straighten(mesh, untangle(mesh));
}
