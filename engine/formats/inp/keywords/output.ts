// The output requests that we answer.
import { quote } from "../../../base/text.ts";
import { solves } from "../../../model/step_kinds.ts";
import { nodeSelector } from "../../groups.ts";
import { canonical, type Card } from "../card.ts";
import { ContactHistory } from "../contacts.ts";
import type { Deck } from "../deck.ts";
import { Freedoms } from "../freedoms.ts";
import type { KeywordRow, Query } from "../keyword.ts";
import { type DeckStep, findsModes } from "../step.ts";

export const OUTPUT_KEYWORDS: KeywordRow[] = [
  {
    name: "NODE PRINT",
    level: "step",
    parameters: "NSET, TOTALS, GLOBAL, FREQUENCY, FREQUENCYF, TIME POINTS, SUMMARY, MODE, LAST MODE",
    read: { output: readNodePrint },
  },
  { name: "EL PRINT", level: "any", read: { output: readElementPrint }, isIdle: true },
  { name: "CONTACT PRINT", level: "any", read: { output: readContactPrint }, isIdle: true },
];

/** Displacements or temperatures, and the sum of the reactions, each under its key and the set's name. */
function readNodePrint(print: Card, deck: Deck, step: DeckStep): Query[] {
  if (!step.procedure || findsModes(step)) return [];
  const freedoms = deck.state(Freedoms);
  const name = print.get("NSET");
  const set = name ? deck.sets.node.find(name) : undefined;
  const moving = set?.items.filter((node) => [0, 1, 2].some((dof) => freedoms.has(node, dof))) ?? [];
  if (name && moving.length === 0) {
    deck.report.warn(print.place, `The node set ${quote(name)} has no nodes to print.`);
    return [];
  }
  // A ROT NODE's displacement and force are the rotation and the moment at its reference node.
  const references = moving.flatMap((node) => freedoms.rotationNodes.get(node) ?? []);
  const label = set?.name ?? "all";
  const turns = references.length > 0 && references.length === moving.length;
  const [on, field] = turns ? [nodeSelector(deck.mesh, references), "rotation"] : [label, "displacement"];
  const isHeat = solves(step.procedure, "heat");
  const answers: Query[] = isHeat
    ? [["NT", "solve.field", { field: "temperature", on: label }], ["RFL", "solve.reactions", { on: label }]]
    : [["U", "solve.field", { field, on }], ["RF", "solve.reactions", { on }]];
  return keysOf(print).flatMap((asked) => answers.filter(([key]) => key === asked))
    .map(([key, command, params]) => [`${key}.${label}`, command, params]);
}

/** The heat flux, which is given at the nodes of the elements. */
function readElementPrint(print: Card, deck: Deck, { procedure }: DeckStep): Query[] {
  if (!procedure || !solves(procedure, "heat") || !keysOf(print).includes("HFL")) return [];
  const name = print.get("ELSET");
  const set = name ? deck.sets.element.find(name) : undefined;
  if (name && !set?.items.some((cell) => deck.mesh.kinds[cell].type)) {
    deck.report.warn(print.place, `The element set ${quote(name)} has no solids to print.`);
    return [];
  }
  deck.usedKeywords.add(print.keyword);
  const on = set?.name ?? "all";
  return [[`HFL.${on}`, "solve.field", { field: "heatFlux", on }]];
}

/** The pressure and the gap, at the nodes that have them. The totals of each contact are reported unasked. */
function readContactPrint(print: Card, deck: Deck, step: DeckStep): Query[] {
  if (deck.state(ContactHistory).queriesOf(step).length === 0) return [];
  deck.usedKeywords.add(print.keyword);
  const fields = [["CSTR", "contactPressure"], ["CDIS", "gap"]];
  return fields.filter(([key]) => keysOf(print).some((asked) => asked.startsWith(key))).map((
    [key, field],
  ) => [key, "solve.field", { field }]);
}

function keysOf(print: Card): string[] {
  return [...print.rows()].flatMap((row) => Array.from({ length: row.length }, (_, k) => canonical(row.text(k))));
}
