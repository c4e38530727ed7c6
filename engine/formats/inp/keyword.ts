// What a row of the table of keywords holds. The rows are in keywords/, with a file for each topic.
import type { Amplitude, StepKind } from "../../model/conditions.ts";
import type { Role } from "../../model/step_kinds.ts";
import { canonical, type Card } from "./card.ts";
import type { Deck, IdScope, Members, Subject } from "./deck.ts";
import type { Action, Applied } from "./ledger.ts";
import type { DataLine } from "./row.ts";
import type { DeckStep } from "./step.ts";

/**
 * Where a keyword may stand: `part` in a part, an instance or the model; `model` outside parts and steps; `step` in a
 * step; `any` in the model or a step. A `group` keyword opens or closes one of these. A level in capitals names the
 * keyword that the card must follow, or several with "|" between them.
 */
type Level = "part" | "model" | "step" | "any" | "group" | Uppercase<string>;

/** The passes that read the mesh and its sets. */
type MeshPass = "node" | "element" | "set" | "surface";

/** The passes that read the rest of the model, in their order. Each may use what the earlier ones have defined. */
export const MODEL_PASSES = ["material", "section", "state", "joint", "mass", "amplitude"] as const;

export type CardPass = MeshPass | typeof MODEL_PASSES[number];

/**
 * A pass goes through its keywords in the order of the table, and reads the cards of each in the order of the deck.
 * Keywords that share a reader count as one.
 */
export type CardReader = (card: Card, deck: Deck, scope: IdScope) => void;

/** Reads an option of a *MATERIAL, once a section uses that material. */
export interface PropertyReader {
  /** The option is read only in a deck that solves one of these. */
  readonly serves: readonly Subject[];
  /** What a material must give in this card. Without it, the card is optional. */
  readonly required?: string;
  /** The keyword whose card a material with this one does without. */
  readonly replaces?: string;
  /** The parameters of material.define that stand for a missing card. */
  readonly otherwise?: object;
  /** Returns parameters of material.define. */
  read(card: Card, deck: Deck, material: Card): object;
}

/** A result command, with the key under which `run --json` prints its output for a step. */
export type Query = [key: string, command: string, params: object];

/** Reads the card that says what a step does. */
export interface ProcedureReader {
  readonly kind: StepKind;
  /** The reader that takes its place where the step is nonlinear, if that makes another kind of step. */
  readonly onPath?: ProcedureReader;
  /** Whether the card makes a step in time, of a kind that may also be steady. */
  isTransient?(card: Card): boolean;
  /** How far the step advances the total time. */
  durationOf(card: Card): number;
  /** Emits the step's command. */
  define(card: Card, deck: Deck, step: DeckStep): void;
  /** The value that a load or a support has in the step, and the amplitude that scales it there. */
  valueOf(line: Applied, step: DeckStep): [number, Amplitude?];
  /** The results that every such step reports. */
  queries(deck: Deck): Query[];
}

/** One data line of a support, a load or an initial value. */
export interface ConditionLine {
  readonly row: DataLine;
  readonly card: Card;
  /** Undefined before the first step. */
  readonly step?: DeckStep;
  /** Writes to the ledger. A line replaces only what earlier lines put into the same slot of the same targets. */
  put(slot: string, action: Action, value: number, targets: readonly number[], set?: Members): void;
}

/** Reads a card whose lines carry on from step to step. */
export interface ConditionReader {
  /** It decides which steps take the lines. Loads add up within a step, and of other values the last one stands. */
  readonly role: Role;
  /** The keyword whose lines this card's count as, if not its own; undefined for a card that holds no condition. */
  familyOf?(card: Card, deck: Deck): string | undefined;
  read(line: ConditionLine, deck: Deck): void;
}

/** A keyword's readers, by the pass in which they run. */
export interface Readers extends Partial<Record<CardPass, CardReader>> {
  readonly property?: PropertyReader;
  readonly procedure?: ProcedureReader;
  readonly condition?: ConditionReader;
  /** Reads a card about contact, in the model or in its step. */
  readonly contact?: (card: Card, deck: Deck) => void;
  /** Gives the results that the card asks of a step. */
  readonly output?: (card: Card, deck: Deck, step: DeckStep) => Query[];
}

/** A card that we read as Abaqus does, while CalculiX passes over some of it and gets another answer. */
export interface PassedOver {
  applies(card: Card): boolean;
  readonly what: string;
  /** How to say the same to both programs. */
  readonly remedy: string;
}

export interface KeywordRow {
  readonly name: string;
  readonly level: Level;
  /** As in "NSET, TYPE=R|C". A parameter that lists no values takes any. */
  readonly parameters?: string;
  /** A keyword with no reader is read by the reader of the card that it follows, or gives the deck its outline. */
  readonly read?: Readers;
  /** Runs once at the end of each pass in which the keyword is read, even if the deck has no such card. */
  finish?(deck: Deck): void;
  /** The parameters of the note that may stand before it. */
  readonly notes?: readonly string[];
  /** The words that its reader knows beside `parameters`, as the report of coverage names them. */
  readonly words?: readonly string[];
  /** Those of `words` that a data line uses. */
  wordsIn?(row: DataLine): string[];
  /** The first field of a data line that may hold a fraction, or "none" where the lines list ids. */
  readonly firstFraction?: number | "none";
  readonly passedOver?: PassedOver;
  /** It is part of what mesh.import reads. */
  readonly isMesh?: boolean;
  /** It belongs to the whole model, wherever it stands. */
  readonly isGlobal?: boolean;
  /** Unless a reader has a use for it in this deck, it takes any parameter, and is listed as ignored. */
  readonly isIdle?: boolean;
}

export interface Keyword extends Omit<KeywordRow, "parameters"> {
  /** By their canonical names. Undefined where any parameter is taken. */
  readonly parameters?: ReadonlyMap<string, { name: string; values: string[] }>;
}

export function keywordOf({ parameters, ...row }: KeywordRow): Keyword {
  if (row.isIdle && parameters === undefined) return row;
  const entries = (parameters ?? "").split(", ").filter(Boolean).map((parameter) => parameter.split("="))
    .map(([name, values]) => [canonical(name), { name, values: values?.split("|") ?? [] }] as const);
  return { ...row, parameters: new Map(entries) };
}

/** The parameters with which a condition follows an amplitude, or drops the earlier ones of its keyword. */
export const LOADING_PARAMETERS = "OP=NEW|MOD, AMPLITUDE, TIME DELAY";
