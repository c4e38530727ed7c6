// Linear springs and dashpots.
import { InputError } from "../../../base/errors.ts";
import { AXES } from "../../../base/vec3.ts";
import { nodeSelector } from "../../groups.ts";
import { at, type Card, PlacedError } from "../card.ts";
import { isLink, isPlane, type LinkKind } from "../cell_types.ts";
import type { Deck, IdScope } from "../deck.ts";
import { ALL_DOFS, Freedoms, readDof } from "../freedoms.ts";
import type { KeywordRow } from "../keyword.ts";
import { Orientations } from "./orientations.ts";
import { needs, Sections } from "./sections.ts";
import { nodesOfCells } from "./sets.ts";

export const SPRING_KEYWORDS: KeywordRow[] = ["SPRING", "DASHPOT"].map((name) => ({
  name,
  level: "part",
  parameters: "ELSET, ORIENTATION",
  read: { section: readLinks, mass: warnOfTransform },
}));

function readLinks(card: Card, deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  const { set, cells } = deck.state(Sections).claim(card, scope, (kind) => needs(kind) === `*${card.keyword}`);
  if (cells.length === 0) return;
  const kind = mesh.kinds[cells[0]] as LinkKind;
  if (cells.some((cell) => mesh.kinds[cell] !== kind)) {
    throw new InputError(`This set has ${card.keyword} elements of several types. Give each type a set and a card.`);
  }
  const { dof, value } = readConstant(card, kind);
  const nodes = nodesOfCells(deck, cells);
  const axes = dof === undefined ? undefined : deck.state(Orientations).of(card, scope);
  if (value === 0) return deck.report.warn(card.place, `The constant of this ${card.label} is 0, so it does nothing.`);

  const isPlain = dof === undefined || (dof < 3 && !axes);
  const first = dof === undefined || dof < 3 ? 0 : 3;
  deck.state(Freedoms).addLinks(nodes, isPlain && dof !== undefined ? [dof] : [first, first + 1, first + 2]);
  warnOfSector(card, deck, nodes);

  const emit = (label: string, ends: object, constant: number): void => {
    const constants = isPlain ? constant : ALL_DOFS.slice(0, first + 3).map((own) => own === dof ? constant : 0);
    deck.emit(card, "spring.define", {
      name: `${card.is("SPRING") ? "Spring" : "Dashpot"}-${label}`,
      ...ends,
      ...card.is("SPRING") ? { stiffness: constants } : { stiffness: 0, damping: constants },
      ...isPlain ? { direction: dof === undefined ? undefined : AXES[dof] } : { axes },
    });
  };
  const isDistinct = kind.nodeCount === 1 && nodes.length === cells.length;
  if (isDistinct) return emit(set.name ?? `${mesh.cellIds.idOf(cells[0])}`, { on: nodeSelector(mesh, nodes) }, value);
  for (const cell of cells) {
    const [on, to] = Array.from(mesh.nodesOf(cell), (node) => nodeSelector(mesh, [node]));
    emit(`${mesh.cellIds.idOf(cell)}`, { on, to }, value);
  }
}

/** The first line lists the degrees of freedom, or is empty. The next has the constant, a frequency and a temperature. */
function readConstant(card: Card, { dofCount }: LinkKind): { dof?: number; value: number } {
  const rows = [...card.rows()].filter((row) => row.length > 0);
  const [last, surplus] = rows.slice(dofCount > 0 ? 1 : 0);
  if (!last) {
    const lines = ["an empty line", "a line with its degree of freedom", "a line with both degrees of freedom"];
    throw new InputError(
      `This ${card.label} lacks a data line. Give ${lines[dofCount]}, and then one with the constant.`,
    );
  }
  if (surplus) {
    const message = `The constant of a ${card.label} cannot vary with the frequency or the temperature, and one ` +
      `along a line takes no degrees of freedom. Keep one line for the constant.`;
    throw new PlacedError(message, surplus.place);
  }
  const value = at(last, () => {
    if (last.atMost(3).mayBeDecimalComma(0)) {
      throw new InputError(
        `"${last.text(0)},${last.text(1)}" may be one number with a comma, or a constant and its frequency. ` +
          `Write decimals with a point, and leave the frequency out.`,
      );
    }
    for (const field of [1, 2]) last.real(field, 0);
    return last.real(0, "the constant");
  });
  if (value < 0) throw new PlacedError(`A negative constant is not supported. Give one above 0.`, last.place);
  if (dofCount === 0) return { value };
  return at(rows[0], () => {
    const dof = readDof(rows[0].atMost(dofCount), 0);
    if (dofCount === 1 || readDof(rows[0], 1) === dof) return { dof, value };
    throw new InputError(
      "Both ends must act in the same degree of freedom here. Tie one end to a further node with *EQUATION.",
    );
  });
}

function warnOfSector(card: Card, deck: Deck, nodes: readonly number[]): void {
  const { mesh } = deck;
  const isRing = (cell: number): boolean => {
    const kind = mesh.kinds[cell];
    return isPlane(kind) && kind.theory === "axisymmetric";
  };
  if (!nodes.some((node) => mesh.cellsAt(node).some(isRing))) return;
  deck.warnOfCalculix(
    card,
    "On axisymmetric elements this constant is that of the whole ring, as in Abaqus. CalculiX takes it for a sector " +
      "of 2°, and so is 180 times as stiff. For its answer, multiply the constant by 180.",
  );
}

function warnOfTransform(card: Card, deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  const { axes } = deck.state(Freedoms);
  if (axes.size === 0 || card.has("ORIENTATION")) return;
  const isTurned = (cell: number): boolean => {
    const kind = mesh.kinds[cell];
    return isLink(kind) && kind.dofCount > 0 && mesh.nodesOf(cell).some((node) => axes.has(node));
  };
  if (!deck.named("element", card.need("ELSET"), scope).items.some(isTurned)) return;
  const message = `This ${card.label} acts along a global axis, also at the nodes under *TRANSFORM. For local axes, ` +
    `give it an ORIENTATION.`;
  deck.report.warn(card.place, message);
}
