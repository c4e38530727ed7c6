import { BEAM_SIZE } from "../../elements/beams/timoshenko.ts";
import { solveDense } from "../../linalg/dense.ts";
import { densityOf } from "../../model/model.ts";
import { beamOf } from "../../system/beams/beam_of.ts";
import type { Dofs } from "../../system/dofs.ts";
import { YieldingBeam } from "./beam_yielding.ts";
import { highestFrequency } from "./frequency_bound.ts";
import type { Inertia } from "./inertia.ts";

/** The internal forces of the beams, whose motion is small. Each end has half of a beam's mass and of its rotary inertia. */
export class BeamForces {
  /** The four blocks of each beam that `forces` act on. */
  readonly blocks: Int32Array;
  /** The local x, y and z of each beam, which are nine numbers. */
  readonly axes: Float64Array;
  /** A bound on the highest frequency of any beam, and that beam. */
  readonly frequency: number = 0;
  readonly critical: number = -1;
  strainEnergy = 0;
  /** Those of a plastic material, by their place. */
  readonly yielding = new Map<number, YieldingBeam>();
  readonly #stiffnesses: Float64Array;

  /** `forces` has room for the nodal forces of every beam. */
  constructor(
    private readonly dofs: Dofs,
    readonly elements: readonly number[],
    inertia: Inertia,
    readonly forces: Float64Array,
  ) {
    this.blocks = Int32Array.from(elements.flatMap((element) => Array.from(dofs.blocksOf(element))));
    this.#stiffnesses = new Float64Array(BEAM_SIZE * BEAM_SIZE * elements.length);
    this.axes = new Float64Array(9 * elements.length);
    for (const [index, element] of elements.entries()) {
      const beam = beamOf(dofs.model, element);
      const { material, properties: { A, Iy, Iz } } = beam.section;
      const half = densityOf(material, "an explicit step") * beam.length / 2;
      const rotary = new Float64Array(9).map((_, k) =>
        [Iy + Iz, Iy, Iz].reduce((sum, I, i) => sum + half * I * beam.axes[i][k % 3] * beam.axes[i][(k / 3) | 0], 0)
      );
      for (const node of dofs.model.mesh.nodesOf(element)) inertia.add(node, half * A, rotary);
      this.axes.set(beam.axes.flat(), 9 * index);
      if (material.plastic) {
        this.yielding.set(
          index,
          new YieldingBeam(beam, element, index, this.blocks.subarray(4 * index, 4 * index + 4)),
        );
      }
      const stiffness = beam.stiffness();
      this.#stiffnesses.set(stiffness, stiffness.length * index);
      const frequency = boundFrequency(stiffness, half * A, rotary);
      if (frequency > this.frequency) {
        this.frequency = frequency;
        this.critical = element;
      }
    }
  }

  /** The second node moves relative to the first, so that a translation gives exactly no force. */
  update(u: Float64Array): void {
    const { blocks, forces } = this;
    const K = this.#stiffnesses;
    let twiceEnergy = 0;
    for (let first = 0, row = 0, k = 0; first < blocks.length; first += 4) {
      const origin = 3 * blocks[first];
      const start = 3 * blocks[first + 1];
      const tip = 3 * blocks[first + 2];
      const end = 3 * blocks[first + 3];
      const a = u[start];
      const b = u[start + 1];
      const c = u[start + 2];
      const x = u[tip] - u[origin];
      const y = u[tip + 1] - u[origin + 1];
      const z = u[tip + 2] - u[origin + 2];
      const d = u[end];
      const e = u[end + 1];
      const f = u[end + 2];
      for (let i = 0; i < BEAM_SIZE; i++, k += BEAM_SIZE) {
        forces[row++] = K[k + 3] * a + K[k + 4] * b + K[k + 5] * c + K[k + 6] * x + K[k + 7] * y + K[k + 8] * z +
          K[k + 9] * d + K[k + 10] * e + K[k + 11] * f;
      }
      twiceEnergy = twiceEnergy + forces[row - 9] * a + forces[row - 8] * b + forces[row - 7] * c +
        forces[row - 6] * x + forces[row - 5] * y + forces[row - 4] * z +
        forces[row - 3] * d + forces[row - 2] * e + forces[row - 1] * f;
    }
    this.strainEnergy = twiceEnergy / 2;
    for (const beam of this.yielding.values()) this.strainEnergy += beam.update(forces, u, this.dofs.model.mesh);
  }

  get plasticWork(): number {
    return this.yielding.values().reduce((sum, { plasticWork }) => sum + plasticWork, 0);
  }

  /** By element, a copy of the history of each beam that has yielded. */
  copyHistories(): Map<number, Float64Array> {
    const yielded = [...this.yielding.values()].filter(({ yielded }) => yielded);
    return new Map(yielded.map(({ element, yielded }) => [element, yielded!.history.slice()]));
  }
}

/** It overwrites K. */
function boundFrequency(K: Float64Array, mass: number, rotary: Float64Array): number {
  for (let end = 0; end < K.length; end += 6 * BEAM_SIZE) {
    for (let k = 0; k < 3 * BEAM_SIZE; k++) K[end + k] /= mass;
    solveDense(K.subarray(end + 3 * BEAM_SIZE), rotary.slice(), 3, BEAM_SIZE);
  }
  return highestFrequency(K, BEAM_SIZE);
}
