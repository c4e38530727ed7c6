import { deepEqual, equal, match, ok } from "node:assert/strict";
import { MAX_SAMPLES, Recorder } from "../../../../engine/procedures/explicit/recorder.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { assertRefused, box, type Entry, probe, SOLVE } from "../../models.ts";
import { body, distorted, type Session, solved, step } from "./models.ts";

const CLAMP: Entry = ["constraint.fix", { on: "b.i0" }];
const FLOOR: Entry = ["contact.wall", { point: [0, 0, 0], normal: [0, 0, 1] }];
const BEAM: Entry[] = [
  ["mesh.line", { name: "rod", from: [0, 0, 0], to: [9, 0, 0], divisions: 3 }],
  ["section.beam", { on: "rod", material: "m", up: [0, 0, 1], profile: { shape: "circle", radius: 1 } }],
];

function moving(velocity: unknown[], on: unknown = "all"): Entry {
  return ["initial.velocity", { on, velocity }];
}

async function lastOf(session: Session, name: string) {
  return (await session.ask<{ values: number[][] }>("solve.history", { name })).values.at(-1)!;
}

Deno.test("a record agrees with the probe, the reactions and the energy at the same time", async () => {
  const at = [0.7, 0.4, 0.6];
  const fields = ["displacement", "velocity", "stress", "plasticStrain", "vonMises"];
  const record = [
    ...fields.map((field) => ({ name: field, field, at })),
    { name: "force", field: "reaction", on: "b.i0" },
    { name: "kinetic", field: "kineticEnergy" },
  ];
  for (const type of ["tet10", "hex8r"]) {
    const model = body(type, { corners: distorted(1), plastic: { yield: 0.002 } });
    const session = await solved([...model, step(3, { record }), CLAMP, moving([0.01, 0.02, 0])]);
    const [row] = await probe(session, { at: [at] }) as unknown as Record<string, number[]>[];
    for (const field of fields) {
      assertAllClose([await lastOf(session, field)].flat(), [row[field]].flat(), 1e-14, field);
    }
    assertAllClose(await lastOf(session, "force"), (await session.ask("solve.reactions", { on: "b.i0" })).force, 1e-14);
    equal(await lastOf(session, "kinetic"), (await session.energy()).kinetic);
  }
});

Deno.test("a long history is thinned evenly, and keeps its end", () => {
  const recorder = new Recorder([{ field: "f", read: () => 0 }]);
  const last = 2.5 * MAX_SAMPLES + 1;
  for (let increment = 0; increment <= last; increment++) {
    recorder.sample(null!, increment, increment, increment === last);
  }
  const [{ time, values }] = recorder.histories();
  deepEqual(time, [...Array.from({ length: (last + 3) / 4 }, (_, k) => 4 * k), last]);
  equal(values.length, time.length);
});

Deno.test("walls, supports and gravity account for the change of momentum, in a corner and on a slope", async () => {
  const walls = [[0, 0, 1], [0.6, 0, 0.8], [1, 0, 0]];
  for (const kind of ["kinematic", "distributing"]) {
    const session = await solved([
      ...body("hex8", { divisions: [2, 2, 2] }),
      ["constraint.coupling", { name: "foot", on: "b.k0", at: [1.2, 0.3, 0.5], kind }],
      ["mass.point", { on: "foot", mass: 50 }],
      step(60, { record: [{ name: "p", field: "momentum", on: ["b", "foot"] }] }),
      ...walls.map((normal, k): Entry => ["contact.wall", { name: `w${k}`, point: [-0.01, 0, -0.01], normal }]),
      ["load.gravity", { acceleration: [-1e-4, 0, -2e-4] }],
    ]);
    const expected = [-1e-4, 0, -2e-4].map((g) => 52 * g * 60);
    for (const [k, normal] of walls.entries()) {
      const { impulse } = await session.ask<{ impulse: number }>("solve.contact", { name: `w${k}` });
      normal.forEach((n, i) => expected[i] += n * impulse);
    }
    assertAllClose(await lastOf(session, "p"), expected, 1e-12, kind);
    const { min } = await session.ask("solve.extent");
    // A turning coupling may leave a node inside by the square of one increment's rotation.
    ok(min[0] > -0.01 - 1e-5 && min[2] > -0.01 - 1e-5, `${kind}: ${min}`);
  }
});

