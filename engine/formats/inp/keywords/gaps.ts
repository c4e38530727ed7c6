// Elements of two nodes that carry only compression.
import { InputError } from "../../../base/errors.ts";
import { norm, subtract } from "../../../base/vec3.ts";
import { nodeSelector } from "../../groups.ts";
import { at, type Card, PlacedError } from "../card.ts";
import { GAP } from "../cell_types.ts";
import type { Deck, IdScope } from "../deck.ts";
import { DeckEquations } from "../equations.ts";
import type { KeywordRow } from "../keyword.ts";
import { turned, unit } from "../placement.ts";
import { Missing } from "../report.ts";

export const GAP_KEYWORDS: KeywordRow[] = [
  {
    name: "GAP",
    level: "part",
    parameters: "ELSET",
    read: { joint: (card, deck, scope) => deck.state(Gaps).read(card, scope) },
    finish: (deck) => deck.state(Gaps).checkComplete(),
    notes: ["NAME", "HARD"],
    firstFraction: 0,
  },
];

export class Gaps {
  /** By cell, the parameters of contact.gap. */
  readonly #gaps = new Map<number, { place: number; params: object }>();

  constructor(private readonly deck: Deck) {}

  get isEmpty(): boolean {
    return this.#gaps.size === 0;
  }

  /** The line has the clearance and the direction. CalculiX's goes on with an unused field, a stiffness and a tension. */
  read(card: Card, scope: IdScope): void {
    const { deck, deck: { mesh } } = this;
    const [row] = card.fewRows(1, 1);
    const cells = [...new Set(deck.namedTargets("element", card.need("ELSET"), scope).items)];
    const [clearance, given, [, slope, tension]] = at(
      row,
      () => [row.atMost(7).real(0, 0), row.vector(1), row.vector(4)] as const,
    );
    if (slope < 0) throw new PlacedError("The stiffness of a gap cannot be negative. Correct it.", row.place);
    if (tension > 0 && !card.note) {
      deck.warnOfCalculix(
        row,
        "An open gap carries nothing here. In CalculiX it pulls, with up to the last number of this line, and a closed " +
          "one is softer until its force is far above that.",
      );
    }
    for (const cell of cells) {
      const id = mesh.cellIds.idOf(cell);
      if (mesh.kinds[cell] !== GAP) {
        throw new InputError(`Element ${id} of this set is no GAPUNI. Take it out of the set.`);
      }
      if (this.#gaps.has(cell)) throw new InputError(`Element ${id} already has a *GAP. Give each element one.`);
      const [first, second] = mesh.nodesOf(cell);
      const along = norm(given) > 0
        ? turned(scope.placement, given)
        : subtract(mesh.position(second), mesh.position(first));
      const direction = at(row, () => unit(along, "The direction of the gap"));
      for (const node of [first, second]) deck.state(DeckEquations).useAlong(card, node, direction);
      const named = card.note?.get("NAME");
      const params = {
        name: named && cells.length === 1 ? named : `${named ?? "Gap"}-${id}`,
        on: nodeSelector(mesh, [first]),
        to: nodeSelector(mesh, [second]),
        direction,
        clearance,
        stiffness: card.note?.has("HARD") ? undefined : slope || undefined,
      };
      this.#gaps.set(cell, { place: row.place, params });
    }
  }

  checkComplete(): void {
    const { mesh, report } = this.deck;
    const bare = mesh.kinds.findIndex((kind, cell) => kind === GAP && !this.#gaps.has(cell));
    if (bare < 0) return;
    report.attempt({ place: mesh.places[bare] }, () => {
      throw new Missing(`Element ${mesh.cellIds.idOf(bare)} has no *GAP. Add one.`);
    });
  }

  /** `iterates` says whether anything else makes the deck's static steps nonlinear. */
  emit(iterates: boolean): void {
    const [first] = this.#gaps.values();
    if (first && !iterates) {
      this.deck.warnOfCalculix(
        first,
        "The gaps open and close here. CalculiX takes them for linear springs, since nothing else is nonlinear. For both, give the steps NLGEOM.",
      );
    }
    for (const gap of this.#gaps.values()) this.deck.emit(gap, "contact.gap", { ...gap.params });
  }
}
