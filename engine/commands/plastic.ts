import { InputError } from "../base/errors.ts";
import { formatNumber } from "../base/text.ts";
import type { AdiabaticSoftening, JohnsonCook, Plasticity } from "../materials/plasticity.ts";
import { list, mapped, nonNegative, object, optional, type Param, positive, real, tuple } from "../script/params.ts";

const MAX_TABLE_ROWS = 100_000;
const DEFAULT_HEAT_FRACTION = 0.9;

const table: Param<[number, number][]> = mapped(
  list(tuple("[true stress, plastic strain]", positive("stress"), nonNegative()), 1, MAX_TABLE_ROWS),
  (rows) => {
    if (rows[0][1] !== 0) {
      throw new InputError(
        `The first row's plastic strain is ${formatNumber(rows[0][1])}. Start with [yield stress, 0], and leave ` +
          `the elastic part out of the strains.`,
      );
    }
    const late = rows.findIndex(([, strain], row) => row > 0 && strain <= rows[row - 1][1]);
    if (late < 0) return rows;
    throw new InputError(`The plastic strain of row ${late + 1} is not above that of row ${late}. Sort the rows.`);
  },
);

function softeningOf(given: Partial<AdiabaticSoftening>): AdiabaticSoftening | undefined {
  if (Object.keys(given).length === 0) return undefined;
  const missing = ["m", "meltingTemperature", "roomTemperature", "specificHeat"].filter((key) => !(key in given));
  if (missing.length > 0) {
    throw new InputError(`Thermal softening also needs ${missing.join(", ")}. Give all its constants, or none.`);
  }
  const softening = { heatFraction: DEFAULT_HEAT_FRACTION, ...given } as AdiabaticSoftening;
  if (softening.heatFraction > 1) throw new InputError("heatFraction is a share of the plastic work: give 0 to 1.");
  if (softening.meltingTemperature > softening.roomTemperature) return softening;
  throw new InputError("meltingTemperature is not above roomTemperature. Give both on one scale.");
}

const johnsonCook: Param<JohnsonCook> = mapped(
  object({
    A: positive("stress"),
    B: nonNegative("stress"),
    n: positive(),
    C: optional(nonNegative(), "The sensitivity to the plastic strain rate; by default 0."),
    referenceRate: optional(positive("rate"), "The rate below which C has no effect; by default 1 per second."),
    m: optional(positive(), "The exponent of thermal softening, which needs the next three."),
    meltingTemperature: optional(real("temperature")),
    roomTemperature: optional(real("temperature"), "Where softening starts, and where each step does."),
    specificHeat: optional(positive("specific heat")),
    heatFraction: optional(nonNegative(), `The share of plastic work that heats; by default ${DEFAULT_HEAT_FRACTION}.`),
  }),
  ({ A, B, n, C = 0, referenceRate = 1, ...thermal }) => (
    { kind: "johnsonCook", A, B, n, C, referenceRate, softening: softeningOf(thermal) }
  ),
);

/** The `plastic` parameter of material.define. */
export const plastic: Param<Plasticity> = mapped(
  object({
    yield: optional(positive("stress"), "The initial yield stress."),
    hardening: optional(nonNegative("stress"), "The slope of the yield stress against plastic strain; by default 0."),
    table: optional(table, "The yield stress against plastic strain; constant beyond the last row."),
    johnsonCook: optional(johnsonCook, "The flow stress (A + B εⁿ)(1 + C ln(rate / referenceRate))(1 − T*ᵐ)."),
    kinematic: optional(
      nonNegative("stress"),
      "The slope of linear kinematic hardening, which adds to the law's own; by default 0.",
    ),
  }),
  ({ yield: stress, hardening, table, johnsonCook, kinematic }): Plasticity => {
    const laws = [stress, table, johnsonCook].filter((law) => law !== undefined);
    if (laws.length !== 1 || (hardening !== undefined && stress === undefined)) {
      throw new InputError("Give one law: {yield, hardening?}, {table} or {johnsonCook}.");
    }
    const moving = kinematic ? { kinematic } : {};
    if (stress !== undefined) return { kind: "linear", yield: stress, hardening: hardening ?? 0, ...moving };
    return table ? { kind: "table", table, ...moving } : { ...johnsonCook!, ...moving };
  },
);
