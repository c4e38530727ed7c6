// What gives elements their properties: sections and point masses.
import { InputError } from "../../../base/errors.ts";
import { plural, quote } from "../../../base/text.ts";
import type { Selector } from "../../../model/selectors.ts";
import { elementSelector, nodeSelector } from "../../groups.ts";
import type { FileCellKind } from "../../mesh_file.ts";
import { at, type Card } from "../card.ts";
import { isLink, isPlane, isTruss, PLANE_TRUSS, POINT_MASS, ROTARY_INERTIA } from "../cell_types.ts";
import type { Deck, IdScope, Members } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { isBare } from "../markers.ts";
import { Missing } from "../report.ts";
import { ToolBodies } from "../tools/bodies.ts";
import { ToolFaces } from "../tools/faces.ts";
import { constantModuli } from "./elasticity.ts";
import { type DeckMaterial, hasDirections, Materials } from "./materials.ts";
import { Orientations } from "./orientations.ts";
import { nameOr, nodesOfCells } from "./sets.ts";
import { sizeIn, Thicknesses } from "./thicknesses.ts";

/** The Poisson's ratio from which λ is nine times μ. */
const NEARLY_INCOMPRESSIBLE = 0.45;

export const SECTION_KEYWORDS: KeywordRow[] = [
  {
    name: "SOLID SECTION",
    level: "part",
    parameters: "ELSET, MATERIAL, ORIENTATION, NODAL THICKNESS, CONTROLS",
    read: { section: readSolidSection },
  },
  { name: "SECTION CONTROLS", level: "part", read: { section: warnOfControls }, isGlobal: true, isIdle: true },
  { name: "MASS", level: "part", parameters: "ELSET, TYPE=ISOTROPIC", read: { mass: readMass }, firstFraction: 0 },
  { name: "ROTARY INERTIA", level: "part", parameters: "ELSET", read: { mass: readMass }, firstFraction: 0 },
];

function warnOfControls({ place }: Card, deck: Deck): void {
  deck.report.warn(
    place,
    "*SECTION CONTROLS is not used. Each element has its own formulation here, and none is deleted.",
  );
}

/** The card serves solids, plane elements and trusses, which one set may mix. */
function readSolidSection(card: Card, deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  const { set, cells } = deck.state(Sections).claim(card, scope, (kind) => needs(kind) === "*SOLID SECTION");
  // The one line is a plane element's thickness or a truss's area, which a solid has no use for.
  const [row] = card.fewRows(0, 1);
  if (row) at(row, () => row.atMost(1).real(0, 0));
  const material = deck.state(Materials).use(card.need("MATERIAL"));
  warnOfLocking(card, deck, material, cells);
  const groups = Map.groupBy(cells, (cell) => {
    const kind = mesh.kinds[cell];
    return isPlane(kind) ? kind.theory : isTruss(kind) ? "truss" : "solid";
  });
  if (groups.has("solid")) refuseMarkers(deck, cells);
  for (const [form, members] of groups) {
    if (form !== "stress") refuseLamina(material);
    const on = (cells: number[]): Selector => nameOr(set, cells, elementSelector(mesh, cells));
    if (form === "truss") {
      defineTruss(deck, card, { on: on(members), cells: members, material });
      continue;
    }
    const params = {
      material: material.name,
      orientation: hasDirections(material) ? deck.state(Orientations).of(card, scope) : undefined,
    };
    if (form === "solid") deck.emit(card, "section.solid", { on: on(members), ...params });
    else if (form === "axisymmetric") deck.emit(card, "section.plane", { on: on(members), kind: form, ...params });
    else {
      for (const [thickness, alike] of deck.state(Thicknesses).ofPlanes(card, members)) {
        deck.emit(card, "section.plane", { on: on(alike), kind: form, thickness, ...params });
      }
    }
  }
}

