// Linear equations on the nodes of a deck, whichever keyword gives them.
import { add, norm, type Vec3 } from "../../base/vec3.ts";
import { DOF_NAMES } from "../../elements/physics.ts";
import { nodeSelector } from "../groups.ts";
import type { Deck } from "./deck.ts";
import { type DofShare, equationTerms, Freedoms } from "./freedoms.ts";

/** A factor under this share of an equation's greatest is rounding. */
const NEGLIGIBLE = 1e-13;

export class DeckEquations {
  readonly #attached = new Set<number>();
  #last?: { place: number };
  private readonly freedoms: Freedoms;

  constructor(private readonly deck: Deck) {
    this.freedoms = deck.state(Freedoms);
  }

  /** The terms are in the model's own degrees of freedom, and sum to 0. */
  emit(where: { place: number }, terms: readonly DofShare[]): void {
    this.#last = where;
    this.deck.emit(where, "constraint.equation", { terms: equationTerms(this.deck, terms) });
  }

  /** The products of vectors with the displacements of their nodes, and any further terms, sum to 0. */
  emitAlong(where: { place: number }, vectors: readonly [number, Vec3][], further: DofShare[] = []): void {
    const sums = new Map<number, Vec3>();
    for (const [node, vector] of vectors) sums.set(node, add(sums.get(node) ?? [0, 0, 0], vector));
    const least = NEGLIGIBLE * [...sums.values()].reduce((most, vector) => Math.max(most, norm(vector)), 0);
    const terms = [...sums].flatMap(([node, vector]) => vector.map((factor, dof) => ({ node, dof, factor })))
      .filter(({ node, dof, factor }) => Math.abs(factor) > least && !(dof === 2 && this.freedoms.isFlat(node)));
    for (const { node, dof } of [...terms, ...further]) this.use(where, node, dof);
    if (terms.length > 0) this.emit(where, [...terms, ...further]);
  }

  /** Gives a translation to a node that nothing else holds. */
  use(where: { place: number }, node: number, dof: number): void {
    this.#last = where;
    this.freedoms.useInEquation(node, dof);
  }

  /** The same, for each axis along which a direction has a part. */
  useAlong(where: { place: number }, node: number, direction: Vec3): void {
    for (const dof of [0, 1, 2].filter((dof) => direction[dof] !== 0)) this.use(where, node, dof);
  }

  /** A mass of zero brings such a node into the analysis, and the translations that nothing uses are held. */
  attachDummies(): void {
    const { deck } = this;
    for (const [node, used] of this.freedoms.dummies) {
      if (this.#attached.has(node)) continue;
      this.#attached.add(node);
      const on = nodeSelector(deck.mesh, [node]);
      const dofs = DOF_NAMES.filter((_, dof) => dof < 3 && !used.has(dof));
      deck.emit(this.#last!, "mass.point", { on, mass: 0 });
      if (dofs.length > 0) deck.emit(this.#last!, "constraint.fix", { on, dofs });
    }
  }
}
