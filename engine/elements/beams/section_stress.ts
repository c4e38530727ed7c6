// Finds the fibre of a cross-section at which some measure of stress is greatest.
import { cos, sin, square } from "../../base/math.ts";
import { peakBetween } from "../../base/peak_search.ts";
import type { Material } from "../../materials/material.ts";
import type { BeamSection } from "./beam.ts";
import type { Fibres, SectionProperties } from "./profiles.ts";
import { type StressPoint, stressPointsOf } from "./stress_points.ts";

/** The stress at a point of a section, in the beam's own axes. */
export interface Fibre {
  /** y and z; a general profile has no known points. */
  readonly at?: [number, number];
  readonly normal: number;
  readonly shearY: number;
  readonly shearZ: number;
  /** Its plastic strain, with engineering shear, in a section that has yielded. */
  readonly plastic?: { normal: number; shearY: number; shearZ: number; equivalent: number };
}

/** normal σ + shearY τy + shearZ τz + √(normalSquared σ² + shearSquared |τ|²), which is convex in the stress. */
export interface StressMeasure {
  readonly normal: number;
  readonly shearY: number;
  readonly shearZ: number;
  readonly normalSquared: number;
  readonly shearSquared: number;
}

export function measure(parts: Partial<StressMeasure>): StressMeasure {
  const { normal = 0, shearY = 0, shearZ = 0, normalSquared = 0, shearSquared = 0 } = parts;
  return { normal, shearY, shearZ, normalSquared, shearSquared };
}

export const VON_MISES: StressMeasure = measure({ normalSquared: 1, shearSquared: 3 });
export const SHEAR: StressMeasure = measure({ shearSquared: 1 });

export function sizeOf(by: StressMeasure, { normal, shearY, shearZ }: Fibre): number {
  return sizeOfParts(by, normal, shearY, shearZ);
}

function sizeOfParts(by: StressMeasure, normal: number, shearY: number, shearZ: number): number {
  const squares = by.normalSquared * normal * normal + by.shearSquared * (shearY * shearY + shearZ * shearZ);
  return by.normal * normal + by.shearY * shearY + by.shearZ * shearZ + Math.sqrt(squares);
}

/** Finds the fibre that is greatest by a measure, under N, Vy, Vz, T, My and Mz. A tie goes to a fibre in tension. */
export type FibreSearch = (forces: ArrayLike<number>, by: StressMeasure) => Fibre;

/** Sizes that differ by a smaller share are equal. On a slanted beam, rounding alone leaves an axial force. */
const TIE = 1e-9;

function exceeds(size: number, best: number): boolean {
  return size - best > TIE * Math.abs(size);
}

const bySection = new WeakMap<BeamSection, FibreSearch>();
/** Searches are kept by profile, because a deck may repeat one profile in thousands of sections. */
const byProfile = new WeakMap<Material, Map<string, FibreSearch>>();

/** The search of a section's fibres. It is undefined where the profile's outline is not known. */
export function fibreSearchOf(section: BeamSection): FibreSearch | undefined {
  const { material, profile, properties: { fibres } } = section;
  if (!fibres) return undefined;
  if (!bySection.has(section)) {
    const known = byProfile.get(material) ?? new Map<string, FibreSearch>();
    const key = JSON.stringify(profile);
    if (!known.has(key)) known.set(key, newSearch(section, fibres));
    byProfile.set(material, known);
    bySection.set(section, known.get(key)!);
  }
  return bySection.get(section);
}

function newSearch({ profile, properties }: BeamSection, fibres: Fibres): FibreSearch {
  switch (profile.shape) {
    case "circle":
      return rimSearch(profile.radius, 0, properties);
    case "tube":
      return rimSearch(profile.radius, profile.radius - profile.thickness, properties);
    case "general":
      return envelopeSearch(fibres, properties);
    default:
      return pointSearch(stressPointsOf(profile, properties), properties);
  }
}

function pointSearch(points: readonly StressPoint[], { A, Iy, Iz }: SectionProperties): FibreSearch {
  const { abs } = Math;
  return (forces, by) => {
    const axial = forces[0] / A;
    const Vy = forces[1];
    const Vz = forces[2];
    const T = forces[3];
    const slopeY = -forces[5] / Iz;
    const slopeZ = forces[4] / Iy;
    const unsigned = { ...by, normal: abs(by.normal), shearY: abs(by.shearY), shearZ: abs(by.shearZ) };
    let greatest = -Infinity;
    let best: Fibre = { normal: NaN, shearY: NaN, shearZ: NaN };
    for (const { y, z, yByVy, yByVz, yByT, zByVy, zByVz, zByT } of points) {
      const bound = sizeOfParts(
        unsigned,
        abs(axial) + abs(slopeY * y) + abs(slopeZ * z),
        abs(yByVy * Vy) + abs(yByVz * Vz) + abs(yByT * T),
        abs(zByVy * Vy) + abs(zByVz * Vz) + abs(zByT * T),
      );
      for (let image = 0; image < 4 && bound > greatest; image++) {
        const p = (image & 1 ? -1 : 1) * (slopeY < 0 ? -1 : 1);
        const q = (image & 2 ? -1 : 1) * (slopeZ < 0 ? -1 : 1);
        const normal = axial + (p * slopeY * y + q * slopeZ * z);
        const shearY = yByVy * Vy + p * q * yByVz * Vz + q * yByT * T;
        const shearZ = p * q * zByVy * Vy + zByVz * Vz + p * zByT * T;
        const size = sizeOfParts(by, normal, shearY, shearZ);
        if (!exceeds(size, greatest)) continue;
        greatest = size;
        best = { at: [p * y + 0, q * z + 0], normal, shearY, shearZ };
      }
    }
    return best;
  };
}

