// Follows, from one increment to the next, which sensors touch which faces.
import { norm, subtract, type Vec3 } from "../../../base/vec3.ts";
import { Crossings } from "./crossings.ts";
import { Foot, interpolated, type MovingSurface } from "./moving_surface.ts";
import { facing, MARGIN, type MayTouch, NearFaces, ON_FACE, reachOf } from "./search.ts";
import type { ContactFace, Sensor, SensorPlace } from "./surface.ts";
import { ENTRY, LEVERAGE, type Onset, PARALLEL, type SensorTouch } from "./touch.ts";
import { inner, zeros } from "./vectors.ts";

/** Between two searches the faces may approach by this share of the size of the smaller ones. */
const SKIN = 0.4;

/** An overlap under this share of the face's size is rounding. */
const ROUNDING = 1e-11;

/** A sensor keeps hold of a face, with no force, up to a gap of this share of the face's size. So its slip goes on while it chatters. */
const LINGER = 1e-3;

interface NearFace {
  readonly face: ContactFace;
  /** The last foot. */
  r: number;
  s: number;
  /** It cannot be touched until the travel has reached this. */
  wake: number;
}

const NONE: readonly SensorTouch[] = [];

const UNSTRETCHED = zeros();

export class Touches {
  searches = 0;
  readonly #crossings: Crossings;
  readonly #skin: number;
  readonly #widestShift: number;
  /** The places that have faces near them. */
  #watched: { readonly place: SensorPlace; readonly index: number; readonly near: NearFace[]; wake: number }[] = [];
  /** The last touches of each place. */
  readonly #held: (readonly SensorTouch[])[];
  /** The positions at the last search, and how far beyond the skin it looked. */
  readonly #searched: Float64Array;
  #allowance = -Infinity;
  /** A bound on how far any two nodes have moved relative to each other, summed over the increments. */
  #travel = 0;
  #deepest = 0;
  /** The mean overlap that gave a force in the last increment, beyond its onset. */
  #usual = 0;
  readonly #feet: Foot[] = [];
  #feetUsed = 0;

  constructor(
    readonly moving: MovingSurface,
    readonly pairing: MayTouch,
    readonly shifts: Float64Array,
    readonly onset: Onset,
  ) {
    const { faces, places } = moving.surface;
    const sizes = Float64Array.from(faces, ({ tile }) => tile.size).sort();
    this.#skin = SKIN * sizes[Math.floor(sizes.length / 10)];
    this.#widestShift = shifts.reduce((most, shift) => Math.max(most, Math.abs(shift)), 0);
    this.#held = places.map(() => NONE);
    this.#crossings = new Crossings(moving, pairing, shifts, onset);
    this.#searched = moving.x.slice();
  }

