// Axes of the user's own: of a material, of a support or a load, and of results.
import { InputError } from "../base/errors.ts";
import { constantField, type Field, valueAt, type VectorField } from "../base/field.ts";
import { addScaled, cross, dot, norm, normalize, subtract, type Vec3 } from "../base/vec3.ts";
import { axesAt, isCylindrical, type Orientation } from "../materials/orientation.ts";
import type { Mesh } from "../model/mesh.ts";
import { Tolerances } from "../model/topology.ts";
import { described, direction, mapped, object, optional, type Param, point } from "../script/params.ts";

/** The sine of the least angle between an orientation's two directions. */
const LEAST_TILT = 1e-3;

export const orientation: Param<Orientation> = mapped(
  object({
    x: optional(direction, "Axis 1."),
    y: optional(direction, "Axis 2 is the part of this that is across `x`."),
    cylinder: optional(
      object({ point: described(point, "A point on the axis."), axis: direction }),
      "In place of `x` and `y`: the axes 1, 2 and 3 are radial, tangential and axial.",
    ),
  }),
  ({ x, y, cylinder }): Orientation => {
    if (cylinder && !x && !y) return cylinder;
    if (cylinder || !x || !y) throw new InputError(`Give either both "x" and "y", or "cylinder".`);
    if (norm(cross(x, y)) < LEAST_TILT) throw new InputError(`"y" is parallel to "x". Give a direction across it.`);
    const second = normalize(addScaled(y, x, -dot(x, y)));
    return { axes: [x, second, cross(x, second)] };
  },
);

export const localAxes: Param<Orientation | undefined> = optional(
  orientation,
  "The axes that stand for x, y and z; by default the global ones.",
);

/** A vector in the global axes, from its components along some others at a place. */
export function fromAxes(axes: Orientation | undefined, components: Vec3, position: Vec3): Vec3 {
  return axes
    ? axesAt(axes, position).reduce((sum, axis, i) => addScaled(sum, axis, components[i]), [0, 0, 0])
    : components;
}

/** Likewise for three fields. */
export function fieldsFromAxes(axes: Orientation | undefined, fields: VectorField): VectorField {
  if (!axes) return fields;
  const isUniform = !isCylindrical(axes) &&
    fields.every(({ constant, usesTimeOnly }) => constant !== undefined || usesTimeOnly);
  const usesTime = fields.some((field) => field.usesTime);
  return fields.map((_, i): Field => {
    const evaluate = (x: number, y: number, z: number, t: number): number =>
      fromAxes(axes, valueAt(fields, [x, y, z], t), [x, y, z])[i];
    if (isUniform && !usesTime) return constantField(evaluate(0, 0, 0, 0));
    return Object.assign(evaluate, {
      usesTime,
      usesTimeOnly: isUniform,
      usesParameterT: fields.some((field) => field.usesParameterT),
      derivative(): never {
        throw new TypeError("A load in its own axes has no derivative.");
      },
    });
  }) as VectorField;
}

/** A node on a cylinder's axis has no radial or tangential direction. */
export function checkOffAxis(mesh: Mesh, axes: Orientation | undefined, nodes: readonly number[]): void {
  if (!isCylindrical(axes)) return;
  const tolerances = mesh.indexed(Tolerances);
  const node = nodes.find((node) =>
    norm(cross(subtract(mesh.position(node), axes.point), axes.axis)) <= tolerances.at(node)
  );
  if (node === undefined) return;
  throw new InputError(
    `The ${
      mesh.describeNode(node)
    } lies on the cylinder's axis, where no direction is radial. Leave it out, and give it a command of its own.`,
  );
}
