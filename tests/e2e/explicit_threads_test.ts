import { deepEqual, ok } from "node:assert/strict";
import { Engine } from "../../engine/mod.ts";
import { block, box, type Entry } from "../unit/models.ts";
import { workersStartedBy } from "./worker_count.ts";

/** Four types, two of them in several chunks, with more nodes than one chunk of the motion pass holds. */
const IMPACT: Entry[] = [
  block("a", box([0, 0, 0], [3, 1, 1]), [33, 11, 11], "hex8r"),
  block("b", box([0, 2, 0], [3, 3, 1]), [9, 3, 3], "tet10"),
  block("c", box([0, 4, 0], [3, 5, 1]), [9, 3, 3], "hex8i"),
  block("d", box([-0.05, 1.001, 0.1], [2.5, 1.999, 0.9]), [6, 2, 2], "hex8"),
  ["material.define", { name: "m", elastic: { E: 1, nu: 0.3 }, density: 1, plastic: { yield: 0.01, hardening: 0.1 } }],
  ["section.solid", { on: "all", material: "m" }],
  ["constraint.coupling", { name: "head", on: "a.i1", at: [3, 0.5, 0.5], kind: "distributing" }],
  ["step.explicit", {
    name: "S",
    duration: 3,
    bulkViscosity: {},
    record: [{ name: "s", field: "stress", on: "a.i0" }],
  }],
  ["initial.velocity", { on: "all", velocity: [-0.1, 0.01, 0] }],
  ["contact.wall", { point: [-0.1, 0, 0], normal: [1, 0, 0.1] }],
  ["contact.all", { friction: 0.2 }],
];

const QUERIES: Entry[] = [
  ["solve.run"],
  ["solve.contact", { name: "wall" }],
  ["solve.contact", { name: "all" }],
  ["solve.summary"],
  ["solve.history", { name: "s" }],
  ...["displacement", "velocity", "stress", "plasticStrain", "contactPressure", "slip"].map((
    field,
  ): Entry => ["solve.field", { field }]),
];

async function outputsWith(threads: number) {
  const engine = new Engine({ threads });
  const outputs = [];
  try {
    for (const [command, params] of [...IMPACT, ...QUERIES]) outputs.push(await engine.execute(command, params));
    ok((await engine.execute("solve.energy")).plastic as number > 0);
    ok((await engine.execute("solve.contact", { name: "all" })).impulse as number > 0);
    return outputs;
  } finally {
    engine.close();
  }
}

Deno.test("an explicit step gives the same bits on any number of threads", async () => {
  const alone = await outputsWith(1);
  const started = await workersStartedBy(async () => {
    for (const threads of [2, 5]) deepEqual(await outputsWith(threads), alone, `${threads} threads differ from one`);
  });
  ok(started === 5, "the model is too small for the workers");
});
