// Asks the real CalculiX for single values.
import { join } from "node:path";
import { Engine, type Output } from "../../../engine/mod.ts";
import { type DeckRunner, Peer } from "../../../engine/peer/mod.ts";
import type { Entry } from "../../unit/models.ts";
import { inScratchFolder, onPath, testsWith } from "../programs.ts";

const [ccx] = onPath("ccx");
export const test = testsWith(ccx, "CalculiX (ccx)");

const runDeck: DeckRunner = (deck) =>
  inScratchFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "a.inp"), [...deck].join(""));
    await new Deno.Command(ccx, { args: ["a"], cwd }).output();
    const [dat, frd] = ["a.dat", "a.frd"].map((name) => Deno.readTextFileSync(join(cwd, name)));
    return { dat, frd };
  });

/** Gives a function that reads one value of a command from CalculiX, and says why where it is missing. */
export async function peerOf(entries: Entry[]) {
  const peer = new Peer(runDeck);
  const engine = new Engine({ adaptCommand: peer.adapt });
  for (const [command, params] of entries) await engine.execute(command, params);
  return async (command: string, params: object, pointer: string) => {
    const ours = await engine.execute(command, params);
    const { output, lack } = await peer.answer(ours, pointer);
    const read = (whole: Output) =>
      pointer.split("/").slice(1).reduce<unknown>((part, key) => (part as Output)[key], whole) as number;
    return { value: read(output), own: read(ours), lack };
  };
}
