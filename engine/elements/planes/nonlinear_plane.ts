// A plane element of any material in a nonlinear step. It is a continuum whose functions do not vary along z. In a ring
// each node has a second function, whose gradient N / r along z turns the node's radial motion into the hoop strain.
import type { Smoothing } from "../continuum/dilatation.ts";
import { ContinuumElement } from "../continuum/mod.ts";
import type { Samples } from "../elasticity.ts";
import type { ElementState, Heating } from "../formulation.ts";
import type { PlaneSection } from "./section.ts";
import type { PlaneStrains } from "./strains.ts";

export class NonlinearPlane {
  readonly continuum: ContinuumElement;
  /** The shape functions that give the temperature of each point. */
  readonly #heatValues: Float64Array[];
  readonly #samples: Samples;
  /** For each unknown of the continuum that a node moves: its place there, and the element's unknown that it is. */
  readonly #links: [number, number][];
  readonly #values: Float64Array;
  readonly #change: Float64Array;
  readonly #force: Float64Array;
  readonly #tangent: Float64Array;

  constructor(private readonly strains: PlaneStrains, private readonly isRing: boolean) {
    const { matrix: { size, layout: { innerCount, pointCount } }, shape, shape: { nodes }, cell, volumes } = strains;
    const outer = (isRing ? 2 : 1) * size;
    const all = outer + 3 * innerCount / 2;
    this.continuum = new ContinuumElement({ pointCount, functionCount: outer / 3, modeCount: innerCount / 2, axes: 2 });
    this.#heatValues = cell.values.map((N) => shape.name === "tri3" ? shape.values(shape.centre) : N);
    this.#samples = { gradients: Array.from(volumes, () => new Float64Array(all)), weights: volumes };
    this.#links = nodes.flatMap((
      _,
      a,
    ): [number, number][] => [
      [3 * a, 3 * a],
      [3 * a + 1, 3 * a + 1],
      ...isRing ? [[size + 3 * a + 2, 3 * a] as [number, number]] : [],
    ]);
    [this.#values, this.#change, this.#force] = [0, 1, 2].map(() => new Float64Array(outer));
    this.#tangent = new Float64Array(outer * outer);
  }

  /** The strains must have been moved to the element. */
  moveTo(section: PlaneSection, heating?: Heating): void {
    const { cell, positions, shape, matrix, matrix: { B, size } } = this.strains;
    const outer = this.#values.length;
    this.#samples.gradients.forEach((dN, q) => {
      dN.set(cell.gradients[q]);
      for (let a = 0; this.isRing && a < shape.nodeCount; a++) {
        dN[size + 3 * a + 2] = cell.values[q][a] / positions[q][0];
      }
      for (let at = outer, column = size; at < dN.length; at += 3, column += 2) {
        dN[at] = B[matrix.rowAt(0, q) + column];
        dN[at + 1] = B[matrix.rowAt(1, q) + column + 1];
      }
    });
    this.continuum.moveTo({
      samples: this.#samples,
      section,
      heating,
      heatValues: this.#heatValues,
      positionOf: (point) => positions[point],
      isThin: section.theory === "stress",
      smoothing: this.#smoothing(),
    });
  }

  respond(
    force: Float64Array,
    tangent: Float64Array | undefined,
    { values, isFinite, history, change }: ElementState,
  ): boolean {
    const { size } = this.strains.matrix;
    const outer = this.#values.length;
    for (const [own, unknown] of this.#links) {
      // The translation of the first node strains nothing but the hoops, and would only cost digits.
      this.#values[own] = values[unknown] - (own < size ? values[unknown % 3] : 0);
      this.#change[own] = change?.[unknown] ?? 0;
    }
    const state = { values: this.#values, isFinite, history, change: change && this.#change };
    if (!this.continuum.respond(this.#force, tangent && this.#tangent, state)) return false;
    force.fill(0, 0, size);
    tangent?.fill(0, 0, size * size);
    for (const [own, unknown] of this.#links) {
      force[unknown] += this.#force[own];
      for (const [other, column] of tangent ? this.#links : []) {
        tangent![unknown * size + column] += this.#tangent[own * outer + other];
      }
    }
    return true;
  }

  #smoothing(): Smoothing | undefined {
    const { shape, positions } = this.strains;
    if (shape.order === 1) return undefined;
    if (shape.figure === "tri") return { basis: positions.map(() => [1]), resistsRipple: true };
    return { basis: positions.map(([x, y]) => [1, x - positions[4][0], y - positions[4][1]]), resistsRipple: false };
  }
}
