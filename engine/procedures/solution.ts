import { SolveError } from "../base/errors.ts";
import type { Step } from "../model/conditions.ts";
import type { Contact, History } from "../model/dynamics.ts";
import type { RecordRequest, Station } from "../model/explicit_step.ts";
import type { BeamLoads } from "../system/beams/loads.ts";
import type { Reduction } from "../system/constraints/reduction.ts";
import type { Dofs } from "../system/dofs.ts";
import type { Runtime } from "../system/runtime.ts";
import type { Frame } from "./frame.ts";
import type { HeatAccount, ModalMasses, StepFigures } from "./reported.ts";

/** The largest value of a field over all the increments of a step. */
export interface Peak {
  readonly value: number;
  readonly time: number;
  /** The peak lies at a node or along a beam. It has neither if the field is zero throughout. */
  readonly node?: number;
  readonly station?: Station;
  /** The indices of the frames that may hold as much. */
  readonly frames: readonly number[];
}

/** The balance that a static step has found, for the steps whose modes feel its stress. */
export interface StaticState {
  readonly reduction: Reduction;
  /** K u − f, wherever the reduction reads it. */
  readonly imbalance: Float64Array;
  readonly beamLoads: BeamLoads;
}

/** A solved step. */
export interface Solution {
  readonly step: Step;
  readonly dofs: Dofs;
  /** There is one for each mode or stored time, and just one if the step has no axis. */
  readonly frames: readonly Frame[];
  /** What a step in time recorded, by the record's name. */
  readonly histories?: ReadonlyMap<string, History>;

  /** The peaks that a step in time found between its frames, by the field's name. */
  readonly peaks?: Readonly<Record<string, Peak>>;
  /** Likewise the least values, of the fields whose least says as much as their largest. */
  readonly troughs?: Readonly<Record<string, Peak>>;
  /** The temperatures at the times at which other steps read a heat step. */
  readonly readFrames?: readonly Frame[];
  readonly heatAccount?: HeatAccount;
  readonly balance?: StaticState;
  /** Why the step stopped before its end. Its last frame is then the last equilibrium that it found. */
  readonly incomplete?: string;
  /** What each wall did, by its name. */
  readonly contacts?: ReadonlyMap<string, Contact>;
  /** What `solve.modes` outputs for a modal step, beside its summary. */
  readonly masses?: ModalMasses;
  /** What `solve.run` outputs for the step, beside its name, kind and element types. */
  readonly summary: StepFigures;
}

/** A step has stopped before its end. `solution` has the frames that it reached, and `solved` the steps before it. */
export class IncompleteStep extends SolveError {
  readonly solved: Solution[] = [];

  constructor(readonly solution: Solution) {
    super(solution.incomplete!);
  }
}

/** Is shown the frame of every increment, and keeps what the results need of them. */
export interface Tracker {
  see(frame: Frame): Promise<void>;
  findings(): Pick<Solution, "histories" | "peaks" | "troughs">;
}

/** What a nonlinear step tells of each attempt at an increment. */
export interface IncrementReport {
  readonly step: string;
  /** The count of increments so far, with this one. */
  readonly increment: number;
  /** The time that it aimed at. Under arc-length control, the load factor. */
  readonly time: number;
  /** After each iteration, the largest force out of balance, as a share of the largest in the model. */
  readonly residuals: readonly number[];
  /** Why it was cut back, in a few words. It is left out of one that was accepted. */
  readonly trouble?: string;
}

export interface ProcedureRuntime extends Runtime {
  reportIncrement?(report: IncrementReport): void;
  /** The results lie in a layer above, so they hand down the reader of a step's increments. */
  track(step: Step, dofs: Dofs): Tracker;
  /** Gives the numbers of a record's source from the displacements, where it follows from them by linear elasticity. */
  linearReader(step: Step, dofs: Dofs, record: RecordRequest): Promise<(raw: Float64Array, u: Float64Array) => void>;
}

/** The frame that another step reads: the last, or that of a time. It is undefined if the solution did not keep it. */
export function frameAt(solution: Solution | undefined, time?: number): Frame | undefined {
  if (!solution) return undefined;
  const { frames, readFrames = [], step } = solution;
  if (time === undefined) return frames.at(-1);
  return [...frames, ...readFrames].find(({ at }) => Math.abs(at! - time) <= 1e-9 * step.duration!);
}
