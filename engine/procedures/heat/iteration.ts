// Finds the temperatures at which heat balances at one time. It is Newton's method with a line search, but for the slope of
// the conductivity, and it keeps a factorisation for as long as that converges fast.
import { type BlockMatrix, zeroMatrix } from "../../linalg/block_matrix.ts";
import { Breakdown, createSolver, type LinearSolution, type Solver } from "../../linalg/solve.ts";
import { addScaled, dot, maxNorm } from "../../linalg/vectors.ts";
import type { HeatStep } from "../../model/conditions.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import { ROUNDING_TOLERANCE } from "../../system/newton/iteration.ts";
import type { Runtime } from "../../system/runtime.ts";
import { geometryOf, mechanismError } from "../../system/stiffness_solver.ts";
import type { HeatBalance } from "./balance.ts";
import { TemperatureRange } from "./range.ts";
import { TiedMatrix } from "./tied.ts";

/** Temperatures are accepted once their correction is this share of their range. That correction is still applied. */
const TOLERANCE = 1e-9;
/** The same in a step that sets its own increments. More would lose heat at a peak of the specific heat. */
const PACED_TOLERANCE = 1e-8;
/** The relative residuals to which a final answer is solved, and one that is only iterated on or estimated from. */
const FINAL_RESIDUAL = 1e-10;
const ROUGH_RESIDUAL = 1e-4;
/** A correction over this share of the one before it calls for a new matrix. */
const SLOW = 0.25;
/** A line search ends where the imbalance along the correction has fallen to this share. */
const RELIEF = 0.5;
const MAX_TRIALS = 30;
/** Increments that differ by less than this share, as by rounding, are served by one matrix. */
const SAME_RATE = 1e-10;
/** About how many solves a factorisation serves, by which the solver is chosen. */
const SOLVES_PER_MATRIX = { steady: 3, transient: 30 };

/** A step in time adds `rate` × (the stored heat − `known`) to the loss. */
export interface Storing {
  readonly rate: number;
  readonly known: Float64Array;
}

export class HeatIteration {
  iterations = 0;
  /** The figures of the first linear solve, which stand for the conditioning of all. */
  firstSolve?: Omit<LinearSolution, "x">;
  /** The last correction, as a share of the range of the temperatures. */
  lastChange = 0;
  readonly #matrix: BlockMatrix;
  readonly #tied?: TiedMatrix;
  #solver?: Solver;
  #rate = NaN;

  constructor(
    private readonly balance: HeatBalance,
    private readonly reduction: Reduction,
    private readonly step: HeatStep,
    private readonly runtime: Runtime,
  ) {
    this.#matrix = zeroMatrix(balance.conductance.matrix);
    if (reduction.tied.size > 0) this.#tied = new TiedMatrix(reduction, this.#matrix);
  }

  get method(): LinearSolution["method"] {
    return this.#solver?.isDirect === false ? "iterative" : "direct";
  }

