// The default gap grows with the faces, so between whole parts it may reach across a clearance that was meant to stay open.
import { listUnder } from "../../../base/list_map.ts";
import { formatNumber, formatPoint } from "../../../base/text.ts";
import { cross, dot, norm } from "../../../base/vec3.ts";
import type { Mesh } from "../../../model/mesh.ts";
import type { PlacedTile } from "../../mortar/placed_tile.ts";
import { isWall, type Seam } from "./patch.ts";

/** Faces that are closer than this share of the larger one touch. */
const TOUCHING = 0.005;
/** Facets of one surface meet at under 50°. This is its cosine. */
const SMOOTH = 0.64;
/** By the order of a face: how far it may lie off its true surface, as a share of its size, for each radian that it turns by. */
const SAG = [0, 0.25, 0.03];

/** For each tile, the greatest sine of the angle to a neighbour on the same smooth surface. */
function turnsOf(tiles: ReadonlySet<PlacedTile>): Map<PlacedTile, number> {
  const atNode = new Map<number, PlacedTile[]>();
  for (const placed of tiles) for (const node of placed.tile.nodes) listUnder(atNode, node).push(placed);
  return new Map([...tiles].map((placed) => {
    const near = placed.tile.nodes.flatMap((node) => atNode.get(node)!);
    const smooth = near.filter(({ normal }) => dot(normal, placed.normal) > SMOOTH);
    return [placed, Math.max(...smooth.map(({ normal }) => norm(cross(normal, placed.normal))))];
  }));
}

/** Warns of a real gap that a tie spans, where the same tie has faces that touch. */
export function clearanceWarnings(mesh: Mesh, seams: readonly Seam[]): string[] {
  const pairs = seams.flatMap((seam) => seam.pairs ?? []).filter(({ own, other }) => !isWall(own) && !isWall(other));
  if (pairs.every(({ own, gap }) => gap <= TOUCHING * own.tile.size)) return [];
  const turns = turnsOf(new Set(pairs.flatMap(({ own, other }) => [own, other])));
  const slackOf = (placed: PlacedTile): number =>
    placed.tile.size * (TOUCHING + SAG[placed.tile.shape.order] * turns.get(placed)!);
  const apart = pairs.filter(({ own, other, gap, isOpen }) => isOpen && gap > Math.max(slackOf(own), slackOf(other)));
  if (apart.length === 0 || apart.length === pairs.length) return [];
  const { own, gap } = apart.reduce((a, b) => b.gap > a.gap ? b : a);
  return [
    `The tie joins faces that touch, but also some that are ${formatNumber(gap, 2)} apart, as near ${
      formatPoint(mesh.centreOf(own.tile.nodes))
    }. If that clearance is to stay open, give a smaller "gap". If not, give one that spans it.`,
  ];
}
