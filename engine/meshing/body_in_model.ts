// Puts a body's mesh into the model, with the names of the body and its faces.
import { lazy, weaklyMemoized } from "../base/memo.ts";
import type { ElementType } from "../elements/types.ts";
import type { Mesh } from "../model/mesh.ts";
import type { CadFace, Model } from "../model/model.ts";
import { holds, selectEdges, selectElements, selectFaces, type Selection, union } from "../model/selection.ts";
import { edgeKey, edgeOf, elementOfFace, FACE_STRIDE, faceOf } from "../model/topology.ts";
import type { BodyMesh } from "./body_mesh.ts";
import { FaceSearch, type Patch } from "./nearest_face.ts";
import type { SheetMesh } from "./sheet/mod.ts";

const QUADRATIC_QUAD = [[0, 4, 7], [4, 1, 5], [5, 2, 6], [6, 3, 7], [4, 5, 6], [4, 6, 7]];

/** The flat triangles that stand for a face, by its count of nodes. */
const PATCHES: Record<number, number[][]> = {
  3: [[0, 1, 2]],
  4: [[0, 1, 2], [0, 2, 3]],
  6: [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]],
  8: QUADRATIC_QUAD,
  9: QUADRATIC_QUAD,
};

/**
 * What the names of a sheet's face or edge select: elements or edges. Such a face lists the first face of each element.
 */
const sheetParts = new WeakMap<CadFace, Selection>();

/**
 * For each model and face name, the indices in `cadFaces` that have that name. A refused command can leave stale ones.
 */
const placesByName = new WeakMap<Model, Map<string, Set<number>>>();

function facesNamed(model: Model, name: string): CadFace[] {
  const places = [...placesByName.get(model)?.get(name) ?? []].sort((a, b) => a - b);
  return places.map((place) => model.cadFaces[place]).filter((face) => face?.names.includes(name));
}

function addCadFace(model: Model, face: CadFace): void {
  const places = placesByName.get(model) ?? new Map<string, Set<number>>();
  placesByName.set(model, places);
  for (const name of face.names) places.set(name, (places.get(name) ?? new Set<number>()).add(model.cadFaces.length));
  model.cadFaces.push(face);
}

/**
 * Refuses a body whose names are taken. A face's name may be shared with another meshed body, since both may have been
 * cut with the same tool.
 */
export function checkNamesFree(model: Model, name: string, faceNames: string[][]): void {
  for (const wanted of new Set([name, ...faceNames.flat()])) {
    if (facesNamed(model, wanted).length === 0) model.sets.checkFree(wanted);
  }
}

export interface AddedTets {
  elements: Int32Array;
  /** The element faces that cover each CAD face. */
  faces: number[][];
}

export function addTets({ mesh }: Model, type: ElementType, { points, tets, boundary }: BodyMesh): AddedTets {
  mesh.checkRoom(points.length / 3, tets.length / type.shape.nodeCount);
  const firstNode = mesh.addNodes(points);
  const elements = mesh.addElements(type, firstNode === 0 ? tets : tets.map((node) => firstNode + node));
  const faces: number[][] = [];
  for (let k = 0; k < boundary.length; k += 3) {
    (faces[boundary[k + 2]] ??= []).push(FACE_STRIDE * elements[boundary[k]] + boundary[k + 1]);
  }
  return { elements, faces };
}

export function addBodyMesh(
  model: Model,
  name: string,
  faceNames: string[][],
  type: ElementType,
  meshed: BodyMesh,
): AddedTets {
  const added = addTets(model, type, meshed);
  model.sets.define(name, selectElements(model.mesh, added.elements));
  nameCadFaces(model, faceNames.map((names, face) => ({ names, faces: added.faces[face] ?? [] })));
  return added;
}

