// What decks of surfaces, trusses, springs and buckling mean, against CalculiX.
import { equal, match, ok } from "node:assert/strict";
import { join } from "node:path";
import { solveDeck } from "../unit/formats/importing.ts";
import { AGREED, DISPUTED } from "../unit/formats/inp/surface_decks.ts";
import { inScratchFolder, onPath, testsWith } from "./programs.ts";

const [ccx] = onPath("ccx");
const test = testsWith(ccx, "CalculiX (ccx)");

/** CalculiX's shells are bricks, and the meshes are coarse. A wrong sign, side or factor differs by far more. */
const AGREEING = 0.02;

function lastProcedure(deck: string): string {
  return [...deck.matchAll(/\*(STATIC|BUCKLE|FREQUENCY|HEAT)/g)].at(-1)![1];
}

/** The last step's first factor or frequency, or else the tip's displacement or temperature. */
function solveThere(deck: string): Promise<number[]> {
  const procedure = lastProcedure(deck);
  const request = { STATIC: "U", HEAT: "NT" }[procedure];
  const printing = deck.replace(/\*END STEP\n$/, request ? `*NODE PRINT, NSET=Tip, GLOBAL=YES\n${request}\n$&` : "$&");
  return inScratchFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "job.inp"), printing);
    const { code, stdout } = await new Deno.Command(ccx, { args: ["job"], cwd, env: { OMP_NUM_THREADS: "1" } })
      .output();
    equal(code, 0, new TextDecoder().decode(stdout).slice(-400));
    const text = await Deno.readTextFile(join(cwd, "job.dat"));
    const found = [...text.matchAll(request ? /set TIP.*\s+\d+ (.*)/g : /^ +1 +(\S+E.*)/gm)];
    const numbers = found.at(request ? -1 : 0)![1].trim().split(/\s+/).map(Number);
    return procedure === "FREQUENCY" ? [numbers[2]] : numbers;
  });
}

/** As a share of the larger answer. */
async function disagreement(deck: string): Promise<{ share: number; warnings: string }> {
  const bench = await solveDeck(deck);
  const tip = async () => (await bench.run("solve.probe", { on: "Tip" })).nodes[0];
  const ours: number[] = await {
    STATIC: async () => (await tip()).displacement,
    HEAT: async () => [(await tip()).temperature],
    BUCKLE: async () => (await bench.run("solve.buckling")).factors.slice(0, 1),
    FREQUENCY: async () => (await bench.run("solve.modes")).frequencies.slice(0, 1),
  }[lastProcedure(deck)]!();
  const theirs = await solveThere(deck);
  const share = Math.hypot(...ours.map((u, i) => u - theirs[i])) / Math.max(Math.hypot(...ours), Math.hypot(...theirs));
  return { share, warnings: bench.warnings };
}

for (const [topic, decks] of Object.entries(AGREED)) {
  test(`CalculiX agrees: ${topic}`, async () => {
    for (const [what, deck] of Object.entries(decks)) {
      const { share } = await disagreement(deck);
      ok(share < AGREEING, `${what}: ${share}`);
    }
  });
}

test("CalculiX differs on surfaces and buckling wherever we say that it does", async () => {
  for (const [what, { deck, warning }] of Object.entries(DISPUTED)) {
    const { share, warnings } = await disagreement(deck);
    ok(share > 3 * AGREEING, `${what}: ${share}`);
    match(warnings, warning);
  }
});
