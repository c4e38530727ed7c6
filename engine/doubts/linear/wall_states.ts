// What a linear answer does to each shell and membrane.
import { square } from "../../base/math.ts";
import type { Laminate } from "../../elements/shells/laminate.ts";
import { dotAt } from "../../elements/shells/tangent_frames.ts";
import type { LinearAnswer } from "./answer.ts";
import { fillWallForces, type WallSamples } from "./wall_samples.ts";

export interface SurveyedWall {
  readonly element: number;
  /** The greatest rotation, and the greatest principal strain on either face. */
  rotation: number;
  strain: number;
  energy: number;
  /** The part of its energy that lies in bending, and the part of that which lies in the lesser principal curvature. */
  bendingEnergy: number;
  crossEnergy: number;
  /** Its energy in the stretch that linear theory leaves out, and the work of its forces on that stretch. */
  stretchEnergy: number;
  work: number;
}

export class WallStates {
  readonly walls: SurveyedWall[];
  /** Per sample, N11, N22 and N12 times its area. */
  readonly forces: Float64Array;
  /** The greatest compression per unit of width, and the least stiffness in bending. */
  compression = 0;
  rigidity = Infinity;
  readonly #own = new Float64Array(6);
  readonly #stretch = new Float64Array(6);

  constructor(readonly samples: WallSamples, readonly answer: LinearAnswer) {
    this.forces = new Float64Array(3 * samples.count);
    this.walls = samples.elements.map((element, place) => {
      const wall = {
        element,
        rotation: 0,
        strain: 0,
        energy: 0,
        bendingEnergy: 0,
        crossEnergy: 0,
        stretchEnergy: 0,
        work: 0,
      };
      for (let sample = samples.start[place]; sample < samples.start[place + 1]; sample++) {
        this.#add(wall, place, sample);
      }
      return wall;
    });
  }

  #add(wall: SurveyedWall, place: number, sample: number): void {
    const { samples, samples: { strains, gradient }, answer, forces } = this;
    const own = this.#own;
    const stretch = this.#stretch;
    const law = samples.lawAt(place, sample, answer.dofs ?? samples.dofs);
    const area = samples.areaOf(sample);
    const scale = samples.scaleOf(sample);
    const weight = area * scale;
    const bends = samples.bends(place);
    samples.read(place, sample, answer.displacement);
    samples.fillStretch(stretch);
    fillWallForces(own, law, strains, weight);
    wall.energy += weight * law.freeEnergy;
    for (let c = 0; c < 6; c++) wall.energy += strains[c] * (own[c] / 2 - weight * law.freeForces[c]);
    for (let c = 0; c < 3; c++) {
      forces[3 * sample + c] = own[c] - weight * law.freeForces[c];
      wall.work += forces[3 * sample + c] * stretch[c];
    }
    fillWallForces(own, law, stretch, weight);
    wall.stretchEnergy += dotAt(own, 0, stretch, 0) / 2;

    const spin = (gradient[1] - gradient[3]) / 2;
    wall.rotation = Math.max(wall.rotation, Math.sqrt(square(gradient[2]) + square(gradient[5]) + square(spin)));
    const { thickness, offset } = law.layup;
    wall.strain = Math.max(
      wall.strain,
      strainAt(strains, (0.5 - offset) * thickness),
      strainAt(strains, -(0.5 + offset) * thickness),
    );
    const mean = Math.abs(strains[3] + strains[4]) / 2;
    const radius = Math.sqrt(square(strains[3] - strains[4]) + square(strains[5])) / 2;
    wall.bendingEnergy += weight * law.bendingStiffness * (square(mean) + square(radius));
    wall.crossEnergy += weight * law.bendingStiffness * square(mean - radius) / 2;
    this.compression = Math.max(this.compression, compressionOf(forces, 3 * sample) / area);
    this.rigidity = Math.min(this.rigidity, bends ? leastRigidity(law) * scale * scale * scale : 0);
  }
}

/** The layers of a wall may make it far weaker in one direction than in the mean. */
function leastRigidity({ bendingStiffness, isDirectional }: Laminate): number {
  return isDirectional ? bendingStiffness / 10 : bendingStiffness;
}

/** The largest principal strain in size, at a height. */
function strainAt(strains: Float64Array, z: number): number {
  const first = strains[0] + z * strains[3];
  const second = strains[1] + z * strains[4];
  return (Math.abs(first + second) + Math.sqrt(square(first - second) + square(strains[2] + z * strains[5]))) / 2;
}

/** The greatest compression in the forces 11, 22 and 12 that start at `at`. */
export function compressionOf(forces: Float64Array, at: number): number {
  const radius = Math.sqrt(square(forces[at] - forces[at + 1]) / 4 + square(forces[at + 2]));
  return Math.max(0, radius - (forces[at] + forces[at + 1]) / 2);
}
