// The sections of shells, membranes and plane elements.
import { InputError } from "../base/errors.ts";
import type { Field } from "../base/field.ts";
import { memoized } from "../base/memo.ts";
import { formatNumber, plural } from "../base/text.ts";
import { cross, dot, norm, type Vec3 } from "../base/vec3.ts";
import { belongsTo, type ElementKind, type Section } from "../elements/families.ts";
import { firstAxisOf, LEAST_SLANT, type WallSection } from "../elements/shells/layup.ts";
import { axesAt, isCylindrical, type Orientation } from "../materials/orientation.ts";
import { isDirectional } from "../materials/property.ts";
import { type Constraint, describeCondition, type Load } from "../model/conditions.ts";
import { heldValuesOf, isSupport, nodesOfConstraint } from "../model/constraint_kinds.ts";
import { cellOf, faceNormal, pointOn } from "../model/integration.ts";
import { loadTraitsOf, placesOf } from "../model/load_kinds.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import type { Selector } from "../model/selectors.ts";
import { nodesOfSprings } from "../model/springs.ts";
import { Tolerances } from "../model/topology.ts";
import { either, field, list, name, object, oneOf, optional, positive, real, type ValueOf } from "../script/params.ts";
import { orientation } from "./axes.ts";
import { valuesByNode } from "./by_node.ts";
import { command, type Context } from "./command.ts";
import { pick, selector } from "./selector.ts";

const MAX_LAYERS = 500;
/** An offset of more thicknesses than this is more likely a length. */
const LARGE_OFFSET = 2;

const size = positive("length");

const thickness = either(field("length"), valuesByNode(size), "a field (length), or an object {nodes, values}");

const layer = object({
  material: name,
  thickness: size,
  angle: optional(
    real("angle"),
    "From the wall's axis 1 to the material's, anticlockwise as seen from the top: radians, or \"45 deg\".",
  ),
});

const wallAxes = optional(
  orientation,
  "The wall's axis 1 is the part of this axis 1 that lies in it. By default that is of the global x.",
);

/** The surface elements that a section command picks, of which there must be some. */
function pickSurfaces(context: Context, on: Selector): readonly number[] {
  const { mesh } = context.model;
  const picked = pick(context, on, "elements");
  const elements = picked.filter((element) => mesh.typeOf(element).shape.dimension === 2);
  if (elements.length > 0) return elements;
  throw new InputError(
    `The selection holds ${
      plural(picked.length, "element")
    } but no surface. Pick tri or quad elements, as mesh.patch makes.`,
  );
}

/** Gives the thickness at a node. */
function thicknessByNode({ mesh }: Model, given: ValueOf<typeof thickness>): (node: number) => number {
  const listed = typeof given === "function"
    ? undefined
    : new Map(given.nodes.map((id, k) => [mesh.nodeIds.indexOf(id), given.values[k]]));
  if (typeof given === "function" && given.usesTime) {
    throw new InputError(`A thickness cannot use the time t. If t is meant as a parameter, set it with param.set.`);
  }
  return memoized((node: number) => {
    const value = typeof given === "function" ? given(...mesh.position(node), 0) : listed!.get(node);
    if (value === undefined) {
      throw new InputError(`"thickness" leaves out ${mesh.describeNode(node)}. Give one to every node picked.`);
    }
    if (value > 0) return value;
    throw new InputError(
      `The thickness is ${formatNumber(value)} at ${mesh.describeNode(node)}. Make it above 0 everywhere.`,
    );
  });
}

interface WallParams {
  readonly on: Selector;
  readonly material?: string;
  readonly thickness?: ValueOf<typeof thickness>;
  readonly layers?: ValueOf<typeof layer>[];
  readonly offset?: number;
  readonly orientation?: Orientation;
}

