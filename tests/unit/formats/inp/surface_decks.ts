// Small decks of shells, membranes, plane elements, trusses and springs, which the tests also give to CalculiX.
import { step } from "../importing.ts";

type Place = (u: number, v: number) => number[];

const FLAT: Place = (u, v) => [1 + 2 * u, v];
/** A sixth of a cylinder of radius 2 about the x axis. Its normal points outward. */
export const CURVED: Place = (u, v) => [2 * u, -2 * Math.cos(1 + v), 2 * Math.sin(1 + v)];

/**
 * A grid of `count` by `count` cells, or of twice as many triangles, in the set Plate. Root holds the nodes at u = 0,
 * End those at u = 1, Low those at v = 0, and Tip the one at (1, 1). Last holds the cells whose second edge is at u = 1.
 */
export function plate(type: string, count = 4, place = FLAT): string {
  const size = Number(/\d/.exec(type.replace(/[23]D/, ""))![0]);
  const width = 2 * count + 1;
  const idOf = (i: number, j: number): number => 1 + i + width * j;
  const loops = size % 3 === 0 && size < 9
    ? [[[0, 0], [2, 0], [2, 2], [1, 0], [2, 1], [1, 1]], [[0, 0], [2, 2], [0, 2], [1, 1], [1, 2], [0, 1]]]
    : [[[0, 0], [2, 0], [2, 2], [0, 2], [1, 0], [2, 1], [1, 2], [0, 1], [1, 1]]];
  const cells = Array.from({ length: count * count }, (_, k) => [2 * (k % count), 2 * Math.floor(k / count)])
    .flatMap(([i, j]) => loops.map((loop) => loop.slice(0, size).map(([di, dj]) => idOf(i + di, j + dj))));
  const nodes = [...new Set(cells.flat())].sort((a, b) => a - b);
  const uvOf = (
    id: number,
  ): [number, number] => [(id - 1) % width / (width - 1), Math.floor((id - 1) / width) / (width - 1)];
  const set = (name: string, test: (u: number, v: number) => boolean): string =>
    `*NSET, NSET=${name}\n${nodes.filter((id) => test(...uvOf(id))).join("\n")}\n`;
  const last = cells.flatMap(([, a, b], k) => uvOf(a)[0] === 1 && uvOf(b)[0] === 1 ? [k + 1] : []);
  return `*NODE, NSET=Nall\n${
    nodes.map((id) => `${id}, ${place(...uvOf(id)).map((x) => x.toFixed(14)).join(", ")}\n`).join("")
  }` +
    `*ELEMENT, TYPE=${type}, ELSET=Plate\n${cells.map((cell, k) => `${k + 1}, ${cell.join(", ")}\n`).join("")}` +
    set("Root", (u) => u === 0) + set("End", (u) => u === 1) + set("Low", (_, v) => v === 0) +
    set("Tip", (u, v) => u === 1 && v === 1) + `*ELSET, ELSET=Last\n${last.join("\n")}\n${MATERIALS}`;
}

const MATERIALS = `*MATERIAL, NAME=Plain
*ELASTIC
2000., 0.
*DENSITY
3.
*EXPANSION
1.e-3
*CONDUCTIVITY
5.
*MATERIAL, NAME=Rubbery
*ELASTIC
2000., 0.3
*DENSITY
3.
*MATERIAL, NAME=Ply
*ELASTIC, TYPE=ENGINEERING CONSTANTS
9000., 1500., 1500., 0.3, 0., 0., 800., 800.
600.
`;

export const SHELL = "*SHELL SECTION, ELSET=Plate, MATERIAL=Plain\n0.04\n";
export const CLAMP = "*BOUNDARY\nRoot, 1, 6\n";
/** A cantilever of length 2 and width 1, with E = 2000, ν = 0 and a thickness of 0.04. */
export const CANTILEVER = plate("S8R") + SHELL + CLAMP;
export const COLD = "*INITIAL CONDITIONS, TYPE=TEMPERATURE\nNall, 0.\n";
export const MODES = "*FREQUENCY\n6";
export const BUCKLE = "*BUCKLE\n1, 1.e-8";