/** A set of all that Gmsh wrote holds the solids, and also the faces and lines that mark their boundaries. */
function refuseMarkers({ mesh }: Deck, cells: readonly number[]): void {
  const marker = cells.find((cell) => mesh.kinds[cell].dimension < 3 && mesh.liesOnElement(cell));
  if (marker === undefined) return;
  throw new InputError(
    `This section of solids would make element ${mesh.cellIds.idOf(marker)} a ${
      isTruss(mesh.kinds[marker]) ? "truss" : "plane element"
    } on one of them. If it only marks a boundary, take it out of the set; or else give it a section of its own.`,
  );
}

function refuseLamina({ card, name }: DeckMaterial): void {
  if (card.option("ELASTIC")?.word("TYPE") !== "LAMINA") return;
  throw new InputError(
    `The material ${quote(name)} has TYPE=LAMINA, which serves only shells, membranes and plane stress. ` +
      `Give all nine constants, with TYPE=ENGINEERING CONSTANTS.`,
  );
}

function defineTruss(
  deck: Deck,
  card: Card,
  { on, cells, material }: { on: Selector; cells: number[]; material: DeckMaterial },
): void {
  const { mesh } = deck;
  checkBarMaterial(deck, material, "truss");
  const [row] = card.fewRows(0, 1);
  if (card.has("NODAL THICKNESS") || !(row?.length || deck.isAbaqus)) {
    throw new InputError("A truss needs its area. Give it on a data line, without NODAL THICKNESS.");
  }
  const area = row?.length ? at(row, () => sizeIn(row, "area")) : 1;
  deck.emit(card, "section.truss", { on, material: material.name, area });
  const flat = nodesOfCells(deck, cells.filter((cell) => mesh.kinds[cell] === PLANE_TRUSS));
  if (flat.length > 0) deck.emit(card, "constraint.fix", { on: nodeSelector(mesh, flat), dofs: ["uz"] });
}

export function checkBarMaterial(deck: Deck, material: DeckMaterial, noun: "beam" | "truss"): void {
  if (deck.subjects.has("heat")) {
    throw new InputError(
      `${
        noun === "beam" ? "Beams" : "Trusses"
      } are not supported in a deck with a heat step, since they conduct nothing here. Use solids.`,
    );
  }
  if (material.rubber) throw new InputError(`A ${noun} cannot be of *HYPERELASTIC. Give it *ELASTIC, or use solids.`);
  if (!constantModuli(material.elastic) || hasDirections(material)) {
    throw new InputError(
      `A ${noun}'s moduli cannot depend on the temperature, nor its material on the direction. Give it a material of ` +
        "its own, or use solids.",
    );
  }
}

/** Abaqus's C3D8 has a mean dilatation, which matters where the material keeps its volume. */
function warnOfLocking(
  { place }: Card,
  deck: Deck,
  { elastic, plastic, rubber }: DeckMaterial,
  cells: readonly number[],
): void {
  const { isAbaqus, mesh, report } = deck;
  if (!isAbaqus || (!plastic && !rubber && (constantModuli(elastic)?.nu ?? 0) < NEARLY_INCOMPRESSIBLE)) return;
  if (!cells.some((cell) => mesh.kinds[cell].type!.name === "hex8")) return;
  report.warn(
    place,
    "C3D8 is fully integrated here, as in CalculiX, and may lock in this material; Abaqus's does not. " +
      'For its answer, write "** MODELCRAFT, TYPE=hex8b" on the line before *ELEMENT.',
  );
}

