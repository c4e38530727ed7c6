// What the contacts of a step put on the nodes in one increment, and a bound on the frequency that they add.
import { addAt, type Vec3 } from "../../../base/vec3.ts";

export class NodeForces {
  /** The nodes that have a force, and the forces by the node's index in the mesh. */
  readonly nodes: number[] = [];
  readonly forces: Float64Array;
  readonly #stiffnesses: Float64Array;
  readonly #isListed: Uint8Array;

  constructor(nodeCount: number) {
    this.forces = new Float64Array(3 * nodeCount);
    this.#stiffnesses = new Float64Array(nodeCount);
    this.#isListed = new Uint8Array(nodeCount);
  }

  clear(): void {
    const { forces } = this;
    for (const node of this.nodes) {
      forces[3 * node] =
        forces[3 * node + 1] =
        forces[3 * node + 2] =
        this.#stiffnesses[node] =
        this.#isListed[node] =
          0;
    }
    this.nodes.length = 0;
  }

  /**
   * A spring k on the motion Σ wₐ uₐ holds no more energy than springs k W |wₐ| to the ground would, where W = Σ |wₐ|, by
   * Cauchy's inequality. `stiffness` is the node's share of those.
   */
  add(node: number, force: Vec3, factor: number, stiffness: number): void {
    if (!this.#isListed[node]) this.nodes.push(node);
    this.#isListed[node] = 1;
    addAt(this.forces, node, force, factor);
    this.#stiffnesses[node] += stiffness;
  }

  squaredFrequency(masses: Float64Array): number {
    let most = 0;
    for (const node of this.nodes) most = Math.max(most, this.#stiffnesses[node] / masses[node]);
    return most;
  }

  /** Σ force · velocity. */
  power(v: Float64Array): number {
    const { forces } = this;
    let sum = 0;
    for (const node of this.nodes) {
      const at = 3 * node;
      sum += forces[at] * v[at] + forces[at + 1] * v[at + 1] + forces[at + 2] * v[at + 2];
    }
    return sum;
  }
}
