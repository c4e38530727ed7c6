import type { Vec3 } from "../../base/vec3.ts";
import type { Shape } from "../../elements/shapes.ts";
import type { ElementType } from "../../elements/types.ts";
import type { Mesh } from "../../model/mesh.ts";
import { nodesAt } from "../../model/node_search.ts";
import { selectEdges, selectElements, selectFaces, type Selection, selectNodes } from "../../model/selection.ts";
import { edgeKey, edgeOf, elementsAt, FACE_STRIDE, isSolidNode, TOLERANCE } from "../../model/topology.ts";
import { cutCell, ELEMENTS_PER_CELL } from "./cells.ts";
import { checkJoints } from "./joints.ts";
import { type BlockGeometry, CORNER_BITS, Lattice } from "./lattice.ts";

export type { BlockGeometry };

/**
 * Adds a block to the mesh, sharing the nodes that it touches. It returns the block's sets, keyed by the suffix that
 * each adds to the block's name. With `isOfPart` it shares only with those elements, and may touch or overlap the others.
 */
export function addBlock(
  mesh: Mesh,
  type: ElementType,
  geometry: BlockGeometry,
  isOfPart?: (element: number) => boolean,
): Map<string, Selection> {
  const { shape } = type;
  const cellCount = geometry.divisions.reduce((a, b) => a * b);
  mesh.checkRoom(nodeCountOf(shape, geometry.divisions), cellCount * ELEMENTS_PER_CELL[shape.figure]!);
  const nodeCount = mesh.nodeCount;
  const first = mesh.elementCount;
  const builder = new BlockBuilder(mesh, shape, new Lattice(geometry), isOfPart);
  mesh.addNodes(builder.coordinates);
  const elements = mesh.addElements(type, builder.connectivity);
  try {
    if (first > 0) checkJoints(mesh, first, isOfPart !== undefined);
  } catch (error) {
    mesh.truncate(nodeCount, first);
    throw error;
  }
  return new Map([["", selectElements(mesh, elements)], ...builder.boundarySets()]);
}

/** The number of a block's nodes, before any are shared with the mesh. */
function nodeCountOf({ figure, order }: Shape, [i, j, k]: Vec3): number {
  const corners = (i + 1) * (j + 1) * (k + 1);
  if (order === 1) return corners;
  if (figure === "tet") return (2 * i + 1) * (2 * j + 1) * (2 * k + 1);
  const edges = i * (j + 1) * (k + 1) + (i + 1) * j * (k + 1) + (i + 1) * (j + 1) * k;
  return corners + edges + (figure === "wedge" ? i * j * (k + 1) : 0);
}

const SIDE_NAMES = ["i0", "i1", "j0", "j1", "k0", "k1"];

class BlockBuilder {
  readonly coordinates: number[] = [];
  readonly connectivity: number[] = [];
  /** The element faces on each side of the block. */
  readonly #faces: number[][] = SIDE_NAMES.map(() => []);
  /** For each lattice point, its node plus one, or zero if it has no node yet. */
  readonly #nodes: Int32Array;
  readonly #cornerBits: Vec3[];
  /** For each corner of a cell, its offset in `#nodes` from the cell's origin. */
  readonly #cornerSlots: Int32Array;
  /** For each corner of a cell, a bit for each side of the cell that it lies on. */
  readonly #cornerSides: Int32Array;

  constructor(
    readonly mesh: Mesh,
    readonly shape: Shape,
    readonly lattice: Lattice,
    readonly isOfPart: (element: number) => boolean = () => true,
  ) {
    const [ni, nj, nk] = lattice.last;
    this.#nodes = new Int32Array((ni + 1) * (nj + 1) * (nk + 1));
    this.#cornerBits = lattice.isRightHanded() ? CORNER_BITS : CORNER_BITS.map(([i, j, k]) => [1 - i, j, k]);
    this.#cornerSlots = Int32Array.from(this.#cornerBits, ([i, j, k]) => 2 * this.#slotOf(i, j, k));
    this.#cornerSides = Int32Array.from(this.#cornerBits, ([i, j, k]) => 1 << i | 4 << j | 16 << k);
    for (let k = 0; k <= nk; k += 2) {
      for (let j = 0; j <= nj; j += 2) for (let i = 0; i <= ni; i += 2) this.#nodeAt([i, j, k]);
    }
    const otherDiagonal: boolean[] = [];
    for (let k = 0; k < nk; k += 2) {
      for (let j = 0; j < nj; j += 2) {
        for (let i = 0; i < ni; i += 2) {
          const column = (j * ni + i) / 2;
          this.#addCell(
            [i, j, k],
            shape.figure === "wedge" && (otherDiagonal[column] ??= this.#meetsOtherDiagonal(i, j)),
          );
        }
      }
    }
  }

