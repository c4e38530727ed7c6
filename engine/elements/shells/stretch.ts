import { solveDense } from "../../linalg/dense.ts";
import type { Rule } from "../quadrature.ts";
import type { Shape } from "../shapes.ts";
import { BEND_COLUMNS } from "./bends.ts";
import { fillPairRows, pairCountOf } from "./pairs.ts";
import { PureBending } from "./pure_bending.ts";
import { dotAt, FRAME, slopeAlong, TangentFrames } from "./tangent_frames.ts";
import { applyTying, fillQuad4Weights, innerStretches, QUAD4_POINTS, stretchTying } from "./tying.ts";

/** A quad4 whose taper comes this near to that of a triangle is not tied. */
const MOST_TAPER = 0.98;

/**
 * The stretch of a wall at its integration points, in their own axes, as rows over the translations of its nodes. If it is
 * finite, the rows are over the pairs of its nodes, and then over its `Bends` if it has a `bending`.
 *
 * Tying alone fails the patch test on a distorted mesh. Two corrections mend that and add no constraint. The fields that
 * stretch no edge take up any change of the mean. Three further columns follow the uniform strains through the tying, and
 * whatever they lose is put back.
 */
export class TiedStretch {
  /** Those columns, and then the three uniform strains. */
  readonly width: number;
  /** Row c · (points) + q gives the strain 11, 22 or 12. */
  readonly tied: Float64Array;
  /** The same rows as the displacements give them. */
  readonly plain: Float64Array;
  readonly #at?: TangentFrames;
  readonly #weights: Float64Array;
  readonly #readings: Float64Array;
  /** Per point, its `innerStretches`, and those in its own axes. */
  readonly #inner: Float64Array[];
  readonly #innerInAxes: Float64Array[];
  readonly #means: Float64Array;
  readonly bending?: PureBending;
  readonly #slopes: Float64Array;
  readonly #matrix = new Float64Array(9);

  constructor(readonly shape: Shape, readonly rule: Rule, private readonly isFinite = false) {
    const tying = shape.order === 2 ? stretchTying(shape, rule) : undefined;
    const points = tying?.points ?? (shape.figure === "quad" ? QUAD4_POINTS : []);
    const bends = tying && shape.figure === "quad";
    this.width = (isFinite ? pairCountOf(shape.nodeCount) + (bends ? BEND_COLUMNS : 0) : 3 * shape.nodeCount) + 3;
    this.#slopes = new Float64Array(3 * shape.nodeCount);
    this.tied = new Float64Array(3 * rule.length * this.width);
    this.plain = new Float64Array(this.tied.length);
    this.#at = points.length > 0 ? new TangentFrames(shape, points) : undefined;
    this.#weights = tying?.weights ?? new Float64Array(9 * rule.length * points.length);
    this.#readings = new Float64Array(3 * points.length * this.width);
    this.#inner = rule.map(({ point }) => Float64Array.from(innerStretches(shape, point)));
    this.#innerInAxes = rule.map(() => new Float64Array(9));
    this.#means = new Float64Array(3 * this.width);
    this.bending = bends ? new PureBending(shape, rule, isFinite) : undefined;
  }

