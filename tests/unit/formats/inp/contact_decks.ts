// Decks of two bricks, one on the other, with the force that their base carries at the end of each step.
import { type Bench, step } from "../importing.ts";

const AREA = 12;
/** Of both bricks together: how far a pressure of 1 shortens them. */
const COMPLIANCE = 4 / 6000;

function brick(first: number, z: number): string {
  const corners = [0, 2].flatMap((up) => [[0, 0], [4, 0], [4, 3], [0, 3]].map(([x, y]) => `${x}, ${y}, ${z + up}`));
  return corners.map((corner, k) => `${first + k}, ${corner}\n`).join("");
}

/** Each brick is 4 × 3 × 2. The base is held, and the top is held across. */
export function stack(gap = 0): string {
  return `*NODE, NSET=Nall
${brick(1, 0)}${brick(11, 2 + gap)}*ELEMENT, TYPE=C3D8, ELSET=Both
1, 1, 2, 3, 4, 5, 6, 7, 8
2, 11, 12, 13, 14, 15, 16, 17, 18
*NSET, NSET=Base
1, 2, 3, 4
*NSET, NSET=Table
5, 6, 7, 8
*NSET, NSET=Feet
11, 12, 13, 14
*NSET, NSET=Top
15, 16, 17, 18
*SURFACE, NAME=Lower
1, S2
*SURFACE, NAME=Upper
2, S1
*SURFACE, NAME=Points, TYPE=NODE
Feet
*MATERIAL, NAME=Resin
*ELASTIC
6000, 0.
*DENSITY
2e-9
*SOLID SECTION, ELSET=Both, MATERIAL=Resin
*BOUNDARY
Base, 1, 3
Top, 1, 2
`;
}

export const ABAQUS = "*PREPRINT\n";

export function law(kind: string, data = "", friction = ""): string {
  return `*SURFACE INTERACTION, NAME=Law\n*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=${kind}\n${data && `${data}\n`}` +
    (friction && `*FRICTION\n${friction}\n`);
}

export function pair(parameters = "TYPE=SURFACE TO SURFACE", slave = "Upper"): string {
  return `*CONTACT PAIR, INTERACTION=Law, ${parameters}\n${slave}, Lower\n`;
}

export function lowered(by: number, more = ""): string {
  return step(`*BOUNDARY\nTop, 3, 3, ${-by}\n${more}`);
}

/** The force that closes both bricks and a layer between them by a distance. */
function forceOf(closure: number, slope = Infinity): number {
  return AREA * closure / (COMPLIANCE + 1 / slope);
}

/** The step in which a pressure makes an overlap. */
function pressed(pressure: number, overlap: number): string {
  return lowered(pressure * COMPLIANCE + overlap);
}

export interface ContactDeck {
  readonly deck: string;
  /** Upward, on the base. */
  readonly forces: number[];
  /** As a share of the largest force; by default 1e-4, which is what hard contact gives way. */
  readonly tolerance?: number;
  /** How far CalculiX may be from it, if it can run the deck. */
  readonly calculix?: number;
  /** How far CalculiX may be from it on the deck that we write; by default 1e-4. It is false where that is for Abaqus. */
  readonly written?: number | false;
  /** Why no deck can be written of it. */
  readonly unwritten?: RegExp;
}

/** A deck's hard contact gives way by a fiftieth of one brick's compression, which is 1% of both. */
const PENALTY = 0.011;
const GAPS = "*ELEMENT, TYPE=GAPUNI, ELSET=Gaps\n21, 5, 11\n22, 6, 12\n23, 7, 13\n24, 8, 14\n";
const TIE = "*TIE, NAME=Glue\nUpper, Lower\n";
const BOLT = "*NODE\n99, 0, 0, 0\n*PRE-TENSION SECTION, SURFACE=Lower, NODE=99\n";
/** The bricks share the nodes between them. */
export const SHANK = stack().replace("2, 11, 12, 13, 14,", "2, 5, 6, 7, 8,");
const HELD = "*BOUNDARY\nTop, 3, 3\n";

