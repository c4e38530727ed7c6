// The end of an elimination that would fill in, as that of a large tie does: LDLᵀ in an order of nested dissection, without pivoting.
import { seededRandom } from "../../base/math.ts";
import { subgraph } from "../../linalg/ordering/graph.ts";
import { findSeparator } from "../../linalg/ordering/separator.ts";

/** Sets of unknowns up to this size are not dissected. */
const LEAF = 24;

/** The unknowns that are left, each with the entries that join it to its neighbours. */
export type Remainder = ReadonlyMap<number, ReadonlyMap<number, number>>;

function dissected(remainder: Remainder, unknowns: readonly number[], size: number): number[] {
  const rowStart = new Int32Array(size + 1);
  for (let i = 0; i < size; i++) rowStart[i + 1] = rowStart[i] + (remainder.get(i)?.size ?? 0);
  const columns = new Int32Array(rowStart[size]);
  for (const [i, row] of remainder) columns.set([...row.keys()], rowStart[i]);
  const local = new Int32Array(size).fill(-1);
  const random = seededRandom(1);
  const order = (vertices: Int32Array): number[] => {
    if (vertices.length <= LEAF) return [...vertices];
    const sides = findSeparator(subgraph({ blockCount: size, rowStart, columns }, vertices, local), random);
    const [first, second, separator] = [0, 1, 2].map((side) => vertices.filter((_, k) => sides[k] === side));
    return first.length === 0 || second.length === 0
      ? [...vertices]
      : [...order(first), ...order(second), ...separator];
  };
  return order(Int32Array.from(unknowns));
}

export class SparseTail {
  /** The unknowns in their order. Everything below counts places in it. */
  readonly #unknowns: number[];
  /** Per row, its earlier columns and their entries in the matrix; and its columns in L, ascending. */
  readonly #given: [column: number, entry: number][][];
  readonly #reach: Int32Array[];
  /** L by columns, and D. */
  readonly #start: Int32Array;
  readonly #rows: Int32Array;
  readonly #factors: Float64Array;
  readonly #pivots: Float64Array;
  readonly #work: Float64Array;

  /** Unknowns that are not `isEarly` go last. `size` is more than any unknown. */
  constructor(remainder: Remainder, isEarly: (unknown: number) => boolean, size: number) {
    const all = [...remainder.keys()];
    const unknowns = this.#unknowns = [
      ...dissected(remainder, all.filter(isEarly), size),
      ...all.filter((i) => !isEarly(i)),
    ];
    const count = unknowns.length;
    const placeOf = new Map(unknowns.map((unknown, place) => [unknown, place]));
    this.#given = unknowns.map((unknown, row) =>
      [...remainder.get(unknown)!].map(([other, entry]): [number, number] => [placeOf.get(other)!, entry]).filter((
        [column],
      ) => column < row)
    );
    const parent = new Int32Array(count).fill(-1);
    const seenIn = new Int32Array(count).fill(-1);
    const start = this.#start = new Int32Array(count + 1);
    this.#reach = this.#given.map((given, row) => {
      const reach: number[] = [];
      for (let [column] of given) {
        for (; column !== row && seenIn[column] !== row; column = parent[column]) {
          if (parent[column] < 0) parent[column] = row;
          seenIn[column] = row;
          reach.push(column);
          start[column + 1]++;
        }
      }
      return Int32Array.from(reach).sort();
    });
    for (let column = 0; column < count; column++) start[column + 1] += start[column];
    this.#rows = new Int32Array(start[count]);
    this.#factors = new Float64Array(start[count]);
    this.#pivots = new Float64Array(count);
    this.#work = new Float64Array(count);
  }

  /** Entry i of `values` is the diagonal of unknown i. It returns false if a pivot cancels to under the share `least` of its terms. */
  factorise(values: ArrayLike<number>, least = 0): boolean {
    const start = this.#start;
    const rows = this.#rows;
    const factors = this.#factors;
    const work = this.#work.fill(0);
    const end = start.slice();
    return this.#unknowns.every((unknown, row) => {
      for (const [column, entry] of this.#given[row]) work[column] = values[entry];
      let pivot = values[unknown];
      let size = Math.abs(pivot);
      for (const column of this.#reach[row]) {
        const value = work[column];
        work[column] = 0;
        for (let k = start[column], last = end[column]; k < last; k++) work[rows[k]] -= factors[k] * value;
        const factor = value / this.#pivots[column];
        rows[end[column]] = row;
        factors[end[column]++] = factor;
        pivot -= factor * value;
        size += Math.abs(factor * value);
      }
      this.#pivots[row] = pivot;
      return Math.abs(pivot) > least * size;
    });
  }

  solveInPlace(x: Float64Array): void {
    const start = this.#start;
    const rows = this.#rows;
    const factors = this.#factors;
    const work = this.#work;
    const count = work.length;
    for (let place = 0; place < count; place++) work[place] = x[this.#unknowns[place]];
    for (let column = 0; column < count; column++) {
      const value = work[column];
      for (let k = start[column], last = start[column + 1]; value !== 0 && k < last; k++) {
        work[rows[k]] -= factors[k] * value;
      }
    }
    for (let column = count - 1; column >= 0; column--) {
      let sum = work[column] / this.#pivots[column];
      for (let k = start[column], last = start[column + 1]; k < last; k++) sum -= factors[k] * work[rows[k]];
      x[this.#unknowns[column]] = work[column] = sum;
    }
  }
}