const RIM_SAMPLES = 24;
const RIM_STEP = 2 * Math.PI / RIM_SAMPLES;
const COSINES = new Float64Array(RIM_SAMPLES).map((_, k) => cos(k * RIM_STEP));
const SINES = new Float64Array(RIM_SAMPLES).map((_, k) => sin(k * RIM_STEP));
/** A sample whose two neighbours differ by under this share counts as the peak. The error is about its square. */
const SYMMETRIC = 1e-9;

/** In a round section every peak lies on the rim, where the shear stress is along the rim. */
function rimSearch(outer: number, inner: number, { A, Iy: I, J }: SectionProperties): FibreSearch {
  // Q / (I t) at the neutral axis.
  const shearByForce = (outer * outer + outer * inner + inner * inner) / (3 * I);
  const sizes = new Float64Array(RIM_SAMPLES);
  return (forces, by) => {
    const slopeY = -forces[5] / I;
    const slopeZ = forces[4] / I;
    const axial = forces[0] / A;
    const torsion = forces[3] * outer / J;
    const shearByY = shearByForce * forces[2];
    const shearByZ = -shearByForce * forces[1];
    const [firstY, firstZ] = directionOf(slopeY, slopeZ);
    let y = 0;
    let z = 0;
    let normal = 0;
    let shear = 0;
    /** Moves to the fibre that is turned from a sample by the angle with this tangent, and gives its size. */
    const visit = (sample: number, tangent: number): number => {
      const length = Math.sqrt(1 + tangent * tangent);
      const c = (COSINES[sample] - tangent * SINES[sample]) / length;
      const s = (SINES[sample] + tangent * COSINES[sample]) / length;
      y = c * firstY - s * firstZ;
      z = s * firstY + c * firstZ;
      normal = axial + outer * (slopeY * y + slopeZ * z);
      shear = torsion + shearByY * y + shearByZ * z;
      return sizeOfParts(by, normal, -z * shear, y * shear);
    };
    let best = { sample: 0, tangent: 0, size: visit(0, 0) };
    const offer = (sample: number, tangent: number): void => {
      const size = visit(sample, tangent);
      if (exceeds(size, best.size)) best = { sample, tangent, size };
    };
    for (let sample = 0; sample < RIM_SAMPLES; sample++) sizes[sample] = visit(sample, 0);
    for (let sample = 0; sample < RIM_SAMPLES; sample++) {
      const size = sizes[sample];
      const before = sizes[(sample + RIM_SAMPLES - 1) % RIM_SAMPLES];
      const after = sizes[(sample + 1) % RIM_SAMPLES];
      if (!(size > before && size >= after)) continue;
      offer(sample, 0);
      // Between equal neighbours, the sample is the peak.
      if (Math.abs(before - after) <= SYMMETRIC * Math.abs(size)) continue;
      offer(sample, peakBetween((tangent) => visit(sample, tangent), -RIM_STEP, RIM_STEP));
    }
    visit(best.sample, best.tangent);
    return { at: [outer * y, outer * z], normal, shearY: -z * shear, shearZ: y * shear };
  };
}

/** The unit vector in the direction of (y, z). For a zero vector it lies along y. */
function directionOf(y: number, z: number): [number, number] {
  const length = Math.sqrt(square(y) + square(z));
  return length > 0 ? [y / length, z / length] : [1, 0];
}

/** V over the greatest shear stress, as a share of k A. It is 0.78 to 0.8 in a rectangle, and more in the other profiles. */
const PEAK_SHEAR_SHARE = 0.75;

/** Where in a general profile each stress peaks is not known, so all the peaks are taken to meet, and to add. */
function envelopeSearch(fibres: Fibres, { A, Iy, Iz, ky, kz }: SectionProperties): FibreSearch {
  const { cy, cz, Wt, Ay = PEAK_SHEAR_SHARE * ky * A, Az = PEAK_SHEAR_SHARE * kz * A } = fibres;
  return (forces, by) => {
    const bending = Math.abs(forces[4]) * cz / Iy + Math.abs(forces[5]) * cy / Iz;
    const torsion = Math.abs(forces[3]) / Wt;
    const transverse = Math.abs(forces[1]) / Ay + Math.abs(forces[2]) / Az;
    const [y, z] = directionOf(forces[1] / Ay, forces[2] / Az);
    return [bending, -bending].flatMap((part) =>
      [[y, z], [-y, -z], [-z, y], [z, -y]].map(([alongY, alongZ]) => ({
        normal: forces[0] / A + part,
        shearY: transverse * y + torsion * alongY,
        shearZ: transverse * z + torsion * alongZ,
      }))
    ).reduce((a, b) => exceeds(sizeOf(by, b), sizeOf(by, a)) ? b : a);
  };
}
