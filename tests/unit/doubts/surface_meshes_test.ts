import { equal, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { AXES, type Vec3 } from "../../../engine/base/vec3.ts";
import { block, box, type Entry, outputOf, SOLVE, STEP } from "../models.ts";
import {
  apart,
  assertQuiet,
  assertWarned,
  beams,
  E,
  fix,
  force,
  line,
  MODES,
  randomPlacement,
  STEEL,
  warningsOf,
} from "./models.ts";
import {
  across,
  irregular,
  isLinear,
  patch,
  planes,
  pressure,
  quarterTube,
  rectangle,
  shells,
  TYPES,
} from "./surface_models.ts";

const LEFT = rectangle(0, 0, 100, 100);
const RIGHT = rectangle(100, 0, 200, 100);
const UPRIGHT = [[100, 0, 0], [100, 0, 100], [100, 100, 100], [100, 100, 0]];

Deno.test("opposed normals are found in a smooth wall, and across a fold only where they matter", async () => {
  for (const type of TYPES) {
    const pair = (corners: number[][]): Entry[] => [patch("a", LEFT, [3, 2], type), patch("b", corners, [2, 2], type)];
    await assertQuiet([...pair(RIGHT), shells(), MODES]);
    await assertWarned(
      [...pair(RIGHT.toReversed()), shells(), MODES],
      /opposed normals, so results.* 1 more such edge.* and the [37] others/,
    );
  }
  const fold = [patch("a", LEFT), patch("b", UPRIGHT.toReversed())];
  const held = [fix("a.i0"), STEP];
  const pull = force("a.j1", [0, 5, 0]);
  const layers = (
    ...angles: number[]
  ): Entry => ["section.shell", {
    on: "all",
    layers: angles.map((angle) => ({ material: "steel", thickness: 2, angle })),
  }];
  const gradient: Entry[] = [
    ["material.define", { name: "warm", elastic: { E, nu: 0.3 }, expansion: 1e-5 }],
    shells(2, { material: "warm" }),
    ...held,
    ["load.temperature", { value: 20, reference: 20, gradient: 0.1 }],
  ];
  await assertQuiet([...fold, shells(), ...held, pressure(1e-5, "a")]);
  await assertQuiet([...fold, shells(), ...held, pressure(1e-5, "a"), pressure(-1e-5, "b")]);
  await assertQuiet([...fold, layers(0, Math.PI / 2, 0), ...held, pull]);
  await assertWarned([...fold, shells(), ...held, pressure(1e-5)], /so the pressure pushes them opposite ways\./);
  await assertWarned([...fold, shells(2, { offset: 0.5 }), ...held, pull], /so their offsets/);
  await assertWarned([...fold, layers(0, Math.PI / 2), ...held, pull], /so their layers/);
  await assertWarned([...fold, ...gradient], /so the temperature gradient/);
  await assertQuiet([patch("a", LEFT), patch("b", RIGHT.toReversed()), planes("stress"), MODES]);
});

Deno.test("edges that touch without sharing nodes are found, wherever the model lies", async () => {
  const random = seededRandom(5);
  const rib = (x: number, z: number): number[][] => [[x, 10, z], [x, 90, z], [x, 90, 50], [x, 10, 50]];
  for (const type of TYPES) {
    const size = 10 ** (4 * random() - 2);
    const place = randomPlacement(random, size);
    const beside = async (corners: number[][], divisions = [2, 2]): Promise<Entry[]> => [
      ...await apart("a", 0, [patch("a", LEFT, [2, 2], type)], place),
      ...await apart("b", 1000, [patch("b", corners, divisions, type)], place),
      shells(2 * size),
      MODES,
    ];
    await assertWarned(await beside(RIGHT), new RegExp(`nodes of ${isLinear(type) ? 3 : 5} pairs coincide`));
    await assertWarned(await beside(RIGHT, [2, 3]), /has no node there in common/);
    await assertWarned(await beside(rib(30, 0)), / on element .* not joined there/);
    await assertWarned(await beside(rib(30, 1)), /short of element/);
    await assertQuiet(await beside(rib(30, 3)));
    await assertQuiet(await beside(rectangle(101, 0, 200, 100)));
    await assertQuiet(await beside(rectangle(20, 20, 120, 120, 2)));
  }
});

Deno.test("hanging nodes are found in walls and in plane elements, unless they are tied", async () => {
  const meshes = [
    ...await apart("a", 0, [patch("a", LEFT, [1, 1])]),
    ...await apart("b", 100, [patch("b", RIGHT, [1, 2])]),
    ["mesh.merge", {}],
  ] as Entry[];
  const tie: Entry = ["spring.define", {
    name: "s",
    on: { at: [100, 50, 0] },
    to: { at: [100, 0, 0] },
    stiffness: 500,
  }];
  for (const section of [shells(), planes("strain")]) {
    await assertWarned([...meshes, section, MODES], /at \(100, 50, 0\) on element 1 /);
    await assertQuiet([...meshes, section, tie, MODES]);
  }
});

Deno.test("sound joints of thick walls with small elements get no warning", async () => {
  for (const type of TYPES) {
    await assertQuiet([
      patch("a", LEFT, [8, 2], type),
      patch("b", UPRIGHT, [8, 2], type),
      patch("c", RIGHT, [8, 2], type),
      shells(90),
      MODES,
    ]);
    const leaning = [[100, 0, 0], [15, 0, 70], [15, 100, 70], [100, 100, 0]];
    await assertQuiet([patch("a", LEFT, [12, 2], type), patch("b", leaning, [12, 2], type), shells(60), MODES]);
    await assertQuiet([quarterTube(10, 5, [8, 2], type), shells(9), MODES]);
  }
});

Deno.test("a beam that ends on a shell, or runs in it, must share its nodes", async () => {
  const withBeam = (
    from: number[],
    to: number[],
    divisions = 1,
  ): Entry[] => [
    patch("p", LEFT),
    line("l", from, to, divisions),
    shells(2, {}, "p"),
    beams(undefined, "l", [1, 2, 3]),
  ];
  await assertQuiet([...withBeam([50, 50, 0], [50, 50, 80]), MODES]);
  await assertQuiet([...withBeam([0, 50, 0], [100, 50, 0], 2), MODES]);
  await assertQuiet([...withBeam([30, 40, 6], [30, 40, 80]), MODES]);
  await assertWarned([...withBeam([30, 40, 0], [30, 40, 80]), MODES], /A beam ends at .* on or in the shell element/);
  await assertWarned([...withBeam([50, 50, 2], [50, 50, 80]), MODES], /2 from the shell/);
  for (const divisions of [1, 3]) {
    await assertWarned([...withBeam([0, 50, 0], [100, 50, 0], divisions), MODES], /does not share all the nodes/);
  }
  const spring: Entry = ["spring.define", {
    name: "s",
    on: { at: [50, 50, 2] },
    to: { at: [50, 50, 0] },
    stiffness: 70,
  }];
  await assertQuiet([...withBeam([50, 50, 2], [50, 50, 80]), spring, MODES]);
});

Deno.test("a shell on a solid is a hinge along an edge, and sound as a skin", async () => {
  const solid = [block("b", box([0, 0, -50], [100, 100, 0]), [2, 2, 1]), ["section.solid", {
    on: "b",
    material: "steel",
  }]] as Entry[];
  const wall = async (
    name: string,
    base: number,
    corners: number[][],
    divisions = [2, 2],
  ): Promise<Entry[]> => [...await apart(name, base, [patch(name, corners, divisions)]), shells(2, {}, name)];
  // The top face of the block has the nodes 10 to 18, three to a row.
  const onNodes = (...elements: number[][]): Entry[] => [
    ["mesh.nodes", { nodes: [[91, 150, 0, 0], [92, 150, 50, 0]] }],
    ["mesh.elements", { type: "quad4", name: "w", elements }],
    shells(2, {}, "w"),
  ];
  const flap = [31, 12, 91, 92, 15];
  const skin = [32, 11, 12, 15, 14];
  await assertWarned([...solid, ...onNodes(flap), MODES], /shares only an edge with a solid.* hinge/);
  await assertWarned([...solid, ...await wall("w", 100, RIGHT), MODES], /on or in the solid .* not joined/);
  await assertWarned([...solid, ...await wall("w", 100, LEFT), MODES], /on or in the solid .* not joined/);
  await assertQuiet([...solid, ...onNodes(skin), MODES]);
  await assertQuiet([...solid, ...onNodes(flap, skin), MODES]);
});

Deno.test("a moment about a shell's normal at one node is found", async () => {
  const arm = (
    to: number[],
  ): Entry[] => [
    patch("p", LEFT, [4, 4]),
    line("l", [100, 50, 0], to, 2),
    shells(2, {}, "p"),
    beams({ shape: "circle", radius: 5 }, "l", [1, 2, 3]),
    fix("p.i0"),
  ];
  const tip = { at: [150, 50, 0] };
  await assertWarned([...arm(tip.at), STEP, force(tip, [0, 3, 0])], /a moment of 150 acts about the normal/);
  await assertQuiet([...arm(tip.at), STEP, force(tip, [3, 0, 0.3])]);
  await assertQuiet([
    line("on", [50, 50, 0], [100, 50, 0], 2),
    ...arm(tip.at),
    beams({ shape: "circle", radius: 5 }, "on"),
    STEP,
    force(tip, [0, 3, 0]),
  ]);
  await assertWarned([...arm(tip.at), MODES], /can bend about the shell's normal/);
  await assertQuiet([...arm([100, 50, 50]), MODES]);
});

Deno.test("a curved mesh is warned of if it locks, and not if it is sound", async () => {
  const radius = 1000;
  const onArch = (
    r: number,
    s: number,
  ): Vec3 => [radius * Math.cos(r * Math.PI / 2), radius * Math.sin(r * Math.PI / 2), radius * s];
  const soft: Entry = ["material.define", { name: "m", elastic: { E, nu: 0 }, density: 2e-9 }];
  let lockedCount = 0;
  for (const type of TYPES) {
    for (const [share, thickness] of [[0, 0.5], [0.25, 0.5], [0.25, 30]]) {
      const load = 1e-5 * thickness ** 3;
      const arch = [
        soft,
        ...await irregular(type, isLinear(type) ? 10 : 6, share, onArch),
        shells(thickness, { material: "m" }),
        fix(across(1)),
      ];
      const model = [...arch, STEP, force(across(0), [0, load, 0])];
      // Castigliano's theorem gives the energy of a quarter ring.
      const exact = Math.PI / 8 * load ** 2 * radius ** 3 / (E * radius * thickness ** 3 / 12);
      const error = 1 - (await outputOf([STEEL, ...model, SOLVE, ["solve.energy"]])).strain / exact;
      const isWarned = (await warningsOf(model)).some((warning) => /locks in bending.*tri6/.test(warning));
      ok(isWarned ? error > 0.02 : error < 0.05, `${type} ${share} ${thickness}: ${error}`);
      if (!isWarned) continue;
      lockedCount++;
      await assertWarned([...arch, MODES], /too stiff in step "Modes"/);
    }
  }
  equal(lockedCount, 2);
});

Deno.test("an irregular mesh that only stretches, or is flat, cannot lock, but a thin one of quad8 is wavy", async () => {
  const onTube = (
    r: number,
    s: number,
  ): Vec3 => [100 * Math.cos(r * Math.PI / 2), 100 * Math.sin(r * Math.PI / 2), 100 * s];
  const mirrors = AXES.map((normal, k): Entry => ["constraint.symmetry", { on: across(k), normal }]);
  await assertQuiet([...await irregular("quad4", 16, 0.2, onTube), shells(0.2), ...mirrors, STEP, pressure(-0.01)]);
  const outcomes = new Set();
  for (const thickness of [3, 0.5, 0.02]) {
    const tube = [
      ...await irregular("quad8", 8, 0.25, onTube),
      shells(thickness),
      ...mirrors,
      STEP,
      pressure(-thickness / 1e4),
    ];
    const error = (await outputOf<{ max: { value: number } }>([STEEL, ...tube, SOLVE, ["solve.extreme", {
          field: "maxPrincipal",
        }]])).max.value / 0.01 - 1;
    const isWarned = (await warningsOf(tube)).some((warning) => /misses the curved wall/.test(warning));

    ok(isWarned ? error > 0.02 : error < 0.07, `${thickness}: ${error}`);
    outcomes.add(isWarned);
  }
  equal(outcomes.size, 2);
  for (const type of TYPES) {
    await assertQuiet([
      ...await irregular(type, 6, 0.25, (r, s) => [100 * r, 70 * s, 20 * r + 30 * s]),
      shells(0.2),
      MODES,
    ]);
  }
});
