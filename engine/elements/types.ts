import { memoized } from "../base/memo.ts";
import { type ElementKind, familyOf, type Section } from "./families.ts";
import type { ElementFamily, TypeDefinition } from "./family.ts";
import type { Formulation } from "./formulation.ts";
import type { Physics } from "./physics.ts";
import { type Rule, WEDGE_NINE_POINTS } from "./quadrature.ts";
import { hex20, hex8, line2, PLANE_SHAPES, type Shape, tet10, tet4, WALL_SHAPES, wedge15, wedge6 } from "./shapes.ts";

export interface ElementType extends TypeDefinition {
  readonly name: string;
  /** Its place in `ELEMENT_TYPES`, which is what a mesh stores. */
  readonly code: number;
  readonly kind: ElementKind;
  readonly family: ElementFamily<Section>;
}

type TypeRow = [name: string, kind: ElementKind, shape: Shape, formulation: string, rule: Rule];

/** The families of surfaces share the names of their types. A section moves an element from one family to another. */
function surfaceRows(kind: ElementKind, shapes: readonly Shape[]): TypeRow[] {
  return shapes.map((shape) => [shape.name, kind, shape, kind, shape.rule(2 * shape.order)]);
}

/** Add rows at the end, because results are summed in this order. */
const TABLE: TypeRow[] = [
  ["tet4", "solid", tet4, "displacement", tet4.rule(1)],
  ["tet10", "solid", tet10, "displacement", tet10.rule(2)],
  ["wedge6", "solid", wedge6, "displacement", wedge6.rule(2)],
  ["wedge15", "solid", wedge15, "displacement", WEDGE_NINE_POINTS],
  ["hex8", "solid", hex8, "displacement", hex8.rule(2)],
  ["hex8b", "solid", hex8, "meanDilatation", hex8.rule(2)],
  ["hex8i", "solid", hex8, "incompatibleModes", hex8.rule(2)],
  ["hex8r", "solid", hex8, "meanGradient", hex8.rule(2)],
  ["hex20", "solid", hex20, "displacement", hex20.rule(4)],
  ["hex20r", "solid", hex20, "stabilisedReduced", hex20.rule(2)],
  ["beam2", "beam", line2, "timoshenko", line2.rule(2)],
  ...surfaceRows("shell", WALL_SHAPES),
  ...surfaceRows("membrane", WALL_SHAPES),
  ...surfaceRows("plane", PLANE_SHAPES),
];

export const ELEMENT_TYPES: readonly ElementType[] = TABLE.map(([name, kind, shape, formulation, rule], code) => {
  const family = familyOf({ kind });
  return { name, code, kind, family, shape, formulation, rule, massRule: shape.rule(2 * shape.order) };
});

export const SOLID_TYPES: readonly ElementType[] = ELEMENT_TYPES.filter((type) => type.kind === "solid");

/** One type of each name. A surface is a shell until a section says otherwise. */
export const NAMED_TYPES: readonly ElementType[] = ELEMENT_TYPES.filter((type) => elementType(type.name) === type);

export const SURFACE_TYPES: readonly ElementType[] = NAMED_TYPES.filter(({ shape }) => shape.dimension === 2);

/** The most nodes, and the most integration points, of any element. Work arrays are sized by them. */
export const MAX_ELEMENT_NODES = Math.max(...ELEMENT_TYPES.map(({ shape }) => shape.nodeCount));
export const MAX_ELEMENT_POINTS = Math.max(...ELEMENT_TYPES.map(({ rule }) => rule.length));

/** The type of a name that is known to be one. `kind` picks the family of a surface. */
export function elementType(name: string, kind?: ElementKind): ElementType {
  return ELEMENT_TYPES.find((type) => type.name === name && type.kind === (kind ?? type.kind))!;
}

const formulationsIn = memoized((physics: Physics) =>
  memoized((type: ElementType) => type.family.formulations[physics]?.(type))
);

/** This thread's one formulation of a type, or undefined if the type takes no part in the physics. */
export function formulationOf(type: ElementType, physics: Physics): Formulation<Section> | undefined {
  return formulationsIn(physics)(type);
}

/** A type's name, with its family where several have that name, as in "quad4 shell". */
export function fullNameOf({ name, kind, shape }: ElementType): string {
  return shape.dimension === 2 ? `${name} ${kind}` : name;
}
