import { equal, ok } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { quaternionOf, rotate, spun } from "../../../../engine/base/rotation.ts";
import { add, cross, scale, subtract, type Vec3, vec3At } from "../../../../engine/base/vec3.ts";
import { Beam, type BeamSection, type LineLoad } from "../../../../engine/elements/beams/beam.ts";
import { fibreLayoutOf } from "../../../../engine/elements/beams/fibre_layout.ts";
import { BeamFormulation } from "../../../../engine/elements/beams/formulation.ts";
import { type Profile, propertiesOf } from "../../../../engine/elements/beams/profiles.ts";
import { releaseMask } from "../../../../engine/elements/beams/releases.ts";
import { fillSpan, SPAN } from "../../../../engine/elements/beams/span.ts";
import { lameOf } from "../../../../engine/materials/elasticity.ts";
import { HISTORY } from "../../../../engine/materials/history.ts";
import type { Plasticity } from "../../../../engine/materials/plasticity.ts";
import { NonlinearBeam } from "../../../../engine/procedures/nonlinear_beam.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";

const ELASTIC = { E: 2000, nu: 0.3 };
const Y = 6;
const PERFECT: Plasticity = { kind: "linear", yield: Y, hardening: 0 };
const LAWS: Plasticity[] = [
  { kind: "linear", yield: Y, hardening: 90, kinematic: 60 },
  { kind: "table", table: [[Y, 0], [7, 0.004], [9, 0.5]], kinematic: 20 },
  { kind: "johnsonCook", A: Y, B: 14, n: 0.6, C: 0, referenceRate: 1 },
];
const WALLED = { width: 0.6, height: 0.9, web: 0.04, flange: 0.07 };
const OF_FLANGES = 0.6 * 0.07 * 0.83;
/** Each profile with its plastic moduli about y and z. */
const PROFILES: [Profile, number, number][] = [
  [{ shape: "rectangle", width: 0.6, height: 0.9 }, 0.6 * 0.9 ** 2 / 4, 0.9 * 0.6 ** 2 / 4],
  [{ shape: "circle", radius: 0.4 }, 4 / 3 * 0.4 ** 3, 4 / 3 * 0.4 ** 3],
  [{ shape: "tube", radius: 0.4, thickness: 0.05 }, 4 / 3 * (0.4 ** 3 - 0.35 ** 3), 4 / 3 * (0.4 ** 3 - 0.35 ** 3)],
  [{ shape: "box", ...WALLED }, OF_FLANGES + 0.04 * 0.76 ** 2 / 2, (0.9 * 0.6 ** 2 - 0.76 * 0.52 ** 2) / 4],
  [{ shape: "I", ...WALLED }, OF_FLANGES + 0.04 * 0.76 ** 2 / 4, 0.07 * 0.6 ** 2 / 2 + 0.76 * 0.04 ** 2 / 4],
];
const START: Vec3 = [1, -2, 0.5];
const END: Vec3 = [5, 0, 4.5];
const TRUSS = releaseMask(0, [4, 5]) | releaseMask(1, [3, 4, 5]);
const RELEASES = [
  0,
  releaseMask(0, [4]),
  releaseMask(1, [4, 5]),
  releaseMask(0, [3, 4, 5]) | releaseMask(1, [5]),
  TRUSS,
];

function beamWith(profile: Profile, plastic?: Plasticity, released = 0) {
  const material = { name: "m", elastic: ELASTIC, lame: lameOf(ELASTIC), plastic };
  const properties = propertiesOf(profile, ELASTIC.nu);
  const section: BeamSection = {
    kind: "beam",
    material,
    profile,
    properties,
    up: [0, 1, 0],
    isTruss: released === TRUSS,
  };
  return new Beam(START, END, section, released);
}

class Element {
  readonly formulation = new BeamFormulation();
  readonly history?: { accepted: Float64Array; trial: Float64Array };
  readonly span = new Float64Array(SPAN.size);

  constructor(readonly beam: Beam, readonly isFinite: boolean, readonly load?: LineLoad) {
    this.formulation.moveTo(Float64Array.of(...START, ...END), beam.section, beam.released);
    const size = this.formulation.historySize();
    if (size > 0) this.history = { accepted: new Float64Array(size), trial: new Float64Array(size).fill(NaN) };
    fillSpan(this.span, beam, load, isFinite);
  }

  respond(values: number[]) {
    const { isFinite, history, span } = this;
    const force = new Float64Array(12);
    const tangent = new Float64Array(144);
    ok(this.formulation.fillResponse(force, tangent, { values: new Float64Array(values), isFinite, history, span }));
    ok(!history || history.trial.every(Number.isFinite));
    return { force, tangent };
  }

  accept(values: number[]) {
    const { force } = this.respond(values);
    this.history?.accepted.set(this.history.trial);
    return force;
  }

