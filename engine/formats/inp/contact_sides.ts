// A deck's surfaces as the sides of a tie or of a contact.
import { InputError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Selector } from "../../model/selectors.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE } from "../../model/topology.ts";
import { faceSelector, isWallEdge, nodeSelector, nodesOfFace } from "../groups.ts";
import type { MeshFile } from "../mesh_file.ts";
import { type Deck, type DeckSurface, type IdScope, qualified } from "./deck.ts";
import { Missing } from "./report.ts";

/** The selector of some faces, and which side of the walls among them is meant. */
export interface ContactSide {
  readonly on: Selector;
  readonly side?: "top" | "bottom" | "both";
}

export function surfaceNamed(deck: Deck, scope: IdScope, name: string): DeckSurface {
  if (name === "") throw new InputError("A field is empty. Give the slave surface, and then the master surface.");
  const surface = deck.surfaces.get(qualified(scope, name));
  if (surface.items.length === 0) throw new Missing(`The surface ${quote(name)} is empty. Fill it.`);
  deck.spend(surface.items.length);
  return surface;
}

export function masterNamed(deck: Deck, scope: IdScope, name: string): DeckSurface {
  const surface = surfaceNamed(deck, scope, name);
  if (surface.holds === "faces") return surface;
  throw new InputError(`The master surface ${quote(name)} holds nodes. Give one of faces, or swap the two.`);
}

/** A name serves only where no set shares it, since a set of elements would stand for all their faces. */
export function surfaceSelector({ mesh, sets }: Deck, { name, holds, items }: DeckSurface): Selector {
  const members = [...new Set(items)];
  if (holds === "nodes") return nodeSelector(mesh, members);
  const isOwn = name !== undefined && !sets.node.find(name) && !sets.element.find(name);
  return isOwn ? name : faceSelector(mesh, members);
}

/** A surface that has the tops of some walls and the bottoms of others has both sides of them all. */
export function contactSide(deck: Deck, surface: DeckSurface): ContactSide {
  const { mesh } = deck;
  if (surface.items.some((face) => isWallEdge(mesh, face))) {
    throw new InputError(
      `Contact on the edges of shells, as in ${quote(surface.name!)}, is not supported. Give SPOS or SNEG.`,
    );
  }
  const sides = new Set(surface.items.filter((face) => isOfWall(mesh, face)).map((face) => face % FACE_STRIDE));
  const side = sides.size === 2 ? "both" : sides.has(BOTTOM_FACE) ? "bottom" : "top";
  return { on: surfaceSelector(deck, surface), side: sides.size > 0 ? side : undefined };
}

export function isOfWall(mesh: MeshFile, face: number): boolean {
  return mesh.kinds[elementOfFace(face)].type!.family.isWall;
}

/** The outer faces whose corners are all in a surface, and those of its nodes that lie on none of them. */
export function facesAndNodes({ mesh }: Deck, surface: DeckSurface): { faces: DeckSurface; nodes: number[] } {
  if (surface.holds === "faces") return { faces: surface, nodes: [] };
  const nodes = new Set(surface.items);
  const cells = new Set([...nodes].flatMap((node) => [...mesh.cellsAt(node)]));
  const faces = [...cells].flatMap((cell) => {
    const { type } = mesh.kinds[cell];
    if (!type || type.family.hasAxis) return [];
    const outer = type.family.isWall ? [FACE_STRIDE * cell, FACE_STRIDE * cell + BOTTOM_FACE] : mesh.freeFacesOf(cell);
    return outer.filter((face) => {
      const { cornerCount } = type.shape.faces[face % FACE_STRIDE].shape;
      return nodesOfFace(mesh, face).slice(0, cornerCount).every((node) => nodes.has(node));
    });
  });
  for (const face of faces) for (const node of nodesOfFace(mesh, face)) nodes.delete(node);
  return { faces: { holds: "faces", items: faces }, nodes: [...nodes] };
}

export function nodesOfSurface({ mesh }: Deck, { holds, items }: DeckSurface): number[] {
  return [...new Set(holds === "nodes" ? items : items.flatMap((face) => nodesOfFace(mesh, face)))];
}
