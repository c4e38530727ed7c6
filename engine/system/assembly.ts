import { sharedFloat64, sharedInt32 } from "../base/shared_arrays.ts";
import type { MatrixKind } from "../elements/formulation.ts";
import {
  type BlockMatrix,
  type BlockPattern,
  entryIndex,
  listAt,
  patternOfCliques,
  zeroMatrix,
} from "../linalg/block_matrix.ts";
import { mapPages } from "../parallel/pages.ts";
import type { Pool } from "../parallel/pool.ts";
import { AssemblyBatches } from "./assembly_batches.ts";
import {
  type AssemblyData,
  assemblyTask,
  cancelledAt,
  FILL,
  mayCancel,
  type ResponseData,
  SCATTER,
  WANTED,
} from "./assembly_task.ts";
import type { Reduction } from "./constraints/reduction.ts";
import { type Dofs, unknownsOf } from "./dofs.ts";
import { elementArrays } from "./element_cursor.ts";
import { addProduct } from "./element_forces.ts";
import { scatterForce, scatterMatrix } from "./scatter.ts";
import { springTerm } from "./springs.ts";
import type { LocalMatrix, Term } from "./term.ts";
import { fillTransformed, sharedTies } from "./ties.ts";

/** The internal force and its tangent, for Newton's method. The pattern and the workers' data are kept between updates. */
export interface Response {
  /** All the unknowns. The caller writes the state here before an update. */
  readonly values: Float64Array;
  /** The internal force on all the unknowns, removed ones included. */
  readonly force: Float64Array;
  /** Tᵀ K T, as of the last update that asked for it. */
  readonly tangent: BlockMatrix;
  /** Returns false if an element finds the state impossible; the force and the tangent then mean nothing. `further` gives matrices that depend on the force. */
  update(wanted: { withTangent: boolean; further?(force: Float64Array): Iterable<LocalMatrix> }): boolean;
  /** K x at the present state, on all the unknowns. It leaves `force` and `tangent` as they are. */
  times(x: Float64Array): Float64Array;
  release(): void;
}

/** Assembles reduced matrices Tᵀ A T on one pattern, straight from the elements and the terms. */
export class Assembler {
  readonly pattern: BlockPattern;
  /** Per block row, 1 if all its unknowns are removed. */
  readonly #dropped: Int32Array;
  readonly #batches: AssemblyBatches;
  /** By free unknown, how much of its diagonal stiffness cancelled as the unknowns tied to it were added in. */
  readonly #cancelled = new Map<number, number>();

  /** Springs always take part. `reserved` holds further groups of slots that the pattern must be able to join. */
  constructor(
    readonly reduction: Reduction,
    readonly pool: Pool,
    readonly terms: readonly Term[] = [],
    private readonly reserved: readonly ArrayLike<number>[] = [],
  ) {
    const { dofs, removed } = reduction;
    this.#dropped = sharedInt32(dofs.blockCount);
    for (let b = 0; b < dofs.blockCount; b++) {
      this.#dropped[b] = removed[3 * b] & removed[3 * b + 1] & removed[3 * b + 2];
    }
    this.#batches = new AssemblyBatches(reduction);
    this.pattern = this.#buildPattern();
  }

  /** A removed unknown has a lone diagonal entry: a typical one in the stiffness, and zero in the mass. */
  async assemble(kind: MatrixKind): Promise<BlockMatrix> {
    const { matrix, addElements, release } = await this.#open(kind);
    addElements(WANTED.matrix);
    release();
    for (const term of [...this.terms, springTerm(this.reduction.dofs)]) {
      for (const local of term.matrices(kind)) this.#add(matrix, local);
    }
    this.#isolateRemoved(matrix, kind);
    return matrix;
  }

