import { Groups } from "../../base/groups.ts";
import { lazy } from "../../base/memo.ts";
import type { Mesh } from "../../model/mesh.ts";

/** Solids count as touching across a gap of this share of an element's shortest edge. */
export const BETWEEN_PARTS = 1e-2;
/** The share is smaller for solids that are joined elsewhere, since such a gap is more often a slot that is meant. */
const WITHIN_A_PART = 1e-3;

/** The nodes that solids and surfaces join. Take it through `mesh.derived`. */
export function nodesByPart(mesh: Mesh): Groups {
  const groups = new Groups(mesh.nodeCount);
  for (let element = 0; element < mesh.elementCount; element++) {
    if (!mesh.typeOf(element).family.hasAxis) groups.uniteAll(mesh.nodesOf(element));
  }
  return groups;
}

/** Gives the share that holds between two nodes of solids or surfaces. Take it through `mesh.derived`. */
export function touchingShare(mesh: Mesh): (a: number, b: number) => number {
  const parts = lazy(() => mesh.derived(nodesByPart));
  return (a, b) => parts().of(a) === parts().of(b) ? WITHIN_A_PART : BETWEEN_PARTS;
}