  solved(values: number[]) {
    return new NonlinearBeam(this.beam, values, this.isFinite, this.load, this.history?.accepted);
  }
}

function randomValues(random: () => number, size: number) {
  return Array.from({ length: 12 }, () => size * (random() - 0.5));
}

function turned(values: number[], rotation: Vec3) {
  return [START, END].flatMap((place, end) => [
    ...subtract(rotate(quaternionOf(rotation), add(place, vec3At(values, 2 * end))), place),
    ...spun(vec3At(values, 2 * end + 1), rotation),
  ]);
}

function nudged(values: number[], dof: number, by: number, isFinite: boolean) {
  if (!isFinite || dof % 6 < 3) return values.with(dof, values[dof] + by);
  const spin = [0, 0, 0].with(dof % 3, by) as Vec3;
  return values.toSpliced(dof - dof % 3, 3, ...spun(vec3At(values, dof / 3 | 0), spin));
}

/** The second node moves in the beam's own axes. */
function farEnd(beam: Beam, displacement: Vec3, rotation: Vec3) {
  return [0, 0, 0, 0, 0, 0, ...beam.toGlobal(displacement), ...beam.toGlobal(rotation)];
}

const LOAD: LineLoad = Object.assign((s: number) => [0.004, -0.002 * s, 0.006, 0, 0, 0], {
  points: [{ s: 2, load: [0.003, 0.01, -0.02, 0, 0, 0] }],
  freeStrain: (s: number) => [0.001, 0, 0, 0, 0.0004 * s, -0.001],
});

Deno.test("the fibres of every profile give its area, its second moments and its plastic moduli", () => {
  for (const [profile, Zy, Zz] of PROFILES) {
    const { section, section: { properties: { A, Iy, Iz, fibres } } } = beamWith(profile, PERFECT);
    const sum = (of: (y: number, z: number) => number) =>
      fibreLayoutOf(section).reduce((sum, { y, z, area }) => sum + area * of(y, z), 0);
    const moments = [sum(() => 1), sum((_, z) => z * z), sum((y) => y * y), sum((y, z) => y + z + y * z)];
    assertAllClose(moments, [A, Iy, Iz, 0], 1e-14, profile.shape);
    const moduli = [sum((_, z) => Math.abs(z)) / Zy, sum((y) => Math.abs(y)) / Zz];
    assertAllClose(moduli, [1, 1], fibres!.round ? 0.0033 : 1e-14, profile.shape);
  }
});

Deno.test("below yield a plastic beam is the elastic one", () => {
  const random = seededRandom(3);
  for (const isFinite of [false, true]) {
    PROFILES.forEach(([profile], k) => {
      const values = randomValues(random, 0.002);
      const [elastic, plastic] = [undefined, PERFECT]
        .map((law) => new Element(beamWith(profile, law, RELEASES[k]), isFinite).respond(values));
      assertAllClose(plastic.force, elastic.force, 1e-13);
      assertAllClose(plastic.tangent, elastic.tangent, 1e-10);
    });
  }
});

Deno.test("under small motions a released beam has the stiffness of the linear one", () => {
  for (const released of RELEASES) {
    const beam = beamWith(PROFILES[0][0], undefined, released);
    assertAllClose(new Element(beam, true).respond(Array(12).fill(0)).tangent, beam.stiffness(), 1e-11);
  }
});

Deno.test("the tangent of a yielding, heated, loaded and released beam is the derivative of its force", () => {
  const random = seededRandom(5);
  for (let trial = 0; trial < 20; trial++) {
    const isFinite = trial % 2 === 1;
    const beam = beamWith(PROFILES[trial % 5][0], [...LAWS, undefined][trial >> 1 & 3], RELEASES[trial >> 2]);
    const element = new Element(beam, isFinite, LOAD);
    const place = (values: number[]) => isFinite ? turned(values, [0.7, -1.1, 0.4]) : values;
    element.accept(place(randomValues(random, 0.15)));
    const values = place(randomValues(random, 0.2));
    const { force, tangent } = element.respond(values);
    ok(!element.history || element.history.trial[HISTORY.flow] > 0, `trial ${trial} does not yield`);
    const h = 1e-7;
    for (let j = 0; j < 12; j++) {
      const [ahead, behind] = [h, -h].map((by) => element.respond(nudged(values, j, by, isFinite)).force);
      const column = ahead.map((value, i) => (value - behind[i]) / (2 * h));
      // A spin w changes its node's moment m by −½ m × w beyond the symmetric tangent.
      const skew = scale(cross(vec3At(force, j / 3 | 0), [0, 0, 0].with(j % 3, 1) as Vec3), 0.5);
      if (isFinite && j % 6 >= 3) skew.forEach((value, i) => column[j - j % 3 + i] += value);
      assertAllClose(tangent.subarray(12 * j, 12 * j + 12), column, 2e-5, `trial ${trial}, column ${j}`);
    }
  }
});

