import { memoized } from "../base/memo.ts";
import { cross, dot, type Vec3 } from "../base/vec3.ts";
import { fillJacobian, invert3 } from "../elements/cell_values.ts";
import { type ElementType, MAX_ELEMENT_NODES } from "../elements/types.ts";
import { cellOf, faceNormal } from "./integration.ts";
import { gather, type Mesh } from "./mesh.ts";

/** A Jacobian whose determinant is under this fraction of the product of its columns' lengths is flat. */
const FLAT = 1e-10;

const gradientsOf = memoized(({ shape, rule }: ElementType) => rule.map(({ point }) => shape.gradients(point)));

/**
 * The solids that are inside out or flat at an integration point, and the surfaces that fold over there. Corners are not judged: a brick of MacNeal and
 * Harder's patch is negative at one, and is sound.
 */
export function invertedElements(mesh: Mesh): number[] {
  const x = new Float64Array(3 * MAX_ELEMENT_NODES);
  const J = new Float64Array(9);
  const squaredLength = (column: number): number =>
    J[column] * J[column] + J[column + 3] * J[column + 3] + J[column + 6] * J[column + 6];
  const isSound = (dN: Float64Array): boolean => {
    fillJacobian(J, x, dN);
    const lengths = Math.sqrt(squaredLength(0) * squaredLength(1) * squaredLength(2));
    return invert3(J) > FLAT * lengths;
  };
  const isUnfolded = (dN: Float64Array, centre: Vec3): boolean => {
    fillJacobian(J, x, dN);
    const area = dot(cross([J[0], J[3], J[6]], [J[1], J[4], J[7]]), centre);
    return area > FLAT * Math.sqrt(squaredLength(0) * squaredLength(1));
  };
  const inverted: number[] = [];
  for (let element = 0; element < mesh.elementCount; element++) {
    const type = mesh.typeOf(element);
    if (type.family.hasAxis) continue;
    gather(x, mesh.coordinates, mesh.connectivity, element);
    const normal = type.family.fillsVolume ? undefined : faceNormal(mesh, cellOf(mesh, "elements", element));
    if (!gradientsOf(type).every((dN) => normal ? isUnfolded(dN, normal) : isSound(dN))) inverted.push(element);
  }
  return inverted;
}
