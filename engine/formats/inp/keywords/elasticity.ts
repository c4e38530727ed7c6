// Every type of *ELASTIC.
import { complianceOf, type EngineeringConstants, inverseOf } from "../../../materials/anisotropy.ts";
import { lameOf } from "../../../materials/elasticity.ts";
import { ANISO_PLACES, ENGINEERING_CONSTANTS, ORTHO_PLACES } from "../../deck_tensors.ts";
import type { Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import { constantsOf, type DeckProperty, propertiesOf, valuesOf } from "./tables.ts";

/** As material.define takes it. */
export type DeckElasticity = { E: DeckProperty; nu: DeckProperty } | EngineeringConstants | { matrix: number[][] };

/** How a deck's manual numbers our six components. */
const INDICES = ["11", "22", "33", "12", "23", "13"];

export function readElastic(card: Card, deck: Deck): { elastic: DeckElasticity } {
  const type = card.word("TYPE");
  if (type.startsWith("ORTHO")) return { elastic: readMatrix(card, ORTHO_PLACES) };
  if (type.startsWith("ANISO")) return { elastic: readMatrix(card, ANISO_PLACES) };
  if (type === "LAMINA") return { elastic: readLamina(card, deck) };
  if (type !== "ENGINEERINGCONSTANTS") return { elastic: readIsotropic(card, deck) };
  const values = constantsOf(card, ENGINEERING_CONSTANTS);
  const constants = Object.fromEntries(ENGINEERING_CONSTANTS.map((name, field) => [name, values[field]]));
  return { elastic: constants as Record<keyof EngineeringConstants, number> };
}

/** Under plane stress, E3, nu13 and nu23 change only the thickness, so any values serve that keep the material stable. */
function readLamina(card: Card, deck: Deck): EngineeringConstants {
  const [E1, E2, nu12, G12, G13, G23] = constantsOf(card, ["E1", "E2", "nu12", "G12", 0, 0]);
  if ((!G13 || !G23) && deck.mesh.kinds.some(({ type }) => type?.family.isWall && type.family.hasRotations)) {
    deck.report.warn(card.place, "G13 or G23 is missing, and a shell takes G12 for it. Give them fifth and sixth.");
  }
  return { E1, E2, E3: E2, nu12, nu13: 0, nu23: 0, G12, G13: G13 || G12, G23: G23 || G12 };
}

/** A deck's D1212 is the shear modulus, as our entry for engineering shear is. */
function readMatrix(card: Card, places: typeof ANISO_PLACES): DeckElasticity {
  const fields = places.map(([row, column]) => row === column ? `D${INDICES[row].repeat(2)}` : 0);
  const values = constantsOf(card, fields);
  const matrix = INDICES.map(() => INDICES.map(() => 0));
  places.forEach(([row, column], field) => matrix[row][column] = matrix[column][row] = values[field]);
  return { matrix };
}

function readIsotropic(card: Card, deck: Deck): DeckElasticity {
  const [E, nu] = propertiesOf(card, ["Young's modulus", 0]);
  const bare = [...card.rows()].find((row) => row.length > 0 && row.isBlank(1));
  if (bare) {
    deck.report.warn(bare.place, "Poisson's ratio is missing, and is taken as 0. Give it after Young's modulus.");
  }
  if (!isByTemperature({ E, nu }) || hasTemperatures(deck)) return { E, nu };
  deck.report.warn(
    card.place,
    "The deck gives no temperature, so only the first line of this table counts, as in CalculiX. For another, add " +
      "*INITIAL CONDITIONS, TYPE=TEMPERATURE.",
  );
  return { E: valuesOf(E)[0], nu: valuesOf(nu)[0] };
}

/** Abaqus starts every node at 0 unless it is told otherwise. */
function hasTemperatures({ isAbaqus, subjects, root }: Deck): boolean {
  return isAbaqus || subjects.has("heated structure") || root.cards.some(givesInitialTemperatures);
}

export function givesInitialTemperatures(card: Card): boolean {
  return card.is("INITIAL CONDITIONS") && card.word("TYPE") === "TEMPERATURE";
}

export function isByTemperature(elastic: DeckElasticity | undefined): boolean {
  return elastic !== undefined && "E" in elastic && !constantModuli(elastic);
}

/** The two constants, if they depend on neither the direction nor the temperature. */
export function constantModuli(elastic: DeckElasticity | undefined): { E: number; nu: number } | undefined {
  if (!elastic || !("E" in elastic)) return undefined;
  const { E, nu } = elastic;
  return typeof E === "number" && typeof nu === "number" ? { E, nu } : undefined;
}

/** The density times the square of the speed of the fastest wave, or a bound on that. */
export function waveModulusOf(elastic: DeckElasticity): number {
  if ("E" in elastic) {
    const [E, nu] = [elastic.E, elastic.nu].map((property) => valuesOf(property).reduce((a, b) => Math.max(a, b)));
    const { lambda, mu } = lameOf({ E, nu });
    return lambda + 2 * mu;
  }
  const moduli = "matrix" in elastic ? elastic.matrix.flat() : inverseOf(complianceOf(elastic));
  return INDICES.reduce((trace, _, c) => trace + moduli[7 * c], 0);
}
