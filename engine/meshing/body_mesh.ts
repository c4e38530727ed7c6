// Meshes a body with tets, in stages: a survey and a plan, the surface, the volume, and then the mid-side nodes.
import { InputError } from "../base/errors.ts";
import { cbrt } from "../base/math.ts";
import { type Vec3, vec3At } from "../base/vec3.ts";
import type { Body } from "../geometry/body.ts";
import type { Boundary } from "../geometry/boundary.ts";
import type { Brep } from "../geometry/brep.ts";
import { boundaryOf, sizeOf } from "../geometry/inspect.ts";
import type { PartRegion } from "../geometry/parts/lumps.ts";
import type { Polyhedron } from "../geometry/polyhedron.ts";
import type { BodySize } from "../geometry/properties.ts";
import type { Pool } from "../parallel/pool.ts";
import { enclosedVolume } from "./enclosed_volume.ts";
import { type FeatureAtPoint, unresolvedWarning } from "./features/unresolved.ts";
import { forecast } from "./forecast.ts";
import { checkSize, ELEMENT_LIMIT } from "./limit.ts";
import { fillBonded } from "./parts/bonded.ts";
import type { RegionCounts } from "./parts/merge.ts";
import { faceFinder, type MeshPlan, planMesh, type SurfaceSurvey, surveyBody } from "./plan.ts";
import { raiseToQuadratic } from "./quadratic.ts";
import { SimplexTree } from "./simplex_tree.ts";
import { INNER_STRETCH, pointSource } from "./size_field.ts";
import { checkZonesReached, type LocalSizes, readSizeRequests, type SizeRequest } from "./size_requests.ts";
import { TRIANGLES_FOR_POOL } from "./surface/builder.ts";
import { joinFaces } from "./surface/join.ts";
import { meshFacets, type SurfaceMesh, SurfaceMesher } from "./surface/mod.ts";
import { makeProjection } from "./surface/projection.ts";
import { faceName, makeShell, type Shell } from "./surface/shell.ts";
import { checkSurface, SelfIntersection, tetrahedralize, type VolumeMesh } from "./tet/mod.ts";
import type { VolumeOptions } from "./tet/types.ts";

/** The default size cuts the volume into this many cubes. */
const DEFAULT_CUBES = 1000;
/** With no size given, features are resolved only as far as this many tets allow. They solve in seconds. */
const DEFAULT_BUDGET = 100_000;
/** Without a `minSize`, the floor under the element size is this fraction of the size. */
const FLOOR_RATIO = 1 / 20;
/**
 * The default number of elements round a circle. With 16, tet10 misses a hole's area by 0.003% and its peak stress by
 * up to 3%. A user who gives no size gets 24, which brings that to 2%. The straight sides of tet4 need 32 to come
 * within 0.7% of the area.
 */
const PER_CIRCLE = { tet10: 16, unsized: 24, tet4: 32 };
/** A surface whose chords cross is meshed at most this many times. */
const ATTEMPTS = 8;

/** Bonded parts are meshed again at their slivers this many times at most, and only if the slivers are few. */
const SLIVER_ROUNDS = 2;
const MOST_SLIVERS_REFINED = 200;
/** A point is cramped if it lies within this share of the size from an unresolved feature. */
const CRAMPED_REACH = 0.25;

export interface LumpOptions extends Omit<LocalSizes, "edgeSizes"> {
  /** The size of the whole body, which sets the defaults. */
  whole: BodySize;
  regions: PartRegion[];
  /** The size asked for each region, or Infinity. */
  regionSizes: number[];
  isSizedByPart: boolean[];
}

export interface BodyMeshOptions {
  /** The body's name. */
  name: string;
  type: "tet4" | "tet10";
  refine: boolean;
  size?: number;
  minSize?: number;
  elementsPerCircle?: number;
  sizes?: SizeRequest[];
  /** Given if the boundary is only one lump of a body. It takes the place of `sizes`. */
  lump?: LumpOptions;
  pool?: Pool;
  onProgress?(activity: string, fraction?: number): void;
  warn?(message: string): void;
}

/** Its tets have four or ten nodes each, and its boundary is tagged by CAD face. */
export interface BodyMesh extends VolumeMesh, Partial<RegionCounts> {
  /** The largest size, as given or chosen. The plain constrained Delaunay mesh of flat faces has none. */
  size?: number;
  /** The mesh's volume divided by the body's, less 1. */
  volumeError: number;
  /** The features that are too small for the mesh. */
  unresolved: FeatureAtPoint[];
}

