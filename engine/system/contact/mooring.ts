// Keeps parts in place along their loose motions. A spring at one unknown for each motion makes the tangent regular. Whatever
// force acts along those motions is taken out, spread over the part, and the springs are left carrying nothing.
import { solveDense } from "../../linalg/dense.ts";
import { addScaled, dot } from "../../linalg/vectors.ts";
import type { LocalMatrix } from "../term.ts";
import type { FreeMotions, Mix } from "./free_motions.ts";

/** A load moves a loose part if this share of it acts along the loose motions. */
const MOVING = 0.05;

export class Mooring {
  readonly anchors: number[] = [];
  /** The inverse of the products of the loose motions with one another. */
  readonly #inverse: Float64Array;

  /** `stiffness` is about that of an element. */
  constructor(
    private readonly free: FreeMotions,
    private readonly loose: readonly Mix[],
    private readonly stiffness: number,
  ) {
    const n = loose.length;
    const products = loose.flatMap((mix) => this.#workOf(free.weighted(free.motionOf(mix))));
    this.#inverse = new Float64Array(n * n).map((_, k) => +(k % (n + 1) === 0));
    solveDense(this.#inverse, Float64Array.from(products), n, n);
    const rows = free.anchors().map((unknown) =>
      Float64Array.from(this.#workOf(unitAlong(unknown), [unknown / 3 | 0]))
    );
    for (const _ of loose) {
      const best = rows.reduce((most, row, k) => dot(row, row) > 1.01 * dot(rows[most], rows[most]) ? k : most, 0);
      const pivot = rows[best].slice();
      this.anchors.push(free.anchors()[best]);
      for (const row of rows) addScaled(row, -dot(row, pivot) / dot(pivot, pivot), pivot);
    }
  }

  matrices(): LocalMatrix[] {
    return this.anchors.map((unknown) => ({
      slots: [unknown / 3 | 0],
      matrix: new Float64Array(9).with(4 * (unknown % 3), this.stiffness),
    }));
  }

  isMovedBy(load: Float64Array): boolean {
    const sizeOf = (forces: Float64Array): number => forces.reduce((sum, force) => sum + Math.abs(force), 0);
    return sizeOf(this.free.weighted(this.#fitted(load))) > MOVING * sizeOf(load);
  }

  /** Takes out of a load what some forces, by default its own, have along the loose motions. */
  relieve(load: Float64Array, forces = load): void {
    addScaled(load, -1, this.free.weighted(this.#fitted(forces)));
  }

  /** Adds the forces that cancel the springs in a change, once that has undone the loose part of itself and of an `earlier` motion. */
  release(load: Float64Array, change: Float64Array, earlier?: Float64Array): void {
    const drift = this.#fitted(this.free.weighted(earlier?.map((own, i) => own + change[i]) ?? change));
    for (const unknown of this.anchors) load[unknown] += this.stiffness * (change[unknown] - drift[unknown]);
  }

  #workOf(forces: Float64Array, blocks?: number[]): number[] {
    const work = this.free.workOf(forces, blocks);
    return this.loose.map((mix) => dot(mix, work));
  }

  /** The loose motion that, taken as forces, does the same work as a load. */
  #fitted(load: Float64Array): Float64Array {
    const work = Float64Array.from(this.#workOf(load));
    const sum = new Float64Array(this.free.count);
    this.loose.forEach((mix, k) => addScaled(sum, dot(work, this.#inverse.subarray(work.length * k)), mix));
    return this.free.motionOf(sum);
  }
}

function unitAlong(unknown: number): Float64Array {
  return new Float64Array(3).with(unknown % 3, 1);
}
