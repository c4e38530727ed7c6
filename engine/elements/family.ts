import type { Vec3 } from "../base/vec3.ts";
import type { Formulation, SectionBase } from "./formulation.ts";
import type { Physics } from "./physics.ts";
import type { Rule } from "./quadrature.ts";
import type { Shape } from "./shapes.ts";

/** Element types that take one kind of section. Code outside this folder asks these questions, and never for the kind. */
export interface ElementFamily<Section extends SectionBase = SectionBase> {
  /** Whether its cells are three-dimensional. Then they have faces, can hold a point, and can be inverted. */
  readonly fillsVolume: boolean;
  /** Whether it is a straight line between two nodes, along which loads act and section forces are read. */
  readonly hasAxis: boolean;
  /** Whether it is a thin wall in space, whose two faces are its top and its bottom. */
  readonly isWall: boolean;
  /** Whether it is a cut through a body in the plane z = 0. Its faces are its edges, and its nodes stay in the plane. */
  readonly isPlane: boolean;
  /** Whether its nodes have rotations in a structural step. */
  readonly hasRotations: boolean;
  /**
   * The factor that turns a cell's length, area or volume into a volume of material: an area, a depth, or 1. It is that
   * of the point which has the shape functions `N` and lies at `position`.
   */
  crossSection(section: Section, N: ArrayLike<number>, position: Vec3): number;
  /** Whether a stress can be worked out in an element with this section. */
  givesStress(section: Section): boolean;
  /** Builds a type's formulation for each physics in which the family takes part. */
  readonly formulations: Partial<Record<Physics, (type: TypeDefinition) => Formulation<Section>>>;
}

/** What a formulation needs to know of an element type. */
export interface TypeDefinition {
  readonly shape: Shape;
  /** Which of its family's structural formulations it has. */
  readonly formulation: string;
  /** The points at which the geometry is sampled for stiffness, and at which an element is judged inverted. */
  readonly rule: Rule;
  /** Exact for the mass matrix of an undistorted element; also used for body loads. */
  readonly massRule: Rule;
}
