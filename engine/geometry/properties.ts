// Areas, volume and centroids of a boundary. The divergence theorem turns the volume into integrals over the faces, and
// Green's turns each of those into ∮ (∫ f du) dv along its edges. OpenCascade's own routine is not used, as it
// leaves open the gaps that a boolean may leave between edges at a vertex, which can cost several per cent.
import { listUnder } from "../base/list_map.ts";
import { add, addScaled, distance, scale, type Vec3 } from "../base/vec3.ts";
import type { Brep, Edge, Face, FaceType, Trim, Vec2 } from "./brep.ts";
import { boxOf, steps } from "./extent.ts";
import { CUBIC, KRONROD, refine, slopeMatrix } from "./kronrod.ts";

/** This relative accuracy is enough for a check, or to choose the size of elements. */
export const ROUGH_ACCURACY = 1e-5;

/** When a face is measured a second time, its tolerance may be tightened by this factor at most. */
const FINEST_SHARE = 1e-3;

const SLOPES = slopeMatrix(KRONROD.points, KRONROD.weights);
const CHECK_SLOPES = slopeMatrix(KRONROD.points, KRONROD.check);

export interface FaceProperties {
  name: string;
  names: string[];
  type: FaceType;
  area: number;
  center: Vec3;
}

export interface BodySize {
  volume: number;
  area: number;
}

export interface BodyProperties extends BodySize {
  center: Vec3;
  faces: FaceProperties[];
}

/** Eight numbers: the area and its three first moments, then the volume and its three. */
type Moments = number[];

/** The moments that a rule gives, and how far its area and volume are from those of the coarser rule that checks it. */
interface MomentEstimate {
  moments: Moments;
  areaError: number;
  volumeError: number;
}

/** `accuracy` is relative. The default suits a report; a check can do with less, and is quicker. */
export function measureBrep(brep: Brep, accuracy = 1e-8): BodyProperties {
  const [low, high] = boxOf(
    brep.faces.flatMap(({ trims }) =>
      trims.flatMap(({ edge }) => steps(brep.edges[edge].range, 2).map(brep.edges[edge].at))
    ),
  );
  const origin = scale(add(low, high), 0.5);
  const size = distance(low, high) / 2;
  const first = brep.faces.map((face) => faceMoments(brep, face, origin, size, accuracy));
  // In a thin body the faces' contributions to the volume nearly cancel, so each must be more exact than the volume
  // itself.
  const allowed = accuracy * Math.abs(first.reduce((sum, { moments }) => sum + moments[4], 0));
  const centre = (moments: Moments, at: number): Vec3 =>
    addScaled(origin, [moments[at + 1], moments[at + 2], moments[at + 3]], 1 / moments[at]);
  const total = noMoments();
  const faces = brep.faces.map((face, index): FaceProperties => {
    const share = Math.max(allowed / first[index].volumeError, FINEST_SHARE);
    const { moments } = share < 0.5 ? faceMoments(brep, face, origin, size, share * accuracy / 2) : first[index];
    addTo(total, moments, 1);
    return { name: face.names[0], names: face.names, type: face.type, area: moments[0], center: centre(moments, 0) };
  });
  return { volume: total[4], area: total[0], center: centre(total, 4), faces };
}

function noMoments(): Moments {
  return [0, 0, 0, 0, 0, 0, 0, 0];
}

function addTo(sum: Moments, part: Moments, factor: number): void {
  for (let k = 0; k < 8; k++) sum[k] += factor * part[k];
}

function noEstimate(): MomentEstimate {
  return { moments: noMoments(), areaError: 0, volumeError: 0 };
}

/** Adds an accepted part to a sum. The errors are added by their size, so they never cancel. */
function gather(sum: MomentEstimate, part: MomentEstimate, sign: number): void {
  addTo(sum.moments, part.moments, sign);
  sum.areaError += Math.abs(part.areaError);
  sum.volumeError += Math.abs(part.volumeError);
}

/** Accepts errors that are small beside the given area and volume. */
function within(accuracy: number, area: number, volume: number): (estimate: MomentEstimate) => boolean {
  return ({ areaError, volumeError }) =>
    !(Math.abs(areaError) > accuracy * area || Math.abs(volumeError) > accuracy * volume);
}

/** The integrals over u, at one v. */
function alongU(face: Face, origin: Vec3, from: number, to: number, v: number): MomentEstimate {
  const { points, weights, check } = face.type === "plane" ? CUBIC : KRONROD;
  const moments = noMoments();
  const length = to - from;
  let areaError = 0;
  let volumeError = 0;
  for (let i = 0; i < points.length; i++) {
    const { point, du, dv } = face.at(from + length * points[i], v);
    const x = point[0] - origin[0];
    const y = point[1] - origin[1];
    const z = point[2] - origin[2];
    const nx = du[1] * dv[2] - du[2] * dv[1];
    const ny = du[2] * dv[0] - du[0] * dv[2];
    const nz = du[0] * dv[1] - du[1] * dv[0];
    const stretch = length * Math.sqrt(nx * nx + ny * ny + nz * nz);
    const outflow = (face.reversed ? -length : length) * (x * nx + y * ny + z * nz);
    const area = weights[i] * stretch;
    const flux = weights[i] * outflow;
    moments[0] += area;
    moments[1] += area * x;
    moments[2] += area * y;
    moments[3] += area * z;
    moments[4] += flux / 3;
    moments[5] += flux * x / 4;
    moments[6] += flux * y / 4;
    moments[7] += flux * z / 4;
    areaError += area - check[i] * stretch;
    volumeError += (flux - check[i] * outflow) / 3;
  }
  return { moments, areaError, volumeError };
}

