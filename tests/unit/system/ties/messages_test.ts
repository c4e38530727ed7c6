import { deepEqual, match } from "node:assert/strict";
import { meshWarnings } from "../../../../engine/doubts/mesh/mod.ts";
import { assertRefused, engineWith, type Entry, outputOf } from "../../models.ts";
import { brick, fix, flat, metal, patch, shell, solid, Solved, stack, STATIC, tie } from "./models.ts";

Deno.test("a part that is tied to nothing warm or cold has no steady temperature", () =>
  assertRefused(
    [
      ...stack("hex8", "hex8"),
      tie("a", "b"),
      ["step.heat", { name: "Heat" }],
      ["load.flux", { on: "b.k1", value: 70 }],
      ["solve.run"],
    ],
    /no heat can leave the model/,
    1,
  ));

Deno.test("what is left untied is counted, and warned of only where it may be a slip", async () => {
  const small = [
    brick("a", "hex8", [0, 0, 0], [6, 5, 2], [3, 1, 1]),
    brick("b", "hex8", [0, 0, 2], [2, 5, 4], [1, 2, 1]),
  ];
  deepEqual(await outputOf([...small, tie("a.k1", "b.k0")]), { tied: 4, untied: 4 });
  const warningsOf = async (entries: Entry[]): Promise<string[]> =>
    (await Solved.of([...entries, metal(), solid(), ["step.modal", { name: "Modes", modes: 1 }]], true)).warnings;
  deepEqual(await warningsOf([...small, tie("a.k1", "b.k0")]), []);
  const lifted = brick("c", "hex8", [4, 0, 3], [6, 5, 4], [1, 1, 1]);
  match(
    (await warningsOf([...small, lifted, tie("a.k1", ["b.k0", "c.k0"])]))[0],
    /4 nodes .* untied.* larger "gap"/,
  );
  const far = brick("c", "hex8", [40, 0, 3], [46, 5, 4], [1, 1, 1]);
  const [warning] = await warningsOf([...small, far, tie(["b.k0", "c.k0"], "a.k1")]);
  match(warning, /4 nodes .* untied.*meet nothing/);
});

Deno.test("a tie that cannot work is refused with its remedy", async () => {
  await assertRefused([...stack("hex8", "hex8", 1.5), tie("a.k1", "b.k0")], /too far apart. A "gap" of [12]/);
  await assertRefused([...stack("hex8", "hex8"), tie("a.k0", "b.i1")], /joins nothing.*Check both selectors/);
  await assertRefused([...stack("hex8", "hex8"), tie({ where: "z == 2" }, { where: "z == 2" })], /its own part/);
  await assertRefused([patch("a", "quad4", flat([0, 0], [6, 2]), [1, 1]), tie("a", "a")], /no section yet/);
});

Deno.test("a contact keeps the mesh warnings quiet, in the steps that it acts in", async () => {
  const pair: Entry = ["contact.pair", { name: "Seat", on: "a.k1", to: "b.k0" }];
  const warningsIn = async (step: Entry): Promise<string[]> => {
    const { model } = await engineWith([...stack("hex8", "hex8"), step, pair]);
    return meshWarnings(model, model.steps.values());
  };
  deepEqual(await warningsIn(["step.nonlinear", { name: "Press" }]), []);
  match((await warningsIn(STATIC))[0], /do not match.*constraint\.tie.*contact\.pair/);
});

Deno.test("a bolt's cut on tied faces is refused, and so is a tie that starts in a later step", async () => {
  const sleeve = [
    brick("a", "hex8", [0, 0, 0], [2, 2, 8], [1, 1, 4]),
    brick("b", "hex8", [2, 0, 0], [4, 2, 8], [1, 1, 3]),
  ];
  const held = [metal(), solid(), fix("a.k0"), fix("a.k1")];
  const bolt: Entry = ["load.bolt", {
    name: "Bolt",
    on: "a",
    force: 5,
    plane: { point: [1, 1, 4], normal: [0, 0, 1] },
  }];
  await assertRefused(
    [...sleeve, ...held, STATIC, tie("a", "b"), bolt, ["solve.run"]],
    /cut of the bolt "Bolt" lies on faces/,
  );
  await assertRefused([
    ...sleeve,
    ...held,
    ["step.nonlinear", { name: "First" }],
    ["step.nonlinear", { name: "Second", after: "First" }],
    fix("b.k0"),
    tie("a", "b", { step: "Second" }),
    ["solve.run"],
  ], /a tie that acts in only one/);
});

