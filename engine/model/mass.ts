import { memoized } from "../base/memo.ts";
import { addScaled, distance, scale, type Vec3, vec3At } from "../base/vec3.ts";
import { fillJacobian, invert3 } from "../elements/cell_values.ts";
import { asWall, familyOf, isAxisymmetric, materialsOf, type Section, sectionAs } from "../elements/families.ts";
import { thicknessAt } from "../elements/shells/layup.ts";
import { type ElementType, MAX_ELEMENT_NODES } from "../elements/types.ts";
import { cellOf, sampleCell, sampleMaterial, usualRule } from "./integration.ts";
import { gather, type Mesh } from "./mesh.ts";
import type { Model } from "./model.ts";

/** The mass of the elements and the point masses. It is undefined until every element has a section and a density. */
export function massOf({ mesh, sections, pointMasses }: Model): { mass: number; centreOfMass: Vec3 } | undefined {
  let mass = 0;
  let moment: Vec3 = [0, 0, 0];
  // With rings, every mass lies all round the axis.
  const isRing = sections.some(isAxisymmetric);
  const addMass = (position: Vec3, part: number): void => {
    mass += part;
    moment = addScaled(moment, isRing ? [0, position[1], 0] : position, part);
  };
  for (let element = 0; element < mesh.elementCount; element++) {
    const section = sections[element];
    if (!section || materialsOf(section).some(({ density }) => density === undefined)) return undefined;
    if (!familyOf(section).hasAxis) {
      sampleMaterial(
        mesh,
        element,
        ({ position, weight, material }) => addMass(position, material.density! * weight),
      );
      continue;
    }
    const perLength = section.material.density! * areaOf(section);
    const cell = cellOf(mesh, "elements", element);
    sampleCell(mesh, cell, usualRule(mesh, cell), ({ position, weight }) => addMass(position, perLength * weight));
  }
  for (const point of pointMasses) addMass(mesh.position(point.node), point.mass);
  return mass > 0 ? { mass, centreOfMass: scale(moment, 1 / mass) } : undefined;
}

const gradientsOf = memoized(({ shape, massRule }: ElementType) => massRule.map(({ point }) => shape.gradients(point)));
const x = new Float64Array(3 * MAX_ELEMENT_NODES);
const J = new Float64Array(9);

/** The volume of an element's material. An element that takes its thickness from a section has none without one. */
export function volumeOf({ mesh, sections }: Model, element: number): number {
  const type = mesh.typeOf(element);
  const section = sections[element];
  if (!section && !type.family.fillsVolume) return 0;
  if (type.shape.dimension === 2) return surfaceVolumeOf(mesh, element);
  gather(x, mesh.coordinates, mesh.connectivity, element);
  if (type.family.hasAxis) return areaOf(section) * distance(vec3At(x, 0), vec3At(x, 1));
  const gradients = gradientsOf(type);
  let measure = 0;
  for (let q = 0; q < gradients.length; q++) {
    fillJacobian(J, x, gradients[q]);
    measure += type.massRule[q].weight * invert3(J);
  }
  return measure;
}

function surfaceVolumeOf(mesh: Mesh, element: number): number {
  const wall = asWall(mesh.sections[element]);
  const cell = cellOf(mesh, "elements", element);
  let volume = 0;
  sampleCell(
    mesh,
    cell,
    usualRule(mesh, cell),
    ({ weight, N }) => volume += weight * (wall ? thicknessAt(wall, N) : 1),
  );
  return volume;
}

/** The area of a beam's section. */
export function areaOf(section: Section): number {
  return sectionAs("beam", section)!.properties.A;
}

/** The mean over a section's layers. It is NaN if one has no density. */
export function meanDensityOf(section?: Section): number {
  const layup = asWall(section)?.layup;
  if (!layup) return section?.material.density ?? NaN;
  return layup.layers.reduce(
    (sum, { material, thickness }) => sum + (material.density ?? NaN) * thickness / layup.thickness,
    0,
  );
}
