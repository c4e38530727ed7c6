// What a bolt carries across its cut.
import { add, addScaled, cross, dot, norm, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import type { Bolt } from "../model/bolts/bolt.ts";
import { cutEndOf, isRingCut, sectionOfCut } from "../model/bolts/cut.ts";
import { sampleFacet } from "../model/integration.ts";
import type { Mesh } from "../model/mesh.ts";
import { faceOf } from "../model/topology.ts";
import type { Frame } from "../procedures/frame.ts";
import { beamOf } from "../system/beams/beam_of.ts";
import type { CutUnknowns } from "../system/bolts/cut_unknowns.ts";
import { turnedAxis } from "../system/bolts/turning.ts";
import type { Dofs } from "../system/dofs.ts";

export type BoltAction = {
  /** Tension is positive. */
  force: number;
  shortening: number;
  /** The sizes of the force across the axis, of the bending moment about the middle of the cut, and of the torque. */
  shear: number;
  moment: number;
  torque: number;
  area: number;
  /** The force over the area. */
  stress: number;
};

/** The frame must have `cutForces`. */
export function boltActionOf(dofs: Dofs, frame: Frame, bolt: Bolt): BoltAction {
  const { model, model: { mesh } } = dofs;
  const cut = dofs.cuts.find((own) => own.bolt === bolt)!;
  const values = frame.unknowns!;
  const { axis } = frame.isMoved ? turnedAxis(mesh, cut, values) : bolt;
  const { area, centre } = sectionOfCut(mesh, bolt);
  const middle = frame.isMoved ? add(centre, meanMotion(mesh, cut, values, area!)) : centre;
  let force: Vec3 = [0, 0, 0];
  let moment: Vec3 = [0, 0, 0];
  cut.nodes.forEach((node, k) => {
    const own = vec3At(frame.cutForces!, cut.firstTwin + k - mesh.nodeCount);
    const place = addScaled(mesh.position(node), vec3At(values, node), frame.isMoved ? 1 : 0);
    force = subtract(force, own);
    moment = subtract(moment, cross(subtract(place, middle), own));
  });
  const tension = dot(force, axis);
  // Round a ring, all but the tension cancels.
  const share = isRingCut(mesh, bolt) ? 0 : 1;
  const [torque, ...bending] = bolt.beam === undefined
    ? [dot(moment, axis), ...cross(moment, axis)]
    : [...frame.beams!(bolt.beam, beamOf(model, bolt.beam)).forces(cutEndOf(mesh, bolt)).slice(3), 0];
  return {
    force: tension,
    shortening: values[cut.shortening],
    shear: share * norm(cross(force, axis)),
    moment: share * norm(bending as Vec3),
    torque: share * Math.abs(torque),
    area: area!,
    stress: tension / area!,
  };
}

function meanMotion(mesh: Mesh, { bolt: { faces, axis } }: CutUnknowns, values: Float64Array, area: number): Vec3 {
  let mean: Vec3 = [0, 0, 0];
  for (const face of faces) {
    sampleFacet(mesh, faceOf(mesh, face), ({ weight, nodes, N }, normal) => {
      N.forEach((share, a) =>
        mean = addScaled(mean, vec3At(values, nodes[a]), -weight * share * dot(normal, axis) / area)
      );
    });
  }
  return mean;
}

/** The force of each bolt, in a frame that has any. */
export function boltForcesOf(dofs: Dofs, frame: Frame): { name: string; force: number }[] {
  return (frame.cutForces ? dofs.cuts : []).map(({ bolt }) => ({
    name: bolt.name,
    force: boltActionOf(dofs, frame, bolt).force,
  }));
}
