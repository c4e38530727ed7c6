import type { TetComplex } from "./complex.ts";
import { improve } from "./improvement.ts";
import { constrainedDelaunay, type Recovered } from "./recovery.ts";
import { refine, tooManyElements } from "./refinement.ts";
import type { ClosedSurface, VolumeMesh, VolumeOptions } from "./types.ts";

export { checkSurface } from "./recovery.ts";
export { SelfIntersection } from "./surface_faults.ts";
export type { ClosedSurface, SurfaceProjection, VolumeMesh, VolumeOptions } from "./types.ts";

/** The Abaqus side, from 0, that is opposite each corner. */
const SIDE_OPPOSITE = [2, 3, 1, 0];
/** About this share of the time has gone once the boundary is recovered. */
const RECOVERED = 0.2;
/** About this share has gone once the inside is refined. */
const REFINED = 0.6;

/** Fills a closed surface with tets. The same input always gives the same mesh. */
export function tetrahedralize(surface: ClosedSurface, options: VolumeOptions): VolumeMesh {
  return finishMesh(constrainedDelaunay(surface, options), surface.points.length / 3, options);
}

/** Refines and improves the tets of a surface that has `givenPoints` points. */
export function finishMesh(recovered: Recovered, givenPoints: number, options: VolumeOptions): VolumeMesh {
  const { onProgress, expectedTets = Infinity } = options;
  const { mesh } = recovered;
  const report = (tets: number): void =>
    onProgress?.(RECOVERED + (REFINED - RECOVERED) * Math.min(1, tets / expectedTets));
  if (options.refine) refine(mesh, options, report);
  onProgress?.(REFINED);
  const { offSurface, slivers } = options.refine
    ? improve(recovered, options, (fraction) => onProgress?.(REFINED + (1 - REFINED) * fraction))
    : { offSurface: [], slivers: [] };
  if (mesh.tetCount > options.elementLimit) {
    throw tooManyElements(options.elementLimit, `the body takes ${mesh.tetCount}`);
  }
  const { renumbered, ...arrays } = compact(mesh, givenPoints);
  return {
    ...arrays,
    steinerPoints: recovered.steinerPoints.length,
    offSurface: offSurface.map((point) => renumbered[point]),
    slivers,
  };
}

/** Drops free slots, and unused points other than the given ones. */
function compact(
  mesh: TetComplex,
  givenPoints: number,
): Record<"tets" | "boundary" | "renumbered", Int32Array> & { points: Float64Array } {
  const renumbered = new Int32Array(mesh.pointCount);
  const points = new Float64Array(3 * mesh.pointCount);
  let pointCount = 0;
  for (let point = 0; point < mesh.pointCount; point++) {
    if (point >= givenPoints && mesh.tetAt[point] < 0) continue;
    for (let k = 0; k < 3; k++) points[3 * pointCount + k] = mesh.xyz[3 * point + k];
    renumbered[point] = pointCount++;
  }
  const tets = new Int32Array(4 * mesh.tetCount);
  const boundary: number[] = [];
  for (let slot = 0, tet = 0; slot < mesh.slotCount; slot++) {
    if (!mesh.isLive(slot)) continue;
    for (let k = 0; k < 4; k++) {
      tets[4 * tet + k] = renumbered[mesh.corners[4 * slot + k]];
      if (mesh.across[4 * slot + k] < 0) boundary.push(tet, SIDE_OPPOSITE[k], ~mesh.across[4 * slot + k]);
    }
    tet++;
  }
  return { points: points.slice(0, 3 * pointCount), tets, boundary: new Int32Array(boundary), renumbered };
}
