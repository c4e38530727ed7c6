import { InputError } from "../base/errors.ts";
import type { Vec3 } from "../base/vec3.ts";
import { type ElementType, elementType, NAMED_TYPES, SOLID_TYPES, SURFACE_TYPES } from "../elements/types.ts";
import type { BlockGeometry } from "../meshing/block/lattice.ts";
import type { MeshCheck } from "../meshing/check/mod.ts";
import { arcAbout, arcThrough, type CurveByLength, ellipticalArc } from "../meshing/curves.ts";
import { selectElements } from "../model/selection.ts";
import { membersOf } from "../model/separate_parts.ts";
import {
  behaving,
  described,
  integer,
  list,
  mapped,
  name,
  object,
  oneOf,
  optional,
  type Param,
  point,
  positive,
  real,
  titled,
  triple,
  tuple,
  unchanged,
  vector,
  within,
} from "../script/params.ts";
import { type AsOutput, command, type Context } from "./command.ts";
import { pick, selector } from "./selector.ts";

function typeAmong(types: readonly ElementType[]): Param<ElementType> {
  return mapped(oneOf(types.map((type) => type.name)), elementType);
}

const part = optional(
  name,
  "It shares nodes only with those that have the same `part`, so that a tie or a contact can join the others.",
);

const coordinate = real("length");
const nodeRow = behaving(tuple("[id, x, y, z]", integer(), coordinate, coordinate, coordinate), {
  kind: "numberedPoint",
});

const addNodes = command({
  name: "mesh.nodes",
  summary: "Adds nodes under your own ids.",
  details: "Ids run from 1 to 2³¹−1, in any order and with gaps. Nodes at one place stay separate until `mesh.merge`.",
  output: "`{nodes}`: the count added.",
  outdatesResults: true,
  params: { nodes: list(nodeRow) },
  run({ model: { mesh } }: Context, { nodes }): { nodes: number } {
    mesh.addNodes(nodes.flatMap((row) => row.slice(1)), nodes.map(([id]) => id));
    return { nodes: nodes.length };
  },
});

const addElements = command({
  name: "mesh.elements",
  summary: "Adds elements of one type, with their nodes in Abaqus order.",
  output: "`{elements}`: the count added.",
  outdatesResults: true,
  params: {
    type: typeAmong(NAMED_TYPES),
    // A replay renumbers the mesh only once it has all its elements.
    elements: unchanged(list(titled(list(integer(), 2), "[id, node, …]"))),
    name: optional(name, "Names the set of these elements."),
  },
  run({ model: { mesh, sets } }: Context, { type, elements, name }): { elements: number } {
    if (name !== undefined) sets.checkFree(name);
    const { nodeCount } = type.shape;
    const nodes = new Int32Array(nodeCount * elements.length);
    const readRow = ([id, ...ids]: number[], row: number): void => {
      if (ids.length !== nodeCount) {
        throw new InputError(`Element ${id} lists ${ids.length} nodes after its id. A ${type.name} has ${nodeCount}.`);
      }
      ids.forEach((node, k) => nodes[row * nodeCount + k] = mesh.nodeIds.indexOf(node));
    };
    within("elements", () => elements.forEach((ids, row) => within(row, () => readRow(ids, row))));
    const added = mesh.addElements(type, nodes, elements.map(([id]) => id));
    if (name !== undefined) sets.define(name, selectElements(mesh, added));
    return { elements: added.length };
  },
});

const curvedEdge = (lastCorner: number): Param<BlockGeometry["edges"][number]> =>
  mapped(
    object({
      between: tuple("two corner indices", integer(0, lastCorner), integer(0, lastCorner)),
      arc: optional(
        object({ center: optional(point), through: optional(point) }),
        "A circle by its centre or a point.",
      ),
      ellipse: optional(object({ center: point, a: vector("length"), b: vector("length") }), "With semi-axis vectors."),
    }),
    ({ between, arc, ellipse }) => {
      if ([arc?.center, arc?.through, ellipse].filter((given) => given !== undefined).length !== 1) {
        throw new InputError(`Give one curve: an "arc" with its "center" or a point "through" it, or an "ellipse".`);
      }
      const curve = (from: Vec3, to: Vec3): CurveByLength => {
        if (ellipse) return ellipticalArc(from, to, ellipse.center, ellipse.a, ellipse.b);
        return arc!.center ? arcAbout(from, to, arc!.center) : arcThrough(from, to, arc!.through!);
      };
      return { between, curve };
    },
  );

const block = command({
  name: "mesh.block",
  summary: "Meshes a six-sided block, whose edges may be curved.",
  details:
    "Block `b` names its region `b`, its faces `b.i0` … `b.k1`, its edges `b.i0j0`, `b.j1k0`, … and its vertices " +
    "`b.i0j0k0`, …. Blocks that touch share nodes, and must match there. See [recipes](recipes.md#blocks).",
  output: "`{nodes, elements}`: the counts added.",
  outdatesResults: true,
  params: {
    name,
    type: typeAmong(SOLID_TYPES),
    corners: described(list(point, 8, 8), "In hex8 order: i runs from corner 0 to 1, j from 0 to 3, k from 0 to 4."),
    divisions: triple(integer(), "three counts [ni, nj, nk]"),
    grading: optional(triple(positive(), "three ratios"), "Per direction, the last cell's length over the first's."),
    edges: optional(list(curvedEdge(7), 0, 12), "Curved edges; each goes the short way round."),
    part,
  },
  async run(
    { model: { mesh, sets, partMembers } }: Context,
    { name, part, type, corners, divisions, grading, edges = [] },
  ): Promise<{ nodes: number; elements: number }> {
    const { addBlock } = await import("../meshing/block/mod.ts");
    sets.checkFree(name);
    const nodes = mesh.nodeCount;
    const elements = mesh.elementCount;
    const made = addBlock(
      mesh,
      type,
      { corners, divisions, grading: grading ?? [1, 1, 1], edges },
      membersOf(partMembers, part),
    );
    if (part !== undefined) partMembers.push({ part, selection: made.get("")! });
    for (const [suffix, selection] of made) sets.define(name + suffix, selection);
    return { nodes: mesh.nodeCount - nodes, elements: mesh.elementCount - elements };
  },
});

