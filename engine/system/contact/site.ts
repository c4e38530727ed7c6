// A site is one condition of contact: a gap that may not be negative, with the pressure and the friction that go with it.
import { square } from "../../base/math.ts";
import { cross, dot, normalize, perpendiculars, type Vec3, vec3At } from "../../base/vec3.ts";
import { meanLameOf, meanModulusOf } from "../../materials/material.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Tile } from "../mortar/tile.ts";
import type { PlacedSurface } from "./placed_surface.ts";
import type { SurfaceTile } from "./surface.ts";

/** Three numbers for each node of a site. Its product with their motions is a length. */
export type SiteRow = Float64Array;

export interface ContactSite {
  /** It names the same site in every state and step. */
  readonly key: string;
  readonly pair: ContactPair;
  readonly nodes: readonly number[];
  /** At rest. The site's force is its pressure times this. */
  readonly area: number;
  readonly size: number;
  /** In the state at which it was made. */
  readonly gap: number;
  /** The direction in which the pressure pushes the site's own side, and two directions across that. */
  readonly normal: Vec3;
  readonly tangents: readonly Vec3[];
  /** These give the change of the gap, and the slip along each tangent. */
  readonly opening: SiteRow;
  readonly sliding: readonly SiteRow[];
  /** About the pressure that would compress an element by a unit of length, and the far greater one that stands for hard. */
  readonly elasticity: number;
  readonly hardness: number;
  /** What only a site on faces has. */
  readonly faces?: SiteFaces;
}

export interface SiteFaces {
  readonly own: SurfaceTile;
  readonly other: SurfaceTile;
  /** The site's own spot; and for each of its nodes the spot, and the area at rest that it shares with that. */
  readonly spot: number;
  readonly spots: readonly number[];
  readonly shares: readonly number[];
  /** The present area over that at rest. */
  readonly stretch: number;
  /** Only a site of a single node on the border of a patch has this. */
  readonly guard?: Guarding;
  /** Whether it lies away from the borders of both patches; and whether its own patch is all border. */
  readonly isInner: boolean;
  readonly isNarrow: boolean;
  /** For each node, whether it lies on the site's own side. */
  readonly isOwn: readonly boolean[];
  /** True where the force that a contact reports is that on the other side. */
  readonly isReversed: boolean;
  /** These give the change of the other face's slope along each tangent. */
  readonly tilting: readonly SiteRow[];
  /** Of the other face, along the tangents: 11, 12 and 22. It is positive where that is convex. */
  readonly curvature: readonly number[];
  /** The tiles that it may come to involve after a small slip. */
  nearby(): readonly SurfaceTile[];
}

export interface Guarding {
  /** How far the facets of a curve may put the node behind the face. The site's gap includes this. */
  readonly allowance: number;
  /** The keys of the mean sites round it. */
  readonly related: readonly string[];
}

/** A hard contact overlaps by this share of what its pressure compresses one element by. */
export const GIVE = 1e-4;
/** An open site grazes, and counts as touching, if its gap is under this share of what the pressure near it compresses an element by. */
export const GRAZING = 0.2;
/** A site whose spot is covered by less than this share softens, so that it lets go smoothly at the edge of the other face. */
const FULL_COVER = 0.2;
/** A spot that is covered by less than this share lies at the edge of the other face. */
const INNER_COVER = 0.95;

export function times(row: SiteRow, nodes: readonly number[], motion: Float64Array): number {
  let sum = 0;
  for (let a = 0; a < nodes.length; a++) {
    const at = 3 * nodes[a];
    sum += row[3 * a] * motion[at] + row[3 * a + 1] * motion[at + 1] + row[3 * a + 2] * motion[at + 2];
  }
  return sum;
}

export function addRow(force: Float64Array, factor: number, row: SiteRow, nodes: readonly number[]): void {
  for (let k = 0; factor !== 0 && k < row.length; k++) force[3 * nodes[k / 3 | 0] + k % 3] += factor * row[k];
}

/** Where each integral lies among those of one spot of a site. Those of vectors take three places. */
export const SUM = { weight: 0, share: 1, opening: 2, gradient: 5, lever: 8, size: 11 } as const;

