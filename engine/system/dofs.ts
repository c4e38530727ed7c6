import { lazy } from "../base/memo.ts";
import { sharedInt32 } from "../base/shared_arrays.ts";
import { quote } from "../base/text.ts";
import type { Heating } from "../elements/formulation.ts";
import { type BlockField, type NodalField, PHYSICS, type Physics } from "../elements/physics.ts";
import { ELEMENT_TYPES, formulationOf } from "../elements/types.ts";
import { listAt } from "../linalg/block_matrix.ts";
import type { Lists } from "../linalg/lists.ts";
import { type Bolt, boltsOf } from "../model/bolts/bolt.ts";
import { couplingsOf } from "../model/constraint_kinds.ts";
import type { Model } from "../model/model.ts";
import { nodesOfSprings } from "../model/springs.ts";
import { type CutUnknowns, cutUnknowns, useTwins } from "./bolts/cut_unknowns.ts";
import { packNodes } from "./packing.ts";

/** The `Heating` of every element, laid out as the mesh's connectivity is. It is NaN in an element that has none. */
export type MeshHeating = Heating;

/**
 * Where each unknown of one physics lies in a global vector.
 *
 * A slot holds one field of one node, as `width` consecutive unknowns. Three consecutive unknowns are a block.
 * In a structure a slot is a block: block n holds the displacement of node n, the blocks of the bolts' cuts follow those of all
 * nodes, and the rotations come last. In conduction a slot is one unknown, and three neighbouring nodes share a block.
 */
