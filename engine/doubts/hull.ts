import { dot, norm, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import type { Mesh } from "../model/mesh.ts";
import { fillSideNormal } from "../model/side_normal.ts";
import { FACE_STRIDE } from "../model/topology.ts";

/** A solid or a plane element with flat sides through its corners. It serves quick tests, before or in place of exact ones. */
export class Hull {
  sideCount = 0;
  /** Per side, its outward unit normal n and then n·x on it. All four are zero for a collapsed side. */
  readonly planes = new Float64Array(4 * FACE_STRIDE);

  constructor(readonly mesh: Mesh) {}

  moveTo(element: number): void {
    const { faces } = this.mesh.typeOf(element).shape;
    this.sideCount = faces.length;
    for (let side = 0; side < faces.length; side++) fillPlane(this.planes, 4 * side, this.mesh, element, side);
  }

  /** How far a point lies outside a side. The point is at `points[at]`. */
  beyond(side: number, points: ArrayLike<number>, at = 0): number {
    const { planes } = this;
    const p = 4 * side;
    return planes[p] * points[at] + planes[p + 1] * points[at + 1] + planes[p + 2] * points[at + 2] - planes[p + 3];
  }

  /** The range of t for which from + t (to − from) is inside, and the side by which that line leaves. */
  crossing(from: ArrayLike<number>, to: ArrayLike<number>): { enter: number; leave: number; exit: number } {
    const range = { enter: -Infinity, leave: Infinity, exit: -1 };
    for (let side = 0; side < this.sideCount; side++) {
      const first = this.beyond(side, from);
      const rise = this.beyond(side, to) - first;
      if (rise < 0) range.enter = Math.max(range.enter, -first / rise);
      else if (rise === 0 && first > 0) range.enter = Infinity;
      else if (rise > 0 && -first / rise < range.leave) {
        range.leave = -first / rise;
        range.exit = side;
      }
    }
    return range;
  }
}

/** Writes the plane of a side at `planes[at]`, as in `Hull`. */
export function fillPlane(planes: Float64Array, at: number, mesh: Mesh, element: number, side: number): void {
  const { coordinates: x, connectivity: { start, items } } = mesh;
  const { nodes, shape: { cornerCount } } = mesh.typeOf(element).shape.faces[side];
  const a = 3 * items[start[element] + nodes[0]];
  const b = 3 * items[start[element] + nodes[1]];
  const corner = (k: number): number => 3 * items[start[element] + nodes[k % cornerCount]];
  const size =
    (cornerCount === 2
      ? fillEdgeNormal(planes, at, mesh, element, a, b)
      : fillSideNormal(planes, at, x, a, b, corner(2), corner(3))) || Infinity;
  for (let i = 0; i < 3; i++) planes[at + i] /= size;
  planes[at + 3] = 0;
  for (let i = 0; i < 3; i++) planes[at + 3] += planes[at + i] * (x[a + i] + x[b + i]) / 2;
}

/** Writes the outward normal of an edge of a plane element, and gives its length. */
function fillEdgeNormal(out: Float64Array, at: number, mesh: Mesh, element: number, a: number, b: number): number {
  const x = mesh.coordinates;
  const centre = mesh.centreOf(mesh.nodesOf(element));
  const normal: Vec3 = [x[b + 1] - x[a + 1], x[a] - x[b], 0];
  out.set(scale(normal, dot(normal, subtract(centre, vec3At(x, a / 3))) > 0 ? -1 : 1), at);
  return norm(normal);
}
