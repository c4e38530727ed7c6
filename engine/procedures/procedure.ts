// The code that solves each kind of step. A procedure is loaded when a step first needs it, which keeps start-up short.
import type { Step, StepKind } from "../model/conditions.ts";
import type { Dofs } from "../system/dofs.ts";
import type { ProcedureRuntime, Solution } from "./solution.ts";

/**
 * Solves several steps of one kind together, so that they can share work. `earlier` holds, by name, the solutions of
 * the steps that they need.
 */
export type Procedure<S extends Step> = (
  dofs: Dofs,
  steps: S[],
  runtime: ProcedureRuntime,
  earlier: ReadonlyMap<string, Solution>,
) => Promise<Solution[]>;

const PROCEDURES: { [K in StepKind]: () => Promise<Procedure<Extract<Step, { kind: K }>>> } = {
  static: async () => (await import("./static/mod.ts")).solveStatic,
  modal: async () => (await import("./modal/mod.ts")).solveModal,
  explicit: async () => (await import("./explicit/mod.ts")).solveExplicit,
  heat: async () => (await import("./heat/mod.ts")).solveHeat,
  nonlinear: async () => (await import("./nonlinear/mod.ts")).solveNonlinear,
  buckling: async () => (await import("./buckling/mod.ts")).solveBuckling,
};

export async function procedureOf({ kind }: Step): Promise<Procedure<Step>> {
  return await PROCEDURES[kind]() as Procedure<Step>;
}
