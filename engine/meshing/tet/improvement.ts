// Removes slivers and evens out the other tets. It tries cheap repairs on many tets, and costly ones on the few that
// remain.
import { cos } from "../../base/math.ts";
import { Bulges } from "./bulges.ts";
import type { TetComplex } from "./complex.ts";
import { EdgeRemover } from "./edge_removal.ts";
import { grown, IntList } from "./int_list.ts";
import { Penalty, penaltyOfAngle } from "./penalty.ts";
import { CRAMPED, INNER, PINNED, PointRoles } from "./point_roles.ts";
import type { Recovered } from "./recovery.ts";
import { Restarrer } from "./restarring.ts";
import { centroid, dihedralCosines } from "./shapes.ts";
import { SLIVER_DEGREES } from "./sharp_points.ts";
import { PointSmoother } from "./smoothing.ts";
import { sortedPoints, sortTets } from "./spatial_order.ts";
import type { VolumeMesh, VolumeOptions } from "./types.ts";

/** Each kind of repair is tried on the tets whose penalty is above its limit below. */
const FOR_BULGES = penaltyOfAngle(25);
const FOR_FLIPS = penaltyOfAngle(28);
const FOR_SMOOTHING = penaltyOfAngle(25);
const FOR_RESTARRING = penaltyOfAngle(20);
const FOR_INNER_POINT = penaltyOfAngle(16);
const FOR_BOUNDARY_POINT = penaltyOfAngle(13);
const SLIVER = penaltyOfAngle(SLIVER_DEGREES + 0.5);
const ALL_BUT_FLAT = penaltyOfAngle(0.1);
/** The cosine of 160°. A dihedral angle that wide is bad even at a sharp angle of the part. */
const CAP_COSINE = -0.94;
/** The first passes add no points. */
const CHEAP_PASSES = 2;
const MAX_PASSES = 20;
/**
 * Later passes may try this many repairs in all. The limit keeps a foil that is meshed too coarsely from taking for
 * ever.
 */
const BASE_EFFORT = 10_000;
/** They may try one more repair for every so many tets. */
const TETS_PER_EFFORT = 10;
const FORCED_POINTS = 300;
const FORCED_ROUNDS = 16;
const BULGE_ROUNDS = 8;

/** Improves the mesh, and returns the flaws that remain. */
export function improve(
  recovered: Recovered,
  { project, quadratic, fixedPoints = 0, crampedPoints = [], shortestEdge = 0, sharedTags }: VolumeOptions,
  onProgress: (fraction: number) => void,
): Pick<VolumeMesh, "offSurface" | "slivers"> {
  const { mesh } = recovered;
  const roles = new PointRoles(mesh, recovered.flatTags, project, sharedTags);
  roles.home.fill(PINNED, 0, fixedPoints);
  for (const point of crampedPoints) roles.excuse(point, CRAMPED);
  const improver = new Improver(mesh, roles, shortestEdge);
  improver.evenOut(onProgress);
  let offSurface = improver.snap(recovered.steinerPoints.filter((point) => roles.curved[point]));
  improver.repairAll();
  offSurface = improver.snap(offSurface);
  improver.repairAll();
  onProgress(0.9);
  if (quadratic) improver.divideAtBulges();
  const slivers = improver.divideAtSlivers().map((tet) => mesh.tet(tet))
    .filter((corners) => dihedralCosines(mesh.xyz, corners)[1] > cos(SLIVER_DEGREES * Math.PI / 180));
  return { offSurface, slivers: slivers.map((corners) => centroid(mesh.xyz, corners)) };
}

class Improver {
  private readonly penalty: Penalty;
  private readonly smoother: PointSmoother;
  private readonly remover: EdgeRemover;
  private readonly restarrer: Restarrer;
  /**
   * For each point, the last pass that changed a tet at it. A tet is tried again only if something near it has changed.
   */
  private changedIn: Int32Array;
  /** For each point, the last pass that tried to move it. */
  private smoothedIn: Int32Array;
  /** The tets that may be worse than `FOR_SMOOTHING`, so that no pass need look at the others. */
  private suspects = new IntList();
  private readonly star = new IntList();
  private pass = 0;
  private effort: number;

  constructor(private mesh: TetComplex, private roles: PointRoles, shortestEdge: number) {
    this.penalty = new Penalty(mesh, roles);
    this.smoother = new PointSmoother(mesh, roles, this.penalty);
    this.remover = new EdgeRemover(mesh, roles, this.penalty);
    this.restarrer = new Restarrer(mesh, roles, this.penalty, this.smoother, shortestEdge);
    this.effort = BASE_EFFORT + mesh.tetCount / TETS_PER_EFFORT;
    this.changedIn = new Int32Array(mesh.pointCount);
    this.smoothedIn = new Int32Array(mesh.pointCount);
  }

