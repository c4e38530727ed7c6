// Makes quadrilaterals of triangles. Most triangles are joined in pairs, and then every cell is cut at the middles of
// its sides: a pair into four, and a lone triangle into three.
import { square } from "../../base/math.ts";
import { add, addScaled, cross, dot, norm, subtract, type Vec3 } from "../../base/vec3.ts";
import type { CurvedTiling, TrueSurface } from "./curving.ts";
import { normalOfCorners, sidesOfTiling, type Tiling } from "./tiling.ts";

/** Two triangles are joined only if the sine of each angle is then above this, so that none is over 143°. */
const LEAST_SINE = 0.6;
/** The cosine between their normals must also be above this, which is that of 26°. */
const LEAST_FLATNESS = 0.9;
/** To find a lone triangle a partner, at most this many pairs are made anew. */
const LONGEST_CHAIN = 6;
const SMOOTHING_PASSES = 6;
/** A point stays if it would move by less than this share of its sides' length. */
const SETTLED = 0.01;

interface TrianglePair {
  cells: number[];
  corners: number[];
  sine: number;
}

/** Calls `measure` with the two sides that leave each corner of a quadrilateral. */
function atCorners(corners: Vec3[], measure: (next: Vec3, previous: Vec3) => number): number[] {
  return corners.map((at, k) => measure(subtract(corners[(k + 1) % 4], at), subtract(corners[(k + 3) % 4], at)));
}

/** The least sine of a quadrilateral's angles. It is negative if the figure is not convex. */
export function leastSine(corners: Vec3[]): number {
  const normal = normalOfCorners(corners);
  return Math.min(...atCorners(corners, (p, q) => dot(cross(p, q), normal) / (norm(p) * norm(q))));
}

/** The pairs that would make a sound quadrilateral, the squarest first. */
function possiblePairs(tiling: Tiling): TrianglePair[] {
  const positionsOf = (corners: number[]): Vec3[] => corners.map((corner) => tiling.points[corner]);
  const pairs: TrianglePair[] = [];
  for (const { ends: [a, b], cells, span } of sidesOfTiling(tiling).values()) {
    if (span || cells.length !== 2) continue;
    const [c, d] = cells.map((cell) => tiling.cells[cell].find((corner) => corner !== a && corner !== b)!);
    const [one, other] = cells.map((cell) => normalOfCorners(positionsOf(tiling.cells[cell])));
    const corners = [a, d, b, c];
    const sine = leastSine(positionsOf(corners));
    if (sine > LEAST_SINE && dot(one, other) > LEAST_FLATNESS) pairs.push({ cells, corners, sine });
  }
  return pairs.sort((p, q) => q.sine - p.sine);
}

/** Takes the squarest pairs first, and then joins the triangles that are left through chains of exchanges. */
export function pairTriangles(tiling: Tiling): Tiling {
  const options = tiling.cells.map((): TrianglePair[] => []);
  const chosen: (TrianglePair | undefined)[] = tiling.cells.map(() => undefined);
  const choose = (pair: TrianglePair): void => pair.cells.forEach((cell) => chosen[cell] = pair);
  const partner = ({ cells }: TrianglePair, cell: number): number => cells[0] + cells[1] - cell;
  for (const pair of possiblePairs(tiling)) {
    for (const cell of pair.cells) options[cell].push(pair);
    if (pair.cells.every((cell) => !chosen[cell])) choose(pair);
  }
  const chainFrom = (lone: number): TrianglePair[] => {
    const seen = new Set([lone]);
    const queue = [{ cell: lone, chain: [] as TrianglePair[] }];
    for (const { cell, chain } of queue) {
      for (const pair of options[cell].filter((pair) => !seen.has(partner(pair, cell)))) {
        const wanted = partner(pair, cell);
        if (!chosen[wanted]) return [...chain, pair];
        const left = partner(chosen[wanted], wanted);
        seen.add(wanted).add(left);
        if (chain.length + 1 < LONGEST_CHAIN) queue.push({ cell: left, chain: [...chain, pair] });
      }
    }
    return [];
  };
  for (const cell of tiling.cells.keys()) if (!chosen[cell]) chainFrom(cell).forEach(choose);

  const kept = [...tiling.cells.keys()].filter((cell) => chosen[cell]?.cells[1] !== cell);
  return {
    ...tiling,
    cells: kept.map((cell) => chosen[cell]?.corners ?? tiling.cells[cell]),
    faces: kept.map((cell) => tiling.faces[cell]),
  };
}

export function cutIntoQuads(curved: CurvedTiling): Tiling {
  const cut: Tiling = { points: curved.points.slice(), cells: [], faces: [], spans: [] };
  curved.cells.forEach((nodes, cell) => {
    const count = nodes.length / 2;
    const centre = cut.points.push(curved.centreOf(cell)) - 1;
    for (let k = 0; k < count; k++) {
      cut.cells.push([nodes[k], nodes[count + k], centre, nodes[count + (k + count - 1) % count]]);
      cut.faces.push(curved.tiling.faces[cell]);
    }
  });
  for (const { span, middle, parameter } of curved.sides) {
    if (!span) continue;
    const { edge, ends, parameters } = span;
    cut.spans.push({ edge, ends: [ends[0], middle], parameters: [parameters[0], parameter!] });
    cut.spans.push({ edge, ends: [middle, ends[1]], parameters: [parameter!, parameters[1]] });
  }
  return cut;
}

/**
 * Moves each inner point toward the mean of its neighbours, along its face, where that brings its cells nearer to
 * squares.
 */
export function smoothQuads({ points, cells, faces, spans }: Tiling, surface: TrueSurface): void {
  const cellsAt = points.map((): number[] => []);
  cells.forEach((corners, cell) => corners.forEach((corner) => cellsAt[corner].push(cell)));
  for (const { ends } of spans) for (const end of ends) cellsAt[end] = [];
  const cornersOf = (cell: number): Vec3[] => cells[cell].map((corner) => points[corner]);

  const smooth = (around: number[], point: number): void => {
    const start = points[point];
    const spokes = around.map((cell) => subtract(points[cells[cell][(cells[cell].indexOf(point) + 1) % 4]], start));
    const pull = spokes.reduce(add);
    if (norm(pull) < SETTLED * spokes.reduce((sum, spoke) => sum + norm(spoke), 0)) return;
    const normals = around.map((cell) => normalOfCorners(cornersOf(cell)));
    const penalty = (): number => around.reduce((sum, cell, k) => sum + distortion(cornersOf(cell), normals[k]), 0);
    const before = penalty();
    for (const share of [1, 0.3]) {
      points[point] = surface.ontoFace(addScaled(start, pull, share / around.length), faces[around[0]]);
      if (penalty() < before) return;
    }
    points[point] = start;
  };
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    cellsAt.forEach((around, point) => around.length > 0 && smooth(around, point));
  }
}

/**
 * The sum of the squares of the corners' condition numbers: 4 for a square, and infinite unless the figure is convex.
 */
function distortion(corners: Vec3[], normal: Vec3): number {
  return atCorners(corners, (p, q) => {
    const area = dot(cross(p, q), normal);
    return area > 0 ? square((dot(p, p) + dot(q, q)) / (2 * area)) : Infinity;
  }).reduce((sum, part) => sum + part);
}
