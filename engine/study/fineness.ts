// Measures how much finer one mesh is than another at a place.
import { cross, distance, dot, norm, perpendiculars, type Vec3 } from "../base/vec3.ts";
import { cellOf, faceNormal } from "../model/integration.ts";
import { locate } from "../model/locate.ts";
import { locateOnSurface } from "../model/locate_on_surface.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { nearestNode } from "../model/node_search.ts";
import { elementsTouching } from "../model/selection.ts";
import { FOLD_SINE } from "../model/wall_joints.ts";
import { stationsAt } from "../results/beams.ts";
import { principalValues } from "../results/tensors.ts";

/** Tets and triangles vary by chance, so their size is taken round this many corners. */
const TET_CORNERS = 8;

/** The size of the elements at a place. */
export interface Fineness {
  /** Triangles count as tets, and quadrilaterals as bricks. */
  readonly cells: "tets" | "bricks" | "beams";
  /** The normal of a surface, unless it folds there. */
  readonly normal?: Vec3;
  /** The mean of e eᵀ over their edges e, as xx, yy, zz, xy, yz, zx. Its eigenvalues give their size by direction. */
  readonly metric: number[];
}

/** The elements that hold a point; where a coarse mesh of a curved body misses it, those at the nearest node. */
export function elementsAtPoint(model: Model, point: Vec3): number[] {
  const solids = locate(model.mesh, point).map(({ element }) => element);
  if (solids.length > 0) return solids;
  const surfaces = locateOnSurface(model.mesh, point).map(({ element }) => element);
  if (surfaces.length > 0) return surfaces;
  const beams = stationsAt(model, point).map(({ element }) => element);
  return beams.length > 0 ? beams : elementsTouching(model.mesh, [nearestNode(model.mesh, point)]);
}

/** It gives undefined at a node that no element holds. */
export function finenessAt(model: Model, point: Vec3): Fineness | undefined {
  const { mesh } = model;
  const elements = elementsAtPoint(model, point);
  if (elements.length === 0) return undefined;
  const { figure } = mesh.typeOf(elements[0]).shape;
  const cells = figure === "tet" || figure === "tri" ? "tets" : figure === "line" ? "beams" : "bricks";
  const edges = (cells === "tets" ? edgesNear(mesh, elements, point) : edgesOf(mesh, elements))
    .map((nodes) => nodes.map((node) => mesh.position(node)));
  const metric = [[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]].map(([i, j]) =>
    edges.reduce((sum, [a, b]) => sum + (b[i] - a[i]) * (b[j] - a[j]), 0) / edges.length
  );
  return { cells, metric, normal: commonNormal(mesh, elements) };
}

/** It is undefined unless the elements are all surfaces, with no fold between them. */
export function commonNormal(mesh: Mesh, elements: readonly number[]): Vec3 | undefined {
  if (elements.some((element) => mesh.typeOf(element).shape.dimension !== 2)) return undefined;
  const normals = elements.map((element) => faceNormal(mesh, cellOf(mesh, "elements", element)));
  return normals.every((normal) => norm(cross(normal, normals[0])) < FOLD_SINE) ? normals[0] : undefined;
}

export function cornersOf(mesh: Mesh, elements: readonly number[]): number[] {
  return [
    ...new Set(
      elements.flatMap((element) => [...mesh.nodesOf(element).subarray(0, mesh.typeOf(element).shape.cornerCount)]),
    ),
  ];
}

function edgesOf(mesh: Mesh, elements: readonly number[]): number[][] {
  return elements.flatMap((element) =>
    mesh.typeOf(element).shape.edges.map(({ nodes }) => nodes.slice(0, 2).map((a) => mesh.nodesOf(element)[a]))
  );
}

/** Finds the edges that end at the corners nearest a point. */
function edgesNear(mesh: Mesh, elements: readonly number[], point: Vec3): number[][] {
  const gap = (node: number): number => distance(mesh.position(node), point);
  const nearest = cornersOf(mesh, elementsTouching(mesh, cornersOf(mesh, elements)))
    .sort((a, b) => gap(a) - gap(b)).slice(0, TET_CORNERS);
  return edgesOf(mesh, elementsTouching(mesh, nearest)).filter((edge) => edge.some((node) => nearest.includes(node)));
}

/** The root mean square of the edges' lengths. */
export function sizeOf({ metric }: Fineness): number {
  return Math.sqrt(metric[0] + metric[1] + metric[2]);
}

/** The two stretches in a surface. They are the roots of the eigenvalues of fine⁻¹ coarse, both taken in its plane. */
function stretchesInPlane(coarse: Fineness, fine: Fineness, normal: Vec3): number[] {
  const [first, second] = perpendiculars(normal);
  const [[a, b, c], [p, q, r]] = [coarse, fine].map(({ metric: [xx, yy, zz, xy, yz, zx] }) => {
    const between = (u: Vec3, v: Vec3): number =>
      dot(u, [dot([xx, xy, zx], v), dot([xy, yy, yz], v), dot([zx, yz, zz], v)]);
    return [between(first, first), between(second, second), between(first, second)];
  });
  const determinant = p * q - r * r;
  const mean = (a * q + b * p - 2 * c * r) / determinant / 2;
  const radius = Math.sqrt(Math.max(0, mean * mean - (a * b - c * c) / determinant));
  return [Math.sqrt(mean + radius), Math.sqrt(Math.max(0, mean - radius))];
}

/**
 * How many times as long the coarse elements are as the fine, in three directions or in the two of a surface, descending.
 * Only bricks, wedges and quadrilaterals have directions of their own.
 */
export function stretches(coarse: Fineness, fine: Fineness): number[] {
  if (coarse.cells !== "bricks" || fine.cells !== "bricks") return [0, 1, 2].map(() => sizeOf(coarse) / sizeOf(fine));
  if (fine.normal) return stretchesInPlane(coarse, fine, fine.normal);
  // With fine = L Lᵀ, they are the roots of the eigenvalues of L⁻¹ coarse L⁻ᵀ.
  const [xx, yy, zz, xy, yz, zx] = fine.metric;
  const l11 = Math.sqrt(xx);
  const l21 = xy / l11;
  const l31 = zx / l11;
  const l22 = Math.sqrt(yy - l21 * l21);
  const l32 = (yz - l31 * l21) / l22;
  const l33 = Math.sqrt(zz - l31 * l31 - l32 * l32);
  const solve = ([a, b, c]: number[]): number[] => {
    const second = (b - l21 * a / l11) / l22;
    return [a / l11, second, (c - l31 * a / l11 - l32 * second) / l33];
  };
  const half = [[0, 3, 5], [3, 1, 4], [5, 4, 2]].map((column) => solve(column.map((c) => coarse.metric[c])));
  const [x, y, z] = [0, 1, 2].map((i) => solve(half.map((column) => column[i])));
  return principalValues([x[0], y[1], z[2], x[1], y[2], z[0]]).map(Math.sqrt);
}
