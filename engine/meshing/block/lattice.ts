import { InputError } from "../../base/errors.ts";
import { pow } from "../../base/math.ts";
import { cross, distance, dot, subtract, type Vec3 } from "../../base/vec3.ts";
import { hex8 } from "../../elements/shapes.ts";
import { type CurveByLength, straight } from "../curves.ts";

export interface BlockGeometry {
  /** The eight corners, in the order of a hex8's nodes. */
  readonly corners: Vec3[];
  readonly divisions: Vec3;
  /** For each direction, the last cell's length divided by the first's. */
  readonly grading: Vec3;
  /** The curved edges. `curve` makes the curve between the two corners that `between` names. */
  readonly edges: { between: [number, number]; curve(from: Vec3, to: Vec3): CurveByLength }[];
}

/** Each corner's i, j, k as 0 or 1. */
export const CORNER_BITS: Vec3[] = hex8.nodes.map((node) => node.map((r) => (r + 1) / 2) as Vec3);

interface BlockEdge {
  readonly axis: number;
  readonly start: Vec3;
  /** For each lattice index along the edge, how far the edge lies off the straight line between its corners. */
  readonly offsets: Vec3[];
}

/**
 * A block's points, by the transfinite map of its edges. Indices count half cells, so that even ones are the cells'
 * corners and odd ones their middles.
 */
export class Lattice {
  /** The last index in each direction. */
  readonly last: Vec3;
  /** For each direction, the map's parameter at each index. */
  readonly #parameters: number[][];
  readonly #corners: Float64Array;
  readonly #curved: BlockEdge[];

  constructor(readonly geometry: BlockGeometry) {
    const { corners, divisions, grading, edges } = geometry;
    for (const { nodes: [a, b] } of hex8.edges) {
      if (distance(corners[a], corners[b]) > 0) continue;
      throw new InputError(`Corners ${a} and ${b} are the same point. A block needs eight distinct corners.`);
    }
    this.last = divisions.map((n) => 2 * n) as Vec3;
    this.#corners = new Float64Array(corners.flat());
    this.#parameters = divisions.map((n, axis) => graded(n, grading[axis]));
    const seen = new Set<number>();
    this.#curved = edges.map(({ between: [a, b], curve }) => {
      const axes = [0, 1, 2].filter((axis) => CORNER_BITS[a][axis] !== CORNER_BITS[b][axis]);
      if (axes.length !== 1) throw new InputError(`No edge of a block joins corners ${a} and ${b}. Check "between".`);
      if (seen.has(1 << a | 1 << b)) throw new InputError(`The edge between corners ${a} and ${b} is curved twice.`);
      seen.add(1 << a | 1 << b);
      const [axis] = axes;
      const [from, to] = CORNER_BITS[a][axis] === 0 ? [a, b] : [b, a];
      const bent = curve(corners[from], corners[to]);
      const chord = straight(corners[from], corners[to]);
      const offsetAt = (s: number): Vec3 => s === 0 || s === 1 ? [0, 0, 0] : subtract(bent(s), chord(s));
      return { axis, start: CORNER_BITS[from], offsets: this.#parameters[axis].map(offsetAt) };
    });
  }

  /** The trilinear map of the corners, plus each curved edge's offset, fading linearly away from that edge. */
  position(index: Vec3): Vec3 {
    const [alongI, alongJ, alongK] = this.#parameters;
    const s = [alongI[index[0]], alongJ[index[1]], alongK[index[2]]];
    const point: Vec3 = [this.#straight(s, 0), this.#straight(s, 1), this.#straight(s, 2)];
    for (const { axis, start, offsets } of this.#curved) {
      let weight = 1;
      for (let other = 0; other < 3; other++) if (other !== axis) weight *= start[other] ? s[other] : 1 - s[other];
      for (let d = 0; d < 3; d++) point[d] += weight * offsets[index[axis]][d];
    }
    return point;
  }

  /** Coordinate `d` of the trilinear map. */
  #straight(s: number[], d: number): number {
    const c = this.#corners;
    const bottom = mix(mix(c[d], c[3 + d], s[0]), mix(c[9 + d], c[6 + d], s[0]), s[1]);
    const top = mix(mix(c[12 + d], c[15 + d], s[0]), mix(c[21 + d], c[18 + d], s[0]), s[1]);
    return mix(bottom, top, s[2]);
  }

  isOnSurface(index: Vec3): boolean {
    return index.some((i, axis) => i === 0 || i === this.last[axis]);
  }

  /** The shortest edge of a cell at a point. */
  spacingAt(index: Vec3): number {
    const here = this.position(index);
    return 2 *
      Math.min(...index.map((i, axis) => distance(here, this.position(index.with(axis, i === 0 ? 1 : i - 1) as Vec3))));
  }

  /** Says whether i, j and k form a right-handed set, judged in the middle cell. */
  isRightHanded(): boolean {
    // The middles of cells have the odd indices.
    const centre = this.geometry.divisions.map((n) => n % 2 === 1 ? n : n - 1) as Vec3;
    const [a, b, c] = centre.map((i, axis) =>
      subtract(this.position(centre.with(axis, i + 1) as Vec3), this.position(centre.with(axis, i - 1) as Vec3))
    );
    return dot(cross(a, b), c) > 0;
  }
}

/** Interpolates from a to b. The result is exact at both ends, and wherever a equals b. */
function mix(a: number, b: number, s: number): number {
  return s === 1 ? b : a + (b - a) * s;
}

/**
 * Returns 2n + 1 parameters from 0 to 1. They are the ends and the middles of n cells whose lengths form a geometric
 * progression.
 */
export function graded(n: number, ratio: number): number[] {
  if (n === 1 && ratio !== 1) {
    throw new InputError("A direction with one division cannot be graded. Set its grading to 1.");
  }
  const ends = [0];
  for (let cell = 0; cell < n; cell++) ends.push(ends[cell] + (ratio === 1 ? 1 : pow(ratio, cell / (n - 1))));
  return Array.from({ length: 2 * n + 1 }, (_, i) => (ends[i >> 1] + ends[(i + 1) >> 1]) / (2 * ends[n]));
}
