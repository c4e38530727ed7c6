import { InputError, type Origin } from "../base/errors.ts";
import { sharedFloat64, sharedInt32 } from "../base/shared_arrays.ts";
import { formatPoint } from "../base/text.ts";
import type { Undo } from "../base/undo.ts";
import { add, scale, type Vec3, vec3At } from "../base/vec3.ts";
import { belongsTo, type ElementKind, type Section } from "../elements/families.ts";
import { ELEMENT_TYPES, type ElementType, elementType } from "../elements/types.ts";
import type { Lists } from "../linalg/lists.ts";
import { Ids } from "./ids.ts";

export const MAX_NODES = 10_000_000;
export const MAX_ELEMENTS = 10_000_000;

/** The part of a mesh that a worker thread can be handed. */
export interface MeshArrays {
  /** x, y, z per node. */
  readonly coordinates: Float64Array;
  /** The node indices of each element. */
  readonly connectivity: Lists;
  /** The `ElementType.code` of each element. */
  readonly typeCodes: Int32Array;
}

/** Copies three numbers per node of an element from a nodal array, such as the coordinates. */
export function gather(out: Float64Array, nodal: Float64Array, { start, items }: Lists, element: number): void {
  for (let k = start[element], at = 0; k < start[element + 1]; k++, at += 3) {
    const from = 3 * items[k];
    out[at] = nodal[from];
    out[at + 1] = nodal[from + 1];
    out[at + 2] = nodal[from + 2];
  }
}

/** Something worked out from a mesh that can take in additions at a cost in proportion to them. */
export interface MeshIndex {
  /** Takes in the nodes and the elements from these indices on. */
  extend(firstNode: number, firstElement: number): void;
}

/** The new index of each node and element, and the new number of each face. A merge changes only those of nodes. */
export interface Renumbering {
  readonly nodes: Int32Array;
  readonly elements?: Int32Array;
  readonly faces?: Int32Array;
}

/** Nodes and elements, known inside the engine by their index and to the user by their id. Elements are never removed. */
export class Mesh implements MeshArrays {
  readonly nodeIds = new Ids("node");
  readonly elementIds = new Ids("element");
  coordinates: Float64Array = sharedFloat64(0);
  connectivity: Lists = { start: sharedInt32(1), items: sharedInt32(0) };
  typeCodes: Int32Array = sharedInt32(0);
  /** By element index; an element that has none yet has no entry. */
  readonly sections: Section[] = [];
  /** Per imported file: its first element, and where it and those after it stand in the file. */
  readonly sources: { first: number; places: Uint32Array; originOf(place: number): Origin }[] = [];
  /** The renumberings that the mesh has gone through, oldest first. */
  readonly renumberings: Renumbering[] = [];
  #derived = new WeakMap<object, unknown>();
  readonly #indices = new Map<object, { index: MeshIndex; nodeCount: number; elementCount: number }>();

  get nodeCount(): number {
    return this.nodeIds.count;
  }

  get elementCount(): number {
    return this.elementIds.count;
  }

  /** Refuses a mesh that would pass the limits; a mesher calls it before it takes memory. */
  checkRoom(nodes: number, elements: number): void {
    const nodeCount = this.nodeCount + nodes;
    const elementCount = this.elementCount + elements;
    if (nodeCount <= MAX_NODES && elementCount <= MAX_ELEMENTS) return;
    throw new InputError(
      `The mesh would have ${nodeCount} nodes and ${elementCount} elements; the limits are ${MAX_NODES} nodes and ` +
        `${MAX_ELEMENTS} elements. Use a coarser mesh.`,
    );
  }

  /** Adds nodes from x, y, z each, and returns the index of the first. Without `ids` they follow the highest in use. */
  addNodes(coordinates: ArrayLike<number>, ids?: ArrayLike<number>): number {
    const first = this.nodeCount;
    this.checkRoom(coordinates.length / 3, 0);
    this.nodeIds.add(coordinates.length / 3, ids);
    this.coordinates = appended(this.coordinates, coordinates);
    this.#derived = new WeakMap();
    return first;
  }

