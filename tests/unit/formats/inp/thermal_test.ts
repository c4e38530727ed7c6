import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { Bench, CUBE_MESH, importDeck, refusal, solveDeck, step } from "../importing.ts";
import {
  AGREED,
  cube,
  DISPUTED,
  endOf,
  given,
  HOT,
  PLY,
  ROUND,
  SLANTED,
  SOFTENING,
  steady,
  transient,
} from "./thermal_decks.ts";

const ABAQUS = "*PREPRINT\n";
const WARMED = step(given("Nall", 200));
const EXPLICIT = "*DYNAMIC, EXPLICIT\n, 1.";

async function endHere(deck: string): Promise<number[]> {
  return endOf(await (await solveDeck(deck)).node(7));
}

Deno.test("temperatures, films, radiation and directions have the closed form's answer", async () => {
  for (const [what, { deck, end, warning }] of Object.entries({ ...AGREED, ...DISPUTED })) {
    if (end === undefined && !warning) continue;
    const bench = await solveDeck(deck);
    if (end !== undefined) assertClose(endOf(await bench.node(7)).at(-1)!, end, 1e-4, what);
    if (warning) match(bench.warnings, warning, what);
    else doesNotMatch(bench.warnings, /CalculiX|Abaqus/, what);
  }
});

Deno.test("the data line of a transient step sets its increments", async () => {
  const stepOf = async (procedure: string) => {
    const bench = await importDeck(cube() + steady(HOT) + step("", procedure));
    const { duration, maxIncrement, isIncrementFixed, needs } = bench.engine.model.steps.get("Step-2") as never;
    return [duration, maxIncrement, isIncrementFixed, needs];
  };
  deepEqual(await stepOf("*HEAT TRANSFER, DIRECT\n.5, 8."), [8, 0.5, true, ["Step-1"]]);
  deepEqual(await stepOf("*HEAT TRANSFER, DIRECT=NO, DELTMX=5.\n.5, 8., 1e-5, 2."), [8, 2, false, ["Step-1"]]);
  deepEqual(await stepOf("*HEAT TRANSFER, END=PERIOD\n.5, 8., , 1e30"), [8, undefined, false, ["Step-1"]]);
  match(
    (await importDeck(cube() + step("", "*HEAT TRANSFER"))).warnings,
    /Without STEADY STATE this step is transient/,
  );
});

Deno.test("modes are those at the initial temperatures in CalculiX, and at the latest in Abaqus", async () => {
  const lowest = async (deck: string): Promise<number> =>
    (await (await solveDeck(deck + step("", "*FREQUENCY\n1"))).run("solve.modes")).frequencies[0];
  const cold = await lowest(cube());
  assertClose(await lowest(cube({ elastic: SOFTENING }) + WARMED), cold * Math.sqrt(1.6), 1e-6);
  assertClose(await lowest(ABAQUS + cube({ elastic: SOFTENING }) + WARMED), cold * Math.sqrt(3), 1e-6);
});

Deno.test("a deck for Abaqus has its own order of conductivities, and starts at 0", async () => {
  const { deck } = AGREED["an anisotropic conductivity"];
  const reordered = ABAQUS + deck.replace("4., 9., 7., 1.5, -2., .5", "4., 1.5, 9., -2., .5, 7.");
  assertAllClose(await endHere(reordered), await endHere(deck), 1e-10);
  assertClose((await endHere(ABAQUS + cube({ initial: "" }) + WARMED))[2], 200, 1e-9);
});

Deno.test("an orientation in a part turns with its instance", async () => {
  const instance = async (placement: string): Promise<number> => {
    const part =
      `*PART, NAME=P\n${CUBE_MESH}${SLANTED}*SOLID SECTION, ELSET=Body, MATERIAL=Soft, ORIENTATION=Axes\n*END PART\n`;
    const assembly = `*ASSEMBLY\n*INSTANCE, NAME=I, PART=P\n${placement}*END INSTANCE\n*END ASSEMBLY\n`;
    const loads = step("*BOUNDARY\nI.Base, 1, 3\n*DLOAD\nI.Body, P4, 2.\n");
    const bench = await solveDeck(`${part}${assembly}*MATERIAL, NAME=Soft\n${PLY}${loads}`);
    return (await bench.run("solve.energy")).strain;
  };
  assertClose(await instance("1., 2., 3.\n0., 1., 0., 2., 2., 5., 50.\n") / await instance(""), 1, 1e-10);
});

