import type { ElementFamily } from "../family.ts";
import type { BeamSection } from "./beam.ts";
import { BeamFormulation } from "./formulation.ts";

export const BEAMS: ElementFamily<BeamSection> = {
  fillsVolume: false,
  hasAxis: true,
  isWall: false,
  isPlane: false,
  hasRotations: true,
  crossSection: ({ properties }) => properties.A,
  // A general profile has no stress unless its fibres are given.
  givesStress: ({ properties }) => properties.fibres !== undefined,
  formulations: {
    structure: () => new BeamFormulation(),
  },
};
