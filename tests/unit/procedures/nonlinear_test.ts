import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { quaternionOf, rotate } from "../../../engine/base/rotation.ts";
import { add, addScaled, cross, norm, normalize, scale, subtract, type Vec3 } from "../../../engine/base/vec3.ts";
import { type Engine, SolveError } from "../../../engine/mod.ts";
import { LAWS } from "../materials/laws.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { assertRefused, block, box, engineWith, type Entry, material, SOLVE } from "../models.ts";

const E = 2000;
const G = E / 2.5;
const L = 50;
/** A slender section that hardly shears or stretches. It bends most easily along z. */
const PROFILE = { shape: "general", A: 4000, Iy: 0.6, Iz: 1.7, J: 0.9, ky: 0.8, kz: 0.8 };
const EI = E * PROFILE.Iy;
const EULER = Math.PI ** 2 * EI / (4 * L * L);
const CLAMP: Entry = ["constraint.fix", { on: "b.start" }];

const step = (name = "S", more = {}): Entry => ["step.nonlinear", { name, frames: 1, ...more }];
const atTip = (load: object): Entry => ["load.force", { on: "b.end", ...load }];

function beam(divisions: number, profile: object = PROFILE, to: Vec3 = [L, 0, 0], up: Vec3 = [0, 0, 1]): Entry[] {
  return [
    ["material.define", { name: "m", elastic: { E, nu: 0.25 }, density: 0.003 }],
    ["mesh.line", { name: "b", from: [0, 0, 0], to, divisions }],
    ["section.beam", { on: "all", material: "m", profile, up }],
  ];
}

async function rowAt(engine: Engine, params: object = { on: "b.end" }) {
  const [row] = (await engine.execute("solve.probe", params)).nodes;
  return row as { displacement: Vec3; rotation: Vec3; stress: number[] };
}

/** The time at which a model stops, from its message. */
async function timeOfStop(entries: Entry[], cause: RegExp) {
  const error = await engineWith([...entries, SOLVE]).then(() => undefined, (error) => error);
  ok(error instanceof SolveError, `expected a stop, got ${error}`);
  equal(error.exitStatus, 1);
  match(error.message, cause);
  return Number(/stops at time ([\d.]+) of 1/.exec(error.message)![1]);
}

Deno.test("under small loads, beams give the linear answer at and between their nodes", async () => {
  const size = 1e-9;
  const engine = await engineWith([
    ...beam(2, { shape: "rectangle", width: 6, height: 9 }, [30, 40, 5]),
    step(),
    ["step.static", { name: "Linear" }],
    CLAMP,
    atTip({ step: "all", force: scale([3, -2, 1], size), moment: scale([20, 50, -70], size) }),
    ["load.line", { step: "all", on: "b", value: [0.1 * size, `${0.01 * size}*x`, -0.2 * size] }],
    ["load.gravity", { step: "all", acceleration: scale([1, 2, -3], size) }],
    SOLVE,
  ]);
  const at = [9, 12, 1.5];
  const results = async (step: string) => {
    const { displacement, rotation, stress } = await rowAt(engine, { step, at: [at] });
    const { force, moment } = await engine.execute("solve.section", { step, on: "b", at });
    const reactions = await engine.execute("solve.reactions", { step, on: "b.start" });
    const { strain } = await engine.execute("solve.energy", { step });
    return [stress, force, moment, reactions.force, reactions.moment, [strain], rotation, displacement] as number[][];
  };
  const nonlinear = await results("S");
  const linear = await results("Linear");
  linear.forEach((expected, k) => {
    // The motion between nodes leaves out the sag that a line load adds within one element.
    const share = k < 6 ? 1e-7 : 0.02;
    assertAllClose(nonlinear[k], expected, share * Math.max(...expected.map(Math.abs)));
  });
});

Deno.test("a moment about a slanted axis winds a beam into a helix, in few iterations", async () => {
  const round = { ...PROFILE, Iz: PROFILE.Iy, J: EI / G };
  const rate = scale([0.6, -1.5, 1.1], 1 / L);
  const engine = await engineWith([...beam(4, round), step(), CLAMP, atTip({ moment: scale(rate, EI) })]);
  const { steps: [{ increments, iterations }] } = await engine.execute("solve.run");
  const axis = normalize(rate);
  const angle = norm(rate) * L;
  const across = addScaled([1, 0, 0], axis, -axis[0]);
  const turning = addScaled(scale(across, Math.sin(angle)), cross(axis, across), 1 - Math.cos(angle));
  const tip = addScaled(scale(axis, axis[0] * L), turning, L / angle);
  const { displacement, rotation } = await rowAt(engine);
  assertAllClose(displacement, subtract(tip, [L, 0, 0]), 1e-8 * L);
  assertAllClose(rotation, scale(rate, L), 1e-8);
  ok(iterations! <= 12 * increments!, `${iterations} iterations in ${increments} increments`);
});