  #slotOf(i: number, j: number, k: number): number {
    const { last } = this.lattice;
    return (k * (last[1] + 1) + j) * (last[0] + 1) + i;
  }

  #nodeAt(index: Vec3): number {
    const { mesh, lattice } = this;
    const slot = this.#slotOf(index[0], index[1], index[2]);
    if (this.#nodes[slot] === 0) {
      const point = lattice.position(index);
      const mayTouch = mesh.elementCount > 0 && lattice.isOnSurface(index);
      const there = mayTouch ? nodesAt(mesh, point, TOLERANCE * lattice.spacingAt(index)) : [];
      const shared = there.find((node) => isSolidNode(mesh, node) && elementsAt(mesh, node).some(this.isOfPart));
      this.#nodes[slot] = 1 + (shared ?? mesh.nodeCount + this.coordinates.length / 3);
      if (shared === undefined) this.coordinates.push(...point);
    }
    return this.#nodes[slot] - 1;
  }

  #cornersOf([i, j, k]: Vec3): Vec3[] {
    return this.#cornerBits.map((bits) => [i + 2 * bits[0], j + 2 * bits[1], k + 2 * bits[2]]);
  }

  /** Whether a column of wedges ends on a face that the mesh already cuts from corner 1 to corner 3. */
  #meetsOtherDiagonal(i: number, j: number): boolean {
    return [0, this.lattice.last[2]].some((k) => {
      const corners = this.#cornersOf([i, j, k]);
      const a = this.#nodeAt(corners[1]);
      const b = this.#nodeAt(corners[3]);
      return Math.max(a, b) < this.mesh.nodeCount && edgeOf(this.mesh, edgeKey(a, b)) !== undefined;
    });
  }

  /** Adds the elements of one cell, whose corners already have their nodes. */
  #addCell(origin: Vec3, otherDiagonal: boolean): void {
    const { shape, connectivity, lattice: { last } } = this;
    const slot = this.#slotOf(origin[0], origin[1], origin[2]);
    const nodes: number[] = [];
    for (let corner = 0; corner < 8; corner++) nodes.push(this.#nodes[slot + this.#cornerSlots[corner]] - 1);
    let outerSides = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (origin[axis] === 0) outerSides |= 1 << (2 * axis);
      if (origin[axis] + 2 === last[axis]) outerSides |= 1 << (2 * axis + 1);
    }
    for (const own of cutCell(shape.figure, nodes, otherDiagonal)) {
      if (outerSides !== 0) this.#noteFaces(own, outerSides);
      for (let a = 0; a < own.length; a++) connectivity.push(nodes[own[a]]);
      if (shape.order === 2) this.#addMidSides(origin, own);
    }
  }

  #addMidSides([i, j, k]: Vec3, own: number[]): void {
    for (const { nodes } of this.shape.edges) {
      const a = this.#cornerBits[own[nodes[0]]];
      const b = this.#cornerBits[own[nodes[1]]];
      this.connectivity.push(this.#nodeAt([i + a[0] + b[0], j + a[1] + b[1], k + a[2] + b[2]]));
    }
  }

  /**
   * Notes which faces of the next element lie on the block's sides. The element has the cell's corners `own`, and
   * `outerSides` has a bit for each side of the cell that is a side of the block.
   */
  #noteFaces(own: number[], outerSides: number): void {
    const element = this.mesh.elementCount + this.connectivity.length / this.shape.nodeCount;
    const { faces } = this.shape.linear;
    for (let side = 0; side < faces.length; side++) {
      let common = outerSides;
      for (const corner of faces[side].nodes) common &= this.#cornerSides[own[corner]];
      if (common !== 0) this.#faces[31 - Math.clz32(common)].push(FACE_STRIDE * element + side);
    }
  }

  boundarySets(): [string, Selection][] {
    const { mesh, lattice: { last } } = this;
    const nameOf = (bits: Vec3, skipped = -1): string =>
      `.${bits.map((bit, axis) => axis === skipped ? "" : SIDE_NAMES[2 * axis + bit]).join("")}`;
    const sets = SIDE_NAMES.map((
      name,
      side,
    ): [string, Selection] => [`.${name}`, selectFaces(mesh, this.#faces[side])]);
    for (const bits of CORNER_BITS) {
      const corner = bits.map((bit, axis) => bit * last[axis]) as Vec3;
      sets.push([nameOf(bits), selectNodes(mesh, [this.#nodeAt(corner)])]);
      for (const axis of [0, 1, 2].filter((axis) => bits[axis] === 0)) {
        const nodeAt = (cell: number): number => this.#nodeAt(corner.with(axis, 2 * cell) as Vec3);
        const keys = Array.from({ length: last[axis] / 2 }, (_, cell) => edgeKey(nodeAt(cell), nodeAt(cell + 1)));
        sets.push([nameOf(bits, axis), selectEdges(mesh, keys)]);
      }
    }
    return sets;
  }
}
