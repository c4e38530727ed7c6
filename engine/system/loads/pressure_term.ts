// A pressure on the deformed faces, with the stiffness that it gains by turning and stretching with them.
import type { Field } from "../../base/field.ts";
import { add, AXES, cross, scale, type Vec3, vec3At } from "../../base/vec3.ts";
import { fillJacobian, interpolate } from "../../elements/cell_values.ts";
import { familyOf, isAxisymmetric } from "../../elements/families.ts";
import { product, transposed } from "../../linalg/dense.ts";
import { senseOf } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import { faceOf, type MeshFacet } from "../../model/topology.ts";
import type { LocalMatrix, LocalResponse } from "../term.ts";
import { followerPoints } from "./follower_pressure.ts";
import type { FollowerTerm, Level } from "./kind.ts";

export class PressureTerm implements FollowerTerm {
  readonly #faces: MeshFacet[];
  /** For each face, the pressure at each of its points. */
  #pressures: number[][] = [];

  constructor(private readonly mesh: Mesh, faces: readonly number[], private readonly field: Field) {
    this.#faces = faces.map((face) => faceOf(mesh, face));
  }

  /** The field is read at the undeformed position of each point. */
  setLevels(levels: readonly Level[]): void {
    this.#pressures = this.#faces.map(({ shape, nodes }) => {
      const positions = this.mesh.positionsOf(nodes);
      return followerPoints(shape).map(({ N }) =>
        levels.reduce((sum, { time, factor }) => sum + factor * this.field(...interpolate(N, positions), time), 0)
      );
    });
  }

  couples(): number[][] {
    return this.#faces.map(({ nodes }) => nodes);
  }

  matrices(): LocalMatrix[] {
    return [];
  }

  *responses(values: Float64Array): Iterable<LocalResponse> {
    for (const face of this.#faces.keys()) {
      const { slots, matrix, force } = this.#wholeResponse(face, values);
      yield { slots, force, matrix: halfSum(matrix, force.length, 1) };
    }
  }

  *skewParts(values: Float64Array): Iterable<LocalMatrix> {
    for (const face of this.#faces.keys()) {
      const { slots, matrix, force } = this.#wholeResponse(face, values);
      yield { slots, matrix: halfSum(matrix, force.length, -1) };
    }
  }

  /** On the face of a plane element, fₐ = ∫ p Nₐ depth (yᵣ, −xᵣ). A ring's depth follows its radius, and a plate keeps its own. */
  #edgeResponse(face: number, values: Float64Array): LocalResponse {
    const { shape, nodes, element } = this.#faces[face];
    const section = this.mesh.sections[element];
    const n = 3 * nodes.length;
    const x = this.mesh.positionsOf(nodes).map((X, k) => X + values[3 * nodes[k / 3 | 0] + k % 3]);
    const force = new Float64Array(n);
    const matrix = new Float64Array(n * n);
    const J = new Float64Array(9);
    followerPoints(shape).forEach(({ weight, N, dN }, q) => {
      const position = interpolate(N, x);
      const depth = familyOf(section).crossSection(section, N, position);
      const growth = isAxisymmetric(section) ? 2 * Math.PI : 0;
      fillJacobian(J, x, dN);
      for (let a = 0; a < nodes.length; a++) {
        const push = senseOf(this.mesh, element) * weight * this.#pressures[face][q] * N[a];
        force[3 * a] += push * depth * J[3];
        force[3 * a + 1] -= push * depth * J[0];
        for (let b = 0; b < nodes.length; b++) {
          const at = 3 * (a * n + b);
          matrix[at] += push * growth * N[b] * J[3];
          matrix[at + 1] += push * depth * dN[3 * b];
          matrix[at + n] -= push * (depth * dN[3 * b] + growth * N[b] * J[0]);
        }
      }
    });
    return { slots: nodes, matrix, force };
  }

  /**
   * As an internal force the pressure is fₐ = ∫ p Nₐ xᵣ × xₛ, over the face's own coordinates r and s. Its derivative by
   * the position of node b is ∫ p Nₐ (N_b,s xᵣ − N_b,r xₛ) ×. Since f is quadratic in the positions, f = ½ K x.
   */
  #wholeResponse(face: number, values: Float64Array): LocalResponse {
    const { shape, nodes } = this.#faces[face];
    if (shape.dimension === 1) return this.#edgeResponse(face, values);
    const n = 3 * nodes.length;
    const rest = this.mesh.positionsOf(nodes);
    const x = rest.map((X, k) =>
      X - rest[k % 3] + (values[3 * nodes[(k / 3) | 0] + k % 3] - values[3 * nodes[0] + k % 3])
    );

    const matrix = new Float64Array(n * n);
    const J = new Float64Array(9);
    followerPoints(shape).forEach(({ weight, N, dN }, q) => {
      fillJacobian(J, x, dN);
      const alongR: Vec3 = [J[0], J[3], J[6]];
      const alongS: Vec3 = [J[1], J[4], J[7]];
      const push = weight * this.#pressures[face][q];
      for (let b = 0; b < nodes.length; b++) {
        const [byR, byS] = vec3At(dN, b);
        const lever = add(scale(alongR, push * byS), scale(alongS, -push * byR));
        for (let j = 0; j < 3; j++) {
          const column = cross(lever, AXES[j]);
          for (let row = 0; row < n; row++) matrix[row * n + 3 * b + j] += N[(row / 3) | 0] * column[row % 3];
        }
      }
    });
    return { slots: nodes, matrix, force: product(matrix, x, n).map((twice) => twice / 2) };
  }
}

/** ½ (A + sign · Aᵀ), for an n × n matrix. */
function halfSum(A: Float64Array, n: number, sign: 1 | -1): Float64Array {
  return transposed(A, n).map((mirrored, at) => (A[at] + sign * mirrored) / 2);
}
