// The pressures of one contact in one increment, gathered from the forces of its sensors.
import type { Vec3 } from "../../../base/vec3.ts";
import type { ContactAction } from "../../../model/contact.ts";
import type { MovingSurface } from "./moving_surface.ts";
import { ON, type SurfaceCorner, TO } from "./surface.ts";
import type { SensorTouch } from "./touch.ts";
import { addTo, zeros } from "./vectors.ts";

/** A pressure under this share of the peak is rounding, and its area does not touch. */
const FAINT = 1e-9;

export class Pressures {
  /** The force on the faces of `on`. */
  force: Vec3 = zeros();
  normalForce = 0;
  frictionForce = 0;
  penetration = 0;
  /** The corners that are pressed. */
  readonly pressed: SurfaceCorner[] = [];
  /** For each corner: the normal force on it as a part of `on`, that as a part of `to`, and the part of both that slips. */
  readonly #loads: Float64Array;
  readonly #isPressed: Uint8Array;
  /** With finite kinematics, the measure of each corner at rest. */
  readonly #restMeasures?: Float64Array;

  /** The surface must be at rest. */
  constructor(readonly moving: MovingSurface, isFinite: boolean) {
    const { corners } = moving.surface;
    this.#loads = new Float64Array(3 * corners.length);
    this.#isPressed = new Uint8Array(corners.length);
    if (isFinite) this.#restMeasures = Float64Array.from(corners, (corner) => moving.measureAt(corner));
  }

  clear(): void {
    const loads = this.#loads;
    for (const { index } of this.pressed) {
      loads[3 * index] =
        loads[3 * index + 1] =
        loads[3 * index + 2] =
        this.#isPressed[index] =
          0;
    }
    this.pressed.length =
      this.normalForce =
      this.frictionForce =
      this.penetration =
        0;
    this.force = zeros();
  }

  /** `force` acts on the sensor. */
  add({ sensor, foot, overlap }: SensorTouch, force: Vec3, normal: number, friction: number, slips: boolean): void {
    const { face } = foot;
    const isMutual = (sensor.sides & face.sides) === (ON | TO);
    const isOn = isMutual ? sensor.faces[0].order > face.order : (sensor.sides & ON) !== 0 && (face.sides & TO) !== 0;
    addTo(this.force, force, isOn ? 1 : -1);
    this.normalForce += normal;
    this.frictionForce += friction;
    this.penetration = Math.max(this.penetration, overlap);
    this.#spread(sensor.corners, sensor.positive, normal, isOn ? 0 : 1, slips);
    this.#spread(face.corners, foot.functions.positive, normal, isOn ? 1 : 0, slips);
  }

  #spread(
    corners: readonly SurfaceCorner[],
    weights: ArrayLike<number>,
    force: number,
    side: number,
    slips: boolean,
  ): void {
    for (let a = 0; a < corners.length; a++) {
      const { index } = corners[a];
      if (!this.#isPressed[index]) this.pressed.push(corners[a]);
      this.#isPressed[index] = 1;
      this.#loads[3 * index + side] += weights[a] * force;
      if (slips) this.#loads[3 * index + 2] += weights[a] * force;
    }
  }

  #areaAt(corner: SurfaceCorner): number {
    const atRest = this.#restMeasures?.[corner.index];
    return atRest ? corner.area * this.moving.measureAt(corner) / atRest : corner.area;
  }

  at(corner: SurfaceCorner): number {
    const load = this.#loads[3 * corner.index] + this.#loads[3 * corner.index + 1];
    return load > 0 ? load / this.#areaAt(corner) : 0;
  }

  /** A coarse side spreads a pressure too widely, so the area is the lesser of those of the two sides. */
  action(): ContactAction {
    const { force, normalForce, frictionForce, penetration, pressed } = this;
    const loads = this.#loads;
    const peakPressure = pressed.reduce((most, corner) => Math.max(most, this.at(corner)), 0);
    const [first, second] = [0, 1].map((side) => {
      const sums = { area: 0, slippingArea: 0 };
      for (const corner of pressed) {
        const at = 3 * corner.index;
        const area = this.#areaAt(corner);
        if (!(loads[at + side] > FAINT * peakPressure * area)) continue;
        sums.area += area;
        sums.slippingArea += area * Math.min(1, Math.max(0, loads[at + 2] / (loads[at] + loads[at + 1])));
      }
      return sums;
    });
    return {
      force,
      normalForce,
      frictionForce,
      ...second.area < first.area ? second : first,
      peakPressure,
      penetration,
    };
  }
}
