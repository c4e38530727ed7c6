// Initial velocities, and the cards that give temperatures. temperatures.ts, one folder up, follows those through the steps.
import { InputError } from "../../../base/errors.ts";
import { canonical, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import { Freedoms, readDof } from "../freedoms.ts";
import { type ConditionLine, type KeywordRow, LOADING_PARAMETERS } from "../keyword.ts";
import { ToolBodies } from "../tools/bodies.ts";
import { isByTemperature } from "./elasticity.ts";
import { Materials } from "./materials.ts";

export const INITIAL_KEYWORDS: KeywordRow[] = [
  {
    name: "INITIAL CONDITIONS",
    level: "model",
    parameters: "TYPE=VELOCITY|TEMPERATURE, INPUT",
    read: {
      state: checkTemperature,
      condition: {
        role: "initial",
        familyOf: (card) => canonical(card.need("TYPE")) === "VELOCITY" ? "INITIAL CONDITIONS" : undefined,
        read: readVelocity,
      },
    },
    firstFraction: 2,
    passedOver: { applies: (card) => card.has("INPUT"), what: "INPUT on *INITIAL CONDITIONS", remedy: "use *INCLUDE" },
  },
  { name: "TEMPERATURE", level: "step", parameters: LOADING_PARAMETERS, firstFraction: 1 },
];

/** With no other temperature to follow, an initial one matters only to a material that it softens. */
function checkTemperature(card: Card, deck: Deck): void {
  if (card.word("TYPE") !== "TEMPERATURE") return;
  if (deck.state(Materials).used.some(({ plastic }) => plastic && "johnsonCook" in plastic)) {
    throw new InputError("An initial temperature is not supported. Remove it for a material that is not softened.");
  }
  // A steady temperature does not depend on the initial one, which CalculiX takes as its first guess.
  if (deck.subjects.has("heat") || deck.subjects.has("heated structure")) return;
  if (deck.state(Materials).used.some(({ elastic }) => isByTemperature(elastic))) return;
  deck.report.warn(card.place, "The temperature never changes, so the initial one has no effect.");
}

function readVelocity({ put, row }: ConditionLine, deck: Deck): void {
  const freedoms = deck.state(Freedoms);
  const dof = readDof(row.atMost(3), 1);
  const value = row.real(2, 0);
  const set = deck.targets("node", row.text(0));
  const nodes = set.items.filter((node) => freedoms.has(node, dof));
  if (row.isBlank(2)) deck.report.warn(row.place, "The velocity is missing, and is taken as 0. Give it third.");
  if (nodes.length === 0 && value !== 0) freedoms.require(set.items[0], dof, "this velocity");
  if (value !== 0 && nodes.some((node) => freedoms.axes.has(node))) {
    throw new InputError("An initial velocity under *TRANSFORM is not supported. Take these nodes out of it.");
  }
  const ofTools = dof < 3 ? nodes.flatMap((node) => deck.state(ToolBodies).nodesOf(node)) : [];
  const moved = [...nodes, ...ofTools.filter((node) => freedoms.has(node, dof))];
  put(`${dof}`, { kind: "start", dof }, value, moved, set);
}
