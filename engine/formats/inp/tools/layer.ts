// One layer of elements behind the facets of a rigid tool, so that contact sees them as the faces of a body.
import { InputError } from "../../../base/errors.ts";
import { listUnder } from "../../../base/list_map.ts";
import { memoized } from "../../../base/memo.ts";
import { formatNumber } from "../../../base/text.ts";
import { add, addScaled, AXES, cross, dot, norm, normalize, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import { FACE_STRIDE } from "../../../model/topology.ts";
import type { FileCellKind, MeshFile } from "../../mesh_file.ts";
import { cellKind } from "../cell_types.ts";
import type { Workpiece } from "./workpiece.ts";

/** Seen from the side that touches, its corners run anticlockwise. A line has that side on its left. */
export interface ToolFacet {
  readonly corners: readonly number[];
  /** One after each corner that starts an edge; or none. */
  readonly middles: readonly number[];
}

export interface ToolLayer {
  /** For each facet, the face that lies on it. */
  readonly faces: number[];
  readonly depth: number;
}

const PLANE_LABELS = { stress: "CPS", strain: "CPE", axisymmetric: "CAX" };
/** The back of each facet keeps at least this share of its size. */
const LEAST_BACK = 0.5;
/** A facet must have a greater cosine with the mean normal at each of its corners. */
const FOLDED = 0.05;
const HALVINGS = 30;
/** As a share of the size of the elements. */
const ON_AXIS = 1e-6;

/** At each corner; for a line, at its first. Its length is that of the line, or the area that the two edges span. */
function normalsOf(points: readonly Vec3[]): Vec3[] {
  if (points.length === 2) return [cross(AXES[2], subtract(points[1], points[0]))];
  return points.map((point, a) =>
    cross(subtract(points[(a + 1) % points.length], point), subtract(points.at(a - 1)!, point))
  );
}

export function normalOfFacet(mesh: MeshFile, { corners }: ToolFacet): Vec3 {
  const normal = normalsOf(corners.map((node) => mesh.position(node))).reduce(add);
  if (norm(normal) > 0) return normalize(normal);
  throw new InputError(`The rigid surface has a facet of no size at node ${mesh.nodeIds.idOf(corners[0])}. Remove it.`);
}

export function addLayer(mesh: MeshFile, facets: readonly ToolFacet[], workpiece: Workpiece, place: number): ToolLayer {
  const isFlat = facets[0].corners.length === 2;
  if (isFlat !== (workpiece.theory !== undefined)) {
    throw new InputError(
      isFlat
        ? "This rigid surface is a line, which can touch only plane elements. Use R3D4, a CYLINDER or a REVOLUTION."
        : "This rigid surface is one in space, and cannot touch plane elements. Use R2D2, RAX2 or SEGMENTS.",
    );
  }
  const inward = inwardDirections(mesh, facets, workpiece);
  const depth = depthOf(mesh, facets, inward, workpiece);
  const behind = (node: number, share: number): number =>
    mesh.addNode(mesh.nodeIds.highest + 1, ...addScaled(mesh.position(node), inward.get(node)!, share * depth));
  const back = memoized((node: number) => behind(node, 1));
  const halfway = memoized((node: number) => behind(node, 0.5));
  const faces = facets.map(({ corners, middles }) => {
    const [a, b] = corners;
    const nodes = isFlat
      ? [b, a, back(a), back(b), ...middles.flatMap((middle) => [middle, halfway(a), back(middle), halfway(b)])]
      : [
        ...corners.map(back),
        ...corners,
        ...middles.map(back),
        ...middles,
        ...middles.length > 0 ? corners.map(halfway) : [],
      ];
    const marker = cellKind(`${isFlat ? PLANE_LABELS[workpiece.theory!] : "C3D"}${nodes.length}`);
    const kind: FileCellKind = marker.becomes ?? marker;
    return FACE_STRIDE * mesh.addCell(mesh.cellIds.highest + 1, kind, nodes, place) + (isFlat ? 0 : 1);
  });
  return { faces, depth };
}

/** By node. On the axis of a ring it stays on the axis. */
function inwardDirections(
  mesh: MeshFile,
  facets: readonly ToolFacet[],
  { theory, size }: Workpiece,
): Map<number, Vec3> {
  const normals = new Map<number, Vec3[]>();
  for (const facet of facets) {
    const normal = normalOfFacet(mesh, facet);
    for (const corner of facet.corners) listUnder(normals, corner).push(normal);
  }
  const inward = new Map<number, Vec3>();
  for (const [node, own] of normals) {
    const sum = own.reduce(add);
    if (theory === "axisymmetric" && Math.abs(mesh.position(node)[0]) <= ON_AXIS * size) sum[0] = 0;
    if (!own.every((normal) => dot(normal, sum) > FOLDED * norm(sum))) {
      throw new InputError(
        `The rigid surface folds back, branches or changes its side at (${
          mesh.position(node).map((x) => formatNumber(x, 4)).join(", ")
        }). ` +
          "Round it there, and turn all its elements alike.",
      );
    }
    inward.set(node, scale(normalize(sum), -1));
  }
  for (const { corners, middles } of facets) {
    middles.forEach((middle, a) =>
      inward.set(middle, scale(add(inward.get(corners[a])!, inward.get(corners[(a + 1) % corners.length])!), 0.5))
    );
  }
  return inward;
}

/** As deep as the workpiece's elements are large, or as the tightest bend allows. */
function depthOf(
  mesh: MeshFile,
  facets: readonly ToolFacet[],
  inward: Map<number, Vec3>,
  { size, theory }: Workpiece,
): number {
  const fits = (depth: number): boolean =>
    facets.every(({ corners }) => {
      const front = corners.map((node) => mesh.position(node));
      const back = corners.map((node, a) => addScaled(front[a], inward.get(node)!, depth));
      const before = normalsOf(front);
      const after = normalsOf(back);
      const keepsEdge = (_: Vec3, a: number): boolean => {
        const edge = subtract(front.at(a - 1)!, front[a]);
        return dot(subtract(back.at(a - 1)!, back[a]), edge) >= LEAST_BACK * dot(edge, edge);
      };
      const keepsRadius = ([radius]: Vec3, a: number): boolean => back[a][0] >= Math.min(radius, LEAST_BACK * radius);
      return front.every(keepsEdge) && (theory !== "axisymmetric" || front.every(keepsRadius)) &&
        before.every((normal, a) => dot(normal, after[a]) >= LEAST_BACK * LEAST_BACK * dot(normal, normal));
    });
  let depth = size;
  for (let k = 0; k < HALVINGS && !fits(depth); k++) depth /= 2;
  return depth;
}

/** `widthAt` turns the area of a plane element into a volume. The differences are exact for quadratic shapes. */
export function volumeOfCell(mesh: MeshFile, cell: number, widthAt: (point: Vec3) => number): number {
  const { shape } = mesh.kinds[cell].type!;
  const points = Array.from(mesh.nodesOf(cell), (node) => mesh.position(node));
  const positionAt = (natural: Vec3): Vec3 => {
    const N = shape.values(natural);
    return points.reduce<Vec3>((sum, point, a) => addScaled(sum, point, N[a]), [0, 0, 0]);
  };
  return shape.rule(2 * shape.order).reduce((sum, { point, weight }) => {
    const [r, s, t = scale(AXES[2], widthAt(positionAt(point)))] = AXES.slice(0, shape.dimension).map((axis) =>
      subtract(positionAt(addScaled(point, axis, 0.5)), positionAt(addScaled(point, axis, -0.5)))
    );
    return sum + weight * Math.abs(dot(cross(r, s), t));
  }, 0);
}
