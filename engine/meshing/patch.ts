import { InputError } from "../base/errors.ts";
import { formatNumber } from "../base/text.ts";
import { add, addScaled, distance, normalize, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { interpolate } from "../elements/cell_values.ts";
import { type ElementType, elementType } from "../elements/types.ts";
import { nearestNatural } from "../model/locate_on_surface.ts";
import type { Mesh } from "../model/mesh.ts";
import { nodesAt } from "../model/node_search.ts";
import { selectEdges, selectElements, type Selection, selectNodes } from "../model/selection.ts";
import { edgeKey, elementsAt, TOLERANCE } from "../model/topology.ts";
import { type BlockGeometry, graded } from "./block/lattice.ts";
import { arcAbout, straight } from "./curves.ts";

export interface PatchGeometry {
  /** The four corners, in order round the patch. */
  readonly corners: Vec3[];
  readonly divisions: readonly number[];
  /** For each direction, the last cell's length divided by the first's. */
  readonly grading: readonly number[];
  readonly edges: BlockGeometry["edges"];
  /** The centre of a sphere through the corners, on to which every node is moved. */
  readonly sphere?: Vec3;
}

/** The corners at the start and the end of the sides i0, i1, j0 and j1. */
const SIDES = [[0, 3], [1, 2], [0, 1], [3, 2]];
const SIDE_NAMES = ["i0", "i1", "j0", "j1"];

/** The corners of each element of a cell, in half cells from its origin. */
const CUTS = {
  quad: [[[0, 0], [2, 0], [2, 2], [0, 2]]],
  tri: [[[0, 0], [2, 0], [2, 2]], [[0, 0], [2, 2], [0, 2]]],
};

/** Adds a patch to the mesh, sharing the nodes of the surfaces and beams that it meets. It returns its sets, by their suffixes. */
export function addPatch(
  mesh: Mesh,
  type: ElementType,
  geometry: PatchGeometry,
  isOfPart: (element: number) => boolean = () => true,
): Map<string, Selection> {
  const { shape } = type;
  const [ni, nj] = geometry.divisions;
  const cuts = CUTS[shape.figure as keyof typeof CUTS];
  mesh.checkRoom((shape.order * ni + 1) * (shape.order * nj + 1), cuts.length * ni * nj);
  const positionAt = patchMap(geometry);
  const coordinates: number[] = [];
  const known = new Int32Array((2 * ni + 1) * (2 * nj + 1)).fill(-1);
  const nodeAt = (i: number, j: number): number => {
    const slot = j * (2 * ni + 1) + i;
    if (known[slot] >= 0) return known[slot];
    const point = shape.figure === "tri" && i % 2 === 1 && j % 2 === 1
      ? onDiagonal(positionAt, i, j)
      : positionAt(i, j);
    const shared = mesh.elementCount > 0
      ? nodeToShare(mesh, point, [positionAt(i === 0 ? 1 : i - 1, j), positionAt(i, j === 0 ? 1 : j - 1)], isOfPart)
      : undefined;
    return known[slot] = shared ?? mesh.nodeCount + coordinates.push(...point) / 3 - 1;
  };
  for (let j = 0; j <= nj; j++) for (let i = 0; i <= ni; i++) nodeAt(2 * i, 2 * j);
  const offsets = cuts.flatMap((corners) =>
    shape.nodes.map((natural) =>
      [0, 1].map((axis) => shape.linear.values(natural).reduce((sum, N, a) => sum + N * corners[a][axis], 0))
    )
  );
  const connectivity: number[] = [];
  for (let j = 0; j < nj; j++) {
    for (let i = 0; i < ni; i++) for (const [di, dj] of offsets) connectivity.push(nodeAt(2 * i + di, 2 * j + dj));
  }
  mesh.addNodes(coordinates);
  const sets = new Map([["", selectElements(mesh, mesh.addElements(type, connectivity))]]);
  SIDE_NAMES.forEach((name, side) => {
    const along = (k: number): number => side < 2 ? nodeAt(2 * ni * side, 2 * k) : nodeAt(2 * k, 2 * nj * (side - 2));
    sets.set(
      `.${name}`,
      selectEdges(mesh, Array.from({ length: side < 2 ? nj : ni }, (_, k) => edgeKey(along(k), along(k + 1)))),
    );
  });
  for (const i of [0, 1]) {
    for (const j of [0, 1]) sets.set(`.i${i}j${j}`, selectNodes(mesh, [nodeAt(2 * ni * i, 2 * nj * j)]));
  }
  return sets;
}

/**
 * The point of a cell's surface that lies over the middle of its diagonal. The middle of a tapered cell is off that line,
 * and would bend the edge of both its triangles.
 */
function onDiagonal(positionAt: (i: number, j: number) => Vec3, i: number, j: number): Vec3 {
  const { shape } = elementType("quad9");
  const x = Float64Array.from(shape.nodes.flatMap(([r, s]) => positionAt(i + r, j + s)));
  const middle = scale(add(vec3At(x, 0), vec3At(x, 2)), 0.5);
  return interpolate(shape.values(nearestNatural(shape, x, middle)), x);
}

function nodeToShare(
  mesh: Mesh,
  point: Vec3,
  neighbours: Vec3[],
  isOfPart: (element: number) => boolean,
): number | undefined {
  const spacing = 2 * Math.min(...neighbours.map((other) => distance(point, other)));
  return nodesAt(mesh, point, TOLERANCE * spacing).find((node) =>
    elementsAt(mesh, node).some((element) => !mesh.typeOf(element).family.fillsVolume && isOfPart(element))
  );
}

/** The transfinite map of Coons. Its indices count half cells. */
function patchMap({ corners, divisions, grading, edges, sphere }: PatchGeometry): (i: number, j: number) => Vec3 {
  const parameters = divisions.map((n, axis) => graded(n, grading[axis]));
  for (const { between: [a, b] } of edges) {
    if ((a + b) % 2 === 0) throw new InputError(`No edge of a patch joins corners ${a} and ${b}. Check "between".`);
  }
  const offsets = SIDES.map(([from, to], side) => {
    if (!(distance(corners[from], corners[to]) > 0)) {
      throw new InputError(
        `Corners ${from} and ${to} are the same point. A patch needs four distinct corners: mesh a triangle as three patches.`,
      );
    }
    const [own, again] = edges.filter(({ between }) => between.includes(from) && between.includes(to));
    if (again) throw new InputError(`The edge between corners ${from} and ${to} is curved twice.`);
    const curve = own ? own.curve(corners[from], corners[to]) : sphere && arcAbout(corners[from], corners[to], sphere);
    const chord = straight(corners[from], corners[to]);
    return parameters[side < 2 ? 1 : 0].map((s): Vec3 =>
      curve && s > 0 && s < 1 ? subtract(curve(s), chord(s)) : [0, 0, 0]
    );
  });
  const between = (a: Vec3, b: Vec3, s: number): Vec3 => s === 1 ? b : addScaled(a, subtract(b, a), s);
  const radius = sphere && radiusOf(corners, sphere);
  return (i, j) => {
    const r = parameters[0][i];
    const s = parameters[1][j];
    const flat = between(between(corners[0], corners[1], r), between(corners[3], corners[2], r), s);
    const point = add(flat, add(between(offsets[0][j], offsets[1][j], r), between(offsets[2][i], offsets[3][i], s)));
    return sphere ? addScaled(sphere, normalize(subtract(point, sphere)), radius!) : point;
  };
}

function radiusOf(corners: Vec3[], centre: Vec3): number {
  const radii = corners.map((corner) => distance(corner, centre));
  const off = radii.findIndex((radius) => Math.abs(radius - radii[0]) > TOLERANCE * radii[0]);
  if (off < 0) return radii[0];
  throw new InputError(
    `Corner 0 is ${formatNumber(radii[0])} from the centre of the "sphere", but corner ${off} is ${
      formatNumber(radii[off])
    }. Put all four on one sphere.`,
  );
}
