// A mode has no sign, and the engine's choice of one may differ from mesh to mesh. An imperfection must not.
import { dot, norm, type Vec3, vec3At } from "../base/vec3.ts";
import type { Command } from "../commands/command.ts";
import { nearestNode } from "../model/node_search.ts";
import type { Solution } from "../procedures/solution.ts";

/** Gives the modes that imperfections use the sense that they had on the first mesh of a study. */
export class ModeSenses {
  /** Where each moved most, and which way, by its step and its number. */
  readonly #first = new Map<string, { position: Vec3; motion: Vec3 }>();

  readonly adapt = (command: Command): Command => ({
    ...command,
    run: (context, params) => command.run({ ...context, onSolved: (solution) => this.#align(solution) }, params),
  });

  #align({ step: { name }, frames, dofs: { model: { mesh, steps } } }: Solution): void {
    for (const step of steps.values()) {
      const imperfection = "imperfection" in step ? step.imperfection : undefined;
      const shape = imperfection?.step === name ? frames[imperfection.mode - 1]?.unknowns : undefined;
      if (!shape) continue;
      const key = JSON.stringify([name, imperfection!.mode]);
      const first = this.#first.get(key);
      if (!first) {
        const node = largestNode(shape, mesh.nodeCount);
        this.#first.set(key, { position: mesh.position(node), motion: vec3At(shape, node) });
      } else if (dot(first.motion, vec3At(shape, nearestNode(mesh, first.position))) < 0) {
        shape.set(shape.map((value) => -value));
      }
    }
  }
}

function largestNode(shape: Float64Array, nodeCount: number): number {
  let largest = 0;
  for (let node = 1; node < nodeCount; node++) {
    if (norm(vec3At(shape, node)) > norm(vec3At(shape, largest))) largest = node;
  }
  return largest;
}