Deno.test("an equation moves two bodies as a lever does", async () => {
  const session = await solved([
    ...body("hex8"),
    ["mesh.nodes", { nodes: [[101, 5, 0, 0], [102, 6, 0, 0]] }],
    ["mass.point", { on: { nodes: [101, 102] }, mass: 3 }],
    step(2),
    ["constraint.equation", { terms: [101, 102].map((id, k) => ({ on: { nodes: [id] }, dof: "uz", factor: k + 1 })) }],
    ["load.nodal", { on: { nodes: [102] }, force: [0, 0, 15] }],
  ]);
  // u₁ = −2 u₂, so the force moves a mass of 3 + 4 · 3.
  assertAllClose((await session.field("uz", { on: { nodes: [101, 102] } })).flat(), [-4, 2], 1e-12);
});

Deno.test("a point mass's inertia turns with it, so a tumbling top keeps its angular momentum", async () => {
  const spin = [0.02, 0.01, 0.03];
  const moments = [1000, 2000, 2500];
  const session = await solved([
    ...body("hex8", { corners: box([-0.05, -0.05, -0.05], [0.05, 0.05, 0.05]), divisions: [1, 1, 1] }),
    ["constraint.coupling", { name: "hub", on: "b", at: [0, 0, 0], kind: "kinematic" }],
    ["mass.point", { on: "hub", mass: 1, inertia: moments }],
    step(100),
    ["initial.velocity", { on: "hub", velocity: [0, 0, 0], angularVelocity: spin }],
  ]);
  // Euler's equations keep the energy, and the angular momentum in space; a fixed tensor would keep ω instead.
  const { kinetic, initial } = await session.energy();
  const [turned] = await session.field("rotation");
  assertClose(kinetic, initial, 2e-3 * initial);
  ok(Math.abs(turned[0] - 100 * spin[0]) > 0.3);
  const momentum = spin.map((w, i) => w * moments[i]);
  assertClose(
    turned.reduce((sum, angle, i) => sum + angle * momentum[i], 0),
    2 * initial * 100,
    2e-3 * 2 * initial * 100,
  );
});

Deno.test("bulk viscosity takes the ringing from a shock, and its work is counted", async () => {
  const overshoot = async (more: object) => {
    const session = await solved([
      ...body("hex8r", { corners: box([0, 0, 0], [60, 1, 1]), divisions: [60, 1, 1], nu: 0 }),
      step(40, more),
      CLAMP,
      moving([-0.01, 0, 0]),
    ]);
    const { imbalance, initial } = await session.energy();
    assertClose(imbalance, 0, 0.01 * initial);
    return -Math.min(...(await session.field("sxx")).flat()) / 0.01 - 1;
  };
  const plain = await overshoot({});
  const damped = await overshoot({ bulkViscosity: { linear: 0.5 } });
  ok(plain > 0.08 && Math.abs(damped) < plain / 3, `${damped} against ${plain}`);
});

Deno.test("the increment shortens as an element is squashed", async () => {
  const squash: Entry = ["constraint.displacement", { on: "b.i1", ux: -1.5, amplitude: [[0, 0], [100, 1]] }];
  const session = await solved([...body("hex8b", { plastic: { yield: 0.001 } }), step(100), CLAMP, squash]);
  const [{ minIncrement, maxIncrement }] = (await session.ask<{ steps: Record<string, number>[] }>("solve.run")).steps;
  ok(minIncrement < maxIncrement / 2);
});

Deno.test("a load that arrives at a frame is not taken for an instability", async () => {
  const late: Entry = ["load.force", { on: "b.i1", force: [1e-3, 0, 0], amplitude: [[0.5, 1e-9], [0.5001, 1]] }];
  ok((await (await solved([...body("hex8"), step(1), late])).energy()).kinetic > 0);
});

