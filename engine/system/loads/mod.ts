import { InputError, UserError } from "../../base/errors.ts";
import { maxNorm } from "../../linalg/vectors.ts";
import { actingIn, amplitudeAt, type Load, type Step } from "../../model/conditions.ts";
import { nodesOfPlanes } from "../../model/topology.ts";
import type { Dofs } from "../dofs.ts";
import { loadKindOf } from "./kinds.ts";

/** The consistent nodal forces of all the loads in a step, at a time. */
export function loadVector(dofs: Dofs, step: Step, time: number): Float64Array {
  const f = new Float64Array(dofs.size);
  for (const load of actingIn(dofs.model.loads, step)) addLoad(f, dofs, load, time, amplitudeAt(load.amplitude, time));
  return f;
}

/** Adds `factor` times a load's consistent nodal forces on the undeformed mesh. The caller applies its amplitude. */
export function addLoad(force: Float64Array, dofs: Dofs, load: Load, time: number, factor: number): void {
  try {
    const planeNodes = dofs.width === 3 ? dofs.model.mesh.derived(nodesOfPlanes) : [];
    const own = planeNodes.length > 0 ? new Float64Array(dofs.size) : force;
    loadKindOf(load).addTo({ force: own, dofs, time, factor }, load);
    if (own === force) return;
    checkInPlane(dofs, own, planeNodes);
    own.forEach((value, i) => force[i] += value);
  } catch (error) {
    throw error instanceof UserError ? error.locate(load.origin) : error;
  }
}

function checkInPlane({ model: { mesh } }: Dofs, force: Float64Array, planeNodes: readonly number[]): void {
  const noise = 1e-9 * maxNorm(force);
  const node = planeNodes.find((node) => Math.abs(force[3 * node + 2]) > noise);
  if (node === undefined) return;
  throw new InputError(
    `This load acts along z at ${
      mesh.describeNode(node)
    }, but plane elements carry loads only in their plane. Leave that part out, or use section.shell.`,
  );
}
