// How shells and membranes meet along their edges.
import { square } from "../base/math.ts";
import { memoized } from "../base/memo.ts";
import { add, cross, dot, normalize, scale, type Vec3 } from "../base/vec3.ts";
import { fillJacobian } from "../elements/cell_values.ts";
import type { Shape } from "../elements/shapes.ts";
import type { Mesh } from "./mesh.ts";
import { edgeKey, wallElements } from "./topology.ts";

/** Walls whose normals differ by more than this sine, which is that of 35°, meet at a fold. */
export const FOLD_SINE = 0.5736;

/** Two walls that share an edge which no third has. */
export interface WallJoint {
  readonly elements: [number, number];
  /** Whether the top of one runs on into the bottom of the other. */
  readonly isOpposed: boolean;
  readonly isFold: boolean;
}

export function wallJoints(mesh: Mesh): WallJoint[] {
  const sides = new Map<number, { element: number; from: number; normal: Vec3 }[]>();
  for (const element of mesh.derived(wallElements)) {
    const nodes = mesh.nodesOf(element);
    const { shape } = mesh.typeOf(element);
    const x = mesh.positionsOf(nodes);
    shape.edges.forEach(({ nodes: [a, b] }, edge) => {
      if (nodes[a] === nodes[b]) return;
      const key = edgeKey(nodes[a], nodes[b]);
      const side = { element, from: nodes[a], normal: normalAt(x, edgeGradientsOf(shape)[edge]) };
      if (!sides.get(key)?.push(side)) sides.set(key, [side]);
    });
  }
  return [...sides.values()].filter((pair) => pair.length === 2).map(([one, other]) => {
    const isOpposed = one.from === other.from;
    const cosine = (isOpposed ? -1 : 1) * dot(one.normal, other.normal);
    return { elements: [one.element, other.element], isOpposed, isFold: cosine < Math.sqrt(1 - square(FOLD_SINE)) };
  });
}

const edgeGradientsOf = memoized((shape: Shape) =>
  shape.edges.map(({ nodes: [a, b] }) => shape.gradients(scale(add(shape.nodes[a], shape.nodes[b]), 0.5)))
);
const J = new Float64Array(9);

function normalAt(x: Float64Array, gradients: Float64Array): Vec3 {
  fillJacobian(J, x, gradients);
  return normalize(cross([J[0], J[3], J[6]], [J[1], J[4], J[7]]));
}
