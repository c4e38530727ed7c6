/** Powers of mass, length, time, temperature and angle. */
export type Powers = [number, number, number, number, number];

/** What a parameter may measure, with its powers and a unit to show as an example. */
export const DIMENSIONS = {
  "number": [[0, 0, 0, 0, 0], ""],
  "angle": [[0, 0, 0, 0, 1], "deg"],
  "length": [[0, 1, 0, 0, 0], "mm"],
  "area": [[0, 2, 0, 0, 0], "mm^2"],
  "section modulus": [[0, 3, 0, 0, 0], "mm^3"],
  "second moment of area": [[0, 4, 0, 0, 0], "mm^4"],
  "time": [[0, 0, 1, 0, 0], "ms"],
  "rate": [[0, 0, -1, 0, 0], "Hz"],
  "angular velocity": [[0, 0, -1, 0, 1], "rpm"],
  "velocity": [[0, 1, -1, 0, 0], "m/s"],
  "acceleration": [[0, 1, -2, 0, 0], "m/s^2"],
  "mass": [[1, 0, 0, 0, 0], "kg"],
  "moment of inertia": [[1, 2, 0, 0, 0], "kg m^2"],
  "density": [[1, -3, 0, 0, 0], "kg/m^3"],
  "force": [[1, 1, -2, 0, 0], "kN"],
  "moment": [[1, 2, -2, 0, 0], "N m"],
  "force per length": [[1, 0, -2, 0, 0], "N/m"],
  "stress": [[1, -1, -2, 0, 0], "MPa"],
  "force per volume": [[1, -2, -2, 0, 0], "N/m^3"],
  "damping": [[1, 0, -1, 0, 0], "N s/m"],
  "rotary damping": [[1, 2, -1, 0, 0], "N m s"],
  "temperature gradient": [[0, -1, 0, 1, 0], "K/mm"],
  "temperature": [[0, 0, 0, 1, 0], "K"],
  "specific heat": [[0, 2, -2, -1, 0], "J/(kg K)"],
  "power": [[1, 2, -3, 0, 0], "W"],
  "heat flux": [[1, 0, -3, 0, 0], "W/m^2"],
  "power per volume": [[1, -1, -3, 0, 0], "W/m^3"],
  "conductivity": [[1, 1, -3, -1, 0], "W/(m K)"],
  "film coefficient": [[1, 0, -3, -1, 0], "W/(m^2 K)"],
  "expansion": [[0, 0, 0, -1, 0], "1/K"],
  "radiation constant": [[1, 0, -3, -4, 0], "W/(m^2 K^4)"],
} satisfies Record<string, [Powers, string]>;

/** `any` is for a value whose use is not known yet, such as a parameter's. */
export type Dimension = keyof typeof DIMENSIONS | "any";

type NamedDimension = keyof typeof DIMENSIONS;

/** In m/s², as defined by the third General Conference on Weights and Measures. */
export const STANDARD_GRAVITY = 9.80665;

/** In W/(m² K⁴). It follows from the constants that define the SI. */
export const STEFAN_BOLTZMANN = 5.670374419e-8;

/** The units that we add to those of mathjs. Its own psi is rounded in the eleventh digit. */
export const OWN_UNITS: Readonly<Record<string, { definition: string; prefixes?: "short" }>> = {
  psi: { definition: "1 lbf/inch^2" },
  ksi: { definition: "1000 psi" },
  gn: { definition: `${STANDARD_GRAVITY} m/s^2` },
  rpm: { definition: "1 cycle/minute" },
  Nm: { definition: "1 N m", prefixes: "short" },
  Nmm: { definition: "1 N mm", prefixes: "short" },
  Btu: { definition: "1 BTU" },
  hr: { definition: "1 hour" },
  deltaK: { definition: "1 K" },
  deltaC: { definition: "1 K" },
  deltaF: { definition: "1 degR" },
};

/** Whether a unit that measures a temperature stands for a difference of two, as deltaC does. */
export function isDifference(unit: string): boolean {
  return /delta[KCF]/.test(unit);
}

/** What to do where one dimension is commonly written for another: [written, needed, remedy]. */
const MIX_UPS: [NamedDimension, NamedDimension, string][] = [
  ["mass", "force", `"lb" and "kg" are masses. For their weight, write "lbf" or "kgf".`],
  ["mass", "acceleration", `"g" is the gram. For gravities write "gn", as in "20 gn".`],
  ["force", "mass", `For the mass that weighs so much, write "lb" or "kg".`],
  ["density", "force per volume", `For a weight per volume write "N/m^3" or "lbf/in^3", or use load.gravity.`],
  ["rate", "angular velocity", `"Hz" counts cycles, and a speed counts radians. Write "rpm" or "rad/s".`],
];

/** Whether two dimensions are the same but for angles, which are pure numbers in radians. */
export function agree(a: Powers, b: Powers): boolean {
  return a.every((power, i) => i === 4 || Math.abs(power - b[i]) < 1e-9);
}

