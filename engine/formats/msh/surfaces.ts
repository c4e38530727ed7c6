// A file with faces but no solids is a mesh of surface elements. Its lines mark their edges, or else are beams.
import { memoized } from "../../base/memo.ts";
import { plural, quote } from "../../base/text.ts";
import { SURFACE_TYPES } from "../../elements/types.ts";
import type { Selector } from "../../model/selectors.ts";
import { BOTTOM_FACE, edgeKey } from "../../model/topology.ts";
import { elementSelector, type Group, type Listener } from "../groups.ts";
import { BEAM, elementKind, type FileCellKind, type MeshFile } from "../mesh_file.ts";

export function isSurfaceMesh({ kinds }: MeshFile): boolean {
  return kinds.some(({ dimension }) => dimension === 2) && kinds.every(({ dimension }) => dimension < 3);
}

function liesOnSurface(mesh: MeshFile, line: number): boolean {
  const [a, b] = mesh.cornersOf(line);
  return mesh.cellsAt(a).some((cell) => {
    if (mesh.kinds[cell].dimension !== 2) return false;
    const corners = mesh.cornersOf(cell);
    return corners.some((corner, k) => edgeKey(corner, corners[(k + 1) % corners.length]) === edgeKey(a, b));
  });
}

/**
 * Makes elements of the faces, and beams of each group that has a line off their edges. `turned` faces are turned over.
 */
export function settleSurfaces(mesh: MeshFile, groups: readonly Group[], turned: number[], listener: Listener): void {
  const { kinds } = mesh;
  const kindOf = memoized(({ cornerCount, nodeCount }: FileCellKind) =>
    elementKind(
      SURFACE_TYPES.find(({ shape }) => shape.cornerCount === cornerCount && shape.nodeCount === nodeCount)!.name,
    )
  );
  kinds.forEach((kind, cell) => kinds[cell] = kind.dimension === 2 ? kindOf(kind) : kind);
  for (const cell of turned) {
    const nodes = mesh.nodesOf(cell);
    nodes.set(kinds[cell].type!.shape.faces[BOTTOM_FACE].nodes.map((local) => nodes[local]));
  }

  const loose = new Set([...kinds.keys()].filter((cell) => kinds[cell].dimension === 1 && !liesOnSurface(mesh, cell)));
  for (const { name, cells } of groups.filter(({ cells }) => cells.some((cell) => loose.has(cell)))) {
    for (const cell of cells.filter((cell) => kinds[cell].dimension === 1)) {
      if (kinds[cell].nodeCount > 2) {
        return listener.refuse(
          mesh.places[cell],
          `The group ${
            quote(name)
          } has lines on no surface element, so they are beams, but they have 3 nodes and ours ` +
            "have 2. In Gmsh, embed the curve in its surface, or mesh with -order 1.",
        );
      }
      kinds[cell] = BEAM;
      loose.delete(cell);
    }
  }
  const [first] = loose;
  if (first === undefined) return;
  listener.warn(
    mesh.places[first],
    `Left out: ${plural(loose.size, "line element")} in no group and on no surface element, such as element ` +
      `${mesh.cellIds.idOf(first)}. Put lines that are beams in a physical group.`,
  );
}

/** The elements among the cells, and the edges and nodes that the others mark; undefined if there are none. */
export function surfaceGroupSelector(mesh: MeshFile, cells: readonly number[]): Selector | undefined {
  const marked = (dimension: number): number[][] =>
    cells.filter((cell) => !mesh.kinds[cell].type && mesh.kinds[cell].dimension === dimension)
      .map((cell) => mesh.cornersOf(cell).map((node) => mesh.nodeIds.idOf(node)));
  const parts = [
    elementSelector(mesh, cells.filter((cell) => mesh.kinds[cell].type)),
    { edges: marked(1) as [number, number][] },
    { nodes: marked(0).flat() },
  ].filter((part) => Object.values(part)[0].length > 0);
  return parts.length > 1 ? parts : parts[0];
}
