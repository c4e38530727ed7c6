// The strains of a Reissner-Mindlin shell. A point at the height z moves by u + z d, where d = Σ Nₐ θₐ × nₐ and nₐ is
// the element's own normal at node a. So walls may meet at any angle.
import type { Vec3 } from "../../base/vec3.ts";
import type { Rule } from "../quadrature.ts";
import type { Shape } from "../shapes.ts";
import { StrainMatrix } from "../strain_matrix.ts";
import { TiedStretch } from "./stretch.ts";
import { dotAt, fillCross, FRAME, slopeAlong, TangentFrames } from "./tangent_frames.ts";
import { applyTying, shearTying, type Tying } from "./tying.ts";

/** The first row of each kind of strain. A membrane has only the first three. */
export const STRAIN = { stretch: 0, curvature: 3, shear: 6, drilling: 8, count: 9 } as const;

/** A function that vanishes on the edges, and its derivatives by r and s. */
function bubbleAt({ figure }: Shape, [r, s]: Vec3): Vec3 {
  if (figure === "tri") return [27 * r * s * (1 - r - s), 27 * s * (1 - 2 * r - s), 27 * r * (1 - r - 2 * s)];
  return [(1 - r * r) * (1 - s * s), -2 * r * (1 - s * s), -2 * s * (1 - r * r)];
}

/**
 * Fills the matrix B of a wall. A quad4 has four incompatible modes of stretch inside it. In a shell of any other shape
 * but quad9, the normal has a bubble that can tilt in two directions.
 */
export class WallKinematics {
  readonly rule: Rule;
  readonly matrix: StrainMatrix;
  readonly centre: TangentFrames;
  readonly points: TangentFrames;
  readonly nodes: TangentFrames;
  /** The area that each point stands for, and that of the element. */
  readonly areas: Float64Array;
  area = 0;
  /** Each point's share of that area. */
  readonly shares: Float64Array;
  /** Per point of a shell, the curvatures 11, 22 and 12 of its surface. */
  readonly curvatures: Float64Array;
  readonly #stretch: TiedStretch;
  readonly shear: Tying;
  readonly shearPoints: TangentFrames;
  readonly #shearReadings: Float64Array;
  readonly #covariantShear: Float64Array;
  readonly #hasBubble: boolean;
  readonly #work = new Float64Array(12);