export const CONTACT_DECKS: Record<string, ContactDeck> = {
  "a linear law, closed and opened": {
    deck: stack(0.001) + law("LINEAR", "3000.") + pair() + lowered(0.011) + lowered(-0.002) + lowered(0.006),
    forces: [forceOf(0.01, 3000), 0, forceOf(0.005, 3000)],
    calculix: 1e-4,
  },
  "hard contact": {
    deck: stack() + law("HARD") + pair() + lowered(0.01),
    forces: [forceOf(0.01)],
    calculix: PENALTY,
    written: PENALTY,
  },
  "a slave of nodes": {
    deck: stack() + law("LINEAR", "3000., 1e-5") + pair("TYPE=NODE TO SURFACE, SMALL SLIDING", "Points") +
      lowered(0.01),
    forces: [forceOf(0.01, 3000)],
  },
  "slave nodes that make up no face": {
    deck: `${stack()}*SURFACE, NAME=Left, TYPE=NODE\n11\n13\n*SURFACE, NAME=Right, TYPE=NODE\n12\n14\n` +
      law("LINEAR", "3000., 1e-5") + pair("TYPE=NODE TO SURFACE", "Left") + pair("TYPE=NODE TO SURFACE", "Right") +
      lowered(0.01),
    // Each node has a quarter of three faces.
    forces: [forceOf(0.01, 3000 * (AREA + 8 + 6) / AREA)],
    calculix: 1e-3,
  },
  "a pair that comes late": {
    deck: stack() + law("LINEAR", "3000.") + pair() +
      lowered(0, "*MODEL CHANGE, TYPE=CONTACT PAIR, REMOVE\nUpper, Lower\n") +
      lowered(0.01, "*MODEL CHANGE, TYPE=CONTACT PAIR, ADD\nUpper, Lower\n"),
    forces: [0, forceOf(0.01, 3000)],
    calculix: 1e-4,
  },
  "a table": {
    deck: stack() + law("TABULAR", "0, 0\n2, 0.002\n12, 0.004") + pair() + pressed(1, 0.001) + pressed(7, 0.003),
    forces: [AREA, 7 * AREA],
    calculix: 1e-4,
  },
  "CalculiX's exponential law": {
    deck: stack() + law("EXPONENTIAL", "0.002, 0.5") + pair("TYPE=NODE TO SURFACE") + pressed(5, 0.001),
    forces: [5 * AREA],
    tolerance: 0.00125,
    calculix: 0.002,
    written: 0.002,
  },
  "Abaqus's exponential law": {
    deck: ABAQUS + stack() + law("EXPONENTIAL", "0.002, 0.5") + pair() + pressed(Math.E + 1, 0.002),
    forces: [(Math.E + 1) * AREA],
    written: 0.002,
  },
  "a gap that is adjusted away": {
    deck: stack(0.004) + law("LINEAR", "3000.") + pair("TYPE=SURFACE TO SURFACE, ADJUST=0.005") + lowered(0.01),
    forces: [forceOf(0.01, 3000)],
    calculix: 0.001,
    written: 0.001,
  },
  "a clearance in place of the mesh's": {
    deck: stack(0.004) + "*CLEARANCE, SLAVE=Upper, MASTER=Lower, VALUE=-0.003\n" + law("LINEAR", "3000.") + pair() +
      lowered(0.002),
    forces: [forceOf(0.005, 3000)],
    calculix: 1e-4,
  },
  "a pair that is taken away and brought back": {
    deck: stack() + law("LINEAR", "3000.") + pair() + lowered(0.01) +
      lowered(0.01, "*MODEL CHANGE, TYPE=CONTACT PAIR, REMOVE\nUpper, Lower\n") +
      lowered(0.005, "*MODEL CHANGE, TYPE=CONTACT PAIR, ADD\nUpper, Lower\n"),
    forces: [forceOf(0.01, 3000), 0, forceOf(0.005, 3000)],
    calculix: 1e-4,
  },
  "a law that changes": {
    deck: stack() + law("LINEAR", "3000.") + pair() + lowered(0.01) +
      lowered(
        0.01,
        "*CHANGE SURFACE BEHAVIOR, INTERACTION=Law\n*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR\n500.\n",
      ),
    forces: [forceOf(0.01, 3000), forceOf(0.01, 500)],
    unwritten: /two contacts between the same faces/,
    calculix: 1e-4,
  },
  "a law that changes, with a clearance": {
    deck: stack(0.004) + "*CLEARANCE, SLAVE=Upper, MASTER=Lower, VALUE=-0.003\n" + law("LINEAR", "3000.") + pair() +
      lowered(0.002) +
      lowered(
        0.002,
        "*CHANGE SURFACE BEHAVIOR, INTERACTION=Law\n*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR\n500.\n",
      ),
    forces: [forceOf(0.005, 3000), forceOf(0.005, 500)],
    unwritten: /two contacts between the same faces/,
    calculix: 1e-4,
  },
  "a table on slave nodes that make up no face": {
    deck: `${stack()}*SURFACE, NAME=Left, TYPE=NODE\n11\n13\n*SURFACE, NAME=Right, TYPE=NODE\n12\n14\n` +
      law("TABULAR", "0, 0\n1.2, 0.002\n7.2, 0.004") + pair("TYPE=NODE TO SURFACE", "Left") +
      pair("TYPE=NODE TO SURFACE", "Right") + pressed(4.2 * 26 / AREA, 0.003),
    forces: [4.2 * 26],
    unwritten: /a gap with a table/,
    calculix: 1e-3,
  },
  "general contact": {
    deck: ABAQUS + stack(0.001) + "*CONTACT\n*CONTACT INCLUSIONS, ALL EXTERIOR\n" + lowered(0.011),
    forces: [forceOf(0.01)],
    written: false,
  },
  "gaps": {
    deck: `${stack()}${GAPS}*GAP, ELSET=Gaps\n0.002, 0., 0., 1., , 9000., 1e-6\n${lowered(0.012)}${lowered(0.001)}`,
    forces: [forceOf(0.01, 3000), 0],
  },
  "hard gaps": {
    deck: `${ABAQUS}${stack(0.5)}${GAPS}*GAP, ELSET=Gaps\n0.002\n${lowered(0.012)}`,
    forces: [forceOf(0.01)],
    written: 0.002,
  },
  "a tie": { deck: stack() + TIE + lowered(-0.01), forces: [forceOf(-0.01)], calculix: 1e-5 },
  "a tie of nodes across a gap": {
    deck: `${stack(0.6)}*TIE, NAME=Glue, POSITION TOLERANCE=0.7, ADJUST=NO\nPoints, Lower\n${lowered(-0.01)}`,
    forces: [forceOf(-0.01)],
    calculix: 1e-5,
  },
  "tied contact": {
    deck: stack() + law("TIED", "1e9", "1., 1e9") + pair() + lowered(-0.01),
    forces: [forceOf(-0.01)],
    calculix: 1e-4,
  },
  "a bolt that is tightened and then held": {
    deck: `${SHANK}${BOLT}0, 0, 1\n${HELD}${step("*CLOAD\n99, 1, 90.\n")}` +
      lowered(-0.002, "*BOUNDARY, FIXED\n99, 1, 1\n"),
    forces: [-90, forceOf(-0.002) - 90],
    calculix: 1e-5,
  },
  "a bolt that is shortened and then let go": {
    deck: `${SHANK}${BOLT}0, 0, 1\n${step(`${HELD}99, 1, 1, 0.004\n`)}${
      step("*BOUNDARY, OP=NEW\nBase, 1, 3\nTop, 1, 3\n")
    }`,
    forces: [forceOf(-0.004), 0],
    calculix: 1e-5,
  },
  "a bolt whose normal points inward": {
    deck: `${SHANK}${BOLT}0, 0, -1\n${HELD}${step("*CLOAD\n99, 1, 90.\n")}`,
    forces: [90],
    calculix: 1e-5,
  },
  "a bolt beside a contact": {
    deck: `${SHANK}${BOLT}0, 0, 1\n*NODE, NSET=Stop\n50, 0, 0, 5\n*ELEMENT, TYPE=GAPUNI, ELSET=Far\n50, 15, 50\n` +
      `*GAP, ELSET=Far\n1., 0, 0, 1, , 100., 1e-9\n${HELD}Stop, 1, 3\n${step("*CLOAD\n99, 1, 90.\n")}` +
      lowered(-0.002, "*BOUNDARY, FIXED\n99, 1, 1\n"),
    forces: [-90, forceOf(-0.002) - 90],
    calculix: 1e-5,
  },
  "PrePoMax's habits": {
    deck:
      `${stack()}*Surface interaction, Name=Surface_Interaction-1\n*Surface behavior, Pressure-overclosure=Linear\n` +
      "3E+003, 2.86\n*Friction\n0.1, 300\n*Gap conductance\n3\n" +
      "*Contact pair, Interaction=Surface_Interaction-1, Type=Surface to surface, Adjust=0\nUpper, Lower\n" +
      step(
        "*Controls, Reset\n*Output, Frequency=1\n*Boundary, op=New\n*Boundary\nBase, 1, 6, 0\nTop, 1, 2, 0\nTop, 3, 3, -0.01\n" +
          "*Cload, op=New\n*Dload, op=New\n*Contact file\nCDIS, CSTR\n",
        "*Static, Solver=Spooles\n1, 1, 1E-05, 1E+30",
        ", Inc=100",
      ),
    forces: [forceOf(0.01, 3000)],
    calculix: 1e-4,
  },
  "links": {
    deck: `${stack(0.5)}*MPC\nBEAM, 11, 5\n*MPC\nBEAM, 12, 6\n*MPC\nBEAM, 13, 7\n*MPC\nBEAM, 14, 8\n${lowered(1e-4)}`,
    forces: [forceOf(1e-4)],
    calculix: 1e-3,
  },
  "pins between two sets": {
    deck: `${ABAQUS}${stack()}*MPC\nPIN, Feet, Table\n${lowered(0.01)}`,
    forces: [forceOf(0.01)],
  },
  "a plane that one corner cannot leave": {
    deck: `${SHANK}*MPC\nPLANE, 15, 16, 17, 18\n${
      step("*BOUNDARY\n15, 3, 3, -1e-4\n16, 3, 3, -1e-4\n17, 3, 3, -1e-4\n")
    }`,
    forces: [forceOf(1e-4)],
    calculix: 1e-3,
  },
  "a weighted mean": {
    deck: `${SHANK}*NODE\n99, 7, 8, 9\n*ELEMENT, TYPE=DCOUP3D, ELSET=Hub\n99, 99\n*DISTRIBUTING COUPLING, ELSET=Hub\n` +
      `Table, 2.5\n${step("*BOUNDARY\n99, 3, 3, -0.01\n")}`,
    forces: [2 * forceOf(0.01)],
    calculix: 1e-5,
  },
};

/** What the base carries in each step, along an axis. */
export async function baseForces(bench: Bench, axis = 2): Promise<number[]> {
  const forces: number[] = [];
  for (const { name } of (await bench.run("solve.run")).steps) {
    forces.push((await bench.run("solve.reactions", { on: "Base", step: name })).force[axis]);
  }
  return forces;
}
