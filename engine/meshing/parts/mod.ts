// Meshes a body part by part: bonded where the parts touch, or each by itself.
import { InputError } from "../../base/errors.ts";
import { plural, quote } from "../../base/text.ts";
import type { Body } from "../../geometry/body.ts";
import { assemblyOf, type NamedPart, namedParts } from "../../geometry/parts/assembly.ts";
import { layoutOf, type PartPair } from "../../geometry/parts/clusters.ts";
import { bondedLumps, keeperOf, type Lump, lumpOfPart } from "../../geometry/parts/lumps.ts";
import { type BodySize, totalSize } from "../../geometry/properties.ts";
import { listParts } from "../../model/parts.ts";
import {
  type BodyMesh,
  type BodyMeshOptions,
  figuresOf,
  type LumpOptions,
  meshBoundary,
  type MeshFigures,
} from "../body_mesh.ts";
import { ELEMENT_LIMIT } from "../limit.ts";
import { checkZonesReached } from "../size_requests.ts";
import { tooManyElements } from "../tet/refinement.ts";
import { type PartSizes, readPartSizes } from "./sizes.ts";

export type Join = "bonded" | "separate";

/** An assembly may have the same small feature in hundreds of parts, so only this many lumps are heard. */
const MOST_WARNINGS = 3;

export interface LumpMesh {
  lump: Lump;
  mesh: BodyMesh;
}

export interface PartsMesh {
  parts: NamedPart[];
  lumps: LumpMesh[];
  /** The figures of all the lumps together. Those that name nodes name them by their positions. */
  whole: MeshFigures;
}

export async function meshParts(body: Body, join: Join, options: BodyMeshOptions): Promise<PartsMesh> {
  const { name, warn, onProgress } = options;
  const parts = await namedParts(name, body);
  onProgress?.("Finding where the parts touch");
  const lumps = join === "bonded" ? await bond(body, parts, warn) : parts.map(lumpOfPart);
  const sizes = await readPartSizes(options.sizes ?? [], name, parts, lumps, warn);
  const whole = totalSize(lumps);
  const meshed: LumpMesh[] = [];
  let warnings = 0;
  let tets = 0;
  for (const [index, lump] of lumps.entries()) {
    const mesh = await meshBoundary(lump.boundary, lump.size, {
      ...options,
      lump: { whole, regions: lump.regions, ...sizesOfLump(lump, sizes) },
      warn: (message) => ++warnings <= MOST_WARNINGS && warn?.(message),
      onProgress: (activity, fraction = 0) => onProgress?.(activity, (index + fraction) / lumps.length),
    });
    meshed.push({ lump, mesh });
    tets += mesh.tets.length / (options.type === "tet4" ? 4 : 10);
    if (tets > ELEMENT_LIMIT) throw tooManyElements(ELEMENT_LIMIT, `${plural(index + 1, "part")} take ${tets}`);
  }
  if (warnings > MOST_WARNINGS) {
    warn?.(`The other parts have ${plural(warnings - MOST_WARNINGS, "more such warning")}.`);
  }
  const figures = sumFigures(meshed, whole);
  if (options.refine) checkZonesReached(sizes.zones, meshed.map(({ mesh }) => mesh.points), figures.size!);
  return { parts, lumps: meshed, whole: figures };
}

async function bond(body: Body, parts: NamedPart[], warn?: (message: string) => void): Promise<Lump[]> {
  const { clusters, overlaps, touches } = await layoutOf(assemblyOf(body), parts).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message} Use "join": "separate" and constraint.tie.`);
  });
  const lumps = bondedLumps(parts, clusters);
  const lumpOf = new Map(lumps.flatMap((lump) => lump.regions.map(({ part }) => [part, lump])));
  const nameOf = (part: number): string => quote(parts[part].names[0]);
  const buried = parts.filter((_, part) => !lumpOf.has(part)).map(({ names }) => names[0]);
  if (overlaps.length > 0) {
    const kept = ([a, b]: PartPair): string =>
      keeperOf(parts, a, b) === a ? `${nameOf(a)} from ${nameOf(b)}` : `${nameOf(b)} from ${nameOf(a)}`;
    warn?.(
      `Some parts overlap, and the smaller takes the volume that they share: ${listPairs(overlaps, kept)}. ` +
        (buried.length > 0 ? `Nothing is left of ${listParts(buried)}. ` : "") +
        'For an interference fit, use "join": "separate" and contact.',
    );
  }
  const grazing = touches.filter(([a, b]) => lumpOf.has(a) && lumpOf.has(b) && lumpOf.get(a) !== lumpOf.get(b));
  if (grazing.length > 0) {
    warn?.(
      "Some parts touch only along a line or at a point, and are not bonded: " +
        `${listPairs(grazing, ([a, b]) => `${nameOf(a)} and ${nameOf(b)}`)}. Join them by contact, or give them a ` +
        "face in common.",
    );
  }
  return lumps;
}

function listPairs(pairs: PartPair[], describe: (pair: PartPair) => string, most = 5): string {
  return pairs.slice(0, most).map(describe).join("; ") +
    (pairs.length > most ? `; and ${pairs.length - most} more` : "");
}

function sizesOfLump(lump: Lump, { ofParts, ofFace, zones }: PartSizes): Omit<LumpOptions, "whole" | "regions"> {
  const regionSizes = lump.regions.map(({ part }) => ofParts[part]);
  const everywhere = regionSizes.reduce((a, b) => Math.max(a, b));
  const chosen = lump.boundary.faces.map((_, face) => ofFace(lump, face));
  const faceSizes = chosen.slice();
  lump.regions.forEach(({ sides }, region) => {
    if (regionSizes[region] === everywhere) return;
    for (const { face } of sides) faceSizes[face] = Math.min(faceSizes[face], regionSizes[region]);
  });
  return { regionSizes, faceSizes, zones, everywhere, isSizedByPart: chosen.map((size) => size === Infinity) };
}

function sumFigures(meshed: LumpMesh[], whole: BodySize): MeshFigures {
  const all = meshed.map(({ mesh }) => figuresOf(mesh));
  const error = meshed.reduce((sum, { lump, mesh }) => sum + mesh.volumeError * lump.size.volume, 0);
  return {
    steinerPoints: all.reduce((sum, { steinerPoints }) => sum + steinerPoints, 0),
    size: all.reduce((most, { size = 0 }) => Math.max(most, size), 0),
    volumeError: error / whole.volume,
    offSurface: all.flatMap(({ offSurface }) => offSurface),
    slivers: all.flatMap(({ slivers }) => slivers),
    hasUnresolved: all.some(({ hasUnresolved }) => hasUnresolved),
  };
}