Deno.test("a turned model gives the turned answer, whatever its frames", async () => {
  const tipOf = async (rotation: Vec3, frames: number) => {
    const turn = (v: Vec3) => rotate(quaternionOf(rotation), v);
    return await rowAt(
      await engineWith([
        ...beam(4, PROFILE, turn([L, 0, 0]), turn([0, 0, 1])),
        step("S", { frames }),
        CLAMP,
        atTip({ force: turn([0.1, 0.7, -0.6]), moment: turn([3, 1, 2]) }),
        ["load.line", { on: "b", value: turn([0, 0.01, -0.02]) }],
        SOLVE,
      ]),
    );
  };
  const rotation: Vec3 = [0.7, -2, 1.1];
  const plain = await tipOf([0, 0, 0], 1);
  const turned = await tipOf(rotation, 3);
  ok(norm(plain.displacement) > 0.4 * L);
  assertAllClose(turned.displacement, rotate(quaternionOf(rotation), plain.displacement), 1e-8 * L);
  assertAllClose(turned.rotation, rotate(quaternionOf(rotation), plain.rotation), 1e-8);
});

Deno.test("a beam that is turned to hang under its weight carries no moment", async () => {
  const engine = await engineWith([
    ...beam(1),
    step(),
    ["constraint.displacement", { on: "b.start", ux: 0, uy: 0, uz: 0, rx: 0, ry: Math.PI / 2, rz: 0 }],
    ["load.line", { on: "b", value: [0, 0, -0.003] }],
    SOLVE,
  ]);
  const { force, moment } = await engine.execute("solve.section", { on: "b", at: [L / 5, 0, 0] });
  assertAllClose([...force, ...moment], [0.003 * 0.8 * L, 0, 0, 0, 0, 0], 1e-7);
  assertClose((await rowAt(engine)).rotation[1], Math.PI / 2, 1e-9);
});

Deno.test("a straight column stops at its Euler load", async () => {
  const time = await timeOfStop(
    [...beam(4), step(), CLAMP, atTip({ force: [-1.6 * EULER, 0, 0] })],
    /unstable.* uz of node 5 /,
  );
  assertClose(1.6 * time, 1, 2e-4);
});

Deno.test("a column with a small side load follows the elastica, to that side", async () => {
  // For a tip angle of 90°, P / Pcr = (2 K / π)² and the tip moves sideways by 2 k L / K, with k² = ½.
  const K = 1.854074677301372;
  const force = [-EULER * (2 * K / Math.PI) ** 2, 0, -1e-5 * EULER];
  const engine = await engineWith([...beam(8), step(), CLAMP, atTip({ force }), SOLVE]);
  assertClose((await rowAt(engine)).displacement[2], -Math.SQRT2 * L / K, 2e-4 * L);
  deepEqual(engine.warnings, []);
});

Deno.test("a beam on forks buckles sideways at its critical moment", async () => {
  const narrow = { ...PROFILE, Iz: 2000 };
  const critical = Math.PI / L * Math.sqrt(EI * G * PROFILE.J);
  const time = await timeOfStop([
    ...beam(12, narrow),
    step(),
    ["constraint.fix", { on: "b.start", dofs: ["ux", "uy", "uz", "rx"] }],
    ["constraint.fix", { on: "b.end", dofs: ["uy", "uz", "rx"] }],
    atTip({ moment: [0, 0, 2 * critical] }),
    ["load.force", { on: "b.start", moment: [0, 0, -2 * critical] }],
  ], /unstable.* uz of node 7 /);
  // The twist is linear in an element, which errs by (π / 12)² / 24.
  assertClose(2 * time, 1, 0.004);
});

/** Half of a shallow truss of two bars, whose apex slides along z. */
const RISE = 2;
const ROD = { ...PROFILE, A: 0.3, Iy: 40, Iz: 40 };
const TRUSS: Entry[] = [
  ...beam(1, ROD, [L, 0, RISE]),
  step(),
  ["constraint.fix", { on: "b.start", dofs: ["ux", "uy", "uz", "rx", "rz"] }],
  ["constraint.fix", { on: "b.end", dofs: ["ux", "uy"] }],
];
const trussForce = (height: number) => E * ROD.A * height * (1 / Math.hypot(L, height) - 1 / Math.hypot(L, RISE));

