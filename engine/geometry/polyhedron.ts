// Bodies of flat polygons. They need no CAD kernel until a boolean or a split uses them.
import { InputError } from "../base/errors.ts";
import { listUnder } from "../base/list_map.ts";
import { atan2 } from "../base/math.ts";
import { formatNumber, formatPoint } from "../base/text.ts";
import { addScaled, cross, distance, dot, norm, subtract, type Vec3 } from "../base/vec3.ts";
import { type Boundary, type BoundaryEdge, type BoundaryFace, evaluateBoundary } from "./boundary.ts";
import type { Brep } from "./brep.ts";
import { lineThrough } from "./forms/curve.ts";
import { groupsOf } from "./groups.ts";
import { type Placement, placementAlong } from "./placement.ts";

/** How far a corner may lie from its face's plane, as a share of the face's size. */
export const FLATNESS = 1e-6;

export interface Polyhedron {
  kind: "polyhedron";
  vertices: Vec3[];
  /** Corners run anticlockwise, seen from outside the material. */
  faces: number[][];
  faceNames: string[][];
}

/** A polygon's side: its face, and its corners in that face's order. */
interface Side {
  face: number;
  from: number;
  to: number;
}

/** Checks that the faces are flat and close up, and turns them outward, whichever way each was given. */
export function makePolyhedron(name: string, vertices: Vec3[], polygons: number[][]): Polyhedron {
  polygons.forEach((polygon, face) => checkPolygon(vertices, polygon, face));
  const faces = polygons.map((polygon) => [...polygon]);
  const shells = orientShells(faces, pairSides(vertices, faces));
  const fans = shells.map((shell) => shell.flatMap((face) => fan(vertices, faces[face])));
  shells.forEach((shell, index) => {
    const probe = fans[index][0].reduce((sum, corner) => addScaled(sum, corner, 1 / 3), [0, 0, 0]);
    const depth = fans.filter((other, j) => j !== index && encloses(other, probe)).length;
    const isCavity = depth % 2 === 1;
    if (isInsideOut(fans[index]) !== isCavity) shell.forEach((face) => faces[face].reverse());
  });
  return { kind: "polyhedron", vertices, faces, faceNames: faces.map((_, face) => [`${name}.f${face}`]) };
}

function checkPolygon(vertices: Vec3[], polygon: number[], face: number): void {
  const missing = polygon.find((corner) => !(corner in vertices));
  if (missing !== undefined) {
    throw new InputError(`Face ${face} uses vertex ${missing}, but they are numbered 0 to ${vertices.length - 1}.`);
  }
  if (new Set(polygon).size < polygon.length) {
    throw new InputError(`Face ${face} lists a vertex twice. Give each corner once; the polygon closes by itself.`);
  }
  const corners = polygon.map((corner) => vertices[corner]);
  const size = corners.reduce((largest, corner) => Math.max(largest, distance(corner, corners[0])), 0);
  if (!(norm(areaVector(fan(vertices, polygon))) > 1e-12 * size * size)) {
    throw new InputError(
      `Face ${face}, at ${formatPoint(corners[0])}, has no area. List its corners in order around it.`,
    );
  }
  const { origin, z } = polygonPlacement(vertices, polygon);
  const warp = corners.reduce((largest, corner) => Math.max(largest, Math.abs(dot(subtract(corner, origin), z))), 0);
  if (warp > FLATNESS * size) {
    throw new InputError(
      `Face ${face}, at ${formatPoint(corners[0])}, is out of flat by ${formatNumber(warp, 3)}. ` +
        "Correct its vertices, or give it as triangles.",
    );
  }
}

/** The two sides that make each edge. */
function pairSides(vertices: Vec3[], faces: number[][]): Side[][] {
  const pairs = new Map<number, Side[]>();
  faces.forEach((polygon, face) =>
    polygon.forEach((from, corner) => {
      const to = polygon[(corner + 1) % polygon.length];
      const key = Math.min(from, to) * vertices.length + Math.max(from, to);
      listUnder(pairs, key).push({ face, from, to });
    })
  );
  for (const sides of pairs.values()) {
    if (sides.length === 2) continue;
    const { face, from, to } = sides[0];
    const edge = `the edge from vertex ${from} ${formatPoint(vertices[from])} to vertex ${to} ${
      formatPoint(vertices[to])
    }`;
    throw new InputError(
      sides.length === 1
        ? `The body is open: ${edge} belongs to face ${face} alone. Add the missing face.`
        : `Faces ${sides.map((side) => side.face).join(", ")} all meet at ${edge}. A solid has two faces at an edge.`,
    );
  }
  return [...pairs.values()];
}

