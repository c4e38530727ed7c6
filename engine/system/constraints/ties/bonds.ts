// Adds the shares of a seam up to one condition for each node. A node that cannot follow the other side hands its shares to
// neighbours that can, which keeps their sum, and so the patch test. That is the case for a node that another constraint governs,
// one that the other side hardly covers, and one on a crease, across which the traction jumps.
import { lazy, memoized } from "../../../base/memo.ts";
import { add, dot, normalize, scale, type Vec3 } from "../../../base/vec3.ts";
import { extend, type Governed } from "./governed.ts";
import { isSpinKey, nodeOfKey, Relation, shiftKey, spinKey } from "./relation.ts";
import type { Share } from "./shares.ts";

/** A node is hardly covered below this share of its function. */
const WEAK = 0.1;
/** Faces whose normals have a product under this meet in a crease. */
const CREASE = 0.6;

/** A relation that must vanish, in all directions but some. */
export interface Bond {
  /** The motion that it is solved for. */
  readonly key: number;
  /** That motion has about the factor 1 in it. */
  readonly relation: Relation;
  /** The directions that are left out, because the node is governed in them. They are orthonormal. */
  readonly skipped: readonly Vec3[];
  /** A direction of the body that is left out too: the normal of a shell that ends on a solid. */
  readonly normal?: Vec3;
  /** Whether it binds a governed motion, and so governs the other side in its place. */
  readonly isBackward: boolean;
}

class SeamNodes {
  readonly sharesAt: Map<number, Share[]>;
  /** The nodes that follow nothing, whatever governs them. */
  readonly idle: Set<number>;

