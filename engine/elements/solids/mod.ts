import { ConductionFormulation } from "../conduction.ts";
import type { ElementFamily } from "../family.ts";
import type { SectionBase } from "../formulation.ts";
import { SolidFormulation } from "./formulation.ts";

export type { Solid } from "./displacement.ts";
export { solidOf } from "./variants.ts";

export interface SolidSection extends SectionBase {
  readonly kind: "solid";
}

export const SOLIDS: ElementFamily<SolidSection> = {
  fillsVolume: true,
  hasAxis: false,
  isWall: false,
  isPlane: false,
  hasRotations: false,
  crossSection: () => 1,
  givesStress: () => true,
  formulations: {
    structure: (type) => new SolidFormulation(type),
    heat: (type) => new ConductionFormulation(type),
  },
};
