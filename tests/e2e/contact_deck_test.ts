// Decks with ties, contact, gaps and bolts, against CalculiX.
import { equal } from "node:assert/strict";
import { join } from "node:path";
import { assertAllClose } from "../unit/assert_close.ts";
import { importDeck } from "../unit/formats/importing.ts";
import { CONTACT_DECKS } from "../unit/formats/inp/contact_decks.ts";
import { rewritten } from "../unit/formats/inp/nonlinear_decks.ts";
import { inScratchFolder, onPath, testsWith } from "./programs.ts";

const [ccx] = onPath("ccx");
const test = testsWith(ccx, "CalculiX (ccx)");

function forcesThere(deck: string): Promise<number[]> {
  const printing = deck.replaceAll("*END STEP", "*NODE PRINT, NSET=Base, TOTALS=ONLY, FREQUENCY=1000\nRF\n*END STEP");
  return inScratchFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "job.inp"), printing);
    const { code, stdout } = await new Deno.Command(ccx, { args: ["job"], cwd, env: { OMP_NUM_THREADS: "1" } })
      .output();
    equal(code, 0, new TextDecoder().decode(stdout).slice(-500) + printing);
    const totals = (await Deno.readTextFile(join(cwd, "job.dat"))).matchAll(/total force.*\s+\S+ +\S+ +(\S+)/g);
    return [...totals].map(([, force]) => Number(force));
  });
}

test("CalculiX agrees on decks of two bricks, and on those that we write of them", async () => {
  for (const [what, { deck, forces, calculix, written = 1e-4, unwritten }] of Object.entries(CONTACT_DECKS)) {
    const largest = Math.max(...forces.map(Math.abs));
    if (calculix) assertAllClose(await forcesThere(deck), forces, calculix * largest, what);
    if (unwritten || written === false) continue;
    const ours = await rewritten(await importDeck(deck));
    assertAllClose(await forcesThere(ours), forces, written * largest, `${what}\n${ours}`);
  }
});