  evenOut(onProgress: (fraction: number) => void): void {
    const { mesh, roles, penalty, suspects } = this;
    const points = sortedPoints(mesh);
    sortTets(mesh, points);
    for (let round = 0; round < 2; round++) {
      for (let i = 0; i < points.length; i++) if (roles.home[points[i]] === INNER) this.smoother.centre(points[i]);
      onProgress(0.2 + 0.3 * round);
      suspects.clear();
      for (let tet = 0; tet < mesh.slotCount; tet++) {
        if (!mesh.isLive(tet) || !(penalty.ofTet(tet) > FOR_FLIPS)) continue;
        if (!this.remover.repair(tet)) suspects.push(tet);
        else for (let i = 0; i < mesh.created.length; i++) suspects.push(mesh.created.items[i]);
      }
    }
  }

  /**
   * Moves the points that recovery put on flat triangles out to the true surface, and returns those that cannot move.
   */
  snap(points: number[]): number[] {
    const { mesh, roles } = this;
    return points.filter((point) => {
      const tags = mesh.boundaryFacesAt(this.star, point).map((face) => ~mesh.across[face]);
      const target = roles.project(mesh.position(point), Math.min(...tags), Math.max(...tags));
      this.touch(this.star);
      return !this.smoother.pull(point, target, penaltyOfAngle(2));
    });
  }

  /** Repairs what has changed, until nothing more does. */
  repairAll(): void {
    const { mesh, penalty } = this;
    const first = this.pass + 1;
    for (let changed = true; changed;) {
      this.pass++;
      if (this.pass >= first + MAX_PASSES) return;
      changed = false;
      for (const tet of this.tetsWorseThan(FOR_SMOOTHING)) {
        if (!mesh.isLive(tet) || !(this.pass === CHEAP_PASSES + 1 || this.hasChanged(tet, this.pass - 1))) continue;
        const cost = penalty.ofTet(tet);
        if (cost > (this.pass <= CHEAP_PASSES ? FOR_SMOOTHING : FOR_RESTARRING) && this.repair(tet, cost)) {
          changed = true;
        }
      }
      changed ||= this.pass <= CHEAP_PASSES;
    }
  }

  /**
   * Where the boundary is too coarse for a thin place, no single change helps. So for some rounds, the boundary edges
   * of the last slivers are divided even at a loss, and the mesh is repaired. This keeps the best mesh that it meets,
   * and returns that mesh's slivers.
   */
  divideAtSlivers(): number[] {
    const { mesh } = this;
    let { slivers, cost: least } = this.survey();
    let allowance = FORCED_POINTS + mesh.tetCount / TETS_PER_EFFORT;
    let restore: (() => void) | undefined;
    for (let round = 0; round < FORCED_ROUNDS && this.effort > 0; round++) {
      if (slivers.length === 0 || slivers.length > allowance) break;
      restore ??= this.checkpoint();
      allowance -= this.divideAndRepair(slivers, (tet) => this.restarrer.longestBoundaryEdge(tet));
      const found = this.survey();
      slivers = found.slivers;
      if (found.cost < least) [least, restore] = [found.cost, undefined];
    }
    restore?.();
    return restore ? this.survey().slivers : slivers;
  }

  /** Divides the boundary edges that would fold a thin tet once they are curved. */
  divideAtBulges(): void {
    const bulges = new Bulges(this.mesh, this.roles);
    for (let round = 0, since = 0; round < BULGE_ROUNDS && this.effort > 0; round++) {
      const thin = this.tetsWorseThan(FOR_BULGES).filter((tet) => this.hasChanged(tet, since));
      since = this.pass + 1;
      if (this.divideAndRepair(thin, (tet) => bulges.edgeToDivide(tet)) === 0) return;
    }
  }

  /**
   * Divides one edge of each tet, and repairs the mesh. It skips a tet if `chooseEdge` gives -1 or a neighbour was just
   * divided. It returns the number of new points.
   */
  private divideAndRepair(tets: number[], chooseEdge: (tet: number) => number): number {
    let count = 0;
    this.pass++;
    for (const tet of tets) {
      const edge = this.mesh.isLive(tet) && !this.hasChanged(tet, this.pass) ? chooseEdge(tet) : -1;
      if (edge < 0 || !this.restarrer.forceBoundaryPoint(tet, edge)) continue;
      this.touch(this.mesh.created);
      count++;
    }
    if (count > 0) this.repairAll();
    return count;
  }

  private checkpoint(): () => void {
    const restore = this.mesh.checkpoint();
    const suspects = this.tetsWorseThan(FOR_SMOOTHING);
    return () => {
      restore();
      for (const tet of suspects) this.suspects.push(tet);
    };
  }

