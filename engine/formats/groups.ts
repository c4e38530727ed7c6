// From a file's groups of cells to the model's selectors.
import { plural, quote } from "../base/text.ts";
import type { Selector, SelectorForms } from "../model/selectors.ts";
import { elementOfFace, FACE_STRIDE } from "../model/topology.ts";
import { BEAM, type FileCellKind, type MeshFile } from "./mesh_file.ts";

export interface Group {
  readonly name: string;
  readonly cells: readonly number[];
}

/** Hears what is amiss at a place in the file. */
export interface Listener {
  warn(place: number, message: string): void;
  refuse(place: number, message: string): void;
}

export function nodeSelector(mesh: MeshFile, nodes: readonly number[]): SelectorForms {
  return { nodes: nodes.map((node) => mesh.nodeIds.idOf(node)) };
}

export function elementSelector(mesh: MeshFile, cells: readonly number[]): SelectorForms {
  return { elements: cells.map((cell) => mesh.cellIds.idOf(cell)) };
}

/** A file numbers the edges of a wall after its top and its bottom. */
export const FIRST_WALL_EDGE = 2;

export function isWallEdge(mesh: MeshFile, face: number): boolean {
  return mesh.kinds[elementOfFace(face)].type!.family.isWall && face % FACE_STRIDE >= FIRST_WALL_EDGE;
}

/** The nodes of a face or of a wall's edge, the corners first. */
export function nodesOfFace(mesh: MeshFile, face: number): number[] {
  const cell = elementOfFace(face);
  const { faces, edges } = mesh.kinds[cell].type!.shape;
  const side = face % FACE_STRIDE;
  const all = mesh.nodesOf(cell);
  return (isWallEdge(mesh, face) ? edges[side - FIRST_WALL_EDGE] : faces[side]).nodes.map((local) => all[local]);
}

/** `isEdge` says which of the faces are given as edges, by their ends. */
export function faceSelector(mesh: MeshFile, faces: readonly number[], isEdge = isWallEdge): Selector {
  const edges = faces.filter((face) => isEdge(mesh, face)).map((face) =>
    nodeSelector(mesh, nodesOfFace(mesh, face).slice(0, 2)).nodes as [number, number]
  );
  const sides = faces.filter((face) => !isEdge(mesh, face)).map((
    face,
  ): [number, number] => [mesh.cellIds.idOf(elementOfFace(face)), face % FACE_STRIDE + 1]);
  if (edges.length === 0) return { faces: sides };
  return sides.length === 0 ? { edges } : [{ faces: sides }, { edges }];
}

/** The elements among the cells, and the faces, edges and nodes that the others mark; undefined if there are none. */
export function cellSelector(mesh: MeshFile, cells: readonly number[]): Selector | undefined {
  const markers = cells.filter((cell) =>
    !mesh.kinds[cell].type && (!mesh.kinds[cell].dimension || mesh.liesOnElement(cell))
  );
  const cornersOf = (dimension: number): number[][] =>
    markers.filter((cell) => mesh.kinds[cell].dimension === dimension).map((cell) => mesh.cornersOf(cell));
  const parts = [
    elementSelector(mesh, cells.filter((cell) => mesh.kinds[cell].type)),
    faceSelector(mesh, cornersOf(2).flatMap((corners) => mesh.facesOn(corners).slice(0, 1))),
    { edges: cornersOf(1).map((ends) => nodeSelector(mesh, ends).nodes as [number, number]) },
    nodeSelector(mesh, cornersOf(0).flat()),
  ].filter((part) => Object.values(part)[0].length > 0);
  return parts.length > 1 ? parts : parts[0];
}

/**
 * Decides what the lines and faces are. Those on solids or surfaces mark edges and faces. A group with a line
 * elsewhere is made of beams, as is every line of a mesh of lines alone.
 * What remains is refused if it is named, and else left out aloud.
 */
export function settleMarkers(mesh: MeshFile, groups: readonly Group[], listener: Listener): void {
  const { kinds } = mesh;
  const markers = [...kinds.keys()].filter((cell) => !kinds[cell].type && kinds[cell].dimension > 0);
  const loose = new Set(markers.filter((cell) => !mesh.liesOnElement(cell)));
  const refuses = (cells: readonly number[], isWrong: (kind: FileCellKind) => boolean, message: string): boolean => {
    const cell = cells.find((cell) => isWrong(kinds[cell]));
    if (cell !== undefined) listener.refuse(mesh.places[cell], `Element ${mesh.cellIds.idOf(cell)} ${message}`);
    return cell !== undefined;
  };
  const hasBodies = kinds.some(({ dimension, type }) => type && dimension > 1);
  for (const { name, cells } of hasBodies ? groups : [{ name: "", cells: markers }]) {
    const stray = cells.filter((cell) => loose.has(cell));
    if (stray.length === 0) continue;
    if (
      refuses(stray, ({ dimension }) => dimension === 2, `of ${quote(name)} ${NOT_ON_SOLID}`)
    ) return;
    const lines = cells.filter((cell) => kinds[cell].dimension === 1);
    if (
      refuses(
        lines,
        ({ nodeCount }) => nodeCount > 2,
        "is a beam with 3 nodes; ours have 2. In Gmsh, mesh with -order 1.",
      )
    ) return;
    for (const cell of lines) {
      kinds[cell] = BEAM;
      loose.delete(cell);
    }
  }
  const [first] = loose;
  if (first === undefined) return;
  listener.warn(
    mesh.places[first],
    `Left out: ${plural(loose.size, "line or surface element")} in no group and on no solid, such as element ` +
      `${mesh.cellIds.idOf(first)}. Put lines that are beams in a physical group.`,
  );
}

const NOT_ON_SOLID = "is not a face of any solid. In Gmsh, put every volume in a Physical Volume, and embed or " +
  "remove surfaces that bound none. If it is a shell, give it a shell's type in a deck, or a file of its own.";
