// Decides which lines and faces are elements. The others only mark the boundaries of elements, as in a deck by Gmsh.
import { InputError } from "../../base/errors.ts";
import { SURFACE_TYPES } from "../../elements/types.ts";
import { elementKind, type FileCellKind } from "../mesh_file.ts";
import { QUADRATIC_LINE } from "./cell_types.ts";
import type { Deck } from "./deck.ts";

/** The surfaces that no section names, in a mesh that has no solids for them to mark. */
const BARE_SURFACES = new Map(SURFACE_TYPES.map(({ name }) => [name, elementKind(name)]));

export function isBare(kind: FileCellKind): boolean {
  return kind.type !== undefined && BARE_SURFACES.get(kind.type.name) === kind;
}

export function settleElements(deck: Deck): void {
  const { kinds } = deck.mesh;
  for (const scope of deck.scopes) {
    for (const card of scope.cards.filter((card) => card.isSection)) {
      deck.report.attempt(card, () => promote(deck, deck.named("element", card.need("ELSET"), scope).items));
    }
  }
  if (kinds.some(({ dimension }) => dimension === 3)) return;
  kinds.forEach(({ becomes }, cell) => {
    if (becomes?.dimension === 2) kinds[cell] = BARE_SURFACES.get(becomes.type!.name)!;
  });
}

function promote({ mesh: { kinds, cellIds } }: Deck, cells: readonly number[]): void {
  for (const cell of cells) kinds[cell] = kinds[cell].becomes ?? kinds[cell];
  const line = cells.find((cell) => kinds[cell] === QUADRATIC_LINE);
  if (line === undefined) return;
  throw new InputError(
    `This section makes element ${cellIds.idOf(line)} a truss with 3 nodes, which is not supported. Make its type ` +
      `T3D2, or B32 if it is a beam; if it marks an edge, take it out of the set.`,
  );
}
