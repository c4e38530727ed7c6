// The lines of a mesh as they are seen: its outline, the edges of its surface, and its beams.
import { addScaled, cross, distance, dot, normalize, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import { boundaryFaces, edgeKey, faceOf, type MeshFacet, surfaceElements } from "../../model/topology.ts";
import { awayFrom } from "../spring_places.ts";
import type { Camera, Spot } from "./camera.ts";
import type { DepthMap } from "./depth_map.ts";
import type { Segment } from "./paths.ts";

/** The cosine of the angle, about 38°, beyond which two faces meet in a crease. */
const CREASE = 0.79;

/** Whether a line is hidden is asked at about this spacing. */
const SAMPLE_SPACING = 5;

/** No sketch has room for more lines of one kind, so further ones are not kept. */
export const MOST_SEGMENTS = 40_000;

export interface SketchLines {
  outline: Segment[];
  /** Creases behind the body. */
  hidden: Segment[];
  mesh: Segment[];
  beams: Segment[];
}

/** The outward unit normal of a face, from its corners. */
export function normalOf(mesh: Mesh, { nodes, shape, element }: MeshFacet): Vec3 {
  const [a, b, c, d = a] = nodes.slice(0, shape.cornerCount).map((node) => mesh.position(node));
  // The face of a plane element is an edge.
  if (!c) return awayFrom(mesh.centreOf(mesh.nodesOf(element)), a, normalize(cross(subtract(b, a), [0, 0, 1])));
  return normalize(cross(subtract(c, a), subtract(d, b)));
}

/** Adds the mesh's surface to `depths`. */
export function linesOf(mesh: Mesh, camera: Camera, depths: DepthMap): SketchLines {
  const spotOf = (node: number): Spot => camera.spotOf(mesh.position(node));
  const facesViewer = (normal: Vec3): boolean => dot(normal, camera.toViewer) > 0;
  const surface = boundaryFaces(mesh);
  const sheets = mesh.derived(surfaceElements).map((element): MeshFacet => (
    { shape: mesh.typeOf(element).shape, nodes: [...mesh.nodesOf(element)], element }
  ));
  const cover = (face: MeshFacet): void => {
    const centre = camera.spotOf(middleOf(mesh, face));
    for (const nodes of sidesOf(face)) {
      for (const [a, b] of segmentsOf(nodes.map(spotOf))) depths.addTriangle(centre, a, b);
    }
  };
  for (const number of surface) {
    const face = faceOf(mesh, number);
    if (facesViewer(normalOf(mesh, face))) cover(face);
  }
  sheets.forEach(cover);

  const lines: SketchLines = { outline: [], hidden: [], mesh: [], beams: [] };
  forEachEdge(mesh, surface, (nodes, normals) => {
    const facing = normals.filter(facesViewer).length;
    const isCrease = dot(normals[0], normals[1]) < CREASE;
    const shown = isCrease || facing === 1 ? lines.outline : lines.mesh;
    if (facing === 0 && !isCrease || shown.length > MOST_SEGMENTS) return;
    for (const segment of segmentsOf(nodes.map(spotOf))) {
      if (facing === 0) lines.hidden.push(segment);
      else addParts(segment, depths, shown, isCrease ? lines.hidden : []);
    }
  });
  for (const { nodes, normals } of edgesOfSheets(mesh, sheets)) {
    const isCrease = normals.length !== 2 || dot(normals[0], normals[1]) < CREASE;
    const shown = isCrease || normals.filter(facesViewer).length === 1 ? lines.outline : lines.mesh;
    if (shown.length > MOST_SEGMENTS) continue;
    for (const segment of segmentsOf(nodes.map(spotOf))) addParts(segment, depths, shown, isCrease ? lines.hidden : []);
  }
  for (let element = 0; element < mesh.elementCount && lines.beams.length <= MOST_SEGMENTS; element++) {
    if (!mesh.typeOf(element).family.hasAxis) continue;
    const spots = inOrder([...mesh.nodesOf(element)]).map(spotOf);
    for (const segment of segmentsOf(spots)) addParts(segment, depths, lines.beams, lines.hidden);
  }
  return lines;
}

/** A point on a face, near its middle. The mid-side nodes of a curved face lie nearer to that than its corners. */
export function middleOf(mesh: Mesh, { nodes, shape }: MeshFacet): Vec3 {
  return mesh.centreOf(nodes.length > shape.cornerCount ? nodes.slice(shape.cornerCount) : nodes);
}

/** Visits each edge of a closed surface with the normals of the two faces that meet there. */
function forEachEdge(mesh: Mesh, surface: Int32Array, visit: (nodes: number[], normals: Vec3[]) => void): void {
  const waiting = new Map<number, Vec3>();
  for (const number of surface) {
    const face = faceOf(mesh, number);
    const normal = normalOf(mesh, face);
    for (const nodes of sidesOf(face)) {
      const key = edgeKey(nodes[0], nodes[nodes.length - 1]);
      const other = waiting.get(key);
      if (waiting.delete(key)) visit(nodes, [other!, normal]);
      else waiting.set(key, normal);
    }
  }
}

/** Each edge of some surface elements, with the normals of all that meet there, as if they ran on from the first. */
function edgesOfSheets(mesh: Mesh, sheets: readonly MeshFacet[]): Iterable<{ nodes: number[]; normals: Vec3[] }> {
  const edges = new Map<number, { nodes: number[]; normals: Vec3[] }>();
  for (const sheet of sheets) {
    const normal = normalOf(mesh, sheet);
    for (const nodes of sidesOf(sheet)) {
      const key = edgeKey(nodes[0], nodes[nodes.length - 1]);
      const known = edges.get(key);
      if (known) known.normals.push(scale(normal, known.nodes[0] === nodes[0] ? -1 : 1));
      else edges.set(key, { nodes, normals: [normal] });
    }
  }
  return edges.values();
}

function sidesOf({ shape, nodes }: MeshFacet): number[][] {
  return shape.edges.map((edge) => inOrder(edge.nodes.map((local) => nodes[local])));
}

/** The nodes of an edge from one corner, through the mid-side node if there is one, to the other. */
function inOrder([first, last, ...middle]: readonly number[]): number[] {
  return [first, ...middle, last];
}

function segmentsOf(spots: readonly Spot[]): Segment[] {
  return spots.slice(1).map((spot, i) => [spots[i], spot]);
}

/** Cuts a segment where it goes out of sight. */
function addParts([a, b]: Segment, depths: DepthMap, shown: Segment[], hidden: Segment[]): void {
  const count = Math.ceil(distance(a, b) / SAMPLE_SPACING);
  const at = (step: number): Spot => step === count ? b : addScaled(a, subtract(b, a), step / count);
  const shows = Array.from({ length: count }, (_, i) => depths.shows(at(i + 0.5)));
  for (let start = 0, end = 1; end <= count; end++) {
    if (shows[end] === shows[start]) continue;
    (shows[start] ? shown : hidden).push([at(start), at(end)]);
    start = end;
  }
}
