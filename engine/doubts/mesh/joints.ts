import { Groups } from "../../base/groups.ts";
import { lazy } from "../../base/memo.ts";
import type { Constraint } from "../../model/conditions.ts";
import { heldValuesOf, nodesOfConstraint, tiesOf } from "../../model/constraint_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import { isSolidNode } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";

const TRANSLATIONS = 0b000111;
const ALL_FREEDOMS = 0b111111;

/** What the constraints of a step join to each other, and to the ground. */
export class NodeLinks {
  /** Nodes that a chain of equations and couplings links. */
  readonly direct = lazy(() => this.#tiedGroups());
  /** The same groups, but beams may be links of the chain too, as a bolt is. */
  readonly throughBeams = lazy(() => {
    const groups = this.#tiedGroups();
    for (const beam of this.mesh.derived(beamElements)) groups.uniteAll(this.mesh.nodesOf(beam));
    return groups;
  });
  readonly #groupsOnSolids = lazy(() => {
    const tied = this.constraints.flatMap(tiesOf).flat();
    return new Set(tied.filter((node) => isSolidNode(this.mesh, node)).map((node) => this.direct().of(node)));
  });
  /** Per node, a bit for each prescribed degree of freedom. */
  readonly #held = lazy(() => {
    const held = new Uint8Array(this.mesh.nodeCount);
    for (const constraint of this.constraints) {
      for (const { dof } of heldValuesOf(constraint)) {
        for (const node of nodesOfConstraint(constraint)) held[node] |= 1 << dof;
      }
    }
    return held;
  });

  constructor(readonly mesh: Mesh, readonly constraints: readonly Constraint[]) {}

  #tiedGroups(): Groups {
    const groups = new Groups(this.mesh.nodeCount);
    for (const nodes of this.constraints.flatMap(tiesOf)) groups.uniteAll(nodes);
    return groups;
  }

  isOnSolid(node: number): boolean {
    return isSolidNode(this.mesh, node) || this.#groupsOnSolids().has(this.direct().of(node));
  }

  isPinned(node: number): boolean {
    return (this.#held()[node] & TRANSLATIONS) === TRANSLATIONS;
  }

  isClamped(node: number): boolean {
    return this.#held()[node] === ALL_FREEDOMS;
  }
}
