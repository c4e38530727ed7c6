// The keywords that say which surfaces may touch, and how that changes from step to step.
import { InputError } from "../../../base/errors.ts";
import { formatNumber } from "../../../base/text.ts";
import { at, type Card, PlacedError } from "../card.ts";
import { masterNamed, nodesOfSurface, surfaceNamed } from "../contact_sides.ts";
import { ContactHistory, type DeckPair } from "../contacts.ts";
import type { Deck, DeckSurface } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { noted } from "../notes.ts";
import { type DataLine, numberIn, parseNumber } from "../row.ts";
import { adjustsPartly, isOfSolids, nearestFoot } from "../touching_nodes.ts";
import { Interactions, readBehavior, readFriction } from "./interactions.ts";

const PAIR_TYPES = "SURFACE TO SURFACE|NODE TO SURFACE|MORTAR|LINMORTAR|PGLINMORTAR|MASSLESS";

export const CONTACT_KEYWORDS: KeywordRow[] = [
  {
    name: "CONTACT PAIR",
    level: "any",
    parameters: `INTERACTION, TYPE=${PAIR_TYPES}, SMALL SLIDING, ADJUST, TIED, GEOMETRIC CORRECTION, TRACKING, ` +
      "SUPPLEMENTARY CONSTRAINTS, SMOOTH, EXTENSION ZONE, CPSET, MECHANICAL CONSTRAINT, WEIGHT",
    read: { contact: readPairs },
    notes: ["NAME"],
    passedOver: { applies: (card) => card.has("TIED"), what: "TIED on *CONTACT PAIR", remedy: "use *TIE" },
  },
  {
    name: "CLEARANCE",
    level: "any",
    parameters: "SLAVE, MASTER, SECONDARY, MAIN, VALUE",
    read: { contact: readClearance },
  },
  {
    name: "CONTACT",
    level: "any",
    parameters: "OP=NEW|MOD",
    read: { contact: readGeneralContact },
    notes: ["NAME", "ADJUST"],
    passedOver: { applies: (card) => !card.note, what: "general *CONTACT", remedy: "use *CONTACT PAIR" },
  },
  { name: "CONTACT INCLUSIONS", level: "CONTACT", parameters: "ALL EXTERIOR" },
  { name: "CONTACT PROPERTY ASSIGNMENT", level: "CONTACT" },
  { name: "CONTACT FORMULATION", level: "CONTACT", isIdle: true },
  { name: "CONTACT STABILIZATION", level: "CONTACT", isIdle: true },
  { name: "SURFACE PROPERTY ASSIGNMENT", level: "CONTACT", parameters: "PROPERTY=GEOMETRIC CORRECTION" },
  { name: "SURFACE SMOOTHING", level: "any", isIdle: true },
  { name: "CONTACT CONTROLS", level: "any", read: { contact: warnOfStabilization }, isIdle: true },
  { name: "CONTACT INTERFERENCE", level: "step", parameters: "SHRINK, OP=NEW|MOD", read: { contact: checkShrink } },
  {
    name: "MODEL CHANGE",
    level: "step",
    parameters: "TYPE=CONTACT PAIR, ADD, REMOVE",
    read: { contact: readModelChange },
  },
  { name: "CHANGE FRICTION", level: "step", parameters: "INTERACTION, RESET", read: { contact: readChange } },
  { name: "CHANGE SURFACE BEHAVIOR", level: "step", parameters: "INTERACTION", read: { contact: readChange } },
];

function readPairs(card: Card, deck: Deck): void {
  const interactions = deck.state(Interactions);
  const isOptional = deck.isAbaqus && !card.has("INTERACTION");
  const interaction = isOptional ? undefined : interactions.named(card.need("INTERACTION"));
  if (card.spans.length === 0) {
    throw new InputError("*CONTACT PAIR lacks its data line. Give the slave surface and the master surface.");
  }
  if (card.has("GEOMETRIC CORRECTION")) warnOfSmoothing(card, deck);
  const linear = interaction && interactions.lawOf(interaction).linear;
  if (linear && card.word("TYPE") === "NODETOSURFACE") {
    deck.warnOfCalculix(
      linear,
      "Faces that have parted carry nothing here. From node to surface, CalculiX lets them pull on each other, with up " +
        "to the second number of this law.",
    );
  }
  deck.report.eachRow(card, (row) => {
    const slave = surfaceNamed(deck, deck.root, row.atMost(2).text(0));
    const master = masterNamed(deck, deck.root, row.text(deck.isAbaqus && row.length === 1 ? 0 : 1));
    const start = startOf(card, deck, slave, master);
    deck.state(ContactHistory).add(
      { place: row.place, slave, master, interaction, isTied: card.has("TIED"), ...start },
      card,
    );
  });
}