/** Reverses faces until neighbours agree, and returns the faces of each connected shell. */
function orientShells(faces: number[][], pairs: Side[][]): number[][] {
  const neighbours = faces.map((): { face: number; opposed: boolean }[] => []);
  for (const [a, b] of pairs) {
    neighbours[a.face].push({ face: b.face, opposed: a.from === b.from });
    neighbours[b.face].push({ face: a.face, opposed: a.from === b.from });
  }
  const turned = new Map<number, boolean>();
  const shells: number[][] = [];
  for (const seed of faces.keys()) {
    if (turned.has(seed)) continue;
    turned.set(seed, false);
    const shell = [seed];
    for (const current of shell) {
      for (const { face, opposed } of neighbours[current]) {
        const turn = turned.get(current) !== opposed;
        if (turned.get(face) === !turn) {
          throw new InputError(`The faces around face ${face} form a one-sided surface. Check their vertices.`);
        }
        if (!turned.has(face)) shell.push(face);
        turned.set(face, turn);
      }
    }
    shells.push(shell);
  }
  for (const [face, turn] of turned) if (turn) faces[face].reverse();
  return shells;
}

/** Triangles whose signed sum is the polygon, convex or not. */
function fan(vertices: Vec3[], polygon: number[]): Vec3[][] {
  return polygon.slice(2).map((corner, i) => [vertices[polygon[0]], vertices[polygon[i + 1]], vertices[corner]]);
}

function areaVector(triangles: Vec3[][]): Vec3 {
  return triangles.reduce<Vec3>(
    (sum, [a, b, c]) => addScaled(sum, cross(subtract(b, a), subtract(c, a)), 0.5),
    [0, 0, 0],
  );
}

function isInsideOut(triangles: Vec3[][]): boolean {
  const apex = triangles[0][0];
  return triangles.reduce((volume, triangle) => volume + dot(subtract(triangle[0], apex), areaVector([triangle])), 0) <
    0;
}

/**
 * Says whether a closed shell encloses a point. The solid angles, by Van Oosterom and Strackee's formula, sum to ±4π
 * inside it and to 0 outside.
 */
export function encloses(triangles: readonly (readonly Vec3[])[], point: Vec3): boolean {
  let halfAngle = 0;
  for (const triangle of triangles) {
    const [a, b, c] = triangle.map((corner) => subtract(corner, point));
    const la = norm(a);
    const lb = norm(b);
    const lc = norm(c);
    halfAngle += atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
  }
  return Math.abs(halfAngle) > Math.PI;
}

export function polygonPlacement(vertices: Vec3[], polygon: number[]): Placement {
  return placementAlong(vertices[polygon[0]], areaVector(fan(vertices, polygon)));
}

export function polyhedronBoundary({ vertices, faces: polygons, faceNames }: Polyhedron): Boundary {
  const faces = polygons.map((polygon, face): BoundaryFace => ({
    names: faceNames[face],
    surface: { kind: "plane", placement: polygonPlacement(vertices, polygon) },
    reversed: false,
    trims: [],
  }));
  const edges = pairSides(vertices, polygons).map((sides, edge): BoundaryEdge => {
    const { from, to } = sides[0];
    for (const side of sides) {
      faces[side.face].trims.push({ edge, side: side.from === from ? "left" : "right", loop: 0 });
    }
    return { curve: lineThrough(vertices[from], vertices[to], [0, 1]), vertices: [from, to], range: [0, 1] };
  });
  return { vertices, edges, faces, solids: [] };
}

export function polyhedronBrep(polyhedron: Polyhedron): Brep {
  return evaluateBoundary(polyhedronBoundary(polyhedron));
}

/** The faces of each shell of each solid, the outer shell first. */
export function polyhedronSolids({ vertices, faces }: Polyhedron): number[][][] {
  const shells = groupsOf(faces.length, pairSides(vertices, faces).map(([a, b]): [number, number] => [a.face, b.face]));
  if (shells.length === 1) return [shells];
  const fans = shells.map((shell) => shell.flatMap((face) => fan(vertices, faces[face])));
  const around = fans.map(([triangle], index) => {
    const probe = triangle.reduce((sum, corner) => addScaled(sum, corner, 1 / 3), [0, 0, 0]);
    return [...fans.keys()].filter((other) => other !== index && encloses(fans[other], probe));
  });
  const isCavityOf = (shell: number, outer: number): boolean =>
    around[shell].length === around[outer].length + 1 && around[shell].includes(outer);
  return [...shells.keys()].filter((outer) => around[outer].length % 2 === 0)
    .map((outer) => [shells[outer], ...shells.filter((_, shell) => isCavityOf(shell, outer))]);
}
