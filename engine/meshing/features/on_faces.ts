// The features that a mesh of the faces shows at its points: curvature, thin walls, and chords that reach too far.
import { distance, type Vec3 } from "../../base/vec3.ts";
import type { Vec2 } from "../../geometry/brep.ts";
import type { Hit, NearestQuery } from "../simplex_tree.ts";
import { chartPoint, stepToward } from "../surface/chart.ts";
import { type FaceMesh, SITE } from "../surface/face_mesh.ts";
import type { Shell } from "../surface/shell.ts";
import type { TriangleSearch } from "../surface/triangle_search.ts";
import type { CurvedFace } from "./curved_faces.ts";
import { addAlong, type Demand, type FeatureReading, isNotable } from "./demand.ts";
import { ASPECT, type BodyFeature, type Floor } from "./floor.ts";

/**
 * The other side of a wall must lie behind the face, and face away from it. In both cases the cosine of the angle with
 * the face's normal is below this.
 */
const BEHIND = -0.3;
/** A curvature that asks for up to this many sizes is still read, so that a demand can fade out across a triangle. */
const FADING = 2;

/**
 * Finds the demands of every face. If the mesh is only a survey, `size` is the size to judge by. Otherwise each site
 * has its own.
 */
export function faceDemands(
  shell: Shell,
  search: TriangleSearch,
  curvedFaces: (CurvedFace | undefined)[],
  floor: Floor,
  size?: number,
): Demand[] {
  const { brep } = shell;
  const demands: Demand[] = [];
  const verticesOf = brep.faces.map(({ trims }) => trims.flatMap(({ edge }) => brep.edges[edge].vertices));
  const facesAt = brep.vertices.map(() => new Set<number>());
  verticesOf.forEach((vertices, face) => vertices.forEach((vertex) => facesAt[vertex].add(face)));
  // Faces that meet close in on each other however fine the mesh is, so only the others count.
  const isApart = new Uint8Array(brep.faces.length).fill(1);
  search.meshes.forEach((mesh, face) => {
    if (!mesh) return;
    const mark = (value: number): void =>
      verticesOf[face].forEach((vertex) => facesAt[vertex].forEach((other) => isApart[other] = value));
    const gauge = new FaceGauge(shell, search, floor, face, isApart, size);
    const curved = curvedFaces[face];
    mark(0);
    if (!shell.isSheet) gauge.collect(demands, { kind: "wall", face, isCompact: false, least: 0 }, gauge.thicknesses());
    if (curved) {
      gauge.collect(demands, curved.concave, gauge.radii(-1));
      gauge.collect(demands, curved.convex, gauge.radii(1));
    }
    if (curved && size === undefined && !shell.isSheet) {
      gauge.collect(demands, { kind: "clearance", face, isCompact: false, least: 0 }, gauge.clearances());
    }
    mark(1);
    const chosen = floor.rules.faceSizes[face];
    if (size !== undefined && chosen < size) {
      const feature: BodyFeature = { kind: "chosen", face, isCompact: false, least: 0 };
      gauge.collect(demands, feature, new Float64Array(mesh.siteCount).fill(chosen));
    }
  });
  return demands;
}

/** Takes measurements at each site of one face. A measure is NaN where there is nothing to read. */
class FaceGauge {
  readonly #mesh: FaceMesh;
  readonly #sizes: Float64Array;

  constructor(
    private shell: Shell,
    private search: TriangleSearch,
    private floor: Floor,
    private face: number,
    private isApart: Uint8Array,
    size?: number,
  ) {
    const mesh = this.#mesh = search.meshes[face]!;
    this.#sizes = new Float64Array(mesh.siteCount);
    for (let site = 0; site < mesh.siteCount; site++) this.#sizes[site] = size ?? mesh.value(site, SITE.size);
  }

