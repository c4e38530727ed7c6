// Forces on nodes, and loads that are spread over faces or elements.
import { InputError } from "../../../base/errors.ts";
import { lazy } from "../../../base/memo.ts";
import { quote } from "../../../base/text.ts";
import { addScaled, AXES, dot, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import type { ElementType } from "../../../elements/types.ts";
import { elementOfFace } from "../../../model/topology.ts";
import { elementSelector, faceSelector, isWallEdge, nodeSelector } from "../../groups.ts";
import { canonical, type Card } from "../card.ts";
import { POINT_MASS, ROTARY_INERTIA } from "../cell_types.ts";
import type { Deck, Members } from "../deck.ts";
import { Freedoms, readDof } from "../freedoms.ts";
import { type ConditionLine, type KeywordRow, LOADING_PARAMETERS } from "../keyword.ts";
import { type Action, type ConditionCommand, selectorOf, type Share } from "../ledger.ts";
import { unit } from "../placement.ts";
import { Missing } from "../report.ts";
import type { DataLine } from "../row.ts";
import { facesOf, isInnerEdge } from "../sides.ts";
import { followsMotion } from "../step.ts";
import { ToolFaces } from "../tools/faces.ts";
import { edgeForces } from "../wall_geometry.ts";
import { Bolts } from "./bolts.ts";
import { Sections } from "./sections.ts";
import { Thicknesses } from "./thicknesses.ts";

const SIDES = ["", "1", "2", "3", "4", "5", "6"];

const LOAD_LABELS: readonly string[] = [
  ...["P", "TRVEC"].flatMap((label) => SIDES.map((side) => label + side)),
  ...["1", "2", "3", "4"].map((edge) => `EDNOR${edge}`),
  ..."GRAV CENTRIF BX BY BZ PX PY PZ".split(" "),
];

/** The slots of the loads on the edges of walls start so. */
export const EDGE_SLOT = "edge";

/** The last two say how a traction follows a deformation, which in a linear step it does not. */
const DISTRIBUTED = `${LOADING_PARAMETERS}, FOLLOWER, CONSTANT RESULTANT`;

export const LOAD_KEYWORDS: KeywordRow[] = [
  {
    name: "CLOAD",
    level: "step",
    parameters: LOADING_PARAMETERS,
    read: { condition: { role: "load", read: readForce } },
    firstFraction: 2,
  },
  {
    name: "DLOAD",
    level: "step",
    parameters: DISTRIBUTED,
    read: { condition: { role: "load", read: readDistributed } },
    words: LOAD_LABELS.map((label) => `load ${label}`),
    wordsIn: loadLabelIn,
    firstFraction: 2,
  },
  {
    name: "DSLOAD",
    level: "step",
    parameters: DISTRIBUTED,
    // To CalculiX, *DSLOAD is another name for *DLOAD.
    read: {
      condition: { role: "load", familyOf: (_, { isAbaqus }) => isAbaqus ? "DSLOAD" : "DLOAD", read: readDistributed },
    },
    words: ["load P", "load TRVEC", "load EDNOR"],
    wordsIn: loadLabelIn,
    firstFraction: 2,
  },
];

export function loadLabelIn(row: DataLine): string[] {
  return [`load ${row.text(1)}`];
}

function readForce(line: ConditionLine, deck: Deck): void {
  const { put, row } = line;
  const dof = readDof(row.atMost(3), 1);
  const value = row.real(2, "the magnitude");
  const set = deck.state(Bolts).take(line, deck.targets("node", row.text(0)), [dof], "force", value);
  if (value !== 0) {
    for (const node of set.items) {
      deck.state(Freedoms).require(node, dof, dof < 3 ? "a force" : "a moment");
    }
  }
  warnOfRepeats(deck, row, set);
  put(`${dof}`, { kind: "force", dof }, value, set.items, set);
}

function readDistributed({ put, row, card, step }: ConditionLine, deck: Deck): void {
  const { mesh } = deck;
  const label = canonical(row.text(1));
  const [, faceLabel, side] = /^(P|TRVEC|EDNOR)([1-6]?)$/.exec(label) ?? [];
  if (!(LOAD_LABELS.includes(label) || label === "EDNOR") || (faceLabel === "TRVEC" && followsMotion(step))) {
    throw new InputError(
      `The load type ${
        quote(label)
      } is not supported here. Use P, P1 to P6, EDNOR1 to EDNOR4, GRAV, CENTRIF, BX to BZ, PX to PZ, ` +
        `or in a static step TRVEC.`,
    );
  }
  const value = row.atMost({ GRAV: 6, TRVEC: 6, CENTRIF: 9 }[faceLabel ?? label] ?? 3).real(2, "the magnitude");
  if (faceLabel) {
    const [faces, set] = faceLabel === "EDNOR"
      ? loadedFaces(deck, row, card, side && `E${side}`, ["load", "EDNOR"])
      : loadedFaces(deck, row, card, side, undefined, true, pressedSide(deck, row, side));
    deck.state(SurfaceLines).checkPerLength(card, row, faceLabel === "EDNOR");
    const [edges, others] = [true, false].map((wanted) => faces.filter((face) => isWallEdge(mesh, face) === wanted));
    if (faceLabel === "EDNOR" ? others.length > 0 : faceLabel === "TRVEC" && edges.length > 0) {
      throw new InputError("EDNOR loads only the edges of shells and membranes, and TRVEC only faces. Check the side.");
    }
    if (edges.length > 0) put(`${EDGE_SLOT} ${faceLabel}`, onEdges(faceLabel), value, edges, set);
    const direction = faceLabel === "TRVEC" ? unit(row.vector(3), "The traction") : undefined;
    return put(faceLabel, onFaces(direction), value, others, set);
  }
  const set: Members = label === "GRAV" && row.isBlank(0)
    ? { items: [...mesh.kinds.keys()].filter((cell) => !deck.state(ToolFaces).layers.has(cell)) }
    : deck.targets("element", row.text(0));
  const takesMasses = label === "GRAV" || label === "CENTRIF";
  const cells = [...new Set(set.items)].filter((cell) =>
    mesh.kinds[cell].type || (takesMasses && mesh.kinds[cell] === POINT_MASS)
  );
  if (cells.length === 0) {
    throw new InputError(`${quote(row.text(0))} has no solid, surface or beam to take this load. Pick some.`);
  }
  if (label === "GRAV") {
    const direction = unit(row.vector(3), "The direction of gravity");
    // CalculiX knows a gravity by the name of its set and by its direction.
    const key = `${set.name ?? ""} ${direction.map((x) => Math.round(1e9 * x))}`;
    put(deck.isAbaqus ? label : `${label} ${key}`, gravity(direction), value, cells, set);
  } else if (label === "CENTRIF") {
    if (value < 0) {
      throw new InputError("CENTRIF takes the square of the speed, which cannot be negative. Correct it.");
    }
    if (set.items.some((cell) => mesh.kinds[cell] === ROTARY_INERTIA)) {
      throw new InputError("A centrifugal load on a rotary inertia is not supported. Take that out of the set.");
    }
    put(label, centrifugal(row.vector(3), unit(row.vector(6), "The axis")), value, cells, set);
  } else {
    const isPerLength = label[0] === "P";
    if (cells.some((cell) => mesh.kinds[cell].type!.family.hasAxis !== isPerLength)) {
      throw new InputError(`${label} loads ${isPerLength ? "beams" : "solids and surfaces"} only. Pick those.`);
    }
    put(label, alongAxis(label), value, cells, set);
  }
}

/**
 * P on a wall pushes along its normal, as a pressure on its bottom does. CalculiX takes any of P1 to P6 on a shell for
 * that, but on a membrane for the side with that number.
 */
function pressedSide(deck: Deck, row: DataLine, side: string): SideOf {
  return ({ family }) => {
    if (!family.isWall || (side !== "" && !family.hasRotations)) return side;
    if (side !== "" && side !== "1") {
      const message =
        `On a shell, ${canonical(row.text(1))} acts on the whole face as P does, along the normal, as in ` +
        `CalculiX. For an edge use EDNOR, and for the top a *SURFACE with SPOS.`;
      deck.report.warn(row.place, message, "side of a shell");
    }
    return "NEG";
  };
}

/** The side that a label means on a type of element. */
type SideOf = (type: ElementType) => string;

/**
 * The faces of a surface, a side of each solid of a set, or the faces that a set of boundary elements marks.
 * `noun` and `letter` name the load in messages. One that `adds` acts twice on a face that is listed twice.
 */
export function loadedFaces(
  deck: Deck,
  row: DataLine,
  card: Card,
  side: string,
  [noun, letter] = ["pressure", "P"],
  adds = true,
  sideOf: SideOf = () => side,
): [number[], Members | undefined] {
  const name = row.text(0);
  deck.state(SurfaceLines).check(card, row);
  const isSurface = side === "" &&
    (deck.surfaces.find(name) || (card.is("DSLOAD", "DSFLUX", "SFILM", "SRADIATE") && !deck.sets.element.find(name)));
  if (isSurface) {
    const surface = deck.surfaces.get(name);
    if (surface.holds === "nodes") throw new InputError(`The surface ${quote(name)} holds nodes. Give one of faces.`);
    if (surface.isTwoSided) {
      throw new InputError(`The surface ${quote(name)} has both faces of a shell. Give SPOS or SNEG there.`);
    }
    if (surface.items.length === 0) throw new Missing(`The surface ${quote(name)} is empty. Fill it.`);
    deck.spend(surface.items.length);
    if (adds) warnOfRepeats(deck, row, surface);
    return [surface.items, surface.items.some((face) => isInnerEdge(deck.mesh, face)) ? undefined : surface];
  }
  const set = deck.targets("element", name);
  const sideIn = (cell: number): string => {
    const { type } = deck.mesh.kinds[cell];
    const own = type ? sideOf(type) : side;
    if (own !== "" || !type) return own;
    const labels = type.family.isWall && letter !== "EDNOR"
      ? `the face of a shell. Write ${letter}POS or ${letter}NEG`
      : `the side of ${type.family.fillsVolume ? "a solid" : "each"}. Write ${letter}1 to ${letter}${
        type.shape.dimension === 2 ? 4 : 6
      }`;
    throw new InputError(`A ${noun} on elements needs ${labels}, or name a *SURFACE.`);
  };
  const faces = set.items.flatMap((cell) => facesOf(deck, [cell], sideIn(cell)));
  if (adds) warnOfRepeats(deck, row, set);
  return [faces, undefined];
}

/** Once a card has named a surface, CalculiX takes each later element set on that card for a surface too. */
export class SurfaceLines {
  #lastCardWithSurface?: Card;
  #lastCardPerLength?: Card;

  constructor(private readonly deck: Deck) {}

  /** Once a card has had an EDNOR, CalculiX divides its later pressures by the thickness too. */
  checkPerLength(card: Card, row: DataLine, isPerLength: boolean): void {
    if (isPerLength) this.#lastCardPerLength = card;
    else if (this.#lastCardPerLength === card) {
      this.deck.warnOfCalculix(
        row,
        `CalculiX may divide a pressure by the thickness where it follows an EDNOR on one ${card.label}, and so give ` +
          `another answer. For both, start a new card at this line.`,
      );
    }
  }

  check(card: Card, row: DataLine): void {
    const { deck } = this;
    if (!deck.sets.element.find(row.text(0))) {
      if (deck.surfaces.find(row.text(0))) this.#lastCardWithSurface = card;
    } else if (this.#lastCardWithSurface === card) {
      deck.warnOfCalculix(
        row,
        `CalculiX misreads an element set that follows a surface on one ${card.label}, and so gives another answer. ` +
          `For both, start a new card at this line.`,
      );
    }
  }
}

export function warnOfRepeats(deck: Deck, row: DataLine, { name, items }: Members): void {
  if (name === undefined || new Set(items).size === items.length) return;
  deck.warnOfDialect(
    row,
    `${quote(name)} lists some members more than once, and each time is loaded`,
    "loads them once",
  );
}

/** A load on faces. Without a direction it is a pressure. */
function onFaces(direction?: Vec3): Action {
  return {
    kind: direction ? "TRVEC" : "P",
    data: direction,
    commands(share: Share, { mesh }: Deck): ConditionCommand[] {
      const { value, amplitude, targets } = share;
      const on = selectorOf(share, targets, faceSelector(mesh, targets));
      if (!direction) return [["load.pressure", { on, value, amplitude }]];
      return [["load.traction", { on, value: scale(direction, value), amplitude }]];
    },
  };
}

/** A load that pushes into a wall's edge: EDNOR is per length, and P per area. It becomes forces on the nodes. */
function onEdges(label: string): Action {
  return {
    kind: `${label} on edges`,
    commands({ value, amplitude, targets }: Share, deck: Deck): ConditionCommand[] {
      const thicknesses = deck.state(Thicknesses);
      const forces = new Map<number, Vec3>();
      for (const edge of targets) {
        const scaleAt = (node: number): number => label === "P" ? thicknesses.inWall(elementOfFace(edge), node) : 1;
        for (const [node, force] of edgeForces(deck.mesh, edge, scaleAt)) {
          forces.set(node, addScaled(forces.get(node) ?? [0, 0, 0], force, value));
        }
      }
      return [...forces].map((
        [node, force],
      ) => ["load.nodal", { on: nodeSelector(deck.mesh, [node]), force, amplitude }]);
    },
  };
}

/** A force per volume of solids and surfaces, as BX is, or per length of beams, as PX is. */
function alongAxis(label: string): Action {
  return {
    kind: label,
    commands(share: Share, { mesh }: Deck): ConditionCommand[] {
      const { value, amplitude, targets } = share;
      const on = selectorOf(share, targets, elementSelector(mesh, targets));
      const force = scale(AXES["XYZ".indexOf(label[1])], value);
      return [[label[0] === "B" ? "load.body" : "load.line", { on, value: force, amplitude }]];
    },
  };
}

function gravity(direction: Vec3): Action {
  return {
    kind: "GRAV",
    data: direction,
    commands(share: Share, deck: Deck): ConditionCommand[] {
      const acceleration = scale(direction, share.value);
      return deck.state(Masses).commandsOf(share, ["load.gravity", { acceleration }], () => acceleration);
    },
  };
}

/** The load's value is the square of the speed. */
function centrifugal(point: Vec3, axis: Vec3): Action {
  return {
    kind: "CENTRIF",
    data: [point, axis],
    commands(share: Share, deck: Deck): ConditionCommand[] {
      const masses = deck.state(Masses);
      const accelerationAt = (position: Vec3): Vec3 => {
        const arm = subtract(position, point);
        return scale(addScaled(arm, axis, -dot(arm, axis)), share.value);
      };
      const load: ConditionCommand = ["load.centrifugal", { point, axis, speed: Math.sqrt(share.value) }];
      return masses.commandsOf(share, load, accelerationAt, masses.hasRotaryInertia());
    },
  };
}

/** Puts a load that acts per unit of mass on elements and on point masses. */
class Masses {
  readonly hasRotaryInertia = lazy(() => this.deck.mesh.kinds.includes(ROTARY_INERTIA));
  readonly #elementCount = lazy(() => this.deck.mesh.kinds.filter(({ type }) => type).length);

  constructor(private readonly deck: Deck) {}

  /** `sparesSome` says that the model has mass which the load must not reach, even if it is on every element. */
  commandsOf(
    share: Share,
    [command, params]: ConditionCommand,
    accelerationAt: (position: Vec3) => Vec3,
    sparesSome = false,
  ): ConditionCommand[] {
    const { mesh } = this.deck;
    const { masses } = this.deck.state(Sections);
    const { amplitude, targets } = share;
    if (targets.length === masses.size + this.#elementCount() && !sparesSome) {
      return [[command, { ...params, amplitude }]];
    }
    // A load on some elements leaves out the point masses, so each of those among them takes its force directly.
    const onMasses = targets.filter((cell) => masses.has(cell)).map((cell): ConditionCommand => {
      const [node] = mesh.nodesOf(cell);
      const force = scale(accelerationAt(mesh.position(node)), masses.get(cell)!);
      return ["load.nodal", { on: nodeSelector(mesh, [node]), force, amplitude }];
    });
    const cells = targets.filter((cell) => !masses.has(cell));
    if (cells.length === 0) return onMasses;
    const on = selectorOf(share, cells, elementSelector(mesh, cells));
    return [[command, { on, ...params, amplitude }], ...onMasses];
  }
}
