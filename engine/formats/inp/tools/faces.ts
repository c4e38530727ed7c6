// Gives the rigid elements and the analytical surfaces of a deck their faces. Each has one side that touches.
import { InputError } from "../../../base/errors.ts";
import { Groups } from "../../../base/groups.ts";
import { square } from "../../../base/math.ts";
import { lazy } from "../../../base/memo.ts";
import { quote } from "../../../base/text.ts";
import { distance, dot, subtract } from "../../../base/vec3.ts";
import { elementOfFace } from "../../../model/topology.ts";
import { canonical, type Card } from "../card.ts";
import { isRigid } from "../cell_types.ts";
import { type Deck, type DeckSurface, qualified } from "../deck.ts";
import { Missing } from "../report.ts";
import { addLayer, normalOfFacet, type ToolFacet } from "./layer.ts";
import { isAnalytical, sweptFacets } from "./sweep.ts";
import { centreOf, Workpiece } from "./workpiece.ts";

type ToolSide = "POS" | "NEG";

const SAMPLES = 200;
/** Parts lie on both sides where the lesser has this share of the votes. */
const CONTESTED = 0.25;

export class ToolFaces {
  readonly workpiece = lazy(() => new Workpiece(this.deck.mesh));
  /** By the cell of each element behind a tool: its face in front, and how deep it is. */
  readonly layers = new Map<number, { face: number; depth: number }>();
  readonly analytical = new Set<DeckSurface>();
  /** By the cell of each rigid element. */
  readonly #fronts = new Map<number, { face: number; side: ToolSide }>();

  constructor(private readonly deck: Deck) {}

  /** It must run once the deck's own cells are complete, and before anything asks for the cells at a node. */
  build(): void {
    const { deck, deck: { mesh, report } } = this;
    const rigid = [...mesh.kinds.keys()].filter((cell) => isRigid(mesh.kinds[cell]));
    const groups = new Groups(rigid.length > 0 ? mesh.nodeIds.count : 0);
    for (const cell of rigid) groups.uniteAll(mesh.nodesOf(cell));
    const named = rigid.length > 0 ? this.#namedSides() : new Map<number, ToolSide>();
    for (const cells of Map.groupBy(rigid, (cell) => groups.of(mesh.nodesOf(cell)[0])).values()) {
      report.attempt({ place: mesh.places[cells[0]] }, () => this.#addElements(cells, named));
    }
    for (const scope of deck.scopes) {
      for (const card of scope.cards.filter(isAnalytical)) {
        report.attempt(card, () => {
          const name = qualified(scope, card.need("NAME"));
          const items = this.#addLayer(sweptFacets(card, deck, scope, this.workpiece()), card.place);
          this.analytical.add(deck.surfaces.define(name, { name, holds: "faces", items }));
        });
      }
    }
  }

  /** With no side, it is the one that touches. */
  faceOf(cell: number, side = ""): number {
    const front = this.#fronts.get(cell);
    const id = this.deck.mesh.cellIds.idOf(cell);
    if (!front) throw new Missing(`The rigid element ${id} has no face.`);
    if (side === "" || side === front.side) return front.face;
    throw new InputError(
      `The rigid element ${id} has one face here, its S${front.side}. ${quote(`S${side}`)} needs a second rigid part.`,
    );
  }

  #namedSides(): Map<number, ToolSide> {
    const { deck } = this;
    const sides = new Map<number, ToolSide>();
    const isOfElements = (card: Card): boolean => card.is("SURFACE") && ["", "ELEMENT"].includes(card.word("TYPE"));
    for (const scope of deck.scopes) {
      for (const card of scope.cards.filter(isOfElements)) {
        deck.report.eachRow(card, (row) => {
          const side = canonical(row.text(1)).slice(1);
          if (side !== "POS" && side !== "NEG") return;
          for (const cell of deck.targets("element", row.text(0), scope).items) {
            sides.set(cell, sides.get(cell) ?? side);
          }
        });
      }
    }
    return sides;
  }

  /** The cells hang together. Those that no surface gives a side take that of the others, or else the one that faces the parts. */
  #addElements(cells: readonly number[], named: ReadonlyMap<number, ToolSide>): void {
    const { mesh } = this.deck;
    const facets = cells.map((cell): ToolFacet => ({ corners: [...new Set(mesh.nodesOf(cell))], middles: [] }));
    const collapsed = cells.find((cell, k) => facets[k].corners.length < Math.min(3, mesh.kinds[cell].nodeCount));
    if (collapsed !== undefined) {
      throw new InputError(`The rigid element ${mesh.cellIds.idOf(collapsed)} repeats its nodes. Correct it.`);
    }
    const usual = cells.map((cell) => named.get(cell)).find(Boolean) ?? this.#facingSide(facets, mesh.places[cells[0]]);
    const sides = cells.map((cell) => named.get(cell) ?? usual);
    const facing = facets.map(({ corners, middles }, k) => ({
      corners: sides[k] === "POS" ? corners : corners.toReversed(),
      middles,
    }));
    this.#addLayer(facing, mesh.places[cells[0]]).forEach((face, k) =>
      this.#fronts.set(cells[k], { face, side: sides[k] })
    );
  }

  /** Elements of the workpiece vote by their nearest facet, and the nearer count more. */
  #facingSide(facets: readonly ToolFacet[], place: number): ToolSide {
    const { mesh, report } = this.deck;
    const centres = facets.map(({ corners }) => centreOf(mesh, corners));
    const { size } = this.workpiece();
    const votes = { POS: 0, NEG: 0 };
    for (const point of this.workpiece().samples(SAMPLES)) {
      const apart = centres.map((centre) => distance(centre, point));
      const nearest = apart.reduce((best, own, k) => own < apart[best] ? k : best, 0);
      const height = dot(normalOfFacet(mesh, facets[nearest]), subtract(point, centres[nearest]));
      votes[height > 0 ? "POS" : "NEG"] += 1 / square(size + apart[nearest]);
      if (height === 0) votes.POS += 1 / square(size + apart[nearest]);
    }
    if (Math.min(votes.POS, votes.NEG) > CONTESTED * (votes.POS + votes.NEG)) {
      throw new InputError(
        "Rigid elements touch with one side here, and parts lie on both sides of these. Name one in a *SURFACE, with SPOS or SNEG.",
      );
    }
    const side = votes.POS > votes.NEG ? "POS" : "NEG";
    report.warn(
      place,
      `These rigid elements touch only with their side S${side}, which faces the parts. For the other, name it in a *SURFACE.`,
      `side ${place}`,
    );
    return side;
  }

  #addLayer(facets: readonly ToolFacet[], place: number): number[] {
    const { faces, depth } = addLayer(this.deck.mesh, facets, this.workpiece(), place);
    for (const face of faces) this.layers.set(elementOfFace(face), { face, depth });
    return faces;
  }
}
