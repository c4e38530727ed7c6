// Every command, in models that have no symmetry: all of each output must come back from every variation.
import { deepEqual, ok } from "node:assert/strict";
import { COMMANDS, diskFiles, Engine, memoryFiles, type Output } from "../../../engine/mod.ts";
import { compareOutputs, Original, Replica } from "../../../engine/replay/mod.ts";
import { MODELS } from "./models.ts";
import { NONLINEAR_MODELS } from "./nonlinear_models.ts";

const NOT_COMPARED = /global axes/;

for (const [title, commands] of Object.entries(MODELS)) {
  Deno.test(`every output of ${title} comes back`, async () => {
    const written = memoryFiles();
    const read = async (path: string) => (await written.exists(path) ? written : diskFiles).read(path);
    const run = async ({ adapt }: Original | Replica) => {
      const engine = new Engine({ files: { ...written, read }, adaptCommand: adapt });
      const outputs: Output[] = [];
      for (const [command, params] of commands) outputs.push(await engine.execute(command, params));
      return outputs;
    };
    const original = new Original();
    const outputs = await run(original);
    const faults: string[] = [];
    for (const [name, strongest] of original.variations().filter(([, { remeshes }]) => !remeshes)) {
      for (const variation of [strongest, ...strongest.fallback ? [strongest.fallback] : []]) {
        const replica = new Replica(original, variation);
        const findings = (await run(replica)).flatMap((replayed, k) =>
          compareOutputs(replica, outputs[k], replayed).map((finding) => ({ ...finding, command: commands[k][0] }))
        );
        ok(findings.some(({ verdict }) => verdict === "agrees"));
        const isExcused = (reason: string) =>
          variation.transformation.slants && NOT_COMPARED.test(reason) ||
          title in NONLINEAR_MODELS && /other increments/.test(reason);
        for (const finding of findings) {
          if (finding.verdict === "differs" || finding.verdict === "incomparable" && !isExcused(finding.reason)) {
            faults.push(`${name}: ${JSON.stringify(finding)}`);
          }
        }
      }
    }
    deepEqual(faults, []);
  });
}

Deno.test("those models use every command", () => {
  const used = new Set(Object.values(MODELS).flat().map(([command]) => command));
  deepEqual(COMMANDS.map(({ name }) => name).filter((name) => !used.has(name)), []);
});
