// Loads on whole elements, and on point masses.
import { InputError } from "../../base/errors.ts";
import { type Field, valueAt, type VectorField } from "../../base/field.ts";
import { addAt, cross, norm, scale, type Vec3 } from "../../base/vec3.ts";
import { isAxisymmetric } from "../../elements/families.ts";
import { asIsotropic, type Material } from "../../materials/material.ts";
import type { Load } from "../../model/conditions.ts";
import { sampleMaterial } from "../../model/integration.ts";
import { placesOf } from "../../model/load_kinds.ts";
import { densityOf } from "../../model/model.ts";
import { planeElements } from "../../model/topology.ts";
import { addBeamLoad } from "../beams/loads.ts";
import { spinMoment } from "../point_masses.ts";
import type { LoadKind, LoadSum } from "./kind.ts";
import { piecesFor } from "./sampling.ts";
import { spread, spreadLever, spreadMoment } from "./spread.ts";

type ForcePerVolume = (position: Vec3, material: Material) => Vec3;

export const bodyLoad: LoadKind<"body"> = {
  addTo(sum, load): void {
    addBeamLoad(sum.force, sum.dofs, load, sum.time, sum.factor);
    addOverVolumes(sum, load, (position) => valueAt(load.value, position, sum.time));
  },
};

export const accelerationLoad: LoadKind<"acceleration"> = {
  addTo(sum, load): void {
    const { force, dofs, time, factor } = sum;
    const { mesh, pointMasses } = dofs.model;
    addBeamLoad(force, dofs, load, time, factor);
    for (const { node, mass, inertia } of load.elements ? [] : pointMasses) {
      addAt(force, node, valueAt(load.value, mesh.position(node), time), factor * mass);
      if (inertia && load.spin) addAt(force, dofs.blockOf(node, "rotation"), spinMoment(inertia, load.spin), factor);
    }
    addOverVolumes(
      sum,
      load,
      (position, material) => scale(valueAt(load.value, position, time), densityOf(material, load.command)),
    );
  },
  check({ mesh, sections }, load): void {
    const ring = (load.elements ?? mesh.derived(planeElements)).find((element) => isAxisymmetric(sections[element]));
    if (ring === undefined) return;
    const [radius, y] = mesh.centreOf(mesh.nodesOf(ring));
    const [onAxis, atRing] = [0, radius].map((x) => valueAt(load.value, [x, y, 0], 0));
    const across = Math.abs(onAxis[0]) + (load.spin ? Math.abs(atRing[1]) : 0);
    if (across <= 1e-9 * norm(atRing)) return;
    throw new InputError(
      `An axisymmetric model can only ${
        load.spin ? "spin about" : "be accelerated along"
      } its own axis, which is the y axis. Correct the load, or mesh the part with solids or shells.`,
      load.origin,
    );
  },
};

export const manufacturedLoad: LoadKind<"manufactured"> = {
  addTo: (sum, load) => addOverVolumes(sum, load, manufacturedForce(load.displacement)),
};

/** Integrates a force over those of the load's elements that are not beams. */
function addOverVolumes(sum: LoadSum, load: Load, intensity: ForcePerVolume): void {
  const { mesh } = sum.dofs.model;
  const pieces = piecesFor(mesh, load);
  for (const element of placesOf(load) ?? mesh.typeCodes.keys()) {
    if (mesh.typeOf(element).family.hasAxis) continue;
    sampleMaterial(mesh, element, (at) => {
      const force = intensity(at.position, at.material);
      spread(sum, at, force);
      if (at.arm) spreadMoment(sum, at, cross(at.arm, force));
      if (at.arm && sum.levers) spreadLever(sum, at, at.arm, force);
    }, pieces);
  }
}

/** The body force −div σ = −(λ + μ) ∇(∇·u) − μ ∇²u that holds the displacement u in equilibrium. */
function manufacturedForce(u: VectorField): ForcePerVolume {
  const axes = ["x", "y", "z"] as const;
  const gradients = u.map((component) => axes.map((axis) => component.derivative(axis)));
  const divergenceSlopes = axes.map((axis) => gradients.map((gradient, j) => gradient[j].derivative(axis)));
  const curvatures = gradients.map((gradient) => gradient.map((slope, j) => slope.derivative(axes[j])));
  return ([x, y, z], material) => {
    const { lambda, mu } = asIsotropic(material, "load.manufactured", "give its force with load.body").lame;
    const sum = (terms: Field[]): number => terms.reduce((total, term) => total + term(x, y, z, 0), 0);
    return [0, 1, 2].map((i) => -(lambda + mu) * sum(divergenceSlopes[i]) - mu * sum(curvatures[i])) as Vec3;
  };
}
