// A beam that yields, in terms of its modes (see modes.ts). It is a force-based element: its sections are in exact
// equilibrium with the ends and the loads, and their strains add up to the deformation. A few stations along it have
// fibres, two of them at its ends. So one element to a member finds a limit load whose hinges lie at stations.
import { matrixTimes, zeros } from "../../linalg/dense.ts";
import { addFlow, type ElementHistory, HISTORY, startHistory } from "../../materials/history.ts";
import type { BeamSection } from "./beam.ts";
import { type EndRule, LOBATTO_5 } from "./fibre_layout.ts";
import { type FibreSection, fibreSectionOf, SECTION, SectionResponse } from "./fibre_section.ts";
import { addSectionStrain, type BeamModes, MODE_COUNT, sectionForce } from "./modes.ts";

const AT_MIDDLE: EndRule = [[0.5, 1]];
export const MAX_STATIONS: number = LOBATTO_5.length;

/** The sections are in balance once their forces are out by this share of the stress that their strain would give. */
const TOLERANCE = 1e-13;
/** Where nearly all fibres flow, the error stops falling sooner. It is then accepted up to this share. */
const STALLED_TOLERANCE = 1e-9;
/** The tolerances grow with the strain up to this many times that of first yield. */
const MOST_STRAIN = 1e4;
/** A stress that passes the yield stress by under this share is elastic. At rest it is wider, so that a beam there has the tangent of unloading. */
const SKIN = 1e-12;
const SKIN_AT_REST = 1e-7;
/** The most that a yielding beam may stretch, and bend in radians, beyond its plastic shape of the last increment. */
const MOST_STRETCH = 0.05;
const MOST_BEND = 0.25;
/** A station that is this many times as flexible as an elastic one has lost its stiffness. */
const LIMP = 1e6;
const MAX_ITERATIONS = 60;
const MAX_SEARCHES = 40;

/** A beam's history starts with the kinks, their moments, and what those have missed (see kinked_beam.ts). */
export const BEAM_HISTORY = {
  kinks: HISTORY.own,
  moments: HISTORY.own + 4,
  missed: HISTORY.own + 8,
  stations: HISTORY.own + 12,
} as const;

/** The fractions of the length at which a beam has fibres, with their weights. */
export function stationsOf({ isTruss }: BeamSection): EndRule {
  return isTruss ? AT_MIDDLE : LOBATTO_5;
}

/** Where the history of a station starts. */
export function historyOfStation({ historySize }: FibreSection, station: number): number {
  return BEAM_HISTORY.stations + station * historySize;
}

export function beamHistorySize(section: BeamSection): number {
  return section.material.plastic ? historyOfStation(fibreSectionOf(section), stationsOf(section).length) : 0;
}

/** The deformation that the plastic strains of a history give. */
export function plasticModesOf(section: BeamSection, length: number, history: Float64Array): number[] {
  const fibres = fibreSectionOf(section);
  const modes = zeros(MODE_COUNT);
  stationsOf(section).forEach(([x, weight], k) => {
    const at = historyOfStation(fibres, k) + SECTION.plastic;
    for (let c = 0; c < 4; c++) addSectionStrain(modes, x, c, weight * length * history[at + c]);
  });
  return modes;
}

/** They hold the stations of the beam that responded last. */
const RESPONSES = Array.from({ length: MAX_STATIONS }, () => new SectionResponse());
const NO_LOAD = new Float64Array(4 * MAX_STATIONS);

export class PlasticBeam {
  /** The forces of the modes, after `respond`. */
  forces: number[] = [];
  readonly fibres: FibreSection;
  /** Each station's fraction of the length, the length that it stands for, and the start of its history. */
  readonly stations: readonly { x: number; length: number; at: number }[];
  #history!: ElementHistory;
  #held: ArrayLike<number> = NO_LOAD;

  constructor(readonly modes: BeamModes) {
    const { section, length } = modes.beam;
    this.fibres = fibreSectionOf(section);
    this.stations = stationsOf(section)
      .map(([x, weight], k) => ({ x, length: weight * length, at: historyOfStation(this.fibres, k) }));
  }

