// On a surface, pressures turn with their faces. That lowers the buckling load of a long tube by a quarter.
import { seededRandom } from "../../base/math.ts";
import { maxNorm } from "../../linalg/vectors.ts";
import { amplitudeAt } from "../../model/amplitude.ts";
import { actingIn, type Load, type Step } from "../../model/conditions.ts";
import { followsSurface } from "../../model/load_kinds.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { surfaceElements } from "../../model/topology.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addProduct } from "../../system/element_forces.ts";
import { loadKindOf } from "../../system/loads/kinds.ts";
import type { LocalMatrix } from "../../system/term.ts";

/** The share of a face's own unsymmetric part that may be left once its neighbours and the supports have cancelled it. */
const LEAST_SKEW = 0.01;

/** The pressures of a step, in a model that has surfaces. */
export function turningPressures({ model }: Dofs, step?: Step): Load[] {
  return step && model.mesh.derived(surfaceElements).length > 0
    ? actingIn(model.loads, step).filter(followsSurface)
    : [];
}

/** Their stiffness. They have none that is symmetric if they end at a free edge, and then keep their direction. */
export function pressureMatrices(reduction: Reduction, loads: readonly Load[]): LocalMatrix[] {
  const { dofs, removed } = reduction;
  if (loads.length === 0) return [];
  const random = seededRandom(1);
  const motion = reduction.expand(Float64Array.from(removed, (isRemoved) => isRemoved ? 0 : 2 * random() - 1));
  const rest = new Float64Array(dofs.size);
  const skew = new Float64Array(dofs.size);
  const matrices = loads.flatMap((load) => {
    const term = loadKindOf(load).followerTerm!(dofs, load);
    term.setLevels([{ time: STATIC_TIME, factor: amplitudeAt(load.amplitude, STATIC_TIME) }]);
    for (const part of term.skewParts(rest)) addProduct(skew, dofs, part, motion);
    return [...term.responses!(rest)];
  });
  const largest = matrices.reduce((most, { matrix }) => Math.max(most, maxNorm(matrix)), 0);
  return maxNorm(reduction.project(skew)) <= LEAST_SKEW * largest ? matrices : [];
}
