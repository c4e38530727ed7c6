// Membrane locking. A thin curved wall bends without stretching, and an irregular mesh of it cannot. A regular mesh can,
// however it is tapered, graded or warped, and a quadratic mesh nearly can. The powers and limits here are fitted to arches,
// cones, a roof, a hemisphere and a twisted strip: at a risk of 1 they are about 5% too stiff.
import { square } from "../base/math.ts";
import { addAt, addScaled, cross, dot, norm, normalize, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { asWall } from "../elements/families.ts";
import { dotAt } from "../elements/shells/tangent_frames.ts";
import type { Mesh } from "../model/mesh.ts";
import { fillSideNormal } from "../model/side_normal.ts";
import { wallElements } from "../model/topology.ts";
import { EDGE_STRIDE, elementOfEdge, isShell, nodesOfEdge, surfaceEdges } from "./surface_edges.ts";

const QUAD_LIMIT = 1.7e-3;
const TRI_LIMIT = 4e-4;
/** A triangle lies in a flat part if one corner has under this share of the unevenness of another. */
const FLAT = 1e-3;

export interface BendingShare {
  readonly element: number;
  /** Its share of the model's energy, which lies in its bending. */
  readonly share: number;
}

/** Per element, its risk of locking if it held all the energy in bending. Take it through `mesh.derived`. */
function risks(mesh: Mesh): Float64Array {
  const shells = mesh.derived(wallElements).filter((element) => isShell(mesh, element));
  const risk = new Float64Array(mesh.elementCount);
  fillQuadRisks(risk, mesh, shells.filter((element) => mesh.typeOf(element).shape.nodeCount === 4));
  fillTriangleRisks(risk, mesh, shells.filter((element) => mesh.typeOf(element).shape.nodeCount === 3));
  return risk;
}

export function thicknessOf(mesh: Mesh, element: number): number {
  const { layup, thicknesses } = asWall(mesh.sections[element])!;
  return thicknesses ? thicknesses.reduce((sum, thickness) => sum + thickness) / thicknesses.length : layup.thickness;
}

/** The square of how far a quadrilateral's warp differs from its neighbours', in thicknesses, times its taper. */
function fillQuadRisks(risk: Float64Array, mesh: Mesh, quads: number[]): void {
  const { coordinates: x, connectivity: { start, items } } = mesh;
  const { twins } = mesh.derived(surfaceEdges);
  const warps = new Float64Array(mesh.elementCount).fill(NaN);
  // It holds twice the area as a vector, and then ∂²x/∂r∂s.
  const work = new Float64Array(6);
  for (const element of quads) {
    const a = 3 * items[start[element]];
    const b = 3 * items[start[element] + 1];
    const c = 3 * items[start[element] + 2];
    const d = 3 * items[start[element] + 3];
    const size = fillSideNormal(work, 0, x, a, b, c, d);
    for (let i = 0; i < 3; i++) work[3 + i] = (x[a + i] - x[b + i] + (x[c + i] - x[d + i])) / 4;
    warps[element] = Math.abs(dotAt(work, 0, work, 3)) / size;
    risk[element] = Math.sqrt(2 * dotAt(work, 3, work, 3) / size);
  }
  for (const element of quads) {
    let sum = 0;
    let count = 0;
    for (let edge = EDGE_STRIDE * element; edge < EDGE_STRIDE * (element + 1); edge++) {
      if (twins[edge] < 0 || Number.isNaN(warps[elementOfEdge(twins[edge])])) continue;
      sum += warps[elementOfEdge(twins[edge])];
      count++;
    }
    risk[element] *= square((warps[element] - sum / count) / thicknessOf(mesh, element)) / QUAD_LIMIT || 0;
  }
}

/**
 * The edges from a node of a regular mesh come in opposite pairs. Per node that triangles surround, this gives how far their
 * sum is from zero, as a share of their length; and the same with each edge weighed by the height of its far end, as a length.
 */
function starsOf(mesh: Mesh, triangles: number[]): { skews: Float64Array; lifts: Float64Array } {
  const { twins } = mesh.derived(surfaceEdges);
  const normals = new Float64Array(3 * mesh.nodeCount);
  const sums = new Float64Array(3 * mesh.nodeCount);
  const weighed = new Float64Array(3 * mesh.nodeCount);
  const lengths = new Float64Array(mesh.nodeCount);
  const visit = (see: (node: number, edge: number, along: Vec3, back: Vec3) => void): void => {
    for (const element of triangles) {
      const nodes = mesh.nodesOf(element);
      for (let k = 0; k < 3; k++) {
        const from = mesh.position(nodes[k]);
        see(
          nodes[k],
          EDGE_STRIDE * element + k,
          subtract(mesh.position(nodes[(k + 1) % 3]), from),
          subtract(mesh.position(nodes[(k + 2) % 3]), from),
        );
      }
    }
  };
  visit((node, edge, along, back) => {
    const normal = cross(along, back);
    addAt(normals, node, normal, dot(normal, vec3At(normals, node)) < 0 ? -1 : 1);
    const isInner = twins[edge] >= 0 && mesh.typeOf(elementOfEdge(twins[edge])).shape.nodeCount === 3;
    if (!isInner) { for (const end of nodesOfEdge(mesh, edge)) lengths[end] = NaN; }
  });
  visit((node, _, along, back) => {
    const normal = normalize(vec3At(normals, node));
    for (const spoke of [along, back]) {
      const height = dot(spoke, normal);
      const flat = addScaled(spoke, normal, -height);
      addAt(sums, node, flat);
      addAt(weighed, node, flat, height);
      lengths[node] += norm(spoke);
    }
  });
  return {
    skews: lengths.map((length, node) => norm(vec3At(sums, node)) / length),
    lifts: lengths.map((length, node) => norm(vec3At(weighed, node)) / length),
  };
}

/** The lift at a triangle's corners, in thicknesses, times the cube of their skew. */
function fillTriangleRisks(risk: Float64Array, mesh: Mesh, triangles: number[]): void {
  if (triangles.length === 0) return;
  const { skews, lifts } = starsOf(mesh, triangles);
  for (const element of triangles) {
    let least = Infinity;
    let lift = 0;
    let skew = 0;
    for (const node of mesh.nodesOf(element)) {
      if (Number.isNaN(lifts[node])) continue;
      least = Math.min(least, lifts[node]);
      lift += square(lifts[node]) / 3;
      skew += square(skews[node]) / 3;
    }
    if (least > FLAT * Math.sqrt(lift)) {
      risk[element] = skew * Math.sqrt(lift * skew) / thicknessOf(mesh, element) / TRI_LIMIT;
    }
  }
}

/** `where` names the step. */
export function lockingWarnings(mesh: Mesh, bendings: readonly BendingShare[], where: string): string[] {
  if (bendings.length === 0) return [];
  const risk = mesh.derived(risks);
  const worst = { element: 0, part: 0 };
  let sum = 0;
  for (const { element, share } of bendings) {
    sum += share * risk[element];
    if (share * risk[element] > worst.part) Object.assign(worst, { element, part: share * risk[element] });
  }
  if (!(sum > 1)) return [];
  return [
    `The shells may be over 5% too stiff in ${where}: a thin curved wall locks in bending where its mesh is irregular, ` +
    `most of all at ${
      mesh.describeElement(worst.element)
    }. Use tri6 or quad9, or a regular mesh such as that of mesh.patch.`,
  ];
}
