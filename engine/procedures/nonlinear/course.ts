// What both kinds of control do at each increment.
import { quote } from "../../base/text.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Trouble } from "../../system/newton/equations.ts";
import type { Frame } from "../frame.ts";
import type { NonlinearFigures } from "../reported.ts";
import type { ProcedureRuntime, Solution, Tracker } from "../solution.ts";
import type { Equilibrium } from "./equilibrium.ts";
import { frameOf } from "./frame.ts";
import type { Heading } from "./heading.ts";
import { Watch } from "./watch.ts";

/** What following a path has found. */
export interface Followed extends Pick<Solution, "frames" | "histories" | "incomplete"> {
  readonly figures: NonlinearFigures;
  /** The time of the schedule at which it ended. */
  readonly time: number;
  /** As in `EndState`. */
  readonly heading?: Heading;
}

const TROUBLES: Record<Trouble, string> = {
  impossible: "an element is too distorted",
  lost: "no equilibrium nearby",
  unstable: "unstable",
  coarse: "too long to be accurate",
};

export class Course {
  readonly watch: Watch;
  readonly #tracker?: Tracker;
  #increment = 1;

  constructor(
    readonly equilibrium: Equilibrium,
    readonly step: NonlinearStep,
    private readonly perfect: Dofs,
    readonly runtime: ProcedureRuntime,
  ) {
    this.watch = new Watch(equilibrium, equilibrium.schedule, step);
    this.#tracker = step.records.length > 0 ? runtime.track(step, perfect) : undefined;
  }

  get histories(): Solution["histories"] {
    return this.#tracker?.findings().histories;
  }

  /** The frame of the last equilibrium, which is that of the schedule's `time`. */
  frameAt(time: number): Frame {
    return frameOf(this.equilibrium, time, this.perfect);
  }

  readonly attempted = (time: number, residuals: readonly number[], trouble?: Trouble): void => {
    const report = { step: this.step.name, increment: this.#increment, time, residuals };
    this.runtime.reportIncrement?.({ ...report, ...trouble && { trouble: TROUBLES[trouble] } });
    if (!trouble) this.#increment++;
  };

  /** Reads the records of the last equilibrium. `done` is the share of the step that lies behind it. */
  async record(frame: () => Frame, done: number): Promise<void> {
    this.runtime.progress(`Solving step ${quote(this.step.name)}: increment ${this.#increment - 1}`, Math.max(0, done));
    if (done >= 0) await this.#tracker?.see(frame());
  }
}
