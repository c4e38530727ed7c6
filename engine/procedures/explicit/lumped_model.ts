import { memoized } from "../../base/memo.ts";
import { BEAM_SIZE } from "../../elements/beams/timoshenko.ts";
import { type ElementType, MAX_ELEMENT_NODES } from "../../elements/types.ts";
import { groupBy } from "../../linalg/lists.ts";
import { asIsotropic, type Material } from "../../materials/material.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { gather } from "../../model/mesh.ts";
import type { Job, Pool } from "../../parallel/pool.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { PointFiller } from "../frame.ts";
import { Arena } from "./arena.ts";
import { BeamForces } from "./beam_forces.ts";
import { Inertia } from "./inertia.ts";
import { ChunkEntry, SCRATCH_BYTES } from "./kernels/layout.ts";
import { NodalPeaks } from "./nodal_peaks.ts";
import { SolidGroup } from "./solid_group.ts";
import { SpringForces } from "./spring_forces.ts";
import { SurfaceForces } from "./surface_forces.ts";
import { BLOCKS_PER_CHUNK, explicitTask, HEADER_LENGTH, type KernelData, PASS } from "./task.ts";

type InternalEnergies = {
  strain: number;
  plastic: number;
  hourglass: number;
  stabilisation?: number;
  viscous?: number;
};

/** With fewer chunks of elements, an increment is over before a worker has woken. */
const LEAST_CHUNKS_FOR_THREADS = 4;

/** Displacements, and the velocities of the half increment that led to them. */
export interface Motion {
  readonly u: Float64Array;
  readonly v: Float64Array;
}

interface SolidChunk {
  readonly group: SolidGroup;
  /** The place in the group of its first element. */
  readonly first: number;
  readonly header: Float64Array;
}

/**
 * The elements and masses of a model, with no supports or loads. Its vectors are laid out by `Dofs`; after those blocks
 * come the incompatible modes of hex8i, and one block that stays at rest.
 *
 * Each chunk of elements adds its forces into slots of its own, and each block then sums its slots in a fixed order.
 * So no two threads write to one place, and their number does not change a bit of the result.
 */
export class LumpedModel {
  readonly inertia: Inertia;
  readonly size: number;
  readonly applied: Float64Array;
  /** The applied forces less the internal ones, as of the last `advance`. */
  readonly net: Float64Array;
  /** After `findForces`: twice the inverse of the stable increment, the element that sets it (−1 for the springs), and one that is inverted. */
  frequency = 0;
  critical = -1;
  inverted = -1;
  /** After `findForces` has checked the motion: a solid that has turned or strained by over `SMALL_MOTION`, or −1. */
  distorted = -1;
  readonly peaks: NodalPeaks;
  readonly beams: BeamForces;
  readonly surfaces: SurfaceForces;
  readonly springs: SpringForces;
  readonly #arena: Arena;
  readonly #groups: SolidGroup[] = [];
  readonly #chunks: SolidChunk[] = [];
  /** Per element, its group and its place in that. */
  readonly #groupOf: Int32Array;
  readonly #placeOf: Int32Array;
  readonly #data: KernelData;
  #job?: Job;

  /** Without `searchesStress`, the solids take less memory, and have no peaks of stress and plastic strain. */
  constructor(
    readonly dofs: Dofs,
    step: ExplicitStep,
    readonly pool: Pool,
    arena = new Arena(),
    readonly searchesStress = true,
  ) {
    const { mesh, pointMasses } = dofs.model;
    this.#arena = arena;
    this.#groupOf = new Int32Array(mesh.elementCount);
    this.#placeOf = new Int32Array(mesh.elementCount);
    const beams = this.#formGroups(step);
    const modes = this.#groups.map((group) =>
      group.elements.length * (group.functionCount - group.type.shape.nodeCount)
    );
    const blockCount = modes.reduce((sum, count) => sum + count, dofs.blockCount + 1);
    const headers = this.#formChunks();
    if (this.#isLarge) pool.warmUp();
    this.size = 3 * blockCount;
    this.applied = arena.float64(this.size);
    this.net = arena.float64(this.size);
    this.inertia = new Inertia(dofs, blockCount);
    const slots = this.#writeSolids(blockCount);
    this.beams = new BeamForces(dofs, beams, this.inertia, arena.float64(BEAM_SIZE * beams.length));
    this.surfaces = new SurfaceForces(dofs, this.inertia, arena);
    for (const { node, mass, inertia } of pointMasses) this.inertia.add(node, mass, inertia);
    this.springs = new SpringForces(this.inertia, step, arena);
    for (const { blocks, forces } of [this.beams, this.surfaces, this.springs]) {
      blocks.forEach((block, k) => {
        slots.blocks.push(block);
        slots.addresses.push(forces.byteOffset + 24 * k);
      });
    }

    const { start, items } = groupBy(new Int32Array(slots.blocks), blockCount);
    const place = (array: Float64Array | Uint32Array, values: ArrayLike<number>): number => {
      array.set(values);
      return array.byteOffset;
    };
    this.peaks = new NodalPeaks(dofs, this.#groups, this.#chunks, blockCount, arena);
    this.#data = {
      memory: arena.memory,
      scratch: arena.float64(pool.threads * SCRATCH_BYTES / 8).byteOffset,
      headers,
      blockCount,
      slotStarts: place(arena.uint32(start.length), start),
      slots: place(arena.uint32(items.length), items.map((slot) => slots.addresses[slot])),
      inverseMasses: place(arena.float64(blockCount), this.inertia.masses.map((mass) => mass > 0 ? 1 / mass : 0)),
      applied: this.applied.byteOffset,
      net: this.net.byteOffset,
      nodeCount: mesh.nodeCount,
      rotationsEnd: dofs.blockCount,
      ...this.peaks.addresses,
    };
  }

