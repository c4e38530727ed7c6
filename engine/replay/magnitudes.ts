// The sizes that rounding is in proportion to. A result that is zero by symmetry carries the rounding of the whole model.
import { memoized } from "../base/memo.ts";
import { asWall, materialsIn } from "../elements/families.ts";
import { maxNorm } from "../linalg/vectors.ts";
import { meanModulusOf } from "../materials/material.ts";
import { greatestOf } from "../materials/property.ts";
import { massOf, volumeOf } from "../model/mass.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { nodeTolerances, TOLERANCE } from "../model/topology.ts";
import type { Frame, NodalValues } from "../procedures/frame.ts";
import type { Solution } from "../procedures/solution.ts";

/** Each is 0 where the model has no such thing. */
export interface Magnitudes {
  readonly size: number;
  readonly volume: number;
  /** That of the thickest wall. */
  readonly thickness: number;
  readonly mass: number;
  readonly duration: number;
  readonly motion: number;
  readonly speed: number;
  readonly strain: number;
  readonly stress: number;
  readonly force: number;
  readonly energy: number;
  readonly temperature: number;
  readonly conductivity: number;
  readonly heatFlux: number;
}

/** A gradient is a difference of values over an element, so it counts as at least this share of the values over that. */
const GRADIENT_OF_UNIFORM_FIELD = 1e-4;

export class ModelMagnitudes {
  readonly shortestEdge: number;
  readonly #volume: number;
  readonly #mass: number;
  readonly #modulus: number;
  readonly #ofStep = memoized(({ step, frames, peaks }: Solution) =>
    this.#ofFrames(frames, peaks, traitsOf(step).axis === "time" ? frames.at(-1)!.at : 0)
  );
  readonly #ofMode = memoized((frame: Frame) => this.#ofFrames([frame]));

  constructor(private readonly model: Model, private readonly size: number) {
    this.#volume = model.sections.reduce((sum, _, element) => sum + volumeOf(model, element), 0);
    this.#mass = massOf(model)?.mass ?? 0;
    this.#modulus = materialsIn(model.sections).filter(({ elastic }) => elastic)
      .reduce(
        (most, material) => Math.max(most, material.moduli ? maxNorm(material.moduli) : meanModulusOf(material)),
        0,
      );
    this.shortestEdge = model.mesh.derived(nodeTolerances).reduce((a, b) => Math.min(a, b), Infinity) / TOLERANCE;
  }

  /** A step in time counts with all its frames, and its peaks between them. Modes count from 1. */
  of(solution?: Solution, mode?: number): Magnitudes {
    if (!solution) return this.#ofFrames([]);
    return mode === undefined ? this.#ofStep(solution) : this.#ofMode(solution.frames[mode - 1]);
  }

  /** The flux is that which the range of the temperatures would drive across the model, in its best conductor. */
  #ofHeat(frames: readonly Frame[]): Pick<Magnitudes, "temperature" | "conductivity" | "heatFlux"> {
    const { mesh, sections } = this.model;
    let low = Infinity;
    let high = -Infinity;
    for (const { nodal } of frames) {
      for (let node = 0; nodal.temperature && node < mesh.nodeCount; node++) {
        const value = nodal.temperature(node)?.[0];
        low = Math.min(low, value ?? low);
        high = Math.max(high, value ?? high);
      }
    }
    if (low > high) return { temperature: 0, conductivity: 0, heatFlux: 0 };
    const temperature = Math.max(-low, high);
    const conductivity = sections.reduce(
      (most, { material }) => Math.max(most, greatestOf(material.conductivity ?? 0)),
      0,
    );
    const gradient = Math.max((high - low) / this.size, GRADIENT_OF_UNIFORM_FIELD * temperature / this.shortestEdge);
    return { temperature, conductivity, heatFlux: conductivity * gradient };
  }

  #largestAtNodes(valuesAt: NodalValues | undefined): number {
    let most = 0;
    for (let node = 0; valuesAt && node < this.model.mesh.nodeCount; node++) {
      const raw = valuesAt(node);
      if (raw) most = Math.max(most, maxNorm(raw));
    }
    return most;
  }

  /** The strain is that which would hold the largest of the energies, if it were even. */
  #ofFrames(frames: readonly Frame[], peaks: Solution["peaks"] = {}, duration = 0): Magnitudes {
    const { size } = this;
    const volume = this.#volume;
    const mass = this.#mass;
    const largest = (of: (frame: Frame) => number): number => frames.reduce((most, at) => Math.max(most, of(at)), 0);
    const inFrames = largest(({ nodal }) =>
      Math.max(this.#largestAtNodes(nodal.displacement), size * this.#largestAtNodes(nodal.rotation))
    );
    const held = largest((frame) => Math.max(0, ...Object.values(frame.energy?.() ?? {}).map(Math.abs)));
    const ofEnergy = Math.sqrt(2 * held / (this.#modulus * volume)) || 0;
    // A heated body that is held all round moves only by the rounding of its free expansion.
    const ofHeat = largest(({ nodal }) => nodal.temperature && nodal.displacement ? ofEnergy * this.shortestEdge : 0);
    const motion = Math.max(inFrames, ofHeat, peaks.displacement?.value ?? 0);
    const strain = Math.max(
      ofEnergy,
      (peaks.vonMises?.value ?? 0) / this.#modulus || 0,
      // A thermal stress is the difference of two strains, which may each be far larger.
      largest(({ nodal }) => nodal.thermalForce ? motion / size : 0),
      GRADIENT_OF_UNIFORM_FIELD * motion / this.shortestEdge || 0,
    );
    const stress = this.#modulus * strain;
    const energy = Math.max(held, stress * strain * volume / 2 || 0);
    const force = volume > 0 ? stress * volume / size : 2 * held / motion || 0;
    const speed = mass > 0 ? Math.sqrt(2 * energy / mass) : 0;
    const thickness = this.model.sections.reduce(
      (most, section) => Math.max(most, asWall(section)?.layup.thickness ?? 0),
      0,
    );
    return {
      size,
      volume,
      thickness,
      mass,
      duration,
      motion,
      speed,
      strain,
      stress,
      force,
      energy,
      ...this.#ofHeat(frames),
    };
  }
}