  constructor(readonly shape: Shape, readonly bends: boolean) {
    const { name, nodeCount, figure, order } = shape;
    const rule = this.rule = shape.rule(figure === "tri" ? 5 : 2 * order);
    this.#hasBubble = bends && name !== "quad4" && name !== "quad9";
    this.matrix = new StrainMatrix({
      pointCount: rule.length,
      strainCount: bends ? STRAIN.count : 3,
      stride: bends ? 6 : 3,
      nodeCount,
      innerCount: name === "quad4" ? 4 : this.#hasBubble ? 2 : 0,
    });
    this.centre = new TangentFrames(shape, [shape.centre]);
    this.points = new TangentFrames(shape, rule.map(({ point }) => point));
    this.nodes = new TangentFrames(shape, shape.nodes);
    this.areas = new Float64Array(rule.length);
    this.shares = new Float64Array(rule.length);
    this.curvatures = new Float64Array(3 * rule.length);
    this.#stretch = new TiedStretch(shape, rule);
    this.shear = shearTying(shape, rule);
    this.shearPoints = new TangentFrames(shape, this.shear.points);
    this.#shearReadings = new Float64Array(2 * this.shear.points.length * this.matrix.width);
    this.#covariantShear = this.matrix.B.subarray(
      this.matrix.rowAt(STRAIN.shear, 0),
      this.matrix.rowAt(STRAIN.drilling, 0),
    );
  }

  /** Finds the frames and the areas. */
  moveTo(x: Float64Array): void {
    this.centre.moveTo(x);
    this.points.moveTo(x, this.centre.frames[0]);
    this.nodes.moveTo(x, this.centre.frames[0]);
    this.area = 0;
    this.points.frames.forEach((frame, q) => this.area += this.areas[q] = this.rule[q].weight * frame[FRAME.area]);
    this.areas.forEach((area, q) => this.shares[q] = area / this.area);
  }

  /** Fills B, for the element that it was last moved to. */
  fillStrains(x: Float64Array): void {
    this.#stretch.moveTo(x, this.centre.frames[0], this.points, this.shares);
    for (let q = 0; q < this.rule.length; q++) {
      this.#copyStretch(q);
      if (this.bends) this.#fillBending(q);
      if (this.shape.name === "quad4") this.#fillIncompatibleModes(q);
    }
    if (this.bends) this.#fillShear(x);
  }

  #copyStretch(q: number): void {
    const { matrix, matrix: { B, size, layout: { stride } } } = this;
    const { tied, width } = this.#stretch;
    for (let c = 0; c < 3; c++) {
      const row = matrix.rowAt(c, q);
      for (let to = 0, from = (c * this.rule.length + q) * width; to < size; to += stride, from += 3) {
        B[row + to] = tied[from];
        B[row + to + 1] = tied[from + 1];
        B[row + to + 2] = tied[from + 2];
      }
    }
  }

  /** The modes 1 − r² and 1 − s² along both axes, with the gradients of Taylor, Beresford and Wilson, whose mean is zero. */
  #fillIncompatibleModes(q: number): void {
    const { matrix, matrix: { B, size } } = this;
    const [centre] = this.centre.frames;
    const [r, s] = this.rule[q].point;
    const scale = centre[FRAME.area] / this.points.frames[q][FRAME.area];
    for (let mode = 0, column = size; mode < 2; mode++, column += 2) {
      const along1 = scale * slopeAlong(centre, 0, mode === 0 ? r : 0, mode === 0 ? 0 : s);
      const along2 = scale * slopeAlong(centre, 1, mode === 0 ? r : 0, mode === 0 ? 0 : s);
      B[matrix.rowAt(0, q) + column] = B[matrix.rowAt(2, q) + column + 1] = along1;
      B[matrix.rowAt(1, q) + column + 1] = B[matrix.rowAt(2, q) + column] = along2;
      if (!this.bends) continue;
      B[matrix.rowAt(STRAIN.drilling, q) + column] = along2 / 2;
      B[matrix.rowAt(STRAIN.drilling, q) + column + 1] = -along1 / 2;
    }
  }

  /**
   * The curvature is Koiter's and Sanders's, sym(e · ∇d + ∇n · ∇u − b ε) with b = ∇n, which a uniform growth leaves at
   * zero. The drilling strain is Hughes's and Brezzi's: the rotation about the normal, less that of the surface.
   */
  #fillBending(q: number): void {
    const { matrix, matrix: { B }, shape: { nodeCount } } = this;
    const { plain, width } = this.#stretch;
    const frame = this.points.frames[q];
    const dN = this.points.gradients[q];
    // It holds the slopes of the normal along the two axes, and then a node's normal times each axis.
    const work = this.#work.fill(0);
    for (let a = 1; a < nodeCount; a++) {
      const along1 = slopeAlong(frame, 0, dN[3 * a], dN[3 * a + 1]);
      const along2 = slopeAlong(frame, 1, dN[3 * a], dN[3 * a + 1]);
      for (let i = 0; i < 3; i++) {
        const change = this.nodes.frames[a][FRAME.normal + i] - this.nodes.frames[0][FRAME.normal + i];
        work[i] += along1 * change;
        work[3 + i] += along2 * change;
      }
    }
    const b11 = this.curvatures[3 * q] = dotAt(work, 0, frame, FRAME.first);
    const b22 = this.curvatures[3 * q + 1] = dotAt(work, 3, frame, FRAME.second);
    const b12 = (dotAt(work, 0, frame, FRAME.second) + dotAt(work, 3, frame, FRAME.first)) / 2;
    this.curvatures[3 * q + 2] = b12;
    const first = matrix.rowAt(STRAIN.curvature, q);
    const second = matrix.rowAt(STRAIN.curvature + 1, q);
    const twist = matrix.rowAt(STRAIN.curvature + 2, q);
    const drilling = matrix.rowAt(STRAIN.drilling, q);
    const step = this.rule.length * width;
    for (let a = 0; a < nodeCount; a++) {
      const along1 = slopeAlong(frame, 0, dN[3 * a], dN[3 * a + 1]);
      const along2 = slopeAlong(frame, 1, dN[3 * a], dN[3 * a + 1]);
      fillCross(work, 6, this.nodes.frames[a], FRAME.normal, frame, FRAME.first);
      fillCross(work, 9, this.nodes.frames[a], FRAME.normal, frame, FRAME.second);
      for (let i = 0, u = 6 * a, at = q * width + 3 * a; i < 3; i++, u++, at++) {
        const e11 = plain[at];
        const e22 = plain[at + step];
        const e12 = plain[at + 2 * step] / 2;
        B[first + u] = along1 * work[i] - b11 * e11 - b12 * e12;
        B[second + u] = along2 * work[3 + i] - b22 * e22 - b12 * e12;
        B[twist + u] = along2 * work[i] + along1 * work[3 + i] - (b11 + b22) * e12 - b12 * (e11 + e22);
        B[first + u + 3] = along1 * work[6 + i];
        B[second + u + 3] = along2 * work[9 + i];
        B[twist + u + 3] = along2 * work[6 + i] + along1 * work[9 + i];
        B[drilling + u] = (along2 * frame[FRAME.first + i] - along1 * frame[FRAME.second + i]) / 2;
        B[drilling + u + 3] = this.points.values[q][a] * frame[FRAME.normal + i];
      }
    }
    if (!this.#hasBubble) return;
    const [, byR, byS] = bubbleAt(this.shape, this.rule[q].point);
    const column = matrix.size;
    B[first + column] = B[twist + column + 1] = slopeAlong(frame, 0, byR, byS);
    B[second + column + 1] = B[twist + column] = slopeAlong(frame, 1, byR, byS);
  }

  /** The covariant shear is n · ∂u/∂r + d · ∂x/∂r, and likewise for s. */
  #fillShear(x: Float64Array): void {
    const { B, width, size } = this.matrix;
    const { frames, values, gradients, points } = this.shearPoints;
    const rows = this.#shearReadings;
    const normal = this.#work;
    this.shearPoints.moveTo(x, this.centre.frames[0]);
    for (let p = 0; p < frames.length; p++) {
      const N = values[p];
      normal.fill(0);
      for (let a = 0; a < N.length; a++) {
        for (let i = 0; i < 3; i++) normal[i] += N[a] * this.nodes.frames[a][FRAME.normal + i];
      }
      const bubble = this.#hasBubble ? bubbleAt(this.shape, points[p])[0] : 0;
      for (let c = 0; c < 2; c++) {
        const row = (c * frames.length + p) * width;
        for (let a = 0, u = row; a < N.length; a++, u += 6) {
          fillCross(rows, u + 3, this.nodes.frames[a], FRAME.normal, frames[p], FRAME.alongR + 3 * c);
          for (let i = 0; i < 3; i++) {
            rows[u + i] = gradients[p][3 * a + c] * normal[i];
            rows[u + 3 + i] *= N[a];
          }
        }
        for (let k = 0; this.#hasBubble && k < 2; k++) {
          rows[row + size + k] = bubble * frames[p][FRAME.tangents + 2 * c + k];
        }
      }
    }
    applyTying(this.#covariantShear, this.shear.weights, rows, width);
    this.points.frames.forEach((frame, q) => {
      const first = this.matrix.rowAt(STRAIN.shear, q);
      const second = this.matrix.rowAt(STRAIN.shear + 1, q);
      for (let i = 0; i < width; i++) {
        const alongR = B[first + i];
        B[first + i] = slopeAlong(frame, 0, alongR, B[second + i]);
        B[second + i] = slopeAlong(frame, 1, alongR, B[second + i]);
      }
    });
  }
}
