// Bonds between surfaces whose meshes need not match.
import { InputError } from "../../../base/errors.ts";
import type { Selector } from "../../../model/selectors.ts";
import type { Card } from "../card.ts";
import { masterNamed, nodesOfSurface, surfaceNamed, surfaceSelector } from "../contact_sides.ts";
import { type Deck, type DeckSurface, type IdScope, qualified } from "../deck.ts";
import { Freedoms } from "../freedoms.ts";
import type { KeywordRow } from "../keyword.ts";

export const TIE_KEYWORDS: KeywordRow[] = [
  {
    name: "TIE",
    level: "part",
    parameters: "NAME, POSITION TOLERANCE, TIED NSET, ADJUST=|YES|NO, TYPE=SURFACE TO SURFACE|NODE TO SURFACE, " +
      "NO ROTATION, NO THICKNESS",
    read: { joint: readTie },
  },
];

function readTie(card: Card, deck: Deck, scope: IdScope): void {
  const tolerance = card.real("POSITION TOLERANCE", 0);
  if (tolerance < 0) throw new InputError("POSITION TOLERANCE cannot be negative. Correct it.");
  const rows = [...card.rows()].filter((row) => row.length > 0);
  if (rows.length === 0) {
    throw new InputError("*TIE lacks its data line. Give the slave surface and the master surface.");
  }
  deck.report.eachRow(card, (row) => {
    const slave = slaveOf(card, deck, scope, surfaceNamed(deck, scope, row.atMost(2).text(0)));
    const master = masterNamed(deck, scope, row.text(1));
    const freedoms = deck.state(Freedoms);
    if (card.has("NO ROTATION") && nodesOfSurface(deck, slave).some((node) => freedoms.has(node, 3))) {
      throw new InputError(
        "A tie holds the rotations of shells and beams too, so NO ROTATION is not supported. Remove it.",
      );
    }
    const name = card.get("NAME") ? qualified(scope, card.need("NAME")) : undefined;
    deck.emit(row, "constraint.tie", {
      name: name && rows.length > 1 ? `${name}-${rows.findIndex(({ place }) => place === row.place) + 1}` : name,
      ...tieSides(deck, slave, master),
      gap: tolerance || undefined,
    });
  });
}

function slaveOf(card: Card, deck: Deck, scope: IdScope, surface: DeckSurface): DeckSurface {
  if (!card.has("TIED NSET")) return surface;
  const tied = new Set(deck.namedTargets("node", card.need("TIED NSET"), scope).items);
  const nodes = nodesOfSurface(deck, surface);
  if (nodes.every((node) => tied.has(node))) return surface;
  return { holds: "nodes", items: nodes.filter((node) => tied.has(node)) };
}

export function tieSides(deck: Deck, slave: DeckSurface, master: DeckSurface): { on: Selector; to: Selector } {
  return { on: surfaceSelector(deck, slave), to: surfaceSelector(deck, master) };
}
