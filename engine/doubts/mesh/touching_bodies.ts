// Bodies that touched the mesh when they were added to it. A tie, a contact or a merge may follow, so they are judged only when
// the mesh is solved or written.
import { formatPoint, quote } from "../../base/text.ts";
import type { Model, TouchingBody } from "../../model/model.ts";
import { elementsTouching } from "../../model/selection.ts";
import { NodeLinks } from "./joints.ts";

/** Names each such body that nothing joins to the rest, in any step. */
export function touchingBodyWarnings(model: Model): string[] {
  const { mesh, sets, constraints, springs, contacts, touchingBodies } = model;
  const joints = new NodeLinks(mesh, constraints, springs.values(), contacts.values());
  const isJoined = ({ name }: TouchingBody): boolean => {
    const body = sets.get(name);
    const nodes = body("nodes");
    return elementsTouching(mesh, nodes).length > body("elements").length ||
      nodes.some((node) => joints.isTied(node) || joints.isInContact(node));
  };
  return touchingBodies.filter((body) => !isJoined(body)).map(({ name, point, remedy }) =>
    `${quote(name)} touches or overlaps the earlier mesh at ${formatPoint(point)}, but shares no nodes with it, and ` +
    `nothing joins them. ${remedy}`
  );
}