const LIMIT = trussForce(Math.sqrt(Math.cbrt(L * L * Math.hypot(L, RISE)) ** 2 - L * L));

Deno.test("a snap is found although the whole model moves much further", async () => {
  const time = await timeOfStop([
    ...TRUSS.slice(0, 2),
    ["mesh.line", { name: "far", from: [0, 9, 0], to: [L, 9, 0], divisions: 1 }],
    ...TRUSS.slice(2),
    ["constraint.displacement", { on: "far.start", ux: 400 * RISE, uy: 0, uz: 0, rx: 0, ry: 0, rz: 0 }],
    atTip({ force: [0, 0, -4 * LIMIT] }),
  ], /limit load/);
  assertClose(4 * time, 1, 1e-3);
});

for (const factor of [1.05, 16, 3000]) {
  Deno.test(`a shallow truss under ${factor} times its limit load stops there, and does not snap through`, async () => {
    const time = await timeOfStop([...TRUSS, atTip({ force: [0, 0, -factor * LIMIT] })], /limit load.* uz of node 2 /);
    assertClose(factor * time, 1, 1e-3);
  });
}

Deno.test("a prescribed displacement takes the truss past its limit load", async () => {
  const engine = await engineWith([...TRUSS, ["constraint.displacement", { on: "b.end", uz: -1.5 * RISE }], SOLVE]);
  const { force } = await engine.execute("solve.reactions", { on: "b.end" });
  assertClose(force![2], -trussForce(-RISE / 2), 1e-9);
});

Deno.test("a wire between fixed ends stiffens into a string", async () => {
  const wire = { shape: "circle", radius: 0.005 };
  const EA = E * Math.PI * 0.005 ** 2;
  const load = 1e-6;
  const engine = await engineWith([
    ...beam(8, wire),
    step(),
    ["constraint.fix", { on: ["b.start", "b.end"], dofs: ["ux", "uy", "uz", "rx"] }],
    ["load.line", { on: "b", value: [0, 0, -load] }],
    SOLVE,
  ]);
  // A shallow parabola errs by about the square of its slope, which is 0.05.
  const sag = L * Math.cbrt(3 * load * L / (64 * EA));
  assertClose((await rowAt(engine, { at: [[L / 2, 0, 0]] })).displacement[2], -sag, 0.003 * sag);
});

Deno.test("a ring under a following pressure buckles at 3 EI / R³, and not at the 4 EI / R³ of a dead one", async () => {
  const inner = 99;
  const outer = 101;
  const corners = [0, 3].flatMap((z) => [[inner, 0, z], [outer, 0, z], [0, outer, z], [0, inner, z]]);
  const edges = [[1, 2, 0], [0, 3, 0], [5, 6, 3], [4, 7, 3]]
    .map(([a, b, z]) => ({ between: [a, b], arc: { center: [0, 0, z] } }));
  const critical = 3 * 1000 * (2 ** 3 / 12) / 100 ** 3;
  const time = await timeOfStop([
    block("r", corners, [1, 10, 1], "hex20r", { edges }),
    ...material(1000, 0),
    step(),
    ...["r.j0", "r.j1", "r.k0"].map((on): Entry => ["constraint.symmetry", { on }]),
    ["load.pressure", { on: "r.i1", value: 2 * critical }],
  ], /unstable/);
  // The pressure acts on the outer face, which is 1% longer than the middle line.
  assertClose(2 * time, 1, 0.015);
});

Deno.test("a pressure follows a cantilever as it bends", async () => {
  const engine = await engineWith([
    block("c", box([0, 0, 0], [20, 2, 1]), [4, 1, 1], "hex20"),
    ...material(),
    step("S", { frames: 4 }),
    ["constraint.fix", { on: "c.i0" }],
    ["load.pressure", { on: "c.k1", value: 0.05 }],
    SOLVE,
  ]);
  // The force of a pressure on a strip is that on its chord.
  const chord = add([20, 0, 0], (await rowAt(engine, { at: [[20, 1, 1]] })).displacement);
  const { force } = await engine.execute("solve.reactions", { on: "c.i0" });
  ok(chord[2] < -8);
  assertAllClose(force!, [-0.1 * chord[2], 0, 0.1 * chord[0]], 0.01);
});