  /** The geometric stiffness of the elements under a displacement, and some `further` matrices. `dofs` has its temperatures. */
  async assembleGeometric(
    dofs: Dofs,
    displacement: Float64Array,
    further: Iterable<LocalMatrix>,
  ): Promise<BlockMatrix> {
    const { matrix, addElements, release } = await this.#open("geometric", {
      arrays: elementArrays(dofs),
      stressedBy: displacement,
    });
    addElements(WANTED.matrix);
    release();
    for (const local of further) this.#add(matrix, local);
    this.#isolateRemoved(matrix, "mass");
    return matrix;
  }

  /** Prepares to assemble at any number of states. A formulation or a term with no response of its own is linear. */
  async response(
    state: Omit<ResponseData, "values" | "force" | "failed" | "pushed" | "hasChanged">,
    travel?: Float64Array,
  ): Promise<Response> {
    const { isFinite, kind } = state;
    const { size } = this.reduction.dofs;
    const values = sharedFloat64(size);
    const force = sharedFloat64(size);
    const failed = sharedInt32(1);
    const pushed = sharedFloat64(size);
    const hasChanged = sharedInt32(1);
    const { matrix: tangent, addElements, release } = await this.#open({
      ...state,
      values,
      force,
      failed,
      pushed,
      hasChanged,
    });
    const terms = [...this.terms, springTerm(this.reduction.dofs, isFinite, travel)];
    const update: Response["update"] = ({ withTangent, further }) => {
      failed[0] = 0;
      hasChanged[0] = state.change?.some((value) => value !== 0) ? 1 : 0;
      force.fill(0);
      if (withTangent) tangent.values.fill(0);
      addElements(withTangent ? WANTED.matrix : WANTED.force);
      for (const term of terms) this.#addResponse(force, withTangent ? tangent : undefined, term, values);
      for (const local of withTangent && further?.(force) || []) this.#add(tangent, local);
      if (withTangent) this.#isolateRemoved(tangent, kind ?? "stiffness");
      return failed[0] === 0;
    };
    const times = (x: Float64Array): Float64Array => {
      const kept = force.slice();
      pushed.set(x);
      hasChanged[0] = 0;
      force.fill(0);
      addElements(WANTED.product);
      const product = force.slice();
      force.set(kept);
      for (const term of terms) {
        for (const local of term.responses?.(values) ?? term.matrices("stiffness")) {
          addProduct(product, this.reduction.dofs, local, x);
        }
      }
      return product;
    };
    return { values, force, tangent, update, times, release };
  }

  /** Takes on a reduction whose ties have other factors. It returns false if they differ in more than that. */
  retie(reduction: Reduction): boolean {
    const { ties } = this.#batches.plan;
    const { start, items, factors } = sharedTies(reduction);
    const same = (a: ArrayLike<number>, b: Int32Array | Uint8Array): boolean =>
      a.length === b.length && b.every((value, k) => value === a[k]);
    if (!same(this.reduction.removed, reduction.removed)) return false;
    if (!ties) return reduction.tied.size === 0;
    if (!same(ties.start, start) || !same(ties.items, items)) return false;
    ties.factors.set(factors);
    return true;
  }

  /**
   * How far xᵀ K x may be rounded beyond what K's own entries show. A slender beam on slanted supports has lost its
   * large axial terms from K, but not their rounding.
   */
  hiddenRounding(x: Float64Array): number {
    let sum = 0;
    for (const [unknown, cancelled] of this.#cancelled) sum += cancelled * x[unknown] * x[unknown];
    return 8 * Number.EPSILON * sum;
  }

  #buildPattern(): BlockPattern {
    const { dofs } = this.reduction;
    const start = [0];
    const items: number[] = [];
    const addClique = (slots: ArrayLike<number>): void => {
      for (let k = 0; k < slots.length; k++) {
        const block = (dofs.width * slots[k] / 3) | 0;
        if (!this.#dropped[block]) items.push(block);
      }
      start.push(items.length);
    };
    const { elements, reached } = this.#batches.plan;
    elements.forEach((element, place) => {
      addClique(reached.start[place] < reached.start[place + 1] ? listAt(reached, place) : dofs.slotsOf(element));
    });
    for (const groups of [...[...this.terms, springTerm(dofs)].map((term) => term.couples()), this.reserved]) {
      for (const slots of groups) addClique(this.#batches.reachedFrom(slots) ?? slots);
    }
    return patternOfCliques(dofs.blockCount, { start: Int32Array.from(start), items: Int32Array.from(items) });
  }

  /** Makes a zero matrix, and hands the threads what they need to add the elements to it. */
  async #open(
    goal: AssemblyData["goal"],
    stress: Partial<AssemblyData> = {},
  ): Promise<{ matrix: BlockMatrix; addElements(wanted: number): void; release(): void }> {
    const { dofs } = this.reduction;
    const { plan, starts, longest, isLarge } = this.#batches;
    const matrix = zeroMatrix(this.pattern);
    await mapPages(this.pool, matrix.values);
    const target = { matrix, dropped: this.#dropped, width: dofs.width };
    const data = { ...plan, ...target, arrays: elementArrays(dofs), batch: sharedFloat64(longest), goal, ...stress };
    const job = await this.pool.share(assemblyTask, data, isLarge);
    const threads = isLarge ? this.pool.threads : 1;
    const addElements = (wanted: number): void => {
      for (let batch = 1; batch < starts.length; batch++) {
        const range = [starts[batch - 1], starts[batch]];
        job.run(4 * threads, FILL, 4 * threads, ...range, wanted);
        job.run(threads, SCATTER, threads, ...range, wanted);
        for (let place = range[0]; place < range[1]; place++) {
          if (mayCancel(data, place)) this.#noteCancelled(data, place);
        }
      }
    };
    return { matrix, addElements, release: () => job.release() };
  }

  #noteCancelled(data: AssemblyData, place: number): void {
    const unknowns = unknownsOf(listAt(data.reached, place), data.width);
    cancelledAt(data, place).forEach((cancelled, k) => {
      if (cancelled > 0) this.#cancelled.set(unknowns[k], (this.#cancelled.get(unknowns[k]) ?? 0) + cancelled);
    });
  }

  /** Adds Tᵀ A T for a local matrix A. */
  #add(matrix: BlockMatrix, { slots, matrix: local }: LocalMatrix): void {
    const { width } = this.reduction.dofs;
    const target = { matrix, dropped: this.#dropped, width };
    const reached = this.#batches.reachedFrom(slots);
    if (!reached) return scatterMatrix(target, slots, local);
    const transformed = new Float64Array(width * reached.length * width * reached.length);
    fillTransformed(transformed, this.#batches.plan.ties!, local, slots, reached);
    scatterMatrix(target, reached, transformed);
  }

  #addResponse(force: Float64Array, tangent: BlockMatrix | undefined, term: Term, values: Float64Array): void {
    const { dofs } = this.reduction;
    for (const local of term.responses?.(values) ?? []) {
      scatterForce(force, dofs.width, local.slots, local.force);
      if (tangent) this.#add(tangent, local);
    }
    for (const local of term.responses ? [] : term.matrices("stiffness")) {
      addProduct(force, dofs, local, values);
      if (tangent) this.#add(tangent, local);
    }
  }

  #isolateRemoved(matrix: BlockMatrix, kind: MatrixKind): void {
    const { removed, freeCount } = this.reduction;
    const { rowStart, columns, values } = matrix;
    let trace = 0;
    for (let i = 0; i < removed.length; i++) if (!removed[i]) trace += Math.abs(values[entryIndex(matrix, i, i)]);
    const diagonal = kind === "mass" ? 0 : trace / freeCount || 1;
    for (let i = 0; i < removed.length; i++) {
      if (!removed[i]) continue;
      const block = (i / 3) | 0;
      for (let k = rowStart[block]; k < rowStart[block + 1]; k++) {
        const mirrored = entryIndex(matrix, 3 * columns[k], i);
        for (let c = 0; c < 3; c++) values[9 * k + 3 * (i % 3) + c] = values[mirrored + 3 * c] = 0;
      }
      values[entryIndex(matrix, i, i)] = diagonal;
    }
  }
}
