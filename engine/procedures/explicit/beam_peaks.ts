// The largest displacement and von Mises stress along the beams, at every increment. A beam whose bound passes the record
// waits in a queue. The highest bound in the queue is searched first, and its value then rules out nearly all the others.
import type { BeamSection } from "../../elements/beams/beam.ts";
import { fibreSearchOf, sizeOf, VON_MISES } from "../../elements/beams/section_stress.ts";
import { BEAM_SIZE } from "../../elements/beams/timoshenko.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import { BeamBounds, sectionBound } from "./beam_bounds.ts";
import type { BeamInputs, Instant } from "./beam_inputs.ts";
import { fillResponse } from "./beam_response.ts";
import type { RunningPeak } from "./running_peak.ts";

const LEAST_QUEUE_LENGTH = 8192;
/** A piece of a curve is halved at most this often. Its control points then lie on it to rounding. */
const MAX_HALVINGS = 24;
/** The numbers in the control points of a curve: up to seven sets of six forces. */
const CURVE_SIZE = 42;

/** An entry of the queue. */
enum Entry {
  Place,
  Time,
  DisplacementBound,
  StressBound,
  Inputs,
}

export class BeamPeaks {
  readonly #bounds: BeamBounds;
  readonly #queue: Float64Array;
  readonly #stride: number;
  #end = 0;
  /** The control points of the piece in hand, for each number of halvings. */
  readonly #pieces = Array.from({ length: MAX_HALVINGS + 1 }, () => new Float64Array(CURVE_SIZE));
  readonly #forces = new Float64Array(6);

  /** The two running peaks are shared with the search of the nodes and the solids. */
  constructor(readonly inputs: BeamInputs, readonly displacement: RunningPeak, readonly vonMises: RunningPeak) {
    const stationCount = inputs.stations.reduce((most, { length }) => Math.max(most, length), 0);
    this.#bounds = new BeamBounds(inputs);
    this.#stride = Entry.Inputs + BEAM_SIZE + 6 * stationCount;
    this.#queue = new Float64Array(this.#stride * Math.max(LEAST_QUEUE_LENGTH, 4 * inputs.stations.length));
  }

