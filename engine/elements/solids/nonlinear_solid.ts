// A solid of any material in a nonlinear step.
import type { Vec3 } from "../../base/vec3.ts";
import type { Material } from "../../materials/material.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import { interpolate } from "../cell_values.ts";
import { Continuum } from "../continuum/continuum.ts";
import { InnerModes } from "../continuum/inner_modes.ts";
import type { ElementState, Heating, SectionBase } from "../formulation.ts";
import { temperatureAt } from "../point_places.ts";
import type { Solid } from "./displacement.ts";
import { addHourglassControl } from "./hourglass.ts";

export class NonlinearSolid {
  readonly continuum: Continuum;
  readonly #modes?: InnerModes;
  /** The shape functions at each point, and those that give its temperature. */
  readonly #values: Float64Array[];
  readonly #heatValues: Float64Array[];
  #material!: Material;

  constructor(private readonly solid: Solid) {
    const { stateRule, stateSamples: { gradients: [{ length }] }, size, type: { shape } } = solid;
    this.continuum = new Continuum(stateRule.length, length / 3);
    this.#modes = length > size ? new InnerModes(this.continuum, size, 3) : undefined;
    this.#values = stateRule.map(({ point }) => shape.values(point));
    this.#heatValues = solid.hasLinearStrain ? this.#values : stateRule.map(() => shape.values(shape.centre));
  }

  historySize(material: Material): number {
    const size = this.continuum.historySize(material);
    return size && size + (this.#modes?.historySize ?? 0);
  }

  /** The solid must have been moved to the element. */
  moveTo(coordinates: Float64Array, section: SectionBase, heating?: Heating): void {
    const { continuum, solid } = this;
    continuum.points.forEach((point, q) => {
      const N = this.#heatValues[q];
      const position = section.orientation ? interpolate(this.#values[q], coordinates) : ANYWHERE;
      point.moveTo(
        section,
        position,
        heating ? temperatureAt(N, heating.temperatures) : NaN,
        heating ? temperatureAt(N, heating.references) : NaN,
      );
    });
    continuum.moveTo(solid.stateSamples, this.#material = section.material, false, solid.smoothing());
  }

  respond(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    if (!(this.#modes ?? this.continuum).respond(force, tangent, state)) return false;
    this.addControl(force, tangent, state.values);
    return true;
  }

  /** Adds the control of the hourglass modes, and returns its energy. */
  addControl(force: Float64Array | undefined, tangent: Float64Array | undefined, u: Float64Array): number {
    const { plastic } = this.#material;
    const { shearModulus } = this.continuum.points[0];
    const yieldStrain = plastic ? yieldStress(plastic, 0) / (2 * shearModulus) : Infinity;
    return addHourglassControl(force, tangent, this.solid.hourglassModes(shearModulus), u, yieldStrain);
  }
}

const ANYWHERE: Vec3 = [0, 0, 0];
