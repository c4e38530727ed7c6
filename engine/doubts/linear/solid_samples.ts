import { memoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { CellValues, interpolate, SurfaceValues } from "../../elements/cell_values.ts";
import { familyOf, isAxisymmetric, type Section } from "../../elements/families.ts";
import { type ElementType, MAX_ELEMENT_NODES } from "../../elements/types.ts";
import { gather } from "../../model/mesh.ts";
import type { Dofs } from "../../system/dofs.ts";
import { bodyElements } from "../bodies.ts";

const cellOf = memoized(({ shape, family }: ElementType) =>
  new (family.isPlane ? SurfaceValues : CellValues)(shape, shape.rule(shape.name === "tet4" ? 1 : 2))
);

/**
 * The solids' shape gradients at a few points, kept so that many products cost little. A quadratic element has the points
 * of its reduced rule. A linear one has a single sample, its mean, on which all its formulations agree. Plane elements
 * count as solids. In a ring, the gradient along z is N over the radius, by which a radial motion strains the hoop.
 */
export class SolidSamples {
  readonly count: number;
  readonly elements: Int32Array;
  /** The volume that each sample stands for. */
  readonly weights: Float64Array;
  /** ∂N/∂x, ∂N/∂y, ∂N/∂z per node of each sample's element, from its entry of `#offsets` on. */
  readonly #gradients: Float64Array;
  readonly #offsets: Float64Array;

  constructor(readonly dofs: Dofs) {
    const { mesh } = dofs.model;
    const elements = mesh.derived(bodyElements);
    const countOf = (type: ElementType): number => type.shape.order === 1 ? 1 : cellOf(type).pointCount;
    let numbers = 0;
    this.count = 0;
    for (const element of elements) {
      const type = mesh.typeOf(element);
      this.count += countOf(type);
      numbers += 3 * type.shape.nodeCount * countOf(type);
    }
    this.elements = new Int32Array(this.count);
    this.weights = new Float64Array(this.count);
    this.#offsets = new Float64Array(this.count);
    this.#gradients = new Float64Array(numbers);
    const x = new Float64Array(3 * MAX_ELEMENT_NODES);
    let sample = 0;
    let offset = 0;
    for (const element of elements) {
      const type = mesh.typeOf(element);
      const cell = cellOf(type);
      gather(x, mesh.coordinates, mesh.connectivity, element);
      cell.moveTo(x);
      if (type.family.isPlane) addDepth(cell, x, dofs.model.sections[element]);
      for (let q = 0; q < countOf(type); q++, sample++, offset += 3 * type.shape.nodeCount) {
        this.elements[sample] = element;
        this.#offsets[sample] = offset;
        this.weights[sample] = type.shape.order === 1 ? cell.measure : cell.weights[q];
        if (type.shape.order === 1) this.#setMean(cell, offset);
        else this.#gradients.set(cell.gradients[q], offset);
      }
    }
  }

  #setMean({ gradients, weights, measure }: CellValues | SurfaceValues, offset: number): void {
    const mean = this.#gradients;
    for (let q = 0; q < weights.length; q++) {
      const share = weights[q] / measure;
      const dN = gradients[q];
      for (let k = 0; k < dN.length; k++) mean[offset + k] += share * dN[k];
    }
  }

  /** A sample's natural point. It is undefined for a mean, which stands at the centre. */
  pointOf(sample: number): Vec3 | undefined {
    const type = this.dofs.model.mesh.typeOf(this.elements[sample]);
    let first = sample;
    while (this.elements[first - 1] === this.elements[sample]) first--;
    return type.shape.order === 1 ? undefined : cellOf(type).rule[sample - first].point;
  }

  /** H = Σ uₐ ⊗ ∇Nₐ */
  fillGradient(H: Float64Array, sample: number, u: Float64Array): void {
    const { start, items } = this.dofs.elementSlots();
    const dN = this.#gradients;
    const element = this.elements[sample];
    for (let i = 0; i < 3; i++) {
      let x = 0;
      let y = 0;
      let z = 0;
      for (let k = start[element], end = start[element + 1], at = this.#offsets[sample]; k < end; k++, at += 3) {
        const value = u[3 * items[k] + i];
        x += value * dN[at];
        y += value * dN[at + 1];
        z += value * dN[at + 2];
      }
      H[3 * i] = x;
      H[3 * i + 1] = y;
      H[3 * i + 2] = z;
    }
    if (!this.#isPlane(element)) return;
    H[8] = H[2];
    H[2] = H[5] = 0;
  }

  #isPlane(element: number): boolean {
    return this.dofs.model.mesh.typeOf(element).family.isPlane;
  }

  /** fₐ += w P ∇Nₐ, for a row-major P, which it may change. */
  addForces(f: Float64Array, sample: number, P: Float64Array): void {
    const { start, items } = this.dofs.elementSlots();
    const dN = this.#gradients;
    const element = this.elements[sample];
    const weight = this.weights[sample];
    if (this.#isPlane(element)) {
      P[2] = P[8];
      P[5] =
        P[6] =
        P[7] =
        P[8] =
          0;
    }
    for (let k = start[element], end = start[element + 1], at = this.#offsets[sample]; k < end; k++, at += 3) {
      const x = weight * dN[at];
      const y = weight * dN[at + 1];
      const z = weight * dN[at + 2];
      const to = 3 * items[k];
      f[to] += P[0] * x + P[1] * y + P[2] * z;
      f[to + 1] += P[3] * x + P[4] * y + P[5] * z;
      f[to + 2] += P[6] * x + P[7] * y + P[8] * z;
    }
  }
}

function addDepth({ values, weights, gradients }: CellValues | SurfaceValues, x: Float64Array, section: Section): void {
  values.forEach((N, q) => {
    const position = interpolate(N, x);
    weights[q] *= familyOf(section).crossSection(section, N, position);
    for (let a = 0; a < N.length; a++) gradients[q][3 * a + 2] = isAxisymmetric(section) ? N[a] / position[0] : 0;
  });
}