  /** The surface has moved at the velocities `v` for the time `elapsed`. */
  find(v: Float64Array, elapsed: number): SensorTouch[] {
    const { x, surface: { nodes } } = this.moving;
    const speed = spreadOf(nodes, v);
    this.#travel += speed * elapsed;
    const ahead = speed * this.onset.lead;
    // The faces that a sensor has just passed through, or lies deep in, must stay near it too.
    const needed = this.#deepest + speed * elapsed + ahead;
    if (!(spreadOf(nodes, x, this.#searched) + needed <= this.#skin + this.#allowance)) this.#search(needed);
    const all: SensorTouch[] = [];
    this.#feetUsed = 0;
    this.#deepest = 0;
    for (const watched of this.#watched) {
      if (watched.wake > this.#travel + ahead) continue;
      const { place, index, near } = watched;
      const touches = this.#held[index] = this.#touchesOf(place, near, this.#held[index], v, elapsed, ahead);
      watched.wake = Infinity;
      for (const { wake } of near) watched.wake = Math.min(watched.wake, wake);
      for (const touch of touches) all.push(touch);
    }
    let sum = 0;
    let weights = 0;
    for (const { overlap, waived, weight, sensor } of all) {
      sum += sensor.area * weight * Math.max(0, overlap - waived - this.onset.overlap);
      weights += sensor.area * weight;
    }
    this.#usual = weights > 0 ? sum / weights : 0;
    for (const touch of this.#crossings.find(v, elapsed, this.#travel, ahead)) all.push(touch);
    for (const { overlap } of all) this.#deepest = Math.max(this.#deepest, overlap);
    return all;
  }

  #search(allowance: number): void {
    const { moving } = this;
    const reach = this.#skin + allowance + this.#widestShift + Math.max(0, -this.onset.overlap);
    const search = new NearFaces(moving, this.pairing, () => reach);
    this.#watched = moving.surface.places.flatMap((place, index) => {
      const near = search.near(place).map((face) => {
        const [r, s] = face.tile.shape.centre;
        return { face, r, s, wake: 0 };
      });
      if (near.length === 0) this.#held[index] = NONE;
      return near.length > 0 ? [{ place, index, near, wake: 0 }] : [];
    });
    this.#crossings.search(reach);
    this.#searched.set(moving.x);
    this.#allowance = allowance;
    this.searches++;
  }

  #touchesOf(
    place: SensorPlace,
    near: NearFace[],
    held: readonly SensorTouch[],
    v: Float64Array,
    elapsed: number,
    ahead: number,
  ): readonly SensorTouch[] {
    const { moving } = this;
    const position = moving.positionOf(place);
    const tip = moving.tipOf(place);
    const found: SensorTouch[] = [];
    let over: ContactFace | undefined;
    for (let k = 0; k < near.length; k++) {
      const candidate = near[k];
      const { face } = candidate;
      if (candidate.wake > this.#travel + ahead || over && runsInto(over, face)) continue;
      const foot = this.#feet[this.#feetUsed] ??= new Foot();
      const isFound = moving.project(foot, face, position, candidate.r, candidate.s);
      candidate.r = isFound ? foot.r : face.tile.shape.centre[0];
      candidate.s = isFound ? foot.s : face.tile.shape.centre[1];
      const beside = ((isFound ? foot.outside : 0.5) - MARGIN) * face.width;
      const count = found.length;
      const slack = beside > 0 ? beside : this.#feel(found, place, foot, tip, held, v, elapsed);
      candidate.wake = this.#travel + slack / LEVERAGE;
      if (found.length === count) continue;
      this.#feetUsed++;
      if (foot.outside > 0 || over) continue;
      // It is tried first from now on, which spares its neighbours.
      over = face;
      near[k] = near[0];
      near[0] = candidate;
    }
    return found.length > 1
      ? found.filter((touch, k) => !found.some((other, l) => this.#displaces(other, touch, l < k)))
      : found;
  }

  /** Adds the touches of a place's sensors on one face. It returns how far they must move before there can be any. */
  #feel(
    found: SensorTouch[],
    place: SensorPlace,
    foot: Foot,
    tip: Vec3 | undefined,
    held: readonly SensorTouch[],
    v: Float64Array,
    elapsed: number,
  ): number {
    const { face, normal, height, outside, lift } = foot;
    const { depth, size } = face.tile;
    let slack = Infinity;
    for (const sensor of place.sensors) {
      if (!this.pairing(sensor, face)) continue;
      const own = this.moving.normalOf(sensor);
      const squareness = facing(normal, own, tip);
      const reach = reachOf(sensor, normal, own);
      const overlap = lift + reach - height - this.shifts[sensor.index] - ROUNDING * size;
      const last = heldLike(held, sensor, normal);
      const deepest = Math.max(0, last?.overlap ?? 0) + ENTRY * Math.min(sensor.depth, depth);
      const letGo = this.onset.overlap - (last ? LINGER * size : 0);
      const turn = -0.1 * squareness * Math.min(face.width, sensor.faces[0].width);
      slack = Math.min(slack, Math.max(0, turn, letGo - overlap, last ? 0 : overlap - deepest));
      if (!(squareness > 0)) continue;
      const velocity = subtract(
        interpolated(v, sensor.corners, sensor.N),
        interpolated(v, face.corners, foot.functions.N),
      );
      const rate = -inner(velocity, normal);
      const before = overlap - rate * elapsed;
      if (overlap + Math.max(0, rate) * this.onset.lead <= letGo || before > deepest) continue;
      if (!last) {
        // What has just come through a hollow crease may be beside both of its faces.
        const allowed = ON_FACE + (before <= 0 ? norm(velocity) * elapsed / face.width : 0);
        if (outside > allowed || isComingBack(held, face, normal)) continue;
      }
      const weight = squareness * Math.min(1, 2 - 2 * outside / MARGIN);
      const waived = Math.min(this.#waived(before, weight, last), Math.max(0, overlap - this.onset.overlap));
      found.push({
        sensor,
        foot,
        normal: [normal[0], normal[1], normal[2]],
        overlap,
        rate,
        velocity,
        arm: (height + reach - lift) / 2,
        weight,
        waived,
        body: face.body,
        stretch: last?.stretch ?? UNSTRETCHED,
      });
    }
    return slack;
  }

  /**
   * A sensor that comes in from the side is already deep, and its spring would bring energy with it. It may bring as much as
   * the others hold, and as they take away when they leave.
   */
  #waived(before: number, weight: number, last?: SensorTouch): number {
    const { waived = 0, weight: lastWeight = 0 } = last ?? {};
    if (weight <= lastWeight) return waived;
    const pressed = before - waived - this.onset.overlap;
    return waived + Math.max(0, pressed - Math.max(this.#usual, pressed * Math.sqrt(lastWeight / weight)));
  }

  /** Of the faces of one surface a sensor takes that which it is over, and of those round a ridge the nearest way out. */
  #displaces(other: SensorTouch, touch: SensorTouch, isEarlier: boolean): boolean {
    if (other === touch) return false;
    const isShallower = other.overlap < touch.overlap || other.overlap === touch.overlap && isEarlier;
    if (inner(other.normal, touch.normal) > PARALLEL) {
      if (other.sensor !== touch.sensor) return false;
      return other.foot.outside < touch.foot.outside || other.foot.outside === touch.foot.outside && isShallower;
    }
    if (other.body !== touch.body || !isShallower || other.foot.outside > ON_FACE) return false;
    const between = subtract(this.moving.centreOf(other.foot.face), this.moving.centreOf(touch.foot.face));
    return inner(between, touch.normal) < 0 && inner(between, other.normal) > 0;
  }
}

function runsInto(face: ContactFace, other: ContactFace): boolean {
  for (const corner of face.corners) if (other.corners.includes(corner)) return true;
  return false;
}

function heldLike(held: readonly SensorTouch[], sensor: Sensor, normal: Vec3): SensorTouch | undefined {
  for (const touch of held) if (touch.sensor === sensor && inner(touch.normal, normal) > PARALLEL) return touch;
  return undefined;
}

/** Whether a place is being drawn back through a thin body, whose far side must let it pass. */
function isComingBack(held: readonly SensorTouch[], { body, tile }: ContactFace, normal: Vec3): boolean {
  return held.some((touch) =>
    touch.body === body && touch.overlap > tile.depth / 2 && inner(touch.normal, normal) < -PARALLEL
  );
}

/** A bound on the difference between any two nodes of a vector, less another if that is given. */
function spreadOf(nodes: Int32Array, vector: Float64Array, less?: Float64Array): number {
  let squared = 0;
  for (let i = 0; i < 3; i++) {
    let low = Infinity;
    let high = -Infinity;
    for (let k = 0; k < nodes.length; k++) {
      const at = 3 * nodes[k] + i;
      const value = less ? vector[at] - less[at] : vector[at];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    squared += (high - low) * (high - low);
  }
  return Math.sqrt(squared);
}
