// Repairs a tet by growing a cavity around it, and joining the cavity's walls to one point, the hub.
// With a corner of the tet for a hub, that covers the 2-3 flip, the removal of several faces, and edge contraction.
// With a new hub it is Klingner and Shewchuk's insertion ("Aggressive tetrahedral mesh improvement", 2007).
// Whatever the cavity, if all the new tets are positive then they fill it exactly.
import { addScaled, norm, type Vec3 } from "../../base/vec3.ts";
import type { TetComplex } from "./complex.ts";
import { EdgeRing } from "./edge_ring.ts";
import { IntList } from "./int_list.ts";
import type { Penalty } from "./penalty.ts";
import { CRAMPED, type PointRoles } from "./point_roles.ts";
import { areaNormal, centroid, distanceBetween } from "./shapes.ts";
import type { PointSmoother } from "./smoothing.ts";

/** How many tets a cavity may gain. */
const CORNER_GROWTH = 8;
const NEW_HUB_GROWTH = 16;
/** A new point must cut the penalty of what it replaces to this share. */
const WORTH_A_POINT = 0.7;
/** An edge is halved only if it is longer than this many times the shortest edge allowed. */
const LONGER_THAN_FLOOR = 1.4;
/** Moving the hub is not worth trying if the new tets have more than this many times the cavity's penalty. */
const HOPELESS = 1e3;

interface CavityPlan {
  gain: number;
  hub: number;
  position: Vec3;
  cavity: number[];
  /** The boundary faces that the hub divides. */
  divided: number[];
}

export class Restarrer {
  private readonly ring: EdgeRing;
  private readonly cavity = new IntList();
  private readonly walls = new IntList();
  private readonly fresh = new IntList();
  private best?: CavityPlan;
  private isForced = false;

  constructor(
    private mesh: TetComplex,
    private roles: PointRoles,
    private penalty: Penalty,
    private smoother: PointSmoother,
    /** See `VolumeOptions.shortestEdge`. */
    private shortestEdge: number,
  ) {
    this.ring = new EdgeRing(mesh);
  }

  repairFromCorner(tet: number): boolean {
    for (const corner of this.mesh.tet(tet)) this.search(corner, [tet], [], CORNER_GROWTH, false);
    return this.commit();
  }

  /**
   * Uses a neighbour's corner as the hub. This is for a tet whose own corners all lie along one narrow strip, and so
   * are of no use as hubs.
   */
  repairFromNeighbour(tet: number): boolean {
    const { across, corners } = this.mesh;
    const { excuses } = this.roles;
    for (let face = 4 * tet; face < 4 * tet + 4; face++) {
      if (across[face] < 0 || excuses[corners[across[face]]] & CRAMPED) continue;
      this.search(corners[across[face]], [across[face] >> 2, tet], [], NEW_HUB_GROWTH, false);
    }
    return this.commit();
  }

  repairFromNewInnerPoint(tet: number): boolean {
    const { mesh, ring } = this;
    const middle = centroid(mesh.xyz, mesh.tet(tet));
    const hub = mesh.addPoint(middle);
    const tryAt = (position: Vec3): void => {
      mesh.move(hub, position);
      this.search(hub, [tet], [], NEW_HUB_GROWTH, true);
    };
    this.roles.assign(hub);
    tryAt(middle);
    for (let face = 4 * tet; face < 4 * tet + 4; face++) {
      const inward = areaNormal(mesh.xyz, ...mesh.face(face));
      tryAt(addScaled(middle, inward, 0.4 / Math.sqrt(norm(inward))));
    }
    for (let edge = 0; edge < 6; edge++) {
      if (!ring.moveTo(tet, edge).isOpen) tryAt(centroid(mesh.xyz, [ring.a, ring.b]));
    }
    if (this.best === undefined) mesh.dropLastPoint();
    return this.commit();
  }

  repairFromNewBoundaryPoint(tet: number): boolean {
    return this.divideBoundaryEdge(tet, this.boundaryEdges(tet));
  }

  /** Divides an edge on the boundary even at a loss, which later repairs may more than win back. */
  forceBoundaryPoint(tet: number, edge: number): boolean {
    this.isForced = true;
    const done = this.divideBoundaryEdge(tet, [edge]);
    this.isForced = false;
    return done;
  }

  /** The longest edge of a tet that may be divided on the boundary, or -1 if there is none. */
  longestBoundaryEdge(tet: number): number {
    const { mesh, ring } = this;
    const lengthOf = (edge: number): number => distanceBetween(mesh.xyz, ring.moveTo(tet, edge).a, ring.b);
    return this.boundaryEdges(tet).sort((a, b) => lengthOf(b) - lengthOf(a))[0] ?? -1;
  }

  /** The edges of a tet that lie on the boundary and may be divided. */
  private boundaryEdges(tet: number): number[] {
    const { excuses } = this.roles;
    return [0, 1, 2, 3, 4, 5].filter((edge) => {
      const { a, b, isOpen, firstTag, lastTag } = this.ring.moveTo(tet, edge);
      if (this.roles.isShared(firstTag) || this.roles.isShared(lastTag)) return false;
      return isOpen && !(excuses[a] & excuses[b] & CRAMPED) &&
        distanceBetween(this.mesh.xyz, a, b) > LONGER_THAN_FLOOR * this.shortestEdge;
    });
  }

