// Reads the `on` of mesh.surface.generate, and makes a boundary of those faces alone.
import { InputError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { compactBoundary } from "../../geometry/assemble.ts";
import type { Boundary } from "../../geometry/boundary.ts";
import { measureBrep, ROUGH_ACCURACY } from "../../geometry/properties.ts";
import { freeEdges } from "../../geometry/soundness/shells.ts";
import type { Selector } from "../../model/selectors.ts";
import { faceFinder, surveyBody } from "../plan.ts";
import { facesWithName } from "../size_requests.ts";
import { makeSheet } from "../surface/shell.ts";

/** The survey that finds a face by a point follows curves to this angle. */
const SURVEY_ANGLE = Math.PI / 8;

/** The edge at which a face is left out takes that face's names, unless they also name a face that is kept. */
export async function chooseFaces(
  boundary: Boundary,
  body: string,
  on: Selector,
  warn?: (message: string) => void,
): Promise<Boundary> {
  const picked = await pickFaces(boundary, body, on, warn);
  const faces = boundary.faces.filter((_, face) => picked.has(face));
  const taken = new Set(faces.flatMap(({ names }) => names));
  const edges = boundary.edges.slice();
  for (const { names, trims } of boundary.faces.filter((_, face) => !picked.has(face))) {
    const free = names.filter((name) => !taken.has(name));
    for (const { edge } of trims) edges[edge] = { ...edges[edge], names: [...edges[edge].names ?? [], ...free] };
  }
  return withRim(compactBoundary({ vertices: boundary.vertices, edges, faces, solids: [] }), `${body}.rim`);
}

/** Adds a name to all the free edges, unless the user has given it to something else. */
function withRim(boundary: Boundary, rim: string): Boundary {
  const { faces, edges } = boundary;
  if ([...faces, ...edges].some(({ names }) => names?.includes(rim))) return boundary;
  for (const { edge } of freeEdges(boundary)) edges[edge].names = [...edges[edge].names ?? [], rim];
  return boundary;
}

function partsOfList(on: Selector): Exclude<Selector, Selector[]>[] {
  return Array.isArray(on) ? on.flatMap(partsOfList) : [on];
}

async function pickFaces(
  boundary: Boundary,
  body: string,
  on: Selector,
  warn?: (message: string) => void,
): Promise<Set<number>> {
  const finder = lazy(async (): Promise<(point: Vec3) => number> => {
    const shell = makeSheet(boundary);
    const { area } = measureBrep(shell.brep, ROUGH_ACCURACY);
    return faceFinder(shell, await surveyBody(shell, area, SURVEY_ANGLE, Math.sqrt(area) / 400), warn);
  });
  const picked = new Set<number>();
  for (const part of partsOfList(on)) {
    if (part === body || part === "all") boundary.faces.forEach((_, face) => picked.add(face));
    else if (typeof part === "string") facesWithName(boundary.faces, body, part).forEach((face) => picked.add(face));
    else if (part.face) picked.add((await finder())(part.face));
    else {
      throw new InputError(
        `"on" cannot use "${Object.keys(part)[0]}", as there is no mesh yet. Use names of faces, or "face".`,
      );
    }
  }
  return picked;
}
