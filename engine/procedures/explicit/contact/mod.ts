// Contact between bodies in an explicit step.
import { square } from "../../../base/math.ts";
import { formatNumber, quote } from "../../../base/text.ts";
import { actsIn, type Step } from "../../../model/conditions.ts";
import type { ContactPair } from "../../../model/contact.ts";
import type { Contact, History } from "../../../model/dynamics.ts";
import type { ExplicitStep } from "../../../model/explicit_step.ts";
import type { Model } from "../../../model/model.ts";
import type { Frame } from "../../frame.ts";
import type { Clock } from "../clock.ts";
import type { LumpedModel, Motion } from "../lumped_model.ts";
import { PushTally } from "../push_tally.ts";
import { RunningPeak } from "../running_peak.ts";
import { ContactNodes } from "./fields.ts";
import { NodeForces } from "./node_forces.ts";
import { PairForces } from "./pair_forces.ts";
import { refusePressedStart } from "./start.ts";

/** An overlap of this share of an element's depth, or of a wall's thickness, gets a warning. */
const DEEP = 0.5;

/** So does a gain of this share of the largest energy. */
const GAIN_LIMIT = 0.05;

/** The bound on the frequency falls by no more than this factor in an increment. An increment that wavers can feed a mode. */
const RELAXING = 0.999;

/** With a hard contact, twice the inverse of the stable increment is about this many times the contact's frequency. */
const RAISED = 1.52;

export function contactsIn({ contacts }: Model, step: Step): ContactPair[] {
  return contacts.values().filter((pair) => actsIn(pair, step));
}

export class BodyContacts {
  readonly pairs: readonly PairForces[];
  readonly nodes: ContactNodes;
  readonly peak = new RunningPeak();
  readonly #forces: NodeForces;
  readonly #tallies: PushTally[];
  readonly #kept: number[] = [];
  /** The least bound on the square of their frequency, the present one, and the longest lead of their dampers. */
  readonly #expected: number;
  #squaredFrequency = 0;
  readonly #lead: number;
  /** The work of all their forces, that of their friction, and the most that the first has been. */
  #work = 0;
  #shearWork = 0;
  #gain = 0;

  /** `lumped` must have found its first frequency. */
  constructor(readonly lumped: LumpedModel, readonly step: ExplicitStep, warn: (message: string) => void) {
    const { model } = lumped.dofs;
    const frequency = Math.max(lumped.frequency, 2 * step.incrementScale / (RAISED * (step.maxIncrement ?? Infinity)));
    this.pairs = contactsIn(model, step).map((pair) => new PairForces(pair, lumped.inertia, step, frequency, warn));
    this.nodes = new ContactNodes(this.pairs);
    this.#forces = new NodeForces(model.mesh.nodeCount);
    this.#tallies = this.pairs.map(() => new PushTally());
    this.#expected = Math.max(...this.pairs.map(({ penalty }) => penalty.squaredFrequency));
    this.#lead = Math.max(...this.pairs.map(({ penalty }) => penalty.onset.lead));
  }

  /** Finds the forces at a motion, and raises the model's frequency by what they add. */
  update(motion: Motion, { time, last, count }: Clock): void {
    const { lumped, step, peak } = this;
    this.#forces.clear();
    peak.bound = 0;
    for (const pair of this.pairs) {
      const { pressures } = pair;
      pair.update(this.#forces, motion, time, last);
      if (count === 0 && pair.penalty.onset.overlap < 0 && pressures.pressed.length > 0) {
        refusePressedStart(pair.pair, step);
      }
      for (const corner of pressures.pressed) {
        const pressure = pressures.at(corner);
        peak.bound = Math.max(peak.bound, pressure);
        peak.offerNode(pressure, time, corner.node);
      }
    }
    const found = this.#forces.squaredFrequency(lumped.inertia.masses);
    const squared = this.#squaredFrequency = Math.max(this.#expected, found, RELAXING * this.#squaredFrequency);
    // The increment 2 / F is stable if F² ≥ ω² + rate · F. Where the model has dampers, all its own share counts as a rate.
    const isDamped = step.bulkViscosity !== undefined || lumped.springs.hasDampers;
    const rate = this.#lead * squared + (isDamped ? lumped.frequency : 0);
    lumped.frequency = rate / 2 + Math.sqrt(square(rate / 2) + squared + (isDamped ? 0 : square(lumped.frequency)));
  }

  /** Runs `advance` with their forces among the applied ones. */
  actDuring(advance: () => void): void {
    const { applied } = this.lumped;
    const { nodes, forces } = this.#forces;
    const kept = this.#kept;
    for (let k = 0; k < 3 * nodes.length; k++) {
      const at = 3 * nodes[k / 3 | 0] + k % 3;
      kept[k] = applied[at];
      applied[at] += forces[at];
    }
    advance();
    for (let k = 0; k < 3 * nodes.length; k++) applied[3 * nodes[k / 3 | 0] + k % 3] = kept[k];
  }

  /** Adds the work of the forces on the velocities `v` in the time `span`. */
  addWork(v: Float64Array, span: number): void {
    const all = this.#forces;
    this.#work += span * all.power(all.forces, v);
    this.#shearWork += span * all.power(all.shears, v);
  }

  /** What friction has dissipated, and the rest of the work: less what the overlaps hold and their dampers have taken. */
  energies(): { friction: number; work: number } {
    const friction = this.pairs.reduce((sum, { stuckEnergy }) => sum - stuckEnergy, 0 - this.#shearWork);
    this.#gain = Math.max(this.#gain, this.#work);
    return { friction, work: this.#work + friction };
  }

  tally(time: number, span: number): void {
    this.pairs.forEach(({ pressures }, k) => this.#tallies[k].add(pressures.normalForce, time, span));
  }

  /** What a frame at the present increment holds of them. */
  addedTo(frame: Frame): Frame {
    this.peak.noteFrame();
    const contacts = new Map(this.pairs.map(({ pair, pressures }) => [pair.name, constant(pressures.action())]));
    return { ...frame, nodal: { ...frame.nodal, ...this.nodes.stored(frame.unknowns!) }, contacts };
  }

  /** `histories` start with their forces. */
  totals(histories: History[]): [string, Contact][] {
    return this.pairs.map(({ pair }, k) => [pair.name, { ...this.#tallies[k].totals, force: histories[k] }]);
  }

  /** `largest` is the largest energy that the model has held. */
  warnings(largest: number): string[] {
    const { step, lumped: { dofs: { model: { mesh } } } } = this;
    const warnings = this.pairs.filter(({ deepest }) => deepest.share > DEEP).map(({ pair, deepest }) =>
      `In step ${quote(step.name)} at time ${formatNumber(deepest.time)}, the faces of the contact ${
        quote(pair.name)
      } ` +
      `overlap by ${formatNumber(deepest.overlap, 3)} near ${mesh.describeNode(deepest.node)}, which is ` +
      `${
        formatNumber(deepest.share, 2)
      } of the depth of an element or a wall there. Check the loads and the supports; ` +
      `if they are right, ${pair.softness ? `raise its "stiffness"` : `stiffen it with a shorter "maxIncrement"`}.`
    );
    if (!(this.#gain > GAIN_LIMIT * largest)) return warnings;
    return [
      ...warnings,
      `The contacts of step ${quote(step.name)} have added ${formatNumber(100 * this.#gain / largest, 2)}% to its ` +
      `energy, over the limit of ${100 * GAIN_LIMIT}%. Refine the faces that touch, or lower "incrementScale".`,
    ];
  }
}

/** It is made apart from the run, and so keeps none of that alive. */
function constant<T>(value: T): () => T {
  return () => value;
}
