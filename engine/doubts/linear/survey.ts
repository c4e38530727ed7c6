// One look at each element of a linear answer: at the centre of a solid, along a beam, and at a few points of a wall.
// It finds large rotations and
// strains, and says whether the dearer checks are worth making.
import { acos, cos, square } from "../../base/math.ts";
import { memoized } from "../../base/memo.ts";
import { fillJacobian, interpolate, invert3 } from "../../elements/cell_values.ts";
import { isAxisymmetric } from "../../elements/families.ts";
import type { Shape } from "../../elements/shapes.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import { type Material, meanLameOf, meanModulusOf } from "../../materials/material.ts";
import { gather } from "../../model/mesh.ts";
import type { Dofs } from "../../system/dofs.ts";
import { bodyElements } from "../bodies.ts";
import type { LinearAnswer } from "./answer.ts";
import { type Bar, gainOf, springBars } from "./bars.ts";
import { axialRigidity, type SurveyedBeam } from "./beam_states.ts";
import { lameIn, PointLaw } from "./point_laws.ts";
import { fillLinearStrain, fillStress, fillStretch, mildLambda, roughEnergyDensity } from "./tensors.ts";
import { wallSamplesOf } from "./wall_samples.ts";
import { type SurveyedWall, WallStates } from "./wall_states.ts";

/** The strain at which linear theory is about 5% off. */
export const LARGE_STRAIN = 0.05;
/**
 * Elements that turn by under this share of the greatest rotation are left out, as their energy would hide a thin
 * part's.
 */
const BYSTANDER = 0.1;

export interface ElementPeak {
  value: number;
  element: number;
}

const centreOf = memoized((shape: Shape) => ({
  values: shape.values(shape.centre),
  gradients: shape.gradients(shape.centre),
  volume: shape.rule(1).reduce((sum, { weight }) => sum + weight, 0),
}));

export class Survey {
  readonly rotation: ElementPeak = { value: 0, element: 0 };
  /** The greatest strain. It is found only where it passes `LARGE_STRAIN`. */
  readonly strain: ElementPeak = { value: 0, element: 0 };
  /** Six numbers per solid element: its stress over its modulus. */
  readonly stress: Float32Array;
  /** The strain energy of the elements that turn. */
  readonly turningEnergy: number;
  /** Their energy in the stretch that linear theory leaves out, if nothing gave way to it. */
  stretchEnergy = 0;
  /** The work of their stresses on that stretch. */
  work = 0;
  readonly walls: WallStates;
  readonly springs: Bar[];
  readonly #rotations: Float32Array;
  readonly #energies: Float64Array;
  readonly #stretchEnergies: Float64Array;
  readonly #works: Float64Array;

  constructor(readonly dofs: Dofs, answer: LinearAnswer, beams: readonly SurveyedBeam[]) {
    this.walls = new WallStates(wallSamplesOf(dofs), answer);
    this.springs = springBars(dofs, answer.displacement);
    const elementCount = dofs.model.mesh.elementCount + this.springs.length;
    this.stress = new Float32Array(6 * elementCount);
    this.#rotations = new Float32Array(elementCount);
    this.#energies = new Float64Array(elementCount);
    this.#stretchEnergies = new Float64Array(elementCount);
    this.#works = new Float64Array(elementCount);
    this.#addSolids(answer.dofs ?? dofs, answer.displacement);
    for (const wall of this.walls.walls) this.#addWall(wall);
    // The centre of a thin element can show a shear that it does not carry, but the whole energy is known
    // unless a temperature strains the model.
    const excess = answer.dofs?.heating ? 0 : this.#energies.reduce((sum, energy) => sum + energy, 0) / answer.energy;
    for (let element = 0; excess > 1 && element < elementCount; element++) this.#energies[element] /= excess;
    for (const state of beams) this.#addBeam(state);
    for (const bar of this.springs) this.#addSpring(bar);
    let turning = 0;
    let standing = 0;
    for (let element = 0; element < elementCount; element++) {
      if (!this.turns(element)) {
        standing += this.#energies[element];
        continue;
      }
      turning += this.#energies[element];
      this.stretchEnergy += this.#stretchEnergies[element];
      this.work += this.#works[element];
    }
    // The centre of an element does not show its bending either.
    this.turningEnergy = Math.max(turning, answer.energy - standing);
  }

  turns(element: number): boolean {
    return this.#rotations[element] >= BYSTANDER * this.rotation.value;
  }

