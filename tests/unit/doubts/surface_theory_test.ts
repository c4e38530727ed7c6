import { doesNotMatch, ok } from "node:assert/strict";
import { type Entry, STEP } from "../models.ts";
import { assertQuiet, assertWarned, beams, E, fix, force, line, warningsOf } from "./models.ts";
import { isLinear, mirror, patch, planes, pressure, quarterTube, rectangle, shells, TYPES } from "./surface_models.ts";

const NU = 0.3;
const rigidity = (t: number): number => E * t ** 3 / (12 * (1 - NU * NU));
const SIDES = ["p.i0", "p.i1", "p.j0", "p.j1"];
const square = (type: string): Entry => patch("p", rectangle(0, 0, 500, 500), isLinear(type) ? [10, 10] : [4, 4], type);

/** `under` gives the model at a multiple of its critical load. */
async function assertBucklesAtOne(under: (share: number) => Entry[]): Promise<string> {
  ok(!(await warningsOf(under(0.8))).some((warning) => /buckling/.test(warning)), "warned at 0.8");
  const warning = (await warningsOf(under(1.2))).find((warning) =>
    /past its buckling load.*step\.buckling/.test(warning)
  );
  const factor = Number(/about (\S+) times/.exec(warning ?? "")?.[1]);
  ok(Math.abs(1.2 * factor - 1) < 0.08, warning ?? "not warned at 1.2");
  return warning!;
}

Deno.test("a hinged plate buckles at 4 π² D / b², under a force or a temperature", async () => {
  const critical = 4 * Math.PI ** 2 * rigidity(2) / 500;
  const hinged = [...SIDES.map((side) => fix(side, ["uz"])), fix("p.i0", ["ux"]), fix("p.i0j0", ["uy"]), STEP];
  for (const type of TYPES) {
    const under = (
      share: number,
    ): Entry[] => [square(type), shells(), ...hinged, force("p.i1", [-share * critical, 0, 0])];
    await assertBucklesAtOne(under);
    await assertQuiet(under(0.8));
    await assertQuiet(under(-3));
  }
  await assertBucklesAtOne((share) => [
    ["material.define", { name: "warm", elastic: { E, nu: NU }, expansion: 1e-5 }],
    square("quad8"),
    shells(2, { material: "warm" }),
    ...hinged,
    fix("p.i1", ["ux"]),
    ["load.temperature", { reference: 0, value: share * critical / (E * 1e-5 * 2 * 500) }],
  ]);
});

Deno.test("a cylinder buckles at its classical axial load", async () => {
  const strain = 2 / (200 * Math.sqrt(3 * (1 - NU * NU)));
  // The length is two half waves of the axisymmetric mode.
  const length = 2 * Math.PI * Math.sqrt(200 * 2) / (12 * (1 - NU * NU)) ** 0.25;
  await assertBucklesAtOne((share) => [
    quarterTube(200, length, [10, 5]),
    shells(),
    mirror("p.i0", [0, 1, 0]),
    mirror("p.i1", [1, 0, 0]),
    mirror("p.j0", [0, 0, 1]),
    fix("p.j1", ["rx", "ry"]),
    STEP,
    ["constraint.displacement", { on: "p.j1", uz: -share * strain * length }],
  ]);
});

Deno.test("a plane column buckles at Euler's load, and a disc of rings at Bryan's", async () => {
  for (const [kind, modulus] of [["stress", E], ["strain", E / (1 - NU * NU)]] as const) {
    const critical = Math.PI ** 2 * modulus * 4 ** 3 / 12 / (2 * 200) ** 2;
    for (const type of ["quad4", "quad8", "tri6"]) {
      await assertBucklesAtOne((
        share,
      ) => [
        patch("p", rectangle(0, 0, 200, 4), [16, 1], type),
        planes(kind),
        fix("p.i0"),
        STEP,
        force("p.i1", [-share * critical, 0, 0]),
      ]);
    }
  }
  // The factor 4.2 is that of a hinged rim with ν = 0.3.
  const stress = 4.2 * rigidity(2) / 100 ** 2 / 2;
  await assertBucklesAtOne((share) => [
    patch("p", rectangle(0, -1, 100, 1), [10, 1], "quad8"),
    planes("axisymmetric"),
    fix({ at: [100, 0, 0] }, ["uy"]),
    STEP,
    ["load.traction", { on: "p.i1", value: [-share * stress, 0, 0] }],
  ]);
});

