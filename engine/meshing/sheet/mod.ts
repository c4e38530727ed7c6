// Covers faces of a body with surface elements. The triangles are those of the tet mesher's first stage.
import { InputError } from "../../base/errors.ts";
import { formatPoint } from "../../base/text.ts";
import { distance, type Vec3 } from "../../base/vec3.ts";
import type { Shape } from "../../elements/shapes.ts";
import type { Body } from "../../geometry/body.ts";
import type { Boundary } from "../../geometry/boundary.ts";
import { boundaryOf } from "../../geometry/inspect.ts";
import { measureBrep, ROUGH_ACCURACY } from "../../geometry/properties.ts";
import { isSheet } from "../../geometry/sheet.ts";
import { type FeatureAtPoint, unresolvedWarning } from "../features/unresolved.ts";
import { type Simplex, SimplexTree } from "../simplex_tree.ts";
import { pointSource, segmentSource, type SizeSource } from "../size_field.ts";
import { checkZonesReached } from "../size_requests.ts";
import { SurfaceMesher } from "../surface/mod.ts";
import { makeProjection } from "../surface/projection.ts";
import { faceName, makeSheet, type Shell } from "../surface/shell.ts";
import { chooseFaces } from "./chosen_faces.ts";
import { CurvedTiling, type TrueSurface } from "./curving.ts";
import { planSheet, type SheetOptions } from "./plan.ts";
import { cutIntoQuads, leastSine, pairTriangles, smoothQuads } from "./quads.ts";
import { sidesOfTiling, type Tiling, tilingOf, twinSpans } from "./tiling.ts";

/** Where an element would fold, the mesh is made finer at most this many times. */
const MENDINGS = 3;
/** A free edge lies on a face if it is within this share of an element's size. */
const TOUCH = 1e-3;
/** A triangle lies up to this share of its size from its face. */
const SAG = 0.12;

/** Its cells have all the nodes of their type. Its spans are between corners. */
export interface SheetMesh extends Tiling {
  /** The faces that were meshed, with their edges. */
  boundary: Boundary;
  size: number;
  /** The nodes that had to leave the true surface, and the quadrilaterals that are not convex. */
  flaws: SizeSource[];
}

export async function meshSheet(body: Body, options: SheetOptions): Promise<SheetMesh> {
  const { name, on = name, shape, pool, onProgress, warn } = options;
  onProgress?.("Surveying the body");
  const boundary = await chooseFaces(boundaryOf(body), name, on, warn);
  const shell = makeSheet(boundary);
  const { area } = measureBrep(shell.brep, ROUGH_ACCURACY);
  const { survey, plan, coarsening, size, zones } = await planSheet(shell, area, options);
  const mesher = new SurfaceMesher(shell, survey.traces, plan, {
    pool,
    expected: plan.estimate.triangles,
    onProgress: (fraction) => onProgress?.("Meshing the surface", fraction),
  });
  onProgress?.("Meshing the surface", 0);
  let best = await draftOf(shell, mesher, shape);
  for (let mending = 0; mending < MENDINGS && best.slits.length + best.elements.flaws.length > 0; mending++) {
    mesher.refine([...best.slits, ...best.elements.flaws]);
    const finer = await draftOf(shell, mesher, shape);
    // At a cusp, a finer mesh has the same flaws.
    if (best.slits.length === 0 && finer.slits.length + finer.elements.flaws.length >= best.elements.flaws.length) {
      break;
    }
    best = finer;
  }
  const { slits, elements, triangles, surface, findings } = best;
  if (slits.length > 0) {
    throw new InputError(
      `Two edges have the same ends near ${formatPoint(slits[0].simplex[0])}, and the mesh cannot keep them apart. ` +
        `Give that place a smaller size in "sizes".`,
    );
  }
  checkZonesReached(zones, [Float64Array.from(elements.points.flat())], size);
  if (findings.length > 0) warn?.(unresolvedWarning(shell, plan.floor, findings, coarsening));
  const loose = isSheet(body) && findLooseJoint(triangles, surface);
  if (loose) warn?.(loose);
  return { ...elements, boundary, size };
}

