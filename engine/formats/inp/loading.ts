// Reads the cards of supports, loads and initial values into a ledger, step by step.
import { InputError } from "../../base/errors.ts";
import type { Card } from "./card.ts";
import { Conditions } from "./conditions.ts";
import type { Deck } from "./deck.ts";
import type { ConditionLine } from "./keyword.ts";
import { Amplitudes } from "./keywords/amplitudes.ts";
import { KEYWORDS, readersOf } from "./keywords/mod.ts";
import { type Family, isLevel, Ledger, physicsOf } from "./ledger.ts";
import { LoadDifferences } from "./load_differences.ts";
import { buckles, type DeckStep, followsMotion } from "./step.ts";
import { ToolBodies } from "./tools/bodies.ts";

/** Emits the commands of all supports, loads and initial values. */
export function readConditions(deck: Deck, steps: readonly DeckStep[]): void {
  const ledger = new Ledger();
  const conditions = new Conditions(deck);
  const { report } = deck;
  readInto(ledger, deck, deck.root.cards);
  if (steps.length === 0) report.attempt({ place: 0 }, () => conditions.record(ledger));
  else if (!steps.some(followsMotion)) {
    const [velocity] = ledger.latest("INITIAL CONDITIONS");
    if (velocity) report.warn(velocity.place, "No step is explicit, so the initial velocity has no effect.");
  }
  for (const step of steps) {
    const own = step.isPerturbation ? ledger.boundariesOnly() : ledger;
    readInto(own, deck, step.cards, step);
    if (followsMotion(step)) deck.state(ToolBodies).checkHeld(own);
    if (step.procedure) report.attempt(step.card, () => conditions.record(own, step));
    if (!deck.isAbaqus && buckles(step) && step.card.has("PERTURBATION")) ledger.renew("CLOAD");
  }
  conditions.emit(steps.length);
}

/** Reads a step's cards, or with no step the model's. */
function readInto(ledger: Ledger, deck: Deck, cards: readonly Card[], step?: DeckStep): void {
  const { report } = deck;
  const differences = deck.state(LoadDifferences);
  const seen = new Set<Family>();
  const renewed = new Set<Family>();
  // A *BOUNDARY between two steps is among the later one's cards, but that step's own OP=NEW drops it.
  const renewsBoundaries = step &&
    cards.find((card) => card.is("BOUNDARY") && card.place > step.card.place)?.word("OP") === "NEW";
  if (step?.card.has("PERTURBATION") && !deck.isAbaqus) ledger.renew("CLOAD", step);
  if (step && buckles(step) && !deck.isAbaqus) {
    differences.warnOfDroppedLoads(ledger, step);
    for (const { name, read } of KEYWORDS.values()) if (read?.condition?.role === "load") ledger.renew(name, step);
  }
  for (const card of cards) {
    if (card.is("FREQUENCY") && !deck.isAbaqus) ledger.zeroBoundaries(card.place);
    const condition = readersOf(card).condition;
    if (!condition) continue;
    if (step && card.place < step.card.place && renewsBoundaries) continue;
    report.attempt(card, () => {
      const family = condition.familyOf ? condition.familyOf(card, deck) : KEYWORDS.get(card.keyword)!.name;
      if (!family) return;
      if (step && card.word("OP") === "NEW" && !renewed.has(family)) {
        if (seen.has(family) && !deck.isAbaqus && ledger.latest(family).some((line) => line.step !== step)) {
          throw new InputError(`CalculiX heeds OP=NEW only on a step's first ${card.label}. Put it there too.`);
        }
        differences.warnOfRenewal(ledger, family, card, step);
        ledger.renew(family, step);
        renewed.add(family);
      }
      seen.add(family);
      const timing = deck.state(Amplitudes).of(card);
      report.eachRow(card, (row) => {
        const put: ConditionLine["put"] = (slot, action, value, targets, set) => {
          if (physicsOf(action) === "heat" && !deck.subjects.has("heat")) {
            throw new InputError(
              "This line is about temperature, but the deck has no heat step. Add one with *HEAT TRANSFER, use *TEMPERATURE, or remove the line.",
            );
          }
          const line = { place: row.place, step, action, value, timing, set };
          differences.warnOfLine(line, targets, () => ledger.latestOn(family, slot, targets));
          ledger.put(family, slot, targets, line, condition.role === "load" && !isLevel(action));
        };
        condition.read({ row, card, step, put }, deck);
      });
      if (family === "BOUNDARY" && timing) warnOfNoValue(deck, card);
    });
  }
  if (step) differences.warnOfStep(ledger, step);
}

function warnOfNoValue(deck: Deck, card: Card): void {
  const rows = [...card.rows()].filter((row) => row.length > 0);
  if (rows.length === 0 || rows.some((row) => !row.isBlank(3) || row.length < 2)) return;
  const message =
    "No line has a value for the AMPLITUDE to scale, so these nodes stand still. Give it as the fourth field.";
  deck.report.warn(rows[0].place, message);
}
