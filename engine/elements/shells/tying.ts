// Mixed interpolation of tensorial components (MITC). The covariant strains are read at tying points, and a field of
// lower degree is fitted to them. Readings along an edge are shared with the neighbour, which keeps the count of
// constraints on a thin shell low enough that it does not lock. docs/shells.md gives the source of each scheme.
import { addScaled, subtract, type Vec3 } from "../../base/vec3.ts";
import { product, solveDense } from "../../linalg/dense.ts";
import { lineRule, type Rule } from "../quadrature.ts";
import type { Shape } from "../shapes.ts";

/** Shear has the components r and s. Stretch has rr, ss and twice rs. */
type Components = 2 | 3;

/** A field over the cell, by its components at a natural point. */
type Pattern = (r: number, s: number) => number[];

/** A sum of readings, each a point and a weight for each component there. */
type Reading = [point: Vec3, weights: number[]][];

/** How the strains at the integration points follow from those at some tying points. */
export interface Tying {
  readonly points: readonly Vec3[];
  /** Row c · (integration points) + q gives component c at point q. Column c · (tying points) + p reads it at point p. */
  readonly weights: Float64Array;
}

/** The one field among the `patterns` that agrees with a strain in all the `readings`. */
function fitted(
  rule: Rule,
  components: Components,
  patterns: Pattern[],
  readings: Reading[],
  shareOf: (reading: number) => number = () => 1,
): Tying {
  const points = [...new Map(readings.flat().map(([point]) => [`${point}`, point])).values()];
  const columns = components * points.length;
  const amplitudes = new Float64Array(readings.length * columns);
  readings.forEach((reading, row) => {
    for (const [point, weights] of reading) {
      const p = points.findIndex((other) => `${other}` === `${point}`);
      weights.forEach((weight, c) => amplitudes[row * columns + c * points.length + p] += shareOf(row) * weight);
    }
  });
  const read = (reading: Reading, pattern: Pattern): number =>
    reading.reduce(
      (sum, [[r, s], weights]) => pattern(r, s).reduce((part, value, c) => part + value * weights[c], sum),
      0,
    );
  const ofPatterns = Float64Array.from(
    readings.flatMap((reading) => patterns.map((pattern) => read(reading, pattern))),
  );
  solveDense(amplitudes, ofPatterns, patterns.length, columns);
  const atPoints = [0, 1, 2].slice(0, components)
    .flatMap((c) => rule.flatMap(({ point: [r, s] }) => patterns.map((pattern) => pattern(r, s)[c])));
  const weights = product(atPoints, amplitudes, patterns.length);
  return { points, weights: weights.map((weight) => Math.abs(weight) < 1e-13 ? 0 : weight) };
}

/** Patterns of one component each, from a list of monomials for each component, as in "1 r rs". */
function monomials(...lists: string[]): Pattern[] {
  return lists.flatMap((list, own) =>
    list.split(" ").map((monomial): Pattern => (r, s) => {
      const value = [...monomial].reduce(
        (product, letter) => product * (letter === "r" ? r : letter === "s" ? s : 1),
        1,
      );
      return lists.map((_, c) => c === own ? value : 0);
    })
  );
}

/** The component along each edge, at its Gauss points. */
function alongEdges({ edges, nodes, order }: Shape, components: Components): Reading[] {
  return edges.flatMap(({ nodes: [a, b] }) => {
    const [dr, ds] = subtract(nodes[b], nodes[a]);
    const weights = components === 2 ? [dr, ds] : [dr * dr, ds * ds, dr * ds];
    return lineRule(2 * order - 1).map(({ point: [t] }): Reading => [
      [addScaled(nodes[a], [dr, ds, 0], (1 + t) / 2), weights],
    ]);
  });
}

/** The integrals of a strain against some patterns. */
function moments(shape: Shape, patterns: Pattern[]): Reading[] {
  return patterns.map((pattern) => shape.rule(2).map(({ point }) => [point, pattern(point[0], point[1])]));
}

/** In MITC3+, how far the points that read the twist of the shear lie from the centre. */
const TWIST_REACH = 1e-4;

function shearOfTri3(rule: Rule): Tying {
  const near = 1 / 3 + TWIST_REACH;
  const far = 1 / 3 - 2 * TWIST_REACH;
  const atC: Reading[number] = [[1 / 6, 1 / 6, 0], [1 / 3, 1 / 3]];
  const readings: Reading[] = [
    [[[2 / 3, 1 / 6, 0], [2 / 3, -1 / 3]], atC],
    [[[1 / 6, 2 / 3, 0], [-1 / 3, 2 / 3]], atC],
    [[[near, near, 0], [1, -1]], [[near, far, 0], [-1, 0]], [[far, near, 0], [0, 1]]],
  ];
  // The last reading is the amplitude of the twist itself, which a fit would magnify by 1 / (6 TWIST_REACH).
  const gain = 6 * TWIST_REACH;
  const whole = fitted(rule, 2, [...monomials("1", "1"), (r, s) => [s - 1 / 3, 1 / 3 - r]], readings);
  const count = whole.points.length;
  const readsTwist = (column: number): boolean => column % count >= 3;
  return {
    ...whole,
    weights: whole.weights.map((weight, at) => readsTwist(at % (2 * count)) ? gain * weight : weight),
  };
}

