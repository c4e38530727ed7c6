import { type BoxTest, touching, widened } from "../base/box_tree.ts";
import { InputError } from "../base/errors.ts";
import type { Predicate } from "../base/field.ts";
import { formatNumber, formatPoint } from "../base/text.ts";
import { distance, type Vec3 } from "../base/vec3.ts";
import { distanceToFace } from "./distance.ts";
import { farPointWarning, isFarFromFace } from "./far_point.ts";
import type { Mesh } from "./mesh.ts";
import type { Model } from "./model.ts";
import { nearestNode, nodesAt, nodesWhere } from "./node_search.ts";
import { isWholeParts, selectSolid, sideOfCommon } from "./parts.ts";
import {
  intersection,
  type Kind,
  selectAll,
  selectEdges,
  selectElements,
  selectFaces,
  type Selection,
  selectNodes,
  union,
} from "./selection.ts";
import { edgeKey, edgeOf, FACE_STRIDE, Tolerances } from "./topology.ts";

export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
  /** The test of a box that a replay has turned. `min` and `max` then only enclose that box. */
  readonly holds?: Predicate;
}

/** An object selector has exactly one of these keys. */
export interface SelectorForms {
  at?: Vec3;
  box?: Box;
  plane?: { point: Vec3; normal: Vec3 };
  where?: Predicate;
  nodes?: number[];
  elements?: number[];
  faces?: [number, number][];
  edges?: [number, number][];
  intersect?: Selector[];
  except?: Selector;
  face?: Vec3;
  solid?: Vec3;
}

export type Selector = string | Selector[] | SelectorForms;

export function select(model: Model, selector: Selector): Selection {
  const { mesh } = model;
  if (typeof selector === "string") return model.sets.get(selector);
  if (Array.isArray(selector)) {
    const parts = selector.map((part) => selectSomething(model, part));
    return withDoubtsOf(parts, union(mesh, parts));
  }
  const { at, box, plane, where, nodes, elements, faces, edges, intersect, face, solid } = selector;
  if (at) return selectAt(mesh, at);
  if (box) return selectBox(mesh, box);
  if (plane) return selectPlane(mesh, plane.point, plane.normal);
  if (where) return selectWhere(mesh, where, selectAll(mesh)("nodes"));
  if (nodes) return selectNodes(mesh, nodes.map((id) => mesh.nodeIds.indexOf(id)));
  if (elements) return selectElements(mesh, elements.map((id) => mesh.elementIds.indexOf(id)));
  if (faces) return selectFaces(mesh, faces.map(([id, side]) => faceNumber(mesh, id, side)));
  if (edges) return selectEdges(mesh, edges.map(([a, b]) => edgeBetween(mesh, a, b)));
  if (face) return selectCadFace(model, face);
  if (solid) return selectSolid(model, solid);
  return selectCommon(model, intersect ?? [selector]);
}

/**
 * A part with `except` is taken away from the others, which spares listing all the rest of the mesh. A `face` is sought
 * among the solids that the others pick, since the faces of two solids may coincide.
 */
function selectCommon(model: Model, parts: Selector[]): Selection {
  const kept: Selection[] = [];
  const excluded: Selection[] = [];
  const facePoints: Vec3[] = [];
  for (const part of parts) {
    const { except, face }: SelectorForms = typeof part === "object" && !Array.isArray(part) ? part : {};
    if (except !== undefined) excluded.push(selectSomething(model, except));
    else if (face) facePoints.push(face);
    else kept.push(select(model, part));
  }
  const solids = facePoints.length > 0 ? kept.find((selection) => isWholeParts(model, selection)) : undefined;
  for (const point of facePoints) kept.push(selectCadFace(model, point, solids?.("elements")));
  const common = intersection(model.mesh, kept.length > 0 ? kept : [selectAll(model.mesh)], excluded);
  return Object.assign(withDoubtsOf([...kept, ...excluded], common), { side: () => sideOfCommon(model, kept, common) });
}

/** Moves the doubts of the parts to a new whole. */
function withDoubtsOf(parts: (Selection | undefined)[], whole: Selection): Selection {
  return Object.assign(whole, { doubts: parts.flatMap((part) => part?.doubts?.splice(0) ?? []) });
}

function selectCadFace(model: Model, point: Vec3, among?: readonly number[]): Selection {
  const { mesh, cadFaces } = model;
  const selection = model.cadFaceNear(point, among);
  // A face of surface elements comes with its own doubts, and so does one between bonded parts.
  if (selection("elements").length > 0 || selection("faces").length === 0) return selection;
  const box = mesh.boxOf(selection("nodes"));
  if (!isFarFromFace(point, box, () => mesh.boxOf(mesh.connectivity.items))) return selection;
  const faces = selection("faces");
  const gap = faces.reduce((least, face) => Math.min(least, distanceToFace(mesh, face, point)), Infinity);
  const [name] = cadFaces.find((cadFace) => cadFace.faces.includes(faces[0]))!.names;
  return Object.assign(selection, { doubts: [farPointWarning(point, name, gap, box)] });
}