  /** Queues the beams that may set a record at the instant for which the inputs are set. */
  update(instant: Instant): void {
    const bounds = this.#bounds;
    const { displacement, vonMises } = this;
    const { yielding } = this.inputs.forces;
    const queue = this.#queue;
    if (this.#end + this.#stride * bounds.stress.length > queue.length) this.settle();
    bounds.update(instant);
    const displacementToPass = displacement.toPass;
    const stressToPass = vonMises.toPass;
    let displacementBound = displacement.bound;
    let stressBound = vonMises.bound;
    for (let place = 0; place < bounds.stress.length; place++) {
      // The bounds hold for an elastic beam only. One that has yielded is searched in the frames.
      if (yielding.size > 0 && yielding.get(place)?.yielded) {
        displacementBound = Infinity;
        continue;
      }
      if (bounds.displacement[place] > displacementBound) displacementBound = bounds.displacement[place];
      if (bounds.stress[place] > stressBound) stressBound = bounds.stress[place];
      const stress = bounds.stress[place] - bounds.stressNoise[place];
      if (!(bounds.displacement[place] > displacementToPass || stress > stressToPass)) continue;
      const entry = this.#end;
      this.#end += this.#stride;
      queue[entry + Entry.Place] = place;
      queue[entry + Entry.Time] = instant.time;
      queue[entry + Entry.DisplacementBound] = bounds.displacement[place];
      queue[entry + Entry.StressBound] = stress;
      this.inputs.fill(queue, entry + Entry.Inputs, place);
    }
    displacement.bound = displacementBound;
    vonMises.bound = stressBound;
  }

  /** Empties the queue, and so brings the records up to date. */
  settle(): void {
    this.#settleField(Entry.DisplacementBound, this.displacement);
    this.#settleField(Entry.StressBound, this.vonMises);
    this.#end = 0;
  }

  #settleField(bound: Entry, peak: RunningPeak): void {
    const queue = this.#queue;
    const stride = this.#stride;
    if (this.#end === 0) return;
    let highest = 0;
    for (let entry = 0; entry < this.#end; entry += stride) {
      if (queue[entry + bound] >= queue[highest + bound]) highest = entry;
    }
    // Outward from the highest, the values mostly fall, so that few set a record only to lose it to the next.
    for (let entry = highest; entry >= 0; entry -= stride) {
      if (queue[entry + bound] > peak.toPass) this.#search(entry, peak);
    }
    for (let entry = highest + stride; entry < this.#end; entry += stride) {
      if (queue[entry + bound] > peak.toPass) this.#search(entry, peak);
    }
  }

  #search(entry: number, peak: RunningPeak): void {
    const isStress = peak === this.vonMises;
    const response = this.inputs.responseOf(this.#queue[entry + Entry.Place]);
    const curve = response.curve(isStress ? "forces" : "displacement");
    fillResponse(this.#pieces[0], curve, response.inputCount, this.#queue, entry + Entry.Inputs);
    this.#climb(entry, peak, curve.length / response.inputCount, 0, 0, 1);
  }

  /** Both sizes are convex, so a piece of the curve is nowhere larger than its largest control point. */
  #climb(entry: number, peak: RunningPeak, length: number, halvings: number, from: number, to: number): void {
    const place = this.#queue[entry + Entry.Place];
    const points = this.#pieces[halvings];
    const size = peak === this.vonMises ? 6 : 3;
    const last = length - size;
    const time = this.#queue[entry + Entry.Time];
    const element = this.inputs.forces.elements[place];
    if (halvings === 0) peak.offerStation(this.#sizeAt(points, 0, place, peak), time, element, from);
    peak.offerStation(this.#sizeAt(points, last, place, peak), time, element, to);
    let mayPass = false;
    for (let at = size; at < last && !mayPass; at += size) {
      mayPass = this.#sizeAt(points, at, place, peak) > peak.toPass;
    }
    if (!mayPass || halvings === MAX_HALVINGS) return;
    const middle = (from + to) / 2;
    fillFirstHalf(this.#pieces[halvings + 1], points, length, size);
    this.#climb(entry, peak, length, halvings + 1, from, middle);
    this.#pieces[halvings + 1].set(points);
    this.#climb(entry, peak, length, halvings + 1, middle, to);
  }

  /** Gives the size of a control point. Where a cheap bound on it does not pass the record, it gives that bound. */
  #sizeAt(p: Float64Array, at: number, place: number, peak: RunningPeak): number {
    if (peak === this.displacement) return Math.sqrt(p[at] * p[at] + p[at + 1] * p[at + 1] + p[at + 2] * p[at + 2]);
    const stresses = this.#bounds.unitStresses[place];
    const bound = sectionBound(stresses, p[at], p[at + 1], p[at + 2], p[at + 3], p[at + 4], p[at + 5]);
    if (!(bound > peak.toPass)) return bound;
    const section = this.inputs.dofs.model.sections[this.inputs.forces.elements[place]] as BeamSection;
    for (let k = 0; k < 6; k++) this.#forces[k] = p[at + k];
    const size = sizeOf(VON_MISES, fibreSearchOf(section)!(this.#forces, VON_MISES));
    return section.material.plastic ? Math.min(size, yieldStress(section.material.plastic, 0)) : size;
  }
}

/** Halves a Bézier curve by de Casteljau's rule. `points` become those of the second half. */
function fillFirstHalf(half: Float64Array, points: Float64Array, length: number, size: number): void {
  for (let done = 0; done < length; done += size) {
    for (let c = 0; c < size; c++) half[done + c] = points[c];
    for (let k = 0; k < length - done - size; k++) points[k] = (points[k] + points[k + size]) / 2;
  }
}
