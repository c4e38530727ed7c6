// Reads the mesh, instance by instance.
import { InputError } from "../../base/errors.ts";
import { BEAM } from "../mesh_file.ts";
import type { Card, CardGroup } from "./card.ts";
import { type Deck, type IdScope, type InstanceMotion, Names, type SetKind } from "./deck.ts";
import { FIELDS_PER_LINE } from "./keywords/mesh.ts";
import { readPass } from "./keywords/mod.ts";
import { settleElements } from "./markers.ts";
import type { Outline } from "./outline.ts";
import { instancePlacement } from "./placement.ts";
import { ToolFaces } from "./tools/faces.ts";

const MAX_INSTANCE_CARDS = 1_000_000;

export function readGeometry(deck: Deck, outline: Outline): void {
  const parts = new Names<CardGroup>("part");
  const { report } = deck;
  for (const part of outline.parts) report.attempt(part.card, () => parts.define(part.card.need("NAME"), part));
  const unused = new Set(outline.parts);
  let cardCount = 0;
  for (const { card, cards } of outline.instances) {
    report.attempt(card, () => {
      const part = parts.get(card.need("PART"));
      const name = card.need("NAME");
      unused.delete(part);
      if ((cardCount += part.cards.length) > MAX_INSTANCE_CARDS) {
        throw new InputError(`The instances may hold ${MAX_INSTANCE_CARDS} keyword lines in all. Join some cards.`);
      }
      const scope = newScope(deck, name, [...part.cards, ...cards], instancePlacement(card));
      readScope(deck, deck.instances.define(name, scope));
    });
  }
  for (const { card } of unused) report.warn(card.place, "This part has no *INSTANCE, so it is not in the model.");
  readScope(deck, newScope(deck, "", outline.model));
  report.attempt({ place: 0 }, () => addSecondHalves(deck));
  settleElements(deck);
  deck.state(ToolFaces).build();
  readPass(deck, "surface");
}

/** A three-node beam's second half follows the highest id, and joins every set that holds the first. */
function addSecondHalves(deck: Deck): void {
  const { mesh, farNodes, secondHalves, orientingNodes } = deck;
  for (const [cell, far] of farNodes) {
    const half = mesh.addCell(mesh.cellIds.highest + 1, BEAM, [mesh.nodesOf(cell)[1], far], mesh.places[cell]);
    secondHalves.set(cell, half);
    if (orientingNodes.has(cell)) orientingNodes.set(half, orientingNodes.get(cell)!);
  }
  if (secondHalves.size === 0) return;
  for (const { items } of deck.sets.element.values()) for (const half of deck.halvesOf(items)) items.push(half);
}

function newScope({ mesh }: Deck, name: string, cards: Card[], placement?: InstanceMotion): IdScope {
  const from = (first: number): IdScope["numbering"][SetKind] => ({ first, end: first, offset: 0 });
  return { name, cards, placement, numbering: { node: from(mesh.nodeIds.count), element: from(mesh.cellCount) } };
}

/** Nodes are read first, then elements, then sets, wherever their cards stand. */
function readScope(deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  const { node, element } = scope.numbering;
  deck.scopes.push(scope);
  node.offset = offsetOf(deck, "node", scope);
  readPass(deck, "node", [scope]);
  node.end = mesh.nodeIds.count;
  element.offset = offsetOf(deck, "element", scope);
  readPass(deck, "element", [scope]);
  element.end = mesh.cellCount;
  readPass(deck, "set", [scope]);
}

/** A scope keeps its ids unless one could be in use; then all of them follow the highest in use. */
function offsetOf(deck: Deck, kind: SetKind, scope: IdScope): number {
  const ids = deck.idsOf(kind);
  if (ids.count === 0) return 0;
  for (const card of scope.cards.filter((card) => card.is(kind))) {
    let continues = false;
    for (const row of card.rows()) {
      if (!continues && ids.find(row.digits(0)) >= 0) return ids.highest;
      continues = kind === "element" && row.endsInComma && row.length >= FIELDS_PER_LINE;
    }
  }
  return 0;
}
