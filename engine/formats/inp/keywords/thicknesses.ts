// The thickness of walls and plane elements, which a section gives or leaves to *NODAL THICKNESS.
import { InputError } from "../../../base/errors.ts";
import { formatNumber } from "../../../base/text.ts";
import type { Vec3 } from "../../../base/vec3.ts";
import { nodeSelector } from "../../groups.ts";
import { at, type Card } from "../card.ts";
import type { Deck, IdScope } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { Missing } from "../report.ts";
import type { DataLine } from "../row.ts";
import { nodesOfCells } from "./sets.ts";

export const THICKNESS_KEYWORDS: KeywordRow[] = [
  {
    name: "NODAL THICKNESS",
    level: "part",
    read: {
      material: (card, deck, scope) => deck.state(Thicknesses).read(card, scope),
      state: (card, deck) => deck.state(Thicknesses).warnIfUnused(card),
    },
    firstFraction: 1,
  },
];

/** `noun` is as in "thickness". */
export function sizeIn(row: DataLine, noun: string, field = 0): number {
  const size = row.real(field, `the ${noun}`);
  if (size > 0) return size;
  throw new InputError(`The ${noun} is ${formatNumber(size)}. Give one above 0, and write decimals with a point.`);
}

export class Thicknesses {
  readonly #byNode = new Map<number, number>();
  /** Of the walls whose sections give one. */
  readonly #byCell = new Map<number, number>();
  #isUsed = false;

  constructor(private readonly deck: Deck) {}

  read(card: Card, scope: IdScope): void {
    this.deck.report.eachRow(card, (row) => {
      const thickness = sizeIn(row.atMost(2), "thickness", 1);
      for (const node of this.deck.targets("node", row.text(0), scope).items) this.#byNode.set(node, thickness);
    });
  }

  warnIfUnused({ place }: Card): void {
    if (this.#isUsed) return;
    const message = "No section of a wall or a plate has the parameter NODAL THICKNESS, so these thicknesses are " +
      "not used. Add it to the sections that are to take them.";
    this.deck.report.warn(place, message);
  }

  assign(cells: readonly number[], thickness: number): void {
    for (const cell of cells) this.#byCell.set(cell, thickness);
  }

  /** Of a wall, at one of its nodes. */
  inWall(cell: number, node: number): number {
    return this.#byCell.get(cell) ?? this.#at(node);
  }

  /** The `thickness` of section.shell and section.membrane, at the nodes of these cells. */
  ofWalls(cells: readonly number[]): { nodes?: number[]; values: number[] } {
    const nodes = nodesOfCells(this.deck, cells);
    return { ...nodeSelector(this.deck.mesh, nodes), values: nodes.map((node) => this.#at(node)) };
  }

  /** The cells of a *SOLID SECTION by their thickness, which is 1 where the card gives none. */
  ofPlanes(card: Card, cells: number[]): Map<number, number[]> {
    if (card.has("NODAL THICKNESS")) return Map.groupBy(cells, (cell) => this.#meanIn(cell, card));
    const [row] = card.fewRows(0, 1);
    return new Map([[row?.length ? at(row, () => sizeIn(row, "thickness")) : 1, cells]]);
  }

  #meanIn(cell: number, { place }: Card): number {
    const { mesh, report } = this.deck;
    const values = Array.from(mesh.nodesOf(cell), (node) => this.#at(node));
    if (values.every((value) => value === values[0])) return values[0];
    const message = `A plane element has one thickness here, so element ${mesh.cellIds.idOf(cell)} and its like take ` +
      `the mean of their nodes'. Refine the mesh where the thickness changes fast.`;
    report.warn(place, message, "mean thickness");
    const { shape } = mesh.kinds[cell].type!;
    // The rule's weights tell each node's share of the element.
    const rule = shape.rule(2 * shape.order);
    const sum = (of: (point: Vec3) => number): number =>
      rule.reduce((total, { point, weight }) => total + weight * of(point), 0);
    return sum((point) => shape.values(point).reduce((t, N, a) => t + N * values[a], 0)) / sum(() => 1);
  }

  #at(node: number): number {
    this.#isUsed = true;
    const thickness = this.#byNode.get(node);
    if (thickness !== undefined) return thickness;
    throw new Missing(
      `Node ${this.deck.mesh.nodeIds.idOf(node)} of this section has no thickness. List it under *NODAL THICKNESS.`,
    );
  }
}