/** ADJUST is a distance, or else the set of the nodes whose gaps are closed. */
function startOf(
  card: Card,
  deck: Deck,
  slave: DeckSurface,
  master: DeckSurface,
): { adjust?: number; clearance?: number } {
  if (!card.has("ADJUST")) return card.has("CPSET") ? { adjust: 0 } : {};
  const adjust = numberIn(card.need("ADJUST"));
  if (adjust < 0) throw new InputError("ADJUST cannot be negative. For an interference, use *CLEARANCE.");
  if (adjust >= 0) {
    warnOfPartialAdjust(card, deck, slave, master, adjust);
    return { adjust };
  }
  const closed = new Set(deck.namedTargets("node", card.need("ADJUST")).items);
  if (nodesOfSurface(deck, slave).every((node) => closed.has(node))) return { clearance: 0 };
  if (!isOfSolids(deck.mesh, master)) {
    throw new InputError(
      "ADJUST with a set of only some of the slave's nodes needs a master of solids. Give it a distance.",
    );
  }
  deck.spend(closed.size * master.items.length);
  const widest = [...closed].reduce((most, node) => Math.max(most, nearestFoot(deck.mesh, master, node)?.gap ?? 0), 0);
  deck.report.warn(
    card.place,
    `ADJUST closes every gap up to ${formatNumber(widest, 3)}, the widest in its set, and every overlap.`,
  );
  warnOfPartialAdjust(card, deck, slave, master, widest);
  return { adjust: widest };
}

function warnOfPartialAdjust(card: Card, deck: Deck, slave: DeckSurface, master: DeckSurface, adjust: number): void {
  if (adjust === 0 || card.note || !isOfSolids(deck.mesh, master)) return;
  if (!adjustsPartly(deck.mesh, master, nodesOfSurface(deck, slave), adjust)) return;
  deck.report.warn(
    card.place,
    "ADJUST closes only a part of this gap. The deck's own program moves those nodes, and so makes a flat on the slave. " +
      "Here no node moves, and the contact is softer at the edge of that flat. For both, mesh the gap that it is to have.",
  );
}

function readClearance(card: Card, deck: Deck): void {
  card.fewRows(0, 0, "A clearance for each node is not supported: give one VALUE.");
  const [slave, master] = [["SECONDARY", "SLAVE"], ["MAIN", "MASTER"]]
    .map(([newer, older]) => card.need(card.has(newer) ? newer : older));
  for (const pair of deck.state(ContactHistory).between(slave, master)) {
    pair.clearance = parseNumber(card.need("VALUE"));
    pair.adjust = undefined;
  }
}

function readModelChange(card: Card, deck: Deck): void {
  if (!card.has("TYPE")) {
    throw new InputError(
      "*MODEL CHANGE of elements is not supported. The mesh is the same in every step: use a deck for each.",
    );
  }
  if (card.has("ADD") === card.has("REMOVE")) throw new InputError("Give *MODEL CHANGE one of ADD and REMOVE.");
  deck.report.eachRow(card, (row) => {
    const pairs = deck.state(ContactHistory).between(row.atMost(2).text(0), row.text(1) || row.text(0));
    for (const pair of pairs) pair.isRemoved = card.has("REMOVE");
  });
}

function readChange(card: Card, deck: Deck): void {
  const interactions = deck.state(Interactions);
  const interaction = interactions.named(card.need("INTERACTION"));
  const contacts = deck.state(ContactHistory);
  const option = card.is("CHANGE FRICTION") ? "FRICTION" : "SURFACE BEHAVIOR";
  const given = (card.has("RESET") ? interaction : card).option(option);
  card.fewRows(0, 0);
  if (!given && !card.has("RESET")) throw new InputError(`Follow ${card.label} with a *${option}.`);
  const { friction, stickStiffness, ...behavior } = contacts.lawOf(interaction);
  if (option !== "FRICTION") {
    const rubbing = behavior.isTied ? readFriction(interaction.option("FRICTION"), deck) : { friction, stickStiffness };
    return contacts.change(interaction, { ...readBehavior(given, deck), ...rubbing });
  }
  contacts.change(interaction, { ...behavior, ...readFriction(given, deck) });
  if (deck.isAbaqus) {
    deck.report.warn(
      card.place,
      "The new friction acts from the start of this step. Abaqus ramps to it over the step.",
    );
  }
}

