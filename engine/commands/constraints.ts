import { InputError } from "../base/errors.ts";
import { constantField, type Field } from "../base/field.ts";
import { plural } from "../base/text.ts";
import { cross, dot, norm, normalize, subtract, type Vec3 } from "../base/vec3.ts";
import type { Orientation } from "../materials/orientation.ts";
import { type ConstraintData, DOF_NAMES } from "../model/conditions.ts";
import { cellOf, faceNormal } from "../model/integration.ts";
import type { Mesh } from "../model/mesh.ts";
import { planeNormal } from "../model/plane.ts";
import { hasRotations, requireRotations } from "../model/rotations.ts";
import { elementsTouching, type Selection } from "../model/selection.ts";
import { select, type Selector } from "../model/selectors.ts";
import { elementsAt, TOLERANCE, Tolerances } from "../model/topology.ts";
import { direction, field, flag, list, mapped, object, oneOf, optional, real, within } from "../script/params.ts";
import { checkOffAxis, localAxes } from "./axes.ts";
import { command, type Context } from "./command.ts";
import { amplitude, condition, step, type Timing } from "./condition.ts";
import { checkingUnits } from "./equation_units.ts";
import { pick, selector } from "./selector.ts";

const NODES_PICKED = "`{nodes}`: the count picked.";
const USE_COUPLING = "Hold its translations, or tie it to a reference node with constraint.coupling.";

const dof = mapped(oneOf(DOF_NAMES), (name) => DOF_NAMES.indexOf(name));

function addConstraint(context: Context, timing: Timing, data: ConstraintData, fields: Field[] = []): void {
  context.model.constraints.push({ ...condition(context, timing, "constraint", fields), ...data });
}

function prescribe(
  context: Context,
  on: Selector,
  values: { dof: number; value: Field }[],
  { axes, ...timing }: Timing & { axes?: Orientation },
): { nodes: number } {
  const { model } = context;
  const nodes = pick(context, on, "nodes");
  // The directions across the axis need no names where both are held at zero.
  const across = [[0, 1], [3, 4]].map((pair) => values.filter(({ dof }) => pair.includes(dof)));
  if (across.some((pair) => pair.length === 1 || pair.some(({ value }) => value.constant !== 0))) {
    checkOffAxis(model.mesh, axes, nodes);
  }
  const turns = values.some(({ dof, value }) => dof >= 3 && value.constant !== 0);
  const holdsNothing = values.every(({ dof }) => dof >= 3) && !nodes.some((node) => hasRotations(model, node));
  if (turns || holdsNothing) requireRotations(model, nodes, "a prescribed rotation", USE_COUPLING);
  addConstraint(
    context,
    timing,
    { kind: "prescribed", nodes, values, ...axes && { axes } },
    values.map(({ value }) => value),
  );
  return { nodes: nodes.length };
}

const fix = command({
  name: "constraint.fix",
  summary: "Holds degrees of freedom at zero.",
  output: NODES_PICKED,
  params: {
    on: selector,
    dofs: optional(list(dof), "By default, all the translations and rotations a node has."),
    axes: localAxes,
    step,
  },
  run(context: Context, { on, dofs = [0, 1, 2, 3, 4, 5], axes, step }): { nodes: number } {
    return prescribe(context, on, dofs.map((dof) => ({ dof, value: constantField(0) })), { step, axes });
  },
});

const translation = optional(field("length"));
const rotation = optional(field("angle"));

const displacement = command({
  name: "constraint.displacement",
  summary: "Prescribes displacements and rotations.",
  details: "A modal step holds them at zero, and a static step reads a formula of the time at t = 0. " +
    "Two different values for one degree of freedom are an error.",
  output: NODES_PICKED,
  params: {
    on: selector,
    ux: translation,
    uy: translation,
    uz: translation,
    rx: rotation,
    ry: rotation,
    rz: rotation,
    axes: localAxes,
    step,
    amplitude,
  },
  run(context: Context, params): { nodes: number } {
    const values = DOF_NAMES.flatMap((name, dof) => params[name] ? [{ dof, value: params[name] }] : []);
    if (values.length === 0) throw new InputError(`Nothing is prescribed. Give any of ${DOF_NAMES.join(", ")}.`);
    return prescribe(context, params.on, values, params);
  },
});

