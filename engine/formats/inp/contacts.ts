// Follows a deck's contact pairs from step to step. A pair becomes one command for each law that it has on the way.
import { InputError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { solves } from "../../model/step_kinds.ts";
import { at, type Card } from "./card.ts";
import { contactSide, facesAndNodes } from "./contact_sides.ts";
import { type Deck, type DeckSurface, qualified } from "./deck.ts";
import type { Query } from "./keyword.ts";
import { Gaps } from "./keywords/gaps.ts";
import { type ContactLaw, Interactions } from "./keywords/interactions.ts";
import { Materials } from "./keywords/materials.ts";
import { tieSides } from "./keywords/ties.ts";
import { Missing } from "./report.ts";
import { type DeckStep, followsMotion, vibrates } from "./step.ts";
import { ToolBodies } from "./tools/bodies.ts";
import { emitTouchingNodes } from "./touching_nodes.ts";

export interface DeckPair {
  readonly place: number;
  /** Both are left out where every face may touch every other. */
  readonly slave?: DeckSurface;
  readonly master?: DeckSurface;
  /** Its *SURFACE INTERACTION. Without one, the contact is hard and smooth. */
  readonly interaction?: Card;
  readonly isTied?: boolean;
  /** It comes from *CONTACT, and so leaves out what ties and pairs join. */
  readonly isGeneral?: boolean;
  adjust?: number;
  clearance?: number;
  isRemoved?: boolean;
}

/** The steps in which a pair has one law. */
interface Spell {
  readonly name: string;
  readonly law: ContactLaw;
  readonly steps: DeckStep[];
}

export class ContactHistory {
  /** The pairs that the latest *CONTACT stands for. */
  readonly general: DeckPair[] = [];
  readonly #pairs = new Map<DeckPair, { name: string; spells: Spell[] }>();
  readonly #changed = new Map<Card, ContactLaw>();
  readonly #names = new Set<string>();
  /** The commands that report on each step's contacts. */
  readonly #queries = new Map<DeckStep, Query[]>();

  constructor(private readonly deck: Deck) {}

  add(pair: DeckPair, card: Card): DeckPair {
    const name = this.#freeName(card.note?.get("NAME") || `Contact-${this.#pairs.size + 1}`);
    this.#pairs.set(pair, { name, spells: [] });
    return pair;
  }

  between(slave: string, master: string): DeckPair[] {
    const [first, second] = [slave, master].map((name) => this.deck.surfaces.get(qualified(this.deck.root, name)));
    const found = [...this.#pairs.keys()].filter((pair) => pair.slave === first && pair.master === second);
    if (found.length > 0) return found;
    throw new Missing(
      `No *CONTACT PAIR has the slave ${quote(slave)} and the master ${quote(master)}. Check their order.`,
    );
  }

  lawOf(interaction?: Card): ContactLaw {
    return interaction ? this.#changed.get(interaction) ?? this.deck.state(Interactions).lawOf(interaction) : HARD;
  }

  change(interaction: Card, law: ContactLaw): void {
    this.#changed.set(interaction, law);
  }

  /** Whether any faces may part in the model as it stands, which makes its static steps nonlinear. */
  get isNonlinear(): boolean {
    return !this.deck.state(Gaps).isEmpty ||
      [...this.#pairs.keys()].some((pair) =>
        !pair.isTied && !this.deck.report.attempt(pair, () => this.lawOf(pair.interaction))?.isTied
      );
  }

  /** Notes which pairs act in a step, once its cards are read. With no step, they would act in any. */
  record(step?: DeckStep): void {
    if (step && !(step.procedure && solves(step.procedure, "structure"))) return;
    if (step && !this.deck.state(Gaps).isEmpty) {
      this.deck.report.attempt(step.card, () => takesContact(this.deck, step));
    }
    for (const [pair, { name, spells }] of this.#pairs) {
      if (pair.isRemoved) continue;
      this.deck.report.attempt(pair, () => {
        const law = pair.isTied ? TIED : this.lawOf(pair.interaction);
        if (step && !at(step.card, () => law.isTied ? checkTied(step, spells) : takesContact(this.deck, step))) return;
        const known = spells.find((spell) => spell.law === law);
        if (known) known.steps.push(step!);
        else spells.push({ name: spells.length > 0 ? this.#freeName(name) : name, law, steps: step ? [step] : [] });
      });
    }
  }

  emit(steps: readonly DeckStep[]): void {
    const iterates = this.#pairs.size > 0 || this.deck.state(Materials).lists("PLASTIC") ||
      steps.every(({ isFinite }) => isFinite);
    this.deck.state(Gaps).emit(iterates);
    for (const [pair, { spells }] of this.#pairs) {
      for (const spell of spells) this.deck.report.attempt(pair, () => this.#emit(pair, spell));
    }
  }

  queriesOf(step: DeckStep): Query[] {
    return this.#queries.get(step) ?? [];
  }

  #emit(pair: DeckPair, { name, law, steps }: Spell): void {
    const { deck } = this;
    const { slave, master, adjust, clearance } = pair;
    const { friction, stiffness, stickStiffness } = law;
    const step = steps.length > 0 ? steps.map(({ name }) => name) : undefined;
    if (law.isTied) {
      if (!slave) throw new InputError("General contact cannot be tied. Name the surfaces in a *TIE.");
      return deck.emit(pair, "constraint.tie", {
        name,
        ...tieSides(deck, slave, master!),
        gap: adjust || undefined,
        step,
      });
    }
    const common = { name, friction, adjust, clearance, stiffness, stickStiffness, step };
    const isHard = stiffness === undefined && stickStiffness === undefined;
    if (!slave) {
      const on = deck.state(ToolBodies).exterior();
      if (isHard) deck.emit(pair, "contact.all", { on: on === "all" ? undefined : on, ...common });
      else deck.emit(pair, "contact.pair", { on, to: on, ...common });
    } else if (pair.isGeneral && slave === master && isHard) {
      deck.emit(pair, "contact.all", { on: contactSide(deck, slave).on, ...common });
    } else {
      const { faces, nodes } = facesAndNodes(deck, slave);
      if (slave.holds === "nodes" && faces.items.length > 0 && stiffness !== undefined) {
        deck.report.warn(
          pair.place,
          "The law's pressure acts on the faces between the slave's nodes. The deck's own program gives each node another area, and so another stiffness. For both, give the slave as faces.",
        );
      }
      if (nodes.length > 0) {
        emitTouchingNodes(deck, { ...pair, master: master! }, nodes, {
          name,
          law,
          step,
          hasFaces: faces.items.length > 0,
        });
      }
      if (faces.items.length === 0) return;
      const [{ on, side }, { on: to, side: toSide }] = [faces, master!].map((surface) => contactSide(deck, surface));
      deck.emit(pair, "contact.pair", { ...common, on, to, side, toSide });
    }
    for (const own of steps) {
      this.#queries.set(own, [...this.queriesOf(own), [`contact.${name}`, "solve.contact", { name }]]);
    }
  }

  #freeName(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.#names.has(name); number++) name = `${wanted}.${number}`;
    this.#names.add(name);
    return name;
  }
}

const HARD: ContactLaw = {};
const TIED: ContactLaw = { isTied: true };

/** A tie joins the places that the faces have at rest. */
function checkTied(step: DeckStep, spells: readonly Spell[]): true {
  if (!step.continued || spells.some(({ law, steps }) => law.isTied && steps.includes(step.continued!))) return true;
  throw new InputError("Faces cannot be tied once an earlier step has moved them. Tie them from the first step on.");
}

/** Whether contact acts in a structure's step. It throws where the deck's program would hold it as it stands. */
function takesContact(deck: Deck, step: DeckStep): boolean {
  if (step.isOnPath || followsMotion(step)) return true;
  if (deck.isAbaqus || !vibrates(step) || step.card.has("PERTURBATION")) {
    throw new InputError(
      "Contact in a frequency, buckling or perturbation step is not supported. Join the faces that stay closed with a *TIE.",
    );
  }
  deck.report.warn(
    step.card.place,
    "Contact does not act in this frequency step, so the parts vibrate apart. To join them, use *TIE.",
  );
  return false;
}
