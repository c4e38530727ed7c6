// Contact pairs, from surface to surface. CalculiX has no hard contact there, so a stiff linear law stands for it.
import { quote } from "../../base/text.ts";
import { meanModulusOf } from "../../materials/material.ts";
import { actsIn, type Step } from "../../model/conditions.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementOfFace } from "../../model/topology.ts";
import { Tile } from "../../system/mortar/tile.ts";
import { comment, dataLine, deckNumber, type Lines, note } from "./cards.ts";
import { type DeckDraft, inexpressible } from "./deck.ts";
import { facingSides, isOfWall, middlesOf } from "./facing.ts";
import { gapCards, nonlinearMarker } from "./gaps.ts";
import { surface } from "./mesh.ts";

/**
 * The pressure per overlap that stands for hard contact, in Young's moduli per depth of an element. The faces then sink in
 * by a fiftieth of what one layer of elements is compressed.
 */
const HARDNESS = 50;
/** The shear stress per slip of faces that stick, as a share of that. */
const STICKING = 0.1;
/** CalculiX keeps the last pressure of a table, so the deck's goes on for this many times its span. */
const REACH = 1000;

/** CalculiX puts rows of its own in the place of a longer table. */
const MOST_ROWS = 200;

export class DeckContacts {
  /** The data line of each pair, once it is written. */
  readonly #lines = new Map<ContactPair, string>();

  constructor(private readonly deck: DeckDraft) {}

  /** What stands before the steps. */
  *modelCards(): Lines {
    const { deck } = this;
    if (deck.contacts.length > 0 && deck.followsMotion) {
      deck.options.warn(
        "In an explicit step, CalculiX's contact is a spring. On a coarse mesh a rebound may differ by tens of percent.",
      );
    }
    if (deck.contacts.length > 0 && deck.contacts.every(({ links }) => links) && !deck.yields) {
      yield* nonlinearMarker(deck);
    }
    for (const pair of deck.contacts) {
      if (pair.links) {
        yield* gapCards(deck, pair);
        continue;
      }
      if (pair.isGeneral) {
        yield* generalCards(deck, pair);
        continue;
      }
      const sides = sidesOf(deck, pair);
      const [name, on, to] = ["", "_on", "_to"].map((suffix) => deck.names.take(pair.name + suffix));
      const line = dataLine(on, to);
      this.#lines.set(pair, line);
      yield comment(`Contact ${quote(pair.name)}`);
      yield* surface(deck, on, sides.on);
      yield* surface(deck, to, sides.to);
      yield* interactionCards(deck, pair, name);
      yield note({ NAME: name });
      const adjust = pair.adjust === undefined ? "" : `, ADJUST=${deckNumber(pair.adjust)}`;
      yield* [`*CONTACT PAIR, INTERACTION=${name}, TYPE=SURFACE TO SURFACE${adjust}`, line];
      if (pair.clearance !== undefined) {
        yield `*CLEARANCE, MASTER=${to}, SLAVE=${on}, VALUE=${deckNumber(pair.clearance)}`;
      }
    }
  }

  /** Takes away the pairs that do not act in a step, and brings back those that do. */
  *stepCards(step: Step): Lines {
    const steps = this.deck.structuralSteps;
    if (!steps.includes(step)) return;
    const previous = steps[steps.indexOf(step) - 1];
    for (const [pair, line] of this.#lines) {
      const acts = actsIn(pair, step);
      if (acts === (!previous || actsIn(pair, previous))) continue;
      yield* [`*MODEL CHANGE, TYPE=CONTACT PAIR, ${acts ? "ADD" : "REMOVE"}`, line];
    }
  }
}