Deno.test("a formula of time alone loads as the same formula of time and place does", async () => {
  for (const kinematics of ["finite", "small"]) {
    const displacement = async (one: string) =>
      (await (await solved([
        ...body("hex8", { corners: distorted(3) }),
        step(3, { kinematics }),
        ["load.pressure", { on: "b.k1", value: `0.01*sin(t)*${one}` }],
        ["load.traction", { on: "b.i1", value: [0.001, `0.002*t*${one}`, 0], amplitude: [[0, 1], [3, 0]] }],
        ["load.body", { on: "b", value: [0, 0, `0.003*cos(t)*${one}`] }],
      ])).field("displacement")).flat();
    assertAllClose(await displacement("1"), await displacement("(1 + x - x)"), 1e-13, kinematics);
  }
});

Deno.test("the moments of reactions balance in the deformed shape", async () => {
  const angle = "(t/300 - sin(2*pi*t/300)/(2*pi))";
  const twist = { uy: `y*(cos(${angle}) - 1) - z*sin(${angle})`, uz: `y*sin(${angle}) + z*(cos(${angle}) - 1)` };
  const session = await solved([...body("hex8"), step(300), CLAMP, ["constraint.displacement", {
    on: "b.i1",
    ...twist,
  }]]);
  const momentOf = async (on: string) => (await session.ask("solve.reactions", { on, about: [0, 0, 0] })).moment[0];
  const held = await momentOf("b.i0");
  assertClose(await momentOf("b.i1"), -held, 1e-3 * Math.abs(held));
});

Deno.test("a coupling that jumps through a large angle takes its face with it", async () => {
  const session = await solved([
    ...body("hex8"),
    ["constraint.coupling", { name: "r", on: "b", at: [0, 0, 0], kind: "kinematic" }],
    step(1),
    ["constraint.displacement", { on: "r", ux: 0, uy: 0, uz: 0, rx: 0, ry: 0, rz: Math.PI / 2 }],
  ]);
  assertAllClose((await probe(session, { at: [[2, 1, 1]], time: 0 }))[0].displacement, [-3, 1, 0], 1e-12);
});

const WARNINGS: [string, Entry[], RegExp][] = [
  [
    "hourglass modes that slip",
    [...body("hex8r", { plastic: { yield: 0.001 } }), step(40), moving(["-0.01*x + 0.005*(y - 0.5)*(z - 0.5)", 0, 0])],
    /limit of 1% for plastic flow/,
  ],
  [
    "a large motion in small kinematics",
    [...body("hex8"), step(1, { kinematics: "small" }), moving(["-0.7*y", "0.7*x", 0])],
    /small kinematics, but by time 0.3 the element 1/,
  ],
  [
    "a rest that is overruled",
    [...body("hex8"), step(1), moving([1, 0, 0]), moving([0, 0, 0], "b.i0")],
    /does not undo/,
  ],
  ["hourglassing", [...body("hex8r"), step(20), moving(["1 + 0.01*(y - 0.5)*(z - 0.5)", 0, 0])], /hourglass control/],
  [
    "a jump",
    [...body("hex8"), step(1), ["constraint.displacement", { on: "b.i1", ux: 0.01 }]],
    /jumps to 0.01 at time 0/,
  ],
  ["nothing to do", [...body("hex8"), step(1)], /Nothing loads or moves/],
  [
    "unresolved motion",
    [...body("hex8", { corners: box([0, 0, 0], [1, 1, 1]), divisions: [1, 1, 1] }), step(50, { frames: 1 }), [
      "load.pressure",
      { on: "b", value: 0.001 },
    ]],
    /energy balance of step "S" is out/,
  ],
  [
    "a velocity that a coupling changes",
    [
      ...body("hex8"),
      ["constraint.coupling", { name: "r", on: "b.i1", at: [3, 0, 0], kind: "kinematic" }],
      step(1),
      moving([1, 0, 0], "r"),
    ],
    /changes the initial velocity of node 13/,
  ],
  [
    "plasticity in a linear step",
    [...body("hex8", { plastic: { yield: 1 } }), ["step.static", { name: "K" }], CLAMP],
    /static step "K" is linear, so it uses only the elastic part of "m"/,
  ],
];

