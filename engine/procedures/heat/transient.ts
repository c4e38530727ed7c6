// Conduction in time.
import { formatNumber, plural, quote } from "../../base/text.ts";
import { materialsIn } from "../../elements/families.ts";
import { requireMemory } from "../../linalg/memory_limit.ts";
import { requireHeatCapacity } from "../../materials/material.ts";
import type { HeatStep } from "../../model/conditions.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import { judgeError } from "../accuracy.ts";
import { checkRecords } from "../checks.ts";
import type { Frame } from "../frame.ts";
import type { ProcedureRuntime, Solution, Tracker } from "../solution.ts";
import { HeatLedger } from "./account.ts";
import { exchangesIn, HeatBalance, Sources } from "./balance.ts";
import { Bounds } from "./bounds.ts";
import { checkAboveAbsoluteZero, setUpWarnings } from "./checks.ts";
import { SoakedDepth } from "./depth.ts";
import { byNode, heatFrame } from "./frame.ts";
import { initialTemperatures } from "./initial.ts";
import { HeatIteration } from "./iteration.ts";
import { landingsOf, Pace } from "./pace.ts";
import { TemperatureRange } from "./range.ts";
import { type HeatInstant, type Increment, Stepper, temperaturesWithin } from "./stepper.ts";
import { fixedShares, followTies } from "./tied.ts";

/** A frame keeps three vectors. */
const FRAME_BYTES = 24;
/** Fixed increments get a warning if the one before a frame errs by this share of the range of the temperatures. */
const DOUBTFUL_ERROR = 0.01;

export async function solveTransient(
  dofs: Dofs,
  step: HeatStep,
  runtime: ProcedureRuntime,
  earlier: ReadonlyMap<string, Solution>,
): Promise<Solution> {
  checkCanRun(dofs, step);
  const reduction = new Reduction(dofs, constraintRows(dofs, step));
  setUpWarnings(reduction, step).forEach(runtime.warn);
  const [after] = step.needs!;
  const given = after ? earlier.get(after)!.frames.at(-1)!.unknowns! : initialTemperatures(reduction, step, runtime);
  const fixed = reduction.particular(rowValues(reduction.rows, 0));
  const initial = Float64Array.from(given, (value, i) => Number.isNaN(value) ? fixed[i] : value);
  // A tied node takes the other side's temperature at once, as a shared node has only one.
  const tied = followTies(reduction, initial.slice(), fixed);
  for (const unknown of reduction.tied.keys()) initial[unknown] = tied[unknown];
  const { middle } = new TemperatureRange().widen(initial, dofs);
  const loading = { sources: new Sources(dofs, step), exchanges: exchangesIn(dofs, step) };
  const balance = await HeatBalance.create(dofs, step, loading, middle, runtime);
  const iteration = new HeatIteration(balance, reduction, step, runtime);
  try {
    return await new Course(reduction, step, balance, iteration, initial, runtime).follow();
  } finally {
    iteration.release();
    balance.release();
  }
}

function checkCanRun(dofs: Dofs, step: HeatStep): void {
  const { mesh, sections } = dofs.model;
  const materials = materialsIn(sections.filter((_, element) => dofs.slotsOf(element).length > 0));
  for (const material of materials) requireHeatCapacity(material, step.name);
  checkRecords(step);
  const frames = step.frames! + 1;
  requireMemory(`Keeping ${plural(frames, "frame")} of ${mesh.nodeCount} nodes`, FRAME_BYTES * frames * dofs.size);
}

/** One run through a step's time. */
class Course {
  readonly #stepper: Stepper;
  readonly #pace: Pace;
  readonly #bounds: Bounds;
  readonly #depth: SoakedDepth;
  readonly #ledger: HeatLedger;
  readonly #tracker: Tracker;
  /** The range of all the temperatures so far, those of increments that were cut back included. */
  readonly #range = new TemperatureRange();
  readonly #frames: Frame[] = [];
  readonly #readFrames: Frame[] = [];
  /** The times at which other steps read this one, and that have yet to pass, descending. */
  readonly #readTimes: number[];
  #now: HeatInstant;
  #increments = 0;
  #worst = { share: 0, time: 0 };

