import { InputError } from "../base/errors.ts";
import type { Mesh } from "../model/mesh.ts";
import { holds, selectElements, selectFaces, selectNodes, union } from "../model/selection.ts";
import type { Selector } from "../model/selectors.ts";
import { elementOfFace, FACE_STRIDE, wallElements } from "../model/topology.ts";
import { described, name, nonNegative, optional } from "../script/params.ts";
import { clearanceWarnings } from "../system/constraints/ties/clearances.ts";
import { tieLockingWarnings } from "../system/constraints/ties/locking.ts";
import { nodesOfSide, nodesOfTie, searchTie, wallsOnEdge } from "../system/constraints/ties/seams.ts";
import { nothingTied, untiedWarnings } from "../system/constraints/ties/untied.ts";
import { checkOnBoundary } from "../system/loads/boundary.ts";
import { command, type Context } from "./command.ts";
import { condition, step } from "./condition.ts";
import { pickFrom, selectIn, selector } from "./selector.ts";

interface PickedSide {
  readonly faces: readonly number[];
  readonly edges: readonly number[];
  /** Those that lie on none of its faces and edges, and inside none of its elements. */
  readonly nodes: readonly number[];
  readonly hasSolids: boolean;
}

/** `taken` is the side that was picked first. What it holds is left out. */
function pickSide(context: Context, on: Selector, taken?: PickedSide): PickedSide {
  const { mesh } = context.model;
  const selection = selectIn(context, on);
  const nodes = pickFrom(context, selection, "nodes");
  const picked = selection("faces");
  checkOnBoundary(mesh, picked, context, "A tie");
  const faces = selectFaces(
    mesh,
    picked.map((face) => isOfWall(mesh, face) ? FACE_STRIDE * elementOfFace(face) : face),
  )("faces");
  const bodies = selection("elements").filter((element) => !mesh.typeOf(element).family.hasAxis);
  const ofFaces = selectFaces(mesh, faces)("edges");
  const edges = (mesh.derived(wallElements).length > 0 ? selection("edges") : []).filter((key) => {
    const { length } = wallsOnEdge(mesh, key);
    return holds(ofFaces, key) ? length === 1 && holds(faces, FACE_STRIDE * wallsOnEdge(mesh, key)[0]) : length > 0;
  });
  const covered = union(mesh, [selectNodes(mesh, nodesOfSide(mesh, faces, edges)), selectElements(mesh, bodies)])(
    "nodes",
  );
  const bare = [...faces.map(elementOfFace), ...edges.flatMap((key) => wallsOnEdge(mesh, key))]
    .find((element) => mesh.typeOf(element).shape.dimension === 2 && !mesh.sections[element]);
  if (bare !== undefined) {
    throw new InputError(
      `The ${
        mesh.describeElement(bare)
      } has no section yet, so its thickness is not known. Put its section before the tie.`,
    );
  }
  return {
    faces: faces.filter((face) => !taken || !holds(taken.faces, face)),
    edges: edges.filter((key) => !taken || !holds(taken.edges, key)),
    nodes: nodes.filter((node) => !holds(covered, node)),
    hasSolids: bodies.some((element) => !mesh.typeOf(element).family.isWall),
  };
}

function isOfWall(mesh: Mesh, face: number): boolean {
  return mesh.typeOf(elementOfFace(face)).family.isWall;
}

const tie = command({
  name: "constraint.tie",
  summary: "Bonds two meshes that share no nodes, for motion and for heat.",
  details: "A uniform stress or heat flux crosses it exactly. See [ties](ties.md).",
  output: "`{tied, untied}`: how many of the nodes on the surface of `on` found a partner, and how many did not.",
  params: {
    on: described(selector, "Faces, edges of walls, whole parts or bare nodes."),
    to: described(selector, "Faces, edges of walls or whole parts."),
    gap: optional(nonNegative("length"), "The greatest distance that is tied; by default a tenth of the larger face."),
    name: optional(name, "For messages."),
    step,
  },
  run(context: Context, { on, to, gap, name, step }): { tied: number; untied: number } {
    const { mesh, constraints } = context.model;
    const own = pickSide(context, on);
    const other = pickSide(context, to, own);
    if (other.faces.length + other.edges.length === 0) {
      throw new InputError(
        `"to" holds no boundary face and no edge of a wall, besides any that "on" holds. Pick each side by its own part, ` +
          `and give bare nodes as "on".`,
      );
    }
    const sides = { on: own.faces, to: other.faces, onEdges: own.edges, toEdges: other.edges, onNodes: own.nodes, gap };
    const { seams, found } = searchTie(mesh, sides);
    const nodes = nodesOfTie(mesh, found);
    if (nodes.length === 0) throw new InputError(nothingTied(mesh, sides));
    untiedWarnings(mesh, sides, found, own.hasSolids || other.hasSolids).forEach(context.warn);
    if (gap === undefined && (own.hasSolids || other.hasSolids)) clearanceWarnings(mesh, seams).forEach(context.warn);
    tieLockingWarnings(mesh, seams).forEach(context.warn);
    const common = condition(context, { step }, "constraint", [], "structure", "heat");
    constraints.push({ ...common, kind: "tie", name, ...found, nodes });
    const tied = nodesOfSide(mesh, found.on, found.onEdges, found.onNodes).length;
    return { tied, untied: nodesOfSide(mesh, own.faces, own.edges, own.nodes).length - tied };
  },
});

export const TIE_COMMANDS = [tie];
