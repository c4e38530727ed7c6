// The laws of contact: how the pressure follows from the overlap, and friction.

import { InputError } from "../../../base/errors.ts";
import { exp, log } from "../../../base/math.ts";
import { memoized } from "../../../base/memo.ts";
import type { Vec3 } from "../../../base/vec3.ts";
import { at, type Card, PlacedError } from "../card.ts";
import { type Deck, Names } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import type { DataLine } from "../row.ts";
/** Rows of a pressure and the overlap that gives it. */
type Rows = [number, number][];

/** What an interaction says of the pressure. */
export interface Behavior {
  /** Left out for hard contact. */
  readonly stiffness?: number | Rows;
  /** The faces neither part nor slide. */
  readonly isTied?: boolean;
  /** The card of a linear law, to which CalculiX's contact from node to surface adds some tension. */
  readonly linear?: Card;
}

export interface Friction {
  readonly friction?: number;
  readonly stickStiffness?: number;
}

export type ContactLaw = Behavior & Friction;

/** An exponent grows by this from row to row. The chords then lie within an eighth of its square of the pressure: 0.125%. */
const EXPONENT_STEP = 0.1;
/** CalculiX's exponential law is tabulated between these multiples of the pressure at no gap. */
const PRESSURE_RANGE = [1e-3, 1e5];
/** Abaqus's goes on in a straight line from an overlap of this many clearances. */
const LAST_OVERLAP = 6;
/** The coefficient that stands for faces that never slide. */
const ROUGH = 1000;
/** A pressure must rise, if only by this share, where a table is flat. CalculiX's is so beyond its end. */
const FLAT = 1e-9;

const OWNERS = "SURFACE INTERACTION";

export const INTERACTION_KEYWORDS: KeywordRow[] = [
  {
    name: "SURFACE INTERACTION",
    level: "model",
    parameters: "NAME",
    read: { material: (card, deck) => deck.state(Interactions).declare(card) },
    isGlobal: true,
  },
  {
    name: "SURFACE BEHAVIOR",
    level: `${OWNERS}|CHANGE SURFACE BEHAVIOR`,
    parameters: "PRESSURE-OVERCLOSURE=HARD|LINEAR|TABULAR|EXPONENTIAL|TIED, DIRECT, AUGMENTED LAGRANGE, PENALTY",
    notes: ["HARD"],
    firstFraction: 0,
  },
  {
    name: "FRICTION",
    level: `${OWNERS}|CHANGE FRICTION`,
    parameters: "SLIP TOLERANCE, ELASTIC SLIP, LAGRANGE, ROUGH, SHEAR TRACTION SLOPE",
    notes: ["HARD"],
    firstFraction: 0,
  },
  { name: "CONTACT DAMPING", level: OWNERS, isIdle: true },
  { name: "GAP CONDUCTANCE", level: OWNERS, isIdle: true },
  { name: "GAP HEAT GENERATION", level: OWNERS, isIdle: true },
];

/** An interaction is read when a pair first uses it, so that an unused one asks for nothing. */
export class Interactions {
  readonly #cards = new Names<Card>("surface interaction");
  readonly lawOf = memoized((card: Card): ContactLaw => readLaw(card, this.deck));

  constructor(private readonly deck: Deck) {}

  declare(card: Card): void {
    const [row] = card.fewRows(0, 1);
    if (row) at(row, () => row.atMost(1).real(0, 0));
    // A keyword that has lost its asterisk must not pass for the data of a law that nothing uses.
    for (const line of card.options.flatMap((option) => [...option.rows()])) at(line, () => line.real(0, 0));
    this.#cards.define(card.need("NAME"), card);
  }

  named(name: string): Card {
    return this.#cards.get(name);
  }
}

function readLaw(card: Card, deck: Deck): ContactLaw {
  const conductance = card.option("GAP CONDUCTANCE");
  if (conductance && deck.subjects.has("heat")) {
    const message =
      "*GAP CONDUCTANCE is not supported: no heat crosses a contact. Join the faces with a *TIE, or remove it.";
    throw new PlacedError(message, conductance.place);
  }
  const damping = card.option("CONTACT DAMPING");
  if (damping) deck.report.warn(damping.place, "*CONTACT DAMPING is not used, so the answer is the undamped one.");
  const behavior = readBehavior(card.option("SURFACE BEHAVIOR"), deck);
  return { ...behavior, ...behavior.isTied ? {} : readFriction(card.option("FRICTION"), deck) };
}

export function readBehavior(card: Card | undefined, deck: Deck): Behavior {
  if (!card || card.note?.has("HARD")) return {};
  const read = BEHAVIORS[card.word("PRESSURE-OVERCLOSURE") || "HARD"];
  return read ? at(card, () => read(card, deck)) : {};
}

const BEHAVIORS: Record<string, ((card: Card, deck: Deck) => Behavior) | undefined> = {
  HARD: readLinear,
  LINEAR: readLinear,
  TABULAR: (card, deck) => ({ stiffness: readTable(card, deck) }),
  EXPONENTIAL: readExponential,
  TIED(card, deck): Behavior {
    deck.warnOfCalculix(card, "Tied contact is a rigid bond here. CalculiX's gives way a little, by its two slopes.");
    return { isTied: true };
  },
};

