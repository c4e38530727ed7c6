// The motions that bend a curved element and do not stretch it. In the tangent plane at its centre, a wall of height
// z = ½ ξᵀ b ξ that deflects by w = ½ ξᵀ κ ξ keeps its lengths if it also moves by −∇(z w) / 3 in that plane, and if κ leaves
// its Gaussian curvature as it is.
//
// The tying of a tri6 finds no stretch in such a motion, whatever its shape. That of a quadrilateral does so only in a
// parallelogram, and would lock elsewhere. So what it finds is taken out. The edges keep their readings, since neighbours share those.
//
// At finite rotation the same holds to second order in w, with z + w / 2 in place of z. So even a flat element needs this.
import { solveDense } from "../../linalg/dense.ts";
import type { Rule } from "../quadrature.ts";
import type { Shape } from "../shapes.ts";
import { BEND_COLUMNS } from "./bends.ts";
import { addPairChanges, pairAt, pairCountOf } from "./pairs.ts";
import { dotAt, FRAME } from "./tangent_frames.ts";
import { applyTying, stretchTying } from "./tying.ts";

/** The terms of a quadratic: the three of its curvature, and then 1, ξ and η. */
const TERMS = 6;

/** An element that turns by less than this angle counts as flat. */
const LEAST_TURN = 1e-7;

const UNITS = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** Its rows are those of `TiedStretch`, whose last three columns it leaves alone. */
export class PureBending {
  readonly nodeCount: number;
  /** After a move, the weight of each node in each term of the least-squares fit. */
  readonly terms: Float64Array;
  readonly #columnCount: number;
  readonly #motionCount: number;
  /** Rows that give κ11, κ22 and √2 κ12, of the quadratic that fits w best. At finite rotation they are columns. */
  readonly #amplitudes: Float64Array;
  /** For each amplitude, the values of the columns in its part that stretches nothing. */
  readonly #motions: Float64Array;
  /** Per node: ξ, η and z, over the size of the element. */
  readonly #local: Float64Array;
  /** Room for three vectors over the nodes. */
  readonly #rooms: Float64Array[];
  readonly #gram = new Float64Array(TERMS * TERMS);
  readonly #atCentre: Float64Array;
  readonly #innerWeights: Float64Array;
  /** For each motion: its readings, its tied stretch and its mean stretch. */
  readonly #read: Float64Array;
  readonly #tied: Float64Array;
  readonly #means: Float64Array;

  constructor(shape: Shape, rule: Rule, private readonly isFinite: boolean) {
    const { weights, points } = stretchTying(shape, rule, 0);
    const nodeCount = this.nodeCount = shape.nodeCount;
    const count = this.#motionCount = isFinite ? BEND_COLUMNS : 3;
    const size = this.#columnCount = isFinite ? pairCountOf(nodeCount) + count : 3 * nodeCount;
    this.#amplitudes = new Float64Array(9 * nodeCount);
    this.#motions = new Float64Array(count * size);
    this.#rooms = [0, 1, 2].map(() => new Float64Array(3 * nodeCount));
    this.#means = new Float64Array(3 * count);
    this.#local = new Float64Array(3 * nodeCount);
    this.terms = new Float64Array(TERMS * nodeCount);
    this.#atCentre = shape.values(shape.centre);
    this.#innerWeights = weights;
    this.#read = new Float64Array(3 * count * points.length);
    this.#tied = new Float64Array(3 * count * rule.length);
  }

  /** Returns false for an element that needs nothing, as a flat one does under small rotations. */
  moveTo(x: Float64Array, centre: Float64Array): boolean {
    const { nodeCount, isFinite } = this;
    const size = this.#columnCount;
    const [motion] = this.#rooms;
    const isRaised = this.#findLocal(x, centre);
    if (!isRaised && !isFinite) return false;
    this.#fit();
    this.#motions.fill(0);
    if (isFinite) this.#fillSecondOrder();
    const b = [0, 0, 0];
    for (let m = 0; m < 3; m++) {
      for (let a = 0; a < nodeCount; a++) {
        const weight = this.terms[m * nodeCount + a];
        b[m] += weight * this.#local[3 * a + 2];
        for (let i = 0; !isFinite && i < 3; i++) {
          this.#amplitudes[m * size + 3 * a + i] = weight * centre[FRAME.normal + i];
        }
      }
    }
    const square = b[0] * b[0] + b[1] * b[1] + b[2] * b[2];
    if (!isRaised || square < LEAST_TURN * LEAST_TURN) return isFinite;
    // The product of κ with this is the change of the Gaussian curvature.
    const cofactor = [b[1], b[0], -b[2]];
    for (let m = 0; m < 3; m++) {
      this.#fillMotion(motion, b, cofactor.map((part, k) => +(k === m) - part * cofactor[m] / square));
      for (let a = 0; a < motion.length; a += 3) {
        const first = motion[a];
        const second = motion[a + 1];
        const w = motion[a + 2];
        for (let i = 0; i < 3; i++) {
          motion[a + i] = first * centre[FRAME.first + i] + second * centre[FRAME.second + i] +
            w * centre[FRAME.normal + i];
        }
      }
      if (isFinite) addPairChanges(this.#motions, m * size, x, motion);
      else this.#motions.set(motion, m * size);
    }
    return true;
  }

  /** Frees the covariant rows that a tying has made of some readings. */
  freeTied(tied: Float64Array, readings: Float64Array): void {
    this.#fillStrains(this.#read, readings);
    applyTying(this.#tied, this.#innerWeights, this.#read, this.#motionCount);
    this.#takeOut(tied, this.#tied);
  }

  /** Frees the three rows of the mean stretch. */
  freeMeans(means: Float64Array): void {
    this.#fillStrains(this.#means, means);
    this.#takeOut(means, this.#means);
  }

  /** Fills what each row gives in each motion. */
  #fillStrains(strains: Float64Array, rows: Float64Array): void {
    const size = this.#columnCount;
    const count = this.#motionCount;
    for (let at = 0; at < strains.length; at++) {
      const row = (at / count | 0) * (size + 3);
      let sum = 0;
      for (let i = 0; i < size; i++) sum += rows[row + i] * this.#motions[at % count * size + i];
      strains[at] = sum;
    }
  }

  #takeOut(rows: Float64Array, strains: Float64Array): void {
    const size = this.#columnCount;
    const count = this.#motionCount;
    for (let at = 0; at < strains.length; at++) {
      const row = (at / count | 0) * (size + 3);
      if (this.isFinite) rows[row + size - count + at % count] -= strains[at];
      else for (let i = 0; i < size; i++) rows[row + i] -= strains[at] * this.#amplitudes[at % count * size + i];
    }
  }

