// What solids and plane elements share in a nonlinear step: a continuum, and perhaps incompatible modes within it.
import { lazy, weaklyMemoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { type Material, type OrientedMaterial, STATE } from "../../materials/material.ts";
import type { Samples } from "../elasticity.ts";
import type { ElementState, Heating } from "../formulation.ts";
import { temperatureAt } from "../point_places.ts";
import { CondensedModes } from "./condensed_modes.ts";
import { Continuum } from "./continuum.ts";
import { RUBBER_RIPPLE, type Smoothing } from "./dilatation.ts";

export interface ContinuumLayout {
  /** The counts of points, of the functions that the nodes move, and of incompatible modes, which come after those. */
  readonly pointCount: number;
  readonly functionCount: number;
  readonly modeCount: number;
  /** The modes move along this many axes. */
  readonly axes: number;
}

/** An element as it lies. Per point it has a position, and the shape functions that give its temperature. */
export interface ContinuumPlace {
  readonly samples: Samples;
  readonly section: OrientedMaterial;
  readonly heating?: Heating;
  readonly heatValues: readonly Float64Array[];
  positionOf(point: number): Vec3;
  /** Whether it carries no stress along z. */
  readonly isThin: boolean;
  readonly smoothing?: Smoothing;
}

/**
 * A rubber as the sum of a compressible one and of the rest of its bulk modulus. Modes meet only the first, since the least
 * error of volume would give them a pressure under which they buckle.
 */
const partsOf = weaklyMemoized((material: Material): OrientedMaterial[] => {
  const rubber = material.rubber!;
  const { mu } = material.lame!;
  const bulkModulus = Math.min(rubber.bulkModulus, RUBBER_RIPPLE * mu);
  const rest = rubber.bulkModulus - bulkModulus;
  return [
    { ...material, rubber: { ...rubber, bulkModulus }, lame: { lambda: bulkModulus - 2 * mu / 3, mu } },
    { ...material, rubber: { ...rubber, C10: 0, C20: 0, C30: 0, C01: 0, terms: [] }, lame: { lambda: rest, mu: 0 } },
  ].map((part) => ({ material: part }));
});

export class ContinuumElement {
  readonly #continuum: Continuum;
  readonly #modes?: CondensedModes;
  /** Where a rubber has modes, this holds the rest of its bulk modulus, on the mean volume that the nodes give. */
  readonly #volume: () => { continuum: Continuum; force: Float64Array; tangent: Float64Array; smoothing: Smoothing };
  #hasVolume = false;

  constructor({ pointCount, functionCount, modeCount, axes }: ContinuumLayout) {
    const size = 3 * functionCount;
    this.#continuum = new Continuum(pointCount, functionCount + modeCount);
    this.#modes = modeCount > 0 ? new CondensedModes(this.#continuum, size, axes) : undefined;
    this.#volume = lazy(() => ({
      continuum: new Continuum(pointCount, functionCount),
      force: new Float64Array(size),
      tangent: new Float64Array(size * size),
      smoothing: { basis: Array.from({ length: pointCount }, () => [1]), resistsRipple: false },
    }));
  }

  get shearModulus(): number {
    return this.#continuum.points[0].shearModulus;
  }

  historySize(material: Material): number {
    const size = this.#continuum.historySize(material);
    return size && size + (this.#modes?.historySize ?? 0);
  }

  moveTo(place: ContinuumPlace): void {
    const { section: { material }, samples: { gradients, weights }, isThin } = place;
    this.#hasVolume = this.#modes !== undefined && material.rubber !== undefined && !isThin;
    if (!this.#hasVolume) return move(this.#continuum, place);
    const [soft, rest] = partsOf(material);
    const { continuum, smoothing } = this.#volume();
    move(this.#continuum, { ...place, section: soft });
    move(continuum, {
      ...place,
      section: rest,
      smoothing,
      samples: { gradients: gradients.map((dN) => dN.subarray(0, continuum.size)), weights },
    });
  }

  /** Fills the force, and the tangent if that is given. It returns false if the state is impossible. */
  respond(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    if (!(this.#modes ?? this.#continuum).respond(force, tangent, state)) return false;
    if (!this.#hasVolume) return true;
    const volume = this.#volume();
    if (!volume.continuum.respond(volume.force, tangent && volume.tangent, state)) return false;
    volume.force.forEach((part, k) => force[k] += part);
    if (tangent) volume.tangent.forEach((part, k) => tangent[k] += part);
    return true;
  }

  /** The elastic energy of the last response. */
  get energy(): number {
    return this.#continuum.energy + (this.#hasVolume ? this.#volume().continuum.energy : 0);
  }

  /** As in `Dilatation`. */
  get give(): number {
    return this.#continuum.give;
  }

  /** Fills the state of each point in the last response. */
  fillStates(states: Float64Array, isFinite: boolean): void {
    this.#continuum.fillStates(states, isFinite);
    if (!this.#hasVolume) return;
    const { continuum } = this.#volume();
    const more = new Float64Array(continuum.points.length * STATE.size);
    continuum.fillStates(more, isFinite);
    for (let at = STATE.stress; at < more.length; at += STATE.size) {
      for (let c = 0; c < 3; c++) states[at + c] += more[at + c];
    }
  }
}

function move(
  continuum: Continuum,
  { samples, section, heating, heatValues, positionOf, isThin, smoothing }: ContinuumPlace,
): void {
  continuum.points.forEach((point, q) => {
    const temperature = heating ? temperatureAt(heatValues[q], heating.temperatures) : NaN;
    point.moveTo(
      section,
      section.orientation ? positionOf(q) : ANYWHERE,
      temperature,
      heating ? temperatureAt(heatValues[q], heating.references) : NaN,
    );
  });
  continuum.moveTo(samples, section.material, isThin, smoothing);
}

const ANYWHERE: Vec3 = [0, 0, 0];
