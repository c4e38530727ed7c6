// Joins what a file holds in pieces: solids that touch, and faces that close up.
import { InputError } from "../../base/errors.ts";
import { compactBoundary } from "../assemble.ts";
import { kernelBody } from "../body.ts";
import type { Boundary } from "../boundary.ts";
import { REPAIR } from "../soundness/mod.ts";
import { applyBoolean } from "./booleans.ts";
import { type CadKernel, withKernel } from "./kernel.ts";
import { checkValid, type KernelShape, nameFaces, partsOf, restore, solidOfShells, store } from "./shapes.ts";

/** The union of solids, in which gaps up to `tolerance` close. */
export function fuseSolids(solids: Boundary[], tolerance: number): Promise<Boundary> {
  return withKernel("bond the file's solids", (kernel) => {
    const [first, ...others] = solids.map((solid) => restore(kernel, kernelBody(solid)));
    const united = applyBoolean(kernel, "union", first, others, tolerance);
    checkValid(kernel, united, "The union of the file's solids", "Look for faces that barely touch.");
    return store(kernel, united).boundary;
  });
}

/** Sews faces whose edges are within `tolerance` of each other. `checkClosed` sees the result before it is a solid. */
export function sewFaces(loose: Boundary, tolerance: number, checkClosed: (sewn: Boundary) => void): Promise<Boundary> {
  return withKernel("sew the file's faces", (kernel) => {
    const { sewn, entries } = sew(kernel, loose, tolerance, false);
    checkClosed(store(kernel, nameFaces(kernel, sewn, entries)).boundary);
    const solid = nameFaces(kernel, solidOfShells(kernel, sewn), entries);
    checkValid(kernel, solid, "The part", REPAIR);
    return store(kernel, solid).boundary;
  });
}

/**
 * Sews faces that need not close up, and of which any number may meet at an edge. They keep their order and their tops.
 */
export function sewSheet(loose: Boundary, tolerance: number): Promise<Boundary> {
  return withKernel("sew the file's faces", (kernel) => {
    const { sewn, entries } = sew(kernel, loose, tolerance, true);
    const { boundary } = store(kernel, nameFaces(kernel, sewn, entries));
    const byName = new Map(boundary.faces.map((face) => [face.names[0], face]));
    const faces = loose.faces.map(({ names: [name], reversed }) => {
      if (byName.has(name)) return { ...byName.get(name)!, reversed };
      throw new InputError(`Face ${name} is too small to be sewn to its neighbours. ${REPAIR}`);
    });
    return compactBoundary({ ...boundary, faces, solids: [] });
  });
}

function sew(
  kernel: CadKernel,
  loose: Boundary,
  tolerance: number,
  mayBranch: boolean,
): { sewn: KernelShape; entries: Parameters<typeof nameFaces>[2] } {
  const { shape, faceNames } = restore(kernel, kernelBody(loose));
  const faces = partsOf(kernel, shape, "FACE").all;
  const sewing = kernel.own(new kernel.oc.BRepBuilderAPI_Sewing(tolerance, true, true, true, mayBranch));
  for (const face of faces) sewing.Add(face);
  sewing.Perform(kernel.own(new kernel.oc.Message_ProgressRange()));
  return {
    sewn: kernel.own(sewing.SewedShape()),
    entries: faces.map((face, index) => ({ faces: [kernel.own(sewing.Modified(face))], names: faceNames[index] })),
  };
}
