// The features that the body's edges show: their curvature, short edges and narrow faces.
import { distance, type Vec3 } from "../../base/vec3.ts";
import type { Trace } from "../surface/edges.ts";
import type { Shell } from "../surface/shell.ts";
import type { SizeAt } from "../surface/site.ts";
import type { SegmentSearch } from "../surface/wireframe.ts";
import type { CurvedFace } from "./curved_faces.ts";
import { addAlong, type Demand, type FeatureReading, isNotable } from "./demand.ts";
import { ASPECT, type BodyFeature, type Floor } from "./floor.ts";

/** A narrow place is compact if it is at most this many widths long. */
const COMPACT = 24;

/** An edge that curves is a feature of the same kind as the most demanding of its faces. */
export function curveDemands(
  { facesOf }: Shell,
  traces: Trace[],
  curvedFaces: (CurvedFace | undefined)[],
  { rules }: Floor,
  size: number,
): Demand[] {
  return traces.flatMap(({ pieces, length }, edge) => {
    const bent = pieces.filter(({ curvature }) => rules.angle < size * curvature);
    if (bent.length === 0) return [];
    const beside = facesOf[edge].flatMap((face) => curvedFaces[face] ?? [])
      .map(({ concave, convex, curvature }) => curvature < 0 ? concave : convex);
    const { kind, face } = beside.find(({ kind }) => kind !== "convex") ?? beside[0] ??
      { kind: "concave", face: facesOf[edge][0] };
    // A kink has no radius, so the edge's whole length sets the smallest size.
    const least = Math.min(rules.minSize ?? Infinity, rules.defaultFloor, length * rules.angle / (8 * Math.PI));
    const feature: BodyFeature = { kind, face, isCompact: beside.every(({ isCompact }) => isCompact), least };
    return bent.map(({ start, end, from, to, curvature }) => ({
      feature,
      readings: [
        { point: from, place: [start, 0], measure: 1 / curvature, size },
        { point: to, place: [end, 0], measure: 1 / curvature, size },
      ],
    }));
  });
}

/** The demands of the edges that the user gave a size. */
export function chosenEdgeDemands({ brep, facesOf }: Shell, traces: Trace[], floor: Floor, sizes: number[]): Demand[] {
  const demands: Demand[] = [];
  sizes.forEach((size, edge) => {
    if (size === Infinity) return;
    const feature: BodyFeature = { kind: "chosen", face: facesOf[edge][0], isCompact: false, least: 0 };
    const readingAt = (point: Vec3, t: number): FeatureReading => ({ point, place: [t, 0], measure: size, size });
    for (const { start, end, from, to } of traces[edge].pieces) {
      const readings = [readingAt(from, start), readingAt(to, end)];
      addAlong(demands, floor, { feature, readings }, ([t]) => brep.edges[edge].at(t));
    }
  });
  return demands;
}

export function shortDemands({ brep, facesOf }: Shell, traces: Trace[], sizeAt: SizeAt, largest: number): Demand[] {
  return brep.edges.flatMap(({ kind, vertices, range }, edge) => {
    const measure = traces[edge].length;
    if (kind === "pole" || ASPECT * measure >= largest) return [];
    const readings = vertices.map((vertex, end): FeatureReading => {
      const point = brep.vertices[vertex];
      return { point, place: [range[end], 0], measure, size: sizeAt(point) };
    });
    return [{ feature: { kind: "short", face: facesOf[edge][0], isCompact: true, least: 0 }, readings }];
  });
}

/** Finds where two edges of one face, with no vertex in common, run close together. */
export function narrowDemands({ brep, facesOf }: Shell, search: SegmentSearch, floor: Floor, sizeAt: SizeAt): Demand[] {
  const { points, divisions } = search.wireframe;
  const demands: Demand[] = [];
  const isCandidate = new Uint8Array(brep.edges.length);
  const edgesAt = brep.vertices.map((): number[] => []);
  brep.edges.forEach(({ vertices }, edge) => vertices.forEach((vertex) => edgesAt[vertex].push(edge)));
  const sizes = new Float64Array(points.length);
  brep.faces.forEach(({ trims }, face) => {
    for (const { edge } of trims) isCandidate[edge] = 1;
    for (const edge of new Set(trims.map(({ edge }) => edge))) {
      const { vertices, at } = brep.edges[edge];
      const { nodes, parameters } = divisions[edge];
      const touching = edgesAt[vertices[0]].concat(edgesAt[vertices[1]]).filter((other) =>
        facesOf[other].includes(face)
      );
      for (const other of touching) isCandidate[other] = 0;
      const readings = nodes.map((node, i): FeatureReading | undefined => {
        const point = points[node];
        const size = sizes[node] ||= sizeAt(point);
        // A chord lies up to a tenth of its length from its curve.
        const margin = 0.1 * distance(point, points[nodes[i === 0 ? 1 : i - 1]]);
        const foot = search.foot(point, size / ASPECT + margin, isCandidate);
        return foot && ASPECT * foot.distance < size
          ? { point, place: [parameters[i], 0], measure: foot.distance, size }
          : undefined;
      });
      for (const other of touching) isCandidate[other] = 1;
      if (!readings.some(Boolean)) continue;
      const feature: BodyFeature = { kind: "narrow", face, isCompact: lengthInWidths(readings) <= COMPACT, least: 0 };
      readings.forEach((reading, i) => {
        const next = readings[i + 1];
        if (!reading || !next && readings[i - 1]) return;
        const demand = { feature, readings: next ? [reading, next] : [reading] };
        if (demand.readings.some((one) => isNotable(floor, feature, one))) {
          addAlong(demands, floor, demand, ([t]) => at(t));
        }
      });
    }
    for (const { edge } of trims) isCandidate[edge] = 0;
  });
  return demands;
}

function lengthInWidths(readings: (FeatureReading | undefined)[]): number {
  return readings.reduce((sum, reading, i) => {
    const next = readings[i + 1];
    return reading && next ? sum + 2 * distance(reading.point, next.point) / (reading.measure + next.measure) : sum;
  }, 0);
}
