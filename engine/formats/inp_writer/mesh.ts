import { add, scale } from "../../base/vec3.ts";
import { sectionAs } from "../../elements/families.ts";
import { type ElementType, elementType } from "../../elements/types.ts";
import type { Model } from "../../model/model.ts";
import { elementOfFace } from "../../model/topology.ts";
import { CONDUCTING_ELEMENTS, DECK_ELEMENTS } from "../deck_elements.ts";
import { dataLine, dataLines, deckNumber, type Lines, note } from "./cards.ts";
import { type DeckDraft, grouped, isTruss, rowFor } from "./deck.ts";
import { nameBySection, nodesInDeck, sideInDeck } from "./surfaces.ts";

/** CalculiX takes memory by the highest id, not by the count. */
const COSTLY_ID = 50_000_000;

/** Our types that have no name in a deck, each with the type whose name it is written under. */
const STAND_INS: Partial<Record<string, { type: string; difference: string }>> = {
  hex8b: { type: "hex8", difference: "CalculiX integrates fully, as hex8: it may lock there" },
};

export function* meshCards(deck: DeckDraft): Lines {
  const { mesh } = deck.model;
  const x = mesh.coordinates;
  let highest = 0;
  yield "*NODE";
  for (let node = 0, k = 0; node < mesh.nodeCount; node++, k += 3) {
    highest = Math.max(highest, deck.nodeId(node));
    yield `${deck.nodeId(node)}, ${deckNumber(x[k])}, ${deckNumber(x[k + 1])}, ${deckNumber(x[k + 2])}`;
  }
  const groups = grouped(
    mesh.typeCodes.keys(),
    (element) => nameBySection(deck.model, element) ?? mesh.typeOf(element),
  );
  for (const [type, elements] of groups) {
    for (const element of elements) highest = Math.max(highest, mesh.elementIds.idOf(element));
    if (typeof type === "string") yield* elementCards(deck, type, elements);
    else if (type.family.hasAxis && needsQuadraticBeams(deck.model)) yield* quadraticBeams(deck, elements);
    else yield* elementCards(deck, conductingName(deck, type) ?? (yield* structuralName(deck, type)), elements);
  }
  if (highest > COSTLY_ID) {
    deck.options.warn(
      `The deck keeps ids up to ${highest}, and CalculiX takes memory by the highest. Renumber the mesh.`,
    );
  }
}

function* elementCards(deck: DeckDraft, name: string, elements: number[]): Lines {
  const { mesh } = deck.model;
  yield `*ELEMENT, TYPE=${name}, ELSET=${deck.allElements}`;
  for (const element of elements) {
    const ids = [mesh.elementIds.idOf(element)];
    for (const node of nodesInDeck(mesh, element)) ids.push(deck.nodeId(node));
    yield* dataLines(ids);
  }
}

/** A deck of heat steps alone has the solids that only conduct. Like ours, their bricks are fully integrated. */
function conductingName({ options, structuralSteps }: DeckDraft, { shape }: ElementType): string | undefined {
  if (options.steps.length === 0 || structuralSteps.length > 0) return undefined;
  return [...CONDUCTING_ELEMENTS].find(([, ours]) => elementType(ours).shape === shape)?.[0];
}

/** Writes the note that a type needs if it has no name of its own. */
function* structuralName(deck: DeckDraft, type: ElementType): Generator<string, string> {
  const standIn = STAND_INS[type.name];
  const name = rowFor(
    [...DECK_ELEMENTS].find(([, ours]) => ours === (standIn?.type ?? type.name))?.[0],
    `the element type ${type.name}`,
  );
  if (standIn) {
    deck.options.warn(`${type.name} is written as ${name}, which ${standIn.difference}.`);
    yield note({ TYPE: type.name });
  }
  return name;
}

/** CalculiX has round and hollow sections only for B32R. */
function needsQuadraticBeams({ sections }: Model): boolean {
  return sections.some((section) =>
    !isTruss(section) && ["circle", "tube", "box"].includes(sectionAs("beam", section)?.profile.shape ?? "")
  );
}

function* quadraticBeams(deck: DeckDraft, elements: number[]): Lines {
  const { mesh } = deck.model;
  const middles = elements.map(deck.newNodeId);
  yield "*NODE";
  for (const [k, element] of elements.entries()) {
    const [a, b] = mesh.nodesOf(element);
    deck.middleNodes.push({ id: middles[k], ends: [a, b] });
    yield dataLine(middles[k], ...scale(add(mesh.position(a), mesh.position(b)), 0.5));
  }
  yield note({ TYPE: "beam2" });
  yield `*ELEMENT, TYPE=B32R, ELSET=${deck.allElements}`;
  for (const [k, element] of elements.entries()) {
    const [a, b] = mesh.nodesOf(element);
    yield dataLine(mesh.elementIds.idOf(element), deck.nodeId(a), middles[k], deck.nodeId(b));
  }
}

/** Each name becomes a node set, and also an element set or else a surface if it has those. */
export function* setCards(deck: DeckDraft): Lines {
  for (const [ours, name] of deck.setNames) {
    const selection = deck.model.sets.get(ours);
    if (selection("nodes").length > 0) yield* nodeSet(deck, name, selection("nodes"));
    if (selection("elements").length > 0) yield* elementSet(deck, name, selection("elements"));
    else if (selection("faces").length > 0) yield* surface(deck, name, selection("faces"));
  }
}

export function* nodeSet(deck: DeckDraft, name: string, nodes: readonly number[]): Lines {
  yield `*NSET, NSET=${name}`;
  yield* dataLines(nodes.map((node) => deck.nodeId(node)));
}

export function* elementSet({ model }: DeckDraft, name: string, elements: readonly number[]): Lines {
  yield `*ELSET, ELSET=${name}`;
  yield* dataLines(elements.map((element) => model.mesh.elementIds.idOf(element)));
}

/** Writes the set of a section's elements, unless that is the set of all elements, and returns its name. */
export function* sectionSet(deck: DeckDraft, elements: readonly number[]): Generator<string, string> {
  const { mesh, pointMasses } = deck.model;
  if (elements.length === mesh.elementCount && pointMasses.length === 0) return deck.allElements;
  const name = deck.names.take("Section");
  yield* elementSet(deck, name, elements);
  return name;
}

export function* surface(deck: DeckDraft, name: string, faces: readonly number[]): Lines {
  yield `*SURFACE, NAME=${name}, TYPE=ELEMENT`;
  for (const face of faces) yield faceLabel(deck, face, "S");
}

/** As in "12, S3". */
export function faceLabel({ model }: DeckDraft, face: number, letter: "S" | "P" | "F" | "R"): string {
  return `${model.mesh.elementIds.idOf(elementOfFace(face))}, ${letter}${sideInDeck(model.mesh, face)}`;
}
