// Products of the stiffness or the mass with a vector, taken element by element, with no assembled matrix.
import type { MatrixKind } from "../elements/formulation.ts";
import { elementsTouching } from "../model/selection.ts";
import { type Dofs, unknownsOf } from "./dofs.ts";
import { elementArrays, ElementCursor } from "./element_cursor.ts";
import { pointMassTerm } from "./point_masses.ts";
import { addTension, springStrains, tensionOf } from "./springs.ts";
import type { LocalMatrix } from "./term.ts";

/** Adds K u to `force`, from the springs and the elements at the given nodes alone. The sum is complete at those nodes. */
export function addInternalForces(force: Float64Array, dofs: Dofs, u: Float64Array, nodes: Iterable<number>): void {
  for (const local of elementMatrices(dofs, "stiffness", elementsTouching(dofs.model.mesh, nodes))) {
    addProduct(force, dofs, local, u);
  }
  for (const strain of springStrains(dofs)) addTension(force, strain, strain.axis, tensionOf(strain, u).tension);
}

/** Adds M a to a force for each acceleration a, from the point masses and from the given elements. */
export function addInertiaForces(
  forces: Float64Array[],
  dofs: Dofs,
  accelerations: Float64Array[],
  elements: readonly number[],
): void {
  for (const masses of [elementMatrices(dofs, "mass", elements), pointMassTerm(dofs).matrices("mass")]) {
    for (const local of masses) accelerations.forEach((a, k) => addProduct(forces[k], dofs, local, a));
  }
}

/** y += A x, for a local matrix A and global vectors. */
export function addProduct(y: Float64Array, { width }: Dofs, { slots, matrix }: LocalMatrix, x: Float64Array): void {
  const unknowns = unknownsOf(slots, width);
  const n = unknowns.length;
  for (let i = 0; i < n; i++) {
    let sum = 0;
    for (let j = 0; j < n; j++) sum += matrix[i * n + j] * x[unknowns[j]];
    y[unknowns[i]] += sum;
  }
}

/** The matrices of those of the elements that take part. Each is valid until the next is asked for. */
function* elementMatrices(dofs: Dofs, kind: MatrixKind, elements: Iterable<number>): Iterable<LocalMatrix> {
  const cursor = new ElementCursor(elementArrays(dofs));
  let matrix = new Float64Array(0);
  for (const element of elements) {
    const slots = dofs.slotsOf(element);
    if (slots.length === 0) continue;
    const formulation = cursor.moveTo(element);
    const length = formulation.size * formulation.size;
    if (matrix.length < length) matrix = new Float64Array(length);
    formulation.fillMatrix(matrix, kind);
    yield { slots, matrix };
  }
}
