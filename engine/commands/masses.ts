import { InputError } from "../base/errors.ts";
import { formatNumber, plural } from "../base/text.ts";
import { symmetricEigen } from "../linalg/eigen/symmetric_eigen.ts";
import { type CellKind, cellOf, sampleCell } from "../model/integration.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { requireRotations } from "../model/rotations.ts";
import { select, type Selector } from "../model/selectors.ts";
import { behaving, list, mapped, nonNegative, optional, type Param, real, titled } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { pick, selector } from "./selector.ts";

const inertiaComponents = mapped(
  titled(list(real("moment of inertia"), 3, 6), "[xx, yy, zz] or [xx, yy, zz, xy, yz, zx] (moment of inertia)"),
  (components) => {
    if (components.length % 3 === 0) return components;
    throw new InputError(`Expected 3 or 6 components, but found ${components.length}.`);
  },
);

const inertia: Param<Float64Array> = mapped(
  behaving(inertiaComponents, { kind: "tensor", dimension: "moment of inertia" }),
  (components) => {
    const [xx, yy, zz, xy = 0, yz = 0, zx = 0] = components;
    const tensor = Float64Array.of(xx, xy, zx, xy, yy, yz, zx, yz, zz);
    const { values } = symmetricEigen(tensor.slice(), 3);
    if (values[0] >= -1e-12 * values[2]) return tensor;
    throw new InputError("It is negative about some axis, which no body's is. Check the components and their order.");
  },
);

/** Each node's share of some cells, by length, area or volume. The shares are positive, and add up to 1. */
function sharesOfCells(mesh: Mesh, kind: CellKind, cells: readonly number[]): Map<number, number> {
  const shares = new Map<number, number>();
  let whole = 0;
  for (const cell of cells.map((key) => cellOf(mesh, kind, key))) {
    // ∫N is negative at the corners of a quadratic cell, which takes ∫N² scaled to its size, as explicit steps do.
    const weights = new Float64Array(cell.nodes.length);
    let size = 0;
    sampleCell(mesh, cell, cell.shape.rule(5), ({ N, weight }) => {
      N.forEach((value, a) => weights[a] += weight * (cell.shape.order === 1 ? value : value * value));
      size += weight;
    });
    const sum = weights.reduce((a, b) => a + b);
    cell.nodes.forEach((node, a) => shares.set(node, (shares.get(node) ?? 0) + size * weights[a] / sum));
    whole += size;
  }
  return new Map([...shares].map(([node, share]) => [node, share / whole]));
}

function sharesOfTotal({ model, warn }: Context, on: Selector, nodes: readonly number[]): Map<number, number> {
  const selection = select(model, on);
  const kind = (["elements", "faces", "edges"] as const).find((kind) => selection(kind).length > 0);
  if (!kind || picksNodesOneByOne(model, on)) return new Map(nodes.map((node) => [node, 1 / nodes.length]));
  const shares = sharesOfCells(model.mesh, kind, selection(kind));
  if (shares.size < nodes.length) {
    const idle = plural(nodes.length - shares.size, "other node");
    warn(`The mass is spread over the ${kind} picked, and not over ${idle} that the selector holds.`);
  }
  return shares;
}

/** Whether the user listed the nodes, so that their count does not depend on the mesh. */
export function picksNodesOneByOne(model: Model, on: Selector): boolean {
  if (Array.isArray(on)) return on.every((part) => picksNodesOneByOne(model, part));
  return (typeof on === "object" && "nodes" in on) || select(model, on)("edges").length === 0;
}

const pointMass = command({
  name: "mass.point",
  summary: "Adds a mass to each node picked, or spreads a total over them.",
  details: "To set a mass off the structure, put it on the reference node of a `constraint.coupling`.",
  output: "`{nodes, totalMass}`",
  outdatesResults: true,
  params: {
    on: selector,
    mass: optional(nonNegative("mass"), "The mass on each node."),
    total: optional(
      nonNegative("mass"),
      "In place of `mass`: spread evenly over the elements picked; or else the faces, the edges or the nodes.",
    ),
    inertia: optional(
      inertia,
      "The inertia tensor about the node, in global axes; xy is −∫xy dm. It needs rotations. With `total` it is shared too.",
    ),
  },
  run(context: Context, { on, mass, total, inertia }): { nodes: number; totalMass: number } {
    const { model } = context;
    if ((mass === undefined) === (total === undefined)) {
      throw new InputError(`Give either "mass", which each node gets, or "total", which they share.`);
    }
    const nodes = pick(context, on, "nodes");
    const remedy = "Put the mass on a beam's node, or on the reference node of a constraint.coupling.";
    if (inertia) requireRotations(model, nodes, "an inertia", remedy);
    if (mass === undefined) {
      const shares = sharesOfTotal(context, on, nodes);
      for (const [node, share] of shares) {
        model.pointMasses.push({ node, mass: share * total!, inertia: inertia?.map((entry) => share * entry) });
      }
      return { nodes: shares.size, totalMass: total! };
    }
    for (const node of nodes) model.pointMasses.push({ node, mass, inertia });
    if (nodes.length > 1 && (mass > 0 || inertia) && !picksNodesOneByOne(model, on)) {
      context.warn(
        `Each of ${nodes.length} nodes gets the whole mass, which makes ${formatNumber(mass * nodes.length)} in all, ` +
          `and more on a finer mesh. To spread ${formatNumber(mass)} over them, give "total" in place of "mass".`,
      );
    }
    return { nodes: nodes.length, totalMass: mass * nodes.length };
  },
});

export const MASS_COMMANDS = [pointMass];
