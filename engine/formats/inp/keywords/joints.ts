// Couplings, rigid bodies and equations.
import { InputError } from "../../../base/errors.ts";
import { add, scale } from "../../../base/vec3.ts";
import { faceSelector, nodeSelector, nodesOfFace } from "../../groups.ts";
import { at, type Card, PlacedError } from "../card.ts";
import { POINT_MASS } from "../cell_types.ts";
import { type Deck, type DeckSurface, type IdScope, qualified, type SetKind } from "../deck.ts";
import { warnOfReferenceUse } from "../distributing.ts";
import { DeckEquations } from "../equations.ts";
import { ALL_DOFS, dofRange, type DofShare, Freedoms, readDof } from "../freedoms.ts";
import type { KeywordRow } from "../keyword.ts";
import { Missing } from "../report.ts";
import type { DataLine } from "../row.ts";
import { ToolBodies } from "../tools/bodies.ts";
import { nameOr, nodesOfCells } from "./sets.ts";

export const JOINT_KEYWORDS: KeywordRow[] = [
  {
    name: "TRANSFORM",
    level: "model",
    parameters: "NSET, TYPE=R|C",
    read: { joint: (card, deck) => deck.state(Freedoms).readTransform(card) },
    firstFraction: 0,
  },
  {
    name: "COUPLING",
    level: "part",
    parameters: "CONSTRAINT NAME, REF NODE, SURFACE, ORIENTATION",
    read: { joint: (card, deck, scope) => deck.state(Joints).readCoupling(card, scope) },
    finish: (deck) => deck.state(Joints).warnOfReferenceNodes(),
  },
  {
    name: "KINEMATIC",
    level: "COUPLING",
    passedOver: {
      applies: (card) => card.spans.length === 0,
      what: "a *KINEMATIC with no data line",
      remedy: 'add the line "1, 3"',
    },
  },
  {
    name: "DISTRIBUTING",
    level: "COUPLING",
    parameters: "WEIGHTING METHOD=UNIFORM, COUPLING=CONTINUUM, ROTATIONAL COUPLING=CONTINUUM",
  },
  {
    name: "KINEMATIC COUPLING",
    level: "part",
    parameters: "REF NODE",
    read: { joint: (card, deck, scope) => deck.state(Joints).readKinematicCoupling(card, scope) },
  },
  {
    name: "RIGID BODY",
    level: "part",
    parameters: "NSET, TIE NSET, PIN NSET, ELSET, ANALYTICAL SURFACE, REF NODE, ROT NODE",
    read: {
      state: (card, deck, scope) => deck.state(ToolBodies).read(card, scope),
      joint: (card, deck, scope) => deck.state(Joints).readRigidBody(card, scope),
    },
    finish: (deck) => deck.state(ToolBodies).checkComplete(),
    passedOver: { applies: (card) => card.has("TIE NSET"), what: "TIE NSET", remedy: "write NSET" },
  },
  {
    name: "EQUATION",
    level: "part",
    parameters: "INPUT",
    read: { joint: (card, deck, scope) => deck.state(Joints).readEquations(card, scope) },

    firstFraction: 2,
    passedOver: { applies: (card) => card.has("INPUT"), what: "INPUT on *EQUATION", remedy: "use *INCLUDE" },
  },
];

export class Joints {
  readonly #names = new Set<string>();
  /** The nodes that kinematic couplings and rigid bodies tie, with their reference nodes. */
  readonly #rigid = new Set<number>();
  /** The card of each distributing coupling, by its reference node. */
  readonly #distributing = new Map<number, Card>();

  private readonly freedoms: Freedoms;

  constructor(private readonly deck: Deck) {
    this.freedoms = deck.state(Freedoms);
  }

