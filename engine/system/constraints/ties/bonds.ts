// Adds the shares of a seam up to one condition for each node. A node that cannot follow the other side hands its shares to
// neighbours that can, which keeps their sum, and so the patch test. That is the case for a node that another constraint governs,
// one that the other side hardly covers, and one on a crease, across which the traction jumps. A governed node
// that must hold the other side keeps its shares, or hands them to another such node.
//
// Dual multipliers by themselves hold only a uniform traction. On quadratic faces each share also goes in part to the nodes round
// it, by how far its centroid lies from the mean of its node's, and then they hold a linear one too.
import { lazy, memoized } from "../../../base/memo.ts";
import {
  add,
  addScaled,
  AXES,
  dot,
  normalize,
  perpendiculars,
  scale,
  subtract,
  type Vec3,
} from "../../../base/vec3.ts";
import type { Mesh } from "../../../model/mesh.ts";
import type { PlacedTile } from "../../mortar/placed_tile.ts";
import { extend, type Governed, outside } from "./governed.ts";
import { type Hold, holdersOf } from "./holders.ts";
import { slopeFactors, valueFactors } from "./linear_fit.ts";
import { functionsNear } from "./nearest.ts";
import { isSpinKey, nodeOfKey, Relation, shiftKey, spinKey } from "./relation.ts";
import type { NodeShare } from "./shares.ts";

/** A node is hardly covered below this share of its function. */
const WEAK = 0.101;
/** A patch is well covered from this share on, and better covered than another by this factor. No regular mesh has just these values. */
const COVERED = 0.93;
const BETTER = 1.7;
/** Faces whose normals have a product under this meet in a crease. */
const CREASE_COSINE = 0.6;
/** The other side is free at a place where its free nodes have over this share of its functions. */
const FREE = 0.21;

/** A relation that must vanish, in all directions but some. */
export interface Bond {
  /** The motion that it is solved for. */
  readonly key: number;
  /** That motion has about the factor 1 in it. */
  readonly relation: Relation;
  /** The directions that are left out, because the node is governed in them. They are orthonormal. */
  readonly skipped: readonly Vec3[];
  /** Orthonormal directions of the body about which a rotation is left free. */
  readonly loose: readonly Vec3[];
  /** Whether it binds a governed motion with no free node near, and so governs an area of the other side in its place. */
  readonly isBackward: boolean;
  /** Whether its motion is governed in every direction. */
  readonly isGoverned: boolean;
}

class SeamNodes {
  readonly sharesAt: Map<number, NodeShare[]>;
  /** The nodes that follow nothing, whatever governs them. */
  readonly idle: Set<number>;
  /** Those of them that are idle only for lying on a crease. */
  readonly folds: Set<number>;

