// Contact between bodies in explicit steps.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { add, addScaled, cross, type Vec3 } from "../../../../engine/base/vec3.ts";
import { SOLID_TYPES } from "../../../../engine/elements/types.ts";
import { MovingSurface } from "../../../../engine/procedures/explicit/contact/moving_surface.ts";
import { pairingOf } from "../../../../engine/procedures/explicit/contact/pairing.ts";
import { SensedSurface } from "../../../../engine/procedures/explicit/contact/surface.ts";
import { Touches } from "../../../../engine/procedures/explicit/contact/touches.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { box, type Entry } from "../../models.ts";
import { block, flying, plate, SHELLS, SOLIDS, stacked } from "./contact_models.ts";
import { built, Session, step } from "./models.ts";

const ALL: Entry = ["contact.all", {}];
const HELD: Entry = ["constraint.fix", { on: "b" }];
const SMALL = { kinematics: "small" };

function pair(more: object = {}): Entry {
  return ["contact.pair", { name: "c", on: "a.k0", to: "b.k1", ...more }];
}

async function run(...entries: Entry[]) {
  const warnings: string[] = [];
  const session = new Session({ onWarning: (warning) => warnings.push(warning) });
  for (const [command, params] of entries) await session.execute(command, params);
  const [{ energyError }] = (await session.execute("solve.run")).steps as { energyError: number }[];
  const contact = (params: object = {}) => session.ask<Record<string, number>>("solve.contact", params);
  const speed = async () => {
    const values = await session.field("velocity", { on: "a" });
    return values.reduce((sum, velocity) => sum + velocity[2], 0) / values.length;
  };
  return { session, contact, speed, energyError, warned: warnings.filter((text) => /contact/.test(text)).join("\n") };
}

async function momenta(session: Session, time: number) {
  const { masses } = session.lumped().inertia;
  const { mesh } = session.model;
  const [u, v] = [await session.field("displacement", { time }), await session.field("velocity", { time })] as Vec3[][];
  const sum = (term: (node: number) => Vec3) =>
    v.reduce((all, _, node) => addScaled(all, term(node), masses[node]), [0, 0, 0]);
  return [...sum((node) => v[node]), ...sum((node) => cross(add(mesh.position(node), u[node]), v[node]))];
}

SOLID_TYPES.forEach(({ name }, seed) => {
  Deno.test(`crooked blocks of ${name} that collide with friction keep their momenta, and gain no energy`, async () => {
    const random = seededRandom(seed + 1);
    const crooked = (part: string, low: Vec3, high: Vec3): Entry => {
      const corners = box(low, high).map((corner) => corner.map((x) => x + 0.1 * (random() - 0.5)));
      return ["mesh.block", { name: part, part, type: name, corners, divisions: [2, 1, 1] }];
    };
    const { session, contact, energyError } = await run(
      crooked("a", [0.3, 0.2, 0.1], [1.2, 0.9, 0.8]),
      crooked("b", [0, 0, -0.6], [1.4, 1.1, 0]),
      ...SOLIDS,
      step(0.4, { frames: 2 }),
      flying("a", [0.4 * random(), 0.3, -0.6]),
      ["contact.all", { friction: 0.4 }],
    );
    const { total, initial, friction, contact: work } = await session.energy();
    ok((await contact()).impulse > 0.05 && friction > 0);
    // The modes of hex8i carry a little angular momentum of their own.
    assertAllClose(await momenta(session, 0.4), await momenta(session, 0), name === "hex8i" ? 1e-3 : 1e-12);
    ok(work < 0.005 * initial && total < 1.02 * initial && energyError < 0.02, `${work} ${total} ${energyError}`);
  });
});

