// The temperatures of a structure at each time of a nonlinear step. Their rise above the reference ramps as a load does.
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { asWall, materialsOf } from "../../elements/families.ts";
import { componentsOf, greatestOf, isDirectional } from "../../materials/property.ts";
import { amplitudeAt } from "../../model/conditions.ts";
import type { BeamStrains } from "../../system/beams/thermal_strain.ts";
import { Dofs, type MeshHeating } from "../../system/dofs.ts";
import type { StepHeating } from "../heating/mod.ts";
import type { Schedule } from "./schedule.ts";

/** The temperatures at one time. */
export interface HeatingState {
  /** The structure with those temperatures. */
  readonly dofs: Dofs;
  readonly beamStrains: BeamStrains;
}

export class HeatingRamp {
  /** Its temperatures change in place, so that worker threads see them. */
  readonly dofs: Dofs;
  #time?: number;

  /** `own` must leave out its amplitudes. There must be `own` or `earlier`. */
  constructor(
    private readonly cold: Dofs,
    private readonly own?: StepHeating,
    private readonly earlier?: HeatingState,
  ) {
    this.dofs = this.#blankDofs();
  }

  /** About the largest strain that the step's own temperatures would give a free body. */
  get largestStrain(): number {
    const { sections, mesh: { connectivity: { start } } } = this.cold.model;
    const heating = (this.own ?? this.earlier)!.dofs.heating!;
    return sections.reduce((most, section, element) => {
      const coefficients = materialsOf(section).flatMap(({ expansion = 0 }) =>
        isDirectional(expansion) ? componentsOf(expansion) : [expansion]
      );
      const k = start[element];
      const rise = Math.abs(heating.temperatures[k] - heating.references[k]) +
        Math.abs(heating.gradients?.[k] ?? 0) * (asWall(section)?.layup.thickness ?? 0);
      return Math.max(most, ...coefficients.map((coefficient) => rise * Math.abs(greatestOf(coefficient)) || 0));
    }, 0);
  }

  setTime(schedule: Schedule, time: number): void {
    if (time !== this.#time) this.#fill(this.dofs.heating!, schedule, time);
    this.#time = time;
  }

  stateAt(schedule: Schedule, time: number): HeatingState {
    const dofs = this.#blankDofs();
    this.#fill(dofs.heating!, schedule, time);
    return { dofs, beamStrains: this.beamStrainsAt(schedule, time) };
  }

  beamStrainsAt(schedule: Schedule, time: number): BeamStrains {
    return (element, beam) => {
      const { kept, share } = this.#sharesOf(element, schedule, time);
      const before = kept === 0 ? undefined : this.earlier?.beamStrains(element, beam);
      const own = this.own?.beamStrains(element, beam);
      if (!before && !own) return undefined;
      return (s, offset) => kept * (before?.(s, offset) ?? 0) + share * (own?.(s, offset) ?? 0);
    };
  }

  #blankDofs(): Dofs {
    const { temperatures, gradients } = (this.own ?? this.earlier)!.dofs.heating!;
    const blank = (): Float64Array => sharedFloat64(temperatures.length);
    return new Dofs(this.cold.model, "structure", {
      temperatures: blank(),
      references: blank(),
      gradients: gradients && blank(),
    });
  }

  #sharesOf(element: number, schedule: Schedule, time: number): { kept: number; share: number } {
    const condition = this.own?.conditions[element];
    const { kept, ownTime, ownShare } = schedule.sharesAt(time, condition);
    return { kept, share: ownShare * amplitudeAt(condition?.amplitude, ownTime) };
  }

  #fill({ temperatures, references, gradients }: MeshHeating, schedule: Schedule, time: number): void {
    const { connectivity: { start }, elementCount } = this.cold.model.mesh;
    const before = this.earlier?.dofs.heating;
    const own = this.own?.dofs.heating;
    const riseOf = (heating: MeshHeating | undefined, k: number): number =>
      heating ? heating.temperatures[k] - heating.references[k] || 0 : 0;
    for (let element = 0; element < elementCount; element++) {
      const { kept, share } = this.#sharesOf(element, schedule, time);
      for (let k = start[element]; k < start[element + 1]; k++) {
        const from = before?.references[k] ?? NaN;
        const to = own?.references[k] ?? NaN;
        references[k] = Number.isNaN(to) ? from : to + (kept * (from - to) || 0);
        temperatures[k] = references[k] + kept * riseOf(before, k) + share * riseOf(own, k);
        if (gradients) gradients[k] = kept * (before?.gradients?.[k] ?? 0) + share * (own?.gradients?.[k] ?? 0);
      }
    }
  }
}
