import type { Step } from "../model/conditions.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Pool } from "../parallel/pool.ts";
import type { Frame } from "../procedures/frame.ts";
import type { Peak, Solution, Tracker } from "../procedures/solution.ts";
import type { Dofs } from "../system/dofs.ts";
import { WHOLE_FIELDS } from "./quantities.ts";
import { FrameRecorder } from "./records.ts";
import { type Extreme, View } from "./view.ts";

/** Values that differ by less than this share are one value, so the earliest time of a steady one stands. */
const ROUNDING = 1e-8;

/** Reads the records and the extremes of a step from each increment's frame, so that none of those need be kept. */
export class StepTracker implements Tracker {
  readonly #solution: Solution;
  readonly #recorder: FrameRecorder;
  /** The summary of a nonlinear step covers its frames only. */
  readonly #findsPeaks: boolean;
  readonly #peaks: Record<string, Peak> = {};
  readonly #troughs: Record<string, Peak> = {};

  constructor(step: Step, dofs: Dofs, private readonly pool: Pool) {
    this.#solution = { step, dofs, frames: [], summary: { dofs: dofs.size } };
    this.#recorder = new FrameRecorder(step);
    this.#findsPeaks = !traitsOf(step).hasPseudoTime;
  }

  async see(frame: Frame): Promise<void> {
    const view = new View(this.#solution, frame, this.pool);
    for (const whole of WHOLE_FIELDS.filter((whole) => this.#findsPeaks && whole.field.largest && view.gives(whole))) {
      const { max, min } = await view.extremes(whole);
      this.#offer(this.#peaks, whole.name, max, frame.at!, 1);
      if (whole.field.least) this.#offer(this.#troughs, whole.name, min, frame.at!, -1);
    }
    await this.#recorder.read(view);
  }

  findings(): ReturnType<Tracker["findings"]> {
    return { histories: this.#recorder.histories, peaks: this.#peaks, troughs: this.#troughs };
  }

  #offer(best: Record<string, Peak>, field: string, { value, node }: Extreme, time: number, sign: 1 | -1): void {
    const known = best[field];
    const gain = known ? sign * (value - known.value) : Infinity;
    if (gain > ROUNDING * Math.abs(value)) {
      best[field] = { value, time, node: this.#solution.dofs.model.mesh.nodeIds.indexOf(node!), frames: [] };
    } else if (gain > 0) best[field] = { ...known, value };
  }
}
