// What must hold of a whole model before any step of it is solved.
import { InputError, UserError } from "../base/errors.ts";
import { plural, quote } from "../base/text.ts";
import { familyOf, materialsIn } from "../elements/families.ts";
import { PHYSICS } from "../elements/physics.ts";
import { asIsotropic, requireGroup } from "../materials/material.ts";
import { type Condition, type Step, usesTime } from "../model/conditions.ts";
import { invertedElements } from "../model/inversion.ts";
import { checkLoadCase, stepsOf } from "../model/load_cases.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { describeForms } from "../model/step_form.ts";
import { formsWhere, isSteady, solves, traitsOf } from "../model/step_kinds.ts";
import { elementOfFace, faceTwins } from "../model/topology.ts";
import { wallJoints } from "../model/wall_joints.ts";
import { loadKindOf } from "../system/loads/kinds.ts";
import { checkBolts } from "./bolt_checks.ts";

export function checkModel(model: Model): void {
  const { mesh } = model;
  if (mesh.elementCount === 0 && model.springs.size === 0) {
    throw new InputError("The model has no elements. Mesh it first, as with mesh.block.");
  }
  checkSections(model);
  checkNotInverted(mesh);
  checkOrdersMatch(mesh);
  for (const condition of model.conditions()) checkSteps(model, condition);
  checkBolts(model);
  for (const applied of model.temperatures) checkLoadCase(model, applied);
  for (const load of model.loads) {
    checkLoadCase(model, load);
    loadKindOf(load).check?.(model, load);
  }
}

/** Refuses a step in which no element takes part, or whose materials lack what its physics needs. */
export function checkElements({ mesh, sections }: Model, steps: readonly Step[]): void {
  const distinct = [...new Set(sections)];
  for (const physics of new Set(steps.flatMap((step) => traitsOf(step).physics))) {
    const { kind, name } = steps.find((step) => solves(step, physics))!;
    const active = distinct.filter((section) => familyOf(section).formulations[physics]);
    if (mesh.elementCount === 0 && physics === "structure") continue;
    if (mesh.elementCount === 0) {
      throw new InputError(`The ${kind} step ${quote(name)} has no element to work on. Mesh the model first.`);
    }
    if (active.length === 0) {
      throw new InputError(
        `The ${kind} step ${quote(name)} has no element to work on, since ${mesh.typeOf(0).kind}s take no part in ` +
          `it. Mesh the model with solids.`,
      );
    }
    for (const material of materialsIn(active)) {
      requireGroup(material, PHYSICS[physics].materialGroup, `the ${kind} step ${quote(name)}`);
    }
  }
  const dynamic = steps.find((step) =>
    solves(step, "structure") && !traitsOf(step).isLinear && traitsOf(step).hasInertia
  );
  for (const { material } of dynamic ? distinct.filter((section) => familyOf(section).fillsVolume) : []) {
    asIsotropic(material, `the ${dynamic!.kind} step ${quote(dynamic!.name)}`);
  }
}

function checkSections({ mesh, sections }: Model): void {
  let missing = 0;
  let first = -1;
  for (let element = mesh.elementCount - 1; element >= 0; element--) {
    if (!sections[element]) {
      missing++;
      first = element;
    }
  }
  if (missing === 0) return;
  throw new InputError(
    `No section is on ${plural(missing, "element")}, such as ${mesh.describeElement(first)}. ` +
      `Give every element one, with section.${mesh.typeOf(first).kind}${
        mesh.typeOf(first).family.isWall ? " or section.plane" : ""
      }.`,
  );
}

function checkNotInverted(mesh: Mesh): void {
  const inverted = mesh.derived(invertedElements);
  if (inverted.length === 0) return;
  const more = inverted.length > 1 ? `, and so are ${inverted.length - 1} more` : "";
  if (!mesh.typeOf(inverted[0]).family.fillsVolume) {
    throw new InputError(
      `The ${
        mesh.describeElement(inverted[0])
      } folds over or has no area${more}. Check its node order: the corners run round it, and the mid-side nodes follow. If that holds, its shape is too distorted.`,
      mesh.originOfElement(inverted[0]),
    );
  }
  throw new InputError(
    `The ${mesh.describeElement(inverted[0])} is inverted or flat${more}. Check its node order: the first face runs ` +
      `anticlockwise as seen from the rest of the element. If that holds, its shape is too distorted.`,
    mesh.originOfElement(inverted[0]),
  );
}

/** A quadratic face on a linear one leaves its mid-side nodes hanging, and the two elements would part. */
function checkOrdersMatch(mesh: Mesh): void {
  if (mesh.typeCodes.every((code, _, all) => code === all[0])) return;
  const check = (a: number, b: number, shared: string): void => {
    if (mesh.typeOf(a).shape.order === mesh.typeOf(b).shape.order) return;
    throw new InputError(
      `The ${mesh.describeElement(a)} shares ${shared} with ${
        mesh.describeElement(b)
      }, but only one has mid-side nodes. ` +
        `Use elements of one order where they meet.`,
    );
  };
  mesh.derived(faceTwins).forEach((twin, face) =>
    twin > face && check(elementOfFace(face), elementOfFace(twin), "a face")
  );
  for (const { elements } of mesh.derived(wallJoints)) check(...elements, "an edge");
}

function checkSteps(model: Model, condition: Condition): void {
  const steps = stepsOf(model, condition);
  const hasTime = steps.some((step) => traitsOf(step).axis === "time");
  // With static steps alone, a t is more likely a thickness that was never set than the time.
  if (usesTime(condition) && !hasTime && (steps.length === 0 || steps.some((step) => isSteady(traitsOf(step))))) {
    const forms = formsWhere(({ axis }) => axis === "time").filter((form) => condition.takenBy.includes(form));
    throw new InputError(
      `No step can take this. Its formula uses the time t, so it needs a step that is ${describeForms(forms)}.`,
      condition.origin,
    );
  }
  if (steps.length === 0) {
    throw new InputError(
      `No step can take this. It needs a step that is ${describeForms(condition.takenBy)}.`,
      condition.origin,
    );
  }
  const timed = steps.find((step) => traitsOf(step).axis === "time");
  if (timed && condition.fields.some((field) => field.usesParameterT)) {
    throw new InputError(
      `In a ${
        traitsOf(timed).hasInertia ? "dynamic" : timed.kind
      } step "t" is the time, but it is a parameter too. Rename that.`,
      condition.origin,
    );
  }
}

/** Finds a record that is off the mesh before the solve, and not after it. */
export function checkRecords({ records = [] }: Step): void {
  for (const { name, source, origin, locate, bolt } of records) {
    try {
      if (source !== "energy") locate();
      bolt?.();
    } catch (error) {
      if (error instanceof UserError) error.message = `In the record ${quote(name)}: ${error.message}`;
      throw error instanceof UserError ? error.locate(origin) : error;
    }
  }
}
