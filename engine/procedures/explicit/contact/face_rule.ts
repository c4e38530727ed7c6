// The points at which a face feels contact: its nodes, and its centre where the nodes alone cannot carry a pressure.
import { memoized } from "../../../base/memo.ts";
import type { Shape } from "../../../elements/shapes.ts";
import { TilePoint } from "../../../system/mortar/placed_tile.ts";
import type { Tile } from "../../../system/mortar/tile.ts";

const GAUSS = [[-Math.sqrt(0.6), 5 / 9], [0, 8 / 9], [Math.sqrt(0.6), 5 / 9]];

/**
 * A uniform pressure pulls the corners of a quad8 and does not load those of a tri6. With this share of the area at the
 * centre, every node has a positive one: these are Simpson's rule and the triangle's rule of seven points.
 */
const CENTRE_SHARES: Readonly<Record<number, number>> = { 6: 27 / 60, 8: 16 / 36 };

export interface FaceAreas {
  /** The area that each node stands for, and that of the centre. Together they give the nodal forces of a uniform pressure. */
  readonly ofNodes: number[];
  readonly ofCentre: number;
  /** The integral of each node's positive function. */
  readonly positive: number[];
  /** The area for each node of a mesh of such faces, or the length if it is the edge of a plane element. */
  readonly spacing: number;
}

/** Rows of r, s and a weight. */
function pointsOf({ figure }: Shape): number[][] {
  if (figure === "line") return GAUSS.map(([r, weight]) => [r, 0, weight]);
  return GAUSS.flatMap(([r, first]) =>
    GAUSS.map(([s, second]) =>
      figure === "tri" ? [(1 + r) / 2, (1 - r) * (1 + s) / 4, first * second * (1 - r) / 8] : [r, s, first * second]
    )
  );
}

const rules = memoized(pointsOf);

const POINT = new TilePoint();

export function areasOf(tile: Tile): FaceAreas {
  const { nodes, shape } = tile;
  const atRest = { tile, x: tile.rest };
  const consistent = nodes.map(() => 0);
  const positive = nodes.map(() => 0);
  let measure = 0;
  for (const [r, s, weight] of rules(shape)) {
    const { functions, jacobian, position } = POINT.moveTo(atRest, r, s);
    const area = weight * jacobian * tile.widthAt(functions.N, position);
    measure += weight * jacobian;
    for (let a = 0; a < nodes.length; a++) {
      consistent[a] += area * functions.N[a];
      positive[a] += area * functions.positive[a];
    }
  }
  const ofCentre = (CENTRE_SHARES[nodes.length] ?? 0) * positive.reduce((sum, area) => sum + area);
  const { N } = POINT.moveTo(atRest, shape.centre[0], shape.centre[1]).functions;
  const cells = shape.figure === "line" ? shape.order : shape.order * shape.order / (shape.figure === "tri" ? 2 : 1);
  return {
    ofNodes: consistent.map((area, a) => Math.max(0, area - ofCentre * N[a])),
    ofCentre,
    positive,
    spacing: measure / cells,
  };
}
