// Steady conduction that is nonlinear: with radiation, or with a conductivity that depends on the temperature.
import { SolveError } from "../../base/errors.ts";
import { formatNumber, quote } from "../../base/text.ts";
import { norm } from "../../linalg/vectors.ts";
import type { HeatStep } from "../../model/conditions.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Runtime } from "../../system/runtime.ts";
import { judgeError } from "../accuracy.ts";
import type { Solution } from "../solution.ts";
import { exchangesIn, HeatBalance, type HeatLoading, Sources } from "./balance.ts";
import { Bounds } from "./bounds.ts";
import { checkAboveAbsoluteZero, checkHeatCanLeave, setUpWarnings } from "./checks.ts";
import { heatFrame } from "./frame.ts";
import { HeatIteration } from "./iteration.ts";
import { followTies } from "./tied.ts";

const MAX_ITERATIONS = 300;

export async function solveSteady(dofs: Dofs, step: HeatStep, runtime: Runtime): Promise<Solution> {
  const reduction = new Reduction(dofs, constraintRows(dofs, step));
  const loading = { sources: new Sources(dofs, step), exchanges: exchangesIn(dofs, step) };
  checkHeatCanLeave(reduction, loading.exchanges, step);
  setUpWarnings(reduction, step).forEach(runtime.warn);
  const fixed = reduction.particular(rowValues(reduction.rows, STATIC_TIME));
  const bounds = new Bounds(reduction, step, loading.exchanges);
  bounds.takeGiven(fixed, STATIC_TIME);
  const guess = firstGuess(dofs, loading, bounds.given.most);
  const { constrained } = reduction;
  const temperatures = followTies(reduction, fixed.map((value, i) => constrained[i] ? value : guess), fixed);

  const balance = await HeatBalance.create(dofs, step, loading, guess, runtime);
  const iteration = new HeatIteration(balance, reduction, step, runtime);
  try {
    const lossAt = (): Float64Array => reduction.project(balance.flowsAt(temperatures, STATIC_TIME).loss);
    const firstLoss = norm(lossAt());
    runtime.progress(`Solving step ${quote(step.name)}`);
    if (!await iteration.balanceAt(temperatures, STATIC_TIME, MAX_ITERATIONS)) throw unconverged(step, iteration);
    const errorEstimate = (iteration.firstSolve?.errorEstimate ?? 0) + iteration.lastChange;
    judgeError(errorEstimate, `step ${quote(step.name)}`, runtime);
    checkAboveAbsoluteZero(dofs, loading.exchanges, temperatures, `step ${quote(step.name)}`, bounds.mayBeCooled);
    bounds.see(temperatures).warnings().forEach(runtime.warn);
    const { input, loss } = balance.flowsAt(temperatures, STATIC_TIME);
    const frame = heatFrame(dofs, step, { temperatures, input, reactions: reduction.reactions(loss) });
    const { method: solver, iterations } = iteration;
    const residual = firstLoss && norm(lossAt()) / firstLoss;
    return {
      step,
      dofs,
      frames: [frame],
      summary: { dofs: reduction.freeCount, solver, residual, errorEstimate, iterations },
    };
  } finally {
    iteration.release();
    balance.release();
  }
}

/**
 * A uniform temperature on the hot side, from which Newton's method descends safely on radiation. It is the hottest one that
 * is given or, if that is higher, the one at which the faces would give off the heat of all the sources.
 */
function firstGuess(dofs: Dofs, { sources, exchanges }: HeatLoading, hottest: number): number {
  const radiating = exchanges.find(({ absoluteZero }) => Number.isFinite(absoluteZero));
  const power = sources.at(STATIC_TIME).reduce((sum, part) => sum + Math.max(0, part), 0);
  if (!radiating || power === 0) return hottest;
  const { absoluteZero } = radiating;
  const lossAt = (temperature: number): number => {
    const input = new Float64Array(dofs.size);
    const uniform = new Float64Array(dofs.size).fill(temperature);
    for (const exchange of exchanges) exchange.moveTo(STATIC_TIME).addInput(input, uniform);
    return -input.reduce((sum, part) => sum + part);
  };
  let absolute = hottest - absoluteZero || 1;
  for (let doubling = 0; doubling < 40; doubling++, absolute *= 2) {
    if (lossAt(absoluteZero + absolute) >= power) return absoluteZero + absolute;
  }
  return hottest;
}

function unconverged({ name }: HeatStep, { lastChange }: HeatIteration): SolveError {
  return new SolveError(
    `The temperatures of step ${quote(name)} do not settle: they still change by ${formatNumber(lastChange, 2)} of ` +
      `their range. Check the units of the loads and the tables. A conductivity that changes very steeply needs a ` +
      `finer mesh, or a "duration" long enough to reach the steady state.`,
  );
}
