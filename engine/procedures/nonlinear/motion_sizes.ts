// How large a change of a structure's unknowns is.
import { distance, norm, vec3At } from "../../base/vec3.ts";
import type { Dofs } from "../../system/dofs.ts";

export class MotionSizes {
  /** The blocks of the unknowns from this one on are rotations. */
  readonly firstRotation: number;
  /** The size of the model. A rotation counts as the displacement that it gives over this length. */
  readonly lever: number;
  readonly #elementSizes: Float64Array;

  constructor(private readonly dofs: Dofs) {
    const { mesh } = dofs.model;
    const spanOf = (nodes: Int32Array): number =>
      nodes.reduce((most, node) => Math.max(most, distance(mesh.position(node), mesh.position(nodes[0]))), 0);
    this.firstRotation = dofs.firstRotation;
    const nodes = mesh.elementCount > 0 ? mesh.connectivity.items : Int32Array.from(dofs.attached.keys());
    const centre = mesh.centreOf(nodes);
    this.lever = 2 * nodes.reduce((most, node) => Math.max(most, distance(mesh.position(node), centre)), 0) || 1;
    this.#elementSizes = new Float64Array(mesh.elementCount).map((_, element) => spanOf(mesh.nodesOf(element)));
  }

  /** The largest motion of a node. With a `lever` of 0 it is the largest translation. */
  of(change: Float64Array, lever = this.lever): number {
    let square = 0;
    for (let i = 0; i < change.length; i += 3) {
      const own = change[i] * change[i] + change[i + 1] * change[i + 1] + change[i + 2] * change[i + 2];
      square = Math.max(square, i < 3 * this.firstRotation ? own : own * lever * lever);
    }
    return Math.sqrt(square);
  }

  /** For each element, the most that a node moves from the first one, over the element's size, or else turns. */
  local(change: Float64Array): Float64Array {
    return this.#elementSizes.map((length, element) => {
      const blocks = this.dofs.blocksOf(element);
      const first = vec3At(change, blocks[0]);
      return blocks.reduce((most, block) => {
        const moved = vec3At(change, block);
        return Math.max(most, block < this.firstRotation ? distance(moved, first) / length : norm(moved));
      }, 0);
    });
  }

  product(a: Float64Array, b: Float64Array): number {
    let sum = 0;
    for (let i = 0; i < a.length; i++) sum += a[i] * b[i] * (i < 3 * this.firstRotation ? 1 : this.lever * this.lever);
    return sum;
  }
}
