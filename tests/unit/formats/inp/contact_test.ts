// Ties, contact, gaps, bolts and named constraints in decks.
import { deepEqual, doesNotMatch, match, ok } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { importDeck, refusal, solveDeck, step } from "../importing.ts";
import { ABAQUS, baseForces, CONTACT_DECKS, law, lowered, pair, SHANK, stack } from "./contact_decks.ts";
import { rewritten } from "./nonlinear_decks.ts";

const SOFT = stack() + law("LINEAR", "3000.");
const PRESS = lowered(0.01);
const BOLTED = `${SHANK}*NODE\n99, 0, 0, 0\n*PRE-TENSION SECTION, SURFACE=Lower, NODE=99\n`;

Deno.test("each deck gives the forces of its closed form, and so does the deck that we write of it", async () => {
  for (const [what, { deck, forces, tolerance = 1e-4, unwritten }] of Object.entries(CONTACT_DECKS)) {
    const bench = await importDeck(deck);
    const largest = Math.max(...forces.map(Math.abs));
    const ours = await baseForces(bench);
    assertAllClose(ours, forces, tolerance * largest, what);
    if (unwritten) match(await refusal(rewritten(bench)), unwritten);
    else assertAllClose(await baseForces(await importDeck(await rewritten(bench))), ours, 1e-7 * largest, what);
  }
});

Deno.test("friction limits the shear from the step that changes it, and the stick slope gives way", async () => {
  const slid = (by: number, more = ""): string => lowered(0.01, `Top, 1, 1, ${by}\n${more}`);
  const guided = "*EQUATION\n2\nFeet, 1, 1., Top, 1, -1.\n*BOUNDARY\nTable, 1, 2\n";
  const deck = stack() + guided + law("LINEAR", "3000.", "0.2, 500.") + pair() + PRESS + slid(0.002) + slid(0.1) +
    slid(0.2, "*CHANGE FRICTION, INTERACTION=Law\n*FRICTION\n0.05, 500.\n");
  const bench = await solveDeck(deck);
  for (const [step, name, shear] of [[2, "Contact-1", 12], [3, "Contact-1", 24], [4, "Contact-1.2", 6]] as const) {
    assertClose((await bench.run("solve.contact", { name, step: `Step-${step}` })).frictionForce, shear, 1e-4);
  }
});

Deno.test("a mean rotation is that of its nodes about the axis that the last node holds", async () => {
  const turned = "*BOUNDARY, OP=NEW\nBase, 1, 3\n99, 1, 1, 0.002\n";
  const bench = await solveDeck(
    `${SHANK}*NODE\n99, 0, 0, -5\n*MPC\nMEANROT, 15, 15, 15, 16, 16, 16,\n17, 18, 99\n${step(turned)}`,
  );
  const [ux, uy] = (await bench.node(17)).displacement;
  assertClose((2 * uy - 1.5 * ux) / 6.25, -0.002, 1e-12);
});

Deno.test("what changes the answer and is not supported is refused by name, at its line", async () => {
  const rows: [string, RegExp][] = [
    [`${SOFT}*CONTACT PAIR, INTERACTION=Lax\nUpper, Lower\n`, /no surface interaction "Lax".*Law/],
    [`${SOFT}*CONTACT PAIR, INTERACTION=Law\nUpper, Points\n`, /master surface "Points" holds nodes/],
    [`${SOFT}*CONTACT PAIR, INTERACTION=Law\nUpper\n`, /field is empty.*master/],
    [SOFT + pair().slice(1), /found "CONTACT PAIR"/],
    [`${stack()}*FRICTION\n0.2\n`, /must follow a \*SURFACE INTERACTION/],
    [stack() + law("HARD, NO SEPARATION") + pair(), /NO SEPARATION.*\*TIE/],
    [stack() + law("TABULAR", "1, 0\n2, 1") + pair(), /must start at no pressure/],
    [stack() + law("EXPONENTIAL", "0, 1") + pair(), /both above 0/],
    [stack() + law("HARD", "", "0,2") + pair(), /decimal comma/],
    [stack() + law("HARD", "", "0.2\n0.1") + pair(), /must be constant/],
    [`${SOFT}*FRICTION, TAUMAX=4\n0.2\n${pair()}`, /TAUMAX.*Coulomb/],
    [`${SOFT}${pair()}*CLEARANCE, SLAVE=Lower, MASTER=Upper, VALUE=0\n`, /Check their order/],
    [SOFT + pair() + step("*MODEL CHANGE, TYPE=ELEMENT, REMOVE\n2\n"), /TYPE="ELEMENT".*a deck for each/],
    [SOFT + pair() + PRESS + step("", "*FREQUENCY\n2", ", PERTURBATION"), /Contact in a frequency/],
    [
      `${ABAQUS}${stack()}*CONTACT\n*CONTACT INCLUSIONS, ALL EXTERIOR\n*CONTACT EXCLUSIONS\nUpper\n`,
      /EXCLUSIONS is not/,
    ],
    [`${stack()}*TIE, CYCLIC SYMMETRY\nUpper, Lower\n`, /CYCLIC SYMMETRY.*whole part/],
    [`${stack()}*ELEMENT, TYPE=GAPUNI\n9, 5, 11\n`, /Element 9 has no \*GAP/],
    [`${stack()}*MPC\nSLIDER, 11, 5, 6\n`, /"SLIDER" is not supported.*PLANE/],
    [`${stack()}*MPC\nPLANE, 15, 16, 17, 11\n`, /off the plane/],
    [
      `${stack()}*MPC\nSTRAIGHT, 1, 5, 15\n${step("", "*STATIC", ", NLGEOM")}`,
      /STRAIGHT holds only for small rotations/,
    ],
    [BOLTED + step("*CLOAD\n99, 2, 5.\n"), /only the degree of freedom 1/],
    [BOLTED + step("*CLOAD\n99, 1, 5.\n") + step("*BOUNDARY, FIXED\n99, 1\n", "*STATIC", ", NLGEOM"), /NLGEOM to both/],
    [stack() + step("*BOUNDARY, LOAD CASE=2\nTop, 3, 3\n"), /LOAD CASE is supported only/],
  ];
  for (const [deck, expected] of rows) {
    const message = await refusal(importDeck(deck));
    match(message, expected);
    match(message, /deck\.inp:\d+/);
  }
});