Deno.test("a general beam section has its own expansion", async () => {
  const deck = `*NODE, NSET=Ends\n1, 1., 2., 3.\n7, 1., 2., 8.\n*ELEMENT, TYPE=B31, ELSET=Rod\n1, 1, 7
*BEAM GENERAL SECTION, ELSET=Rod, SECTION=GENERAL\n2., .3, 0., .4, .5\n1., 0., 0.\n900., 400., 2.e-5
*INITIAL CONDITIONS, TYPE=TEMPERATURE\nEnds, 20.\n*BOUNDARY\n1, 1, 6\n`;
  assertClose((await endHere(deck + step(given("Ends", 90))))[2], 7, 1e-9);
});

Deno.test("what no step uses is not read", async () => {
  const idle = cube({ expansion: "*EXPANSION, USER\n", axes: "*ORIENTATION, NAME=Axes, SYSTEM=SPHERICAL\nspread\n" })
    .replace("Nall, 20.", "Nowhere, 20., 1., 2.") + step("");
  const { ignored } = await new Bench({ "a.inp": idle }).run("model.import", { path: "a.inp" });
  deepEqual(ignored, ["*PHYSICAL CONSTANTS", "*EXPANSION", "*CONDUCTIVITY", "*SPECIFIC HEAT", "*ORIENTATION"]);
  equal((await importDeck(cube() + step(given("Nall", 20), "*STATIC", ", NLGEOM"))).warnings, "");
  match((await importDeck(cube({ expansion: "" }) + WARMED)).warnings, /strains nothing/);
});