  /**
   * Finds the forces under a deformation, from which any free strain has been taken. `held` has N, T, My and Mz of each
   * station under the beam's own loads, with its nodes held. It returns false if it finds no balance, as when the
   * beam cannot carry those loads. If the answer `isNear` that of the last call, it starts from there.
   */
  respond(
    deformation: ArrayLike<number>,
    history: ElementHistory,
    held: ArrayLike<number> = NO_LOAD,
    isNear = false,
  ): boolean {
    this.#history = history;
    this.#held = held;
    if (!isNear) this.#startElastic(deformation);
    const isBalanced = isNear
      ? this.#iterate(deformation, true)
      : !this.#evaluate(SKIN_AT_REST) || this.#isWithinReach() && this.#iterate(deformation, false);
    startHistory(history);
    for (let at = HISTORY.own; at < BEAM_HISTORY.stations; at++) history.trial[at] = history.accepted[at];
    this.stations.forEach(({ length }, k) => {
      const { work, error, flow } = RESPONSES[k];
      if (flow > 0) addFlow(history, { work, error: work === 0 ? 0 : error / work, flow }, length);
    });
    return isBalanced;
  }

  /** Whether three stations or more have lost their stiffness in bending, so that any of them could take the flow. */
  get isUndecided(): boolean {
    const lossAt = (k: number, c: number): number => this.plasticFlexibility(k, c, c) * this.fibres.rigidities[c];
    return this.stations.filter((_, k) => Math.max(lossAt(k, 2), lossAt(k, 3)) > LIMP).length > 2;
  }

  /** The change of the forces for each column of some changes of the deformation, just after `respond`. */
  tangentTimes(changes: ArrayLike<number>): number[] {
    return this.modes.forcesUnder(this.#flexibility(), changes);
  }

  /** The plastic strain with the index `c` that a station gains per unit of its force `d`, just after `respond`. */
  plasticFlexibility(station: number, c: number, d: number): number {
    return RESPONSES[station].flexibility[4 * c + d] - (c === d ? 1 / this.fibres.rigidities[c] : 0);
  }

  #startElastic(deformation: ArrayLike<number>): void {
    const { accepted, trial } = this.#history;
    const { stiffness, beam: { section, length } } = this.modes;
    const elastic = plasticModesOf(section, length, accepted).map((plastic, mode) => deformation[mode] - plastic);
    this.forces = matrixTimes(stiffness, elastic);

    this.stations.forEach(({ x, at }, k) => {
      for (let c = 0; c < 4; c++) {
        const force = sectionForce(this.forces, x, c) + this.#held[4 * k + c];
        trial[at + SECTION.strain + c] = accepted[at + SECTION.plastic + c] + force / this.fibres.rigidities[c];
      }
    });
  }

