// Where each kind of load acts, and what its values mean. Its nodal forces are in system/loads/kinds.ts.
import type { Field, VectorField } from "../base/field.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { LoadData } from "./conditions.ts";
import type { CellKind } from "./integration.ts";
import type { Renumbering } from "./mesh.ts";
import { eachOnce } from "./new_indices.ts";
import { renumberEdge } from "./topology.ts";

/** The data of one kind of load. */
export type LoadOf<Kind extends LoadData["kind"]> = Extract<LoadData, { kind: Kind }>;

export interface LoadTraits {
  /** What it acts on. Its data lists those in a member of this name. */
  readonly actsOn: "nodes" | CellKind;
  /** Its `value` is a force in fixed directions, per unit of length, area, volume or mass. */
  readonly isForceField?: boolean;
  /** That force is per unit of mass. */
  readonly isPerMass?: boolean;
  /** Its `value` pushes against the normal of its faces, and so turns with them. */
  readonly followsSurface?: boolean;
  /** It comes from the surroundings, which do not reach a face that is bonded to another. */
  readonly isFromOutside?: boolean;
  /** Its formulas give a displacement, from which linear theory derives the force. */
  readonly isFromLinearTheory?: boolean;
  /** Its fields are different quantities, and not the components of one. */
  readonly hasUnlikeFields?: boolean;
  /** The heat that it puts in is not linear in the temperature. */
  readonly isNonlinear?: boolean;
}

const LOAD_TRAITS: Record<LoadData["kind"], LoadTraits> = {
  nodal: { actsOn: "nodes" },
  point: { actsOn: "elements" },
  pressure: { actsOn: "faces", isFromOutside: true, followsSurface: true },
  traction: { actsOn: "faces", isForceField: true },
  line: { actsOn: "edges", isForceField: true },
  body: { actsOn: "elements", isForceField: true },
  acceleration: { actsOn: "elements", isForceField: true, isPerMass: true },
  manufactured: { actsOn: "elements", isFromLinearTheory: true },
  flux: { actsOn: "faces", isFromOutside: true },
  heatSource: { actsOn: "elements" },
  nodalHeat: { actsOn: "nodes" },
  convection: { actsOn: "faces", isFromOutside: true, hasUnlikeFields: true },
  radiation: { actsOn: "faces", isFromOutside: true, hasUnlikeFields: true, isNonlinear: true },
};

export function loadTraitsOf({ kind }: LoadData): LoadTraits {
  return LOAD_TRAITS[kind];
}

/**
 * The nodes, edges, faces or elements that a load acts on, by their numbers in a `Selection`. It is undefined for a
 * load on everything that has mass.
 */
export function placesOf(load: LoadData): readonly number[] | undefined {
  return (load as Partial<Record<LoadTraits["actsOn"], readonly number[]>>)[loadTraitsOf(load).actsOn];
}

/** The places of a load if they are of one sort, and otherwise none. */
export function loaded(sort: "nodes" | "edges" | "faces", load: LoadData): readonly number[] {
  return loadTraitsOf(load).actsOn === sort ? placesOf(load)! : [];
}

export function isForceField<L extends LoadData>(load: L): load is L & { value: VectorField } {
  return loadTraitsOf(load).isForceField === true;
}

export function followsSurface<L extends LoadData>(load: L): load is L & { faces: readonly number[]; value: Field } {
  return loadTraitsOf(load).followsSurface === true;
}

/** Whether a load is a list of forces and moments on nodes. */
export function isNodalForces<L extends LoadData>(load: L): load is L & LoadOf<"nodal"> {
  return load.kind === "nodal";
}

/** Whether a load acts at one point of a beam, between its nodes. */
export function isBetweenNodes<L extends LoadData>(load: L): load is L & LoadOf<"point"> {
  return load.kind === "point";
}

/** The moment that a load applies as forces in fixed directions, where its nodes have no rotations to take it. */
export function coupleOf(load: LoadData): Vec3 | undefined {
  return "couple" in load ? load.couple : undefined;
}

/** The angular velocity of a centrifugal load. */
export function spinOf(load: LoadData): Vec3 | undefined {
  return load.kind === "acceleration" ? load.spin : undefined;
}

/** Whether a load is an exchange of heat with surroundings, as convection and radiation are. */
export function isExchange<L extends LoadData>(load: L): load is L & LoadOf<"convection" | "radiation"> {
  return "ambient" in load;
}

/** The members that change when the mesh is renumbered. Loads on nodes or edges that become one add up. */
export function renumberedLoad(load: LoadData, newIndex: Renumbering): Partial<LoadData> {
  const places = placesOf(load);
  if (!places) return {};
  const { actsOn } = loadTraitsOf(load);
  if (actsOn === "nodes") return { nodes: places.map((node) => newIndex.nodes[node]) };
  if (actsOn === "edges") return { edges: places.map((edge) => renumberEdge(edge, newIndex.nodes)) };
  return { [actsOn]: eachOnce(places, newIndex[actsOn]) };
}
