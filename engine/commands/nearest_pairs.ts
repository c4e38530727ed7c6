import { InputError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { distance } from "../base/vec3.ts";
import type { Mesh } from "../model/mesh.ts";

/** Each node of `on` with the nearest of `to`. `noun` is what joins them. */
export function nearestPairs(
  mesh: Mesh,
  on: readonly number[],
  to: readonly number[],
  noun: string,
): [number, number][] {
  if (to.length > 1 && to.length !== on.length) {
    throw new InputError(
      `"on" picks ${plural(on.length, "node")} and "to" picks ${to.length}. Pick one in "to", or as many as in "on".`,
    );
  }
  return on.map((node) => {
    const gapTo = (other: number): number => distance(mesh.position(node), mesh.position(other));
    const other = to.reduce((nearest, next) => gapTo(next) < gapTo(nearest) ? next : nearest);
    if (other !== node) return [node, other];
    throw new InputError(
      `The ${noun} would join ${
        mesh.describeNode(node)
      } to itself. Pick two nodes; where they lie at one place, pick each by its id or its part.`,
    );
  });
}
