import { seededRandom } from "../../base/math.ts";
import type { Solver } from "../../linalg/solve.ts";
import { scale } from "../../linalg/vectors.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { MotionSizes } from "./motion_sizes.ts";

/** The motion that the factored tangent resists least, by inverse iteration. Next to a singular one that converges at once. */
export function softestMode(
  { solver, reduction, sizes }: { solver: Solver; reduction: Reduction; sizes: MotionSizes },
): Float64Array {
  const random = seededRandom(1);
  const mode = new Float64Array(reduction.dofs.size).map(() => random() - 0.5);
  for (let iteration = 0; iteration < 3; iteration++) {
    solver.approximate(reduction.project(mode));
    scale(mode, 1 / sizes.of(reduction.expand(mode)));
  }
  return mode;
}
