import { add, scale, type Vec3 } from "../base/vec3.ts";
import { type Body, requireUnited } from "./body.ts";
import { type Boundary, evaluateBoundary } from "./boundary.ts";
import type { Brep } from "./brep.ts";
import { polyhedronBoundary } from "./polyhedron.ts";
import { type BodyProperties, type BodySize, measureBrep, ROUGH_ACCURACY } from "./properties.ts";
import { isSheet } from "./sheet.ts";
import { freeEdges, middleOf, normalAtEdge } from "./soundness/shells.ts";

const sizes = new WeakMap<Body, BodySize>();

/** The body's exact boundary. It never needs the CAD kernel. */
export function boundaryOf(body: Body): Boundary {
  requireUnited(body);
  return ownBoundary(body);
}

function ownBoundary(body: Body): Boundary {
  return body.kind === "kernel" ? body.boundary : polyhedronBoundary(body);
}

/** The volume and the area, to `ROUGH_ACCURACY`. */
export function sizeOf(body: Body): BodySize {
  if (body.kind === "kernel" && body.size) return body.size;
  if (!sizes.has(body)) sizes.set(body, measureBrep(evaluateBoundary(ownBoundary(body)), ROUGH_ACCURACY));
  return sizes.get(body)!;
}

export async function withBrep<T>(body: Body, use: (brep: Brep) => T): Promise<T> {
  return await use(evaluateBoundary(ownBoundary(body)));
}

/** A named edge of a sheet. `position` is its middle, and `normal` points to the top of its face there. */
export interface EdgeProperties {
  name: string;
  names: string[];
  position: Vec3;
  normal: Vec3;
}

/** A sheet has no volume, and its centre is that of its area. */
export function inspectBody(body: Body): Promise<BodyProperties & { edges?: EdgeProperties[] }> {
  return withBrep(body, (brep) => {
    const measured = measureBrep(brep);
    if (!isSheet(body)) return measured;
    const boundary = boundaryOf(body);
    const moment = measured.faces.map(({ center, area }) => scale(center, area)).reduce(add);
    const edges = freeEdges(boundary).map(({ edge, face }): EdgeProperties => {
      const { names = [] } = boundary.edges[edge];
      return { name: names[0], names, position: middleOf(brep.edges[edge]), normal: normalAtEdge(brep, face, edge) };
    });
    return { ...measured, volume: 0, center: scale(moment, 1 / measured.area), edges };
  });
}