/** What the user is told of a mesh. */
export interface MeshFigures extends Pick<BodyMesh, "steinerPoints" | "size" | "volumeError" | "slivers"> {
  offSurface: Vec3[];
  hasUnresolved: boolean;
}

export function figuresOf({ steinerPoints, size, volumeError, slivers, ...mesh }: BodyMesh): MeshFigures {
  const offSurface = mesh.offSurface.map((node) => vec3At(mesh.points, node));
  return { steinerPoints, size, volumeError, slivers, offSurface, hasUnresolved: mesh.unresolved.length > 0 };
}

export function meshBody(body: Body, options: BodyMeshOptions): Promise<BodyMesh> {
  return meshBoundary(boundaryOf(body), sizeOf(body), options);
}

export async function meshBoundary(
  boundary: Boundary,
  bodySize: BodySize,
  options: BodyMeshOptions,
): Promise<BodyMesh> {
  options.onProgress?.("Surveying the body");
  const { regions = [] } = options.lump ?? {};
  const shell = makeShell(boundary, regions.length > 1 ? regions : undefined);
  const mesh = !options.refine && isFaceted(shell.brep)
    ? meshPlainly(shell, options)
    : await meshToSize(shell, bodySize, options);
  return { ...mesh, volumeError: enclosedVolume(mesh, options.type) / bodySize.volume - 1 };
}

/** Refuses a polyhedron whose faces cross themselves or each other. */
export function checkPolyhedron(polyhedron: Polyhedron): void {
  const shell = makeShell(boundaryOf(polyhedron));
  checkSurface(joinFaces(shell, meshFacets(shell)), (face) => faceName(shell, face));
}

function isFaceted({ faces, edges }: Brep): boolean {
  return faces.every(({ type }) => type === "plane") && edges.every(({ kind }) => kind === "line");
}

function meshPlainly(shell: Shell, options: BodyMeshOptions): Omit<BodyMesh, "volumeError"> {
  const given = (["size", "sizes", "minSize", "elementsPerCircle"] as const).find((key) => options[key] !== undefined);
  if (given) {
    throw new InputError(
      `"refine": false meshes flat faces on their own corners, so "${given}" has no effect. Remove one.`,
    );
  }
  return { ...fill(shell, meshFacets(shell), options), unresolved: [] };
}

async function meshToSize(
  shell: Shell,
  bodySize: BodySize,
  options: BodyMeshOptions,
): Promise<Omit<BodyMesh, "volumeError">> {
  const { survey, plan } = await planFor(shell, bodySize, options);
  const { rules, estimate } = plan;
  if (estimate.triangles.reduce((sum, count) => sum + count) >= TRIANGLES_FOR_POOL) options.pool?.warmUp();
  const announcement = forecast(shell, plan);
  if (announcement) options.warn?.(announcement);
  const mesher = new SurfaceMesher(shell, survey.traces, plan, {
    pool: options.pool,
    expected: estimate.triangles,
    onProgress: (fraction) => options.onProgress?.("Meshing the surface", fraction),
  });
  let { mesh, surface } = await fillUncrossed(shell, mesher, options, plan);
  // The faces between bonded parts stay as they are while slivers are removed, so they are meshed again instead.
  for (let round = 0; shell.regions && round < SLIVER_ROUNDS && isWorthRefining(mesh); round++) {
    mesher.refine(mesh.slivers.map((point) => pointSource(point, surface.field.at(point) / 2)));
    const finer = await fillUncrossed(shell, mesher, options, plan).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!finer || finer.mesh.slivers.length >= mesh.slivers.length) break;
    ({ mesh, surface } = finer);
  }
  if (options.refine && !options.lump) checkZonesReached(rules.zones, [mesh.points], rules.size);
  const unresolved = surface.unresolved.findings;
  if (unresolved.length > 0) options.warn?.(unresolvedWarning(shell, plan.floor, unresolved));
  return { ...mesh, size: rules.size, unresolved };
}

function isWorthRefining({ slivers }: VolumeMesh): boolean {
  return slivers.length > 0 && slivers.length <= MOST_SLIVERS_REFINED;
}

