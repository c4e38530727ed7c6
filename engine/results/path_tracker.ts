// Keeps, of the increments that a nonlinear step records, what its curve of load against deflection needs.
import type { Frame, NodalValues } from "../procedures/frame.ts";
import type { Solution, Tracker } from "../procedures/solution.ts";
import { FORCE_SOURCES } from "./totals.ts";

export interface SolutionWithPath extends Solution {
  /** Some or all of its increments. They hold the motions and the forces of the nodes, and nothing else. */
  readonly pathFrames?: readonly Frame[];
}

const SOURCES = ["displacement", "rotation", ...Object.values(FORCE_SOURCES).flat()];
/** The increments that are kept hold at most this many nodes in all, and are no more than a plot can show. */
const KEPT_NODES = 1_000_000;
const KEPT_INCREMENTS = 400;

export class PathTracker implements Tracker {
  readonly #loadFactors: (number | undefined)[] = [];
  /** Every so many increments are kept, by their places among all. */
  #stride = 1;
  readonly #kept = new Map<number, Frame>();

  constructor(private readonly inner: Tracker, private readonly nodeCount: number) {}

  see(frame: Frame): Promise<void> {
    const place = this.#loadFactors.push(frame.loadFactor) - 1;
    if (place % this.#stride === 0) this.#kept.set(place, this.#lightCopyOf(frame));
    if (this.#kept.size > Math.min(KEPT_INCREMENTS, KEPT_NODES / this.nodeCount)) {
      this.#stride *= 2;
      for (const kept of this.#kept.keys()) if (kept % this.#stride !== 0) this.#kept.delete(kept);
    }
    return this.inner.see(frame);
  }

  findings(): ReturnType<Tracker["findings"]> {
    return this.inner.findings();
  }

  /** Adds the increments, and any load factor as a history. Under arc length only the histories know their times. */
  completed(solution: Solution): SolutionWithPath {
    const histories = new Map(solution.histories);
    // The record of a gap may lack some times.
    const time = [...histories.values()].find(({ time }) => time.length === this.#loadFactors.length)?.time;
    if (!time) return solution;
    const lacksFactor = [...histories].every(([name, { field }]) => name !== "loadFactor" && field !== "loadFactor");
    if (lacksFactor && this.#loadFactors[0] !== undefined) {
      histories.set("loadFactor", { field: "loadFactor", time, values: this.#loadFactors as number[] });
    }
    return {
      ...solution,
      histories,
      pathFrames: [...this.#kept].map(([place, frame]) => ({ ...frame, at: time[place] })),
    };
  }

  #lightCopyOf({ nodal, loadFactor, isUnstable }: Frame): Frame {
    const copies = SOURCES.map((source) => [source, this.#copyOf(nodal[source])]);
    return { loadFactor, isUnstable, nodal: Object.fromEntries(copies), inElements: {} };
  }

  #copyOf(valuesAt?: NodalValues): NodalValues {
    let values: Float64Array | undefined;
    for (let node = 0; node < this.nodeCount; node++) {
      const raw = valuesAt?.(node);
      if (raw) (values ??= new Float64Array(3 * this.nodeCount)).set(raw, 3 * node);
    }
    return readerOf(values);
  }
}

/** It is made apart from the frame that was copied, and so keeps none of that alive. */
function readerOf(values?: Float64Array): NodalValues {
  return (node) => values?.subarray(3 * node, 3 * node + 3);
}
