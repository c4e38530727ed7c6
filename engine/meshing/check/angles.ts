import { acos } from "../../base/math.ts";
import { memoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import type { Shape } from "../../elements/shapes.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { CadFace } from "../../model/model.ts";
import { joinedTo } from "../../model/parts.ts";
import { fillSideNormal } from "../../model/side_normal.ts";
import { boundaryFaces, elementOfFace, FACE_STRIDE, faceTwins } from "../../model/topology.ts";
import { sharpPoints, SLIVER_DEGREES } from "../tet/sharp_points.ts";
import { cornersOfFace } from "./connectivity.ts";

/** Angles are null where there is no element to have them. */
export interface Angles {
  minDihedralDegrees: number | null;
  maxDihedralDegrees: number | null;
  /** The mean of each element's smallest angle. */
  meanMinDihedralDegrees: number | null;
  /** The smallest angle in the elements that touch no sharp angle of the part. */
  minDihedralAwayFromSharpDegrees: number | null;
  worstElement: { id: number; position: Vec3 } | null;
  slivers: number;
  sliversAtSharpAngles: number;
}

export function checkAngles(mesh: Mesh, solids: number[], cadFaces: CadFace[]): Angles {
  const isSharp = markSharpNodes(mesh, cadFaces);
  const { start, items } = mesh.connectivity;
  const range = new Float64Array(2);
  let least = Infinity;
  let most = -Infinity;
  let leastAway = Infinity;
  let sum = 0;
  let worst = -1;
  let slivers = 0;
  let sliversAtSharpAngles = 0;
  for (const element of solids) {
    fillDihedralRange(range, mesh, element);
    const smallest = range[0];
    let touchesSharp = 0;
    for (let k = start[element]; k < start[element + 1]; k++) touchesSharp |= isSharp[items[k]];
    if (smallest < least) [least, worst] = [smallest, element];
    if (!touchesSharp) leastAway = Math.min(leastAway, smallest);
    most = Math.max(most, range[1]);
    sum += smallest;
    if (smallest >= SLIVER_DEGREES || mesh.typeOf(element).shape.figure !== "tet") continue;
    if (touchesSharp) sliversAtSharpAngles++;
    else slivers++;
  }
  const orNull = (angle: number): number | null => Number.isFinite(angle) ? angle : null;
  return {
    minDihedralDegrees: orNull(least),
    maxDihedralDegrees: orNull(most),
    meanMinDihedralDegrees: orNull(sum / solids.length),
    minDihedralAwayFromSharpDegrees: orNull(leastAway),
    worstElement: worst < 0 ? null : { id: mesh.elementIds.idOf(worst), position: mesh.centreOf(mesh.nodesOf(worst)) },
    slivers,
    sliversAtSharpAngles,
  };
}

function markSharpNodes(mesh: Mesh, cadFaces: CadFace[]): Uint8Array {
  const tagOf = new Map(cadFaces.flatMap(({ faces }, tag) => faces.map((face) => [face, tag] as const)));
  const isSharp = new Uint8Array(mesh.nodeCount);
  for (const skin of skinsOf(mesh, cadFaces)) {
    const triangles: number[] = [];
    const tags: number[] = [];
    for (const face of skin) {
      const corners = cornersOfFace(mesh, face);
      for (let k = 2; k < corners.length; k++) {
        triangles.push(corners[0], corners[k - 1], corners[k]);
        tags.push(tagOf.get(face) ?? -1);
      }
    }
    for (const node of sharpPoints(mesh.coordinates, triangles, tags)) isSharp[node] = 1;
  }
  return isSharp;
}

/** The mesh's boundary, and then that of each part that is bonded to others. */
function skinsOf(mesh: Mesh, cadFaces: CadFace[]): Iterable<number>[] {
  const skins: Iterable<number>[] = [mesh.derived(boundaryFaces)];
  const bonded = new Set(cadFaces.flatMap(({ faces, isBonded }) => isBonded ? faces : []));
  const unseen = new Set(bonded);
  for (const seed of unseen) {
    const twins = mesh.derived(faceTwins);
    const skin = [...joinedTo(mesh, [elementOfFace(seed)], bonded)]
      .flatMap((tet) => [0, 1, 2, 3].map((side) => FACE_STRIDE * tet + side))
      .filter((face) => twins[face] < 0 || bonded.has(face));
    for (const face of skin) unseen.delete(face);
    skins.push(skin);
  }
  return skins;
}

/** For each edge of a shape, the two sides that meet in it. */
const sidesAtEdges = memoized(({ edges, faces }: Shape) =>
  edges.map(({ nodes }) => [...faces.keys()].filter((side) => nodes.every((node) => faces[side].nodes.includes(node))))
);

const normals = new Float64Array(18);

/** Writes the smallest and the largest angle, in degrees, between the flat faces through the element's corners. */
function fillDihedralRange(range: Float64Array, mesh: Mesh, element: number): void {
  const { coordinates: x, connectivity: { start, items } } = mesh;
  const first = start[element];
  const shape = mesh.typeOf(element).shape.linear;
  for (let side = 0; side < shape.faces.length; side++) {
    const { nodes } = shape.faces[side];
    const a = 3 * items[first + nodes[0]];
    const b = 3 * items[first + nodes[1]];
    const c = 3 * items[first + nodes[2]];
    const d = 3 * items[first + nodes[3 % nodes.length]];
    const length = fillSideNormal(normals, 3 * side, x, a, b, c, d);
    for (let i = 0; i < 3; i++) normals[3 * side + i] /= length;
  }
  let high = -Infinity;
  let low = Infinity;
  for (const sides of sidesAtEdges(shape)) {
    const m = 3 * sides[0];
    const n = 3 * sides[1];
    // A collapsed face has no normal, and its NaN passes neither comparison.
    const cosine = -(normals[m] * normals[n] + normals[m + 1] * normals[n + 1] + normals[m + 2] * normals[n + 2]);
    if (cosine > high) high = cosine;
    if (cosine < low) low = cosine;
  }
  const isFlat = !(low <= high);
  range[0] = isFlat ? 0 : acos(Math.min(1, high)) * 180 / Math.PI;
  range[1] = isFlat ? 180 : acos(Math.max(-1, low)) * 180 / Math.PI;
}
