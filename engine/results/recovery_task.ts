import { extrapolation } from "../elements/extrapolation.ts";
import { ELEMENT_TYPES, formulationOf, MAX_ELEMENT_POINTS } from "../elements/types.ts";
import { type ChunkRunner, chunkStart, type Task } from "../parallel/task.ts";
import type { ElementValues, PointFiller } from "../procedures/frame.ts";
import { type ElementArrays, ElementCursor, historyOf } from "../system/element_cursor.ts";

export interface RecoveryData {
  readonly arrays: ElementArrays;
  readonly elements: Int32Array;
  /** A job whose values come from a function stays on one thread. */
  readonly values: Exclude<ElementValues, { from: "nodes" }>;
  /** It receives the numbers at the nodes of each element of the batch. Elements start `stride` numbers apart. */
  readonly batch: Float64Array;
  readonly stride: number;
}

/** Extrapolates the values of integration points to the nodes. Its arguments are the chunk count and a range in `elements`. */
export const recoveryTask: Task<RecoveryData> = {
  name: "recovery",
  prepare({ arrays, elements, values, batch, stride }: RecoveryData): ChunkRunner {
    const { size } = values;
    const cursor = new ElementCursor(arrays);
    const atPoints = new Float64Array(MAX_ELEMENT_POINTS * size);
    const fill: PointFiller = values.from === "points" ? values.fill : (out, element) => {
      const outputs = cursor.moveTo(element).outputs!;
      const { unknowns, layer, isFinite = false } = values;
      const history = historyOf(values.history, element);
      if (layer === undefined) outputs.fill(out, cursor.valuesOf(unknowns), isFinite, history);
      else outputs.fillLayer!(out, layer, { values: cursor.valuesOf(unknowns), isFinite, history });
      return outputs.rule;
    };
    return (chunk, [chunks, from, to]) => {
      for (let k = chunkStart(chunk, chunks, to - from); k < chunkStart(chunk + 1, chunks, to - from); k++) {
        const element = elements[from + k];
        const { shape } = ELEMENT_TYPES[arrays.typeCodes[element]];
        const rule = fill(atPoints, element);
        if (
          values.from === "unknowns" &&
          formulationOf(ELEMENT_TYPES[arrays.typeCodes[element]], arrays.physics)!.outputs!.isAtNodes
        ) {
          batch.set(atPoints.subarray(0, size * shape.nodeCount), k * stride);
        } else if (rule.length === 1) spread(batch, k * stride, atPoints, shape.nodeCount, size);
        else extrapolate(batch, k * stride, atPoints, extrapolation(shape, rule), rule.length, size);
      }
    };
  },
};

/** Every node takes the values of an element's only point. */
function spread(out: Float64Array, at: number, atPoint: Float64Array, nodeCount: number, size: number): void {
  const end = at + size * nodeCount;
  for (let c = 0; c < size; c++) for (let k = at + c, value = atPoint[c]; k < end; k += size) out[k] = value;
}

/** `weights` has a row of `points` for each node. */
function extrapolate(
  out: Float64Array,
  at: number,
  atPoints: Float64Array,
  weights: Float64Array,
  points: number,
  size: number,
): void {
  for (let row = 0; row < weights.length; row += points) {
    for (let c = 0; c < size; c++) {
      let sum = 0;
      for (let q = 0; q < points; q++) sum += weights[row + q] * atPoints[q * size + c];
      out[at++] = sum;
    }
  }
}
