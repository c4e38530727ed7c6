// A coupling is a rigid arm r, whose end moves by ½ θ × (θ × r) more than its linear equations say. So each of its rows
// has the value ½ θᵀ Q θ in place of 0, and its force λ adds λ Q to the geometric stiffness.
import { addAt, dot, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import type { Constraint } from "../../../model/conditions.ts";
import { isCoupling } from "../../../model/constraint_kinds.ts";
import type { LocalMatrix } from "../../term.ts";
import type { Reduction } from "../reduction.ts";

interface Arm {
  readonly row: number;
  /** The block of the reference node's rotations. */
  readonly block: number;
  /** The row's matrix Q, which is symmetric and row-major. */
  readonly Q: number[];
}

function times(Q: number[], theta: Vec3): Vec3 {
  return [dot(vec3At(Q, 0), theta), dot(vec3At(Q, 1), theta), dot(vec3At(Q, 2), theta)];
}

export class CouplingTerms {
  readonly #arms: Arm[] = [];
  /** By block, the sum of λ Q. */
  readonly #stiffness = new Map<number, number[]>();

  constructor(readonly reduction: Reduction, imbalance: Float64Array) {
    const { dofs, dofs: { model: { mesh } }, rows } = reduction;
    rows.forEach(({ source, isJoint, unknowns, factors }, row) => {
      const coupling = source as Constraint;
      if (!isJoint || !isCoupling(coupling)) return;
      const Q = [0, 0, 0, 0, 0, 0, 0, 0, 0];
      unknowns.forEach((unknown, k) => {
        const [node, dof] = dofs.locate(unknown);
        if (dof >= 3) return;
        const arm = subtract(mesh.position(node), mesh.position(coupling.reference));
        for (let i = 0; i < 3; i++) {
          Q[3 * dof + i] += factors[k] * arm[i] / 2;
          Q[3 * i + dof] += factors[k] * arm[i] / 2;
          Q[4 * i] -= factors[k] * arm[dof];
        }
      });
      this.#arms.push({ row, block: dofs.blockOf(coupling.reference, "rotation"), Q });
    });
    const forces = this.#arms.length > 0 ? reduction.rowForces(imbalance) : [];
    for (const { row, block, Q } of this.#arms) {
      const sum = this.#stiffness.get(block);
      this.#stiffness.set(block, Q.map((entry, k) => forces[row] * entry + (sum?.[k] ?? 0)));
    }
  }

  /** K_G, block by block. */
  matrices(): LocalMatrix[] {
    return [...this.#stiffness].map(([block, Q]) => ({ slots: [block], matrix: Float64Array.from(Q) }));
  }

  /** y += K_G v */
  addProduct(y: Float64Array, v: Float64Array): void {
    for (const [block, Q] of this.#stiffness) addAt(y, block, times(Q, vec3At(v, block)));
  }

  /** The second-order motion that keeps the arms rigid, if there are any. */
  offsets(displacement: Float64Array): Float64Array | undefined {
    if (this.#arms.length === 0) return undefined;
    const values = new Float64Array(this.reduction.rows.length);
    for (const { row, block, Q } of this.#arms) {
      const theta = vec3At(displacement, block);
      values[row] = dot(theta, times(Q, theta)) / 2;
    }
    return this.reduction.particular(values);
  }
}
