// What a nonlinear step cannot solve is refused by name, and never linearised or left out.
import { InputError, type Origin } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { sectionAs } from "../../elements/families.ts";
import { actingIn, describeCondition } from "../../model/conditions.ts";
import { couplingsOf } from "../../model/constraint_kinds.ts";
import { loadTraitsOf, spinOf } from "../../model/load_kinds.ts";
import type { Model } from "../../model/model.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { surfaceElements } from "../../model/topology.ts";
import { checkRecords } from "../checks.ts";

export function checkSupported(model: Model, step: NonlinearStep): void {
  const refuse = (what: string, remedy: string, origin?: Origin): never => {
    throw new InputError(`The nonlinear step ${quote(step.name)} does not support ${what}. ${remedy}`, origin);
  };
  const [surface] = model.mesh.derived(surfaceElements);
  if (surface !== undefined) {
    refuse(
      `${model.mesh.typeOf(surface).kind} elements, such as ${model.mesh.describeElement(surface)}`,
      "Mesh the part with solids, or use a linear step.",
    );
  }
  const truss = model.sections.findIndex((section) => sectionAs("beam", section)?.isTruss);
  if (truss >= 0) {
    refuse(
      `trusses, such as ${model.mesh.describeElement(truss)}`,
      "An elastic bar is a spring.define of stiffness E A / L.",
    );
  }
  const plastic = model.sections.find(({ material }) => material.plastic);
  if (plastic) {
    refuse(
      `plastic materials, such as ${quote(plastic.material.name)}`,
      `Leave out its "plastic" if it stays elastic, or load solids slowly in step.explicit.`,
    );
  }
  for (const coupling of couplingsOf(actingIn(model.constraints, step))) {
    refuse(
      `couplings, such as ${describeCondition(coupling)}`,
      "Load or hold the faces themselves, or join the nodes with stiff beams.",
      coupling.origin,
    );
  }
  for (const element of model.releases.keys()) {
    refuse(
      `beam.release, as on ${model.mesh.describeElement(element)}`,
      "For a ball joint, give each beam its own node there, and join their translations with constraint.equation.",
    );
  }
  for (const load of step.kinematics === "finite" ? actingIn(model.loads, step) : []) {
    if (spinOf(load)) {
      refuse(
        "load.centrifugal with finite kinematics, since its force would change with the deformed radius",
        "To apply the force of the undeformed shape, write it as a load.body.",
        load.origin,
      );
    }
    if (loadTraitsOf(load).isFromLinearTheory) {
      refuse(
        `${load.command} with finite kinematics, since its force is that of linear theory`,
        "Use step.static.",
        load.origin,
      );
    }
  }
  checkRecords(step);
}
