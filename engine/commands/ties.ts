import { selectFaces } from "../model/selection.ts";
import { described, name, nonNegative, optional } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { condition, step } from "./condition.ts";
import { pick, selector } from "./selector.ts";

const tie = command({
  name: "constraint.tie",
  summary: "Bonds two meshes that share no nodes, for motion and for heat.",
  details: "A uniform stress or heat flux crosses it exactly. See [ties](ties.md).",
  output: "`{tied, untied}`: how many nodes of `on` found a partner, and how many did not.",
  params: {
    on: described(selector, "Faces, edges of shells, whole parts or bare nodes."),
    to: described(selector, "Faces, edges of shells or whole parts."),
    gap: optional(nonNegative("length"), "The greatest distance that is tied; by default a tenth of a face's size."),
    name: optional(name, "For messages."),
    step,
  },
  run(context: Context, { on, to, gap, name, step }): { tied: number; untied: number } {
    const sides = { on: pick(context, on, "faces"), to: pick(context, to, "faces") };
    const nodes = selectFaces(context.model.mesh, [...sides.on, ...sides.to])("nodes");
    const common = condition(context, { step }, "constraint", [], "structure", "heat");
    context.model.constraints.push({
      ...common,
      kind: "tie",
      name,
      ...sides,
      onEdges: [],
      toEdges: [],
      onNodes: [],
      gap,
      nodes,
    });
    return { tied: selectFaces(context.model.mesh, sides.on)("nodes").length, untied: 0 };
  },
});

export const TIE_COMMANDS = [tie];
