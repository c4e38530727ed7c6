// Finds how the parts of an assembly lie to each other.
import { InputError } from "../../base/errors.ts";
import { listUnder } from "../../base/list_map.ts";
import { transformBoundary } from "../assemble.ts";
import { type Boundary, evaluateBoundary } from "../boundary.ts";
import { nearPairs } from "../extent.ts";
import { scaling } from "../forms/transform.ts";
import { groupsOf } from "../groups.ts";
import type { Cells } from "../kernel/fragments.ts";
import { loadKernel } from "../load_kernel.ts";
import { measureBrep, ROUGH_ACCURACY } from "../properties.ts";
import { LEAST_TOLERANCE, transformShape } from "./assembly.ts";
import type { Assembly, Shaped } from "./types.ts";

/** Parts that come near each other, cut into the cells that they fill. The sources are the parts' own numbers. */
export interface Cluster extends Cells {
  members: number[];
}

export type PartPair = [number, number];

export interface PartLayout {
  clusters: Cluster[];
  /** The pairs that share a volume. The lower number is first. */
  overlaps: PartPair[];
  /** The pairs that share a face, an edge or a vertex, and no volume. */
  touches: PartPair[];
  /** The other pairs that come near each other. */
  near: PartPair[];
}

const layouts = new WeakMap<Assembly, PartLayout>();

/** `parts` are those that are left of the assembly. */
export async function layoutOf(assembly: Assembly, parts: readonly Shaped[]): Promise<PartLayout> {
  if (!layouts.has(assembly)) layouts.set(assembly, await findLayout(assembly, parts));
  return layouts.get(assembly)!;
}

async function findLayout({ tolerance, millimetre }: Assembly, parts: readonly Shaped[]): Promise<PartLayout> {
  if (tolerance === undefined) {
    const corners = new Map<string, number[]>();
    parts.forEach(({ boundary }, part) => boundary.vertices.forEach((at) => listUnder(corners, String(at)).push(part)));
    return { clusters: [], overlaps: [], touches: pairsWithin([...corners.values()]), near: [] };
  }
  const close = nearPairs(parts.map(({ boundary }) => evaluateBoundary(boundary)), 3 * tolerance * millimetre);
  const clusters: Cluster[] = [];
  for (const members of groupsOf(parts.length, close).filter((group) => group.length > 1)) {
    // The kernel works in millimetres, so the model's units do not affect what touches.
    const solids = members.map((member) => transformShape(scaling(1 / millimetre), parts[member]));
    const { boundary, sources } = await soundCells(solids, tolerance).catch((error) => {
      if (!(error instanceof InputError) || tolerance === LEAST_TOLERANCE) throw error;
      return soundCells(solids, LEAST_TOLERANCE);
    });
    clusters.push({
      members,
      boundary: transformBoundary(scaling(millimetre), boundary),
      sources: sources.map((own) => own.map((source) => members[source])),
    });
  }
  const overlaps = pairsWithin(clusters.flatMap(({ sources }) => sources));
  const touches = without(pairsWithin(clusters.flatMap(partsAtVertices)), overlaps);
  return { clusters, overlaps, touches, near: without(pairsWithin(close), [...overlaps, ...touches]) };
}

/** The kernel can fail without saying so, which shows in the volume of a solid's cells. */
async function soundCells(solids: Shaped[], tolerance: number): Promise<Cells> {
  const cells = await (await loadKernel()).cutIntoCells(solids.map(({ boundary }) => boundary), tolerance);
  const volumes = solids.map(() => 0);
  const { vertices, edges, faces } = evaluateBoundary(cells.boundary);
  sidesOfCells(cells.boundary).forEach((sides, cell) => {
    const own = sides.map(({ face, isTurned }) => ({ ...faces[face], reversed: faces[face].reversed !== isTurned }));
    const { volume } = measureBrep({ vertices, edges, faces: own }, ROUGH_ACCURACY);
    for (const source of cells.sources[cell]) volumes[source] += volume;
  });
  const wrong = solids.find(({ size }, k) =>
    !(Math.abs(volumes[k] - size.volume) < 1e-3 * size.volume + tolerance * size.area)
  );
  if (!wrong && cells.sources.every((own) => own.length > 0)) return cells;
  const [name] = (wrong ?? solids[0]).boundary.faces[0].names;
  throw new InputError(`The CAD kernel could not find where the solid with face ${name} touches its neighbours.`);
}

/** A face as it bounds one solid. It is turned if it faces into that solid. */
export interface FaceSide {
  face: number;
  isTurned: boolean;
}

export function sidesOfCells({ solids }: Boundary): FaceSide[][] {
  const seen = new Set<number>();
  return solids.map((shells) =>
    shells.flat().map((face) => {
      const isTurned = seen.has(face);
      seen.add(face);
      return { face, isTurned };
    })
  );
}

function partsAtVertices({ boundary: { vertices, edges, faces, solids }, sources }: Cluster): number[][] {
  const partsAt = vertices.map((): number[] => []);
  solids.forEach((shells, cell) => {
    const own = shells.flat().flatMap((face) => faces[face].trims.flatMap(({ edge }) => edges[edge].vertices));
    for (const vertex of new Set(own)) partsAt[vertex].push(...sources[cell]);
  });
  return partsAt;
}

/** Every two different numbers that are in one group, each pair once and in ascending order. */
function pairsWithin(groups: readonly number[][]): PartPair[] {
  const pairs = new Map<string, PartPair>();
  for (const group of groups) {
    for (const a of group) for (const b of group) if (a < b) pairs.set(`${a} ${b}`, [a, b]);
  }
  return [...pairs.values()].sort((p, q) => p[0] - q[0] || p[1] - q[1]);
}

function without(pairs: PartPair[], unwanted: PartPair[]): PartPair[] {
  const keys = new Set(unwanted.map(String));
  return pairs.filter((pair) => !keys.has(String(pair)));
}

/** The pairs that touch. The cells do not show it where two smooth faces meet at a point, so gaps are measured too. */
export async function touchingPairs(assembly: Assembly, parts: readonly Shaped[]): Promise<PartPair[]> {
  const { touches, near } = await layoutOf(assembly, parts);
  if (near.length === 0) return touches;
  const solids = parts.map(({ boundary }) => transformBoundary(scaling(1 / assembly.millimetre), boundary));
  const gaps = await (await loadKernel()).measureGaps(solids, near);
  return pairsWithin([...touches, ...near.filter((_, k) => gaps[k] <= assembly.tolerance! + LEAST_TOLERANCE)]);
}
