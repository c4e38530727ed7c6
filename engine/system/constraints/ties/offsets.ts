// How the side that a patch is tied to carries a point that lies off it. Every way is exact for rigid motions.
import { lazy } from "../../../base/memo.ts";
import {
  add,
  addScaled,
  AXES,
  cross,
  dot,
  norm,
  normalize,
  perpendiculars,
  scale,
  subtract,
  type Vec3,
} from "../../../base/vec3.ts";
import type { Mesh } from "../../../model/mesh.ts";
import type { Moments } from "./moments.ts";
import { isWall, type TiePatch } from "./patch.ts";
import { Relation, shiftKey } from "./relation.ts";

/** An offset under this share of a face is noise in the coordinates, and is never worth an arm. */
const NOISE = 1e-5;

/** The mean deformation of the partners under one patch. */
export class Carrier {
  /** Two directions in their surface and their normal, and the vectors that are dual to those. */
  readonly #axes: Vec3[];
  readonly #duals: Vec3[];
  /** The derivatives along the first two axes. */
  readonly #slopes: Relation[];
  readonly #size: number;
  readonly #position: (node: number) => Vec3;

  constructor(readonly mesh: Mesh, readonly patch: TiePatch, readonly moments: Moments) {
    const { normal, nodes, gradients } = moments;
    const [{ tile, centre }] = patch.partners;
    const isPlane = tile.sense !== 0;
    const across = patch.form === "edge" ? cross(normal, patch.axis!) : isPlane ? AXES[2] : [0, 0, 0] as Vec3;
    const second = norm(across) > 0.1 ? normalize(across) : perpendiculars(normal)[0];
    this.#size = Math.min(...patch.partners.map(({ tile }) => tile.size));
    this.#position = (node) => subtract(mesh.position(node), centre);
    this.#slopes = [cross(second, normal), second].map((direction) =>
      nodes.reduce((slope, node, j) => {
        const weight = dot(gradients[j], direction);
        return slope.addWeight(shiftKey(node), Math.abs(weight) * this.#size < 1e-13 ? 0 : weight);
      }, new Relation())
    );
    const [a, b] = this.#slopes.map((slope, k) => isPlane && k === 1 ? second : slope.weighted(this.#position));
    const area = norm(cross(a, b));
    const n = scale(cross(a, b), 1 / area);
    this.#axes = [a, b, n];
    this.#duals = [scale(cross(b, n), 1 / area), scale(cross(n, a), 1 / area), n];
  }

  /** The small rotation of their surface. */
  readonly rotation = lazy((): Relation => {
    const [, , n] = this.#axes;
    const rotation = new Relation();
    const isPlane = this.patch.partners[0].tile.sense !== 0;
    this.#slopes.forEach((slope, k) => {
      const dual = this.#duals[k];
      rotation.addMapped(slope, (v) => scale(add(cross(dual, v), scale(cross(dual, n), dot(n, v))), 1 / 2));
    });
    rotation.hasArms = true;
    return isPlane ? new Relation().addMapped(rotation, ([, , z]) => [0, 0, z]) : rotation;
  });

  /**
   * Completes a relation whose weights add up to 0, so that no rigid motion shows in it. `spin` is the rotation of a wall on
   * either side, if there is one. Without it an offset stretches with the partners as far as it comes from their facets, and
   * the rest is a rigid arm. With `stretchesAll` there is no such rest, and so nothing that would have to turn. `lift` is an
   * arm that the caller adds.
   */
  close(relation: Relation, spin: Relation | undefined, stretchesAll: boolean, lift: Vec3 = [0, 0, 0]): Relation {
    const { form, partners } = this.patch;
    const rounding = 1e-12 * this.#size + 1e-14 * norm(partners[0].centre);
    let offset = add(relation.weighted(this.#position), lift);
    const stretch = (slope: Relation, axis: Vec3, share: number): void => {
      if (Math.abs(share) * norm(axis) <= rounding) return;
      relation.add(slope, -share);
      offset = addScaled(offset, axis, -share);
    };
    const inward = !spin && norm(offset) > rounding && this.#inward();
    if (inward) {
      const height = dot(offset, this.#axes[2]);
      const faceting = stretchesAll || Math.abs(height) < NOISE * this.#size
        ? Infinity
        : this.#size * this.moments.tilt / 2;
      const axis = inward.weighted(this.#position);
      stretch(inward, axis, Math.max(-faceting, Math.min(faceting, height)) / dot(axis, this.#axes[2]));
    }
    const stretched = !spin || form === "face" ? 2 : form === "edge" ? 1 : 0;
    for (let k = 0; k < stretched; k++) stretch(this.#slopes[k], this.#axes[k], dot(offset, this.#duals[k]));
    return norm(offset) > rounding ? relation.addSwing(spin ?? this.rotation(), scale(offset, -1)) : relation;
  }

  /** The motion of the partners' faces against the rest of their elements, if they are solid. */
  readonly #inward = lazy((): Relation | undefined => {
    const { mesh, moments } = this;
    if (this.patch.partners.some(isWall)) return undefined;
    const inward = new Relation();
    for (const [{ tile }, area] of moments.areas) {
      const outer = tile.nodes.slice(0, tile.shape.cornerCount);
      const inner = [...mesh.nodesOf(tile.element).subarray(0, mesh.typeOf(tile.element).shape.cornerCount)]
        .filter((node) => !outer.includes(node));
      for (const node of outer) inward.addWeight(shiftKey(node), area / moments.area / outer.length);
      for (const node of inner) inward.addWeight(shiftKey(node), -area / moments.area / inner.length);
    }
    return inward;
  });
}
