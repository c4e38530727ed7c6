// Finds the axis of a shank of solids or plane elements, and the middle of its plain stretch, from its surface alone.
import { InputError } from "../../base/errors.ts";
import { square } from "../../base/math.ts";
import { addScaled, AXES, cross, dot, norm, normalize, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import { isAxisymmetric } from "../../elements/families.ts";
import { symmetricEigen } from "../../linalg/eigen/symmetric_eigen.ts";
import { sampleFacet } from "../integration.ts";
import type { Mesh } from "../mesh.ts";
import { holds } from "../selection.ts";
import { elementOfFace, FACE_STRIDE, faceOf, faceTwins, Tolerances } from "../topology.ts";

export interface CuttingPlane {
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** A face of the hull of the picked elements. */
interface HullFace {
  readonly nodes: readonly number[];
  /** The integral of its outward normal. */
  readonly vector: Vec3;
  readonly area: number;
  /** Whether it is joined to something that was not picked. */
  readonly isJoined: boolean;
}

/** A stretch along an axis over which the section keeps its area. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly area: number;
  /** Whether the shank is thicker on both sides of it, as between a head and a nut. */
  readonly isWaist: boolean;
}

const STATIONS = 200;
/** A stretch is plain while its area stays within this share. It allows for the facets of a coarse mesh. */
const PLAIN = 0.08;
/** A shorter stretch, as a share of the whole length, is a washer, a chamfer or a piece of a curve. */
const SHORTEST = 0.1;
/** A stretch is as thin as the thinnest up to this factor, and a head is thicker by it. */
const THICKER = 1.3;
/** The axis must have a plain stretch this many times as long as any other direction has. */
const CLEARLY = 1.2;
/** A face runs along an axis while the sine between them is under these, in one fit after another. */
const SLOPES = [0.6, 0.4, 0.25];
/** The cosine of 3°. */
const SQUARE_ON = 0.9986;

/** The plane across the middle of a shank. `joined` holds the nodes at which something is tied to it. */
export function middleOfShank(
  mesh: Mesh,
  elements: readonly number[],
  joined: ReadonlySet<number>,
  axis?: Vec3,
): CuttingPlane {
  const hull = hullOf(mesh, elements, joined);
  const axes = axis ? [axis] : axesOf(mesh, elements, hull);
  // The shape alone tells the axis, even where the shank is joined all along it.
  const shape = hull.map((face) => ({ ...face, isJoined: false }));
  const found = axes.flatMap((normal) => {
    const stretch = shankAmong(stretchesAlong(mesh, shape, normal));
    return stretch ? [{ normal, length: stretch.to - stretch.from }] : [];
  }).sort((a, b) => b.length - a.length);
  const [best] = found;
  const rival = found.find(({ normal }) => Math.abs(dot(normal, best.normal)) < SQUARE_ON);
  if (rival && CLEARLY * rival.length > best.length) {
    throw new InputError(
      `The elements picked are about as long in several directions, so their shape shows no axis. Give the "axis", or the "plane" across which to cut them.`,
    );
  }
  // A cut in the thread beyond a nut would clamp nothing.
  const waists = best ? stretchesAlong(mesh, shape, best.normal).filter(({ isWaist }) => isWaist) : [];
  const isBetweenHeads = ({ from, to }: Stretch): boolean =>
    waists.length === 0 || waists.some((waist) => waist.from < to && from < waist.to);
  const free = best && shankAmong(stretchesAlong(mesh, hull, best.normal).filter(isBetweenHeads));
  if (!free && waists.length > 0) {
    throw new InputError(
      `The shank is bonded or tied to its hole between its heads, so it cannot be tightened. Mesh the parts "separate", and tie only ` +
        `the faces under the heads. If some of the shank is free, give the "plane" that cuts it there.`,
    );
  }
  if (!free) {
    throw new InputError(
      `The elements picked have no plain stretch of shank whose side is free. Give the "plane" across which to cut them.`,
    );
  }
  const point = scale(best.normal, (free.from + free.to) / 2);
  return { point, normal: axis ?? awayFromFirst(mesh, elements, { point, normal: best.normal }) };
}

/** The axis of a shank, if its shape shows one. */
export function axisOfShank(mesh: Mesh, elements: readonly number[]): Vec3 | undefined {
  try {
    return middleOfShank(mesh, elements, new Set()).normal;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** The sense in which the elements were made is the same however the model is turned or numbered. */
function awayFromFirst(mesh: Mesh, elements: readonly number[], { point, normal }: CuttingPlane): Vec3 {
  const order = mesh.creationOrder();
  for (const element of elements.toSorted((a, b) => order[a] - order[b])) {
    const nodes = mesh.nodesOf(element);
    for (const place of [mesh.centreOf(nodes), mesh.position(nodes[0])]) {
      const height = dot(subtract(place, point), normal);
      if (Math.abs(height) > mesh.indexed(Tolerances).at(nodes[0])) return cleaned(scale(normal, -Math.sign(height)));
    }
  }
  return normal;
}

/** A unit vector without the components that are only rounding, which would tie unknowns that are free. */
export function cleaned(direction: Vec3): Vec3 {
  return normalize(normalize(direction).map((part) => Math.abs(part) < 1e-9 ? 0 : part) as Vec3);
}

/** The integral of a face's outward normal. */
export function areaVectorOf(mesh: Mesh, face: number): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  sampleFacet(mesh, faceOf(mesh, face), ({ weight }, normal) => sum = addScaled(sum, normal, weight));
  return sum;
}

function hullOf(mesh: Mesh, elements: readonly number[], joined: ReadonlySet<number>): HullFace[] {
  const twins = mesh.derived(faceTwins);
  return facesOfElements(mesh, elements)
    .filter((face) => twins[face] < 0 || !holds(elements, elementOfFace(twins[face])))
    .map((face) => {
      const { nodes } = faceOf(mesh, face);
      const vector = areaVectorOf(mesh, face);
      return {
        nodes,
        vector,
        area: norm(vector),
        isJoined: twins[face] >= 0 || nodes.every((node) => joined.has(node)),
      };
    }).filter(({ area }) => area > 0);
}

export function facesOfElements(mesh: Mesh, elements: readonly number[]): number[] {
  return elements.flatMap((element) => mesh.typeOf(element).shape.faces.map((_, side) => FACE_STRIDE * element + side));
}

/** The eigenvectors of Σ v vᵀ, from that of the least eigenvalue on. In a plane model they lie in the plane. */
function principalAxes(vectors: Iterable<Vec3>, size: number): Vec3[] {
  const tensor = new Float64Array(size * size);
  for (const v of vectors) for (let k = 0; k < tensor.length; k++) tensor[k] += v[(k / size) | 0] * v[k % size];
  return symmetricEigen(tensor, size).vectors.map(([x, y, z = 0]) => [x, y, z]);
}

/**
 * The directions that may be the axis. The principal axes of the shape only start the search, since the head of half a bolt
 * tilts them, and those of a cube are arbitrary. So the normal of the largest flat area starts it too.
 */
function axesOf(mesh: Mesh, elements: readonly number[], hull: readonly HullFace[]): Vec3[] {
  if (isAxisymmetric(mesh.sections[elements[0]])) return [[0, 1, 0]];
  const size = mesh.typeOf(elements[0]).shape.dimension;
  const total = hull.reduce((sum, { area }) => sum + area, 0);
  const centres = hull.map(({ nodes }) => mesh.centreOf(nodes));
  const centre = centres.reduce((sum, own, k) => addScaled(sum, own, hull[k].area / total), [0, 0, 0]);
  const arms = centres.map((own, k) => scale(subtract(own, centre), Math.sqrt(hull[k].area)));
  const largest = hull.reduce((a, b) => b.area > a.area ? b : a);
  const normal = normalize(largest.vector);
  const across = hull.find(({ vector, area }) => Math.abs(dot(vector, normal)) < 1e-6 * area);
  const second = size === 2 ? cross(normal, [0, 0, 1]) : across && normalize(across.vector);
  const ofFaces = second ? [normal, second, cross(normal, second)].slice(0, size) : [normal];
  return [...principalAxes(arms, size), ...ofFaces].map((start) => fitted(hull, start, size)).filter((axis) =>
    axis !== undefined
  );
}

/** The direction along which the free faces near a direction run, if they run along any. */
function fitted(hull: readonly HullFace[], start: Vec3, size: number): Vec3 | undefined {
  let axis = start;
  let sides: HullFace[] = [];
  for (const slope of SLOPES) {
    sides = hull.filter(({ vector, area, isJoined }) => !isJoined && Math.abs(dot(vector, axis)) < slope * area);
    if (sides.length === 0) return undefined;
    // A trace of the directions across the last one settles the axis where all the sides are parallel.
    const trace = 1e-7 * Math.sqrt(sides[0].area);
    const rest = AXES.slice(0, size).map((unit) => scale(addScaled(unit, axis, -dot(unit, axis)), trace));
    [axis] = principalAxes([...sides.map(({ vector, area }) => scale(vector, 1 / Math.sqrt(area))), ...rest], size);
  }
  const misfit = (direction: Vec3): number =>
    sides.reduce((sum, { vector, area }) => sum + square(dot(vector, direction)) / area, 0);
  // The facets of a round side miss the axis a little, and the flat ends then tell it exactly.
  const ends = hull.filter(({ vector, area }) => Math.abs(dot(vector, axis)) > SQUARE_ON * area);
  if (ends.length === 0) return cleaned(axis);
  const squareOn = normalize(ends.reduce((a, b) => b.area > a.area ? b : a).vector);
  return cleaned(misfit(squareOn) <= 2 * misfit(axis) ? squareOn : axis);
}

/** The area of a section is what the hull below it shows to the axis. */
function stretchesAlong(mesh: Mesh, hull: readonly HullFace[], axis: Vec3): Stretch[] {
  const spans = hull.map(({ nodes }) => {
    const heights = nodes.map((node) => dot(mesh.position(node), axis));
    return [Math.min(...heights), Math.max(...heights)];
  });
  const low = spans.reduce((least, [from]) => Math.min(least, from), Infinity);
  const pitch = (spans.reduce((most, [, to]) => Math.max(most, to), -Infinity) - low) / STATIONS;
  const areas = new Float64Array(STATIONS);
  const isJoined = new Uint8Array(STATIONS);
  hull.forEach((face, k) => {
    // The stations lie a little off the middles, where a regular mesh would have a shoulder.
    const [from, to] = spans[k].map((height) => (height - low) / pitch - 0.49);
    const shown = -dot(face.vector, axis);
    for (let station = Math.ceil(from); station < STATIONS; station++) {
      areas[station] += station >= to ? shown : shown * (station - from) / (to - from);
      if (face.isJoined && station < to) isJoined[station] = 1;
    }
  });
  const stretches: Stretch[] = [];
  for (let first = 0, end = 1; first < STATIONS; first = end++) {
    const area = areas[first];
    if (isJoined[first] || !(area > 0)) continue;
    while (end < STATIONS && !isJoined[end] && Math.abs(areas[end] - area) <= PLAIN * area) end++;
    if (end - first < SHORTEST * STATIONS) continue;
    const isHead = (own: number, station: number): boolean => own > THICKER * area || isJoined[station] === 1;
    const isWaist = areas.some((own, k) => k < first && isHead(own, k)) &&
      areas.some((own, k) => k >= end && isHead(own, k));
    const [from, to] = [first, end].map((station) => nearest(spans, low + station * pitch, pitch));
    stretches.push({ from, to, area, isWaist });
  }
  return stretches;
}

/** The end of a face that lies nearest to a height, within a reach; or else that height. */
function nearest(spans: readonly number[][], height: number, reach: number): number {
  const best = spans.flat().reduce((a, b) => Math.abs(b - height) < Math.abs(a - height) ? b : a);
  return Math.abs(best - height) <= reach ? best : height;
}

/** The longest of the thin stretches. One between a head and a nut goes before the thread that stands out beyond them. */
function shankAmong(stretches: readonly Stretch[]): Stretch | undefined {
  const waists = stretches.filter(({ isWaist }) => isWaist);
  const among = waists.length > 0 ? waists : stretches;
  const least = Math.min(...among.map(({ area }) => area));
  return among.filter(({ area }) => area <= THICKER * least).sort((a, b) => b.to - b.from - (a.to - a.from))[0];
}
