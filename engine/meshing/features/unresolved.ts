// Finds the features that the finished mesh is too coarse for, and describes them.
import { formatNumber, formatPoint, plural } from "../../base/text.ts";
import { cross, distance, norm, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Simplex } from "../simplex_tree.ts";
import { faceName, type Shell } from "../surface/shell.ts";
import type { Demand, FeatureReading } from "./demand.ts";
import { type BodyFeature, type FeatureKind, type Floor, isCurve } from "./floor.ts";

/** If a face has several features, only the one that comes first in this list is reported. */
const PRECEDENCE: FeatureKind[] = ["concave", "rod", "wall", "convex", "narrow", "short"];
/** A curve that is refined as far as the floor allows cramps the tets only if over this share of its face is missed. */
const MISSED_SHARE = 0.2;
/** If the size is more than this many times a curve's radius, the tets beside the curve must be flat. */
const CRAMPED_CURVE = 2;
const LISTED = 3;

/** A feature at one of its places. */
export interface FeatureAtPoint {
  feature: BodyFeature;
  measure: number;
  point: Vec3;
}

export interface Unresolved {
  /** At most one feature for each face. Those that matter most to the stress come first. */
  findings: FeatureAtPoint[];
  /** The places where the tets cannot be well shaped. */
  cramped: Simplex[];
}

/** Where the mesh is too coarse for one feature. */
interface Miss {
  worst?: FeatureReading;
  area: number;
  /** Whether the mesh is not refined at all toward some part of the feature. */
  isLeft: boolean;
  cramped: Simplex[];
}

export function findUnresolved(
  shell: Shell,
  floor: Floor,
  demands: Demand[],
  areaOf: (face: number) => number,
): Unresolved {
  const missed = new Map<BodyFeature, Miss>();
  for (const { feature, readings: all } of demands) {
    const readings = all.filter(({ measure, size }) => floor.misses(feature, measure, size));
    if (readings.length === 0) continue;
    const [a, b = a, c = b] = readings;
    const miss = missed.get(feature) ?? { area: 0, isLeft: false, cramped: [] };
    missed.set(feature, miss);
    if (!isCurve(feature.kind) || a.size > CRAMPED_CURVE * a.measure) miss.cramped.push([a.point, b.point, c.point]);
    // A patch's curvature may be wild at a corner or along an edge, which says nothing of its shape.
    if (isCurve(feature.kind) && readings.length < 3) continue;
    miss.area += norm(cross(subtract(b.point, a.point), subtract(c.point, a.point))) / 2;
    miss.isLeft ||= readings.every(({ measure }) => floor.granted(feature, measure) === Infinity);
    if (!miss.worst || a.measure < 0.99 * miss.worst.measure) miss.worst = a;
  }
  const findings: FeatureAtPoint[] = [];
  const cramped: Simplex[][] = [];
  for (const [feature, miss] of missed) {
    if (!miss.worst) continue;
    const { kind, face } = feature;
    // The curvature grows without bound toward a cone's apex, which no mesh resolves.
    const hasPole = shell.charts[face].poles.size > 0;
    const isCramped = !isCurve(kind) || miss.area > MISSED_SHARE * areaOf(face) || miss.isLeft && !hasPole;
    if (isCramped) cramped.push(miss.cramped);
    // The stress peaks at the tightest bend of a concave face, however small a share of the face that is.
    if (isCramped || kind === "concave" && !hasPole) {
      findings.push({ feature, measure: miss.worst.measure, point: miss.worst.point });
    }
  }
  return { findings: distinct(shell, findings), cramped: cramped.flat() };
}

/**
 * Keeps one feature for each face, and drops the short edges and narrow places that are only the ends of another
 * feature.
 */
function distinct({ brep }: Shell, findings: FeatureAtPoint[]): FeatureAtPoint[] {
  const rank = ({ feature }: FeatureAtPoint): number =>
    feature.kind === "narrow" && feature.isCompact ? PRECEDENCE.length : PRECEDENCE.indexOf(feature.kind);
  const faces = new Set<number>();
  const corners = new Set<Vec3>();
  const kept: FeatureAtPoint[] = [];
  for (const finding of findings.sort((a, b) => rank(a) - rank(b) || a.measure - b.measure)) {
    const { feature: { kind, face, isCompact }, point, measure } = finding;
    const isLocal = kind === "short" || kind === "narrow" && isCompact;
    const isRepeat = isLocal &&
      (corners.has(point) || kept.slice(-100).some((other) => distance(other.point, point) <= 2 * measure));
    if (faces.has(face) || isRepeat) continue;
    faces.add(face);
    kept.push(finding);
    if (isLocal) continue;
    for (const { edge } of brep.faces[face].trims) {
      for (const vertex of brep.edges[edge].vertices) corners.add(brep.vertices[vertex]);
    }
  }
  return kept;
}

/** Describes a feature, as in "the concave face p.f3, of radius 0.2, near (1, 2, 3)". */
export function describeFinding(shell: Shell, { feature: { kind, face }, measure, point }: FeatureAtPoint): string {
  const name = faceName(shell, face);
  const amount = formatNumber(measure, 3);
  const what: Record<FeatureKind, string> = {
    concave: `the ${shell.isSheet ? "curved" : "concave"} face ${name}, of radius ${amount}`,
    convex: `the convex face ${name}, of radius ${amount}`,
    rod: `the convex face ${name}, of radius ${amount}`,
    wall: `the wall behind face ${name}, ${amount} thick`,
    narrow: `the face ${name}, ${amount} wide`,
    short: `an edge of face ${name}, ${amount} long`,
    clearance: `the curved face ${name}, which comes close to another`,
    chosen: `the size of ${amount} that "sizes" gives face ${name}`,
  };
  return `${what[kind]}, near ${formatPoint(point)}`;
}

/** `coarsening` is how many times as large the triangles are as the elements. */
export function unresolvedWarning(shell: Shell, floor: Floor, findings: FeatureAtPoint[], coarsening = 1): string {
  const listed = findings.slice(0, LISTED);
  const more = findings.length > LISTED ? `; and ${findings.length - LISTED} more` : "";
  const wanted = Math.min(...listed.map(({ feature, measure }) => floor.wanted(feature, measure))) / coarsening;
  const fault = shell.isSheet ? "elements there may be narrow" : "tets there may be flat";
  return `${plural(findings.length, "feature")} ${findings.length === 1 ? "is" : "are"} too small for the mesh to ` +
    `resolve: ${listed.map((finding) => describeFinding(shell, finding)).join("; ")}${more}. The shape is kept, but ` +
    `the ${fault} and their stresses rough. If those matter, give the face a size in "sizes", or ` +
    `give a "minSize" of ${formatNumber(wanted, 2)} or less.`;
}
