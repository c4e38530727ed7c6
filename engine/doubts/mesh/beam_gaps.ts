// Beams that meet, cross or lie along each other without being joined.
import { BoxTree, widened } from "../../base/box_tree.ts";
import { square } from "../../base/math.ts";
import { formatNumber, formatPoint } from "../../base/text.ts";
import { addScaled, distance, dot, nearestFraction, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { edgeKey, elementsAt, TOLERANCE } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import { AXIS_SHARE, END_SHARE, endsOf, isFreeEnd, lengthOf, radiiOf } from "./beam_reach.ts";
import type { Coincidence } from "./coincident.ts";
import { haveSameCorners } from "./duplicates.ts";
import type { NodeLinks } from "./joints.ts";
import { unmergedDoubts } from "./solid_doubts.ts";
import { andMore, elementAndOrigin, type MeshDoubt } from "./wording.ts";

/** Where two beams come nearest. */
export interface BeamGap {
  readonly beams: [number, number];
  /** The nearest point on the first beam. */
  readonly point: Vec3;
  readonly gap: number;
  /** The gap that counts as near for these two. */
  readonly reach: number;
  /** Per beam, its node at that place, if it has one. */
  readonly nodes: [number | undefined, number | undefined];
  readonly isAlong: boolean;
}

function gapTo(mesh: Mesh, node: number, beam: number): number {
  return nearestFraction(mesh.position(node), ...endsOf(mesh, beam)).gap;
}

function shareNode(mesh: Mesh, first: number, second: number): boolean {
  const { start, items } = mesh.connectivity;
  const a = start[first];
  const b = start[second];
  return items[a] === items[b] || items[a] === items[b + 1] || items[a + 1] === items[b] ||
    items[a + 1] === items[b + 1];
}

/** Two beams lie along each other where two of their ends, well apart, each lie on the other beam. */
function placeAlong(mesh: Mesh, first: number, second: number, shorter: number): Vec3 | undefined {
  const common = [[first, second], [second, first]]
    .flatMap(([own, other]) => [...mesh.nodesOf(own)].filter((node) => gapTo(mesh, node, other) <= TOLERANCE * shorter))
    .map((node) => mesh.position(node));
  const far = common.find((point) => distance(point, common[0]) > END_SHARE * shorter);
  return far && addScaled(far, subtract(common[0], far), 0.5);
}

/** The nearest points of two segments. */
function nearestPoints([a, b]: [Vec3, Vec3], [c, d]: [Vec3, Vec3]): [Vec3, Vec3] {
  const u = subtract(b, a);
  const v = subtract(d, c);
  const w = subtract(c, a);
  const determinant = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
  // Any start will do for parallel segments.
  const free = determinant > 0 ? (dot(u, w) * dot(v, v) - dot(v, w) * dot(u, v)) / determinant : 0;
  const start = addScaled(a, u, Math.max(0, Math.min(1, free)));
  const onSecond = addScaled(c, v, nearestFraction(start, c, d).fraction);
  return [addScaled(a, u, nearestFraction(onSecond, a, b).fraction), onSecond];
}

/** Whether two beams that share a node leave it in nearly one direction. A hub has many pairs, so it allocates nothing. */
function leaveTogether(
  { coordinates: x, connectivity: { start, items } }: Mesh,
  first: number,
  second: number,
): boolean {
  const a = 3 * items[start[first]];
  const b = 3 * items[start[first] + 1];
  const c = 3 * items[start[second]];
  const d = 3 * items[start[second] + 1];
  let product = 0;
  let firstSquared = 0;
  let secondSquared = 0;
  for (let i = 0; i < 3; i++) {
    product += (x[b + i] - x[a + i]) * (x[d + i] - x[c + i]);
    firstSquared += square(x[b + i] - x[a + i]);
    secondSquared += square(x[d + i] - x[c + i]);
  }
  return (a === c || b === d) === product > 0 && square(product) > (1 - TOLERANCE) * firstSquared * secondSquared;
}

function gapBetween(model: Model, first: number, second: number): BeamGap | undefined {
  const { mesh } = model;
  const meet = shareNode(mesh, first, second);
  if (meet && (!leaveTogether(mesh, first, second) || haveSameCorners(mesh, first, second))) return undefined;
  const beams: [number, number] = [first, second];
  const lengths = beams.map((beam) => lengthOf(mesh, beam));
  const shorter = Math.min(...lengths);
  const radii = beams.map((beam) => radiiOf(model, beam));
  const reachOf = (share: number, radius: "inner" | "outer"): number =>
    Math.max(share * shorter, Math.min(Math.max(radii[0][radius], radii[1][radius]), Math.max(...lengths) / 2));
  const points = nearestPoints(endsOf(mesh, first), endsOf(mesh, second));
  const gap = distance(...points);
  if (gap > reachOf(END_SHARE, "outer")) return undefined;
  const along = placeAlong(mesh, first, second, shorter);
  if (along) return { beams, point: along, gap: 0, reach: 0, nodes: [undefined, undefined], isAlong: true };
  if (meet) return undefined;
  const [one, other] = beams.map((beam, k) =>
    mesh.nodesOf(beam).find((node) => distance(mesh.position(node), points[k]) <= Math.max(gap, END_SHARE * shorter))
  );
  const isAtEnd = [one, other].some((node) => node !== undefined && isFreeEnd(mesh, node));
  const reach = isAtEnd ? reachOf(END_SHARE, "outer") : reachOf(AXIS_SHARE, "inner");
  return gap > reach ? undefined : { beams, point: points[0], gap, reach, nodes: [one, other], isAlong: false };
}

/** Every pair of beams that come near, the nearest first. */
export function beamGaps(model: Model): BeamGap[] {
  const { mesh } = model;
  const beams = mesh.derived(beamElements);
  const boxes = new Float64Array(6 * beams.length);
  beams.forEach((beam, k) => {
    const length = lengthOf(mesh, beam);
    const reach = Math.max(END_SHARE * length, Math.min(radiiOf(model, beam).outer, length / 2));
    boxes.set(widened(mesh.boxOf(mesh.nodesOf(beam)), reach), 6 * k);
  });
  const gaps: BeamGap[] = [];
  new BoxTree(boxes).visitPairs((a, b) => {
    const gap = gapBetween(model, beams[Math.min(a, b)], beams[Math.max(a, b)]);
    if (gap) gaps.push(gap);
  });
  return gaps.sort((p, q) =>
    Number(q.isAlong) - Number(p.isAlong) || p.gap - q.gap || p.beams[0] - q.beams[0] || p.beams[1] - q.beams[1]
  );
}

function isJoined(mesh: Mesh, joints: NodeLinks, first: number, second: number, reach: number): boolean {
  const groups = joints.direct();
  return mesh.nodesOf(first).some((a) =>
    mesh.nodesOf(second).some((b) =>
      groups.of(a) === groups.of(b) && Math.min(gapTo(mesh, a, second), gapTo(mesh, b, first)) <= reach
    )
  );
}

/**
 * Whether supports make a joint needless: where it would change nothing, and where a beam stops short at its own
 * support.
 */
function isSupported(mesh: Mesh, joints: NodeLinks, { nodes, gap, beams }: BeamGap): boolean {
  if (nodes.every((node) => node !== undefined && joints.isClamped(node))) return true;
  return gap > TOLERANCE * lengthOf(mesh, beams[0]) &&
    nodes.some((node) => node !== undefined && isFreeEnd(mesh, node) && joints.isPinned(node));
}

/**
 * One gap for each place that has no joint. A place is followed along both beams for as long as they stay near, so
 * members that close in on a joint at a sharp angle, or that a short link joins, are in order.
 */
function openGaps(mesh: Mesh, joints: NodeLinks, gaps: BeamGap[]): BeamGap[] {
  const seen = new Set<number>();
  return gaps.filter((found) => {
    if (seen.has(edgeKey(...found.beams))) return false;
    const reach = Math.max(found.reach, TOLERANCE * lengthOf(mesh, found.beams[0]));
    const place = new Map([[edgeKey(...found.beams), found.beams]]);
    let isOpen = found.isAlong || !isSupported(mesh, joints, found);
    for (const [key, pair] of place) {
      const meet = shareNode(mesh, ...pair);
      // Beams that lie along each other are reported even if they share a node.
      if (!(meet && found.isAlong) && isJoined(mesh, joints, ...pair, reach)) isOpen = false;
      const belongsToEarlier = seen.has(key) && !meet;
      if (belongsToEarlier && !found.isAlong) isOpen = false;
      seen.add(key);
      if (belongsToEarlier || meet && pair !== found.beams) continue;
      for (const [own, other] of [pair, [pair[1], pair[0]]]) {
        for (const node of mesh.nodesOf(own).filter((node) => gapTo(mesh, node, other) <= reach)) {
          for (const next of elementsAt(mesh, node)) {
            const isNew = next !== other && mesh.typeOf(next).family.hasAxis && !place.has(edgeKey(next, other));
            if (isNew) place.set(edgeKey(next, other), [next, other]);
          }
        }
      }
    }
    return isOpen;
  });
}

export function beamGapDoubts(mesh: Mesh, joints: NodeLinks, gaps: BeamGap[]): MeshDoubt[] {
  const along: BeamGap[] = [];
  const crossings: BeamGap[] = [];
  const ends: BeamGap[] = [];
  const pairs: Coincidence[] = [];
  for (const found of openGaps(mesh, joints, gaps)) {
    const [a, b] = found.nodes;
    const apart = a === undefined || b === undefined ? Infinity : distance(mesh.position(a), mesh.position(b));
    if (found.isAlong) along.push(found);
    else if (apart < Math.min(...found.beams.map((beam) => lengthOf(mesh, beam))) / 4) {
      pairs.push({ a: Math.min(a!, b!), b: Math.max(a!, b!), gap: apart });
    } else if (found.nodes.some((node) => node !== undefined && isFreeEnd(mesh, node))) ends.push(found);
    else crossings.push(found);
  }
  const named = ({ beams }: BeamGap): string => beams.map((beam) => elementAndOrigin(mesh, beam)).join(" and ");
  const isApart = ({ gap, beams }: BeamGap): boolean => gap > TOLERANCE * lengthOf(mesh, beams[0]);
  const toJoin = `To join them, give both a node there, or tie them with constraint.equation or constraint.coupling.`;
  return [
    ...along.slice(0, 1).map((found) => ({
      finding:
        `Beams overlap at ${formatPoint(found.point)}, where ${named(found)} lie along each other, so the member ` +
        `counts twice.${andMore(along.length, "place")}`,
      remedy: "Mesh each member once.",
    })),
    ...unmergedDoubts(mesh, pairs),
    ...ends.slice(0, 1).map((found) => {
      const own = found.nodes.findIndex((node) => node !== undefined && isFreeEnd(mesh, node));
      const where = isApart(found) ? `${formatNumber(found.gap, 3)} from the axis of` : "on";
      return {
        finding: `A beam ends at ${mesh.describeNode(found.nodes[own]!)}, ${where} ` +
          `${elementAndOrigin(mesh, found.beams[1 - own])}, but is not joined to it.${andMore(ends.length, "end")}`,
        remedy: toJoin,
      };
    }),
    ...crossings.slice(0, 1).map((found) => ({
      finding: `Beams cross at ${formatPoint(found.point)}${
        isApart(found) ? `, ${formatNumber(found.gap, 3)} apart,` : ""
      } but are not joined: ${named(found)}.${andMore(crossings.length, "crossing")}`,
      remedy: `${toJoin} Bracing that is meant to pass freely needs no change.`,
    })),
  ];
}
