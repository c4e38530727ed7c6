import { ConductionFormulation } from "../conduction.ts";
import type { ElementFamily } from "../family.ts";
import { PlaneFormulation } from "./formulation.ts";
import { depthOf, type PlaneSection } from "./section.ts";

export const PLANES: ElementFamily<PlaneSection> = {
  fillsVolume: false,
  hasAxis: false,
  isWall: false,
  isPlane: true,
  hasRotations: false,
  crossSection: depthOf,
  givesStress: () => true,
  formulations: {
    structure: (type) => new PlaneFormulation(type),
    heat: (type) => new ConductionFormulation(type, depthOf),
  },
};