function assignWall(context: Context, kind: "shell" | "membrane", params: WallParams): { elements: number } {
  const { model, model: { mesh } } = context;
  const { material, thickness, offset = 0, orientation } = params;
  if (
    params.layers
      ? material !== undefined || thickness !== undefined
      : material === undefined || thickness === undefined
  ) {
    throw new InputError(`Give either "material" with "thickness", or "layers".`);
  }
  const elements = pickSurfaces(context, params.on);
  checkCanChange(model, elements, kind);
  const thicknessOf = thickness && thicknessByNode(model, thickness);
  const varies = thickness !== undefined && (thickness as Field).constant === undefined;
  const given = params.layers ??
    [{ material: material!, thickness: thicknessOf!(mesh.nodesOf(elements[0])[0]), angle: 0 }];
  const layers = given.map(({ material, thickness, angle = 0 }) => ({
    material: model.materials.get(material),
    thickness,
    angle,
  }));
  const layup = { layers, thickness: layers.reduce((sum, { thickness }) => sum + thickness, 0), offset };
  const section = { kind, material: layers[0].material, orientation, layup };
  model.assignSection(
    elements,
    section,
    varies
      ? (element): Section => ({ ...section, thicknesses: Array.from(mesh.nodesOf(element), thicknessOf!) })
      : undefined,
  );
  wallWarnings(mesh, elements, section).forEach(context.warn);
  return { elements: elements.length };
}

function wallWarnings(
  mesh: Mesh,
  elements: readonly number[],
  { layup: { layers, offset }, orientation }: WallSection,
): string[] {
  const inDegrees = layers.find(({ angle }) => Math.abs(angle) > 2 * Math.PI + 1e-9);
  const isDirected = layers.some(({ material }) =>
    material.moduli || isDirectional(material.expansion) || isDirectional(material.conductivity)
  );
  const unsteady = isDirected ? elementOfUnsteadyAxes(mesh, elements, orientation) : undefined;
  return [
    ...inDegrees
      ? [
        `A layer's "angle" of ${
          formatNumber(inDegrees.angle)
        } is in radians, which is more than a full turn. For degrees, write "${formatNumber(inDegrees.angle)} deg".`,
      ]
      : [],
    ...Math.abs(offset) > LARGE_OFFSET
      ? [
        `The "offset" is a share of the thickness, so ${
          formatNumber(offset)
        } puts the nodes that many thicknesses from the middle of the wall. With 0.5 they lie on its top.`,
      ]
      : [],
    ...unsteady === undefined ? [] : [
      `The direction that orients the wall is nearly its normal at ${
        mesh.describeElement(unsteady)
      }, so the material's axes swing round there. Give an "orientation" whose "x" lies along the wall, or a "cylinder".`,
    ],
  ];
}

/** An element whose normal lies within 6° of the first direction, or in which axis 1 turns by 45° from the centre to a node. */
function elementOfUnsteadyAxes(mesh: Mesh, elements: readonly number[], orientation?: Orientation): number | undefined {
  return isCylindrical(orientation) ? undefined : elements.find((element) => {
    const cell = cellOf(mesh, "elements", element);
    const [first] = axesAt(orientation, pointOn(mesh, cell));
    const slant = norm(cross(first, faceNormal(mesh, cell)));
    const axisAt = (natural: Vec3): Vec3 =>
      firstAxisOf(orientation, pointOn(mesh, cell, natural), faceNormal(mesh, cell, natural));
    return slant > LEAST_SLANT && slant < 0.1 ||
      cell.shape.nodes.some((natural) => Math.abs(dot(axisAt(natural), axisAt(cell.shape.centre))) < Math.SQRT1_2);
  });
}

/** Until it has a section a surface counts as a shell. What was put on it as one may mean something else afterwards. */
function checkCanChange(model: Model, elements: readonly number[], kind: ElementKind): void {
  const { mesh, loads, constraints, pointMasses, springs } = model;
  const changed = elements.filter((element) => !belongsTo(mesh.typeOf(element), kind));
  if (changed.length === 0) return;
  const own = new Set(changed.flatMap((element) => [...mesh.nodesOf(element)]));
  const touches = (nodes: readonly number[]): boolean => nodes.some((node) => own.has(node));
  const nodesUnder = (load: Load): readonly number[] => {
    const { actsOn } = loadTraitsOf(load);
    return actsOn === "nodes"
      ? placesOf(load)!
      : (placesOf(load) ?? []).flatMap((key) => cellOf(mesh, actsOn, key).nodes);
  };
  const turns = (constraint: Constraint): boolean =>
    !isSupport(constraint) || heldValuesOf(constraint).some(({ dof, value }) => dof >= 3 && value.constant !== 0);
  const early = loads.find((load) => touches(nodesUnder(load))) ??
    constraints.find((constraint) => turns(constraint) && touches(nodesOfConstraint(constraint)));
  const hasOthers = touches([...pointMasses.map(({ node }) => node), ...nodesOfSprings(springs.values())]);
  if (!early && !hasOthers) return;
  throw new InputError(
    `These elements counted as shells when ${
      early ? describeCondition(early) : "a spring or a mass"
    } was put on them. Put section.${kind} before that.`,
  );
}

