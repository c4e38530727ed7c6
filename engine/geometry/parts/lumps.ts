// Gathers the parts of an assembly into the lumps that are meshed at one go.
import { listUnder } from "../../base/list_map.ts";
import { compactBoundary } from "../assemble.ts";
import { type Boundary, type BoundaryFace, evaluateBoundary } from "../boundary.ts";
import { groupsOf } from "../groups.ts";
import { measureBrep, ROUGH_ACCURACY } from "../properties.ts";
import { type Cluster, type FaceSide, sidesOfCells } from "./clusters.ts";
import type { Shaped } from "./types.ts";

/** The room that one part fills in a lump. */
export interface PartRegion {
  part: number;
  sides: FaceSide[];
}

/** One part, or several that share faces. Only a lump of one part has a boundary that lists its solids. */
export interface Lump extends Shaped {
  regions: PartRegion[];
}

export function lumpOfPart({ boundary, size }: Shaped, part: number): Lump {
  return { boundary, size, regions: [{ part, sides: boundary.faces.map((_, face) => ({ face, isTurned: false })) }] };
}

/** Of two parts that overlap, the one that keeps the volume that they share: the smaller, or else the first. */
export function keeperOf(parts: readonly Shaped[], one: number, other: number): number {
  const [first, second] = one < other ? [one, other] : [other, one];
  return parts[second].size.volume < 0.999 * parts[first].size.volume ? second : first;
}

/** The lumps of parts that share faces, in the order of their first parts. A part may be left with no room at all. */
export function bondedLumps(parts: readonly Shaped[], clusters: readonly Cluster[]): Lump[] {
  const clustered = new Set(clusters.flatMap(({ members }) => members));
  const lone = parts.flatMap((part, index) => clustered.has(index) ? [] : lumpOfPart(part, index));
  return [...lone, ...clusters.flatMap((cluster) => lumpsOfCluster(parts, cluster))]
    .sort((a, b) => a.regions[0].part - b.regions[0].part);
}

function lumpsOfCluster(parts: readonly Shaped[], { boundary, sources, members }: Cluster): Lump[] {
  const sidesOf = new Map(members.map((part) => [part, new Map<number, FaceSide>()]));
  sidesOfCells(boundary).forEach((sides, cell) => {
    const own = sidesOf.get(sources[cell].reduce((a, b) => keeperOf(parts, a, b)))!;
    // A face between two cells of one part bounds nothing.
    for (const side of sides) if (!own.delete(side.face)) own.set(side.face, side);
  });
  const regions = members.map((part) => ({ part, sides: [...sidesOf.get(part)!.values()] }))
    .filter(({ sides }) => sides.length > 0);
  const regionsAt = new Map<number, number[]>();
  regions.forEach(({ sides }, region) => sides.forEach(({ face }) => listUnder(regionsAt, face).push(region)));
  const links = [...regionsAt.values()].map(([a, b = a]): [number, number] => [a, b]);
  return groupsOf(regions.length, links).map((group) => lumpOfRegions(boundary, group.map((k) => regions[k])));
}

/** Takes out the regions' faces, each facing out of the first region that has it. */
function lumpOfRegions(whole: Boundary, given: PartRegion[]): Lump {
  const faces: BoundaryFace[] = [];
  const places = new Map<number, number>();
  const regions = given.map(({ part, sides }) => ({
    part,
    sides: sides.map(({ face, isTurned }): FaceSide => {
      if (places.has(face)) return { face: places.get(face)!, isTurned: true };
      places.set(face, faces.length);
      faces.push({ ...whole.faces[face], reversed: whole.faces[face].reversed !== isTurned });
      return { face: faces.length - 1, isTurned: false };
    }),
  }));
  const boundary = compactBoundary({ ...whole, faces, solids: [] });
  const brep = evaluateBoundary(boundary);
  const shared = sharedFaces(regions);
  const { volume, area } = measureBrep({ ...brep, faces: brep.faces.filter((_, f) => !shared.has(f)) }, ROUGH_ACCURACY);
  return { boundary, size: { volume, area }, regions };
}

/** The faces that lie between two regions. */
export function sharedFaces(regions: readonly PartRegion[]): Set<number> {
  return new Set(regions.flatMap(({ sides }) => sides.flatMap(({ face, isTurned }) => isTurned ? [face] : [])));
}
