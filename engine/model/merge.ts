// Merging nodes that lie at one place. Every check comes before the first change, since a merge cannot be taken back.
import { InputError } from "../base/errors.ts";
import { formatNumber, quote } from "../base/text.ts";
import { distance } from "../base/vec3.ts";
import { describeCondition } from "./conditions.ts";
import { couplingsOf } from "./constraint_kinds.ts";
import type { Mesh } from "./mesh.ts";
import type { Model } from "./model.ts";
import { nodesWithin } from "./node_search.ts";
import { followRenumbering } from "./renumber.ts";
import { holds } from "./selection.ts";
import { elementsAt, isSolidNode, isTurningNode, Tolerances } from "./topology.ts";

export interface Merge {
  /** For each node that is removed, the node that takes its place. */
  readonly keptOf: ReadonlyMap<number, number>;
  readonly largestGap: number;
  /** A node of a solid and one with rotations that lie at one place and stay apart, if there are any. */
  readonly hinge?: [number, number];
}

type NodeRole = "solid" | "turning" | "both" | "loose";

function roleOf({ mesh, referenceNodes }: Model, node: number, tolerance?: number): NodeRole {
  const turns = referenceNodes.has(node) || isTurningNode(mesh, node);
  if (isSolidNode(mesh, node)) return turns ? "both" : "solid";
  return turns && (referenceNodes.has(node) || !isSkinNode(mesh, node, tolerance)) ? "turning" : "loose";
}

/** A wall that lies on a solid with all its nodes cannot hinge on it. */
function isSkinNode(mesh: Mesh, node: number, tolerance?: number): boolean {
  const liesOnSolid = (own: number): boolean =>
    nodesWithin(mesh, mesh.position(own), tolerance ?? mesh.indexed(Tolerances).at(own)).some((near) =>
      isSolidNode(mesh, near)
    );
  return elementsAt(mesh, node).some((element) =>
    mesh.typeOf(element).family.isWall && mesh.nodesOf(element).every(liesOnSolid)
  );
}

/**
 * Each node in turn takes in those near it, so none moves by more than the tolerance. By default that is the smaller of
 * the two nodes' own.
 */
export function planMerge(model: Model, nodes: readonly number[], tolerance?: number): Merge {
  const { mesh } = model;
  const own = mesh.indexed(Tolerances);
  const keptOf = new Map<number, number>();
  const kept = new Set<number>();
  let largestGap = 0;
  let hinge: Merge["hinge"];
  const isUsed = (node: number): boolean => elementsAt(mesh, node).length > 0;
  // Nodes of elements go first, so that a loose node never takes the place of one of them.
  for (const node of [...nodes.filter(isUsed), ...nodes.filter((node) => !isUsed(node))]) {
    if (keptOf.has(node)) continue;
    const position = mesh.position(node);
    const group = [node];
    for (const other of nodesWithin(mesh, position, tolerance ?? own.at(node))) {
      if (other === node || keptOf.has(other) || kept.has(other) || !holds(nodes, other)) continue;
      const gap = distance(position, mesh.position(other));
      if (gap > (tolerance ?? own.at(other))) continue;
      const roles = [...group, other].map((member) => roleOf(model, member, tolerance));
      if (roles.includes("solid") && roles.includes("turning") && !roles.includes("both")) {
        hinge ??= [node, other];
        continue;
      }
      for (const member of group) checkApart(mesh, member, other);
      group.push(other);
      keptOf.set(other, node);
      kept.add(node);
      largestGap = Math.max(largestGap, gap);
    }
  }
  checkCouplings(model, keptOf);
  checkSprings(model, keptOf);
  return { keptOf, largestGap, hinge };
}

/** Refuses to merge two nodes of one element, unless it is a solid that is already collapsed there. */
function checkApart(mesh: Mesh, a: number, b: number): void {
  const element = elementsAt(mesh, a).find((element) => mesh.nodesOf(element).includes(b));
  if (element === undefined) return;
  const gap = distance(mesh.position(a), mesh.position(b));
  if (gap === 0 && !mesh.typeOf(element).family.hasAxis) return;
  throw new InputError(
    `The merge would collapse ${mesh.describeElement(element)}, which has two nodes ${formatNumber(gap, 3)} apart. ` +
      `Give a smaller "tolerance", or leave those nodes out of "on".`,
  );
}

function checkCouplings({ mesh, constraints }: Model, keptOf: Merge["keptOf"]): void {
  const kept = (node: number): number => keptOf.get(node) ?? node;
  for (const constraint of couplingsOf(constraints)) {
    const twin = constraint.nodes.find((node) => kept(node) === kept(constraint.reference));
    if (twin === undefined) continue;
    throw new InputError(
      `The merge would tie ${mesh.describeNode(twin)} to itself through ${describeCondition(constraint)}. ` +
        `Remove that coupling, or leave the node out of "on".`,
    );
  }
}

/** A spring whose ends are one node would become a rigid joint. */
function checkSprings({ mesh, springs }: Model, keptOf: Merge["keptOf"]): void {
  const kept = (node: number): number => keptOf.get(node) ?? node;
  for (const { name, isGrounded, links } of springs.values()) {
    const link = isGrounded ? undefined : links.find(({ nodes: [a, b] }) => kept(a) === kept(b));
    if (!link) continue;
    throw new InputError(
      `The merge would join the two ends of the spring ${quote(name)}, and so make it rigid. ` +
        `Leave ${mesh.describeNode(link.nodes[0])} out of "on".`,
    );
  }
}

/** Merges the nodes in the mesh, and in everything that refers to them. */
export function applyMerge(model: Model, { keptOf }: Merge): void {
  if (keptOf.size > 0) followRenumbering(model, model.mesh.mergeNodes(keptOf));
}