const shell = command({
  name: "section.shell",
  summary: "Makes surface elements shells, of one material or of layers.",
  details: "A shell stretches, bends and shears, and its nodes have six degrees of freedom. See [shells](shells.md).",
  output: "`{elements}`: the count picked.",
  outdatesResults: true,
  params: {
    on: selector,
    material: optional(name),
    thickness: optional(thickness, "A formula is read at the nodes."),
    layers: optional(list(layer, 1, MAX_LAYERS), "In place of `material` and `thickness`: from the bottom to the top."),
    offset: optional(
      real(),
      "How far the nodes lie above the middle of the wall, as a share of its thickness: 0.5 is its top.",
    ),
    orientation: wallAxes,
  },
  run: (context: Context, params): { elements: number } => assignWall(context, "shell", params),
});

const membrane = command({
  name: "section.membrane",
  summary: "Makes surface elements membranes, which only stretch.",
  details:
    "Its nodes have no rotations. Where it is flat, only a support, a solid or a preload holds it across itself.",
  output: "`{elements}`: the count picked.",
  outdatesResults: true,
  params: { on: selector, material: name, thickness, orientation: wallAxes },
  run: (context: Context, params): { elements: number } => assignWall(context, "membrane", params),
});

const plane = command({
  name: "section.plane",
  summary: "Makes surface elements in z = 0 a model of plane stress, of plane strain or of a body of revolution.",
  details:
    "Their edges then count as faces, so put it before the loads. In an axisymmetric model x is the radius and y the " +
    "axis, and totals are of the whole ring. See [plane models](planes.md).",
  output: "`{elements}`: the count picked.",
  outdatesResults: true,
  params: {
    on: selector,
    material: name,
    kind: oneOf(["stress", "strain", "axisymmetric"]),
    thickness: optional(size, "By default 1. An axisymmetric model has none."),
    orientation: optional(
      orientation,
      "The material's axes; by default the global ones. In a ring, z is the hoop direction.",
    ),
  },
  run(context: Context, { on, material, kind: theory, thickness, orientation }): { elements: number } {
    const { model } = context;
    if (theory === "axisymmetric" && thickness !== undefined) {
      throw new InputError(`A ring has no "thickness", since it goes all round. Leave that out.`);
    }
    const elements = pickSurfaces(context, on);
    checkInPlane(model.mesh, elements, theory === "axisymmetric");
    checkCanChange(model, elements, "plane");
    model.assignSection(elements, {
      kind: "plane",
      theory,
      thickness: thickness ?? 1,
      material: model.materials.get(material),
      orientation,
    });
    return { elements: elements.length };
  },
});

function checkInPlane(mesh: Mesh, elements: readonly number[], isRing: boolean): void {
  const tolerances = mesh.indexed(Tolerances);
  for (const node of elements.flatMap((element) => [...mesh.nodesOf(element)])) {
    const [x, , z] = mesh.position(node);
    if (Math.abs(z) > tolerances.at(node)) {
      throw new InputError(
        `A plane model lies in z = 0, but has ${mesh.describeNode(node)}. Mesh it in that plane, or use section.shell.`,
      );
    }
    if (isRing && x < -tolerances.at(node)) {
      throw new InputError(
        `In an axisymmetric model x is the radius, but it has ${mesh.describeNode(node)}. Mesh only the half at x ≥ 0.`,
      );
    }
  }
}

export const SURFACE_COMMANDS = [shell, membrane, plane];
