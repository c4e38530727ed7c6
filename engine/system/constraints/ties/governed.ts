// The directions in which constraints already govern the nodes of a tie.
import { addScaled, AXES, dot, norm, normalize, type Vec3 } from "../../../base/vec3.ts";
import { TOLERANCE } from "../../../model/topology.ts";
import type { Dofs } from "../../dofs.ts";
import type { ConstraintRow } from "../row.ts";
import { type Relation, shiftKey, spinKey } from "./relation.ts";

/** Directions within this angle of a span lie in it. */
const WITHIN = 1e-6;

/** What is left of a vector outside the span of some orthonormal ones. */
export function outside(v: Vec3, basis: readonly Vec3[]): Vec3 {
  return basis.reduce((rest, unit) => addScaled(rest, unit, -dot(rest, unit)), v);
}

/** Adds a direction to an orthonormal basis, unless all but the share `least` of it lies in their span. */
export function extend(basis: Vec3[], direction: Vec3, least = TOLERANCE): void {
  const rest = outside(outside(direction, basis), basis);
  if (norm(rest) > least * norm(direction)) basis.push(normalize(rest));
}

/** Motions are known by the keys of a `Relation`. A temperature counts as a motion along x. */
export class Governed {
  readonly directions: readonly Vec3[];
  readonly #governed = new Map<number, Vec3[]>();
  /** The same, without the ties. */
  readonly #constrained = new Map<number, Vec3[]>();
  readonly #supported = new Map<number, Vec3[]>();
  /** What earlier ties make other nodes follow. */
  readonly #leading = new Set<number>();
  readonly #following = new Set<number>();

  /** Only `nodes` are watched. */
  constructor(dofs: Dofs, rows: readonly ConstraintRow[], nodes: ReadonlySet<number>) {
    this.directions = AXES.slice(0, dofs.width);
    for (const { unknowns, factors, isJoint } of rows) {
      // A distributing coupling governs only its reference node.
      const count = isJoint ? 1 : unknowns.length;
      const byKey = new Map<number, Vec3>();
      for (let k = 0; k < count; k++) {
        if (!nodes.has(dofs.nodeOf(unknowns[k]))) continue;
        const [node, dof] = dofs.locate(unknowns[k]);
        const key = dof < 3 ? shiftKey(node) : spinKey(node);
        byKey.set(key, addScaled(byKey.get(key) ?? [0, 0, 0], AXES[dof % 3], factors[k]));
      }
      const isHeld = !isJoint && unknowns.every((unknown) => dofs.nodeOf(unknown) === dofs.nodeOf(unknowns[0]));
      for (const [key, direction] of byKey) {
        for (const table of [this.#governed, this.#constrained, ...isHeld ? [this.#supported] : []]) {
          extend(table.get(key) ?? table.set(key, []).get(key)!, direction);
        }
      }
    }
  }

  /** An orthonormal basis of the directions in which a motion is governed. */
  at(key: number): readonly Vec3[] {
    return this.#governed.get(key) ?? [];
  }

  isFree(key: number, direction: Vec3): boolean {
    return this.at(key).every((unit) => Math.abs(dot(unit, direction)) < WITHIN);
  }

  /** Whether something other than a tie governs most of a direction. */
  isConstrained(key: number, direction: Vec3): boolean {
    return norm(outside(direction, this.#constrained.get(key) ?? [])) < 0.5;
  }

  follows(key: number): boolean {
    return this.#following.has(key);
  }

  isSupported(key: number, direction: Vec3): boolean {
    return norm(outside(direction, this.#supported.get(key) ?? [])) < TOLERANCE;
  }

  leads(key: number): boolean {
    return this.#leading.has(key);
  }

  /** Notes that a tie passes a support on to a motion. */
  addSupport(key: number, direction: Vec3): void {
    for (const table of [this.#governed, this.#constrained, this.#supported]) {
      extend(table.get(key) ?? table.set(key, []).get(key)!, direction);
    }
  }

  /** Notes that a tie makes one motion follow some others. */
  addTie(key: number, relation: Relation): void {
    this.#governed.set(key, [...this.directions]);
    this.#following.add(key);
    for (const other of relation.keys()) if (other !== key) this.#leading.add(other);
  }
}