/** CalculiX has no general contact, so the deck is one for Abaqus. */
function* generalCards(deck: DeckDraft, pair: ContactPair): Lines {
  const { name, origin, adjust } = pair;
  if (
    deck.contacts.some((other) => other !== pair && other.isGeneral) ||
    !deck.structuralSteps.every((step) => actsIn(pair, step))
  ) {
    throw inexpressible(
      `the contact.all ${quote(name)} beside another, or in only some steps`,
      "Use contact.pair",
      origin,
    );
  }
  deck.options.warn(
    `Only Abaqus can read the contact.all ${quote(name)}. CalculiX would solve without it: for that, use contact.pair.`,
  );
  const [law, faces] = ["", "_on"].map((suffix) => deck.names.take(name + suffix));
  yield* surface(deck, faces, pair.on);
  yield* interactionCards(deck, pair, law);
  yield* [note({ NAME: law, ADJUST: adjust }), "*CONTACT", "*CONTACT INCLUSIONS", `${faces},`];
  yield* ["*CONTACT PROPERTY ASSIGNMENT", `, , ${law}`];
}

/** The faces of a pair, with one side of each wall. */
function sidesOf(deck: DeckDraft, { name, on, to, origin }: ContactPair): Pick<ContactPair, "on" | "to"> {
  const { mesh } = deck.model;
  const twin = deck.contacts.find((other) =>
    other.name !== name && `${other.on}` === `${on}` && `${other.to}` === `${to}`
  );
  if (twin) {
    throw inexpressible(
      `two contacts between the same faces, as ${quote(name)} and ${quote(twin.name)} are`,
      "Keep one, or solve it here",
      origin,
    );
  }
  const masters = new Set(to);
  if (on.some((face) => masters.has(face))) {
    throw inexpressible(
      `the contact ${quote(name)}, whose faces may touch one another`,
      "Give each two sets of faces a contact.pair, or solve it here",
      origin,
    );
  }
  const oneSided = (faces: readonly number[], others: readonly number[]): readonly number[] => {
    const walls = faces.filter((face) => isOfWall(mesh, face)).map(elementOfFace);
    if (new Set(walls).size === walls.length) return faces;
    deck.warnOnce(
      `Of each wall in ${quote(name)}, the deck has only the side that faces the other surface at the start.`,
    );
    return facingSides(mesh, faces, middlesOf(mesh, others));
  };
  return { on: oneSided(on, to), to: oneSided(to, on) };
}

function* interactionCards(deck: DeckDraft, pair: ContactPair, name: string): Lines {
  const { softness, friction, stickStiffness } = pair;
  const hard = Math.min(...[pair.on, pair.to].map((faces) => hardStiffness(deck.model.mesh, faces)));
  yield `*SURFACE INTERACTION, NAME=${name}`;
  if (softness && softness.length >= MOST_ROWS) {
    throw inexpressible(
      `a table of ${softness.length} rows, as ${quote(pair.name)} has`,
      `Give it under ${MOST_ROWS}`,
      pair.origin,
    );
  }
  if (softness) yield* softCards(softness);
  else yield* [note({ HARD: "YES" }), "*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR", dataLine(hard)];
  if (friction === 0) return;
  if (stickStiffness === undefined) yield note({ HARD: "YES" });
  yield* ["*FRICTION", dataLine(friction, stickStiffness ?? STICKING * hard)];
}

function* softCards(rows: NonNullable<ContactPair["softness"]>): Lines {
  const [[lower, before], [pressure, overlap]] = rows.slice(-2);
  const slope = (pressure - lower) / (overlap - before);
  if (rows.length === 2 && before === 0) {
    return yield* ["*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR", dataLine(slope)];
  }
  const reach = REACH * (overlap - rows[0][1]);
  yield "*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=TABULAR";
  for (const row of [...rows, [pressure + slope * reach, overlap + reach]]) yield dataLine(...row);
}

/** To two digits, from the mean compliance of the elements behind some faces. */
function hardStiffness(mesh: Mesh, faces: readonly number[]): number {
  const compliance = faces.reduce((sum, face) => {
    const { depth, section } = new Tile(mesh, face);
    return sum + depth / meanModulusOf(section.material);
  }, 0);
  return Number((HARDNESS * faces.length / compliance).toPrecision(2));
}
