import { InputError } from "../../base/errors.ts";
import { formatPoint } from "../../base/text.ts";
import { dot, type Vec3 } from "../../base/vec3.ts";
import { faceNormal, pointOn } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementOfFace, FACE_STRIDE, faceOf, faceTwins } from "../../model/topology.ts";
import { findContact } from "../contact.ts";

/** Refuses a new block, whose elements start at `first`, that overlaps the mesh or touches it without matching it. */
export function checkJoints(mesh: Mesh, first: number, hasParts: boolean): void {
  const twins = mesh.derived(faceTwins);
  for (let face = FACE_STRIDE * first; face < twins.length; face++) {
    const twin = twins[face];
    if (twin < 0 || elementOfFace(twin) >= first) continue;
    const own = faceOf(mesh, face);
    const other = faceOf(mesh, twin);
    const opposed = dot(faceNormal(mesh, own), faceNormal(mesh, other)) < 0;
    if (!opposed || !other.nodes.every((node) => own.nodes.includes(node)) || own.shape !== other.shape) {
      throw mismatch(pointOn(mesh, own));
    }
  }
  // Where parts are meant to touch, the warnings before a solve name those that nothing joins.
  const touched = !hasParts && findContact(mesh, first);
  if (touched) throw mismatch(touched);
}

function mismatch(point: Vec3): InputError {
  return new InputError(
    `This block overlaps the mesh, or touches it with a face that does not match, at ${formatPoint(point)}. ` +
      `Blocks that touch need the same corners, curves, divisions, grading and kind of element there. For a tie or a contact, give each its own "part".`,
  );
}
