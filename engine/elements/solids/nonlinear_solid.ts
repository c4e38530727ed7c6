// A solid of any material in a nonlinear step.
import type { Material } from "../../materials/material.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import { interpolate } from "../cell_values.ts";
import { ContinuumElement } from "../continuum/mod.ts";
import type { ElementState, Heating, SectionBase } from "../formulation.ts";
import type { Solid } from "./displacement.ts";
import { addHourglassControl } from "./hourglass.ts";

export class NonlinearSolid {
  readonly continuum: ContinuumElement;
  /** The shape functions at each point, and those that give its temperature. */
  readonly #values: Float64Array[];
  readonly #heatValues: Float64Array[];
  #material!: Material;

  constructor(private readonly solid: Solid) {
    const { stateRule, stateSamples: { gradients: [{ length }] }, size, type: { shape } } = solid;
    this.continuum = new ContinuumElement({
      pointCount: stateRule.length,
      functionCount: size / 3,
      modeCount: (length - size) / 3,
      axes: 3,
    });
    this.#values = stateRule.map(({ point }) => shape.values(point));
    this.#heatValues = solid.hasLinearStrain ? this.#values : stateRule.map(() => shape.values(shape.centre));
  }

  /** The solid must have been moved to the element. */
  moveTo(coordinates: Float64Array, section: SectionBase, heating?: Heating): void {
    this.#material = section.material;
    this.continuum.moveTo({
      samples: this.solid.stateSamples,
      section,
      heating,
      heatValues: this.#heatValues,
      positionOf: (point) => interpolate(this.#values[point], coordinates),
      isThin: false,
      smoothing: this.solid.smoothing(),
    });
  }

  respond(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    if (!this.continuum.respond(force, tangent, state)) return false;
    this.addControl(force, tangent, state.values);
    return true;
  }

  /** Adds the control of the hourglass modes, and returns its energy. */
  addControl(force: Float64Array | undefined, tangent: Float64Array | undefined, u: Float64Array): number {
    const { plastic } = this.#material;
    const { shearModulus } = this.continuum;
    const yieldStrain = plastic ? yieldStress(plastic, 0) / (2 * shearModulus) : Infinity;
    return addHourglassControl(force, tangent, this.solid.hourglassModes(shearModulus), u, yieldStrain);
  }
}