  /** Adds elements from their node indices, one element after another, and returns their indices. */
  addElements(type: ElementType, nodes: ArrayLike<number>, ids?: ArrayLike<number>): Int32Array {
    const { start, items } = this.connectivity;
    const first = this.elementCount;
    const size = type.shape.nodeCount;
    const added = new Int32Array(nodes.length / size).map((_, i) => first + i);
    this.checkRoom(0, added.length);
    this.elementIds.add(added.length, ids);
    this.connectivity = {
      start: appended(start, added.map((_, i) => items.length + (i + 1) * size)),
      items: appended(items, nodes),
    };
    this.typeCodes = appended(this.typeCodes, added.map(() => type.code));
    this.#derived = new WeakMap();
    return added;
  }

  /** Moves surface elements into another family. */
  retype(elements: readonly number[], kind: ElementKind): Undo {
    const changed = elements.filter((element) => !belongsTo(this.typeOf(element), kind));
    const assign = (codes: number[]): void => {
      changed.forEach((element, k) => this.typeCodes[element] = codes[k]);
      if (changed.length > 0) this.#forgetDerived();
    };
    const before = changed.map((element) => this.typeCodes[element]);
    assign(changed.map((element) => elementType(this.typeOf(element).name, kind).code));
    return () => assign(before);
  }

  /** For each element, its place in the order in which the elements were made, which a renumbering does not change. */
  creationOrder(): Int32Array {
    let made = this.typeCodes.map((_, element) => element);
    for (const { elements } of this.renumberings) {
      if (elements) made = made.map((element) => elements[element] ?? element);
    }
    const order = new Int32Array(made.length);
    made.forEach((element, place) => order[element] = place);
    return order;
  }

  /** Takes back what a failed command added, given the counts from before it. */
  truncate(nodeCount: number, elementCount: number): void {
    if (nodeCount === this.nodeCount && elementCount === this.elementCount) return;
    const { start, items } = this.connectivity;
    this.nodeIds.truncate(nodeCount);
    this.elementIds.truncate(elementCount);
    this.coordinates = this.coordinates.subarray(0, 3 * nodeCount);
    this.connectivity = { start: start.subarray(0, elementCount + 1), items: items.subarray(0, start[elementCount]) };
    this.typeCodes = this.typeCodes.subarray(0, elementCount);
    this.#forgetDerived();
  }

  /** Replaces each key of `keptOf` by its value, and closes the gaps. */
  mergeNodes(keptOf: ReadonlyMap<number, number>): Renumbering {
    const newIndex = new Int32Array(this.nodeCount);
    const coordinates = sharedFloat64(3 * (this.nodeCount - keptOf.size));
    const staying: number[] = [];
    for (let node = 0; node < newIndex.length; node++) {
      if (keptOf.has(node)) continue;
      newIndex[node] = staying.push(node) - 1;
      coordinates.set(this.position(node), 3 * newIndex[node]);
    }
    for (const [node, kept] of keptOf) newIndex[node] = newIndex[kept];
    const { start, items } = this.connectivity;
    this.connectivity = { start, items: appended(sharedInt32(0), items.map((node) => newIndex[node])) };
    this.coordinates = coordinates;
    this.nodeIds.merge(staying, newIndex);
    this.renumberings.push({ nodes: newIndex });
    this.#forgetDerived();
    return { nodes: newIndex };
  }

  /** Takes on the same mesh in another order. The ids are the caller's to change. */
  rearrange({ coordinates, connectivity, typeCodes }: MeshArrays, renumbering: Required<Renumbering>): void {
    this.coordinates = coordinates;
    this.connectivity = connectivity;
    this.typeCodes = typeCodes;
    this.sources.length = 0;
    this.renumberings.push(renumbering);
    this.#forgetDerived();
  }