/** The integrals over a site's overlaps, each weighted by the positive function of its own spot. */
export class SiteSums {
  area = 0;
  presentArea = 0;
  gap = 0;
  readonly normal: Vec3 = [0, 0, 0];
  readonly spots: number[] = [];
  readonly isOwn: boolean[] = [];
  /**
   * For each of `spots`: its shape function, negative on the other side; its positive function; the first times the normal; the
   * gradient of the shape function on the other side; and that gradient on either side, times the wall's lift.
   */
  readonly sums: number[] = [];
  /** The softest tile of each side. */
  own!: SurfaceTile;
  other!: SurfaceTile;

  constructor(readonly key: string, readonly spot: number) {}

  /** Where the sums of a spot start. */
  placeOf(spot: number, isOwn: boolean): number {
    const known = this.spots.indexOf(spot);
    if (known >= 0) return SUM.size * known;
    this.spots.push(spot);
    this.isOwn.push(isOwn);
    return this.sums.push(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) - SUM.size;
  }

  see(own: SurfaceTile, other: SurfaceTile): void {
    const softer = (a: SurfaceTile | undefined, b: SurfaceTile): SurfaceTile =>
      a && compliance(a.tile) >= compliance(b.tile) ? a : b;
    this.own = softer(this.own, own);
    this.other = softer(this.other, other);
  }

  toSite({ surface, normals }: PlacedSurface, rest: Pick<SiteFaces, "nearby" | "guard">): ContactSite {
    const { key, spot, spots, sums, area, own, other } = this;
    const normal = normalize(this.normal);
    const tangents = own.tile.sense === 0 ? perpendiculars(normal) : [cross(normal, [0, 0, 1])];
    const vectorAt = (a: number, place: number): Vec3 =>
      [0, 1, 2].map((i) => sums[SUM.size * a + place + i] / area) as Vec3;
    const rowOf = (entry: (at: number, i: number) => number): SiteRow =>
      new Float64Array(3 * spots.length).map((_, k) => entry(SUM.size * (k / 3 | 0), k % 3) / area);
    const along = (at: number, e: Vec3): number => sums[at] * e[0] + sums[at + 1] * e[1] + sums[at + 2] * e[2];
    const bend = (e: Vec3, f: Vec3 = [0, 0, 0]): number =>
      spots.reduce((sum, own, a) => sum + dot(vectorAt(a, SUM.gradient), e) * dot(vec3At(normals, own), f), 0);
    const [first, second = [0, 0, 0]] = tangents;
    const tiles = [own.tile, other.tile];
    const elasticity = 1 / Math.max(...tiles.map(compliance));
    const cover = Math.min(1, area / (FULL_COVER * surface.spots[spot].area));
    const confined = Math.min(...tiles.map((tile) => confinement(tile) / compliance(tile)));
    return {
      key,
      pair: surface.pair,
      nodes: spots.map((own) => surface.spots[own].node),
      area,
      size: own.tile.size,
      gap: this.gap / area,
      normal,
      tangents,
      opening: rowOf((at, i) => sums[at + SUM.opening + i]),
      sliding: tangents.map((e) =>
        rowOf((at, i) => sums[at + SUM.weight] * e[i] + along(at + SUM.lever, e) * normal[i])
      ),
      elasticity,
      hardness: confined * Math.max(1, square(square(cover)) / GIVE),
      faces: {
        ...rest,
        own,
        other,
        spot,
        spots,
        shares: spots.map((_, a) => sums[SUM.size * a + SUM.share]),
        stretch: this.presentArea / area,
        isOwn: this.isOwn,
        isInner: !surface.spots[spot].isOnBorder && area > INNER_COVER * surface.spots[spot].area,
        isNarrow: !surface.wide.has(own.patch),
        isReversed: surface.isReversed(own, other),
        tilting: tangents.map((e) => rowOf((at, i) => along(at + SUM.gradient, e) * normal[i])),
        curvature: [bend(first, first), (bend(first, second) + bend(second, first)) / 2, bend(second, second)],
      },
    };
  }
}

/** The motion of a tile per pressure, as far as its own element goes. A wall gives way by shear. */
function compliance({ section, depth, size, lifts }: Tile): number {
  return (lifts ? square(Math.max(size, depth)) / depth : depth) / meanModulusOf(section.material);
}

/** How many times stiffer it is where it cannot spread sideways. For rubber that is much. */
function confinement({ section: { material }, lifts }: Tile): number {
  const { lambda, mu } = meanLameOf(material);
  return lifts ? 1 : (lambda + 2 * mu) / meanModulusOf(material);
}