export function push(size: number): string {
  return `*DLOAD\nLast, EDNOR2, ${size}\n`;
}

export function onSurface(lines: string, cards = "*DSLOAD\nSide, P, 1.e-4\n", procedure?: string): string {
  return `*SURFACE, NAME=Side\n${lines}\n${step(cards, procedure)}`;
}

export function planeModel(type: string, line = "0.2\n", material = "Rubbery"): string {
  return `${plate(type)}*SOLID SECTION, ELSET=Plate, MATERIAL=${material}\n${line}*BOUNDARY\nRoot, 1\nLow, 2\n`;
}

const STEADY = "*HEAT TRANSFER, STEADY STATE";
const HELD_COLD = "*BOUNDARY\nRoot, 11, 11, 0.\n";
const PULLED = step(push(-0.1));
const WEIGHT = step("*DLOAD\nPlate, GRAV, 1.e-3, 0., 0., -1.\n");
const AXES = `*ORIENTATION, NAME=Left
1., 1., 0., -1., 1., 0.
*ORIENTATION, NAME=Right
1., 0., 0., 0., 1., 0.
3, -30.
*ORIENTATION, NAME=Round, SYSTEM=CYLINDRICAL
0., 0., 0., 1., 0., 0.
*ORIENTATION, NAME=Askew
1., 1., 0.5, 0., 1., 0.
`;

function layered(first: string, second: string, place?: Place): string {
  return `${plate("S8R", 6, place)}${AXES}*SHELL SECTION, ELSET=Plate, COMPOSITE\n0.02, , Ply, ${first}\n` +
    `0.03, , Ply, ${second}\n0.01, , Plain\n${CLAMP}`;
}

/** Three bars from the ground meet at the node Tip. */
export const TRIPOD = `*NODE, NSET=Nall
1, 0., 0., 0.
2, 3., 0., 0.
3, 0., 2., 0.
4, 1., 0.5, 2.
*NSET, NSET=Root
1, 2, 3
*NSET, NSET=Tip
4
${MATERIALS}*BOUNDARY
Root, 1, 3
`;
const LEGS = "ELSET=Legs\n1, 1, 4\n2, 2, 4\n3, 3, 4\n";
const AT_TIP = step("*CLOAD\nTip, 1, 0.01\nTip, 2, 0.02\nTip, 3, -0.03\n");
export const TRUSS = `${TRIPOD}*ELEMENT, TYPE=T3D2, ${LEGS}*SOLID SECTION, ELSET=Legs, MATERIAL=Plain\n0.02\n`;
export const SPRUNG = `${TRIPOD}*ELEMENT, TYPE=SPRINGA, ${LEGS}*SPRING, ELSET=Legs\n\n40.\n`;

function spring(type: string, nodes: string, lines: string, parameters = ""): string {
  return `*ELEMENT, TYPE=${type}, ELSET=Extra\n999, ${nodes}\n*SPRING, ELSET=Extra${parameters}\n${lines}\n`;
}

function each(labels: string, deckOf: (label: string) => string): Record<string, string> {
  return Object.fromEntries(labels.split(" ").map((label) => [label, deckOf(label)]));
}

