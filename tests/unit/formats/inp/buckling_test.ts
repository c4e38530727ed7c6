// Buckling steps and preloads in decks.
import { match } from "node:assert/strict";
import { assertClose } from "../../assert_close.ts";
import { importDeck, refusal, solveDeck, step } from "../importing.ts";
import { BUCKLE, CANTILEVER, COLD, MODES, push } from "./surface_decks.ts";

const ABAQUS = "*PREPRINT\n";
const PERTURBATION = ", PERTURBATION";
/** Euler's load of the cantilever. Shear and the mesh change it by less than 0.1%. */
const EULER = Math.PI ** 2 * 2000 * 0.04 ** 3 / 12 / 16;

async function factorOf(deck: string): Promise<number> {
  return (await (await solveDeck(deck)).run("solve.buckling")).factors[0];
}

Deno.test("earlier loads are a preload in Abaqus, and in CalculiX only with PERTURBATION", async () => {
  const cases: [string, string, number][] = [["", "", 0], ["", PERTURBATION, 0.003], [ABAQUS, "", 0.003]];
  for (const [dialect, parameters, preload] of cases) {
    const deck = dialect + CANTILEVER + step(push(0.003)) + step(push(0.002), "*BUCKLE\n1", parameters);
    assertClose(0.002 * await factorOf(deck) + preload, EULER, 1e-3 * EULER, dialect + parameters);
  }
});

Deno.test("the loads of a buckling step carry on in CalculiX, and those before it in Abaqus", async () => {
  for (const [dialect, load] of [["", 0.002], [ABAQUS, 0.003]] as const) {
    const bench = await solveDeck(
      dialect + CANTILEVER + step(push(0.003)) + step(push(0.002), "*BUCKLE\n1") + step(""),
    );
    assertClose((await bench.run("solve.reactions", { on: "all", step: "Step-3" })).force[0], load, 1e-12);
  }
});

Deno.test("a rise in temperature and a prescribed displacement are multiplied, but not in a preload", async () => {
  // The end is free across, so the strip buckles at Euler's strain.
  const strain = EULER / (2000 * 0.04);
  const held = `${CANTILEVER}End, 1\n${COLD.replace("0.\n", "20.\n")}`.replace("1.e-3\n", "1.e-3, 0., 0.\n").replace(
    "*EXPANSION",
    "*EXPANSION, TYPE=ORTHO",
  );
  const heat = "*TEMPERATURE\nNall, 20.02\n";
  const move = "*BOUNDARY\nEnd, 1, 1, -6.e-5\n";
  assertClose(2e-5 * await factorOf(held + step(heat, BUCKLE)), strain, 1e-3 * strain);
  assertClose(3e-5 * await factorOf(held + step(move) + step("", BUCKLE)), strain, 1e-3 * strain);
  const preloaded = held + step(heat) + step(move, BUCKLE, PERTURBATION);
  assertClose(2e-5 + 3e-5 * await factorOf(preloaded), strain, 1e-3 * strain);
});

Deno.test("Abaqus's frequencies take no preload from a linear step", async () => {
  const first = async (deck: string): Promise<number> =>
    (await (await solveDeck(deck)).run("solve.modes")).frequencies[0];
  const steps = step(push(0.003)) + step("", MODES, PERTURBATION);
  const free = await first(CANTILEVER + step("", MODES));
  assertClose(await first(ABAQUS + CANTILEVER + steps), free, 1e-9 * free);
  // The mode and the buckled shape of a cantilever differ a little, which raises the frequency by under 2%.
  assertClose(await first(CANTILEVER + steps), free * Math.sqrt(1 - 0.003 / EULER), 0.02 * free);
});

Deno.test("what a buckling step cannot take is refused or told of", async () => {
  const heatStep = step("*BOUNDARY\nRoot, 11, 11, 5.\n", "*HEAT TRANSFER, STEADY STATE");
  const cases: [string, RegExp][] = [
    [step(push(1), "*BUCKLE"), /lacks its data line/],
    [`*AMPLITUDE, NAME=A\n0., 2.\n${step("*CLOAD, AMPLITUDE=A\nTip, 1, -1.\n", BUCKLE)}`, /no time for an AMPLITUDE/],
    [COLD + heatStep + step(push(1), BUCKLE, PERTURBATION), /heat step "Step-1" cannot be this step's preload/],
    [
      COLD + step("*TEMPERATURE\nNall, 1.\n") + step("*TEMPERATURE\nNall, 2.\n", BUCKLE, PERTURBATION),
      /must start from the initial/,
    ],
  ];
  for (const [steps, expected] of cases) match(await refusal(importDeck(CANTILEVER + steps)), expected);
  match(
    (await importDeck(ABAQUS + CANTILEVER + step(push(1), "*BUCKLE\n2, 50., 4, 30"))).warnings,
    /bounds .* not used/,
  );
  match((await importDeck(CANTILEVER + step("", push(1) + BUCKLE))).warnings, /stands before \*BUCKLE/);
});
