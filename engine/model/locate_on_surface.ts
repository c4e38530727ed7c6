// Finding the shell, membrane or plane element that holds a point.
import { boxAround } from "../base/box_tree.ts";
import { square } from "../base/math.ts";
import { cross, distance, dot, nearestFraction, norm, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { fillJacobian, interpolate } from "../elements/cell_values.ts";
import type { Shape } from "../elements/shapes.ts";
import { cellOf, faceNormal } from "./integration.ts";
import { elementsAround } from "./locate.ts";
import type { Mesh } from "./mesh.ts";
import { elementsTouching } from "./selection.ts";
import { surfaceElements, Tolerances } from "./topology.ts";
import { FOLD_SINE } from "./wall_joints.ts";

export interface SurfaceLocation {
  readonly element: number;
  readonly natural: Vec3;
  /** How far the point lies from the element. */
  readonly gap: number;
}

/** The surface elements that hold a point, nearest first. A point of a curved surface may lie just off its facets. */
export function locateOnSurface(mesh: Mesh, point: Vec3): SurfaceLocation[] {
  if (mesh.derived(surfaceElements).length === 0) return [];
  const near = elementsAround(mesh, boxAround(point)).filter((element) => mesh.typeOf(element).shape.dimension === 2)
    .map((element) => nearestOn(mesh, element, point)).sort((a, b) => a.gap - b.gap);
  const tolerances = mesh.indexed(Tolerances);
  const within = (slack: (element: number) => number): SurfaceLocation[] =>
    near.filter(({ element, gap }) => gap <= slack(element) + tolerances.at(mesh.nodesOf(element)[0]));
  const exact = within(() => 0);
  return exact.length > 0 ? exact : within((element) => Math.min(near[0].gap, bulgeOf(mesh, element)));
}

export function nearestOn(mesh: Mesh, element: number, point: Vec3): SurfaceLocation {
  const { shape } = mesh.typeOf(element);
  const x = mesh.positionsOf(mesh.nodesOf(element));
  const natural = nearestNatural(shape, x, point);
  return { element, natural, gap: distance(interpolate(shape.values(natural), x), point) };
}

/** The natural point of a surface cell that is nearest to a point, by the method of Gauss and Newton. */
export function nearestNatural(shape: Shape, positions: Float64Array, point: Vec3): Vec3 {
  const x = positions.map((coordinate, k) => coordinate - point[k % 3]);
  const J = new Float64Array(9);
  let natural = shape.centre;
  for (let iteration = 0, change = 1; iteration < 30 && change > 1e-12; iteration++) {
    const offset = interpolate(shape.values(natural), x);
    fillJacobian(J, x, shape.gradients(natural));
    const alongR: Vec3 = [J[0], J[3], J[6]];
    const alongS: Vec3 = [J[1], J[4], J[7]];
    const normal = cross(alongR, alongS);
    const step = scale(
      [dot(cross(alongS, normal), offset), dot(cross(normal, alongR), offset), 0],
      1 / dot(normal, normal),
    );
    if (!Number.isFinite(norm(step))) break;
    const next = clamped(shape, subtract(natural, step));
    change = distance(next, natural);
    natural = next;
  }
  return natural;
}

function clamped({ figure }: Shape, [r, s]: Vec3): Vec3 {
  const within = (low: number, value: number): number => Math.max(low, Math.min(1, value));
  if (figure === "quad") return [within(-1, r), within(-1, s), 0];
  const excess = Math.max(0, r + s - 1) / 2;
  return [within(0, r - excess), within(0, s - excess), 0];
}

/**
 * How far the true surface may lie from an element. A chord of width w that turns by θ to its neighbour lies w θ / 8
 * under its arc, and twice that is allowed. A quadratic edge follows its arc, to second order in its own turning.
 */
function bulgeOf(mesh: Mesh, element: number): number {
  const cell = cellOf(mesh, "elements", element);
  const { shape, nodes } = cell;
  const box = mesh.boxOf(nodes);
  const width = distance(vec3At(box, 0), vec3At(box, 1));
  if (shape.order === 2) {
    return Math.max(...shape.edges.map(({ nodes: own }) => {
      const [a, b, middle] = own.map((local) => mesh.position(nodes[local]));
      return width * square(4 * nearestFraction(middle, a, b).gap / distance(a, b) || 0) / 8;
    }));
  }
  const normal = faceNormal(mesh, cell);
  const turns = elementsTouching(mesh, nodes).filter((other) => mesh.typeOf(other).family.isWall)
    .map((other) => norm(cross(normal, faceNormal(mesh, cellOf(mesh, "elements", other)))));
  return width * Math.max(0, ...turns.filter((turn) => turn < FOLD_SINE)) / 4;
}
