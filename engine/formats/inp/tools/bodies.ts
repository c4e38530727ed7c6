// The properties of the elements behind rigid tools. A coupling governs all their nodes, so they never strain. Their stiffness and
// their mass matter only because contact takes its own hardness from those of both sides.
import { InputError } from "../../../base/errors.ts";
import { formatNumber, quote } from "../../../base/text.ts";
import type { Vec3 } from "../../../base/vec3.ts";
import type { Selector } from "../../../model/selectors.ts";
import { elementOfFace } from "../../../model/topology.ts";
import { elementSelector, faceSelector } from "../../groups.ts";
import { at, type Card } from "../card.ts";
import { isRigid } from "../cell_types.ts";
import { type Deck, type IdScope, qualified } from "../deck.ts";
import { Materials } from "../keywords/materials.ts";
import { nodesOfCells } from "../keywords/sets.ts";
import type { Ledger } from "../ledger.ts";
import { Missing } from "../report.ts";
import { ToolFaces } from "./faces.ts";
import { volumeOfCell } from "./layer.ts";

/** In a static step a layer is this many times as stiff as the stiffest element that it may touch. */
const STIFFER = 10;
/** Rubber with no bulk modulus of its own counts as this many times as stiff as its constants. */
const CONFINED = 1e4;
/** The share of the workpiece's modulus, or of its density, that stands for none. */
const SLIGHT = 1e-9;
/** A layer takes at most this share of the point mass at its reference node. */
const BORROWED = 0.9;

/** The corners of a quadratic face have about this many times less of its mass, for each of its dimensions. */
const LIGHT_CORNERS = 3;

interface ToolBody {
  readonly card: Card;
  readonly nodes: number[];
  /** What its layer has taken of the point mass at its reference node. */
  readonly borrowed: number;
}

export class ToolBodies {
  /** By reference node. */
  readonly #bodies = new Map<number, ToolBody>();
  readonly #claimed = new Set<number>();
  private readonly faces: ToolFaces;

  constructor(private readonly deck: Deck) {
    this.faces = deck.state(ToolFaces);
  }

