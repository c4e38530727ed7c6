import { InputError } from "../base/errors.ts";
import { type Field, valueAt, type VectorField } from "../base/field.ts";
import { square } from "../base/math.ts";
import { memoized } from "../base/memo.ts";
import { addScaled, dot, norm, perpendiculars, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { CellValues, interpolate, SurfaceValues } from "../elements/cell_values.ts";
import { fillStrain } from "../elements/elasticity.ts";
import { asWall, materialsIn, sectionAs } from "../elements/families.ts";
import type { Shape } from "../elements/shapes.ts";
import { MAX_ELEMENT_NODES } from "../elements/types.ts";
import { energyDensity, type Lame } from "../materials/elasticity.ts";
import { asIsotropic } from "../materials/material.ts";
import { axesAt, AXIS_PAIRS } from "../materials/orientation.ts";
import { fillTensorAt, isDirectional } from "../materials/property.ts";
import { gather } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { solidElements, surfaceElements } from "../model/topology.ts";
import { rawInAxes } from "./in_axes.ts";
import type { View } from "./view.ts";

/** Exact for the square of the error's leading term, so that superconvergent points cannot flatter an element. */
const cellOf = memoized((shape: Shape) =>
  new (shape.dimension === 3 ? CellValues : SurfaceValues)(shape, shape.rule(2 * shape.order + 2))
);

/** An integration point of a solid or a surface. Its `weight` is a volume, and only a surface has a `normal`. */
interface ErrorPoint {
  readonly element: number;
  readonly N: Float64Array;
  readonly dN: Float64Array;
  readonly position: Vec3;
  readonly weight: number;
  readonly normal?: Vec3;
}

function visitPoints({ mesh, sections }: Model, visit: (point: ErrorPoint) => void): void {
  const x = new Float64Array(3 * MAX_ELEMENT_NODES);
  for (const element of [...mesh.derived(solidElements), ...mesh.derived(surfaceElements)]) {
    const { shape, family } = mesh.typeOf(element);
    const cell = cellOf(shape);
    gather(x, mesh.coordinates, mesh.connectivity, element);
    cell.moveTo(x);
    cell.values.forEach((N, q) => {
      const position = interpolate(N, x);
      const weight = cell.weights[q] * family.crossSection(sections[element], N, position);
      visit({
        element,
        N,
        dN: cell.gradients[q],
        position,
        weight,
        normal: cell instanceof SurfaceValues ? cell.normals[q] : undefined,
      });
    });
  }
}

/** Twice the energy per volume of the part of a strain that lies in a surface. `hoop` is the strain across a restrained one. */
function surfaceEnergy(strain: Float64Array, normal: Vec3, { lambda, mu }: Lame, hoop?: number): number {
  const [xx, yy, , xy] = rawInAxes(strain, [...perpendiculars(normal), normal]);
  const effective = hoop === undefined ? 2 * lambda * mu / (lambda + 2 * mu) : lambda;
  return 2 * energyDensity([xx, yy, hoop ?? 0, xy, 0, 0], 0, effective, mu);
}

export type ErrorNorms = { l2: number; energy: number };

/** √∫ e·e and √∫ σ(e):ε(e) for the difference e between a frame's displacement and an exact one. A wall counts only its stretch. */
export function displacementError({ model, dofs, frame, time = 0 }: View, exact: VectorField): ErrorNorms {
  const { mesh, sections } = model;
  const slopes = exact.map((component) => (["x", "y", "z"] as const).map((axis) => component.derivative(axis)));
  const u = new Float64Array(3 * MAX_ELEMENT_NODES);
  const strain = new Float64Array(6);
  let l2 = 0;
  let energy = 0;
  visitPoints(model, ({ element, N, dN, position, weight, normal }) => {
    const { lame } = asIsotropic(sections[element].material, "solve.error", "compare with solve.probe");
    const gradient = slopes.map((slope) => valueAt(slope as VectorField, position, time));
    gather(u, frame.unknowns!, mesh.typeOf(element).family.isWall ? mesh.connectivity : dofs.elementSlots(), element);
    fillStrain(strain, 0, dN, u);
    AXIS_PAIRS.forEach(([i, j], c) => strain[c] -= (gradient[i][j] + gradient[j][i]) / 2);
    const error = subtract(interpolate(N, u), valueAt(exact, position, time));
    const theory = sectionAs("plane", sections[element])?.theory;
    const hoop = theory === "axisymmetric" ? error[0] / position[0] : theory === "strain" ? 0 : undefined;
    l2 += weight * square(norm(error));
    energy += normal
      ? weight * surfaceEnergy(strain, normal, lame, hoop)
      : weight * 2 * energyDensity(strain, 0, lame.lambda, lame.mu);
  });
  return { l2: Math.sqrt(l2), energy: Math.sqrt(energy) };
}

/** √∫ e² and √∫ ∇e·k∇e for the difference e between a frame's temperature and an exact one. */
export function temperatureError({ model, frame, time = 0 }: View, exact: Field): ErrorNorms {
  const slope = (["x", "y", "z"] as const).map((axis) => exact.derivative(axis)) as VectorField;
  const k = new Float64Array(6);
  let l2 = 0;
  let energy = 0;
  visitPoints(model, ({ element, N, dN, position, weight, normal }) => {
    const section = model.sections[element];
    const { material: { conductivity = 0 }, orientation } = section;
    if (asWall(section) && (materialsIn([section]).length > 1 || isDirectional(conductivity))) {
      throw new InputError(
        "solve.error does not support walls whose conductivity depends on the layer or the direction. Compare with solve.probe.",
      );
    }
    const T = Array.from(model.mesh.nodesOf(element), (node) => frame.nodal.temperature!(node)![0]);
    const error = T.reduce((sum, value, a) => sum + N[a] * value, -exact(...position, time));
    const whole = T.reduce<Vec3>(
      (sum, value, a) => addScaled(sum, vec3At(dN, a), value - T[0]),
      scale(valueAt(slope, position, time), -1),
    );
    const gradient = normal ? addScaled(whole, normal, -dot(whole, normal)) : whole;
    l2 += weight * square(error);
    const g = axesAt(orientation, position).map((axis) => dot(axis, gradient));
    fillTensorAt(k, conductivity, exact(...position, time));
    energy += weight * AXIS_PAIRS.reduce((sum, [i, j], c) => sum + (c < 3 ? 1 : 2) * k[c] * g[i] * g[j], 0);
  });
  return { l2: Math.sqrt(l2), energy: Math.sqrt(energy) };
}
