// Abaqus's *IMPERFECTION, where it lists how far the nodes move.
import { InputError } from "../../../base/errors.ts";
import type { Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";

export const IMPERFECTION_KEYWORDS: KeywordRow[] = [
  {
    name: "IMPERFECTION",
    level: "model",
    parameters: "INPUT, SYSTEM=R",
    read: { surface: moveNodes },
    firstFraction: 1,
    passedOver: { applies: () => true, what: "*IMPERFECTION", remedy: "give the nodes where they are to be" },
    isMesh: true,
  },
];

function moveNodes(card: Card, deck: Deck): void {
  // Those lines list modes, and the parameter is refused.
  if (card.has("FILE")) return;
  const moved = new Set<number>();
  deck.report.eachRow(card, (row) => {
    const offset = row.atMost(4).vector(1);
    for (const node of new Set(deck.targets("node", row.text(0)).items)) {
      if (moved.has(node)) throw new InputError(`Node ${deck.mesh.nodeIds.idOf(node)} is listed twice. Keep one line.`);
      moved.add(node);
      offset.forEach((distance, axis) => deck.mesh.coordinates[3 * node + axis] += distance);
    }
  }, 1);
}
