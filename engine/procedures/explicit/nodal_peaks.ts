import { type Plasticity, strainToHardenTo } from "../../materials/plasticity.ts";
import { surfaceElements } from "../../model/topology.ts";
import type { Job } from "../../parallel/pool.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Peak } from "../solution.ts";
import type { Arena } from "./arena.ts";
import { ChunkEntry, Nodal } from "./kernels/layout.ts";
import { nodeRows } from "./node_rows.ts";
import { isPassed, RunningPeak } from "./running_peak.ts";
import type { SolidGroup } from "./solid_group.ts";
import { BLOCKS_PER_CHUNK, FOUND_LENGTH, type KernelData, PASS } from "./task.ts";

/** The largest values that any node has had, found by the kernels (see kernels/_peaks.as.ts). */
export class NodalPeaks {
  readonly displacement = new RunningPeak();
  readonly rotation = new RunningPeak();
  /** Of the solids. */
  readonly vonMises = new RunningPeak();
  readonly plasticStrain = new RunningPeak();
  readonly addresses: Pick<KernelData, "longest" | "rowStarts" | "rows" | "visits" | "nodal">;
  readonly #longest: Float64Array;
  readonly #nodal: Float64Array;
  readonly #searchesStress: boolean;
  #searches = 0;
  /** The record of stress that the headers' `StrainToHarden` are for. */
  #hardenedTo = 0;

  constructor(
    readonly dofs: Dofs,
    groups: readonly SolidGroup[],
    readonly chunks: readonly { group: SolidGroup; header: Float64Array }[],
    blockCount: number,
    arena: Arena,
  ) {
    this.#longest = arena.float64(FOUND_LENGTH * Math.ceil(blockCount / BLOCKS_PER_CHUNK));
    this.#nodal = arena.float64(FOUND_LENGTH);
    this.#searchesStress = groups.every((group) => group.searchesStress) &&
      dofs.model.mesh.derived(surfaceElements).length === 0;
    const forStress = this.#searchesStress
      ? { ...nodeRows(dofs.model.mesh, groups, arena), visits: arena.uint32(blockCount).byteOffset }
      : { rowStarts: 0, rows: 0, visits: 0 };
    this.addresses = { ...forStress, longest: this.#longest.byteOffset, nodal: this.#nodal.byteOffset };
  }

  /** Takes in the present increment, for which the force pass and the motion pass must have run. */
  update(job: Job, time: number): void {
    this.#updateMotion(time);
    if (!this.#searchesStress) return;
    const { vonMises, plasticStrain, chunks } = this;
    let stressSquared = 0;
    let strain = 0;
    for (const { header } of chunks) {
      stressSquared = Math.max(stressSquared, header[ChunkEntry.StressBound]);
      strain = Math.max(strain, header[ChunkEntry.StrainBound]);
    }
    vonMises.bound = Math.sqrt(stressSquared);
    plasticStrain.bound = strain;
    // While a load rises, the node that leads raises the record above nearly all bounds.
    this.#revisit(job, vonMises, time);
    this.#revisit(job, plasticStrain, time);
    if (!isPassed(vonMises) && !isPassed(plasticStrain)) return;
    if (vonMises.value > this.#hardenedTo) this.#updateStrainsToHarden();
    job.run(chunks.length, PASS.search, vonMises.toPass, plasticStrain.toPass, ++this.#searches);
    for (const { header } of chunks) this.#offer(header, ChunkEntry.Found, time);
  }

  /** The present increment is a frame. */
  noteFrame(): void {
    for (const peak of [this.displacement, this.vonMises, this.plasticStrain]) peak.noteFrame();
  }

  results(): Record<string, Peak> {
    const { displacement, vonMises, plasticStrain } = this;
    if (!this.#searchesStress) return { displacement: displacement.result() };
    return { displacement: displacement.result(), vonMises: vonMises.result(), plasticStrain: plasticStrain.result() };
  }

  #updateMotion(time: number): void {
    const { displacement, rotation } = this;
    const longest = this.#longest;
    displacement.bound = 0;
    for (let at = 0; at < longest.length; at += FOUND_LENGTH) {
      const length = Math.sqrt(longest[at]);
      const angle = Math.sqrt(longest[at + 2]);
      displacement.bound = Math.max(displacement.bound, length);
      displacement.offerNode(length, time, longest[at + 1]);
      if (angle > rotation.value) rotation.offerNode(angle, time, this.dofs.nodeOfBlock(longest[at + 3]));
    }
  }

  #updateStrainsToHarden(): void {
    this.#hardenedTo = this.vonMises.value;
    let law: Plasticity | undefined;
    let strain = -1;
    for (const { group: { material: { plastic } }, header } of this.chunks) {
      if (!plastic) continue;
      if (plastic !== law) strain = strainToHardenTo(plastic, this.vonMises.toPass);
      law = plastic;
      header[ChunkEntry.StrainToHarden] = strain;
    }
  }

  #revisit(job: Job, { node, bound, value }: RunningPeak, time: number): void {
    if (node === undefined || bound <= value) return;
    this.#nodal[Nodal.Stress] = this.#nodal[Nodal.Strain] = 0;
    job.run(1, PASS.node, node);
    this.#offer(this.#nodal, 0, time);
  }

  #offer(found: Float64Array, at: number, time: number): void {
    this.vonMises.offerNode(found[at + Nodal.Stress], time, found[at + Nodal.StressAt]);
    this.plasticStrain.offerNode(found[at + Nodal.Strain], time, found[at + Nodal.StrainAt]);
  }
}
