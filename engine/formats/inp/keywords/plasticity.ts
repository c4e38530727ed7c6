// *PLASTIC, and the cards that add to it.
import { InputError } from "../../../base/errors.ts";
import { formatNumber } from "../../../base/text.ts";
import { CALCULIX_HARDENING_ROWS, WRONG_KINEMATIC_HARDENING } from "../../calculix_limits.ts";
import { at, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import type { DataLine } from "../row.ts";
import { byTemperature, constantsOf, refuseDecimalComma } from "./tables.ts";

const JOHNSON_COOK = "JOHNSONCOOK";
/** How far rounding may put a row of a straight table off its line, as a share of its stress. */
const OFF_LINE = 1e-4;
/** No run reaches the end of a table that goes up to this plastic strain. */
const UNREACHED_STRAIN = 10;

export const PLASTIC_KEYWORDS: KeywordRow[] = [
  {
    name: "PLASTIC",
    level: "MATERIAL",
    parameters: "HARDENING=ISOTROPIC|KINEMATIC|COMBINED|JOHNSON COOK, DATA TYPE=PARAMETERS",
    read: { property: { serves: ["structure"], read: readPlastic } },
    firstFraction: 0,
  },
  {
    name: "CYCLIC HARDENING",
    level: "MATERIAL",
    read: { property: { serves: ["structure"], read: checkCyclicHardening } },
    firstFraction: 0,
  },
  {
    name: "RATE DEPENDENT",
    level: "MATERIAL",
    parameters: "TYPE=JOHNSON COOK",
    read: { property: { serves: ["structure"], read: checkRateDependence } },
    firstFraction: 0,
  },
];

type Table = [stress: number, strain: number][];

/** As material.define takes it. */
export interface DeckPlasticity {
  readonly table?: Table;
  readonly kinematic?: number;
  readonly johnsonCook?: { readonly C?: number };
}

function isKinematic(plastic: Card | undefined): boolean {
  return ["KINEMATIC", "COMBINED"].includes(plastic?.word("HARDENING") ?? "");
}

function readPlastic(card: Card, deck: Deck, material: Card): { plastic: DeckPlasticity } {
  const plastic = at(card, (): DeckPlasticity => {
    if (card.has("DATA TYPE") && card.word("HARDENING") !== "COMBINED") {
      throw new InputError("DATA TYPE is for HARDENING=COMBINED. Add that, or remove it.");
    }
    if (card.word("HARDENING") === JOHNSON_COOK) return johnsonCook(card, material.option("RATE DEPENDENT"));
    if (!isKinematic(card)) return { table: hardeningTable(card) };
    const [stress, kinematic] = card.has("DATA TYPE") ? backStressConstants(card, deck) : straightLine(card, deck);
    const cyclic = material.option("CYCLIC HARDENING");
    return { table: cyclic ? at(cyclic, () => hardeningTable(cyclic)) : [[stress, 0]], kinematic };
  });
  return { plastic };
}

/** The reader of *PLASTIC takes this card's table. */
function checkCyclicHardening(_card: Card, _deck: Deck, material: Card): object {
  if (isKinematic(material.option("PLASTIC"))) return {};
  throw new InputError("*CYCLIC HARDENING needs a *PLASTIC with HARDENING=COMBINED. Add that, or remove this card.");
}

/** The reader of *PLASTIC takes this card's constants. */
function checkRateDependence(card: Card, _deck: Deck, material: Card): object {
  if (card.has("TYPE") && material.option("PLASTIC")?.word("HARDENING") === JOHNSON_COOK) return {};
  throw new InputError("*RATE DEPENDENT is supported only with TYPE=JOHNSON COOK, after hardening of that kind.");
}

/** The yield stress and the slope of a table of kinematic hardening. */
function straightLine(card: Card, deck: Deck): [number, number] {
  if (deck.isAbaqus && card.word("HARDENING") === "COMBINED") {
    throw new InputError(
      "Abaqus fits a back stress that saturates to this table, and only linear kinematic hardening is supported. " +
        "Use HARDENING=KINEMATIC, or DATA TYPE=PARAMETERS with a gamma of 0.",
    );
  }
  const table = hardeningTable(card);
  const [first, start] = table[0];
  const [last, end] = table.at(-1)!;
  const slope = table.length > 1 ? (last - first) / end : 0;
  if (start !== 0 || table.some(([, strain], row) => strain <= table[row - 1]?.[1]) || slope < 0) {
    throw new InputError(
      "Kinematic hardening starts at the plastic strain 0, and its strains and stresses rise. Correct the table.",
    );
  }
  if (table.some(([stress, strain]) => Math.abs(first + slope * strain - stress) > OFF_LINE * stress)) {
    throw new InputError(
      "Only linear kinematic hardening is supported, and these rows do not lie on one line. Keep two of them, or " +
        "remove HARDENING if no load is reversed.",
    );
  }
  if (slope > 0 && end < UNREACHED_STRAIN) {
    deck.warnOfCalculix(
      card,
      `This hardening goes on past the plastic strain ${formatNumber(end)} here, as in Abaqus. CalculiX ends it once ` +
        `that much has added up in any direction. For both, put the last row at a strain of ${UNREACHED_STRAIN}.`,
    );
  }
  return [first, slope];
}

/** Abaqus's back stress grows by C times the plastic strain, and fades at the rate gamma. */
function backStressConstants(card: Card, deck: Deck): [number, number] {
  const [stress, slope, gamma] = constantsOf(card, ["the yield stress", "C", 0]);
  if (gamma !== 0) throw new InputError("Only linear kinematic hardening is supported. Give a gamma of 0.");
  deck.warnOfPassedOver(card, "DATA TYPE", "give the hardening as a table");
  return [stress, slope];
}

function hardeningTable(card: Card): Table {
  const rows = [...card.rows()].filter((row) => row.length > 0);
  if (rows.length === 0) throw new InputError(`${card.label} has no data line. Give the yield stress.`);
  return rows.map((row) =>
    at(row, () => {
      if (row.atMost(3).real(2, 0) !== rows[0].real(2, 0)) throw new InputError(byTemperature(card));
      return [row.real(0, "the yield stress"), row.real(1, 0)];
    })
  );
}

/** Reads a card's one line of `count` values, which a temperature may follow. */
function constants<T>(card: Card, count: number, read: (row: DataLine) => T): T {
  const [row] = at(card, () => card.fewRows(1, 1, byTemperature(card)));
  return at(row, () => {
    row.atMost(count + 1).real(count, 0);
    refuseDecimalComma(row, count - 1);
    return read(row);
  });
}

/** Nothing here heats the material, so it stays below the temperature at which it would soften. */
function johnsonCook(card: Card, rate?: Card): object {
  const [A, B, n] = constants(card, 6, (row) => ["A", "B", "n"].map((name, field) => row.real(field, name)));
  const rates = rate && constants(rate, 2, (row) => ({ C: row.real(0, "C"), referenceRate: row.real(1, "the rate") }));
  return { johnsonCook: { A, B, n, ...rates } };
}

/** Says what CalculiX makes of a material's hardening in a step that lets it yield. */
export function warnOfHardening(
  deck: Deck,
  { card, plastic }: { card: Card; plastic?: DeckPlasticity },
  isFinite: boolean,
): void {
  if (!plastic) return;
  const warn = (message: string): void => deck.warnOfCalculix(card.option("PLASTIC")!, message);
  if (plastic.kinematic && !isFinite) warn(WRONG_KINEMATIC_HARDENING);
  if (plastic.table) {
    if (plastic.table.length <= CALCULIX_HARDENING_ROWS) return;
    warn(
      `Every row of this table counts here, but CalculiX puts ${CALCULIX_HARDENING_ROWS} evenly spaced ones in ` +
        `their place. For both, give no more than that.`,
    );
  } else if (!card.option("RATE DEPENDENT")) {
    deck.warnOfPassedOver(card.option("PLASTIC")!, "JOHNSON COOK without *RATE DEPENDENT", "add that with C = 0");
  } else if (!isFinite) {
    warn(
      "Without NLGEOM, CalculiX's Johnson-Cook law differs from this one by a share of the strain. For both, add it.",
    );
  }
}
