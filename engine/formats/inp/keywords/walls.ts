// The sections of shells and membranes.
import { InputError } from "../../../base/errors.ts";
import { atan2 } from "../../../base/math.ts";
import { quote } from "../../../base/text.ts";
import { cross, dot } from "../../../base/vec3.ts";
import { firstAxisOf } from "../../../elements/shells/layup.ts";
import { elementSelector } from "../../groups.ts";
import { at, canonical, type Card } from "../card.ts";
import type { Deck, IdScope } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { type DataLine, numberIn } from "../row.ts";
import { wallPoint } from "../wall_geometry.ts";
import { hasDirections, Materials } from "./materials.ts";
import { Orientations, type WallAxes } from "./orientations.ts";
import { needs, Sections } from "./sections.ts";
import { nameOr } from "./sets.ts";
import { sizeIn, Thicknesses } from "./thicknesses.ts";

/** Abaqus's names for the offsets that put the nodes on the top and on the bottom. */
const NAMED_OFFSETS: Record<string, number | undefined> = { SPOS: 0.5, SNEG: -0.5 };
/** Angles that round to the same multiple of this share a section. */
const ANGLE_STEP = 1e-11;

export const WALL_KEYWORDS: KeywordRow[] = [
  {
    name: "SHELL SECTION",
    level: "part",
    parameters: "ELSET, MATERIAL, COMPOSITE, SYMMETRIC, LAYUP, OFFSET, ORIENTATION, NODAL THICKNESS, CONTROLS",
    read: { section: readWallSection },
    words: Object.keys(NAMED_OFFSETS).map((name) => `OFFSET=${name}`),
    passedOver: { applies: (card) => card.has("SYMMETRIC"), what: "SYMMETRIC", remedy: "list every layer" },
  },
  {
    name: "MEMBRANE SECTION",
    level: "part",
    parameters: "ELSET, MATERIAL, ORIENTATION, NODAL THICKNESS",
    read: { section: readWallSection },
  },
];

interface DeckLayer {
  readonly material: string;
  readonly thickness: number;
  /** Left out where the material is the same in all directions. */
  readonly axes?: WallAxes;
  /** From those axes to the material's, in radians. */
  readonly angle: number;
}

/** Emits a section's command for some of its cells. */
type Emit = (cells: number[], params: object) => void;

function readWallSection(card: Card, deck: Deck, scope: IdScope): void {
  const { set, cells } = deck.state(Sections).claim(
    card,
    scope,
    (kind) => canonical(needs(kind)!) === `*${card.keyword}`,
  );
  const isShell = card.is("SHELL SECTION");
  const offset = readOffset(card, deck);
  const emit: Emit = (cells, params) => {
    const on = nameOr(set, cells, elementSelector(deck.mesh, cells));
    if (cells.length > 0) deck.emit(card, isShell ? "section.shell" : "section.membrane", { on, ...params, offset });
  };
  if (card.has("COMPOSITE")) {
    const layers = readLayers(card, deck, scope);
    deck.state(Thicknesses).assign(cells, layers.reduce((sum, { thickness }) => sum + thickness, 0));
    const own = layers.some(({ axes }) => axes) && card.has("ORIENTATION")
      ? deck.state(Orientations).inWall(card.need("ORIENTATION"), scope)
      : undefined;
    return emitLayers(deck, cells, layers, emit, own);
  }
  if (card.has("SYMMETRIC")) {
    throw new InputError("SYMMETRIC mirrors the layers of a COMPOSITE. Add that, or remove it.");
  }

  const isNodal = card.has("NODAL THICKNESS");
  const [row] = card.fewRows(isNodal ? 0 : 1, 1, "For layers, add COMPOSITE and leave MATERIAL out.");
  const material = deck.state(Materials).use(card.need("MATERIAL"));
  const axes = hasDirections(material) ? deck.state(Orientations).inWall(orientationOf(card), scope) : undefined;
  const constant = isNodal ? undefined : at(row, () => thicknessIn(deck, row.atMost(isShell ? 2 : 1)));
  if (constant) deck.state(Thicknesses).assign(cells, constant);
  const emitPlain = (cells: number[], orientation?: object): void => {
    const thickness = constant ?? deck.state(Thicknesses).ofWalls(cells);
    emit(cells, { material: material.name, thickness, orientation });
  };
  if (!axes?.firstAt) return emitPlain(cells, axes?.params);
  if (isShell && constant) {
    return emitLayers(deck, cells, [{ material: material.name, thickness: constant, axes, angle: 0 }], emit);
  }
  // Only layers have an angle, so each element gets the axes that it has at its centre.
  for (const cell of cells) {
    const { position, normal } = wallPoint(deck.mesh, cell);
    const x = axes.firstAt(position, normal);
    emitPlain([cell], { x, y: cross(normal, x) });
  }
}

