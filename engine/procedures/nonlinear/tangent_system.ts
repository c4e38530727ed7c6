// The assembled equations of a nonlinear step, with their factor. Where couplings turn, the constraints change with the state.
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { createSolver, type Solver } from "../../linalg/solve.ts";
import type { Pool } from "../../parallel/pool.ts";
import { Assembler, type Response } from "../../system/assembly.ts";
import type { MeshSpans } from "../../system/beams/spans.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { MeshHistory } from "../../system/element_cursor.ts";
import type { Term } from "../../system/term.ts";

export interface SystemParts {
  readonly pool: Pool;
  readonly terms: readonly Term[];
  /** Further groups of slots that the matrix must be able to join. */
  readonly reserved: readonly number[][];
  readonly isFinite: boolean;
  readonly history?: MeshHistory;
  readonly spans?: MeshSpans;
  /** With finite kinematics, the sum of all changes. */
  readonly travel?: Float64Array;
}

/** Release it after use. */
export class TangentSystem {
  /** As in `ElementState`. */
  readonly change: Float64Array;
  response!: Response;
  #assembler!: Assembler;
  #solver?: Solver;
  #room: readonly number[][] = [];

  private constructor(public reduction: Reduction, private readonly parts: SystemParts) {
    this.change = sharedFloat64(reduction.dofs.size);
  }

  static async create(reduction: Reduction, parts: SystemParts): Promise<TangentSystem> {
    const system = new TangentSystem(reduction, parts);
    await system.#build();
    return system;
  }

  /** It needs a `factorise` since the last `constrainBy`. */
  get solver(): Solver {
    return this.#solver!;
  }

  /** Takes on other constraints. Mostly only their factors differ, and the pattern and its ordering are kept. */
  async constrainBy(reduction: Reduction): Promise<void> {
    this.reduction = reduction;
    if (this.#assembler.retie(reduction)) return;
    await this.#rebuild();
  }

  /** Lets the matrix join these groups of slots too, in place of those that it was last given. */
  async makeRoom(groups: readonly number[][]): Promise<void> {
    this.#room = groups;
    await this.#rebuild();
  }

  async #rebuild(): Promise<void> {
    const { values } = this.response;
    this.release();
    await this.#build();
    this.response.values.set(values);
  }

  /** It throws Breakdown if the tangent is singular. */
  async factorise(): Promise<void> {
    if (this.#solver) await this.#solver.refresh();
    else this.#solver = await createSolver(this.response.tangent, { pool: this.parts.pool, kind: "indefinite" });
  }

  release(): void {
    this.#solver?.release();
    this.#solver = undefined;
    this.response.release();
  }

  async #build(): Promise<void> {
    const { pool, terms, reserved, isFinite, history, spans, travel } = this.parts;
    this.#assembler = new Assembler(this.reduction, pool, terms, [...reserved, ...this.#room]);
    this.response = await this.#assembler.response({ isFinite, history, spans, change: this.change }, travel);
  }
}
