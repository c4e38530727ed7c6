// Nonlinear decks of the cube in a tensile test, with what a closed form gives for them.
import { readText } from "../../../../engine/mod.ts";
import { type Bench, CUBE_MESH, step } from "../importing.ts";

export const ELASTIC = "*ELASTIC\n1000., 0.3\n";
/** It yields at a strain of 0.002, and its stress then rises by 200 times the strain. */
export const STEEL = `${ELASTIC}*PLASTIC\n2., 0.\n2502., 10.\n`;
export const KINEMATIC = STEEL.replace("PLASTIC", "PLASTIC, HARDENING=KINEMATIC");
const PEAK = "*AMPLITUDE, NAME=Peak\n0., 0., 0.5, 1., 1., 0.5\n";
const WARM = "*EXPANSION\n1e-5\n*CONDUCTIVITY\n3.\n";

export function cube(material: string, rest = ""): string {
  return `${CUBE_MESH}*MATERIAL, NAME=Stuff\n${material}*SOLID SECTION, ELSET=Body, MATERIAL=Stuff\n${rest}` +
    "*BOUNDARY\nBase, 3, 3\n1, 1, 2\n2, 2, 2\n";
}

export function moved(rise: number, options = ""): string {
  return `*BOUNDARY${options}\nTop, 3, 3, ${rise}\n`;
}

export function pulled(force: number, options = ""): string {
  return `*CLOAD${options}\nTop, 3, ${force / 4}\n`;
}

export function small(cards: string, parameters = ""): string {
  return step(cards, "*STATIC\n0.1, 1., , 0.1", parameters);
}

export function finite(cards: string): string {
  return small(cards, ", NLGEOM");
}

function heated(reference: number, steps: string): string {
  return cube(STEEL + WARM, `${PEAK}*INITIAL CONDITIONS, TYPE=TEMPERATURE\nNall, ${reference}\n`) + moved(0) + steps;
}

function conducted(temperature: number): string {
  return step(`*BOUNDARY\nNall, 11, 11, ${temperature}\n`, "*HEAT TRANSFER, STEADY STATE\n1., 1.");
}

/** A stretch of 1.6 in which the cube keeps its width. */
function confined(law: string, slope: number): NonlinearDeck {
  const force = slope + 2 / 0.05 * 0.6;
  return { deck: cube(`*HYPERELASTIC${law}\n`, "*BOUNDARY\nNall, 1, 2\n") + small(moved(0.6)), forces: [NaN, force] };
}

/** The slopes of Ī₁ and Ī₂ by that stretch, and Ī₁ − 3. */
const FIRST = 4 / 3 * (1.6 ** (1 / 3) - 1.6 ** (-5 / 3));
const SECOND = 4 / 3 * (1.6 ** (-1 / 3) - 1.6 ** (-7 / 3));
const EXCESS = 1.6 ** (4 / 3) + 2 * 1.6 ** (-2 / 3) - 3;

function ogden(mu: number, alpha: number): number {
  return 4 * mu / (3 * alpha * 1.6) * (1.6 ** (2 * alpha / 3) - 1.6 ** (-alpha / 3));
}

export interface NonlinearDeck {
  readonly deck: string;
  /** The force in the cube at the middle and at the end of each static step. NaN stands for any. */
  readonly forces: number[];
  /** How far its finite strain lets it be from the forces, and from CalculiX, as a share of the largest. */
  readonly tolerance?: number;
  /** What the export says in refusing it. */
  readonly unwritten?: RegExp;
}

