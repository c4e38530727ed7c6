// Decks of trusses, springs and dashpots.
import { equal, match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { importDeck, refusal, solveDeck, step } from "../importing.ts";
import { CANTILEVER, SPRUNG, TRIPOD, TRUSS } from "./surface_decks.ts";

const PAIR = "*NODE\n1, 0., 0., 0.\n2, 0., 0., 0.\n";

function link(type: string, element: string, lines: string): string {
  const set = `Link${element[0]}`;
  return `*ELEMENT, TYPE=${type}, ELSET=${set}\n${element}\n*${type.slice(0, -1)}, ELSET=${set}\n${lines}\n`;
}

Deno.test("springs in series need no supports in the directions that they leave alone", async () => {
  for (const [dof, field] of [[2, "displacement"], [5, "rotation"]] as const) {
    const springs = link("SPRING1", "1, 1", `${dof}\n40.`) + link("SPRING2", "2, 1, 2", `${dof}, ${dof}\n10.`);
    const bench = await solveDeck(PAIR + springs + step(`*CLOAD\n2, ${dof}, 0.2\n`));
    assertAllClose((await bench.node(2))[field], [0, 0.025, 0], 1e-14, field);
  }
});

Deno.test("two springs on one node add up, and one against rotation holds a shell", async () => {
  const twice = link("SPRING1", "1, 1\n2, 1", "3\n40.");
  assertClose(
    (await (await solveDeck(PAIR + twice + step("*CLOAD\n1, 3, 0.2\n"))).node(1)).displacement[2],
    0.0025,
    1e-14,
  );
  const hinged = CANTILEVER.replace("Root, 1, 6", "Root, 1, 4\nRoot, 6") + link("SPRING1", "99, 37", "5\n40.");
  const bench = await solveDeck(hinged + step("*CLOAD\n45, 3, 1.e-4\n"));
  assertClose((await bench.node(37)).rotation[1], -2e-4 / 40, 1e-12);
});

Deno.test("a truss moves as springs of EA / L do, and its nodes have no rotations", async () => {
  const load = step("*CLOAD\nTip, 1, 0.01\nTip, 3, -0.03\n");
  const lengths = [Math.hypot(1, 0.5, 2), Math.hypot(2, 0.5, 2), Math.hypot(1, 1.5, 2)];
  const springs = lengths.map((L, k) => link("SPRINGA", `${k + 1}, ${k + 1}, 4`, `,\n${2000 * 0.02 / L}`)).join("");
  const [bars, sprung] = await Promise.all(
    [TRUSS.replace("Root, 1, 3", "Root, ENCASTRE"), TRIPOD + springs].map(async (model) =>
      (await (await solveDeck(model + load)).node(4)).displacement
    ),
  );
  assertAllClose(bars, sprung, 1e-13);
  match(await refusal(importDeck(TRUSS + step("*CLOAD\nTip, 4, 1.\n"))), /Node 4 has no rotations/);
});

Deno.test("what is doubtful about a spring is told of", async () => {
  match((await importDeck(PAIR + link("SPRING1", "1, 1", "3\n0."))).warnings, /is 0, so it does nothing/);
  const turned = `${SPRUNG}*TRANSFORM, NSET=Tip\n1., 1., 0., 0., 1., 0.\n`;
  match((await importDeck(turned + link("SPRING1", "9, 4", "1\n2."))).warnings, /acts along a global axis/);
  equal((await importDeck(SPRUNG)).warnings, "");
});

Deno.test("what a spring or a truss cannot be is refused by name", async () => {
  const cases: [string, RegExp][] = [
    [SPRUNG.replace("*SPRING, ", "*SPRING, NONLINEAR, "), /"NONLINEAR" .* are linear/],
    [`${SPRUNG}50., , 100.\n`, /cannot vary with the frequency or the temperature/],
    [SPRUNG.replace("40.", "40,5"), /may be one number with a comma/],
    [SPRUNG.replace("40.", "-40."), /negative constant/],
    [SPRUNG.replace("*SPRING,", "*DASHPOT,"), /needs a \*SPRING/],
    [SPRUNG.replace(/\*SPRING,[^]*/, "") + step(""), /Element 1 has no \*SPRING/],
    [PAIR + link("SPRING1", "1, 1", "40."), /a line with its degree of freedom/],
    [PAIR + link("DASHPOT2", "1, 1, 2", "1, 2\n40."), /same degree of freedom/],
    [PAIR + link("SPRINGA", "1, 1, 2", "40."), /Both ends of the spring lie at/],
    [TRUSS.replace("0.02\n", ""), /needs its area/],
    [TRUSS.replace("MATERIAL=Plain", "MATERIAL=Ply"), /truss's moduli/],
    [TRUSS.replace("T3D2", "T3D3").replace(/, 4\n/g, ", 4, 4\n"), /truss with 3 nodes/],
  ];
  for (const [deck, expected] of cases) match(await refusal(importDeck(deck)), expected);
});
