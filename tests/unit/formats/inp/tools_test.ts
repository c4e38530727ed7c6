// Rigid elements and analytical rigid surfaces in decks.
import { match, ok } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { distance, dot, normalize, subtract, type Vec3 } from "../../../../engine/base/vec3.ts";
import { DataLine } from "../../../../engine/formats/inp/row.ts";
import { type ProfileCurve, readProfile } from "../../../../engine/formats/inp/tools/profile.ts";
import { assertClose } from "../../assert_close.ts";
import { type Bench, importDeck, refusal, solveDeck, step } from "../importing.ts";
import { rewritten } from "./nonlinear_decks.ts";
import { analytical, block, discrete, FLAT, FLAT_TOOLS, GENERAL, GUIDED, PAIR, PRESS } from "./tool_decks.ts";

const PLANE = block("CPS4");
const BRICKS = block("C3D8");

async function toolForce(bench: Bench): Promise<number> {
  return -(await bench.run("solve.reactions", { on: "Ref" })).force[1];
}

function assertNear(actual: number, expected: number, share: number): void {
  assertClose(actual, expected, share * Math.abs(expected));
}

function explicit(cards: string, duration: number): string {
  return step(cards, `*DYNAMIC, EXPLICIT\n, ${duration}`, ", NLGEOM=NO");
}

function profile(lines: string[], radius: number): ProfileCurve[] {
  return readProfile(lines.map((line) => new DataLine(line, 0, line.length, 0)), radius);
}

Deno.test("each kind of flat tool presses a block by its closed form, in a pair and in general contact", async () => {
  for (const [what, [deck, area]] of Object.entries(FLAT_TOOLS)) {
    for (const contact of [PAIR, GENERAL]) {
      const bench = await solveDeck(deck + contact + PRESS);
      const force = await toolForce(bench);
      ok(Math.abs(force / (30 * area) - 1) < 1.1e-4, `${what}: ${force}`);
      assertNear((await bench.run("solve.contact")).peakPressure, 30, 1.1e-4);
    }
  }
});

Deno.test("a deck that we write of a tool gives the same force", async () => {
  const bench = await importDeck(FLAT_TOOLS.R3D4[0] + PAIR + PRESS);
  assertNear(await toolForce(await solveDeck(await rewritten(bench))), 360, 1.1e-4);
});

Deno.test("a tool that a force drives closes its gap, and gravity does not reach its layer", async () => {
  const loads = `${GUIDED}Base, 1, 3\n*CLOAD\nRef, 2, -90.\n*DLOAD\n, GRAV, 1e8, 0, -1, 0\n`;
  const bench = await solveDeck(FLAT_TOOLS["a cylinder"][0] + PAIR + step(loads));
  assertNear((await bench.run("solve.reactions", { on: "Base" })).force[1], 90 + 24 * 0.2, 1e-6);
});

Deno.test("a round punch meets Hertz's force", async () => {
  // The block is 4 × 2, and is drawn together toward the axis and the top, where its elements are 0.004 wide.
  const graded = block("CAX4", 36, 24).replace(
    /^(\d+), ([\d.]+), ([\d.]+), 0$/gm,
    (line, id, x, y) =>
      id === "9000" ? line : `${id}, ${Math.sinh(1.6 * x) / 75}, ${2 - Math.sinh(3.2 * (2 - y)) / 75}, 0`,
  );
  const punch = analytical("SEGMENTS", "START, 5, 7\nCIRCL, 0, 2, 0, 7");
  const bench = await solveDeck(graded + punch + PAIR + step(`${GUIDED}Base, 1, 2\nRef, 2, 2, -0.0005\n`));
  // The radius of contact is 1.25% of the depth of the block, which stiffens it by about as much; so do its linear elements.
  assertNear(await toolForce(bench), 4 / 3 * 6000 * Math.sqrt(5 * 0.0005 ** 3), 0.04);
});

Deno.test("a free tool has the mass of its reference node, and all of it starts with that node's velocity", async () => {
  const mass = "*ELEMENT, TYPE=MASS, ELSET=Weight\n8000, 9000\n*MASS, ELSET=Weight\n5e-6\n";
  const start = "*INITIAL CONDITIONS, TYPE=VELOCITY\nRef, 2, -300.\n";
  const round = block("CAX4", 4, 10) + analytical("SEGMENTS", "START, 6, 3\nLINE, 5, 2.001\nCIRCL, 0, 2.001, 2.5, 2e6");
  for (const tool of [block("C3D8", 2, 10) + analytical("CYLINDER", FLAT), round]) {
    const bench = await solveDeck(tool + mass + start + PAIR + explicit(`${GUIDED}Base, 1, 3\n`, 5e-5));
    const kineticAt = async (time: number): Promise<number> => (await bench.run("solve.energy", { time })).kinetic;
    assertNear(await kineticAt(0), 5e-6 * 300 ** 2 / 2, 1e-6);
    const { impulse } = await bench.run("solve.contact", { name: "Contact-1" });
    assertNear(impulse, 2 * 5e-6 * 300, 0.01);
  }
});