function faceMoments({ edges }: Brep, face: Face, origin: Vec3, size: number, accuracy: number): MomentEstimate {
  const trims = face.trims.filter(({ side }) => side !== "both");
  const start = endOf(edges, trims[0], "start").uv;

  const upTo = (u: number, v: number): MomentEstimate => {
    const first = alongU(face, origin, start[0], u, v);
    const area = Math.abs(first.moments[0]);
    const isSettled = within(accuracy, area, Math.abs(first.moments[4]) + area * size / 3);
    if (isSettled(first)) return first;
    const sum = noEstimate();
    const over = (a: number, b: number): MomentEstimate => alongU(face, origin, a, b, v);
    refine([start[0], u], face.axes?.[0].breaks ?? [], first, over, isSettled, (part) => gather(sum, part, 1));
    return sum;
  };

  const alongCurve = (uv: Trim["uv"], from: number, to: number): MomentEstimate & { innerError: number } => {
    const places = KRONROD.points.map((x) => uv(from + (to - from) * x));
    const estimate = { ...noEstimate(), innerError: 0 };
    places.forEach(([u, v], i) => {
      let weight = 0;
      let check = 0;
      for (let j = 0; j < places.length; j++) {
        weight += KRONROD.weights[i] * SLOPES[i][j] * (places[j][1] - v);
        check += KRONROD.check[i] * CHECK_SLOPES[i][j] * (places[j][1] - v);
      }
      if (Math.abs(weight) <= 1e-14 * Math.abs(v) || u === start[0]) return;
      const { moments: inner, volumeError } = upTo(u, v);
      addTo(estimate.moments, inner, weight);
      estimate.innerError += Math.abs(weight * volumeError);
      estimate.areaError += (weight - check) * inner[0];
      estimate.volumeError += (weight - check) * inner[4];
    });
    return estimate;
  };

  /** Integrates along a straight line in (u, v). The line must lie on a plane or be very short. */
  const addLine = (sum: Moments, [u, v]: Vec2, [uEnd, vEnd]: Vec2): void => {
    if (v === vEnd) return;
    for (const x of CUBIC.points) addTo(sum, upTo(u + x * (uEnd - u), v + x * (vEnd - v)).moments, (vEnd - v) / 2);
  };

  const result = noEstimate();
  const total = result.moments;
  const starts = new Map<number, Vec2[]>();
  for (const trim of trims) {
    const { vertex, uv } = endOf(edges, trim, "start");
    listUnder(starts, vertex).push(uv);
  }
  const curved: { trim: Trim; first: ReturnType<typeof alongCurve> }[] = [];
  for (const trim of trims) {
    const { kind, range } = edges[trim.edge];
    const { vertex, uv: end } = endOf(edges, trim, "end");
    if (face.type === "plane" && kind === "line") addLine(total, endOf(edges, trim, "start").uv, end);
    else curved.push({ trim, first: alongCurve(trim.uv, ...range) });
    const gapTo = ([u, v]: Vec2): number => Math.abs(u - end[0]) + Math.abs(v - end[1]);
    const next = (starts.get(vertex) ?? [end]).reduce((p, q) => gapTo(p) <= gapTo(q) ? p : q);
    if (Math.abs(next[1] - end[1]) > 1e-12 * Math.abs(end[1])) addLine(total, end, next);
  }
  const area = curved.reduce((sum, { first }) => sum + Math.abs(first.moments[0]), Math.abs(total[0]));
  const isSettled = within(accuracy, area, area * size / 3);
  for (const { trim: { edge, side, uv }, first } of curved) {
    const take = (part: typeof first): void => {
      gather(result, part, side === "left" ? 1 : -1);
      result.volumeError += part.innerError;
    };
    refine(edges[edge].range, edges[edge].axis?.breaks ?? [], first, (a, b) => alongCurve(uv, a, b), isSettled, take);
  }
  return result;
}

/** Where a trim starts or ends, on the way round with the face to the left. */
function endOf(edges: Edge[], { edge, side, uv }: Trim, which: "start" | "end"): { vertex: number; uv: Vec2 } {
  const index = (which === "end") === (side === "left") ? 1 : 0;
  return { vertex: edges[edge].vertices[index], uv: uv(edges[edge].range[index]) };
}

export function scaleSize({ volume, area }: BodySize, factor: number): BodySize {
  return { volume: volume * factor * factor * factor, area: area * factor * factor };
}

export function totalSize(pieces: readonly { size: BodySize }[]): BodySize {
  return {
    volume: pieces.reduce((sum, { size }) => sum + size.volume, 0),
    area: pieces.reduce((sum, { size }) => sum + size.area, 0),
  };
}
