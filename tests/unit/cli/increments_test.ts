import { deepEqual, equal, match } from "node:assert/strict";
import { IncrementLog } from "../../../engine/cli/increments.ts";

Deno.test("increments are listed under their step, and quick ones are skipped unless they were cut back", () => {
  const log = new IncrementLog();
  const report = { step: "Bend", increment: 1, time: 0.25, residuals: [0.31, 2.2e-4, 0] };
  deepEqual(log.linesOf(report, 0), [
    'Step "Bend"',
    "  increment  time or load  iterations  residuals",
    "          1  0.25                   3  3e-1 2e-4 0",
  ]);
  deepEqual(log.linesOf({ ...report, increment: 2 }, 20), []);
  const residuals = [1, 2, 3, 4, 5, 6, 7, 80];
  match(
    log.linesOf({ ...report, residuals, trouble: "diverged" }, 30)[0],
    / 8 +1e0 … 5e0 6e0 7e0 8e1 +cut back: diverged$/,
  );
  equal(log.linesOf(report, 200).length, 1);
  // The last increment of a step is never lost.
  deepEqual(log.linesOf({ ...report, increment: 9 }, 201), []);
  match(log.linesOf({ ...report, step: "Release" }, 202).join("\n"), /^ +9 .*\nStep "Release"\n/);
  deepEqual(log.finish(), []);
});