const patch = command({
  name: "mesh.patch",
  summary: "Meshes a four-sided surface, whose edges may be curved.",
  details:
    "Patch `p` names its elements `p`, its sides `p.i0`, `p.i1`, `p.j0` and `p.j1`, and its corners `p.i0j0`, …. " +
    "Its top is the side from which the corners run anticlockwise. It shares the nodes of the patches and beams that it " +
    "meets. See [shells](shells.md).",
  output: "`{nodes, elements}`: the counts added.",
  outdatesResults: true,
  params: {
    name,
    type: typeAmong(SURFACE_TYPES),
    corners: described(list(point, 4, 4), "In order round the patch: i runs from corner 0 to 1, and j from 0 to 3."),
    divisions: titled(list(integer(), 2, 2), "two counts [ni, nj]"),
    grading: optional(
      titled(list(positive(), 2, 2), "two ratios"),
      "Per direction, the last cell's length over the first's.",
    ),
    edges: optional(list(curvedEdge(3), 0, 4), "Curved edges; each goes the short way round."),
    sphere: optional(
      point,
      "The centre of a sphere on which the patch lies. Edges that are not given are then great circles.",
    ),
    part,
  },
  async run(
    { model: { mesh, sets, partMembers } }: Context,
    { name, part, type, grading = [1, 1], edges = [], ...geometry },
  ): Promise<{ nodes: number; elements: number }> {
    const { addPatch } = await import("../meshing/patch.ts");
    sets.checkFree(name);
    const { nodeCount, elementCount } = mesh;
    const made = addPatch(mesh, type, { ...geometry, grading, edges }, membersOf(partMembers, part));
    if (part !== undefined) partMembers.push({ part, selection: made.get("")! });
    for (const [suffix, selection] of made) sets.define(name + suffix, selection);
    return { nodes: mesh.nodeCount - nodeCount, elements: mesh.elementCount - elementCount };
  },
});

const merge = command({
  name: "mesh.merge",
  summary: "Makes one node of the nodes that lie at one place, and so joins parts whose meshes match.",
  details: "The node defined first stays, and the ids of the others then stand for it. Sets, constraints, loads and " +
    "masses follow. A beam's node is never merged with a solid's. See [recipes](recipes.md#merging-nodes).",
  output: "`{merged, nodes, largestGap}`: the count of nodes removed, of those left, and the farthest that one moved.",
  outdatesResults: true,
  params: {
    on: optional(selector, "The nodes that may be merged; by default all."),
    tolerance: optional(positive("length"), "The largest gap to close. By default, the geometric tolerance."),
  },
  async run(
    context: Context,
    { on = "all", tolerance },
  ): Promise<{ merged: number; nodes: number; largestGap: number }> {
    const { applyMerge, planMerge } = await import("../model/merge.ts");
    const { model, model: { mesh } } = context;
    const plan = planMerge(model, pick(context, on, "nodes"), tolerance);
    if (plan.keptOf.size === 0 && plan.hinge) {
      const [a, b] = plan.hinge.map((node) => mesh.describeNode(node));
      context.warn(
        `No nodes were merged. The ${a} stays apart from ${b}, since a solid's node has no rotations and the joint ` +
          `would be a hinge. Join them with constraint.coupling.`,
      );
    } else if (plan.keptOf.size === 0) {
      context.warn(`No nodes were merged, since no two lie at one place. To close a gap, give a larger "tolerance".`);
    }
    applyMerge(model, plan);
    return { merged: plan.keptOf.size, nodes: mesh.nodeCount, largestGap: plan.largestGap };
  },
});

const check = command({
  name: "mesh.check",
  summary: "Measures the mesh, from its nodes and elements alone.",
  details:
    "`inverted` counts the solids that are inside out or flat at an integration point. A sound mesh has none, no " +
    "`misjoinedFaces`, a closed boundary, and an `enclosedVolume` equal to its `volume`. `slivers` are tets with a " +
    "dihedral angle under 10°; those that touch an angle of the part under 20° are counted apart. With surface " +
    "elements it adds `area`, and `volume` includes their material, which `enclosedVolume` does not.",
  output: "`{nodes, elements, volume, boundaryArea, enclosedVolume, inverted, parts, innerFaces, boundaryFaces, " +
    "misjoinedFaces, boundaryClosed, eulerCharacteristic, nonDelaunayFaces, minDihedralDegrees, maxDihedralDegrees, " +
    "meanMinDihedralDegrees, minDihedralAwayFromSharpDegrees, worstElement, slivers, sliversAtSharpAngles}`; " +
    "and `mass` and `centreOfMass` once every element has a section and a density.",
  params: {},
  run: async ({ model }: Context): Promise<AsOutput<MeshCheck>> =>
    (await import("../meshing/check/mod.ts")).checkMesh(model),
});

export const MESH_COMMANDS = [addNodes, addElements, block, patch, merge, check];
