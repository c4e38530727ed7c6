import { SolveError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { type BlockMatrix, multiply } from "./block_matrix.ts";
import type { InPlaceSolver } from "./border.ts";
import { Checker } from "./checker.ts";
import { solveAndRefine, solveToTolerance } from "./direct/direct_solver.ts";
import { createFactor, type Factor, type PivotSigns } from "./direct/factor.ts";
import { analyse, type SymbolicFactor } from "./direct/structure.ts";
import { requireMemory } from "./memory_limit.ts";
import { favoursIteration, guessFlops, iterationBudget } from "./method_choice.ts";
import type { IterativeSolver } from "./multigrid/iterative_solver.ts";
import { type Approximation, Breakdown, type LinearSolution, type SolverOptions } from "./solver_types.ts";

export { Breakdown, type Geometry, type LinearSolution, type Method, type SolverOptions } from "./solver_types.ts";

/** The most bytes that multigrid's set-up takes for each stored block of K. */
const MULTIGRID_BYTES = 160;
const FORCED_BUDGET = 500;
const STALLED = "Multigrid stalled, as it can on thin or nearly incompressible parts.";

/** Prepares to solve with a symmetric K, whose arrays are shared ones. It throws Breakdown if K is not of its `kind`. */
export async function createSolver(K: BlockMatrix, options: SolverOptions): Promise<Solver> {
  const solver = new Solver(K, options, await Checker.create(K, options));
  try {
    await solver.prepare();
    return solver;
  } catch (error) {
    solver.release();
    throw error;
  }
}

/** Solves K x = b for any number of loads. */
class Solver {
  #structure?: SymbolicFactor;
  #factor?: Factor;
  #solveInPlace?: InPlaceSolver;
  #iterative?: IterativeSolver;
  #budget = FORCED_BUDGET;
  #negativePivots = 0;

  constructor(
    private readonly K: BlockMatrix,
    private readonly options: SolverOptions,
    private readonly checker: Checker,
  ) {}

  async prepare(): Promise<void> {
    const { kind, method: asked = "auto" } = this.options;
    const method = kind === "indefinite" ? "direct" : asked;
    if (method === "iterative" || (method === "auto" && await this.#choosesIteration())) await this.#buildMultigrid();
    if (!this.#iterative) await this.#factorise();
  }

  /**
   * Takes on new values of K in the same pattern. The direct solver keeps its ordering, its memory and the workers'
   * data. After a Breakdown the solver may be refreshed again.
   */
  async refresh(): Promise<void> {
    if (this.options.border) throw new TypeError("A border depends on the values of K, so it cannot be refreshed.");
    if (this.#iterative) {
      this.#dropMultigrid();
      await this.#buildMultigrid();
    }
    if (!this.#iterative) await this.#factorise();
  }

  /** Gives an answer that passed the residual test, with an estimate of its error, or throws a SolveError. */
  async solve(load: Float64Array): Promise<LinearSolution> {
    const b = load.slice();
    this.options.border?.project(b);
    if (b.every((value) => value === 0)) {
      return { x: b.slice(), residual: 0, errorEstimate: 0, method: this.#iterative ? "iterative" : "direct" };
    }
    return this.#iterative?.solve(b, this.checker, this.#budget) ??
      solveAndRefine(await this.#directSolver(), this.checker, b);
  }

  /** Aims at a relative residual of `tolerance`, and estimates no error. The caller judges the residual reached. */
  async solveTo(load: Float64Array, tolerance: number): Promise<Approximation> {
    const b = load.slice();
    this.options.border?.project(b);
    if (b.every((value) => value === 0)) return { x: b, residual: 0 };
    return this.#iterative?.solveTo(b, tolerance, this.checker, this.#budget) ??
      solveToTolerance(await this.#directSolver(), this.checker, b, tolerance);
  }

  /** How many eigenvalues of K are negative. */
  get negativePivots(): number {
    return this.#negativePivots;
  }

  /** Whether `approximate` is exact, but for rounding. */
  get isDirect(): boolean {
    return this.#iterative === undefined;
  }

  /** Replaces a load with a cheap, unchecked answer: one substitution, or one cycle of multigrid. */
  approximate(load: Float64Array): void {
    if (load.every((value) => value === 0)) return;
    if (this.#iterative) this.#iterative.approximate(load);
    else this.#solveInPlace!([load]);
  }

  /** As `approximate`, for several loads at once. It needs the direct solver. */
  substitute(loads: readonly Float64Array[]): void {
    this.#solveInPlace!(loads);
  }

  /** Replaces x with K x, less the forces that the border carries. */
  multiply(x: Float64Array): void {
    if (this.#iterative) this.#iterative.multiply(x);
    else multiply(x, this.K, x.slice());
    this.options.border?.project(x);
  }

  /** Lets the worker threads forget the matrix. */
  release(): void {
    for (const part of [this.#factor, this.#iterative, this.checker]) part?.release();
  }

  async #choosesIteration(): Promise<boolean> {
    const { K, options: { pool, geometry, loadCount = 1 } } = this;
    if (!geometry) return false;
    let flops = guessFlops(K);
    if (favoursIteration(K, flops, loadCount)) flops *= 2;
    else flops = (this.#structure = await analyse(K, pool)).flops;
    this.#budget = iterationBudget(K, flops);
    return favoursIteration(K, flops, loadCount);
  }

  /**
   * Builds the multigrid solver. If a level is not definite, the matrix is left to the direct solver, which can say
   * where the fault is.
   */
  async #buildMultigrid(): Promise<void> {
    const { K, options: { pool, geometry, border, availableBytes, onProgress } } = this;
    if (!geometry) throw new TypeError("The iterative solver needs the geometry of the unknowns.");
    const unknowns = plural(3 * K.blockCount, "unknown");
    const bytes = MULTIGRID_BYTES * K.columns.length;
    await pool.makeRoom(bytes);
    requireMemory(`The iterative solver, for ${unknowns},`, bytes, availableBytes);
    onProgress?.(`Solving for ${unknowns} with multigrid`);
    const { IterativeSolver } = await import("./multigrid/iterative_solver.ts");
    try {
      this.#iterative = await IterativeSolver.create(K, geometry, pool, border);
    } catch (error) {
      if (!(error instanceof Breakdown)) throw error;
    }
  }

  #dropMultigrid(): void {
    this.#iterative?.release();
    this.#iterative = undefined;
  }

  /** Multigrid that is still in place when this is called has stalled, and gives way to a factorisation. */
  async #directSolver(): Promise<InPlaceSolver> {
    if (!this.#iterative) return this.#solveInPlace ?? await this.#factorise();
    this.options.onProgress?.("Multigrid stalled: changing to the direct solver");
    this.#dropMultigrid();
    return await this.#factorise().catch((error) => {
      if (error instanceof SolveError) error.message = `${STALLED} ${error.message}`;
      throw error;
    });
  }

  async #factorise(): Promise<InPlaceSolver> {
    const { K, options: { pool, kind, border, availableBytes, onProgress } } = this;
    onProgress?.(`Factoring ${plural(3 * K.blockCount, "unknown")}`);
    this.#solveInPlace = undefined;
    const factor = this.#factor ??= await createFactor(border?.withSprings(K) ?? K, {
      pool,
      availableBytes,
      structure: this.#structure,
    });
    const negativePivotsOf = ({ negativePivots, singularAt, indefiniteAt }: PivotSigns): number => {
      const faultAt = kind === "indefinite" ? singularAt : indefiniteAt;
      if (faultAt !== undefined) throw new Breakdown(faultAt);
      return negativePivots;
    };
    this.#negativePivots = negativePivotsOf(factor.factorise());
    const solve: InPlaceSolver = (vectors) => factor.solveInPlace(vectors);
    if (!border) return this.#solveInPlace = solve;
    const constrained = border.constrain(solve);
    this.#negativePivots += negativePivotsOf(constrained);
    return this.#solveInPlace = constrained.solve;
  }
}

export type { Solver };
