// The stress of a beam's section as results give it.
import { square } from "../../base/math.ts";
import { zeros } from "../../linalg/dense.ts";
import { STATE } from "../../materials/material.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import type { Beam, BeamSection } from "./beam.ts";
import { type Fibre, fibreSearchOf, measure, SHEAR, sizeOf, type StressMeasure, VON_MISES } from "./section_stress.ts";
import type { YieldedBeam } from "./yielded_beam.ts";

/** Stresses or strains that differ by a smaller share are equal. */
const TIE_BREAK = 1e-7;

/** Each value is the greatest anywhere in the section. */
export interface SectionStress {
  /** The normal stress, and its least value. */
  readonly max: number;
  readonly min: number;
  /** The shear stress of the torque alone, of the shear forces alone, and of both. */
  readonly shear: number;
  readonly transverseShear: number;
  readonly totalShear: number;
  readonly vonMises: number;
  /** y and z of the greatest von Mises stress, where the profile has known points. */
  readonly at?: [number, number];
}

/** Undefined where the profile's outline is not known. */
export function sectionStress(section: BeamSection, forces: number[]): SectionStress | undefined {
  const { A, Iy, Iz, fibres } = section.properties;
  const search = fibreSearchOf(section);
  if (!fibres || !search) return undefined;
  const [N, Vy, Vz, T, My, Mz] = forces;
  const aboutY = Math.abs(My) * fibres.cz / Iy;
  const aboutZ = Math.abs(Mz) * fibres.cy / Iz;
  const bending = fibres.round ? Math.sqrt(square(aboutY) + square(aboutZ)) : aboutY + aboutZ;
  const worst = search(forces, VON_MISES);
  return {
    max: N / A + bending,
    min: N / A - bending,
    shear: Math.abs(T) / fibres.Wt,
    transverseShear: sizeOf(SHEAR, search([0, Vy, Vz, 0, 0, 0], SHEAR)),
    totalShear: sizeOf(SHEAR, search([0, Vy, Vz, T, 0, 0], SHEAR)),
    vonMises: sizeOf(VON_MISES, worst),
    ...worst.at && { at: worst.at },
  };
}

/** A section of a material that may yield keeps its stresses within `limit`, though it has not yielded as a whole. */
export function limitedStress(stress: SectionStress, limit: number): SectionStress {
  const inShear = (value: number): number => Math.min(value, limit / Math.sqrt(3));
  return {
    ...stress,
    max: Math.min(stress.max, limit),
    min: Math.max(stress.min, -limit),
    shear: inShear(stress.shear),
    transverseShear: inShear(stress.transverseShear),
    totalShear: inShear(stress.totalShear),
    vonMises: Math.min(stress.vonMises, limit),
  };
}

export function limitedFibre(fibre: Fibre, limit: number): Fibre {
  const kept = limit / sizeOf(VON_MISES, fibre);
  if (!(kept < 1)) return fibre;
  return { ...fibre, normal: kept * fibre.normal, shearY: kept * fibre.shearY, shearZ: kept * fibre.shearZ };
}

/** Of equally stressed fibres, the one that has stretched furthest comes first. */
function worstOf(fibres: readonly Fibre[]): Fibre {
  const order = ({ plastic }: Fibre): number => plastic!.equivalent + TIE_BREAK * plastic!.normal;
  return fibres.toSorted((a, b) => order(b) - order(a))
    .reduce((best, fibre) => sizeOf(VON_MISES, fibre) > (1 + TIE_BREAK) * sizeOf(VON_MISES, best) ? fibre : best);
}

/** As in a frame's `BeamState`. */
export interface StressedBeam {
  readonly mayYield?: boolean;
  readonly yielded?: YieldedBeam;
  forces(fraction: number): number[];
}

/**
 * The fibre with the greatest von Mises stress at a place, if the profile gives a stress. After unloading that may be one
 * that has hardly yielded, so its equivalent plastic strain is the greatest of the section.
 */
