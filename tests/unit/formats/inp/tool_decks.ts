// Decks in which a rigid tool meets a block. The block is 4 wide and 2 high, along y, with E = 6000 and nu = 0.
import { step } from "../importing.ts";

export const RESIN = "*MATERIAL, NAME=Resin\n*ELASTIC\n6000, 0.\n*DENSITY\n2e-9\n";

/** Of plane elements, or of bricks that are 3 deep. Its top is the surface Lid, and its base the set Base. */
export function block(type: string, across = 2, up = 1): string {
  const isSolid = type.startsWith("C3D");
  const id = (i: number, j: number, k: number): number => 1 + i + (across + 1) * (j + (up + 1) * k);
  const range = (count: number): number[] => Array.from({ length: count }, (_, k) => k);
  const layers = range(isSolid ? 2 : 1);
  const nodes = layers.flatMap((k) =>
    range(up + 1).flatMap((j) =>
      range(across + 1).map((i) => `${id(i, j, k)}, ${4 * i / across}, ${2 * j / up}, ${3 * k}\n`)
    )
  );
  const elements = range(across * up).map((place) => {
    const i = place % across;
    const j = Math.floor(place / across);
    const corners = layers.flatMap((k) => [id(i, j, k), id(i + 1, j, k), id(i + 1, j + 1, k), id(i, j + 1, k)]);
    return `${place + 1}, ${corners.join(", ")}\n`;
  });
  const base = layers.flatMap((k) => range(across + 1).map((i) => `${id(i, 0, k)}\n`));
  const lid = range(across).map((i) => `${across * (up - 1) + i + 1}, ${isSolid ? "S5" : "S3"}\n`);
  return `*NODE, NSET=Nodes\n${nodes.join("")}*ELEMENT, TYPE=${type}, ELSET=Block\n${elements.join("")}` +
    `*NSET, NSET=Base\n${base.join("")}*SURFACE, NAME=Lid\n${lid.join("")}${RESIN}` +
    `*SOLID SECTION, ELSET=Block, MATERIAL=Resin\n${/^CP/.test(type) ? "3.\n" : ""}*NODE, NSET=Ref\n9000, 0, 5, 0\n`;
}

export function analytical(type: string, lines: string): string {
  return `*SURFACE, NAME=Tool, TYPE=${type}\n${lines}\n*RIGID BODY, REF NODE=Ref, ANALYTICAL SURFACE=Tool\n`;
}

/** The corners 9001 to 9004 lie over the block, and their normal points up. So does that of the line from 9001 to 9002. */
export function discrete(type: string, elements: string, side = "SNEG"): string {
  const z = type.startsWith("R3") ? [4, -1] : [0, 0];
  const left = type === "RAX2" ? 0 : -1;
  return `*NODE\n9001, ${left}, 2.001, ${z[0]}\n9002, 5, 2.001, ${z[0]}\n9003, 5, 2.001, ${z[1]}\n9004, -1, 2.001, ${
    z[1]
  }\n` +
    `*ELEMENT, TYPE=${type}, ELSET=Plate\n${elements}\n*SURFACE, NAME=Tool\nPlate, ${side}\n*RIGID BODY, REF NODE=Ref, ELSET=Plate\n`;
}

export const PAIR = "*CONTACT PAIR\nLid, Tool\n";
export const GENERAL = "*CONTACT\n*CONTACT INCLUSIONS, ALL EXTERIOR\n";
export const GUIDED = "*BOUNDARY\nRef, 1\nRef, 3, 6\n";
export const PRESS = step(`${GUIDED}Base, 1, 3\nRef, 2, 2, -0.011\n`);
export const FLAT = "START, 5, 2.001\nLINE, -1, 2.001";
export const DISC = "START, 6, 2.001\nLINE, 0, 2.001";

/** Flat tools 0.001 over the block, with the area that they press on. */
export const FLAT_TOOLS: Record<string, [deck: string, area: number]> = {
  "segments": [block("CPS4") + analytical("SEGMENTS", FLAT), 12],
  "segments of a ring": [block("CAX4") + analytical("SEGMENTS", DISC), 16 * Math.PI],
  "a cylinder": [block("C3D8") + analytical("CYLINDER", FLAT), 12],
  "a cylinder with axes of its own": [
    block("C3D8") + analytical("CYLINDER", "1, 2.001, 1, 1, 2.001, 3\n0, 2.001, 1\nSTART, -2, 0\nLINE, 3, 0"),
    12,
  ],
  "a revolution": [block("C3D8") + analytical("REVOLUTION", DISC), 12],
  "a revolution with an axis of its own": [
    block("C3D8") + analytical("REVOLUTION", "2, 2.001, 1, 2, 0, 1\nSTART, 0, 0\nLINE, 4, 0"),
    12,
  ],
  "R2D2": [block("CPE4") + discrete("R2D2", "9001, 9001, 9002"), 12],
  "RAX2": [block("CAX4") + discrete("RAX2", "9001, 9002, 9001", "SPOS"), 16 * Math.PI],
  "R3D4": [block("C3D8") + discrete("R3D4", "9001, 9001, 9002, 9003, 9004"), 12],
  "R3D3 with no side": [block("C3D8") + discrete("R3D3", "9001, 9001, 9002, 9003\n9002, 9003, 9004, 9001", ""), 12],
};
