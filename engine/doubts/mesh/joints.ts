import { Groups } from "../../base/groups.ts";
import { lazy } from "../../base/memo.ts";
import type { Constraint } from "../../model/conditions.ts";
import { heldValuesOf, nodesOfConstraint, tiesAmong, tiesOf } from "../../model/constraint_kinds.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Spring } from "../../model/springs.ts";
import { elementsAt, faceOf } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import { nodesOfSide } from "../../system/constraints/ties/seams.ts";

const TRANSLATIONS = 0b000111;
const ALL_FREEDOMS = 0b111111;

/** What the constraints of a step, and any springs and contacts, join to each other, and to the ground. */
export class NodeLinks {
  /** Nodes that a chain of equations, couplings, ties and springs links. */
  readonly direct = lazy(() => this.#tiedGroups());
  /** The same groups, but beams may be links of the chain too, as a bolt is. */
  readonly throughBeams = lazy(() => {
    const groups = this.#tiedGroups();
    for (const beam of this.mesh.derived(beamElements)) groups.uniteAll(this.mesh.nodesOf(beam));
    return groups;
  });
  readonly #ties = lazy((): (readonly number[])[] => [
    ...this.constraints.flatMap(tiesOf),
    ...this.springs.filter(({ isGrounded }) => !isGrounded).flatMap(({ links }) => links.map(({ nodes }) => nodes)),
    ...this.contacts.flatMap(({ links = [] }) => links.map(({ nodes }) => nodes).filter(({ length }) => length > 1)),
  ]);
  readonly #tied = lazy(() => new Set(this.#ties().flat()));
  readonly #groupsOnBodies = lazy(() =>
    new Set([...this.#tied()].filter((node) => isBodyNode(this.mesh, node)).map((node) => this.direct().of(node)))
  );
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

  /** The nodes of the two sides of each contact. */
  readonly #contacting = lazy(() =>
    this.contacts.map(({ on, to }) =>
      [on, to].map((faces) => new Set(faces.flatMap((face) => faceOf(this.mesh, face).nodes)))
    )
  );

  /** The nodes of the two sides of each tie. */
  readonly #bonded = lazy(() =>
    tiesAmong(this.constraints).map(({ on, to, onEdges, toEdges, onNodes }) =>
      [nodesOfSide(this.mesh, on, onEdges, onNodes), nodesOfSide(this.mesh, to, toEdges)].map((nodes) => new Set(nodes))
    )
  );
  /** The groups through beams, without the ties of faces and edges. */
  readonly #withoutBonds = lazy((): Groups => {
    const bonds = new Set<Constraint>(tiesAmong(this.constraints).filter(({ onNodes }) => onNodes.length === 0));
    const others = this.constraints.filter((constraint) => !bonds.has(constraint));
    return new NodeLinks(this.mesh, others, this.springs, this.contacts).throughBeams();
  });

  constructor(
    readonly mesh: Mesh,
    readonly constraints: readonly Constraint[],
    readonly springs: readonly Spring[],
    readonly contacts: readonly ContactPair[],
  ) {}

  /** Whether a contact lets one of some nodes press on one of some others. */
  mayPress(one: readonly number[], other: readonly number[]): boolean {
    return this.#contacting().some((sides) => spans(sides, one, other));
  }

  /** Whether something joins some nodes to others, and not only by way of a third part that both are tied to. */
  joinsDirectly(one: readonly number[], other: readonly number[]): boolean {
    const groups = this.#withoutBonds();
    return this.mayPress(one, other) || this.#bonded().some((sides) => spans(sides, one, other)) ||
      one.some((a) => other.some((b) => a !== b && groups.of(a) === groups.of(b)));
  }

  isInContact(node: number): boolean {
    return this.#contacting().some((sides) => sides.some((side) => side.has(node)));
  }

  #tiedGroups(): Groups {
    const groups = new Groups(this.mesh.nodeCount);
    for (const nodes of this.#ties()) groups.uniteAll(nodes);
    return groups;
  }

  isTied(node: number): boolean {
    return this.#tied().has(node);
  }

  /** Whether a node belongs to a solid or a surface, or is linked to one that does. */
  isOnBody(node: number): boolean {
    return isBodyNode(this.mesh, node) || this.#groupsOnBodies().has(this.direct().of(node));
  }

  /** Whether any of its rotations is prescribed. */
  isHeldFromTurning(node: number): boolean {
    return this.#held()[node] > TRANSLATIONS;
  }

  isPinned(node: number): boolean {
    return (this.#held()[node] & TRANSLATIONS) === TRANSLATIONS;
  }

  isClamped(node: number): boolean {
    return this.#held()[node] === ALL_FREEDOMS;
  }
}

/** Whether two sides hold nodes of two lists, one each, besides those that the lists share. */
function spans([on, to]: Set<number>[], one: readonly number[], other: readonly number[]): boolean {
  const leads = (from: Set<number>, onto: Set<number>): boolean =>
    one.some((a) => from.has(a) && !other.includes(a)) && other.some((b) => onto.has(b) && !one.includes(b));
  return leads(on, to) || leads(to, on);
}

export function isBodyNode(mesh: Mesh, node: number): boolean {
  return elementsAt(mesh, node).some((element) => !mesh.typeOf(element).family.hasAxis);
}
