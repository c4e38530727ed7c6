// Steady, linear conduction: (K + H) T = Q, where K is the conductance of the solids and H that of the convection films.
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { quote } from "../../base/text.ts";
import { actingIn, type HeatStep } from "../../model/conditions.ts";
import { isExchange } from "../../model/load_kinds.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addInternalForces, addProduct } from "../../system/element_forces.ts";
import type { Exchange } from "../../system/loads/exchange.ts";
import { loadVector } from "../../system/loads/mod.ts";
import type { Runtime } from "../../system/runtime.ts";
import { type StiffnessSolver, stiffnessSolver } from "../../system/stiffness_solver.ts";
import type { LocalMatrix, Term } from "../../system/term.ts";
import { judgeError } from "../accuracy.ts";
import type { Solution } from "../solution.ts";
import { exchangesIn } from "./balance.ts";
import { Bounds } from "./bounds.ts";
import { checkHeatCanLeave, setUpWarnings } from "./checks.ts";
import { heatFrame } from "./frame.ts";
import { fixedShares, fixedUnknowns } from "./tied.ts";

interface HeatCase {
  readonly step: HeatStep;
  /** The fixed temperatures, with zero at the other unknowns. */
  readonly fixed: Float64Array;
  readonly loads: Float64Array;
}

/** Steps that have one matrix: they fix the same nodes, and have the same convection. */
interface StepsOfOneMatrix {
  readonly reduction: Reduction;
  readonly method: HeatStep["solver"];
  readonly exchanges: readonly Exchange[];
  readonly films: readonly LocalMatrix[];
  readonly cases: HeatCase[];
}

export async function solveLinear(dofs: Dofs, steps: HeatStep[], runtime: Runtime): Promise<Solution[]> {
  const groups: StepsOfOneMatrix[] = [];
  for (const step of steps) addToGroups(groups, dofs, step, runtime);
  const solutions: Solution[] = [];
  for (const group of groups) {
    const { reduction, method, films, cases } = group;
    const term: Term = { couples: () => films.map(({ slots }) => slots), matrices: () => films };
    const solver = await stiffnessSolver(reduction, { method, loadCount: cases.length }, runtime, [term]);
    try {
      for (const heatCase of cases) solutions.push(await solveCase(group, solver, heatCase, runtime));
    } finally {
      solver.release();
    }
  }
  return solutions;
}

function addToGroups(groups: StepsOfOneMatrix[], dofs: Dofs, step: HeatStep, { warn }: Runtime): void {
  const rows = constraintRows(dofs, step);
  const method = step.solver ?? "auto";
  const filmLoads = actingIn(dofs.model.loads, step).filter(isExchange);
  let group = groups.find((other) =>
    other.method === method && other.reduction.matches(rows) && other.exchanges.length === filmLoads.length &&
    other.exchanges.every(({ load }, k) => load === filmLoads[k])
  );
  if (!group) {
    const exchanges = exchangesIn(dofs, step);
    const films = exchanges.flatMap((exchange) => [...exchange.moveTo(STATIC_TIME).matrices()]);
    group = { reduction: new Reduction(dofs, rows), method, exchanges, films, cases: [] };
    checkHeatCanLeave(group.reduction, exchanges, step);
    groups.push(group);
  }
  const fixed = group.reduction.particular(rowValues(rows, STATIC_TIME), rows);
  group.cases.push({ step, fixed, loads: loadVector(dofs, step, STATIC_TIME) });
  setUpWarnings(group.reduction, step).forEach(warn);
}

/** It solves for the rise above a temperature typical of the model, so that the zero of the scale costs no digits. */
async function solveCase(
  { reduction, exchanges, films }: StepsOfOneMatrix,
  solver: StiffnessSolver,
  { step, fixed, loads }: HeatCase,
  runtime: Runtime,
): Promise<Solution> {
  const { dofs, constrained } = reduction;
  const where = `step ${quote(step.name)}`;
  const timesFilms = (T: Float64Array): Float64Array => {
    const heat = new Float64Array(dofs.size);
    for (const film of films) addProduct(heat, dofs, film, T);
    return heat;
  };
  const given = fixedUnknowns(reduction);
  const filmConductances = timesFilms(new Float64Array(dofs.size).fill(1));
  const datum = typicalTemperature(Float64Array.from(given, (unknown) => fixed[unknown]), loads, filmConductances);
  /** What the loads put in at each node. */
  const inputAt = (rise: Float64Array): Float64Array =>
    timesFilms(rise).map((lost, i) => loads[i] - datum * filmConductances[i] - lost);
  /** What the solids conduct away from each node, less the input. It is exact wherever `at` is not zero. */
  const imbalance = (rise: Float64Array, at: ArrayLike<number>): Float64Array => {
    const heat = inputAt(rise).map((input) => -input);
    addInternalForces(heat, dofs, rise, dofs.nodesWhere(at));
    return heat;
  };

  const rise = sharedFloat64(dofs.size);
  rise.set(fixedShares(reduction).map((share, i) => fixed[i] - share * datum));
  const { x, method, ...figures } = await solver.solve(reduction.project(imbalance(rise, rise)).map((r) => -r));
  judgeError(figures.errorEstimate, where, runtime);
  reduction.expand(x).forEach((value, i) => rise[i] += value);
  const temperatures = rise.map((value) => datum + value);
  for (const unknown of given) temperatures[unknown] = fixed[unknown];
  const reactions = reduction.reactions(imbalance(rise, constrained));
  const frame = heatFrame(dofs, step, { temperatures, rise, input: inputAt(rise), reactions });
  new Bounds(reduction, step, exchanges).see(temperatures).warnings().forEach(runtime.warn);
  return { step, dofs, frames: [frame], summary: { dofs: reduction.freeCount, solver: method, ...figures } };
}

/** The middle of the fixed temperatures; with none, the one at which a perfect conductor would be in balance. */
function typicalTemperature(fixed: Float64Array, loads: Float64Array, filmConductances: Float64Array): number {
  if (fixed.length > 0) return fixed.reduce((a, b) => Math.min(a, b)) / 2 + fixed.reduce((a, b) => Math.max(a, b)) / 2;
  return loads.reduce((a, b) => a + b) / filmConductances.reduce((a, b) => a + b);
}
