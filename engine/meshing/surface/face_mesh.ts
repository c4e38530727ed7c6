// A face's finished triangles, as flat arrays that a worker can hand back.
import type { Vec3 } from "../../base/vec3.ts";
import type { SiteMesh } from "./site.ts";

/** The numbers that are kept of each site, and where they stand. See `Site`. */
export const SITE = { point: 0, chart: 3, normal: 5, size: 8, curvature: 9, stretch: 10, node: 11, length: 12 };

export class FaceMesh {
  /** `triangles` holds three sites for each triangle, anticlockwise as seen from outside. A pole's normal is zero. */
  constructor(readonly sites: Float64Array, readonly triangles: Int32Array) {}

  static of({ points, corners }: SiteMesh): FaceMesh {
    const sites = new Float64Array(SITE.length * points.length);
    for (let index = 0, at = 0; index < points.length; index++, at += SITE.length) {
      const site = points[index];
      for (let k = 0; k < 3; k++) {
        sites[at + SITE.point + k] = site.point[k];
        sites[at + SITE.normal + k] = site.isPole ? 0 : site.normal[k] || 0;
      }
      sites[at + SITE.chart] = site.x;
      sites[at + SITE.chart + 1] = site.y;
      sites[at + SITE.size] = site.size;
      sites[at + SITE.curvature] = site.curvature;
      sites[at + SITE.stretch] = site.stretch;
      sites[at + SITE.node] = site.node;
    }
    return new FaceMesh(sites, new Int32Array(corners));
  }

  /** The same triangles, as seen from the other side. */
  turned(): FaceMesh {
    const isSigned = (place: number): boolean =>
      place === SITE.curvature || place >= SITE.normal && place < SITE.normal + 3;
    return new FaceMesh(
      this.sites.map((value, at) => isSigned(at % SITE.length) ? -value : value),
      this.triangles.map((_, at) => this.triangles[at - at % 3 + (3 - at % 3) % 3]),
    );
  }

  get siteCount(): number {
    return this.sites.length / SITE.length;
  }

  get triangleCount(): number {
    return this.triangles.length / 3;
  }

  /** One number of a site, by its place in `SITE`. */
  value(site: number, place: number): number {
    return this.sites[SITE.length * site + place];
  }

  node(site: number): number {
    return this.sites[SITE.length * site + SITE.node] | 0;
  }

  point(site: number): Vec3 {
    const at = SITE.length * site + SITE.point;
    return [this.sites[at], this.sites[at + 1], this.sites[at + 2]];
  }

  normal(site: number): Vec3 {
    const at = SITE.length * site + SITE.normal;
    return [this.sites[at], this.sites[at + 1], this.sites[at + 2]];
  }

  /** Coordinate k of the chart, at the point a + s (b − a) + t (c − a) of a triangle. */
  chartAt(triangle: number, s: number, t: number, k: number): number {
    const { triangles } = this;
    const first = this.value(triangles[3 * triangle], SITE.chart + k);
    return first + s * (this.value(triangles[3 * triangle + 1], SITE.chart + k) - first) +
      t * (this.value(triangles[3 * triangle + 2], SITE.chart + k) - first);
  }

  /** Writes nine coordinates per triangle, from `corners[at]` on. */
  fillCorners(corners: Float64Array, at = 0): Float64Array {
    const { sites, triangles } = this;
    for (let i = 0; i < triangles.length; i++) {
      const from = SITE.length * triangles[i] + SITE.point;
      corners[at++] = sites[from];
      corners[at++] = sites[from + 1];
      corners[at++] = sites[from + 2];
    }
    return corners;
  }
}
