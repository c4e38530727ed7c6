import { sharedFloat64, sharedInt32 } from "../base/shared_arrays.ts";
import { WALL_STATE } from "../elements/shells/wall_state.ts";
import { type ElementType, MAX_ELEMENT_NODES } from "../elements/types.ts";
import type { Material } from "../materials/material.ts";
import { returnToSurface } from "../materials/yield_surface.ts";
import { elementsOfNodes } from "../model/topology.ts";
import type { Pool } from "../parallel/pool.ts";
import type { ElementValues } from "../procedures/frame.ts";
import type { Dofs } from "../system/dofs.ts";
import { elementArrays } from "../system/element_cursor.ts";
import { type RecoveryData, recoveryTask } from "./recovery_task.ts";
import type { Zones } from "./zones.ts";

const BATCH_ELEMENTS = 1024;
/** Threads pay from this many elements. */
const LARGE_ELEMENTS = 8000;
const LARGE_WALLS = 1000;

/** The values at nodes of a source that lives inside elements. There is a row for each node and zone. */
export interface Averages {
  /** The row of a node for the zone of an element, by default its first; −1 if there is none. */
  rowOf(node: number, element?: number): number;
  /** The next row of the same node, or −1. */
  rowAfter(row: number): number;
  rawAt(row: number): Float64Array;
  materialAt(row: number): Material;
  zoneAt(row: number): number;
  /** An average of stresses may lie outside the yield surface. This returns one that was taken from `rows` to it. */
  limitToYield(raw: Float64Array, material: Material, rows: readonly number[]): void;
}

/** Which elements have a source. */
export type FamilyTest = (family: ElementType["family"]) => boolean;

/**
 * The values at nodes of a source that lives inside elements, such as stress. They are extrapolated from each element's
 * integration points, and averaged over the elements of one zone. There is a row for each node and zone. The rows of a node
 * stand together, in the order of their zones.
 */
export class NodalAverages implements Averages {
  readonly nodes: number[] = [];
  readonly materials: Material[] = [];
  readonly zoneOfRow: number[] = [];
  /** It holds `source.size` numbers for each row. */
  readonly #values: Float64Array;
  readonly #firstRow: Int32Array;
  readonly #elements: Int32Array;
  readonly #counts: number[] = [];
  /** The greatest yield factor among each row's elements, if the source has such factors. */
  #yieldFactors?: Float64Array;

