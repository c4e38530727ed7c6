import type { Vec3 } from "../../base/vec3.ts";
import type { TetComplex } from "./complex.ts";
import { EdgeRing } from "./edge_ring.ts";
import { grown, IntList } from "./int_list.ts";
import { bendCosine } from "./shapes.ts";
import { sharpPoints } from "./sharp_points.ts";
import type { SurfaceProjection } from "./types.ts";

export const INNER = -1;
export const PINNED = -2;
/** SHARP and CRAMPED are the bits of `PointRoles.excuses`. */
export const SHARP = 1;
export const CRAMPED = 2;
/** Two faces count as tangent if their chords meet at less than 25°, whose cosine this is. */
const SMOOTH_JOIN = 0.906;

/** What each point may do while the mesh is repaired. */
export class PointRoles {
  /** For each point: INNER, PINNED, or the tag of the face that the point may slide on. */
  home: Int32Array;
  /**
   * For each point, a bit for each curved face that it lies on, or that its own face meets smoothly. Faces may share a
   * bit.
   */
  curved: Int32Array;
  /**
   * For each point, why its tets may be flat. It is at a `SHARP` angle of the part, or `CRAMPED` by an unresolved
   * feature.
   */
  excuses: Int32Array;

  /** For each tag, the bits of the curved faces that it meets smoothly. */
  private readonly joined = new Map<number, number>();

  constructor(
    mesh: TetComplex,
    private flatTags: Set<number>,
    private projection?: SurfaceProjection,
    private sharedTags?: Set<number>,
  ) {
    const faces = mesh.boundaryFaces();
    const corners = mesh.cornersOf(faces);
    const home = this.home = new Int32Array(mesh.pointCount).fill(INNER);
    this.curved = new Int32Array(mesh.pointCount);
    this.excuses = new Int32Array(mesh.pointCount);
    for (let at = 0; at < corners.length; at++) {
      const tag = ~mesh.across[faces[(at / 3) | 0]];
      const point = corners[at];
      home[point] = home[point] === tag || home[point] === INNER && this.isKnown(tag) ? tag : PINNED;
    }
    if (projection) this.findSmoothJoins(mesh, faces);
    faces.forEach((face, i) => {
      const bits = this.bitsOf(~mesh.across[face]);
      for (let k = 0; k < 3; k++) this.curved[corners[3 * i + k]] |= bits;
    });
    for (const point of sharpAmong(mesh, faces)) this.excuse(point, SHARP);
  }

  excuse(point: number, excuse: number): void {
    this.excuses[point] |= excuse;
    this.home[point] = PINNED;
  }

  /** Looks again at some points, since the angles on curved faces change as edges are divided. */
  findSharp(mesh: TetComplex, points: number[]): void {
    const star = new IntList();
    const onBoundary = [...new Set(points)].filter((point) => this.home[point] !== INNER);
    const sharp = sharpAmong(mesh, [...new Set(onBoundary.flatMap((point) => mesh.boundaryFacesAt(star, point)))]);
    for (const point of onBoundary) {
      if (sharp.has(point)) this.excuse(point, SHARP);
      else this.excuses[point] &= ~SHARP;
    }
  }

  /** Says whether a face may change: its true shape must be known, and no other mesh may share it. */
  isKnown(tag: number): boolean {
    return (this.projection !== undefined || this.flatTags.has(tag)) && !this.isShared(tag);
  }

  isShared(tag: number): boolean {
    return this.sharedTags?.has(tag) === true;
  }

  isCurved(tag: number): boolean {
    return this.projection !== undefined && !this.flatTags.has(tag);
  }

  /** The nearest point of a face, or of the edge between two, from a position on their triangles. */
  project(position: Vec3, tag: number, otherTag: number): Vec3 {
    return this.isCurved(tag) || this.isCurved(otherTag) ? this.projection!(position, tag, otherTag) : position;
  }

  /** Records a new point: inside the body, or else on the boundary between two tags, which may be equal. */
  assign(point: number, tag = INNER, otherTag = tag, excuses = 0): void {
    if (point >= this.home.length) {
      this.home = grown(this.home, 2 * point);
      this.curved = grown(this.curved, 2 * point);
      this.excuses = grown(this.excuses, 2 * point);
    }
    this.home[point] = tag === INNER || (tag === otherTag && this.isKnown(tag) && excuses === 0) ? tag : PINNED;
    this.curved[point] = tag === INNER ? 0 : this.bitsOf(tag) | this.bitsOf(otherTag);
    this.excuses[point] = excuses;
  }

  private ownBit(tag: number): number {
    return this.isCurved(tag) ? 1 << tag % 32 : 0;
  }

  private bitsOf(tag: number): number {
    return this.ownBit(tag) | (this.joined.get(tag) ?? 0);
  }

  private findSmoothJoins(mesh: TetComplex, faces: number[]): void {
    const ring = new EdgeRing(mesh);
    const isPinned = (face: number, k: number): number => this.home[mesh.facePoint(face, k)] === PINNED ? 1 : 0;
    const mayHaveEdge = (face: number): boolean => isPinned(face, 0) + isPinned(face, 1) + isPinned(face, 2) > 1;
    for (const face of faces.filter((face) => mayHaveEdge(face) && this.isCurved(~mesh.across[face]))) {
      for (let edge = 0; edge < 6; edge++) {
        const { a, b, points, firstTag, lastTag } = ring.moveTo(face >> 2, edge);
        if (firstTag === lastTag) continue;
        if (bendCosine(mesh.xyz, a, b, points.items[0], points.items[points.length - 1]) < SMOOTH_JOIN) continue;
        this.joined.set(firstTag, (this.joined.get(firstTag) ?? 0) | this.ownBit(lastTag));
        this.joined.set(lastTag, (this.joined.get(lastTag) ?? 0) | this.ownBit(firstTag));
      }
    }
  }
}

function sharpAmong(mesh: TetComplex, faces: number[]): Set<number> {
  return sharpPoints(mesh.xyz, mesh.cornersOf(faces), faces.map((face) => ~mesh.across[face]));
}