Deno.test("a rigid turn of a yielded beam turns its forces, and makes nothing flow", () => {
  const random = seededRandom(7);
  RELEASES.forEach((released, k) => {
    const element = new Element(beamWith(PROFILES[k][0], LAWS[0], released), true);
    const values = randomValues(random, 0.2);
    const force = element.accept(values);
    const rotation: Vec3 = [1.9, -0.8, 2.1];
    const expected = [0, 1, 2, 3].flatMap((block) => rotate(quaternionOf(rotation), vec3At(force, block)));
    assertAllClose(element.respond(turned(values, rotation)).force, expected, 1e-10);
    equal(element.history!.trial[HISTORY.flow], 0);
  });
});

Deno.test("a hinge or a pin lets a beam swing far without any force", () => {
  for (const [dofs, local] of [[[4], [0, 2.4, 0]], [[4, 5], [0, 1.2, -1.9]]] as [number[], Vec3][]) {
    const beam = beamWith(PROFILES[0][0], undefined, releaseMask(0, dofs));
    const values = turned(Array(12).fill(0), beam.toGlobal(local)).fill(0, 3, 6);
    assertAllClose(new Element(beam, true).respond(values).force, Array(12).fill(0), 1e-11);
  }
});

Deno.test("a perfectly plastic section carries its plastic force, moments and torque, and their interactions", () => {
  const soft = Y / 1000;
  const beam = beamWith(PROFILES[0][0], { ...PERFECT, yield: soft });
  const Np = soft * 0.54;
  const Mp = soft * PROFILES[0][1];
  const Tp = soft / Math.sqrt(3) * 0.36 * (2.7 - 0.6) / 6;
  const sharesUnder = (stretch: number, twist: number, bend: number) => {
    const force = new Element(beam, false).accept(farEnd(beam, [stretch, 0, -3 * bend], [twist, bend, 0]));
    const [T, M] = beam.toLocal(vec3At(force, 3));
    return [beam.toLocal(vec3At(force, 2))[0] / Np, T / Tp, M / Mp];
  };
  assertAllClose(
    [sharesUnder(0.02, 0, 0), sharesUnder(0, 0.09, 0), sharesUnder(0, 0, 0.09)].flat(),
    [1, 0, 0, 0, 1, 0, 0, 0, 1],
    1e-9,
  );
  for (let offset = 0.02; offset < 0.45; offset += 0.03) {
    const [n, , m] = sharesUnder(0.09 * offset, 0, 0.09);
    // The fibres make a polygon of the parabola. Its sides span about 0.15 in n, and so leave it by up to (0.15 / 2)².
    assertClose(m + n * n, 1, 0.006, `an axis at ${offset}`);
  }
});

Deno.test("the work that is done on a beam is its strain energy and its plastic work", () => {
  const random = seededRandom(11);
  PROFILES.forEach(([profile], k) => {
    const element = new Element(beamWith(profile, LAWS[k % 3], RELEASES[k]), false);
    const far = randomValues(random, 0.2);
    let before = { share: 0, force: 0 };
    let work = 0;
    for (let step = 1; step <= 300; step++) {
      const share = Math.min(step, 400 - step) / 200;
      const force = element.accept(far.map((value) => share * value)).reduce(
        (sum, value, i) => sum + value * far[i],
        0,
      );
      work += (force + before.force) / 2 * (share - before.share);
      before = { share, force };
    }
    const stored = element.solved(far.map((value) => value / 2)).strainEnergy();
    assertClose((stored + element.history!.accepted[HISTORY.work]) / work, 1, 2e-3, profile.shape);
  });
});

Deno.test("a perfectly plastic beam finds its balance after any jump, and its results have the forces of its nodes", () => {
  const random = seededRandom(13);
  for (let trial = 0; trial < 35; trial++) {
    const beam = beamWith(
      PROFILES[trial % 5][0],
      { ...PERFECT, yield: Y / 30 },
      trial % 7 < 5 ? RELEASES[trial % 7] : 0,
    );
    const element = new Element(beam, false);
    for (let step = 0; step < 3; step++) {
      const values = randomValues(random, 10 ** (-3 + 2.3 * random()));
      // Every other beam stays in its plane, where whole layers of fibres yield at once.
      const local = values.map((value, i) => trial % 2 === 0 && ![0, 2, 4].includes(i % 6) ? 0 : value);
      const global = [0, 1, 2, 3].flatMap((block) => beam.toGlobal(vec3At(local, block)));
      const force = element.accept(global);
      const atEnd = [2, 3].flatMap((block) => beam.toLocal(vec3At(force, block)));
      assertAllClose(element.solved(global).state().forces(1), atEnd, 1e-6, `trial ${trial}`);
    }
  }
});