/** Meshes the surface, more finely wherever its chords cross, and fills it. */
async function fillUncrossed(
  shell: Shell,
  mesher: SurfaceMesher,
  options: BodyMeshOptions,
  plan: MeshPlan,
): Promise<{ mesh: VolumeMesh; surface: SurfaceMesh }> {
  for (let attempt = 1;; attempt++) {
    options.onProgress?.("Meshing the surface", 0);
    const surface = await mesher.mesh();
    try {
      return { mesh: fill(shell, surface, options, plan), surface };
    } catch (error) {
      if (!(error instanceof SelfIntersection) || attempt === ATTEMPTS || isFaceted(shell.brep)) throw error;
      if (!mesher.part(error.places)) throw error;
    }
  }
}

async function planFor(
  shell: Shell,
  bodySize: BodySize,
  options: BodyMeshOptions,
): Promise<{ survey: SurfaceSurvey; plan: MeshPlan }> {
  const { volume, area } = bodySize;
  const { minSize, elementsPerCircle, lump } = options;
  const whole = lump?.whole ?? bodySize;
  const size = options.size ?? cbrt(whole.volume / DEFAULT_CUBES);
  checkSize(size, whole.volume);
  const perCircle = PER_CIRCLE[options.type === "tet10" && options.size === undefined ? "unsized" : options.type];
  const angle = 2 * Math.PI / (elementsPerCircle ?? perCircle);
  const defaultFloor = FLOOR_RATIO * Math.min(size, Math.sqrt(area) / 2);
  const survey = await surveyBody(shell, area, angle, defaultFloor);
  const faceNear = faceFinder(shell, survey, options.warn);
  const { faceSizes, zones, everywhere } = lump ??
    readSizeRequests(options.sizes ?? [], shell.brep, options.name, faceNear);
  checkSize(everywhere, volume);
  const isLeftToUs = [options.size, minSize, elementsPerCircle].every((given) => given === undefined);
  const plan = planMesh(shell, survey, {
    size: Math.min(size, everywhere),
    angle,
    minSize,
    defaultFloor,
    followsCurves: elementsPerCircle !== undefined,
    faceSizes,
    isSizedByPart: lump?.isSizedByPart,
    zones,
    budget: isLeftToUs && everywhere === Infinity ? DEFAULT_BUDGET * (area / whole.area) : undefined,
  }, bodySize);
  return { survey, plan };
}

function fill(
  shell: Shell,
  surface: SurfaceMesh,
  { refine, type, onProgress, lump }: BodyMeshOptions,
  plan?: MeshPlan,
): VolumeMesh {
  onProgress?.("Meshing the volume", 0);
  const { field } = surface;
  const project = makeProjection(shell, surface);
  const skin = joinFaces(shell, surface);
  const sizeBelow = (largest: number): VolumeOptions["size"] => (x, y, z) =>
    field.capped(INNER_STRETCH * largest, x, y, z);
  const options: VolumeOptions = {
    refine,
    project,
    size: sizeBelow(field.largest),
    quadratic: type === "tet10",
    elementLimit: ELEMENT_LIMIT,
    fixedPoints: skin.vertexCount,
    crampedPoints: crampedPoints(skin.points, surface),
    shortestEdge: plan && (plan.rules.minSize ?? plan.floor.raised),
    expectedTets: plan?.estimate.tets,
    faceName: (face) => faceName(shell, face),
    onProgress: (fraction) => onProgress?.("Meshing the volume", fraction),
  };
  if (shell.regions) {
    const sizeIn = (region: number): VolumeOptions["size"] =>
      sizeBelow(Math.min(field.largest, lump!.regionSizes[region]));
    return fillBonded(shell, skin, { ...options, project, sizeIn });
  }
  const linear = tetrahedralize(skin, options);
  if (type === "tet4") return linear;
  onProgress?.("Curving the elements");
  return raiseToQuadratic(linear, project);
}

function crampedPoints(points: Float64Array, { unresolved, field }: SurfaceMesh): number[] {
  if (unresolved.cramped.length === 0) return [];
  const tree = new SimplexTree(unresolved.cramped);
  const cramped: number[] = [];
  for (let at = 0; at < points.length; at += 3) {
    const hit = tree.nearest(points[at], points[at + 1], points[at + 2], { below: CRAMPED_REACH * field.largest });
    if (!hit) continue;
    const isNear = hit.cost === 0 ||
      hit.cost < CRAMPED_REACH * field.capped(field.largest, points[at], points[at + 1], points[at + 2]);
    if (isNear) cramped.push(at / 3);
  }
  return cramped;
}
