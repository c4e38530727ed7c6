import { InputError } from "../../../base/errors.ts";
import {
  add,
  addScaled,
  AXES,
  cross,
  dot,
  norm,
  normalize,
  scale,
  subtract,
  type Vec3,
  vec3At,
} from "../../../base/vec3.ts";
import { invert3 } from "../../../elements/cell_values.ts";
import { sampleFacet } from "../../../model/integration.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { selectNodes } from "../../../model/selection.ts";
import { edgeOf, elementsAt, faceOf, type MeshFacet } from "../../../model/topology.ts";
import { isInPlane } from "../plane_rows.ts";

/** Nodes lie on a line when their least moment of inertia is under about this fraction of the greatest. */
const COLLINEAR = 1e-10;

/** A node's share of the region: ∫N dA, and ∫N (x − origin) dA. */
interface RegionShare {
  weight: number;
  moment: Vec3;
}

/**
 * The rigid motion nearest, in the mean square, to the translations of some faces, of the edges of walls, or else of
 * equally weighted nodes. Row d gives freedom d of that motion at `point`, from the six freedoms of each node. Rotations
 * count only about a line that all the nodes lie on. Transposed, the rows spread a force and a moment as a uniform and a
 * linear traction.
 */
export function fitRigidMotion(
  mesh: Mesh,
  nodes: readonly number[],
  faces: readonly number[],
  point: Vec3,
): Float64Array[] {
  const origin = mesh.position(nodes[0]);
  const offsets = nodes.map((node) => subtract(mesh.position(node), origin));
  const facets = faces.length > 0 ? faces.map((face) => faceOf(mesh, face)) : wallEdgesThrough(mesh, nodes);
  const shares = facets.length > 0
    ? sharesOfFacets(mesh, nodes, facets, origin)
    : offsets.map((moment) => ({ weight: 1, moment }));
  const total = shares.reduce((sum, { weight }) => sum + weight, 0);
  const centre = scale(shares.reduce<Vec3>((sum, { moment }) => add(sum, moment), [0, 0, 0]), 1 / total);
  const moments = shares.map(({ weight, moment }) => addScaled(moment, centre, -weight));
  const arms = offsets.map((offset) => subtract(offset, centre));
  const { inverse, line } = inverseInertia(moments, arms, isInPlane(mesh, { nodes }));
  if (line && !(norm(line) > 0 && nodes.every((node) => isShellNode(mesh, node)))) {
    throw new InputError(
      "The nodes picked lie on one line, so they cannot carry a moment about it. Pick a face, or nodes off that line.",
    );
  }
  const arm = subtract(subtract(point, origin), centre);

  const rows = Array.from({ length: 6 }, () => new Float64Array(6 * nodes.length));
  for (let at = 0; at < 6 * nodes.length; at++) {
    const k = (at / 6) | 0;
    const direction = AXES[at % 3];
    const share = shares[k].weight / total;
    const isTranslation = at % 6 < 3;
    if (!isTranslation && !line) continue;
    const spin = cross(moments[k], direction);
    const rotation = isTranslation
      ? [0, 1, 2].map((i) => dot(vec3At(inverse, i), spin)) as Vec3
      : scale(line!, share * dot(line!, direction));
    const translation = addScaled(cross(rotation, arm), direction, isTranslation ? share : 0);
    [...translation, ...rotation].forEach((value, dof) => rows[dof][at] = value);
  }
  return rows;
}

function isShellNode(mesh: Mesh, node: number): boolean {
  return Array.from(elementsAt(mesh, node), (element) => mesh.typeOf(element).family).some((family) =>
    family.isWall && family.hasRotations
  );
}

/** The edges of walls that hold all the nodes between them; or none. */
function wallEdgesThrough(mesh: Mesh, nodes: readonly number[]): MeshFacet[] {
  const edges = selectNodes(mesh, nodes)("edges").map((key) => edgeOf(mesh, key)!)
    .filter((edge) =>
      edge.nodes.every((node) => elementsAt(mesh, node).some((element) => mesh.typeOf(element).family.isWall))
    );
  return new Set(edges.flatMap((edge) => edge.nodes)).size === nodes.length ? edges : [];
}

function sharesOfFacets(
  mesh: Mesh,
  nodes: readonly number[],
  facets: readonly MeshFacet[],
  origin: Vec3,
): RegionShare[] {
  const shares = new Map(nodes.map((node): [number, RegionShare] => [node, { weight: 0, moment: [0, 0, 0] }]));
  for (const facet of facets) {
    sampleFacet(mesh, facet, ({ position, weight, nodes, N }) =>
      N.forEach((value, a) => {
        const share = shares.get(nodes[a])!;
        share.weight += value * weight;
        share.moment = addScaled(share.moment, subtract(position, origin), value * weight);
      }));
  }
  return [...shares.values()];
}

/**
 * The inverse of ∫(r·r I − r ⊗ r) dA. Nodes that stay in a plane turn only about z. Nodes on a `line` have an inverse only
 * across it, and that line is zero if they lie at one point.
 */
function inverseInertia(moments: Vec3[], arms: Vec3[], isPlane: boolean): { inverse: Float64Array; line?: Vec3 } {
  const J = new Float64Array(9);
  moments.forEach((moment, k) => {
    for (let i = 0; i < 3; i++) {
      J[4 * i] += dot(moment, arms[k]);
      for (let j = 0; j < 3; j++) J[3 * i + j] -= arms[k][i] * moment[j];
    }
  });
  if (isPlane && J[8] > 0) return { inverse: Float64Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1 / J[8]) };
  const greatest = (J[0] + J[4] + J[8]) / 2;
  if (invert3(J) > COLLINEAR * greatest * greatest * greatest) return { inverse: J };
  const longest = arms.reduce((a, b) => dot(b, b) > dot(a, a) ? b : a);
  return {
    inverse: J.map((_, at) => at % 4 === 0 ? 1 / greatest : 0),
    line: greatest > 0 ? normalize(longest) : [0, 0, 0],
  };
}