  /** The radius of curvature at each site where the face is convex, if `sense` is 1, or concave, if it is -1. */
  radii(sense: number): Float64Array {
    const radii = new Float64Array(this.#sizes.length).fill(NaN);
    for (let site = 0; site < radii.length; site++) {
      const curvature = sense * this.#mesh.value(site, SITE.curvature);
      if (FADING * this.#sizes[site] * curvature > this.floor.rules.angle) radii[site] = 1 / curvature;
    }
    return radii;
  }

  thicknesses(): Float64Array {
    const { sites } = this.#mesh;
    const thicknesses = new Float64Array(this.#sizes.length).fill(NaN);
    let at = 0;
    const query: NearestQuery = {
      below: Infinity,
      inGroups: this.isApart,
      // Two faces that meet at a rounded or chamfered corner make no wall.
      among: (item) => this.search.facing(item, sites, at + SITE.normal) < BEHIND,
      toward: (x, y, z) =>
        x * sites[at + SITE.normal] + y * sites[at + SITE.normal + 1] + z * sites[at + SITE.normal + 2] <=
          BEHIND * Math.sqrt(x * x + y * y + z * z),
    };
    for (let site = 0; site < thicknesses.length; site++, at += SITE.length) {
      const reach = 0.95 * this.#sizes[site] / ASPECT;
      // A survey's chords lie up to a tenth of their length from their faces.
      query.below = Math.max(reach, 0.12 * sites[at + SITE.size]);
      const hit = this.search.tree.nearest(sites[at], sites[at + 1], sites[at + 2], query);
      const thickness = hit ? this.#trueDistance(site, hit) : Infinity;
      if (thickness < reach) thicknesses[site] = thickness;
    }
    return thicknesses;
  }

  /**
   * The size at each site that keeps chords from reaching across a gap or a wall. A chord strays from the surface by up
   * to curvature × size² / 6.
   */
  clearances(): Float64Array {
    const { sites } = this.#mesh;
    const sizes = new Float64Array(this.#sizes.length).fill(NaN);
    let at = 0;
    const query: NearestQuery = {
      below: Infinity,
      inGroups: this.isApart,
      among: (item) => this.search.facing(item, sites, at + SITE.normal) < BEHIND,
    };
    for (let site = 0; site < sizes.length; site++, at += SITE.length) {
      const curvature = Math.abs(sites[at + SITE.curvature]);
      const chord = sites[at + SITE.size] / sites[at + SITE.stretch];
      query.below = curvature * chord * chord / 3;
      const gap = this.search.tree.nearest(sites[at], sites[at + 1], sites[at + 2], query);
      if (gap) sizes[site] = Math.max(Math.sqrt(2 * gap.cost / curvature), chord / 2);
    }
    return sizes;
  }

  /** The distance from a site to the true face whose triangle was hit. */
  #trueDistance(site: number, { item, cost, s, t }: Hit): number {
    const face = this.search.faceOf[item];
    const chart = this.shell.charts[face];
    if (chart.isFlat) return cost;
    const mesh = this.search.meshes[face]!;
    const triangle = this.search.triangleOf(item);
    const point = this.#mesh.point(site);
    const start = chartPoint(chart, mesh.chartAt(triangle, s, t, 0), mesh.chartAt(triangle, s, t, 1));
    const foot = stepToward(chart, start, point);
    // A long step has left the face, along a surface that goes on beyond it.
    const reach = 0.1 * mesh.value(mesh.triangles[3 * triangle], SITE.size);
    const isInside = s > 0 && t > 0 && s + t < 1 || distance(foot.point, start.point) < Math.min(reach, cost / 2);
    return Math.min(distance(start.point, point), isInside ? distance(foot.point, point) : Infinity);
  }

  /** Adds a demand for each triangle that has a notable reading, on those of its corners that have any. */
  collect(demands: Demand[], feature: BodyFeature, measures: Float64Array): void {
    const { floor } = this;
    const mesh = this.#mesh;
    const sizes = this.#sizes;
    let notable: Uint8Array | undefined;
    for (let site = 0; site < measures.length; site++) {
      if (!(measures[site] >= 0) || !isNotable(floor, feature, { measure: measures[site], size: sizes[site] })) {
        continue;
      }
      notable ??= new Uint8Array(measures.length);
      notable[site] = 1;
    }
    if (!notable) return;
    const readings: FeatureReading[] = [];
    const readingAt = (site: number): FeatureReading =>
      readings[site] ??= {
        point: mesh.point(site),
        place: [mesh.value(site, SITE.chart), mesh.value(site, SITE.chart + 1)],
        measure: measures[site],
        size: sizes[site],
      };
    const pointAt = ([x, y]: Vec2): Vec3 => this.shell.charts[this.face].at(x, y).point;
    const { triangles } = mesh;
    for (let at = 0; at < triangles.length; at += 3) {
      if (!(notable[triangles[at]] | notable[triangles[at + 1]] | notable[triangles[at + 2]])) continue;
      const read = [triangles[at], triangles[at + 1], triangles[at + 2]].filter((site) => measures[site] >= 0);
      if (read.length > 1) addAlong(demands, floor, { feature, readings: read.map(readingAt) }, pointAt);
    }
    notable.forEach((isNotableSite, site) => {
      if (isNotableSite && !readings[site]) demands.push({ feature, readings: [readingAt(site)] });
    });
  }
}