export class Dofs {
  /** The number of unknowns in a slot. */
  readonly width: number;
  readonly blockCount: number;
  /** In a structure, the blocks from this one on are rotations. */
  readonly firstRotation: number;
  /** Per node, 1 if it takes part: an element holds it, or in a structure a mass, a spring or a coupling. */
  readonly attached: Uint8Array;
  /** Per element, its slots in the order of its matrices. An element that takes no part has none. */
  readonly elementSlots: () => Lists = lazy(() => this.#listElementSlots());
  readonly #fields: readonly NodalField[];
  /** Per field of the physics and per node, its slot or −1. */
  readonly #slotOfNode: Int32Array[];
  /** Per slot, its node; −1 where it only fills a block. */
  readonly #nodeOfSlot: Int32Array;
  /** Per element type, the fields of its nodes. */
  readonly #fieldsOfType: (readonly NodalField[])[];

  /**
   * `heating` belongs to one structural step. It changes what the elements give, and not where their unknowns lie.
   * By default every bolt of a structure is cut. A model that has moved far must be given the `cuts` that it had at rest.
   */
  constructor(
    readonly model: Model,
    readonly physics: Physics = "structure",
    readonly heating?: MeshHeating,
    readonly cuts: readonly CutUnknowns[] = physics === "structure" ? cutUnknowns(model.mesh, boltsOf(model)) : [],
  ) {
    const { mesh } = model;

    const ofCuts = this.cuts.flatMap(({ nodes }) => [...nodes, nodes[0]]);
    this.firstRotation = mesh.nodeCount + ofCuts.length;
    this.#fields = PHYSICS[physics].fields;
    this.width = PHYSICS[physics].components;
    const usedCodes = new Set(mesh.typeCodes);
    this.#fieldsOfType = ELEMENT_TYPES.map((type) =>
      usedCodes.has(type.code) ? formulationOf(type, physics)?.fields ?? [] : []
    );
    const holders = this.#fields.map((field) => this.#nodesWith(field));
    this.attached = holders[0];
    const nodesOfFields = holders.map((has, place) => {
      if (this.width === 1) return packNodes(mesh, has);
      const nodes = new Int32Array(mesh.nodeCount).map((_, node) => node);
      return place === 0 ? nodes : nodes.filter((node) => has[node]);
    });
    this.#nodeOfSlot = new Int32Array(nodesOfFields.reduce((count, nodes) => count + nodes.length, ofCuts.length));
    this.#nodeOfSlot.set(ofCuts, ofCuts.length > 0 ? mesh.nodeCount : 0);
    let first = 0;
    this.#slotOfNode = nodesOfFields.map((nodes, place) => {
      const slots = new Int32Array(mesh.nodeCount).fill(-1);
      for (let k = 0; k < nodes.length; k++) if (nodes[k] >= 0) slots[nodes[k]] = first + k;
      this.#nodeOfSlot.set(nodes, first);
      first += nodes.length + (place === 0 ? ofCuts.length : 0);
      return slots;
    });
    this.blockCount = this.#nodeOfSlot.length * this.width / 3;
  }

  /** The same unknowns, with temperatures that only set the moduli: each is its own reference. */
  withoutThermalStrain(): Dofs {
    if (!this.heating) return this;
    const { temperatures } = this.heating;
    return new Dofs(this.model, this.physics, { temperatures, references: temperatures });
  }

  get size(): number {
    return 3 * this.blockCount;
  }

  /** The slot of a node's field, or −1 if the node lacks it. */
  slotOf(node: number, field: NodalField): number {
    const place = this.#fields.indexOf(field);
    return place < 0 ? -1 : this.#slotOfNode[place][node];
  }

  /** The block of a node's displacement or rotation, or −1 if the node lacks it. */
  blockOf(node: number, field: BlockField): number {
    return this.slotOf(node, field);
  }

  /** The unknown of a node's degree of freedom, or −1 if the node lacks it. `dof` is a place in the physics' `dofNames`. */
  index(node: number, dof: number): number {
    const slot = this.#slotOfNode[(dof / this.width) | 0][node];
    return slot < 0 ? -1 : this.width * slot + dof % this.width;
  }

  /** The node of an unknown; −1 if the unknown only fills a block. */
  nodeOf(unknown: number): number {
    return this.#nodeOfSlot[(unknown / this.width) | 0];
  }

  /** The node of a block's first unknown. */
  nodeOfBlock(block: number): number {
    return this.nodeOf(3 * block);
  }

  /** Whether an unknown belongs to a node that takes part. */
  takesPart(unknown: number): boolean {
    const node = this.nodeOf(unknown);
    if (unknown % 3 > 0 && this.boltOf(unknown - unknown % 3)) return false;
    return node >= 0 && this.attached[node] === 1;
  }

  /** The bolt whose shortening an unknown is, if it is one. */
  boltOf(unknown: number): Bolt | undefined {
    if (unknown < 3 * this.model.mesh.nodeCount || unknown >= 3 * this.firstRotation) return undefined;
    return this.cuts.find(({ shortening }) => shortening === unknown)?.bolt;
  }

  /** The node and the degree of freedom of an unknown. Those of a cut count as displacements of its nodes. */
  locate(unknown: number): [number, number] {
    const slot = (unknown / this.width) | 0;
    const node = this.#nodeOfSlot[slot];
    const place = Math.max(0, this.#slotOfNode.findIndex((slots) => slots[node] === slot));
    return [node, this.width * place + unknown % this.width];
  }

  /** The nodes at which a global vector is not zero. */
  nodesWhere(values: ArrayLike<number>): Set<number> {
    const nodes = new Set<number>();
    for (let i = 0; i < values.length; i++) if (values[i] !== 0) nodes.add(this.nodeOf(i));
    return nodes;
  }

  /** As in "uz of node 7 at (0, 1, 0)". */
  describe(unknown: number): string {
    const bolt = this.boltOf(unknown);
    if (bolt) return `the shortening of the bolt ${quote(bolt.name)}`;
    const [node, dof] = this.locate(unknown);
    return `${PHYSICS[this.physics].dofNames[dof]} of ${this.model.mesh.describeNode(node)}`;
  }

  /** The slots of an element's matrices, in their order. */
  slotsOf(element: number): Int32Array {
    return listAt(this.elementSlots(), element);
  }

  /** The blocks of an element of a structure: node by node, the displacement before the rotation. */
  blocksOf(element: number): Int32Array {
    return this.slotsOf(element);
  }

  /** Per node, 1 if it has a field. */
  #nodesWith(field: NodalField): Uint8Array {
    const { mesh } = this.model;
    const { start, items } = mesh.connectivity;
    const has = new Uint8Array(mesh.nodeCount);
    const typeHas = this.#fieldsOfType.map((fields) => fields.includes(field));
    for (let element = 0; element < mesh.elementCount; element++) {
      if (!typeHas[mesh.typeCodes[element]]) continue;
      for (let k = start[element]; k < start[element + 1]; k++) has[items[k]] = 1;
    }
    for (const node of NODES_BESIDE_ELEMENTS[field](this.model)) has[node] = 1;
    return has;
  }

  #listElementSlots(): Lists {
    const { connectivity, typeCodes, elementCount } = this.model.mesh;
    // Where every element has just the first field, and that is numbered as the nodes are, the mesh has the lists.
    const isAsMesh = this.width === 3 && this.cuts.length === 0;
    if (isAsMesh && typeCodes.every((code) => this.#fieldsOfType[code].length === 1)) return connectivity;
    const tablesOfType = this.#fieldsOfType.map((fields) =>
      fields.map((field) => this.#slotOfNode[this.#fields.indexOf(field)])
    );
    const start = sharedInt32(elementCount + 1);
    for (let element = 0; element < elementCount; element++) {
      const nodeCount = connectivity.start[element + 1] - connectivity.start[element];
      start[element + 1] = start[element] + nodeCount * tablesOfType[typeCodes[element]].length;
    }
    const items = sharedInt32(start[elementCount]);
    for (let element = 0, at = 0; element < elementCount; element++) {
      for (let k = connectivity.start[element]; k < connectivity.start[element + 1]; k++) {
        for (const slots of tablesOfType[typeCodes[element]]) items[at++] = slots[connectivity.items[k]];
      }
    }
    useTwins(this.model.mesh, { start, items }, this.cuts);
    return { start, items };
  }
}

/** The unknowns of some slots, in their order. */
export function unknownsOf(slots: ArrayLike<number>, width: number): Int32Array {
  const unknowns = new Int32Array(width * slots.length);
  for (let k = 0; k < unknowns.length; k++) unknowns[k] = width * slots[(k / width) | 0] + k % width;
  return unknowns;
}

/** The nodes that have a field even if no element gives it to them. */
const NODES_BESIDE_ELEMENTS: Record<NodalField, (model: Model) => Iterable<number>> = {
  displacement: ({ pointMasses, constraints, referenceNodes, springs, contacts }) => [
    ...contacts.values().flatMap(({ links = [] }) => links.flatMap(({ nodes }) => nodes)),
    ...nodesOfSprings(springs.values()),
    ...pointMasses.map(({ node }) => node),
    ...couplingsOf(constraints).flatMap(({ nodes }) => nodes),
    ...referenceNodes,
  ],
  rotation: ({ referenceNodes }) => referenceNodes,
  temperature: () => [],
};
