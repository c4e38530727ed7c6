// The names, the order of nodes and the faces of surface elements in a deck.
import { sectionAs } from "../../elements/families.ts";
import { senseOf } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE } from "../../model/topology.ts";
import { inexpressible, isTruss } from "./deck.ts";

/** By the count of nodes. Of CalculiX's two shells of eight nodes, only S8R is free of locking and takes layers. */
const SURFACE_NAMES: Readonly<Record<string, Readonly<Record<number, string | undefined>>>> = {
  shell: { 3: "S3", 4: "S4", 6: "S6", 8: "S8R" },
  membrane: { 3: "M3D3", 4: "M3D4", 6: "M3D6", 8: "M3D8" },
  stress: { 3: "CPS3", 4: "CPS4", 6: "CPS6", 8: "CPS8" },
  strain: { 3: "CPE3", 4: "CPE4", 6: "CPE6", 8: "CPE8R" },
  axisymmetric: { 3: "CAX3", 4: "CAX4", 6: "CAX6", 8: "CAX8R" },
};

export const NAMES_BY_SECTION: readonly string[] = [
  ...Object.values(SURFACE_NAMES).flatMap((names) => Object.values(names) as string[]),
  "T3D2",
];

/** The name of a surface or a truss, which its section decides. It is undefined for any other element. */
export function nameBySection({ mesh, sections }: Model, element: number): string | undefined {
  const { kind, shape } = mesh.typeOf(element);
  if (isTruss(sections[element])) return "T3D2";
  if (shape.dimension !== 2) return undefined;
  const name = SURFACE_NAMES[sectionAs("plane", sections[element])?.theory ?? kind][shape.nodeCount];
  if (name) return name;
  throw inexpressible(`${shape.name} elements`, "Mesh the surface with quad8, or solve it here");
}

/** A deck's plane elements must run anticlockwise, and ours may run either way. */
function isMirrored(mesh: Mesh, element: number): boolean {
  return mesh.typeOf(element).family.isPlane && senseOf(mesh, element) < 0;
}

/** An element's nodes, in the order of a deck. */
export function nodesInDeck(mesh: Mesh, element: number): ArrayLike<number> & Iterable<number> {
  const nodes = mesh.nodesOf(element);
  if (!isMirrored(mesh, element)) return nodes;
  const { cornerCount } = mesh.typeOf(element).shape;
  return [nodes[0], ...nodes.slice(1, cornerCount).reverse(), ...nodes.slice(cornerCount).reverse()];
}

/** What follows the letter in the label of a face, as the 3 of "S3". */
export function sideInDeck(mesh: Mesh, face: number): number | string {
  const element = elementOfFace(face);
  const side = face % FACE_STRIDE;
  const { family, shape } = mesh.typeOf(element);
  if (family.isWall) return side === BOTTOM_FACE ? "NEG" : "POS";
  return isMirrored(mesh, element) ? shape.cornerCount - side : side + 1;
}
