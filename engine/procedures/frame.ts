// What a procedure hands to the results. A frame names its sources, and results/fields.ts says what is read from each.
import type { Vec3 } from "../base/vec3.ts";
import type { Beam } from "../elements/beams/beam.ts";
import type { YieldedBeam } from "../elements/beams/yielded_beam.ts";
import type { Rule } from "../elements/quadrature.ts";
import type { ContactAction } from "../model/contact.ts";
import type { ElementArrays, MeshHistory } from "../system/element_cursor.ts";
import type { SpringStrain } from "../system/springs.ts";
import type { EnergyAccount } from "./reported.ts";

/** Gives the numbers of a source at a node, or undefined where the node has none. */
export type NodalValues = (node: number) => Float64Array | undefined;

/** Fills the numbers of an element's integration points, and returns the rule that places those points. */
export type PointFiller = (values: Float64Array, element: number) => Rule;

/** How the numbers inside the elements are found. */
type ElementOrigin =
  /** Each element works them out from the step's unknowns, which worker threads can do. */
  | {
    readonly from: "unknowns";
    readonly unknowns: Float64Array;
    /** A nonlinear step adds these. Its elements may have another shape and temperature than the model's. */
    readonly arrays?: ElementArrays;
    readonly isFinite?: boolean;
    readonly history?: MeshHistory;
  }
  /** The procedure has stored them for each integration point. */
  | { readonly from: "points"; readonly fill: PointFiller }
  /** Another solver has already averaged them at the nodes. */
  | { readonly from: "nodes"; readonly values: Float64Array };

/** A source that lives inside the elements, such as stress. Results extrapolate it to the nodes. */
export type ElementValues = ElementOrigin & {
  /** The count of numbers at each point. */
  readonly size: number;
  /** Where walls give their `LAYER_STATE`: the layer, counted from 1, or 0 for the whole wall. */
  readonly layer?: number;
  /** True for states (see `STATE`) that may hold plastic strain. */
  readonly mayYield?: boolean;
  /** For each element, the greatest factor that rate and temperature put on its yield stress. The default is 1. */
  readonly yieldFactors?: Float64Array;
};

/** One beam in one frame. A `fraction` runs from 0 at the beam's first node to 1 at its second. */
export interface BeamState {
  /** Whether anything acts on the beam between its nodes. */
  readonly isLoaded: boolean;
  /** The places at which a load is concentrated, so that the forces jump. */
  readonly jumps?: readonly number[];
  /** N, Vy, Vz, T, My and Mz, in the section's own axes. */
  forces(fraction: number): number[];
  /** Both are in global axes. The rotation is its axis times its angle. */
  motion(fraction: number): { displacement: Vec3; rotation: Vec3 };
  /** As in `LineLoad`, where the beam is heated. */
  freeStrain?(fraction: number): number[];
  /** True for a beam of a plastic material, in a step in which it may yield. */
  readonly mayYield?: boolean;
  /** Its fibres, once any has yielded. */
  readonly yielded?: YieldedBeam;
  /** The section's own axes after a large rotation. A step with small rotations leaves this out. */
  turnedAxes?(fraction: number): [Vec3, Vec3, Vec3];
}

/** The state of a step at one place on its axis. */
export interface Frame {
  /** The time of the frame, or the frequency or load factor of a mode. A step that has no axis leaves it out. */
  readonly at?: number;
  /** Under arc-length control, the share of the way that the conditions have gone. It may fall, and be negative. */
  readonly loadFactor?: number;
  /** True in an equilibrium that the least disturbance would leave, if the loads were held. */
  readonly isUnstable?: boolean;
  /** Whether forces act at the displaced nodes, as they do with finite kinematics. */
  readonly isMoved?: boolean;
  /** The step's unknowns, laid out by its `Dofs`. */
  readonly unknowns?: Float64Array;
  /** The sources that have values at nodes, by name. */
  readonly nodal: Readonly<Record<string, NodalValues | undefined>>;
  /** The sources that have values inside elements, by name. */
  readonly inElements: Readonly<Record<string, ElementValues | undefined>>;
  /** The `WALL_STATE` of the shells and membranes, from which their stress and their forces follow. */
  readonly walls?: ElementValues;
  /** Gives the force that a spring carries in each of its strains. */
  tensionOf?(strain: SpringStrain): { tension: number; axis: Vec3 };
  /** What each contact between bodies does, by its name. The nodal sources `contactPressure`, `gap` and `slip` go with it. */
  readonly contacts?: ReadonlyMap<string, () => ContactAction>;
  /** What the cuts of the bolts put on their twins, from the first twin on. A step that tightens no bolts leaves this out. */
  readonly cutForces?: Float64Array;
  /** A step in which beams carry no forces leaves this out. */
  beams?(element: number, beam: Beam): BeamState;
  /** A step that does not deform the model leaves this out. */
  energy?(): EnergyAccount;
}

/** The sources that only walls have. */
export const WALL_SOURCES: readonly string[] = ["shellForce", "shellMoment"];

export function hasSource({ nodal, inElements, walls }: Frame, source: string): boolean {
  return (nodal[source] ?? inElements[source] ?? (WALL_SOURCES.includes(source) ? walls : undefined)) !== undefined;
}