/** Hard contact may have a data line too, with the stiffness of its penalty. In Abaqus a clearance follows that. */
function readLinear(card: Card, deck: Deck): Behavior {
  const [row] = card.fewRows(0, 1);
  if (!row?.length) return hard(card, deck);
  return at(row, () => {
    const [slope, second] = row.atMost(deck.isAbaqus ? 6 : 3).vector(0);
    if (slope < 0) throw new InputError("The slope of the pressure cannot be negative. Give one above 0.");
    if (card.word("PENALTY") === "NONLINEAR") {
      deck.report.warn(row.place, "The numbers of this penalty are not used: the contact is hard.");
      return {};
    }
    if (!deck.isAbaqus || second === 0) return slope > 0 ? { stiffness: slope, linear: card } : hard(card, deck);
    if (slope > 0) return { stiffness: [[0, -second], [slope * Math.abs(second), Math.abs(second) - second]] };
    throw new InputError("A clearance at which the pressure starts needs a stiffness. Give one, or use *CLEARANCE.");
  });
}

/** CalculiX's is as soft as a layer of 0.02 units of length, which is 1% of a model that is 2 long. */
function hard(card: Card, deck: Deck): Behavior {
  const { coordinates } = deck.mesh;
  const isSmall = coordinates.every((x, k) => Math.abs(x - coordinates[k % 3]) < 2);
  if (isSmall) {
    deck.warnOfCalculix(
      card,
      "This contact is hard. CalculiX gives it a slope of 50 times the first modulus, which is soft in a model of this " +
        "size. For both, give a slope.",
    );
  }
  return {};
}

function readTable(card: Card, deck: Deck): Rows {
  const rows: Rows = [];
  for (const row of [...card.rows()].filter(({ length }) => length > 0)) {
    at(row, () => {
      const [pressure, overlap] = row.atMost(2).vector(0);
      const last = rows.at(-1);
      if (last ? pressure < last[0] || overlap <= last[1] : pressure !== 0) {
        throw new InputError(
          "The table must start at no pressure, and rise with the overlap. Give the pressure first.",
        );
      }
      if (last && pressure === 0) rows.pop();
      rows.push([pressure, overlap]);
    });
  }
  if (rows.length < 2) {
    throw new InputError("The table needs a pressure above 0. Add lines of a pressure and an overlap.");
  }
  const [pressure, overlap] = rows.at(-1)!;
  if (!deck.isAbaqus) rows.push([pressure, 2 * overlap - rows[0][1]]);
  for (let k = 1; k < rows.length; k++) rows[k][0] = Math.max(rows[k][0], rows[k - 1][0] * (1 + FLAT));
  return rows;
}

function readExponential(card: Card, deck: Deck): Behavior {
  const [row] = card.fewRows(1, 1);
  return at(row, () => {
    const clearance = row.atMost(3).real(0, "the clearance");
    const pressure = row.real(1, "the pressure at no gap");
    if (!(clearance > 0 && pressure > 0)) {
      throw new InputError("Give a clearance and a pressure that are both above 0.");
    }
    if (row.real(2, 0) !== 0) throw new InputError("A greatest stiffness is not supported. Remove it, or use TABULAR.");
    const shape = deck.isAbaqus ? abaqusCurve() : calculixCurve();
    return { stiffness: shape.map(([p, overlap]) => [p * pressure, overlap * clearance]) };
  });
}

/** The pressure is 1 at no gap, and 1% of that at a gap of 1. */
function calculixCurve(): Rows {
  const [first, last] = PRESSURE_RANGE.map((pressure) => Math.round(log(pressure) / EXPONENT_STEP));
  return Array.from({ length: last - first + 1 }, (_, k) => {
    const exponent = (first + k) * EXPONENT_STEP;
    return [k === 0 ? 0 : exp(exponent), exponent / log(100)];
  });
}

/** The pressure is 1 at no gap, and 0 at a gap of 1. Near that end it is a parabola, so the rows are closer. */
function abaqusCurve(): Rows {
  const interval = 0.4 * EXPONENT_STEP;
  return Array.from({ length: Math.round((LAST_OVERLAP + 1) / interval) + 1 }, (_, k) => {
    const closure = k * interval;
    return [closure * (exp(closure) - 1) / (Math.E - 1), closure - 1];
  });
}

export function readFriction(card: Card | undefined, deck: Deck): Friction {
  if (!card) return {};
  return at(card, () => {
    if (card.has("ELASTIC SLIP")) {
      deck.report.warn(card.place, "ELASTIC SLIP is not used: faces that stick hardly slip.");
    }
    const [row] = card.has("ROUGH") ? card.fewRows(0, 0) : card.fewRows(1, 1, "The coefficient must be constant.");
    if (!row) return { friction: ROUGH };
    const [friction, second] = at(row, () => coefficientsIn(row, deck));
    const slope = deck.isAbaqus ? card.real("SHEAR TRACTION SLOPE", 0) : second;
    if (friction === 0) return {};
    if (slope > 0) return { friction, stickStiffness: card.note?.has("HARD") ? undefined : slope };
    deck.warnOfCalculix(
      card,
      "Without a stick slope, faces that stick hardly slip here. CalculiX 2.23 may then solve without friction. For both, give one after the coefficient.",
    );
    return { friction };
  });
}

function coefficientsIn(row: DataLine, deck: Deck): Vec3 {
  if (row.digits(0) === 0 && row.mayBeDecimalComma(0)) {
    throw new InputError(`"0,${row.text(1)}" may be one number with a decimal comma. Write decimals with a point.`);
  }
  const values = row.atMost(deck.isAbaqus ? 4 : 2).vector(0);
  if (values.every((value) => value >= 0)) return values;
  throw new InputError("Neither the coefficient nor the stick slope can be negative. Correct them.");
}
