// A beam that may yield, under large rotations.
//
// A turned beam bends in a smooth curve, but the plastic bend of a station at its end is a kink. Taken as smooth, a hinge
// would shorten the chord, and the axial force would have a false lever on it. So the curve runs between the kinks κ, and
// each end station feels the further moment m that the deformed shape gives it. With the energy Π of plastic_beam.ts, both
// make Π(modes(u, κ), held(u, κ) + m) + m · κ stationary. Newton's method finds them, and they are then condensed.
//
// Where the whole beam flows without hardening, the place of the flow is undecided, and the method fails. The kinks and
// their moments then stay as they were, so that the bend of that increment counts as smooth. What the moments have missed
// is remembered, so that the state stays one of rest.
import type { Jet } from "../../base/jet.ts";
import { product, solveDense, transposed, zeros } from "../../linalg/dense.ts";
import type { ElementHistory } from "../../materials/history.ts";
import type { ElementState } from "../formulation.ts";
import type { Beam } from "./beam.ts";
import { VARIABLES } from "./deformation.ts";
import { fibreSectionOf, SECTION } from "./fibre_section.ts";
import { addSectionStrain, BeamModes, MODE_COUNT } from "./modes.ts";
import { BEAM_HISTORY, historyOfStation, MAX_STATIONS, PlasticBeam, stationsOf } from "./plastic_beam.ts";
import { LOADED_AXES, NO_SPAN, SPAN } from "./span.ts";
import { fillDerivatives, TurnedBeam } from "./turned_beam.ts";

/** Where the moment on each kink lies among the forces of the stations. */
const KINKED = [2, 3, 4 * MAX_STATIONS - 2, 4 * MAX_STATIONS - 1];
/** The last change of a kink in radians, and that at which a change that has stopped shrinking is rounding. */
const TOLERANCE = 1e-12;
const STALLED_TOLERANCE = 1e-9;
/** After a smaller change than this, the sections start from their last balance. */
const NEAR = 1e-3;
const MAX_ITERATIONS = 10;

/** The modes of a beam, and the forces of its stations under its loads, as functions of its motion and its kinks. */
export class KinkedShape {
  readonly turned: TurnedBeam;
  readonly modes: Jet[];
  /** N, T, My and Mz of each station. It is empty without loads, which keep their direction as the beam turns. */
  readonly held: Jet[] = [];

  constructor(beam: Beam, values: ArrayLike<number>, span: Float64Array, kinks?: number[]) {
    this.turned = new TurnedBeam(beam, values, kinks);
    this.modes = this.turned.modes().map((mode, k) => mode.scaled(1, -span[SPAN.freeModes + k]));
    if (span.every((value, at) => at < SPAN.held || value === 0)) return;
    const axes = this.turned.middleAxes();
    for (let at = SPAN.held, i = 0; at < SPAN.size; at += 3, i++) {
      const [x, y, z] = axes[LOADED_AXES[i % 4]];
      this.held.push(x.scaled(span[at]).plus(y, span[at + 1]).plus(z, span[at + 2]));
    }
  }

  /** The jet whose derivatives are the internal forces, and the geometric stiffness, under some forces of the modes. */
  work(forces: number[], history?: Float64Array): Jet {
    const { section, length } = this.turned.beam;
    const ofModes = this.modes.reduce((sum, mode, k) => sum.plus(mode, forces[k]), this.modes[0].scaled(0));
    if (!history) return ofModes;
    return this.held.reduce((sum, force, i) => {
      const strain = history[historyOfStation(fibreSectionOf(section), i >> 2) + SECTION.plastic + i % 4];
      return sum.plus(force, -stationsOf(section)[i >> 2][1] * length * strain);
    }, ofModes);
  }
}

/** It returns false if the state is impossible, or the sections find no balance. */
export function fillKinkedResponse(
  force: Float64Array,
  tangent: Float64Array | undefined,
  beam: Beam,
  { values, history, span = NO_SPAN }: ElementState,
): boolean {
  const plastic = new PlasticBeam(new BeamModes(beam));
  const { accepted, trial } = history!;
  const count = beam.section.isTruss ? 0 : KINKED.length;
  const [kinks, moments] = [BEAM_HISTORY.kinks, BEAM_HISTORY.moments].map((
    at,
  ) => [...accepted.subarray(at, at + count)]);
  let shape = new KinkedShape(beam, values, span, kinks);
  let unchanged: { derivatives: Derivatives; history: Float64Array } | undefined;
  for (let iteration = 0, lastSize = Infinity; iteration < MAX_ITERATIONS; iteration++) {
    const held = zeros(4 * MAX_STATIONS).map((_, i) => shape.held[i]?.value ?? 0);
    moments.forEach((moment, k) => held[KINKED[k]] += moment);
    if (
      !shape.turned.isPossible ||
      !plastic.respond(shape.modes.map(({ value }) => value), history!, held, lastSize < NEAR)
    ) break;
    const derivatives = linearised(shape, plastic, history!, kinks, moments);
    const { step, ...byMotion } = condensed(derivatives, 2 * count);
    const angles = step.map((change, k) => k < count ? change : change * plastic.modes.flexibilities[2 + k % 2]);
    const size = Math.max(0, ...angles.map(Math.abs));
    if (size <= (size > lastSize / 2 ? STALLED_TOLERANCE : TOLERANCE)) {
      trial.set([...kinks, ...moments], BEAM_HISTORY.kinks);
      fillDerivatives(force, tangent, byMotion);
      return true;
    }
    unchanged ??= { derivatives, history: trial.slice() };
    if (iteration > 1 && !(size < lastSize) || size > NEAR && plastic.isUndecided) break;
    moments.forEach((_, k) => moments[k] += step[count + k]);
    if (kinks.some((_, k) => Math.abs(step[k]) > TOLERANCE)) {
      kinks.forEach((_, k) => kinks[k] += step[k]);
      shape = new KinkedShape(beam, values, span, kinks);
    }
    lastSize = size;
  }
  if (!unchanged) return false;
  trial.set(unchanged.history);
  for (let k = 0; k < count; k++) trial[BEAM_HISTORY.missed + k] += unchanged.derivatives.gradient[VARIABLES.count + k];
  fillDerivatives(force, tangent, condensed(unchanged.derivatives, 0));
  return true;
}

