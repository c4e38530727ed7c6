// Integration over the part of one face that another covers. The two are clipped in the plane of the first, so that no
// point of a rule straddles an edge of either mesh. That is what makes a mortar method pass the patch test.
import { cross, dot, normalize, subtract, type Vec3 } from "../../base/vec3.ts";
import { lineRule, triRule } from "../../elements/quadrature.ts";
import { type PlacedTile, TilePoint } from "./placed_tile.ts";
import type { Piece } from "./tile.ts";

/** `weight` is a natural area of the first tile. The points are valid until the visitor returns. */
export type OverlapVisitor = (weight: number, own: TilePoint, other: TilePoint) => void;

/** x and y of each corner, in turn. */
type Polygon = number[];

/** An overlap under this share of a piece is rounding. */
const SLIVER = 1e-10;

const OWN = new TilePoint();
const OTHER = new TilePoint();

/**
 * Visits the points of a rule of some degree on the overlap of two tiles, as seen along the normal of `own`. Degree 0 gives one
 * point for each pair of pieces. The tiles may face each other or not. Where either is curved, the two points lie
 * opposite each other only nearly; `TilePoint.slopeAlong` can make up the rest.
 */
export function visitOverlap(own: PlacedTile, other: PlacedTile, degree: number, visit: OverlapVisitor): void {
  const overlap = own.tile.sense === 0 ? overlapOfPolygons : overlapOfLines;
  overlap(own, other, degree, visit);
}

function overlapOfLines(own: PlacedTile, other: PlacedTile, degree: number, visit: OverlapVisitor): void {
  own.corners.forEach(([start, end], p) => {
    const along = subtract(end, start);
    const [[first], [last]] = own.tile.pieces[p];
    other.corners.forEach((ends, q) => {
      const [a, b] = ends.map((corner) => dot(subtract(corner, start), along) / dot(along, along));
      const from = Math.max(0, Math.min(a, b));
      const length = Math.min(1, Math.max(a, b)) - from;
      if (!(length > SLIVER)) return;
      const [[atA], [atB]] = other.tile.pieces[q];
      for (const { point: [r], weight } of lineRule(degree)) {
        const share = from + length * (1 + r) / 2;
        OWN.moveTo(own, first + share * (last - first), 0);
        OTHER.moveTo(other, atA + (share - a) / (b - a) * (atB - atA), 0);
        visit(weight * length * (last - first) / 2, OWN, OTHER);
      }
    });
  });
}

function overlapOfPolygons(own: PlacedTile, other: PlacedTile, degree: number, visit: OverlapVisitor): void {
  own.corners.forEach((corners, p) => {
    const flattened = flattening(corners);
    const window = flattened(corners);
    const least = SLIVER * signedArea(window);
    other.corners.forEach((others, q) => {
      const outline = flattened(others);
      const common = clipped(outline, window);
      if (!(Math.abs(signedArea(common)) > least)) return;
      samplePolygon(common, degree, (x, y, area) => {
        const naturalPerArea = moveToFlat(OWN, own, own.tile.pieces[p], window, x, y);
        moveToFlat(OTHER, other, other.tile.pieces[q], outline, x, y);
        visit(area * naturalPerArea, OWN, OTHER);
      });
    });
  });
}

/** Gives the projection on the plane of some corners, in which they run anticlockwise. */
function flattening(corners: readonly Vec3[]): (points: readonly Vec3[]) => Polygon {
  const [origin] = corners;
  const diagonal = subtract(corners[2], origin);
  const first = normalize(diagonal);
  const second = normalize(cross(cross(diagonal, subtract(corners[3] ?? origin, corners[1])), first));
  return (points) => {
    const polygon: Polygon = [];
    for (const point of points) {
      const arm = subtract(point, origin);
      polygon.push(dot(arm, first), dot(arm, second));
    }
    return polygon;
  };
}

function signedArea(polygon: Polygon): number {
  let twice = 0;
  for (let k = 2; k + 2 < polygon.length; k += 2) twice += twiceTheArea(polygon[0], polygon[1], polygon, k, k + 2);
  return twice / 2;
}

/** Of the triangle from a point to two corners of a polygon. */
function twiceTheArea(x: number, y: number, polygon: Polygon, a: number, b: number): number {
  return (polygon[a] - x) * (polygon[b + 1] - y) - (polygon[a + 1] - y) * (polygon[b] - x);
}

