// A continuum whose last functions are incompatible modes. Each response finds the amplitudes at which those carry no
// force, and condenses them out.
import { solveDense } from "../../linalg/dense.ts";
import { dot, maxNorm } from "../../linalg/vectors.ts";
import type { ElementState } from "../formulation.ts";
import type { Continuum } from "./continuum.ts";

/** The modes are found once a step is this share of the element's motion. */
const TOLERANCE = 1e-10;
const MAX_ITERATIONS = 60;

export class CondensedModes {
  /** The unknowns of the continuum that are amplitudes. */
  readonly #inner: number[];
  readonly #values: Float64Array;
  readonly #change: Float64Array;
  readonly #force: Float64Array;
  readonly #tangent: Float64Array;

  /** The first `size` unknowns are the nodes'. The modes move along the first `axes` axes. */
  constructor(private readonly continuum: Continuum, private readonly size: number, axes: number) {
    this.#inner = Array.from({ length: continuum.size - size }, (_, k) => size + k).filter((unknown) =>
      unknown % 3 < axes
    );
    this.#values = new Float64Array(continuum.size);
    this.#change = new Float64Array(continuum.size);
    this.#force = new Float64Array(continuum.size);
    this.#tangent = new Float64Array(continuum.size * continuum.size);
  }

  /** It remembers its amplitudes as the last numbers of a history, and starts from those. */
  get historySize(): number {
    return this.#inner.length;
  }

  respond(
    force: Float64Array,
    tangent: Float64Array | undefined,
    { values, isFinite, history, change }: ElementState,
  ): boolean {
    const { size, continuum: { size: all } } = this;
    const inner = this.#inner;
    const at = (history?.accepted.length ?? 0) - inner.length;
    this.#values.set(values.subarray(0, size));
    inner.forEach((unknown, k) => this.#values[unknown] = history?.accepted[at + k] ?? 0);
    const state = { values: this.#values, isFinite, history, change: this.#change };
    if (!this.#balance(state)) return false;
    if (history) inner.forEach((unknown, k) => history.trial[at + k] = this.#values[unknown]);
    const K = this.#tangent;
    let response = this.#response();
    if (tangent && isFinite && change && maxNorm(change) > 0) {
      this.#change.set(change.subarray(0, size));
      inner.forEach((unknown, m) => this.#change[unknown] = -dot(response.subarray(m * size, (m + 1) * size), change));
      if (!this.continuum.respond(this.#force, K, state)) return false;
      response = this.#response();
    }
    for (let i = 0; i < size; i++) {
      // What is left of the modes' forces passes to the nodes, as it would if the modes took one more step.
      force[i] = inner.reduce((sum, unknown, m) => sum - response[m * size + i] * this.#force[unknown], this.#force[i]);
      for (let j = i; tangent && j < size; j++) {
        let sum = K[i * all + j];
        for (let m = 0; m < inner.length; m++) sum -= K[i * all + inner[m]] * response[m * size + j];
        tangent[i * size + j] = tangent[j * size + i] = sum;
      }
    }
    return true;
  }

  /** Newton's method. Where the material yields, it goes back along a step that has passed the least energy by far. */
  #balance(state: ElementState): boolean {
    const inner = this.#inner;
    const values = this.#values;
    // A temperature strains an element that has not moved, and the first step then gives the size.
    let motion = maxNorm(values);
    let step = new Float64Array(inner.length);
    let slope = Infinity;
    let share = 0;
    this.#change.fill(0);
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const isPossible = this.continuum.respond(this.#force, this.#tangent, state);
      const forces = Float64Array.from(inner, (unknown) => this.#force[unknown]);
      if (!isPossible && iteration === 0) return false;
      if (!isPossible || state.history && slope > 0 && -dot(step, forces) > slope / 2) {
        share /= 2;
        inner.forEach((unknown, k) => values[unknown] += share * step[k]);
        this.#change.fill(0);
        continue;
      }
      step = forces.slice();
      solveDense(step, this.#innerBlock(), inner.length, 1);
      if (iteration === 0) motion ||= maxNorm(step);
      if (maxNorm(step) <= TOLERANCE * motion || maxNorm(forces) <= 1e-14 * maxNorm(this.#force)) return true;
      slope = dot(step, forces);
      share = 1;
      inner.forEach((unknown, k) => values[unknown] += this.#change[unknown] = -step[k]);
    }
    return false;
  }

  /** Minus the amplitudes per unit of each nodal unknown. */
  #response(): Float64Array {
    const { size, continuum: { size: all } } = this;
    const inner = this.#inner;
    const response = new Float64Array(inner.length * size);
    inner.forEach((unknown, m) => response.set(this.#tangent.subarray(unknown * all, unknown * all + size), m * size));
    solveDense(response, this.#innerBlock(), inner.length, size);
    return response;
  }

  #innerBlock(): Float64Array {
    const inner = this.#inner;
    const { size } = this.continuum;
    return new Float64Array(inner.length * inner.length).map((_, k) =>
      this.#tangent[inner[k / inner.length | 0] * size + inner[k % inner.length]]
    );
  }
}