/** By topic, decks on whose last step both programs agree: in the tip's motion or temperature, or in the first mode. */
export const AGREED: Record<string, Record<string, string>> = {
  "pulled shell": each("S3 S4 S6 S8 S8R", (type) => plate(type) + SHELL + CLAMP + PULLED),
  "shell load": each("P P1 P2", (label) => CANTILEVER + step(`*DLOAD\nPlate, ${label}, 1.e-4\n`)),
  "shell face": each("SPOS SNEG S1 S2", (side) => CANTILEVER + onSurface(`Plate, ${side}`)),
  shell: {
    edge: CANTILEVER + onSurface("Last, S4"),
    "curved edge": plate("S8R", 6, CURVED) + SHELL + CLAMP + step("*DLOAD\n31, EDNOR3, 0.01\n36, EDNOR3, 0.01\n"),
    weight: CANTILEVER + WEIGHT,
    spin: CANTILEVER + step("*DLOAD\nPlate, CENTRIF, 0.3, 0., 0., 0., 0., 1., 0.\n"),
    moment: CANTILEVER + step("*CLOAD\n27, 5, 1.e-5\n45, 5, 1.e-5\n63, 5, 1.e-5\n"),
    transform: `${CANTILEVER}*TRANSFORM, NSET=End, TYPE=C\n0., 0., -1., 0., 1., -1.\n${
      step("*CLOAD\nEnd, 2, 1.e-5\n")
    }`,
    gradient: CANTILEVER + COLD.replace("0.\n", "0., 4.\n") + step("*TEMPERATURE\nNall, 2., 10.\n"),
    "offset gradient": plate("S8R") + SHELL.replace("\n", ", OFFSET=0.5\n") + CLAMP + COLD +
      step("*TEMPERATURE\nNall, 0., 10.\n"),
    "nodal thickness": plate("S8R") + SHELL.replace("\n", ", NODAL THICKNESS\n") + CLAMP +
      `*NODAL THICKNESS\nNall, 0.04\nRoot, 0.042\n${WEIGHT}`,
    oriented: plate("S8R", 6) + AXES + SHELL.replace("Plain", "Ply, ORIENTATION=Right") + CLAMP + PULLED,
    layers: layered("Left", "Right") + PULLED,
    "curved layers": layered("Round", "Askew", CURVED) + PULLED,
    spring: CANTILEVER + spring("SPRING1", "45", "3\n0.01") + WEIGHT,
  },
  membrane: each(
    "M3D3 M3D4 M3D8",
    (type) =>
      `${plate(type)}*MEMBRANE SECTION, ELSET=Plate, MATERIAL=Rubbery\n0.04\n*BOUNDARY\nRoot, 1\nLow, 2\nNall, 3\n` +
      step("*DLOAD\nLast, P4, 0.5\n"),
  ),
  "pressed plane": each(
    "CPS3 CPS4 CPS6 CPS8 CPS8R CPE3 CPE4 CPE6 CPE8R CAX4 CAX6 CAX8 CAX8R",
    (type) => planeModel(type) + step("*DLOAD\nLast, P2, 0.5\n"),
  ),
  "forced plane": each("CPS8 CPE8 CAX8", (type) => planeModel(type) + step("*CLOAD\nEnd, 1, 0.1\n")),
  plane: {
    "no thickness": planeModel("CPS3", "", "Plain") + step("*CLOAD\nEnd, 1, 0.1\n"),
    surface: planeModel("CAX8") + onSurface("Last, S2"),
    spin: planeModel("CAX8") + step("*DLOAD\nPlate, CENTRIF, 0.3, 0., 0., 0., 0., 1., 0.\n"),
    oriented: AXES + planeModel("CPS8", "0.2\n", "Ply, ORIENTATION=Right") + onSurface("Last, S2"),
  },
  "shell heat": {
    ...each(
      "SPOS S1",
      (label) => plate("S8") + SHELL + COLD + step(`${HELD_COLD}*DFLUX\nPlate, ${label}, 0.7\n`, STEADY),
    ),
    FNEG: plate("S8") + SHELL + COLD + step(`${HELD_COLD}*FILM\nPlate, FNEG, 70., 0.05\n`, STEADY),
  },
  "plane heat": each(
    "CPS8 CAX8",
    (type) =>
      planeModel(type, "0.2\n", "Plain") + COLD +
      step(`${HELD_COLD}*CFLUX\nEnd, 11, 3.\n*FILM\nLast, F2, 70., 2.\n*DFLUX\nPlate, BF, 4.\n`, STEADY),
  ),
  tripod: {
    truss: TRUSS + AT_TIP,
    SPRINGA: SPRUNG + AT_TIP,
    SPRING1: SPRUNG + AXES + spring("SPRING1", "4", "2\n70.", ", ORIENTATION=Askew") + AT_TIP,
    SPRING2: SPRUNG + spring("SPRING2", "4, 2", "2, 2\n70.") + AT_TIP,
  },
  buckling: {
    alone: CANTILEVER + step(push(0.002), BUCKLE),
    "after a static step": CANTILEVER + step(push(0.003)) + step("*CLOAD\n45, 1, -0.002\n", BUCKLE),
    preloaded: CANTILEVER + step(push(0.003)) + step(push(0.002), BUCKLE, ", PERTURBATION"),
    moved: CANTILEVER + step("*BOUNDARY\nEnd, 1, 1, -1.e-4\n") + step("", BUCKLE),
    "then static": CANTILEVER + step("*CLOAD\nEnd, 1, 0.1\n") + step(push(0.002), BUCKLE) + step(""),
    "preloaded, then static": CANTILEVER + step(push(0.003)) +
      step(`${push(0.001)}*CLOAD\nEnd, 1, -1.e-4\n`, BUCKLE, ", PERTURBATION") + step(""),
    "heated, then static": CANTILEVER + COLD + step("*TEMPERATURE\nNall, 2.\n") + step(push(0.002), BUCKLE) + step(""),
  },
  modes: {
    plain: CANTILEVER + step(push(0.003)) + step("", MODES),
    preloaded: CANTILEVER + step("*CLOAD\n45, 1, -0.003\n") + step("", MODES, ", PERTURBATION"),
    spinning: CANTILEVER + step("*DLOAD\nPlate, CENTRIF, 0.05, 0., 0., 0., 0., 1., 0.\n") +
      step("", MODES, ", PERTURBATION"),
    "heated, then static": CANTILEVER + COLD + step(`${push(0.002)}*TEMPERATURE\nNall, 0.2\n`) +
      step("", MODES, ", PERTURBATION") + step(""),
  },
};

