// How a deck names the faces of elements. A face is `FACE_STRIDE · cell + side`, and so is the edge of a wall.
import { InputError } from "../../base/errors.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE } from "../../model/topology.ts";
import { FIRST_WALL_EDGE, isWallEdge, nodesOfFace } from "../groups.ts";
import type { MeshFile } from "../mesh_file.ts";
import { isPlane, isRigid } from "./cell_types.ts";
import type { Deck } from "./deck.ts";
import { Missing } from "./report.ts";
import { ToolFaces } from "./tools/faces.ts";

const TOP = 0;

/**
 * The sides of a wall. CalculiX numbers them as those of the brick or wedge that it makes of it: the bottom, the top
 * and then the edges. Abaqus numbers the edges alone, as E1 to E4.
 */
const WALL_SIDES: Record<string, number | undefined> = {
  POS: TOP,
  NEG: BOTTOM_FACE,
  1: BOTTOM_FACE,
  2: TOP,
  ...Object.fromEntries(
    [0, 1, 2, 3].flatMap((edge) => [[`${edge + 3}`, FIRST_WALL_EDGE + edge], [`E${edge + 1}`, FIRST_WALL_EDGE + edge]]),
  ),
};

/**
 * One side of each cell: "1" to "6", or of a wall also "POS", "NEG" or "E1" to "E4". With no side: the free faces of a
 * solid or a plane element, or the face that a boundary element marks.
 */
export function facesOf(deck: Deck, cells: readonly number[], side: string): number[] {
  const { mesh } = deck;
  return cells.flatMap((cell) => {
    const { type } = mesh.kinds[cell];
    const id = mesh.cellIds.idOf(cell);
    if (isRigid(mesh.kinds[cell])) return [deck.state(ToolFaces).faceOf(cell, side)];
    if (!type) return [markedFace(mesh, cell, side)];
    if (type.family.hasAxis) {
      throw new InputError(`Element ${id} is a beam, which has no faces here. Load it per length with PX, PY or PZ.`);
    }
    if (type.family.isWall) return [FACE_STRIDE * cell + wallSide(id, type.shape.edges.length, side)];
    if (side === "") return mesh.freeFacesOf(cell);
    if (Number(side) <= type.shape.faces.length) return [FACE_STRIDE * cell + Number(side) - 1];
    throw new InputError(`Element ${id} has ${type.shape.faces.length} sides, and no side ${side}. Correct the label.`);
  });
}

function wallSide(id: number, edgeCount: number, side: string): number {
  const found = WALL_SIDES[side];
  if (found === undefined) {
    throw new InputError(`Element ${id} is a shell or a membrane, which has two faces. Give SPOS or SNEG.`);
  }
  if (found < FIRST_WALL_EDGE + edgeCount) return found;
  throw new InputError(`Element ${id} has ${edgeCount} edges, and no fourth. Correct the label.`);
}

function markedFace(mesh: MeshFile, cell: number, side: string): number {
  const { dimension } = mesh.kinds[cell];
  const id = mesh.cellIds.idOf(cell);
  const [face] = dimension > 0 && side === "" ? mesh.facesOn(mesh.cornersOf(cell)) : [];
  if (face !== undefined) return face;
  if (dimension === 2 && side === "") {
    throw new Missing(`Element ${id} is not a face of any solid. Mesh the volume, or give the element a section.`);
  }
  const remedy = dimension === 2 ? "Leave the number of the side out, or give it a section." : "Pick solids.";
  throw new InputError(`Element ${id} is not a solid, so it has no such face. ${remedy}`);
}

/** The faces that a set holds as edges. Until its section is read, a recipe knows a plane element's in no other way. */
export function isEdge(mesh: MeshFile, face: number): boolean {
  return isWallEdge(mesh, face) || isPlane(mesh.kinds[elementOfFace(face)]);
}

/** Whether two plane elements share the face. As an edge it stands for neither's, so a set cannot name it. */
export function isInnerEdge(mesh: MeshFile, face: number): boolean {
  return isPlane(mesh.kinds[elementOfFace(face)]) && mesh.facesOn(nodesOfFace(mesh, face).slice(0, 2)).length > 1;
}
