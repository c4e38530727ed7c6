// Fills bonded parts with tets, one part at a time, on triangles that they share.
import { InputError } from "../../base/errors.ts";
import { tet10, tet4 } from "../../elements/shapes.ts";
import { sharedFaces } from "../../geometry/parts/lumps.ts";
import { raiseToQuadratic } from "../quadratic.ts";
import { faceName, type Shell } from "../surface/shell.ts";
import { finishMesh } from "../tet/mod.ts";
import { constrainedDelaunay, type Recovered } from "../tet/recovery.ts";
import type { ClosedSurface, SurfaceProjection, VolumeMesh, VolumeOptions } from "../tet/types.ts";
import { mergeRegions, type RegionCounts } from "./merge.ts";
import { type RegionSurface, SharedSurface } from "./shared_surface.ts";

/** After this many recoveries of one region, the diagonals that it still flips are halved. */
const CALM_VISITS = 4;

/** After this many, new points stay on their chords, so that the surface keeps its shape and recovery must end. */
const CURVING_VISITS = 12;
const MOST_VISITS = 60;

export interface BondedOptions extends VolumeOptions {
  project: SurfaceProjection;
  /** The wanted edge length inside a region. */
  sizeIn(region: number): VolumeOptions["size"];
}

interface RecoveredRegion {
  surface: RegionSurface;
  recovered: Recovered;
}

/** The tets come region by region. The boundary lists both sides of a shared face. */
export function fillBonded(shell: Shell, skin: ClosedSurface, options: BondedOptions): VolumeMesh & RegionCounts {
  const regions = shell.regions!;
  const { fixedPoints = 0, onProgress } = options;
  const sharedTags = sharedFaces(regions);
  const whole = new SharedSurface(shell, skin, sharedTags);
  const cramped = new Set(options.crampedPoints);
  const meshes = recoverAll(shell, whole, { ...options, sharedTags }).map(({ surface, recovered }, region) => {
    const { wholeOf } = surface;
    const linear = finishMesh(recovered, wholeOf.length, {
      ...options,
      sharedTags,
      size: options.sizeIn(region),
      fixedPoints: wholeOf.filter((point) => point < fixedPoints).length,
      crampedPoints: [...wholeOf.keys()].filter((local) => cramped.has(wholeOf[local])),
      onProgress: (fraction) => onProgress?.((region + fraction) / regions.length),
    });
    wholeOf.forEach((point, local) => whole.offSurface.has(point) && linear.offSurface.push(local));
    return { wholeOf, mesh: options.quadratic ? raiseToQuadratic(linear, options.project) : linear };
  });
  const merged = mergeRegions(meshes, sharedTags, options.quadratic ? tet10 : tet4);
  return { ...merged, steinerPoints: merged.steinerPoints + whole.pointCount - skin.points.length / 3 };
}

/** Recovers each region's boundary, again and again, until none changes a face that it shares. */
function recoverAll(shell: Shell, whole: SharedSurface, options: BondedOptions): RecoveredRegion[] {
  const regions = shell.regions!;
  const regionsAt = shell.brep.faces.map((): number[] => []);
  regions.forEach(({ sides }, region) => sides.forEach(({ face }) => regionsAt[face].push(region)));
  const done: RecoveredRegion[] = [];
  const visits = regions.map(() => 0);
  const settledTags = new Set<number>();
  // A region that is added to the set during the loop is visited again.
  const pending = new Set(regions.keys());
  for (const index of pending) {
    const region = regions[index];
    const surface = whole.of(region);
    const recovered = constrainedDelaunay(surface, { ...options, settledTags });
    done[index] = { surface, recovered };
    const before = whole.pointCount;
    const project = ++visits[index] <= CURVING_VISITS ? options.project : undefined;
    const changed = [...whole.adopt(region, surface, recovered, project, visits[index] > CALM_VISITS)];
    if (changed.length > 0 && visits[index] === MOST_VISITS) {
      throw new InputError(
        `The parts on the two sides of face ${faceName(shell, changed[0])} could not be given one mesh there. Give ` +
          'that face a smaller size, or use "join": "separate" and constraint.tie.',
      );
    }
    for (const { face } of region.sides) if (regionsAt[face].length > 1) settledTags.add(face);
    for (const face of changed) regionsAt[face].forEach((other) => pending.add(other));
    pending.delete(index);
    if (whole.pointCount > before) pending.add(index);
  }
  return done;
}
