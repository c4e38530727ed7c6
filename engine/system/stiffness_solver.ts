import { SolveError } from "../base/errors.ts";
import type { Physics } from "../elements/physics.ts";
import type { Border } from "../linalg/border.ts";
import { Breakdown, createSolver, type Geometry, type Solver, type SolverOptions } from "../linalg/solve.ts";
import { dot } from "../linalg/vectors.ts";
import { Assembler } from "./assembly.ts";
import { borderOf } from "./constraints/couplings/border.ts";
import type { Reduction } from "./constraints/reduction.ts";
import type { Dofs } from "./dofs.ts";
import type { Runtime } from "./runtime.ts";
import type { Term } from "./term.ts";

export interface StiffnessSolver extends Pick<Solver, "solve" | "approximate" | "multiply" | "release"> {
  isDirect(): boolean;
  /** Takes out of a load what the wide constraints carry. */
  project(load: Float64Array): void;
}

const WORDING: Record<Physics, { matrixName: string; explainPivot(unknown: string): string }> = {
  structure: {
    matrixName: "stiffness",
    explainPivot: (unknown) =>
      `The model has no stiffness left in ${unknown}: it is a mechanism there, or too ill-conditioned to solve. ` +
      `Check the supports, joints and element shapes near that node.`,
  },
  heat: {
    matrixName: "conductance",
    explainPivot: (unknown) =>
      `Too little heat can leave to set ${unknown}, so the model is too ill-conditioned to solve. Check the units ` +
      `of the conductivities and of the convection.`,
  },
};

/** Assembles the reduced stiffness and prepares to solve with it. A failed pivot is told as a node and a direction. */
export async function stiffnessSolver(
  reduction: Reduction,
  plan: Pick<SolverOptions, "method" | "loadCount">,
  { pool, progress }: Runtime,
  terms: readonly Term[] = [],
): Promise<StiffnessSolver> {
  const { dofs } = reduction;
  const { matrixName } = WORDING[dofs.physics];
  const explain = (error: unknown): never => {
    throw error instanceof Breakdown ? mechanismError(dofs, error.unknown) : error;
  };
  progress(`Assembling the ${matrixName}`);
  const assembler = new Assembler(reduction, pool, terms);
  const K = await assembler.assemble("stiffness");
  const border = borderOf(reduction, K);
  const solver = await createSolver(K, {
    ...plan,
    pool,
    removesDrift: dofs.width === 3,
    border,
    geometry: geometryOf(dofs),
    onProgress: progress,
  })
    .catch(explain);
  return {
    ...asStiffnessSolver(solver, border),
    async solve(b): ReturnType<Solver["solve"]> {
      const solved = await solver.solve(b).catch(explain);
      const hidden = assembler.hiddenRounding(solved.x);
      return hidden > 0 ? { ...solved, errorEstimate: solved.errorEstimate + hidden / dot(solved.x, b) } : solved;
    },
  };
}

/** Presents a solver of a reduced stiffness as the checks of a linear answer use it. */
export function asStiffnessSolver(solver: Solver, border?: Border): StiffnessSolver {
  return {
    solve: (load) => solver.solve(load),
    approximate: (load) => solver.approximate(load),
    multiply: (x) => solver.multiply(x),
    isDirect: () => solver.isDirect,
    project: (load) => border?.project(load),
    release: () => solver.release(),
  };
}

/** The error for a stiffness whose pivot fails at an unknown. */
export function mechanismError(dofs: Dofs, unknown: number): SolveError {
  return new SolveError(WORDING[dofs.physics].explainPivot(dofs.describe(unknown)));
}

/** What multigrid needs to know of each block of unknowns. */
export function geometryOf(dofs: Dofs): Geometry {
  const { mesh } = dofs.model;
  const blocks = new Int32Array(dofs.blockCount).map((_, block) => dofs.nodeOfBlock(block));
  // A block of packed scalars lies at its first node, and is no mid-side node of other blocks.
  if (dofs.width === 1) return { positions: mesh.positionsOf(blocks) };
  const parents = new Int32Array(2 * dofs.blockCount).fill(-1);
  for (let element = 0; element < mesh.elementCount; element++) {
    const { shape } = mesh.typeOf(element);
    if (shape.order === 1 || shape.dimension < 3) continue;
    const all = mesh.nodesOf(element);
    for (const { nodes: [a, b, middle] } of shape.edges) {
      parents[2 * all[middle]] = all[a];
      parents[2 * all[middle] + 1] = all[b];
    }
  }
  const rotational = new Uint8Array(dofs.blockCount).fill(1, dofs.firstRotation);
  return { positions: mesh.positionsOf(blocks), rotational, parents };
}
