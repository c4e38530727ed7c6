// Temperatures that follow others across a tie.
import { sharedInt32 } from "../../base/shared_arrays.ts";
import { type BlockMatrix, type BlockPattern, entryIndex, listAt, zeroMatrix } from "../../linalg/block_matrix.ts";
import { invertLists, type Lists } from "../../linalg/lists.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import { sharedTies, type Ties } from "../../system/ties.ts";

/** The unknowns whose temperatures are given. */
export function fixedUnknowns({ rows }: Reduction): number[] {
  return rows.flatMap(({ unknowns, isJoint }) => isJoint ? [] : unknowns);
}

/** How far each temperature rises if all the fixed ones rise by 1, and the free ones stay. */
export function fixedShares(reduction: Reduction): Float64Array {
  return reduction.particular(Float64Array.from(reduction.rows, ({ isJoint }) => isJoint ? 0 : 1));
}

/** Makes the tied temperatures follow the free ones, in place. `fixed` is the reduction's g. */
export function followTies(reduction: Reduction, temperatures: Float64Array, fixed: Float64Array): Float64Array {
  reduction.expand(temperatures);
  for (const { unknowns, isJoint } of reduction.rows) {
    for (const unknown of isJoint ? unknowns : []) {
      if (reduction.removed[unknown] && !reduction.tied.has(unknown)) temperatures[unknown] = fixed[unknown];
    }
  }
  for (const unknown of reduction.tied.keys()) temperatures[unknown] += fixed[unknown];
  return temperatures;
}

/** Tᵀ A T, for matrices A of one pattern. The rows of removed unknowns keep only their diagonal entries. */
export class TiedMatrix {
  readonly matrix: BlockMatrix;
  readonly #ties: Ties;
  /** Per unknown, the places in `#ties` that name it; and per such place, the unknown that follows. */
  readonly #followers: Lists;
  readonly #owners: Int32Array;

  constructor(private readonly reduction: Reduction, pattern: BlockPattern) {
    const { blockCount, rowStart, columns } = pattern;
    const { start, items } = this.#ties = sharedTies(reduction);
    this.#owners = new Int32Array(items.length);
    for (let i = 0; i < 3 * blockCount; i++) this.#owners.fill(i, start[i], start[i + 1]);
    this.#followers = invertLists({ start: new Int32Array(items.length + 1).map((_, k) => k), items }, 3 * blockCount);

    const blocksOf = (unknowns: Int32Array): number[] => [...new Set(unknowns.map((unknown) => unknown / 3))];
    const reached = Array.from(
      { length: blockCount },
      (_, i) => blocksOf(items.subarray(start[3 * i], start[3 * i + 3])),
    );
    const seenIn = new Int32Array(blockCount).fill(-1);
    const rows = reached.map((_, i) => {
      const places = this.#followers.items.subarray(this.#followers.start[3 * i], this.#followers.start[3 * i + 3]);
      const row = [i];
      seenIn[i] = i;
      for (const follower of blocksOf(places.map((place) => this.#owners[place]))) {
        for (let k = rowStart[follower]; k < rowStart[follower + 1]; k++) {
          for (const j of reached[columns[k]]) {
            if (seenIn[j] !== i) row.push(j);
            seenIn[j] = i;
          }
        }
      }
      return row.sort((a, b) => a - b);
    });
    const starts = sharedInt32(blockCount + 1);
    rows.forEach((row, i) => starts[i + 1] = starts[i] + row.length);
    const all = sharedInt32(starts[blockCount]);
    rows.forEach((row, i) => all.set(row, starts[i]));
    this.matrix = zeroMatrix({ blockCount, rowStart: starts, columns: all });
  }

  fill(A: BlockMatrix): void {
    const { start, items, factors } = this.#ties;
    const { rowStart, columns, values } = this.matrix;
    const size = 3 * A.blockCount;
    // A row of Tᵀ A, and that row times T.
    const half = new Float64Array(size);
    const whole = new Float64Array(size);
    for (let i = 0; i < size; i++) {
      const touched: number[] = [];
      for (const place of listAt(this.#followers, i)) {
        const owner = this.#owners[place];
        for (let k = A.rowStart[owner / 3 | 0]; k < A.rowStart[(owner / 3 | 0) + 1]; k++) {
          for (let c = 0, j = 3 * A.columns[k]; c < 3; c++, j++) {
            if (half[j] === 0) touched.push(j);
            half[j] += factors[place] * A.values[9 * k + 3 * (owner % 3) + c];
          }
        }
      }
      for (const j of touched) {
        for (let k = start[j]; half[j] !== 0 && k < start[j + 1]; k++) whole[items[k]] += half[j] * factors[k];
        half[j] = 0;
      }
      if (this.reduction.removed[i]) whole[i] = A.values[entryIndex(A, i, i)];
      for (let k = rowStart[i / 3 | 0]; k < rowStart[(i / 3 | 0) + 1]; k++) {
        for (let c = 0, j = 3 * columns[k]; c < 3; c++, j++) {
          values[9 * k + 3 * (i % 3) + c] = whole[j];
          whole[j] = 0;
        }
      }
    }
  }
}
