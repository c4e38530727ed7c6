// The triangles or quadrilaterals that cover some faces of a body, on shared points.
import { listUnder } from "../../base/list_map.ts";
import { cross, normalize, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import { edgeKey } from "../../model/topology.ts";
import { joinFaces } from "../surface/join.ts";
import type { SurfaceMesh } from "../surface/mod.ts";
import type { Shell } from "../surface/shell.ts";

/** The piece of a CAD edge that one side of a cell follows. */
export interface EdgeSpan {
  edge: number;
  /** The points at its two ends, and the edge's parameters there. */
  ends: [number, number];
  parameters: [number, number];
}

export interface Tiling {
  points: Vec3[];
  /** The corners of each cell, anticlockwise as seen from the top, and then any other nodes. */
  cells: number[][];
  /** The CAD face of each cell. */
  faces: number[];
  spans: EdgeSpan[];
}

export interface TileSide {
  ends: [number, number];
  cells: number[];
  span?: EdgeSpan;
}

export function tilingOf(shell: Shell, surface: SurfaceMesh): Tiling {
  const { points, triangles, tags, pointOfNode } = joinFaces(shell, surface);
  const spans = surface.wireframe.divisions.flatMap(({ nodes, parameters }, edge) =>
    nodes.slice(1).map((node, k): EdgeSpan => ({
      edge,
      ends: [pointOfNode[nodes[k]], pointOfNode[node]],
      parameters: [parameters[k], parameters[k + 1]],
    }))
  );
  return {
    points: Array.from({ length: points.length / 3 }, (_, point) => vec3At(points, point)),
    cells: Array.from(tags, (_, cell) => [triangles[3 * cell], triangles[3 * cell + 1], triangles[3 * cell + 2]]),
    faces: [...tags],
    // An edge that lies loose inside a face is not followed by its triangles.
    spans: spans.filter(({ ends }) => ends[0] >= 0 && ends[1] >= 0),
  };
}

/** The sides of cells that have only corners, by the `edgeKey` of their ends. */
export function sidesOfTiling({ cells, spans }: Tiling): Map<number, TileSide> {
  const sides = new Map<number, TileSide>();
  cells.forEach((corners, cell) =>
    corners.forEach((a, k) => {
      const b = corners[(k + 1) % corners.length];
      const known = sides.get(edgeKey(a, b));
      if (known) known.cells.push(cell);
      else sides.set(edgeKey(a, b), { ends: [a, b], cells: [cell] });
    })
  );
  for (const span of spans) {
    const side = sides.get(edgeKey(...span.ends));
    if (side) side.span = span;
  }
  return sides;
}

/** The spans that have the same ends as another, as round a narrow slit. One side would stand for both. */
export function twinSpans({ spans }: Tiling): EdgeSpan[] {
  const byEnds = new Map<number, EdgeSpan[]>();
  for (const span of spans) listUnder(byEnds, edgeKey(...span.ends)).push(span);
  return [...byEnds.values()].filter((twins) => twins.length > 1).flat();
}

/** The unit normal of the flat figure through three or four corners. */
export function normalOfCorners([a, b, c, d = a]: Vec3[]): Vec3 {
  return normalize(cross(subtract(c, a), subtract(d, b)));
}