/** Adds surface elements, and returns the names that select them and their edges. */
export function addSheetMesh(model: Model, name: string, type: ElementType, meshed: SheetMesh): string[] {
  const { mesh, sets } = model;
  const { points, cells, faces, spans, boundary } = meshed;
  checkNamesFree(model, name, [...boundary.faces, ...boundary.edges].map(({ names = [] }) => names));
  mesh.checkRoom(points.length, cells.length);
  const first = mesh.addNodes(points.flat());
  const elements = mesh.addElements(type, cells.flat().map((node) => first + node));
  sets.define(name, selectElements(mesh, elements));

  const onFaces = boundary.faces.map((): number[] => []);
  faces.forEach((face, cell) => onFaces[face].push(elements[cell]));
  const onEdges = boundary.edges.map((): number[] => []);
  for (const { edge, ends: [a, b] } of spans) {
    if (boundary.edges[edge].names && edgeOf(mesh, edgeKey(first + a, first + b))) {
      onEdges[edge].push(edgeKey(first + a, first + b));
    }
  }
  const added: CadFace[] = [];
  const addPart = (part: CadFace, selection: Selection): void => {
    added.push(part);
    sheetParts.set(part, selection);
  };
  boundary.faces.forEach(({ names }, face) =>
    addPart(
      { names, faces: onFaces[face].map((element) => FACE_STRIDE * element) },
      selectElements(mesh, onFaces[face]),
    )
  );
  boundary.edges.forEach(({ names }, edge) => {
    if (names && onEdges[edge].length > 0) addPart({ names, faces: [] }, selectEdges(mesh, onEdges[edge]));
  });
  nameCadFaces(model, added);
  return [name, ...new Set(added.flatMap(({ names }) => names))];
}

/** Faces between bonded parts count only if there are no others, and then give only their nodes. */
function selectCadFaces(mesh: Mesh, all: CadFace[]): Selection {
  const faces = all.filter(({ isBonded }) => !isBonded);
  if (faces.length === 0) return selectBonded(mesh, all);
  const ofSolids = selectFaces(mesh, faces.flatMap((face) => sheetParts.has(face) ? [] : face.faces));
  const ofSheets = faces.flatMap((face) => sheetParts.get(face) ?? []);
  return ofSheets.length === 0 ? ofSolids : union(mesh, [ofSolids, ...ofSheets]);
}

function selectBonded(mesh: Mesh, faces: CadFace[]): Selection {
  const whole = selectFaces(mesh, faces.flatMap((face) => face.faces));
  return (kind) => kind === "faces" ? [] : whole(kind);
}

export function nameCadFaces(model: Model, added: CadFace[]): void {
  const { mesh, sets, cadFaces } = model;
  for (const face of added) addCadFace(model, face);
  for (const faceName of new Set(added.flatMap(({ names }) => names))) {
    if (sets.find(faceName)) continue;
    const current = (): Selection => selectCadFaces(mesh, facesNamed(model, faceName));
    sets.define(faceName, (kind) => mesh.derived(current)(kind));
  }
  const whole = lazy(() => new FaceSearch(patchesOf(mesh, cadFaces)));
  const searchAmong = weaklyMemoized((elements: readonly number[]) => {
    const own = cadFaces.filter(({ faces }) => faces.some((face) => holds(elements, elementOfFace(face))));
    return new FaceSearch(patchesOf(mesh, own));
  });
  model.cadFaceNear = (point, among) => {
    const { face, doubt } = (among ? searchAmong(among) : whole()).nearest(point, ({ names }) => names[0]);
    const isOwnDoubt = sheetParts.has(face) || face.isBonded;
    return Object.assign(selectCadFaces(mesh, [face]), doubt && isOwnDoubt ? { doubts: [doubt] } : {});
  };
}

function patchesOf(mesh: Mesh, cadFaces: CadFace[]): Patch<CadFace>[] {
  return cadFaces.flatMap((face) =>
    face.faces.flatMap((side) => {
      const nodes = sheetParts.has(face) ? mesh.nodesOf(elementOfFace(side)) : faceOf(mesh, side).nodes;
      const places = Array.from(nodes, (node) => mesh.position(node));
      return PATCHES[places.length].map(([a, b, c]): Patch<CadFace> => ({
        corners: [places[a], places[b], places[c]],
        face,
        lump: face.lump,
        isCurved: face.isCurved,
      }));
    })
  );
}
