// What the history of a beam that has yielded tells of its fibres and its shape.
import { square } from "../../base/math.ts";
import { zeros } from "../../linalg/dense.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import type { Beam, LineLoad } from "./beam.ts";
import type { EndRule } from "./fibre_layout.ts";
import { FIBRE, type FibreSection, fibreSectionOf, SECTION } from "./fibre_section.ts";
import { FIBRE_FORCES } from "./modes.ts";
import { BEAM_HISTORY, historyOfStation, plasticModesOf, stationsOf } from "./plastic_beam.ts";
import type { Fibre } from "./section_stress.ts";

/** The beam of a history, if any of its fibres has yielded. */
export function yieldedBeamOf(beam: Beam, history?: Float64Array): YieldedBeam | undefined {
  if (!history) return undefined;
  const yielded = new YieldedBeam(beam, history);
  return yielded.stations.some((_, k) => yielded.hasYieldedAt(k)) ? yielded : undefined;
}

export class YieldedBeam {
  readonly stations: EndRule;
  readonly #section: FibreSection;

  constructor(readonly beam: Beam, readonly history: Float64Array) {
    this.stations = stationsOf(beam.section);
    this.#section = fibreSectionOf(beam.section);
  }

  hasYieldedAt(station: number): boolean {
    return this.#at(station, SECTION.hasYielded) !== 0;
  }

  #at(station: number, offset: number): number {
    return this.history[historyOfStation(this.#section, station) + offset];
  }

  plasticModes(): number[] {
    return plasticModesOf(this.beam.section, this.beam.length, this.history);
  }

  /** As in `Deformation`. A truss has none. */
  kinks(): number[] {
    return this.beam.section.isTruss ? [] : [...this.history.subarray(BEAM_HISTORY.kinks, BEAM_HISTORY.moments)];
  }

  /** The elastic energy of the stress that is in balance by itself in each section. */
  lockedEnergy(): number {
    return this.stations.reduce((sum, [, weight], k) => sum + weight * this.#at(k, SECTION.lockedEnergy), 0) *
      this.beam.length;
  }

  /** N, T, My and Mz, as the fibres of a station add up to them. */
  forcesAt(station: number): number[] {
    return Array.from(
      this.#section.rigidities,
      (rigidity, c) => rigidity * (this.#at(station, SECTION.strain + c) - this.#at(station, SECTION.plastic + c)),
    );
  }

  /** A load under which an elastic beam has the forces and the shape of this one. Its free strain gains the plastic strain. It lacks the `kinks` that are given. */
  asLoad(load?: LineLoad, kinks: readonly number[] = []): LineLoad {
    const freeStrain = (s: number): number[] => {
      const strain = load?.freeStrain?.(s) ?? zeros(6);
      // The stations integrate this polynomial exactly.
      this.stations.forEach(([own, weight], k) => {
        const share = this.stations
          .reduce((value, [other], j) => j === k ? value : value * (s / this.beam.length - other) / (own - other), 1);
        FIBRE_FORCES.forEach((dof, c) => {
          const kink = c >= 2 && Number.isInteger(own) ? kinks[2 * own + c - 2] ?? 0 : 0;
          strain[dof] += share * (this.#at(k, SECTION.plastic + c) - kink / (weight * this.beam.length));
        });
      });
      return strain;
    };
    return Object.assign((s: number) => load?.(s) ?? zeros(6), { freeStrain, points: load?.points });
  }

  /** The stations on both sides of a place, with their shares of it. */
  neighboursOf(fraction: number): [number, number][] {
    const { stations } = this;
    if (stations.length === 1) return [[0, 1]];
    const before = Math.max(0, Math.min(stations.length - 2, stations.findLastIndex(([x]) => x <= fraction)));
    const share = (fraction - stations[before][0]) / (stations[before + 1][0] - stations[before][0]);
    const both: [number, number][] = [[before, 1 - share], [before + 1, share]];
    return both.filter(([, own]) => own > 0);
  }

  /**
   * The fibres of the section at a place, or undefined if it has not yielded. Between stations they are interpolated. What
   * that misses of the section forces is added as elastic stress, within the yield surface.
   */
  fibres(fraction: number, forcesAt: (fraction: number) => number[]): Fibre[] | undefined {
    const neighbours = this.neighboursOf(fraction);
    if (!neighbours.some(([k]) => this.hasYieldedAt(k))) return undefined;
    const mean = (offset: number): number =>
      neighbours.reduce((sum, [k, share]) => sum + share * this.#at(k, offset), 0);
    const { places, E, shearModulus, law, law: { kinematic = 0 }, rigidities } = this.#section;
    const here = forcesAt(fraction);
    const beside = neighbours.map(([k]) => forcesAt(this.stations[k][0]));
    const [stretch, twist, aboutY, aboutZ] = FIBRE_FORCES.map((dof, c) =>
      mean(SECTION.strain + c) +
      neighbours.reduce((missed, [, share], j) => missed - share * beside[j][dof], here[dof]) / rigidities[c]
    );
    return places.map(({ y, z, arm, flow }, i): Fibre => {
      const [normal, shear, equivalent] = [FIBRE.normal, FIBRE.shear, FIBRE.equivalent]
        .map((offset) => mean(SECTION.fibres + FIBRE.size * i + offset));
      const a = E * (stretch + z * aboutY - y * aboutZ - normal) - kinematic * normal;
      const b = shearModulus * (arm * twist / Math.sqrt(3) - shear) - kinematic * shear;
      const kept = Math.min(1, yieldStress(law, equivalent) / Math.sqrt(square(a) + square(b)));
      const tau = (kinematic * shear + kept * b) / Math.sqrt(3);
      const slip = Math.sqrt(3) * shear;
      return {
        at: [y + 0, z + 0],
        normal: kinematic * normal + kept * a,
        shearY: tau * flow[0],
        shearZ: tau * flow[1],
        plastic: { normal, shearY: slip * flow[0], shearZ: slip * flow[1], equivalent },
      };
    });
  }

  /** The greatest von Mises stress and plastic strain in the fibres of a station. */
  peaksAt(station: number): { vonMises: number; plasticStrain: number } {
    const { history } = this;
    const { places, E, shearModulus } = this.#section;
    const at = historyOfStation(this.#section, station);
    let squared = 0;
    let plasticStrain = 0;
    for (let i = 0, own = at + SECTION.fibres; i < places.length; i++, own += FIBRE.size) {
      const { y, z, arm } = places[i];
      const sigma = E * (history[at] + z * history[at + 2] - y * history[at + 3] - history[own + FIBRE.normal]);
      const tau = shearModulus * (arm * history[at + 1] / Math.sqrt(3) - history[own + FIBRE.shear]);
      squared = Math.max(squared, sigma * sigma + tau * tau);
      plasticStrain = Math.max(plasticStrain, history[own + FIBRE.equivalent]);
    }
    return { vonMises: Math.sqrt(squared), plasticStrain };
  }
}
