import { match } from "node:assert/strict";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import type { Entry } from "../../models.ts";
import { brick, E, fix, metal, solid, Solved, tie } from "./models.ts";

/** A bar along z in two parts, or in one if they have the same `part`. */
function bar(type: string, across: number[], part = "b", gap = 0): Entry[] {
  return [
    brick("a", type, [0, 0, 0], [3, 2, 20], [across[0], across[0], 4]),
    brick("b", type, [0, 0, 20 + gap], [3, 2, 40 + gap], [across[1], across[1], 4], { part }),
    metal(0),
    solid(),
    ...part === "a" ? [] : [tie("a", "b")],
  ];
}

Deno.test("a wave crosses a tie as it does a mesh that matches, however large the tie", async () => {
  const pushed: Entry[] = [
    ["step.explicit", { name: "Push", duration: 6e-6, frames: 1, maxIncrement: 2e-8 }],
    fix("a.k0", "uz"),
    fix({ where: "x == 0" }, "ux"),
    ["load.pressure", { on: "b.k1", value: 5 }],
  ];
  const whole = await Solved.of([...bar("hex8r", [1, 1], "a"), ...pushed]);
  for (const across of [[3, 2], [13, 11]]) {
    const tied = await Solved.of([...bar("hex8r", across), ...pushed]);
    const scale = 5 * 40 / E;
    assertClose(await tied.miss("uz", await whole.mean("uz", "a.k1"), { on: ["a.k1", "b.k0"] }), 0, 1e-3 * scale);
    assertAllClose(await tied.reaction(), await whole.reaction(), 0.01 * 5 * 6);
  }
});

Deno.test("a tied body tumbles without stress, across a gap too", async () => {
  const spin = 2e3;
  const solved = await Solved.of([
    ...bar("hex8", [2, 1], "b", 0.05),
    ["step.explicit", { name: "Tumble", duration: 1.5 / spin, frames: 1 }],
    ["initial.velocity", { on: "all", velocity: [`${spin}*(z - 20)`, 0, `-${spin}*(x - 1.5)`] }],
  ]);
  // The centrifugal stress is ρ ω² L² / 8, and a sudden start doubles it.
  assertClose(await solved.miss("vonMises", 0), 0, 3 * 2.7e-9 * spin * spin * 200);
});

Deno.test("a tied column buckles as a whole one does", async () => {
  const factorOf = async (entries: Entry[]): Promise<number> => {
    const step: Entry = ["step.buckling", { name: "Buckle", modes: 1 }];
    const { engine } = await Solved.of([...entries, step, fix("a.k0"), ["load.force", {
      on: "b.k1",
      force: [0, 0, -5],
    }]]);
    return ((await engine.execute("solve.buckling")).factors as number[])[0];
  };
  const tied = await factorOf(bar("hex20", [2, 1]));
  assertClose(tied / await factorOf(bar("hex20", [1, 1], "a")), 1, 1e-3);
});

Deno.test("a wide gap is warned of where it has to turn with fixed rows", async () => {
  const parts = [...bar("hex8", [2, 1], "b", 1).slice(0, -1), tie("a", "b", { gap: 1.1 })];
  const { warnings } = await Solved.of([...parts, ["step.explicit", { name: "Fly", duration: 1e-7 }]], true);
  match(warnings[0], /carry its gap too, so their stress may be 20% too high/);
});
