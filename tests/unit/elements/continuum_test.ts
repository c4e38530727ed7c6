// Every solid and plane element with every law, on a distorted cell that is heated and has yielded before.
import { ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { quaternionOf, rotate } from "../../../engine/base/rotation.ts";
import { add, subtract, type Vec3, vec3At } from "../../../engine/base/vec3.ts";
import type { Section } from "../../../engine/elements/families.ts";
import { ELEMENT_TYPES, type ElementType, formulationOf } from "../../../engine/elements/types.ts";
import { product } from "../../../engine/linalg/dense.ts";
import { maxNorm } from "../../../engine/linalg/vectors.ts";
import { assertAllClose } from "../assert_close.ts";
import { LAWS } from "../materials/laws.ts";
import { engineWith } from "../models.ts";

const { model: { materials } } = await engineWith(
  Object.entries(LAWS).map(([name, law]) => ["material.define", { name, expansion: 1e-4, ...law }]),
);

function elementOf(type: ElementType, law: string, theory: string, isHeated = true) {
  const random = seededRandom(type.code);
  const isPlane = type.family.isPlane;
  const jitter = (size: number) =>
    new Float64Array(3 * type.shape.nodeCount).map((_, k) => isPlane && k % 3 === 2 ? 0 : size * (random() - 0.5));
  const x = jitter(0.08).map((part, k) => part + type.shape.nodes[k / 3 | 0][k % 3] + [4, 2, 0][k % 3]);
  const temperatures = Float64Array.from(type.shape.nodes, () => 60 + 30 * random());
  const formulation = formulationOf(type, "structure")!;
  const section = { kind: type.kind, material: materials.get(law), theory, thickness: 0.4 } as Section;
  formulation.moveTo(x, section, 0, isHeated ? { temperatures, references: temperatures.map(() => 20) } : undefined);
  const size = formulation.historySize!();
  const history = size > 0 ? { accepted: new Float64Array(size), trial: new Float64Array(size) } : undefined;
  const respond = (values: Float64Array, isFinite: boolean, change?: Float64Array) => {
    const force = new Float64Array(x.length);
    const tangent = new Float64Array(x.length ** 2);
    ok(formulation.fillResponse!(force, tangent, { values, isFinite, history, change }), `${law} responds`);
    return { force, tangent };
  };
  return { x, jitter, formulation, history, respond };
}

for (const type of ELEMENT_TYPES.filter(({ family }) => family.fillsVolume || family.isPlane)) {
  for (const theory of type.family.isPlane ? ["stress", "strain", "axisymmetric"] : ["solid"]) {
    Deno.test(`${type.name} (${theory}) has the tangent of its force with every law`, () => {
      for (const law of Object.keys(LAWS)) {
        for (const isFinite of [false, true]) {
          const { jitter, history, respond } = elementOf(type, law, theory);
          const earlier = jitter(0.02);
          respond(earlier, isFinite);
          history?.accepted.set(history.trial);
          const state = jitter(0.02).map((part, k) => part + 1.5 * earlier[k]);
          const direction = jitter(1);
          const [ahead, behind] = [1e-7, -1e-7].map((h) =>
            respond(state.map((part, k) => part + h * direction[k]), isFinite).force
          );
          const slope = ahead.map((part, k) => (part - behind[k]) / 2e-7);
          const gap = product(respond(state, isFinite).tangent, direction, state.length).map((part, k) =>
            part - slope[k]
          );
          ok(maxNorm(gap) < 1e-6 * maxNorm(slope), `${law}, ${isFinite}: ${maxNorm(gap) / maxNorm(slope)}`);
        }
      }
    });

    Deno.test(`${type.name} (${theory}) has its linear stiffness until it yields`, () => {
      const { x, formulation, respond } = elementOf(type, "mixed hardening", theory, false);
      const linear = new Float64Array(x.length ** 2);
      formulation.fillMatrix(linear, "stiffness");
      // The control of hex20r is another one, of the same small size.
      for (const isFinite of [false, true]) {
        assertAllClose(
          respond(x.map(() => 0), isFinite).tangent,
          linear,
          (type.name === "hex20r" ? 1e-4 : 1e-12) * maxNorm(linear),
        );
      }
    });

    if (theory === "axisymmetric") continue;
    Deno.test(`${type.name} (${theory}) turns its forces with a rigid rotation, after yielding and in rubber`, () => {
      for (const law of ["mixed hardening", "Ogden", "orthotropy"]) {
        const { x, jitter, history, respond } = elementOf(type, law, theory);
        const turn = quaternionOf(type.family.isPlane ? [0, 0, 2.3] : [1.1, -1.9, 0.7]);
        respond(jitter(0.02), true);
        history?.accepted.set(history.trial);
        const state = jitter(0.02);
        const { force } = respond(state, true);
        const turned = type.shape.nodes.flatMap((_, a) =>
          subtract(rotate(turn, add(vec3At(x, a), vec3At(state, a))), vec3At(x, a))
        );
        const expected = type.shape.nodes.flatMap((_, a): Vec3 => rotate(turn, vec3At(force, a)));
        assertAllClose(respond(Float64Array.from(turned), true).force, expected, 1e-8 * maxNorm(force));
      }
    });
  }
}