  /** `shares` holds each point's share of the area. */
  moveTo(x: Float64Array, centre: Float64Array, points: TangentFrames, shares: Float64Array): void {
    points.frames.forEach((frame, q) => this.#fillPlain(q, frame, points.gradients[q]));
    if (!this.#at || this.shape.order === 1 && !this.#weighQuad4(x, centre)) return this.tied.set(this.plain);
    this.#at.moveTo(x, centre);
    this.#at.frames.forEach((frame, p) => this.#read(p, frame, this.#at!.gradients[p]));
    applyTying(this.tied, this.#weights, this.#readings, this.width);
    const bending = this.bending?.moveTo(x, centre) ? this.bending : undefined;
    bending?.freeTied(this.tied, this.#readings);
    points.frames.forEach((frame, q) =>
      turnIntoAxes(this.tied, q * this.width, this.rule.length * this.width, this.width, frame)
    );
    if (this.shape.order === 2) this.#restoreMean(points, shares, bending);
    this.#restoreUniform(shares);
  }

  #fillPlain(q: number, frame: Float64Array, dN: Float64Array): void {
    const { plain, width } = this;
    const step = this.rule.length * width;
    for (let c = 0; c < 3; c++) plain[c * step + (q + 1) * width - 3 + c] = 1;
    if (this.isFinite) {
      for (let a = 0; a < dN.length; a += 3) {
        for (let k = 0; k < 2; k++) this.#slopes[a + k] = slopeAlong(frame, k, dN[a], dN[a + 1]);
      }
      return fillPairRows(plain, q * width, step, this.#slopes);
    }
    for (let a = 0, at = q * width; a < dN.length; a += 3) {
      const along1 = slopeAlong(frame, 0, dN[a], dN[a + 1]);
      const along2 = slopeAlong(frame, 1, dN[a], dN[a + 1]);
      for (let i = 0; i < 3; i++, at++) {
        plain[at] = along1 * frame[FRAME.first + i];
        plain[at + step] = along2 * frame[FRAME.second + i];
        plain[at + 2 * step] = along2 * frame[FRAME.first + i] + along1 * frame[FRAME.second + i];
      }
    }
  }

  #weighQuad4(x: Float64Array, centre: Float64Array): boolean {
    const twist = this.#matrix;
    for (let i = 0; i < 3; i++) twist[i] = (x[i] - x[3 + i] + (x[6 + i] - x[9 + i])) / 4;
    const along1 = dotAt(twist, 0, centre, FRAME.first);
    const along2 = dotAt(twist, 0, centre, FRAME.second);
    const taperR = along1 * centre[FRAME.slopes] + along2 * centre[FRAME.slopes + 1];
    const taperS = along1 * centre[FRAME.slopes + 2] + along2 * centre[FRAME.slopes + 3];
    fillQuad4Weights(this.#weights, this.rule, taperR, taperS);
    return taperR * taperR + taperS * taperS < MOST_TAPER;
  }

  /** Fills the covariant stretch at a tying point. */
  #read(p: number, frame: Float64Array, dN: Float64Array): void {
    const rows = this.#readings;
    const step = rows.length / 3;
    if (this.isFinite) fillPairRows(rows, p * this.width, step, dN);
    for (let a = 0, at = p * this.width; !this.isFinite && a < dN.length; a += 3) {
      for (let i = 0; i < 3; i++, at++) {
        rows[at] = dN[a] * frame[FRAME.alongR + i];
        rows[at + step] = dN[a + 1] * frame[FRAME.alongS + i];
        rows[at + 2 * step] = dN[a + 1] * frame[FRAME.alongR + i] + dN[a] * frame[FRAME.alongS + i];
      }
    }
    const at = (p + 1) * this.width - 3;
    const r1 = frame[FRAME.tangents];
    const r2 = frame[FRAME.tangents + 1];
    const s1 = frame[FRAME.tangents + 2];
    const s2 = frame[FRAME.tangents + 3];
    rows[at] = r1 * r1;
    rows[at + 1] = r2 * r2;
    rows[at + 2] = r1 * r2;
    rows[at + step] = s1 * s1;
    rows[at + step + 1] = s2 * s2;
    rows[at + step + 2] = s1 * s2;
    rows[at + 2 * step] = 2 * r1 * s1;
    rows[at + 2 * step + 1] = 2 * r2 * s2;
    rows[at + 2 * step + 2] = r1 * s2 + r2 * s1;
  }

  #restoreMean({ frames }: TangentFrames, shares: Float64Array, bending?: PureBending): void {
    const mean = this.#matrix.fill(0);
    this.#innerInAxes.forEach((fields, q) => {
      fields.set(this.#inner[q]);
      turnIntoAxes(fields, 0, 3, 3, frames[q]);
      for (let k = 0; k < 9; k++) mean[k] += shares[q] * fields[k];
    });
    this.#means.fill(0);
    this.#addMean(this.plain, shares, 1);
    bending?.freeMeans(this.#means);
    this.#addMean(this.tied, shares, -1);
    solveDense(this.#means, mean, 3, this.width);
    this.#innerInAxes.forEach((fields, q) => this.#addFields(q, fields));
  }

  #restoreUniform(shares: Float64Array): void {
    const { tied, width, rule: { length: count } } = this;
    const matrix = this.#matrix;
    this.#means.fill(0);
    this.#addMean(tied, shares, 1);
    for (let k = 0; k < 9; k++) matrix[k] = this.#means[((k / 3 | 0) + 1) * width - 3 + k % 3];
    solveDense(this.#means, matrix, 3, width);
    for (let q = 0; q < count; q++) {
      for (let k = 0; k < 9; k++) matrix[k] = +(k % 4 === 0) - tied[((k / 3 | 0) * count + q + 1) * width - 3 + k % 3];
      this.#addFields(q, matrix);
    }
  }

  #addMean(rows: Float64Array, shares: Float64Array, sign: number): void {
    const { width } = this;
    const means = this.#means;
    for (let to = 0, at = 0; to < means.length; to += width) {
      for (let q = 0; q < shares.length; q++) {
        const share = sign * shares[q];
        for (let i = 0; i < width; i++) means[to + i] += share * rows[at++];
      }
    }
  }

  /** Adds to the strains of a point three fields, whose amplitudes are the rows of `#means`. */
  #addFields(q: number, fields: Float64Array): void {
    const { tied, width } = this;
    const amplitudes = this.#means;
    for (let c = 0; c < 3; c++) {
      const to = (c * this.rule.length + q) * width;
      const first = fields[3 * c];
      const second = fields[3 * c + 1];
      const third = fields[3 * c + 2];
      for (let i = 0; i < width; i++) {
        tied[to + i] += first * amplitudes[i] + second * amplitudes[width + i] + third * amplitudes[2 * width + i];
      }
    }
  }
}

/** Turns `count` covariant stretches from `rows[at]` on into a frame's axes. Their components lie `step` apart. */
function turnIntoAxes(rows: Float64Array, at: number, step: number, count: number, frame: Float64Array): void {
  const r1 = frame[FRAME.slopes];
  const r2 = frame[FRAME.slopes + 1];
  const s1 = frame[FRAME.slopes + 2];
  const s2 = frame[FRAME.slopes + 3];
  for (let i = at; i < at + count; i++) {
    const rr = rows[i];
    const ss = rows[i + step];
    const rs = rows[i + 2 * step];
    rows[i] = r1 * r1 * rr + s1 * s1 * ss + r1 * s1 * rs;
    rows[i + step] = r2 * r2 * rr + s2 * s2 * ss + r2 * s2 * rs;
    rows[i + 2 * step] = 2 * (r1 * r2 * rr + s1 * s2 * ss) + (r1 * s2 + r2 * s1) * rs;
  }
}