Deno.test("what is read otherwise than the deck's program reads it gets a warning", async () => {
  const rows: [string, RegExp][] = [
    [SOFT + pair("TYPE=NODE TO SURFACE") + PRESS, /lets them pull/],
    [SOFT + pair("TYPE=NODE TO SURFACE", "Points") + PRESS, /another area/],
    [stack() + law("HARD", "", "0.2") + pair() + PRESS, /without friction/],
    [SOFT + pair() + step("", "*FREQUENCY\n2") + PRESS, /vibrate apart/],
    [SOFT + pair() + step("", "*STATIC, STABILIZE=2e-4, ALLSDTOL=0.05"), /adds no damping/],
    [SOFT + pair() + step("*CONTACT CONTROLS, STABILIZE\n"), /No damping/],
    [
      stack(0.004).replace("11, 0, 0, 2.004", "11, 0, 0, 2.02") + law("HARD") + pair("ADJUST=0.005") + PRESS,
      /closes only a part/,
    ],
    [CONTACT_DECKS.gaps.deck, /linear springs/],
    [CONTACT_DECKS["a bolt whose normal points inward"].deck, /one of compression/],
  ];
  for (const [deck, expected] of rows) match((await importDeck(deck)).warnings, expected);
  deepEqual((await solveDeck(SOFT + pair() + PRESS)).warnings, "");
  deepEqual((await importDeck(CONTACT_DECKS["a gap that is adjusted away"].deck)).warnings, "");
});

Deno.test("an interaction that no pair uses asks for nothing, and leaves the step linear", async () => {
  const bench = await solveDeck(SHANK + law("EXPONENTIAL", "0, 0") + PRESS);
  doesNotMatch(JSON.stringify(await bench.run("solve.run")), /nonlinear/);
});

Deno.test("a tabulated exponential law meets its formula over its whole range", async () => {
  for (const exponent of [-4, -0.35, 2.05, 7.77]) {
    const pressure = 0.01 * Math.exp(exponent);
    const overlap = 0.002 * exponent / Math.log(100);
    const deck = stack() + law("EXPONENTIAL", "0.002, 0.01") + pair() + lowered(overlap + pressure * 4 / 6000);
    const [force] = await baseForces(await importDeck(deck));
    ok(Math.abs(force / (12 * pressure) - 1) < 0.0013, `${exponent}: ${force}`);
  }
});

Deno.test("a shell touches with the side that its surface names, and a written deck has the side that faces", async () => {
  const plate = "*NODE, NSET=Plate\n21, 0, 0, 2.25\n22, 4, 0, 2.25\n23, 4, 3, 2.25\n24, 0, 3, 2.25\n" +
    "*ELEMENT, TYPE=S4, ELSET=Plate\n3, 21, 22, 23, 24\n*SHELL SECTION, ELSET=Plate, MATERIAL=Resin\n0.5\n";
  const moved = step("*BOUNDARY\nTop, 3\nPlate, 1, 6\nPlate, 3, 3, -0.01\n");
  for (const [label, closure] of [["SNEG", 0.01], ["", 0.01], ["SPOS", 0]] as const) {
    const surface = `*SURFACE, NAME=Skin\nPlate, ${label}\n`;
    const bench = await importDeck(
      ABAQUS + stack(3) + plate + surface + law("LINEAR", "3000.") + pair(undefined, "Skin") + moved,
    );
    const expected = [12 * closure / (2 / 6000 + 1 / 3000)];
    assertAllClose(await baseForces(bench), expected, 1e-6, label);
    const written = await rewritten(bench);
    match(written, new RegExp(`_on, TYPE=ELEMENT\n3, ${label || "SNEG"}\n\\*`));
    assertAllClose(await baseForces(await importDeck(written)), expected, 1e-6, label);
  }
});

Deno.test("plane elements touch along their edges, over their thickness", async () => {
  const nodes = [0, 2, 2, 4].map((y, k) => `${2 * k + 1}, 0, ${y}\n${2 * k + 2}, 4, ${y}\n`).join("");
  const deck =
    `*NODE\n${nodes}*ELEMENT, TYPE=CPS4, ELSET=Both\n1, 1, 2, 4, 3\n2, 5, 6, 8, 7\n*NSET, NSET=Base\n1, 2\n` +
    "*NSET, NSET=Top\n7, 8\n*SURFACE, NAME=Lower\n1, S3\n*SURFACE, NAME=Upper\n2, S1\n*MATERIAL, NAME=Resin\n" +
    `*ELASTIC\n6000, 0.\n*SOLID SECTION, ELSET=Both, MATERIAL=Resin\n3.\n${law("LINEAR", "3000.")}${pair()}` +
    step("*BOUNDARY\nBase, 1, 2\nTop, 1, 1\nTop, 2, 2, -0.01\n");
  const bench = await importDeck(deck);
  assertAllClose(await baseForces(bench, 1), [120], 1e-6);
  assertAllClose(await baseForces(await importDeck(await rewritten(bench)), 1), [120], 1e-6);
});