for (const [what, entries, message] of WARNINGS) {
  Deno.test(`it warns of ${what}`, async () => match((await solved(entries)).warnings.join("\n"), message));
}

Deno.test("a sound run warns of nothing", async () => {
  const session = await solved([...body("hex8r", { divisions: [20, 2, 2] }), step(5), CLAMP, moving([-0.001, 0, 0])]);
  deepEqual(session.warnings, []);
});

Deno.test("a loaded beam whose nodes are all held is not said to be at rest", async () => {
  const held: Entry[] = [...body("hex8"), ...BEAM, step(1, { kinematics: "small" }), ["constraint.fix", { on: "all" }]];
  const isAtRest = async (entries: Entry[]) => /Nothing loads or moves/.test((await solved(entries)).warnings.join());
  equal(await isAtRest([...held, ["load.line", { on: "rod", value: [0, 0, -2] }]]), false);
  equal(await isAtRest(held), true);
});

Deno.test("strain is logarithmic to rounding, on both sides of the stretch at which its series changes", async () => {
  for (const s of [1e-7, 2e-4, 2.6e-4, 3e-4, 0.1]) {
    // Principal stretches of 1 + 3s and 1 + s along the diagonals of the xy plane, and 1 − 2s along z.
    const field = { ux: `${s}*t*(2*x + y)`, uy: `${s}*t*(x + 2*y)`, uz: `-2*${s}*t*z` };
    const session = await solved([...body("hex8r"), step(1), ["constraint.displacement", { on: "b", ...field }]]);
    const [a, b, c] = [3 * s, s, -2 * s].map(Math.log1p);
    const [strain] = await session.field("strain");
    [(a + b) / 2, (a + b) / 2, c, (a - b) / 2, 0, 0].forEach((value, k) => ok(Math.abs(strain[k] - value) < 1e-13 * s));
  }
});

const plastic = (law: object) => body("hex8", { plastic: law });
const crush: Entry = ["constraint.displacement", { on: "b.i1", ux: "-3*t" }];

