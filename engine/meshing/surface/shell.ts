// A shell holds what every mesh of one body's faces starts from.
import { InputError } from "../../base/errors.ts";
import { formatPoint } from "../../base/text.ts";
import { type Boundary, evaluateBoundary } from "../../geometry/boundary.ts";
import type { Brep } from "../../geometry/brep.ts";
import type { PartRegion } from "../../geometry/parts/lumps.ts";
import { type Chart, makeChart } from "./chart.ts";
import { facesOfEdges } from "./edges.ts";

export interface Shell {
  boundary: Boundary;
  brep: Brep;
  /** The chart of each face. */
  charts: Chart[];
  /** The faces of each edge. On a solid they are two. */
  facesOf: number[][];
  /** True if the triangles are for surface elements, so that neither side of a face has material behind it. */
  isSheet?: boolean;
  /** The faces of each part, if several parts share faces. */
  regions?: PartRegion[];
}

/** Refuses a body that touches itself along an edge. */
export function makeShell(boundary: Boundary, regions?: PartRegion[]): Shell {
  const brep = evaluateBoundary(boundary);
  const facesOf = facesOfEdges(brep);
  const regionsAt = brep.faces.map(() => regions ? [] : [0]);
  regions?.forEach(({ sides }, region) => sides.forEach(({ face }) => regionsAt[face].push(region)));
  brep.edges.forEach(({ kind, range, at }, index) => {
    const uses = facesOf[index].flatMap((face) => regionsAt[face]);
    const isSound = uses.length > 0 && uses.every((region) => uses.filter((other) => other === region).length === 2);
    if (kind === "pole" || isSound) return;
    throw new InputError(
      `The body touches itself along the edge through ${formatPoint(at((range[0] + range[1]) / 2))}, where it has no ` +
        "thickness. Let its parts overlap there, or move them apart.",
    );
  });
  return { boundary, brep, charts: brep.faces.map((face) => makeChart(brep, face)), facesOf, regions };
}

/** Any number of faces may meet at an edge of a sheet. */
export function makeSheet(boundary: Boundary): Shell {
  const brep = evaluateBoundary(boundary);
  const charts = brep.faces.map((face) => makeChart(brep, face));
  return { boundary, brep, charts, facesOf: facesOfEdges(brep), isSheet: true };
}

export function faceName({ brep }: Shell, face: number): string {
  return brep.faces[face].names[0];
}
