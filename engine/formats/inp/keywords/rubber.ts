// *HYPERELASTIC. A deck's energy of the volume is the sum of (J − 1)²ⁱ / Dᵢ, of which we have the first term.
import { InputError } from "../../../base/errors.ts";
import { pow } from "../../../base/math.ts";
import { formatNumber } from "../../../base/text.ts";
import { CALCULIX_LEAST_COMPRESSIBILITY, NO_VOLUME_TERM } from "../../calculix_limits.ts";
import { at, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { constantsOf } from "./tables.ts";

const MAX_ORDER = 6;
/** CalculiX's D1 for a deck that gives none, times the shear modulus. It makes Poisson's ratio 0.475. */
const DEFAULT_COMPRESSIBILITY = 0.1;
/** The further terms of the volume are left out if they add under 1% to the pressure at a change of volume of 1%. */
const SMALL_SHARE = 0.01;
/** They need no warning if they add under this share when the volume doubles. */
const NO_SHARE = 1e-9;

interface Form {
  /** Its count of Dᵢ, where N does not give it. */
  readonly order?: number;
  /** The names of the constants before the Dᵢ. */
  names(order: number): string[];
}

const FORMS: Readonly<Record<string, Form>> = {
  "NEO HOOKE": { order: 1, names: reducedNames },
  "MOONEY-RIVLIN": { order: 1, names: polynomialNames },
  "YEOH": { order: 3, names: reducedNames },
  "OGDEN": { names: (order) => upTo(order).flatMap((i) => [`mu${i}`, `alpha${i}`]) },
  "POLYNOMIAL": { names: polynomialNames },
  "REDUCED POLYNOMIAL": { names: reducedNames },
};

export const RUBBER_KEYWORDS: KeywordRow[] = [
  {
    name: "HYPERELASTIC",
    level: "MATERIAL",
    parameters: `${Object.keys(FORMS).join(", ")}, N`,
    read: { property: { serves: ["structure"], replaces: "ELASTIC", read: readRubber } },
    firstFraction: 0,
  },
];

function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, k) => k + 1);
}

function reducedNames(order: number): string[] {
  return upTo(order).map((i) => `C${i}0`);
}

/** C10, C01, C20, C11, C02 and so on. */
function polynomialNames(order: number): string[] {
  return upTo(order).flatMap((degree) => upTo(degree + 1).map((k) => `C${degree + 1 - k}${k - 1}`));
}

function readRubber(card: Card, deck: Deck, material: Card): object {
  return at(card, () => {
    const other = material.option("ELASTIC") ?? material.option("PLASTIC");
    if (other) throw new InputError(`A material with *HYPERELASTIC cannot have ${other.label} too. Keep one.`);
    const [form = "POLYNOMIAL", second] = Object.keys(FORMS).filter((name) => card.has(name));
    if (second) throw new InputError(`*HYPERELASTIC has both ${form} and ${second}. Keep one.`);
    const order = orderOf(card, form);
    const names = FORMS[form].names(order);
    const values = constantsOf(card, [names[0], ...new Array<number>(names.length + order - 1).fill(0)]);
    const constants = Object.fromEntries(names.map((name, field) => [name, values[field]]));
    const [law, shearModulus] = form === "OGDEN" ? ogdenLaw(constants, order) : polynomialLaw(constants);
    const bulkModulus = bulkModulusOf(card, deck, values.slice(names.length), shearModulus);
    return { rubber: { ...law, ...bulkModulus !== undefined && { bulkModulus } } };
  });
}

function orderOf(card: Card, form: string): number {
  const { order } = FORMS[form];
  const given = card.real("N", order ?? 1);
  if (given === order || (order === undefined && upTo(MAX_ORDER).includes(given))) return given;
  throw new InputError(order ? `${form} takes no N. Remove it.` : `N must be from 1 to ${MAX_ORDER}. Correct it.`);
}

/** The parameter of material.define for a law, and its shear modulus. */
type Law = [law: object, shearModulus: number];

function ogdenLaw(constants: Record<string, number>, order: number): Law {
  const terms = upTo(order).map((i) => ({ mu: constants[`mu${i}`], alpha: constants[`alpha${i}`] }));
  const ogden = terms.filter(({ mu }, k) => mu !== 0 || k === 0);
  return [{ ogden }, terms.reduce((sum, { mu }) => sum + mu, 0)];
}

function polynomialLaw(constants: Record<string, number>): Law {
  const { C10, C01 = 0, C20 = 0, C30 = 0 } = constants;
  const law = C01 !== 0 ? { C10, C01 } : C20 !== 0 || C30 !== 0 ? { C10, C20, C30 } : { C10 };
  const surplus = Object.keys(constants).filter((name) => constants[name] !== 0 && !(name in law));
  if (surplus.length > 0) {
    throw new InputError(
      `This polynomial is not supported, for its ${surplus.join(", ")}. It may have C10 and C01, as Mooney-Rivlin's ` +
        `has, or C10, C20 and C30, as Yeoh's. Fit one of those, or OGDEN.`,
    );
  }
  return [{ ["C01" in law ? "mooneyRivlin" : "C20" in law ? "yeoh" : "neoHooke"]: law }, 2 * (C10 + C01)];
}

/** It is undefined for a rubber that keeps its volume, for which the default of material.define stands. */
function bulkModulusOf(
  card: Card,
  deck: Deck,
  [given, ...further]: number[],
  shearModulus: number,
): number | undefined {
  if (given < 0) {
    throw new InputError("D1 is 2 over the bulk modulus, and cannot be negative. Check the line's fields.");
  }
  // material.define refuses such constants.
  if (!(shearModulus > 0)) return undefined;
  const isDefault = given === 0 && !deck.isAbaqus;
  const first = isDefault ? DEFAULT_COMPRESSIBILITY / shearModulus : given;
  if (isDefault) {
    deck.warnOfDialect(card, "A D1 of 0 makes the bulk modulus only 20 times the shear modulus", "keeps the volume");
  } else if (given < CALCULIX_LEAST_COMPRESSIBILITY) {
    const what = `a D1 under ${CALCULIX_LEAST_COMPRESSIBILITY}`;
    deck.warnOfPassedOver(card, what, "use a larger unit of stress");
  }
  further.forEach((value, k) => checkVolumeTerm(card, deck, k + 2, value, first));
  return first > 0 ? 2 / first : undefined;
}

function checkVolumeTerm(card: Card, deck: Deck, order: number, value: number, first: number): void {
  if (value === 0) {
    const message = `A D2 or a D3 of 0 adds no energy here, as in Abaqus, but CalculiX puts a value of its own in ` +
      `its place. For both, give ${NO_VOLUME_TERM}.`;
    return deck.warnOfCalculix(card, message);
  }
  const shareAt = (change: number): number => order * pow(change, 2 * order - 2) * Math.abs(first / value);
  if (shareAt(1) < NO_SHARE) return;
  const effect = `at a change of volume of 1% it adds ${formatNumber(100 * shareAt(SMALL_SHARE))}% to the pressure`;
  if (shareAt(SMALL_SHARE) > SMALL_SHARE) {
    throw new InputError(`D${order} is not supported, and ${effect}. Give ${NO_VOLUME_TERM} to leave it out.`);
  }
  deck.report.warn(card.place, `D${order} is left out; ${effect}. Check that the volume changes little.`);
}