/** With the linear fields, these span the second of Nédélec's spaces on a triangle. */
const WHIRLS: Pattern[] = [(r, s) => [r * s, -r * r], (r, s) => [s * s, -r * s]];

export function shearTying(shape: Shape, rule: Rule): Tying {
  if (shape.name === "tri3") return shearOfTri3(rule);
  const [patterns, inside] = {
    tri6: [[...monomials("1 r s", "1 r s"), ...WHIRLS], monomials("1", "1")],
    quad4: [monomials("1 s", "1 r"), []],
    quad8: [monomials("1 r s rs ss", "1 r s rs rr"), monomials("1", "1")],
    quad9: [monomials("1 r s rs ss rss", "1 r s rs rr rrs"), monomials("1 r", "1 s")],
  }[shape.name] as Pattern[][];
  return fitted(rule, 2, patterns, [...alongEdges(shape, 2), ...moments(shape, inside)]);
}

/** For a quadratic shape. With an `edgeShare` of 0 it gives the part of the tied stretch that stretches no edge. */
export function stretchTying(shape: Shape, rule: Rule, edgeShare: 0 | 1 = 1): Tying {
  const [patterns, inside] = {
    tri6: [monomials("1 r s", "1 r s", "1 r s"), monomials("1", "1", "1")],
    quad8: [monomials("1 r s rs ss", "1 r s rs rr", "1 r s"), monomials("1", "1", "1 r s")],
    quad9: [monomials("1 r s rs ss rss", "1 r s rs rr rrs", "1 r s rs"), monomials("1 r", "1 s", "1 r s rs")],
  }[shape.name] as Pattern[][];
  const edges = alongEdges(shape, 3);
  return fitted(rule, 3, patterns, [...edges, ...moments(shape, inside)], (row) => row < edges.length ? edgeShare : 1);
}

/** Three fields of stretch of a quadratic shape that stretch none of its edges. They are the columns of a 3 × 3 matrix. */
export function innerStretches({ figure }: Shape, [r, s]: Vec3): number[] {
  return figure === "quad" ? [1 - s * s, 0, 0, 0, 1 - r * r, 0, 0, 0, 1] : [s, 0, 0, 0, r, 0, s, r, 1 - r - s];
}

/** The middles of the edges s = 1, s = −1, r = 1 and r = −1, and the centre. */
export const QUAD4_POINTS: readonly Vec3[] = [[0, 1, 0], [0, -1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 0]];

/**
 * Fills the weights of the stretch of MITC4+. The term that a warped element would lock by is replaced with the value
 * that it has in a flat one. `taperR` and `taperS` are the components of ∂²x/∂r∂s along the tangents at the centre.
 */
export function fillQuad4Weights(weights: Float64Array, rule: Rule, taperR: number, taperS: number): void {
  const scale = 1 / (2 * (1 - taperR * taperR - taperS * taperS));
  const columns = [0, 1, 7, 8, 14];
  const bilinear = [
    taperR * (1 - taperR),
    -taperR * (1 + taperR),
    taperS * (1 - taperS),
    -taperS * (1 + taperS),
    -2 * taperR * taperS,
  ];
  rule.forEach(({ point: [r, s] }, q) => {
    const rows = [[(1 + s) / 2, (1 - s) / 2, 0, 0, 0], [0, 0, (1 + r) / 2, (1 - r) / 2, 0], [
      r / 2,
      -r / 2,
      s / 2,
      -s / 2,
      1,
    ]];
    [s * s - 1, r * r - 1, 2 * r * s].forEach((share, c) => {
      for (let k = 0; k < 5; k++) {
        weights[15 * (c * rule.length + q) + columns[k]] = rows[c][k] + share * scale * bilinear[k];
      }
    });
  });
}

/** out = weights × rows, for rows of the given width. Most weights are zero. */
export function applyTying(out: Float64Array, weights: Float64Array, rows: Float64Array, width: number): void {
  const columns = rows.length / width;
  out.fill(0);
  for (let to = 0, at = 0; to < out.length; to += width) {
    for (let column = 0; column < columns; column++) {
      const weight = weights[at++];
      if (weight === 0) continue;
      for (let i = 0, from = column * width; i < width; i++) out[to + i] += weight * rows[from + i];
    }
  }
}
