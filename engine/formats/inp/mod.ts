// Decks in Abaqus's syntax, as CalculiX and Abaqus read them. A deck becomes a mesh and ordinary commands.
import type { Files } from "../../base/files.ts";
import type { Script } from "../../script/script.ts";
import { settleMarkers } from "../groups.ts";
import type { ImportedMesh } from "../mesh_file.ts";
import type { Card } from "./card.ts";
import { CELL_KINDS, isRigid } from "./cell_types.ts";
import { ContactHistory } from "./contacts.ts";
import { Deck } from "./deck.ts";
import { warnOfDifferences } from "./differences.ts";
import { readGeometry } from "./geometry.ts";
import { emitQueries, readProcedures, subjectsOf } from "./history.ts";
import { MODEL_PASSES } from "./keyword.ts";
import { Materials } from "./keywords/materials.ts";
import { KEYWORDS, readersOf, readPass } from "./keywords/mod.ts";
import { Mpcs } from "./keywords/mpcs.ts";
import { Sections } from "./keywords/sections.ts";
import { namedGroups, setDefinitions } from "./keywords/sets.ts";
import { Lexer } from "./lexer.ts";
import { readConditions } from "./loading.ts";
import { nameTester, type Outline, outlineOf } from "./outline.ts";
import { Report } from "./report.ts";
import type { DeckStep } from "./step.ts";
import { readTemperatures } from "./temperatures.ts";
import { isAnalytical } from "./tools/sweep.ts";

export interface DeckMesh extends ImportedMesh {
  /** The keywords that were not read. */
  readonly ignored: string[];
}

export interface ImportedDeck extends DeckMesh {
  /** Everything but the mesh and its sets. */
  readonly definitions: Script;
  /** Solves the steps and reports on them; empty if there are none. */
  readonly queries: Script;
  /** The ids of those queries that the deck itself did not ask for. */
  readonly routineIds: string[];
}

export async function readDeckMesh(files: Files, file: string, bytes: Uint8Array): Promise<DeckMesh> {
  const { deck, outline } = await readMeshCards(files, file, bytes, true);
  const [first, ...rest] = outline.ignored.values();
  if (first) {
    const labels = [first, ...rest].slice(0, 20).map(({ label }) => label).join(", ");
    deck.report.warn(
      first.place,
      `Only the mesh and its sets are read, and not ${labels}. model.import reads a whole deck.`,
    );
  }
  return meshOf(deck, outline);
}

export async function readDeck(files: Files, file: string, bytes: Uint8Array): Promise<ImportedDeck> {
  const { deck, outline } = await readMeshCards(files, file, bytes, false);
  for (const subject of subjectsOf(outline.steps)) deck.subjects.add(subject);
  deck.state(Materials).readWith(KEYWORDS.values());
  for (const pass of MODEL_PASSES) readPass(deck, pass);
  readContactCards(deck, deck.root.cards);
  const steps = readProcedures(deck, outline.steps);
  readContacts(deck, steps);
  deck.state(Mpcs).check(steps);
  if (steps.length > 0) deck.state(Sections).checkComplete();
  readConditions(deck, steps);
  readTemperatures(deck, steps);
  const definitions = takeScript(deck, file);
  const routineIds = emitQueries(deck, steps);
  return { ...meshOf(deck, outline), definitions, queries: takeScript(deck, file), routineIds };
}

/** Clearances come last, since they may stand before their pairs. */
function readContactCards(deck: Deck, cards: readonly Card[]): void {
  const own = cards.filter((card) => readersOf(card).contact);
  for (const card of own.toSorted((a, b) => Number(a.is("CLEARANCE")) - Number(b.is("CLEARANCE")))) {
    deck.report.attempt(card, () => readersOf(card).contact!(card, deck));
  }
}

function readContacts(deck: Deck, steps: readonly DeckStep[]): void {
  const contacts = deck.state(ContactHistory);
  for (const step of steps) {
    readContactCards(deck, step.cards);
    contacts.record(step);
  }
  if (steps.length === 0) contacts.record();
  contacts.emit(steps);
}

async function readMeshCards(
  files: Files,
  file: string,
  bytes: Uint8Array,
  meshOnly: boolean,
): Promise<{ deck: Deck; outline: Outline }> {
  const lexer = new Lexer(files);
  await lexer.read(file, bytes);
  const report = new Report(lexer.originOf, lexer.unread.length > 0 ? () => true : nameTester(lexer.cards));
  for (const { place, message } of lexer.unread) report.refuse(place, message);
  if (lexer.strayText !== undefined) report.warn(lexer.strayText, "The text before the first keyword is not read.");
  const outline = outlineOf(lexer.cards, report, meshOnly);
  const deck = new Deck(report, lexer.cards.some(isAbaqusOnly));
  readGeometry(deck, outline);

  if (!meshOnly) warnOfDifferences(deck, lexer.cards, outline);
  if (report.isClean) settleMarkers(deck.mesh, namedGroups(deck), report);
  return { deck, outline };
}

/** CalculiX has none of these. */
function isAbaqusOnly(card: Card): boolean {
  return card.is("PART", "ASSEMBLY", "PREPRINT") || isAnalytical(card) ||
    card.is("ELEMENT") && isRigid(CELL_KINDS.get(card.word("TYPE")));
}

function takeScript({ commands, report }: Deck, file: string): Script {
  const taken = commands.splice(0);
  return {
    file,
    entries: taken.map(({ entry }) => entry),
    lineOf: () => undefined,
    sourceOf: (index) => report.originOf(taken[index].place),
  };
}

function meshOf(deck: Deck, { ignored }: Outline): DeckMesh {
  const { mesh, report, scopes } = deck;
  report.settle();
  return {
    mesh,
    sets: setDefinitions(deck),
    warnings: report.warnings,
    offsets: scopes.map(({ name, numbering }) => ({
      instance: name,
      nodes: numbering.node.offset,
      elements: numbering.element.offset,
    }))
      .filter(({ instance, nodes, elements }) => instance !== "" || nodes + elements > 0),
    ignored: [...ignored.values()].filter(({ keyword }) => !deck.usedKeywords.has(keyword)).map(({ label }) => label),
  };
}
