// The beams' geometric stiffness, from the second-order strains of a rod whose sections turn by the rotation vector θ:
// vᵀ K_G v = ∫ N (sy² + sz²) − θx (Vy θy + Vz θz) − M · (θ × θ′), where s is the slope of the axis.
import { square } from "../../base/math.ts";
import { dot } from "../../linalg/vectors.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { WorkListener } from "./answer.ts";
import { BeamShapes, PER_AXIS, SHAPE_SIZE } from "./beam_shapes.ts";
import type { SurveyedBeam } from "./beam_states.ts";

const MATRIX_SIZE = SHAPE_SIZE * SHAPE_SIZE;

interface Member {
  readonly state: SurveyedBeam;
  readonly shapes: BeamShapes;
  readonly blocks: ArrayLike<number>;
  /** Where its inner unknowns start in a vector. */
  readonly inner: number;
}

export class BeamTerms {
  /** The length of a vector: the model's unknowns, then the beams' inner ones. */
  readonly size: number;
  readonly #members: Member[];
  /** An open section resists twisting by warping, which `beam2` lacks. Its moments would buckle it far too early. */
  readonly #countsMoments: boolean;
  /** Per member, K_G over its shapes. Single precision is ample, and halves the memory. */
  readonly #matrices: Float32Array;

  constructor(readonly dofs: Dofs, states: readonly SurveyedBeam[]) {
    let size = dofs.size;
    this.#members = states.map((state) => {
      const shapes = new BeamShapes(state.beam);
      size += shapes.innerCount;
      return { state, shapes, blocks: dofs.blocksOf(state.element), inner: size - shapes.innerCount };
    });
    this.size = size;
    this.#countsMoments = states.every(({ beam }) => !["I", "general"].includes(beam.section.profile.shape));
    this.#matrices = new Float32Array(MATRIX_SIZE * states.length);
    const matrix = new Float64Array(MATRIX_SIZE);
    const [slope, rotation, rate] = Array.from({ length: 3 }, () => new Float64Array(SHAPE_SIZE));
    this.#members.forEach(({ state: { beam, points, forces }, shapes }, place) => {
      matrix.fill(0);
      points.forEach(([s, weight], q) => {
        const half = weight / 2;
        shapes.fillAt({ slope, rotation, rate }, 2 * s / beam.length - 1);
        for (let i = 1; i < 3; i++) addPair(matrix, half * forces[q][0], slope, i, slope, i);
        for (let i = 0; i < 3 && this.#countsMoments; i++) {
          const j = (i + 1) % 3;
          const k = (i + 2) % 3;
          if (i > 0) addPair(matrix, -half * forces[q][i], rotation, 0, rotation, i);
          addPair(matrix, -half * forces[q][3 + i], rotation, j, rate, k);
          addPair(matrix, half * forces[q][3 + i], rotation, k, rate, j);
        }
      });
      this.#matrices.set(matrix, MATRIX_SIZE * place);
    });
  }

  /** y += K_G v */
  addProduct(y: Float64Array, v: Float64Array, listener?: WorkListener): void {
    const matrices = this.#matrices;
    const shape = new Float64Array(SHAPE_SIZE);
    const forces = new Float64Array(SHAPE_SIZE);
    let at = 0;
    for (const { state, shapes, blocks, inner } of this.#members) {
      shapes.gather(shape, v, blocks, inner);
      for (let row = 0; row < SHAPE_SIZE; row++) {
        let sum = 0;
        for (let column = 0; column < SHAPE_SIZE; column++) sum += matrices[at++] * shape[column];
        forces[row] = sum;
      }
      listener?.(state.element, dot(forces, shape));
      shapes.scatter(y, forces, blocks, inner);
    }
  }

  /** Adds to each node's entry the compression of its beams times their length, and gives that of each inner unknown. */
  addCompression(nodal: Float64Array, inner: Float64Array): void {
    for (const { state: { beam, forces }, shapes, blocks, inner: first } of this.#members) {
      const { material, properties: { Iy, Iz, J } } = beam.section;
      const bending = material.elastic.E * Math.min(Iy, Iz);
      // A moment M weakens a beam as a compression M² / GJ does.
      const compression = forces.reduce((most, [N, , , T, My, Mz]) => {
        const ofMoments = this.#countsMoments ? (square(T) + square(My) + square(Mz)) / (material.lame.mu * J) : 0;
        return Math.max(most, ofMoments - N);
      }, 0);
      nodal[blocks[0]] += compression * beam.length / 2;
      nodal[blocks[2]] += compression * beam.length / 2;
      const share = compression * square(square(beam.length)) / (100 * bending);
      inner.fill(share, first - this.dofs.size, first - this.dofs.size + shapes.innerCount);
    }
  }
}

/** Adds factor · (a bᵀ + b aᵀ), for the part of `a` about axis i and the part of `b` about axis j. */
function addPair(matrix: Float64Array, factor: number, a: Float64Array, i: number, b: Float64Array, j: number): void {
  for (let row = PER_AXIS * i; row < PER_AXIS * (i + 1); row++) {
    for (let column = PER_AXIS * j; column < PER_AXIS * (j + 1); column++) {
      const term = factor * a[row] * b[column];
      matrix[SHAPE_SIZE * row + column] += term;
      matrix[SHAPE_SIZE * column + row] += term;
    }
  }
}