Deno.test("where three parts meet, each two that touch need their own tie", async () => {
  const solids = [
    brick("a", "hex8", [0, 0, 0], [6, 5, 2], [3, 1, 1]),
    brick("b", "hex8", [0, 0, 2], [3, 5, 4], [2, 2, 1]),
    brick("c", "hex8", [3, 0, 2], [6, 5, 4], [1, 3, 1]),
    metal(),
    solid(),
  ];
  const walls = [
    patch("a", "quad4", flat([0, 0], [6, 2]), [3, 1]),
    patch("b", "quad4", flat([0, 2], [3, 6]), [2, 2]),
    patch("c", "quad4", flat([3, 2], [6, 6]), [1, 3]),
    metal(),
    shell(0.1),
  ];
  const all = [tie("b", "a"), tie("c", "a"), tie("c", "b")];
  for (const parts of [solids, walls]) {
    for (const left of [-1, 0, 1, 2]) {
      const { model } = await engineWith([...parts, ...all.filter((_, k) => k !== left), STATIC]);
      match(meshWarnings(model, model.steps.values()).join(), left < 0 ? /^$/ : /not joined there/);
    }
  }
});

Deno.test("a load from outside is warned of where a tie covers some of it", async () => {
  const parts = [
    brick("a", "hex8", [0, 0, 0], [8, 5, 2], [3, 1, 1]),
    brick("b", "hex8", [0, 0, 2], [2, 5, 4], [1, 2, 1]),
    metal(),
    solid(),
  ];
  const heat: Entry[] = [["step.heat", { name: "Heat" }], ["constraint.temperature", { on: "a.k0", value: 350 }]];
  const air = (on: unknown): Entry => ["load.convection", { on, ambient: 300, coefficient: 0.02 }];
  const pressed = (on: unknown): Entry[] => [STATIC, fix("a.k0"), ["load.pressure", { on, value: 0.3 }]];
  const cases: [Entry[], RegExp][] = [
    [[...heat, air("a.k1")], /covers 25% of the area of load.convection/],
    [[...heat, air("b.k0")], /covers 100%/],
    [[...heat, air("b.k1")], /^$/],
    [[...heat, ["load.flux", { on: "b.k0", value: 3 }]], /^$/],
    [pressed("a.k1"), /covers 25% of the area of load.pressure/],
    [pressed("all"), /^$/],
  ];
  for (const joint of [tie("a.k1", "b.k0"), tie("b.k0", "a.k1")]) {
    for (const [loads, expected] of cases) {
      match((await Solved.of([...parts, joint, ...loads], true)).warnings.join(), expected);
    }
  }
});

Deno.test("a clearance between whole parts is neither tied silently, nor warned of once a gap keeps it open", async () => {
  const parts = [
    brick("a", "hex8", [0, 0, 0], [6, 5, 2], [1, 1, 1]),
    brick("b", "hex8", [0, 0, 2], [2, 5, 4], [1, 1, 1]),
    brick("c", "hex8", [4, 0, 2.3], [6, 5, 4], [1, 1, 1], { part: "b" }),
    brick("d", "hex8", [0, 0, 4], [2, 5, 5], [1, 1, 1], { part: "b" }),
    brick("e", "hex8", [2, 0, 4], [4, 5, 5], [1, 1, 1], { part: "b" }),
    brick("f", "hex8", [4, 0, 4], [6, 5, 5], [1, 1, 1], { part: "b" }),
  ];
  const warningsOf = async (more: object): Promise<string> =>
    (await engineWith([...parts, tie([..."bcdef"], "a", more)])).warnings.join();
  match(await warningsOf({}), /also some that are 0.3 apart/);
  deepEqual([await warningsOf({ gap: 0.01 }), await warningsOf({ gap: 0.4 })], ["", ""]);
});
