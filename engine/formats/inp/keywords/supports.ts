// Prescribed displacements, rotations, velocities and temperatures.
import { InputError } from "../../../base/errors.ts";
import { quote } from "../../../base/text.ts";
import { canonical, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import { dofRange, Freedoms } from "../freedoms.ts";
import { type ConditionLine, type KeywordRow, LOADING_PARAMETERS } from "../keyword.ts";
import type { DataLine } from "../row.ts";
import { buckles, type DeckStep, findsModes, followsMotion } from "../step.ts";
import { Bolts } from "./bolts.ts";
import { isTemperature, readTemperature } from "./heat.ts";

/** The degrees of freedom, from 0, that Abaqus's named boundaries hold. */
const NAMED_BOUNDARIES: ReadonlyMap<string, number[]> = new Map([
  ["ENCASTRE", [0, 1, 2, 3, 4, 5]],
  ["PINNED", [0, 1, 2]],
  ["XSYMM", [0, 4, 5]],
  ["YSYMM", [1, 3, 5]],
  ["ZSYMM", [2, 3, 4]],
  ["XASYMM", [1, 2, 3]],
  ["YASYMM", [0, 2, 4]],
  ["ZASYMM", [0, 1, 5]],
]);

export const SUPPORT_KEYWORDS: KeywordRow[] = [
  {
    name: "BOUNDARY",
    level: "any",
    parameters: `${LOADING_PARAMETERS}, TYPE=DISPLACEMENT|VELOCITY, FIXED, LOAD CASE=1|2`,
    read: { condition: { role: "constraint", read: readBoundary } },
    words: [...NAMED_BOUNDARIES.keys(), "11"],
    wordsIn: (row) => [row.text(1)],
    firstFraction: 2,
  },
];

function readBoundary({ put, row, card, step }: ConditionLine, deck: Deck): void {
  if (card.has("LOAD CASE")) checkLoadCase(row, card, step);
  if (card.word("LOAD CASE") === "2") return;
  const freedoms = deck.state(Freedoms);
  const label = canonical(row.text(1));
  const named = NAMED_BOUNDARIES.get(label);
  if (!named && /^[A-Z]/.test(label)) {
    throw new InputError(
      `The boundary ${quote(label)} is not supported. Use numbers, or ${[...NAMED_BOUNDARIES.keys()].join(", ")}.`,
    );
  }
  if (!named && isTemperature(row, 1)) return readTemperature({ put, row, card, step }, deck);
  const dofs = named ?? dofRange(row, 1);
  const written = row.atMost(named ? 2 : 4).real(3, 0);
  if (!named) warnOfLastDof(deck, row);
  const value = card.has("FIXED") ? 0 : written;
  const isVelocity = card.word("TYPE") === "VELOCITY";
  const listed = deck.targets("node", row.text(0));
  const set = isVelocity
    ? listed
    : deck.state(Bolts).take({ put, row, card, step }, listed, dofs, card.has("FIXED") ? "fixed" : "shortening", value);
  if (set.items.length === 0) return;
  if ((card.has("FIXED") || isVelocity) && step?.hasHistory && !findsModes(step)) {
    throw new InputError(
      "This holds nodes where an earlier step left them, and steps start undeformed. Give the displacement.",
    );
  }
  if (isVelocity && value !== 0 && !followsMotion(step)) {
    throw new InputError(
      "A prescribed velocity must be in an explicit step. Give the displacement instead.",
    );
  }
  for (const dof of dofs) {
    // A node that nothing holds has no motion to prescribe, and a solid's has no rotation to stop.
    const nodes = set.items.filter((node) => freedoms.has(node, dof));
    if (value !== 0) {
      const lacking = set.items.find((node) =>
        !freedoms.has(node, dof) && (nodes.length === 0 || freedoms.has(node, 0))
      );
      if (lacking !== undefined) freedoms.require(lacking, dof, dof < 3 ? "a displacement" : "a rotation");
    } else if (nodes.length === 0 && dof < 3 && !set.items.some((node) => freedoms.isFlat(node))) {
      deck.report.warn(row.place, `No element holds ${quote(row.text(0))}, so this supports nothing.`);
    }
    put(`${dof}`, { kind: isVelocity && value !== 0 ? "move" : "hold", dof }, value, nodes, set);
  }
}

/** A value that lacks the field before it passes for the last degree of freedom. */
function warnOfLastDof(deck: Deck, row: DataLine): void {
  if (row.isBlank(2)) return;
  if (row.digits(2) === 0) {
    deck.warnOfPassedOver(row, "a *BOUNDARY whose last degree of freedom is 0", "repeat the first there");
  } else if (row.digits(2) < 0 && row.isBlank(3) && row.real(2, 0) !== 0) {
    const message = `${quote(row.text(2))} is read as the last degree of freedom. If it is the displacement, put a ` +
      `field before it: the line is node, first, last, value.`;
    deck.report.warn(row.place, message, "last degree of freedom");
  }
}

/** In a buckling step, the case 1 holds the model under its loads and the case 2 holds its modes. Abaqus/CAE writes both. */
function checkLoadCase(row: DataLine, card: Card, step?: DeckStep): void {
  const placeOf = (line: DataLine): string => canonical([0, 1, 2].map((field) => line.text(field)).join());
  const isOther = (other: Card): boolean => other.is("BOUNDARY") && other.word("LOAD CASE") !== card.word("LOAD CASE");
  const others = buckles(step) ? step!.cards.filter(isOther) : [];
  if (others.some((other) => [...other.rows()].some((line) => placeOf(line) === placeOf(row)))) return;
  if (card.word("LOAD CASE") === "1" && (buckles(step) ? others.every((other) => !other.has("LOAD CASE")) : true)) {
    return;
  }
  throw new InputError(
    "LOAD CASE is supported only where a buckling step holds the same nodes in both cases. Make them alike.",
  );
}
