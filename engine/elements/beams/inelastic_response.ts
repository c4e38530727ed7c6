// The nodal forces and the tangent of a beam that may yield, or is heated.
//
// The loads along a beam reach its nodes as they do in an elastic one, and are no part of this. They do further work on the
// plastic strains, through the section forces that they give while the nodes are held.
import type { Jet } from "../../base/jet.ts";
import { matrixTimes, timesMatrix, zeros } from "../../linalg/dense.ts";
import { mirrorUpper } from "../elasticity.ts";
import type { ElementState } from "../formulation.ts";
import type { Beam } from "./beam.ts";
import { fibreSectionOf, SECTION } from "./fibre_section.ts";
import { addSectionStrain, BeamModes, MODE_COUNT } from "./modes.ts";
import { historyOfStation, PlasticBeam, stationsOf } from "./plastic_beam.ts";
import { heldAtRest, LOADED_AXES, SPAN } from "./span.ts";
import { BEAM_SIZE } from "./timoshenko.ts";
import { fillDerivatives, type TurnedBeam } from "./turned_beam.ts";

const NO_SPAN = new Float64Array(SPAN.size);

/** The forces of the modes and their tangent. It is undefined if the beam cannot carry its own loads. */
function respond(
  modes: BeamModes,
  deformation: number[],
  held: number[] | undefined,
  { history, span = NO_SPAN }: ElementState,
): { forces: number[]; tangent: number[]; plastic?: PlasticBeam } | undefined {
  const strained = deformation.map((value, mode) => value - span[SPAN.freeModes + mode]);
  if (!history) return { forces: matrixTimes(modes.stiffness, strained), tangent: modes.stiffness };
  const plastic = new PlasticBeam(modes);
  if (!plastic.respond(strained, history, held)) return undefined;
  return { forces: plastic.forces, tangent: plastic.tangent, plastic };
}

export function fillSmallResponse(
  force: Float64Array,
  tangent: Float64Array | undefined,
  beam: Beam,
  state: ElementState,
): boolean {
  const modes = new BeamModes(beam);
  const rows = modes.linearMatrix();
  const answer = respond(modes, matrixTimes(rows, state.values), state.span && heldAtRest(state.span), state);
  if (!answer) return false;
  force.set(timesMatrix(answer.forces, rows));
  if (tangent) addCongruent(tangent.fill(0, 0, BEAM_SIZE * BEAM_SIZE), answer.tangent, rows);
  return true;
}

export function fillTurnedResponse(
  force: Float64Array,
  tangent: Float64Array | undefined,
  turned: TurnedBeam,
  state: ElementState,
): boolean {
  const deformation = turned.modes();
  const held = state.history && heldForces(turned, state.span);
  const answer = respond(new BeamModes(turned.beam), deformation.map(valueOf), held?.map(valueOf), state);
  if (!answer) return false;
  fillDerivatives(force, tangent, internalWork(turned, answer.forces, state.span, state.history?.trial));
  if (!tangent) return true;
  const rows = deformation.flatMap(gradientOf);
  if (held) addTurningOfLoads(tangent, rows, answer.plastic!, held);
  addCongruent(tangent, answer.tangent, rows);
  return true;
}

/** The jet whose derivatives are the nodal forces, and the geometric stiffness, under some forces of the modes. */
export function internalWork(turned: TurnedBeam, forces: number[], span?: Float64Array, history?: Float64Array): Jet {
  const { section, length } = turned.beam;
  const modes = turned.modes();
  let work = modes.reduce((sum, mode, k) => sum.plus(mode, forces[k]), modes[0].scaled(0));
  const held = history && heldForces(turned, span);
  if (!held) return work;
  stationsOf(section).forEach(([, weight], k) => {
    const at = historyOfStation(fibreSectionOf(section), k) + SECTION.plastic;
    for (let c = 0; c < 4; c++) work = work.plus(held[4 * k + c], -weight * length * history[at + c]);
  });
  return work;
}

/** N, T, My and Mz of each station under the loads, which keep their direction as the beam turns. It is undefined without any. */
function heldForces(turned: TurnedBeam, span: Float64Array = NO_SPAN): Jet[] | undefined {
  if (span.every((value, at) => at < SPAN.held || value === 0)) return undefined;
  const { section } = turned.beam;
  const axes = turned.middleAxes();
  return Array.from({ length: 4 * stationsOf(section).length }, (_, i) => {
    const [x, y, z] = axes[LOADED_AXES[i % 4]];
    const at = SPAN.held + 3 * i;
    return x.scaled(span[at]).plus(y, span[at + 1]).plus(z, span[at + 2]);
  });
}

/** A turn changes the held forces, and so the plastic strains. Those are taken from the modes' `rows`, and do work. */
function addTurningOfLoads(tangent: Float64Array, rows: number[], plastic: PlasticBeam, held: Jet[]): void {
  plastic.stations.forEach(({ x, length }, k) => {
    const ofHeld = held.slice(4 * k, 4 * k + 4).flatMap(gradientOf);
    const flexibility = zeros(16).map((_, at) => -length * plastic.plasticFlexibility(k, at >> 2, at % 4));
    addCongruent(tangent, flexibility, ofHeld);
    for (let c = 0; c < 4; c++) {
      const shares = zeros(MODE_COUNT);
      addSectionStrain(shares, x, c, 1);
      timesMatrix(flexibility.slice(4 * c, 4 * c + 4), ofHeld).forEach((strain, i) => {
        shares.forEach((share, mode) => rows[BEAM_SIZE * mode + i] += share * strain);
      });
    }
  });
}

function valueOf({ value }: Jet): number {
  return value;
}

function gradientOf(jet: Jet): number[] {
  const gradient = zeros(BEAM_SIZE);
  fillDerivatives(gradient, undefined, jet);
  return gradient;
}

/** Adds Bᵀ K B to a symmetric matrix, for a B of twelve columns. */
function addCongruent(out: Float64Array, K: number[], B: number[]): void {
  const count = B.length / BEAM_SIZE;
  for (let a = 0; a < count; a++) {
    const row = timesMatrix(K.slice(count * a, count * (a + 1)), B);
    for (let i = 0; i < BEAM_SIZE; i++) {
      for (let j = i; j < BEAM_SIZE; j++) out[BEAM_SIZE * i + j] += B[BEAM_SIZE * a + i] * row[j];
    }
  }
  mirrorUpper(out, BEAM_SIZE);
}