Deno.test("what cannot be expressed is refused at its line", async () => {
  const turned = (axes: string) => cube({ elastic: PLY, axes }) + step("");
  const radiating = (card: string) => cube() + steady(HOT + card);
  const beam =
    "*ELEMENT, TYPE=B31, ELSET=Rod\n2, 7, 8\n*BEAM SECTION, ELSET=Rod, MATERIAL=Soft, SECTION=RECT\n1., 2.\n";
  const faults: [deck: string, line: string, message: RegExp][] = [
    [cube() + steady(HOT) + step(given("Top", 9)), "*STATIC", /Node 1 keeps its temperature from the step "Step-1"/],
    [cube() + steady(HOT + given("Top", 9)), "*TEMPERATURE", /In a heat step, fix temperatures/],
    [cube() + step(given("Top", 9), EXPLICIT), "*TEMPERATURE", /not supported in an explicit step/],
    [cube() + step(given("Top", 9), "*STATIC", ", PERTURBATION"), "*TEMPERATURE", /in a perturbation step/],
    [cube() + WARMED + step(given("5", 9) + given("6", 9, ", OP=NEW")), "*TEMPERATURE, OP=NEW", /first \*TEMPERATURE/],
    [cube() + step("*TEMPERATURE\nTop, 9., 2.\n"), "Top, 9., 2.", /varies across a section/],
    [cube() + step("*TEMPERATURE\nTop, 9,5\n"), "Top, 9,5", /decimal comma/],
    [cube() + step("*TEMPERATURE, FILE=a.frd\n"), "*TEMPERATURE, FILE=a.frd", /List the temperatures/],
    [cube({ initial: "" }) + WARMED, "*STATIC", /no initial temperature at 8 nodes/],
    [cube({ initial: "" }) + transient(""), "*HEAT TRANSFER, DIRECT", /no initial temperature at 8 nodes/],
    [cube({ capacity: "*DENSITY\n2.\n" }) + transient(""), "*MATERIAL, NAME=Soft", /no \*SPECIFIC HEAT/],
    [cube({ capacity: "*SPECIFIC HEAT\n2.\n" }) + transient(""), "*MATERIAL, NAME=Soft", /no \*DENSITY/],
    [cube({ capacity: "*DENSITY\n2., 0.\n1.9, 90.\n" }) + step(""), "1.9, 90.", /cannot vary with temperature/],
    [cube() + step("", "*HEAT TRANSFER\n.1, 1.", ", AMPLITUDE=RAMP"), "*STEP, AMPLITUDE=RAMP", /give an \*AMPLITUDE/],
    [cube() + step("", "*HEAT TRANSFER, END=SS\n.1, 1."), "*HEAT TRANSFER, END=SS", /use STEADY STATE/],
    [cube({ expansion: "*EXPANSION, USER\n1.\n" }) + WARMED, "*EXPANSION, USER", /no user subroutines/],
    [cube({ expansion: "*EXPANSION\n1., 50.\n2., 40.\n" }) + WARMED, "2., 40.", /sort the lines/],
    [
      cube({ elastic: PLY + PLY.replace(/.*\n9/, "8") }) + step(""),
      "8000., 2000., 1000., .3, .2, .25, 700., 500.",
      /cannot vary/,
    ],
    [
      cube({ elastic: PLY.replace("\n300.", "") }) + step(""),
      "*ELASTIC, TYPE=ENGINEERING CONSTANTS",
      /9 values on 2 lines/,
    ],
    [
      cube({ elastic: PLY.replace(".3,", "3.,") }) + step(""),
      "*ELASTIC, TYPE=ENGINEERING CONSTANTS",
      /positive definite/,
    ],
    [
      cube({ elastic: "*ELASTIC, TYPE=LAMINA\n9., 2., 0.3, 3.\n" }) + step(""),
      "*SOLID SECTION, ELSET=Body, MATERIAL=Soft",
      /all nine constants/,
    ],
    [cube({ elastic: PLY }) + step("", EXPLICIT), "*ELASTIC, TYPE=ENGINEERING CONSTANTS", /in an explicit step/],
    [cube({ elastic: PLY }) + beam + step(""), beam.split("\n")[2], /A beam's moduli/],
    [turned(`${ROUND}3, 30.\n`), "3, 30.", /further rotation of cylindrical axes/],
    [turned(`${SLANTED}4, 30.\n`), "4, 30.", /no local axis 4/],
    [turned("*ORIENTATION, NAME=Axes\nSpread\n"), "Spread", /\*DISTRIBUTION/],
    [turned("*ORIENTATION, NAME=Axes\n1., 2., 3., 2., 4., 6.\n"), "1., 2., 3., 2., 4., 6.", /no length/],
    [
      turned(SLANTED.replace("Axes", "Axes, SYSTEM=SPHERICAL")),
      "*ORIENTATION, NAME=Axes, SYSTEM=SPHERICAL",
      /SYSTEM may be/,
    ],
    [
      turned(SLANTED.replace("Axes", "Axis")),
      "*SOLID SECTION, ELSET=Body, MATERIAL=Soft, ORIENTATION=Axes",
      /no orientation/,
    ],
    [radiating("*RADIATE\n1, R2CR, 9., .5\n"), "1, R2CR, 9., .5", /Cavity radiation is not supported/],
    [radiating("*RADIATE\n1, R2, 9., 1.5\n"), "1, R2, 9., 1.5", /emissivity lies from 0 to 1/],
    [radiating("*RADIATE\n1, R2, 9., .5\n").replace(/\*PHYS.*\n/, ""), "*RADIATE", /add \*PHYSICAL CONSTANTS/],
  ];
  for (const [deck, line, message] of faults) {
    const said = await refusal(importDeck(deck));
    match(said, message);
    match(said, new RegExp(`deck.inp:${deck.split("\n").lastIndexOf(line) + 1}:`));
  }
});
