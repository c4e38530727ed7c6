// A nonlinear step as a terminal and a script meet it.
import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { SOLVE } from "../../unit/models.ts";
import { OVERLOADED } from "../../unit/results/path_models.ts";
import { onPath } from "../programs.ts";
import { shellTest } from "./shell.ts";

shellTest("a step that stops exits with 1, and still prints and writes what it reached", async (shell) => {
  shell.model(OVERLOADED, [SOLVE]);
  const { code, stdout, stderr } = await shell.bash("modelcraft run model.json --out a.csv");
  equal(code, 1);
  match(stdout, /^First \(.*^Over: INCOMPLETE \(.*Stopped +at t = 0\.41\d+ of 1/ms);
  match(stderr, /Wrote a\.csv, of step "Over", marked as incomplete\.\nerror: .*The step "Over" .*limit load.*\n$/);
  doesNotMatch(stderr, /residuals/);
  deepEqual(shell.names().filter((name) => name.endsWith(".csv")), ["a.csv", "a_First.csv"]);
});

shellTest("--json says that the run is incomplete, while a terminal follows the increments", async (shell) => {
  if (onPath("script").length === 0) return;
  shell.model(OVERLOADED, [SOLVE]);
  const { code, stdout: terminal } = await shell.bash(
    `script -qec "$(printf '%q ' "\${program[@]}") run model.json --json > out.json" /dev/null`,
  );
  equal(code, 1);
  match(
    terminal,
    /Step "First"\s+increment +time or load +iterations +residuals\s+1 .*Step "Over".*cut back: .*error: /s,
  );
  const { incomplete, ...rest } = JSON.parse(shell.read("out.json"));
  deepEqual([incomplete.step, Object.keys(incomplete), rest], ["Over", ["step", "time", "cause"], {}]);
});

shellTest("a study of a step that stops gives no verdict", async (shell) => {
  shell.model(OVERLOADED, [SOLVE]);
  const { code, stdout, stderr } = await shell.bash("modelcraft run model.json --refine 1,2,4 --json");
  deepEqual([code, stdout], [1, ""]);
  match(stderr, /At × 1: The step "Over"/);
});
