// The walls' part in stretching.ts. It uses the elements' own tied stretch: any other would load the soft modes of a thin
// curved wall, and its error would swamp the answer.
import { square } from "../../base/math.ts";
import { memoized } from "../../base/memo.ts";
import { invert3 } from "../../elements/cell_values.ts";
import type { Shape } from "../../elements/shapes.ts";
import { WallKinematics } from "../../elements/shells/kinematics.ts";
import { fillStrainTurning, type Laminate } from "../../elements/shells/laminate.ts";
import { thicknessAt } from "../../elements/shells/layup.ts";
import { dotAt, slopeAlong } from "../../elements/shells/tangent_frames.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import { gather } from "../../model/mesh.ts";
import type { Survey } from "./survey.ts";
import { fillWallForces, firstAxisIn } from "./wall_samples.ts";
import type { WallStates } from "./wall_states.ts";

/**
 * A deflection with under this share of its bending across the main curvature is that of a strip. A strip with free ends
 * escapes stretching by losing that share, which a solve at a fixed deflection cannot show.
 */
const DOUBLY_CURVED = 0.1;

const kinematicsOf = memoized((shape: Shape) => new WallKinematics(shape, false));

/** What is kept of a wall. Its strains are means over it, in the wall's axes. */
interface MeanStretch {
  /** Three rows, which give the strains from the translations of its nodes. */
  readonly rows: Float64Array;
  /** The strains that linear theory leaves out. */
  readonly stretch: Float64Array;
  readonly volume: number;
}

export class WallStretching {
  readonly #means: MeanStretch[];
  readonly #x = new Float64Array(3 * MAX_ELEMENT_NODES);
  readonly #u = new Float64Array(3 * MAX_ELEMENT_NODES);
  readonly #turning = new Float64Array(9);
  readonly #gradient = new Float64Array(9);
  readonly #strains = new Float64Array(6);
  readonly #forces = new Float64Array(6);

