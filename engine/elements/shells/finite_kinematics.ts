import type { StrainMatrix } from "../strain_matrix.ts";
import { FiniteStretch } from "./finite_stretch.ts";
import { FiniteTurns } from "./finite_turns.ts";
import type { WallKinematics } from "./kinematics.ts";
import { dotAt, fillCross, FRAME, TangentFrames } from "./tangent_frames.ts";

/** The strains of a wall under any motion, in its undeformed axes. Their derivative at rest is the linear element's B. */
export class FiniteKinematics {
  /** The present positions. They are measured from the first node, whose translation would only cost digits. */
  readonly positions: Float64Array;
  /** The present frames. */
  readonly centre: TangentFrames;
  readonly #points: TangentFrames;
  readonly #rest: Float64Array;
  readonly #moved: Float64Array;
  readonly #stretch: FiniteStretch;
  readonly #turns?: FiniteTurns;
  readonly #normal = new Float64Array(3);

  /** It fills the `strains` and B of `matrix`, which has no inner unknowns. */
  constructor(linear: WallKinematics, private readonly matrix: StrainMatrix) {
    const { shape } = linear;
    this.positions = new Float64Array(3 * shape.nodeCount);
    this.centre = new TangentFrames(shape, [shape.centre]);
    this.#points = new TangentFrames(shape, linear.points.points);
    this.#rest = new Float64Array(3 * shape.nodeCount);
    this.#moved = new Float64Array(3 * shape.nodeCount);
    this.#stretch = new FiniteStretch(linear, matrix);
    this.#turns = linear.bends ? new FiniteTurns(linear, matrix) : undefined;
  }

  /** The linear strains must have been filled. */
  moveTo(coordinates: Float64Array): void {
    for (let k = 0; k < this.#rest.length; k++) this.#rest[k] = coordinates[k] - coordinates[k % 3];
    this.#stretch.moveTo(this.#rest);
    this.#turns?.moveTo();
  }

  /** Takes on a state, or the one before the change `undone` led to it. It returns false if the element is folded over. */
  deform(values: Float64Array, undone?: Float64Array): boolean {
    const { B, strains, layout: { stride } } = this.matrix;
    for (let k = 0; k < this.#rest.length; k++) {
      const at = (k / 3 | 0) * stride + k % 3;
      this.#moved[k] = values[at] - values[k % 3] - (undone ? undone[at] - undone[k % 3] : 0);
      this.positions[k] = this.#rest[k] + this.#moved[k];
    }
    B.fill(0);
    strains.fill(0);
    this.#stretch.deform(this.positions, this.#moved);
    this.#turns?.deform(this.positions, this.#moved, values, undone);
    return this.#isSound();
  }

  /** Adds the second derivatives of the present strains, each times its stress. */
  addGeometric(out: Float64Array, stresses: Float64Array): void {
    this.#stretch.addGeometric(out, stresses);
    this.#turns?.addGeometric(out, stresses, this.positions);
  }

  /** Every normal and every director must lie within a right angle of the normal at the centre. */
  #isSound(): boolean {
    const [centre] = this.centre.frames;
    this.centre.moveTo(this.positions);
    this.#points.moveTo(this.positions, centre);
    for (const frame of this.#points.frames) {
      fillCross(this.#normal, 0, frame, FRAME.alongR, frame, FRAME.alongS);
      if (!(dotAt(this.#normal, 0, centre, FRAME.normal) > 0)) return false;
    }
    for (let a = 0; this.#turns && a < this.positions.length; a += 3) {
      if (!(dotAt(this.#turns.directors, a, centre, FRAME.normal) > 0)) return false;
    }
    return true;
  }
}