/** Decks from which CalculiX gets another answer, with the warning that says so. */
export const DISPUTED: Record<string, { deck: string; warning: RegExp }> = {
  offset: {
    deck: plate("S8R") + SHELL.replace("\n", ", OFFSET=0.5\n") + CLAMP + step("*CLOAD\nEnd, 1, 0.01\n"),
    warning: /CalculiX moves them to the middle/,
  },
  "equation on a rotation": {
    deck: `${CANTILEVER}*EQUATION\n2\n45, 5, 1., 45, 1, 1.\n${WEIGHT}`,
    warning: /ignores an equation on the rotation/,
  },
  "pressure after an edge load": {
    deck: CANTILEVER + step(`${push(1e-5)}Plate, P, 1.e-5\n`),
    warning: /divide a pressure by the thickness/,
  },
  "preloaded edge": {
    deck: CANTILEVER + step(push(0.003)) + step("", MODES, ", PERTURBATION"),
    warning: /keeps its direction/,
  },
  "spring on a ring": {
    deck: planeModel("CAX8") + spring("SPRING1", "81", "1\n500.") + step("*CLOAD\nEnd, 1, 0.1\n"),
    warning: /sector of 2°/,
  },
  "prescribed preload": {
    deck: CANTILEVER + step("*BOUNDARY\nEnd, 1, 1, -1.e-4\n") +
      step("*CLOAD\n41, 1, -0.01\n*BOUNDARY\nEnd, 1, 1, -2.e-4\n", BUCKLE, ", PERTURBATION"),
    warning: /CalculiX gives other factors/,
  },
};