  warnOfReferenceNodes(): void {
    const { deck } = this;
    for (const [reference, card] of this.#distributing) {
      if (
        deck.mesh.cellsAt(reference).some((cell) => deck.mesh.kinds[cell].type || deck.mesh.kinds[cell] === POINT_MASS)
      ) {
        warnOfReferenceUse(deck, card, "an element or a mass");
      }
      if (this.#rigid.has(reference)) warnOfReferenceUse(deck, card, "a rigid link");
    }
  }

  readCoupling(card: Card, scope: IdScope): void {
    const { deck, freedoms } = this;
    const [option, ...more] = card.options;
    if (!option || more.length > 0) throw new InputError("Follow *COUPLING with one of *KINEMATIC and *DISTRIBUTING.");
    card.fewRows(0, 0);
    const reference = deck.oneNode(card.need("REF NODE"), scope);
    const surface = deck.surfaces.get(qualified(scope, card.need("SURFACE")));
    const rows = [...option.rows()].filter((row) => row.length > 0);
    const dofs = new Set(rows.length > 0 ? rows.flatMap((row) => at(row, () => dofRange(row.atMost(2), 0))) : ALL_DOFS);
    if (option.is("KINEMATIC")) {
      const nodes = surface.holds === "nodes" ? surface.items : this.#nodesOfFaces(surface);
      at(option, () => this.#checkRigid(nodes, dofs));
      freedoms.kinematicReferences.add(reference);
      return this.tie(card, scope, reference, nodes);
    }
    if (surface.holds === "nodes") {
      throw new InputError("A distributing coupling needs a surface of element faces. Give one.");
    }
    if (card.has("ORIENTATION") && !deck.isAbaqus) {
      throw new InputError(
        "CalculiX turns a distributing coupling's loads by its ORIENTATION, which is not supported. " +
          "Remove it, and give the loads in global axes.",
      );
    }
    // The translations are always coupled.
    const nodes = [...new Set(this.#nodesOfFaces(surface))];
    const turns = nodes.every((node) => freedoms.isFlat(node)) ? [5] : [3, 4, 5];
    const rotations = turns.filter((dof) => dofs.has(dof)).length;
    if (rotations % turns.length !== 0 || (rotations === 0 && freedoms.isBeamNode(reference))) throw partial(option);
    freedoms.coupled.set(reference, rotations > 0 || freedoms.coupled.get(reference) === true);
    freedoms.distributing.set(reference, { nodes, listsRotations: rows.length > 0 });
    this.#distributing.set(reference, card);
    const faces = [...new Set(surface.items)];
    const on = nameOr(surface, faces, faceSelector(deck.mesh, faces));
    const node = deck.mesh.nodeIds.idOf(reference);
    deck.emit(card, "constraint.coupling", { name: this.#nameOf(card, scope), on, node, kind: "distributing" });
  }

  readKinematicCoupling(card: Card, scope: IdScope): void {
    const dofs = new Map<number, Set<number>>();
    this.deck.report.eachRow(card, (row) => {
      const range = row.atMost(3).length > 1 ? dofRange(row, 1) : ALL_DOFS;
      for (const node of this.deck.targets("node", row.text(0), scope).items) {
        dofs.set(node, new Set([...dofs.get(node) ?? [], ...range]));
      }
    });
    for (const [node, coupled] of dofs) this.#checkRigid([node], coupled);
    this.tie(card, scope, this.deck.oneNode(card.need("REF NODE"), scope), [...dofs.keys()]);
  }

  readRigidBody(card: Card, scope: IdScope): void {
    const { deck, freedoms } = this;
    card.fewRows(0, 0);
    const under = (parameter: string, kind: SetKind = "node"): number[] =>
      card.has(parameter) ? deck.namedTargets(kind, card.need(parameter), scope).items : [];
    const pinned = under("PIN NSET");
    this.#checkRigid(pinned, new Set([0, 1, 2]));
    const nodes = [...under("NSET"), ...under("TIE NSET"), ...pinned, ...nodesOfCells(deck, under("ELSET", "element"))];
    const reference = card.has("REF NODE") ? deck.oneNode(card.need("REF NODE"), scope) : this.#newReference(nodes);
    freedoms.rigidReferences.add(reference);
    if (card.has("ROT NODE")) {
      const node = deck.oneNode(card.need("ROT NODE"), scope);
      if (node === reference || freedoms.has(node, 0)) {
        throw new InputError("ROT NODE must serve nothing else. Give it a node of its own.");
      }
      freedoms.rotationNodes.set(node, reference);
    }
    const members = [...nodes, ...deck.state(ToolBodies).nodesOf(reference, card)];
    this.tie(card, scope, reference, members.filter((node) => !freedoms.rotationNodes.has(node)));
  }

  /** No line can name this node, so any place would serve. Amid the body, its motion is no greater than the body's. */
  #newReference(nodes: readonly number[]): number {
    const { mesh } = this.deck;
    if (nodes.length === 0) throw new InputError("This *RIGID BODY has no nodes. Give it an NSET or an ELSET.");
    const centre = scale(nodes.map((node) => mesh.position(node)).reduce(add), 1 / nodes.length);
    return mesh.addNode(mesh.nodeIds.highest + 1, ...centre);
  }

  /** A kinematic coupling ties all that a node has. */
  #checkRigid(nodes: readonly number[], dofs: ReadonlySet<number>): void {
    const needed = nodes.some((node) => this.freedoms.has(node, 3))
      ? ALL_DOFS
      : nodes.length > 0 && nodes.every((node) => this.freedoms.isFlat(node))
      ? [0, 1]
      : [0, 1, 2];
    if (!needed.every((dof) => dofs.has(dof))) throw partial();
  }

  /** A distributing coupling of nodes that count equally. */
  spread(card: Card, scope: IdScope, reference: number, nodes: number[]): void {
    const { deck } = this;
    this.freedoms.coupled.set(reference, true);
    const params = { on: nodeSelector(deck.mesh, nodes), node: deck.mesh.nodeIds.idOf(reference) };
    deck.emit(card, "constraint.coupling", { name: this.#nameOf(card, scope), ...params, kind: "distributing" });
  }

  /** Makes nodes move rigidly with a reference node. */
  tie(card: Card, scope: IdScope, reference: number, members: readonly number[]): void {
    const { deck, freedoms: { coupled } } = this;
    const nodes = [...new Set(members)].filter((node) => node !== reference);
    if (nodes.length === 0 && card.has("ANALYTICAL SURFACE")) throw new Missing("This *RIGID BODY has no surface.");
    if (nodes.length === 0) throw new InputError(`This ${card.label} ties no node to its reference node. Name some.`);
    for (const node of nodes) coupled.set(node, coupled.get(node) ?? false);
    coupled.set(reference, true);
    for (const node of [reference, ...nodes]) this.#rigid.add(node);
    const on = nodeSelector(deck.mesh, nodes);
    const node = deck.mesh.nodeIds.idOf(reference);
    deck.emit(card, "constraint.coupling", { name: this.#nameOf(card, scope), on, node, kind: "kinematic" });
  }

  #nodesOfFaces({ items }: DeckSurface): number[] {
    return items.flatMap((face) => nodesOfFace(this.deck.mesh, face));
  }

  /** A coupling's name selects its reference node, so it must differ from every set's. */
  #nameOf(card: Card, scope: IdScope): string {
    const { sets, surfaces, instances } = this.deck;
    const given = card.get("CONSTRAINT NAME");
    const isTaken = (name: string): boolean =>
      this.#names.has(name.toLowerCase()) ||
      [sets.node, sets.element, surfaces, instances].some((all) => all.find(name));
    let name = given && qualified(scope, given);
    for (let number = this.#names.size + 1; !name || isTaken(name); number++) name = `Coupling-${number}`;
    this.#names.add(name.toLowerCase());
    return name;
  }

  /** Each equation is a line with its count of terms, and then lines of node, degree of freedom and factor. */
  readEquations(card: Card, scope: IdScope): void {
    let start: DataLine | undefined;
    let count = 0;
    let terms: { nodes: number[]; dof: number; factor: number }[] = [];
    const isWhole = this.deck.report.eachRow(card, (row) => {
      if (!start) {
        start = row;
        count = row.atMost(1).integer(0, "the number of terms");
        terms = [];
        if (count < 1) throw new InputError("An equation needs at least one term. Correct the count.");
        return;
      }
      row.atMost(3 * (count - terms.length));
      for (let field = 0; field < row.length; field += 3) {
        const { items, isUnsorted } = this.deck.targets("node", row.text(field), scope);
        const { nodeIds } = this.deck.mesh;
        const nodes = isUnsorted ? items : items.toSorted((a, b) => nodeIds.idOf(a) - nodeIds.idOf(b));
        terms.push({ nodes, dof: readDof(row, field + 1), factor: row.real(field + 2, "the factor") });
      }
      if (terms.length < count) return;
      // Sets pair off in the order of their ids, and a single node joins every one of the equations.
      const size = terms[0].nodes.length;
      if (terms.some(({ nodes }) => nodes.length !== 1 && nodes.length !== size)) {
        throw new InputError(`The equation's first term has ${size} nodes. Give each other term as many, or one.`);
      }
      for (let k = 0; k < size; k++) {
        this.#emitEquation(start, terms.map(({ nodes, ...rest }) => ({ node: nodes[k % nodes.length], ...rest })));
      }
      start = undefined;
    }, 1);
    if (isWhole && start) {
      throw new PlacedError(`This equation has fewer than its ${count} terms. Complete it.`, start.place);
    }
  }

  #emitEquation(row: DataLine, written: DofShare[]): void {
    const terms = written.flatMap(({ node, dof, factor }) => {
      this.deck.state(DeckEquations).use(row, node, dof);
      return this.freedoms.termsOf(node, dof).map((term) => ({ ...term, factor: factor * term.factor }));
    });
    this.#warnOfTerms(row, written);
    this.deck.state(DeckEquations).emit(row, terms);
  }

  #warnOfTerms(row: DataLine, terms: readonly DofShare[]): void {
    const { deck, freedoms } = this;
    if (terms.some(({ node }) => freedoms.distributing.has(node))) warnOfReferenceUse(deck, row, "an equation");
    if (terms.some(({ node, dof }) => dof >= 3 && freedoms.isBeamNode(node))) {
      deck.warnOfPassedOver(row, "an equation on the rotation of a beam or a shell", "write it on translations");
    }
    if (new Set(terms.map(({ node, dof }) => 6 * node + dof)).size < terms.length) {
      deck.warnOfCalculix(
        row,
        "This equation has a degree of freedom twice. The factors add up here, and CalculiX may give another " +
          "answer. Join the terms.",
      );
    }
  }
}

function partial(card?: Card): InputError {
  const message = "A coupling of only some degrees of freedom is not supported. Couple 1 to 6, or write equations.";
  return card ? new PlacedError(message, card.place) : new InputError(message);
}
