// The named constraints of *MPC, and *DISTRIBUTING COUPLING.
import { InputError } from "../../../base/errors.ts";
import { formatNumber, quote } from "../../../base/text.ts";
import { add, AXES, cross, dot, norm, perpendiculars, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import { canonical, type Card } from "../card.ts";
import { COUPLING_POINT } from "../cell_types.ts";
import { type Deck, type IdScope, qualified } from "../deck.ts";
import { DeckEquations } from "../equations.ts";
import { ALL_DOFS, Freedoms } from "../freedoms.ts";
import type { KeywordRow } from "../keyword.ts";
import { unit } from "../placement.ts";
import type { DataLine } from "../row.ts";
import type { DeckStep } from "../step.ts";
import { SURFACE_COUPLING } from "../unsupported.ts";
import { Joints } from "./joints.ts";

/** A node may lie off its plane or line by this share of its distance from the nodes that define it. */
const OFF_BY = 1e-3;

/** One constraint: its line, and what each field after its name stands for. */
interface Mpc {
  readonly card: Card;
  readonly scope: IdScope;
  readonly row: DataLine;
  readonly fields: number[][];
}

interface MpcType {
  emit(mpc: Mpc, deck: Deck): void;
  /** Its equations hold only while the model turns little. */
  readonly isLinearised?: boolean;
}

const LINK: MpcType = { emit: emitLinks, isLinearised: true };

const MPC_TYPES: Record<string, MpcType | undefined> = {
  BEAM: { emit: emitBeams },
  LINK,
  PIN: { emit: (mpc, deck) => emitEqual(mpc, deck, 3) },
  TIE: { emit: (mpc, deck) => emitEqual(mpc, deck, 6) },
  PLANE: { emit: emitPlane, isLinearised: true },
  STRAIGHT: { emit: emitStraight, isLinearised: true },
  MEANROT: { emit: emitMeanRotation, isLinearised: true },
};

export const MPC_KEYWORDS: KeywordRow[] = [
  {
    name: "MPC",
    level: "part",
    parameters: "INPUT",
    read: { joint: (card, deck, scope) => deck.state(Mpcs).read(card, scope) },
    words: Object.keys(MPC_TYPES),
    wordsIn: (row) => [row.text(0)],
    firstFraction: "none",
  },
  {
    name: "DISTRIBUTING COUPLING",
    level: "part",
    parameters: "ELSET",
    read: { joint: readDistributing },
    finish: (deck) => deck.state(DeckEquations).attachDummies(),
    firstFraction: 1,
  },
];

export class Mpcs {
  /** The first line of each type whose equations are linearised. */
  readonly #linearised = new Map<string, DataLine>();

  constructor(private readonly deck: Deck) {}

  /** A line that starts with a type's name opens a constraint, and any other goes on with its nodes. */
  read(card: Card, scope: IdScope): void {
    const { deck } = this;
    const all: Mpc[] = [];
    const isWhole = deck.report.eachRow(card, (row) => {
      const label = canonical(row.text(0));
      const goesOn = !Object.hasOwn(MPC_TYPES, label) && all.length > 0 &&
        (/^\d*$/.test(label) || deck.sets.node.find(qualified(scope, row.text(0))) !== undefined);
      if (!goesOn && !Object.hasOwn(MPC_TYPES, label)) {
        throw new InputError(
          `The *MPC ${quote(label)} is not supported. Use one of ${Object.keys(MPC_TYPES).join(", ")}, or *EQUATION.`,
        );
      }
      if (!goesOn) all.push({ card, scope, row, fields: [] });
      for (let field = goesOn ? 0 : 1; field < row.length; field++) {
        if (row.isBlank(field) || row.digits(field) === 0) continue;
        const { items, isUnsorted } = deck.targets("node", row.text(field), scope);
        const { nodeIds } = deck.mesh;
        all.at(-1)!.fields.push(isUnsorted ? items : items.toSorted((a, b) => nodeIds.idOf(a) - nodeIds.idOf(b)));
      }
    }, 1);
    for (const mpc of isWhole ? all : []) deck.report.attempt(mpc.row, () => this.#emit(mpc));
  }

  /** Refuses the constraints that would not follow a step's finite rotations. */
  check(steps: readonly DeckStep[]): void {
    const finite = steps.find(({ isFinite }) => isFinite);
    for (const [label, row] of this.#linearised) {
      if (finite) {
        const message =
          `The *MPC ${label} holds only for small rotations here, so it is not supported under the NLGEOM ` +
          `of the step ${quote(finite.name)}. Use *RIGID BODY, or remove NLGEOM.`;
        this.deck.report.refuse(row.place, message);
      } else if (label !== "MEANROT" && steps.length > 0) {
        const message = `The steps stay linear here. With the *MPC ${label}, CalculiX may follow large rotations.`;
        this.deck.warnOfCalculix(row, message);
      }
    }
  }

  #emit(mpc: Mpc): void {
    const { deck } = this;
    const label = canonical(mpc.row.text(0));
    const isLink = label === "BEAM" && !deck.isAbaqus;
    const type = isLink ? LINK : MPC_TYPES[label]!;
    if (isLink) deck.warnOfDialect(mpc.row, "BEAM keeps only the distance of its nodes", "joins their rotations too");
    if (type.isLinearised && !this.#linearised.has(label)) this.#linearised.set(label, mpc.row);
    type.emit(mpc, deck);
  }
}

/** Two sets pair off in the order of their ids, and a single second node joins each of the first. */
function pairsOf({ fields }: Mpc): [number, number][] {
  const [first, second] = fields;
  if (fields.length !== 2 || second.length !== 1 && second.length !== first.length) {
    throw new InputError("This *MPC takes two nodes, a set and a node, or two sets of one size. Correct it.");
  }
  const pairs = first.map((node, k): [number, number] => [node, second[k % second.length]]);
  if (pairs.every(([a, b]) => a === b)) throw new InputError("This *MPC joins a node to itself. Give two nodes.");
  return pairs.filter(([a, b]) => a !== b);
}

function emitBeams(mpc: Mpc, deck: Deck): void {
  for (const [reference, pairs] of Map.groupBy(pairsOf(mpc), ([, second]) => second)) {
    deck.state(Joints).tie(mpc.card, mpc.scope, reference, pairs.map(([node]) => node));
  }
}

function emitLinks(mpc: Mpc, deck: Deck): void {
  for (const [a, b] of pairsOf(mpc)) {
    const along = unit(subtract(deck.mesh.position(a), deck.mesh.position(b)), "The line between the two nodes");
    deck.state(DeckEquations).emitAlong(mpc.row, [[a, along], [b, scale(along, -1)]]);
  }
}

/** Of the first `count` degrees of freedom, the translations are joined, and the rotations that both nodes have. */
function emitEqual(mpc: Mpc, deck: Deck, count: number): void {
  const freedoms = deck.state(Freedoms);
  const equations = deck.state(DeckEquations);
  for (const [a, b] of pairsOf(mpc)) {
    const axes = freedoms.isFlat(a) || freedoms.isFlat(b) ? AXES.slice(0, 2) : AXES;
    for (const axis of axes) equations.emitAlong(mpc.row, [[a, axis], [b, scale(axis, -1)]]);
    for (const dof of ALL_DOFS.slice(3, count).filter((dof) => freedoms.has(a, dof) && freedoms.has(b, dof))) {
      equations.emit(mpc.row, [{ node: a, dof, factor: 1 }, { node: b, dof, factor: -1 }]);
    }
  }
}

/**
 * Two nodes that span the line, or three for the plane, and the others. Any that span it give the same constraint, and
 * those that lie farthest apart give it most exactly.
 */
function definingNodes({ fields }: Mpc, { mesh }: Deck, count: 2 | 3): [number[], number[]] {
  const nodes = [...new Set(fields.flat())];
  if (nodes.length <= count) throw new InputError(`This *MPC needs ${count + 1} nodes or more. Add some.`);
  const armOf = (node: number): Vec3 => subtract(mesh.position(node), mesh.position(nodes[0]));
  const farthest = (measure: (arm: Vec3) => number): number =>
    nodes.reduce((best, node) => measure(armOf(node)) > measure(armOf(best)) ? node : best);
  const second = farthest(norm);
  const defining = [nodes[0], second, farthest((arm) => norm(cross(arm, armOf(second))))].slice(0, count);
  return [defining, nodes.filter((node) => !defining.includes(node))];
}

function checkOn({ mesh }: Deck, node: number, off: number, reach: number, what: string): void {
  if (Math.abs(off) <= OFF_BY * reach) return;
  throw new InputError(
    `Node ${mesh.nodeIds.idOf(node)} lies ${
      formatNumber(Math.abs(off), 3)
    } off the ${what} of the others. Move it there.`,
  );
}

function emitPlane(mpc: Mpc, deck: Deck): void {
  const [corners, others] = definingNodes(mpc, deck, 3);
  const points = corners.map((node) => deck.mesh.position(node));
  const area = cross(subtract(points[1], points[0]), subtract(points[2], points[0]));
  const normal = unit(area, "The normal of the plane of these nodes");
  for (const node of others) {
    const arms = points.map((point) => subtract(point, deck.mesh.position(node)));
    checkOn(deck, node, dot(arms[0], normal), Math.max(...arms.map(norm)), "plane");
    const shares = corners.map((corner, k): [number, Vec3] => {
      const share = dot(cross(arms[(k + 1) % 3], arms[(k + 2) % 3]), normal) / norm(area);
      return [corner, scale(normal, -share)];
    });
    deck.state(DeckEquations).emitAlong(mpc.row, [[node, normal], ...shares]);
  }
}

function emitStraight(mpc: Mpc, deck: Deck): void {
  const [[start, end], others] = definingNodes(mpc, deck, 2);
  const span = subtract(deck.mesh.position(end), deck.mesh.position(start));
  const along = unit(span, "The line of these nodes");
  const isFlat = deck.state(Freedoms).isFlat(start);
  for (const node of others) {
    const arm = subtract(deck.mesh.position(node), deck.mesh.position(start));
    checkOn(deck, node, norm(cross(arm, along)), Math.max(norm(arm), norm(span)), "line");
    const share = dot(arm, along) / norm(span);
    for (const across of isFlat ? [cross(along, AXES[2])] : perpendiculars(along)) {
      const terms: [number, Vec3][] = [[node, across], [start, scale(across, share - 1)], [end, scale(across, -share)]];
      deck.state(DeckEquations).emitAlong(mpc.row, terms);
    }
  }
}

/** The last node's place is the axis, and its first translation the plain mean of the others' turns about their centre. */
function emitMeanRotation(mpc: Mpc, deck: Deck): void {
  const { mesh } = deck;
  const nodes = [...new Set(mpc.fields.flat())];
  const pilot = nodes.pop();
  if (nodes.length < 2) {
    throw new InputError("MEANROT needs two nodes or more, and then one that holds the axis. Add them.");
  }
  const axis = unit(mesh.position(pilot!), "The position of the last node, which is the axis,");
  const centre = scale(nodes.map((node) => mesh.position(node)).reduce(add), 1 / nodes.length);
  const tangents = nodes.map((node) => cross(axis, subtract(mesh.position(node), centre)));
  const reach = tangents.reduce((most, tangent) => Math.max(most, norm(tangent)), 0);
  const onAxis = tangents.findIndex((tangent) => norm(tangent) <= OFF_BY * reach);
  if (onAxis >= 0) {
    throw new InputError(
      `Node ${mesh.nodeIds.idOf(nodes[onAxis])} lies on the axis, and so has no turn. Leave it out.`,
    );
  }
  const turns = tangents.map((tangent) => scale(tangent, 1 / (nodes.length * dot(tangent, tangent))));
  const mean = scale(turns.reduce(add), 1 / nodes.length);
  const vectors = nodes.map((node, k): [number, Vec3] => [node, subtract(turns[k], mean)]);
  deck.state(DeckEquations).emitAlong(mpc.row, vectors, [{ node: pilot!, dof: 0, factor: -1 }]);
}

/** In CalculiX the node follows the weighted mean of the translations, wherever it lies. In Abaqus it turns too. */
function readDistributing(card: Card, deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  const cells = [...new Set(deck.namedTargets("element", card.need("ELSET"), scope).items)];
  if (cells.length > 1 || mesh.kinds[cells[0]] !== COUPLING_POINT) {
    throw new InputError("The set of a *DISTRIBUTING COUPLING must hold one DCOUP3D element. Correct it.");
  }
  const [reference] = mesh.nodesOf(cells[0]);
  const weights = new Map<number, number>();
  const isWhole = deck.report.eachRow(card, (row) => {
    const weight = row.atMost(2).real(1, "the weight");
    if (weight <= 0) throw new InputError("A weight must be above 0. Correct it, or remove the line.");
    for (const node of deck.targets("node", row.text(0), scope).items) {
      weights.set(node, (weights.get(node) ?? 0) + weight);
    }
  });
  if (!isWhole) return;
  if (weights.size === 0) {
    throw new InputError("This *DISTRIBUTING COUPLING has no nodes. List them, each with its weight.");
  }
  if (deck.isAbaqus) {
    if (new Set(weights.values()).size === 1) {
      return deck.state(Joints).spread(card, scope, reference, [...weights.keys()]);
    }
    throw new InputError(`Unequal weights are not supported in a deck for Abaqus. ${SURFACE_COUPLING}`);
  }
  const total = [...weights.values()].reduce((sum, weight) => sum + weight);
  const isFlat = [...weights.keys()].every((node) => deck.state(Freedoms).isFlat(node));
  for (const axis of AXES.slice(0, isFlat ? 2 : 3)) {
    const shares = [...weights].map(([node, weight]): [number, Vec3] => [node, scale(axis, -weight / total)]);
    deck.state(DeckEquations).emitAlong(card, [[reference, axis], ...shares]);
  }
}