export const NONLINEAR_DECKS: Record<string, NonlinearDeck> = {
  "isotropic hardening, reversed": {
    deck: cube(STEEL) + small(moved(0.012)) + small(moved(-0.012)),
    forces: [2.8, 4, -4.8, -7.2],
  },
  "kinematic hardening, reversed": {
    deck: cube(KINEMATIC) + finite(moved(0.012)) + small(moved(-0.012)),
    forces: [2.8, 4, -1.6, -4],
    tolerance: 0.03,
  },
  "combined hardening, reversed": {
    deck: cube(`${ELASTIC}*PLASTIC, HARDENING=COMBINED\n7., 0.\n1257., 10.\n*CYCLIC HARDENING\n2., 0.\n1252., 10.\n`) +
      finite(moved(0.012)) + small(moved(-0.012)),
    forces: [2.8, 4, -3.2, -5.6],
    tolerance: 0.03,
  },
  "a load that ramps away, and comes back by an amplitude": {
    deck: cube(STEEL, PEAK) + small(pulled(3)) + small("*CLOAD, OP=NEW\n") + small(pulled(4, ", AMPLITUDE=Peak")),
    forces: [1.5, 3, 1.5, 0, 4, 2],
  },
  "an amplitude that replaces a load at once, twice, and then stands still": {
    deck: cube(STEEL, PEAK) + small(pulled(3)) + small(pulled(4, ", AMPLITUDE=Peak")).repeat(2) + small("") +
      small(pulled(1)),
    forces: [1.5, 3, 4, 2, 4, 2, 2, 2, 1.5, 1],
  },
  "a pressure in total time": {
    deck: cube(STEEL, "*AMPLITUDE, NAME=Total, TIME=TOTAL TIME\n0., 0., 2., 1.\n") +
      small("*DLOAD, AMPLITUDE=Total\n1, P2, 4.\n") + small(""),
    forces: [-1, -2, -3, -4],
  },
  "loads that act at once": {
    deck: cube(STEEL) + small(pulled(1)) + small(pulled(3), ", AMPLITUDE=STEP"),
    forces: [0.5, 1, 3, 3],
  },
  "a displacement by an amplitude, and then on a ramp": {
    deck: cube(STEEL, PEAK) + small(moved(0.012, ", AMPLITUDE=Peak")) + small(moved(0.012)),
    forces: [4, -2, 1, 4],
  },
  "a temperature that rises, and is taken away": {
    deck: heated(20, small("*TEMPERATURE\nNall, 1220.\n") + small("*TEMPERATURE, OP=NEW\n")),
    forces: [-2.8, -4, 2, 4.8],
  },
  "a temperature by an amplitude, after another": {
    deck: heated(20, small("*TEMPERATURE\nNall, 120.\n") + small("*TEMPERATURE, AMPLITUDE=Peak\nNall, 1220.\n")),
    forces: [-0.5, -1, -4, 2.1],
    unwritten: /an amplitude on the temperature/,
  },
  "heat steps between the static ones": {
    deck: heated(20, conducted(1220) + small("") + conducted(20) + small("")),
    forces: [NaN, -4, NaN, 4.8],
  },
  "neo-Hooke": confined(", NEO HOOKE\n3., 0.05", 3 * FIRST),
  "Mooney-Rivlin": confined(", MOONEY-RIVLIN\n3., 0.7, 0.05", 3 * FIRST + 0.7 * SECOND),
  "a polynomial": confined(", POLYNOMIAL\n3., 0.7, 0.05", 3 * FIRST + 0.7 * SECOND),
  "Yeoh": confined(", YEOH\n3., -0.4, 0.2, 0.05, 1e30, 1e30", (3 - 0.8 * EXCESS + 0.6 * EXCESS ** 2) * FIRST),
  "a reduced polynomial": confined(", REDUCED POLYNOMIAL, N=2\n3., 0.4, 0.05, 1e30", (3 + 0.8 * EXCESS) * FIRST),
  "a polynomial with zeros": confined(", POLYNOMIAL, N=2\n3., 0., 0.4, 0., 0., 0.05, 1e30", (3 + 0.8 * EXCESS) * FIRST),
  "Ogden": confined(
    ", OGDEN, N=3\n4., 1.3, 0.2, 5., 0.5, -2., 0.05, 1e30\n1e30",
    ogden(4, 1.3) + ogden(0.2, 5) + ogden(0.5, -2),
  ),
  "no compressibility": confined(", NEO HOOKE\n1., 0.", FIRST),
};

/** As `forces`. */
export async function forcesIn(bench: Bench): Promise<number[]> {
  const forces: number[] = [];
  for (const { name } of bench.engine.model.steps.values().filter(({ kind }) => kind === "nonlinear")) {
    for (const time of [0.5, 1]) {
      forces.push(-(await bench.run("solve.reactions", { on: "Base", step: name, time })).force[2]);
    }
  }
  return forces;
}

/** The deck that the export writes of another. */
export async function rewritten(bench: Bench, params: object = {}): Promise<string> {
  await bench.run("model.export", { path: "out.inp", fields: false, ...params });
  return await readText(bench.files, "out.inp");
}
