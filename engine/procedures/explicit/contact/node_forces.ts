// What the contacts of a step put on the nodes in one increment, and a bound on the frequency that they add.
import type { Vec3 } from "../../../base/vec3.ts";
import type { SurfaceCorner } from "./surface.ts";
import { addToNode } from "./vectors.ts";

export class NodeForces {
  /** The nodes that have a force, and the forces by the node's index in the mesh. */
  readonly nodes: number[] = [];
  readonly forces: Float64Array;
  /** The part of them that is friction. */
  readonly shears: Float64Array;
  readonly #stiffnesses: Float64Array;
  readonly #isListed: Uint8Array;

  constructor(nodeCount: number) {
    this.forces = new Float64Array(3 * nodeCount);
    this.shears = new Float64Array(3 * nodeCount);
    this.#stiffnesses = new Float64Array(nodeCount);
    this.#isListed = new Uint8Array(nodeCount);
  }

  clear(): void {
    const { forces, shears } = this;
    for (const node of this.nodes) {
      for (let at = 3 * node; at < 3 * node + 3; at++) forces[at] = shears[at] = 0;
      this.#stiffnesses[node] = this.#isListed[node] = 0;
    }
    this.nodes.length = 0;
  }

  /**
   * A spring k on the motion Σ wₐ uₐ holds no more energy than springs k W |wₐ| to the ground would, where W = Σ |wₐ|, by
   * Cauchy's inequality. `stiffness` is the node's share of those.
   */
  add(node: number, factor: number, force: Vec3, shear: Vec3 | undefined, stiffness: number): void {
    if (!this.#isListed[node]) this.nodes.push(node);
    this.#isListed[node] = 1;
    addToNode(this.forces, node, force, factor);
    if (shear) addToNode(this.shears, node, shear, factor);
    this.#stiffnesses[node] += stiffness;
  }

  /** Adds a force with a `sign` at the point that the functions `N` of some corners interpolate. `stiffness` is k W. */
  spread(
    corners: readonly SurfaceCorner[],
    N: ArrayLike<number>,
    sign: number,
    force: Vec3,
    shear: Vec3 | undefined,
    stiffness: number,
  ): void {
    for (let a = 0; a < corners.length; a++) {
      this.add(corners[a].node, sign * N[a], force, shear, stiffness * Math.abs(N[a]));
    }
  }

  squaredFrequency(masses: Float64Array): number {
    let most = 0;
    for (const node of this.nodes) most = Math.max(most, this.#stiffnesses[node] / masses[node]);
    return most;
  }

  /** Σ force · velocity, of its `forces` or its `shears`. */
  power(forces: Float64Array, v: Float64Array): number {
    let sum = 0;
    for (const node of this.nodes) {
      const at = 3 * node;
      sum += forces[at] * v[at] + forces[at + 1] * v[at + 1] + forces[at + 2] * v[at + 2];
    }
    return sum;
  }
}