Deno.test("a clamped plate stretches once it deflects by half its thickness", async () => {
  for (const type of TYPES) {
    const at = (
      share: number,
      offset = 0,
    ): Entry[] => [
      square(type),
      shells(2, { offset }),
      ...SIDES.map((side) => fix(side)),
      STEP,
      pressure(share * 2 * rigidity(2) / (0.00126 * 500 ** 4)),
    ];
    await assertQuiet(at(0.4));
    doesNotMatch(await assertWarned(at(0.65), /as a membrane, which stiffens it by about [12]\d%/), /step.nonlinear/);
    await assertQuiet(at(0.4, 0.5));
    await assertWarned(at(0.65, 0.5), /as a membrane/);
  }
  const disc = (
    share: number,
  ): Entry[] => [
    patch("p", rectangle(0, 0, 100, 2), [16, 1], "quad8"),
    planes("axisymmetric"),
    fix("p.i1"),
    STEP,
    pressure(share * 2 * 64 * rigidity(2) / 100 ** 4, "p.j1"),
  ];
  await assertQuiet(disc(0.3));
  await assertWarned(disc(0.7), /as a membrane/);
});

Deno.test("a cantilever, flat or curved, is in order until it turns or strains far", async () => {
  for (const type of TYPES) {
    const turnedBy = (
      angle: number,
      more = {},
    ): Entry[] => [
      square(type),
      shells(0.5, more),
      fix("p.i0"),
      STEP,
      force("p.i1", [0, 0, 2 * angle * rigidity(0.5) / 500]),
    ];
    await assertQuiet(turnedBy(0.15));
    await assertQuiet(turnedBy(0.15, { offset: 0.5 }));
    await assertWarned(turnedBy(0.3), /large rotation, of 0.3\d? rad\. /);
    await assertQuiet([
      quarterTube(200, 200, [8, 4], type),
      shells(0.5),
      fix("p.i0"),
      STEP,
      force("p.i1", [0, 0.5, 0]),
    ]);
  }
  const membrane: Entry[] = [
    ["section.membrane", { on: "all", material: "steel", thickness: 0.5 }],
    fix("all", ["uz"]),
  ];
  for (const section of [[shells(0.5)], membrane, [planes("stress")]]) {
    const pulled = (
      strain: number,
    ): Entry[] => [
      square("quad4"),
      ...section,
      fix("p.i0", ["ux", "uz", "ry"].slice(0, section[0][0] === "section.shell" ? 3 : 1)),
      fix("p.i0j0", ["uy"]),
      STEP,
      ["constraint.displacement", { on: "p.i1", ux: 500 * strain }],
    ];
    await assertQuiet(pulled(0.04));
    await assertWarned(pulled(0.06), /large strain, of 6%/);
  }
});

Deno.test("a truss buckles as a whole and not between its ends", async () => {
  const truss = (on: string, area: number): Entry => ["section.truss", { on, material: "steel", area }];
  const top = { at: [0, 1000, 0] };
  const strut = [line("strut", [0, 0, 0], top.at), truss("strut", 20), fix({ at: [0, 0, 0] }), fix(top, ["uz"]), STEP];
  // The strut topples at its length times the stiffness of its brace, which is 40 times the Euler load of a round bar.
  const stiffness = 2.64;
  const braces: Entry[][] = [
    [line("tie", top.at, [800, 1000, 0]), truss("tie", stiffness * 800 / E), fix({ at: [800, 1000, 0] })],
    [["spring.define", { name: "s", on: top, stiffness, direction: [1, 0, 0] }]],
  ];
  for (const brace of braces) {
    await assertBucklesAtOne((share) => [...strut, ...brace, force(top, [0, -share * 1000 * stiffness, 0])]);
  }
});