  constructor(
    private readonly reduction: Reduction,
    private readonly step: HeatStep,
    private readonly balance: HeatBalance,
    private readonly iteration: HeatIteration,
    initial: Float64Array,
    private readonly runtime: ProcedureRuntime,
  ) {
    const { dofs, dofs: { model } } = reduction;
    this.#stepper = new Stepper(balance, iteration, reduction);
    this.#pace = new Pace(model, step);
    this.#bounds = new Bounds(reduction, step, balance.loading.exchanges);
    this.#depth = new SoakedDepth(dofs, step, initial);
    this.#tracker = runtime.track(step, dofs);
    const read = model.temperatures.flatMap(({ from }) => from?.step === step.name ? from.time ?? [] : []);
    this.#readTimes = [...new Set(read)].sort((a, b) => b - a);
    this.#now = this.#stepper.instantOf(this.#stepper.withFixed(initial, 0), 0);
    this.#ledger = new HeatLedger(fixedShares(reduction), balance.storedAt(initial), this.#now.stored);
    this.#bounds.given.widen(initial, dofs);
    this.#range.widen(this.#now.temperatures, dofs);
  }

  async follow(): Promise<Solution> {
    const { step, iteration, runtime, reduction: { dofs, freeCount } } = this;
    await this.#see(true);
    for (const { time, isFrame } of landingsOf(dofs.model, step)) {
      while (this.#now.time < time) await this.#advance(time, isFrame);
    }
    judgeError(iteration.firstSolve?.errorEstimate ?? 0, `step ${quote(step.name)}`, runtime);
    const [ofMesh] = [...this.#bounds.warnings(), ...this.#depth.warnings()];
    if (ofMesh) runtime.warn(ofMesh);
    this.#incrementWarnings().forEach(runtime.warn);
    return {
      step,
      dofs,
      frames: this.#frames,
      readFrames: this.#readFrames,
      ...this.#tracker.findings(),
      heatAccount: this.#ledger.accountAt(this.#now),
      summary: {
        dofs: freeCount,
        solver: iteration.method,
        increments: this.#increments,
        iterations: iteration.iterations,
      },
    };
  }

  /** Tries one increment toward a landing. */
  async #advance(landing: number, isFrame: boolean): Promise<void> {
    const { step, reduction: { dofs } } = this;
    const from = this.#now.time;
    const to = this.#pace.nextTime(from, landing);
    this.runtime.progress(`Solving step ${quote(step.name)}: increment ${this.#increments + 1}`, from / step.duration!);
    const increment = await this.#stepper.attempt(this.#now, to);
    if (!increment) return this.#pace.cutBack(from, to - from);
    const [, inner, end] = increment.stages;
    const share = increment.error && increment.error / this.#range.widen(end.temperatures, dofs).scale;
    if (!this.#pace.accepts(from, to - from, share)) return;
    const isStored = isFrame && to === landing;
    if (isStored && share > this.#worst.share) this.#worst = { share, time: to };
    this.#now = end;
    this.#increments++;
    this.#ledger.add(increment);
    this.#bounds.takeGiven(inner.temperatures, inner.time);
    this.#depth.see(end.temperatures, end.time);
    this.#keepReadTimes(increment);
    await this.#see(isStored, increment.storing);
  }

  /** At time 0 no rate of storing is known, so the fixed nodes there count only what they conduct. */
  async #see(isStored: boolean, storing?: Float64Array): Promise<void> {
    const { step, reduction, reduction: { dofs } } = this;
    const { time, temperatures, input, loss } = this.#now;
    const reactions = reduction.reactions(loss.map((power, i) => power + (storing?.[i] ?? 0)));
    const frame = heatFrame(dofs, step, { at: time, temperatures, input, reactions });
    if (isStored) {
      this.#frames.push(frame);
      const { exchanges } = this.balance.loading;
      checkAboveAbsoluteZero(dofs, exchanges, temperatures, `step ${quote(step.name)}`, this.#bounds.mayBeCooled);
    }
    this.#bounds.see(temperatures, time);
    await this.#tracker.see(frame);
  }

  /** They are interpolated, so that no reader changes the increments. */
  #keepReadTimes(increment: Increment): void {
    while (this.#readTimes.at(-1)! <= this.#now.time) {
      const at = this.#readTimes.pop()!;
      const temperatures = this.#stepper.withFixed(temperaturesWithin(increment, at), at);
      this.#depth.seeRead(temperatures, at);
      this.#readFrames.push({ at, nodal: { temperature: byNode(this.reduction.dofs, temperatures) }, inElements: {} });
    }
  }

  #incrementWarnings(): string[] {
    const { share, time } = this.#worst;
    if (share <= DOUBTFUL_ERROR) return [];
    return [
      `The increments of step ${quote(this.step.name)} are too long: the one that ends at time ${formatNumber(time)} ` +
      `errs by about ${formatNumber(100 * share, 2)}% of the range of the temperatures. Shorten "increment", or ` +
      `leave it out.`,
    ];
  }
}
