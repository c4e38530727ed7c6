// Whether the meshes of a study got finer where a result lies.
import type { Vec3 } from "../base/vec3.ts";
import { sectionAs } from "../elements/families.ts";
import type { Model } from "../model/model.ts";
import { elementsAtPoint, finenessAt, sizeOf, stretches } from "./fineness.ts";

/** A part of the model, with its share of a step's strain energy in any unit. */
export interface EnergyShare {
  readonly position: Vec3;
  readonly energy: number;
}

export interface LocalRefinement {
  /** The elements' size on each mesh. */
  readonly sizes: number[];
  /** How many times finer each mesh is than the last, in the direction that is refined most. */
  readonly ratios: number[];
  /** Whether each of those is at least the root of the study's ratio: halfway from no change to the change asked for. */
  readonly isRefined: boolean;
  /** The number of directions in which they were refined, and the number that they have. */
  readonly directions: number;
  readonly dimension: number;
}

/** It gives undefined where the mesh plays no part: at a node of no element, along a truss, and along a straight beam if `isStatic`. */
export function refinementAt(
  models: readonly Model[],
  point: Vec3,
  ratio: number,
  isStatic: boolean,
): LocalRefinement | undefined {
  const measured = models.flatMap((model) => finenessAt(model, point) ?? []);
  if (measured.length < models.length) return undefined;
  const finest = models[models.length - 1];
  const isExact = measured.every(({ cells }) => cells === "beams") &&
    elementsAtPoint(finest, point).every((element) =>
      sectionAs("beam", finest.sections[element])?.isTruss || isStatic && !finest.sagittas.has(element)
    );
  if (isExact) return undefined;
  const steps = measured.slice(1).map((fine, k) => stretches(measured[k], fine));
  const directions = Math.min(...steps.map((step) => step.filter((stretch) => stretch >= Math.sqrt(ratio)).length));
  return {
    sizes: measured.map(sizeOf),
    ratios: steps.map(([most]) => most),
    isRefined: directions > 0,
    directions,
    dimension: Math.min(...steps.map((step) => step.length)),
  };
}

/** If most of the energy lies in elements that were not refined, this finds the one of them that holds the most. */
export function unrefinedBulk(
  models: readonly Model[],
  shares: readonly EnergyShare[],
  ratio: number,
  isStatic: boolean,
): Vec3 | undefined {
  const total = (some: readonly EnergyShare[]): number => some.reduce((sum, { energy }) => sum + energy, 0);
  const unrefined = shares.filter(({ position }) =>
    refinementAt(models, position, ratio, isStatic)?.isRefined === false
  );
  if (!(total(unrefined) > total(shares) / 2)) return undefined;
  return unrefined.reduce((a, b) => b.energy > a.energy ? b : a).position;
}
