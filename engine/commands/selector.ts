import { InputError } from "../base/errors.ts";
import type { Predicate } from "../base/field.ts";
import { memoized } from "../base/memo.ts";
import { plural } from "../base/text.ts";
import { belongsTo, type ElementKind } from "../elements/families.ts";
import type { Mesh } from "../model/mesh.ts";
import { facesWithin, type Kind, type Selection } from "../model/selection.ts";
import { select, type Selector, type SelectorForms } from "../model/selectors.ts";
import { edgeOf, elementsAt, faceTwins } from "../model/topology.ts";
import { behaving, direction, integer, list, object, optional, type Param, point, tuple } from "../script/params.ts";
import type { Schema } from "../script/schemas.ts";
import type { Context } from "./command.ts";

const TITLE = "a selector";

/** The `on` parameter. */
export const selector: Param<Selector> = {
  schema: { $ref: "#/definitions/selector", title: TITLE },
  needsParser: (raw, scope) => typeof raw !== "string" && formOf(raw).needsParser(raw, scope),
  read: (raw, scope) => typeof raw === "string" ? raw : formOf(raw).read(raw, scope),
};

const condition: Param<Predicate> = behaving({
  schema: { type: "string", maxLength: 2000, title: `a comparison, as in "x > 1 and y == 0"` },
  needsParser: () => true,
  read: (raw, scope) => scope.predicate(raw as string),
}, { kind: "predicate" });

const box = behaving(object({ min: point, max: point }), { kind: "box" });
const nodeIds = behaving(list(integer()), { kind: "nodeIds" });
const elementIds = behaving(list(integer()), { kind: "elementIds" });
const faces = behaving(list(tuple("[element, side]", integer(), integer(1, 6))), { kind: "faces" });
const edges = behaving(list(tuple("[node, node]", integer(), integer())), { kind: "nodeIds" });

const selectors = list(selector);

/** The keys of a selector that is an object. */
export const SELECTOR_FORMS: Param<SelectorForms> = object({
  at: optional(point, "The node at this point; never merely the nearest."),
  box: optional(box, "The nodes in a box, its sides included."),
  plane: optional(object({ point, normal: direction }), "The nodes on a plane."),
  where: optional(condition, "The nodes whose x, y, z meet comparisons joined by and, or, not."),
  nodes: optional(nodeIds, "Nodes by id."),
  elements: optional(elementIds, "Elements by id."),
  faces: optional(faces, "Faces by Abaqus side number."),
  edges: optional(edges, "Edges by the ids of their corners."),
  intersect: optional(selectors, "What every one of these holds."),
  except: optional(selector, "All but this."),
  face: optional(point, "The CAD face nearest this point; in an `intersect` with a part, the nearest of that part's."),
  solid: optional(point, "The CAD solid that holds this point."),
});

function formOf(raw: unknown): Param<Selector> {
  return Array.isArray(raw) ? selectors : SELECTOR_FORMS;
}

export const SELECTOR_SCHEMA: Schema = {
  ...SELECTOR_FORMS.schema,
  ...selectors.schema,
  type: ["string", "array", "object"],
  minProperties: 1,
  maxProperties: 1,
  title: `a name, a list of selectors, or an object with one key (join several with "intersect")`,
};

/** A selection, with the warnings about its selector given. */
export function selectIn({ model, warn }: Context, on: Selector): Selection {
  const selection = select(model, on);
  selection.doubts?.splice(0).forEach(warn);
  return selection;
}

/** What a selector picks of one kind, which must be something. */
export function pick(context: Context, on: Selector, kind: Kind): readonly number[] {
  const selection = selectIn(context, on);
  // Nodes given by id are meant, whether or not they are corners.
  return kind === "nodes" && typeof on === "object" && "nodes" in on
    ? selection(kind)
    : pickFrom(context, selection, kind);
}

export function pickFrom({ model, warn }: Context, selection: Selection, kind: Kind): readonly number[] {
  selection.doubts?.splice(0).forEach(warn);
  const picked = selection(kind);
  if (picked.length === 0) {
    const nodes = selection("nodes").length;
    if (
      kind === "faces" &&
      facesWithin(model.mesh, selection("nodes")).some((face) => model.mesh.derived(faceTwins)[face] >= 0)
    ) {
      throw new InputError(
        "The selection holds only interior faces, with a solid on both sides. Pick faces on the boundary.",
      );
    }
    if (
      kind === "faces" &&
      selection("edges").some((key) => model.mesh.typeOf(edgeOf(model.mesh, key)!.element).family.isWall)
    ) {
      throw new InputError(
        "The selection holds edges of surfaces, but no faces. If they are plane elements, put section.plane before this. On the edge of a shell, use load.line or load.force, or for heat the total of load.heat.",
      );
    }
    throw new InputError(
      nodes === 0
        ? "The selection is empty: it picks no nodes. Check its coordinates and units against the mesh."
        : `The selection holds ${plural(nodes, "node")} but no ${kind === "faces" ? "boundary faces" : kind}, which ` +
          `this command needs. Pick all the nodes of some, or name them.`,
    );
  }
  if (kind === "nodes" && picked.every((node) => isMidSide(model.mesh, node))) {
    warn("Only mid-side nodes are picked. Check that the selector is meant to miss the elements' corners.");
  }
  return picked;
}

/** A named set gives the same list each time, so thousands of commands on one set filter it once. */
const knownOfKind = memoized((_: ElementKind) => new WeakMap<readonly number[], number[]>());

/** Those of the elements that belong to the family that a command is for. */
export function elementsOfKind(mesh: Mesh, elements: readonly number[], kind: ElementKind): readonly number[] {
  const known = knownOfKind(kind);
  if (!known.has(elements)) known.set(elements, elements.filter((element) => belongsTo(mesh.typeOf(element), kind)));
  return known.get(elements)!;
}

/** The picked elements of one kind, of which there must be some. */
export function pickElements(context: Context, on: Selector, kind: ElementKind): readonly number[] {
  const picked = pick(context, on, "elements");
  const elements = elementsOfKind(context.model.mesh, picked, kind);
  if (elements.length > 0) return elements;
  throw new InputError(
    `The selection holds ${plural(picked.length, "element")} but no ${kind}. Pick ${kind} elements.`,
  );
}

function isMidSide(mesh: Mesh, node: number): boolean {
  const [element] = elementsAt(mesh, node);
  if (element === undefined) return false;
  return mesh.nodesOf(element).indexOf(node) >= mesh.typeOf(element).shape.cornerCount;
}
