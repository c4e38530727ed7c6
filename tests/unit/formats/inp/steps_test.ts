// Each expected rise is in thousandths. Those of decks without parts are CalculiX's too: see tests/e2e/deck_test.ts.
import { deepEqual, equal, match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { Bench, CUBE, FREE_CUBE, importDeck, type Loose, PULL, refusal, solveDeck, step } from "../importing.ts";
import { AMPLITUDES, HISTORIES } from "./histories.ts";

const ABAQUS = "*PREPRINT, ECHO=NO\n";
const EXPLICIT = "*DYNAMIC, EXPLICIT\n, 2";
const MODES = "*FREQUENCY\n4";

async function assertRises(deck: string, expected: number[], what: string): Promise<Bench> {
  const bench = await solveDeck(deck);
  const rises: number[] = [];
  for (const { name, kind } of bench.engine.model.steps.values()) {
    if (kind === "static") rises.push(1000 * await bench.rise(name));
  }
  assertAllClose(rises, expected, 1e-11, what);
  return bench;
}

Deno.test("loads and boundaries carry from step to step as the format defines", async () => {
  for (const [what, { deck, rises }] of Object.entries(HISTORIES)) await assertRises(deck, rises, what);
});

Deno.test("where the two programs differ, a deck is read as its own program reads it, and CalculiX's way is told of", async () => {
  const cases: [string, number[], number[], RegExp][] = [
    [`*NSET, NSET=Twice\nTop, Top\n${step("*CLOAD\nTwice, 3, 0.25\n")}`, [2], [1], /more than once/],
    [
      step("*DLOAD\nBody, GRAV, 1, 0, 0, 1\n") + step("*DLOAD\nBody, GRAV, 4, 0, 0, -1\n"),
      [0.5, -1.5],
      [0.5, -2],
      /GRAV adds/,
    ],
    [
      `*ELSET, ELSET=Same\n1\n${step("*DLOAD\nBody, GRAV, 1, 0, 0, 1\n")}${step("*DLOAD\nSame, GRAV, 2, 0, 0, 1\n")}`,
      [0.5, 1.5],
      [0.5, 1],
      /GRAV adds/,
    ],
    [step("*DSLOAD\nLid, P, -1\n") + step("*DLOAD, OP=NEW\n"), [1, 0], [1, 1], /also drops the earlier \*DSLOAD/],
  ];
  for (const [cards, calculix, abaqus, warning] of cases) {
    match((await assertRises(CUBE + cards, calculix, cards)).warnings, warning);
    equal((await assertRises(ABAQUS + CUBE + cards, abaqus, cards)).warnings, "");
  }
});

Deno.test("an Abaqus perturbation step has only its own loads, and leaves nothing behind", async () => {
  const perturbed = (cards: string) => step(cards, "*STATIC", ", PERTURBATION");
  const steps = step(PULL) + perturbed("*DSLOAD\nLid, P, -3\n") + perturbed("*BOUNDARY\nTop, 3, 3, 0.005\n") +
    step("") +
    step("*BOUNDARY\nTop, 3, 3, 0.002\n") + perturbed("");
  await assertRises(ABAQUS + CUBE + steps, [1, 3, 5, 1, 2, 0], "perturbations");
});

Deno.test("a step that needs an earlier one's state is refused", async () => {
  const cases: [string, RegExp][] = [
    [step(PULL) + step("", EXPLICIT), /:31: .*continues from the deformed state of the step "Step-1"/],
    [step(PULL, EXPLICIT) + step(""), /:32: .*continues from the deformed state/],
    [step(PULL) + step("", "*STATIC", ", PERTURBATION"), /:31: .*preloaded/],
    [step(PULL) + step("*BOUNDARY, FIXED\nTop, 3\n"), /:34: .*where an earlier step left them/],
    [step("", MODES, ", NLGEOM") + step(PULL), /:30: .*NLGEOM/],
    [step(PULL) + step("*CLOAD\nTop, 1, 1\n*CLOAD, OP=NEW\n"), /:35: .*OP=NEW only on a step's first/],
    [step(PULL, "*DYNAMIC\n0.1, 1"), /:27: .*Implicit dynamics/],
    [step("*BOUNDARY\nTop, 3, 3, 1\n", EXPLICIT), /:30: .*cannot jump/],
  ];
  for (const [steps, expected] of cases) match(await refusal(importDeck(CUBE + steps)), expected);
});

Deno.test("steps keep their names in any case, and a step added later has the model's supports", async () => {
  const bench = new Bench({ "d": CUBE + step(PULL, "*STATIC", ", NAME=Pull") + step("*NODE FILE\nU\n") });
  const { steps, ignored } = await bench.run("model.import", { path: "d" });
  deepEqual([steps, ignored], [["Pull", "Step-2"], ["*NODE FILE"]]);
  await bench.run("step.static", { name: "Mine" });
  await bench.run("load.pressure", { on: "LID", value: 3, step: "Mine" });
  await bench.run("solve.run");
  assertAllClose([await bench.rise("PULL"), await bench.rise("Mine")], [0.001, -0.003], 1e-15);
});

Deno.test("a frequency step keeps those of its lowest modes that lie within its bounds", async () => {
  const frequencies = async (line: string) =>
    (await (await solveDeck(CUBE + step("", `*FREQUENCY\n${line}`))).run("solve.modes")).frequencies;
  const all = await frequencies("4");
  deepEqual(await frequencies("4, 0.01, 1e6"), all);
  deepEqual(await frequencies(`4, ${1.01 * all[1]}, ${0.99 * all[3]}`), [all[2]]);
});

Deno.test("an explicit step takes amplitudes, velocities and initial velocities", async () => {
  const fall = (parameters: string) => `*DLOAD${parameters}\nBody, GRAV, 1, 0, 0, 1\n`;
  const smooth = "*AMPLITUDE, NAME=S, DEFINITION=SMOOTH STEP\n0, 0, 8, 1\n";
  const cases: [string, number][] = [
    [step(fall(""), EXPLICIT), 2],
    // The acceleration is t/2, so the rise is t³/12.
    [step(fall(", AMPLITUDE=Slope"), EXPLICIT), 8 / 12],
    [step(fall(", AMPLITUDE=Slope, TIME DELAY=1"), EXPLICIT), 1 / 12],
    [step(fall(""), EXPLICIT, ", AMPLITUDE=RAMP"), 8 / 12],
    [step("*BOUNDARY, TYPE=VELOCITY\nNall, 3, 3, 0.3\n", EXPLICIT), 0.6],
    [smooth + step("*BOUNDARY, AMPLITUDE=S\nNall, 3, 3, 1\n", EXPLICIT), (10 - 15 / 4 + 6 / 16) / 64],
    [`*INITIAL CONDITIONS, TYPE=VELOCITY\nNall, 3, 5\nNall, 1, 1\nNall, 3, 0.4\n${step("", EXPLICIT)}`, 0.8],
  ];
  for (const [cards, rise] of cases) {
    // Central differences miss a cubic by about h² t / 12, with increments h under 0.03.
    assertClose(await (await solveDeck(FREE_CUBE + AMPLITUDES + cards)).rise(), rise, 2e-4, cards);
  }
});

Deno.test("running a deck reports on each step and answers its *NODE PRINT", async () => {
  const print = "*NODE PRINT, NSET=top\nU\n*NODE PRINT, NSET=Base, TOTALS=ONLY\nRF\n";
  const bench = new Bench({ "d": CUBE + step(PULL + print) + step("", MODES) + step("*CLOAD\nTop, 3, 0.5\n") });
  const outputs = await bench.engine.runPath("d") as Record<string, Loose>;
  const ofStatic = ["displacement", "vonMises", "reactions", "energy", "U.Top", "RF.Base"];
  deepEqual(Object.keys(outputs), [
    "solve",
    ...ofStatic.map((key) => `Step-1.${key}`),
    "Step-2.modes",
    ...ofStatic.map((key) => `Step-3.${key}`),
  ]);
  assertClose(outputs["Step-3.U.Top"].values[0][2], 0.002, 1e-15);
  assertClose(outputs["Step-3.RF.Base"].force[2], -2, 1e-12);
  match(await refusal(new Bench({ "d": CUBE }).engine.runPath("d")), /no \*STEP/);
});

Deno.test("two spins on one element are told of, since CalculiX keeps either", async () => {
  const spin = (set: string, height: number) => `*DLOAD\n${set}, CENTRIF, 1, 0, 0, ${height}, 1, 0, 0\n`;
  const warningsOf = async (steps: string) => (await importDeck(`${CUBE}*ELSET, ELSET=Same\n1\n${steps}`)).warnings;
  match(await warningsOf(step(spin("Body", 3)) + step(spin("Body", 5))), /:36: .*CalculiX keeps only one/);
  match(await warningsOf(step(spin("Body", 3) + spin("Same", 3))), /CalculiX keeps only one/);
  equal(await warningsOf(step(spin("Body", 3)) + step(spin("BODY", 3))), "");
  equal(await warningsOf(step(spin("Body", 3)) + step(`*DLOAD, OP=NEW\n${spin("Body", 5)}`)), "");
});

Deno.test("*NODE PRINT gives a ROT NODE's turn and moment, and passes over nodes that nothing holds", async () => {
  const handle = "*NODE\n9, 0.5, 0.5, 1\n*NODE, NSET=Rot\n10\n*NODE, NSET=Lone\n11\n" +
    "*RIGID BODY, NSET=Top, REF NODE=9, ROT NODE=10\n";
  const cards = "*BOUNDARY\nRot, 3, 3, 0.012\n*NODE PRINT, NSET=Rot\nU, RF\n*NODE PRINT, NSET=Lone\nU\n";
  const bench = new Bench({ "d": CUBE + handle + step(cards) });
  const outputs = await bench.engine.runPath("d") as Record<string, Loose>;
  assertAllClose(outputs["Step-1.U.Rot"].values[0], [0, 0, 0.012], 1e-15);
  // One brick cannot warp, so the torque is G θ times the polar moment, 1/6.
  assertAllClose(outputs["Step-1.RF.Rot"].moment, [0, 0, 1], 1e-12);
  match(bench.warnings, /"Lone" has no nodes to print/);
});
