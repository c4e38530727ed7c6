// A quad8 lacks the term r² s², so a tapered one cannot follow a curved wall. Its centre misses the wall by ½ dᵀ b d, for
// the curvature b and the taper d = ∂²x/∂r∂s. A stretch then bends that wave straight, with a stress that the wall lacks.
import { square } from "../base/math.ts";
import { formatNumber } from "../base/text.ts";
import { addScaled, cross, dot, norm, type Vec3 } from "../base/vec3.ts";
import type { Mesh } from "../model/mesh.ts";
import { wallElements } from "../model/topology.ts";
import { thicknessOf } from "./locking.ts";
import { isShell } from "./surface_edges.ts";

/** A miss of this share of the thickness adds about 3% to the stress of a tube under pressure. */
const LIMIT = 0.03;

/** The factors of the nodes in ∂x/∂r, ∂x/∂s, ∂²x/∂r∂s, ∂²x/∂r² and ∂²x/∂s², at the centre. */
const DERIVATIVES = [
  [0, 0, 0, 0, 0, 0.5, 0, -0.5],
  [0, 0, 0, 0, -0.5, 0, 0.5, 0],
  [0.25, -0.25, 0.25, -0.25, 0, 0, 0, 0],
  [0.5, 0.5, 0.5, 0.5, -1, 0, -1, 0],
  [0.5, 0.5, 0.5, 0.5, 0, -1, 0, -1],
];

function missOf(mesh: Mesh, element: number): number {
  const places = Array.from(mesh.nodesOf(element), (node) => mesh.position(node));
  const [byR, byS, taper, byRR, bySS] = DERIVATIVES.map((factors) =>
    places.reduce<Vec3>((sum, place, a) => addScaled(sum, place, factors[a]), [0, 0, 0])
  );
  const normal = cross(byR, byS);
  const alongR = dot(cross(taper, byS), normal) / dot(normal, normal);
  const alongS = dot(cross(byR, taper), normal) / dot(normal, normal);
  const bend = square(alongR) * dot(byRR, normal) + 2 * alongR * alongS * dot(taper, normal) +
    square(alongS) * dot(bySS, normal);
  return Math.abs(bend) / (2 * norm(normal));
}

export function wavinessWarnings(mesh: Mesh): string[] {
  const worst = { element: -1, share: LIMIT };
  for (const element of mesh.derived(wallElements)) {
    if (mesh.typeOf(element).shape.nodeCount !== 8 || !isShell(mesh, element)) continue;
    const share = missOf(mesh, element) / thicknessOf(mesh, element);
    if (share > worst.share) Object.assign(worst, { element, share });
  }
  if (worst.element < 0) return [];
  return [
    `The tapered ${mesh.describeElement(worst.element)} misses the curved wall by ${
      formatNumber(worst.share, 2)
    } of its thickness. ` +
    `Where the wall is stretched, that adds a false bending stress. Use tri6 or quad9, or a finer or more regular mesh.`,
  ];
}