const REFUSALS: [string, Entry[], RegExp, number?][] = [
  [
    "an unstable run",
    [...body("hex8"), step(900, { incrementScale: 2, kinematics: "small" }), CLAMP, moving([0, 1, 0]), SOLVE],
    /at time .* \(increment \d+\), the run is unstable.*wildest in u. of node/,
    1,
  ],
  [
    "an unstable run on a wall, which gave it nothing",
    [...body("hex8"), step(900, { incrementScale: 2, kinematics: "small" }), FLOOR, moving([0, 0, -1]), SOLVE],
    /unstable: it holds an energy of \S+ but was given 1\. /,
    1,
  ],
  [
    "a record with the name of a wall",
    [...body("hex8"), step(1, { record: [{ name: "wall", on: "b", field: "vz" }] }), FLOOR, SOLVE],
    /The record "wall" has the name of a wall/,
  ],
  [
    "a total force as a formula of time",
    [...body("hex8"), step(1), ["load.force", { on: "b.i1", force: ["2*t", 0, 0] }]],
    /Only a field may use the time.*"amplitude"/,
  ],
  [
    "an element that inverts",
    [...body("hex8"), step(1), CLAMP, moving([-50, 0, 0], "b.i1"), SOLVE],
    /at time 0.1 \(increment 1\), the element 2 \(hex8\) at .* inverted/,
    1,
  ],
  [
    "an element that is crushed",
    [...body("hex8r"), step(1), CLAMP, crush, SOLVE],
    /element . .* (is crushed|inverted)/,
    1,
  ],
  ["a step of too many increments", [...body("hex8"), step(1e8), SOLVE], /increments of .* element 1 .*the limit is/],
  [
    "frames that need too much memory",
    [...body("hex8", { divisions: [10, 10, 10] }), step(1, { frames: 10000 }), SOLVE],
    /GiB; the limit is 4. Set "frames" to \d+/,
  ],
  [
    "a missing density",
    [body("hex8")[0], ["material.define", { name: "m", elastic: { E: 1, nu: 0 } }], body("hex8")[2], step(1), SOLVE],
    /no density, which an explicit step needs/,
  ],
  ["beams with finite kinematics", [body("hex8")[1], ...BEAM, step(1), SOLVE], /beams lack.*"small"/],
  [
    "beams that feel the rate",
    [plastic({ johnsonCook: { A: 2, B: 3, n: 0.5, C: 0.1 } })[1], ...BEAM, step(1, { kinematics: "small" }), SOLVE],
    /does not support beams whose yield stress depends on the rate/,
  ],
  [
    "kinematic hardening in solids",
    [...plastic({ yield: 2, kinematic: 3 }), step(1), SOLVE],
    /kinematic hardening in solids/,
  ],
  [
    "rubber",
    [
      body("hex8")[0],
      ["material.define", { name: "m", density: 2, rubber: { neoHooke: { C10: 3 } } }],
      body("hex8")[2],
      step(1),
      SOLVE,
    ],
    /does not support rubber, such as "m"/,
  ],
  [
    "a body behind its wall",
    [...body("hex8"), step(1), ["contact.wall", { point: [0, 0, 0], normal: [0, 0, -1] }], SOLVE],
    /recipe.json:6: .* starts 1 behind this wall/,
  ],
  [
    "a prescribed motion through a wall",
    [...body("hex8"), step(1), FLOOR, ["constraint.displacement", { on: "b.k0", uz: "-t" }], SOLVE],
    /through the wall "wall"/,
    1,
  ],
  [
    "prescribed motions that part in time",
    [...body("hex8"), step(1), CLAMP, ["constraint.displacement", { on: "b.j0", uy: "sin(pi*t)" }], SOLVE],
    /Conflicting constraints/,
  ],
  [
    "a rotation with no inertia",
    [...body("hex8"), ["constraint.coupling", { name: "r", on: "b.j0k0", at: [3, 0, 0], kind: "kinematic" }], step(1), [
      "load.nodal",
      { on: "r", moment: [1, 0, 0] },
    ], SOLVE],
    /Nothing gives mass to rx of node 13/,
    1,
  ],
  [
    "two velocities",
    [...body("hex8"), step(1), moving([1, 0, 0]), moving([2, 0, 0], "b.i1"), SOLVE],
    /velocity 2, but/,
  ],
  ["a record with no place", [...body("hex8"), step(1, { record: [{ name: "r", field: "ux" }] })], /"at" or "on"/],
  [
    "a record outside the mesh",
    [...body("hex8"), step(1, { record: [{ name: "r", field: "ux", at: [9, 0, 0] }] }), SOLVE],
    /recipe.json:5: .*In the record "r": The point .* is outside/,
  ],
  ["an unknown history", [...body("hex8"), step(1), FLOOR, SOLVE, ["solve.history", { name: "wal" }]], /mean "wall"/],
  ["a contact with no wall", [...body("hex8"), step(1), SOLVE, ["solve.contact"]], /has no wall/],
  ["two laws of hardening", plastic({ yield: 1, table: [[1, 0]] }), /Give one law/],
  ["a table that starts late", plastic({ table: [[1, 0.002]] }), /Start with \[yield stress, 0\]/],
  ["a table out of order", plastic({ table: [[1, 0], [2, 0.2], [3, 0.1]] }), /row 3 is not above/],
  ["half of thermal softening", plastic({ johnsonCook: { A: 1, B: 1, n: 1, m: 1 } }), /also needs meltingTemperature/],
];

for (const [what, entries, message, status] of REFUSALS) {
  Deno.test(`it refuses ${what}`, () => assertRefused(entries, message, status));
}