function orientationOf(card: Card): string | undefined {
  return card.has("ORIENTATION") ? card.need("ORIENTATION") : undefined;
}

function readOffset(card: Card, deck: Deck): number | undefined {
  const offset = NAMED_OFFSETS[card.word("OFFSET")] ?? card.real("OFFSET", 0);
  if (offset === 0) return undefined;
  deck.warnOfCalculix(
    card,
    "With an OFFSET, forces and supports act at the nodes here, as in Abaqus. CalculiX moves them to the middle of " +
      "the wall, and so gives another answer where they act along it.",
  );
  return offset;
}

/** The second field counts Abaqus's points through the thickness. Ours integrates exactly. */
function thicknessIn(deck: Deck, row: DataLine): number {
  const thickness = sizeIn(row, "thickness");
  row.integer(1, 0);
  if (row.mayBeDecimalComma(0)) {
    const message =
      `${quote(`${row.text(0)},${row.text(1)}`)} is read as a thickness of ${row.text(0)} and a count of ` +
      `integration points. If it is one number, write it with a point.`;
    deck.report.warn(row.place, message, "comma in a thickness");
  }
  return thickness;
}

/** From the bottom up, each line has a thickness, a count of points, a material, and an orientation or its degrees. */
function readLayers(card: Card, deck: Deck, scope: IdScope): DeckLayer[] {
  if (card.has("MATERIAL") || card.has("NODAL THICKNESS")) {
    throw new InputError(
      "The layers of a COMPOSITE have their own materials and thicknesses. Remove MATERIAL and NODAL THICKNESS.",
    );
  }
  const orientations = deck.state(Orientations);
  const layers = [...card.rows()].filter((row) => row.length > 0).map((row) =>
    at(row, (): DeckLayer => {
      const thickness = thicknessIn(deck, row.atMost(5));
      if (row.isBlank(2) || (row.digits(2) >= 0 && !deck.state(Materials).has(row.text(2)))) {
        throw new InputError('A layer\'s third field must name its material. Write it as in "0.25, , Carbon, Fibres".');
      }
      const material = deck.state(Materials).use(row.text(2));
      const isNamed = !row.isBlank(3) && (Number.isNaN(numberIn(row.text(3))) || orientations.has(row.text(3), scope));
      const angle = isNamed ? 0 : row.real(3, 0) * Math.PI / 180;
      if (!hasDirections(material)) return { material: material.name, thickness, angle: 0 };
      const axes = orientations.inWall(isNamed ? row.text(3) : orientationOf(card), scope);
      return { material: material.name, thickness, axes, angle };
    })
  );
  if (layers.length === 0) throw new InputError("This COMPOSITE has no layers. Give a data line for each.");
  return card.has("SYMMETRIC") ? [...layers, ...layers.toReversed()] : layers;
}

/** A section has one orientation: its `own`, or its first layer's. Other axes are angles from it, at each centre. */
function emitLayers(deck: Deck, cells: number[], layers: readonly DeckLayer[], emit: Emit, own?: WallAxes): void {
  const base = own ?? layers.find(({ axes }) => axes)?.axes;
  const isUniform = layers.every(({ axes }) => !axes || (axes === base && !axes.firstAt));
  const anglesIn = (cell: number): number[] => {
    const { position, normal } = wallPoint(deck.mesh, cell);
    const first = firstAxisOf(base?.orientation, position, normal);
    return layers.map(({ axes }) => {
      if (!axes) return 0;
      const own = axes.firstAt?.(position, normal) ?? firstAxisOf(axes.orientation, position, normal);
      return atan2(dot(cross(first, own), normal), dot(first, own));
    });
  };
  deck.spend(isUniform ? 0 : cells.length * layers.length);
  const groups = new Map<string, { turns: number[]; cells: number[] }>();
  for (const cell of cells) {
    const turns = isUniform ? [] : anglesIn(cell);
    const key = turns.map((turn) => Math.round(turn / ANGLE_STEP)).join();
    (groups.get(key) ?? groups.set(key, { turns, cells: [] }).get(key)!).cells.push(cell);
  }
  for (const { turns, cells } of groups.values()) {
    emit(cells, {
      layers: layers.map(({ material, thickness, angle }, k) => (
        { material, thickness, angle: (angle + (turns[k] ?? 0)) % (2 * Math.PI) + 0 }
      )),
      orientation: base?.params,
    });
  }
}
