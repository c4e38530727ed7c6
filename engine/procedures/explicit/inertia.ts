import { square } from "../../base/math.ts";
import { distance } from "../../base/vec3.ts";
import { product, transposed } from "../../linalg/dense.ts";
import type { Dofs } from "../../system/dofs.ts";

/** The lumped mass matrix: a number for each block of translations, and a 3 × 3 tensor for each block of rotations. */
export class Inertia {
  /** The mass of each block. It is 0 for a block of rotations. */
  readonly masses: Float64Array;
  readonly #tensors: Float64Array;
  readonly #unturned = new Map<number, Float64Array>();
  readonly #firstRotation: number;

  /** `blockCount` may be above that of `dofs`, for unknowns inside elements. */
  constructor(readonly dofs: Dofs, blockCount: number) {
    this.#firstRotation = dofs.model.mesh.nodeCount;
    this.masses = new Float64Array(blockCount);
    this.#tensors = new Float64Array(9 * (dofs.blockCount - this.#firstRotation));
  }

  add(node: number, mass: number, tensor?: Float64Array): void {
    this.masses[node] += mass;
    const at = 9 * (this.dofs.blockOf(node, "rotation") - this.#firstRotation);
    tensor?.forEach((value, k) => this.#tensors[at + k] += value);
  }

  /** The total mass of the nodes. */
  get total(): number {
    return this.masses.subarray(0, this.#firstRotation).reduce((sum, mass) => sum + mass, 0);
  }

  isRotation(block: number): boolean {
    return block >= this.#firstRotation && block < this.dofs.blockCount;
  }

  /** Row i and column j of a block. */
  entry(block: number, i: number, j: number): number {
    if (this.isRotation(block)) return this.#tensors[9 * (block - this.#firstRotation) + 3 * i + j];
    return i === j ? this.masses[block] : 0;
  }

  /** Entry `unknown` of M v. */
  momentum(v: Float64Array, unknown: number): number {
    const block = (unknown / 3) | 0;
    if (!this.isRotation(block)) return this.masses[block] * v[unknown];
    const T = this.#tensors;
    const row = 3 * (unknown - 3 * this.#firstRotation);
    return T[row] * v[3 * block] + T[row + 1] * v[3 * block + 1] + T[row + 2] * v[3 * block + 2];
  }

  /** The least mass of a node. For rotations, it is a measure of the least inertia that a node could have. */
  least(ofRotations: boolean): number {
    const mass = this.masses.reduce((least, mass) => mass > 0 ? Math.min(least, mass) : least, Infinity);
    if (!ofRotations) return mass;
    const { mesh } = this.dofs.model;
    if (mesh.elementCount === 0) return mass;
    const [a, b] = mesh.nodesOf(0);
    return mass * square(distance(mesh.position(a), mesh.position(b)));
  }

  /** Sets a block's tensor to R I Rᵀ, with I as it was before any turn. */
  turn(block: number, R: Float64Array): void {
    const at = 9 * (block - this.#firstRotation);
    if (!this.#unturned.has(block)) this.#unturned.set(block, this.#tensors.slice(at, at + 9));
    this.#tensors.set(product(product(R, this.#unturned.get(block)!, 3), transposed(R, 3), 3), at);
  }

  kineticEnergy(v: Float64Array): number {
    const tensors = this.#tensors;
    let twice = sumOfSquares(v, this.masses);
    for (let k = 0, at = 3 * this.#firstRotation; k < tensors.length; at += 3) {
      for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) twice += tensors[k++] * v[at + i] * v[at + j];
    }
    return twice / 2;
  }
}

/** Σ m |v|² over the blocks. */
function sumOfSquares(v: Float64Array, masses: Float64Array): number {
  let sum = 0;
  for (let block = 0, at = 0; block < masses.length; block++, at += 3) {
    sum += masses[block] * (v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
  }
  return sum;
}
