import type { Boundary } from "./boundary.ts";
import type { Polyhedron } from "./polyhedron.ts";
import type { BodySize } from "./properties.ts";

/** A body with exact faces of any form, which the CAD kernel made or can work on. */
export interface KernelBody {
  kind: "kernel";
  boundary: Boundary;
  /** The names of each face, with the most specific first. */
  faceNames: string[][];
  /** The kernel's own record of a body that it made, with the faces in the same order. */
  archive?: Uint8Array;
  /** The body's volume and area, if they are known already. */
  size?: BodySize;
  /** True if it was read from a file in millimetres because the model had no system of units. */
  assumesMillimetres?: boolean;
}

/** A solid or a sheet, as plain data: nothing stays in the kernel's memory between commands. */
export type Body = KernelBody | Polyhedron;

export function kernelBody(boundary: Boundary): KernelBody {
  return { kind: "kernel", boundary, faceNames: boundary.faces.map(({ names }) => names) };
}
