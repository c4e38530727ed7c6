// Reads a solid or a surface model into a boundary, without the CAD kernel.
import { InputError, type Origin } from "../../base/errors.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { compactBoundary } from "../assemble.ts";
import type { Boundary, BoundaryFace } from "../boundary.ts";
import { boxOf, diagonal, steps } from "../extent.ts";
import { curveAt, curveAxis } from "../forms/curve.ts";
import { surfaceAxes, surfaceFunction } from "../forms/surface.ts";
import { hasBranches } from "../sheet.ts";
import { findMisdirected, freeEdges, GapLimits, hasSimpleShells, offItsEdge, REPAIR } from "../soundness/mod.ts";
import type { Stroke } from "../trimming/ground.ts";
import { layOutFace } from "../trimming/mod.ts";
import { type EdgeUse, Skeleton } from "../trimming/skeleton.ts";
import { Faulty, Meaningless, Misdirected, OffSurface, Unusual } from "../trimming/unusual.ts";
import { EdgeReader } from "./edges.ts";
import type { Entity } from "./entity.ts";
import { type FaceSurface, SurfaceReader } from "./face_surface.ts";
import { readCurve, readSurface } from "./forms.ts";
import { readPoint } from "./placements.ts";
import { type ListedFace, listShells } from "./shells.ts";
import type { Units } from "./units.ts";

/**
 * Two points count as one if they are within the file's tolerance. That tolerance is kept between these shares of the
 * body's size.
 */
const TOLERANCE = { least: 1e-6, most: 1e-5 };

interface LaidFace extends Omit<BoundaryFace, "trims"> {
  loops: Stroke[][];
}

/**
 * Reads an item's boundary, in millimetres and before it is placed. `nameOf` names a face by its number. It throws
 * `Unusual` for geometry that only the kernel can read.
 */
export function readItem(
  item: Entity,
  units: Units,
  nameOf: (face: number) => string,
  onProgress: (fraction: number) => void,
): Boundary {
  const shells = listShells(item);
  const listed = shells.flat();
  const size = roughSize(listed, units);
  const tolerance = Math.min(Math.max(units.tolerance, TOLERANCE.least * size), TOLERANCE.most * size);
  const skeleton = new Skeleton(size, tolerance);
  const limits = new GapLimits(size, units.tolerance);
  const edges = new EdgeReader(skeleton, limits, units);
  const surfaces = new SurfaceReader(skeleton, limits, units);
  const laid = listed.map(({ entity, isTurned, loops: listedLoops }, index): LaidFace => {
    onProgress(index / listed.length);
    const name = nameOf(index);
    try {
      const uses = listedLoops.map((loop) => loop.map(({ edge, isForward }) => edges.use(edge, isForward, name)));
      const found = surfaces.read(entity, uses.flat(), name);
      const { loops, sameSense } = layOut(skeleton, found, uses, limits.widest);
      return { names: [name], surface: found.surface, reversed: sameSense === isTurned, loops };
    } catch (error) {
      throw blame(error, entity, name);
    }
  });
  const faces = laid.map(({ loops, ...face }): BoundaryFace => ({
    ...face,
    trims: loops.flatMap((strokes, loop) =>
      skeleton.pieces(strokes).map(({ edge, isForward, path }) => ({
        edge,
        side: isForward ? "left" as const : "right" as const,
        loop,
        path: face.surface.kind === "plane" ? undefined : path,
      }))
    ),
  }));
  let count = 0;
  const solids = [shells.map((shell) => shell.map(() => count++))];
  const boundary = compactBoundary({ vertices: skeleton.vertices, edges: skeleton.edges, faces, solids });
  const isOpen = freeEdges(boundary).length > 0;
  const isSurface = !item.is("MANIFOLD_SOLID_BREP") && (isOpen || hasBranches(boundary));
  const misdirected = findMisdirected(boundary, isSurface);
  if (misdirected !== undefined) {
    throw blame(
      new Misdirected("a loop that runs against its neighbours"),
      listed[misdirected].entity,
      nameOf(misdirected),
    );
  }
  // An item with free edges does not go to the kernel's reader. If it is loose faces they are sewn later, and if it is
  // a solid it is open.
  if (!isOpen && !isSurface && !hasSimpleShells(boundary)) {
    throw new Unusual("a shell that is in several pieces, or touches itself");
  }
  return boundary;
}

