// Where springs are drawn, in a sketch, on the page and in a grid.
import { dot, norm, scale, subtract, type Vec3 } from "../base/vec3.ts";
import type { Model } from "../model/model.ts";
import type { SpringLink } from "../model/springs.ts";

/** One link of a spring. */
export interface SpringPlace {
  /** The place of the spring among the model's. */
  readonly index: number;
  readonly link: SpringLink;
  /** A link of a bed stands at the node that moves it most. */
  readonly node: number;
  /** The node at the other end, unless that is the ground. */
  readonly other?: number;
  readonly isBed: boolean;
  /** The directions along or about which it acts. */
  readonly axes: readonly Vec3[];
}

/** A bed has one place at each of its nodes at most. */
export function springPlaces({ springs }: Model): SpringPlace[] {
  return springs.values().flatMap(({ links, isGrounded, stiffness, damping }, index) => {
    const acts = (k: number): boolean => stiffness[k] + damping[k] > 0;
    const places = links.map((link): SpringPlace => {
      const factors = Array.from(link.factors);
      const node = link.nodes[factors.indexOf(Math.max(...factors))];
      const axes = link.axes.filter((_, k) => acts(k) || acts(k + 3));
      return {
        index,
        link,
        node,
        other: isGrounded ? undefined : link.nodes[1],
        isBed: isGrounded && factors.length > 1,
        axes,
      };
    });
    return [...new Map(places.map((place) => [place.node, place])).values()];
  });
}

/** The corners of a zigzag: where each lies from its middle, as a share of its length, and to which side. */
const ZIGZAG = [[-6, 0], [-5, 1], [-3, -1], [-1, 1], [1, -1], [3, 1], [5, -1], [6, 0]].map((
  [along, side],
) => [along / 12, side]);

/**
 * The points of a coil: how far each lies along it, as a share of its length, and to which side. A long coil has
 * straight ends. `width` is how far it reaches to each side.
 */
export function coilOf(length: number, width: number): number[][] {
  const wound = Math.min(0.6, 12 * width / length);
  return [[0, 0], ...ZIGZAG.map(([along, side]) => [0.5 + wound * along, side]), [1, 0]];
}

/** A spring to the ground is drawn along its axis, on the side away from the model's centre. */
export function awayFrom(centre: Vec3, position: Vec3, axis: Vec3): Vec3 {
  const arm = subtract(position, centre);
  return scale(axis, dot(arm, axis) > 1e-6 * norm(arm) ? 1 : -1);
}
