// Sheets: bodies of faces that enclose no solid.
import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { dot, type Vec3 } from "../base/vec3.ts";
import type { Body } from "./body.ts";
import { type Boundary, evaluateBoundary } from "./boundary.ts";
import { freeEdges, normalAtEdge, openAt, sidesOf } from "./soundness/shells.ts";

/** Where three or more faces meet, two run on into each other if the cosine between their normals is above this. */
const SMOOTH = 0.9;

export function isSheet(body: Body): boolean {
  return body.kind === "kernel" && body.boundary.solids.length === 0;
}

/** Refuses a sheet. `remedy` says what can be done with one. */
export function requireSolid(name: string, body: Body, purpose: string, remedy: string): void {
  if (body.kind !== "kernel" || !isSheet(body)) return;
  const [free] = freeEdges(body.boundary);
  const cause = free ? `${openAt(body.boundary, free)} ` : "";
  throw new InputError(`${purpose} needs a solid, but ${quote(name)} is a surface. ${cause}${remedy}`);
}

/** The names of a body's edges. Only the free edges of a sheet have any. */
export function edgeNamesOf(body: Body): string[] {
  return body.kind === "kernel" ? [...new Set(body.boundary.edges.flatMap(({ names = [] }) => names))] : [];
}

/** Whether an odd number of faces, three or more, meet at some edge. No solid has such an edge. */
export function hasBranches(boundary: Boundary): boolean {
  return sidesOf(boundary).some(({ length }) => length > 1 && length % 2 === 1);
}

/** Names the free edges `<name>.e0`, `.e1`, …. */
export function nameFreeEdges(boundary: Boundary, name: string): Boundary {
  const edges = boundary.edges.slice();
  freeEdges(boundary).forEach(({ edge }, k) => edges[edge] = { ...edges[edge], names: [`${name}.e${k}`] });
  return { ...boundary, edges };
}

/**
 * Turns faces over until neighbours agree on which side is the top, and returns the names of those that it turned. In
 * each connected piece, the side that most faces have stays.
 */
export function orientSheet(boundary: Boundary): string[] {
  const { faces } = boundary;
  const links = linksOf(boundary);
  const isTurned = new Map<number, boolean>();
  for (const seed of faces.keys()) {
    if (isTurned.has(seed)) continue;
    isTurned.set(seed, false);
    const piece: number[] = [];
    // Edges with two faces are all followed before any branch, where the faces need not agree.
    const pending: FaceLink[][] = [[], []];
    for (let face: number | undefined = seed; face !== undefined;) {
      piece.push(face);
      for (const link of links[face]) pending[Number(link.isBranch)].push(link);
      const next = (): FaceLink | undefined => pending[0].pop() ?? pending[1].pop();
      let link = next();
      while (link && isTurned.has(link.to)) link = next();
      if (link) isTurned.set(link.to, isTurned.get(link.from) !== link.isOpposed);
      face = link?.to;
    }
    if (2 * piece.filter((face) => isTurned.get(face)).length <= piece.length) continue;
    for (const face of piece) isTurned.set(face, !isTurned.get(face));
  }
  const turned = faces.filter((_, face) => isTurned.get(face));
  for (const face of turned) face.reversed = !face.reversed;
  return turned.map(({ names }) => names[0]);
}

interface FaceLink {
  from: number;
  to: number;
  isOpposed: boolean;
  isBranch: boolean;
}

/** For each face, the neighbours that it should agree with. */
function linksOf(boundary: Boundary): FaceLink[][] {
  const brep = evaluateBoundary(boundary);
  const links = boundary.faces.map((): FaceLink[] => []);
  sidesOf(boundary).forEach((sides, edge) => {
    const isBranch = sides.length > 2;
    const normals: Vec3[] = isBranch ? sides.map(({ face }) => normalAtEdge(brep, face, edge)) : [];
    sides.forEach((one, i) =>
      sides.forEach((other, j) => {
        const isOpposed = one.isAnticlockwise === other.isAnticlockwise;
        if (i === j || isBranch && !((isOpposed ? -1 : 1) * dot(normals[i], normals[j]) > SMOOTH)) return;
        links[one.face].push({ from: one.face, to: other.face, isOpposed, isBranch });
      })
    );
  });
  return links;
}
