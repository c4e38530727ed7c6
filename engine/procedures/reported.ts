// The figures that procedures report about a solved step, as `solve.run`, `solve.modes` and `solve.energy` give them.
import type { Vec3 } from "../base/vec3.ts";

/** The energies of one frame. */
export type EnergyAccount = {
  strain: number;
  kinetic: number;
  /** The work of the loads, of prescribed motions and of walls. */
  external: number;
  /** The artificial energies, of hex8r and of hex20r. */
  hourglass?: number;
  stabilisation?: number;
  /** The work of plastic flow. */
  plastic?: number;
  /** The work of friction. */
  friction?: number;
  /** Only an explicit step has this and the members below. */
  viscous?: number;
  total?: number;
  initial?: number;
  contact?: number;
  imbalance?: number;
};

export type StaticFigures = {
  solver: "direct" | "iterative";
  residual: number;
  errorEstimate: number;
  iterations?: number;
};

export type ModalFigures = {
  frequencies: number[];
  rigidModes: number;
  /** The Sturm check: `count` modes lie below `frequency`. */
  sturm: { frequency: number; count: number };
  errorEstimate: number;
};

export type BucklingFigures = {
  /** The lowest positive factors on the loads, ascending, and the negative ones that are nearer to zero than the first. */
  factors: number[];
  reversed: number[];
  /** The proof that none was skipped: `count` factors lie between zero and `factor`. */
  bound: { factor: number; count: number };
  errorEstimate: number;
};

export type ExplicitFigures = {
  mass: number;
  increments: number;
  minIncrement: number;
  maxIncrement: number;
  energy: EnergyAccount;
  energyError: number;
};

export type NonlinearFigures = {
  increments: number;
  /** Newton's iterations, those of increments that were cut back included. */
  iterations: number;
  /** Under arc-length control: the load factor at the end, and those at which it turned, in the order of the path. */
  loadFactor?: number;
  limitLoads?: number[];
};

/** Every step counts its free unknowns. The other figures depend on the kind of step. */
export type StepFigures =
  & { dofs: number }
  & Partial<StaticFigures & ModalFigures & BucklingFigures & ExplicitFigures & NonlinearFigures>;

/** A row of six numbers runs along x, y and z, and then about those axes through the centre of mass. */
export type ModalMasses = {
  mass: number;
  centreOfMass: Vec3;
  momentsOfInertia: number[];
  /** These two have a row for each mode. */
  participationFactors: number[][];
  effectiveMasses: number[][];
  /** One row, summed over the modes. */
  effectiveMassFractions: number[];
};

/** The heat of a whole step in time, as energies: what the loads and the fixed temperatures put in, and what is stored. */
export type HeatAccount = { applied: number; reactions: number; stored: number; imbalance: number };
