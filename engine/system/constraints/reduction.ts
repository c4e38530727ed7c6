import { InputError } from "../../base/errors.ts";
import { formatNumber } from "../../base/text.ts";
import { type Condition, describeCondition } from "../../model/conditions.ts";
import type { Dofs } from "../dofs.ts";
import { type Combination, Echelon, type EchelonRow } from "./echelon.ts";
import type { ConstraintRow } from "./row.ts";

/** Rows that agree to this fraction are one row; so are values, as a fraction of the largest that their rows prescribe. */
const AGREEMENT = 1e-10;

/** Eliminating an equation ties each of its terms to every other. Past this many, a solve for its row costs less. */
const LONG_TERMS = 300;
/** The border is dense, so it takes long equations only while they have this many terms for each one of them. */
const TERMS_PER_ROW = 25;

/** Per row, whether it is left to border the matrix. */
function wideAmong(rows: readonly ConstraintRow[]): boolean[] {
  const isLong = ({ isJoint, unknowns }: ConstraintRow): boolean => !isJoint && unknowns.length > LONG_TERMS;
  const least = TERMS_PER_ROW * rows.filter(isLong).length;
  return rows.map((row) => row.isWide === true || isLong(row) && row.unknowns.length > least);
}

/**
 * Constraints C u = c enforced exactly, as u = T q + g. The vector q has the layout of u, with zeros at the unknowns that
 * are removed: those that a row determines, and those of nodes that take no part.
 */
export class Reduction {
  readonly removed: Uint8Array;
  /** The rows of T for those removed unknowns that follow others. */
  readonly tied: ReadonlyMap<number, Combination>;
  /** The constraints that remain on q: the wide rows, where they are left to border the matrix. */
  readonly bordered: readonly Combination[];
  /** The rows given, with the wide ones last. */
  readonly rows: readonly ConstraintRow[];
  /** Per row, its place among those given. */
  readonly #places: number[];
  readonly #given: readonly ConstraintRow[];
  readonly #echelon: Echelon;

  constructor(readonly dofs: Dofs, given: readonly ConstraintRow[], { borders = false } = {}) {
    const isWide = borders ? wideAmong(given) : [];
    const places = [...given.keys()];
    this.#given = given;
    this.#places = [...places.filter((place) => !isWide[place]), ...places.filter((place) => isWide[place])];
    const rows = this.rows = this.#places.map((at) => isWide[at] ? { ...given[at], isWide: true } : given[at]);
    const uses = new Int32Array(dofs.size);
    for (const { unknowns } of rows) for (const unknown of unknowns) uses[unknown]++;
    this.#echelon = new Echelon(dofs.size, (unknown) => uses[unknown]);
    const isBordered = (row: ConstraintRow): boolean => borders && row.isWide === true;
    for (const row of rows) if (!isBordered(row)) this.#add(row);
    const { rowOfPivot } = this.#echelon;
    this.removed = new Uint8Array(dofs.size)
      .map((_, i) => rowOfPivot[i] >= 0 || !dofs.takesPart(i) ? 1 : 0);
    this.tied = this.#echelon.solvedPivots();
    this.bordered = rows.filter(isBordered).map((row) => this.#add(row)).filter(({ pivot }) => pivot >= 0)
      .map(({ pivot, unknowns, factors }) => ({ unknowns: [pivot, ...unknowns], factors: [1, ...factors] }));
  }

  /** A joint that repeats other constraints leaves open which of them carries the load, and is refused. */
  #add(row: ConstraintRow): EchelonRow {
    const reduced = this.#echelon.add(row, row.tolerance ?? AGREEMENT, row.isJoint ? row.unknowns[0] : -1);
    if (reduced.pivot >= 0 || row.mayRepeat) return reduced;
    const repeated = reduced.earlier.map((index) => this.rows[index]);
    if (!row.isJoint && !repeated.some(({ isJoint }) => isJoint)) return reduced;
    const others = this.#sourcesBehind(reduced).filter((source) => source !== row.source).map(describeCondition);
    throw new InputError(
      `Over-constraint: ${describeCondition(row.source)} governs ${this.dofs.describe(row.unknowns[0])}, which ` +
        `${others.slice(0, 4).join(" with ")} already determines. Leave those nodes out of one of them; to hold a ` +
        `coupled face, constrain its reference node.`,
      row.source.origin,
    );
  }

  /** The constraints from whose rows a dependent row follows. */
  #sourcesBehind({ earlier }: EchelonRow): Condition[] {
    const indices = new Set(earlier);
    for (const index of indices) for (const before of this.#echelon.rows[index].earlier) indices.add(before);
    return [...new Set([...indices].map((index) => this.rows[index].source))];
  }

  /** Per unknown, 1 where `reactions` reads the out-of-balance force. */
  get constrained(): Int32Array {
    return this.#echelon.rowOfPivot.map((row) => row >= 0 ? 1 : 0);
  }

  get freeCount(): number {
    return this.removed.reduce((count, removed) => count - removed, this.removed.length - this.bordered.length);
  }

