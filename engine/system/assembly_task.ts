// Threads assemble a batch of elements in two phases. First they fill the elements' matrices, and then they add them
// up, each thread to the rows that it owns. Every entry so gets its terms in one order, however many threads there are.
import type { ElementState, MatrixKind } from "../elements/formulation.ts";
import { fillLinearResponse } from "../elements/linear_response.ts";
import { ELEMENT_TYPES } from "../elements/types.ts";
import { listAt } from "../linalg/block_matrix.ts";
import { product } from "../linalg/dense.ts";
import type { Lists } from "../linalg/lists.ts";
import { type ChunkRunner, chunkStart, type Task } from "../parallel/task.ts";
import { type MeshSpans, spanOf } from "./beams/spans.ts";
import { type ElementArrays, ElementCursor, fillGeometric, historyOf, type MeshHistory } from "./element_cursor.ts";
import { scatterForce, scatterMatrix, type ScatterTarget } from "./scatter.ts";
import { fillTransformed, type Ties } from "./ties.ts";

/** The order in which the elements are added, and where each one's numbers lie in its batch. */
export interface AssemblyPlan {
  readonly elements: Int32Array;
  /** Per place in `elements`, the slots that a tied element reaches. The list of any other element is empty. */
  readonly reached: Lists;
  /** Per place in `elements`, where its entry starts. An entry is a force, a matrix, and if tied what cancelled. */
  readonly offsets: Int32Array;
  readonly ties?: Ties;
}

/** The state at which forces are assembled, and where they go. All its arrays are shared. */
export interface ResponseData extends ElementState {
  readonly history?: MeshHistory;
  readonly spans?: MeshSpans;
  /** The motion whose product with the tangent is wanted in place of the force, where that is asked for. */
  readonly pushed: Float64Array;
  /** Its one number is 1 while `change` is not zero. */
  readonly hasChanged: Int32Array;
  readonly force: Float64Array;
  /** Its one number becomes 1 if an element finds its state impossible. */
  readonly failed: Int32Array;
}

export interface AssemblyData extends AssemblyPlan, ScatterTarget {
  readonly arrays: ElementArrays;
  readonly batch: Float64Array;
  /** The matrix of a linear step, or else the state whose force and tangent are wanted. */
  readonly goal: MatrixKind | "geometric" | ResponseData;
  /** For the geometric stiffness, the displacement whose stress it comes from. */
  readonly stressedBy?: Float64Array;
}

export const FILL = 0;
export const SCATTER = 1;

/** What a response is wanted for. */
export const WANTED = { force: 0, matrix: 1, product: 2 } as const;

/** The length of an element's entry in a batch. `reachedSize` is 0 unless it is tied. */
export function entryLength(size: number, reachedSize: number): number {
  return size + (reachedSize > 0 ? reachedSize * (reachedSize + 1) : size * size);
}

/** For each unknown that the element at a place reaches, how much of its diagonal stiffness cancelled. */
export function cancelledAt(data: AssemblyData, place: number): Float64Array {
  const { arrays, elements, reached, offsets, batch, width } = data;
  const size = width * listAt(arrays.slots, elements[place]).length;
  const reachedSize = width * listAt(reached, place).length;
  const end = offsets[place] + entryLength(size, reachedSize);
  return batch.subarray(end - reachedSize, end);
}

/** Only an element with rotations has stiffnesses of such different sizes that a tie can cancel the large ones. */
export function mayCancel({ arrays, elements, reached, goal }: AssemblyData, place: number): boolean {
  return goal === "stiffness" && reached.start[place] < reached.start[place + 1] &&
    ELEMENT_TYPES[arrays.typeCodes[elements[place]]].family.hasRotations;
}

/** Its arguments are the phase, the number of chunks, the batch's range in `elements`, and what is `WANTED`. */
export const assemblyTask: Task<AssemblyData> = {
  name: "assembly",
  prepare(data: AssemblyData): ChunkRunner {
    const cursor = new ElementCursor(data.arrays);
    return (chunk, [phase, chunks, from, to, wanted]) => {
      if (phase === SCATTER) {
        for (let place = from; place < to; place++) addEntry(data, place, wanted === WANTED.matrix, chunk, chunks);
        return;
      }
      const end = from + chunkStart(chunk + 1, chunks, to - from);
      for (let place = from + chunkStart(chunk, chunks, to - from); place < end; place++) {
        fillEntry(data, cursor, place, wanted);
      }
    };
  },
};

function fillEntry(data: AssemblyData, cursor: ElementCursor, place: number, wanted: number): void {
  const withMatrix = wanted !== WANTED.force;
  const { arrays, elements, reached, offsets, ties, batch, goal } = data;
  const formulation = cursor.moveTo(elements[place]);
  const { size } = formulation;
  const isTied = reached.start[place] < reached.start[place + 1];
  const out = batch.subarray(offsets[place] + size);
  const matrix = isTied ? new Float64Array(size * size) : out;
  if (goal === "geometric") fillGeometric(matrix, formulation, cursor.valuesOf(data.stressedBy!));
  else if (typeof goal === "string") formulation.fillMatrix(matrix, goal);
  else {
    const force = batch.subarray(offsets[place], offsets[place] + size);
    const values = cursor.valuesOf(goal.values);
    const history = historyOf(goal.history, elements[place]);
    const change = goal.change && goal.hasChanged[0] === 1 ? cursor.valuesOf(goal.change, "change") : undefined;
    const state = {
      values,
      isFinite: goal.isFinite,
      kind: goal.kind,
      history,
      change,
      span: spanOf(goal.spans, elements[place]),
    };
    if (!formulation.fillResponse) fillLinearResponse(force, matrix, formulation, values);
    else if (!formulation.fillResponse(force, withMatrix ? matrix : undefined, state)) goal.failed[0] = 1;
    if (wanted === WANTED.product) {
      force.set(product(matrix.subarray(0, size * size), cursor.valuesOf(goal.pushed), size));
    }
  }
  if (!isTied || wanted !== WANTED.matrix) return;
  const cancelled = mayCancel(data, place) ? cancelledAt(data, place) : undefined;
  fillTransformed(out, ties!, matrix, listAt(arrays.slots, elements[place]), listAt(reached, place), cancelled);
}

function addEntry(data: AssemblyData, place: number, withMatrix: boolean, owner: number, owners: number): void {
  const { arrays, elements, reached, offsets, batch, goal, width } = data;
  const slots = listAt(arrays.slots, elements[place]);
  if (typeof goal !== "string") scatterForce(goal.force, width, slots, batch, offsets[place], owner, owners);
  if (!withMatrix) return;
  const targets = reached.start[place] < reached.start[place + 1] ? listAt(reached, place) : slots;
  scatterMatrix(data, targets, batch, offsets[place] + width * slots.length, owner, owners);
}
