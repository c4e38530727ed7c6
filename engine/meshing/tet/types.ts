import type { Vec3 } from "../../base/vec3.ts";

/**
 * A closed surface: one or more solids, with any cavities. Triangles that meet share their points by index.
 * An edge between two tags is kept. Within one tag the mesher chooses the diagonals, so any triangulation of a
 * planar facet stands for the facet itself.
 */
export interface ClosedSurface {
  /** The x, y and z of each point. */
  points: Float64Array;
  /** Three points per triangle, anticlockwise seen from outside the material. */
  triangles: Int32Array;
  /** For each triangle, the number of the body's face that it lies on, which is 0 or more. */
  tags: Int32Array;
  /** The lift of each point, if the mesher is not to draw its own. See `LiftedPoints`. */
  lifts?: Float64Array;
}

/** The nearest point of the true face `tag`, or of its edge with `otherTag` where the two differ. */
export type SurfaceProjection = (point: Vec3, tag: number, otherTag: number) => Vec3;

export interface VolumeOptions {
  /** False gives the plain constrained Delaunay tetrahedralisation; true fills the inside and removes slivers. */
  refine: boolean;
  /**
   * The wanted edge length inside. The surface should follow it already, since sizes also grow from the surface's
   * triangles.
   */
  size?: (x: number, y: number, z: number) => number;
  /** More tets than this is an InputError. */
  elementLimit: number;
  /**
   * This is called only for curved faces and their edges. Without it, the triangles themselves are the true surface.
   */
  project?: SurfaceProjection;
  /** Whether mid-side nodes will be projected too. The boundary is then divided where that could fold a tet. */
  quadratic?: boolean;
  /** This many of the first points never slide, as the vertices of a body must not. */
  fixedPoints?: number;
  /** Points at features that are too small for the size. They stay, and their tets may be flat. */
  crampedPoints?: number[];
  /** No boundary edge is divided into halves much shorter than this to improve a tet's shape. */
  shortestEdge?: number;
  /** The faces that another mesh shares. Once they are recovered, their triangles and points stay as they are. */
  sharedTags?: Set<number>;
  /** The curved faces whose diagonals another mesh has chosen. */
  settledTags?: Set<number>;
  /** About how many tets there will be. */
  expectedTets?: number;
  /** Receives the share of the work that is done. */
  onProgress?(fraction: number): void;
  /** Names a face in an error message. */
  faceName?: (tag: number) => string;
}

export interface VolumeMesh {
  /**
   * The x, y and z of each point. The surface's points come first, in their order. To remove a sliver, refinement may
   * slide a point that lies inside a face along that face. Points on an edge between two tags stay where they are.
   */
  points: Float64Array;
  /** Four points per tet, in Abaqus order: 0, 1, 2 run anticlockwise seen from 3. */
  tets: Int32Array;
  /**
   * Three numbers for each boundary face: its tet, its side and its tag. Sides count from 0 in Abaqus order, and have
   * the corners 012, 013, 123 and 023.
   */
  boundary: Int32Array;
  /** The number of points that were added to recover the boundary. Those of refinement are not counted. */
  steinerPoints: number;
  /** The boundary nodes that had to stay off the true surface, to keep every element positive. */
  offSurface: number[];
  /** The centres of the tets that refinement left with a dihedral angle under 10°, away from sharp angles and cramped points. */
  slivers: Vec3[];
}
