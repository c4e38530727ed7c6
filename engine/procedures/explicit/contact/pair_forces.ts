// The forces of one contact: a spring and a damper along the normal at each touch, and Coulomb's friction across it.
import { add, addScaled, cross, norm, scale, type Vec3 } from "../../../base/vec3.ts";
import type { ContactPair } from "../../../model/contact.ts";
import type { ExplicitStep } from "../../../model/explicit_step.ts";
import type { Inertia } from "../inertia.ts";
import type { Motion } from "../lumped_model.ts";
import { Levers } from "./levers.ts";
import { MovingSurface } from "./moving_surface.ts";
import type { NodeForces } from "./node_forces.ts";
import { isOneWay, pairingOf } from "./pairing.ts";
import { type PenaltyLaw, penaltyOf } from "./penalty.ts";
import { Pressures } from "./pressures.ts";
import type { MayTouch } from "./search.ts";
import { startingShifts } from "./start.ts";
import { ON, SensedSurface, type SurfaceCorner, TO } from "./surface.ts";
import type { SensorTouch } from "./touch.ts";
import { Touches } from "./touches.ts";
import { addTo, inner } from "./vectors.ts";

export class PairForces {
  readonly moving: MovingSurface;
  readonly pairing: MayTouch;
  readonly penalty: PenaltyLaw;
  readonly touches: Touches;
  readonly pressures: Pressures;
  readonly shifts: Float64Array;
  /** How far each sensor has slid while it touched. */
  readonly slips: Float64Array;
  /** What the springs of sticking hold. */
  stuckEnergy = 0;
  /** The greatest overlap so far, as a share of the lesser depth of the two sides. */
  deepest = { share: 0, overlap: 0, time: 0, node: 0 };
  readonly #levers: Levers;

  /** A hard contact is given the `frequency`. */
  constructor(
    readonly pair: ContactPair,
    { dofs: { model }, masses }: Inertia,
    step: ExplicitStep,
    frequency: number,
    warn: (message: string) => void,
  ) {
    const surface = new SensedSurface(model.mesh, pair);
    const moving = this.moving = new MovingSurface(surface);
    this.pairing = pairingOf(model, step, pair);
    this.shifts = startingShifts(moving, this.pairing, pair, step, warn);
    this.penalty = penaltyOf(surface, pair, masses, frequency);
    this.touches = new Touches(moving, this.pairing, this.shifts, this.penalty.onset);
    this.pressures = new Pressures(moving, step.kinematics === "finite");
    this.slips = new Float64Array(surface.sensors.length);
    this.#levers = new Levers(moving);
  }

  /** Adds the forces at the motion that the last increment, of the length `elapsed`, has led to. */
  update(forces: NodeForces, { u, v }: Motion, time: number, elapsed: number): void {
    this.moving.moveTo(u);
    this.pressures.clear();
    this.stuckEnergy = 0;
    for (const touch of this.touches.find(v, elapsed)) {
      const { sensor, overlap, foot } = touch;
      const share = overlap / Math.min(sensor.depth, foot.face.tile.depth);
      if (share > this.deepest.share) this.deepest = { share, overlap, time, node: sensor.corners[0].node };
      this.#press(forces, touch, v, elapsed);
    }
    this.#levers.release(forces);
  }

  /** Where both sides feel each other, each takes a share of the pressure, and the finer one the larger share. */
  #areaOf({ sensor, foot: { face, functions }, weight, isCrossing }: SensorTouch): number {
    if (isCrossing || isOneWay(this.pair) && (sensor.sides & face.sides) !== (ON | TO)) return weight * sensor.area;
    const other = spacingAt(face.corners, functions.positive);
    return weight * sensor.area * other / (other + spacingAt(sensor.corners, sensor.positive));
  }

  #press(forces: NodeForces, touch: SensorTouch, v: Float64Array, elapsed: number): void {
    const { sensor, normal, foot: { face, functions: { N, positive }, height }, arm } = touch;
    const { friction, stickStiffness } = this.pair;
    const area = this.#areaOf(touch);
    const stiffness = this.penalty.stiffness(sensor, face);
    const pressure = this.penalty.pressure(touch, stiffness);
    const force = scale(normal, pressure * area);
    let traction: Vec3 | undefined;
    let gains = sumOfSizes(sensor.N, sensor.N.length) + sumOfSizes(N, face.corners.length);
    let bound = area * stiffness * gains;
    if (friction === 0) {
      if (!touch.isCrossing) {
        this.slips[sensor.index] += elapsed * norm(addScaled(touch.velocity, normal, touch.rate));
      }
      this.pressures.add(touch, force, pressure * area, 0, true);
    } else {
      const own = this.#levers.spinAt(sensor.corners, sensor.positive, v);
      const other = this.#levers.spinAt(face.corners, positive, v);
      const turning = cross(normal, addScaled(scale(own.spin, arm), other.spin, height - arm));
      const velocity = add(addScaled(touch.velocity, normal, touch.rate), turning);
      const sticking = stickStiffness ?? stiffness;
      const { shear, slip } = rub(touch, velocity, elapsed, this.penalty.onset.lead, friction * pressure / sticking);
      traction = scale(shear, -sticking * area);
      addTo(force, traction, 1);
      if (!touch.isCrossing) this.slips[sensor.index] += slip;
      this.stuckEnergy += sticking * area * inner(touch.stretch, touch.stretch) / 2;
      this.pressures.add(touch, force, pressure * area, norm(traction), slip > 0);
      gains += Math.abs(arm) * own.gain + Math.abs(height - arm) * other.gain;
      bound = area * Math.max(stiffness, sticking) * gains;
      const couple = cross(traction, normal);
      this.#levers.add(sensor.corners, sensor.positive, scale(couple, arm), bound * Math.abs(arm));
      this.#levers.add(face.corners, positive, scale(couple, height - arm), bound * Math.abs(height - arm));
    }
    forces.spread(sensor.corners, sensor.N, 1, force, traction, bound);
    forces.spread(face.corners, N, -1, force, traction, bound);
  }
}

/**
 * Stretches a touch's spring by the sliding of one increment, and lets it slip beyond the stretch `limit`. `shear` is the
 * stretch with its damping, which is no longer than that either.
 */
function rub(
  touch: SensorTouch,
  velocity: Vec3,
  elapsed: number,
  lead: number,
  limit: number,
): { shear: Vec3; slip: number } {
  const { stretch, normal } = touch;
  const trial = addScaled(addScaled(stretch, normal, -inner(stretch, normal)), velocity, elapsed);
  touch.stretch = shortened(trial, limit);
  return { shear: shortened(addScaled(touch.stretch, velocity, lead), limit), slip: Math.max(0, norm(trial) - limit) };
}

function shortened(vector: Vec3, limit: number): Vec3 {
  const length = norm(vector);
  return length > limit ? scale(vector, limit / length) : vector;
}

function spacingAt(corners: readonly SurfaceCorner[], weights: ArrayLike<number>): number {
  let sum = 0;
  for (let a = 0; a < corners.length; a++) sum += Math.max(0, weights[a]) * corners[a].spacing;
  return sum;
}

function sumOfSizes(values: ArrayLike<number>, count: number): number {
  let sum = 0;
  for (let a = 0; a < count; a++) sum += Math.abs(values[a]);
  return sum;
}
