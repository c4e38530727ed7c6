import { deepEqual, equal, match, ok } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { CUBE, importDeck, PULL, refusal, solveDeck, step } from "../importing.ts";
import {
  cube,
  ELASTIC,
  finite,
  forcesIn,
  KINEMATIC,
  moved,
  NONLINEAR_DECKS,
  pulled,
  rewritten,
  small,
  STEEL,
} from "./nonlinear_decks.ts";

const nlgeom = (cards: string) => step(cards, "*STATIC", ", NLGEOM");
const pull = (force: number) => `*CLOAD\nTop, 3, ${force / 4}\n`;

/** The force that raises the cube's top so far, by Hencky's law. */
const forceAt = (rise: number) => 1000 * Math.log(1 + rise) / (1 + rise);

Deno.test("NLGEOM stays on, and each such step continues the last", async () => {
  const bench = await solveDeck(CUBE + step(PULL) + nlgeom(pull(200)) + step("") + step(pull(-100)));
  deepEqual(bench.engine.model.steps.values().map(({ kind, needs = [] }) => [kind, ...needs]), [
    ["static"],
    ["nonlinear"],
    ["nonlinear", "Step-2"],
    ["nonlinear", "Step-3"],
  ]);
  assertClose(await bench.rise("Step-1"), 0.001, 1e-15);
  for (const [step, time, force] of [["Step-2", 1, 200], ["Step-3", 0.5, 200], ["Step-4", 0.5, 50]] as const) {
    const { nodes } = await bench.run("solve.probe", { on: { nodes: [7] }, step, time });
    assertClose(forceAt(nodes[0].displacement[2]), force, 1e-5, step);
  }
});

Deno.test("what an NLGEOM step cannot do or pass on is refused by name", async () => {
  const modes = "*FREQUENCY\n3";
  const faults: [string, RegExp][] = [
    [CUBE + nlgeom(PULL) + step("", "*STATIC", ", NLGEOM=NO"), /only another static NLGEOM step can continue/],
    [CUBE + nlgeom(PULL) + step("", modes), /only a linear step can be a preload/],
    [CUBE + step("", modes, ", NLGEOM") + step(PULL), /Give it NLGEOM or NLGEOM=NO/],
    [CUBE + step("*DSLOAD\nLid, TRVEC, 3., 1., 0., 0.\n") + nlgeom(""), /TRVEC is not supported under NLGEOM/],
    [CUBE + nlgeom(PULL) + step("*BOUNDARY, FIXED\nTop, 3\n"), /where an earlier step left them/],
  ];
  for (const [deck, message] of faults) match(await refusal(importDeck(deck)), message);
});

Deno.test("decks that yield or are of rubber meet their closed forms, and so do those that we write of them", async () => {
  for (const [what, { deck, forces, tolerance = 1e-7, unwritten }] of Object.entries(NONLINEAR_DECKS)) {
    const bench = await solveDeck(deck);
    const found = await forcesIn(bench);
    const largest = Math.max(...found.map(Math.abs));
    assertAllClose(found, forces.map((force, k) => Number.isNaN(force) ? found[k] : force), tolerance * largest, what);
    if (unwritten) match(await refusal(rewritten(bench)), unwritten);
    else {assertAllClose(
        await forcesIn(await solveDeck(await rewritten(bench))),
        found,
        1e-7 * largest,
        `${what}, written`,
      );}
  }
});

