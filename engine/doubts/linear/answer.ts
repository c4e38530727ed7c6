import type { Step } from "../../model/conditions.ts";
import type { BeamLoads } from "../../system/beams/loads.ts";
import type { Dofs } from "../../system/dofs.ts";

/** What the checks read of a linear static solution. */
export interface LinearAnswer {
  /** Without it, pressures keep their direction and moments on nodes are not seen. */
  readonly step?: Step;
  /** The unknowns with the step's temperatures, if it has any. */
  readonly dofs?: Dofs;
  readonly displacement: Float64Array;
  readonly beamLoads: BeamLoads;
  /** K u − f, wherever the reduction reads it. */
  readonly imbalance: Float64Array;
  /** Half the work of the loads and reactions on the nodes, with the forces that stand for a thermal strain. */
  readonly energy: number;
  /** The count of iterations, if multigrid gave the answer. */
  readonly iterations?: number;
}

/** Is called with vᵀ K_G v of each element. */
export type WorkListener = (element: number, work: number) => void;