  /** Moves the nodes from index `first` on. */
  moveNodes(first: number, move: (position: Vec3) => Vec3): void {
    for (let node = first; node < this.nodeCount; node++) this.coordinates.set(move(this.position(node)), 3 * node);
    this.#forgetDerived();
  }

  #forgetDerived(): void {
    this.#derived = new WeakMap();
    this.#indices.clear();
  }

  /** What `derive` gives for this mesh, kept until the mesh changes. */
  derived<T>(derive: (mesh: Mesh) => T): T {
    if (!this.#derived.has(derive)) this.#derived.set(derive, derive(this));
    return this.#derived.get(derive) as T;
  }

  /** This mesh's one index of a class, brought up to date. A command that may follow each of many additions uses these. */
  indexed<T extends MeshIndex>(Index: new (mesh: Mesh) => T): T {
    let known = this.#indices.get(Index);
    if (!known) this.#indices.set(Index, known = { index: new Index(this), nodeCount: 0, elementCount: 0 });
    if (known.nodeCount < this.nodeCount || known.elementCount < this.elementCount) {
      known.index.extend(known.nodeCount, known.elementCount);
      known.nodeCount = this.nodeCount;
      known.elementCount = this.elementCount;
    }
    return known.index as T;
  }

  position(node: number): Vec3 {
    return vec3At(this.coordinates, node);
  }

  typeOf(element: number): ElementType {
    return ELEMENT_TYPES[this.typeCodes[element]];
  }

  nodesOf(element: number): Int32Array {
    const { start, items } = this.connectivity;
    return items.subarray(start[element], start[element + 1]);
  }

  /** x, y, z of each of the nodes. */
  positionsOf(nodes: ArrayLike<number>): Float64Array {
    const x = new Float64Array(3 * nodes.length);
    for (let k = 0; k < x.length; k++) x[k] = this.coordinates[3 * nodes[(k / 3) | 0] + k % 3];
    return x;
  }

  centreOf(nodes: ArrayLike<number>): Vec3 {
    let sum: Vec3 = [0, 0, 0];
    for (let k = 0; k < nodes.length; k++) sum = add(sum, this.position(nodes[k]));
    return scale(sum, 1 / nodes.length);
  }

  boxOf(nodes: ArrayLike<number>): number[] {
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let k = 0; k < nodes.length; k++) {
      for (let i = 0; i < 3; i++) {
        box[i] = Math.min(box[i], this.coordinates[3 * nodes[k] + i]);
        box[i + 3] = Math.max(box[i + 3], this.coordinates[3 * nodes[k] + i]);
      }
    }
    return box;
  }

  /** The file and the line of an imported element. */
  originOfElement(element: number): Origin | undefined {
    const source = this.sources.find(({ first, places }) => element >= first && element < first + places.length);
    return source?.originOf(source.places[element - source.first]);
  }

  /** As in "node 7 at (0, 1, 0)", for messages. */
  describeNode(node: number): string {
    return `node ${this.nodeIds.idOf(node)} at ${formatPoint(this.position(node))}`;
  }

  describeElement(element: number): string {
    const centre = formatPoint(this.centreOf(this.nodesOf(element)));
    return `element ${this.elementIds.idOf(element)} (${this.typeOf(element).name}) at ${centre}`;
  }
}

/** A longer view of `array`. Its buffer doubles when it is full, so that many small additions take linear time. */
export function appended<T extends Float64Array | Int32Array>(array: T, more: ArrayLike<number>): T {
  const View = array.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => T;
  const length = array.length + more.length;
  const fits = length * array.BYTES_PER_ELEMENT <= array.buffer.byteLength;
  const buffer = fits
    ? array.buffer
    : new SharedArrayBuffer(Math.max(length, 2 * array.length) * array.BYTES_PER_ELEMENT);
  const longer = new View(buffer, 0, length);
  if (!fits) longer.set(array);
  longer.set(more, array.length);
  return longer;
}
