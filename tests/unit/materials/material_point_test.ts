// Every law, in every confinement, along a seeded path of large strains.
import { ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import type { Material } from "../../../engine/materials/material.ts";
import { type Confinement, MaterialPoint, pointHistorySize } from "../../../engine/materials/material_point.ts";
import { vonMises } from "../../../engine/materials/yield_surface.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { engineWith } from "../models.ts";
import { LAWS } from "./laws.ts";

async function pointOf(law: object, temperature = NaN) {
  const { model } = await engineWith([["material.define", { name: "m", expansion: 1e-4, ...law }]]);
  const material: Material = model.materials.get("m");
  const point = new MaterialPoint();
  point.moveTo({ material }, [1, 2, 3], temperature, 20);
  const history = {
    accepted: new Float64Array(pointHistorySize(material)),
    trial: new Float64Array(pointHistorySize(material)),
  };
  return { point, history };
}

for (const [name, law] of Object.entries(LAWS)) {
  Deno.test(`the tangent of ${name} is the slope of its stress, and a state at rest keeps its stress`, async () => {
    for (const confinement of ["whole", "isochoric", "thin"] as Confinement[]) {
      if (confinement === "isochoric" && name === "orthotropy") continue;
      for (const isFinite of [false, true]) {
        const { point, history } = await pointOf(law, 70);
        const request = { isFinite, confinement, withModuli: true, history };
        const random = seededRandom(7);
        const free = confinement === "thin" ? [0, 1, 3] : [0, 1, 2, 3, 4, 5];
        const strain = new Float64Array(6);
        for (let increment = 0; increment < 6; increment++) {
          // The first state has two equal stretches.
          for (const c of free) strain[c] += increment > 0 ? 0.12 * (random() - 0.4) : c === 0 ? 0.05 : 0;
          const slopes = free.map((c) => {
            const [ahead, behind] = [1e-7, -1e-7].map((h) => {
              ok(point.respond(strain.map((value, d) => value + (d === c ? h / (c < 3 ? 1 : 2) : 0)), request));
              return point.stress.slice();
            });
            return [...ahead.map((value, d) => (value - behind[d]) / 2e-7)];
          });
          ok(point.respond(strain, request));
          const size = Math.max(...slopes.flat().map(Math.abs));
          assertAllClose(free.flatMap((c) => [...point.moduli.subarray(6 * c, 6 * c + 6)]), slopes.flat(), 1e-6 * size);
          const stress = point.stress.slice();
          history.accepted.set(history.trial);
          ok(point.respond(strain, request));
          // Under kinematic hardening the stress and the stretch have different axes, which costs the square of the increment.
          assertAllClose(
            point.stress,
            stress,
            (isFinite && name === "mixed hardening" ? 3e-3 : 1e-9) * vonMises(stress),
          );
          assertClose(point.flow, 0, 1e-12);
        }
      }
    }
  });
}

Deno.test("plastic flow keeps the volume, and ends on the yield surface", async () => {
  const { point, history } = await pointOf(LAWS["a table"]);
  const F = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
  for (let shear = 0.1; shear < 3; shear += 0.1) {
    F[1] = shear;
    point.respond(
      Float64Array.of(0, shear * shear / 2, 0, shear / 2, 0, 0),
      { isFinite: true, confinement: "whole", withModuli: false, history },
      0,
      F,
    );
    history.accepted.set(history.trial);
  }
  assertClose(point.dilatation, 0, 1e-13);
  assertClose(vonMises(point.stress), 420, 1e-9);
  // In simple shear the stress stays a shear, however far it goes.
  assertClose(point.stress[3], 420 / Math.sqrt(3), 1);
  // The elastic strain is taken off. Each increment cuts a corner of the path, by about γ² / 12 of its length.
  assertClose(point.plasticStrain, 2.9 / Math.sqrt(3) - 420 * 2.6 / 21e4, 2e-3);
});
