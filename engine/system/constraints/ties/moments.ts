// The integrals over a patch, from which its share of the tie follows.
import { memoized } from "../../../base/memo.ts";
import { dot, normalize, scale, type Vec3, vec3At } from "../../../base/vec3.ts";
import type { PlacedTile } from "../../mortar/placed_tile.ts";
import { isWall, type TiePatch } from "./patch.ts";

/** The functions of a face on the other side that are below this everywhere on a patch are rounding. */
const ROUNDING = 1e-13;

export interface Moments {
  readonly area: number;
  /** The nodes of the partners. */
  readonly nodes: number[];
  /** Row by row, the products of the patch's functions with one another, and with those of `nodes`. */
  readonly own: Float64Array;
  readonly mixed: Float64Array;
  /** Per node, the mean gradient of its function within the partners' surface. */
  readonly gradients: Vec3[];
  /** The partners' mean normal, and the greatest sine between a partner's normal and the patch's. */
  readonly normal: Vec3;
  readonly tilt: number;
  /** The area that each partner covers. */
  readonly areas: Map<PlacedTile, number>;
}

export function momentsOf(patch: TiePatch): Moments {
  const count = patch.arms?.length ?? patch.nodes.length;
  const nodes = [...new Set(patch.partners.flatMap(({ tile }) => tile.nodes))];
  const width = nodes.length;
  const placeOf = new Map(nodes.map((node, place) => [node, place]));
  const placesOf = memoized(({ tile }: PlacedTile) => tile.nodes.map((node) => placeOf.get(node)!));
  const own = new Float64Array(count * count);
  const mixed = new Float64Array(count * width);
  const gradients = new Float64Array(3 * width);
  const normal: Vec3 = [0, 0, 0];
  const areas = new Map<PlacedTile, number>();
  let alignment = 1;
  let total = 0;
  let last: PlacedTile | undefined;
  let places: number[] = [];
  let sense = 1;
  patch.sample((area, N, partner, { functions, towardR, towardS, normal: opposite }, facing) => {
    if (partner !== last) {
      places = placesOf(last = partner);
      sense = dot(partner.normal, patch.partners[0].normal) < 0 && isWall(partner) ? -1 : 1;
    }
    for (let a = 0; a < count; a++) {
      const weight = area * N[a];
      for (let b = 0; b <= a; b++) own[count * a + b] += weight * N[b];
      for (let j = 0; j < places.length; j++) mixed[width * a + places[j]] += weight * functions.N[j];
    }
    for (let j = 0; j < places.length; j++) {
      const byR = area * functions.byR[j];
      const byS = area * functions.byS[j];
      for (let i = 0; i < 3; i++) gradients[3 * places[j] + i] += byR * towardR[i] + byS * towardS[i];
    }
    for (let i = 0; i < 3; i++) normal[i] += sense * area * opposite[i];
    if (facing) alignment = Math.min(alignment, Math.abs(dot(facing, opposite)));
    areas.set(partner, (areas.get(partner) ?? 0) + area);
    total += area;
  });
  for (let a = 0; a < count; a++) for (let b = 0; b < a; b++) own[count * b + a] = own[count * a + b];
  return {
    area: total,
    nodes,
    own,
    mixed: mixed.map((value) => Math.abs(value) < ROUNDING * total ? 0 : value),
    gradients: nodes.map((_, j) => scale(vec3At(gradients, j), 1 / total)),
    normal: normalize(normal),
    tilt: alignment > 1 - 1e-12 ? 0 : Math.sqrt(1 - alignment * alignment),
    areas,
  };
}