Deno.test("a uniform pressure crosses every kind of face unchanged", async () => {
  for (const type of ["hex8", "tet4", "tet10", "hex20"]) {
    const { session, contact } = await run(
      block("a", type, [0, 0, 0], [1.5, 1.2, 0.5], [2, 1, 1]),
      block("b", type, [0, 0, -0.5], [1.5, 1.2, 0], [2, 1, 1]),
      ...SOLIDS,
      step(0.02, { ...SMALL, frames: 1 }),
      HELD,
      ["constraint.displacement", { on: "a", ux: 0, uy: 0, uz: -1e-3, amplitude: [[0, 0], [0.01, 1]] }],
      pair(),
    );
    const { normalForce, area, penetration } = await contact();
    const pressures = (await session.field("contactPressure")).flat();
    assertAllClose(pressures, pressures.map(() => normalForce / 1.8), 1e-9 * normalForce, type);
    assertAllClose([area, penetration], [1.8, 1e-3], 1e-9);
    const { force } = await session.ask("solve.reactions", { on: "b" });
    assertClose(force[2], normalForce, 1e-9 * normalForce);
  }
});

Deno.test("a shell that moves by several thicknesses in an increment does not pass through another", async () => {
  const sheets = [plate("a", "quad4", [0.1, 0.1, 0.1], [2, 2]), plate("b", "quad4", [0, 0, 0], [5, 5], [2, 2])];
  const { speed, warned } = await run(...sheets, ...SHELLS, step(0.6, SMALL), HELD, flying("a", [0, 0, -2]), ALL);
  ok(await speed() > 1);
  match(warned, /overlap by .* stiffen it with a shorter "maxIncrement"/);
});

Deno.test("narrow bodies that cross between their nodes rebound from each other's edges", async () => {
  const strips = [plate("a", "quad4", [-1, -0.1, 0.03], [2, 0.2]), plate("b", "tri3", [-0.1, -1, 0], [0.2, 2])];
  const bars = [block("a", "hex8", [-1, -0.1, 0.01], [1, 0.1, 0.2]), block("b", "hex8", [-0.1, -1, -0.2], [0.1, 1, 0])];
  for (const bodies of [[...strips, ...SHELLS], [...bars, ...SOLIDS]]) {
    const { speed, contact } = await run(...bodies, step(0.4, SMALL), HELD, flying("a", [0, 0, -0.1]), ALL);
    const rebound = await speed();
    ok(rebound > 0.06 && rebound < 0.101, String(rebound));
    assertClose((await contact()).start, 0.12, 0.03);
  }
  const { session } = await run(...bars, ...SOLIDS, step(0.4), flying("a", [0.05, 0.02, -0.1]), ["contact.all", {
    friction: 0.3,
  }]);
  ok((await session.energy()).friction > 0);
  assertAllClose(await momenta(session, 0.4), await momenta(session, 0), 1e-13);
});

Deno.test("a peg passes through a gap that is a hundredth wider than it", async () => {
  const { contact } = await run(
    block("a", "hex8", [0.005, 0.2, 0.01], [0.995, 0.8, 1]),
    block("b", "hex8", [-1, 0, -1], [0, 1, 0]),
    block("c", "hex8", [1, 0, -1], [2, 1, 0]),
    ...SOLIDS,
    step(3),
    flying("a", [0, 0, -0.1]),
    ALL,
  );
  equal((await contact()).impulse, 0);
});

Deno.test("a body that folds touches itself, and nodes that enter from the side bring no energy", async () => {
  const piece = (name: string, low: Vec3, high: Vec3, count: number): Entry => [
    "mesh.block",
    { name, type: "hex8", corners: box(low, high), divisions: [count, 2, 1] },
  ];
  const { session, contact, warned } = await run(
    piece("a", [0, 0, 0.5], [4, 1, 0.9], 8),
    piece("hinge", [0, 0, 0.4], [0.5, 1, 0.5], 1),
    piece("b", [0, 0, 0], [4, 1, 0.4], 8),
    ...SOLIDS,
    step(0.8),
    ["constraint.fix", { on: "b.k0" }],
    ["load.gravity", { acceleration: [0, 0, -2] }],
    ALL,
  );
  ok((await contact()).impulse > 1 && (await session.energy()).contact < 0);
  equal(warned, "");
});

