// Every command that adds a load, a support, a mass or a start value, in every kind of step. Both lists come from the
// command table, and the parameters from each command's schema, so that a new command joins by itself.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import * as fc from "fast-check";
import { COMMANDS, type Engine, type Schema, UserError } from "../../../engine/mod.ts";
import { assertClose } from "../assert_close.ts";
import { block, box, engineWith, type Entry, probe, SOLVE } from "../models.ts";

const CONDITIONS = COMMANDS.filter(({ name }) => /^(load|constraint|mass|spring|initial|contact)\./.test(name));
const KINDS = COMMANDS.filter(({ name }) => name.startsWith("step."));
/** A heat step in time takes other conditions than a steady one. */
const TRANSIENT = { ...KINDS.find(({ name }) => name === "step.heat")!, label: "a transient step.heat" };
const STEPS = [...KINDS.map((kind) => ({ ...kind, label: kind.name })), TRANSIENT];

/** A step takes only the conditions of its own physics, and nobody expects it to take the others. */
function isThermal({ name }: { name: string }): boolean {
  return /heat|flux|convection|radiation|^(constraint|initial).temperature/.test(name);
}

/** What a schema cannot say: a place or a size at which the command makes sense on the bar below. */
const HINTS: Record<string, object> = {
  "step.modal": { modes: 1 },
  "step.buckling": { modes: 1 },
  "step.explicit": { duration: 2, frames: 1, kinematics: "small" },
  "load.line": { on: "bar.i1k1" },
  "load.body": { on: "bar" },
  "load.gravity": { on: ["all"] },
  "load.centrifugal": { on: "bar" },
  "load.manufactured": { on: "bar", displacement: ["x^2/900", 0, 0] },
  "load.bearing": { force: [-0.3, 0, 0] },
  "load.force": { force: [0.2, -0.3, 0.1] },
  "load.nodal": { force: [0.2, -0.3, 0.1] },
  "load.point": { at: [4, 6, 3], force: [0.2, -0.3, 0.1] },
  "mass.point": { total: 9 },
  "spring.define": { stiffness: [20, 30, 40] },
  "constraint.displacement": { uz: "FIELD" },
  "constraint.equation": { terms: [{ on: "bar.i1j0k0", dof: "uz", factor: 2 }] },
  "constraint.coupling": { at: [9, 3, 4] },
  "load.flux": { value: "FIELD" },
  "load.heat": { on: "bar", value: "FIELD" },
  "load.convection": { coefficient: 0.7 },
  "load.radiation": { emissivity: 0.7 },
  "load.temperature": { value: "FIELD", reference: -3 },
  "contact.wall": { point: [7, 2, 3], normal: [0, 0, 1] },
  "contact.gap": { direction: [0, 0, -1] },
  "constraint.tie": { to: "stop.i0" },
  "load.bolt": { on: "bar", shortening: 0.01 },
};

function example(schema: Schema, size: number, field: string): unknown {
  const { title = "", required = [], properties = {} } = schema;
  if (title === "a selector") return "bar.i1";
  if (title === "a name") return "Named";
  if (schema.enum) return (schema.enum as string[])[0];
  if (schema.type === "object") {
    return Object.fromEntries(required.map((k) => [k, example(properties[k], size, field)]));
  }
  if (schema.type !== "array") return title.startsWith("a field") ? field : size;
  return Array.from({ length: schema.minItems as number }, (_, k) => example(schema.items as Schema, size + k, field));
}

function entryOf({ name, params }: typeof COMMANDS[number], size: number, field: string, more = {}): Entry {
  const hints = JSON.parse(JSON.stringify(HINTS[name] ?? {}).replace("FIELD", field));
  return [name, { ...example(params.schema, size, field) as object, ...hints, ...more }];
}

function stepEntry(step: typeof TRANSIENT, name: string): Entry {
  return entryOf(step, 2, "", { name, ...step === TRANSIENT && { duration: 2, increment: 1 } });
}

const THERMAL = { conductivity: 0.4, specificHeat: 3, expansion: 2e-4 };

const BAR: Entry[] = [
  ["model.constants", { absoluteZero: -273, stefanBoltzmann: 2e-9 }],
  block("bar", box([1, 2, 3], [7, 4, 5]), [2, 1, 1]),
  ["material.define", { name: "soft", elastic: { E: 900, nu: 0.3 }, density: 2.5, ...THERMAL }],
  ["section.solid", { on: "bar", material: "soft" }],
  ["constraint.fix", { on: "bar.i0" }],
];

