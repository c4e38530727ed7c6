// What acts in a nonlinear step at each time.
//
// From time 0 to 1 a condition ramps from what it was at the end of the earlier step, or from nothing, to its own value.
// One that has an amplitude or a formula of the time follows that instead. If such a condition starts with a jump, the
// jump is spread over the times from −1 to 0, so that the path of equilibria is followed through it too.
import { maxNorm } from "../../linalg/vectors.ts";
import { actingIn, amplitudeAt, type Condition, type Load, usesTime } from "../../model/conditions.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { type BoltDrive, boltDrives } from "../../system/bolts/rows.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { ConstraintRow } from "../../system/constraints/row.ts";
import { rowValues } from "../../system/constraints/rows.ts";
import type { Level } from "../../system/loads/kind.ts";

/** What acts at the end of a nonlinear step. The vectors are laid out by `Dofs`. */
export interface EndConditions {
  /** The sum of all changes. For a rotation that is the integral of its spin, which is what a support prescribes. */
  readonly travel: Float64Array;
  readonly reactions: Float64Array;
  /** How strongly each load acts. */
  readonly levels: ReadonlyMap<Load, readonly Level[]>;
}

/** A constraint's value at the start is taken as zero below this share of the largest motion. */
const ROUNDING = 1e-12;

export function hasOwnTiming(condition: Condition): boolean {
  return condition.amplitude !== undefined || usesTime(condition);
}

export class Schedule {
  /** The loads of this step and of the earlier one. */
  readonly loads: readonly Load[];
  /** The time at which the path starts: −1 if a condition may start with a jump, and otherwise 0. */
  readonly start: number;
  readonly #own: Set<Load>;
  readonly #earlier: EndConditions["levels"];
  /** The value that each constraint row has in the state from which the step starts. */
  readonly #startValues: Float64Array;
  /** The forces of the earlier supports, in the directions that this step leaves free. */
  readonly #released: Float64Array;
  readonly #drives: readonly BoltDrive[];
  readonly #conditions: Condition[];
  readonly #largestReaction: number;

  readonly #rows: readonly ConstraintRow[];

  constructor(reduction: Reduction, private readonly step: NonlinearStep, earlier?: EndConditions) {
    this.#rows = reduction.rows;
    const { model, size } = reduction.dofs;
    const { travel, reactions } = earlier ?? { travel: new Float64Array(size), reactions: new Float64Array(size) };
    this.#own = new Set(actingIn(model.loads, step));
    this.#earlier = earlier?.levels ?? new Map();
    this.loads = [...this.#own, ...[...this.#earlier.keys()].filter((load) => !this.#own.has(load))];
    this.#drives = boltDrives(reduction.dofs, step);
    this.#conditions = model.conditionsIn(step);
    this.start = this.#conditions.some(hasOwnTiming) ? -1 : 0;
    const noise = ROUNDING * maxNorm(travel);
    this.#startValues = Float64Array.from(reduction.rows, ({ unknowns, factors, isJoint }) => {
      if (isJoint) return 0;
      const value = unknowns.reduce((sum, unknown, k) => sum + factors[k] * travel[unknown], 0);
      return Math.abs(value / factors[0]) > noise ? value : 0;
    });
    this.#largestReaction = maxNorm(reactions);
    const stillHeld = reduction.reactions(reactions);
    this.#released = reactions.map((force, i) => force - stillHeld[i]);
  }

  /** The times that increments must land on, ascending: those of the frames, and the corners of amplitudes. */
  stops(): { time: number; isFrame: boolean; isCorner: boolean }[] {
    const { frames, times = Array.from({ length: frames }, (_, k) => (k + 1) / frames) } = this.step;
    const corners = new Set(this.#conditions.flatMap(({ amplitude = [] }) => amplitude.map(([time]) => time)));
    const stops = [0, ...times].map((time) => ({ time, isFrame: true, isCorner: time === 0 }));
    for (const time of [...corners].filter((time) => time > 0 && time < 1)) {
      const frame = stops.find((stop) => stop.isFrame && Math.abs(stop.time - time) * frames <= 1e-9);
      if (frame) frame.isCorner = true;
      else stops.push({ time, isFrame: false, isCorner: true });
    }
    return stops.sort((a, b) => a.time - b.time);
  }

  /** Whether a condition has a formula of the time. */
  get hasFormulas(): boolean {
    return this.#conditions.some(usesTime);
  }

  /** Whether any force changes over the step, so that it is not driven by motions and temperatures alone. */
  get changesForces(): boolean {
    const isSteady = (load: Load): boolean =>
      !hasOwnTiming(load) && this.#own.has(load) && this.#earlier.get(load)?.[0]?.factor === 1;
    return !this.loads.every(isSteady) || this.#drives.length > 0 ||
      maxNorm(this.#released) > 1e-6 * this.#largestReaction;
  }

  /**
   * A condition is the share `kept` of its earlier value, plus `ownShare` of its own value at `ownTime`. One that does not act
   * in this step only fades. Under arc-length control the time is the load factor, and may have any value.
   */
  sharesAt(time: number, own?: Condition): { kept: number; ownTime: number; ownShare: number } {
    const ownTime = this.start < 0 ? Math.max(time, 0) : time;
    const ownShare = own && hasOwnTiming(own) ? Math.min(1, 1 + time) : ownTime;
    return { kept: 1 - ownShare, ownTime, ownShare: own ? ownShare : 0 };
  }

  /** A load at a time is the sum of itself at these levels. */
  levelsOf(load: Load, time: number): Level[] {
    const { kept, ownTime, ownShare } = this.sharesAt(time, this.#own.has(load) ? load : undefined);
    const levels = [
      ...(this.#earlier.get(load) ?? []).map((level) => ({ ...level, factor: kept * level.factor })),
      { time: ownTime, factor: ownShare * amplitudeAt(load.amplitude, ownTime) },
    ].filter(({ factor }) => factor !== 0);
    if (usesTime(load) || levels.length < 2) return levels;
    return [{ time: 1, factor: levels.reduce((sum, { factor }) => sum + factor, 0) }];
  }

  /** How much the values of the constraints' rows change between two times. */
  rowChanges(from: number, to: number): Float64Array {
    const before = this.#rowValuesAt(from);
    return this.#rowValuesAt(to).map((value, i) => value - before[i]);
  }

  #rowValuesAt(time: number): Float64Array {
    return rowValues(this.#rows, Math.max(time, 0)).map((value, i) => {
      if (this.#rows[i].isKept) return this.#startValues[i];
      const { kept, ownShare } = this.sharesAt(time, this.#rows[i].source);
      return kept === 0 || value !== this.#startValues[i] ? kept * this.#startValues[i] + ownShare * value : value;
    });
  }

  /**
   * The force of a support that this step takes away fades as a load does. The force that tightens a bolt counts as such a
   * support's too, so that the next step starts from it whether that holds the bolt or tightens it again.
   */
  releasedAt(time: number): Float64Array {
    const { kept } = this.sharesAt(time);
    const forces = this.#released.map((force) => force * kept);
    for (const { tightening, unknown, force } of this.#drives) {
      const own = this.sharesAt(time, tightening);
      forces[unknown] = own.kept * this.#released[unknown] +
        own.ownShare * amplitudeAt(tightening.amplitude, own.ownTime) * force;
    }
    return forces;
  }
}