  /** It adds to `nodal` the forces that would hold the walls against their stretch. */
  constructor(readonly states: WallStates, nodal: Float64Array) {
    this.#means = states.walls.map((_, place) => {
      this.#addMoments(nodal, place);
      return this.#addForces(nodal, place);
    });
  }

  #lawOf(place: number): Laminate {
    const { samples, answer } = this.states;
    return samples.lawAt(place, samples.start[place], answer.dofs ?? samples.dofs);
  }

  /** Only a wall with an offset, or with unsymmetric layers, has any. */
  #addMoments(nodal: Float64Array, place: number): void {
    const { samples, answer } = this.states;
    const { offset, layers } = samples.sectionOf(place).layup;
    if (offset === 0 && layers.length === 1) return;
    for (let sample = samples.start[place]; sample < samples.start[place + 1]; sample++) {
      samples.read(place, sample, answer.displacement);
      samples.fillStretch(this.#strains.fill(0));
      fillWallForces(this.#forces, this.#lawOf(place), this.#strains, samples.areaOf(sample) * samples.scaleOf(sample));
      samples.addMoments(nodal, place, sample, this.#forces);
    }
  }

  #addForces(nodal: Float64Array, place: number): MeanStretch {
    const { samples, samples: { dofs: { model: { mesh } } }, answer } = this.states;
    const element = samples.elements[place];
    const nodes = mesh.nodesOf(element);
    const section = samples.sectionOf(place);
    const kinematics = kinematicsOf(mesh.typeOf(element).shape);
    const { matrix, matrix: { B, size }, points, areas, shape } = kinematics;
    const law = this.#lawOf(place);
    const R = this.#turning;
    const forces = this.#forces;
    const rows = new Float64Array(3 * size);
    const stretch = new Float64Array(6);
    let volume = 0;
    gather(this.#x, mesh.coordinates, mesh.connectivity, element);
    gather(this.#u, answer.displacement, mesh.connectivity, element);
    kinematics.moveTo(this.#x);
    kinematics.fillStrains(this.#x);
    for (let q = 0; q < areas.length; q++) {
      const weight = areas[q] * thicknessAt(section, points.values[q]) / section.layup.thickness;
      const [c, s] = firstAxisIn(points.frames[q], section, points.values[q], this.#x);
      volume += weight;
      fillStrainTurning(R, c, s);
      this.#fillStretch(points.frames[q], points.gradients[q]);
      fillWallForces(forces, law, this.#strains, weight);
      for (let k = 0; k < 3; k++) {
        const row = matrix.rowAt(k, q);
        // A linear element takes its mean below, since its inner modes would relieve the rest.
        const force = shape.order === 1 ? 0 : R[k] * forces[0] + R[3 + k] * forces[1] + R[6 + k] * forces[2];
        stretch[k] += weight * this.#strains[k];
        for (let i = 0; i < size; i++) {
          nodal[3 * nodes[i / 3 | 0] + i % 3] += force * B[row + i];
          for (let own = 0; own < 3; own++) rows[own * size + i] += weight * R[3 * own + k] * B[row + i];
        }
      }
    }
    fillWallForces(forces, law, stretch, 1 / volume);
    for (let at = 0; shape.order === 1 && at < rows.length; at++) {
      nodal[3 * nodes[at % size / 3 | 0] + at % 3] += forces[at / size | 0] * rows[at];
    }
    return { rows, stretch, volume };
  }

  /** Fills `#strains` with ½ Hᵀ H at a point, turned by `#turning`. */
  #fillStretch(frame: Float64Array, dN: Float64Array): void {
    const H = this.#gradient.fill(0);
    for (let a = 0; a < dN.length; a += 3) {
      for (let k = 0; k < 6; k++) H[k] += slopeAlong(frame, k / 3 | 0, dN[a], dN[a + 1]) * this.#u[a + k % 3];
    }
    H[6] = dotAt(H, 0, H, 0) / 2;
    H[7] = dotAt(H, 3, H, 3) / 2;
    H[8] = dotAt(H, 0, H, 3);
    this.#strains.fill(0);
    for (let c = 0; c < 3; c++) this.#strains[c] = dotAt(this.#turning, 3 * c, H, 6);
  }

  /** Fills `#forces` with the mean ones that the relief leaves in a wall. */
  #fillLeft(place: number, relief: Float64Array): void {
    const { samples, samples: { dofs: { model: { mesh } } } } = this.states;
    const { rows, stretch, volume } = this.#means[place];
    const size = rows.length / 3;
    const left = this.#strains;
    left.set(stretch);
    gather(this.#u, relief, mesh.connectivity, samples.elements[place]);
    for (let at = 0; at < rows.length; at++) left[at / size | 0] += rows[at] * this.#u[at % size];
    for (let sample = samples.start[place]; sample < samples.start[place + 1]; sample++) {
      samples.read(place, sample, relief);
      for (let c = 3; c < 6; c++) left[c] += samples.areaOf(sample) * samples.scaleOf(sample) * samples.strains[c];
    }
    fillWallForces(this.#forces, this.#lawOf(place), left, 1 / volume);
  }

  /** The energy of those forces in the walls that turn. In a strip, only their net tension counts. */
  energy(survey: Survey, relief: Float64Array): number {
    const forces = this.#forces;
    const compliance = new Float64Array(9);
    const sum = { energy: 0, volume: 0, tension: 0, bending: 0, across: 0 };
    this.states.walls.forEach(({ element, bendingEnergy, crossEnergy }, place) => {
      if (!survey.turns(element)) return;
      const { volume } = this.#means[place];
      const { moduli } = this.#lawOf(place);
      this.#fillLeft(place, relief);
      for (let k = 0; k < 9; k++) compliance[k] = moduli[6 * (k / 3 | 0) + k % 3];
      invert3(compliance);
      for (let c = 0; c < 3; c++) sum.energy += volume * forces[c] * dotAt(compliance, 3 * c, forces, 0) / 2;
      sum.volume += volume;
      sum.tension += volume * (forces[0] + forces[1]) * Math.sqrt(Math.min(compliance[0], compliance[4]));
      sum.bending += bendingEnergy;
      sum.across += crossEnergy;
    });
    const isStrip = sum.across < DOUBLY_CURVED * sum.bending;
    return isStrip ? Math.min(sum.energy, square(sum.tension) / sum.volume / 2) : sum.energy;
  }
}