Deno.test("contact acts with a coupling, a wall and a tie, and contact.all leaves out what others join", async () => {
  const thrown = [step(0.5), flying("a", [0, 0, -0.1])];
  const wall: Entry = ["contact.wall", { point: [0, 0, -0.5], normal: [0, 0, 1] }];
  const rigid: Entry = ["constraint.coupling", { name: "rigid", on: "b", at: [0.7, 0.6, -0.25], kind: "kinematic" }];
  const backed = await run(...stacked(0.01), ...thrown, wall, rigid, pair(), ALL);
  ok(await backed.speed() > 0.05 && (await backed.contact({ name: "wall" })).impulse > 0.05);
  equal((await backed.contact({ name: "all" })).impulse, 0);
  const tied = await run(...stacked(0), ...thrown, ["constraint.tie", { on: "a.k0", to: "b.k1" }], ALL);
  equal((await tied.contact()).impulse, 0);
});

Deno.test("an overlap at the start gives no force, and a warning unless it is adjusted", async () => {
  const resting = [step(0.2), flying("a", [0.01, 0, 0])];
  const plain = await run(...stacked(-0.02), ...resting, pair());
  match(plain.warned, /start with an overlap of up to 0.02/);
  ok((await plain.contact()).impulse < 1e-12);
  equal((await run(...stacked(-0.02), ...resting, pair({ adjust: 0 }))).warned, "");
  match((await run(...stacked(-0.47), ...resting, pair())).warned, /start so deep in one another/);
});

Deno.test("what an explicit step cannot do with a contact is refused by name", async () => {
  const refused = (more: Entry[], message: RegExp) => rejects(run(...stacked(0.01), ...more), message);
  const record = (entry: object) => step(0.1, { record: [entry] });
  await refused([step(0.1), pair({ clearance: -0.01 })], /"c" has a negative "clearance"/);
  await refused([step(0.1), pair({ to: "b.k0", clearance: 0.01 })], /do not lie opposite/);
  await refused([step(0.1), pair({ stiffness: [[0, -0.02], [5, 0]] })], /presses at the start/);
  await refused([record({ name: "c", field: "ux", on: "a" }), pair()], /has the name of a contact/);
  await refused([record({ name: "p", field: "gap", on: "a.k1" }), pair()], /only the faces of the step's contacts/);
  await refused([record({ name: "p", field: "slip", on: "a" })], /only the faces of the step's contacts/);
});

Deno.test("a stiff layer shortens the increment, so that it stays stable", async () => {
  const thrown = [step(0.05), HELD, flying("a", [0, 0, -0.1])];
  const { session, warned } = await run(...stacked(0.001), ...thrown, pair({ stiffness: 3e5 }));
  const { total, initial } = await session.energy();
  ok(total < 1.3 * initial, `${total / initial} ${warned}`);
});

Deno.test("the record of a gap leaves out the times at which no face lies opposite", async () => {
  const record = [{ name: "gap", field: "gap", at: [1.1, 0.2, 0.01] }];
  const { session } = await run(...stacked(0.01), step(1, { record }), flying("a", [1, 0, 0]), pair());
  const { time, values } = await session.ask("solve.history", { name: "gap" });
  assertClose(time.at(-1)!, 0.4, 0.02);
  assertAllClose(values, time.map(() => 0.01), 1e-12);
  const { nodes } = await session.ask<{ nodes: object[] }>("solve.probe", {
    at: [[0.5, 0.5, 0.01], [0.5, 0.5, 0.3]],
    time: 0,
  });
  deepEqual(nodes.map((row) => "gap" in row), [true, false]);
});

Deno.test("the faces are searched again only after they have moved by a good share of their size", async () => {
  const { model } = await built([...stacked(0.01), step(1), pair()]);
  const [contact] = model.contacts.values();
  const moving = new MovingSurface(new SensedSurface(model.mesh, contact));
  const shifts = new Float64Array(moving.surface.sensors.length);
  const touches = new Touches(moving, pairingOf(model, model.steps.get("S"), contact), shifts, { overlap: 0, lead: 0 });
  const v = model.mesh.coordinates.map((_, at, x) => at % 3 === 0 ? 5 + +(x[at + 2] > 0) : 0);
  for (let k = 0; k < 1000; k++) {
    moving.moveTo(v.map((speed) => speed * k / 1000));
    equal(touches.find(v, 1e-3).length, 0);
  }
  ok(touches.searches >= 3 && touches.searches <= 6, String(touches.searches));
});
