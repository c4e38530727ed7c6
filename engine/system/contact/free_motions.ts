// The rigid motions that the supports leave free, so that only contact can stop them. A vector over these motions is a `Mix`.
import { lazy } from "../../base/memo.ts";
import {
  addScaled as addVec3,
  cross,
  dot as dot3,
  scale as scaleVec3,
  subtract,
  type Vec3,
  vec3At,
} from "../../base/vec3.ts";
import { addScaled, dot, scale } from "../../linalg/vectors.ts";
import { describeMotion, freeMotionsOf, unknownsThatHold } from "../constraints/free_motion.ts";
import type { Reduction } from "../constraints/reduction.ts";
import type { RigidParts } from "../constraints/rigid_parts.ts";
import type { Dofs } from "../dofs.ts";
import type { SiteRow } from "./site.ts";

export type Mix = Float64Array;

/** The centre of a part's nodes and their root mean square distance from it, both over its radius. Unlike its box, they turn with it. */
interface PartSpread {
  readonly centre: Vec3;
  readonly size: number;
}

export class FreeMotions {
  /** Free unknowns, one for each motion, that would stop them all. */
  readonly anchors: () => number[];
  /** Vectors over the six unknowns of each part, which are orthonormal in `#product`. */
  readonly #basis: Float64Array[] = [];
  /** For each part, the motions in which it takes part. */
  readonly #motionsOf: number[][];
  /** For each block of unknowns: its part, or −1 if that is held; and its arm, over the part's radius. */
  readonly #parts: Int32Array;
  readonly #arms: Float64Array;
  readonly #radii: number[];
  readonly #spreads: PartSpread[];

