// The thermal strain of a beam. Its sections stay plane, so they take only the mean and the gradient of it.
import { add, scale, type Vec3 } from "../../base/vec3.ts";
import type { Beam, LineLoad } from "../../elements/beams/beam.ts";
import { zeros } from "../../linalg/dense.ts";
import type { BeamLoads } from "./loads.ts";

/** The thermal strain at a distance along a beam, and at an offset from its axis in the global axes. */
export type StrainInBeam = (s: number, offset: Vec3) => number;

/** Gives the thermal strain of a beam, if it is heated. */
export type BeamStrains = (element: number, beam: Beam) => StrainInBeam | undefined;

const CORNERS = [[1, 1], [1, -1], [-1, 1], [-1, -1]];

/** The offset from the axis of the point that lies so many radii of gyration along local y and z. */
function offsetOf({ axes, section: { properties: { A, Iy, Iz } } }: Beam, y: number, z: number): Vec3 {
  return add(scale(axes[1], y * Math.sqrt(Iz / A)), scale(axes[2], z * Math.sqrt(Iy / A)));
}

/**
 * The mean over a section, and the rise over one radius of gyration along y and along z. In a doubly symmetric section,
 * four points at those radii give these exactly for any strain that is quadratic across it.
 */
function planeOf(beam: Beam, strain: StrainInBeam, s: number): Vec3 {
  return CORNERS.reduce<Vec3>((sum, [y, z]) => add(sum, scale([1, y, z], strain(s, offsetOf(beam, y, z)) / 4)), [
    0,
    0,
    0,
  ]);
}

/** A fibre at (y, z) stretches by ε + z θy′ − y θz′. */
export function thermalLoadOf(beam: Beam, strain: StrainInBeam, others?: LineLoad): LineLoad {
  const { A, Iy, Iz } = beam.section.properties;
  const freeStrain = (s: number): number[] => {
    const [mean, alongY, alongZ] = planeOf(beam, strain, s);
    if (beam.section.isTruss) return [mean, 0, 0, 0, 0, 0];
    return [mean, 0, 0, 0, alongZ * Math.sqrt(A / Iy), -alongY * Math.sqrt(A / Iz)];
  };
  return Object.assign((s: number) => others?.(s) ?? zeros(6), { freeStrain, points: others?.points });
}

export function withThermalStrain(loads: BeamLoads, strains: BeamStrains): BeamLoads {
  return (element, beam) => {
    const strain = strains(element, beam);
    return strain ? thermalLoadOf(beam, strain, loads(element, beam)) : loads(element, beam);
  };
}

/** At the middle of a beam: how far the strain departs from a plane across the section, and its size there. */
export function warpingOf(beam: Beam, strain: StrainInBeam): { departure: number; size: number } {
  const s = beam.length / 2;
  const [mean, alongY, alongZ] = planeOf(beam, strain, s);
  const departures = [[0, 0], [0.4, 0], [0, 0.4], [-0.4, 0], [0, -0.4], ...CORNERS]
    .map(([y, z]) => Math.abs(strain(s, offsetOf(beam, y, z)) - mean - y * alongY - z * alongZ));
  return { departure: Math.max(...departures), size: Math.abs(mean) + Math.abs(alongY) + Math.abs(alongZ) };
}
