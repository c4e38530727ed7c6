// How a beam2 is deformed when its ends have moved and turned by any amount. Everything here is in the axes that the beam
// has at rest.
//
// The deformation has two parts. The rotation from one end to the other bends the beam into a helix, which is exact for
// any uniform curvature and twist. Where the chord leans away from that helix's, the beam is also bent into an S and
// sheared, in the shape that timoshenko.ts has for a uniform shear force. Both parts are measured from the middle
// section, so a rigid motion changes neither.
import { Jet, JetVector } from "../../base/jet.ts";
import { atan2, cos, sin } from "../../base/math.ts";
import { quaternionOf } from "../../base/rotation.ts";
import { add, dot, norm, normalize, scale, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Beam } from "./beam.ts";
import { type JetQuaternion, releasedEnds, withinKinks } from "./released_ends.ts";

/** The jets' variables, in global axes: the second node's motion less the first's, and a further spin of each node. Any kinks follow. */
export const VARIABLES = { count: 9, chord: 0, spins: [3, 6] } as const;

/** tan²(φ / 4) for φ = 120°. One element may not bend and twist by more than that. */
const MOST_BENT = 1 / 3;
/** Up to `MOST_BENT`, this many terms of the arctangent's series give its second derivative to the last bit. */
const SERIES_TERMS = 42;

export class Deformation {
  /** The second node's displacement less the first's. */
  readonly relativeMotion: JetVector;
  /** φ: the rotation from the first section to the second, in the middle section's axes. */
  readonly bend: JetVector;
  /** The angles by which the chord leans from the helix's, toward the middle section's y and z. Its x is zero. */
  readonly lean: JetVector;
  /** The strain of the helix that spans the chord. */
  readonly stretch: Jet;
  /** False where the beam is bent too far for one element, or has passed through itself. */
  readonly isPossible: boolean;
  /** The sum of the two ends' quaternions, which is the middle section's but for its length. */
  readonly middle: JetQuaternion;
  /** 2 over the square of that length. */
  readonly #middleScale: Jet;
  readonly kinks: Jet[];
  readonly #count: number;

