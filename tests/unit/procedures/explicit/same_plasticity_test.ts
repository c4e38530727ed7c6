// The kernels of explicit solids have a plasticity of their own, which must be that of every other step.
import { ok } from "node:assert/strict";
import { quaternionOf, rotate } from "../../../../engine/base/rotation.ts";
import { AXES, dot, subtract, type Vec3 } from "../../../../engine/base/vec3.ts";
import { STATE } from "../../../../engine/materials/material.ts";
import { MaterialPoint, pointHistorySize } from "../../../../engine/materials/material_point.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { box } from "../../models.ts";
import { built, step } from "./models.ts";

const LAWS = [
  { yield: 3, hardening: 40 },
  { table: [[3, 0], [4, 0.01], [6, 0.2]] },
  { johnsonCook: { A: 3, B: 9, n: 0.6 } },
];
const PAIRS = [[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]];
const INCREMENTS = 100;

/** Each gives the images of the three axes, at a share of its way. */
const PATHS: Record<string, (t: number) => Vec3[]> = {
  "a stretch and its return": (t) => {
    const stretch = 1 + 0.4 * Math.min(t, 1.2 - t);
    return [[stretch, 0, 0], [0, stretch ** -0.49, 0], [0, 0, stretch ** -0.5]];
  },
  "a stretch and then a shear, while the body turns": (t) => {
    const stretch = 1 + 0.3 * Math.min(t, 0.5);
    const axes: Vec3[] = [[stretch, 0, 0], [0.6 * Math.max(0, t - 0.5), 1 / stretch, 0], [0, 0.1 * t, 1]];
    return axes.map((axis) => rotate(quaternionOf([0.9 * t, -0.5 * t, 1.3 * t]), axis));
  },
};

for (const [name, axesAt] of Object.entries(PATHS)) {
  Deno.test(`explicit solids and a material point agree along ${name}`, async () => {
    for (const plastic of LAWS) {
      for (const kinematics of ["finite", "small"]) await compare(axesAt, plastic, kinematics);
    }
  });
}

async function compare(axesAt: (t: number) => Vec3[], plastic: object, kinematics: string) {
  const session = await built([
    ["mesh.block", { name: "b", type: "hex8", corners: box([0, 0, 0], [2, 1.5, 0.5]), divisions: [1, 1, 1] }],
    ["material.define", { name: "m", elastic: { E: 900, nu: 0.3 }, density: 2, plastic }],
    ["section.solid", { on: "b", material: "m" }],
    step(1, { kinematics }),
  ]);
  const { mesh, materials } = session.model;
  const isFinite = kinematics === "finite";
  const lumped = session.lumped();
  const { u } = lumped.motionAtRest();
  const state = lumped.watch(0);
  const point = new MaterialPoint();
  const size = pointHistorySize(materials.get("m"));
  const history = { accepted: new Float64Array(size), trial: new Float64Array(size) };
  point.moveTo({ material: materials.get("m") }, [0, 0, 0], NaN, 0);
  let share = 1e-6;
  let peak = 3;
  await lumped.share();
  for (let increment = 0; increment <= INCREMENTS; increment++) {
    const axes = axesAt(increment / INCREMENTS);
    const rows = AXES.map((_, i) => axes.map((axis) => axis[i]) as Vec3);
    for (let node = 0; node < mesh.nodeCount; node++) {
      u.set(subtract(rows.map((row) => dot(row, mesh.position(node))) as Vec3, mesh.position(node)), 3 * node);
    }
    lumped.findForces(u, 1, true);
    const strain = Float64Array.from(
      PAIRS,
      ([i, j]) => isFinite ? (dot(axes[i], axes[j]) - +(i === j)) / 2 : (axes[i][j] + axes[j][i]) / 2 - +(i === j),
    );
    const request = { isFinite, confinement: "whole", withModuli: false, history } as const;
    ok(point.respond(strain, request, 0, Float64Array.from(rows.flat())));
    history.accepted.set(history.trial);
    const stress = point.stress.map((value) => isFinite ? value / Math.exp(point.dilatation) : value);
    const what = `${kinematics} ${JSON.stringify(plastic)} at ${increment}`;
    // The kernels hold the true stress to the yield stress, and the point holds Kirchhoff's. They differ by the change of volume.
    if (isFinite) share = Math.max(share, 2 * Math.abs(point.dilatation));
    peak = Math.max(peak, ...stress.map(Math.abs));
    assertAllClose(state.subarray(0, 6), stress, share * peak, what);
    assertClose(state[STATE.plasticStrain], point.plasticStrain, share / 10, what);
  }
  lumped.release();
  ok(point.plasticStrain > 0.1);
}
