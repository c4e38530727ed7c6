import { asWall } from "../../elements/families.ts";
import { addGeometric } from "../../elements/geometric.ts";
import { FRAME, slopeAlong, TangentFrames } from "../../elements/shells/tangent_frames.ts";
import { meanModulusOf } from "../../materials/material.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementsOfNodes, wallElements } from "../../model/topology.ts";
import type { LocalMatrix, LocalResponse, Term } from "../../system/term.ts";

/** The strain whose tension the tangent starts with. */
export const FIRST_STRAIN = 0.01;
const EVEN_TENSION = Float64Array.of(1, 1, 0, 0, 0, 0);

function isMembrane(mesh: Mesh, element: number): boolean {
  const { isWall, hasRotations } = mesh.typeOf(element).family;
  return isWall && !hasRotations;
}

/** Whether a node belongs to membranes, and to no other element. */
export function isOnMembranesAlone(mesh: Mesh, node: number): boolean {
  const { start, items } = mesh.derived(elementsOfNodes);
  const elements = items.subarray(start[node], start[node + 1]);
  return elements.length > 0 && elements.every((element) => isMembrane(mesh, element));
}

/** The stiffness that the membranes would have under an even tension. */
export class FalseTension implements Term {
  /** The strain that would give that tension. It is 0 once they are taut. */
  strain = FIRST_STRAIN;

  private constructor(private readonly mesh: Mesh, private readonly elements: readonly number[]) {}

  /** It is undefined if other elements hold every node of the membranes. */
  static of(mesh: Mesh): FalseTension | undefined {
    const elements = mesh.derived(wallElements).filter((element) =>
      mesh.nodesOf(element).some((node) => isOnMembranesAlone(mesh, node))
    );
    return elements.length > 0 ? new FalseTension(mesh, elements) : undefined;
  }

  couples(): number[][] {
    return [];
  }

  matrices(): LocalMatrix[] {
    return [];
  }

  *responses(): Iterable<LocalResponse> {
    const { mesh } = this;
    for (const element of this.strain > 0 ? this.elements : []) {
      const { shape } = mesh.typeOf(element);
      const slots = mesh.nodesOf(element);
      const size = 3 * slots.length;
      const rule = shape.rule(2 * shape.order);
      const points = new TangentFrames(shape, rule.map(({ point }) => point));
      const { layers } = asWall(mesh.sections[element])!.layup;
      const stiffness = layers.reduce((sum, { material, thickness }) => sum + meanModulusOf(material) * thickness, 0);
      const matrix = new Float64Array(size * size);
      const slopes = new Float64Array(size);
      points.moveTo(mesh.positionsOf([...slots]));
      points.frames.forEach((frame, q) => {
        const dN = points.gradients[q];
        for (let a = 0; a < size; a += 3) {
          for (const k of [0, 1]) slopes[a + k] = slopeAlong(frame, k, dN[a], dN[a + 1]);
        }
        const weight = this.strain * stiffness * rule[q].weight * frame[FRAME.area];
        addGeometric(matrix, { size, stride: 3 }, slopes, EVEN_TENSION, 0, weight);
      });
      yield { slots, matrix, force: new Float64Array(size) };
    }
  }
}