/** One attempt at the mesh. */
interface SheetDraft {
  triangles: Tiling;
  surface: TrueSurface;
  elements: Tiling & Pick<SheetMesh, "flaws">;
  /** Where two CAD edges became one side. */
  slits: SizeSource[];
  findings: FeatureAtPoint[];
}

async function draftOf(shell: Shell, mesher: SurfaceMesher, shape: Shape): Promise<SheetDraft> {
  const meshed = await mesher.mesh();
  const project = makeProjection(shell, meshed);
  const surface: TrueSurface = { shell, ontoFace: (point, face) => project(point, face, face) };
  const triangles = tilingOf(shell, meshed);
  return {
    triangles,
    surface,
    elements: elementsOn(triangles, shape, surface),
    slits: twinSpans(triangles).map(({ ends }) => halving(triangles.points, ends)),
    findings: meshed.unresolved.findings,
  };
}

/** Asks for half the length between two points. */
function halving(points: Vec3[], [a, b]: number[]): SizeSource {
  return segmentSource(points[a], points[b], distance(points[a], points[b]) / 2);
}

function elementsOn(triangles: Tiling, shape: Shape, surface: TrueSurface): SheetDraft["elements"] {
  const flaws: SizeSource[] = [];
  const curve = (tiling: Tiling): CurvedTiling => {
    const curved = new CurvedTiling(tiling, surface);
    for (const { ends: [a, b], middle } of curved.straightened) {
      flaws.push(pointSource(curved.points[middle], distance(curved.points[a], curved.points[b]) / 2));
    }
    return curved;
  };
  let linear = triangles;
  if (shape.cornerCount === 4) {
    linear = cutIntoQuads(curve(pairTriangles(triangles)));
    smoothQuads(linear, surface);
    const { points, cells } = linear;
    for (const corners of cells) {
      if (!(leastSine(corners.map((corner) => points[corner])) > 0)) {
        flaws.push(halving(points, [corners[0], corners[2]]));
      }
    }
  }
  if (shape.order === 1) return { ...linear, flaws };
  const curved = curve(linear);
  const { points, cells } = curved;
  if (shape.nodeCount === 2 * shape.cornerCount) return { ...linear, points, cells, flaws };
  const centres = cells.map((_, cell) => curved.centreOf(cell));
  return {
    ...linear,
    points: points.concat(centres),
    cells: cells.map((nodes, cell) => [...nodes, points.length + cell]),
    flaws,
  };
}

/** Describes a free edge that lies on another face, as that of a rib does if the file has not split the plate there. */
function findLooseJoint(triangles: Tiling, { shell, ontoFace }: TrueSurface): string | undefined {
  const { points, cells, faces } = triangles;
  if (shell.brep.faces.length === 1) return undefined;
  const tree = new SimplexTree(cells.map(([a, b, c]): Simplex => [points[a], points[b], points[c]]));
  for (const { ends, cells: [cell, neighbour], span } of sidesOfTiling(triangles).values()) {
    if (neighbour !== undefined || !span) continue;
    const length = distance(points[ends[0]], points[ends[1]]);
    const middle = shell.brep.edges[span.edge].at((span.parameters[0] + span.parameters[1]) / 2);
    const hit = tree.nearest(...middle, { below: SAG * length, among: (other) => faces[other] !== faces[cell] });
    if (!hit) continue;
    const face = faces[hit.item];
    const gap = shell.charts[face].isFlat ? hit.cost : distance(ontoFace(middle, face), middle);
    if (gap > TOUCH * length) continue;
    return `An edge of face ${faceName(shell, faces[cell])} lies on face ${faceName(shell, face)} at ` +
      `${formatPoint(middle)}, but they share no edge, so they are not joined. If they should be, split the ` +
      "second face along that line in the CAD program.";
  }
}