  #note(element: number, rotation: number, energy: number): void {
    this.#rotations[element] = rotation;
    this.#energies[element] = energy;
    raise(this.rotation, rotation, element);
  }

  #addWall({ element, rotation, strain, energy, stretchEnergy, work }: SurveyedWall): void {
    this.#note(element, rotation, energy);
    this.#stretchEnergies[element] = stretchEnergy;
    this.#works[element] = work;
    if (strain > LARGE_STRAIN) raise(this.strain, strain, element);
  }

  #addSpring(bar: Bar): void {
    const { place, stiffness, tension } = bar;
    if (stiffness === 0) return;
    this.#note(place, bar.rotation, square(tension) / stiffness / 2);
    this.#stretchEnergies[place] = stiffness * square(gainOf(bar)) / 2;
    this.#works[place] = tension * gainOf(bar);
  }

  #addBeam({ element, beam, forces, rotation, energy, stretch, work }: SurveyedBeam): void {
    const { material: { elastic: { E } }, properties: { A, Iy, Iz } } = beam.section;
    this.#note(element, rotation, energy);
    this.#stretchEnergies[element] = axialRigidity(beam) * beam.length * square(stretch) / 2;
    this.#works[element] = work;
    for (const [N, , , , My, Mz] of forces) {
      // Bending is read one radius of gyration from the axis, which every profile has.
      const strain = (Math.abs(N) / A + Math.sqrt((square(My) / Iy + square(Mz) / Iz) / A)) / E;
      if (strain > LARGE_STRAIN) raise(this.strain, strain, element);
    }
  }

  #addSolids(dofs: Dofs, displacement: Float64Array): void {
    const { mesh, sections } = dofs.model;
    const x = new Float64Array(3 * MAX_ELEMENT_NODES);
    const u = new Float64Array(3 * MAX_ELEMENT_NODES);
    const J = new Float64Array(9);
    const natural = new Float64Array(9);
    const H = new Float64Array(9);
    const strain = new Float64Array(6);
    const stretch = new Float64Array(6);
    const stress = new Float64Array(6);
    const laws = new PointLaw(dofs);
    const constantsOf = memoized((material: Material) => ({ lame: meanLameOf(material), E: meanModulusOf(material) }));
    for (const element of mesh.derived(bodyElements)) {
      const { shape, family } = mesh.typeOf(element);
      const section = sections[element];
      const centre = centreOf(shape);
      const { lame: mean, E } = constantsOf(section.material);
      const lame = lameIn(section, mean);
      const law = laws.at(element);
      gather(x, mesh.coordinates, mesh.connectivity, element);
      gather(u, displacement, dofs.elementSlots(), element);
      fillJacobian(J, x, centre.gradients);
      fillJacobian(natural, u, centre.gradients);
      let depth = 1;
      if (family.isPlane) {
        const position = interpolate(centre.values, x);
        depth = family.crossSection(section, centre.values, position);
        J[8] = Math.sign(J[0] * J[4] - J[1] * J[3]);
        natural[8] = isAxisymmetric(section) ? J[8] * interpolate(centre.values, u)[0] / position[0] : 0;
      }
      const volume = centre.volume * depth * invert3(J);
      if (!(volume > 0)) continue;
      for (let i = 0; i < 9; i += 3) {
        for (let j = 0; j < 3; j++) {
          H[i + j] = natural[i] * J[j] + natural[i + 1] * J[3 + j] + natural[i + 2] * J[6 + j];
        }
      }
      fillLinearStrain(strain, H);
      fillStretch(stretch, H);
      law?.removeFreeStrain(strain);
      if (law) law.fillStress(stress, 0, strain);
      else fillStress(stress, 0, strain, mildLambda(lame), lame.mu);
      const rotation = Math.sqrt(square(H[7] - H[5]) + square(H[2] - H[6]) + square(H[3] - H[1])) / 2;
      this.#note(element, rotation, volume * (law?.energyDensity(strain) ?? roughEnergyDensity(strain, lame)));
      for (let c = 0; c < 6; c++) this.stress[6 * element + c] = stress[c] / E;
      // Half of a wall's stretch is across its thickness, where nothing resists it.
      this.#stretchEnergies[element] = volume * (law?.energyDensity(stretch) ?? roughEnergyDensity(stretch, lame)) / 2;
      this.#works[element] = volume * contraction(stress, stretch);
      if (contraction(strain, strain) > square(Math.max(LARGE_STRAIN, this.strain.value))) {
        const principal = largestPrincipal(strain);
        if (principal > LARGE_STRAIN) raise(this.strain, principal, element);
      }
    }
  }
}

export function raise(peak: ElementPeak, value: number, element: number): void {
  if (!(value > peak.value)) return;
  peak.value = value;
  peak.element = element;
}

function contraction(a: Float64Array, b: Float64Array): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + 2 * (a[3] * b[3] + a[4] * b[4] + a[5] * b[5]);
}

/** The largest principal strain in size, from the trigonometric roots of the characteristic cubic. */
function largestPrincipal(strain: Float64Array): number {
  const mean = (strain[0] + strain[1] + strain[2]) / 3;
  const a = strain[0] - mean;
  const b = strain[1] - mean;
  const c = strain[2] - mean;
  const xy = strain[3];
  const yz = strain[4];
  const zx = strain[5];
  const radius = Math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + yz * yz + zx * zx)) / 6);
  const determinant = a * b * c + 2 * xy * yz * zx - a * yz * yz - b * zx * zx - c * xy * xy;
  const angle = acos(Math.max(-1, Math.min(1, determinant / (2 * radius * radius * radius) || 0))) / 3;
  return Math.max(mean + 2 * radius * cos(angle), -mean - 2 * radius * cos(angle + 2 * Math.PI / 3));
}