Deno.test("where statics cannot judge stability, the step goes on and says so", async () => {
  const round = { ...PROFILE, Iz: PROFILE.Iy, J: EI / G };
  const engine = await engineWith([
    ...beam(6, round),
    step(),
    CLAMP,
    atTip({ moment: [0, 2 * Math.PI * EI / L, 0] }),
    SOLVE,
  ]);
  const { displacement, rotation } = await rowAt(engine);
  assertAllClose([...displacement, ...rotation], [-L, 0, 0, 0, 2 * Math.PI, 0], 1e-7);
  equal(engine.warnings.length, 1);
  match(engine.warnings[0], /step "S" may be unstable from time 0\.\d+ of 1/);
});

Deno.test("a later step keeps, ramps and fades its conditions from the earlier one", async () => {
  const tipUnder = async (force: Vec3) =>
    (await rowAt(await engineWith([...beam(3), step(), CLAMP, atTip({ force }), SOLVE]))).displacement;
  const kept: Vec3 = [0, 0, -0.5];
  const faded: Vec3 = [0, 0.6, 0];
  const added: Vec3 = [0.4, 0, 0.2];
  const engine = await engineWith([
    ...beam(3),
    step("A"),
    step("B", { after: "A", frames: 4 }),
    CLAMP,
    atTip({ step: "all", force: kept }),
    atTip({ step: "A", force: faded }),
    atTip({ step: "B", force: added }),
    ["solve.run", { steps: ["B"] }],
  ]);
  deepEqual(engine.solvedSteps, ["A", "B"]);
  const { displacement } = await rowAt(engine, { on: "b.end", time: 0.25 });
  assertAllClose(displacement, await tipUnder(addScaled(addScaled(kept, faded, 0.75), added, 0.25)), 1e-8 * L);
  await engine.execute(...atTip({ step: "A", force: added }));
  deepEqual(engine.solvedSteps, []);
});

Deno.test("a new prescribed value ramps from where the node is", async () => {
  const moved = (name: string, uz: number): Entry => ["constraint.displacement", { step: name, on: "b.end", uz }];
  const engine = await engineWith([
    ...beam(3),
    step("A", { frames: 3 }),
    step("B", { after: "A", frames: 2 }),
    CLAMP,
    moved("A", 15),
    moved("B", -5),
    SOLVE,
  ]);
  const forceAt = async (step: string, time: number) =>
    (await engine.execute("solve.reactions", { step, time, on: "b.end" })).force!;
  assertClose((await rowAt(engine, { on: "b.end", time: 0.5 })).displacement[2], 5, 1e-12);
  assertAllClose(await forceAt("B", 0.5), await forceAt("A", 1 / 3), 1e-8);
});

Deno.test("an amplitude replaces the ramp, and a record holds its start and its corners", async () => {
  const record = [{ name: "held", on: "b.start", field: "fz" }, { name: "drop", at: [L, 0, 0], field: "uz" }];
  const amplitude = [[0, 0.4], [0.3, 1], [1, 0]];
  const engine = await engineWith([
    ...beam(3),
    step("S", { record }),
    CLAMP,
    atTip({ force: [0, 0, -0.9], amplitude }),
    SOLVE,
  ]);
  const { time, values } = await engine.execute("solve.history", { name: "held" });
  assertAllClose([0, 0.3, 1].map((at) => values[time.indexOf(at)] as number), [0.36, 0.9, 0], 1e-8);
  const drops = (await engine.execute("solve.history", { name: "drop" })).values;
  assertClose(drops[0] as number, (await rowAt(engine, { on: "b.end", time: 0 })).displacement[2], 0);
  ok(drops[0] as number < -10);
});

for (const type of ["tet4", "hex8b", "hex8i", "hex8r"]) {
  Deno.test(`at finite strain, ${type} agrees with a slow explicit step`, async () => {
    const engine = await engineWith([
      block("c", box([0, 0, 0], [2, 1, 1]), [2, 1, 1], type),
      ...material(),
      step(),
      ["step.explicit", { name: "Slow", duration: 20, frames: 1 }],
      ["constraint.fix", { on: "c.i0" }],
      ["constraint.displacement", { step: "S", on: "c.i1", ux: 0.5, uz: 0.9 }],
      ["constraint.displacement", { step: "Slow", on: "c.i1", ux: "0.5*sin(pi*t/40)^2", uz: "0.9*sin(pi*t/40)^2" }],
      SOLVE,
    ]);
    const own = await rowAt(engine, { step: "S", at: [[1, 0, 1]] });
    const slow = await rowAt(engine, { step: "Slow", at: [[1, 0, 1]] });
    // The motion takes about 300 transits of a wave, so inertia leaves under 1e-4.
    assertAllClose(own.stress, slow.stress, 1e-4 * Math.max(...slow.stress.map(Math.abs)));
  });
}