  /** Corrects the free temperatures in place. It returns false if they have not converged within `most` iterations. */
  async balanceAt(temperatures: Float64Array, time: number, most: number, storing?: Storing): Promise<boolean> {
    const rate = storing?.rate ?? 0;
    const shortfallAt = (trial: Float64Array): Float64Array => this.#shortfall(trial, time, storing);
    const tolerance = storing && !this.step.isIncrementFixed ? PACED_TOLERANCE : TOLERANCE;
    let shortfall = shortfallAt(temperatures);
    let isStale = !(Math.abs(rate - this.#rate) <= SAME_RATE * rate);
    for (let iteration = 0, lastSize = Infinity; iteration < most; iteration++) {
      const isFresh = isStale;
      if (isStale) await this.#refresh(temperatures, time, rate);
      this.iterations++;
      const isFinal = this.balance.hasConstantMatrix;
      const correction = await this.solve(shortfall, isFinal);
      const size = maxNorm(correction);
      if (!Number.isFinite(size)) return false;
      this.lastChange = size && size / new TemperatureRange().widen(temperatures, this.reduction.dofs).scale;
      // A correction that has stopped shrinking under a new matrix is rounding.
      const isRounding = isFresh && size > lastSize / 2 && this.lastChange <= ROUNDING_TOLERANCE;
      if (isFinal || isRounding || this.lastChange <= tolerance) {
        addScaled(temperatures, 1, correction);
        return true;
      }
      const searched = searchLine(temperatures, correction, shortfall, shortfallAt);
      shortfall = searched.shortfall;
      isStale = searched.share < 1 || size > SLOW * lastSize;
      lastSize = size;
    }
    this.#rate = NaN;
    return false;
  }

  /** The change of the temperatures under some powers, by the last matrix. The powers on fixed nodes must be zero. */
  async solve(powers: Float64Array, isFinal: boolean): Promise<Float64Array> {
    const solver = this.#solver!;
    if (this.firstSolve || powers.every((power) => power === 0)) {
      const { x } = await this.#explained(solver.solveTo(powers, isFinal ? FINAL_RESIDUAL : ROUGH_RESIDUAL));
      return this.reduction.expand(x);
    }
    const { x, ...figures } = await this.#explained(solver.solve(powers));
    this.firstSolve = figures;
    return this.reduction.expand(x);
  }

  release(): void {
    this.#solver?.release();
  }

  /** The power that is left over at each free unknown. */
  #shortfall(temperatures: Float64Array, time: number, storing?: Storing): Float64Array {
    const { loss } = this.balance.flowsAt(temperatures, time);
    const stored = storing && this.balance.storedAt(temperatures);
    for (let i = 0; i < loss.length; i++) {
      loss[i] = -loss[i] - (stored ? storing.rate * (stored[i] - storing.known[i]) : 0);
    }
    return this.reduction.project(loss);
  }

  async #refresh(temperatures: Float64Array, time: number, rate: number): Promise<void> {
    const { reduction: { dofs, removed }, step, runtime: { pool } } = this;
    this.balance.fillMatrix(this.#matrix, temperatures, time, rate);
    if (this.#tied) this.#tied.fill(this.#matrix);
    else isolate(this.#matrix, removed);
    this.#rate = rate;
    if (this.#solver) return await this.#explained(this.#solver.refresh());
    const loadCount = SOLVES_PER_MATRIX[rate > 0 ? "transient" : "steady"];
    const options = { pool, method: step.solver, loadCount, geometry: geometryOf(dofs) };
    this.#solver = await this.#explained(createSolver(this.#tied?.matrix ?? this.#matrix, options));
  }

  #explained<T>(work: Promise<T>): Promise<T> {
    return work.catch((error) => {
      throw error instanceof Breakdown ? mechanismError(this.reduction.dofs, error.unknown) : error;
    });
  }
}

/** Leaves each removed unknown only its diagonal entry. */
function isolate({ blockCount, rowStart, columns, values }: BlockMatrix, removed: Uint8Array): void {
  for (let block = 0; block < blockCount; block++) {
    for (let k = rowStart[block]; k < rowStart[block + 1]; k++) {
      for (let at = 0; at < 9; at++) {
        const i = 3 * block + (at / 3 | 0);
        const j = 3 * columns[k] + at % 3;
        if (i !== j && (removed[i] || removed[j])) values[9 * k + at] = 0;
      }
    }
  }
}

/**
 * Moves the temperatures by the whole correction, unless that overshoots: then by a share of it, found by the rule of false
 * position on the shortfall along the correction.
 */
function searchLine(
  temperatures: Float64Array,
  correction: Float64Array,
  before: Float64Array,
  shortfallAt: (trial: Float64Array) => Float64Array,
): { share: number; shortfall: Float64Array } {
  const start = temperatures.slice();
  const first = dot(correction, before);
  const ends = { under: { share: 0, along: first }, over: { share: 1, along: -Infinity } };
  for (let trial = 1, share = 1;; trial++) {
    temperatures.set(start);
    addScaled(temperatures, share, correction);
    const shortfall = shortfallAt(temperatures);
    const along = dot(correction, shortfall);
    const isShort = share === 1 && along > 0;
    if (isShort || Math.abs(along) <= RELIEF * first || trial === MAX_TRIALS) return { share, shortfall };
    ends[along > 0 ? "under" : "over"] = { share, along };
    const { under, over } = ends;
    const crossing = under.along / (under.along - over.along) || 0;
    share = under.share + (over.share - under.share) * Math.min(0.9, Math.max(0.1, crossing));
  }
}
