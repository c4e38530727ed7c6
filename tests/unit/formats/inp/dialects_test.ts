import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { assertClose } from "../../assert_close.ts";
import { CUBE, importDeck, type Loose, PULL, PULLED_CUBE, refusal, solveDeck, step } from "../importing.ts";
import { FOLLOWED, TOLD } from "./dialects.ts";

const ABAQUS = "*PREPRINT, ECHO=NO\n";
const LIFT = "*BOUNDARY\nTop, 3, 3, 0.002\n";

for (const [what, { deck, rise, warning }] of Object.entries({ ...FOLLOWED, ...TOLD })) {
  Deno.test(`dialects: ${what}`, async () => {
    const bench = await importDeck(deck);
    if (warning) match(bench.warnings, warning);
    else equal(bench.warnings, "");
    if (rise === undefined) return;
    await bench.run("solve.run");
    const [{ displacement }] = (await bench.run("solve.probe", { on: { nodes: [7] } })).nodes;
    assertClose(1000 * displacement[2], rise, 1e-9);
  });
}

Deno.test("a deck for Abaqus is not told what CalculiX would make of it", async () => {
  for (const [what, { deck }] of Object.entries(TOLD)) {
    doesNotMatch(
      (await importDeck(ABAQUS + deck)).warnings,
      /CalculiX (ignores|reads|only|drops|gives|puts|damps)/,
      what,
    );
  }
});

Deno.test("what only looks like a difference is not told of", async () => {
  const handle =
    `${CUBE}*NODE\n9, 0.5, 0.5, 2\n*COUPLING, CONSTRAINT NAME=C, REF NODE=9, SURFACE=Lid\n*DISTRIBUTING\n1, 6\n`;
  const decks = [
    PULLED_CUBE.replace("0.25", "0.250000000000000000000001"),
    PULLED_CUBE.replace("0.25", "-1.234567890123E-100"),
    `*AMPLITUDE, NAME=Spare, SCALEY=2\n0, 0, 1, 1\n*SYSTEM\n${PULLED_CUBE}`,
    CUBE + step(`${PULL}*BOUNDARY, TYPE=VELOCITY\nTop, 1, 2\n`),
    CUBE + step(LIFT) + step("", "*FREQUENCY\n2, 0.01, 1e6, 0"),
    handle + step("*CLOAD\n9, 3, 1\n") + step("*CLOAD\n9, 3, 2\n") + step("") + step("*CLOAD, OP=NEW\n9, 1, 1\n"),
  ];
  for (const deck of decks) equal((await importDeck(deck)).warnings, "", deck);
});

Deno.test("small deformations give the rise of small-strain theory, with or without plasticity", async () => {
  // A stress of 60 flows by (60 − 1) / 100 and stretches by 0.06; the slow load rings by under 1%.
  const deck = `${CUBE.replace("*DENSITY", "*PLASTIC\n1, 0\n101, 1\n*DENSITY")}*BOUNDARY\nNall, 1, 2\n` +
    step("*CLOAD\nTop, 3, 15\n", "*DYNAMIC, EXPLICIT\n, 60", ", AMPLITUDE=RAMP");
  const bench = await solveDeck(
    deck.replace("Base, 1, 3", "Base, 3").replace("Nall, 1, 2", "1, 1, 2\n2, 2\n4, 1"),
  );
  assertClose(await bench.rise(), 0.65, 0.0065);
  const kinematicsOf = async (text: string) =>
    ((await importDeck(text)).engine.model.steps.get("Step-1") as Loose).kinematics;
  deepEqual([await kinematicsOf(deck), await kinematicsOf(ABAQUS + deck)], ["small", "finite"]);
});

Deno.test("Abaqus keeps prescribed values through a frequency step, and takes none before the first step", async () => {
  const kept = await solveDeck(ABAQUS + CUBE + step(LIFT) + step("", "*FREQUENCY\n2") + step(""));
  deepEqual([await kept.rise("Step-3"), kept.warnings], [0.002, ""]);
  const early = await solveDeck(ABAQUS + CUBE + LIFT + step(""));
  equal(await early.rise(), 0.002);
  match(early.warnings, /:28: .*Abaqus takes only zero before the first step/);
  equal((await importDeck(CUBE + LIFT + step(""))).warnings, "");
});