  private constructor(
    readonly dofs: Dofs,
    readonly source: ElementValues,
    private readonly zones: Zones,
    nodes: Iterable<number>,
    has: FamilyTest,
  ) {
    const { mesh } = dofs.model;
    const { materials, ofElement } = zones;
    const { start, items } = mesh.derived(elementsOfNodes);
    const touched = new Uint8Array(mesh.elementCount);
    const counts = new Int32Array(materials.length);
    const found: number[] = [];
    this.#firstRow = new Int32Array(mesh.nodeCount).fill(-1);
    for (const node of nodes) {
      if (this.#firstRow[node] >= 0) continue;
      for (let k = start[node]; k < start[node + 1]; k++) {
        if (!has(mesh.typeOf(items[k]).family)) continue;
        touched[items[k]] = 1;
        const index = ofElement[items[k]];
        if (counts[index]++ === 0) found.push(index);
      }
      if (found.length > 0) this.#firstRow[node] = this.nodes.length;
      for (const index of found.sort((a, b) => a - b)) {
        this.nodes.push(node);
        this.materials.push(materials[index]);
        this.zoneOfRow.push(index);
        this.#counts.push(counts[index]);
        counts[index] = 0;
      }
      found.length = 0;
    }
    const used = mesh.typeCodes.map((_, element) => element).filter((element) => touched[element]);
    (this.#elements = sharedInt32(used.length)).set(used);
    this.#values = new Float64Array(source.size * this.nodes.length);
  }

  /** Finds the values at the given nodes, and by default at all. */
  static async recover(
    dofs: Dofs,
    source: ElementValues,
    zones: Zones,
    pool: Pool,
    nodes: Iterable<number> | undefined,
    has: FamilyTest,
  ): Promise<NodalAverages> {
    const averages = new NodalAverages(dofs, source, zones, nodes ?? dofs.attached.keys(), has);
    if (source.from === "nodes") averages.#copy(source.values);
    else await averages.#fill(source, pool);
    return averages;
  }

  rowAfter(row: number): number {
    return this.nodes[row + 1] === this.nodes[row] ? row + 1 : -1;
  }

  materialAt(row: number): Material {
    return this.materials[row];
  }

  zoneAt(row: number): number {
    return this.zoneOfRow[row];
  }

  rowOf(node: number, element?: number): number {
    for (let row = this.#firstRow[node]; row >= 0 && this.nodes[row] === node; row++) {
      if (element === undefined || this.zoneOfRow[row] === this.zones.ofElement[element]) return row;
    }
    return -1;
  }

  rawAt(row: number): Float64Array {
    const { size } = this.source;
    return this.#values.subarray(row * size, (row + 1) * size);
  }

  limitToYield(raw: Float64Array, { plastic }: Material, rows: readonly number[]): void {
    if (!plastic || !this.source.mayYield || this.source.from === "nodes") return;
    returnToSurface(raw, plastic, Math.max(...rows.map((row) => this.#yieldFactors?.[row] ?? 1)));
  }

  #copy(byNode: Float64Array): void {
    const { size } = this.source;
    this.nodes.forEach((node, row) => this.#values.set(byNode.subarray(size * node, size * (node + 1)), size * row));
  }

  async #fill(values: RecoveryData["values"], pool: Pool): Promise<void> {
    const arrays = values.from === "unknowns" && values.arrays || elementArrays(this.dofs);
    const elements = this.#elements;
    const stride = values.size * MAX_ELEMENT_NODES;
    const batch = sharedFloat64(stride * Math.min(BATCH_ELEMENTS, elements.length));
    const large = values.from === "unknowns" &&
      elements.length > (values.size >= WALL_STATE.size ? LARGE_WALLS : LARGE_ELEMENTS);
    const chunks = 4 * pool.threads;
    const job = await pool.share(recoveryTask, { arrays, elements, values, batch, stride }, large);
    for (let from = 0; from < elements.length; from += BATCH_ELEMENTS) {
      const to = Math.min(elements.length, from + BATCH_ELEMENTS);
      job.run(chunks, chunks, from, to);
      for (let k = from; k < to; k++) this.#addElement(elements[k], batch, (k - from) * stride);
    }
    job.release();
    this.#average();
    if (values.yieldFactors) this.#gatherYieldFactors(values.yieldFactors);
    if (!values.mayYield) return;
    this.materials.forEach((material, row) => {
      if (material.plastic) this.limitToYield(this.rawAt(row), material, [row]);
    });
  }

  #gatherYieldFactors(ofElements: Float64Array): void {
    const { mesh } = this.dofs.model;
    const factors = this.#yieldFactors = new Float64Array(this.nodes.length);
    for (const element of this.#elements) {
      for (const node of mesh.nodesOf(element)) {
        const row = this.rowOf(node, element);
        if (row >= 0) factors[row] = Math.max(factors[row], ofElements[element]);
      }
    }
  }

  /** Adds the values at each of an element's nodes, which `batch` holds from `at` on. */
  #addElement(element: number, batch: Float64Array, at: number): void {
    const { start, items } = this.dofs.model.mesh.connectivity;
    const values = this.#values;
    const { size } = this.source;
    for (let a = start[element], end = start[element + 1]; a < end; a++, at += size) {
      const to = size * this.rowOf(items[a], element);
      if (to < 0) continue;
      for (let c = 0; c < size; c++) values[to + c] += batch[at + c];
    }
  }

  #average(): void {
    const values = this.#values;
    const { size } = this.source;
    const counts = this.#counts;
    for (let k = 0; k < values.length; k++) values[k] /= counts[(k / size) | 0];
  }
}