/** A plane of symmetry cuts a surface squarely, so a straight edge tells its normal if the surface beside it is flat. */
function normalOfCut(mesh: Mesh, selection: Selection): Vec3 | undefined {
  const nodes = selection("nodes");
  if (!nodes.every((node) => elementsAt(mesh, node).some((element) => mesh.typeOf(element).shape.dimension === 2))) {
    return undefined;
  }
  const line = nodes.map((node) => subtract(mesh.position(node), mesh.position(nodes[0]))).reduce((a, b) =>
    norm(b) > norm(a) ? b : a
  );
  const isOnLine = (node: number): boolean =>
    norm(cross(line, subtract(mesh.position(node), mesh.position(nodes[0])))) <= TOLERANCE * dot(line, line);
  if (norm(line) === 0 || !nodes.every(isOnLine)) return undefined;
  const surfaces = elementsTouching(mesh, nodes).filter((element) => mesh.typeOf(element).shape.dimension === 2);
  const normals = surfaces.map((element) => faceNormal(mesh, cellOf(mesh, "elements", element)));
  const isFlat = elementsTouching(mesh, surfaces.flatMap((element) => [...mesh.nodesOf(element)])).every((element) =>
    mesh.typeOf(element).shape.dimension !== 2 ||
    norm(cross(normals[0], faceNormal(mesh, cellOf(mesh, "elements", element)))) <= TOLERANCE
  );
  const isStraight = surfaces.every((element) =>
    [...mesh.nodesOf(element)].every((node) =>
      Math.abs(dot(normals[0], subtract(mesh.position(node), mesh.position(nodes[0])))) <=
        mesh.indexed(Tolerances).at(node)
    )
  );
  return isFlat && isStraight ? normalize(cross(line, normals[0])) : undefined;
}

const symmetry = command({
  name: "constraint.symmetry",
  summary: "Lets a flat face, of any orientation, slide only in its plane.",
  details: "Nodes with rotations may turn only about the plane's normal.",
  output: "`{nodes, normal}`.",
  params: { on: selector, normal: optional(direction, "Needed only where the nodes define no plane."), step },
  run(context: Context, { on, normal: given, step }): { nodes: number; normal: Vec3 } {
    const nodes = pick(context, on, "nodes");
    const ofSelector = typeof on === "object" && "plane" in on ? on.plane!.normal : undefined;
    const { mesh } = context.model;
    const normal = planeNormal(mesh, nodes, given ?? ofSelector ?? normalOfCut(mesh, select(context.model, on)));
    addConstraint(context, { step }, { kind: "symmetry", nodes, normal });
    return { nodes: nodes.length, normal };
  },
});

const equation = command({
  name: "constraint.equation",
  summary: "Makes a sum of factor × degree of freedom equal a value.",
  details: "Each term picks one node. With `each`, one term may pick many, and the equation holds for each of them.",
  output: "`{equations}`: the count added.",
  params: {
    terms: list(object({ on: selector, dof, factor: real("any") })),
    value: optional(real("any"), "By default 0. Its dimension is that of the terms."),
    each: optional(flag, "Repeats the equation for each node of the one term that picks several."),
    step,
    amplitude,
  },
  run(context: Context, { terms, value = 0, each = false, ...timing }): { equations: number } {
    const picked = terms.map(({ on, dof }, k) =>
      within("terms", () =>
        within(k, () => {
          const nodes = pick(context, on, "nodes");
          if (dof >= 3) requireRotations(context.model, nodes, DOF_NAMES[dof], USE_COUPLING);
          return nodes;
        }))
    );
    const wide = picked.filter((nodes) => nodes.length > 1);
    if (wide.length > (each ? 1 : 0)) {
      throw new InputError(
        `A term picks ${plural(wide[wide.length - 1].length, "node")}, which could mean their sum or each of them. ` +
          `Pick one node per term, or set "each" to repeat the equation over one term's nodes.`,
      );
    }
    if (terms.every(({ factor }) => factor === 0)) throw new InputError("Every factor is 0. Give the terms factors.");
    const equations = (wide[0] ?? picked[0]).map((_, row) =>
      terms.map(({ dof, factor }, k) => ({ node: picked[k][row] ?? picked[k][0], dof, factor }))
        .filter(({ factor }) => factor !== 0)
    );
    addConstraint(context, timing, { kind: "equations", equations, value });
    return { equations: equations.length };
  },
});

export const CONSTRAINT_COMMANDS = [fix, displacement, symmetry, checkingUnits(equation)];
