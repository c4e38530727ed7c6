// The functions of a face, written out for speed.
import type { Shape } from "../../elements/shapes.ts";

/** One number for each node of a face. */
export interface FaceFunctions {
  /** The shape functions, and their derivatives by the natural coordinates r and s. */
  readonly N: Float64Array;
  readonly byR: Float64Array;
  readonly byS: Float64Array;
  /**
   * Bernstein's polynomials, which add up to 1 and are never negative. A quadratic shape function has neither sign
   * throughout, and so cannot weigh a gap or stand for a pressure.
   */
  readonly positive: Float64Array;
}

export const MAX_FACE_NODES = 9;

/** Writes the functions at a natural point. */
export type FaceFiller = (out: FaceFunctions, r: number, s: number) => void;

export function blankFunctions(): FaceFunctions {
  const blank = (): Float64Array => new Float64Array(MAX_FACE_NODES);
  return { N: blank(), byR: blank(), byS: blank(), positive: blank() };
}

export function fillerOf({ figure, order, nodes }: Shape): FaceFiller {
  if (figure === "tri") return order === 1 ? fillLinearTriangle : fillQuadraticTriangle;
  const fillProducts: FaceFiller = ({ N, byR, byS, positive }, r, s) => {
    for (let a = 0; a < nodes.length; a++) {
      const p = nodes[a][0];
      const q = nodes[a][1];
      const alongR = lagrange(order, p, r);
      const alongS = figure === "line" ? 1 : lagrange(order, q, s);
      N[a] = alongR * alongS;
      byR[a] = slope(order, p, r) * alongS;
      byS[a] = figure === "line" ? 0 : alongR * slope(order, q, s);
      positive[a] = order === 1 ? N[a] : bernstein(p, r) * (figure === "line" ? 1 : bernstein(q, s));
    }
  };
  if (nodes.length !== 8) return fillProducts;
  // Eight nodes share out the function of the ninth, at the centre.
  return (out, r, s) => {
    fillProducts(out, r, s);
    for (let a = 0; a < 8; a++) {
      const share = a < 4 ? -1 / 4 : 1 / 2;
      out.N[a] += share * (1 - r * r) * (1 - s * s);
      out.byR[a] -= share * 2 * r * (1 - s * s);
      out.byS[a] -= share * 2 * s * (1 - r * r);
      if (a >= 4) out.positive[a] += bernstein(0, r) * bernstein(0, s) / 4;
    }
  };
}

/** The function of the node at `node`, which is −1, 0 or 1, along a line. */
function lagrange(order: number, node: number, x: number): number {
  if (order === 1) return (1 + node * x) / 2;
  return node === 0 ? 1 - x * x : x * (x + node) / 2;
}

function slope(order: number, node: number, x: number): number {
  if (order === 1) return node / 2;
  return node === 0 ? -2 * x : x + node / 2;
}

function bernstein(node: number, x: number): number {
  return node === 0 ? (1 - x * x) / 2 : (1 + node * x) * (1 + node * x) / 4;
}

const CORNER_BY_R = [-1, 1, 0];
const CORNER_BY_S = [-1, 0, 1];

function fillLinearTriangle({ N, byR, byS, positive }: FaceFunctions, r: number, s: number): void {
  for (let a = 0; a < 3; a++) {
    N[a] = positive[a] = a === 0 ? 1 - r - s : a === 1 ? r : s;
    byR[a] = CORNER_BY_R[a];
    byS[a] = CORNER_BY_S[a];
  }
}

function fillQuadraticTriangle({ N, byR, byS, positive }: FaceFunctions, r: number, s: number): void {
  for (let a = 0; a < 3; a++) {
    const b = (a + 1) % 3;
    const own = a === 0 ? 1 - r - s : a === 1 ? r : s;
    const next = b === 0 ? 1 - r - s : b === 1 ? r : s;
    N[a] = own * (2 * own - 1);
    byR[a] = (4 * own - 1) * CORNER_BY_R[a];
    byS[a] = (4 * own - 1) * CORNER_BY_S[a];
    positive[a] = own * own;
    N[3 + a] = 4 * own * next;
    byR[3 + a] = 4 * (CORNER_BY_R[a] * next + own * CORNER_BY_R[b]);
    byS[3 + a] = 4 * (CORNER_BY_S[a] * next + own * CORNER_BY_S[b]);
    positive[3 + a] = 2 * own * next;
  }
}