/** A point load needs a beam. This one is slender enough to set the largest results. */
const ROD: Entry[] = [
  ["mesh.line", { name: "rod", from: [1, 6, 3], to: [4, 6, 3], divisions: 2 }],
  ["section.beam", { on: "rod", material: "soft", up: [0, 0, 1], profile: { shape: "circle", radius: 0.4 } }],
  ["constraint.fix", { on: "rod.start" }],
];

/** A tie needs a second part. */
const STOP: Entry[] = [
  block("stop", box([7, 2, 3], [9, 4, 5]), [1, 1, 1], "hex8", { part: "stop" }),
  ["section.solid", { on: "stop", material: "soft" }],
  ["constraint.fix", { on: "stop.i1" }],
  ["constraint.temperature", { on: "stop.i1", value: 12 }],
];

/** What a command needs besides the bar. */
const PARTNERS: Record<string, Entry[]> = {
  "load.point": ROD,
  "constraint.tie": STOP,
  "contact.gap": [["step.nonlinear", { name: "Far", frames: 1 }]],
};

/** The tested step's answer and the warnings about it, or the refusal. */
async function outcomeOf(entries: Entry[]) {
  try {
    const engine = await engineWith([...entries, SOLVE]);
    const { steps } = await engine.execute("solve.summary") as { steps: { name: string }[] };
    const answer = JSON.stringify(steps.find(({ name }) => name === "Tested"));
    return { answer, warnings: engine.warnings.filter((warning) => warning.includes(`"Tested"`)) };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message };
    throw error;
  }
}

for (const condition of CONDITIONS) {
  for (const step of STEPS) {
    Deno.test(`${condition.name} acts in ${step.label}, or is named in a warning or a refusal`, async () => {
      // The "step" of a bolt says where it is tightened, and "all" is its default. bolts_test.ts has its warnings.
      const everywhere = condition.name === "load.bolt" ? [] : [{ step: "all" }];
      const takesStep = "step" in condition.params.schema.properties!;
      const seed = CONDITIONS.indexOf(condition) * STEPS.length + STEPS.indexOf(step);
      const [size] = await fc.sample(fc.integer({ min: 2, max: 9 }), { seed, numRuns: 1 });
      // The other kinds of step are in the model, so that a condition that one takes has somewhere to act. A nonlinear
      // step takes nothing that a static one does not, and refuses some of that.
      const others = STEPS.filter((other) => other !== step && other.name !== "step.nonlinear")
        .map((other) => stepEntry(other, other.label));
      const model = [...BAR, stepEntry(step, "Tested"), ...others, ...PARTNERS[condition.name] ?? []];
      const named = (test: (command: string) => boolean) =>
        model.filter(([command]) => command.startsWith("step.") && test(command))
          .map(([, params]) => (params as { name: string }).name);
      const loaded = named((command) => command !== "step.modal" && command !== "step.heat");
      const heated = named((command) => command === "step.heat");
      model.push(
        ["load.gravity", { acceleration: [0.02, 0.03, -0.05], step: loaded }],
        ["constraint.temperature", { on: "bar.i0", value: 12 }],
        ["load.flux", { on: "bar.k1", value: 0.3, step: heated }],
        ["initial.temperature", { on: "all", value: 12, step: step === TRANSIENT ? "Tested" : TRANSIENT.label }],
      );
      const plain = await outcomeOf(model);
      ok(plain.answer, plain.refusal);
      let acted = false;
      for (const field of [`${size / 100}`, `${size / 100}*z`, `${size / 100}*sin(t)`]) {
        const scopes: { step?: string }[] = takesStep ? [...everywhere, { step: "Tested" }] : [{}];
        for (const scope of scopes) {
          const { answer, warnings, refusal } = await outcomeOf([
            ...model,
            entryOf(condition, size / 10, field, scope),
          ]);
          acted ||= answer !== undefined || everywhere.length === 0 || /does not support/.test(refusal!);
          if (refusal !== undefined) match(refusal, /cannot take|time t|"Tested" does not support/);
          else if (
            scope.step !== "Tested" && isThermal(condition) !== isThermal(step) && condition.name !== "constraint.tie"
          ) equal(answer, plain.answer);
          else ok(answer !== plain.answer || warnings!.some((warning) => warning.includes(condition.name)), field);
        }
      }
      ok(acted, "Every form was refused: give the command a hint.");
    });
  }
}

const MODAL: Entry = ["step.modal", { name: "Modes", modes: 3 }];
const STATIC: Entry = ["step.static", { name: "Load" }];
const EXPLICIT: Entry = ["step.explicit", { name: "Shake", duration: 0.1, kinematics: "small" }];
const FREE_BAR = BAR.slice(0, -1);
const SHAKEN: Entry = ["constraint.displacement", { on: "bar.i0", ux: 0, uy: 0, uz: "0.01*sin(30*t)" }];

