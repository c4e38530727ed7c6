// One curved, distorted wall of each type, far from its rest and of every kind of material.
import { deepEqual, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { quaternionOf, rotate, spun } from "../../../engine/base/rotation.ts";
import { add, addAt, cross, scale, subtract, type Vec3, vec3At } from "../../../engine/base/vec3.ts";
import type { Formulation } from "../../../engine/elements/formulation.ts";
import { WallFormulation } from "../../../engine/elements/shells/formulation.ts";
import { LAYER_STATE, LayerPoint, SIDES } from "../../../engine/elements/shells/layer_state.ts";
import { type Layer, levelOf, type WallSection } from "../../../engine/elements/shells/layup.ts";
import { WALL_STATE, WallPoint } from "../../../engine/elements/shells/wall_state.ts";
import { ELEMENT_TYPES, type ElementType } from "../../../engine/elements/types.ts";
import { product } from "../../../engine/linalg/dense.ts";
import { dot } from "../../../engine/linalg/vectors.ts";
import { HISTORY } from "../../../engine/materials/history.ts";
import { STATE } from "../../../engine/materials/material.ts";
import { fillTurning, multiplySix } from "../../../engine/materials/orientation.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { engineWith } from "../models.ts";

const FIBRES = { E1: 140, E2: 11, E3: 9, nu12: 0.3, nu13: 0.28, nu23: 0.4, G12: 5, G13: 4.5, G23: 3.2 };
const { model: { materials } } = await engineWith([
  ["material.define", { name: "ply", elastic: FIBRES, expansion: [1e-5, 3e-4, 2e-4] }],
  ["material.define", { name: "rubber", rubber: { mooneyRivlin: { C10: 4, C01: 0.7 } } }],
  ["material.define", { name: "core", elastic: { E: 7, nu: 0.2 }, expansion: 2e-4 }],
  ["material.define", {
    name: "metal",
    elastic: { E: 70, nu: 0.3 },
    expansion: 1e-4,
    plastic: { yield: 0.6, hardening: 2, kinematic: 3 },
  }],
]);

const layer = (name: string, thickness: number, angle = 0): Layer => ({
  material: materials.get(name),
  thickness,
  angle,
});
const LAYERS = {
  plies: [layer("ply", 0.05, 0.5), layer("core", 0.11), layer("ply", 0.04, -1.1)],
  rubber: [layer("rubber", 0.2)],
  metal: [layer("metal", 0.13), layer("ply", 0.07, 0.8)],
};
const TURN: Vec3 = [1.1, -1.9, 0.7];

const largest = (values: Float64Array) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function wallOf(type: ElementType, layers: Layer[], { isHeated = true, isEven = false } = {}) {
  const random = seededRandom(type.code);
  const { nodes } = type.shape;
  const coordinates = Float64Array.from(nodes.flatMap(([r, s]) => {
    const x = 1.3 * r + 0.2 * r * s + 0.05 * random();
    const y = s + 0.3 * r - 0.1 * r * s + 0.05 * random();
    return add(rotate(quaternionOf([0.3, 0.5, -0.2]), [x, y, 0.12 * x * x + 0.09 * x * y - 0.05 * y * y]), [3, -1, 2]);
  }));
  const section: WallSection = {
    material: layers[0].material,
    layup: { layers, thickness: 0.2, offset: 0.3 },
    thicknesses: isEven ? undefined : nodes.map(() => 0.15 + 0.03 * random()),
  };
  const field = (mean: number) => Float64Array.from(nodes, () => mean * (1 + 0.3 * random()));
  const heating = isHeated ? { temperatures: field(60), references: field(20), gradients: field(90) } : undefined;
  const wall = new WallFormulation(type, type.family.hasRotations);
  wall.moveTo(coordinates, section, 0, heating);
  const randomVector = (size: number) => new Float64Array(wall.size).map(() => size * (random() - 0.5));
  const isRotation = (block: number) => wall.bends && block % 2 === 1;
  const byBlock = (of: (block: number) => Vec3) =>
    Float64Array.from(Array.from({ length: wall.size / 3 }, (_, block) => of(block)).flat());
  const turned = (state: Float64Array) =>
    byBlock((block) => {
      if (isRotation(block)) return spun(vec3At(state, block), TURN);
      const position = vec3At(coordinates, wall.bends ? block / 2 : block);
      return subtract(rotate(quaternionOf(TURN), add(position, vec3At(state, block))), position);
    });
  const moved = (state: Float64Array, change: Float64Array, share: number, isFinite: boolean) =>
    byBlock((block) =>
      (isFinite && isRotation(block) ? spun : add)(vec3At(state, block), scale(vec3At(change, block), share))
    );
  return { wall, section, coordinates, randomVector, isRotation, turned, moved };
}

function responseOf(wall: Formulation<WallSection>, at: Parameters<WallFormulation["fillResponse"]>[2]) {
  const force = new Float64Array(wall.size);
  const tangent = new Float64Array(wall.size * wall.size);
  ok(wall.fillResponse!(force, tangent, at));
  return { force, tangent };
}

/** The history after a first increment to a state, or undefined if the wall is elastic. */
function historyAfter(wall: WallFormulation, values: Float64Array, isFinite: boolean) {
  const size = wall.historySize();
  if (size === 0) return undefined;
  const history = { accepted: new Float64Array(size), trial: new Float64Array(size).fill(NaN) };
  responseOf(wall, { values, isFinite, history });
  ok(
    history.trial.every(Number.isFinite) && history.trial[HISTORY.flow] > 0.01,
    "it yields, and writes all its history",
  );
  history.accepted.set(history.trial);
  return history;
}

/** At each node: the force, the moment, and the states of the three sides. */
function readingsOf(wall: WallFormulation, { layup }: WallSection, at: Parameters<WallFormulation["fillResponse"]>[2]) {
  const nodeCount = wall.size / (wall.bends ? 6 : 3);
  const raw = new Float64Array(nodeCount * LAYER_STATE.size);
  const point = new LayerPoint();
  wall.outputs.fillLayer!(raw, 0, at);
  return Array.from({ length: nodeCount }, (_, a) => {
    const force = new Float64Array(6);
    const moment = new Float64Array(6);
    point.moveTo(raw.subarray(a * LAYER_STATE.size));
    point.fillForce(force);
    point.fillMoment(moment);
    return [
      force,
      moment,
      ...SIDES.flatMap((at) => {
        const state = new Float64Array(STATE.size);
        point.fillState(state, at, layup.layers[levelOf(layup, { at })!.layer].material);
        return [state.slice(0, 6), state.slice(6, 12)];
      }),
    ];
  });
}

for (const type of ELEMENT_TYPES.filter(({ family }) => family.isWall)) {
  const subject = `a curved ${type.name} ${type.kind}`;

  Deno.test(`${subject} has the tangent of its force, in every material`, () => {
    for (const [name, isFinite] of [["plies", true], ["rubber", true], ["metal", true], ["metal", false]] as const) {
      const { wall, randomVector, isRotation, turned, moved } = wallOf(type, LAYERS[name]);
      const history = historyAfter(wall, randomVector(0.12), isFinite);
      const values = isFinite ? turned(randomVector(0.15)) : randomVector(0.15);
      const direction = randomVector(1);
      const { force, tangent } = responseOf(wall, { values, isFinite, history });
      // A central difference errs by about h², and rounding by about ε / h. The strain along z is found to 1e-11.
      const h = 1e-6;
      const states = [h, -h].map((share) => moved(values, direction, share, isFinite));
      const [ahead, behind] = states.map((values) => responseOf(wall, { values, isFinite, history }).force);
      const slope = ahead.map((value, i) => (value - behind[i]) / (2 * h));
      const expected = product(tangent, direction, wall.size);
      for (let block = 0; isFinite && 3 * block < wall.size; block++) {
        if (isRotation(block)) addAt(expected, block, cross(vec3At(force, block), vec3At(direction, block)), -1 / 2);
      }
      assertAllClose(expected, slope, 1e-7 * largest(slope), name);
      if (history) continue;
      const [more, less] = states.map((values) => wall.strainEnergy(values, isFinite));
      assertClose((more - less) / (2 * h), dot(force, direction), 1e-6 * largest(force), name);
    }
  });

  Deno.test(`${subject} is the linear element at rest`, () => {
    const { wall } = wallOf(type, LAYERS.plies, { isHeated: false });
    const stiffness = new Float64Array(wall.size * wall.size);
    wall.fillMatrix(stiffness, "stiffness");
    const { force, tangent } = responseOf(wall, { values: new Float64Array(wall.size), isFinite: true });
    deepEqual(largest(force), 0);
    assertAllClose(tangent, stiffness, 1e-11 * largest(stiffness));
  });

  Deno.test(`${subject} of a plastic material is the linear element until it yields`, () => {
    const { wall, section, coordinates, randomVector } = wallOf(type, LAYERS.metal, { isEven: true });
    const values = randomVector(2e-4);
    const size = wall.historySize();
    const at = {
      values,
      isFinite: false,
      history: { accepted: new Float64Array(size), trial: new Float64Array(size) },
    };
    const { force } = responseOf(wall, { values, isFinite: false });
    assertAllClose(responseOf(wall, at).force, force, 1e-10 * largest(force));
    assertClose(wall.strainEnergy(values, false, at.history) / wall.strainEnergy(values, false), 1, 1e-10);
    // The moduli turn within a curved wall, which the two readings extrapolate in different ways.
    if (type.name !== "tri3") return;
    const raw = new Float64Array(3 * WALL_STATE.size);
    const point = new WallPoint();
    const [force0, moment0, top] = [6, 6, STATE.size].map((size) => new Float64Array(size));
    wall.outputs.fill(raw, values);
    point.moveTo(raw, section, vec3At(coordinates, 0));
    point.fillForce(force0);
    point.fillMoment(moment0);
    point.fillState(top, 1, 1);
    const [readings] = readingsOf(wall, section, at);
    assertAllClose(readings[0], force0, 1e-9 * largest(force0));
    assertAllClose(readings[1], moment0, 1e-9 * largest(force0));
    assertAllClose([...readings[6], ...readings[7], 0], top, 1e-9 * largest(top));
  });

  Deno.test(`${subject} turns its forces and its results with a rigid rotation`, () => {
    const { wall, section, randomVector, turned } = wallOf(type, LAYERS.metal);
    const values = randomVector(0.15);
    const history = historyAfter(wall, values, true);
    const states = [values, turned(values)].map((values) => ({ values, isFinite: true, history }));
    const [before, after] = states.map((at) => responseOf(wall, at).force);
    const turn = (vector: Vec3) => rotate(quaternionOf(TURN), vector);
    for (let block = 0; 3 * block < wall.size; block++) {
      assertAllClose(vec3At(after, block), turn(vec3At(before, block)), 1e-10 * largest(before));
    }
    const turning = new Float64Array(36);
    const expected = new Float64Array(6);
    fillTurning(turning, [turn([1, 0, 0]), turn([0, 1, 0]), turn([0, 0, 1])]);
    const [first, second] = states.map((at) => readingsOf(wall, section, at).flat());
    first.forEach((tensor, k) => {
      multiplySix(expected, turning, tensor);
      assertAllClose(second[k], expected, 1e-9 * largest(tensor));
    });
  });

  Deno.test(`${subject} takes the stress that the last change foresaw`, () => {
    const { wall, randomVector, turned, moved } = wallOf(type, LAYERS.metal);
    const history = historyAfter(wall, randomVector(0.12), true)!;
    const values = turned(randomVector(0.15));
    const plain = responseOf(wall, { values, isFinite: true, history });
    const mixed = responseOf(wall, { values, isFinite: true, history, change: randomVector(0.05) });
    if (!wall.bends) return deepEqual(mixed.force, plain.force);
    ok(largest(mixed.tangent.map((value, k) => value - plain.tangent[k])) > 1e-5 * largest(plain.tangent));

    // A straight step from rest along a rigid turn stretches the wall, but no stress was foreseen.
    const { wall: elastic, coordinates } = wallOf(type, LAYERS.plies, { isHeated: false });
    const spin: Vec3 = [0.1, 0.2, -0.15];
    const change = Float64Array.from(type.shape.nodes.flatMap((_, a) => [
      ...cross(spin, vec3At(coordinates, a)),
      ...spin,
    ]));
    const stepped = moved(new Float64Array(wall.size), change, 1, true);
    const onward = Float64Array.from(type.shape.nodes.flatMap((_, a) => [
      ...cross(spin, add(vec3At(coordinates, a), vec3At(stepped, 2 * a))),
      ...spin,
    ]));
    const resistance = (change?: Float64Array) =>
      largest(product(responseOf(elastic, { values: stepped, isFinite: true, change }).tangent, onward, wall.size));
    ok(resistance(change) < 1e-9 * resistance());
  });

  // Whatever its nodes do, a lone triangle without rotations has only turned and stretched.
  if (type.name === "tri3" && !type.family.hasRotations) continue;

  Deno.test(`${subject} has no response once it is folded over`, () => {
    const { wall, coordinates } = wallOf(type, LAYERS.rubber);
    const values = new Float64Array(wall.size);
    if (wall.bends) values.set(rotate(quaternionOf([0.3, 0.5, -0.2]), [2.5, 0, 0]), 3);
    else values.set(scale(subtract(vec3At(coordinates, 2), vec3At(coordinates, 0)), 0.9));
    ok(!wall.fillResponse(new Float64Array(wall.size), undefined, { values, isFinite: true }));
  });
}
