// The linear equations that each kind of constraint stands for.
import { InputError } from "../../base/errors.ts";
import { perpendiculars } from "../../base/vec3.ts";
import { axesAt } from "../../materials/orientation.ts";
import { amplitudeAt, type Condition, type Constraint, type Step } from "../../model/conditions.ts";
import type { ConstraintOf } from "../../model/constraint_kinds.ts";
import { scaledTemperature } from "../../model/heat_conditions.ts";
import { traitsOf } from "../../model/step_kinds.ts";
import type { Dofs } from "../dofs.ts";
import { couplingRows } from "./couplings/rows.ts";
import { along, type ConstraintRow } from "./row.ts";

type RowsOf<Kind extends Constraint["kind"]> = (
  dofs: Dofs,
  source: Condition & ConstraintOf<Kind>,
  step: Step,
) => ConstraintRow[];

const ROWS: { [Kind in Constraint["kind"]]: RowsOf<Kind> } = {
  prescribed: prescribedRows,
  symmetry: symmetryRows,
  equations: equationRows,
  coupling: couplingRows,
  // A tie gives way to all other constraints, so its rows are made after theirs.
  tie: () => [],
  temperature: temperatureRows,
};

export function rowsOfConstraint(dofs: Dofs, constraint: Constraint, step: Step): ConstraintRow[] {
  return (ROWS[constraint.kind] as RowsOf<Constraint["kind"]>)(dofs, constraint, step);
}

const ONE = [1];

/** A step that has no time reads a formula of the time at t = 0. */
function prescribedRows(dofs: Dofs, source: Condition & ConstraintOf<"prescribed">, step: Step): ConstraintRow[] {
  const { mesh } = dofs.model;
  const hasTime = traitsOf(step).axis === "time";
  return source.nodes.flatMap((node) =>
    source.values.filter(({ dof }) => dofs.index(node, dof) >= 0).map(({ dof, value, axis }) => ({
      ...axis || source.axes
        ? along(
          source,
          Math.floor(dofs.index(node, dof) / 3),
          axis ?? axesAt(source.axes, mesh.position(node))[dof % 3],
        )
        : { source, unknowns: [dofs.index(node, dof)], factors: ONE },
      valueAt: value.constant === 0
        ? undefined
        : (time: number) => amplitudeAt(source.amplitude, time) * value(...mesh.position(node), hasTime ? time : 0),
    }))
  );
}

/** A mirror plane stops motion along its normal, and rotation about the axes that lie in it. */
function symmetryRows(dofs: Dofs, source: Condition & ConstraintOf<"symmetry">): ConstraintRow[] {
  return source.nodes.flatMap((node) => {
    const rotations = dofs.blockOf(node, "rotation");
    const held = rotations < 0 ? [] : perpendiculars(source.normal).map((axis) => along(source, rotations, axis));
    return [along(source, node, source.normal), ...held];
  });
}

function equationRows(dofs: Dofs, source: Condition & ConstraintOf<"equations">): ConstraintRow[] {
  return source.equations.map((terms) => {
    const loose = terms.find(({ node }) => !dofs.attached[node]);
    if (loose) {
      throw new InputError(
        `No element holds ${dofs.model.mesh.describeNode(loose.node)}. Write the equation on nodes of the mesh.`,
        source.origin,
      );
    }
    return {
      source,
      unknowns: terms.map(({ node, dof }) => dofs.index(node, dof)),
      factors: terms.map(({ factor }) => factor),
      valueAt: source.value === 0 ? undefined : (time: number) => amplitudeAt(source.amplitude, time) * source.value,
    };
  });
}

/** A node that conducts nothing, such as a beam's, has no temperature to fix. */
function temperatureRows(dofs: Dofs, source: Condition & ConstraintOf<"temperature">, step: Step): ConstraintRow[] {
  const hasTime = traitsOf(step).axis === "time";
  return source.nodes.filter((node) => dofs.attached[node]).map((node) => ({
    source,
    unknowns: [dofs.slotOf(node, "temperature")],
    factors: ONE,
    valueAt: (time: number) =>
      scaledTemperature(source.value(...dofs.model.mesh.position(node), hasTime ? time : 0), source.scaling, time),
  }));
}
