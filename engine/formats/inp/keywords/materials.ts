import { InputError } from "../../../base/errors.ts";
import { at, type Card } from "../card.ts";
import { type Deck, Names } from "../deck.ts";
import type { Keyword, KeywordRow, PropertyReader } from "../keyword.ts";
import { putToUse } from "../parameters.ts";
import type { DataLine } from "../row.ts";
import { type DeckElasticity, readElastic } from "./elasticity.ts";
import { byTemperature, constantsOf, type DeckTensor, isByDirection, refuseDecimalComma } from "./tables.ts";

const JOHNSON_COOK = "JOHNSONCOOK";

export const MATERIAL_KEYWORDS: KeywordRow[] = [
  {
    name: "MATERIAL",
    level: "part",
    parameters: "NAME",
    read: { material: (card, deck) => deck.state(Materials).declare(card) },
    isGlobal: true,
  },
  {
    name: "ELASTIC",
    level: "MATERIAL",
    parameters: "TYPE=ISO|ISOTROPIC|ORTHO|ORTHOTROPIC|ENGINEERING CONSTANTS|ANISO|ANISOTROPIC|LAMINA",
    read: { property: { serves: ["structure"], required: "Young's modulus and Poisson's ratio", read: readElastic } },
    firstFraction: 0,
  },
  {
    name: "DENSITY",
    level: "MATERIAL",
    read: { property: { serves: ["structure", "transient heat"], read: readDensity } },
    firstFraction: 0,
  },
  {
    name: "PLASTIC",
    level: "MATERIAL",
    parameters: "HARDENING=ISOTROPIC|JOHNSON COOK",
    read: { property: { serves: ["structure"], read: readPlastic } },
    firstFraction: 0,
  },
  {
    name: "RATE DEPENDENT",
    level: "MATERIAL",
    parameters: "TYPE=JOHNSON COOK",
    read: { property: { serves: ["structure"], read: checkRateDependence } },
    firstFraction: 0,
  },
  { name: "DAMPING", level: "MATERIAL", parameters: "ALPHA, BETA" },
];

/** The parameters of material.define, and the card that gives them. */
export interface DeckMaterial {
  readonly card: Card;
  readonly name: string;
  /** Left out in a deck of heat steps alone. */
  readonly elastic?: DeckElasticity;
  readonly conductivity?: DeckTensor;
  readonly expansion?: DeckTensor;
  readonly density?: number;
  readonly plastic?: object;
}

/** A material is read when a section first uses it, so that an unused one asks for nothing. */
export class Materials {
  readonly used: DeckMaterial[] = [];
  readonly #cards = new Names<Card>("material");
  readonly #read = new Map<Card, DeckMaterial>();
  /** By keyword, the readers of the options that count in this deck. */
  readonly #properties = new Map<Keyword, PropertyReader>();

  constructor(private readonly deck: Deck) {}

  /** Takes the readers of a material's options. Those that serve none of the deck's steps are left out. */
  readWith(keywords: Iterable<Keyword>): void {
    for (const keyword of keywords) {
      const property = keyword.read?.property;
      if (property?.serves.some((subject) => this.deck.subjects.has(subject))) this.#properties.set(keyword, property);
    }
  }

  declare(card: Card): void {
    card.fewRows(0, 0);
    this.#cards.define(card.need("NAME"), card);
  }

  has(name: string): boolean {
    return this.#cards.find(name) !== undefined;
  }

  use(name: string): DeckMaterial {
    const card = this.#cards.get(name);
    if (!this.#read.has(card)) {
      this.#read.set(
        card,
        this.define(at(card, () => readMaterial(this.deck, card, this.#properties))),
      );
    }
    return this.#read.get(card)!;
  }

  /** The *DAMPING cards of the materials that no section uses. */
  unusedDampings(): Card[] {
    return this.#cards.values().filter((card) => !this.#read.has(card)).flatMap((card) => card.option("DAMPING") ?? []);
  }

  define(material: DeckMaterial): DeckMaterial {
    const { card, ...params } = material;
    this.deck.emit(
      card.option(this.deck.subjects.has("structure") ? "ELASTIC" : "CONDUCTIVITY") ?? card,
      "material.define",
      params,
    );
    this.used.push(material);
    return material;
  }

  /** A name for a material that a section holds in itself. */
  freeName(): string {
    let number = this.used.length + 1;
    while (this.#cards.find(`Section-${number}`) || this.used.some(({ name }) => name === `Section-${number}`)) {
      number++;
    }
    return `Section-${number}`;
  }
}

function readMaterial(deck: Deck, card: Card, properties: ReadonlyMap<Keyword, PropertyReader>): DeckMaterial {
  const material = { card, name: card.need("NAME") };
  for (const [keyword, { read, required, otherwise }] of properties) {
    const option = card.option(keyword.name);
    if (!option && required) throw new InputError(`This material has no *${keyword.name}. Add it, with ${required}.`);
    if (option) putToUse(deck, option, keyword);
    Object.assign(material, option ? read(option, deck, card) : otherwise);
  }
  return material as DeckMaterial;
}

/** Whether the material's axes matter. */
export function hasDirections({ elastic, conductivity, expansion }: DeckMaterial): boolean {
  return (elastic !== undefined && !("E" in elastic)) || [conductivity, expansion].some(isByDirection);
}

function readDensity(card: Card): object {
  const [density] = constantsOf(card, ["the density"]);
  return { density };
}

function readPlastic(card: Card, _deck: Deck, material: Card): object {
  const isJohnsonCook = card.word("HARDENING") === JOHNSON_COOK;
  const rate = material.option("RATE DEPENDENT");
  return { plastic: at(card, () => isJohnsonCook ? johnsonCook(card, rate) : hardeningTable(card)) };
}

/** The reader of *PLASTIC takes this card's constants. */
function checkRateDependence(card: Card, _deck: Deck, material: Card): object {
  if (card.has("TYPE") && material.option("PLASTIC")?.word("HARDENING") === JOHNSON_COOK) return {};
  throw new InputError("*RATE DEPENDENT is supported only with TYPE=JOHNSON COOK, after hardening of that kind.");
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

function hardeningTable(card: Card): object {
  const rows = [...card.rows()].filter((row) => row.length > 0);
  const table = rows.map((row) =>
    at(row, () => {
      if (row.atMost(3).real(2, 0) !== rows[0].real(2, 0)) {
        throw new InputError(byTemperature(card));
      }
      return [row.real(0, "the yield stress"), row.real(1, 0)];
    })
  );
  if (table.length === 0) throw new InputError("*PLASTIC has no data line. Give the yield stress.");
  return { table };
}

/** Nothing here heats the material, so it stays below the temperature at which it would soften. */
function johnsonCook(card: Card, rate?: Card): object {
  const [A, B, n] = constants(card, 6, (row) => ["A", "B", "n"].map((name, field) => row.real(field, name)));
  const rates = rate && constants(rate, 2, (row) => ({ C: row.real(0, "C"), referenceRate: row.real(1, "the rate") }));
  return { johnsonCook: { A, B, n, ...rates } };
}