  /** Lists the tets whose penalty is above a limit, in ascending order. The limit must be `FOR_SMOOTHING` or more. */
  private tetsWorseThan(limit: number): number[] {
    const { mesh, penalty, suspects } = this;
    const sorted = suspects.view().sort();
    const tets: number[] = [];
    suspects.clear();
    for (let i = 0, last = -1; i < sorted.length; i++) {
      const tet = sorted[i];
      if (tet === last || tet >= mesh.slotCount || !mesh.isLive(tet)) continue;
      last = tet;
      const cost = penalty.ofTet(tet);
      if (cost > FOR_SMOOTHING) suspects.push(tet);
      if (cost > limit) tets.push(tet);
    }
    return tets;
  }

  private excusesOf(tet: number): number {
    const { corners } = this.mesh;
    const { excuses } = this.roles;
    return excuses[corners[4 * tet]] | excuses[corners[4 * tet + 1]] | excuses[corners[4 * tet + 2]] |
      excuses[corners[4 * tet + 3]];
  }

  private hasChanged(tet: number, sincePass: number): boolean {
    const { corners } = this.mesh;
    for (let at = 4 * tet; at < 4 * tet + 4; at++) if (this.changedIn[corners[at]] >= sincePass) return true;
    return false;
  }

  /** The slivers that no sharp angle excuses, worst first, and the penalty of all the bad tets. */
  private survey(): { slivers: number[]; cost: number } {
    const { mesh, penalty, roles } = this;
    const bad = this.tetsWorseThan(FOR_INNER_POINT);
    if (bad.length > 0) roles.findSharp(mesh, bad.flatMap((tet) => this.excusesOf(tet) & CRAMPED ? [] : mesh.tet(tet)));
    const cost = bad.reduce((sum, tet) => sum + penalty.ofTet(tet), 0);
    const slivers = bad.filter((tet) => penalty.ofTet(tet) > SLIVER && this.excusesOf(tet) === 0);
    return { slivers: slivers.sort((a, b) => penalty.ofTet(b) - penalty.ofTet(a)), cost };
  }

  private repair(tet: number, cost: number): boolean {
    const { mesh, restarrer } = this;
    const excuses = this.excusesOf(tet);
    // A tet with an excuse gets the costly repairs only once.
    const isBearable = excuses !== 0 &&
      ((excuses & CRAMPED) !== 0 || dihedralCosines(mesh.xyz, mesh.tet(tet))[0] > CAP_COSINE);
    if (this.pass > CHEAP_PASSES && cost < ALL_BUT_FLAT && this.effort-- <= 0) return false;
    let reconnected = this.remover.repair(tet);
    const moved = !reconnected && this.smooth(tet, cost);
    if (moved && this.penalty.ofTet(tet) < cost / 2) return true;
    reconnected ||= cost > FOR_RESTARRING && restarrer.repairFromCorner(tet);
    reconnected ||= cost > FOR_RESTARRING && (excuses & CRAMPED) !== 0 && restarrer.repairFromNeighbour(tet);
    if (!reconnected && (isBearable ? this.pass === CHEAP_PASSES + 1 : this.pass > CHEAP_PASSES)) {
      reconnected = (cost > FOR_INNER_POINT && restarrer.repairFromNewInnerPoint(tet)) ||
        (cost > FOR_BOUNDARY_POINT && restarrer.repairFromNewBoundaryPoint(tet));
    }
    if (reconnected) this.touch(this.mesh.created);
    return reconnected || moved;
  }

  /** Moves the corners of a tet until it is good enough. Those on the boundary move only for a tet that is bad. */
  private smooth(tet: number, cost: number): boolean {
    const { mesh, roles: { home } } = this;
    let moved = false;
    for (const point of mesh.tet(tet).sort((a, b) => home[a] - home[b])) {
      if (this.smoothedIn[point] === this.pass || (home[point] !== INNER && cost < FOR_RESTARRING)) continue;
      this.smoothedIn[point] = this.pass;
      if (!this.smoother.optimise(point)) continue;
      moved = true;
      this.touch(mesh.fillStar(this.star, point));
      if (this.penalty.ofTet(tet) < FOR_SMOOTHING) break;
    }
    return moved;
  }

  private touch(tets: IntList): void {
    const { corners, pointCount } = this.mesh;
    if (pointCount > this.changedIn.length) {
      this.changedIn = grown(this.changedIn, 2 * pointCount);
      this.smoothedIn = grown(this.smoothedIn, 2 * pointCount);
    }
    for (let i = 0; i < tets.length; i++) {
      this.suspects.push(tets.items[i]);
      for (let at = 4 * tets.items[i], end = at + 4; at < end; at++) this.changedIn[corners[at]] = this.pass;
    }
  }
}
