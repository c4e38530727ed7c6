// A body's boundary as plain data. It can be posted to a worker, and evaluated there without the CAD kernel.
import { addScaled, subtract, type Vec3 } from "../base/vec3.ts";
import type { Brep, Edge, Face, Trim } from "./brep.ts";
import { type Curve, curveAt, curveAxis } from "./forms/curve.ts";
import { type Surface, surfaceAxes, surfaceFunction } from "./forms/surface.ts";
import { pointInPlane } from "./placement.ts";

export interface BoundaryEdge {
  /** The edge's curve. A pole has none. */
  curve?: Curve;
  /** The vertices at the start and the end of `range`. */
  vertices: [number, number];
  range: [number, number];
  /** The names of a sheet's free edge, with the most specific first. */
  names?: string[];
}

export interface BoundaryTrim {
  edge: number;
  side: Trim["side"];
  /** Which of the face's loops it belongs to. */
  loop: number;
  /** The edge in the surface's parameters, as a curve whose x is u and whose y is v. A plane needs none. */
  path?: Curve;
}

export interface BoundaryFace {
  /** The most specific name comes first. */
  names: string[];
  surface: Surface;
  /** True where du × dv points into the material. */
  reversed: boolean;
  trims: BoundaryTrim[];
}

export interface Boundary {
  vertices: Vec3[];
  edges: BoundaryEdge[];
  faces: BoundaryFace[];
  /** The faces of each shell of each solid. A polyhedron lists none, and a sheet has none. */
  solids: number[][][];
}

export function evaluateBoundary({ vertices, edges: plainEdges, faces }: Boundary): Brep {
  const edges = plainEdges.map((edge) => evaluateEdge(edge, vertices));
  return { vertices, edges, faces: faces.map((face) => evaluateFace(face, edges)) };
}

export function evaluateEdge({ curve, vertices, range }: BoundaryEdge, positions: Vec3[]): Edge {
  if (curve && curve.kind !== "line") {
    return { kind: "curve", vertices, range, at: (t) => curveAt(curve, t).point, axis: curveAxis(curve) };
  }
  // A straight edge runs exactly from vertex to vertex.
  const start = positions[vertices[0]];
  const chord = subtract(positions[vertices[1]], start);
  const [first, last] = range;
  const at = (t: number): Vec3 => addScaled(start, chord, (t - first) / (last - first));
  return { kind: curve ? "line" : "pole", vertices, range, at };
}

export function evaluateFace({ names, surface, reversed, trims }: BoundaryFace, edges: Edge[]): Face {
  const uvOf = ({ edge, path }: BoundaryTrim): Trim["uv"] => {
    if (surface.kind === "plane") return (t) => pointInPlane(surface.placement, edges[edge].at(t));
    return (t) => {
      const { point } = curveAt(path!, t);
      return [point[0], point[1]];
    };
  };
  return {
    names,
    type: surface.kind === "spline" || surface.kind === "offset" ? "freeform" : surface.kind,
    reversed,
    at: surfaceFunction(surface),
    axes: surfaceAxes(surface),
    trims: trims.map((trim) => ({ edge: trim.edge, side: trim.side, uv: uvOf(trim) })),
  };
}
