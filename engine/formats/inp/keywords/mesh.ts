// Nodes and elements, and the parts and instances that hold them.
import { InputError } from "../../../base/errors.ts";
import { add, distance, scale } from "../../../base/vec3.ts";
import { SOLID_TYPES } from "../../../elements/types.ts";
import { BEAM, elementKind, type FileCellKind } from "../../mesh_file.ts";
import { COMPLETE_ORDER_REMEDY } from "../../msh/cell_types.ts";
import { canonical, type Card, PlacedError } from "../card.ts";
import { CELL_KINDS, cellKind, QUADRATIC_BEAM, QUADRATIC_LINE } from "../cell_types.ts";
import type { Deck, IdScope } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { warnOfIdleNote, warnOfNote } from "../notes.ts";
import { placed, systemPlacement } from "../placement.ts";
import type { DataLine } from "../row.ts";
import { setNamed } from "./sets.ts";

/** A full line of an element holds this many fields. */
export const FIELDS_PER_LINE = 16;
/** How far a beam's middle node may lie from its middle through rounding alone, as a share of its length. */
const OFF_MIDDLE = 1e-6;

export const MESH_KEYWORDS: KeywordRow[] = ([
  { name: "HEADING", level: "model", isGlobal: true },
  { name: "PART", level: "group", parameters: "NAME" },
  { name: "END PART", level: "group" },
  { name: "ASSEMBLY", level: "group", parameters: "NAME" },
  { name: "END ASSEMBLY", level: "group" },
  { name: "INSTANCE", level: "group", parameters: "NAME, PART", firstFraction: 0 },
  { name: "END INSTANCE", level: "group" },
  {
    name: "SYSTEM",
    level: "part",
    read: { node: readNodesOrSystem },
    firstFraction: 0,
    passedOver: {
      applies: (card) => card.spans.length > 0,
      what: "*SYSTEM",
      remedy: "give the nodes in global coordinates",
    },
  },
  {
    name: "NODE",
    level: "part",
    parameters: "NSET, SYSTEM=R, INPUT",
    read: { node: readNodesOrSystem },
    firstFraction: 1,
  },
  {
    name: "ELEMENT",
    level: "part",
    parameters: "TYPE, ELSET, INPUT",
    read: { element: readElements },
    notes: ["TYPE"],
    words: [...CELL_KINDS.keys()].map((label) => `TYPE=${label}`),
    firstFraction: "none",
  },
] satisfies KeywordRow[]).map((row) => ({ ...row, isMesh: true }));

/** The two keywords share a reader, since a *SYSTEM places the nodes that follow it. */
function readNodesOrSystem(card: Card, deck: Deck, scope: IdScope): void {
  if (card.is("SYSTEM")) scope.system = deck.report.attempt(card, () => systemPlacement(card));
  else readNodes(card, deck, scope);
}

function readNodes(card: Card, deck: Deck, scope: IdScope): void {
  const set = card.has("NSET") ? setNamed(deck, "node", scope, card.need("NSET")) : undefined;
  deck.report.eachRow(card, (row) => {
    // An empty z before a 0 is a slip that either reading puts at the same place.
    const isDoubled = row.isBlank(3) && row.length === 5 && row.real(4, 0) === 0;
    const id = positiveId(row.atMost(isDoubled ? 5 : 4)) + scope.numbering.node.offset;
    const [x, y, z] = placed(scope.placement, placed(scope.system, row.vector(1)));
    const node = deck.mesh.addNode(id, x, y, z);
    set?.items.push(node);
  }, 1);
}

function positiveId(row: DataLine): number {
  const id = row.integer(0, "the id");
  if (id > 0) return id;
  throw new InputError(`The id ${id} is not above 0. Renumber the mesh.`);
}

