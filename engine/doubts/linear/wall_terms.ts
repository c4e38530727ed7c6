// The walls' geometric stiffness. It acts alike on the three translations, so each wall has one number per pair of nodes.
import { square } from "../../base/math.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import { elementArrays, ElementCursor, fillGeometric } from "../../system/element_cursor.ts";
import type { WorkListener } from "./answer.ts";
import { compressionOf, type WallStates } from "./wall_states.ts";

export class WallTerms {
  readonly #matrices: Float64Array;

  /** The matrices are at first those of the samples' forces, which are cheap and rough. */
  constructor(readonly states: WallStates) {
    const { samples, samples: { dofs: { model: { mesh } }, elements, start }, forces } = states;
    const countOf = (element: number): number => mesh.typeOf(element).shape.nodeCount;
    this.#matrices = new Float64Array(elements.reduce((sum, element) => sum + square(countOf(element)), 0));
    for (let place = 0, at = 0; place < elements.length; place++) {
      const n = countOf(elements[place]);
      for (let sample = start[place]; sample < start[place + 1]; sample++) {
        samples.addGeometric(this.#matrices, at, n, sample, forces, 3 * sample);
      }
      at += n * n;
    }
  }

  /** Replaces them with those of the elements themselves. */
  sharpen(): void {
    const { samples, answer: { dofs = samples.dofs, displacement } } = this.states;
    if (samples.count === 0) return;
    const cursor = new ElementCursor(elementArrays(dofs));
    const whole = new Float64Array(square(3 * MAX_ELEMENT_NODES));
    let at = 0;
    for (const element of samples.elements) {
      const formulation = cursor.moveTo(element);
      const { size } = formulation;
      const stride = 3 * formulation.fields.length;
      fillGeometric(whole, formulation, cursor.valuesOf(displacement));
      for (let row = 0; row < size; row += stride) {
        for (let column = 0; column < size; column += stride) this.#matrices[at++] = whole[row * size + column];
      }
    }
  }

  /** y += K_G v */
  addProduct(y: Float64Array, v: Float64Array, listener?: WorkListener): void {
    const { elements, dofs: { model: { mesh: { connectivity: { start, items } } } } } = this.states.samples;
    const matrices = this.#matrices;
    let at = 0;
    for (const element of elements) {
      let work = 0;
      for (let a = start[element], end = start[element + 1]; a < end; a++) {
        let fx = 0;
        let fy = 0;
        let fz = 0;
        for (let b = start[element]; b < end; b++) {
          const entry = matrices[at++];
          const from = 3 * items[b];
          fx += entry * v[from];
          fy += entry * v[from + 1];
          fz += entry * v[from + 2];
        }
        const to = 3 * items[a];
        y[to] += fx;
        y[to + 1] += fy;
        y[to + 2] += fz;
        work += fx * v[to] + fy * v[to + 1] + fz * v[to + 2];
      }
      listener?.(element, work);
    }
  }

  /** Adds to each node's entry the compression round it, times its area. */
  addCompression(nodal: Float64Array): void {
    const { samples, forces } = this.states;
    const { start, items } = samples.dofs.model.mesh.connectivity;
    samples.elements.forEach((element, place) => {
      let sum = 0;
      for (let sample = samples.start[place]; sample < samples.start[place + 1]; sample++) {
        sum += compressionOf(forces, 3 * sample);
      }
      for (let k = start[element]; k < start[element + 1]; k++) {
        nodal[items[k]] += sum / (start[element + 1] - start[element]);
      }
    });
  }
}
