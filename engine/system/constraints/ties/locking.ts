// A thin curved shell bends without stretching. Two meshes of it do that in slightly different ways, so a tie that makes the finer
// follow the coarser stiffens it. With the coarser side following, the finer has room to adapt.
import { formatNumber } from "../../../base/text.ts";
import { cross, distance, dot, norm } from "../../../base/vec3.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { FOLD_SINE } from "../../../model/wall_joints.ts";
import type { PlacedTile } from "../../mortar/placed_tile.ts";
import { isWall, type Seam, type TiePatch } from "./patch.ts";

/**
 * Sags of a face, in thicknesses. From the first the coarser side follows. The others cost an arch about 3% of its frequency: with
 * linear elements or sides that are nearly alike, and with quadratic ones that leave room.
 */
const SAG = { noticeable: 0.1, doubtful: 1.2, doubtfulWithRoom: 7 };
/** The following side leaves room enough if it has under this share of the other's nodes along a line. */
const ROOMY = 0.76;

/** The greatest sag of the shells in a seam over their thickness, and a node there. */
function sagOf(patches: readonly TiePatch[]): { share: number; node: number } {
  const worst = { share: 0, node: -1 };
  const ofWalls = patches.filter(({ tile, partners }) =>
    tile && isWall(tile) &&
    partners.every((partner) => isWall(partner) && Math.abs(dot(partner.normal, tile.normal)) > 0.5)
  );
  const meetings = Map.groupBy(
    ofWalls.flatMap((patch) => patch.nodes.map((node) => ({ node, patch }))),
    ({ node }) => node,
  );
  for (const [node, [{ patch }, ...others]] of meetings) {
    const own = patch.tile!;
    for (const { patch: { tile: other } } of others) {
      const sine = norm(cross(own.normal, other!.normal));
      const length = distance(own.centre, other!.centre);
      if (sine > FOLD_SINE || length === 0) continue;
      const share = sine * length / 8 / own.tile.depth;
      if (share > worst.share) Object.assign(worst, { share, node });
    }
  }
  return worst;
}

/** The nodes of the following side along a line, as a share of those of the other. */
function finenessOf(patches: readonly TiePatch[]): number {
  const isFace = patches[0].form === "face";
  const countOf = ({ tile: { shape: { order, cornerCount } } }: PlacedTile): number =>
    isFace ? order * order * (cornerCount - 2) : order;
  const sumOver = (tiles: Iterable<PlacedTile>): number => [...tiles].reduce((sum, tile) => sum + countOf(tile), 0);
  const share = sumOver(patches.map(({ tile }) => tile!)) /
    sumOver(new Set(patches.flatMap(({ partners }) => partners)));
  return isFace ? Math.sqrt(share) : share;
}

/** Whether a seam had better be tied from its other side, if it is one of thin curved shells. Of any other it gives undefined. */
export function locksThisWay(patches: readonly TiePatch[]): boolean | undefined {
  return sagOf(patches).share > SAG.noticeable ? finenessOf(patches) > 1 : undefined;
}

export function tieLockingWarnings(mesh: Mesh, seams: readonly Seam[]): string[] {
  return seams.flatMap(({ patches }) => {
    const { share, node } = sagOf(patches);
    if (share < SAG.doubtful) return [];
    if (share < SAG.doubtfulWithRoom && patches[0].middles.length > 0 && finenessOf(patches) < ROOMY) return [];
    if (finenessOf(patches) === 1 && patches.every(({ partners }) => partners.length === 1)) return [];
    return [
      `The tie may make the shells too stiff in bending. They are thin and curved at ${
        mesh.describeNode(node)
      }, where an element ` +
      `sags by ${formatNumber(share, 2)} thicknesses. Refine both sides there, or give them the same divisions.`,
    ];
  }).slice(0, 1);
}