/** A name for `on`; or for `nodes` and `faces` where those are wanted, as when a deck's sets share a name. */
export interface SetDefinition {
  readonly name: string;
  readonly on: Selector;
  readonly nodes?: Selector;
  readonly faces?: Selector;
  readonly anyCase?: boolean;
}

export function selectDefinition(model: Model, { on, nodes, faces }: SetDefinition): Selection {
  const main = select(model, on);
  const own: Partial<Record<Kind, Selection>> = {
    elements: main,
    nodes: nodes === undefined ? undefined : select(model, nodes),
    faces: faces === undefined ? undefined : select(model, faces),
  };
  // Abaqus/CAE names a face's nodes and the solids behind it alike: the rest of those solids is not meant.
  const finer = own.faces ?? own.nodes;
  const rest = finer && main("elements").some((element) => !model.mesh.typeOf(element).family.hasAxis) ? finer : main;
  return Object.assign(withDoubtsOf(Object.values(own), (kind) => (own[kind] ?? rest)(kind)), { side: main.side });
}

/** An operand that picks nothing is a mistake that the rest of the selector would hide. */
function selectSomething(model: Model, selector: Selector): Selection {
  const selection = select(model, selector);
  if (selection("nodes").length > 0 || selection("elements").length > 0 || selection("faces").length > 0) {
    return selection;
  }
  const name = typeof selector === "string" ? selector : Object.keys(selector)[0];
  throw new InputError(`The part "${name}" of the selector picks nothing. Correct it, or remove it.`);
}

function selectAt(mesh: Mesh, point: Vec3): Selection {
  const nodes = nodesAt(mesh, point);
  if (nodes.length > 0 || mesh.nodeCount === 0) return selectNodes(mesh, nodes);
  const nearest = nearestNode(mesh, point);
  throw new InputError(
    `There is no node at ${formatPoint(point)}. The nearest is ${mesh.describeNode(nearest)}, ` +
      `${
        formatNumber(distance(point, mesh.position(nearest)), 3)
      } away. Give a node's position, or mesh so that one is there.`,
  );
}

function selectWhere(mesh: Mesh, isPicked: Predicate, candidates: readonly number[]): Selection {
  const x = mesh.coordinates;
  const tolerances = mesh.indexed(Tolerances);
  return selectNodes(mesh, candidates.filter((n) => isPicked(x[3 * n], x[3 * n + 1], x[3 * n + 2], tolerances.at(n))));
}

/** A distance that is greater than the tolerance of any node. */
function reachOf(mesh: Mesh): number {
  return 2 * mesh.indexed(Tolerances).most;
}

export function inBox({ min, max, holds }: Box): Predicate {
  if (holds) return holds;
  if (min.some((low, i) => low > max[i])) {
    throw new InputError(`The box's min ${formatPoint(min)} exceeds its max ${formatPoint(max)}. Swap those values.`);
  }
  const between = (value: number, i: number, slack: number): boolean =>
    value >= min[i] - slack && value <= max[i] + slack;
  return (x, y, z, tolerance) => between(x, 0, tolerance) && between(y, 1, tolerance) && between(z, 2, tolerance);
}

function selectBox(mesh: Mesh, box: Box): Selection {
  const near = touching(widened([...box.min, ...box.max], reachOf(mesh)));
  return selectWhere(mesh, inBox(box), nodesWhere(mesh, near));
}

function selectPlane(mesh: Mesh, point: Vec3, normal: Vec3): Selection {
  const reach = reachOf(mesh);
  const straddles: BoxTest = (boxes, at) => {
    let lowest = 0;
    let highest = 0;
    for (let i = 0; i < 3; i++) {
      const atMin = (boxes[at + i] - point[i]) * normal[i];
      const atMax = (boxes[at + i + 3] - point[i]) * normal[i];
      lowest += Math.min(atMin, atMax);
      highest += Math.max(atMin, atMax);
    }
    return lowest <= reach && highest >= -reach;
  };
  const [px, py, pz] = point;
  const [nx, ny, nz] = normal;
  return selectWhere(
    mesh,
    (x, y, z, tolerance) => Math.abs((x - px) * nx + (y - py) * ny + (z - pz) * nz) <= tolerance,
    nodesWhere(mesh, straddles),
  );
}

function faceNumber(mesh: Mesh, id: number, side: number): number {
  const element = mesh.elementIds.indexOf(id);
  const { name, shape } = mesh.typeOf(element);
  if (side <= shape.faces.length) return FACE_STRIDE * element + side - 1;
  throw new InputError(`Element ${id} is a ${name}, which has ${shape.faces.length} sides and no side ${side}.`);
}

function edgeBetween(mesh: Mesh, a: number, b: number): number {
  const key = edgeKey(mesh.nodeIds.indexOf(a), mesh.nodeIds.indexOf(b));
  if (edgeOf(mesh, key)) return key;
  throw new InputError(`No element has an edge from node ${a} to node ${b}. Give the corners at its ends.`);
}
