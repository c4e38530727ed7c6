// Checks how the faces of a body from a file meet each other.
import { BoxTree } from "../../base/box_tree.ts";
import { formatPoint } from "../../base/text.ts";
import { cross, normalize, scale, type Vec3 } from "../../base/vec3.ts";
import { type Boundary, evaluateBoundary } from "../boundary.ts";
import type { Brep, Edge } from "../brep.ts";
import { diagonal, edgeBox } from "../extent.ts";
import { groupsOf } from "../groups.ts";

export function middleOf({ range, at }: Edge): Vec3 {
  return at((range[0] + range[1]) / 2);
}

/** Lists the faces of each edge, and for each face whether the edge runs anticlockwise round it, seen from outside. */
export function sidesOf({ edges, faces }: Boundary): { face: number; isAnticlockwise: boolean }[][] {
  const sides = edges.map((): { face: number; isAnticlockwise: boolean }[] => []);
  faces.forEach(({ trims, reversed }, face) => {
    for (const { edge, side } of trims) {
      if (side !== "both" && edges[edge].curve) {
        sides[edge].push({ face, isAnticlockwise: (side === "left") !== reversed });
      }
    }
  });
  return sides;
}

/** The edges that have a face on one side only, each with that face. */
export function freeEdges(boundary: Boundary): { edge: number; face: number }[] {
  return sidesOf(boundary).flatMap((sides, edge) => sides.length === 1 ? [{ edge, face: sides[0].face }] : []);
}

/**
 * Finds the free edges that sewing could not close. Each is longer than `gap`, and its middle is further than `gap`
 * from the box of every other free edge.
 */
export function findLoneEdges(boundary: Boundary, gap: number): { edge: number; face: number }[] {
  const { edges } = evaluateBoundary(boundary);
  const free = freeEdges(boundary);
  const boxes = free.map(({ edge }) => edgeBox(edges[edge]));
  const tree = new BoxTree(Float64Array.from(boxes.flat(2)));
  return free.filter(({ edge }, i) => diagonal(boxes[i]) > gap && tree.near(middleOf(edges[edge]), gap).length < 2);
}

/**
 * Whether the middle of a free edge comes within `gap` of the box of an edge of another face, so that sewing may join
 * them.
 */
export function maySew(boundary: Boundary, gap: number): boolean {
  const { edges } = evaluateBoundary(boundary);
  const sides = sidesOf(boundary);
  const tree = new BoxTree(Float64Array.from(edges.map(edgeBox).flat(2)));
  return freeEdges(boundary).some(({ edge, face }) =>
    tree.near(middleOf(edges[edge]), gap).some((other) =>
      sides[other].length > 0 && sides[other].every((side) => side.face !== face)
    )
  );
}

export function openAt(boundary: Boundary, { edge, face }: { edge: number; face: number }): string {
  const place = formatPoint(middleOf(evaluateBoundary(boundary).edges[edge]));
  return `The body is open: face ${boundary.faces[face].names[0]} has no neighbour along its edge through ${place}.`;
}

/**
 * The face that most often disagrees with its neighbours on which side is the outside, if any does. With `isByShell`,
 * only neighbours in the same shell count.
 */
export function findMisdirected(boundary: Boundary, isByShell = false): number | undefined {
  const shellOf = new Map(boundary.solids.flat().flatMap((shell) => shell.map((face) => [face, shell])));
  const balances = boundary.faces.map(() => ({ wrong: 0, all: 0 }));
  for (const sides of sidesOf(boundary).filter(({ length }) => length === 2)) {
    if (isByShell && shellOf.get(sides[0].face) !== shellOf.get(sides[1].face)) continue;
    for (const { face } of sides) {
      balances[face].all++;
      if (sides[0].isAnticlockwise === sides[1].isAnticlockwise) balances[face].wrong++;
    }
  }
  const shares = balances.map(({ wrong, all }) => wrong && wrong / all);
  const worst = shares.reduce((most, share) => Math.max(most, share), 0);
  return worst > 0 ? shares.indexOf(worst) : undefined;
}

/** True if each shell is in one piece, and at most two faces meet at an edge. */
export function hasSimpleShells(boundary: Boundary): boolean {
  const shared = sidesOf(boundary).filter((sides) => sides.length > 1);
  const pieces = groupsOf(boundary.faces.length, shared.map(([a, b]) => [a.face, b.face]));
  return shared.every((sides) => sides.length === 2) && pieces.length === boundary.solids.flat().length;
}

/** A face's outward unit normal at the middle of one of its edges. */
export function normalAtEdge({ edges, faces }: Brep, face: number, edge: number): Vec3 {
  const { at, trims, reversed } = faces[face];
  const { range } = edges[edge];
  const { du, dv } = at(...trims.find((trim) => trim.edge === edge)!.uv((range[0] + range[1]) / 2));
  return scale(normalize(cross(du, dv)), reversed ? -1 : 1);
}
