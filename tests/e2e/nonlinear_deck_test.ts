// Decks that yield, are of rubber or deflect far, against CalculiX.
import { equal, ok } from "node:assert/strict";
import { join } from "node:path";
import { assertAllClose, assertClose } from "../unit/assert_close.ts";
import { importDeck, solveDeck } from "../unit/formats/importing.ts";
import {
  cube,
  forcesIn,
  KINEMATIC,
  moved,
  NONLINEAR_DECKS,
  rewritten,
  small,
} from "../unit/formats/inp/nonlinear_decks.ts";
import { inScratchFolder, onPath, testsWith } from "./programs.ts";

const [ccx] = onPath("ccx");
const test = testsWith(ccx, "CalculiX (ccx)");

/** CalculiX prints seven digits, and is told to iterate to six. */
const PRINTED = 1e-5;

/** As `forcesIn`. */
function forcesThere(deck: string): Promise<number[]> {
  const requests =
    "*CONTROLS, PARAMETERS=FIELD\n1e-6, 1e-6\n*NODE PRINT, NSET=Base, TOTALS=ONLY, TIME POINTS=Middle\nRF\n";
  const printing = deck.replace(/^\*NODE FILE.*\n/gm, "").replace(
    /(\*STATIC[^]*?)\*END STEP/g,
    `$1${requests}*END STEP`,
  )
    .replace(/(\*HEAT TRANSFER[^]*?)\*END STEP/g, "$1*NODE PRINT, NSET=Base\nNT\n*END STEP")
    .replace("*STEP", "*TIME POINTS, NAME=Middle\n0.5\n*STEP");
  return inScratchFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "job.inp"), printing);
    const { code, stdout } = await new Deno.Command(ccx, { args: ["job"], cwd, env: { OMP_NUM_THREADS: "1" } })
      .output();
    equal(code, 0, new TextDecoder().decode(stdout).slice(-500) + printing);
    const totals = (await Deno.readTextFile(join(cwd, "job.dat"))).matchAll(/total force.*\s+\S+ +\S+ +(\S+)/g);
    return [...totals].map(([, force]) => -Number(force));
  });
}

test("CalculiX agrees on decks that yield or are of rubber, and on those that we write of them", async () => {
  for (const [what, { deck, forces, tolerance = PRINTED, unwritten }] of Object.entries(NONLINEAR_DECKS)) {
    const bench = await solveDeck(deck);
    const ours = await forcesIn(bench);
    const largest = Math.max(...ours.map(Math.abs));
    // After a heat step CalculiX jumps to its temperatures, where we ramp.
    const compared = (all: number[]) => all.filter((_, k) => !(deck.includes("*HEAT") && Number.isNaN(forces[k])));
    for (const theirs of unwritten ? [deck] : [deck, await rewritten(bench)]) {
      assertAllClose(compared(await forcesThere(theirs)), compared(ours), tolerance * largest, `${what}\n${theirs}`);
    }
  }
});

test("without NLGEOM, CalculiX's kinematic hardening is as far off as the warning says", async () => {
  const deck = cube(KINEMATIC) + small(moved(0.012));
  ok((await importDeck(deck)).warnings.includes("far too low a stress"));
  assertClose((await forcesIn(await solveDeck(deck)))[1], 4, 1e-7);
  ok((await forcesThere(deck))[1] < 3);
});
