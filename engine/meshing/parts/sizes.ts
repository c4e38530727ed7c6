// Reads the `sizes` of a body that is meshed part by part.
import { InputError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import type { BoundaryFace } from "../../geometry/boundary.ts";
import type { NamedPart } from "../../geometry/parts/assembly.ts";
import type { Lump } from "../../geometry/parts/lumps.ts";
import { encloses } from "../../geometry/polyhedron.ts";
import { inNoSolid, inTwoSolids } from "../../model/parts.ts";
import type { Selector, SelectorForms } from "../../model/selectors.ts";
import { FaceSearch, type Patch } from "../nearest_face.ts";
import { patchesOfSurvey, surveyBody } from "../plan.ts";
import type { Zone } from "../size_field.ts";
import { facesWithName, readSizeRequests, type SizeRequest } from "../size_requests.ts";
import { makeSheet } from "../surface/shell.ts";

/** The survey that finds a face or a solid by a point follows curves to this angle. */
const SURVEY_ANGLE = Math.PI / 12;

export interface PartSizes {
  /** The size asked for each part, or Infinity. */
  ofParts: number[];
  zones: Zone[];
  /** The size asked for a face of a lump, or Infinity. */
  ofFace(lump: Lump, face: number): number;
}

function operandsOf(on: Selector): Exclude<Selector, Selector[]>[] {
  return Array.isArray(on) ? on.flatMap(operandsOf) : [on];
}

/** Whether some request picks a part, by one of `names` or by a point. */
export function sizesParts(requests: readonly SizeRequest[], names: Set<string>): boolean {
  const picksPart = (on: Selector): boolean =>
    operandsOf(on).some((one) =>
      typeof one === "string" ? names.has(one) : one.solid || picksPart(one.intersect ?? [])
    );
  return requests.some(({ on }) => picksPart(on));
}

/** A face of a lump, as it bounds one part. */
interface PartFace {
  face: BoundaryFace;
  part: number;
}

export async function readPartSizes(
  requests: readonly SizeRequest[],
  body: string,
  parts: readonly NamedPart[],
  lumps: readonly Lump[],
  warn?: (message: string) => void,
): Promise<PartSizes> {
  const ofParts = parts.map(() => Infinity);
  const ofFaces = new Map<BoundaryFace, number>();
  const patches = lazy(() => surveyLumps(lumps));
  const partsPicked = async (on: Selector): Promise<number[]> => {
    if (typeof on === "string") return [...parts.keys()].filter((part) => parts[part].names.includes(on));
    return !Array.isArray(on) && on.solid ? [partAt(await patches(), parts, on.solid)] : [];
  };
  const sizeFace = (face: BoundaryFace, size: number): void =>
    void ofFaces.set(face, Math.min(size, ofFaces.get(face) ?? Infinity));
  const faceNear = async (point: Vec3, among?: number[]): Promise<BoundaryFace> => {
    const own = (await patches()).filter(({ face, isTurned }) => among ? among.includes(face.part) : !isTurned);
    const search = new FaceSearch(own.map((patch) => ({ ...patch, face: patch.face.face })));
    const { face, doubt } = search.nearest(point, ({ names }) => names[0]);
    if (doubt) warn?.(doubt);
    return face;
  };
  const others: SizeRequest[] = [];
  for (const { on: whole, size } of requests) {
    for (const on of operandsOf(whole)) {
      const picked = await partsPicked(on);
      const { face, intersect }: SelectorForms = typeof on === "string" ? {} : on;
      if (picked.length > 0) picked.forEach((part) => ofParts[part] = Math.min(ofParts[part], size));
      else if (face) sizeFace(await faceNear(face), size);
      else if (intersect) {
        const [point, rest] = splitFace(intersect);
        const among = await partsPicked(rest);
        if (among.length === 0) throw notPartAndFace();
        sizeFace(await faceNear(point, among), size);
      } else others.push({ on, size });
    }
  }
  const faces = lumps.flatMap(({ boundary }) => boundary.faces);
  const partNames = new Set(parts.flatMap(({ names }) => names));
  for (const { on } of others) {
    if (typeof on === "string" && on !== body && on !== "all") facesWithName(faces, body, on, partNames);
  }
  const { faceSizes, zones, everywhere } = readSizeRequests(others, { faces }, body, () => -1);
  faceSizes.forEach((size, index) => sizeFace(faces[index], size));
  return {
    ofParts: ofParts.map((size) => Math.min(size, everywhere)),
    zones,
    ofFace: ({ boundary }, face) => ofFaces.get(boundary.faces[face])!,
  };
}

function notPartAndFace(): InputError {
  return new InputError(
    '"sizes" can use "intersect" only for one part and one {"face": point}, as there is no mesh yet.',
  );
}

/** The point of the `face` among two selectors, and the other selector. */
function splitFace(pair: Selector[]): [Vec3, Selector] {
  const points = pair.map((on) => typeof on === "object" && !Array.isArray(on) ? on.face : undefined);
  const index = points.findIndex(Boolean);
  if (pair.length !== 2 || index < 0) throw notPartAndFace();
  return [points[index]!, pair[1 - index]];
}

type PartPatch = Patch<PartFace> & { isTurned: boolean };

/** Coarse triangles of every part, which face out of it. */
async function surveyLumps(lumps: readonly Lump[]): Promise<PartPatch[]> {
  const patches: PartPatch[] = [];
  for (const [index, { boundary, size: { area }, regions }] of lumps.entries()) {
    const survey = await surveyBody(makeSheet(boundary), area, SURVEY_ANGLE, Math.sqrt(area) / 400);
    const onFaces = Map.groupBy(patchesOfSurvey(survey), ({ face }) => face);
    for (const { part, sides } of regions) {
      for (const { face, isTurned } of sides) {
        const own = { face: boundary.faces[face], part };
        const isCurved = own.face.surface.kind !== "plane";
        for (const { corners: [a, b, c] } of onFaces.get(face) ?? []) {
          patches.push({ corners: isTurned ? [a, c, b] : [a, b, c], face: own, isTurned, lump: index, isCurved });
        }
      }
    }
  }
  return patches;
}

function partAt(patches: PartPatch[], parts: readonly NamedPart[], point: Vec3): number {
  const [part, other] = [...Map.groupBy(patches, ({ face }) => face.part)]
    .filter(([, own]) => encloses(own.map(({ corners }) => corners), point)).map(([part]) => part);
  if (part === undefined) throw inNoSolid(point);
  if (other !== undefined) throw inTwoSolids(point, parts[part].names[0], parts[other].names[0]);
  return part;
}
