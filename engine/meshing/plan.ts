// Surveys a body with a coarse mesh, and decides from that which features to resolve and what it will cost.
import { lazy } from "../base/memo.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { BodySize } from "../geometry/properties.ts";
import { estimateMesh, type MeshEstimate, recount } from "./estimate.ts";
import { classifyFaces, type CurvedFace } from "./features/curved_faces.ts";
import { type Demand, sourceOf } from "./features/demand.ts";
import { Floor, type FloorRules } from "./features/floor.ts";
import { chosenEdgeDemands, curveDemands, narrowDemands, shortDemands } from "./features/on_edges.ts";
import { demandsOfSides } from "./features/sides.ts";
import { FaceSearch, type Patch } from "./nearest_face.ts";
import { SizeField, type SizeSource, type Zone } from "./size_field.ts";
import { SurfaceBuilder } from "./surface/builder.ts";
import { type Trace, traceEdge } from "./surface/edges.ts";
import { faceName, type Shell } from "./surface/shell.ts";
import { TriangleSearch } from "./surface/triangle_search.ts";

/** The survey's element size, as a share of the square root of the body's area. */
const SURVEY_SIZE = 1 / 12;
/** The smallest size that is used to mend a fault of the mesh, as a share of the default floor. */
export const FINEST = 1 / 1000;
/** The floors that are tried in turn to meet a budget, as shares of the size. */
const RAISED_FLOORS = [
  1 / 56,
  1 / 40,
  1 / 28,
  1 / 20,
  1 / 16,
  1 / 13,
  1 / 10,
  1 / 8,
  1 / 6,
  1 / 5,
  1 / 4,
  1 / 3,
  0.42,
  0.55,
  0.75,
  1,
];
/** A budget is met if the estimate is at most this many times it. */
const OVERDRAFT = 1.15;

/** A coarse mesh of the faces. A face that could not be meshed so coarsely is left out. */
export interface SurfaceSurvey {
  traces: Trace[];
  builder: SurfaceBuilder;
  triangles: TriangleSearch;
}

export async function surveyBody(
  shell: Shell,
  area: number,
  angle: number,
  defaultFloor: number,
): Promise<SurfaceSurvey> {
  const traces = shell.brep.edges.map((edge) => traceEdge(edge, angle));
  const largest = SURVEY_SIZE * Math.sqrt(area);
  const sizing = {
    field: SizeField.of(largest, []),
    sources: [],
    faceSizes: [],
    curvatures: [],
    finest: FINEST * defaultFloor,
  };
  const builder = new SurfaceBuilder(shell, traces, sizing);
  await builder.settle();
  return { traces, builder, triangles: new TriangleSearch(builder.faces) };
}

/** Returns a function that finds the face nearest to a point. */
export function faceFinder(
  shell: Shell,
  survey: SurfaceSurvey,
  warn?: (message: string) => void,
): (point: Vec3) => number {
  const search = lazy(() => new FaceSearch(patchesOfSurvey(survey)));
  return (point) => {
    const { face, doubt } = search().nearest(point, (face) => faceName(shell, face));
    if (doubt) warn?.(doubt);
    return face;
  };
}

export function patchesOfSurvey({ builder }: SurfaceSurvey): Patch<number>[] {
  return builder.faces.flatMap((mesh, face) =>
    Array.from({ length: mesh?.triangleCount ?? 0 }, (_, triangle): Patch<number> => {
      const [a, b, c] = [0, 1, 2].map((k) => mesh!.point(mesh!.triangles[3 * triangle + k]));
      return { corners: [a, b, c], face };
    })
  );
}

export interface PlanRules extends FloorRules {
  size: number;
  zones: Zone[];
  /** The size that the user gave each edge of a sheet, or Infinity. */
  edgeSizes?: number[];
  /** How many tets the body's features may cost. Without it there is no limit. */
  budget?: number;
}

export interface MeshPlan {
  rules: PlanRules;
  floor: Floor;
  curvedFaces: (CurvedFace | undefined)[];
  sources: SizeSource[];
  /** The demand behind each source. */
  causes: Demand[];
  field: SizeField;
  estimate: MeshEstimate;
}

export function planMesh(shell: Shell, survey: SurfaceSurvey, rules: PlanRules, bodySize: BodySize): MeshPlan {
  const { traces, builder, triangles } = survey;
  const { size, zones, faceSizes, budget } = rules;
  const lowest = new Floor(rules);
  const least = Math.min(rules.minSize ?? Infinity, rules.defaultFloor);
  const curvedFaces = classifyFaces(shell, builder.wireframe!, triangles, least);
  const demands = [
    curveDemands(shell, traces, curvedFaces, lowest, size),
    shortDemands(shell, traces, () => size, size),
    narrowDemands(shell, builder.draft(), lowest, () => size),
    demandsOfSides(shell, triangles.meshes, curvedFaces, lowest, size, triangles),
    chosenEdgeDemands(shell, traces, lowest, rules.edgeSizes ?? []),
  ].flat();

  const planWith = (floor: Floor, asked: Demand[]): MeshPlan => {
    const sources: SizeSource[] = [];
    const causes: Demand[] = [];
    for (const demand of asked) {
      const source = sourceOf(floor, demand);
      if (!source || Math.min(...source.sizes) >= size) continue;
      sources.push(source);
      causes.push(demand);
    }
    const field = SizeField.of(size, sources, zones);
    const estimate = estimateMesh(shell.charts, builder.faces, field, faceSizes, bodySize);
    return { rules, floor, curvedFaces, sources, causes, field, estimate };
  };
  const full = planWith(lowest, demands);
  if (budget === undefined || full.estimate.tets <= budget) return full;
  // The tets that the user's own sizes cost do not count against the budget.
  const chosen = demands.filter(({ feature }) => feature.kind === "chosen");
  const allowed = budget + (chosen.length + zones.length > 0 ? planWith(lowest, chosen).estimate.tets : 0);
  if (full.estimate.tets <= allowed) return full;
  for (let step = 0;; step++) {
    const floor = new Floor(rules, size * RAISED_FLOORS[step]);
    const isLast = step === RAISED_FLOORS.length - 1;
    if (!isLast && foretell(full, floor, bodySize) > allowed) continue;
    const plan = planWith(floor, demands);
    if (isLast || plan.estimate.tets <= OVERDRAFT * allowed) return plan;
  }
}

/**
 * Quickly estimates the tets for another floor. It errs low, since dropping a feature can uncover others that it does
 * not know of.
 */
function foretell({ estimate, causes, floor: lowest, rules }: MeshPlan, floor: Floor, bodySize: BodySize): number {
  return recount(estimate, rules.size, bodySize, ({ source, size }) => {
    if (source < 0) return size;
    const { feature, readings } = causes[source];
    const measure = readings.reduce((least, reading) => Math.min(least, reading.measure), Infinity);
    return Math.min(rules.size, size + (floor.granted(feature, measure) - lowest.granted(feature, measure) || 0));
  });
}
