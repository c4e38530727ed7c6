// A mesh as a file holds it. Beside elements, files list points, lines and faces that only mark boundaries.
import { InputError, type Origin } from "../base/errors.ts";
import { lazy } from "../base/memo.ts";
import { type Vec3, vec3At } from "../base/vec3.ts";
import type { ElementKind } from "../elements/families.ts";
import { type ElementType, elementType } from "../elements/types.ts";
import { invertLists, type Lists } from "../linalg/lists.ts";
import { Ids } from "../model/ids.ts";
import { MAX_ELEMENTS, MAX_NODES } from "../model/mesh.ts";
import type { SetDefinition } from "../model/selectors.ts";
import { FACE_STRIDE } from "../model/topology.ts";

export interface FileCellKind {
  readonly dimension: number;
  readonly nodeCount: number;
  /** The corners are the first nodes. */
  readonly cornerCount: number;
  /** The element that it becomes; a cell without one is a marker. */
  readonly type?: ElementType;
  /** What a marker turns into when a deck gives it a section. */
  readonly becomes?: FileCellKind;
}

/** `family` is that of a surface, by default the shells. */
export function elementKind(name: string, family?: ElementKind): FileCellKind {
  const type = elementType(name, family);
  const { dimension, nodeCount, cornerCount } = type.shape;
  return { dimension, nodeCount, cornerCount, type };
}

export function markerKind(dimension: number, cornerCount: number, nodeCount = cornerCount): FileCellKind {
  return { dimension, nodeCount, cornerCount };
}

export const BEAM: FileCellKind = elementKind("beam2");

/** Consecutive elements of one type. */
export interface Block {
  readonly type: ElementType;
  /** Cell indices. */
  readonly cells: number[];
}

/** What a reader gives. */
export interface ImportedMesh {
  readonly mesh: MeshFile;
  readonly sets: SetDefinition[];
  readonly warnings: { message: string; origin: Origin }[];
  /** What is added to the ids of each instance of a part, and under the name "" to those outside all instances. */
  readonly offsets?: { instance: string; nodes: number; elements: number }[];
}

/** Nodes and cells are known by their index. A place is a reader's own number for a position in its files. */
export class MeshFile {
  readonly nodeIds = new Ids("node");
  readonly cellIds = new Ids("element");
  /** x, y, z per node. */
  readonly coordinates: number[] = [];
  readonly kinds: FileCellKind[] = [];
  readonly places: number[] = [];
  readonly #start = [0];
  #items = new Int32Array(1024);

  constructor(readonly originOf: (place: number) => Origin) {}

  get cellCount(): number {
    return this.kinds.length;
  }

  addNode(id: number, x: number, y: number, z: number): number {
    if (this.nodeIds.count === MAX_NODES) throw tooLarge(MAX_NODES, "nodes");
    this.nodeIds.push(id);
    return this.coordinates.push(x, y, z) / 3 - 1;
  }

  /** `nodes` holds node indices in Abaqus order; any beyond the kind's count are not read. */
  addCell(id: number, kind: FileCellKind, nodes: ArrayLike<number>, place: number): number {
    if (this.cellCount === MAX_ELEMENTS) throw tooLarge(MAX_ELEMENTS, "elements");
    this.cellIds.push(id);
    const first = this.#start[this.cellCount];
    const end = first + kind.nodeCount;
    if (end > this.#items.length) {
      const full = this.#items;
      this.#items = new Int32Array(2 * end);
      this.#items.set(full);
    }
    for (let k = first; k < end; k++) this.#items[k] = nodes[k - first];
    this.#start.push(end);
    this.places.push(place);
    return this.kinds.push(kind) - 1;
  }

  position(node: number): Vec3 {
    return vec3At(this.coordinates, node);
  }

  nodesOf(cell: number): Int32Array {
    return this.#items.subarray(this.#start[cell], this.#start[cell + 1]);
  }

  cornersOf(cell: number): number[] {
    return [...this.nodesOf(cell).subarray(0, this.kinds[cell].cornerCount)];
  }

  /** The elements, in the file's order. */
  blocks(): Block[] {
    const blocks: Block[] = [];
    this.kinds.forEach(({ type }, cell) => {
      if (!type) return;
      if (blocks.at(-1)?.type !== type) blocks.push({ type, cells: [] });
      blocks[blocks.length - 1].cells.push(cell);
    });
    return blocks;
  }

  /** The faces of solids, or the edges of plane elements, that have these corners, each as `FACE_STRIDE · cell + side`. */
  facesOn(corners: number[]): number[] {
    return this.#facetsOn(corners, "faces").map(([cell, side]) => FACE_STRIDE * cell + side);
  }

  /** The faces of a solid or a plane element that no other shares. */
  freeFacesOf(cell: number): number[] {
    const all = this.nodesOf(cell);
    return this.kinds[cell].type!.shape.faces.flatMap(({ nodes, shape }, side) => {
      const corners = nodes.slice(0, shape.cornerCount).map((local) => all[local]);
      return this.facesOn(corners).length === 1 ? [FACE_STRIDE * cell + side] : [];
    });
  }

  /** Whether a face lies on a face of a solid, or a line on an edge of a solid or a surface. */
  liesOnElement(cell: number): boolean {
    return this.#facetsOn(this.cornersOf(cell), this.kinds[cell].dimension === 1 ? "edges" : "faces").length > 0;
  }

  /** Whether an element holds the node. */
  isAttached(node: number): boolean {
    return this.cellsAt(node).some((cell) => this.kinds[cell].type);
  }

  /** Ask only once every cell is added. A node that is added after that has none. */
  cellsAt(node: number): Int32Array {
    const { start, items } = this.#cellsOfNodes();
    return node + 1 < start.length ? items.subarray(start[node], start[node + 1]) : new Int32Array();
  }

  readonly #cellsOfNodes: () => Lists = lazy(() =>
    invertLists({ start: Int32Array.from(this.#start), items: this.#items }, this.nodeIds.count)
  );

  /** [cell, index of the face or edge] for each one on these corners. */
  #facetsOn(corners: number[], which: "faces" | "edges"): [number, number][] {
    const fewest = corners.map((node) => this.cellsAt(node)).reduce((a, b) => b.length < a.length ? b : a);
    const found: [number, number][] = [];
    for (const cell of fewest) {
      const { type } = this.kinds[cell];
      const first = this.#start[cell];
      if (!type || type.family.hasAxis || (type.family.isWall && which === "faces")) continue;
      type.shape[which].forEach(({ nodes, shape: { cornerCount } }, index) => {
        for (let k = 0; k < cornerCount; k++) if (!corners.includes(this.#items[first + nodes[k]])) return;
        // A collapsed face repeats a corner, and so may lie within these corners without spanning them.
        if (corners.every((node) => nodes.some((local) => this.#items[first + local] === node))) {
          found.push([cell, index]);
        }
      });
    }
    return found;
  }
}

function tooLarge(limit: number, noun: string): InputError {
  return new InputError(`The mesh has more than the limit of ${limit} ${noun}. Use a coarser mesh.`);
}