  /** Gives the tools of a *RIGID BODY their sections. */
  read(card: Card, scope: IdScope): void {
    const { deck } = this;
    const cells = this.#cellsOf(card, scope);
    if (cells.length === 0) return;
    const isTaken = cells.some((cell) => this.#claimed.has(cell));
    for (const cell of cells) this.#claimed.add(cell);

    if (isTaken) throw new InputError("This rigid surface is already in a *RIGID BODY. Keep one.");
    if (deck.subjects.has("heat")) {
      throw new InputError("Rigid surfaces are not supported in a deck with a heat step. Mesh the part with solids.");
    }
    const reference = deck.oneNode(card.need("REF NODE"), scope);
    if (this.#bodies.has(reference)) throw new InputError("Another rigid tool has this REF NODE. Give each its own.");
    const borrowed = this.#define(card, cells, this.#pointMassAt(reference));
    this.#bodies.set(reference, { card, nodes: nodesOfCells(deck, cells), borrowed });
  }

  checkComplete(): void {
    const { mesh, report } = this.deck;
    const loose = this.faces.layers.keys().find((cell) => !this.#claimed.has(cell));
    if (loose === undefined) return;
    report.attempt({ place: mesh.places[loose] }, () => {
      throw new Missing("This rigid surface is in no *RIGID BODY. Add one, with a REF NODE.");
    });
  }

  /** The nodes of the tool that a node is the reference of. With a `card`, only if the tool is that card's. */
  nodesOf(reference: number, card?: Card): number[] {
    const body = this.#bodies.get(reference);
    return body && (card ?? body.card) === body.card ? body.nodes : [];
  }

  /** The share of its point masses that a node keeps. */
  keptAt(node: number): number {
    const borrowed = this.#bodies.get(node)?.borrowed;
    return borrowed ? 1 - borrowed / this.#pointMassAt(node) : 1;
  }

  /** What general contact acts on, which leaves out the backs of the layers. */
  exterior(): Selector {
    const { mesh } = this.deck;
    const { layers, workpiece } = this.faces;
    if (layers.size === 0) return "all";
    return [elementSelector(mesh, workpiece().cells), faceSelector(mesh, [...layers.values()].map(({ face }) => face))];
  }

  /** In an explicit step a layer has the right mass at most, and neither the right centre nor the right inertia. */
  checkHeld(ledger: Ledger): void {
    for (const [reference, { card, borrowed }] of this.#bodies) {
      const isFree = (dof: number): boolean => ledger.latestOn("BOUNDARY", `${dof}`, [reference]).length === 0;
      const [shifts, turns] = this.faces.workpiece().theory ? [[0, 1], [5]] : [[0, 1, 2], [3, 4, 5]];
      const dof = [...turns, ...borrowed > 0 ? [] : shifts].find(isFree);
      if (dof === undefined) continue;
      this.deck.report.refuse(
        card.place,
        dof < 3
          ? `This rigid tool has no mass, and its degree of freedom ${
            dof + 1
          } is free. Prescribe that, or give its REF NODE a *MASS.`
          : `A rigid tool that turns freely is not supported in an explicit step. Prescribe its degree of freedom ${
            dof + 1
          }, or mesh it with solids.`,
      );
    }
  }

  #cellsOf(card: Card, scope: IdScope): number[] {
    const { deck, faces } = this;
    const members = card.has("ELSET") ? deck.namedTargets("element", card.need("ELSET"), scope).items : [];
    const fronts = [...new Set(members)].filter((cell) => isRigid(deck.mesh.kinds[cell])).map((cell) =>
      faces.faceOf(cell)
    );
    if (!card.has("ANALYTICAL SURFACE")) return fronts.map(elementOfFace);
    const name = card.need("ANALYTICAL SURFACE");
    const surface = deck.surfaces.get(qualified(scope, name));
    if (faces.analytical.has(surface)) return [...fronts, ...surface.items].map(elementOfFace);
    throw new InputError(`The surface ${quote(name)} is not analytical. Name its elements as the ELSET.`);
  }

  /** It returns what the layer takes of `pointMass`. */
  #define(card: Card, cells: number[], pointMass: number): number {
    const { deck, deck: { mesh } } = this;
    const { theory, leastSize } = this.faces.workpiece();
    const { used } = deck.state(Materials);
    const modulus = Math.max(
      ...used.map(({ elastic, rubber }) =>
        largestIn(elastic ?? rubber) * (rubber && !("bulkModulus" in rubber) ? CONFINED : 1)
      ),
    );
    const heaviest = Math.max(0, ...used.map(({ density = 0 }) => density));
    const thickness = Math.max(0, ...this.#thicknessesOf("section.plane"));
    const reach = Math.min(
      leastSize,
      ...this.#thicknessesOf("section.shell", "section.membrane").map((own) => 2 * own),
    );
    const widthAt = ([radius]: Vec3): number => theory === "axisymmetric" ? 2 * Math.PI * radius : thickness;
    // The length over which the workpiece's density gives the mass of a cell's face, as a multiple of the cell's depth.
    const weightOf = (cell: number): number => {
      const { order, dimension } = mesh.kinds[cell].type!.shape;
      return (order === 1 ? 1 : LIGHT_CORNERS * (dimension - 1)) * reach / this.faces.layers.get(cell)!.depth;
    };
    const moves = deck.subjects.has("motion");
    const wanted = moves
      ? cells.reduce((sum, cell) => sum + heaviest * weightOf(cell) * volumeOfCell(mesh, cell, widthAt), 0)
      : 0;
    const mass = pointMass > 0 ? Math.min(wanted, BORROWED * pointMass) : wanted;
    for (const [weight, alike] of Map.groupBy(cells, weightOf)) {
      const { depth } = this.faces.layers.get(alike[0])!;
      const density = heaviest * weight * (moves ? mass / wanted : SLIGHT);
      const E = modulus * (moves ? SLIGHT * (density / heaviest || 1) : STIFFER * Math.max(1, depth / leastSize));
      const material = `Rigid-${mesh.cellIds.idOf(alike[0])}`;
      const expansion = deck.subjects.has("heated structure") ? 0 : undefined;
      deck.emit(card, "material.define", {
        name: material,
        elastic: { E, nu: 0 },
        density: density || undefined,
        expansion,
      });
      const params = { on: elementSelector(mesh, alike), material };
      if (!theory) deck.emit(card, "section.solid", params);
      else {deck.emit(card, "section.plane", {
          ...params,
          kind: theory,
          thickness: theory === "axisymmetric" ? undefined : thickness,
        });}
    }
    if (pointMass > 0) return mass;
    if (mass > 0) {
      deck.report.warn(
        card.place,
        `Contact needs a mass on both sides, so this tool has one of ${
          formatNumber(mass, 3)
        }. It counts in the kinetic energy, ` +
          "and in the reactions while the tool accelerates. A *MASS at its REF NODE takes its place.",
      );
    }
    return 0;
  }

  #thicknessesOf(...commands: string[]): number[] {
    const given = this.deck.commands.filter(({ entry }) => commands.includes(entry.command))
      .map(({ entry }) => (entry.params as { thickness?: unknown }).thickness);
    return [...new Set(given)].filter((thickness) => typeof thickness === "number");
  }

  /** The cards of masses are read only after the couplings. */
  #pointMassAt(node: number): number {
    const { deck } = this;
    return deck.scopes.flatMap((scope) =>
      scope.cards.filter((card) => card.is("MASS")).map((card) =>
        at(card, () => {
          const cells = [...new Set(deck.named("element", card.need("ELSET"), scope).items)];
          const count = cells.filter((cell) => deck.mesh.nodesOf(cell)[0] === node).length;
          return count && count * card.fewRows(1, 1)[0].real(0, 0);
        })
      )
    ).reduce((sum, mass) => sum + mass, 0);
  }
}

/** The largest number anywhere in some data. */
function largestIn(data: unknown): number {
  if (typeof data === "number") return Math.abs(data);
  return typeof data === "object" && data
    ? Object.values(data).reduce((most, own) => Math.max(most, largestIn(own)), 0)
    : 0;
}
