// What each kind of constraint says about the mesh. Its equations are in system/constraints/kinds.ts.
import type { ConstraintData, Coupling, PrescribedValue } from "./conditions.ts";
import type { Renumbering } from "./mesh.ts";
import { eachOnce } from "./new_indices.ts";
import type { Tie } from "./tie.ts";
import { renumberEdge } from "./topology.ts";

/** The data of one kind of constraint. */
export type ConstraintOf<Kind extends ConstraintData["kind"]> = Extract<ConstraintData, { kind: Kind }>;

interface ConstraintTraits<Data> {
  /** Whether it holds nodes against the ground. Otherwise it ties nodes to one another. */
  readonly isSupport: boolean;
  /** The nodes that its selector picked, if it has one selector. */
  pickedNodes?(data: Data): readonly number[];
  /** The lists of nodes that it ties to one another. */
  ties?(data: Data): (readonly number[])[];
  /** The values that it gives to degrees of freedom at each of the picked nodes. */
  heldValues?(data: Data): readonly PrescribedValue[];
  /** The members that change when the mesh is renumbered. */
  renumbered(data: Data, renumbering: Renumbering): Partial<Data>;
}

const CONSTRAINT_TRAITS: { [Kind in ConstraintData["kind"]]: ConstraintTraits<ConstraintOf<Kind>> } = {
  prescribed: {
    isSupport: true,
    pickedNodes: ({ nodes }) => nodes,
    heldValues: ({ values }) => values,
    renumbered: ({ nodes }, newIndex) => ({ nodes: eachOnce(nodes, newIndex.nodes) }),
  },
  symmetry: {
    isSupport: true,
    pickedNodes: ({ nodes }) => nodes,
    renumbered: ({ nodes }, newIndex) => ({ nodes: eachOnce(nodes, newIndex.nodes) }),
  },
  equations: {
    isSupport: false,
    ties: ({ equations }) => equations.map((terms) => terms.map(({ node }) => node)),
    renumbered: ({ equations }, newIndex) => ({
      equations: equations.map((terms) => terms.map((term) => ({ ...term, node: newIndex.nodes[term.node] }))),
    }),
  },
  coupling: {
    isSupport: false,
    pickedNodes: ({ nodes }) => nodes,
    ties: ({ reference, nodes }) => [[reference, ...nodes]],
    renumbered: ({ reference, nodes, faces }, newIndex) => ({
      nodes: eachOnce(nodes, newIndex.nodes),
      faces: eachOnce(faces, newIndex.faces),
      reference: newIndex.nodes[reference],
    }),
  },
  tie: {
    isSupport: false,
    ties: ({ nodes }) => [nodes],
    renumbered: ({ on, to, onEdges, toEdges, onNodes, nodes }, newIndex) => ({
      on: eachOnce(on, newIndex.faces),
      to: eachOnce(to, newIndex.faces),
      onEdges: [...new Set(onEdges.map((key) => renumberEdge(key, newIndex.nodes)))],
      toEdges: [...new Set(toEdges.map((key) => renumberEdge(key, newIndex.nodes)))],
      onNodes: eachOnce(onNodes, newIndex.nodes),
      nodes: eachOnce(nodes, newIndex.nodes),
    }),
  },
  temperature: {
    isSupport: true,
    pickedNodes: ({ nodes }) => nodes,
    renumbered: ({ nodes }, newIndex) => ({ nodes: eachOnce(nodes, newIndex.nodes) }),
  },
};

function traitsOf({ kind }: ConstraintData): ConstraintTraits<ConstraintData> {
  return CONSTRAINT_TRAITS[kind] as ConstraintTraits<ConstraintData>;
}

export function isSupport(constraint: ConstraintData): boolean {
  return traitsOf(constraint).isSupport;
}

export function pickedNodesOf(constraint: ConstraintData): readonly number[] | undefined {
  return traitsOf(constraint).pickedNodes?.(constraint);
}

export function tiesOf(constraint: ConstraintData): (readonly number[])[] {
  return traitsOf(constraint).ties?.(constraint) ?? [];
}

/** Every node that a constraint involves. A node may be listed more than once. */
export function nodesOfConstraint(constraint: ConstraintData): readonly number[] {
  return isSupport(constraint) ? pickedNodesOf(constraint)! : tiesOf(constraint).flat();
}

export function heldValuesOf(constraint: ConstraintData): readonly PrescribedValue[] {
  return traitsOf(constraint).heldValues?.(constraint) ?? [];
}

export function renumberedConstraint(constraint: ConstraintData, renumbering: Renumbering): Partial<ConstraintData> {
  return traitsOf(constraint).renumbered(constraint, renumbering);
}

/** Whether a constraint makes nodes follow a reference node. */
export function isCoupling<C extends ConstraintData>(constraint: C): constraint is C & Coupling {
  return constraint.kind === "coupling";
}

export function couplingsOf<C extends ConstraintData>(constraints: readonly C[]): (C & Coupling)[] {
  return constraints.filter(isCoupling);
}

/** Whether a constraint bonds two meshes. */
export function isTie<C extends ConstraintData>(constraint: C): constraint is C & Tie {
  return constraint.kind === "tie";
}

export function tiesAmong<C extends ConstraintData>(constraints: readonly C[]): (C & Tie)[] {
  return constraints.filter(isTie);
}
