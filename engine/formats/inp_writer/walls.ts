// The sections of shells and membranes.
import { cos, sin } from "../../base/math.ts";
import { memoized } from "../../base/memo.ts";
import { addScaled, AXES, cross, norm, scale } from "../../base/vec3.ts";
import { asWall } from "../../elements/families.ts";
import { firstAxisOf, type WallSection } from "../../elements/shells/layup.ts";
import type { Material } from "../../materials/material.ts";
import { axesAt, type Orientation } from "../../materials/orientation.ts";
import { isDirectional } from "../../materials/property.ts";
import { cellOf, faceNormal, pointOn } from "../../model/integration.ts";
import { dataLine, type Lines } from "./cards.ts";
import { type DeckDraft, grouped, inexpressible } from "./deck.ts";
import { sectionSet } from "./mesh.ts";
import { orientationCards, orientationOption } from "./orientations.ts";

/** Axes that agree to this many parts are one. */
const AXES_PARTS = 1e11;

/** CalculiX has layers only in the shells that have at least this many nodes. */
const LAYERED_NODES = 6;

/** Some elements, and the axes of each of their layers. A material that has no directions needs none. */
interface AxesGroup {
  readonly elements: number[];
  readonly axes: (Orientation | undefined)[];
  /** The axes of the wall itself, in which its transverse shear is worked out. */
  readonly own?: Orientation;
}

/** `nameOf` gives the name that a material has in the deck. */
export function* wallCards(
  section: WallSection,
  deck: DeckDraft,
  elements: number[],
  nameOf: (material: Material) => string,
): Lines {
  const { layup: { layers, offset }, thicknesses } = section;
  const { mesh } = deck.model;
  const keyword = mesh.typeOf(elements[0]).family.hasRotations ? "*SHELL SECTION" : "*MEMBRANE SECTION";
  const options = (offset === 0 ? "" : `, OFFSET=${dataLine(offset)}`) + (thicknesses ? ", NODAL THICKNESS" : "");
  checkWall(deck, section, elements);
  for (const group of axesGroups(deck, section, elements)) {
    const opening = `${keyword}, ELSET=${yield* sectionSet(deck, group.elements)}${options}`;
    if (layers.length === 1) {
      yield `${opening}, MATERIAL=${nameOf(section.material)}${yield* orientationOption(deck, group.axes[0])}`;
      yield dataLine(layers[0].thickness);
      continue;
    }
    const names = new Map<Orientation | undefined, string[]>([[undefined, []]]);
    for (const axes of group.axes) if (!names.has(axes)) names.set(axes, [yield* orientationCards(deck, axes!)]);
    yield `${opening}, COMPOSITE${yield* orientationOption(deck, group.own)}`;
    yield* layers.map(({ material, thickness }, k) =>
      dataLine(thickness, "", nameOf(material), ...names.get(group.axes[k])!)
    );
  }
}

function checkWall(
  deck: DeckDraft,
  { layup: { layers, offset }, thicknesses }: WallSection,
  elements: readonly number[],
): void {
  const { mesh } = deck.model;
  if (!mesh.typeOf(elements[0]).family.hasRotations) {
    if (thicknesses) {
      throw inexpressible("a membrane whose thickness varies", "Give each part of it a uniform one, or solve it here");
    }
    if (elements.some((element) => mesh.typeOf(element).shape.order > 1)) {
      deck.warnOnce(
        `CalculiX 2.23 misses even a uniform stretch with M3D6 and M3D8, and with M3D6 by far. For it, mesh membranes with tri3 or quad4.`,
      );
    }
  }
  if (layers.length > 1 && elements.some((element) => mesh.nodesOf(element).length < LAYERED_NODES)) {
    deck.warnOnce(
      `CalculiX has layers only in S6 and S8R, and will refuse this deck. For CalculiX, mesh with tri6 or quad8.`,
    );
  }
  if (offset === 0) return;
  deck.warnOnce(
    `CalculiX moves the forces and supports of a shell with an "offset" to the middle of its wall. Its answer differs where those act along the wall.`,
  );
}

function hasDirections({ moduli, expansion, conductivity }: Material): boolean {
  return moduli !== undefined || isDirectional(expansion) || isDirectional(conductivity);
}

/** A deck's layer has no angle. So unless the wall's own axes serve, it gets those that it has at the centre of each element. */
function axesGroups(deck: DeckDraft, { layup: { layers }, orientation }: WallSection, elements: number[]): AxesGroup[] {
  const { mesh } = deck.model;
  const directed = layers.map(({ material }) => hasDirections(material));
  if (!directed.includes(true)) return [{ elements, axes: layers.map(() => undefined) }];
  const frameOf = memoized((element: number) => {
    const cell = cellOf(mesh, "elements", element);
    const position = pointOn(mesh, cell);
    const normal = faceNormal(mesh, cell);
    const first = firstAxisOf(orientation, position, normal);
    // CalculiX projects the radial direction of a cylinder, which may be nearly the normal.
    const theirs = firstAxisOf({ axes: axesAt(orientation, position) }, position, normal);
    return { first, normal, isAlike: norm(cross(first, theirs)) < 1e-6 };
  });
  if (
    layers.every(({ angle }, k) => angle === 0 || !directed[k]) && elements.every((element) => frameOf(element).isAlike)
  ) {
    const own = orientation ?? { axes: AXES };
    return [{ elements, axes: directed.map((has) => has ? own : undefined) }];
  }
  const keyOf = (element: number): string =>
    [...frameOf(element).first, ...frameOf(element).normal].map((x) => Math.round(AXES_PARTS * x)).join();
  const groups = [...grouped(elements, keyOf).values()];
  if (groups.length > 1) {
    deck.warnOnce(
      `The axes of a wall's layers vary over it, and the deck has those at the centre of each element. The answer differs a little, and less on a finer mesh.`,
    );
  }
  return groups.map((alike) => {
    const { first, normal } = frameOf(alike[0]);
    const turned = memoized((angle: number): Orientation => {
      const along = addScaled(scale(first, cos(angle)), cross(normal, first), sin(angle));
      return { axes: [along, cross(normal, along), normal] };
    });
    return {
      elements: alike,
      axes: layers.map(({ angle }, k) => directed[k] ? turned(angle) : undefined),
      own: turned(0),
    };
  });
}

/** The thickness at each node of the walls whose thickness varies. */
export function* thicknessCards(deck: DeckDraft): Lines {
  const { mesh, sections } = deck.model;
  const byNode = new Map<number, number>();
  sections.forEach((section, element) => {
    asWall(section)?.thicknesses?.forEach((thickness, local) => {
      const node = mesh.nodesOf(element)[local];
      if ((byNode.get(node) ?? thickness) !== thickness) {
        const what = `two varying thicknesses that differ at ${mesh.describeNode(node)}, since nodes carry them there`;
        throw inexpressible(what, "Give one of the walls a uniform thickness, or solve it here");
      }
      byNode.set(node, thickness);
    });
  });
  if (byNode.size > 0) yield "*NODAL THICKNESS";
  for (const [node, thickness] of byNode) yield dataLine(deck.nodeId(node), thickness);
}