/** Gives an error the face's name and line. */
function blame(error: unknown, face: Entity, name: string): unknown {
  const origin = (): Origin => face.file.originOf(face);
  if (error instanceof OffSurface) {
    return offItsEdge({ face: name, width: error.width, point: error.point }).locate(origin());
  }
  if (error instanceof Meaningless) {
    return new InputError(`Face ${name} has ${error.message}, so the part is damaged. ${REPAIR}`, origin());
  }
  const isTwoSided = ["SPHERICAL_SURFACE", "TOROIDAL_SURFACE", "SURFACE_OF_REVOLUTION"]
    .some((type) => face.optional("face_geometry")?.is(type));
  // The rest of a closed surface has the same edges, and the kernel's repair may take that instead.
  if (error instanceof Misdirected && isTwoSided) {
    return new InputError(
      `Face ${name} has ${error.message}, which leaves open on which side of its edges it lies. ${REPAIR}`,
      origin(),
    );
  }
  if (error instanceof Faulty) error.face = name;
  return error instanceof InputError ? error.locate(origin()) : error;
}

/**
 * The size of the box round the vertices and the closed edges. If there is no edge, it is the size of the closed
 * surface.
 */
function roughSize(faces: ListedFace[], units: Units): number {
  const points = [...new Set(faces.flatMap(({ loops }) => loops.flat().map(({ edge }) => edge)))].flatMap((edge) => {
    const ends = ["edge_start", "edge_end"].map((end) => edge.entity(end));
    if (!edge.is("EDGE_CURVE") || !ends.every(isPoint)) throw new Unusual("an edge or a vertex with no geometry");
    const positions = ends.map((end) => readPoint(end.entity("vertex_geometry"), units));
    if (ends[0] !== ends[1]) return positions;
    const { curve } = readCurve(edge.entity("edge_geometry"), units, 0);
    const { domain } = curveAxis(curve);
    return domain[1] < Infinity ? steps(domain, 4).map((t) => curveAt(curve, t).point) : positions;
  });
  if (points.length > 0) return diagonal(boxOf(points));
  const surface = readSurface(faces[0].entity.entity("face_geometry"), units, 0);
  const [us, vs] = surfaceAxes(surface).map(({ domain }) => steps(domain, 4));
  if (!(us[4] < Infinity && vs[4] < Infinity)) throw new Faulty("no edge");
  const at = surfaceFunction(surface);
  return diagonal(boxOf(us.flatMap((u) => vs.map((v): Vec3 => at(u, v).point))));
}

function isPoint(vertex: Entity): boolean {
  return !vertex.entity("vertex_geometry").type.startsWith("POINT_");
}

/**
 * Lays out a face. If the file leaves its side in doubt, both sides are tried, since the wrong one would take in the
 * surface's poles.
 */
function layOut(
  skeleton: Skeleton,
  { surface, sameSense, isInDoubt }: FaceSurface,
  uses: EdgeUse[][],
  limit: number,
): { loops: Stroke[][]; sameSense: boolean } {
  const attempt = (sense: boolean, isPoleAllowed: boolean): { loops: Stroke[][]; sameSense: boolean } => ({
    loops: layOutFace(skeleton, surface, sense ? uses : uses.map(reverseLoop), limit, isPoleAllowed),
    sameSense: sense,
  });
  for (const sense of isInDoubt ? [sameSense, !sameSense] : []) {
    try {
      return attempt(sense, false);
    } catch (error) {
      if (!(error instanceof Unusual || error instanceof Meaningless)) throw error;
    }
  }
  return attempt(sameSense, true);
}

function reverseLoop(uses: EdgeUse[]): EdgeUse[] {
  return uses.map(({ edge, isForward }) => ({ edge, isForward: !isForward })).reverse();
}
