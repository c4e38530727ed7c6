// Fixed temperatures, and the heat that flows in.
import { InputError } from "../../../base/errors.ts";
import { quote } from "../../../base/text.ts";
import { TEMPERATURE_DOF } from "../../deck_elements.ts";
import { elementSelector, faceSelector, isWallEdge, nodeSelector } from "../../groups.ts";
import { canonical } from "../card.ts";
import type { Deck } from "../deck.ts";
import { type ConditionLine, type KeywordRow, LOADING_PARAMETERS } from "../keyword.ts";
import { type CommandAction, selectorOf } from "../ledger.ts";
import { Missing } from "../report.ts";
import type { DataLine } from "../row.ts";
import { loadedFaces, loadLabelIn, SurfaceLines, warnOfRepeats } from "./loads.ts";

/** A surface takes no side. CalculiX writes 0 for that, and demands it of a film. */
export const SIDES = ["", "0", "1", "2", "3", "4", "5", "6", "POS", "NEG"];
const FLUX_LABELS = [...SIDES.map((side) => `S${side}`), "BF"];

export const HEAT_KEYWORDS: KeywordRow[] = [
  heatLoad("CFLUX", readNodalHeat),
  heatLoad("DFLUX", readFlux, FLUX_LABELS),
  {
    ...heatLoad("DSFLUX", readFlux, ["S"]),
    passedOver: { applies: () => true, what: "*DSFLUX", remedy: "use *DFLUX on sides of elements" },
  },
];

export function heatLoad(
  name: string,
  read: (line: ConditionLine, deck: Deck) => void,
  labels: string[] = [],
): KeywordRow {
  return {
    name,
    level: "step",
    parameters: LOADING_PARAMETERS,
    read: { condition: { role: "load", read } },
    words: labels.map((label) => `load ${label}`),
    wordsIn: loadLabelIn,
    firstFraction: 2,
  };
}

/** CalculiX also takes 0 for the temperature's number. */
export function isTemperature(row: DataLine, field: number): boolean {
  return !row.isBlank(field) && [0, TEMPERATURE_DOF].includes(row.integer(field, 0));
}

/** Reads a line of *BOUNDARY whose first degree of freedom is the temperature. */
export function readTemperature({ row, card, put }: ConditionLine, deck: Deck): void {
  if (!row.atMost(4).isBlank(2) && !isTemperature(row, 2)) {
    throw new InputError("The temperature needs a line of its own. Write the nodes, 11, 11 and the value.");
  }
  if (card.has("FIXED") || card.word("TYPE") === "VELOCITY") {
    throw new InputError("A temperature cannot be FIXED or a VELOCITY here. Give its value, on a plain *BOUNDARY.");
  }
  const set = deck.targets("node", row.text(0));
  const nodes = set.items.filter((node) => conducts(deck, node));
  if (nodes.length === 0) deck.report.warn(row.place, `No solid holds ${quote(row.text(0))}, so this fixes nothing.`);
  put("NT", FIXED_TEMPERATURE, row.real(3, 0), nodes, set);
}

function conducts({ mesh }: Deck, node: number): boolean {
  return mesh.cellsAt(node).some((cell) => mesh.kinds[cell].type);
}

function readNodalHeat({ row, put }: ConditionLine, deck: Deck): void {
  if (!row.atMost(3).isBlank(1) && !isTemperature(row, 1)) {
    throw new InputError("The second field must be 11, the number of the temperature. Give the power third.");
  }
  const value = row.real(2, "the power");
  const set = deck.targets("node", row.text(0));
  const loose = set.items.find((node) => !conducts(deck, node));
  if (loose !== undefined && value !== 0) {
    throw new Missing(`No solid holds node ${deck.mesh.nodeIds.idOf(loose)}, so it cannot take heat. Pick another.`);
  }
  warnOfRepeats(deck, row, set);
  put("NT", NODAL_HEAT, value, set.items, set);
}

export function labelOf(row: DataLine, known: readonly string[], remedy: string): string {
  const label = canonical(row.text(1));
  if (known.includes(label)) return label.replace("0", "");
  throw new InputError(`The load type ${quote(label)} is not supported here. ${remedy}`);
}

export function heatedFaces(...given: Parameters<typeof loadedFaces>): ReturnType<typeof loadedFaces> {
  const [{ mesh }] = given;
  const found = loadedFaces(...given);
  if (!found[0].some((face) => isWallEdge(mesh, face))) return found;
  throw new InputError(
    "Heat through the edge of a shell is not supported, and its sides 3 to 6 are edges. Use its faces POS and NEG, " +
      "or put a *CFLUX on the edge's nodes.",
  );
}

function readFlux({ row, card, put }: ConditionLine, deck: Deck): void {
  const label = labelOf(row, FLUX_LABELS, "Use S on a surface, S1 to S6 on elements, SPOS or SNEG on shells, or BF.");
  const value = row.atMost(3).real(2, "the magnitude");
  if (label !== "BF") return put("S", FLUX, value, ...heatedFaces(deck, row, card, label.slice(1), ["flux", "S"]));
  deck.state(SurfaceLines).check(card, row);
  const set = deck.targets("element", row.text(0));
  const cells = set.items.filter((cell) => deck.mesh.kinds[cell].type);
  if (cells.length === 0) throw new InputError(`${quote(row.text(0))} has no solid to take this heat. Pick some.`);
  warnOfRepeats(deck, row, set);
  put("BF", HEAT_SOURCE, value, cells, set);
}

const FIXED_TEMPERATURE: CommandAction = {
  kind: "NT",
  physics: "heat",
  isLevel: true,
  commands: (share, { mesh }) => [
    ["constraint.temperature", {
      on: selectorOf(share, share.targets, nodeSelector(mesh, share.targets)),
      value: share.value,
      amplitude: share.amplitude,
    }],
  ],
};

/** Each node gets a command of its own, since load.heat would spread a total over any element that its nodes make up. */
const NODAL_HEAT: CommandAction = {
  kind: "CFLUX",
  physics: "heat",
  commands: ({ targets, value, amplitude }, { mesh }) =>
    targets.map((node) => ["load.heat", { on: nodeSelector(mesh, [node]), total: value, amplitude }]),
};

const FLUX: CommandAction = {
  kind: "S",
  physics: "heat",
  commands: (share, { mesh }) => [
    ["load.flux", {
      on: selectorOf(share, share.targets, faceSelector(mesh, share.targets)),
      value: share.value,
      amplitude: share.amplitude,
    }],
  ],
};

const HEAT_SOURCE: CommandAction = {
  kind: "BF",
  physics: "heat",
  commands: (share, { mesh }) => [
    ["load.heat", {
      on: selectorOf(share, share.targets, elementSelector(mesh, share.targets)),
      value: share.value,
      amplitude: share.amplitude,
    }],
  ],
};
