import { formatNumber } from "../base/text.ts";
import { STABILISATIONS } from "../elements/stabilisations.ts";
import { formulationOf } from "../elements/types.ts";
import { meanModulusOf } from "../materials/material.ts";
import { beamStrainEnergy } from "./beams/energy.ts";
import type { Dofs } from "./dofs.ts";
import { elementArrays, ElementCursor, historyOf, type MeshHistory } from "./element_cursor.ts";
import { springEnergy } from "./springs.ts";

/** The energy that each displacement puts into each stabilisation that the model has, as `hourglass` and `stabilisation`. */
export function artificialEnergies(
  dofs: Dofs,
  displacements: readonly Float64Array[],
  isFinite = false,
  history?: MeshHistory,
): Record<string, number>[] {
  const { mesh } = dofs.model;
  const cursor = new ElementCursor(elementArrays(dofs));
  const energies = displacements.map((): Record<string, number> => ({}));
  for (const stabilisation of Object.values(STABILISATIONS)) {
    const { key } = stabilisation;
    for (let element = 0; element < mesh.elementCount; element++) {
      if (STABILISATIONS[mesh.typeOf(element).formulation] !== stabilisation) continue;
      const moved = cursor.moveTo(element);
      displacements.forEach((u, k) => {
        energies[k][key] = (energies[k][key] ?? 0) +
          moved.artificialEnergy!(cursor.valuesOf(u), isFinite, historyOf(history, element));
      });
    }
  }
  return energies;
}

/** Warnings about those of `energies` that are too large a share of `total`. `where` is as in `step "Load"`. */
export function artificialEnergyWarnings(energies: Record<string, number>, total: number, where: string): string[] {
  return Object.values(STABILISATIONS).filter(({ key, limit }) => total > 0 && energies[key] > limit * total)
    .map(({ key, limit, what, remedy }) =>
      `${what} holds ${formatNumber(100 * energies[key] / total, 2)}% of the energy in ${where}, over the limit of ` +
      `${100 * limit}%. ${remedy}.`
    );
}

/** The elastic energy of the springs, and of the elements that have a stress at integration points. */
export function solidStrainEnergy(dofs: Dofs, u: Float64Array, isFinite = false, history?: MeshHistory): number {
  const { mesh } = dofs.model;
  const cursor = new ElementCursor(elementArrays(dofs));
  let energy = springEnergy(dofs, u, isFinite);
  for (let element = 0; element < mesh.elementCount; element++) {
    if (!formulationOf(mesh.typeOf(element), "structure")?.strainEnergy) continue;
    energy += cursor.moveTo(element).strainEnergy!(cursor.valuesOf(u), isFinite, historyOf(history, element));
  }
  return energy;
}

/** An energy far above what rounding leaves in a model that only moves rigidly, and far below any real one. */
export function roundingEnergy({ model }: Dofs, u: Float64Array): number {
  const { mesh } = model;
  if (mesh.elementCount === 0) return 0;
  const [a, b] = mesh.nodesOf(0);
  const size = Math.max(...mesh.position(a).map((x, i) => Math.abs(x - mesh.position(b)[i])));
  return 1e-16 * meanModulusOf(model.sections[0].material) * size *
    u.reduce((sum, value) => sum + value * value, 0);
}

/** ½ uᵀ K u, summed from the strains. */
export function elasticEnergy(dofs: Dofs, u: Float64Array): number {
  const artificial = Object.values(artificialEnergies(dofs, [u])[0]).reduce((sum, energy) => sum + energy, 0);
  return solidStrainEnergy(dofs, u) + beamStrainEnergy(dofs, u).nodal + artificial;
}
