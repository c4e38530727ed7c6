// Boundary recovery. By Shewchuk's theorem a surface has a constrained Delaunay tetrahedralisation once its reflex
// edges are Delaunay. Most surfaces have one sooner, so edges are split only where filling a hollow has failed.
import { seededRandom } from "../../base/math.ts";
import { addScaled, norm, subtract, type Vec3 } from "../../base/vec3.ts";
import { SimplexTree } from "../simplex_tree.ts";
import { TetComplex } from "./complex.ts";
import { Delaunay } from "./delaunay.ts";
import { adoptDiagonals, findFacets, makeFacet, makeFacetsDelaunay } from "./diagonals.ts";
import { cornersOfFlatTets, peelFlatTets } from "./flat_tets.ts";
import { giftWrap } from "./gift_wrap.ts";
import { carve, type Hollow } from "./hollows.ts";
import { liftScale } from "./in_sphere.ts";
import { IntList } from "./int_list.ts";
import type { Triangle } from "./intersection.ts";
import { Overlay } from "./overlay.ts";
import { orient } from "./predicates.ts";
import { areaNormal, centroid, distanceBetween } from "./shapes.ts";
import { edgesOf, Skin } from "./skin.ts";
import { SurfaceFaults } from "./surface_faults.ts";
import type { ClosedSurface, VolumeOptions } from "./types.ts";

type EdgeEnds = [number, number];

export interface Recovered {
  /** The body's tets alone. Some of its points are unused. */
  mesh: TetComplex;
  flatTags: Set<number>;
  steinerPoints: number[];
  /** How each of those came about. */
  splits: EdgeSplit[];
}

/** A point that divided the edge ab, and the faces on the two sides of that edge. */
export interface EdgeSplit {
  a: number;
  b: number;
  point: number;
  tags: [number, number];
}

/**
 * For this many rounds, only the edges most to blame are split. That is not kept up, since one split may just pass the
 * trouble on to the next edge.
 */
const SPARING_ROUNDS = 5;
const MAX_ROUNDS = 200;
/** With more stuck walls than this, a mesh that is to be refined anyway has no sparing rounds. */
const MANY_STUCK = 500;
/** A hollow with at most this many walls is searched thoroughly from the start. */
const FEW_WALLS = 40;
/** A hollow with at most this many walls is searched thoroughly after a quick search has failed. */
const MOST_THOROUGH = 400;
/**
 * Noise well above rounding can leave a Delaunay tet on four points that are almost cocircular. The work is then done
 * again, a few times at most, with their lifts raised to this share of their squared edges.
 */
const RAISED_LIFT = 1e-7;
const MAX_ATTEMPTS = 4;

export function constrainedDelaunay(surface: ClosedSurface, options: VolumeOptions): Recovered {
  const raised = new Set<number>();
  for (let attempt = 1;; attempt++) {
    const recovered = new Recovery(surface, options, raised).run();
    // Refinement removes flat tets by itself.
    const flat = options.refine || attempt === MAX_ATTEMPTS ? [] : cornersOfFlatTets(recovered.mesh);
    if (flat.length === 0) return recovered;
    for (const point of flat) raised.add(point);
  }
}

/** Throws an InputError unless the surface is closed, faces outward and does not intersect itself. */
export function checkSurface(surface: ClosedSurface, faceName?: (tag: number) => string): void {
  new Recovery(surface, { faceName }).check();
}

class Recovery {
  private readonly mesh: TetComplex;
  private readonly skin: Skin;
  private readonly faults: SurfaceFaults;
  private readonly flatTags: Set<number>;
  private readonly delaunay: Delaunay;
  private readonly steinerPoints: number[] = [];
  private readonly splits: EdgeSplit[] = [];
  private readonly star = new IntList();
  private readonly random = seededRandom(2);
  /** The largest coordinate. */
  private readonly reach: number;
  /** A height up to this may be only rounding error. */
  private readonly flat: number;

