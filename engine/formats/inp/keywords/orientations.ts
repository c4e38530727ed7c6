// The axes of a material. An *ORIENTATION is read only for a section whose material has directions.
import { InputError } from "../../../base/errors.ts";
import { quote } from "../../../base/text.ts";
import { norm, subtract, type Vec3 } from "../../../base/vec3.ts";
import { firstAxisOf } from "../../../elements/shells/layup.ts";
import { axesAt, type Orientation } from "../../../materials/orientation.ts";
import { at, type Card, PlacedError } from "../card.ts";
import { type Deck, type IdScope, Names, qualified } from "../deck.ts";
import { keywordOf, type KeywordRow } from "../keyword.ts";
import { putToUse } from "../parameters.ts";
import { axesFrom, placed, turned, turnedAbout, unit } from "../placement.ts";
import type { DataLine } from "../row.ts";

const ORIENTATION: KeywordRow = {
  name: "ORIENTATION",
  level: "part",
  parameters: "NAME, SYSTEM=RECTANGULAR|R|CYLINDRICAL|C, DEFINITION=COORDINATES",
  read: { material: (card, deck, scope) => deck.state(Orientations).declare(card, scope) },
  firstFraction: 0,
  isIdle: true,
};

export const ORIENTATION_KEYWORDS: KeywordRow[] = [ORIENTATION];

/** An *ORIENTATION as a wall takes it. */
export interface WallAxes {
  /** The `orientation` of the section's command, and the same as the model holds it. By default the global axes. */
  readonly params?: object;
  readonly orientation?: Orientation;
  /** The wall's axis 1 at a point, where that is not the one which `orientation` gives. */
  firstAt?(position: Vec3, normal: Vec3): Vec3;
}

const GLOBAL_WALL_AXES: WallAxes = {};

/** A card that is in use, with its two data lines. */
interface Found {
  readonly card: Card;
  readonly scope: IdScope;
  readonly points: DataLine;
  readonly turn?: DataLine;
  readonly isCylindrical: boolean;
}

export class Orientations {
  /** A name may have several cards, which is a fault only if it is used. */
  readonly #declared = new Names<{ card: Card; scope: IdScope }[]>("orientation");

  readonly #inWalls = new Map<string, WallAxes>();

  constructor(private readonly deck: Deck) {}

  declare(card: Card, scope: IdScope): void {
    const name = qualified(scope, card.get("NAME") ?? "");
    (this.#declared.find(name) ?? this.#declared.define(name, [])).push({ card, scope });
  }

  has(name: string, home: IdScope): boolean {
    return (this.#declared.find(qualified(home, name)) ?? this.#declared.find(name)) !== undefined;
  }

  /** The `orientation` of a command, if the card names one. */
  of(section: Card, home: IdScope): object | undefined {
    if (!section.has("ORIENTATION")) return undefined;
    const found = this.#find(section.need("ORIENTATION"), home);
    return at(found.points, () => {
      if (!found.isCylindrical) return paramsOf(rectangular(this.deck, found));
      if (readTurn(found.turn)[1] === 0) return { cylinder: cylinderOf(found) };
      const message = "A further rotation of cylindrical axes is supported only in shells and membranes. Turn the " +
        "material's constants instead, and give them with TYPE=ANISO.";
      throw new PlacedError(message, found.turn!.place);
    });
  }

  /** Layers that name one orientation get the same object. */
  inWall(name: string | undefined, home: IdScope): WallAxes {
    if (name === undefined) return GLOBAL_WALL_AXES;
    const key = qualified(home, name).toLowerCase();
    if (!this.#inWalls.has(key)) {
      const found = this.#find(name, home);
      this.#inWalls.set(key, at(found.points, () => wallAxesOf(this.deck, found)));
    }
    return this.#inWalls.get(key)!;
  }

  #find(name: string, home: IdScope): Found {
    const [{ card, scope }, twin] = this.#declared.find(qualified(home, name)) ?? this.#declared.get(name);
    if (twin) throw new PlacedError(`The orientation ${quote(name)} is defined twice. Rename one.`, twin.card.place);
    putToUse(this.deck, card, keywordOf(ORIENTATION));
    const [points, turn] = at(card, () => card.fewRows(1, 2));
    if (/^[a-z]/i.test(points.text(0))) {
      const message = "Axes from a *DISTRIBUTION are not supported. Give the coordinates of two points.";
      throw new PlacedError(message, points.place);
    }
    return { card, scope, points, turn, isCylindrical: card.word("SYSTEM").startsWith("C") };
  }
}

/** CalculiX projects the first axis on a wall. Abaqus projects the one after the axis of the further rotation. */
function wallAxesOf(deck: Deck, found: Found): WallAxes {
  const { turn } = found;
  const [axis, degrees] = readTurn(turn);
  const next = turn?.length ? (axis + 1) % 3 : 0;
  if (next !== 0) {
    deck.warnOfDialect(turn!, "A wall's first axis is the projection of local axis 1", `projects axis ${next + 1}`);
  }
  const first = deck.isAbaqus ? next : 0;
  const reordered = (axes: readonly Vec3[]): Vec3[] => axes.map((_, k) => axes[(first + k) % 3]);
  if (!found.isCylindrical) {
    const axes = reordered(rectangular(deck, found));
    return { params: paramsOf(axes), orientation: { axes } };
  }
  const cylinder = cylinderOf(found);
  const plain = { params: { cylinder }, orientation: cylinder };
  if (first === 0 && degrees === 0) return plain;
  return {
    ...plain,
    firstAt(position: Vec3, normal: Vec3): Vec3 {
      const local = axesAt(cylinder, position);
      const axes = reordered(local.map((direction) => turnedAbout(local[axis], degrees, direction)));
      return firstAxisOf({ axes }, position, normal);
    },
  };
}

function paramsOf([x, y]: readonly Vec3[]): object {
  return { x, y };
}

/** The second line: the axis, from 0, about which the axes are turned further, and the degrees. */
function readTurn(row: DataLine | undefined): [number, number] {
  if (!row) return [0, 0];
  return at(row, () => {
    const degrees = row.atMost(2).real(1, 0);
    const axis = row.integer(0, degrees === 0 ? 1 : "the axis of the rotation");
    if (axis >= 1 && axis <= 3) return [axis - 1, degrees];
    if (degrees === 0) return [2, 0];
    throw new InputError(`There is no local axis ${axis} to turn about. Give 1, 2 or 3, and then the degrees.`);
  });
}

/** A point on the first axis, one in the plane of the first two, and in Abaqus the origin. */
function rectangular(deck: Deck, { points, turn, scope: { placement } }: Found): Vec3[] {
  const origin = points.atMost(9).vector(6);
  if (norm(origin) > 0) {
    deck.warnOfPassedOver(points, "the third point of an *ORIENTATION", "subtract it from the others");
  }
  const axes = axesFrom(subtract(points.vector(0), origin), subtract(points.vector(3), origin));
  const [axis, degrees] = readTurn(turn);
  return axes.map((direction) => turned(placement, turnedAbout(axes[axis], degrees, direction)));
}

/** Two points on the axis. */
function cylinderOf({ points, scope: { placement } }: Found): { point: Vec3; axis: Vec3 } {
  const point = points.atMost(6).vector(0);
  const axis = unit(subtract(points.vector(3), point), "The axis");
  return { point: placed(placement, point), axis: turned(placement, axis) };
}
