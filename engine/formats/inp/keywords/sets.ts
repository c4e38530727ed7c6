// Node sets, element sets and surfaces.
import { InputError } from "../../../base/errors.ts";
import { quote } from "../../../base/text.ts";
import type { Selector, SetDefinition } from "../../../model/selectors.ts";
import { cellSelector, faceSelector, type Group, nodeSelector } from "../../groups.ts";
import { canonical, type Card } from "../card.ts";
import { type Deck, type DeckSurface, type IdScope, type Members, qualified, type SetKind } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import type { DataLine } from "../row.ts";
import { facesOf, isEdge } from "../sides.ts";
import { ToolFaces } from "../tools/faces.ts";
import { isAnalytical } from "../tools/sweep.ts";

/** A set whose members stand in it more often than this, on average, was not meant to be loaded so many times. */
const MAX_REPEATS = 100;

const WALL_LABELS = ["SPOS", "SNEG", "E1", "E2", "E3", "E4"];
const FACE_LABELS = ["S1", "S2", "S3", "S4", "S5", "S6", ...WALL_LABELS];

/** Element sets come first, since a node set may name one. */
export const SET_KEYWORDS: KeywordRow[] = [
  {
    name: "ELSET",
    level: "part",
    parameters: "ELSET, GENERATE, INSTANCE, INTERNAL, UNSORTED",
    read: { set: (card, deck, scope) => readSetCard("element", card, deck, scope) },
    firstFraction: "none",
    isMesh: true,
  },
  {
    name: "NSET",
    level: "part",
    parameters: "NSET, ELSET, GENERATE, INSTANCE, INTERNAL, UNSORTED",
    read: { set: (card, deck, scope) => readSetCard("node", card, deck, scope) },
    firstFraction: "none",
    passedOver: { applies: (card) => card.has("ELSET"), what: "ELSET on *NSET", remedy: "list the nodes" },
    isMesh: true,
  },
  {
    name: "SURFACE",
    level: "part",
    parameters: "NAME, TYPE=ELEMENT|NODE|SEGMENTS|CYLINDER|REVOLUTION, INTERNAL, FILLET RADIUS",
    read: { surface: readSurface },
    words: [...WALL_LABELS, "START", "LINE", "CIRCL"],
    wordsIn: (row) => [row.text(1), row.text(0)],
    isMesh: true,
  },
];

/** The set of that name, to append to. */
export function setNamed(deck: Deck, kind: SetKind, scope: IdScope, written: string): Members {
  const name = qualified(scope, written);
  return deck.sets[kind].find(name) ?? deck.sets[kind].define(name, { name, items: [] });
}

function readSetCard(kind: SetKind, card: Card, deck: Deck, scope: IdScope): void {
  const set = setNamed(deck, kind, scope, card.need(card.keyword));
  if (deck.isAbaqus && !set.distinct) dropRepeats(set);
  set.isUnsorted ||= card.has("UNSORTED");
  readSet(deck, kind, set, card, card.has("INSTANCE") ? deck.instances.get(card.need("INSTANCE")) : scope);
}

/** Abaqus holds each member once. */
function dropRepeats(set: Members): void {
  set.distinct = new Set(set.items);
  set.items.length = 0;
  for (const item of set.distinct) set.items.push(item);
}

function addMember({ items, distinct }: Members, item: number): void {
  if (distinct?.has(item)) return;
  distinct?.add(item);
  items.push(item);
}

/** Sets that list one another double with each card. */
function stopRunaway(deck: Deck, kind: SetKind, set: Members, { place }: Card): void {
  const { length } = set.items;
  if (length <= deck.idsOf(kind).count || length <= MAX_REPEATS) return;
  deck.spend(length);
  if (length <= MAX_REPEATS * new Set(set.items).size) return;
  dropRepeats(set);
  const message =
    `The set ${quote(set.name!)} lists its members over ${MAX_REPEATS} times. Each is taken once, as in ` +
    `Abaqus; CalculiX would load it each time. Check for sets that list one another.`;
  deck.report.warn(place, message, "runaway set");
}

function readSet(deck: Deck, kind: SetKind, set: Members, card: Card, scope: IdScope): void {
  const append = ({ items, lacks }: Members): void => {
    deck.spend(items.length);
    for (const item of items) addMember(set, item);
    set.lacks ??= lacks;
  };
  const appendSet = (other: Members): void => {
    // A set that lists itself gains nothing, in either program.
    if (other === set) return;
    const repeats = set.items.length > 0;
    if (other.distinct && !set.distinct) dropRepeats(set);
    append(other);
    if (repeats && other.items.length > set.items.length / MAX_REPEATS) stopRunaway(deck, kind, set, card);
  };
  const appendNodesOf = ({ items, lacks }: Members): void => append({ items: nodesOfCells(deck, items), lacks });
  const fromElements = kind === "node" && card.has("ELSET");
  const generates = card.has("GENERATE");
  if (fromElements && card.get("ELSET")) appendNodesOf(deck.named("element", card.need("ELSET"), scope));
  deck.report.eachRow(card, (row) => {
    if (generates) return append(generated(deck, kind, row, scope));
    for (let field = 0; field < row.length; field++) {
      if (row.isBlank(field)) continue;
      const id = row.digits(field);
      const index = id < 0 ? -1 : deck.find(kind, id, scope);
      if (fromElements) appendNodesOf(deck.members("element", row.text(field), scope));
      else if (index >= 0) addMember(set, index);
      else if (id < 0) appendSet(deck.members(kind, row.text(field), scope));
      else if (id > 0 && set.lacks === undefined) {
        set.lacks = id;
        deck.report.warn(row.place, `The set ${quote(set.name!)} lists ${kind} ${id}, which is not defined.`);
      }
    }
  });
}

