import { deepEqual, match } from "node:assert/strict";
import { assertClose } from "../../assert_close.ts";
import { CUBE, importDeck, PULL, refusal, solveDeck, step } from "../importing.ts";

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
    [CUBE + nlgeom("*DLOAD\nBody, CENTRIF, 3., 0., 0., 0., 1., 0., 0.\n"), /CENTRIF is not supported under NLGEOM/],
    [CUBE + step("*DSLOAD\nLid, TRVEC, 3., 1., 0., 0.\n") + nlgeom(""), /TRVEC is not supported under NLGEOM/],
    [CUBE.replace("*DENSITY", "*PLASTIC\n5., 0.\n*DENSITY") + nlgeom(PULL), /\*PLASTIC is not supported/],
    [CUBE + nlgeom(PULL) + step("*BOUNDARY, FIXED\nTop, 3\n"), /where an earlier step left them/],
  ];
  for (const [deck, message] of faults) match(await refusal(importDeck(deck)), message);
});