export function dimensionWith(powers: Powers): NamedDimension | undefined {
  const alike = (Object.keys(DIMENSIONS) as NamedDimension[]).filter((name) => agree(DIMENSIONS[name][0], powers));
  return alike.find((name) => DIMENSIONS[name][0][4] === powers[4]) ?? alike[0];
}

/** Names a dimension, as in "a force". One that has no name is spelt out, as in "mass^1 length^-2". */
export function describePowers(powers: Powers): string {
  const name = dimensionWith(powers);
  if (name === "number") return "a pure number";
  if (name) return `${/^[aeiou]/.test(name) ? "an" : "a"} ${name}`;
  return ["mass", "length", "time", "temperature"].map((base, i) => `${base}^${Number(powers[i].toPrecision(3))}`)
    .filter((_, i) => powers[i] !== 0).join(" ");
}

export function mixUpRemedy(written: Powers, needed: Powers): string | undefined {
  return MIX_UPS.find(([from, to]) => from === dimensionWith(written) && to === dimensionWith(needed))?.[2];
}

/** A sentence that says what to write in place of a quantity of the wrong dimension. */
export function remedyFor(written: Powers, needed: Powers): string {
  const name = dimensionWith(needed);
  const example = name === undefined ? "Check its units." : `Use a unit such as ${DIMENSIONS[name][1]}.`;
  return mixUpRemedy(written, needed) ?? (name === "number" ? "Leave the unit out." : example);
}

export interface TemperatureScale {
  /** Its unit, as a quantity spells it. */
  readonly name: string;
  readonly label: string;
  /** The size of its degree. */
  readonly kelvins: number;
  /** What it reads at 0 K. */
  readonly absoluteZero: number;
}

export const TEMPERATURE_SCALES = {
  K: { name: "K", label: "K", kelvins: 1, absoluteZero: 0 },
  degC: { name: "degC", label: "°C", kelvins: 1, absoluteZero: -273.15 },
  degF: { name: "degF", label: "°F", kelvins: 5 / 9, absoluteZero: -459.67 },
} satisfies Record<string, TemperatureScale>;

export interface UnitSystem {
  readonly name: string;
  readonly kilograms: number;
  readonly metres: number;
  /** The scale of bare temperatures and of outputs. Its degree is also that of a conductivity or a specific heat. */
  readonly temperature: TemperatureScale;
  /** Labels for outputs. Time is in seconds and angles are in radians in every system. */
  readonly labels: Record<"length" | "mass" | "force" | "stress" | "energy" | "power" | "heatFlux", string>;
}

const POUND_FORCE = 4.4482216152605;
const INCH = 0.0254;

export const UNIT_SYSTEMS = {
  "m-kg-s": {
    name: "m-kg-s",
    kilograms: 1,
    metres: 1,
    temperature: TEMPERATURE_SCALES.K,
    labels: { length: "m", mass: "kg", force: "N", stress: "Pa", energy: "J", power: "W", heatFlux: "W/m²" },
  },
  "mm-t-s": {
    name: "mm-t-s",
    kilograms: 1000,
    metres: 0.001,
    temperature: TEMPERATURE_SCALES.K,
    labels: { length: "mm", mass: "t", force: "N", stress: "MPa", energy: "mJ", power: "mW", heatFlux: "mW/mm²" },
  },
  "in-lbf-s": {
    name: "in-lbf-s",
    kilograms: POUND_FORCE / INCH,
    metres: INCH,
    temperature: TEMPERATURE_SCALES.K,
    labels: {
      length: "in",
      mass: "lbf·s²/in",
      force: "lbf",
      stress: "psi",
      energy: "lbf·in",
      power: "lbf·in/s",
      heatFlux: "lbf/(in·s)",
    },
  },
} satisfies Record<string, UnitSystem>;

/** The system with these names, which `model.units` takes and `solve.summary` gives. */
export function unitSystemNamed(system: string, scale = "K"): UnitSystem {
  const temperature = TEMPERATURE_SCALES[scale as keyof typeof TEMPERATURE_SCALES];
  return { ...UNIT_SYSTEMS[system as keyof typeof UNIT_SYSTEMS], temperature };
}

const QUANTITY = /^\s*([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)\s+((?!(?:and|or)\s)(?:[\p{L}°]|1\/).*)$/u;
/** Data sheets write an expansion as "1.2e-5 /K". */
const PER_DEGREE = /^\s*([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)\s*\/\s*(K|deg[CFR]|°[CF])\s*$/u;

/**
 * Splits a quantity such as "210 GPa" into its number and its unit. It returns undefined for other text, which is a
 * formula, as is a number divided by one of the `parameters`.
 */
export function splitQuantity(text: string, parameters?: ReadonlyMap<string, number>): [number, string] | undefined {
  const perDegree = PER_DEGREE.exec(text);
  if (perDegree && !parameters?.has(perDegree[2])) return [Number(perDegree[1]), `1/${perDegree[2]}`];
  const match = QUANTITY.exec(text);
  return match ? [Number(match[1]), match[2].trim()] : undefined;
}
