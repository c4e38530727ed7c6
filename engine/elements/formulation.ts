import type { ElementHistory } from "../materials/history.ts";
import type { OrientedMaterial } from "../materials/material.ts";
import type { NodalField } from "./physics.ts";
import type { Rule } from "./quadrature.ts";

/** In conduction, the stiffness is the conductance, and the mass is the heat capacity. */
export type MatrixKind = "stiffness" | "mass";

/** What every section has. A section is plain data, so that it can be sent to a worker thread. */
export type SectionBase = OrientedMaterial;

/** The temperatures at the nodes of an element in a structural step, and those at which it has no thermal strain. */
export interface Heating {
  readonly temperatures: Float64Array;
  readonly references: Float64Array;
  /** In a wall, the rise of the temperature per unit of height along its normal. It is zero if left out. */
  readonly gradients?: Float64Array;
}

/** The state at which an element's response is wanted. */
export interface ElementState {
  /** The element's unknowns, in the order of its matrices. */
  readonly values: Float64Array;
  /** Whether displacements and rotations may be large. */
  readonly isFinite: boolean;
  /** The matrix that the tangent stands for. Only a heat capacity makes "mass" depend on the state. */
  readonly kind?: MatrixKind;
  /** What the element remembers, if it has a `historySize`. */
  readonly history?: ElementHistory;
  /** What acts on a beam between its nodes (see beams/span.ts). */
  readonly span?: Float64Array;
  /**
   * The last change of `values` in Newton's loop, with rotations as spins. An element may find its stress at the strains that are
   * linear in that change, as the last tangent foresaw them, and follow its tangent over the rest. That is Newton's method for
   * the mixed equations, which converges from further away.
   */
  readonly change?: Float64Array;
}

/** What an element gives at its points: stress and strain (see `STATE` and `WALL_STATE`), or the heat flux. */
export interface PointOutputs {
  /** The points at which the outputs lie. */
  readonly rule: Rule;
  /** True where `fill` gives the values at the nodes, since the element extrapolates in axes of its own. */
  readonly isAtNodes?: boolean;
  /**
   * Fills the outputs of one point after another, from the element's unknowns. A nonlinear step gives the `history`, whose
   * accepted part is then that of these very values.
   */
  fill(out: Float64Array, values: Float64Array, isFinite?: boolean, history?: ElementHistory): void;
  /** Fills the `LAYER_STATE` of a wall that has moved far or may yield. Layers count from 1, and 0 is the whole wall. */
  fillLayer?(out: Float64Array, layer: number, at: ElementState): void;
}

/**
 * The equations of one element type in one physics. Each thread has one of each, and moves it from element to element.
 * Its vectors and row-major matrices run node by node, and within a node field by field.
 */
export interface Formulation<Section extends SectionBase = SectionBase> {
  readonly fields: readonly NodalField[];
  /** The number of unknowns. */
  readonly size: number;
  /** Left out where results are read in another way, as they are along a beam. */
  readonly outputs?: PointOutputs;
  /**
   * Takes on an element. `coordinates` holds x, y, z per node, and must stay as it is until the next move.
   * So must `heating`. `released` is the mask of the freedoms that the element does not share with its nodes.
   */
  moveTo(coordinates: Float64Array, section: Section, released: number, heating?: Heating): void;
  /** How many numbers the element remembers in a nonlinear step, those of `HISTORY` included. It may be 0. */
  historySize?(): number;
  /** Fills the first size × size numbers of `out`. */
  fillMatrix(out: Float64Array, kind: MatrixKind): void;
  /**
   * Fills the internal force at a state, and its derivative if `tangent` is given. It returns false if the state is
   * impossible, as when the element has inverted. A formulation that leaves this out is linear.
   * Under finite kinematics the tangent is the second derivative of the energy, by displacements and by spins of the
   * nodes about fixed axes. It is symmetric.
   */
  fillResponse?(force: Float64Array, tangent: Float64Array | undefined, at: ElementState): boolean;
  /**
   * Fills the geometric stiffness of the stress that some displacements and the element's temperature give. It is left
   * out where the stress depends on loads between the nodes, as in a beam.
   */
  fillGeometric?(out: Float64Array, values: Float64Array): void;
  /** The elastic energy. It is left out where that depends on loads between the nodes, as in a beam. */
  strainEnergy?(values: Float64Array, isFinite: boolean, history?: ElementHistory): number;
  /** In rubber or a plastic material, the work that the uneven part of its change of volume has taken so as not to lock. */
  volumeGive?(values: Float64Array, isFinite: boolean, history?: ElementHistory): number;
  /** Fills the nodal forces that stand for the thermal strain of a heated element. It is left out likewise. */
  fillThermalForces?(force: Float64Array): void;
  /** The part of ½ uᵀ K u that lies in a stabilisation, and so belongs to no strain. */
  artificialEnergy?(values: Float64Array, isFinite?: boolean, history?: ElementHistory): number;
}
