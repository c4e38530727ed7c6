// Gaps between nodes, as GAPUNI elements.
import { quote } from "../../base/text.ts";
import { distance, vec3At } from "../../base/vec3.ts";
import { materialsIn } from "../../elements/families.ts";
import { meanModulusOf } from "../../materials/material.ts";
import { actsIn } from "../../model/conditions.ts";
import type { ContactPair } from "../../model/contact.ts";
import { comment, dataLine, type Lines, note } from "./cards.ts";
import { type DeckDraft, inexpressible, SEPARATE_DECKS, vibrates } from "./deck.ts";

/** The stiffness that stands for a hard gap, in Young's moduli times the size of the model. */
const HARDNESS = 100;
/** CalculiX rounds the corner of a gap's law, and lets it pull. This share of the model's size sets how far. */
const ROUNDED = 1e-12;

export function* gapCards(deck: DeckDraft, pair: ContactPair): Lines {
  const { model: { mesh, sections }, structuralSteps } = deck;
  const { name, origin, links, friction, softness } = pair;
  const refuse = (what: string, remedy: string): never => {
    throw inexpressible(`${what}, as ${quote(name)} is`, remedy, origin);
  };
  if (friction > 0) refuse("a gap with friction", "Use contact.pair, or solve it here");
  if (softness && (softness.length > 2 || softness[0][1] !== 0)) refuse("a gap with a table", "Give it one stiffness");
  if (structuralSteps.some((step) => !actsIn(pair, step) && !vibrates(step))) {
    refuse("a gap that acts in only some steps", SEPARATE_DECKS);
  }
  const box = mesh.boxOf(Array.from({ length: mesh.nodeCount }, (_, node) => node));
  const size = distance(vec3At(box, 0), vec3At(box, 1));
  const modulus = materialsIn(sections).reduce((most, material) => Math.max(most, meanModulusOf(material)), 0);
  const stiffness = softness ? softness[1][0] / softness[1][1] : HARDNESS * modulus * size;
  if (!(stiffness > 0)) refuse("a hard gap in a model of springs alone", `Give it a "stiffness"`);
  yield comment(`Gap ${quote(name)}`);
  for (const { nodes, direction, clearance } of links!) {
    const set = deck.names.take(name);
    const ids = nodes.map((node) => deck.nodeId(node));
    if (ids.length === 1) {
      ids.push(deck.newGroundId());
      yield* ["*NODE", dataLine(ids[1], ...mesh.position(nodes[0]))];
    }
    yield* [`*ELEMENT, TYPE=GAPUNI, ELSET=${set}`, dataLine(deck.newElementId(), ...ids)];
    yield* [note({ NAME: set, HARD: softness ? undefined : "YES" }), `*GAP, ELSET=${set}`];
    yield dataLine(clearance, ...direction, "", stiffness, ROUNDED * size * stiffness);
  }
}

/** CalculiX takes gaps for linear springs, unless something else makes the deck nonlinear. */
export function* nonlinearMarker(deck: DeckDraft): Lines {
  if (deck.structuralSteps.every(({ kinematics }) => kinematics === "finite")) return;
  yield comment("No element has this material. It makes CalculiX iterate, as the gaps need.");
  yield* [`*MATERIAL, NAME=${deck.names.take("Iterate")}`, "*ELASTIC", "1, 0", "*PLASTIC", "1, 0"];
}