  constructor(
    private surface: ClosedSurface,
    private options: Partial<VolumeOptions>,
    private raised = new Set<number>(),
  ) {
    const mesh = this.mesh = new TetComplex(surface.points);
    const skin = this.skin = new Skin(surface);
    this.faults = new SurfaceFaults(mesh, skin, options.faceName ?? String);
    this.faults.requireClosed();
    this.reach = surface.points.reduce((reach, x) => Math.max(reach, Math.abs(x)), 0);
    this.flat = 100 * Number.EPSILON * this.reach;
    for (const point of skin.points()) this.lift(point);
    this.flatTags = findFacets(mesh.xyz, skin, this.flat);
    const inFacets: EdgeEnds[] = [];
    skin.triangles.forEach((triangle, t) => {
      for (let k = 0; k < 3 && skin.facets[t]; k++) {
        if (triangle[k] < triangle[(k + 1) % 3]) inFacets.push([triangle[k], triangle[(k + 1) % 3]]);
      }
    });
    makeFacetsDelaunay(mesh, skin, inFacets);
    this.faults.requireProperTriangles();
    this.delaunay = new Delaunay(mesh, skin.points());
  }

  check(): void {
    carve(this.firstOverlay(), this.faults);
  }

  run(): Recovered {
    const { mesh, skin, faults } = this;
    const steinerLimit = 1000 + 4 * skin.triangles.length;
    const wrapLimit = 100_000 + 50 * skin.triangles.length;
    let overlay = this.firstOverlay();
    for (let round = 0, wrapped = 0;; round++) {
      const { kept, hollows } = carve(overlay, faults);
      const failures = hollows.map((hollow) => ({ hollow, stuck: this.fill(kept, hollow) }))
        .filter(({ stuck }) => stuck.length > 0);
      wrapped += hollows.reduce((sum, { walls }) => sum + walls.length, 0);
      if (failures.length === 0) return this.assemble(kept);
      const edges = failures.flatMap(({ hollow, stuck }) => this.edgesToSplit(hollow, stuck));
      if (
        edges.length === 0 || round === MAX_ROUNDS || wrapped > wrapLimit || this.steinerPoints.length > steinerLimit
      ) {
        throw faults.unrecoverable(failures[0].hollow.triangles[0]);
      }
      edges.forEach((edge) => this.split(edge));
      if (round >= SPARING_ROUNDS || this.options.refine && edges.length > MANY_STUCK) {
        this.makeReflexEdgesDelaunay(steinerLimit);
      }
      overlay = new Overlay(mesh, skin, overlay);
    }
  }

  /** A point is added only where a thorough search has failed too, unless the hollow is too large for that. */
  private fill(tets: IntList, { walls }: Hollow): Triangle[] {
    const before = tets.length;
    const stuck = giftWrap(tets, this.mesh, walls, this.flat, walls.length <= FEW_WALLS);
    if (stuck.length === 0 || walls.length <= FEW_WALLS || walls.length > MOST_THOROUGH) return stuck;
    tets.length = before;
    return giftWrap(tets, this.mesh, walls, this.flat, true);
  }

  private lift(point: number): void {
    const { mesh } = this;
    const given = this.raised.has(point) ? undefined : this.surface.lifts?.[point];
    const shortest = this.skin.shortestEdgeAt(mesh.xyz, point);
    const least = this.raised.has(point) ? RAISED_LIFT * shortest * shortest : 0;
    mesh.lifts[point] = given ?? this.random() * Math.max(least, liftScale(shortest, this.reach));
  }

  /** Settles the last diagonals, and refuses a surface that intersects itself. */
  private firstOverlay(): Overlay {
    const { mesh, skin } = this;
    const given = new Overlay(mesh, skin);
    const mayChange = (tag: number): boolean =>
      !this.options.settledTags?.has(tag) && (this.options.project !== undefined || this.flatTags.has(tag));
    const flipped = adoptDiagonals(mesh, skin, given.missing, mayChange);
    if (flipped.length > 0) {
      const adopted = new Overlay(mesh, skin, given);
      if (adopted.findIntersections().length === 0) return adopted;
      flipped.reverse().forEach((quad) => skin.flip(quad));
    }
    const overlay = flipped.length > 0 ? new Overlay(mesh, skin) : given;
    const pairs = overlay.findIntersections();
    if (pairs.length > 0) throw this.faults.crossing(pairs);
    return overlay;
  }

