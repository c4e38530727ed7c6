import { SolveError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { materialsIn } from "../../elements/families.ts";
import { requireGroup } from "../../materials/material.ts";
import type { Condition, Step } from "../../model/conditions.ts";
import type { Model } from "../../model/model.ts";
import { endTimeOf, solves, traitsOf } from "../../model/step_kinds.ts";
import { checkModel } from "../../procedures/checks.ts";
import { checkHeld } from "../../system/constraints/free_motion.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import { gluedRows } from "../../system/contact/pairing.ts";
import { chunksOfLines } from "../chunks.ts";
import type { Lines } from "./cards.ts";
import { DeckConstraints } from "./constraints.ts";
import { DeckContacts } from "./contacts.ts";
import { DeckDraft, type DeckOptions, unwritable } from "./deck.ts";
import { meshCards, setCards } from "./mesh.ts";
import { sectionCards } from "./sections.ts";
import { writerOf } from "./step_kinds.ts";
import { stepCards } from "./steps.ts";
import { DeckTemperatures } from "./temperatures.ts";
import { tieCards } from "./ties.ts";

/** A model as a deck in CalculiX's dialect of the Abaqus syntax. A model with no section yet gives its mesh alone. */
export function deckChunks(model: Model, options: DeckOptions): Iterable<string> {
  const meshOnly = model.sections.length === 0 && options.steps.length === 0 && model.mesh.elementCount > 0;
  if (!meshOnly) checkModel(model);
  const deck = new DeckDraft(model, options);
  for (const step of options.steps) checkStep(deck, step);
  return chunksOfLines(deckLines(deck, new DeckConstraints(deck), new DeckTemperatures(deck)));
}

function* deckLines(deck: DeckDraft, constraints: DeckConstraints, temperatures: DeckTemperatures): Lines {
  const { units } = deck.options;
  yield* ["*HEADING", `Written by ModelCraft${units ? `, in ${units}` : ""}`];
  yield* meshCards(deck);
  yield* setCards(deck);
  yield* sectionCards(deck, temperatures);
  yield* constraints.modelCards();
  const contacts = new DeckContacts(deck);
  yield* tieCards(deck);
  yield* constraints.bolts.modelCards();
  yield* contacts.modelCards();
  yield* stepCards(deck, constraints, temperatures, contacts);
}

function checkStep(deck: DeckDraft, step: Step): void {
  const { model, options } = deck;
  const { hasInertia } = traitsOf(step);
  const writer = writerOf(step);
  writer.check?.(step, deck);
  const dofs = deck.dofsOf(step);
  const { constraints, loads, temperatures, initialVelocities, initialTemperatures } = model;
  const written = new Set<Condition>(
    [constraints, loads, temperatures, initialVelocities, initialTemperatures, deck.contacts, model.tightenings].flat(),
  );
  const other = model.conditionsIn(step).find((condition) => !written.has(condition));
  if (other) throw unwritable(other.command, other.origin);
  for (const material of materialsIn(model.sections)) {
    for (const group of writer.materialGroups) requireGroup(material, group, `the step ${quote(step.name)}`);
  }
  // CalculiX lets the last of two conflicting constraints win, and solves a model that nothing holds.
  const rows = constraintRows(dofs, step);
  new Reduction(dofs, rows).particular(rowValues(rows, endTimeOf(step)), rows);
  try {
    if (!hasInertia && solves(step, "structure")) checkHeld(dofs, [...rows, ...gluedRows(model, step)], step);
  } catch (error) {
    if (!(error instanceof SolveError)) throw error;
    options.warn(error.message);
  }
}