Deno.test("a model of springs alone can buckle, and turn too far", async () => {
  const model = (load: number[]): Entry[] => [
    ["mesh.nodes", { nodes: [[1, 0, 0, 0], [2, 0, 30, 0]] }],
    ["spring.define", { name: "strut", on: { nodes: [2] }, to: { nodes: [1] }, stiffness: 5000 }],
    ["spring.define", { name: "brace", on: { nodes: [2] }, stiffness: [4, 0, 9] }],
    fix({ nodes: [1] }),
    STEP,
    ["load.nodal", { on: { nodes: [2] }, force: load }],
  ];
  ok(/the spring "strut"/.test(await assertBucklesAtOne((share) => model([0, -share * 4 * 30, 0]))));
  await assertQuiet(model([12, 0, 0]));
  await assertWarned(model([36, 0, 0]), /the spring "strut" at \(0, 15, 0\) has a large rotation, of 0.3 rad/);
});

Deno.test("a load between a beam's nodes buckles the length under it", async () => {
  const critical = Math.PI ** 2 * E * Math.PI * 2 ** 4 / 4 / (2 * 600) ** 2;
  await assertBucklesAtOne((
    share,
  ) => [line("l", [0, 0, 0], [1000, 0, 0]), beams(), fix({ at: [0, 0, 0] }), STEP, ["load.point", {
    at: [600, 0, 0],
    force: [-share * critical, 0, 0],
  }]]);
});

Deno.test("a tri3 cannot follow a temperature that varies across it", async () => {
  const heated = (type: string): Entry[] => [
    ["material.define", { name: "warm", elastic: { E, nu: NU }, expansion: 1e-5 }],
    patch("p", rectangle(0, 0, 40, 10), [4, 2], type),
    ["section.plane", { on: "all", material: "warm", kind: "stress" }],
    fix("p.i0j0", ["ux", "uy"]),
    fix("p.i0j1", ["ux"]),
    STEP,
    ["load.temperature", { reference: 0, value: "3*y" }],
  ];
  await assertWarned(heated("tri3"), /only the mean of it.*Use quad4 or/);
  await assertQuiet(heated("quad4"));
});

Deno.test("a long tube buckles at 3 D / R³, since the pressure turns with it", async () => {
  const mirrors = [mirror("p.i0", [0, 1, 0]), mirror("p.i1", [1, 0, 0])];
  const critical = 3 * rigidity(2) / 200 ** 3;
  await assertBucklesAtOne((share) => [
    quarterTube(200, 20, [8, 1]),
    shells(),
    ...mirrors,
    mirror("p.j0", [0, 0, 1]),
    mirror("p.j1", [0, 0, 1]),
    STEP,
    pressure(share * critical),
  ]);
  const edges = [[1, 2], [3, 0]].map((between) => ({ between, arc: { center: [0, 0, 0] } }));
  await assertBucklesAtOne((share) => [
    patch("p", [[199, 0, 0], [201, 0, 0], [0, 201, 0], [0, 199, 0]], [1, 40], "quad8", { edges }),
    planes("strain"),
    mirror("p.j0", [0, 1, 0]),
    mirror("p.j1", [1, 0, 0]),
    STEP,
    pressure(share * critical, "p.i1"),
  ]);
});

Deno.test("a moment on a node about the shell's normal is found", async () => {
  const under = (
    moment: number[],
  ): Entry[] => [square("quad8"), shells(), fix("p.i0"), STEP, ["load.nodal", { on: { at: [250, 250, 0] }, moment }]];
  await assertWarned(under([0, 0, 70]), /a moment of 70 acts about the normal/);
  await assertQuiet(under([70, 30, 0]));
});