  constructor(shares: readonly NodeShare[]) {
    this.sharesAt = Map.groupBy(shares, ({ node }) => node);
    const nodes = [...this.sharesAt.keys()];
    const weak = new Set(nodes.filter((node) => this.#isWeak(node)));
    // A mid-side node that is idle between two corners that are not would chain those to one another.
    const idle = this.idle = new Set([...weak].filter((node) => {
      const { corners } = this.sharesAt.get(node)![0];
      return corners.length === 0 || corners.some((corner) => weak.has(corner)) || this.#cancels(node);
    }));
    const creased = new Set(nodes.filter((node) => this.#isCreased(node)));
    const hasHeir = ({ patch }: NodeShare): boolean =>
      patch.nodes.some((node) => !creased.has(node) && !idle.has(node));
    this.folds = new Set([...creased].filter((node) => !idle.has(node) && this.sharesAt.get(node)!.every(hasHeir)));
    for (const node of this.folds) idle.add(node);
  }

  /** Some nodes, and those that share a patch with them. */
  around(nodes: readonly number[]): number[] {
    return [...new Set(nodes.flatMap((node) => this.sharesAt.get(node)?.flatMap(({ patch }) => patch.nodes) ?? []))]
      .filter((node) => this.sharesAt.has(node));
  }

  readonly centroidAt = memoized((node: number): Vec3 => {
    const shares = this.sharesAt.get(node)!;
    const total = sumOf(shares.map(({ weight }) => weight));
    const [{ centroid: first }] = shares;
    return shares.reduce(
      (sum, { centroid, weight }) => addScaled(sum, subtract(centroid, first), weight / total),
      first,
    );
  });

  /** The nodes whose rows reach all over a node's patches anyway, by themselves or through their corners. */
  reaching(node: number): number[] {
    const shares = this.sharesAt.get(node)!;
    const isOnAll = (other: number): boolean => shares.every(({ patch }) => patch.nodes.includes(other));
    return this.around([node, ...shares[0].corners]).filter((other) =>
      isOnAll(other) || this.sharesAt.get(other)![0].corners.some(isOnAll)
    );
  }

  #cancels(node: number): boolean {
    const weights = this.sharesAt.get(node)!.map(({ weight }) => weight);
    return Math.abs(sumOf(weights)) <= sumOf(weights.map(Math.abs)) / 3;
  }

  /** A hardly covered node still has to follow where nothing near is covered better. */
  #isWeak(node: number): boolean {
    const shares = this.sharesAt.get(node)!;
    if (this.#cancels(node)) return true;
    if (sumOf(shares.map(({ weight }) => weight)) > WEAK * Math.max(...shares.map(({ whole }) => whole))) {
      return false;
    }
    const coverAt = (nodes: number[]): number =>
      Math.max(...nodes.flatMap((own) => this.sharesAt.get(own)!.map(({ patch }) => patch.cover)));
    return coverAt(this.around([node])) > Math.min(COVERED, BETTER * coverAt([node]));
  }

  #isCreased(node: number): boolean {
    const normals = this.sharesAt.get(node)!.flatMap(({ patch }) => patch.form === "face" ? [patch.axis!] : []);
    return normals.some((a) => normals.some((b) => Math.abs(dot(a, b)) < CREASE_COSINE));
  }
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The bonds of a seam's displacements or temperatures, and then those of its rotations. `isSoft` is as in `SeamChoice`. */
export function bondsOf(mesh: Mesh, shares: readonly NodeShare[], governed: Governed, isSoft: boolean): Bond[] {
  const turning = governed.directions.length > 1 ? shares.filter(({ spin }) => spin) : [];
  return [
    ...new Bonding(new SeamNodes(shares), governed, shiftKey, ({ shift }) => shift).bonds(mesh, isSoft),
    ...new Bonding(new SeamNodes(turning), governed, spinKey, ({ spin }) => spin!).bonds(mesh, isSoft),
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
    readonly relationOf: (share: NodeShare) => Relation,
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

  bonds(mesh: Mesh, isSoft: boolean): Bond[] {
    const { seam, governed, keyOf, relationOf } = this;
    const holds = new Map([...seam.sharesAt.keys()].map((node) => [node, this.#holdsAt(mesh, node, isSoft)]));
    const holders = holdersOf([...holds.values()].flat());
    const made = [...seam.sharesAt].map(([node, shares]) => {
      const own = governed.at(keyOf(node));
      const isIdle = seam.idle.has(node) || this.#joined.has(node);
      const held = [...own];
      if (isIdle) { for (const axis of governed.directions) extend(held, axis, 0.5); }
      const skipped = held.filter((direction) => {
        const hold = holds.get(node)!.find((hold) => hold.direction === direction);
        const heirs = hold && holders.get(hold);
        if (!heirs?.size) return this.#handOn(node, direction, isIdle);
        if (heirs.has(node)) return false;
        for (const [heir, factor] of heirs) for (const share of shares) this.#give(heir, share, direction, factor);
        return true;
      });
      if (skipped.length < governed.directions.length) {
        for (const share of shares) this.#sums(node).add(relationOf(share), 1);
      }
      this.#spread(node, held);
      const isBackward = held.some((direction) =>
        !skipped.includes(direction) && !seam.around([node]).some((other) => this.#canFollow(other, direction))
      );
      return { node, shares, skipped, isBackward, isGoverned: own.length === governed.directions.length };
    });
    return made.filter(({ skipped }) => skipped.length < governed.directions.length).flatMap(
      ({ node, shares, ...rest }) => {
        const weight = sumOf(shares.map(({ weight }) => weight));
        if (weight === 0) return [];
        const relation = new Relation().add(this.#sums(node), 1 / weight).withoutRounding();
        return [{
          key: keyOf(node),
          relation,
          loose: isSpinKey(keyOf(node)) ? looseAxes(shares) : [],
          ...rest,
        }];
      },
    );
  }

  /**
   * The directions in which a node is governed while the other side is free there. A far softer side could not pass the force on
   * to its neighbours, so it also holds on a crease, and where an earlier tie governs it.
   */
  #holdsAt(mesh: Mesh, node: number, isSoft: boolean): Hold[] {
    const { seam, governed, keyOf } = this;
    const key = keyOf(node);
    const directions = governed.at(key).filter((direction) => isSoft || governed.isConstrained(key, direction));
    if (directions.length === 0 || this.#joined.has(node)) return [];
    if (seam.idle.has(node) && !(isSoft && seam.folds.has(node))) return [];
    const patches = seam.sharesAt.get(node)!.map(({ patch }) => patch);
    const partners = [...new Set(patches.flatMap(({ partners }) => partners))];
    const turns = ({ tile }: PlacedTile): boolean => mesh.typeOf(tile.element).family.hasRotations;
    if (patches[0].form === "node" || isSpinKey(key) && !partners.every(turns)) return [];
    const near = lazy(() => [...functionsNear(partners, mesh.position(node))]);
    return directions.flatMap((direction): Hold[] => {
      // Ties that govern both sides may close a ring.
      const isInTies = (other: number): boolean =>
        !governed.isConstrained(key, direction) && (governed.follows(other) || governed.leads(other));
      const isFree = (other: number): boolean =>
        !governed.isConstrained(keyOf(other), direction) && !isInTies(keyOf(other));
      if (!partners.some(({ tile }) => tile.nodes.some(isFree))) return [];
      const free = near().filter(([other]) => isFree(other));
      if (sumOf(free.map(([, value]) => value)) > FREE) {
        return [{ node, direction, functions: new Map(free), isFaint: false }];
      }
      if (seam.around(seam.around([node])).some((other) => this.#canFollow(other, direction))) return [];
      const reached = partners.flatMap(({ tile }) => tile.nodes.filter(isFree));
      return [{ node, direction, functions: new Map(reached.map((other) => [other, 1])), isFaint: true }];
    });
  }

  #give(heir: number, share: NodeShare, direction: Vec3, factor: number): void {
    const relation = this.relationOf(share);
    if (this.governed.directions.length === 1) this.#sums(heir).add(relation, factor);
    else this.#sums(heir).addMapped(relation, (v) => scale(direction, dot(direction, v) * factor));
  }

  /** The parts that go to other nodes add up to nothing at the node itself, so no row gains an unknown of its own side. */
  #spread(node: number, skipped: readonly Vec3[]): void {
    const { seam, governed } = this;
    const shares = seam.sharesAt.get(node)!;
    if (
      shares.length < 2 || shares.some(({ patch }) => patch.middles.length === 0) ||
      skipped.length === governed.directions.length
    ) return;
    const basis = [...skipped];
    for (const axis of governed.directions) extend(basis, axis, 0.5);
    const takers = seam.reaching(node).filter((other) =>
      basis.slice(skipped.length).every((direction) => this.#canFollow(other, direction))
    );
    if (takers.length < 2) return;
    for (const share of shares) {
      const relation = this.relationOf(share);
      const free = skipped.length === 0 ? relation : new Relation().addMapped(relation, (v) => outside(v, skipped));
      const factors = slopeFactors(takers.map(seam.centroidAt), subtract(share.centroid, seam.centroidAt(node)));
      takers.forEach((taker, k) => this.#sums(taker).add(free, factors[k]));
    }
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
      const factors = share.patch.middles.length > 0
        ? valueFactors(heirs.map(seam.centroidAt), share.centroid)
        : heirs.map(() => 1 / heirs.length);
      heirs.forEach((heir, k) => this.#give(heir, share, direction, factors[k]));
    }
    return true;
  }
}

/**
 * A shell that ends on a solid is free about its normal. The edge of a slender shell, or of a lap of them, is tied only about
 * itself. Neither is so at a fold or a corner. Inside such a lap no rotation is tied.
 */
function looseAxes(shares: readonly NodeShare[]): readonly Vec3[] {
  const [{ patch: { form } }] = shares;
  if (form !== "cut" && !shares.every(({ isSlender }) => isSlender)) return [];
  if (form === "face" && shares.some(({ patch }) => patch.cover < COVERED)) return [];
  const given = form === "face" ? rimAt(shares) : shares.map(({ patch }) => patch.axis!);
  if (given.length === 0) return AXES;
  const axes = given.map((axis) => scale(axis, dot(axis, given[0]) < 0 ? -1 : 1));
  if (axes.some((a) => axes.some((b) => dot(a, b) < CREASE_COSINE))) return [];
  const mean = normalize(axes.reduce(add));
  return form === "cut" ? [mean] : perpendiculars(mean);
}

/** The directions of the edges at a node across which its shell goes on beyond a lap. */
function rimAt(shares: readonly NodeShare[]): Vec3[] {
  const edges = shares.flatMap(({ innerEdges }) => innerEdges);
  return [...Map.groupBy(edges, ({ key }) => key).values()]
    .flatMap(([edge, twin]) => twin ? [] : [normalize(edge.tangentAt(0))]);
}
