// What the export makes of nonlinear steps.
import { doesNotMatch, match } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { assertAllClose } from "../assert_close.ts";
import { type Bench, importDeck, refusal, solveDeck } from "./importing.ts";
import { cube, ELASTIC, forcesIn, rewritten, STEEL } from "./inp/nonlinear_decks.ts";

async function built(material: string, commands: [string, object][]): Promise<Bench> {
  const bench = await importDeck(cube(material));
  for (const [command, params] of commands) await bench.run(command, params);
  return bench;
}

function nonlinear(name: string, params: object = {}): [string, object] {
  return ["step.nonlinear", { name, frames: 2, ...params }];
}

Deno.test("loads on one place, in any steps and with any amplitudes, take the same course in a deck", async () => {
  const random = seededRandom(16);
  const names = ["A", "B", "C"];
  for (let trial = 0; trial < 8; trial++) {
    const loads = Array.from({ length: 4 }, (): [string, object] => {
      const amplitude = [[0, random()], [0.1 + 0.8 * random(), 2 * random() - 1], [1, random()]];
      const first = Math.floor(3 * random());
      const step = names.filter((_, k) => k === first || random() < 0.4);
      const timing = { step, ...random() < 0.5 && { amplitude } };
      return random() < 0.5
        ? ["load.force", { on: "Top", force: [0, 0, 2 * random()], ...timing }]
        : ["load.pressure", { on: "Lid", value: 2 * random(), ...timing }];
    });
    const steps = names.map((name, k) => nonlinear(name, { kinematics: "small", ...k > 0 && { after: names[k - 1] } }));
    const bench = await built(STEEL, [...steps, ...loads, ["solve.run", {}]]);
    const back = await solveDeck(await rewritten(bench));
    assertAllClose(await forcesIn(back), await forcesIn(bench), 1e-7, JSON.stringify(loads));
    assertAllClose([await back.rise("C")], [await bench.rise("C")], 1e-8, JSON.stringify(loads));
  }
});

Deno.test("a deck of linear steps has only the elastic constants of its materials", async () => {
  for (const material of [STEEL, "*HYPERELASTIC, NEO HOOKE\n3., 0.1\n"]) {
    const deck = await rewritten(await built(material, [["step.static", { name: "Linear" }]]));
    match(deck, /^\*ELASTIC$/m);
    doesNotMatch(deck, /PLASTIC|HYPER/);
  }
});

Deno.test("what a deck cannot say of nonlinear steps is refused by name", async () => {
  const arc = { control: "arcLength" };
  const faults: [string, [string, object][], RegExp][] = [
    [STEEL, [["step.static", { name: "Linear" }], nonlinear("A")], /the linear step "Linear" beside "A"/],
    [ELASTIC, [["step.static", { name: "Linear" }], nonlinear("A", arc)], /the linear step "Linear" beside "A"/],
    [ELASTIC, [nonlinear("A", arc), nonlinear("B", { after: "A" })], /one with RIKS is the last/],
    [ELASTIC, [nonlinear("A", { ...arc, until: { on: "Top", displacement: [0, 0, 1] } })], /"until" on several nodes/],
    [ELASTIC, [
      ["step.buckling", { name: "Modes", modes: 1 }],
      nonlinear("A", { imperfection: { step: "Modes", mode: 1, size: 0.1 } }),
    ], /the imperfection of "A"/],
    [ELASTIC, [
      nonlinear("A"),
      ["constraint.coupling", { name: "hub", on: "Lid", at: [0.5, 0.5, 2], kind: "distributing" }],
      ["constraint.displacement", { on: "hub", uz: 0.1 }],
    ], /equations, which do not turn/],
  ];
  for (const [material, commands, message] of faults) {
    match(await refusal(rewritten(await built(material, commands))), message);
  }
});
