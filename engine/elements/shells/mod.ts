import type { ElementFamily } from "../family.ts";
import { WallConduction } from "./conduction.ts";
import { WallFormulation } from "./formulation.ts";
import { thicknessAt, type WallSection } from "./layup.ts";

export interface ShellSection extends WallSection {
  readonly kind: "shell";
}

export interface MembraneSection extends WallSection {
  readonly kind: "membrane";
}

function wallFamily(bends: boolean): ElementFamily<WallSection> {
  return {
    fillsVolume: false,
    hasAxis: false,
    isWall: true,
    isPlane: false,
    hasRotations: bends,
    crossSection: thicknessAt,
    givesStress: () => true,
    formulations: {
      structure: (type) => new WallFormulation(type, bends),
      heat: (type) => new WallConduction(type),
    },
  };
}

export const SHELLS: ElementFamily<ShellSection> = wallFamily(true);
export const MEMBRANES: ElementFamily<MembraneSection> = wallFamily(false);
