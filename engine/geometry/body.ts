import { InputError } from "../base/errors.ts";
import type { Boundary } from "./boundary.ts";
import type { Assembly } from "./parts/types.ts";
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
  /** The solids of the STEP file that it comes from, as they were before they were united. */
  assembly?: Assembly;
  /** Why those could not be united. The boundary then holds them side by side, and serves only to measure them. */
  unionFailure?: string;
}

/** A solid or a sheet, whose shape is plain data: nothing stays in the kernel's memory between commands. */
export type Body = KernelBody | Polyhedron;

export function kernelBody(boundary: Boundary): KernelBody {
  return { kind: "kernel", boundary, faceNames: boundary.faces.map(({ names }) => names) };
}

export const ONLY_BY_PARTS = 'The body can be meshed only part by part, by mesh.tet.generate with "join".';

/** What to tell a user whose command takes a body's imported parts as one. */
export function fusionOf(body: Body): string | undefined {
  return body.kind === "kernel" ? body.assembly?.fusion : undefined;
}

/** Refuses a body whose solids could not be united. */
export function requireUnited(body: Body): void {
  if (body.kind === "kernel" && body.unionFailure) throw new InputError(`${body.unionFailure} ${ONLY_BY_PARTS}`);
}