  /** `values` holds the displacement and the rotation vector of each node, in global axes. `kinks` has the angles about y and z of a plastic hinge at each end. */
  constructor(readonly beam: Beam, values: ArrayLike<number>, kinks: readonly number[] = []) {
    this.#count = VARIABLES.count + kinks.length;
    this.kinks = kinks.map((angle, k) => Jet.linear(angle, Array(this.#count).fill(0).with(VARIABLES.count + k, 1)));
    const motion = beam.toLocal(subtract(vec3At(values, 2), vec3At(values, 0)));
    this.relativeMotion = this.#vector(motion, VARIABLES.chord);
    const [first, second] = closerPair(withinKinks(this.#endRotations(values), this.kinks));
    this.middle = { scalar: first.scalar.plus(second.scalar), vector: first.vector.plus(second.vector) };
    const halfCosine = first.scalar.times(second.scalar).plus(first.vector.dot(second.vector));
    this.#middleScale = halfCosine.scaled(1, 1).inverse();

    // b is the axis of the rotation from end to end, times tan(φ / 4).
    const b = second.vector.times(first.scalar).plus(first.vector.times(second.scalar), -1)
      .plus(first.vector.cross(second.vector), -1).times(this.#middleScale);
    const bb = b.dot(b);
    const remainder = arctangentRemainder(bb);
    const arctangentRatio = remainder.times(bb).scaled(1, 1);
    this.bend = b.times(arctangentRatio.scaled(4));

    // Across its axis a helix is shorter than its arc by sin(φ / 2) / (φ / 2). Undoing that straightens the chord.
    // The chord's excess over (1, 0, 0) is kept apart, so that small strains keep their digits.
    const along = this.constant([1, 0, 0]);
    const scaledMotion = this.constant([0, 0, 0]).plus(this.relativeMotion, 1 / beam.length);
    const turnedExcess = scaledMotion.plus(this.#changeSeenFromMiddle(along.plus(scaledMotion)));
    const unbending = b.cross(b.cross(along.plus(turnedExcess))).times(arctangentRatio.plus(remainder));
    const excess = turnedExcess.plus(unbending, -1);
    const squareExcess = excess.dot(excess).plus(excess.x, 2);
    const span = squareExcess.scaled(1, 1).squareRoot();
    this.stretch = squareExcess.times(span.scaled(1, 1).inverse());
    this.lean = new JetVector(along.y, excess.y, excess.z).times(span.inverse());
    this.isPossible = bb.value <= MOST_BENT && excess.x.value > -1;
  }

  constant(value: Vec3): JetVector {
    return this.#vector(value);
  }

  /** The components of a fixed vector in the middle section's axes. */
  seenFromMiddle(value: Vec3): JetVector {
    const vector = this.constant(value);
    return vector.plus(this.#changeSeenFromMiddle(vector));
  }

  /** Rᵀ v − v, for the rotation R of the middle section. */
  #changeSeenFromMiddle(v: JetVector): JetVector {
    const { scalar, vector } = this.middle;
    const once = vector.cross(v);
    return vector.cross(once).plus(once.times(scalar), -1).times(this.#middleScale);
  }

  /** A vector that grows with the three variables from `first` on, or else is constant. */
  #vector(value: Vec3, first?: number): JetVector {
    const [x, y, z] = this.beam.axes.map((axis, i) => {
      const gradient = Array(this.#count).fill(0);
      if (first !== undefined) gradient.splice(first, 3, ...axis);
      return Jet.linear(value[i], gradient);
    });
    return new JetVector(x, y, z);
  }

  #endRotations(values: ArrayLike<number>): JetQuaternion[] {
    const { length, released, section } = this.beam;
    const along: Vec3 = [length, 0, 0];
    if (section.isTruss) return Array(2).fill(this.#swingOnto(add(along, this.relativeMotion.value)));
    const nodes = [0, 1].map((end) => this.#nodeRotation(values, end));
    return released === 0 ? nodes : releasedEnds(nodes, this.constant(along).plus(this.relativeMotion), released);
  }

  /** A node's rotation, followed by its spin w. To second order that has the quaternion (1 − w·w / 8, w / 2). */
  #nodeRotation(values: ArrayLike<number>, end: number): JetQuaternion {
    const { scalar, vector: own } = quaternionOf(this.beam.toLocal(vec3At(values, 2 * end + 1)));
    const vector = this.constant(own);
    const spin = this.#vector([0, 0, 0], VARIABLES.spins[end]);
    const spinScalar = spin.dot(spin).scaled(-1 / 8, 1);
    return {
      scalar: spinScalar.scaled(scalar).plus(spin.dot(vector), -1 / 2),
      vector: vector.times(spinScalar).plus(spin, scalar / 2).plus(spin.cross(vector), 1 / 2),
    };
  }

  /** The shortest rotation of x onto a chord. It can be held constant, since a truss's stretch does not depend on it. */
  #swingOnto([x, y, z]: Vec3): JetQuaternion {
    const sideways = norm([0, y, z]);
    const half = atan2(sideways, x) / 2;
    const axis: Vec3 = sideways > 0 ? normalize([0, -z, y]) : [0, 0, 1];
    return { scalar: this.constant([cos(half), 0, 0]).x, vector: this.constant(scale(axis, sin(half))) };
  }
}

/** A quaternion and its negative are one rotation. The pair that is closer takes the shorter way between the ends. */
function closerPair([first, second]: JetQuaternion[]): JetQuaternion[] {
  const { scalar, vector } = second;
  if (!(first.scalar.value * scalar.value + dot(first.vector.value, vector.value) < 0)) return [first, second];
  return [first, { scalar: scalar.scaled(-1), vector: vector.plus(vector, -2) }];
}

/** (atan(√x) / √x − 1) / x, by its series −1/3 + x/5 − x²/7 + …, which has no trouble at x = 0. */
function arctangentRemainder(x: Jet): Jet {
  let value = 0;
  let slope = 0;
  let curvature = 0;
  for (let k = SERIES_TERMS; k >= 0; k--) {
    curvature = curvature * x.value + 2 * slope;
    slope = slope * x.value + value;
    value = value * x.value + (k % 2 === 0 ? -1 : 1) / (2 * k + 3);
  }
  return x.through(value, slope, curvature);
}