  /** Past a limit load, Newton's method for the whole model tries absurd states. They are not worth solving. */
  #isWithinReach(): boolean {
    const { flexibilities, beam: { length } } = this.modes;
    return this.forces.every((force, mode) =>
      Math.abs(force) * flexibilities[mode] <= (mode === 0 ? length * MOST_STRETCH : MOST_BEND)
    );
  }

  /** Lets the stations respond to their strains, and tells whether any flows. */
  #evaluate(skin = SKIN): boolean {
    this.stations.forEach(({ at }, k) => this.fibres.respond(RESPONSES[k], this.#history, at, skin));
    return this.stations.some((_, k) => RESPONSES[k].flow > 0);
  }

  /** Newton's method moves strain between the stations, and keeps its sum, until they are in balance with the ends. */
  #iterate(deformation: ArrayLike<number>, isNear: boolean): boolean {
    for (let iteration = 0, lastError = Infinity; iteration < MAX_ITERATIONS; iteration++) {
      const residuals = this.#residuals(this.forces);
      const unmet = this.#unmet(deformation);
      const error = Math.max(
        this.#errorOf(residuals),
        this.#errorOf(this.#atStations(matrixTimes(this.modes.stiffness, unmet))),
      );
      const alone = this.#strainsUnder(residuals);
      this.stations.forEach(({ x, length }, k) => {
        for (let c = 0; c < 4; c++) addSectionStrain(unmet, x, c, -length * alone[4 * k + c]);
      });
      const change = this.tangentTimes(unmet);
      const step = this.#strainsUnder(this.#atStations(change).map((force, i) => force + residuals[i]));
      const isDone = !(error > (error > lastError / 4 ? STALLED_TOLERANCE : TOLERANCE));
      const share = isDone ? 1 : this.#search(step, change, error <= STALLED_TOLERANCE || isNear && iteration === 0);
      change.forEach((value, mode) => this.forces[mode] += share * value);
      if (isDone) return Number.isFinite(error);
      lastError = error;
    }
    return false;
  }

  /** What the strains of the stations lack of a deformation. Only rounding leaves any, but a hinge magnifies that. */
  #unmet(deformation: ArrayLike<number>): number[] {
    const { trial } = this.#history;
    const unmet = this.modes.shearFlexibilities.map((own, mode) => deformation[mode] - own * this.forces[mode]);
    this.stations.forEach(({ x, length, at }, k) => {
      for (let c = 0; c < 4; c++) {
        const strain = trial[at + SECTION.strain + c] - this.#held[4 * k + c] / this.fibres.rigidities[c];
        addSectionStrain(unmet, x, c, -length * strain);
      }
    });
    return unmet;
  }

  #atStations(modeForces: number[]): number[] {
    const forces: number[] = [];
    for (const { x } of this.stations) for (let c = 0; c < 4; c++) forces.push(sectionForce(modeForces, x, c));
    return forces;
  }

  /** What the stations lack of the forces that equilibrium gives them. */
  #residuals(forces: number[]): number[] {
    return this.#atStations(forces).map((force, i) => force + this.#held[i] - RESPONSES[i >> 2].forces[i % 4]);
  }

  /** The stress of some forces at the stations, over that which the strains would give if they were elastic. */
  #errorOf(forces: number[]): number {
    const { unitStresses, rigidities, firstYield } = this.fibres;
    let stress = firstYield;
    for (const { at } of this.stations) {
      for (let c = 0; c < 4; c++) stress += unitStresses[c] * rigidities[c] * Math.abs(this.#history.trial[at + c]);
    }
    // A beam that collapses under its own loads has strains without bound.
    return forces.reduce((most, force, i) => Math.max(most, unitStresses[i % 4] * Math.abs(force)), 0) /
      Math.min(stress, MOST_STRAIN * firstYield);
  }

  #strainsUnder(forces: number[]): number[] {
    return forces.map((_, i) => {
      const { flexibility } = RESPONSES[i >> 2];
      let strain = 0;
      for (let d = 0; d < 4; d++) strain += flexibility[4 * (i % 4) + d] * forces[i - i % 4 + d];
      return strain;
    });
  }

  #flexibility(): number[] {
    const sum = zeros(MODE_COUNT * MODE_COUNT);
    for (let mode = 0; mode < MODE_COUNT; mode++) {
      // A mode's force reaches one force of a section.
      const d = mode < 4 ? mode : 7 - mode;
      const column = zeros(MODE_COUNT);
      column[mode] = this.modes.shearFlexibilities[mode];
      this.stations.forEach(({ x, length }, k) => {
        const force = mode < 4 ? 1 : mode === 4 ? 0.5 - x : x - 0.5;
        for (let c = 0; c < 4; c++) {
          addSectionStrain(column, x, c, length * RESPONSES[k].flexibility[4 * c + d] * force);
        }
      });
      column.forEach((value, row) => sum[MODE_COUNT * row + mode] = value);
    }
    return sum;
  }

  /** Moves the strains along Newton's step to near the least energy, which is convex. It returns the share of the step. */
  #search(step: number[], change: number[], isWhole: boolean): number {
    const { stations, modes: { shearFlexibilities } } = this;
    const { trial } = this.#history;
    const goal = this.forces.map((force, mode) => force + change[mode]);
    const start = step.map((_, i) => trial[stations[i >> 2].at + SECTION.strain + i % 4]);
    const ofShear = change.reduce((sum, force, mode) => sum + shearFlexibilities[mode] * force * force, 0);
    const slopeAt = (share: number): number =>
      this.#residuals(goal)
        .reduce((sum, force, i) => sum - stations[i >> 2].length * force * step[i], (share - 1) * ofShear);
    const first = slopeAt(0);
    let low = 0;
    let high = 1;
    for (let count = 0, share = 1;; count++) {
      step.forEach((value, i) => trial[stations[i >> 2].at + SECTION.strain + i % 4] = start[i] + share * value);
      this.#evaluate();
      const slope = slopeAt(share);
      const isDone = slope <= -first / 10 && (share === 1 || slope >= first / 2);
      if (isDone || isWhole || !(first < 0) || count === MAX_SEARCHES) return share;
      if (slope > 0) high = share;
      else low = share;
      // A hinge that has to unload makes the step too long by many powers of ten.
      share = low === 0 ? high / (count === 0 ? 2 : 16) : Math.sqrt(low * high);
    }
  }
}