/** Masses are read after the couplings, which give a reference node the rotations that an inertia needs. */
function readMass(card: Card, deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  const sections = deck.state(Sections);
  const isMass = card.is("MASS");
  const [row] = card.fewRows(1, 1);
  const { cells } = sections.claim(card, scope, (kind) => kind === (isMass ? POINT_MASS : ROTARY_INERTIA));
  const [xx, yy, zz, xy, zx, yz] = at(row, () => [...row.atMost(isMass ? 1 : 6).vector(0), ...row.vector(3)]);
  if (row.length === 0) {
    deck.report.warn(row.place, `This ${card.label} has no value, and is taken as 0. Give one.`);
  }
  if (!isMass && scope.placement?.axes.some((axis, i) => axis[i] !== 1)) {
    throw new InputError("A rotary inertia in a turned instance is not supported. Put it in the assembly.");
  }
  if (isMass) cells.forEach((cell) => sections.masses.set(cell, xx));
  const counts = new Map<number, number>();
  for (const [node] of cells.map((cell) => mesh.nodesOf(cell))) counts.set(node, (counts.get(node) ?? 0) + 1);
  const tools = deck.state(ToolBodies);
  for (const [node, count] of isMass ? counts : []) counts.set(node, count * tools.keptAt(node));
  for (const count of new Set(counts.values())) {
    const on = nodeSelector(mesh, [...counts.keys()].filter((node) => counts.get(node) === count));
    const inertia = [xx, yy, zz, xy, yz, zx].map((component) => count * component);
    deck.emit(row, "mass.point", isMass ? { on, mass: count * xx } : { on, mass: 0, inertia });
  }
}

/** Which elements have their section or their mass. */
export class Sections {
  /** By the cell of each MASS element. */
  readonly masses = new Map<number, number>();
  readonly #taken: Uint8Array;

  constructor(private readonly deck: Deck) {
    this.#taken = new Uint8Array(deck.mesh.cellCount);
    for (const cell of deck.state(ToolFaces).layers.keys()) this.#taken[cell] = 1;
  }

  checkComplete(): void {
    const { mesh, report } = this.deck;
    const bare = [...mesh.kinds.keys()].filter((cell) => !this.#taken[cell] && needs(mesh.kinds[cell]));
    if (bare.length === 0) return;
    report.attempt({ place: mesh.places[bare[0]] }, () => {
      const others = bare.length > 1 ? `, nor do ${plural(bare.length - 1, "other")}` : "";
      throw new Missing(
        `Element ${mesh.cellIds.idOf(bare[0])} has no ${needs(mesh.kinds[bare[0]])}${others}. Add one.`,
      );
    });
  }

  /** The cells of the card's set, each once. They must suit the card, and have no such card yet. */
  claim(card: Card, scope: IdScope, suits: (kind: FileCellKind) => boolean): { set: Members; cells: number[] } {
    const { mesh } = this.deck;
    const set = this.deck.named("element", card.need("ELSET"), scope);
    const cells = [...new Set(set.items)].filter((cell) => needs(mesh.kinds[cell]));
    for (const cell of cells) {
      const kind = mesh.kinds[cell];
      const id = mesh.cellIds.idOf(cell);
      if (!suits(kind)) {
        const retyped = RETYPED[card.keyword];
        const remedy = retyped?.dimension === kind.dimension ? `, or make its type ${retyped.labels}` : "";
        throw new InputError(`Element ${id} of this set needs a ${needs(kind)}. Take it out of the set${remedy}.`);
      }
      if (this.#taken[cell]++) {
        throw new InputError(`Element ${id} already has a ${needs(kind)}. Give each element one.`);
      }
    }
    return { set, cells };
  }
}

/** The types that a section is for. Gmsh writes every face as CPS and every line as T3D2. */
const RETYPED: Record<string, { dimension: number; labels: string } | undefined> = {
  SHELLSECTION: { dimension: 2, labels: "S3, S4, S6 or S8" },
  MEMBRANESECTION: { dimension: 2, labels: "M3D3, M3D4, M3D6 or M3D8" },
  BEAMSECTION: { dimension: 1, labels: "B31" },
  BEAMGENERALSECTION: { dimension: 1, labels: "B31" },
};

/** The card that gives a kind of cell its properties; none for a marker. */
export function needs(kind: FileCellKind): string | undefined {
  if (isBare(kind)) return "section";
  if (isLink(kind)) return `*${kind.keyword}`;
  if (isPlane(kind) || isTruss(kind)) return "*SOLID SECTION";
  if (kind.type) return `*${kind.type.kind.toUpperCase()} SECTION`;
  return kind === POINT_MASS ? "*MASS" : kind === ROTARY_INERTIA ? "*ROTARY INERTIA" : undefined;
}
