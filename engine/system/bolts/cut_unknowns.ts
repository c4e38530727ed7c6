// A bolt's cut exists only among the unknowns. Each of its nodes has a twin, a second block of displacement that the elements
// beyond the cut use in place of the node's own. So sets, supports, faces and heat see a mesh that is whole.
import { InputError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { addAt, vec3At } from "../../base/vec3.ts";
import type { Lists } from "../../linalg/lists.ts";
import type { Bolt } from "../../model/bolts/bolt.ts";
import { type CutSides, sidesOf } from "../../model/bolts/sides.ts";
import type { Mesh } from "../../model/mesh.ts";

export interface CutUnknowns extends CutSides {
  readonly bolt: Bolt;
  /** The twins of `nodes` have the blocks from this one on. */
  readonly firstTwin: number;
  /** The unknown of the shortening. It has the block after the twins to itself. */
  readonly shortening: number;
}

/** Numbers the blocks of some bolts, which follow the displacements of the nodes. */
export function cutUnknowns(mesh: Mesh, bolts: readonly Bolt[]): CutUnknowns[] {
  let next = mesh.nodeCount;
  return bolts.map((bolt) => {
    const sides = sidesOf(mesh, bolt);
    const firstTwin = next;
    next += sides.nodes.length + 1;
    return { ...sides, bolt, firstTwin, shortening: 3 * (next - 1) };
  });
}

/** Puts the twins into the lists of the elements' slots. */
export function useTwins(mesh: Mesh, { start, items }: Lists, cuts: readonly CutUnknowns[]): void {
  for (const { bolt, nodes, beyond, firstTwin } of cuts) {
    nodes.forEach((node, k) => {
      for (const element of beyond[k]) {
        const slots = items.subarray(start[element], start[element + 1]);
        if (!slots.includes(node)) {
          throw new InputError(
            `The bolt ${quote(bolt.name)} and an earlier one both cut the shank at ${mesh.describeNode(node)}. ` +
              `To tighten that one again, give its "name" or its "on".`,
            bolt.origin,
          );
        }
        slots.forEach((slot, place) => slots[place] = slot === node ? firstTwin + k : slot);
      }
    });
  }
}

/** Forces, with those on the twins moved to their nodes. */
export function onNodes(cuts: readonly CutUnknowns[], forces: Float64Array): Float64Array {
  const gathered = cuts.length > 0 ? forces.slice() : forces;
  for (const { nodes, firstTwin } of cuts) {
    nodes.forEach((node, k) => addAt(gathered, node, vec3At(forces, firstTwin + k)));
  }
  return gathered;
}