  #findLocal(x: Float64Array, centre: Float64Array): boolean {
    const local = this.#local;
    const size = Math.sqrt(centre[FRAME.area]);
    for (let k = 0; k < 3; k++) {
      let origin = 0;
      for (let a = 0; a < this.nodeCount; a++) {
        local[3 * a + k] = dotAt(x, 3 * a, centre, FRAME.first + 3 * k) / size;
        origin += this.#atCentre[a] * local[3 * a + k];
      }
      for (let a = 0; a < this.nodeCount; a++) local[3 * a + k] -= origin;
    }
    return local.some((value, at) => at % 3 === 2 && Math.abs(value) > LEAST_TURN);
  }

  #fit(): void {
    const { nodeCount: n } = this;
    const terms = this.terms;
    for (let a = 0; a < n; a++) {
      const xi = this.#local[3 * a];
      const eta = this.#local[3 * a + 1];
      terms[a] = xi * xi / 2;
      terms[n + a] = eta * eta / 2;
      terms[2 * n + a] = xi * eta * Math.SQRT1_2;
      terms[3 * n + a] = 1;
      terms[4 * n + a] = xi;
      terms[5 * n + a] = eta;
    }
    for (let at = 0; at < TERMS * TERMS; at++) {
      let sum = 0;
      for (let a = 0; a < n; a++) sum += terms[(at / TERMS | 0) * n + a] * terms[at % TERMS * n + a];
      this.#gram[at] = sum;
    }
    solveDense(terms, this.#gram, TERMS, n);
  }

  /** Fills the pairs of nodes in the motion of each product of two amplitudes. */
  #fillSecondOrder(): void {
    const size = this.#columnCount;
    const motions = this.#motions;
    const [motion, other, surface] = this.#rooms;
    const rowOf = (m: number, k: number): number => (3 + pairAt(m, k)) * size;
    for (let m = 0; m < 3; m++) {
      this.#fillMotion(other, UNITS[m], UNITS[m]);
      for (let at = 0; at < surface.length; at++) surface[at] = at % 3 < 2 ? this.#local[at] : other[at];
      for (let k = 0; k <= m; k++) {
        this.#fillMotion(motion, UNITS[m], UNITS[k]);
        addPairChanges(motions, rowOf(m, k), surface, motion);
      }
    }
    // A change of the Gaussian curvature κ11 κ22 − κ12² does stretch. It keeps what it shows in a sphere.
    for (let i = 0; i < size; i++) {
      const inSphere = (motions[rowOf(0, 0) + i] + motions[rowOf(1, 1) + i]) / 2 + motions[rowOf(1, 0) + i];
      motions[rowOf(1, 0) + i] -= inSphere;
      motions[rowOf(2, 2) + i] += inSphere;
    }
  }

  /** Fills the translations along the axes of the centre. */
  #fillMotion(motion: Float64Array, b: number[], kappa: number[]): void {
    for (let a = 0; a < this.nodeCount; a++) {
      const xi = this.#local[3 * a];
      const eta = this.#local[3 * a + 1];
      const zByXi = b[0] * xi + Math.SQRT1_2 * b[2] * eta;
      const zByEta = b[1] * eta + Math.SQRT1_2 * b[2] * xi;
      const wByXi = kappa[0] * xi + Math.SQRT1_2 * kappa[2] * eta;
      const wByEta = kappa[1] * eta + Math.SQRT1_2 * kappa[2] * xi;
      const z = (xi * zByXi + eta * zByEta) / 2;
      const w = (xi * wByXi + eta * wByEta) / 2;
      motion[3 * a] = -(z * wByXi + w * zByXi) / 3;
      motion[3 * a + 1] = -(z * wByEta + w * zByEta) / 3;
      motion[3 * a + 2] = w;
    }
  }
}
