// Assemblies for tests, and what every mesh of their parts must satisfy.
import { equal, ok } from "node:assert/strict";
import { memoryFiles } from "../../../engine/base/files.ts";
import { seededRandom } from "../../../engine/base/math.ts";
import { cross, normalize, type Vec3 } from "../../../engine/base/vec3.ts";
import type { KernelBody } from "../../../engine/geometry/body.ts";
import type { Boundary } from "../../../engine/geometry/boundary.ts";
import { combine } from "../../../engine/geometry/kernel/mod.ts";
import { Engine } from "../../../engine/mod.ts";
import { StepWriter } from "../../unit/geometry/step_writer.ts";
import { PRIMITIVES } from "./bodies.ts";

/** A STEP file with a product for each entry. `z` and `x` turn the whole. */
export function assemblyOf(parts: [string, Boundary][], z?: Vec3, x?: Vec3) {
  const writer = new StepWriter();
  const context = writer.context();
  const whole = writer.product("whole", [], context);
  for (const [name, part] of parts) {
    writer.use(whole, writer.product(name, writer.solids(part), context), writer.placement([0, 0, 0], z, x));
  }
  return writer.text();
}

/** An engine that has read the text as the body "p". */
export async function opened(text: string, system = "mm-t-s") {
  const engine = new Engine({ files: memoryFiles({ "p.step": text }), threads: 1 });
  await engine.execute("model.units", { system });
  await engine.execute("design.import", { name: "p", path: "p.step" });
  return { engine, warnings: () => engine.warnings };
}

/** Three primitives, each less those before it, so that they touch on flat and curved faces. */
export async function randomAssembly(seed: number) {
  const random = seededRandom(seed);
  const isOnGrid = seed % 2 === 0;
  const vector = (reach: number) => [0, 1, 2].map(() => reach * (2 * random() - 1)) as Vec3;
  const makers = isOnGrid ? [PRIMITIVES.box, PRIMITIVES.cylinder] : Object.values(PRIMITIVES);
  const tools: { name: string; body: KernelBody }[] = [];
  const parts: [string, Boundary][] = [];
  for (const name of ["a", "b", "c"]) {
    const make = makers[Math.floor(random() * makers.length)];
    const body = isOnGrid
      ? await make(name, vector(4).map(Math.round) as Vec3, [0, 0, 1], 5)
      : await make(name, vector(3), vector(1), 4 + 4 * random());
    parts.push([name, (tools.length > 0 ? await combine("subtract", [{ name, body }, ...tools]) : body).boundary]);
    tools.push({ name, body });
  }
  const z = normalize(vector(1));
  return assemblyOf(parts, z, normalize(cross(z, vector(1))));
}

/** Meshes the body "p" bonded, and checks that it is one sound mesh with the outside of the parts' union. */
export async function checkBonded(engine: Engine, options: object) {
  const { area, volume } = await engine.execute("design.inspect", { body: "p" });
  const made = await engine.execute("mesh.tet.generate", { body: "p", join: "bonded", ...options });
  const check = await engine.execute("mesh.check");
  equal(check.inverted + check.misjoinedFaces, 0);
  ok(Math.abs(check.volume / volume - 1) < 2e-3, `a volume of ${check.volume}, and not ${volume}`);
  // Faces that did not match would add to the boundary.
  ok(Math.abs(check.boundaryArea / area - 1) < 2e-3, `an area of ${check.boundaryArea}, and not ${area}`);
  return { ...made, check };
}