Deno.test("time points and increments add frames to the tenths of a step", async () => {
  const asked = (name: string) => `*EL FILE, TIME POINTS=${name}\nS\n`;
  const lists =
    "*TIME POINTS, NAME=Own\n0.5, 3., 7.\n*TIME POINTS, NAME=Total, GENERATE, TIME=TOTAL TIME\n1.25, 1.7, 0.2\n";
  const cases: [string, string, number[][]][] = [
    [ELASTIC, step(asked("own"), "*STATIC\n1., 4.", ", NLGEOM") + step(""), [[0.125, 0.75], []]],
    [STEEL, step(asked("Total")) + step("") + step(""), [[], [0.25, 0.45, 0.65], []]],
    [STEEL, step(asked("Total")) + step("*NODE FILE, FREQUENCY=2\nU\n"), [[], []]],
    [ELASTIC, step("", "*STATIC, DIRECT\n0.7, 2.", ", NLGEOM"), [[0.35]]],
    [ELASTIC, step("", "*STATIC\n0.01, 1., , 0.06", ", NLGEOM"), [[]]],
    [STEEL, step("", "*STATIC\n0.01, 1., , 0.06"), [Array.from({ length: 10 }, (_, k) => (2 * k + 1) / 20)]],
  ];
  for (const [material, steps, expected] of cases) {
    const { engine } = await importDeck(cube(material, lists) + steps);
    const times = engine.model.steps.values().map((own) => ("times" in own ? own.times : undefined) ?? []);
    deepEqual(times.map((own) => own.filter((time) => Math.abs(10 * time - Math.round(10 * time)) > 1e-9)), expected);
    ok(times.every((own) => own.length === 0 || own.includes(0.3)));
  }
});

Deno.test("RIKS goes its largest load factor times the way from the step before", async () => {
  const riks = (data: string) => step(pulled(2), `*STATIC, RIKS\n0.1, 1., , , ${data}`);
  const whole = await solveDeck(cube(STEEL) + small(pulled(1.5)) + riks("5."));
  assertClose((await forcesIn(whole)).at(-1)!, 4, 1e-7);
  match(whole.warnings, /Multiply the load factors/);
  const stopped = await solveDeck(cube(STEEL) + riks("5., 7, 3, 0.007"));
  for (const bench of [stopped, await solveDeck(await rewritten(stopped))]) {
    assertClose(await bench.rise(), 0.007, 1e-9);
    assertClose((await forcesIn(bench))[1], 3, 1e-6);
  }
  const squeezed = step("*DLOAD\n1, P4, 5.\n1, P6, 5.\n");
  const preloaded = await solveDeck(cube(ELASTIC) + squeezed + riks("5., 7, 3, 0.007"));
  assertClose((await forcesIn(preloaded)).at(-1)!, 7 - 0.3 * 5, 1e-6, "the earlier load is whole at the end");
  match((await importDeck(cube(STEEL) + riks(", 7, 3, 0.007"))).warnings, /ends at the factor 1 at the latest/);
});

Deno.test("*IMPERFECTION moves the nodes that it lists", async () => {
  const { engine } = await importDeck(cube(ELASTIC, "*IMPERFECTION\nTop, 0.1, , -0.25\n2, , 0.05\n"));
  deepEqual([6, 1, 0].map((node) => engine.model.mesh.position(node)), [[1.1, 1, 0.75], [1, 0.05, 0], [0, 0, 0]]);
});

const ABAQUS = "*PREPRINT\n";
const rubber = (law: string) => cube(`*HYPERELASTIC, ${law}\n`);

Deno.test("a D1 of 0 is CalculiX's default, and in a deck for Abaqus keeps the volume", async () => {
  for (const [dialect, bulkModulus] of [["", 120], [ABAQUS, 30000]] as const) {
    const { engine } = await importDeck(dialect + rubber("NEO HOOKE\n3.") + finite(""));
    assertClose(engine.model.materials.values()[0].rubber!.bulkModulus, bulkModulus, 1e-9);
  }
});

Deno.test("where CalculiX makes something else of a nonlinear material, a warning says so", async () => {
  const cases: [string, RegExp][] = [
    [cube(KINEMATIC) + small(""), /far too low a stress/],
    [
      cube(`${ELASTIC}*PLASTIC, HARDENING=KINEMATIC\n2., 0.\n3., 0.1\n`) + finite(""),
      /goes on past the plastic strain 0.1/,
    ],
    [rubber("NEO HOOKE\n3., 0.") + finite(""), /only 20 times the shear modulus/],
    [rubber("NEO HOOKE\n3e7, 1e-11") + finite(""), /ignores a D1 under 1e-10/],
    [rubber("YEOH\n3., 0.1, 0.1, 0.01") + finite(""), /puts a value of its own/],
    [rubber("YEOH\n3., 0.1, 0.1, 0.01, 0.01, 1e30") + finite(""), /D2 is left out; .* adds 0.02%/],
    [cube(STEEL) + small("*NODE FILE, TIME POINTS=None\nU\n"), /no \*TIME POINTS named "None"/],
  ];
  for (const [deck, message] of cases) match((await importDeck(deck)).warnings, message);
  equal((await importDeck(cube(KINEMATIC) + finite(moved(0.01) + "*CONTROLS, PARAMETERS=FIELD\n1e-5\n"))).warnings, "");
});

