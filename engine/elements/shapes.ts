import { add, scale, type Vec3 } from "../base/vec3.ts";
import { solveDense } from "../linalg/dense.ts";
import { hexRule, lineRule, quadRule, type RuleByDegree, tetRule, triRule, wedgeRule } from "./quadrature.ts";

/** A reference cell, with nodes, edges and faces in Abaqus order. */
interface Cell {
  readonly figure: "line" | "tri" | "quad" | "tet" | "wedge" | "hex";
  readonly dimension: number;
  readonly corners: Vec3[];
  /** Pairs of corners, in the order of the mid-side nodes. */
  readonly edges: number[][];
  /** Corners anticlockwise as seen from outside. Abaqus's side n is entry n − 1. */
  readonly faces: number[][];
  /** The monomials in r, s, t that the linear shape spans, and those that the quadratic one adds. */
  readonly monomials: [string, string];
  /** Whether the quadratic shape has a node at its centre too. */
  readonly hasCentreNode?: boolean;
  readonly rule: RuleByDegree;
}

/** A face or an edge of a shape: a shape itself, and which of the parent's nodes it has. */
export interface Facet {
  readonly shape: Shape;
  readonly nodes: number[];
}

export class Shape {
  /** The figure and the count of nodes, as in "hex20". */
  readonly name: string;
  readonly figure: Cell["figure"];
  readonly dimension: number;
  readonly cornerCount: number;
  readonly nodeCount: number;
  /** Natural coordinates: the corners, then the middles of the edges, then the centre if that is a node. */
  readonly nodes: Vec3[];
  readonly centre: Vec3;
  /** Per edge its two corners, then its mid-side node if it has one. */
  readonly edges: Facet[];
  readonly faces: Facet[];
  /** The shape on the same corners with no mid-side nodes. */
  readonly linear: Shape;
  readonly rule: RuleByDegree;
  /** Powers of r, s, t per monomial. */
  readonly #powers: number[][];
  /** Entry (m, a) is the coefficient of monomial m in the function of node a. */
  readonly #coefficients: Float64Array;

  constructor(cell: Cell, readonly order: 1 | 2, linear?: Shape) {
    const { corners, edges } = cell;
    const middles = order === 2 ? edges.map(([a, b]) => scale(add(corners[a], corners[b]), 0.5)) : [];
    const withMiddles = (loop: number[]): number[] => {
      const sides = loop.length === 2 ? [loop] : loop.map((a, i) => [a, loop[(i + 1) % loop.length]]);
      const middleOf = (side: number[]): number =>
        corners.length + edges.findIndex((edge) => side.every((corner) => edge.includes(corner)));
      return order === 2 ? [...loop, ...sides.map(middleOf)] : loop;
    };
    const facet = (loop: number[]): Facet => {
      if (cell.hasCentreNode && loop.length > 2) return { shape: QUAD9, nodes: [...withMiddles(loop), 8] };
      const shapes = [LINES, TRIS, QUADS][loop.length - 2];
      return { shape: shapes[order - 1], nodes: withMiddles(loop) };
    };
    this.nodes = [...corners, ...middles, ...cell.hasCentreNode ? [[0, 0, 0] as Vec3] : []];
    this.name = `${cell.figure}${this.nodes.length}`;
    this.figure = cell.figure;
    this.dimension = cell.dimension;
    this.cornerCount = corners.length;
    this.nodeCount = this.nodes.length;
    this.centre = scale(corners.reduce(add), 1 / corners.length);
    this.edges = edges.map((edge) => ({
      shape: cell.dimension === 1 ? this : LINES[order - 1],
      nodes: withMiddles(edge),
    }));
    this.faces = cell.faces.map(facet);
    this.linear = linear ?? this;
    this.rule = cell.rule;
    this.#powers = cell.monomials.slice(0, order).join(" ").split(" ")
      .map((monomial) => [..."rst"].map((variable) => monomial.split(variable).length - 1));
    this.#coefficients = this.#invertVandermonde();
  }

  #invertVandermonde(): Float64Array {
    const n = this.nodeCount;
    const atNodes = Float64Array.from(this.nodes.flatMap((node) => this.#powers.map((p) => monomial(p, node, -1))));
    const inverse = Float64Array.from({ length: n * n }, (_, k) => k % (n + 1) === 0 ? 1 : 0);
    solveDense(inverse, atNodes, n, n);
    // The coefficients are multiples of 1/8; rounding to them removes the elimination's error.
    return inverse.map((coefficient) => Math.round(8 * coefficient) / 8);
  }

  /** The shape functions at a natural point. */
  values(point: Vec3): Float64Array {
    return this.#combine(new Float64Array(this.nodeCount), point, -1);
  }

  /** ∂N/∂r, ∂N/∂s, ∂N/∂t per node. */
  gradients(point: Vec3): Float64Array {
    const dN = new Float64Array(3 * this.nodeCount);
    for (let axis = 0; axis < this.dimension; axis++) this.#combine(dN, point, axis);
    return dN;
  }

  #combine(out: Float64Array, point: Vec3, axis: number): Float64Array {
    const n = this.nodeCount;
    const [stride, offset] = axis < 0 ? [1, 0] : [3, axis];
    this.#powers.forEach((powers, m) => {
      const term = monomial(powers, point, axis);
      for (let a = 0; a < n; a++) out[stride * a + offset] += this.#coefficients[m * n + a] * term;
    });
    return out;
  }
}