  get #isLarge(): boolean {
    return this.#chunks.length >= LEAST_CHUNKS_FOR_THREADS;
  }

  get hasBeams(): boolean {
    return this.beams.blocks.length > 0;
  }

  /** Only solids are in groups. It returns the beams. */
  #formGroups(step: ExplicitStep): number[] {
    const { mesh, sections } = this.dofs.model;
    const beams: number[] = [];
    const members: number[][] = [];
    const membersOf = memoized((_type: ElementType) =>
      memoized((_material: Material): number[] => members[members.push([]) - 1])
    );
    for (let element = 0; element < mesh.elementCount; element++) {
      const type = mesh.typeOf(element);
      if (type.family.hasAxis) beams.push(element);
      else if (type.family.fillsVolume) membersOf(type)(sections[element].material).push(element);
    }
    for (const [index, elements] of members.entries()) {
      const [first] = elements;
      const material = asIsotropic(sections[first].material);
      this.#groups.push(new SolidGroup(mesh.typeOf(first), material, elements, step, this.#arena, this.searchesStress));
      elements.forEach((element, place) => {
        this.#groupOf[element] = index;
        return this.#placeOf[element] = place;
      });
    }
    return beams;
  }

  /** Returns the address of the headers. */
  #formChunks(): number {
    const count = this.#groups.reduce((sum, group) => sum + Math.ceil(group.batchCount / group.batchesPerChunk), 0);
    const headers = this.#arena.float64(HEADER_LENGTH * count);
    for (const group of this.#groups) {
      for (let batch = 0; batch < group.batchCount; batch += group.batchesPerChunk) {
        const header = headers.subarray(HEADER_LENGTH * this.#chunks.length);
        group.fillHeader(header, batch, Math.min(group.batchesPerChunk, group.batchCount - batch));
        this.#chunks.push({ group, first: 2 * batch, header });
      }
    }
    return headers.byteOffset;
  }

  /** Fills the batches and the masses, and returns the block and the address of every slot. */
  #writeSolids(blockCount: number): { blocks: number[]; addresses: number[] } {
    const { coordinates, connectivity, connectivity: { start, items } } = this.dofs.model.mesh;
    const { masses } = this.inertia;
    const x = new Float64Array(3 * MAX_ELEMENT_NODES);
    const resting = blockCount - 1;
    const blocks: number[] = [];
    const addresses: number[] = [];
    const slotOf = new Int32Array(blockCount).fill(-1);
    let nextMode = this.dofs.blockCount;
    for (const { group, first, header } of this.#chunks) {
      const { elements, functionCount, type: { shape: { nodeCount } } } = group;
      const count = 2 * header[ChunkEntry.BatchCount];
      const firstSlot = blocks.length;
      const slotsUsed = new Int32Array(count * functionCount);
      for (let place = first, k = 0; place < first + count; place++) {
        // An odd element out is paired with a copy of itself that never moves.
        const isCopy = place === elements.length;
        const element = elements[isCopy ? place - 1 : place];
        gather(x, coordinates, connectivity, element);
        group.write(place, x);
        for (let a = 0; a < functionCount; a++) {
          const block = isCopy ? resting : a < nodeCount ? items[start[element] + a] : nextMode++;
          if (!isCopy) masses[block] += group.masses[a];
          if (slotOf[block] < firstSlot) slotOf[block] = blocks.push(block) - 1;
          slotsUsed[k++] = slotOf[block];
        }
      }
      const own = this.#arena.float64(3 * (blocks.length - firstSlot));
      header[ChunkEntry.Slots] = own.byteOffset;
      header[ChunkEntry.SlotBytes] = own.byteLength;
      for (let at = 0; at < own.byteLength; at += 24) addresses.push(own.byteOffset + at);
      for (let place = first, k = 0; place < first + count; place++) {
        for (let a = 0; a < functionCount; a++, k++) {
          group.connect(place, a, blocks[slotsUsed[k]], addresses[slotsUsed[k]]);
        }
      }
    }
    return { blocks, addresses };
  }

  motionAtRest(): Motion {
    return { u: this.#arena.float64(this.size), v: this.#arena.float64(this.size) };
  }

  /** Hands the kernels to the threads, until `release`. */
  async share(): Promise<void> {
    this.#job = await this.pool.share(explicitTask, this.#data, this.#isLarge);
  }

  release(): void {
    this.#job?.release();
  }

  /** Takes the materials to the displacements `u`, `elapsed` after the last, and finds the internal forces. */
  findForces(u: Float64Array, elapsed: number, writeStates: boolean, checkMotion = false): void {
    const chunkCount = this.#chunks.length;
    if (chunkCount > 0) this.#job!.run(chunkCount, PASS.forces, u.byteOffset, elapsed, +writeStates, +checkMotion);
    this.beams.update(u);
    this.surfaces.update(u);
    this.springs.update(u, elapsed);
    const fastest = this.surfaces.frequency > this.beams.frequency ? this.surfaces : this.beams;
    this.frequency = fastest.frequency;
    this.critical = fastest.critical;
    this.distorted = -1;
    for (const { group: { elements }, first, header } of this.#chunks) {
      if (header[ChunkEntry.Distorted] >= 0 && this.distorted < 0) {
        this.distorted = elements[first + header[ChunkEntry.Distorted]];
      }
      if (header[ChunkEntry.Inverted] >= 0 && this.inverted < 0) {
        this.inverted = elements[first + header[ChunkEntry.Inverted]];
      }
      if (!(header[ChunkEntry.Frequency] > this.frequency)) continue;
      this.frequency = header[ChunkEntry.Frequency];
      this.critical = elements[Math.min(first + header[ChunkEntry.Critical], elements.length - 1)];
    }
    const ofElements = this.frequency;
    this.frequency = this.springs.raise(ofElements);
    if (this.frequency > 2 * ofElements) this.critical = -1;
  }

  /** The free motion of every block that has a scalar mass; the others keep their velocity. */
  advance(next: Motion, { u, v }: Motion, kick: number, increment: number): void {
    const chunkCount = Math.ceil(this.#data.blockCount / BLOCKS_PER_CHUNK);
    const nextU = next.u.byteOffset;
    const nextV = next.v.byteOffset;
    this.#job!.run(chunkCount, PASS.motion, u.byteOffset, v.byteOffset, nextU, nextV, kick, increment);
  }

  /** Call it after `findForces` and `advance`. */
  updatePeaks(time: number): void {
    this.peaks.update(this.#job!, time);
  }

  /** What the elements hold, and what they have dissipated. */
  energies(): InternalEnergies {
    const strain = this.beams.strainEnergy + this.surfaces.strainEnergy + this.springs.strainEnergy;
    const sums: InternalEnergies = { strain, plastic: this.beams.plasticWork, hourglass: 0 };
    if (this.springs.hasDampers) sums.viscous = this.springs.viscousWork;
    for (const { header } of this.#chunks) {
      sums.strain += header[ChunkEntry.StrainEnergy];
      sums.plastic += header[ChunkEntry.PlasticWork];
      if (header[ChunkEntry.HourglassAt]) {
        sums.hourglass += header[ChunkEntry.HourglassEnergy] + header[ChunkEntry.HourglassWork];
      }
      if (header[ChunkEntry.StabiliserCount]) {
        sums.stabilisation = (sums.stabilisation ?? 0) + header[ChunkEntry.HourglassEnergy];
      }
      if (header[ChunkEntry.ViscousAt]) sums.viscous = (sums.viscous ?? 0) + header[ChunkEntry.ViscousWork];
    }
    return sums;
  }

  /** The numbers that the states of one frame take. */
  get stateCount(): number {
    const ofBeams = this.beams.yielding.values().reduce((sum, { historySize }) => sum + historySize, 0);
    return this.#groups.reduce((sum, { states }) => sum + states.length, ofBeams);
  }

  /** The states of a solid's points, kept up to date at every increment from now on. */
  watch(element: number): Float64Array {
    const group = this.#groups[this.#groupOf[element]];
    const place = this.#placeOf[element];
    group.watch(place);
    return group.states.subarray(group.stateLength * place, group.stateLength * (place + 1));
  }

  /** See `Frame.yieldFactors`. */
  yieldFactor(element: number): number {
    return this.#groups[this.#groupOf[element]].yieldFactor(this.#placeOf[element]);
  }

  copyYieldFactors(): Float64Array | undefined {
    if (!this.#groups.some((group) => group.hasYieldFactors)) return undefined;
    const factors = new Float64Array(this.#groupOf.length);
    for (const group of this.#groups) {
      group.elements.forEach((element, place) => factors[element] = group.yieldFactor(place));
    }
    return factors;
  }

  /** A copy of all states, which `findForces` must just have written. */
  copyStates(): PointFiller {
    const copies = this.#groups.map(({ states, stateLength, solid }) => ({ all: states.slice(), stateLength, solid }));
    return statesFrom(copies, this.#groupOf, this.#placeOf);
  }
}

/** Apart from the class, so that a stored frame does not keep the kernels' memory alive. */
function statesFrom(
  copies: ({ all: Float64Array } & Pick<SolidGroup, "stateLength" | "solid">)[],
  groupOf: Int32Array,
  placeOf: Int32Array,
): PointFiller {
  return (states, element) => {
    const { all, stateLength, solid } = copies[groupOf[element]];
    const at = stateLength * placeOf[element];
    for (let k = 0; k < stateLength; k++) states[k] = all[at + k];
    return solid.stateRule;
  };
}
