import { InputError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { Model } from "../model/model.ts";
import { nodesAt } from "../model/node_search.ts";
import { selectFaces, selectNodes } from "../model/selection.ts";
import { elementsAt } from "../model/topology.ts";
import { behaving, integer, name, oneOf, optional, point } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { condition, step } from "./condition.ts";
import { pickFrom, selectIn, selector } from "./selector.ts";

const coupling = command({
  name: "constraint.coupling",
  summary: "Ties faces or nodes to a reference node with six degrees of freedom.",
  details: "A `kinematic` coupling makes them move as a rigid body. A `distributing` one leaves them free to deform, " +
    "and the reference node follows their mean motion. `name` selects the reference node. See [couplings](couplings.md).",
  output: "`{nodes, faces, referenceNode}`: the counts tied, and the reference node's id.",
  outdatesResults: true,
  params: {
    name,
    on: selector,
    at: optional(point, "Where the reference node lies. A beam's node that is already there is used."),
    node: optional(behaving(integer(), { kind: "nodeIds" }), "In place of `at`: the id of a node to use."),
    kind: oneOf(["kinematic", "distributing"]),
    step,
  },
  async run(
    context: Context,
    { name, on, at, node, kind, step },
  ): Promise<{ nodes: number; faces: number; referenceNode: number }> {
    const { model, model: { mesh } } = context;
    if ((at === undefined) === (node === undefined)) throw new InputError(`Give either "at" or "node".`);
    model.sets.checkFree(name);
    const existing = at ? beamNodeAt(model, at) : mesh.nodeIds.indexOf(node!);
    const selection = selectIn(context, on);
    const faces = selection("faces");
    const tied = kind === "distributing" && faces.length > 0 ? selectFaces(mesh, faces) : selection;
    const nodes = pickFrom(context, tied, "nodes").filter((node) => node !== existing);
    if (nodes.length === 0 || faces.length > 0 && selectFaces(mesh, faces)("nodes").includes(existing!)) {
      throw new InputError(
        `The ${mesh.describeNode(existing!)} would be tied to itself. Choose another reference node.`,
      );
    }
    if (kind === "distributing") {
      const { fitRigidMotion, isShellNode } = await import("../system/constraints/couplings/rigid_fit.ts");
      // Nodes on one line are refused now, not when the model is solved.
      fitRigidMotion(mesh, nodes, faces);
      if (existing !== undefined && selection("nodes").includes(existing) && isShellNode(mesh, existing)) {
        context.warn(
          `The reference ${
            mesh.describeNode(existing)
          } is one of the shell's nodes that the coupling ties. The others ` +
            `take its share of the load, so the stress near them is wrong. Use a kinematic coupling, or give "at" and mesh any beam there afterwards.`,
        );
      }
    }
    const idle = selection("nodes").filter((node) => node !== existing).length - nodes.length;
    if (idle > 0) {
      context.warn(
        `The coupling ties the faces picked, and not ${plural(idle, "other node")} that the selector holds.`,
      );
    }
    const common = condition(context, { step }, "constraint");
    const reference = existing ?? mesh.addNodes(at!);
    model.referenceNodes.add(reference);
    model.sets.define(name, selectNodes(mesh, [reference]));
    model.constraints.push({
      ...common,
      kind: "coupling",
      coupling: kind,
      name,
      reference,
      nodes,
      faces,
    });
    return { nodes: nodes.length, faces: faces.length, referenceNode: mesh.nodeIds.idOf(reference) };
  },
});

function beamNodeAt({ mesh }: Model, at: Vec3): number | undefined {
  return nodesAt(mesh, at).find((node) =>
    elementsAt(mesh, node).some((element) => mesh.typeOf(element).family.hasAxis)
  );
}

export const COUPLING_COMMANDS = [coupling];