/** The derivatives of the stationary function by the motion, the kinks and their moments, in that order. */
interface Derivatives {
  readonly gradient: number[];
  readonly hessian: Float64Array;
}

function linearised(
  shape: KinkedShape,
  plastic: PlasticBeam,
  { accepted, trial }: ElementHistory,
  kinks: number[],
  moments: number[],
): Derivatives {
  const firstMoment = VARIABLES.count + kinks.length;
  const n = firstMoment + kinks.length;
  const padded = (jet?: Jet): number[] => zeros(n).map((_, i) => jet?.gradient[i] ?? 0);
  const work = shape.work(plastic.forces, trial);
  const gradient = padded(work);
  const hessian = new Float64Array(n * n);
  const add = (part: ArrayLike<number>, factor: number): void =>
    hessian.forEach((_, at) => hessian[at] += factor * part[at]);
  for (let i = 0; i < firstMoment; i++) {
    for (let j = 0; j < firstMoment; j++) hessian[n * i + j] = work.secondDerivative(i, j);
  }
  const ofHeld = Array.from({ length: 4 * MAX_STATIONS }, (_, i) => padded(shape.held[i]));
  kinks.forEach((kink, k) => {
    const { at, length } = plastic.stations[KINKED[k] >> 2];
    const strain = at + SECTION.plastic + KINKED[k] % 4;
    gradient[VARIABLES.count + k] += moments[k] - accepted[BEAM_HISTORY.missed + k];
    gradient[firstMoment + k] = kink - accepted[BEAM_HISTORY.kinks + k] - length * (trial[strain] - accepted[strain]);
    hessian[n * (VARIABLES.count + k) + firstMoment + k] = hessian[n * (firstMoment + k) + VARIABLES.count + k] = 1;
    ofHeld[KINKED[k]][firstMoment + k] = 1;
  });
  // A change of the held forces makes plastic strain, which does work and is taken from the modes.
  const rows = shape.modes.flatMap(padded);
  plastic.stations.forEach(({ x, length }, k) => {
    const flexibility = zeros(16).map((_, at) => length * plastic.plasticFlexibility(k, at >> 2, at % 4));
    if (flexibility.every((entry) => entry === 0)) return;
    const forces = ofHeld.slice(4 * k, 4 * k + 4).flat();
    const strains = product(flexibility, forces, 4);
    add(product(transposed(forces, n), strains, 4), -1);
    for (let i = 0; i < n; i++) {
      const taken = zeros(MODE_COUNT);
      for (let c = 0; c < 4; c++) addSectionStrain(taken, x, c, strains[n * c + i]);
      taken.forEach((value, mode) => rows[n * mode + i] -= value);
    }
  });
  add(product(transposed(rows, n), plastic.tangentTimes(rows), MODE_COUNT), 1);
  return { gradient, hessian };
}

/** The derivatives by the motion alone, after Newton's `step` of `count` other variables. */
function condensed(
  { gradient, hessian }: Derivatives,
  count: number,
): Pick<Jet, "gradient" | "secondDerivative"> & { step: number[] } {
  const n = gradient.length;
  const kept = VARIABLES.count;
  const others = Array.from({ length: count }, (_, k) => kept + k);
  const solved = Float64Array.from(others.flatMap((i) => [...hessian.subarray(n * i, n * i + kept), gradient[i]]));
  solveDense(
    solved,
    Float64Array.from(others.flatMap((i) => others.map((j) => hessian[n * i + j]))),
    others.length,
    kept + 1,
  );
  const lost = (i: number, column: number): number =>
    others.reduce((sum, j, k) => sum + hessian[n * j + i] * solved[(kept + 1) * k + column], 0);
  return {
    gradient: gradient.slice(0, kept).map((value, i) => value - lost(i, kept)),
    secondDerivative: (i, j) => hessian[n * Math.min(i, j) + Math.max(i, j)] - lost(Math.min(i, j), Math.max(i, j)),
    step: others.map((_, k) => -solved[(kept + 1) * k + kept]),
  };
}