  private divideBoundaryEdge(tet: number, edges: number[]): boolean {
    const { mesh, ring, roles } = this;
    const hub = mesh.addPoint([0, 0, 0]);
    const assign = ({ a, b, firstTag, lastTag }: EdgeRing): void =>
      roles.assign(hub, firstTag, lastTag, firstTag === lastTag ? 0 : roles.excuses[a] & roles.excuses[b]);
    let bestEdge = -1;
    for (const edge of edges) {
      assign(ring.moveTo(tet, edge));
      if (roles.isShared(ring.firstTag) || roles.isShared(ring.lastTag)) continue;
      const tets = [...ring.tets.view()];
      const points = ring.points.view();
      const before = this.best;
      const divided = [
        mesh.faceOpposite(tets[0], points[1]),
        mesh.faceOpposite(tets[tets.length - 1], points[points.length - 2]),
      ];
      mesh.move(hub, roles.project(centroid(mesh.xyz, [ring.a, ring.b]), ring.firstTag, ring.lastTag));
      this.search(hub, tets, divided, NEW_HUB_GROWTH, false);
      if (this.best !== before) bestEdge = edge;
    }
    if (bestEdge < 0) mesh.dropLastPoint();
    else assign(ring.moveTo(tet, bestEdge));
    return this.commit();
  }

  /** Grows a cavity through its worst wall, again and again, and keeps the best plan met on the way. */
  private search(hub: number, seeds: number[], divided: number[], growth: number, hubMoves: boolean): void {
    const { mesh, cavity, walls, smoother } = this;
    const mark = mesh.newMark();
    const worthwhile = this.isForced ? Infinity : mesh.tetAt[hub] < 0 ? WORTH_A_POINT : 0.99;
    cavity.clear();
    walls.clear();
    let before = 0;
    for (const seed of seeds) before += this.absorb(seed, hub, divided, mark);
    for (let step = 0; step <= growth; step++) {
      let after = smoother.cost(hub, walls);
      if (hubMoves && after < HOPELESS * before) after = smoother.descend(hub, walls, after);
      if (after < worthwhile * before && before - after > (this.best?.gain ?? -Infinity)) {
        this.best = { gain: before - after, hub, position: mesh.position(hub), cavity: [...cavity.view()], divided };
      }
      const wall = this.worstOpenWall(hub, worthwhile * before);
      if (wall < 0) return;
      before += this.absorb(mesh.across[wall] >> 2, hub, divided, mark);
    }
  }

  /**
   * The worst wall that has a tet behind it. It is -1 if there is none, or if a wall on the boundary costs `limit` or
   * more.
   */
  private worstOpenWall(hub: number, limit: number): number {
    const { walls, mesh: { across } } = this;
    let worst = -1;
    let worstCost = 0;
    for (let i = 0; i < walls.length; i++) {
      const wall = walls.items[i];
      const cost = this.smoother.costOfWall(hub, wall);
      if (across[wall] < 0 && cost >= limit) return -1;
      if (across[wall] < 0 || cost <= worstCost) continue;
      worst = wall;
      worstCost = cost;
    }
    return worst;
  }

  /**
   * Adds a tet to the cavity, and returns its penalty. A face that has the hub as a corner needs no new tet, so it is
   * not a wall.
   */
  private absorb(tet: number, hub: number, divided: number[], mark: number): number {
    const { mesh, walls } = this;
    const { across, corners, marks } = mesh;
    const hasHub = corners[mesh.faceOpposite(tet, hub)] === hub;
    marks[tet] = mark;
    this.cavity.push(tet);
    for (let face = 4 * tet; face < 4 * tet + 4; face++) {
      if ((hasHub && corners[face] !== hub) || divided.includes(face)) continue;
      if (across[face] < 0 || marks[across[face] >> 2] !== mark) walls.push(face);
      else walls.items[walls.items.indexOf(across[face])] = walls.items[--walls.length];
    }
    return this.penalty.ofTet(tet);
  }

  private commit(): boolean {
    if (this.best === undefined) return false;
    const { mesh, cavity, walls, fresh } = this;
    const { hub, position, divided, cavity: tets } = this.best;
    const mark = mesh.newMark();
    const halves = divided.map((face) => ({ points: mesh.face(face), tag: ~mesh.across[face] }));
    this.best = undefined;
    mesh.move(hub, position);
    cavity.clear();
    walls.clear();
    fresh.clear();
    for (const tet of tets) this.absorb(tet, hub, divided, mark);
    for (const wall of walls.view()) fresh.pushTet(...mesh.face(wall), hub);
    const tagOf = (...face: number[]): number =>
      halves.find(({ points }) => face.every((point) => point === hub || points.includes(point)))!.tag;
    mesh.replace(cavity, fresh, tagOf);
    return true;
  }
}
