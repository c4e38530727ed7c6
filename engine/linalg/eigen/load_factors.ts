// The factors λ at which K − λ S is singular, for a definite K and any symmetric S. S cannot serve as a mass, so the
// search solves (K − s S) φ = μ K φ, for a shift s just short of the first factor. Then λ = s / (1 − μ), the lowest μ are
// the lowest factors, and the Sturm count still holds.
import { seededRandom } from "../../base/math.ts";
import type { PivotSigns } from "../direct/factor.ts";
import { Breakdown } from "../solver_types.ts";
import { addScaled, dot, scale } from "../vectors.ts";
import { lowestModes, type ModeOptions } from "./lanczos.ts";
import type { Pencil } from "./pencil.ts";
import { symmetricEigen } from "./symmetric_eigen.ts";

/** Its `pencil` is that of K and S, with S in the place of the mass. */
export interface StabilityProblem {
  readonly pencil: Pencil;
  multiplyStiffness: Pencil["multiplyMass"];
  /** Per unknown, 1 if it is held. */
  readonly removed: Uint8Array;
}

export interface LoadFactors {
  /** They ascend in size. */
  readonly factors: number[];
  /** With φᵀ K φ = 1. */
  readonly shapes: Float64Array[];
  /** How far rounding may have moved each factor, relatively. */
  readonly errors: number[];
  /** `count` factors lie between 0 and `factor`, and all of them were found. */
  readonly bound: { factor: number; count: number };
}

const ESTIMATE_STEPS = 16;
/** A factor this many times the one nearest to zero, of either sign, counts as none. */
const RANGE = 1e6;
/** Nor can the search tell a factor this many times its shift from infinity. */
const RANGE_OF_SHIFT = 1e4;
/** A reversed factor must be nearer to zero than the first by this share, since a symmetric model has both at one size. */
const NEARER = 1e-5;

export class FactorSearch {
  /** Estimates of 1 / λ, whose extremes lie within the true ones. */
  readonly #inverses: number[];
  #last?: { factor: number; signs: PivotSigns };

  /** It throws Breakdown if K is not definite. */
  constructor(private readonly problem: StabilityProblem, private readonly options: ModeOptions = {}) {
    const { indefiniteAt } = this.#factorise(0);
    if (indefiniteAt !== undefined) throw new Breakdown(indefiniteAt);
    this.#inverses = this.#estimate();
  }

  /** Up to `count` factors of one sign, lowest in size first, and all copies of the last. They are smaller than `limit`. */
  find(sign: 1 | -1, count: number, limit = Infinity): LoadFactors {
    const inverses = this.#inverses.map((inverse) => sign * inverse);
    let ceiling = Math.min((1 - NEARER) * limit, RANGE / Math.max(0, ...inverses.map(Math.abs)));
    const countBelow = (size: number): number => {
      const shown = inverses.filter((inverse) => inverse * size > 1).length;
      return shown >= count ? count : Math.min(count, this.#factorise(sign * size).negativePivots);
    };
    const none = { factors: [], shapes: [], errors: [], bound: { factor: sign * ceiling, count: 0 } };
    let wanted = Number.isFinite(ceiling) ? countBelow(ceiling) : 0;
    if (wanted === 0) return none;
    let shift = 0.9 * Math.min(ceiling, 1 / Math.max(0, ...inverses));
    for (let cut = 2; this.#factorise(sign * shift).indefiniteAt !== undefined; cut = 4) shift /= cut;
    if (RANGE_OF_SHIFT * shift < ceiling) wanted = countBelow(ceiling = RANGE_OF_SHIFT * shift);
    const modes = lowestModes(this.#shifted(sign * shift), wanted, { ...this.options, wholeClusters: true });
    const factorOf = (mu: number): number => sign * shift / (1 - mu);
    return {
      factors: modes.eigenvalues.map(factorOf),
      shapes: modes.shapes,
      errors: modes.roundingErrors,
      bound: { factor: factorOf(modes.sturm.shift), count: modes.sturm.count },
    };
  }

  /** A factor that differs from the last by no more than rounding keeps its factorisation. */
  #factorise(factor: number): PivotSigns {
    if (this.#last && Math.abs(factor - this.#last.factor) <= 2e-13 * Math.abs(factor)) return this.#last.signs;
    this.#last = { factor, signs: this.problem.pencil.factorise(factor) };
    return this.#last.signs;
  }

  /** K − s S − μ K is (1 − μ) (K − λ S). */
  #shifted(shift: number): Pencil {
    const { pencil, multiplyStiffness, removed } = this.problem;
    let rest = 1;
    return {
      stiffnessDiagonal: pencil.stiffnessDiagonal,
      massDiagonal: pencil.stiffnessDiagonal.map((entry, i) => removed[i] ? 0 : entry),
      multiplyMass: multiplyStiffness,
      factorise: (mu) => this.#factorise(shift / (rest = 1 - mu)),
      solveInPlace(vectors): void {
        pencil.solveInPlace(vectors);
        for (const vector of vectors) scale(vector, 1 / rest);
      },
    };
  }

  /** The Ritz values of a few steps of Lanczos on K⁻¹ S. They do not depend on the size of the loads. */
  #estimate(): number[] {
    const { pencil, multiplyStiffness } = this.problem;
    const random = seededRandom(1);
    const basis: { shape: Float64Array; stiff: Float64Array; stressed: Float64Array }[] = [];
    let [load] = pencil.multiplyMass([
      pencil.stiffnessDiagonal.map((entry) => entry > 0 ? (random() - 0.5) / Math.sqrt(entry) : 0),
    ]);
    while (basis.length < ESTIMATE_STEPS) {
      const shape = load.slice();
      pencil.solveInPlace([shape]);
      const before = dot(shape, load);
      for (const unit of [...basis, ...basis]) addScaled(shape, -dot(unit.stiff, shape), unit.shape);
      const [stiff] = multiplyStiffness([shape]);
      const energy = dot(shape, stiff);
      if (!(energy > 1e-12 * Math.abs(before))) break;
      for (const vector of [shape, stiff]) scale(vector, 1 / Math.sqrt(energy));
      [load] = pencil.multiplyMass([shape]);
      basis.push({ shape, stiff, stressed: load });
    }
    const projected = basis.flatMap((a) => basis.map((b) => (dot(a.shape, b.stressed) + dot(b.shape, a.stressed)) / 2));
    return basis.length > 0 ? [...symmetricEigen(projected, basis.length).values] : [];
  }
}