  /** The rows, less those that follow from earlier ones. */
  independentRows(): ConstraintRow[] {
    return this.rows.filter((_, index) => this.#echelon.rows[index].pivot >= 0);
  }

  /** Whether other rows constrain the same combinations, whatever their values: then they share T, and a factor. */
  matches(rows: readonly ConstraintRow[]): boolean {
    const same = (a: readonly number[], b: readonly number[]): boolean =>
      a.length === b.length && a.every((value, k) => value === b[k]);
    return rows.length === this.rows.length &&
      rows.every((row, i) => same(row.unknowns, this.#given[i].unknowns) && same(row.factors, this.#given[i].factors));
  }

  /**
   * g, for the values of this reduction's `rows`, or of `matching` ones in the order given to it. Values that contradict
   * each other are refused.
   */
  particular(given: Float64Array, matching?: readonly ConstraintRow[]): Float64Array {
    const rows = matching ? this.#places.map((place) => matching[place]) : this.rows;
    const values = matching ? Float64Array.from(this.#places, (place) => given[place]) : given;
    const reduced = this.#echelon.rows;
    const left = values.slice();
    const g = new Float64Array(this.dofs.size);
    const largest = values.reduce((most, value, i) => Math.max(most, Math.abs(value / rows[i].factors[0]) || 0), 0);
    reduced.forEach(({ pivot, scale, earlier, multipliers }, i) => {
      earlier.forEach((j, k) => left[i] -= multipliers[k] * left[j]);
      if (pivot >= 0) return left[i] /= scale;
      // Only rows at a slant can miss one another by an angle.
      const isSlanted = [i, ...earlier].some((j) => rows[j].unknowns.length > 1);
      const allowed = (isSlanted ? rows[i].tolerance ?? AGREEMENT : AGREEMENT) * largest * Math.abs(rows[i].factors[0]);
      if (Math.abs(left[i]) > allowed) throw this.#conflict(rows, i, values[i], values[i] - left[i]);
    });
    for (let i = reduced.length - 1; i >= 0; i--) {
      const { pivot, unknowns, factors } = reduced[i];
      if (pivot >= 0) g[pivot] = unknowns.reduce((sum, unknown, k) => sum - factors[k] * g[unknown], left[i]);
    }
    return g;
  }

  #conflict(rows: readonly ConstraintRow[], index: number, asked: number, implied: number): InputError {
    const { source, unknowns } = rows[index];
    const others = new Set(this.#echelon.rows[index].earlier.map((j) => describeCondition(rows[j].source)));
    const what = `${unknowns.length > 1 ? "a combination with " : ""}${this.dofs.describe(unknowns[0])}`;
    return new InputError(
      `Conflicting constraints: this sets ${what} to ${formatNumber(asked, 12)}, but ` +
        `${[...others].slice(0, 4).join(" with ") || "its own terms cancel, which"} makes it ${
          formatNumber(implied, 12)
        }. ` +
        `Leave those nodes out of one of them, or give each its own step.`,
      source.origin,
    );
  }

  /** q ← T q */
  expand(q: Float64Array): Float64Array {
    for (const [unknown, { unknowns, factors }] of this.tied) {
      q[unknown] = unknowns.reduce((sum, free, k) => sum + factors[k] * q[free], 0);
    }
    return q;
  }

  /** f ← Tᵀ f */
  project(f: Float64Array): Float64Array {
    for (const [unknown, { unknowns, factors }] of this.tied) {
      unknowns.forEach((free, k) => f[free] += factors[k] * f[unknown]);
    }
    for (let i = 0; i < f.length; i++) if (this.removed[i]) f[i] = 0;
    return f;
  }

  /** The force λ of each row, from Cᵀ λ = r. The out-of-balance force r is read at `constrained` unknowns only. */
  rowForces(r: Float64Array): Float64Array {
    const reduced = this.#echelon.rows;
    const left = r.slice();
    const forces = new Float64Array(reduced.length);
    reduced.forEach(({ pivot, unknowns, factors }, i) => {
      if (pivot < 0) return;
      forces[i] = left[pivot];
      unknowns.forEach((unknown, k) => left[unknown] -= factors[k] * forces[i]);
    });
    for (let i = reduced.length - 1; i >= 0; i--) {
      const { pivot, scale, earlier, multipliers } = reduced[i];
      if (pivot < 0) continue;
      forces[i] /= scale;
      earlier.forEach((j, k) => forces[j] -= multipliers[k] * forces[i]);
    }
    return forces;
  }

  /** What the supports put on the body, from the out-of-balance force r = K u − f. */
  reactions(r: Float64Array): Float64Array {
    const reactions = new Float64Array(r.length);
    this.rowForces(r).forEach((force, i) => {
      const { unknowns, factors, isJoint } = this.rows[i];
      if (!isJoint) unknowns.forEach((unknown, k) => reactions[unknown] += factors[k] * force);
    });
    return reactions;
  }
}
