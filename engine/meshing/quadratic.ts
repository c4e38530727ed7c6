// Turns four-node tets into ten-node ones whose boundary follows the true surface.
import { square } from "../base/math.ts";
import { add, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { tet10 } from "../elements/shapes.ts";
import { bisectEdges } from "./bisection.ts";
import { addMidNodes, type BentMesh, type CurvedMesh } from "./mid_nodes.ts";
import { straighten } from "./straighten.ts";
import { bendCosine, distanceBetween } from "./tet/shapes.ts";
import { sharpPoints } from "./tet/sharp_points.ts";
import type { SurfaceProjection, VolumeMesh } from "./tet/types.ts";
import { type TwinEdges, twinEdges } from "./twin_edges.ts";
import { curvedBelow, untangle } from "./untangle.ts";

const HALVINGS = 2;
/**
 * A tet that is folded along the surface spoils the stress there if its bound of det J is under this share of the mean.
 */
const FOLDED = 0.15;
const EDGES = tet10.edges.map(({ nodes }) => nodes);
const MID_NODES_OF_SIDE = tet10.faces.map(({ nodes }) => nodes.slice(3));

/**
 * Adds the mid-side nodes. The result's points are the corners and then those nodes, and each of its tets has ten
 * nodes.
 */
export function raiseToQuadratic(linear: VolumeMesh, project: SurfaceProjection): VolumeMesh {
  let mesh = curve(linear, project);
  for (let attempt = 0; attempt < HALVINGS; attempt++) {
    const edges = awayFromSharpAngles(
      linear,
      curvedBelow(mesh, FOLDED, mayFold).flatMap((tet) => edgeUnderFold(mesh, tet)),
    );
    if (edges.length === 0) break;
    linear = bisectEdges(linear, edges);
    mesh = curveLike(linear, mesh);
  }
  const invalid = untangle(mesh);
  const offSurface = linear.offSurface.concat(straighten(mesh, invalid));
  return { ...linear, points: mesh.points, tets: mesh.tets, offSurface };
}

/** A fold needs three edges on the boundary. */
function mayFold({ tets, onBoundary }: BentMesh, tet: number): boolean {
  let count = 0;
  for (let at = 10 * tet + 4; at < 10 * tet + 10; at++) count += onBoundary[tets[at]];
  return count >= 3;
}

/**
 * Finds the edge to halve in a folded tet. If all three edges at a corner lie on one smooth surface, they are coplanar
 * there, so det J = 0 wherever the inner nodes go. Halving the inner edge that passes under that corner puts them in
 * different tets.
 */
function edgeUnderFold({ points, tets, onBoundary, nodeBetween }: CurvedMesh, tet: number): [number, number][] {
  const corners = [...tets.subarray(10 * tet, 10 * tet + 4)];
  const length = (p: number, q: number): number => distanceBetween(points, p, q);
  const isOuter = (corner: number): boolean =>
    corners.every((other) => other === corner || onBoundary[nodeBetween(corner, other)]);
  const under = EDGES.map(([i, j]): [number, number] => [corners[i], corners[j]]).filter(([c, d]) => {
    const [a, b] = corners.filter((corner) => corner !== c && corner !== d);
    // A needle's long edge is not halved. The new corner would lie on its chord, and be left behind when its twins
    // bend.
    const isNeedle = length(c, d) > 8 * Math.min(length(a, c), length(a, d), length(b, c), length(b, d));
    if (onBoundary[nodeBetween(c, d)] || isNeedle) return false;
    // At a blade the faces close in on each other, and halving the edge would only leave thinner tets.
    if (isOuter(a) && isOuter(b)) return bendCosine(points, a, b, c, d) > 0;
    return [a, b].some((top) => isOuter(top) && square(length(top, c)) + square(length(top, d)) < square(length(c, d)));
  });
  return under.slice(0, 1);
}

/**
 * Drops the edges that end at a sharp angle of the part. The tets there are thin already, and halving them would spread
 * that inward.
 */
function awayFromSharpAngles({ points, tets, boundary }: VolumeMesh, edges: [number, number][]): [number, number][] {
  if (edges.length === 0) return edges;
  const isEnd = new Set(edges.flat());
  const triangles: number[] = [];
  const tags: number[] = [];
  for (let k = 0; k < boundary.length; k += 3) {
    const corners = tet10.linear.faces[boundary[k + 1]].nodes.map((local) => tets[4 * boundary[k] + local]);
    if (!corners.some((corner) => isEnd.has(corner))) continue;
    triangles.push(...corners);
    tags.push(boundary[k + 2]);
  }
  const sharp = sharpPoints(points, triangles, tags);
  return edges.filter((ends) => !ends.some((end) => sharp.has(end)));
}

/** Adds the mid-side nodes, and puts those of the boundary on the true surface. */
function curve(linear: VolumeMesh, project: SurfaceProjection): CurvedMesh {
  const mesh = addMidNodes(linear);
  const { points, tets, onBoundary, isCurved } = mesh;
  const { boundary } = linear;
  // For each mid-side node on the boundary, the faces on the two sides of its edge.
  const tags = new Int32Array(2 * onBoundary.length);
  for (let k = 0; k < boundary.length; k += 3) {
    for (let i = 0; i < 3; i++) {
      const node = tets[10 * boundary[k] + MID_NODES_OF_SIDE[boundary[k + 1]][i]];
      tags[2 * node + onBoundary[node]] = boundary[k + 2];
      onBoundary[node] = 1;
    }
  }
  const straight = points.slice();
  const place = (node: number, from: Vec3): void => {
    const curved = onBoundary[node] ? project(from, tags[2 * node], tags[2 * node + 1]) : from;
    for (let k = 0; k < 3; k++) {
      points[3 * node + k] = curved[k];
      if (curved[k] !== straight[3 * node + k]) isCurved[node] = 1;
    }
  };
  for (let node = 0; node < onBoundary.length; node++) if (onBoundary[node]) place(node, vec3At(straight, node));
  bendTwinsAlike(mesh, twinEdges(mesh), (node) => tags[2 * node] !== tags[2 * node + 1], (node, leader) => {
    place(node, add(vec3At(straight, node), subtract(vec3At(points, leader), vec3At(straight, leader))));
  });
  return mesh;
}

/**
 * Two long edges that lie close together would cross if only one were bent, so each bend is copied from twin to twin.
 * The bends of the fixed edges spread first, and then those of the edges inside faces.
 */
function bendTwinsAlike(
  { isCurved }: CurvedMesh,
  twins: TwinEdges,
  isFixed: (node: number) => boolean,
  follow: (node: number, leader: number) => void,
): void {
  const nodes = [...twins.keys()];
  const settled = new Set(nodes.filter(isFixed));
  const spread = (queue: number[]): void => {
    for (const leader of queue) {
      for (const node of twins.get(leader)!) {
        if (settled.has(node)) continue;
        settled.add(node);
        follow(node, leader);
        queue.push(node);
      }
    }
  };
  spread([...settled].filter((node) => isCurved[node]));
  const onFaces = nodes.filter((node) => isCurved[node] && !settled.has(node));
  for (const node of onFaces) settled.add(node);
  spread(onFaces);
}

/** Adds the mid-side nodes. An edge that the `earlier` mesh has too is bent as it is there. */
function curveLike(linear: VolumeMesh, earlier: CurvedMesh): CurvedMesh {
  const mesh = addMidNodes(linear);
  const straight = mesh.points.slice();
  for (let at = 0; at < earlier.tets.length; at += 10) {
    for (let k = 4; k < 10; k++) {
      const before = earlier.tets[at + k];
      if (!(earlier.isCurved[before] | earlier.onBoundary[before])) continue;
      const node = mesh.nodeBetween(earlier.tets[at + EDGES[k - 4][0]], earlier.tets[at + EDGES[k - 4][1]]);
      if (node < 0) continue;
      for (let x = 0; x < 3; x++) mesh.points[3 * node + x] = earlier.points[3 * before + x];
      mesh.isCurved[node] = earlier.isCurved[before];
      mesh.onBoundary[node] = earlier.onBoundary[before];
    }
  }
  const { points } = mesh;
  bendTwinsAlike(mesh, twinEdges(mesh), (node) => mesh.onBoundary[node] + mesh.isCurved[node] > 0, (node, leader) => {
    for (let k = 0; k < 3; k++) points[3 * node + k] += points[3 * leader + k] - straight[3 * leader + k];
    mesh.isCurved[node] = 1;
  });
  return mesh;
}