/** Overlaps at the start are closed without stress, as in Abaqus, unless a note of our own says otherwise. */
function readGeneralContact(card: Card, deck: Deck): void {
  const contacts = deck.state(ContactHistory);
  const inclusions = card.option("CONTACT INCLUSIONS");
  if (card.word("OP") !== "NEW" && contacts.general.length > 0) {
    throw new InputError("A change to general contact is not supported. Give all of it again, with OP=NEW.");
  }
  for (const pair of contacts.general.splice(0)) pair.isRemoved = true;
  if (!inclusions && card.word("OP") === "NEW") return;
  if (!inclusions) throw new InputError("Follow *CONTACT with *CONTACT INCLUSIONS, to say what may touch.");
  for (const option of card.options) {
    if (option.is("SURFACE PROPERTY ASSIGNMENT")) warnOfSmoothing(option, deck);
    if (option.is("CONTACT STABILIZATION")) deck.report.warn(option.place, UNDAMPED);
  }
  const assigned = rowsOf(card.option("CONTACT PROPERTY ASSIGNMENT")).map((row) =>
    at(row, () => ({ ...sidesIn(row.atMost(3), deck), interaction: deck.state(Interactions).named(row.text(2)) }))
  );
  const included = inclusions.has("ALL EXTERIOR")
    ? [{ place: inclusions.place }, ...assigned.filter(({ slave }) => slave)]
    : rowsOf(inclusions).map((row) => at(row, () => sidesIn(row.atMost(2), deck)));
  const isAlike = (a: Sides, b: Sides): boolean =>
    a.slave === b.slave && a.master === b.master || a.slave === b.master && a.master === b.slave;
  const stray = assigned.find((own) => own.slave && !included.some((sides) => isAlike(own, sides)));
  if (stray) {
    const message = "A property for a part of an inclusion is not supported. Name the same two surfaces in both.";
    throw new PlacedError(message, stray.place);
  }
  const adjust = card.note ? noted(card, "ADJUST") : 0;
  for (const sides of included) {
    const interaction = assigned.findLast((own) => !own.slave || isAlike(own, sides))?.interaction;
    contacts.general.push(
      contacts.add({
        ...sides,
        interaction,
        adjust,
        isGeneral: !assigned.some((own) => own.slave && isAlike(own, sides)),
      }, card),
    );
  }
}

type Sides = Pick<DeckPair, "place" | "slave" | "master">;

function rowsOf(card?: Card): DataLine[] {
  return [...card?.rows() ?? []].filter((row) => row.length > 0);
}

/** Two empty fields stand for all faces, and an empty second field for the first surface again. */
function sidesIn(row: DataLine, deck: Deck): Sides {
  const { place } = row;
  if (row.isBlank(0) && row.isBlank(1)) return { place };
  if (row.isBlank(0)) {
    throw new InputError("A surface against all faces is not supported. Name two surfaces, or neither.");
  }
  const slave = masterNamed(deck, deck.root, row.text(0));
  return { place, slave, master: row.isBlank(1) ? slave : masterNamed(deck, deck.root, row.text(1)) };
}

const UNDAMPED = "No damping is added to steady the contact, so the answer is the equilibrium without it.";

function warnOfStabilization(card: Card, deck: Deck): void {
  if (card.has("STABILIZE")) deck.report.warn(card.place, UNDAMPED);
}

function warnOfSmoothing({ place }: Card, deck: Deck): void {
  const message =
    "The faces touch as they are meshed, with no geometric correction. Where they curve, use quadratic elements.";
  deck.report.warn(place, message);
}

/** With SHRINK, the card only spreads the overlap of the mesh over the step, and the end is the same. */
function checkShrink(card: Card): void {
  if (card.has("SHRINK") || rowsOf(card).length === 0) return;
  throw new InputError("An allowed interference is not supported. Use SHRINK, or give the pair a *CLEARANCE.");
}