/** The part of a polygon within a convex, anticlockwise window, by the method of Sutherland and Hodgman. */
function clipped(polygon: Polygon, window: Polygon): Polygon {
  for (let edge = 0; edge < window.length && polygon.length > 0; edge += 2) {
    const end = (edge + 2) % window.length;
    const kept: Polygon = [];
    let x = polygon[polygon.length - 2];
    let y = polygon[polygon.length - 1];
    let inside = twiceTheArea(x, y, window, edge, end);
    for (let k = 0; k < polygon.length; k += 2) {
      const next = twiceTheArea(polygon[k], polygon[k + 1], window, edge, end);
      const share = inside / (inside - next);
      if (inside * next < 0) kept.push(x + share * (polygon[k] - x), y + share * (polygon[k + 1] - y));
      x = polygon[k];
      y = polygon[k + 1];
      inside = next;
      if (inside >= 0) kept.push(x, y);
    }
    polygon = kept;
  }
  return polygon;
}

/** Its triangles meet at its centroid, so that it does not matter which corner comes first. */
function samplePolygon(polygon: Polygon, degree: number, visit: (x: number, y: number, area: number) => void): void {
  const area = signedArea(polygon);
  let x = 0;
  let y = 0;
  for (let k = 2; k + 2 < polygon.length; k += 2) {
    const share = twiceTheArea(polygon[0], polygon[1], polygon, k, k + 2) / (6 * area);
    x += share * (polygon[0] + polygon[k] + polygon[k + 2]);
    y += share * (polygon[1] + polygon[k + 1] + polygon[k + 3]);
  }
  if (degree === 0) return visit(x, y, Math.abs(area));
  for (let a = 0; a < polygon.length; a += 2) {
    const b = (a + 2) % polygon.length;
    const twice = Math.sign(area) * twiceTheArea(x, y, polygon, a, b);
    if (Math.abs(twice) <= Number.EPSILON * Math.abs(area)) continue;
    for (const { point, weight } of triRule(degree)) {
      visit(
        x + point[0] * (polygon[a] - x) + point[1] * (polygon[b] - x),
        y + point[0] * (polygon[a + 1] - y) + point[1] * (polygon[b + 1] - y),
        weight * twice,
      );
    }
  }
}

/** Moves a point to where a piece, flattened to `outline`, has the place x, y. It gives the natural area per flat area. */
function moveToFlat(point: TilePoint, tile: PlacedTile, piece: Piece, outline: Polygon, x: number, y: number): number {
  const last = outline.length - 2;
  const twistX = last === 4 ? 0 : outline[0] - outline[2] + outline[4] - outline[6];
  const twistY = last === 4 ? 0 : outline[1] - outline[3] + outline[5] - outline[7];
  let u = 0.5;
  let v = 0.5;
  let determinant = 1;
  for (let iteration = 0, step = 1; iteration < 12 && step > 1e-12; iteration++) {
    const xByU = outline[2] - outline[0] + v * twistX;
    const yByU = outline[3] - outline[1] + v * twistY;
    const xByV = outline[last] - outline[0] + u * twistX;
    const yByV = outline[last + 1] - outline[1] + u * twistY;
    const missX = x - outline[0] - u * xByU - v * (outline[last] - outline[0]);
    const missY = y - outline[1] - u * yByU - v * (outline[last + 1] - outline[1]);
    determinant = xByU * yByV - xByV * yByU;
    const byU = (missX * yByV - missY * xByV) / determinant;
    const byV = (missY * xByU - missX * yByU) / determinant;
    // A warped face that is seen from the side may fold over, and then Newton's method would run away.
    u = Math.max(0, Math.min(1, u + byU || 0));
    v = Math.max(0, Math.min(1, v + byV || 0));
    step = last === 4 ? 0 : Math.abs(byU) + Math.abs(byV);
  }
  const origin = piece[0];
  const end = piece[piece.length - 1];
  const rByU = piece[1][0] - origin[0];
  const sByU = piece[1][1] - origin[1];
  const rByV = end[0] - origin[0];
  const sByV = end[1] - origin[1];
  point.moveTo(tile, origin[0] + u * rByU + v * rByV, origin[1] + u * sByU + v * sByV);
  return Math.abs((rByU * sByV - rByV * sByU) / determinant);
}
