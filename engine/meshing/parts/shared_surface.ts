// The triangles of a lump of bonded parts. Recovering one part's boundary may flip or split the triangles that it shares
// with another. Those changes are made here, for both, until every part accepts the triangles as they are.
import { listUnder } from "../../base/list_map.ts";
import { seededRandom } from "../../base/math.ts";
import { add, scale, type Vec3 } from "../../base/vec3.ts";
import type { PartRegion } from "../../geometry/parts/lumps.ts";
import type { Shell } from "../surface/shell.ts";
import { pairKey } from "../surface/triangulation.ts";
import { liftScale } from "../tet/in_sphere.ts";
import type { Triangle } from "../tet/intersection.ts";
import type { Recovered } from "../tet/recovery.ts";
import { edgesOf, Skin } from "../tet/skin.ts";
import type { ClosedSurface, SurfaceProjection } from "../tet/types.ts";

/** One region's closed surface, and the number that each of its points has in the whole. */
export interface RegionSurface extends ClosedSurface {
  wholeOf: number[];
}

export class SharedSurface {
  /** The points that had to stay off the true surface. */
  readonly offSurface = new Set<number>();
  readonly #points: number[];
  /** Both sides of a face lift its points alike, and so choose the same diagonals where those tie. */
  readonly #lifts: number[];
  readonly #faces: Triangle[][];

  constructor(private shell: Shell, surface: ClosedSurface, private shared: Set<number>) {
    const { points, triangles, tags } = surface;
    this.#points = Array.from(points);
    this.#faces = shell.brep.faces.map(() => []);
    tags.forEach((tag, t) => this.#faces[tag].push([triangles[3 * t], triangles[3 * t + 1], triangles[3 * t + 2]]));
    const skin = new Skin(surface);
    const reach = points.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
    const random = seededRandom(2);
    this.#lifts = skin.points().map((point) => random() * liftScale(skin.shortestEdgeAt(points, point), reach));
  }

  get pointCount(): number {
    return this.#lifts.length;
  }

  of({ sides }: PartRegion): RegionSurface {
    const corners = sides.flatMap(({ face, isTurned }) =>
      this.#faces[face].flatMap(([a, b, c]) => isTurned ? [a, c, b] : [a, b, c])
    );
    const wholeOf = [...new Set(corners)].sort((a, b) => a - b);
    const localOf = new Map(wholeOf.map((point, local) => [point, local]));
    return {
      points: Float64Array.from(wholeOf.flatMap((point) => this.#position(point))),
      triangles: Int32Array.from(corners, (point) => localOf.get(point)!),
      tags: Int32Array.from(sides.flatMap(({ face }) => this.#faces[face].map(() => face))),
      lifts: Float64Array.from(wholeOf, (point) => this.#lifts[point]),
      wholeOf,
    };
  }

  /**
   * Takes over what recovery made of a region's shared faces, and returns the faces that this changed. New points go
   * onto the true surface if `project` is given. If `isDisputed`, a diagonal that was flipped is halved instead, which
   * ends a quarrel between two regions that each want their own.
   */
  adopt(
    { sides }: PartRegion,
    { wholeOf }: RegionSurface,
    { mesh, splits }: Recovered,
    project: SurfaceProjection | undefined,
    isDisputed: boolean,
  ): Set<number> {
    const changed = new Set<number>();
    const wholes = wholeOf.slice();
    const own = new Map(sides.filter(({ face }) => this.shared.has(face)).map((side) => [side.face, side]));
    for (const { a, b, point, tags } of splits.filter(({ tags }) => tags.some((tag) => own.has(tag)))) {
      wholes[point] = this.#add(mesh.position(point), mesh.lifts[point], tags, project);
      for (const face of this.#facesBeside(tags)) {
        if (!own.has(face) && this.#split(face, wholes[a], wholes[b], wholes[point])) changed.add(face);
      }
    }
    const made = new Map<number, Triangle[]>();
    for (const wall of mesh.boundaryFaces()) {
      const side = own.get(~mesh.across[wall]);
      if (!side) continue;
      // A tet sees its face from the inside.
      const [a, b, c] = mesh.face(wall).map((point) => wholes[point]);
      listUnder(made, side.face).push(side.isTurned ? [a, b, c] : [a, c, b]);
    }
    for (const [face, triangles] of made) {
      const kept = new Set(triangles.flatMap(edgesOf).map(([a, b]) => pairKey(a, b)));
      const lost = this.#faces[face].flatMap(edgesOf).filter(([a, b]) => !kept.has(pairKey(a, b)));
      if (lost.length === 0) continue;
      changed.add(face);
      if (isDisputed && triangles.length === this.#faces[face].length) this.#halve(face, lost);
      else this.#faces[face] = triangles;
    }
    return changed;
  }

  #position(point: number): Vec3 {
    return this.#points.slice(3 * point, 3 * point + 3) as Vec3;
  }

  #add(position: Vec3, lift: number, [tag, otherTag]: [number, number], project?: SurfaceProjection): number {
    const isFlat = this.shell.charts[tag].isFlat && this.shell.charts[otherTag].isFlat;
    if (!project && !isFlat) this.offSurface.add(this.pointCount);
    this.#points.push(...project?.(position, tag, otherTag) ?? position);
    return this.#lifts.push(lift) - 1;
  }

  /** The faces at the edges between two faces. An edge inside one face has none. */
  #facesBeside([tag, otherTag]: [number, number]): Set<number> {
    const { brep, facesOf } = this.shell;
    if (tag === otherTag) return new Set();
    return new Set(brep.faces[tag].trims.flatMap(({ edge }) => facesOf[edge].includes(otherTag) ? facesOf[edge] : []));
  }

  /** Divides a face's triangles at the edge ab, and returns whether it has any. */
  #split(face: number, a: number, b: number, point: number): boolean {
    const before = this.#faces[face];
    this.#faces[face] = before.flatMap((triangle) =>
      triangle.includes(a) && triangle.includes(b) ? [a, b].map((end) => moved(triangle, end, point)) : [triangle]
    );
    return this.#faces[face].length > before.length;
  }

  #halve(face: number, edges: [number, number][]): void {
    for (const [a, b] of edges.filter(([a, b]) => a < b)) {
      const middle = scale(add(this.#position(a), this.#position(b)), 0.5);
      this.#split(face, a, b, this.#add(middle, (this.#lifts[a] + this.#lifts[b]) / 3, [face, face]));
    }
  }
}

function moved([a, b, c]: Triangle, from: number, to: number): Triangle {
  return [a === from ? to : a, b === from ? to : b, c === from ? to : c];
}
