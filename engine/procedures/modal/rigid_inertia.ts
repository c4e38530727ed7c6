import { addAt, addScaled, AXES, cross, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import { isAxisymmetric } from "../../elements/families.ts";
import { addScaled as addMultiple, dot } from "../../linalg/vectors.ts";
import { sampleSolid } from "../../model/integration.ts";
import { solidElements, surfaceElements } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addInertiaForces } from "../../system/element_forces.ts";

/** The model as a rigid body. Its six motions are unit translations, then unit rotations about the centre of mass. */
export interface RigidInertia {
  readonly centre: Vec3;
  /** M r for each motion r. */
  readonly loads: Float64Array[];
  /** rᵀ M r: the mass three times, then the moments of inertia. */
  readonly totals: number[];
}

/** Every element must have a density. */
export function rigidInertia(dofs: Dofs): RigidInertia {
  const { mesh } = dofs.model;
  const origin = mesh.position(mesh.connectivity.items[0] ?? 0);
  const motions = rigidMotions(dofs, origin);
  const loads = solidLoads(dofs, origin);
  addInertiaForces(loads, dofs, motions, [...mesh.derived(beamElements), ...mesh.derived(surfaceElements)]);
  const mass = dot(loads[0], motions[0]);
  const offset = [0, 1, 2].map((i) => dot(loads[(i + 1) % 3], motions[3 + (i + 2) % 3]) / mass || 0) as Vec3;
  for (const vectors of [loads, motions]) {
    AXES.forEach((axis, i) =>
      cross(offset, axis).forEach((shift, j) => addMultiple(vectors[3 + i], shift, vectors[j]))
    );
  }
  const inertia = {
    centre: addScaled(origin, offset, 1),
    loads,
    totals: loads.map((load, k) => dot(load, motions[k])),
  };
  return dofs.model.sections.some(isAxisymmetric) ? ofRings(inertia) : inertia;
}

/** The modes of rings take part only in the motion along their axis. `inertia` has all of each ring's mass at its section. */
function ofRings({ centre: [x, y], loads, totals: [mass, , , alongAxis, radial] }: RigidInertia): RigidInertia {
  const polar = radial + mass * x * x;
  return {
    centre: [0, y, 0],
    loads: loads.map((load, k) => k === 1 ? load : load.map(() => 0)),
    totals: [mass, mass, mass, alongAxis + polar / 2, polar, alongAxis + polar / 2],
  };
}

function rigidMotions(dofs: Dofs, origin: Vec3): Float64Array[] {
  const motions = Array.from({ length: 6 }, () => new Float64Array(dofs.size));
  for (let node = 0; node < dofs.model.mesh.nodeCount; node++) {
    const rotations = dofs.blockOf(node, "rotation");
    const arm = subtract(dofs.model.mesh.position(node), origin);
    AXES.forEach((axis, i) => {
      addAt(motions[i], node, axis);
      addAt(motions[3 + i], node, cross(axis, arm));
      if (rotations >= 0) addAt(motions[3 + i], rotations, axis);
    });
  }
  for (const { nodes, firstTwin } of dofs.cuts) {
    for (const motion of motions) nodes.forEach((node, k) => motion.set(vec3At(motion, node), 3 * (firstTwin + k)));
  }
  return motions;
}

/** ∫ ρ N r dV, which needs no element matrix. */
function solidLoads(dofs: Dofs, origin: Vec3): Float64Array[] {
  const { mesh, sections } = dofs.model;
  const masses = new Float64Array(mesh.nodeCount);
  const moments = new Float64Array(3 * mesh.nodeCount);
  for (const element of mesh.derived(solidElements)) {
    sampleSolid(mesh, element, ({ position, weight, nodes, N }) => {
      const arm = subtract(position, origin);
      const mass = sections[element].material.density! * weight;
      for (let a = 0; a < N.length; a++) {
        masses[nodes[a]] += mass * N[a];
        addAt(moments, nodes[a], arm, mass * N[a]);
      }
    });
  }
  const loads = Array.from({ length: 6 }, () => new Float64Array(dofs.size));
  masses.forEach((mass, node) =>
    AXES.forEach((axis, i) => {
      addAt(loads[i], node, axis, mass);
      addAt(loads[3 + i], node, cross(axis, vec3At(moments, node)));
    })
  );
  return loads;
}