Deno.test("the nonlinear materials and controls that we lack are refused by name", async () => {
  const riks = (cards: string, data = "2.") => step(cards, `*STATIC, RIKS\n0.1, 1., , , ${data}`);
  const plastic = (cards: string) => cube(`${ELASTIC}*PLASTIC${cards}\n`) + small("");
  const peak = "*AMPLITUDE, NAME=Peak\n0., 0., 0.5, 1., 1., 0.\n";
  const faults: [string, RegExp][] = [
    [plastic(", HARDENING=KINEMATIC\n2., 0.\n3., 0.1\n3.5, 0.2"), /do not lie on one line/],
    [plastic(", HARDENING=KINEMATIC\n2., 0.\n1., 0.1"), /its strains and stresses rise/],
    [ABAQUS + plastic(", HARDENING=COMBINED\n2., 0.\n3., 0.1"), /saturates/],
    [plastic(", HARDENING=COMBINED, DATA TYPE=PARAMETERS\n2., 30., 4."), /gamma of 0/],
    [plastic("\n2., 0.\n*CYCLIC HARDENING\n2., 0."), /needs a \*PLASTIC with HARDENING=COMBINED/],
    [plastic(", HARDENING=JOHNSON COOK\n2., 3., 0.5\n*RATE DEPENDENT, TYPE=JOHNSON COOK\n0.1, 1."), /has no rates/],
    [cube(STEEL) + small("") + finite(""), /Give NLGEOM to both/],
    [cube(STEEL) + small("") + step("", "*FREQUENCY\n3", ", PERTURBATION"), /only a linear step can be a preload/],
    [rubber("ARRUDA-BOYCE\n3., 7., 0.1") + finite(""), /"ARRUDA-BOYCE" .* The laws of rubber/],
    [rubber("POLYNOMIAL, N=2\n3., 1., 0., 0.2, 0., 0.1, 1e30") + finite(""), /for its C11/],
    [rubber("YEOH, N=2\n3., 1., 0., 0.1") + finite(""), /YEOH takes no N/],
    [rubber("YEOH\n3., 0.1, 0.1, 0.01, 1e-7") + finite(""), /D2 is not supported/],
    [rubber(`NEO HOOKE\n3., 0.1\n${ELASTIC}`) + finite(""), /cannot have \*ELASTIC too/],
    [rubber("NEO HOOKE\n3., 0.1") + small("", ", NLGEOM=NO"), /law of finite strain/],
    [ABAQUS + rubber("NEO HOOKE\n3., 0.1") + small(""), /law of finite strain/],
    [cube(STEEL) + riks(pulled(1)) + small(""), /must be the last/],
    [cube(STEEL, peak) + riks(pulled(1, ", AMPLITUDE=Peak")), /no time for an AMPLITUDE/],
    [cube(STEEL) + riks(pulled(1), "2., 7, 4, 0.1"), /not at a rotation/],
    [cube(STEEL) + small(pulled(1)) + riks(moved(0.1)), /cannot add supports/],
    [cube(ELASTIC, "*IMPERFECTION, FILE=modes, STEP=1\n1, 0.1\n"), /modes of another run cannot be read/],
    [
      cube(`${STEEL}*EXPANSION\n1e-5\n`, `${peak}*INITIAL CONDITIONS, TYPE=TEMPERATURE\nNall, 20.\n`) +
      small("*TEMPERATURE, AMPLITUDE=Peak\nTop, 90.\nBase, 50.\n"),
      /in one proportion/,
    ],
  ];
  for (const [deck, message] of faults) match(await refusal(importDeck(deck)), message);
});
