import type { BeamSection } from "../../elements/beams/beam.ts";
import { asWall, type ElementKind, isAxisymmetric, materialsOf, type SectionOf } from "../../elements/families.ts";
import type { PlaneSection } from "../../elements/planes/section.ts";
import type { Material } from "../../materials/material.ts";
import type { Orientation } from "../../materials/orientation.ts";
import { traitsOf } from "../../model/step_kinds.ts";
import { beamSectionCards } from "./beams.ts";
import { dataLine, type Lines, NameStock } from "./cards.ts";
import { type DeckDraft, grouped, inexpressible, isTruss, rowFor } from "./deck.ts";
import { materialCards } from "./materials.ts";
import { sectionSet } from "./mesh.ts";
import { orientationOption } from "./orientations.ts";
import { springCards } from "./springs.ts";
import type { DeckTemperatures } from "./temperatures.ts";
import { thicknessCards, wallCards } from "./walls.ts";

interface SectionWriter<Section> {
  /** `nameOf` gives the name that a material has in the deck. */
  cards(section: Section, deck: DeckDraft, elements: number[], nameOf: (material: Material) => string): Lines;
  /** How CalculiX's elements of this family differ from ours. */
  readonly warning?: string;
}

const SECTION_WRITERS: { [Kind in ElementKind]?: SectionWriter<SectionOf<Kind>> } = {
  solid: {
    cards: (section, deck, elements, nameOf) =>
      solidCards(deck, elements, nameOf(section.material), section.orientation),
  },
  beam: { cards: lineCards },
  shell: {
    cards: wallCards,
    warning:
      "CalculiX expands each shell into a solid, so its answers will differ: a little with S8R, and much with S3, " +
      "or where a curved shell is held against only some of its rotations.",
  },
  membrane: { cards: wallCards },
  plane: { cards: planeCards },
};

/** `size` is the thickness of plane elements, or the area of a truss. */
function* solidCards(
  deck: DeckDraft,
  elements: number[],
  material: string,
  orientation?: Orientation,
  size?: number,
): Lines {
  const set = yield* sectionSet(deck, elements);
  yield `*SOLID SECTION, ELSET=${set}, MATERIAL=${material}${yield* orientationOption(deck, orientation)}`;
  if (size !== undefined) yield dataLine(size);
}

function* planeCards(
  section: PlaneSection,
  deck: DeckDraft,
  elements: number[],
  nameOf: (material: Material) => string,
): Lines {
  const thickness = isAxisymmetric(section) ? undefined : section.thickness;
  yield* solidCards(deck, elements, nameOf(section.material), section.orientation, thickness);
  if (deck.structuralSteps.length === 0 || elements.every((element) => deck.model.mesh.nodesOf(element).length !== 4)) {
    return;
  }
  deck.warnOnce(
    "CalculiX's plane elements of four nodes have no incompatible modes, so they are stiffer in bending, and may lock.",
  );
}

function* lineCards(
  section: BeamSection,
  deck: DeckDraft,
  elements: number[],
  nameOf: (material: Material) => string,
): Lines {
  const material = nameOf(section.material);
  if (section.isTruss) return yield* solidCards(deck, elements, material, undefined, section.properties.A);
  yield* beamSectionCards(section, deck, elements, material);
  deck.warnOnce(
    "CalculiX expands each beam into a brick, so its answers will differ, most of all in torsion and with " +
      "few elements to a member.",
  );
}

/** Materials, sections, point masses and springs. */
export function* sectionCards(deck: DeckDraft, temperatures: DeckTemperatures): Lines {
  const { sections, releases, mesh } = deck.model;
  const names = new NameStock();
  const materials = new Map<Material, string>();
  for (const element of releases.keys()) {
    if (isTruss(sections[element])) continue;
    throw inexpressible(`the hinge of ${mesh.describeElement(element)}`, "Remove beam.release, or solve it here");
  }

  yield* thicknessCards(deck);
  // Where a wall's thickness varies, each element has a section of its own, and they share their layup.
  for (
    const elements of grouped(sections.keys(), (element) => asWall(sections[element])?.layup ?? sections[element])
      .values()
  ) {
    const section = sections[elements[0]];
    const writer = rowFor(SECTION_WRITERS[section.kind], `section.${section.kind}`) as SectionWriter<typeof section>;
    for (const material of materialsOf(section)) {
      if (materials.has(material)) continue;
      materials.set(material, names.take(material.name));
      yield* materialCards(deck, temperatures.settled(material), materials.get(material)!);
    }
    yield* writer.cards(section, deck, elements, (material) => materials.get(material)!);
    if (writer.warning && deck.structuralSteps.length > 0) deck.warnOnce(writer.warning);
  }
  yield* massCards(deck);
  yield* springCards(deck);
}

function* massCards(deck: DeckDraft): Lines {
  const { pointMasses, mesh } = deck.model;
  const turning = pointMasses.find(({ inertia }) => inertia?.some((value) => value !== 0));
  if (turning && deck.options.steps.some((step) => traitsOf(step).hasInertia)) {
    const what = `the rotary inertia at ${mesh.describeNode(turning.node)}`;
    throw inexpressible(what, `Remove it, or export only static steps with "steps"`);
  }
  for (const [mass, masses] of grouped(pointMasses, ({ mass }) => mass)) {
    const set = deck.names.take("Mass");
    yield `*ELEMENT, TYPE=MASS, ELSET=${set}`;
    for (const { node } of masses) yield dataLine(deck.newElementId(), deck.nodeId(node));
    yield* [`*MASS, ELSET=${set}`, dataLine(mass), `*ELSET, ELSET=${deck.allElements}`, set];
  }
}
