// The heat that faces exchange with their surroundings: films and radiation.
import { InputError } from "../../../base/errors.ts";
import { faceSelector } from "../../groups.ts";
import { at, canonical, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import { type ConditionLine, keywordOf, type KeywordRow, LOADING_PARAMETERS } from "../keyword.ts";
import { type CommandAction, type ConditionCommand, selectorOf } from "../ledger.ts";
import { putToUse } from "../parameters.ts";
import { CAVITY } from "../unsupported.ts";
import { Amplitudes } from "./amplitudes.ts";
import { heatedFaces, heatLoad, labelOf, SIDES } from "./heat.ts";
import { valueInHeatStep } from "./heat_step.ts";

/** How a deck and a recipe name one kind of exchange. */
interface ExchangeKind {
  readonly letter: string;
  readonly noun: string;
  /** It stands before the names of the parameters that scale the strength. */
  readonly prefix: string;
  readonly command: string;
  /** The command's parameter for the strength, and what a message calls that. */
  readonly strength: readonly [string, string];
}

const FILM: ExchangeKind = {
  letter: "F",
  noun: "film",
  prefix: "FILM ",
  command: "load.convection",
  strength: ["coefficient", "the film coefficient"],
};

const RADIATION: ExchangeKind = {
  letter: "R",
  noun: "radiation load",
  prefix: "RADIATION ",
  command: "load.radiation",
  strength: ["emissivity", "the emissivity"],
};

const PHYSICAL_CONSTANTS: KeywordRow = {
  name: "PHYSICAL CONSTANTS",
  level: "part",
  parameters: "ABSOLUTE ZERO, STEFAN BOLTZMANN, NEWTON GRAVITY, UNIVERSAL GAS",
  read: { material: (card, deck) => void deck.state(Constants).cards.push(card) },
  isGlobal: true,
  isIdle: true,
};

export const EXCHANGE_KEYWORDS: KeywordRow[] = [
  exchange("FILM", FILM, readFilm),
  onSurfaces("SFILM", "FILM", FILM, readFilm),
  exchange("RADIATE", RADIATION, readRadiation),
  onSurfaces("SRADIATE", "RADIATE", RADIATION, readRadiation),
  PHYSICAL_CONSTANTS,
];

type LineReader = (line: ConditionLine, deck: Deck) => void;

function exchange(name: string, { letter, prefix }: ExchangeKind, read: LineReader, sides = SIDES): KeywordRow {
  return {
    ...heatLoad(name, read, sides.map((side) => letter + side)),
    parameters: `${LOADING_PARAMETERS}, ${prefix}AMPLITUDE, ${prefix}TIME DELAY`,
  };
}

/** Abaqus's form of `keyword`, which takes only surfaces. */
function onSurfaces(name: string, keyword: string, kind: ExchangeKind, read: LineReader): KeywordRow {
  return {
    ...exchange(name, kind, read, [""]),
    parameters: `OP=NEW|MOD, AMPLITUDE${kind === FILM ? ", FILM AMPLITUDE" : ""}`,
    passedOver: { applies: () => true, what: `*${name}`, remedy: `use *${keyword} on sides of elements` },
  };
}

function readFilm(line: ConditionLine, deck: Deck): void {
  readExchange(FILM, line, deck);
}

function readRadiation(line: ConditionLine, deck: Deck): void {
  if (/^R\d?CR/.test(canonical(line.row.text(1)))) throw new InputError(CAVITY);
  readExchange(RADIATION, line, deck);
  deck.state(Constants).use(line.card);
}

/** The line's value is the temperature of the surroundings, since that is what an AMPLITUDE scales. */
function readExchange(kind: ExchangeKind, { row, card, step, put }: ConditionLine, deck: Deck): void {
  const { letter, noun, prefix, command, strength: [key, meaning] } = kind;
  const labels = SIDES.map((side) => letter + side);
  const label = labelOf(
    row,
    labels,
    `Use ${letter} on a surface, ${letter}1 to ${letter}6 on elements, or ${letter}POS or ${letter}NEG on shells.`,
  );
  const ambient = row.atMost(4).real(2, 0);
  const value = row.real(3, meaning);
  const timing = at(card, () => deck.state(Amplitudes).of(card, prefix));
  const action: CommandAction = {
    kind: letter,
    data: [value, timing, timing && step!.name],
    physics: "heat",
    isLevel: true,
    commands(share, { mesh }, now): ConditionCommand[] {
      const [strength, amplitude] = valueInHeatStep({ ...share.line, value, timing }, now!);
      if (strength === 0) return [];
      const on = selectorOf(share, share.targets, faceSelector(mesh, share.targets));
      return [[command, { on, [key]: strength, ambient: share.value, amplitude, ambientAmplitude: share.amplitude }]];
    },
  };
  put(letter, action, ambient, ...heatedFaces(deck, row, card, label.slice(1), [noun, letter], false));
}

/** The constants are read when the first face radiates. */
class Constants {
  readonly cards: Card[] = [];
  #isUsed = false;

  constructor(private readonly deck: Deck) {}

  use(radiation: Card): void {
    if (this.#isUsed) return;
    this.#isUsed = true;
    const { deck, cards } = this;
    for (const card of cards) putToUse(deck, card, keywordOf(PHYSICAL_CONSTANTS));
    const [zero, constant] = ["ABSOLUTE ZERO", "STEFAN BOLTZMANN"].map((name) => {
      const card = cards.findLast((card) => card.has(name));
      return card && { card, value: at(card, () => card.real(name, 0)) };
    });
    if (zero && constant) {
      return deck.emit(constant.card, "model.constants", { absoluteZero: zero.value, stefanBoltzmann: constant.value });
    }
    deck.report.refuse(
      radiation.place,
      "Radiation needs the zero of the temperature scale and the Stefan-Boltzmann constant. Before the first step, add " +
        "*PHYSICAL CONSTANTS, ABSOLUTE ZERO=…, STEFAN BOLTZMANN=… in the deck's units.",
    );
  }
}
