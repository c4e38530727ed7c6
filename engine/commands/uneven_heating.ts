// A linear solid or triangle takes the temperature of its centre, and the strain that it leaves out is an error of its stress.
import { formatNumber, quote } from "../base/text.ts";
import { solidOf } from "../elements/solids/mod.ts";
import type { ElementType } from "../elements/types.ts";
import { meanModulusOf } from "../materials/material.ts";
import { thermalStrain } from "../materials/point_elasticity.ts";
import { componentsOf } from "../materials/property.ts";
import type { Pool } from "../parallel/pool.ts";
import type { Solution } from "../procedures/solution.ts";
import { WHOLE_FIELDS } from "../results/quantities.ts";
import { View } from "../results/view.ts";
import { elementArrays, heatingOf } from "../system/element_cursor.ts";

/** The error gets a warning once it passes both of these shares: of the largest stress, and of the largest E α ΔT. */
const OF_LARGEST_STRESS = 0.1;
const OF_RESTRAINED_STRESS = 0.01;

function takesMean(type: ElementType): boolean {
  return type.family.fillsVolume ? !solidOf(type).hasLinearStrain : type.shape.name === "tri3";
}

export async function unevenHeatingWarnings(solution: Solution, pool: Pool): Promise<string[]> {
  const { step, frames, dofs, dofs: { model: { mesh, sections } } } = solution;
  if (!dofs.heating) return [];
  const arrays = elementArrays(dofs);
  const worst = { element: -1, error: 0 };
  let restrained = 0;
  sections.forEach(({ material }, element) => {
    const type = mesh.typeOf(element);
    const heating = heatingOf(arrays, element);
    if (!heating || !takesMean(type)) return;
    const modulus = meanModulusOf(material);
    for (const coefficient of componentsOf(material.expansion ?? 0)) {
      const stresses = heating.temperatures.map((temperature, a) =>
        modulus * thermalStrain(material, coefficient, temperature, heating.references[a])
      );
      const low = Math.min(...stresses);
      const high = Math.max(...stresses);
      restrained = Math.max(restrained, -low, high);
      if ((high - low) / 2 > worst.error) Object.assign(worst, { element, error: (high - low) / 2 });
    }
  });
  if (worst.error <= OF_RESTRAINED_STRESS * restrained) return [];
  const vonMises = WHOLE_FIELDS.find(({ name }) => name === "vonMises")!;
  const { max } = await new View(solution, frames[0], pool).extremes(vonMises);
  if (worst.error <= OF_LARGEST_STRESS * max.value) return [];
  const better = mesh.typeOf(worst.element).family.fillsVolume ? "hex8i" : "quad4";
  return [
    `In step ${quote(step.name)} the temperature varies across ${mesh.describeElement(worst.element)}, which takes ` +
    `only the mean of it. So stresses may be off by about ${formatNumber(worst.error, 2)}, and thermal bending comes ` +
    `out too small. Use ${better} or quadratic elements, or put more elements across the gradient.`,
  ];
}
