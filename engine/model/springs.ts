// Springs and dampers, as plain data.
import type { Origin } from "../base/errors.ts";
import { memoized } from "../base/memo.ts";
import type { Vec3 } from "../base/vec3.ts";

/** One place at which a spring acts. It is stretched by Σ factor × the motion of the node. */
export interface SpringLink {
  /** The links on one face or edge share this list. */
  readonly nodes: readonly number[];
  readonly factors: ArrayLike<number>;
  /** The share of the spring's stiffness and damping that it has. */
  readonly share: number;
  /** One direction, or three. */
  readonly axes: readonly Vec3[];
}

export interface Spring {
  readonly name: string;
  readonly origin: Origin;
  /** One number for each axis of a link, and then perhaps three about those axes. */
  readonly stiffness: readonly number[];
  readonly damping: readonly number[];
  /** Otherwise each link joins two nodes, and is stretched by the motion of its first less that of its second. */
  readonly isGrounded: boolean;
  /** Whether it acts along the line between two nodes, and so turns with them. */
  readonly isAxial: boolean;
  readonly links: readonly SpringLink[];
}

export function nodesOfSprings(springs: readonly Spring[]): number[] {
  return [...new Set(springs.flatMap(({ links }) => links.flatMap(({ nodes }) => nodes)))];
}

export function renumberedLinks({ links }: Spring, newIndex: Int32Array): SpringLink[] {
  const follow = memoized((nodes: readonly number[]) => nodes.map((node) => newIndex[node]));
  return links.map((link) => ({ ...link, nodes: follow(link.nodes) }));
}
