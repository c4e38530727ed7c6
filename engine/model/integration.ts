// Integration over the faces, edges and elements of a mesh, for set-up and loads.
import { memoized } from "../base/memo.ts";
import { add, cross, normalize, scale, type Vec3 } from "../base/vec3.ts";
import { CellValues, FacetValues, fillJacobian, interpolate } from "../elements/cell_values.ts";
import { asWall, familyOf } from "../elements/families.ts";
import { piecewiseRule, type Rule } from "../elements/quadrature.ts";
import type { Shape } from "../elements/shapes.ts";
import { levelsOf, thicknessAt } from "../elements/shells/layup.ts";
import type { Material } from "../materials/material.ts";
import type { Mesh } from "./mesh.ts";
import { edgeOf, faceOf, type MeshFacet } from "./topology.ts";

/** An integration point. Its arrays are valid only until the next one. */
export interface Sample {
  readonly position: Vec3;
  /** Its share of the length, area or volume. */
  readonly weight: number;
  readonly nodes: ArrayLike<number>;
  /** The shape function of each of `nodes`. */
  readonly N: Float64Array;
}

export type CellKind = "edges" | "faces" | "elements";

/** An edge, a face or an element, by its number in a `Selection`. */
export function cellOf(mesh: Mesh, kind: CellKind, cell: number): MeshFacet {
  if (kind === "elements") return { element: cell, shape: mesh.typeOf(cell).shape, nodes: [...mesh.nodesOf(cell)] };
  return kind === "faces" ? faceOf(mesh, cell) : edgeOf(mesh, cell)!;
}

const facetValuesOf = memoized((shape: Shape) => memoized((rule: Rule) => new FacetValues(shape, rule)));
const cellValuesOf = memoized((shape: Shape) => memoized((rule: Rule) => new CellValues(shape, rule)));

/** The rule that loads are integrated by, over a face, an edge or a whole solid. */
export function usualRule(mesh: Mesh, { element, shape }: MeshFacet): Rule {
  return shape.dimension === 3 ? mesh.typeOf(element).massRule : shape.rule(5);
}

/** `direction` is a face's outward normal, or an edge's tangent. `pieces` above 1 asks for a `piecewiseRule`. */
export function sampleFacet(
  mesh: Mesh,
  facet: MeshFacet,
  visit: (sample: Sample, direction: Vec3) => void,
  pieces = 1,
): void {
  const { shape, nodes } = facet;
  const values = facetValuesOf(shape)(pieces > 1 ? piecewiseRule(shape.figure, pieces) : usualRule(mesh, facet));
  if (!hasDepth(mesh, facet)) return sample(values, mesh, nodes, (point, q) => visit(point, values.directions[q]));
  const sense = senseOf(mesh, facet.element);
  sample(values, mesh, nodes, (point, q) => {
    const [x, y] = values.directions[q];
    visit(withDepth(mesh, facet.element, point), [sense * y, -sense * x, 0]);
  });
}

/** A plane element, and each of its faces, reaches along z. */
function hasDepth(mesh: Mesh, { element, isEdge }: MeshFacet): boolean {
  return !isEdge && mesh.typeOf(element).family.isPlane;
}

function withDepth({ sections }: Mesh, element: number, point: Sample): Sample {
  const section = sections[element];
  return section
    ? { ...point, weight: point.weight * familyOf(section).crossSection(section, point.N, point.position) }
    : point;
}

/** It is 1 where the corners of a plane element run anticlockwise about z, and −1 where they run the other way. */
export function senseOf(mesh: Mesh, element: number): number {
  return Math.sign(faceNormal(mesh, cellOf(mesh, "elements", element))[2]);
}

/** A point of an element's material. Its `weight` is a volume. */
export interface MaterialSample extends Sample {
  readonly material: Material;
  /** In a shell, how far it lies from the surface of the nodes. */
  readonly arm?: Vec3;
}

/** Samples the material of a solid or a surface element that has a section. */
export function sampleMaterial(mesh: Mesh, element: number, visit: (sample: MaterialSample) => void, pieces = 1): void {
  const section = mesh.sections[element];
  const { family } = mesh.typeOf(element);
  const wall = asWall(section);
  const visitPlain = ({ position, weight, nodes, N }: Sample): void =>
    visit({ position, weight, nodes, N, material: section.material });
  if (family.fillsVolume) return sampleSolid(mesh, element, visitPlain, pieces);
  if (!wall) return sampleFacet(mesh, cellOf(mesh, "elements", element), visitPlain, pieces);
  sampleFacet(mesh, cellOf(mesh, "elements", element), ({ position, weight, nodes, N }, normal) => {
    const thickness = thicknessAt(wall, N);
    for (const { height, share, layer } of levelsOf(wall.layup)) {
      const arm = scale(normal, family.hasRotations ? height * thickness / wall.layup.thickness : 0);
      const { material } = wall.layup.layers[layer];
      visit({
        position: add(position, arm),
        weight: weight * share * thickness,
        nodes,
        N,
        material,
        ...family.hasRotations && { arm },
      });
    }
  }, pieces);
}

export function sampleSolid(mesh: Mesh, element: number, visit: (sample: Sample) => void, pieces = 1): void {
  const { shape, massRule } = mesh.typeOf(element);
  const values = cellValuesOf(shape)(pieces > 1 ? piecewiseRule(shape.figure, pieces) : massRule);
  sample(values, mesh, mesh.nodesOf(element), visit);
}

/** Samples a face, an edge or a whole element by any rule. */
export function sampleCell(mesh: Mesh, cell: MeshFacet, rule: Rule, visit: (sample: Sample) => void): void {
  const { shape, nodes, element } = cell;
  const values = (shape.dimension === 3 ? cellValuesOf : facetValuesOf)(shape)(rule);
  sample(values, mesh, nodes, hasDepth(mesh, cell) ? (point): void => visit(withDepth(mesh, element, point)) : visit);
}

function sample(
  values: CellValues | FacetValues,
  mesh: Mesh,
  nodes: ArrayLike<number>,
  visit: (sample: Sample, point: number) => void,
): void {
  const x = mesh.positionsOf(nodes);
  values.moveTo(x);
  values.values.forEach((N, q) => visit({ position: interpolate(N, x), weight: values.weights[q], nodes, N }, q));
}

/** A face's outward unit normal at a natural point of it; by default its centre. */
export function faceNormal(mesh: Mesh, { shape, nodes, element }: MeshFacet, point: Vec3 = shape.centre): Vec3 {
  const J = new Float64Array(9);
  fillJacobian(J, mesh.positionsOf(nodes), shape.gradients(point));
  const across: Vec3 = shape.dimension === 1 ? [0, 0, senseOf(mesh, element)] : [J[1], J[4], J[7]];
  return normalize(cross([J[0], J[3], J[6]], across));
}

export function pointOn(mesh: Mesh, { shape, nodes }: MeshFacet, point: Vec3 = shape.centre): Vec3 {
  return interpolate(shape.values(point), mesh.positionsOf(nodes));
}
