// The tangent of a nonlinear step is a symmetric matrix K, which is factored, plus a rest S. That comes from pressures at free
// edges and from moments that keep their axis, and is met by a few iterations on the factor of K.
import { vec3At } from "../../base/vec3.ts";
import { solveNearIdentity } from "../../linalg/conjugate_residuals.ts";
import type { Tangent } from "../../system/contact/amended_tangent.ts";
import { addProduct } from "../../system/element_forces.ts";
import type { LocalMatrix } from "../../system/term.ts";
import type { TangentSystem } from "./tangent_system.ts";

/** The relative residual of each linear solve. Newton's next iteration makes up for what it leaves. */
const SOLVE_TOLERANCE = 1e-8;

export class WholeTangent implements Tangent {
  readonly timesRest?: (motion: Float64Array) => Float64Array;

  /** `rest` holds the parts of S. */
  constructor(private readonly system: TangentSystem, rest: readonly LocalMatrix[]) {
    if (rest.length === 0) return;
    this.timesRest = (motion): Float64Array => {
      const force = new Float64Array(motion.length);
      for (const part of rest) addProduct(force, system.reduction.dofs, part, motion);
      return force;
    };
  }

  async solve(load: Float64Array): Promise<Float64Array> {
    const { reduction, solver } = this.system;
    return reduction.expand((await solver.solveTo(reduction.project(load), SOLVE_TOLERANCE)).x);
  }

  approximateAll(loads: readonly Float64Array[]): Float64Array[] {
    const { reduction, solver } = this.system;
    const motions = loads.map((load) => reduction.project(load.slice()));
    solver.substitute(motions);
    return motions.map((motion) => reduction.expand(motion));
  }

  /** The change that the constraints allow, and that K + S balances with a load. */
  async solveWhole(load: Float64Array): Promise<Float64Array> {
    const { system: { reduction, solver }, timesRest } = this;
    if (!timesRest) return await this.solve(load);
    const { x } = await solver.solveTo(reduction.project(load), SOLVE_TOLERANCE);
    const flexibilityTimesRest = (q: Float64Array): Float64Array => {
      const force = reduction.project(timesRest(reduction.expand(q.slice())));
      solver.approximate(force);
      return force;
    };
    return reduction.expand(solveNearIdentity(flexibilityTimesRest, x, SOLVE_TOLERANCE));
  }
}

/**
 * Spins about different axes do not commute, so a spin w changes a node's moment m by −½ m × w beyond K w. `moments` has those of
 * the elements, from the block `first` on. One that a coupling has `carried` counts as an element's does.
 */
export function spinParts(moments: Float64Array, first: number, carried?: Float64Array): LocalMatrix[] {
  return Array.from({ length: moments.length / 3 - first }, (_, k) => {
    const block = first + k;
    const [x, y, z] = vec3At(moments, block).map((moment, i) => (moment - (carried?.[3 * block + i] ?? 0)) / 2);
    return { slots: [block], matrix: Float64Array.of(0, z, -y, -z, 0, x, y, -x, 0) };
  });
}
