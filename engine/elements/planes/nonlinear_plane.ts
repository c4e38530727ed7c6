// A plane element of any material in a nonlinear step. It is a continuum whose functions do not vary along z. In a ring
// each node has a second function, whose gradient N / r along z turns the node's radial motion into the hoop strain.
import type { Material } from "../../materials/material.ts";
import { Continuum } from "../continuum/continuum.ts";
import type { Smoothing } from "../continuum/dilatation.ts";
import { InnerModes } from "../continuum/inner_modes.ts";
import type { Samples } from "../elasticity.ts";
import type { ElementState, Heating } from "../formulation.ts";
import { temperatureAt } from "../point_places.ts";
import type { PlaneSection } from "./section.ts";
import type { PlaneStrains } from "./strains.ts";

export class NonlinearPlane {
  readonly continuum: Continuum;
  readonly #modes?: InnerModes;
  readonly #samples: Samples;
  /** For each unknown of the continuum that a node moves: its place there, and the element's unknown that it is. */
  readonly #links: [number, number][];
  readonly #values: Float64Array;
  readonly #change: Float64Array;
  readonly #force: Float64Array;
  readonly #tangent: Float64Array;

  constructor(private readonly strains: PlaneStrains, private readonly isRing: boolean) {
    const { matrix: { size, layout: { innerCount, pointCount } }, shape: { nodes }, volumes } = strains;
    const outer = (isRing ? 2 : 1) * size;
    const all = outer + 3 * innerCount / 2;
    this.continuum = new Continuum(pointCount, all / 3);
    this.#modes = innerCount > 0 ? new InnerModes(this.continuum, outer, 2) : undefined;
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

  historySize(material: Material): number {
    const size = this.continuum.historySize(material);
    return size && size + (this.#modes?.historySize ?? 0);
  }

  /** The strains must have been moved to the element. */
  moveTo(section: PlaneSection, heating?: Heating): void {
    const { cell, positions, shape, matrix, matrix: { B, size } } = this.strains;
    const outer = this.#values.length;
    this.#samples.gradients.forEach((dN, q) => {
      const N = shape.name === "tri3" ? shape.values(shape.centre) : cell.values[q];
      const temperature = heating ? temperatureAt(N, heating.temperatures) : NaN;
      this.continuum.points[q].moveTo(
        section,
        positions[q],
        temperature,
        heating ? temperatureAt(N, heating.references) : NaN,
      );
      dN.set(cell.gradients[q]);
      for (let a = 0; this.isRing && a < shape.nodeCount; a++) {
        dN[size + 3 * a + 2] = cell.values[q][a] / positions[q][0];
      }
      for (let at = outer, column = size; at < dN.length; at += 3, column += 2) {
        dN[at] = B[matrix.rowAt(0, q) + column];
        dN[at + 1] = B[matrix.rowAt(1, q) + column + 1];
      }
    });
    this.continuum.moveTo(this.#samples, section.material, section.theory === "stress", this.#smoothing());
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
    if (!(this.#modes ?? this.continuum).respond(this.#force, tangent && this.#tangent, state)) return false;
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