  constructor(shares: readonly Share[]) {
    this.sharesAt = Map.groupBy(shares, ({ node }) => node);
    const nodes = [...this.sharesAt.keys()];
    const weak = new Set(nodes.filter((node) => this.#isWeak(node)));
    // A mid-side node that is idle between two corners that are not would chain those to one another.
    const idle = this.idle = new Set([...weak].filter((node) => {
      const { corners } = this.sharesAt.get(node)![0];
      return corners.length === 0 || corners.some((corner) => weak.has(corner)) || this.#cancels(node);
    }));
    const creased = new Set(nodes.filter((node) => this.#isCreased(node)));
    const hasHeir = ({ patch }: Share): boolean => patch.nodes.some((node) => !creased.has(node) && !idle.has(node));
    for (const node of [...creased].filter((node) => this.sharesAt.get(node)!.every(hasHeir))) idle.add(node);
  }

  /** Some nodes, and those that share a patch with them. */
  around(nodes: readonly number[]): number[] {
    return [...new Set(nodes.flatMap((node) => this.sharesAt.get(node)?.flatMap(({ patch }) => patch.nodes) ?? []))]
      .filter((node) => this.sharesAt.has(node));
  }

  #cancels(node: number): boolean {
    const weights = this.sharesAt.get(node)!.map(({ weight }) => weight);
    return Math.abs(sumOf(weights)) <= sumOf(weights.map(Math.abs)) / 3;
  }

  /** A hardly covered node still has to follow where nothing near is covered better. */
  #isWeak(node: number): boolean {
    const shares = this.sharesAt.get(node)!;
    if (this.#cancels(node)) return true;
    if (sumOf(shares.map(({ weight }) => weight)) > WEAK * 1.01 * Math.max(...shares.map(({ whole }) => whole))) {
      return false;
    }
    const coverAt = (nodes: number[]): number =>
      Math.max(...nodes.flatMap((own) => this.sharesAt.get(own)!.map(({ patch }) => patch.cover)));
    return coverAt(this.around([node])) > Math.min(0.93, 1.7 * coverAt([node]));
  }

  #isCreased(node: number): boolean {
    const normals = this.sharesAt.get(node)!.flatMap(({ patch }) => patch.form === "face" ? [patch.axis!] : []);
    return normals.some((a) => normals.some((b) => Math.abs(dot(a, b)) < CREASE));
  }
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The bonds of a seam's displacements or temperatures, and then those of its rotations. */
export function bondsOf(shares: readonly Share[], governed: Governed): Bond[] {
  const turning = governed.directions.length > 1 ? shares.filter(({ spin }) => spin) : [];
  return [
    ...new Bonding(new SeamNodes(shares), governed, shiftKey, ({ shift }) => shift).bonds(),
    ...new Bonding(new SeamNodes(turning), governed, spinKey, ({ spin }) => spin!).bonds(),
  ];
}

class Bonding {
  readonly #sums = memoized((_: number) => new Relation());
  /** The nodes that the other side has too, or that close a ring of ties. */
  readonly #joined: Set<number>;

  constructor(
    readonly seam: SeamNodes,
    readonly governed: Governed,
    readonly keyOf: (node: number) => number,
    readonly relationOf: (share: Share) => Relation,
  ) {
    const patches = new Set([...seam.sharesAt.values()].flat().map(({ patch }) => patch));
    const opposite = new Set([...patches].flatMap(({ partners }) => partners.flatMap(({ tile }) => tile.nodes)));
    const isInTie = (key: number): boolean =>
      governed.leads(key) || governed.at(key).length === governed.directions.length;
    this.#joined = new Set(
      [...seam.sharesAt.keys()].filter((node) =>
        opposite.has(node) || governed.leads(keyOf(node)) && this.#oppositeKeys(node).some(isInTie)
      ),
    );
  }

  bonds(): Bond[] {
    const { seam, governed, keyOf, relationOf } = this;
    const made = [...seam.sharesAt].map(([node, shares]) => {
      const own = governed.at(keyOf(node));
      const isIdle = seam.idle.has(node) || this.#joined.has(node);
      const held = [...own];
      if (isIdle) { for (const axis of governed.directions) extend(held, axis, 0.5); }
      const skipped = held.filter((direction) => this.#handOn(node, direction, isIdle));
      if (skipped.length < governed.directions.length) {
        for (const share of shares) this.#sums(node).add(relationOf(share), 1);
      }
      return { node, shares, skipped, isBackward: skipped.length < held.length };
    });
    return made.filter(({ skipped }) => skipped.length < governed.directions.length).flatMap(
      ({ node, shares, ...rest }) => {
        const weight = sumOf(shares.map(({ weight }) => weight));
        if (weight === 0) return [];
        const relation = new Relation().add(this.#sums(node), 1 / weight);
        return [{
          key: keyOf(node),
          relation,
          normal: isSpinKey(keyOf(node)) ? commonNormal(shares) : undefined,
          ...rest,
        }];
      },
    );
  }

  #oppositeKeys(node: number): number[] {
    return this.seam.sharesAt.get(node)!.flatMap((share) =>
      this.relationOf(share).keys().filter((key) => !share.patch.nodes.includes(nodeOfKey(key)))
    );
  }

  #canFollow(node: number, direction: Vec3): boolean {
    return this.seam.sharesAt.has(node) && !this.seam.idle.has(node) && !this.#joined.has(node) &&
      this.governed.isFree(this.keyOf(node), direction);
  }

  /** Hands one component of a node's shares to its neighbours. It returns false where the node has to keep it. */
  #handOn(node: number, direction: Vec3, isIdle: boolean): boolean {
    const { seam, governed, keyOf } = this;
    const shares = seam.sharesAt.get(node)!;
    const opposite = this.#oppositeKeys(node);
    const isSupported = (key: number): boolean => governed.isSupported(key, direction);
    const able = (nodes: readonly number[]): number[] => nodes.filter((other) => this.#canFollow(other, direction));
    const near = seam.around([node]);
    const further = lazy(() => able(seam.around(near)));
    if (further().length === 0) {
      const isShared = shares.some(({ patch }) => patch.partners.some(({ tile }) => tile.nodes.includes(node)));
      return isShared ||
        isSupported(keyOf(node)) &&
          opposite.every((key) => isSpinKey(key) !== isSpinKey(keyOf(node)) || isSupported(key));
    }
    // Where nothing holds the other side, too few conditions might be left to keep it from hinging.
    const isHeldToo = opposite.some((key) => !governed.isFree(key, direction) || governed.leads(key));
    const isInner = (other: number): boolean => seam.around([other]).every((next) => this.#canFollow(next, direction));
    if (!isIdle && !isHeldToo && !further().some(isInner)) return false;
    for (const share of shares) {
      const heirs = [able(share.corners), able(share.patch.nodes), able(near), further()].find(({ length }) =>
        length > 0
      )!;
      const relation = this.relationOf(share);
      for (const heir of heirs) {
        if (governed.directions.length === 1) this.#sums(heir).add(relation, 1 / heirs.length);
        else this.#sums(heir).addMapped(relation, (v) => scale(direction, dot(direction, v) / heirs.length));
      }
    }
    return true;
  }
}

/** The normal of the shells that end on a solid at a node, unless they meet in a fold there. */
function commonNormal(shares: readonly Share[]): Vec3 | undefined {
  if (shares[0].patch.form !== "cut") return undefined;
  const normals = shares.map(({ patch: { axis } }) => scale(axis!, dot(axis!, shares[0].patch.axis!) < 0 ? -1 : 1));
  const isSmooth = normals.every((a) => normals.every((b) => dot(a, b) > CREASE));
  return isSmooth ? normalize(normals.reduce(add)) : undefined;
}
