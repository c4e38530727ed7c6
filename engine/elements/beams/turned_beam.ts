// A beam2 under large displacements and rotations, with small strains. Its forces and its tangent are the derivatives of
// an energy. Those by a rotation are taken along a further spin of the node about fixed axes, so moments are true ones.
import { type Jet, JetVector } from "../../base/jet.ts";
import { compose, type Quaternion, quaternionOf, rotate, rotationOf, withWholeTurns } from "../../base/rotation.ts";
import { add, addAt, addScaled, AXES, cross, dot, norm, scale, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import { type Beam, type LineLoad, LOAD_RULE_DEGREE } from "./beam.ts";
import { Deformation, VARIABLES } from "./deformation.ts";
import { zeros } from "../../linalg/dense.ts";
import { addSectionStrain, BeamModes, MODE_COUNT } from "./modes.ts";
import { turnedLoad } from "./span.ts";
import { BEAM_SIZE, pointsAlong } from "./timoshenko.ts";

/** For each of the beam's four blocks of unknowns, the first variable that it moves, and in which sense. */
const BLOCKS = [[VARIABLES.chord, -1], [VARIABLES.spins[0], 1], [VARIABLES.chord, 1], [VARIABLES.spins[1], 1]];

/** The integrals of a line load that its work needs, in the axes of the beam at rest. x runs from 0 to 1 along it. */
export interface LoadIntegrals {
  /** ∫ w, ∫ w x, ∫ w x (1 − x) and ∫ w x (1 − x) (1 − 2x). */
  readonly total: Vec3;
  readonly onSecond: Vec3;
  readonly onArc: Vec3;
  readonly onWave: Vec3;
}

/** The force of a load up to a distance along its beam, as forces at single places. */
function partsOf(load: LineLoad, upTo: number, isWhole = false): [number, Vec3, number][] {
  const points = load.points?.filter(({ s }) => isWhole || s < upTo) ?? [];
  return [
    ...pointsAlong(upTo, LOAD_RULE_DEGREE).map((
      [s, weight],
    ): [number, Vec3, number] => [s, vec3At(load(s), 0), weight]),
    ...points.map(({ s, load }): [number, Vec3, number] => [s, vec3At(load, 0), 1]),
  ];
}

export function integrateLoad({ length }: Beam, load: LineLoad): LoadIntegrals {
  const sums = new Float64Array(12);
  for (const [s, force, weight] of partsOf(load, length, true)) {
    const x = s / length;
    [1, x, x * (1 - x), x * (1 - x) * (1 - 2 * x)].forEach((shape, k) => addAt(sums, k, force, weight * shape));
  }
  return { total: vec3At(sums, 0), onSecond: vec3At(sums, 1), onArc: vec3At(sums, 2), onWave: vec3At(sums, 3) };
}

export class TurnedBeam {
  readonly #deformation: Deformation;
  /** Those of the `Deformation`, once any released end has turned to where it carries no moment. */
  readonly #bend: JetVector;
  readonly #lean: JetVector;
  readonly #stretch: Jet;
  /** The mean rotation that the bending into an S gives the sections. It is the part of the lean that is not shear. */
  readonly #wave: JetVector;

  /** `values` holds the displacement and the rotation vector of each node, in global axes. With `kinks`, as in `Deformation`, this is the part of the beam between them. */
  constructor(readonly beam: Beam, private readonly values: ArrayLike<number>, kinks?: readonly number[]) {
    this.#deformation = new Deformation(beam, values, kinks);
    const { bend, lean, stretch } = beam.released === 0 ? this.#deformation : relaxed(this.#deformation);
    this.#bend = bend;
    this.#lean = lean;
    this.#stretch = stretch;
    const [shareInY, shareInZ] = beam.local.planes.map((plane) => 1 / (1 + beam.local.shearRatio(plane)));
    this.#wave = new JetVector(lean.x, lean.z.scaled(-shareInZ), lean.y.scaled(shareInY));
  }

  get isPossible(): boolean {
    return this.#deformation.isPossible;
  }

  /** The strain of the beam's axis. The S is longer than its chord by half the variance of its slope. */
  axialStrain(): Jet {
    return this.#stretch.plus(this.#wave.dot(this.#wave), 1 / 10);
  }

  /** See modes.ts. The kinks add to them as they would under small motions. */
  modes(): Jet[] {
    const { x, y, z } = this.#curvature();
    const modes = [this.axialStrain().scaled(this.beam.length), x, y, z, this.#lean.y, this.#lean.z];
    this.#deformation.kinks.forEach((kink, k) => {
      const shares = zeros(MODE_COUNT);
      addSectionStrain(shares, k >> 1, 2 + k % 2, 1);
      shares.forEach((share, mode) => modes[mode] = share === 0 ? modes[mode] : modes[mode].plus(kink, share));
    });
    return modes;
  }

  /** Rotations about different axes do not commute, so the S turns a share of the bend into twist. */
  #curvature(): JetVector {
    return this.#bend.plus(this.#wave.cross(this.#bend), -1);
  }

  /** For each of the middle section's axes, its components along the axes at rest. */
  middleAxes(): Jet[][] {
    const seen = AXES.map((axis) => this.#deformation.seenFromMiddle(axis));
    return [seen.map(({ x }) => x), seen.map(({ y }) => y), seen.map(({ z }) => z)];
  }

  /** For a small motion this is the energy of the linear beam. */
  strainEnergy(): Jet {
    if (this.beam.released !== 0) return new BeamModes(this.beam).energyOf(this.modes());
    const { length: L, local } = this.beam;
    const lean = this.#lean;
    const [[, EA], [, GJ]] = local.rods;
    const [inY, inZ] = local.planes;
    const curvature = this.#curvature();
    const modes: [Jet, number][] = [
      [this.axialStrain(), EA * L],
      [curvature.x, GJ / L],
      [curvature.y, inZ.EI / L],
      [curvature.z, inY.EI / L],
      [lean.y, 12 * inY.EI / (L * (1 + local.shearRatio(inY)))],
      [lean.z, 12 * inZ.EI / (L * (1 + local.shearRatio(inZ)))],
    ];
    return modes.reduce((sum, [mode, stiffness]) => sum.plus(mode.times(mode), stiffness / 2), lean.x);
  }

  /** The strain energy that a line load adds between the nodes, as it does in a linear beam with held ends. */
  energyBetweenNodes(load: LineLoad): number {
    return this.beam.strainEnergy(new Float64Array(BEAM_SIZE), this.#inTurnedAxes(load));
  }

  /** How far a line load moves the middle of a linear beam with held ends across its axis. `motionAt` leaves that out. */
  sagBetweenNodes(load: LineLoad): number {
    const { motion } = this.beam.sections(new Float64Array(BEAM_SIZE), this.#inTurnedAxes(load))(this.beam.length / 2);
    return norm([0, motion[1], motion[2]]);
  }

  #inTurnedAxes(load: LineLoad): LineLoad {
    const axes = AXES.map((axis) => rotate(this.#middle, axis));
    return turnedLoad(load, (own) => [...axes.map((axis) => dot(axis, vec3At(own, 0))), 0, 0, 0]);
  }

  /** Fills the internal forces on the nodes, and their tangent if that is given. */
  fillResponse(force: Float64Array, tangent?: Float64Array): void {
    fillDerivatives(force, tangent, this.strainEnergy());
  }

  /** Fills the nodal forces of a line load that keeps its direction, and their tangent if that is given. */
  fillLoad(force: Float64Array, tangent: Float64Array | undefined, load: LoadIntegrals): void {
    const deformation = this.#deformation;
    const { relativeMotion } = deformation;
    const along = deformation.constant([this.beam.length, 0, 0]);
    // The work of the load on the shape that `#offsetAt` gives.
    const work = relativeMotion.dot(deformation.constant(load.onSecond))
      .plus(deformation.seenFromMiddle(load.onArc).dot(this.#bend.cross(along)), -1 / 2)
      .plus(deformation.seenFromMiddle(load.onWave).dot(this.#wave.cross(along)), -1);
    fillDerivatives(force, tangent, work);
    addAt(force, 0, this.beam.toGlobal(load.total));
  }

  /** The force and the moment on the first section, in the axes at rest. `work` has the internal forces as its derivatives. */
  firstForces(load?: LineLoad, work: Jet = this.strainEnergy()): Vec3[] {
    const { beam } = this;
    const internal = new Float64Array(BEAM_SIZE);
    const applied = new Float64Array(BEAM_SIZE);
    fillDerivatives(internal, undefined, work);
    if (load) this.fillLoad(applied, undefined, integrateLoad(beam, load));
    return [0, 1].map((k) => beam.toLocal(subtract(vec3At(applied, k), vec3At(internal, k))));
  }

  /**
   * Gives the six forces of any section in its own axes, from the balance of the deformed part before it. `departure` is a
   * further displacement of each section, in the middle one's axes.
   */
  sectionForces(
    load?: LineLoad,
    [endForce, endMoment]: Vec3[] = this.firstForces(load),
    departure?: (fraction: number) => Vec3,
  ): (fraction: number) => number[] {
    const { beam } = this;
    const offsetAt = (x: number): Vec3 =>
      departure ? add(this.#offsetAt(x), rotate(this.#middle, departure(x))) : this.#offsetAt(x);
    return (fraction) => {
      const here = offsetAt(fraction);
      let force = endForce;
      let moment = subtract(endMoment, cross(here, endForce));
      for (const [s, intensity, weight] of load ? partsOf(load, fraction * beam.length) : []) {
        const part = scale(intensity, weight);
        force = subtract(force, part);
        moment = subtract(moment, cross(subtract(offsetAt(s / beam.length), here), part));
      }
      const turn = this.#turnAt(fraction);
      const forces = [force, moment].flatMap((vector) => AXES.map((axis) => dot(rotate(turn, axis), vector)));
      return beam.section.isTruss ? forces.fill(0, 1) : forces;
    };
  }

  /** The displacement and the rotation vector of a section, in global axes. */
  motionAt(fraction: number): { displacement: Vec3; rotation: Vec3 } {
    const { beam, values } = this;
    const motion = addScaled(this.#bulgeAt(fraction), this.#deformation.relativeMotion.value, fraction);
    const rotation = beam.toGlobal(rotationOf(this.#turnAt(fraction)));
    return {
      displacement: add(vec3At(values, 0), beam.toGlobal(motion)),
      rotation: withWholeTurns(rotation, vec3At(values, fraction < 0.5 ? 1 : 3)),
    };
  }

  /** A section's own x, y and z, in global axes. */
  axesAt(fraction: number): [Vec3, Vec3, Vec3] {
    const turn = this.#turnAt(fraction);
    return AXES.map((axis) => this.beam.toGlobal(rotate(turn, axis))) as [Vec3, Vec3, Vec3];
  }

  get #middle(): Quaternion {
    const { scalar: { value: scalar }, vector: { value: vector } } = this.#deformation.middle;
    const size = Math.sqrt(scalar * scalar + dot(vector, vector));
    const middle = { scalar: scalar / size, vector: scale(vector, 1 / size) };
    if (this.beam.released === 0) return middle;
    // The mean of the ends has turned by as much as the releases have changed the lean.
    const [, y, z] = subtract(this.#lean.value, this.#deformation.lean.value);
    return compose(middle, quaternionOf([0, z, -y]));
  }

  #turnAt(x: number): Quaternion {
    const fromMiddle = addScaled(scale(this.#bend.value, x - 0.5), this.#wave.value, 6 * x * (1 - x));
    return compose(this.#middle, quaternionOf(fromMiddle));
  }

  /** Where a section lies from the first one. */
  #offsetAt(x: number): Vec3 {
    return addScaled(this.#bulgeAt(x), add([this.beam.length, 0, 0], this.#deformation.relativeMotion.value), x);
  }

  /** Where a section lies from its place on the chord. */
  #bulgeAt(x: number): Vec3 {
    const turn = addScaled(scale(this.#bend.value, 1 / 2), this.#wave.value, 1 - 2 * x);
    return rotate(this.#middle, cross(turn, [-this.beam.length * x * (1 - x), 0, 0]));
  }
}

/** The shape of a released beam, which is that of a linear one. An arc is longer than its chord by a 24th of its bend squared. */
function relaxed({ beam, bend, lean, stretch }: Deformation): Pick<Deformation, "bend" | "lean" | "stretch"> {
  const { stiffness, flexibilities } = new BeamModes(beam);
  const given = [bend.x, bend.y, bend.z, lean.y, lean.z];
  const [twist, aboutY, aboutZ, towardY, towardZ] = given.map((_, k) =>
    given.reduce(
      (sum, mode, j) => sum.plus(mode, flexibilities[k + 1] * stiffness[MODE_COUNT * (k + 1) + j + 1]),
      lean.x,
    )
  );
  const gained = aboutY.times(aboutY).plus(aboutZ.times(aboutZ))
    .plus(bend.y.times(bend.y).plus(bend.z.times(bend.z)), -1);
  return {
    bend: new JetVector(twist, aboutY, aboutZ),
    lean: new JetVector(lean.x, towardY, towardZ),
    stretch: stretch.plus(gained, 1 / 24),
  };
}

/** Spreads the derivatives of an energy over the beam's twelve unknowns. */
export function fillDerivatives(
  force: Float64Array | number[],
  tangent: Float64Array | undefined,
  energy: Pick<Jet, "gradient" | "secondDerivative">,
): void {
  for (let i = 0; i < BEAM_SIZE; i++) {
    const [row, rowSense] = BLOCKS[(i / 3) | 0];
    force[i] = rowSense * energy.gradient[row + i % 3];
    for (let j = 0; tangent && j < BEAM_SIZE; j++) {
      const [column, columnSense] = BLOCKS[(j / 3) | 0];
      tangent[BEAM_SIZE * i + j] = rowSense * columnSense * energy.secondDerivative(row + i % 3, column + j % 3);
    }
  }
}
