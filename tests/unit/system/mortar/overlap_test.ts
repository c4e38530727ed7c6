import { equal, ok } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { distance, type Vec3 } from "../../../../engine/base/vec3.ts";
import { PLANE_SHAPES, WALL_SHAPES } from "../../../../engine/elements/shapes.ts";
import { outerFacesOf } from "../../../../engine/model/topology.ts";
import { blankFunctions, fillerOf } from "../../../../engine/system/mortar/face_functions.ts";
import { visitOverlap } from "../../../../engine/system/mortar/overlap.ts";
import { PlacedTile, TilePoint } from "../../../../engine/system/mortar/placed_tile.ts";
import { Tile } from "../../../../engine/system/mortar/tile.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { engineWith, type Entry } from "../../models.ts";
import { flat, metal, patch, shell } from "../ties/models.ts";

Deno.test("the functions of a face are those of its shape, and the positive ones are a partition of 1", () => {
  const random = seededRandom(2);
  for (const shape of [...WALL_SHAPES, ...PLANE_SHAPES.map(({ faces }) => faces[0].shape)]) {
    for (let trial = 0; trial < 10; trial++) {
      const a = random();
      const b = random();
      const point: Vec3 = shape.figure === "tri"
        ? [a, b * (1 - a), 0]
        : [2 * a - 1, shape.dimension === 1 ? 0 : 2 * b - 1, 0];
      const functions = blankFunctions();
      fillerOf(shape)(functions, point[0], point[1]);
      const [N, byR, byS, positive] = [functions.N, functions.byR, functions.byS, functions.positive]
        .map((values) => values.subarray(0, shape.nodeCount));
      assertAllClose(N, shape.values(point), 1e-14);
      assertAllClose(byR, shape.gradients(point).filter((_, k) => k % 3 === 0), 1e-14);
      assertAllClose(byS, shape.gradients(point).filter((_, k) => k % 3 === 1), 1e-14);
      assertClose(positive.reduce((x, y) => x + y), 1, 1e-14);
      ok(positive.every((value) => value >= 0));
    }
  }
});

/** The tiles of the parts "a" and "b". */
async function tilesOf(entries: Entry[]): Promise<PlacedTile[][]> {
  const { model: { mesh, sets } } = await engineWith(entries);
  return ["a", "b"].map((name) =>
    outerFacesOf(mesh, sets.get(name)("elements")).map((face) => new PlacedTile(new Tile(mesh, face)))
  );
}

Deno.test("the overlap of two meshes has the area and the moments of the overlap of their outlines", async () => {
  const random = seededRandom(5);
  const types = ["tri3", "tri6", "quad4", "quad8", "quad9"];
  for (const [k, type] of types.entries()) {
    const x = 3 * random();
    const y = 2 * random();
    // The second lies higher, and is upside down in every other trial.
    const corners = flat([x, y], [x + 7, y + 1.5], 0.1);
    const [own, others] = await tilesOf([
      patch("a", type, flat([0, 0], [6, 5]), [3, 2], { grading: [2, 0.7] }),
      patch("b", types[(k + 2) % 5], k % 2 === 0 ? corners : corners.toReversed(), [2, 3]),
      metal(),
      shell(0.1),
    ]);
    const sums = [0, 0];
    for (const tile of own) {
      for (const other of others) {
        visitOverlap(tile, other, 4, (weight, here, there) => {
          assertClose(distance(here.position, there.position), 0.1, 1e-12);
          sums[0] += weight * tile.area(here);
          sums[1] += weight * tile.area(here) * here.position[0] ** 2 * there.position[1];
        });
      }
    }
    assertAllClose(sums, [(6 - x) * 1.5, (216 - x ** 3) / 3 * 1.5 * (y + 0.75)], 1e-10, type);
  }
});

Deno.test("the edges of rings overlap in the area of a whole ring", async () => {
  const [own, others] = await tilesOf([
    patch("a", "quad8", flat([1, 0], [6, 2]), [3, 1]),
    patch("b", "tri3", flat([2.5, 2], [9, 3]), [4, 1]),
    metal(),
    ["section.plane", { on: "all", material: "m", kind: "axisymmetric" }],
  ]);
  let area = 0;
  for (const tile of own.filter(({ normal }) => normal[1] > 0.9)) {
    for (const other of others.filter(({ normal }) => normal[1] < -0.9)) {
      visitOverlap(tile, other, 2, (weight, here) => area += weight * tile.area(here));
    }
  }
  assertClose(area, Math.PI * (36 - 6.25), 1e-12);
});

Deno.test("a point's foot is found on a face, and its distance outside is told", async () => {
  const [[tile]] = await tilesOf([
    patch("a", "quad8", [[0, 0, 0], [4, 0, 0], [5, 3, 0], [0, 2, 0]], [1, 1]),
    patch("b", "quad4", flat([9, 9], [10, 10]), [1, 1]),
    metal(),
    shell(0.1),
  ]);
  const point = new TilePoint();
  equal(tile.project(point, [3, 1.5, 0.7]), 0);
  assertAllClose(point.position, [3, 1.5, 0], 1e-9);
  assertClose(tile.project(point, [-1, 0, 0.2]), 0.25, 1e-9);
});