Deno.test("doubtful answers are warned of", async () => {
  const warningsOf = async (entries: Entry[]) => (await engineWith([...entries, SOLVE])).warnings.join("\n");
  match(await warningsOf([...beam(2), step(), CLAMP]), /Nothing moves the model in step "S"/);
  match(await warningsOf([...beam(2), step(), CLAMP, atTip({ force: [E * 400, 0, 0] })]), /changes by 10%, but beams/);
  const bend = atTip({ force: [0, 1, -1] });
  match(await warningsOf([...beam(2), step("S", { kinematics: "small" }), CLAMP, bend]), /Linear theory does not hold/);
  const hold: Entry = ["constraint.fix", { on: "b.end", dofs: ["rx"] }];
  const later = atTip({ force: [0, 1, 0], amplitude: [[0.5, 0], [1, 1]] });
  const sooner = atTip({ force: [0, 0, -1], amplitude: [[0, 0], [0.5, 1]] });
  match(await warningsOf([...beam(2), step(), CLAMP, hold, sooner, later]), /rx of node 3 .* differs by/);
});

Deno.test("an element that cannot bend so far is named", async () => {
  const time = await timeOfStop(
    [...beam(1), step(), CLAMP, ["constraint.displacement", { on: "b.end", rx: 0, ry: Math.PI, rz: 0 }]],
    /element 1 .* would bend or twist by over 120°/,
  );
  assertClose(time, 2 / 3, 1e-4);
});

Deno.test("what a nonlinear step lacks is refused by name", async () => {
  const start = [...beam(2), step(), CLAMP];
  const refusals: [Entry[], RegExp][] = [
    [[["beam.release", { on: "b", at: [L, 0, 0], dofs: ["uy"] }]], /does not support a beam.release of a translation/],
    [[["load.point", { at: [7, 0, 0], moment: [0, 2, 0] }]], /does not support a moment between the nodes/],

    [[step("T", { after: "S" }), ["constraint.coupling", {
      name: "c",
      on: "b.end",
      at: [L, 3, 0],
      kind: "kinematic",
      step: "T",
    }]], /acts in only one/],
    [[["load.centrifugal", { point: [0, 0, 0], axis: [0, 0, 1], speed: 2 }]], /does not support load.centrifugal/],
    [[["contact.wall", { point: [0, 0, -1], normal: [0, 0, 1], step: "S" }]], /cannot take contact.wall/],
    [
      [step("T", { control: "arcLength" }), ["load.line", { on: "b", value: [0, 0, "t"], step: "T" }]],
      /under arc-length control/,
    ],
    [[step("T", { until: { on: "b.end", displacement: [0, 0, 2] } })], /"until" needs "control"/],
    [[step("T", { imperfection: { step: "S", mode: 1, size: 2 } })], /has no modes/],
    [[step("T", { times: [0.5, 0.2] })], /times must ascend/],
    [[["step.static", { name: "T" }], step("U", { after: "T" })], /cannot continue the static step "T"/],
    [[step("T", { after: "S", kinematics: "small" })], /has finite kinematics, so a step after it/],
    [[step("T", { after: "T" })], /There is no step "T"/],
    [
      [step("T", { record: [{ name: "v", on: "b.end", field: "vx" }] })],
      /"vx" is not known. A nonlinear step is static/,
    ],
    [[step("T", { record: [{ name: "u", at: [0, 9, 0], field: "ux" }] })], /In the record "u": .* outside the mesh/],
    [
      [["param.set", { t: 2 }], ["load.line", { on: "b", value: [0, 0, "t*x"] }]],
      /In a nonlinear step "t" is the time/,
    ],
  ];
  for (const [entries, message] of refusals) await assertRefused([...start, ...entries, SOLVE], message);
  await assertRefused([
    block("c", box([0, 0, 0], [2, 1, 1])),
    ["material.define", { name: "steel", ...LAWS.orthotropy, plastic: { yield: 5 } }],
    ["section.solid", { on: "c", material: "steel" }],
    step(),
    SOLVE,
  ], /does not support yielding in a material with directions, such as "steel"/);
  await rejects(engineWith([...beam(2), step(), SOLVE]), /can move freely in step "S"/);
});