  /** For each wall that is stuck, the nearest of the hollow's missing edges that are most likely to blame. */
  private edgesToSplit(hollow: Hollow, stuck: Triangle[]): EdgeEnds[] {
    const { mesh, skin, star } = this;
    const missing = hollow.triangles.flatMap((t) => edgesOf(skin.triangles[t]))
      .filter(([a, b]) => a < b && !mesh.hasEdge(star, a, b));
    const creases = missing.filter(([a, b]) => skin.facetAround(a, b) === undefined);
    const suspects = [creases.filter((edge) => this.isReflex(edge)), creases, missing].find((edges) =>
      edges.length > 0
    );
    if (suspects === undefined) return [];
    const tree = new SimplexTree(suspects.map(([a, b]) => [mesh.position(a), mesh.position(b), mesh.position(b)]));
    return stuck.map((wall) => suspects[tree.nearest(...centroid(mesh.xyz, wall))!.item]);
  }

  /** Splits reflex edges until all of them are Delaunay. After that, a constrained Delaunay mesh is sure to exist. */
  private makeReflexEdgesDelaunay(steinerLimit: number): void {
    const { mesh, skin, star, steinerPoints } = this;
    // A point that is added to the set during the loop is visited again.
    const pending = new Set(skin.points());
    for (const a of pending) {
      pending.delete(a);
      const b = skin.neighbours(a).find((b) =>
        !skin.facetAround(a, b) && this.isReflex([a, b]) && !mesh.hasEdge(star, a, b)
      );
      if (b === undefined) continue;
      if (steinerPoints.length > steinerLimit) return;
      this.split([a, b]);
      pending.add(a);
      // A new point can spoil only the edges between its neighbours.
      mesh.created.view().forEach((tet) => mesh.tet(tet).forEach((point) => pending.add(point)));
    }
  }

  private isReflex([a, b]: EdgeEnds): boolean {
    const { skin } = this;
    const { xyz } = this.mesh;
    const c = skin.apex(skin.firstAlong(a, b), a, b);
    const d = skin.apex(skin.firstAlong(b, a), a, b);
    return orient(xyz, a, b, c, d) >= -this.flat * norm(areaNormal(xyz, a, b, c));
  }

  private split([a, b]: EdgeEnds): void {
    const { mesh, skin } = this;
    const triangles = [...skin.along(a, b), ...skin.along(b, a)];
    const apexes = triangles.map((t) => skin.apex(t, a, b));
    if (triangles.length === 0) return;
    for (const t of triangles) if (!skin.facets[t]) makeFacet(mesh.xyz, skin, [t], this.flat);
    const point = mesh.addPoint(this.splitPosition(a, b));
    this.steinerPoints.push(point);
    this.splits.push({ a, b, point, tags: [skin.tags[triangles[0]], skin.tags[triangles.at(-1)!]] });
    skin.split(a, b, point);
    this.lift(point);
    this.delaunay.insert(point, mesh.tetAt[a]);
    const rim = apexes.flatMap((apex): EdgeEnds[] => [[a, apex], [b, apex], [point, apex]]);
    makeFacetsDelaunay(mesh, skin, rim);
  }

  /**
   * The middle of an edge or, where just one end is a given point, a power of two away from that end. Edges that meet
   * at a sharp angle are then cut on common spheres, and stop splitting each other (Ruppert's concentric shells).
   */
  private splitPosition(a: number, b: number): Vec3 {
    const { mesh } = this;
    const given = this.surface.points.length / 3;
    const from = Math.min(a, b);
    const to = Math.max(a, b);
    const length = distanceBetween(mesh.xyz, a, b);
    let radius = length / 2;
    if (from < given && to >= given) {
      for (radius = 1; radius < length / 3;) radius *= 2;
      while (radius > 2 * length / 3) radius /= 2;
    }
    return addScaled(mesh.position(from), subtract(mesh.position(to), mesh.position(from)), radius / length);
  }

  private assemble(tets: IntList): Recovered {
    const { skin, flatTags, steinerPoints } = this;
    const table = skin.table();
    const mesh = new TetComplex(this.mesh.xyz.subarray(0, 3 * this.mesh.pointCount));
    mesh.lifts.set(this.mesh.lifts.subarray(0, mesh.pointCount));
    mesh.replace(new IntList(), tets, (a, b, c) => skin.tags[table.find(a, b, c)]);
    peelFlatTets(mesh, flatTags);
    return { mesh, flatTags, steinerPoints, splits: this.splits };
  }
}
