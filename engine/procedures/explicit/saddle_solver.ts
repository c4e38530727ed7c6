import { SparseTail } from "./sparse_tail.ts";

/** A pivot is used when it is above this fraction of the terms that it was summed from. */
const SOUND_PIVOT = 1e-11;
/** If this many sound pivots are left, and all have over `DENSE` neighbours, a list of operations would grow too long. */
const MANY = 200;
const DENSE = 8;

/**
 * Sparse LDLᵀ for [M Cᵀ; C 0] with independent rows C, where M may lack mass at unknowns that the rows determine.
 * Pivots go by least degree among those that are not zero. So a rigid coupling loses its nodes first and its reference
 * last, a distributing one its nodes and then its six rows, and neither fills. The elimination is kept as a list of
 * operations, which `factorise` repeats when the values change. What a large tie leaves goes to a `SparseTail`.
 */
export class SaddleSolver {
  /** The matrix, by the numbers that `entry` gives. Entry i is the diagonal of unknown i. */
  readonly values: number[];
  #neighbours: Map<number, number>[];
  #factor = new Float64Array();
  /**
   * For each pivot, its unknown and then two numbers for each neighbour: the neighbour's unknown, and the entry that
   * joins them.
   */
  readonly #columns: number[] = [];
  readonly #starts: number[] = [0];
  /** Per pivot and pair of its neighbours, the entry to update. */
  readonly #updates: number[] = [];
  #tail?: SparseTail;

  /** The first `primalCount` unknowns are those of M; the multipliers follow. */
  constructor(readonly size: number, readonly primalCount: number) {
    this.values = new Array(size).fill(0);
    this.#neighbours = Array.from({ length: size }, () => new Map());
  }

  /** The number of entry (i, j), which is also (j, i). It may be asked for only before `analyse`. */
  entry(i: number, j: number): number {
    let entry = i === j ? i : this.#neighbours[i].get(j);
    if (entry !== undefined) return entry;
    entry = this.values.push(0) - 1;
    this.#neighbours[i].set(j, entry);
    this.#neighbours[j].set(i, entry);
    return entry;
  }

  /**
   * Chooses the pivots and factorises. Returns an unknown that has neither mass nor a row to hold it, or −1.
   * Massless unknowns that the rows fix outright are given `negligibleMass`, which changes no motion.
   */
  analyse(negligibleMass: (unknown: number) => number): number {
    const work = this.values.slice();
    const sizes = work.slice(0, this.size).map(Math.abs);
    let left = this.#eliminateSound([...sizes.keys()], work, sizes);
    const massless = left.filter((unknown) => unknown < this.primalCount);
    if (2 * massless.length > left.length) return massless[massless.length - 1];
    for (const unknown of massless) {
      sizes[unknown] = work[unknown] = Math.max(negligibleMass(unknown), 1e3 * SOUND_PIVOT * sizes[unknown]);
      this.values[unknown] += work[unknown];
    }
    left = this.#eliminateSound(left, work, sizes);
    if (left.length > 0) return massless[0] ?? 0;
    this.#neighbours = [];
    this.#factor = new Float64Array(this.values.length);
    this.factorise();
    return -1;
  }

  /** Returns the unknowns whose pivots stay zero. */
  #eliminateSound(unknowns: number[], work: number[], sizes: number[]): number[] {
    const isSound = (unknown: number): boolean => Math.abs(work[unknown]) > SOUND_PIVOT * sizes[unknown];
    for (let limit = 1; unknowns.some(isSound);) {
      const before = unknowns.length;
      unknowns = unknowns.filter((unknown) => {
        if (this.#neighbours[unknown].size > limit || !isSound(unknown)) return true;
        this.#eliminate(unknown, work, sizes);
        return false;
      });
      if (unknowns.length < before) continue;
      if (limit === DENSE && unknowns.filter(isSound).length > MANY && this.#tryTail(unknowns, isSound, work)) {
        return [];
      }
      limit *= 2;
    }
    return unknowns;
  }

  #tryTail(unknowns: number[], isSound: (unknown: number) => boolean, work: number[]): boolean {
    const tail = new SparseTail(
      new Map(unknowns.map((unknown) => [unknown, this.#neighbours[unknown]])),
      isSound,
      this.size,
    );
    if (tail.factorise(work, SOUND_PIVOT)) this.#tail = tail;
    return this.#tail !== undefined;
  }

  #eliminate(pivot: number, work: number[], sizes: number[]): void {
    const column = [...this.#neighbours[pivot]];
    const columns = this.#columns;
    const updates = this.#updates;
    columns.push(pivot);
    column.forEach(([i, entry], k) => {
      columns.push(i, entry);
      this.#neighbours[i].delete(pivot);
      const multiplier = work[entry] / work[pivot];
      sizes[i] += Math.abs(multiplier * work[entry]);
      for (let l = 0; l <= k; l++) {
        const target = this.entry(i, column[l][0]);
        work[target] = (work[target] ?? 0) - multiplier * work[column[l][1]];
        updates.push(target);
      }
    });
    this.#starts.push(columns.length);
  }

  factorise(): void {
    const A = this.#factor;
    const columns = this.#columns;
    const starts = this.#starts;
    const updates = this.#updates;
    A.set(this.values);
    for (let p = 0, update = 0; p < starts.length - 1; p++) {
      const pivot = columns[starts[p]];
      const inverse = A[pivot] = 1 / A[pivot];
      const first = starts[p] + 2;
      for (let k = first; k < starts[p + 1]; k += 2) {
        const multiplier = A[columns[k]] * inverse;
        for (let l = first; l <= k; l += 2) A[updates[update++]] -= multiplier * A[columns[l]];
      }
    }
    this.#tail?.factorise(A);
  }

  solveInPlace(x: Float64Array): void {
    const A = this.#factor;
    const columns = this.#columns;
    const starts = this.#starts;
    for (let p = 0; p < starts.length - 1; p++) {
      const pivot = columns[starts[p]];
      const scaled = x[pivot] * A[pivot];
      for (let k = starts[p] + 1; k < starts[p + 1]; k += 2) x[columns[k]] -= A[columns[k + 1]] * scaled;
    }
    this.#tail?.solveInPlace(x);
    for (let p = starts.length - 2; p >= 0; p--) {
      const pivot = columns[starts[p]];
      let sum = x[pivot];
      for (let k = starts[p] + 1; k < starts[p + 1]; k += 2) sum -= A[columns[k + 1]] * x[columns[k]];
      x[pivot] = sum * A[pivot];
    }
  }
}