Deno.test("a velocity with an amplitude moves a tool by its integral", async () => {
  const speed = "*AMPLITUDE, NAME=Speed\n0, 0, 1e-5, 2, 2e-5, 2\n";
  const driven = `${GUIDED}Base, 1, 3\n*BOUNDARY, TYPE=VELOCITY, AMPLITUDE=Speed\nRef, 2, 2, -150.\n`;
  const bench = await solveDeck(FLAT_TOOLS.R3D4[0] + PAIR + speed + explicit(driven, 3e-5));
  assertNear((await bench.node(9001)).displacement[1], -150 * 5e-5, 1e-9);
});

Deno.test("fillets have their radius, and join lines and arcs without a gap or a kink", () => {
  const random = seededRandom(5);
  const tangent = ({ pointAt }: ProfileCurve, share: number): Vec3 =>
    normalize(subtract(pointAt(share + 1e-3), pointAt(share - 1e-3)));
  for (let trial = 0; trial < 30; trial++) {
    const heights = Array.from({ length: 5 }, (_, k) => (k % 2) * (1 + random()));
    const lines = heights.map((y, k) => {
      if (k === 0) return "START, 0, 0";
      const rise = y - heights[k - 1];
      const side = random() < 0.5 ? -6 : 6;
      const centre = [3 * k - 1.5 - side * rise, y - rise / 2 + side * 3];
      return random() < 0.5 ? `LINE, ${3 * k}, ${y}` : `CIRCL, ${3 * k}, ${y}, ${centre}`;
    });
    const radius = 0.1 + random();
    const curves = profile(lines, radius);
    ok(curves.length === 7);
    curves.slice(1).forEach((curve, k) => {
      ok(distance(curves[k].pointAt(1), curve.pointAt(0)) < 1e-9);
      ok(dot(tangent(curves[k], 1), tangent(curve, 0)) > 1 - 1e-12);
      const chord = distance(curve.pointAt(0), curve.pointAt(1));
      if (k % 2 === 0) assertNear(chord / 2 / Math.abs(Math.sin(curve.turn / 2)), radius, 1e-9);
    });
  }
});

Deno.test("what a tool cannot do is refused by name, at its line", async () => {
  const segments = (lines: string, type = "SEGMENTS"): string => PLANE + analytical(type, lines);
  const plate = FLAT_TOOLS.R3D4[0];
  const rows: [string, RegExp][] = [
    [segments("LINE, 1, 1"), /lacks its line/],
    [segments(`${FLAT}\nPARAB, 1, 1, 2, 2`), /"PARAB" is not supported/],
    [segments("START, 1, 3\nCIRCL, -1, 3, 0, 3"), /Half a circle/],
    [segments("START, 1, 3\nCIRCL, 0, 3, 0, 2"), /from its centre/],
    [segments(`${FLAT}\nLINE, -1, 3`, "SEGMENTS, FILLET RADIUS=2"), /do not fit on piece 2/],
    [segments(`${FLAT}\nLINE, 5, 2.002`), /folds back/],
    [segments(FLAT, "CYLINDER"), /cannot touch plane elements/],
    [BRICKS + analytical("SEGMENTS", FLAT), /only plane elements/],
    [BRICKS + analytical("REVOLUTION", FLAT), /crosses its axis/],
    [BRICKS + analytical("CYLINDER", `0, 0, 0, 1, 0, 0\n${FLAT}`), /Before its START/],
    [`${PLANE}*SURFACE, NAME=Tool, TYPE=SEGMENTS\n${FLAT}\n`, /in no \*RIGID BODY/],
    [`${PLANE}*RIGID BODY, REF NODE=Ref, ANALYTICAL SURFACE=Lid\n`, /"Lid" is not analytical/],
    [`${plate}*SURFACE, NAME=Back\nPlate, SPOS\n`, /one face here, its SNEG/],
    [plate.replace("REF NODE=Ref,", "REF NODE=Ref, DENSITY=4,"), /DENSITY.*\*MASS/],
    [block("CPS4", 2, 2) + discrete("R2D2", "9001, 9001, 9002", "").replaceAll("2.001", "1"), /both sides/],
    [plate + PAIR + explicit("*BOUNDARY\nRef, 1, 5\n", 1e-5), /turns freely.*6/],
    [plate + PAIR + explicit(GUIDED, 1e-5), /no mass.*2 is free/],
  ];
  for (const [deck, expected] of rows) {
    const message = await refusal(importDeck(deck));
    match(message, expected);
    match(message, /deck\.inp:\d+/);
  }
});
