import { UserError } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { addScaled } from "../../linalg/vectors.ts";
import { type Load, usesTime } from "../../model/conditions.ts";
import { spinOf } from "../../model/load_kinds.ts";
import { fillSpans, freshSpans } from "../../system/beams/felt_loads.ts";
import { type BeamLoads, beamLoadsAt } from "../../system/beams/loads.ts";
import type { MeshSpans } from "../../system/beams/spans.ts";
import { withThermalStrain } from "../../system/beams/thermal_strain.ts";
import { TurningBeamLoads } from "../../system/beams/turning_loads.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { FollowerTerm } from "../../system/loads/kind.ts";
import { loadKindOf } from "../../system/loads/kinds.ts";
import { addLoad } from "../../system/loads/mod.ts";
import { SpinTerm } from "../../system/loads/spin_term.ts";
import { WallWeight } from "../../system/loads/wall_weight.ts";
import { scatterForce } from "../../system/scatter.ts";
import type { LocalMatrix, Term } from "../../system/term.ts";
import type { HeatingRamp } from "./heating_ramp.ts";
import type { Schedule } from "./schedule.ts";

/** The loads of a nonlinear step at one time: forces that are fixed in space, and terms that follow the deformation. */
export class PresentLoads {
  readonly terms: readonly Term[];
  /** The nodal forces that do not depend on the state. */
  readonly fixed: Float64Array;
  readonly spans?: MeshSpans;
  readonly #followers = new Map<Load, FollowerTerm>();
  readonly #spins = new Map<Load, SpinTerm>();
  readonly #weights = new Map<Load, WallWeight>();
  readonly #turning?: TurningBeamLoads;
  #time?: number;
  /** The nodal forces of a load that has no formula of the time. */
  readonly #patternOf = memoized((load: Load) => {
    const pattern = new Float64Array(this.dofs.size);
    addLoad(pattern, this.dofs, load, 0, 1);
    const unknowns = Int32Array.from(pattern.keys()).filter((unknown) => pattern[unknown] !== 0);
    return { unknowns, forces: Float64Array.from(unknowns, (unknown) => pattern[unknown]) };
  });

  constructor(
    private readonly dofs: Dofs,
    private readonly schedule: Schedule,
    private readonly isFinite: boolean,
    readonly heating?: HeatingRamp,
  ) {
    this.fixed = new Float64Array(dofs.size);
    this.spans = freshSpans(dofs, schedule.loads);
    for (const load of isFinite ? schedule.loads : []) {
      const term = loadKindOf(load).followerTerm?.(dofs, load);
      if (term) this.#followers.set(load, term);
      if (spinOf(load)) this.#spins.set(load, new SpinTerm(dofs.model, load));
      const weight = WallWeight.of(dofs, load);
      if (weight) this.#weights.set(load, weight);
    }
    this.#turning = isFinite ? new TurningBeamLoads(dofs) : undefined;
    this.terms = [
      ...this.#followers.values(),
      ...this.#spins.values(),
      ...this.#weights.values(),
      ...this.#turning ? [this.#turning] : [],
    ];
  }

  setTime(time: number): void {
    if (time === this.#time) return;
    this.#time = time;
    this.fixed.fill(0);
    for (const load of this.schedule.loads) {
      try {
        this.#setLoad(load, time);
      } catch (error) {
        throw error instanceof UserError ? error.locate(load.origin) : error;
      }
    }
    this.setInElements(time);
    this.#turning?.setLoads(this.onBeamsAt(time));
  }

  /** Sets only what the elements feel themselves. It must be set back to the present time after use. */
  setInElements(time: number): void {
    this.heating?.setTime(this.schedule, time);
    if (this.spans) fillSpans(this.spans, this.dofs, this.onBeamsAt(time), this.isFinite);
  }

  #setLoad(load: Load, time: number): void {
    const levels = this.schedule.levelsOf(load, time);
    const follower = this.#followers.get(load);
    if (follower) return follower.setLevels(levels);
    this.#weights.get(load)?.setLevels(levels, this.fixed);
    const spin = this.#spins.get(load);
    if (spin) spin.factor = levels.reduce((sum, { factor }) => sum + factor, 0);
    for (const level of levels) {
      if (usesTime(load)) {
        addLoad(this.fixed, this.dofs, load, level.time, level.factor);
        continue;
      }
      const { unknowns, forces } = this.#patternOf(load);
      unknowns.forEach((unknown, k) => this.fixed[unknown] += level.factor * forces[k]);
    }
  }

  onBeamsAt(time: number): BeamLoads {
    const { schedule } = this;
    const loads = beamLoadsAt(this.dofs.model, schedule.loads, (load) => schedule.levelsOf(load, time));
    return this.heating ? withThermalStrain(loads, this.heating.beamStrainsAt(schedule, time)) : loads;
  }

  /** All the nodal forces of the loads on a state. */
  applied(values: Float64Array): Float64Array {
    const resisting = new Float64Array(this.dofs.size);
    for (const term of this.terms) {
      for (const { slots, force } of term.responses!(values)) scatterForce(resisting, this.dofs.width, slots, force);
    }
    const applied = this.fixed.slice();
    addScaled(applied, -1, resisting);
    return applied;
  }

  /** What the symmetric tangent leaves out of the stiffness of the loads. */
  skewParts(values: Float64Array): LocalMatrix[] {
    return [...this.#followers.values()].flatMap((term) => [...term.skewParts(values)]);
  }
}
