import { InputError } from "../../../base/errors.ts";
import { add, addScaled, AXES, cross, dot, scale, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import { invert3 } from "../../../elements/cell_values.ts";
import { sampleFacet } from "../../../model/integration.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { faceOf } from "../../../model/topology.ts";
import { isInPlane } from "../plane_rows.ts";

/** Nodes lie on a line when their least moment of inertia is under about this fraction of the greatest. */
const COLLINEAR = 1e-10;

/** A node's share of the region: ∫N dA, and ∫N (x − origin) dA. */
interface RegionShare {
  weight: number;
  moment: Vec3;
}

/**
 * The rigid motion nearest, in the mean square, to the translations of some faces or, with no faces, of equally
 * weighted nodes. Row d gives freedom d of that motion at `point`, from ux, uy, uz per node. Transposed, the rows spread
 * a force and a moment as a uniform and a linear traction.
 */
export function fitRigidMotion(
  mesh: Mesh,
  nodes: readonly number[],
  faces: readonly number[],
  point: Vec3,
): Float64Array[] {
  const origin = mesh.position(nodes[0]);
  const offsets = nodes.map((node) => subtract(mesh.position(node), origin));
  const shares = faces.length > 0
    ? sharesOfFaces(mesh, nodes, faces, origin)
    : offsets.map((moment) => ({ weight: 1, moment }));
  const total = shares.reduce((sum, { weight }) => sum + weight, 0);
  const centre = scale(shares.reduce<Vec3>((sum, { moment }) => add(sum, moment), [0, 0, 0]), 1 / total);
  const moments = shares.map(({ weight, moment }) => addScaled(moment, centre, -weight));
  const inverse = inverseInertia(
    moments,
    offsets.map((offset) => subtract(offset, centre)),
    isInPlane(mesh, { nodes }),
  );
  const arm = subtract(subtract(point, origin), centre);

  const rows = Array.from({ length: 6 }, () => new Float64Array(3 * nodes.length));
  for (let at = 0; at < 3 * nodes.length; at++) {
    const k = (at / 3) | 0;
    const direction = AXES[at % 3];
    const spin = cross(moments[k], direction);
    const rotation = [0, 1, 2].map((i) => dot(vec3At(inverse, i), spin)) as Vec3;
    const translation = addScaled(cross(rotation, arm), direction, shares[k].weight / total);
    [...translation, ...rotation].forEach((value, dof) => rows[dof][at] = value);
  }
  return rows;
}

function sharesOfFaces(mesh: Mesh, nodes: readonly number[], faces: readonly number[], origin: Vec3): RegionShare[] {
  const shares = new Map(nodes.map((node): [number, RegionShare] => [node, { weight: 0, moment: [0, 0, 0] }]));
  for (const face of faces) {
    sampleFacet(mesh, faceOf(mesh, face), ({ position, weight, nodes, N }) =>
      N.forEach((value, a) => {
        const share = shares.get(nodes[a])!;
        share.weight += value * weight;
        share.moment = addScaled(share.moment, subtract(position, origin), value * weight);
      }));
  }
  return [...shares.values()];
}

/** The inverse of ∫(r·r I − r ⊗ r) dA. Nodes that stay in a plane turn only about z. */
function inverseInertia(moments: Vec3[], arms: Vec3[], isPlane: boolean): Float64Array {
  const J = new Float64Array(9);
  moments.forEach((moment, k) => {
    for (let i = 0; i < 3; i++) {
      J[4 * i] += dot(moment, arms[k]);
      for (let j = 0; j < 3; j++) J[3 * i + j] -= arms[k][i] * moment[j];
    }
  });
  if (isPlane && J[8] > 0) return Float64Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1 / J[8]);
  const greatest = (J[0] + J[4] + J[8]) / 2;
  if (invert3(J) > COLLINEAR * greatest * greatest * greatest) return J;
  throw new InputError(
    "The nodes picked lie on one line, so they cannot carry a moment about it. Pick a face, or nodes off that line.",
  );
}
