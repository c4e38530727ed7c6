import { sharedFloat64 } from "../../base/shared_arrays.ts";
import type { Pool } from "../../parallel/pool.ts";
import { type BlockMatrix, diagonalOf } from "../block_matrix.ts";
import { createFactor, type PivotSigns } from "../direct/factor.ts";
import { productTask } from "../product.ts";

/**
 * The problem K φ = λ M φ, with K and M symmetric and positive semi-definite. A pencil with constraints keeps its
 * multipliers to itself: its solutions satisfy the constraints, and its inertia is that of the constrained problem.
 */
export interface Pencil {
  /** The diagonals set the scale of shifts and of rounding errors. Their length is the number of unknowns. */
  readonly stiffnessDiagonal: Float64Array;
  readonly massDiagonal: Float64Array;
  /** Returns M x for each x, in new arrays. */
  multiplyMass(vectors: readonly Float64Array[]): Float64Array[];
  /** Factors K - shift M. */
  factorise(shift: number): PivotSigns;
  /** Solves with the last factorisation. */
  solveInPlace(vectors: readonly Float64Array[]): void;
}

const VECTORS_PER_PRODUCT = 4;
const BLOCKS_PER_CHUNK = 4000;

/** The pencil of two matrices with one pattern. `release` lets the worker threads forget them. */
export async function sparsePencil(
  K: BlockMatrix,
  M: BlockMatrix,
  options: { pool: Pool; availableBytes?: number },
): Promise<Pencil & { release(): void }> {
  const factor = await createFactor(K, { ...options, M });
  const mass = await sharedProduct(M, options.pool);
  return {
    stiffnessDiagonal: diagonalOf(K),
    massDiagonal: diagonalOf(M),
    multiplyMass: mass.times,
    factorise: (shift) => factor.factorise(shift),
    solveInPlace: (vectors) => factor.solveInPlace(vectors),
    release(): void {
      factor.release();
      mass.release();
    },
  };
}

/** Multiplies by a matrix on the pool, into new arrays. */
export async function sharedProduct(
  A: BlockMatrix,
  pool: Pool,
): Promise<{ times: Pencil["multiplyMass"]; release(): void }> {
  const chunkCount = Math.ceil(A.columns.length / BLOCKS_PER_CHUNK);
  const [x, y] = [0, 1].map(() => Array.from({ length: VECTORS_PER_PRODUCT }, () => sharedFloat64(3 * A.blockCount)));
  const product = await pool.share(productTask, { A, x, y }, chunkCount > 20);
  return {
    times(vectors: readonly Float64Array[]): Float64Array[] {
      const products = [];
      for (let first = 0; first < vectors.length; first += VECTORS_PER_PRODUCT) {
        const batch = vectors.slice(first, first + VECTORS_PER_PRODUCT);
        batch.forEach((vector, k) => x[k].set(vector));
        product.run(chunkCount, chunkCount, batch.length);
        products.push(...batch.map((_, k) => y[k].slice()));
      }
      return products;
    },
    release: () => product.release(),
  };
}