export function worstFibre(section: BeamSection, beam: StressedBeam, fraction: number): Fibre | undefined {
  const fibres = beam.yielded?.fibres(fraction, (at) => beam.forces(at));
  if (fibres) {
    const worst = worstOf(fibres);
    const equivalent = Math.max(...fibres.map(({ plastic }) => plastic!.equivalent));
    return { ...worst, plastic: { ...worst.plastic!, equivalent } };
  }
  const fibre = fibreSearchOf(section)?.(beam.forces(fraction), VON_MISES);
  return fibre && beam.mayYield ? limitedFibre(fibre, yieldStress(section.material.plastic!, 0)) : fibre;
}

/** The stress of a section that has yielded. Its fibres hold no stress of the shear forces, which stays that of `elastic`. */
export function yieldedStress(fibres: readonly Fibre[], elastic: SectionStress): SectionStress {
  const normals = fibres.map(({ normal }) => normal);
  const shear = Math.max(...fibres.map((fibre) => sizeOf(SHEAR, fibre)));
  const worst = worstOf(fibres);
  return {
    max: Math.max(...normals),
    min: Math.min(...normals),
    shear,
    transverseShear: elastic.transverseShear,
    totalShear: Math.max(shear, elastic.totalShear),
    vonMises: sizeOf(VON_MISES, worst),
    at: worst.at,
  };
}

const TENSOR_AXES = [[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]];

/** A cross-section, and the directions in which its own axes point. */
type PlacedSection = Pick<Beam, "axes" | "section">;

/** The state (see `STATE`) of a fibre, in global axes. */
export function fibreState({ axes: [x, y, z], section }: PlacedSection, fibre: Fibre): number[] {
  const { normal, shearY, shearZ, plastic } = fibre;
  const { E, nu } = section.material.elastic;
  const state = zeros(STATE.size);
  TENSOR_AXES.forEach(([i, j], c) => {
    const shear = shearY * (x[i] * y[j] + y[i] * x[j]) + shearZ * (x[i] * z[j] + z[i] * x[j]);
    const component = normal * x[i] * x[j] + shear;
    state[STATE.stress + c] = component;
    state[STATE.strain + c] = ((1 + nu) * component - (i === j ? nu * normal : 0)) / E;
    if (!plastic) return;
    const slip = plastic.shearY * (x[i] * y[j] + y[i] * x[j]) + plastic.shearZ * (x[i] * z[j] + z[i] * x[j]);
    state[STATE.strain + c] += (plastic.normal * (3 * x[i] * x[j] - (i === j ? 1 : 0)) + slip) / 2;
  });
  state[STATE.plasticStrain] = plastic?.equivalent ?? 0;
  return state;
}

const EXTREME_FIBRES = [measure({ normal: 1 }), measure({ normal: -1 })];
const ROUNDING = 1e-12;

/**
 * The measures whose greatest fibres hold the greatest `size` of a section's states. A size that is not convex, such as
 * the negated von Mises stress, is read at the two extreme fibres.
 *
 * On a fibre, every component, principal value and invariant has the form of a `StressMeasure`. Its linear part is odd in the
 * stress and its root is even, so its values at a unit stress and at the opposite one give the coefficients.
 */
export function measuresOf(beam: PlacedSection, size: (state: number[]) => number): StressMeasure[] {
  const [normal, shearY, shearZ] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(([normal, shearY, shearZ]) => {
    const ahead = size(fibreState(beam, { normal, shearY, shearZ }));
    const behind = size(fibreState(beam, { normal: -normal, shearY: -shearY, shearZ: -shearZ }));
    return { odd: (ahead - behind) / 2, even: (ahead + behind) / 2 };
  });
  const scale = Math.max(...[normal, shearY, shearZ].map(({ odd, even }) => Math.abs(odd) + Math.abs(even)));
  if (shearY.even < -ROUNDING * scale) return EXTREME_FIBRES;
  return [measure({
    normal: normal.odd,
    shearY: shearY.odd,
    shearZ: shearZ.odd,
    normalSquared: square(normal.even),
    shearSquared: square(shearY.even),
  })];
}
