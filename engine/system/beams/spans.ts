// The `span` of each beam that feels its loads or its temperature between its nodes, in shared memory.
import { SPAN } from "../../elements/beams/span.ts";

export interface MeshSpans {
  /** Per element, where its numbers start, or −1. */
  readonly starts: Int32Array;
  readonly values: Float64Array;
}

export function spanOf(spans: MeshSpans | undefined, element: number): Float64Array | undefined {
  const start = spans?.starts[element] ?? -1;
  return start < 0 ? undefined : spans!.values.subarray(start, start + SPAN.size);
}
