// Where the energy of a solved step lies, roughly. In conduction, that is the flux squared over the conductivity.
import { UserError } from "../base/errors.ts";
import { seededRandom, square } from "../base/math.ts";
import { materialsOf } from "../elements/families.ts";
import type { Physics } from "../elements/physics.ts";
import type { Engine } from "../engine.ts";
import { type Material, meanModulusOf } from "../materials/material.ts";
import { greatestOf } from "../materials/property.ts";
import { volumeOf } from "../model/mass.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { cornersOf } from "./fineness.ts";
import type { EnergyShare } from "./refinement.ts";

/** The density of energy is about the square of this field over this modulus. */
const DENSITIES: Record<Physics, { field: string; modulus(material: Material): number }> = {
  structure: { field: "vonMises", modulus: meanModulusOf },
  heat: { field: "heatFlux", modulus: ({ conductivity = Infinity }) => greatestOf(conductivity) },
};

const SAMPLED_ELEMENTS = 150;

/** Gives, for a step or one of its modes, the shares of an even choice of the elements. With no stress, they go by volume. */
export function energySampler(engine: Engine): (moment: { step: string; mode?: number }) => Promise<EnergyShare[]> {
  const { model, model: { mesh, sections } } = engine;
  const random = seededRandom(1);
  const count = Math.min(SAMPLED_ELEMENTS, mesh.elementCount);
  // One from each run of elements, by chance, so that they do not all fall on one row of a block.
  const chosen = Array.from({ length: count }, (_, k) => Math.floor((k + random()) * mesh.elementCount / count));
  const samples = chosen.map((element) => {
    const corners = cornersOf(mesh, [element]);
    const ids = corners.map((node) => mesh.nodeIds.idOf(node));
    return { element, ids, position: mesh.centreOf(corners), volume: volumeOf(model, element) };
  });
  const nodes = [...new Set(samples.flatMap(({ ids }) => ids))];
  return async (moment) => {
    const { field, modulus } = DENSITIES[traitsOf(model.steps.get(moment.step)).physics[0]];
    const squares = await squaresAt(engine, nodes, { field, ...moment });
    const shares = samples.map(({ element, ids, position, volume }) => {
      // A wall's stress is read on its top.
      const material = materialsOf(sections[element]).at(-1)!;
      const meanSquare = ids.reduce((sum, id) => sum + (squares.get(`${id} ${material.name}`) ?? 0), 0) / ids.length;
      return { position, energy: volume * meanSquare / modulus(material) };
    });
    if (shares.some(({ energy }) => energy > 0)) return shares;
    return samples.map(({ position, volume }) => ({ position, energy: volume }));
  };
}

/** The square of a field's size, by a node's id and a material's name. */
async function squaresAt(engine: Engine, nodes: number[], params: object): Promise<Map<string, number>> {
  try {
    const { ids, values, materials } = await engine.execute("solve.field", { on: { nodes }, ...params });
    const squares = values.map((value) => [value].flat().reduce((sum, entry) => sum + square(entry), 0));
    return new Map(ids.map((id, row) => [`${id} ${materials![row]}`, squares[row]]));
  } catch (error) {
    // Beams of a general profile may have no stress.
    if (error instanceof UserError) return new Map();
    throw error;
  }
}