Deno.test("each field of *FREQUENCY is followed, refused or told of", async () => {
  const deckOf = (lines: string) => CUBE + step("", `*FREQUENCY${lines}`);
  match(await refusal(importDeck(deckOf("\n4, 0, 1e9, 0.5"))), /:28: .*Mass scaling is not supported/);
  const cases: [string, RegExp][] = [
    [deckOf("\n4, 0, 0"), /leave out every mode/],
    [deckOf(", EIGENSOLVER=SUBSPACE\n4, 7."), /ignores EIGENSOLVER=SUBSPACE/],
    [ABAQUS + deckOf("\n4, , , 900."), /nearest to this shift/],
    [ABAQUS + deckOf(", EIGENSOLVER=SUBSPACE\n4, , 900."), /nearest to this shift/],
    [CUBE + step("*DLOAD\nBody, P2, 9.\n", "*FREQUENCY\n4", ", PERTURBATION"), /adds this one's stiffness/],
  ];
  for (const [deck, warning] of cases) match((await importDeck(deck)).warnings, warning);
});

Deno.test("the parameters of *DYNAMIC set the increment", async () => {
  const stepOf = async (parameters: string): Promise<Loose> =>
    (await importDeck(CUBE + step(PULL, `*DYNAMIC, EXPLICIT, ${parameters}\n0.001, 2, , 0.003`))).engine.model.steps
      .get("Step-1");
  deepEqual([(await stepOf("DIRECT")).maxIncrement, (await stepOf("DIRECT=NO")).maxIncrement], [0.001, 0.003]);
  equal((await stepOf("SCALE FACTOR=0.4")).incrementScale, 0.4);
});

Deno.test("Abaqus's C3D8 is told of where ours would lock", async () => {
  const rubber = ABAQUS + PULLED_CUBE.replace("1000, 0.", "1000, 0.49");
  match((await importDeck(rubber)).warnings, /may lock in this material/);
  const noted = await importDeck(rubber.replace("*ELEMENT", "** MODELCRAFT, TYPE=hex8b\n*ELEMENT"));
  deepEqual([noted.engine.model.mesh.typeOf(0).name, noted.warnings], ["hex8b", ""]);
});

Deno.test("what CalculiX passes over on a beam, or in an included table, is told of", async () => {
  const beam =
    "*NODE\n1\n2, 1.\n3, 2.\n*ELEMENT, TYPE=B31, ELSET=Rod\n1, 1, 2\n2, 2, 3\n*MATERIAL, NAME=M\n*ELASTIC\n9., 0.\n" +
    "*BEAM SECTION, ELSET=Rod, MATERIAL=M, SECTION=RECT\n0.1\n";
  deepEqual(((await importDeck(beam)).engine.model.sections[0] as Loose).profile, {
    shape: "rectangle",
    width: 0.1,
    height: 0.1,
  });
  match((await importDeck(`${beam}*RELEASE\n2, S2, M1\n`)).warnings, /ignores \*RELEASE/);
  match(
    (await importDeck(`${beam}*EQUATION\n2\n2, 6, 1., 3, 6, -1.\n`)).warnings,
    /ignores an equation on the rotation of a beam/,
  );
  match((await importDeck(`${beam}*EQUATION, INPUT=e\n`, { e: "2\n2, 1, 1., 3, 1, -1." })).warnings, /ignores INPUT/);
});

Deno.test("sets that list one another without end hold each member once", async () => {
  const turns = "*NSET, NSET=Other\nTop\n*NSET, NSET=Top\nOther\n".repeat(60);
  for (const dialect of ["", ABAQUS]) {
    const bench = await solveDeck(dialect + CUBE + turns + step(PULL));
    assertClose(await bench.rise(), 0.001, 1e-15);
    ok(/sets that list one another/.test(bench.warnings) === (dialect === ""));
  }
});
