// Puts a body's tets into the model, and records which of them form which part.
import { listUnder } from "../../base/list_map.ts";
import { lazy } from "../../base/memo.ts";
import { quote } from "../../base/text.ts";
import { type ElementType, elementType } from "../../elements/types.ts";
import type { Body } from "../../geometry/body.ts";
import { assemblyOf, originsOf, wholeNames } from "../../geometry/parts/assembly.ts";
import { sharedFaces } from "../../geometry/parts/lumps.ts";
import type { BodyPart } from "../../geometry/parts/types.ts";
import type { CadFace, Model } from "../../model/model.ts";
import { joinedTo, needsJoin } from "../../model/parts.ts";
import { selectElements, type Selection, union } from "../../model/selection.ts";
import { elementOfFace } from "../../model/topology.ts";
import { addBodyMesh, type AddedTets, addTets, checkNamesFree, nameCadFaces } from "../body_in_model.ts";
import { type BodyMeshOptions, figuresOf, meshBody, type MeshFigures } from "../body_mesh.ts";
import { type Join, meshParts, type PartsMesh } from "./mod.ts";
import { sizesParts } from "./sizes.ts";

/** Meshes a body, and adds its tets to the model with the names of the body, its faces and its parts. */
export async function addBodyTets(
  model: Model,
  body: Body,
  options: BodyMeshOptions,
  join?: Join,
): Promise<MeshFigures> {
  const { name, sizes = [] } = options;
  const type = elementType(options.type);
  const { parts } = assemblyOf(body);
  const partNames = new Set(parts.flatMap((part) => wholeNames(name, part)).filter((own) => own !== name));
  checkNamesFree(model, name, body.faceNames);
  if (!join && !sizesParts(sizes, partNames)) {
    const meshed = await meshBody(body, options);
    findParts(model, name, body, addBodyMesh(model, name, body.faceNames, type, meshed));
    return figuresOf(meshed);
  }
  if (!join && parts.some(({ isAlone }) => !isAlone)) throw needsJoin('A part that "sizes" picks, or one beside it,');
  if (join && parts.length === 1) {
    options.warn?.(
      `"join" has no effect, since ${quote(name)} is one solid. A union fuses the bodies that touch; to keep them ` +
        "apart, mesh them one by one.",
    );
  }
  for (const own of partNames) model.sets.checkFree(own);
  const meshed = await meshParts(body, join ?? "separate", options);
  addPartsMesh(model, name, type, meshed);
  return meshed.whole;
}

/** Adds the mesh of a body's parts. Their names become sets. */
function addPartsMesh(model: Model, name: string, type: ElementType, { parts, lumps }: PartsMesh): void {
  const { mesh, sets } = model;
  const elementsOf = parts.map((): ArrayLike<number> => []);
  const first = mesh.elementCount;
  const cadFaces = lumps.flatMap(({ lump: { boundary, regions }, mesh: meshed }) => {
    const { elements, faces } = addTets(model, type, meshed);
    const { tetCounts = [elements.length] } = meshed;
    let start = 0;
    regions.forEach(({ part }, region) => elementsOf[part] = elements.subarray(start, start += tetCounts[region]));
    const shared = sharedFaces(regions);
    return boundary.faces.map(({ names, surface }, face): CadFace => ({
      names,
      faces: faces[face] ?? [],
      isBonded: shared.has(face),
      isCurved: surface.kind !== "plane",
      lump: elements[0],
    }));
  });
  sets.define(name, selectElements(mesh, Array.from({ length: mesh.elementCount - first }, (_, k) => first + k)));
  nameCadFaces(model, cadFaces);
  const members = new Map<string, Selection[]>();
  parts.forEach(({ names }, part) => {
    const selection = selectElements(mesh, elementsOf[part]);
    if (elementsOf[part].length > 0) model.parts.push({ name: names[0], body: name, selection });
    for (const shared of names) if (shared !== name) listUnder(members, shared).push(selection);
  });
  for (const [shared, own] of members) sets.define(shared, own.length === 1 ? own[0] : union(mesh, own));
}

/**
 * Finds the parts of a body that was meshed whole, as `elements` with the `faces` of each CAD face. Their names are
 * spare ones, which leave the model's sets as they are.
 */
function findParts(model: Model, name: string, body: Body, { elements, faces }: AddedTets): void {
  const { mesh, sets } = model;
  const origins = originsOf(body);
  const selections = new Map<BodyPart, Selection>();
  const solidsOf = Map.groupBy(
    origins,
    (solid) => solid.parts.length === 1 && solid.parts[0].isAlone ? solid.parts[0] : solid,
  );
  for (const [key, solids] of solidsOf) {
    const seeds = solids.map(({ faces: [face] }) => elementOfFace(faces[face][0]));
    const selection = selectElements(mesh, solidsOf.size === 1 ? elements : [...joinedTo(mesh, seeds)]);
    const names = solids[0].parts.map((part) => wholeNames(name, part)[0]);
    if ("isAlone" in key) selections.set(key, selection);
    const fused = "isAlone" in key ? undefined : names;
    model.parts.push({
      name: solidsOf.size === 1 && fused ? name : names.join(" + ") || name,
      body: name,
      selection,
      fused,
    });
  }
  const members = new Map<string, BodyPart[]>();
  for (const part of assemblyOf(body).parts) {
    if (part.isAlone && !selections.has(part)) continue;
    for (const shared of wholeNames(name, part)) listUnder(members, shared).push(part);
  }
  for (const [shared, parts] of members) {
    if (sets.spare.find(shared)) continue;
    const whole = lazy(() => union(mesh, parts.map((part) => selections.get(part)!)));
    sets.spare.define(shared, () => {
      if (parts.some((part) => !selections.has(part))) throw needsJoin(`The part ${quote(shared)}`);
      return whole();
    });
  }
}
