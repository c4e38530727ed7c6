// Pre-tension sections. The first degree of freedom of a section's node is the shortening, and its force the tension.
import { InputError } from "../../../base/errors.ts";
import { add, AXES, cross, dot, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import type { Amplitude } from "../../../model/amplitude.ts";
import { solves } from "../../../model/step_kinds.ts";
import { elementOfFace } from "../../../model/topology.ts";
import { elementSelector, faceSelector, nodesOfFace } from "../../groups.ts";
import { at, type Card } from "../card.ts";
import { isPlane } from "../cell_types.ts";
import { surfaceNamed } from "../contact_sides.ts";
import type { Deck, IdScope, Members } from "../deck.ts";
import { DeckEquations } from "../equations.ts";
import { Freedoms } from "../freedoms.ts";
import type { ConditionLine, KeywordRow, Query } from "../keyword.ts";
import type { Applied, CommandAction, Ledger } from "../ledger.ts";
import { turned, unit } from "../placement.ts";
import { type DeckStep, findsModes, followsMotion } from "../step.ts";

export const BOLT_KEYWORDS: KeywordRow[] = [
  {
    name: "PRE-TENSION SECTION",
    level: "part",
    parameters: "NODE, SURFACE, ELEMENT",
    read: { joint: (card, deck, scope) => deck.state(Bolts).read(card, scope) },
    notes: ["NAME"],
    firstFraction: 0,
  },
];

/** The slot of the lines on the sections' nodes. Their commands are made here, and not from the ledger's shares. */
const SLOT = "bolt";
const ACTIONS = {
  force: { kind: "bolt force", commands: (): [] => [] },
  shortening: { kind: "bolt shortening", isLevel: true, commands: (): [] => [] },
  fixed: { kind: "bolt fixed", isLevel: true, commands: (): [] => [] },
} satisfies Record<string, CommandAction>;

interface DeckBolt {
  readonly card: Card;
  readonly name: string;
  /** The parameters of load.bolt that say where it is. They go with its first command. */
  place?: object;
  /** −1 where the deck's force and motion are those of compression. */
  readonly sign: number;
}

export class Bolts {
  readonly #byNode = new Map<number, DeckBolt>();

  constructor(private readonly deck: Deck) {}

  read(card: Card, scope: IdScope): void {
    const { deck } = this;
    if (card.has("SURFACE") === card.has("ELEMENT")) {
      throw new InputError(`Give ${card.label} one of SURFACE and ELEMENT.`);
    }
    const node = deck.oneNode(card.need("NODE"), scope);
    if (this.#byNode.has(node) || deck.state(Freedoms).has(node, 0)) {
      throw new InputError("The NODE of a pre-tension section must serve nothing else. Give it a node of its own.");
    }
    const [row] = card.fewRows(0, 1);
    const axis = row?.length
      ? turned(scope.placement, at(row, () => unit(row.atMost(3).vector(0), "The normal")))
      : undefined;
    const { place, forward } = card.has("SURFACE") ? cutOf(card, deck, scope, axis) : beamOf(card, deck, scope);
    const sign = !deck.isAbaqus && axis && dot(axis, forward) < 0 ? -1 : 1;
    if (sign < 0) {
      deck.report.warn(
        row.place,
        "This normal points into the elements of the section, or back along its beam. So a positive force or " +
          "displacement is one of compression, as in CalculiX. For tension, turn it round.",
      );
    }
    this.#byNode.set(node, { card, name: card.note?.get("NAME") || `Bolt-${this.#byNode.size + 1}`, place, sign });
  }

  /** Takes a line's value on the sections' nodes, and returns the rest of its set. */
  take(
    { put }: ConditionLine,
    set: Members,
    dofs: readonly number[],
    what: keyof typeof ACTIONS,
    value: number,
  ): Members {
    const nodes = set.items.filter((node) => this.#byNode.has(node));
    if (nodes.length === 0) return set;
    if (value !== 0 && dofs.some((dof) => dof > 0)) {
      throw new InputError("The node of a pre-tension section has only the degree of freedom 1. Use that.");
    }
    if (dofs.includes(0)) put(SLOT, ACTIONS[what], value, nodes);
    return { items: set.items.filter((node) => !this.#byNode.has(node)) };
  }

  /** Emits what a step does to each bolt. One that has neither a force nor a length is let go. */
  record(ledger: Ledger, step: DeckStep, valueOf: (line: Applied) => [number, Amplitude?]): void {
    const { deck } = this;
    if (this.#byNode.size === 0 || !solves(step.procedure!, "structure")) return;
    const forces = [...ledger.slots(["CLOAD"])].flat().filter(({ lines }) => lines[0].action === ACTIONS.force);
    for (const [node, bolt] of this.#byNode) {
      const [held] = ledger.latestOn("BOUNDARY", SLOT, [node]);
      if (followsMotion(step)) {
        throw new InputError("A pre-tension section is not supported in an explicit step. Use *STATIC.");
      }
      if (findsModes(step)) {
        const message = "A bolt keeps its length in the modes here. Without a *BOUNDARY on its node, the deck's own " +
          "program lets the section open.";
        if (!held) deck.report.warn(step.card.place, message);
        continue;
      }
      if (step.isPerturbation) {
        throw new InputError(
          "A pre-tension section is not supported in a static perturbation step. Remove PERTURBATION.",
        );
      }
      if (held?.action === ACTIONS.fixed && !bolt.place) {
        if (!step.isOnPath || step.continued) continue;
        throw new InputError(
          "A nonlinear step cannot hold a bolt at the length that a linear one has left. Give NLGEOM to both.",
        );
      }
      const values = (held ? [held] : forces.find(({ targets }) => targets.includes(node))?.lines ?? []).map(valueOf);
      const amplitude = values[0]?.[1];
      if (values.some(([, own]) => String(own) !== String(amplitude))) {
        throw new InputError("The forces on one pre-tension section have different amplitudes. Give it one line.");
      }
      const value = values.reduce((sum, [own]) => sum + bolt.sign * own, 0);
      const params = { name: bolt.name, ...bolt.place, [held ? "shortening" : "force"]: value, amplitude };
      deck.emit(bolt.card, "load.bolt", { ...params, step: step.name });
      bolt.place = undefined;
    }
  }

  queriesOf(step: DeckStep): Query[] {
    if (!step.procedure || !solves(step.procedure, "structure") || findsModes(step)) return [];
    return [...this.#byNode.values()].map(({ name }) => [`bolt.${name}`, "solve.bolt", { name }]);
  }
}

/** `forward` is the direction of the normal under which a positive force is tension. */
interface Placed {
  readonly place: object;
  readonly forward: Vec3;
}

function cutOf(card: Card, deck: Deck, scope: IdScope, axis?: Vec3): Placed {
  const { mesh } = deck;
  const surface = surfaceNamed(deck, scope, card.need("SURFACE"));
  if (surface.holds === "nodes") {
    throw new InputError("A pre-tension section needs a surface of element faces. Give one.");
  }
  const centreOf = (nodes: number[]): Vec3 =>
    scale(nodes.map((node) => mesh.position(node)).reduce(add), 1 / nodes.length);
  const outward = surface.items.map((face) => {
    const [a, b, c] = nodesOfFace(mesh, face).map((node) => mesh.position(node));
    const across = cross(subtract(b, a), isPlane(mesh.kinds[elementOfFace(face)]) ? AXES[2] : subtract(c, a));
    return scale(across, Math.sign(dot(across, subtract(a, centreOf(mesh.cornersOf(elementOfFace(face)))))));
  });
  const faces = [...new Set(surface.items)];
  return { place: { cut: faceSelector(mesh, faces), axis }, forward: outward.reduce(add) };
}

function beamOf(card: Card, deck: Deck, scope: IdScope): Placed {
  const { mesh } = deck;
  const [cell] = deck.namedTargets("element", card.need("ELEMENT"), scope).items;
  if (!mesh.kinds[cell].type?.family.hasAxis) {
    throw new InputError(`Element ${mesh.cellIds.idOf(cell)} is no beam or truss. Name one, or give a SURFACE.`);
  }
  if (!card.note) {
    deck.warnOfCalculix(
      card,
      "The beam of this section keeps its stiffness here, as in Abaqus. CalculiX takes it out, and puts a rigid link " +
        "along the normal in its place.",
    );
  }
  const [start, end] = mesh.nodesOf(cell);
  const forward = subtract(mesh.position(end), mesh.position(start));
  const freedoms = deck.state(Freedoms);
  const isPinned = (node: number): boolean => mesh.cellsAt(node).length === 1 && !freedoms.coupled.has(node);
  // Nothing else may stop the spin of a beam that CalculiX does not have.
  if (!deck.isAbaqus && !card.note && freedoms.isBeamNode(start) && isPinned(start) && isPinned(end)) {
    deck.state(DeckEquations).emit(card, forward.map((factor, i) => ({ node: start, dof: 3 + i, factor })));
  }
  return { place: { on: elementSelector(mesh, [cell]) }, forward };
}
