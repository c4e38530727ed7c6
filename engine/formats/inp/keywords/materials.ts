import { InputError } from "../../../base/errors.ts";
import { at, type Card } from "../card.ts";
import { type Deck, Names } from "../deck.ts";
import type { Keyword, KeywordRow, PropertyReader } from "../keyword.ts";
import { putToUse } from "../parameters.ts";
import { type DeckElasticity, readElastic } from "./elasticity.ts";
import type { DeckPlasticity } from "./plasticity.ts";
import { constantsOf, type DeckTensor, isByDirection } from "./tables.ts";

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
  { name: "DAMPING", level: "MATERIAL", parameters: "ALPHA, BETA" },
];

/** The parameters of material.define, and the card that gives them. */
export interface DeckMaterial {
  readonly card: Card;
  readonly name: string;
  /** Left out for rubber, and in a deck of heat steps alone. */
  readonly elastic?: DeckElasticity;
  readonly conductivity?: DeckTensor;
  readonly expansion?: DeckTensor;
  readonly density?: number;
  readonly plastic?: DeckPlasticity;
  readonly rubber?: object;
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

  get yields(): boolean {
    return this.used.some(({ plastic }) => plastic);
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

  /** Whether any material has a keyword, even one that no section uses. */
  lists(keyword: string): boolean {
    return this.#cards.values().some((card) => card.option(keyword));
  }

  /** The *DAMPING cards of the materials that no section uses. */
  unusedDampings(): Card[] {
    return this.#cards.values().filter((card) => !this.#read.has(card)).flatMap((card) => card.option("DAMPING") ?? []);
  }

  define(material: DeckMaterial): DeckMaterial {
    const { card, ...params } = material;
    this.deck.emit(
      card.option(
        material.rubber ? "HYPERELASTIC" : this.deck.subjects.has("structure") ? "ELASTIC" : "CONDUCTIVITY",
      ) ?? card,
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
  const replaced = [...properties].flatMap(([{ name }, { replaces }]) => card.option(name) ? replaces ?? [] : []);
  for (const [keyword, { read, required, otherwise }] of properties) {
    if (replaced.includes(keyword.name)) continue;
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
