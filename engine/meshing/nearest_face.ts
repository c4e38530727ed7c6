import { InputError } from "../base/errors.ts";
import { lazy, memoized } from "../base/memo.ts";
import { formatNumber, formatPoint } from "../base/text.ts";
import { distance, type Vec3 } from "../base/vec3.ts";
import { boxOf } from "../geometry/extent.ts";
import { farPointWarning, isFarFromFace } from "../model/far_point.ts";
import { type Simplex, SimplexTree } from "./simplex_tree.ts";

/** Two faces are equally near if their distances differ by less than this share of a triangle's size. */
const TIE = 1e-4;

/** A curved triangle may lie this share of its longest side from the true face, as at eight to a circle. */
const SAG = 0.1;

/** A triangle of a CAD face. */
export interface Patch<Face> {
  corners: Simplex;
  face: Face;
  /** A number that the faces of one mesh share, if it is one of several that were made of a body's parts. */
  lump?: number;
  isCurved?: boolean;
}

function boxOfPatches<Face>(patches: Patch<Face>[]): number[] {
  return boxOf(patches.flatMap(({ corners }) => corners)).flat();
}

export class FaceSearch<Face> {
  readonly #tree: SimplexTree;
  readonly #wholeBox = lazy(() => boxOfPatches(this.patches));
  readonly #faceBox = memoized((face: Face) => boxOfPatches(this.patches.filter((patch) => patch.face === face)));

  constructor(readonly patches: Patch<Face>[]) {
    this.#tree = new SimplexTree(patches.map(({ corners }) => corners));
  }

  /**
   * Finds the face nearest to a point, with a warning if it is far away. It refuses a point that is equally near to two
   * faces, such as one on their edge.
   */
  nearest(point: Vec3, nameOf: (face: Face) => string): { face: Face; doubt?: string } {
    const { patches } = this;
    const { item, cost } = this.#tree.nearest(...point)!;
    const { corners, face, lump, isCurved } = patches[item];
    const size = distance(corners[0], corners[1]);
    const longest = Math.max(size, distance(corners[1], corners[2]), distance(corners[2], corners[0]));
    const facing = lump === undefined ? undefined : this.#tree.nearest(...point, {
      below: cost + (isCurved ? SAG : TIE) * longest,
      among: (other) => patches[other].lump !== undefined && patches[other].lump !== lump,
    });
    if (facing) {
      const [one, other] = [face, patches[facing.item].face].map(nameOf);
      throw new InputError(
        `The point ${formatPoint(point)} is as near to the face ${one} as to ${other}, which is another part's. Say ` +
          'which part is meant, with {"intersect": [part, {"face": point}]}.',
      );
    }
    const below = cost + TIE * size;
    const rival = this.#tree.nearest(...point, { below, among: (other) => patches[other].face !== face });
    if (!rival) {
      const box = this.#faceBox(face);
      return isFarFromFace(point, box, this.#wholeBox)
        ? { face, doubt: farPointWarning(point, nameOf(face), cost, box) }
        : { face };
    }
    const remedy = cost > size
      ? `It is ${formatNumber(cost, 3)} away from both: check its coordinates and units.`
      : "Give a point well inside the face that is meant.";
    const [one, other] = [face, patches[rival.item].face].map(nameOf);
    throw new InputError(`The point ${formatPoint(point)} is as near to the face ${one} as to ${other}. ${remedy}`);
  }
}

/** Finds the nearest face, for a caller that searches only once. */
export function nearestFace<Face>(patches: Patch<Face>[], point: Vec3, nameOf: (face: Face) => string): Face {
  return new FaceSearch(patches).nearest(point, nameOf).face;
}
