import { InputError } from "../../base/errors.ts";
import { cross, subtract, type Vec3 } from "../../base/vec3.ts";
import { DOF_NAMES } from "../../model/conditions.ts";
import { TEMPERATURE_DOF } from "../deck_elements.ts";
import { nodeSelector } from "../groups.ts";
import type { Card } from "./card.ts";
import { isPlane, isTruss, PLANE_TRUSS, POINT_MASS } from "./cell_types.ts";
import type { Deck, InstanceMotion } from "./deck.ts";
import { axesFrom, unit } from "./placement.ts";
import { Missing } from "./report.ts";
import type { DataLine } from "./row.ts";

/** A degree of freedom of the model, 0 to 5, and its share in one of the deck's. */
export interface DofShare {
  readonly node: number;
  readonly dof: number;
  readonly factor: number;
}

/** A deck's degree of freedom, 1 to 6, as 0 to 5. */
export function readDof(row: DataLine, field: number, otherwise: number | string = "a degree of freedom"): number {
  const dof = row.integer(field, otherwise);
  if (dof >= 1 && dof <= 6) return dof - 1;
  const remedy = dof === TEMPERATURE_DOF
    ? "It is the temperature, which only *BOUNDARY and *CFLUX take, on a line of its own."
    : "Use 1 to 3 for translations, 4 to 6 for rotations.";
  throw new InputError(`The degree of freedom ${dof} is not supported. ${remedy}`);
}

/** Which degrees of freedom a deck's nodes have, and what their numbers mean. */
export class Freedoms {
  /** Nodes that a coupling holds, and whether it gives them rotations. */
  readonly coupled = new Map<number, boolean>();
  /** CalculiX keeps a rigid body's rotations as the translations of a second node: from that to the reference node. */
  readonly rotationNodes = new Map<number, number>();
  /** The reference nodes of rigid bodies. */
  readonly rigidReferences = new Set<number>();
  readonly kinematicReferences = new Set<number>();
  /** By the reference node of a distributing coupling: its surface's nodes, and whether its card lists rotations. */
  readonly distributing = new Map<number, { nodes: number[]; listsRotations: boolean }>();
  /** Nodes that only equations hold, with the translations that those use. */
  readonly dummies = new Map<number, Set<number>>();
  /** The local axes of nodes under *TRANSFORM. */
  readonly axes = new Map<number, InstanceMotion["axes"]>();

  /** The degrees of freedom in which springs and dashpots act on a node. */
  readonly linked = new Map<number, Set<number>>();

  constructor(private readonly deck: Deck) {}

  addLinks(nodes: readonly number[], dofs: readonly number[]): void {
    for (const node of nodes) this.linked.set(node, new Set([...this.linked.get(node) ?? [], ...dofs]));
  }

  /** Whether a beam or a shell gives the node rotations. */
  isBeamNode(node: number): boolean {
    const { kinds } = this.deck.mesh;
    return this.deck.mesh.cellsAt(node).some((cell) => kinds[cell].type?.family.hasRotations && !isTruss(kinds[cell]));
  }

  /** Whether a plane element holds the node at its z. */
  isFlat(node: number): boolean {
    const { mesh } = this.deck;
    return mesh.cellsAt(node).some((cell) => isPlane(mesh.kinds[cell]) || mesh.kinds[cell] === PLANE_TRUSS);
  }

  has(node: number, dof: number): boolean {
    const { mesh } = this.deck;
    if (this.rotationNodes.has(node)) return dof < 3;
    if (this.dummies.has(node)) return this.dummies.get(node)!.has(dof);
    if (dof >= 3) return this.coupled.get(node) || this.isBeamNode(node) || this.linked.get(node)?.has(dof) === true;
    if (dof === 2 && this.isFlat(node)) return false;
    return this.coupled.has(node) || this.linked.has(node) ||
      mesh.cellsAt(node).some((cell) => mesh.kinds[cell].type || mesh.kinds[cell] === POINT_MASS);
  }

  /** An equation gives a translation to a node that nothing else holds. */
  useInEquation(node: number, dof: number): void {
    const isDummy = this.dummies.has(node) || !(this.has(node, 0) || this.axes.has(node));
    if (isDummy && dof < 3) this.dummies.set(node, (this.dummies.get(node) ?? new Set<number>()).add(dof));
    this.require(node, dof, "this equation");
  }

  /** `use` is as in "a force". */
  require(node: number, dof: number, use: string): void {
    if (this.has(node, dof)) return;
    const id = this.deck.mesh.nodeIds.idOf(node);
    if (dof === 2 && this.isFlat(node)) {
      throw new Missing(`Node ${id} stays in its plane, so it cannot take ${use} along z. Use the directions 1 and 2.`);
    }
    throw new Missing(
      dof >= 3 && this.has(node, 0)
        ? `Node ${id} has no rotations, so it cannot take ${use}. Put that on the reference node of a *COUPLING.`
        : `No element holds node ${id}, so it cannot take ${use}. Pick a node of the mesh.`,
    );
  }

  /** A node's degree of freedom as a sum of the model's, which are along the global axes. */
  termsOf(node: number, dof: number): DofShare[] {
    const reference = this.rotationNodes.get(node);
    const axis = this.axes.get(node)?.[dof % 3];
    const first = reference !== undefined || dof >= 3 ? 3 : 0;
    const terms = axis?.map((factor, i) => ({ node: reference ?? node, dof: first + i, factor }));
    return terms?.filter(({ factor }) => factor !== 0) ??
      [{ node: reference ?? node, dof: first + dof % 3, factor: 1 }];
  }

  /** Rectangular: a vector along x and one in the xy plane. Cylindrical: two points on the axis; x is radial. */
  readTransform(card: Card): void {
    const { deck } = this;
    const [row] = card.fewRows(1, 1);
    const a = row.atMost(6).vector(0);
    const b = row.vector(3);
    const cylindrical = (point: Vec3): InstanceMotion["axes"] => {
      const z = unit(subtract(b, a), "The axis");
      const y = unit(cross(z, subtract(point, a)), "The radius to a node on the axis");
      return [cross(y, z), y, z];
    };
    deck.report.warn(card.place, "Results are in global axes, also at the nodes under *TRANSFORM.");
    const rectangular = card.word("TYPE") === "C" ? undefined : axesFrom(a, b);
    for (const node of new Set(deck.namedTargets("node", card.need("NSET")).items)) {
      if (this.axes.has(node)) {
        throw new InputError(`Node ${deck.mesh.nodeIds.idOf(node)} has two transforms. Keep one.`);
      }
      this.axes.set(node, rectangular ?? cylindrical(deck.mesh.position(node)));
    }
  }
}

export function equationTerms({ mesh }: Deck, terms: readonly DofShare[]): object[] {
  return terms.filter(({ factor }) => factor !== 0)
    .map(({ node, dof, factor }) => ({ on: nodeSelector(mesh, [node]), dof: DOF_NAMES[dof], factor }));
}

export const ALL_DOFS = [0, 1, 2, 3, 4, 5];

/** The degrees of freedom from one field's to the next's, which may be empty. */
export function dofRange(row: DataLine, field: number): number[] {
  const first = readDof(row, field);
  const last = row.real(field + 1, 0) === 0 ? first : readDof(row, field + 1);
  if (last >= first) return ALL_DOFS.slice(first, last + 1);
  throw new InputError(`The last degree of freedom, ${last + 1}, is below the first. Swap them.`);
}
