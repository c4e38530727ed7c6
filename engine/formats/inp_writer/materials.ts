import { quote } from "../../base/text.ts";
import type { Material, MaterialGroup } from "../../materials/material.ts";
import type { Plasticity } from "../../materials/plasticity.ts";
import type { Rubber } from "../../materials/rubber.ts";
import {
  CALCULIX_HARDENING_ROWS,
  CALCULIX_LEAST_COMPRESSIBILITY,
  CALCULIX_RUBBER_TERMS,
  NO_VOLUME_TERM,
  WRONG_KINEMATIC_HARDENING,
} from "../calculix_limits.ts";
import { dataLine, type Lines } from "./cards.ts";
import { type DeckDraft, inexpressible, rowFor } from "./deck.ts";
import { constantLines, elasticCards, propertyLines, tensorCards } from "./properties.ts";

/** A table is constant past its end, so linear hardening is tabulated to a strain that no run reaches. */
const FAR_STRAIN = 100;

type GroupWriter<Group extends MaterialGroup> = (
  data: NonNullable<Material[Group]>,
  deck: DeckDraft,
  material: Material,
) => string[];

/** The cards of each group of a material's data, in the order in which they are written. */
const GROUP_WRITERS: { [Group in MaterialGroup]?: GroupWriter<Group> } = {
  elastic: (elastic, deck, { rubber }) => rubber && deck.hasRubber ? [] : elasticCards(elastic),
  rubber: (rubber, deck, { name }) => deck.hasRubber ? rubberCards(rubber, deck, name) : [],
  density: (density) => ["*DENSITY", dataLine(density)],
  plastic: plasticCards,
  conductivity: (conductivity) => tensorCards("*CONDUCTIVITY", conductivity),
  specificHeat: (specificHeat) => ["*SPECIFIC HEAT", ...propertyLines([specificHeat])],
  expansion: (expansion, _, { expansionFrom: zero }) =>
    tensorCards(`*EXPANSION${zero === undefined ? "" : `, ZERO=${dataLine(zero)}`}`, expansion),
  // It is the ZERO of the expansion.
  expansionFrom: () => [],
};

export function* materialCards(deck: DeckDraft, material: Material, deckName: string): Lines {
  const { name, lame: _lame, moduli: _moduli, ...groups } = material;
  for (const [group, data] of Object.entries(groups)) {
    if (data !== undefined) {
      rowFor(GROUP_WRITERS[group as MaterialGroup], `the "${group}" of the material ${quote(name)}`);
    }
  }
  yield `*MATERIAL, NAME=${deckName}`;
  for (const [group, write] of Object.entries(GROUP_WRITERS)) {
    const data = material[group as MaterialGroup];
    if (data !== undefined) yield* write(data as never, deck, material);
  }
}

function plasticCards(plastic: Plasticity, deck: DeckDraft, { name }: Material): string[] {
  if (!deck.yields) return [];
  if (plastic.kind === "johnsonCook") {
    throw inexpressible(`the Johnson-Cook law of ${quote(name)}`, "Give its hardening as a table");
  }
  const table = plastic.kind === "table"
    ? plastic.table
    : [[plastic.yield, 0], [plastic.yield + FAR_STRAIN * plastic.hardening, FAR_STRAIN]];
  if (table.length > CALCULIX_HARDENING_ROWS) {
    deck.options.warn(
      `CalculiX puts ${CALCULIX_HARDENING_ROWS} evenly spaced rows in place of the hardening table of ${
        quote(name)
      }. ` +
        `For the same answer there, give no more than that.`,
    );
  }
  const isotropic = table.map((row) => dataLine(...row));
  if (!plastic.kinematic) return ["*PLASTIC", ...isotropic];
  if (deck.structuralSteps.some(({ kinematics }) => kinematics === "small")) deck.warnOnce(WRONG_KINEMATIC_HARDENING);
  const [[stress]] = table;
  const kinematic = [dataLine(stress, 0), dataLine(stress + FAR_STRAIN * plastic.kinematic, FAR_STRAIN)];
  if (table.every(([other]) => other === stress)) return ["*PLASTIC, HARDENING=KINEMATIC", ...kinematic];
  deck.warnOnce("The deck has combined hardening as CalculiX reads it. Abaqus takes the same cards for another law.");
  return ["*PLASTIC, HARDENING=COMBINED", ...kinematic, "*CYCLIC HARDENING", ...isotropic];
}

function rubberCards(
  { kind, C10, C20, C30, C01, terms, bulkModulus }: Rubber,
  deck: DeckDraft,
  name: string,
): string[] {
  const [law, constants, order] = ({
    neoHooke: ["NEO HOOKE", [C10], 1],
    mooneyRivlin: ["MOONEY-RIVLIN", [C10, C01], 1],
    yeoh: ["YEOH", [C10, C20, C30], 3],
    ogden: [`OGDEN, N=${terms.length}`, terms.flatMap(({ mu, alpha }) => [mu, alpha]), terms.length],
  } satisfies Record<Rubber["kind"], [string, number[], number]>)[kind];
  if (order > CALCULIX_RUBBER_TERMS) {
    deck.options.warn(
      `CalculiX takes ${CALCULIX_RUBBER_TERMS} of Ogden's terms, so only Abaqus can read ${quote(name)}.`,
    );
  }
  if (2 / bulkModulus < CALCULIX_LEAST_COMPRESSIBILITY) {
    deck.options.warn(
      `CalculiX takes a D1 under ${CALCULIX_LEAST_COMPRESSIBILITY} for none, and gives ${quote(name)} a Poisson's ` +
        `ratio of 0.475. For it, use a larger unit of stress.`,
    );
  }
  const values = [...constants, 2 / bulkModulus, ...new Array<number>(order - 1).fill(NO_VOLUME_TERM)];
  return [`*HYPERELASTIC, ${law}`, ...constantLines(values)];
}