  private constructor(private readonly rigid: RigidParts, motions: Float64Array[], { rows, removed }: Reduction) {
    const { dofs } = rigid;

    const isFree = rigid.parts.map((_, part) => motions.some((motion) => takesPart(motion, part)));
    this.#radii = rigid.parts.map((_, part) => rigid.radiusOf(part));
    this.#parts = new Int32Array(dofs.blockCount).map((_, block) =>
      isFree[rigid.ownerOf(block)] ? rigid.ownerOf(block) : -1
    );
    this.#arms = new Float64Array(3 * dofs.firstRotation);
    const armsOfParts = rigid.parts.map((): Vec3[] => []);
    this.#parts.subarray(0, dofs.firstRotation).forEach((part, block) => {
      if (part < 0) return;
      const arm = scaleVec3(
        subtract(dofs.model.mesh.position(dofs.nodeOfBlock(block)), rigid.centreOf(part)),
        1 / this.#radii[part],
      );
      this.#arms.set(arm, 3 * block);
      armsOfParts[part].push(arm);
    });
    this.#spreads = armsOfParts.map(spreadOf);
    for (const motion of motions) {
      for (const other of [...this.#basis, ...this.#basis]) addScaled(motion, -this.#product(other, motion), other);
      scale(motion, 1 / Math.sqrt(this.#product(motion, motion)));
      this.#basis.push(motion);
    }
    this.#motionsOf = rigid.parts.map((_, part) => [...motions.keys()].filter((k) => takesPart(motions[k], part)));
    this.anchors = lazy(() =>
      unknownsThatHold(dofs, rows, [...removed.keys()].filter((i) => !removed[i] && this.#parts[i / 3 | 0] >= 0))
    );
  }

  /** `dofs` may be those of a displaced model. It is undefined if the supports hold everything. */
  static of(dofs: Dofs, reduction: Reduction): FreeMotions | undefined {
    const { rigid, motions } = freeMotionsOf(dofs, reduction.rows);
    return motions.length > 0 ? new FreeMotions(rigid, motions, reduction) : undefined;
  }

  get count(): number {
    return this.#basis.length;
  }

  /** The free parts that some nodes belong to. */
  partsOf(nodes: readonly number[]): number[] {
    return [...new Set(nodes.map((node) => this.#parts[node]))].filter((part) => part >= 0);
  }

  /** The work of forces on some blocks of unknowns, in each motion. By default they are on all blocks. */
  workOf(forces: SiteRow, blocks?: readonly number[]): Mix {
    const ofParts = new Map<number, Float64Array>();
    for (let k = 0; 3 * k < forces.length; k++) {
      const block = blocks ? blocks[k] : k;
      const part = this.#parts[block];
      if (part < 0) continue;
      const sum = ofParts.get(part) ?? ofParts.set(part, new Float64Array(6)).get(part)!;
      const force = vec3At(forces, k);
      const moment = this.#isNode(block)
        ? cross(vec3At(this.#arms, block), force)
        : scaleVec3(force, 1 / this.#radii[part]);
      for (let i = 0; i < 3; i++) {
        if (this.#isNode(block)) sum[i] += force[i];
        sum[3 + i] += moment[i];
      }
    }
    const work = new Float64Array(this.count);
    for (const [part, sum] of ofParts) {
      for (const k of this.#motionsOf[part]) work[k] += dot(sum, this.#basis[k].subarray(6 * part));
    }
    return work;
  }

  /** A mix as a motion of all the unknowns. */
  motionOf(mix: Mix): Float64Array {
    const ofParts = this.#ofParts(mix);
    const motion = new Float64Array(3 * this.#parts.length);
    this.#parts.forEach((part, block) => {
      if (part < 0) return;
      const spin = vec3At(ofParts, 2 * part + 1);
      const moved: Vec3 = this.#isNode(block)
        ? addVec3(vec3At(ofParts, 2 * part), cross(spin, vec3At(this.#arms, block)), 1)
        : scaleVec3(spin, 1 / this.#radii[part]);
      motion.set(moved, 3 * block);
    });
    return motion;
  }

  /** A motion as forces that are spread as it is. A rotation counts over the radius of its part. */
  weighted(motion: Float64Array): Float64Array {
    return motion.map((value, i) => {
      const part = this.#parts[i / 3 | 0];
      const radius = this.#isNode(i / 3 | 0) ? 1 : this.#radii[part] * this.#spreads[part]?.size || 0;
      return value * radius * radius;
    });
  }

  /** As in "The part that holds "pin" (…)" and "rotate about z through (0, 1, 0)", for the part that moves most in some mixes. */
  describe(mixes: readonly Mix[]): { part: string; motions: string } {
    const motions = mixes.map((mix) => this.#ofParts(mix));
    const sizeOf = (part: number): number =>
      motions.reduce(
        (sum, own) =>
          sum + [0, 1].reduce((size, k) => size + dot3(vec3At(own, 2 * part + k), vec3At(own, 2 * part + k)), 0),
        0,
      );
    const parts = [...this.rigid.parts.keys()].filter((part) => this.rigid.parts[part].element >= 0);
    const part = parts.reduce((most, next) => sizeOf(next) > 1.01 * sizeOf(most) ? next : most, parts[0] ?? 0);
    const size = Math.sqrt(sizeOf(part)) || 1;
    return describeMotion(
      this.rigid,
      part,
      motions.map((own) => [...own.subarray(6 * part, 6 * part + 6)].map((entry) => entry / size)),
    );
  }

  /** It takes the translation of each part's centre, and its rotation times its size. */
  #product(a: Float64Array, b: Float64Array): number {
    return this.#spreads.reduce((sum, { centre, size }, part) => {
      if (!takesPart(a, part) || !takesPart(b, part)) return sum;
      const [first, second] = [a, b].map((own) => vec3At(own, 2 * part + 1));
      const moved = (own: Float64Array, spin: Vec3): Vec3 => addVec3(vec3At(own, 2 * part), cross(spin, centre), 1);
      return sum + dot3(moved(a, first), moved(b, second)) + size * size * dot3(first, second);
    }, 0);
  }

  #isNode(block: number): boolean {
    return 3 * block < this.#arms.length;
  }

  #ofParts(mix: Mix): Float64Array {
    const sum = new Float64Array(6 * this.#radii.length);
    mix.forEach((share, k) => addScaled(sum, share, this.#basis[k]));
    return sum;
  }
}

function spreadOf(arms: readonly Vec3[]): PartSpread {
  const centre = arms.reduce<Vec3>((sum, arm) => addVec3(sum, arm, 1 / arms.length), [0, 0, 0]);
  const square = arms.reduce((sum, arm) => sum + dot3(subtract(arm, centre), subtract(arm, centre)) / arms.length, 0);
  return { centre, size: Math.sqrt(square) || 1 };
}

function takesPart(motion: Float64Array, part: number): boolean {
  for (let i = 6 * part; i < 6 * part + 6; i++) if (Math.abs(motion[i]) > 1e-12) return true;
  return false;
}