async function warningsOf(entries: Entry[]) {
  return (await engineWith([...entries, SOLVE])).warnings.join("\n");
}

Deno.test("a support that moves in time holds in modal and static steps", async () => {
  const push: Entry = ["load.force", { on: "bar.i1", force: [0, 0, -0.3], step: "Load" }];
  const shaken = await engineWith([...FREE_BAR, MODAL, STATIC, EXPLICIT, SHAKEN, push, SOLVE]);
  const clamped = await engineWith([...BAR, MODAL, STATIC, push, SOLVE]);
  const answers = async (engine: Engine) => [
    (await engine.execute("solve.modes", { step: "Modes" })).frequencies,
    await probe(engine, { on: "bar.i1", step: "Load" }),
  ];
  deepEqual(await answers(shaken), await answers(clamped));
  match(shaken.warnings.join(), /"Load" has no time, so it holds constraint.displacement at its value for t = 0/);
  await rejects(engineWith([...FREE_BAR, STATIC, SHAKEN, SOLVE]), /uses the time t/);
});

Deno.test("in a static step, a motion in time gives way to a value for that step", async () => {
  const moved: Entry = ["constraint.displacement", { on: "bar.i0", uz: -0.02, step: "Load" }];
  const engine = await engineWith([...FREE_BAR, STATIC, EXPLICIT, SHAKEN, moved, SOLVE]);
  assertClose((await probe(engine, { on: "bar.i1", step: "Load" }))[0].displacement[2], -0.02, 1e-12);
});

Deno.test("a condition with no step is named by the steps that leave it out unexpectedly", async () => {
  const pulse: Entry = ["load.pressure", { on: "bar.k1", value: "0.01*t" }];
  const wall: Entry = ["contact.wall", { point: [0, 0, 2], normal: [0, 0, 1] }];
  const spin: Entry = ["load.centrifugal", { point: [0, 1, 0], axis: [0, 0, 1], speed: 0.02 }];
  match(await warningsOf([...BAR, STATIC, EXPLICIT, pulse]), /"Load" leaves out load.pressure, since its formula uses/);
  match(await warningsOf([...BAR, STATIC, EXPLICIT, wall]), /"Load" leaves out contact.wall "wall"/);
  match(await warningsOf([...BAR, STATIC, MODAL, spin]), /"Modes" leaves out load.centrifugal: modes are those of/);
  deepEqual(await warningsOf([...BAR, STATIC, MODAL, ["load.pressure", { on: "bar.k1", value: 0.01 }]]), "");
});

Deno.test("a mass that nothing joins to the mesh is named", async () => {
  const stray: Entry[] = [["mesh.nodes", { nodes: [[90, 9, 9, 9]] }], ["mass.point", { on: { nodes: [90] }, mass: 2 }]];
  match(await warningsOf([...BAR, MODAL, ...stray]), /no element or constraint holds the point mass on node 90/);
  const hung = (step: string): Entry[] => [
    ["constraint.coupling", { name: "hook", on: "bar.i1", at: [9, 9, 9], kind: "kinematic", step }],
    ["mass.point", { on: "hook", mass: 2 }],
  ];
  deepEqual(await warningsOf([...BAR, MODAL, ...hung("Modes")]), "");
  match(await warningsOf([...BAR, MODAL, STATIC, ...hung("Load")]), /In step "Modes", no element or constraint holds/);
});

Deno.test("a condition with nothing to act on is named", async () => {
  const late: Entry = ["load.force", { on: "bar.i1", force: [0, 0, 0.1], amplitude: [[5, 0], [10, 1]] }];
  const loose: Entry[] = [["mesh.nodes", { nodes: [[90, 9, 9, 9]] }], ["constraint.fix", { on: { nodes: [90] } }]];
  match(await warningsOf([...BAR, EXPLICIT, late]), /amplitude of load.force is zero all through step "Shake"/);
  match(await warningsOf([...BAR, MODAL, ...loose]), /constraint.fix does nothing, since no element holds its node 90/);
  match(await warningsOf([...BAR, STATIC, ["load.pressure", { on: "bar.i0", value: 3 }]]), /load.pressure is fixed/);
  match(
    await warningsOf([...BAR, EXPLICIT, ["initial.velocity", { on: "bar.i0", velocity: [0, 0, 2] }]]),
    /initial.velocity is fixed/,
  );
});