/** A monomial's value, or with `axis` ≥ 0 its derivative. */
function monomial(powers: number[], point: Vec3, axis: number): number {
  let value = axis < 0 ? 1 : powers[axis];
  for (let i = 0; i < 3; i++) {
    for (let k = i === axis ? 1 : 0; k < powers[i]; k++) value *= point[i];
  }
  return value;
}

function linearAndQuadratic(cell: Cell): [Shape, Shape] {
  const linear = new Shape(cell, 1);
  return [linear, new Shape(cell, 2, linear)];
}

const LINES: Shape[] = linearAndQuadratic({
  figure: "line",
  dimension: 1,
  corners: [[-1, 0, 0], [1, 0, 0]],
  edges: [[0, 1]],
  faces: [],
  monomials: ["1 r", "rr"],
  rule: lineRule,
});

const TRI: Cell = {
  figure: "tri",
  dimension: 2,
  corners: [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
  edges: [[0, 1], [1, 2], [2, 0]],
  faces: [],
  monomials: ["1 r s", "rr rs ss"],
  rule: triRule,
};

const QUAD: Cell = {
  figure: "quad",
  dimension: 2,
  corners: [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]],
  edges: [[0, 1], [1, 2], [2, 3], [3, 0]],
  faces: [],
  monomials: ["1 r s rs", "rr ss rrs rss"],
  rule: quadRule,
};

function withCentreNode(quad: Cell, linear: Shape): Shape {
  return new Shape({ ...quad, monomials: ["1 r s rs", "rr ss rrs rss rrss"], hasCentreNode: true }, 2, linear);
}

const TRIS: Shape[] = linearAndQuadratic(TRI);
const QUADS: Shape[] = linearAndQuadratic(QUAD);
const QUAD9: Shape = withCentreNode(QUAD, QUADS[0]);

/** tri3, tri6, quad4, quad8 and quad9, with the faces that `facesOf` gives to a cell. */
function surfaceShapes(facesOf: (cell: Cell) => number[][]): Shape[] {
  const [tri, quad] = [TRI, QUAD].map((cell) => ({ ...cell, faces: facesOf(cell) }));
  const quads = linearAndQuadratic(quad);
  return [...linearAndQuadratic(tri), ...quads, withCentreNode(quad, quads[0])];
}

/** The faces of a wall are its top, from which its corners run anticlockwise, and its bottom. */
export const WALL_SHAPES: readonly Shape[] = surfaceShapes(({ corners }) => {
  const [first, ...others] = corners.keys();
  return [[first, ...others], [first, ...others.toReversed()]];
});

/** The faces of a plane element are its edges. */
export const PLANE_SHAPES: readonly Shape[] = surfaceShapes(({ edges }) => edges);

export const [line2] = LINES;

export const [tet4, tet10]: Shape[] = linearAndQuadratic({
  figure: "tet",
  dimension: 3,
  corners: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
  edges: [[0, 1], [1, 2], [2, 0], [0, 3], [1, 3], [2, 3]],
  faces: [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]],
  monomials: ["1 r s t", "rr ss tt rs st rt"],
  rule: tetRule,
});

export const [wedge6, wedge15]: Shape[] = linearAndQuadratic({
  figure: "wedge",
  dimension: 3,
  corners: [[0, 0, -1], [1, 0, -1], [0, 1, -1], [0, 0, 1], [1, 0, 1], [0, 1, 1]],
  edges: [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [0, 3], [1, 4], [2, 5]],
  faces: [[0, 2, 1], [3, 4, 5], [0, 1, 4, 3], [1, 2, 5, 4], [2, 0, 3, 5]],
  monomials: ["1 r s t rt st", "rr rs ss rrt rst sst tt rtt stt"],
  rule: wedgeRule,
});

export const [hex8, hex20]: Shape[] = linearAndQuadratic({
  figure: "hex",
  dimension: 3,
  corners: [[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1], [-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]],
  edges: [[0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4], [0, 4], [1, 5], [2, 6], [3, 7]],
  faces: [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]],
  monomials: ["1 r s t rs st rt rst", "rr ss tt rrs rrt rss sst rtt stt rrst rsst rstt"],
  rule: hexRule,
});
