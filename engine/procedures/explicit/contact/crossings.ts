// Where two sharp edges cross between their nodes, as those of two narrow strips do, no sensor meets a face.
import { BoxTree } from "../../../base/box_tree.ts";
import { cross, dot, norm, normalize, scale, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import { Foot, interpolated, type MovingSurface } from "./moving_surface.ts";
import type { MayTouch } from "./search.ts";
import type { ContactFace, SensedSurface, SurfaceCorner } from "./surface.ts";
import { ENTRY, LEVERAGE, type Onset, PARALLEL, type SensorTouch } from "./touch.ts";
import { zeros } from "./vectors.ts";

/** Edges take hold at an overlap of this share of the lesser depth, so that they leave the pressure to any sensors there. */
const PLAY = 0.02;

/** Edges that cross with a lesser sine than this have nodes in one another's faces. */
const SLANT = 0.2;

/** A face may lean this far toward the other edge, as a sine, before its own edge is no longer what touches. */
const LEAN = 0.2;

/** A straight stretch of a crease, or of the border of a surface. Each side of a wall has its own. */
interface SharpEdge {
  readonly nodes: readonly number[];
  /** Its faces, each with the places of its two nodes. */
  readonly sides: { readonly face: ContactFace; readonly places: readonly number[] }[];
}

interface EdgePair {
  readonly edges: readonly SharpEdge[];
  /** They cannot touch until the travel has reached this. */
  wake: number;
}

/** One edge at a crossing, by that of its faces which looks most toward the other edge. */
interface EdgePoint {
  readonly face: ContactFace;
  readonly places: readonly number[];
  readonly corners: SurfaceCorner[];
  readonly N: number[];
  readonly reach: number;
}

function sharpEdgesOf({ faces }: SensedSurface): SharpEdge[] {
  const edges = new Map<string, SharpEdge>();
  for (const face of faces.filter(({ tile }) => tile.sense === 0)) {
    const { shape, nodes, lifts } = face.tile;
    for (const { nodes: [first, last, middle] } of shape.edges) {
      const isSmooth = face.corners[first].members.some((other) =>
        other.face !== face && other.face.corners.includes(face.corners[last])
      );
      if (isSmooth) continue;
      for (const places of middle === undefined ? [[first, last]] : [[first, middle], [middle, last]]) {
        places.sort((a, b) => nodes[a] - nodes[b]);
        const ends = places.map((place) => nodes[place]);
        const key = [...ends, lifts ? face.tile.face : -1].join();
        if (!edges.has(key)) edges.set(key, { nodes: ends, sides: [] });
        edges.get(key)!.sides.push({ face, places });
      }
    }
  }
  return [...edges.values()];
}

export class Crossings {
  readonly #edges: SharpEdge[];
  #pairs: EdgePair[] = [];
  #held: { readonly touch: SensorTouch; readonly edges: readonly SharpEdge[] }[] = [];

  constructor(
    readonly moving: MovingSurface,
    readonly pairing: MayTouch,
    readonly shifts: Float64Array,
    readonly onset: Onset,
  ) {
    this.#edges = sharpEdgesOf(moving.surface);
  }

  /** Finds the edges that lie within `reach` of one another. */
  search(reach: number): void {
    const { x, surface: { sensors } } = this.moving;
    const boxes = Float64Array.from(this.#edges.flatMap(({ nodes: [a, b], sides: [{ face }] }) => {
      const wider = reach / 2 + Math.max(...face.tile.lifts ?? [0]);
      const along = (i: number): number[] => [x[3 * a + i], x[3 * b + i]];
      return [
        ...[0, 1, 2].map((i) => Math.min(...along(i)) - wider),
        ...[0, 1, 2].map((i) => Math.max(...along(i)) + wider),
      ];
    }));
    const feels = (one: SharpEdge, other: SharpEdge): boolean =>
      one.sides.some(({ face, places }) =>
        other.sides.some((side) => this.pairing(sensors[face.corners[places[0]].index], side.face))
      );
    this.#pairs = [];
    new BoxTree(boxes).visitPairs((a, b) => {
      const [first, second] = [a, b].map((k) => this.#edges[k]);
      if (first.sides.some(({ face }) => second.nodes.some((node) => face.tile.nodes.includes(node)))) return;
      if (second.sides.some(({ face }) => first.nodes.some((node) => face.tile.nodes.includes(node)))) return;
      if (feels(first, second) || feels(second, first)) this.#pairs.push({ edges: [first, second], wake: 0 });
    });
  }

  /** `travel` bounds the relative motion so far, and `ahead` that within the dampers' lead. */
  find(v: Float64Array, elapsed: number, travel: number, ahead: number): SensorTouch[] {
    const held: { touch: SensorTouch; edges: readonly SharpEdge[] }[] = [];
    for (const pair of this.#pairs) {
      if (pair.wake > travel + ahead) continue;
      const found = this.#touchOf(pair.edges, v, elapsed);
      if (typeof found === "number") pair.wake = travel + found / LEVERAGE;
      else held.push({ touch: found, edges: pair.edges });
    }
    this.#held = held;
    return held.map(({ touch }) => touch);
  }

  /** Their touch, or else how far they must move before there can be one. */
  #touchOf(edges: readonly SharpEdge[], v: Float64Array, elapsed: number): SensorTouch | number {
    const { x } = this.moving;
    const [[a, b], [c, d]] = edges.map(({ nodes }) => nodes.map((node) => vec3At(x, node)));
    const first = subtract(b, a);
    const second = subtract(d, c);
    const between = subtract(a, c);
    const across = cross(first, second);
    const shorter = Math.min(norm(first), norm(second));
    const sine = norm(across) / (norm(first) * norm(second));
    if (!(sine > SLANT)) return (SLANT - sine) * shorter / 2;
    const fractions = [second, first].map((along) => dot(cross(along, between), across) / dot(across, across));
    const beyond = Math.max(...fractions.map((fraction) => Math.abs(fraction - 0.5) - 0.5));
    if (beyond > 0) return Math.min(beyond, 1) * shorter * sine / 2;
    for (const sense of [1, -1]) {
      const normal = scale(normalize(across), sense);
      const own = this.#pointOn(edges[0], fractions[0], scale(normal, -1));
      const other = own && this.#pointOn(edges[1], fractions[1], normal);
      if (other) return this.#press(edges, own, other, normal, dot(between, normal), v, elapsed);
    }
    return 0;
  }

  /** It is undefined unless the edge stands out of its body toward a direction. */
  #pointOn({ nodes, sides }: SharpEdge, fraction: number, toward: Vec3): EdgePoint | undefined {
    const { moving } = this;
    const faces = sides.map((side) => ({
      ...side,
      facing: dot(moving.meanNormalOf(side.face), toward),
      away: dot(moving.awayFrom({ face: side.face, ends: nodes }), toward),
    }));
    if (
      faces.some(({ away }) => away < -LEAN) || faces.reduce((sum, { facing, away }) => sum + facing + away, 0) <= 0
    ) return undefined;
    const { face, places, facing } = faces.reduce((best, side) => side.facing > best.facing ? side : best);
    const N = [1 - fraction, fraction];
    const lift = places.reduce((sum, place, k) => sum + N[k] * (face.tile.lifts?.[place] ?? 0), 0);
    return { face, places, corners: places.map((place) => face.corners[place]), N, reach: lift * Math.max(0, facing) };
  }

  #press(
    edges: readonly SharpEdge[],
    own: EdgePoint,
    other: EdgePoint,
    normal: Vec3,
    height: number,
    v: Float64Array,
    elapsed: number,
  ): SensorTouch | number {
    const { onset, shifts } = this;
    const mean = ({ corners, N }: EdgePoint, valueOf: (corner: SurfaceCorner) => number): number =>
      N[0] * valueOf(corners[0]) + N[1] * valueOf(corners[1]);
    const depth = Math.min(own.face.tile.depth, other.face.tile.depth);
    const shift = Math.max(...[own, other].map((point) => mean(point, ({ index }) => shifts[index])));
    const overlap = own.reach + other.reach - height - shift - PLAY * depth;
    const velocity = subtract(interpolated(v, own.corners, own.N), interpolated(v, other.corners, other.N));
    const rate = -dot(velocity, normal);
    const before = overlap - rate * elapsed;
    if (overlap + Math.max(0, rate) * onset.lead <= onset.overlap) return onset.overlap - overlap;
    const last = this.#lastOf(edges, normal);
    if (before > Math.max(0, last?.overlap ?? 0) + ENTRY * depth) {
      return last ? 0 : Math.max(0, overlap - ENTRY * depth);
    }
    const foot = Object.assign(new Foot(), { face: other.face, height });
    other.places.forEach((place, k) => foot.functions.N[place] = foot.functions.positive[place] = other.N[k]);
    const { face, corners, N } = own;
    const area = Math.min(...[own, other].map((point) => mean(point, ({ area }) => area)));
    return {
      sensor: {
        index: corners[0].index,
        faces: [face],
        corners,
        N,
        positive: N,
        area,
        depth,
        lift: own.reach,
        sides: face.sides,
      },
      isCrossing: true,
      foot,
      normal,
      overlap,
      rate,
      waived: Math.max(0, Math.min(last?.waived ?? before - onset.overlap, overlap - onset.overlap)),
      velocity,
      arm: (height + own.reach - other.reach) / 2,
      weight: 1,
      body: other.face.body,
      stretch: last ? scale(last.stretch, Math.sign(dot(last.normal, normal))) : zeros(),
    };
  }

  /** The touch of the increment before between these edges, or between those that continue them. */
  #lastOf(edges: readonly SharpEdge[], normal: Vec3): SensorTouch | undefined {
    const meet = (a: SharpEdge, b: SharpEdge): boolean => a.nodes.some((node) => b.nodes.includes(node));
    const like = this.#held.filter(({ touch, edges: [a, b] }) =>
      dot(touch.normal, normal) > PARALLEL && meet(a, edges[0]) && meet(b, edges[1]) ||
      dot(touch.normal, normal) < -PARALLEL && meet(b, edges[0]) && meet(a, edges[1])
    );
    return (like.find((held) => held.edges.every((edge) => edges.includes(edge))) ?? like[0])?.touch;
  }
}