export function nodesOfCells({ mesh, farNodes }: Deck, cells: readonly number[]): number[] {
  const nodes = new Set<number>();
  for (const cell of cells) {
    for (const node of mesh.nodesOf(cell)) nodes.add(node);
    if (farNodes.has(cell)) nodes.add(farNodes.get(cell)!);
  }
  return [...nodes];
}

/** The defined ids of a range. Its length may be anything: the shorter of it and the mesh is walked. */
function generated(deck: Deck, kind: SetKind, row: DataLine, scope: IdScope): Members {
  const low = row.atMost(3).integer(0, "the first id");
  const high = row.integer(1, low);
  const step = row.integer(2, 1) || 1;
  if (low < 1 || high < low || step < 1) {
    throw new InputError("GENERATE takes a first id, a last id that is not lower, and a step above 0. Correct them.");
  }
  const { first, end, offset } = scope.numbering[kind];
  const ids = deck.idsOf(kind);
  const count = Math.floor((high - low) / step) + 1;
  deck.spend(Math.min(count, end - first));
  const items = count <= end - first
    ? Array.from({ length: count }, (_, k) => deck.find(kind, low + k * step, scope)).filter((index) => index >= 0)
    : Array.from({ length: end - first }, (_, k) => first + k).filter((index) => {
      const id = ids.idOf(index) - offset;
      return id >= low && id <= high && (id - low) % step === 0;
    });
  if (items.length < count) {
    const message = `Only ${items.length} of the ${count} ids in this range are defined, and the set takes those.`;
    deck.report.warn(row.place, message, `range of ${kind}s`);
  }
  return { items };
}

function readSurface(card: Card, deck: Deck, scope: IdScope): void {
  if (isAnalytical(card)) return;
  if (card.has("FILLET RADIUS")) throw new InputError("FILLET RADIUS rounds only an analytical surface. Remove it.");
  const name = qualified(scope, card.need("NAME"));
  const holds = card.word("TYPE") === "NODE" ? "nodes" : "faces";
  const surface: DeckSurface = deck.surfaces.find(name) ?? deck.surfaces.define(name, { name, holds, items: [] });
  if (surface.holds !== holds || deck.state(ToolFaces).analytical.has(surface)) {
    throw new InputError(`The surface ${quote(name)} has two types. Rename one.`);
  }
  deck.report.eachRow(card, (row) => {
    const { items } = deck.targets(holds === "nodes" ? "node" : "element", row.atMost(2).text(0), scope);
    const side = canonical(row.text(1));
    if (holds === "faces" && side !== "" && !FACE_LABELS.includes(side)) {
      throw new InputError(
        `The face ${quote(side)} is not supported. Give S1 to S6, or of a shell SPOS, SNEG or E1 to E4.`,
      );
    }
    const isWall = (cell: number): boolean => deck.mesh.kinds[cell].type?.family.isWall === true;
    const isTwoSided = holds === "faces" && side === "" && deck.isAbaqus && items.every(isWall);
    if (isTwoSided) surface.isTwoSided = true;
    for (const own of isTwoSided ? ["POS", "NEG"] : [side.replace(/^S/, "")]) {
      for (const item of holds === "nodes" ? items : facesOf(deck, items, own)) surface.items.push(item);
    }
  });
  if (deck.isAbaqus) dropRepeats(surface);
}

/** The element sets, but for those in which Gmsh lists each curve and surface of its geometry. */
export function namedGroups(deck: Deck): Group[] {
  return deck.sets.element.values().filter(({ name }) => !/^(Line|Surface)\d+$/.test(name!))
    .map(({ name, items }) => ({ name: name!, cells: items }));
}

/** One definition per name, which an element set, a node set and a surface may share. Each instance is a set too. */
export function setDefinitions(deck: Deck): SetDefinition[] {
  const { mesh, sets, surfaces } = deck;
  const definitions = new Map<string, SetDefinition>();
  const add = (name: string, role: "on" | "nodes" | "faces", selector?: Selector): void => {
    const known = definitions.get(name.toLowerCase());
    if (selector) {
      definitions.set(
        name.toLowerCase(),
        known ? { [role]: selector, ...known } : { name, on: selector, anyCase: true },
      );
    }
  };
  const filled = <T extends Members>(all: T[]): T[] => all.filter(({ items }) => items.length > 0);
  for (const { name, items } of sets.element.values()) add(name!, "on", cellSelector(mesh, items));
  for (const { name, items, holds } of filled(surfaces.values())) {
    if (holds === "faces") add(name!, "faces", faceSelector(mesh, items, isEdge));
  }
  const nodeSurfaces = surfaces.values().filter(({ name, holds }) => holds === "nodes" && !sets.node.find(name!));
  for (const { name, items } of filled([...sets.node.values(), ...nodeSurfaces])) {
    add(name!, "nodes", nodeSelector(mesh, items));
  }
  for (const { name, numbering: { element: { first, end } } } of deck.instances.values()) {
    const cells = Array.from({ length: end - first }, (_, k) => first + k);
    add(qualified(deck.root, name), "on", cellSelector(mesh, [...cells, ...deck.halvesOf(cells)]));
  }
  return [...definitions.values()];
}

/** The set's name if `items`, which are among its members and have no repeats, are all of them; or else `byIds`. */
export function nameOr(set: Members | undefined, items: readonly number[], byIds: Selector): Selector {
  return set?.name !== undefined && set.items.length === items.length ? set.name : byIds;
}
