import type { Mesh } from "../../model/mesh.ts";
import { andMore, elementAndOrigin, type MeshDoubt } from "./wording.ts";

export function haveSameCorners(mesh: Mesh, a: number, b: number): boolean {
  const [first, second] = [a, b].map((element) =>
    mesh.nodesOf(element).subarray(0, mesh.typeOf(element).shape.cornerCount)
  );
  if (mesh.typeOf(a).shape.dimension !== mesh.typeOf(b).shape.dimension) return false;
  return first.every((node) => second.includes(node)) && second.every((node) => first.includes(node));
}

/** Each element that has the corners of an earlier one, in any order, after that one. */
export function duplicateElements(mesh: Mesh): [number, number][] {
  const { start, items } = mesh.connectivity;
  // Elements are chained by their highest corner, and first compared by a sum that ignores order.
  const head = new Int32Array(mesh.nodeCount).fill(-1);
  const next = new Int32Array(mesh.elementCount);
  const sums = new Float64Array(mesh.elementCount);
  const pairs: [number, number][] = [];
  for (let element = 0; element < mesh.elementCount; element++) {
    let highest = 0;
    for (let k = start[element], end = k + mesh.typeOf(element).shape.cornerCount; k < end; k++) {
      highest = Math.max(highest, items[k]);
      sums[element] += items[k] * items[k];
    }
    let other = head[highest];
    while (other >= 0 && (sums[other] !== sums[element] || !haveSameCorners(mesh, other, element))) other = next[other];
    if (other >= 0) {
      pairs.push([other, element]);
      continue;
    }
    next[element] = head[highest];
    head[highest] = element;
  }
  return pairs;
}

export function duplicateDoubts(mesh: Mesh): MeshDoubt[] {
  const pairs = mesh.derived(duplicateElements);
  return pairs.slice(0, 1).map(([original, duplicate]) => ({
    finding:
      `The ${elementAndOrigin(mesh, duplicate)} is a duplicate of element ${mesh.elementIds.idOf(original)}, on ` +
      `the same nodes, so the stiffness and mass there count twice.${andMore(pairs.length, "element")}`,
    remedy: "List each element once.",
  }));
}