/** An element goes on over lines until it has its type's count of nodes, with or without a comma at their ends. */
function readElements(card: Card, deck: Deck, scope: IdScope): void {
  const kind = notedKind(deck, card, cellKind(canonical(card.need("TYPE"))));
  const isOneBeam = kind === QUADRATIC_BEAM && card.note?.word("TYPE") === "BEAM2";
  const set = card.has("ELSET") ? setNamed(deck, "element", scope, card.need("ELSET")) : undefined;
  const nodes = new Int32Array(kind.nodeCount);
  let first: DataLine | undefined;
  let count = 0;
  const isWhole = deck.report.eachRow(card, (row) => {
    let field = first ? 0 : 1;
    first ??= row;
    while (field < row.length && count < nodes.length) {
      nodes[count++] = nodeIn(deck, row, field++, scope);
    }
    if (count < nodes.length) return;
    if (kind === QUADRATIC_LINE) nodes.set([nodes[2], nodes[1]], 1);
    const id = positiveId(first) + scope.numbering.element.offset;
    const skipsMiddle = isOneBeam && isStraight(deck, nodes);
    if (skipsMiddle) nodes[1] = nodes[2];
    const cell = deck.mesh.addCell(id, kind === QUADRATIC_BEAM ? BEAM : kind, nodes, first.place);
    if (kind === QUADRATIC_BEAM && !skipsMiddle) deck.farNodes.set(cell, nodes[2]);
    set?.items.push(cell);
    if (field < row.length && row.integer(field, 0) !== 0) {
      if (row !== first) throw miscounted(first, kind, "more or fewer");
      if (deck.isAbaqus && deck.mesh.kinds[cell] === BEAM) {
        deck.orientingNodes.set(cell, deck.index("node", row.integer(field, 0), scope));
      } else takeSurplus(deck, row, kind);
    }
    first = undefined;
    count = 0;
  }, 1);
  if (isWhole && first) throw miscounted(first, kind, "fewer");
}

/** A note may give solids another formulation on the same nodes, or say that three-node beams stand for one beam2 each. */
function notedKind(deck: Deck, card: Card, kind: FileCellKind): FileCellKind {
  const name = card.note?.get("TYPE")?.toLowerCase();
  if (name === undefined || name === kind.type?.name || (name === "beam2" && kind === QUADRATIC_BEAM)) return kind;
  if (!SOLID_TYPES.some((type) => type.name === name && type.shape === kind.type?.shape)) {
    warnOfIdleNote(card, `TYPE=${name}`, deck.report);
    return kind;
  }
  warnOfNote(deck, card, `makes the elements ${name}`);
  return elementKind(name);
}

function isStraight({ mesh }: Deck, nodes: Int32Array): boolean {
  const [start, middle, end] = Array.from(nodes, (node) => mesh.position(node));
  return distance(middle, scale(add(start, end), 0.5)) <= OFF_MIDDLE * distance(start, end);
}

/** An element of the assembly, such as a point mass, may stand on an instance's node, as in Part-1.5. */
function nodeIn(deck: Deck, row: DataLine, field: number, scope: IdScope): number {
  const id = row.digits(field);
  if (id >= 0) return deck.index("node", id, scope);
  if (/[a-z].*\.\d+$/i.test(row.text(field))) return deck.oneNode(row.text(field), scope);
  return deck.index("node", row.integer(field, "a node"), scope);
}

function takeSurplus(deck: Deck, row: DataLine, kind: FileCellKind): void {
  if (row.length >= FIELDS_PER_LINE && (row.endsInComma || row.length > FIELDS_PER_LINE)) {
    throw kind.type?.name === "wedge6"
      ? new InputError(
        `This is an 18-node wedge under the label C3D6, which is not supported. ${COMPLETE_ORDER_REMEDY}`,
      )
      : miscounted(row, kind, "more");
  }
  const message = `Element ${row.text(0)} lists more than its type's ${kind.nodeCount} nodes. The surplus is not ` +
    `used, here or in other elements, as in CalculiX. Check TYPE.`;
  deck.report.warn(row.place, message, `surplus ${kind.nodeCount}`);
}

function miscounted(row: DataLine, { nodeCount }: FileCellKind, comparison: string): PlacedError {
  const message = `Element ${row.text(0)} lists ${comparison} than its type's ${nodeCount} nodes. Correct it, or TYPE.`;
  return new PlacedError(message, row.place);
}
