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
import { asWall } from "../../../elements/families.ts";
import { symmetricEigen } from "../../../linalg/eigen/symmetric_eigen.ts";
import { sampleFacet } from "../../../model/integration.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { selectNodes } from "../../../model/selection.ts";
import { edgeOf, elementsAt, faceOf, type MeshFacet } from "../../../model/topology.ts";
import { rotaryInertiaAt, samplesOf } from "../../loads/resultants.ts";
import { isInPlane } from "../plane_rows.ts";

/** Nodes lie on a line when their least moment of inertia is under about this fraction of the greatest. */
const COLLINEAR = 1e-10;
/** The share of the least moment of inertia under which that of a shell's thickness is left out. */
const NEGLIGIBLE = 0.01;

/** A node's share of the region: ∫N dA, and ∫N (x − origin) dA. */
interface RegionShare {
  weight: number;
  moment: Vec3;
}

/**
 * The rigid motion nearest, in the mean square, to the translations of some faces, of the edges of walls, or else of
 * equally weighted nodes. Row d gives freedom d of that motion at `point`, or else at their centre, from the six freedoms
 * of each node. Only the rotations of shells count, where the nodes lie on or near a line. Transposed, the rows spread a force and a
 * moment as a uniform and a linear traction.
 */
export function fitRigidMotion(
  mesh: Mesh,
  nodes: readonly number[],
  faces: readonly number[],
  point?: Vec3,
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
  const J = inertiaOf(moments, arms);
  const isShell = nodes.every((node) => isShellNode(mesh, node));
  const rotary = isShell ? addThickness(J, mesh, nodes, facets) : undefined;
  const { inverse, line } = inverseInertia(J, arms, isInPlane(mesh, { nodes }));
  if (line && !(norm(line) > 0 && isShell)) {
    throw new InputError(
      "The nodes picked lie on one line, so they cannot carry a moment about it. Pick a face, or nodes off that line.",
    );
  }
  const arm: Vec3 = point ? subtract(subtract(point, origin), centre) : [0, 0, 0];

  const rows = Array.from({ length: 6 }, () => new Float64Array(6 * nodes.length));
  for (let at = 0; at < 6 * nodes.length; at++) {
    const k = (at / 6) | 0;
    const direction = AXES[at % 3];
    const share = shares[k].weight / total;
    const isTranslation = at % 6 < 3;
    if (!isTranslation && !line && !rotary) continue;
    const spin = isTranslation || !rotary ? cross(moments[k], direction) : vec3At(rotary[k], at % 3);
    const rotation = line && !isTranslation
      ? scale(line, share * dot(line, direction))
      : [0, 1, 2].map((i) => dot(vec3At(inverse, i), spin)) as Vec3;
    const translation = addScaled(cross(rotation, arm), direction, isTranslation ? share : 0);
    [...translation, ...rotation].forEach((value, dof) => rows[dof][at] = value);
  }
  return rows;
}

export function isShellNode(mesh: Mesh, node: number): boolean {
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

/** ∫(r·r I − r ⊗ r) dA */
function inertiaOf(moments: Vec3[], arms: Vec3[]): Float64Array {
  const J = new Float64Array(9);
  moments.forEach((moment, k) => {
    for (let i = 0; i < 3; i++) {
      J[4 * i] += dot(moment, arms[k]);
      for (let j = 0; j < 3; j++) J[3 * i + j] -= arms[k][i] * moment[j];
    }
  });
  return J;
}

/**
 * Adds the rotary inertia of the shells' thickness to J, and gives each node's part of it. Without that, a shallow arc
 * would carry a moment by huge forces over its rise. It adds nothing where it would be negligible.
 */
function addThickness(
  J: Float64Array,
  mesh: Mesh,
  nodes: readonly number[],
  facets: readonly MeshFacet[],
): Float64Array[] | undefined {
  const parts = new Map(nodes.map((node) => [node, new Float64Array(9)]));
  const sum = new Float64Array(9);
  for (const facet of facets) {
    if (!asWall(mesh.sections[facet.element])) return undefined;
    for (const { position, weight, nodes, N } of samplesOf({ mesh }, [facet])) {
      const inertia = AXES.flatMap(rotaryInertiaAt(mesh, facet.element, position));
      inertia.forEach((entry, at) => {
        sum[at] += entry * weight;
        N.forEach((value, a) => parts.get(nodes[a])![at] += entry * weight * value);
      });
    }
  }
  if (!(sum[0] + sum[4] + sum[8] > NEGLIGIBLE * Math.max(0, symmetricEigen([...J], 3).values[0]))) return undefined;
  sum.forEach((entry, at) => J[at] += entry);
  return [...parts.values()];
}

/**
 * Inverts J in place. Nodes that stay in a plane turn only about z. Nodes on a `line` have an inverse only across it, and
 * that line is zero if they lie at one point.
 */
function inverseInertia(J: Float64Array, arms: Vec3[], isPlane: boolean): { inverse: Float64Array; line?: Vec3 } {
  if (isPlane && J[8] > 0) return { inverse: Float64Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1 / J[8]) };
  const greatest = (J[0] + J[4] + J[8]) / 2;
  if (invert3(J) > COLLINEAR * greatest * greatest * greatest) return { inverse: J };
  const longest = arms.reduce((a, b) => dot(b, b) > dot(a, a) ? b : a);
  return {
    inverse: J.map((_, at) => at % 4 === 0 ? 1 / greatest : 0),
    line: greatest > 0 ? normalize(longest) : [0, 0, 0],
  };
}
