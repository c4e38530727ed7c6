// Cuts an analytical rigid surface into facets, which are quadratic if it curves anywhere.
import { InputError } from "../../../base/errors.ts";
import { cos, sin } from "../../../base/math.ts";
import { memoized } from "../../../base/memo.ts";
import { formatNumber } from "../../../base/text.ts";
import { cross, distance, dot, norm, perpendiculars, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import { at, canonical, type Card } from "../card.ts";
import type { Deck, IdScope, InstanceMotion } from "../deck.ts";
import { axesFrom, GLOBAL_AXES, placed, turned, unit } from "../placement.ts";
import type { DataLine } from "../row.ts";
import type { ToolFacet } from "./layer.ts";
import { isClosed, type ProfileCurve, readProfile } from "./profile.ts";
import type { Workpiece } from "./workpiece.ts";

/** By the type of a surface, the lines that place it. */
const FRAME_LINES: Record<string, number> = { SEGMENTS: 0, CYLINDER: 2, REVOLUTION: 1 };
export const ANALYTICAL_TYPES = Object.keys(FRAME_LINES);

/** The facets of a whole circle. A parabola strays from an arc by the fourth power of its angle over 512: 1e-5 of the radius. */
const ROUND = 24;
/** Near the workpiece a facet is twice as long as its elements, unless over this many would then span it. */
const ACROSS = { plane: 100, space: 12 };
/** A point is on the axis within this share of the length of the line. */
const ON_AXIS = 1e-6;

/** The least and the greatest of each coordinate. */
type Bounds = [Vec3, Vec3];

export function isAnalytical(card: Card): boolean {
  return card.is("SURFACE") && ANALYTICAL_TYPES.includes(card.word("TYPE"));
}

/** It adds the facets' nodes to the mesh. */
export function sweptFacets(card: Card, deck: Deck, scope: IdScope, workpiece: Workpiece): ToolFacet[] {
  const { mesh } = deck;
  const type = card.word("TYPE");
  const rows = [...card.rows()].filter((row) => row.length > 0);
  const start = rows.findIndex((row) => canonical(row.text(0)) === "START");
  const filletRadius = card.real("FILLET RADIUS", 0);
  if (filletRadius < 0) throw new InputError("FILLET RADIUS cannot be negative. Correct it.");
  const curves = readProfile(start < 0 ? [] : rows.slice(start), filletRadius);
  const own = localFrame(type, rows.slice(0, start));
  const frame = {
    origin: placed(scope.placement, own.origin),
    axes: own.axes.map((axis) => turned(scope.placement, axis)) as InstanceMotion["axes"],
  };
  const isRound = type === "REVOLUTION";
  const bounds = boundsOf(workpiece.points.map((point): Vec3 => {
    const [x, y, z] = frame.axes.map((axis) => dot(axis, subtract(point, frame.origin)));
    return isRound ? [norm([x, 0, z]), y, 0] : [x, y, z];
  }));
  const size = Math.max(2 * workpiece.size, distance(...bounds) / ACROSS[type === "SEGMENTS" ? "plane" : "space"]);
  const line = [
    curves[0].pointAt(0),
    ...curves.flatMap((curve) => pointsOn(curve, [0, 1], { bounds, size, leastSize: workpiece.leastSize })),
  ];
  const reach = ON_AXIS * distance(...boundsOf(line));
  if (isRound && line.some(([radius]) => radius < -reach)) {
    throw new InputError("The line of this surface crosses its axis. Keep its first coordinate at 0 or above.");
  }
  const stations = type === "SEGMENTS"
    ? [0]
    : isRound
    ? Array.from({ length: 2 * ROUND + 1 }, (_, k) => Math.PI * k / ROUND)
    : stationsAlong(bounds, size);
  if (type === "CYLINDER") {
    const margin = formatNumber(bounds[0][2] - stations[0], 3);
    deck.report.warn(
      card.place,
      `This cylinder is not endless here: it reaches ${margin} beyond the parts each way.`,
      "cylinder",
    );
  }
  const isOnAxis = (i: number): boolean => isRound && line[i][0] <= reach;
  const nodeOf = memoized((key: number): number => {
    const [x, y] = line[key % line.length];
    const station = stations[Math.floor(key / line.length)];
    const radius = isOnAxis(key % line.length) ? 0 : x;
    const local: Vec3 = isRound ? [radius * cos(station), y, radius * sin(station)] : [x, y, station];
    return mesh.addNode(mesh.nodeIds.highest + 1, ...placed(frame, local));
  });
  const period = line.length - Number(isClosed(curves));
  const node = (i: number, k: number): number =>
    nodeOf(i % period + line.length * (isOnAxis(i) ? 0 : isRound ? k % (2 * ROUND) : k));
  const isCurved = isRound || curves.some(({ turn }) => turn !== 0);
  const facets: ToolFacet[] = [];
  for (let i = 0; i + 2 < line.length; i += 2) {
    if (type === "SEGMENTS") {
      facets.push({ corners: [node(i, 0), node(i + 2, 0)], middles: isCurved ? [node(i + 1, 0)] : [] });
    }
    for (let k = 0; k + 2 < stations.length && !isOnAxis(i + 1); k += 2) {
      const corners = [node(i, k), node(i, k + 2), node(i + 2, k + 2), node(i + 2, k)];
      const middles = isCurved ? [node(i, k + 1), node(i + 1, k + 2), node(i + 2, k + 1), node(i + 1, k)] : [];
      const isEdge = (_: number, a: number): boolean => corners[a] !== corners[(a + 1) % 4];
      facets.push({ corners: corners.filter(isEdge), middles: middles.filter(isEdge) });
    }
  }
  if (facets.length > 0) return facets;
  throw new InputError("The line of this surface lies on its axis. Give each point its radius first.");
}

/** The line lies in the plane of the first two axes, and the second is that of a revolution. In a part they are its own. */
function localFrame(type: string, rows: readonly DataLine[]): InstanceMotion {
  if (rows.length === 0) return { origin: [0, 0, 0], axes: GLOBAL_AXES };
  const [first, second] = rows;
  if (rows.length !== FRAME_LINES[type]) {
    throw new InputError(
      "Before its START, a CYLINDER takes two lines with the points a and b, and c; a REVOLUTION one with a and b; " +
        "and SEGMENTS none. Correct them.",
    );
  }
  const origin = at(first, () => first.atMost(6).vector(0));
  const along = at(first, () => unit(subtract(first.vector(3), origin), "The line from a to b"));
  if (!second) {
    const [radial] = perpendiculars(along);
    return { origin, axes: axesFrom(radial, along) };
  }
  // The point c lies on the negative third axis.
  const third = at(second, () => scale(subtract(second.atMost(3).vector(0), origin), -1));
  const axes = at(second, () => axesFrom(along, cross(third, along)));
  if (Math.abs(dot(along, third)) <= 1e-4 * norm(third)) return { origin, axes };
  throw new InputError("The lines from a to b and from a to c are not at right angles. Move c.");
}

function boundsOf(points: readonly Vec3[]): Bounds {
  return [Math.min, Math.max].map((end) =>
    points.reduce((a, b): Vec3 => [end(a[0], b[0]), end(a[1], b[1]), end(a[2], b[2])])
  ) as Bounds;
}

/**
 * The middle and the end of each piece. Pieces grow with their distance from the workpiece, and turn by half as much where
 * that has smaller elements.
 */
function pointsOn(
  curve: ProfileCurve,
  [from, to]: number[],
  fineness: { bounds: Bounds; size: number; leastSize: number },
): Vec3[] {
  const { bounds, size, leastSize } = fineness;
  const [start, middle, end] = [from, (from + to) / 2, to].map(curve.pointAt);
  const [low, high] = bounds;
  const apart = norm([0, 1, 2].map((i) => i < 2 ? Math.max(0, low[i] - middle[i], middle[i] - high[i]) : 0) as Vec3);
  const facets = Math.abs(curve.turn) * (to - from) / (2 * Math.PI) * ROUND - 1e-3;
  const longest = (facets > 0.5 ? leastSize : size) + apart;
  const count = facets > 1 ? Math.ceil(facets) : distance(start, end) > longest ? 2 : 1;
  if (count === 1) return [middle, end];
  const shareAt = (k: number): number => from + (to - from) * k / count;
  return Array.from({ length: count }, (_, k) => pointsOn(curve, [shareAt(k), shareAt(k + 1)], fineness)).flat();
}

/** The corners and the middles along a cylinder. It overhangs the workpiece by that one's own diagonal. */
function stationsAlong(bounds: Bounds, size: number): number[] {
  const [[, , low], [, , high]] = bounds;
  const count = Math.ceil((high - low) / size) + 1;
  const spare = (high - low) / count / 2;
  const margin = spare + distance(...bounds);
  const inner = Array.from({ length: count + 1 }, (_, k) => low - spare + (high - low + 2 * spare) * k / count);
  const corners = [low - margin, ...spare > 0 ? inner : [low], high + margin];
  return corners.flatMap((corner, k) => k === 0 ? [corner] : [(corners[k - 1] + corner) / 2, corner]);
}
