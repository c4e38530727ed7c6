// The faces of one contact, and the points of them that feel the other faces.
import { Groups } from "../../../base/groups.ts";
import { listUnder } from "../../../base/list_map.ts";
import { memoized } from "../../../base/memo.ts";
import { add, addScaled, distance, dot, normalize, scale, type Vec3, vec3At } from "../../../base/vec3.ts";
import type { Shape } from "../../../elements/shapes.ts";
import type { ContactPair } from "../../../model/contact.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { elementsAt } from "../../../model/topology.ts";
import { blankFunctions, type FaceFunctions, fillerOf } from "../../../system/mortar/face_functions.ts";
import { TilePoint } from "../../../system/mortar/placed_tile.ts";
import { Tile } from "../../../system/mortar/tile.ts";
import { areasOf, type FaceAreas } from "./face_rule.ts";

/** The bits that say which lists of its contact hold a face. */
export const ON = 1;
export const TO = 2;

/** Faces whose normals have a lesser cosine than this, which is that of 19°, meet in a crease. */
const SMOOTH = 0.945;

/** A node is a tip if a normal there has a lesser cosine than this with their mean. The corner of a cube is none. */
const BLUNT = 0.55;

export interface ContactFace {
  readonly tile: Tile;
  /** One for each of its nodes. */
  readonly corners: SurfaceCorner[];
  readonly areas: FaceAreas;
  readonly sides: number;
  /** The same number for all faces of one connected mesh. */
  readonly body: number;
  /** The place of its element in the order in which they were made. */
  readonly order: number;
  /** Half of its shortest edge. */
  readonly width: number;
}

/** A node, with those of its faces that run smoothly into one another. On a crease a node has several. */
export interface SurfaceCorner {
  readonly index: number;
  readonly node: number;
  readonly members: { readonly face: ContactFace; readonly place: number; readonly functions: FaceFunctions }[];
  /** The integral of its positive function, and the mean `spacing` of its faces. */
  readonly area: number;
  readonly spacing: number;
}

/** A point that stands for a part of the surface, and is pushed out of the faces that it enters. */
export interface Sensor {
  /** That of a node is also the index of its corner. */
  readonly index: number;
  readonly faces: readonly ContactFace[];
  /** The corners whose shape functions `N` or whose `positive` functions are not 0 at it. */
  readonly corners: readonly SurfaceCorner[];
  readonly N: readonly number[];
  readonly positive: readonly number[];
  readonly area: number;
  /** As those of a `Tile`. */
  readonly depth: number;
  readonly lift: number;
  readonly sides: number;
}

/** An edge of a wall that no other element has, by the nodes at its ends. */
export interface RimEdge {
  readonly face: ContactFace;
  readonly ends: readonly number[];
}

/** The sensors at one place: a node, or the centre of a face. */
export interface SensorPlace {
  readonly sensors: readonly Sensor[];
  readonly node?: number;
  /** A tip may also touch what lies straight ahead. That of a blade points along its mean normal. */
  readonly isBlade?: boolean;
  /** That of a wall points away from its free edges, which these are. */
  readonly rims?: readonly RimEdge[];
}

const POINT = new TilePoint();

/** The functions of a shape at each of its nodes. */
const functionsAtNodes = memoized((shape: Shape): FaceFunctions[] =>
  shape.nodes.map(([r, s]) => {
    const functions = blankFunctions();
    fillerOf(shape)(functions, r, s);
    return functions;
  })
);

/** The connected meshes, by their nodes. */
function bodiesOf(mesh: Mesh): Groups {
  const groups = new Groups(mesh.nodeCount);
  for (let element = 0; element < mesh.elementCount; element++) groups.uniteAll(mesh.nodesOf(element));
  return groups;
}

/** The normal just inside a node, since a collapsed edge has none. */
function normalNear({ tile }: ContactFace, place: number): Vec3 {
  const [r, s] = addScaled(scale(tile.shape.nodes[place], 0.999), tile.shape.centre, 0.001);
  return [...POINT.moveTo({ tile, x: tile.rest }, r, s).normal];
}

export class SensedSurface {
  readonly faces: readonly ContactFace[];
  readonly corners: SurfaceCorner[] = [];
  readonly sensors: Sensor[] = [];
  readonly places: SensorPlace[] = [];
  readonly nodes: Int32Array;

  constructor(readonly mesh: Mesh, pair: ContactPair) {
    const on = new Set(pair.on);
    const to = new Set(pair.to);
    const order = mesh.creationOrder();
    const bodies = mesh.derived(bodiesOf);
    this.faces = [...new Set([...on, ...to])].map((face) => {
      const tile = new Tile(mesh, face);
      const edges = tile.shape.edges.map(({ nodes: [a, b] }) => distance(vec3At(tile.rest, a), vec3At(tile.rest, b)));
      return {
        tile,
        corners: [],
        areas: areasOf(tile),
        sides: (on.has(face) ? ON : 0) | (to.has(face) ? TO : 0),
        body: bodies.of(tile.nodes[0]),
        order: order[tile.element],
        width: Math.min(...edges.filter((length) => length > 0)) / 2,
      };
    });
    const members = this.faces.flatMap((face) =>
      face.tile.nodes.map((_, place) => ({ face, place, functions: functionsAtNodes(face.tile.shape)[place] }))
    );
    const byNode = Map.groupBy(members, ({ face, place }) => face.tile.nodes[place]);
    this.nodes = Int32Array.from(byNode.keys());
    const cornersOfNodes = [...byNode].map(([node, own]) => this.#addCorners(node, own));
    const rims = rimsOf(mesh, this.faces);
    for (const corners of cornersOfNodes) this.#addNode(corners, rims);
    for (const face of this.faces.filter(({ areas }) => areas.ofCentre > 0)) {
      this.places.push({ sensors: [this.#addSensor([face], face.tile.shape.centre, face.areas.ofCentre)] });
    }
  }

  #addCorners(node: number, all: SurfaceCorner["members"]): SurfaceCorner[] {
    const normals = all.map(({ face, place }) => normalNear(face, place));
    const groups = new Groups(all.length);
    for (let a = 0; a < all.length; a++) {
      for (let b = 0; b < a; b++) if (dot(normals[a], normals[b]) > SMOOTH) groups.unite(a, b);
    }
    return [...Map.groupBy(all, (_, k) => groups.of(k)).values()].map((members) => {
      const area = members.reduce((sum, { face, place }) => sum + face.areas.positive[place], 0);
      const spacing = members.reduce((sum, { face }) => sum + face.areas.spacing, 0) / members.length;
      const corner = { index: this.corners.length, node, members, area, spacing };
      for (const { face, place } of members) face.corners[place] = corner;
      this.corners.push(corner);
      return corner;
    });
  }

  #addNode(corners: SurfaceCorner[], rims: Map<number, RimEdge[]>): void {
    const [{ node }] = corners;
    const sensors = corners.map(({ members }) => {
      const area = members.reduce((sum, { face, place }) => sum + face.areas.ofNodes[place], 0);
      return this.#addSensor(members.map(({ face }) => face), members[0].face.tile.shape.nodes[members[0].place], area);
    });
    const normals = corners.map(({ members: [{ face, place }] }) => normalNear(face, place));
    const mean = normalize(normals.reduce(add));
    const isBlade = sensors.every(({ lift }) => lift === 0) && normals.some((normal) => dot(normal, mean) < BLUNT);
    this.places.push({ sensors, node, isBlade, rims: rims.get(node) });
  }

  /** The natural point is one of the first face. */
  #addSensor(faces: ContactFace[], [r, s]: Vec3, area: number): Sensor {
    const [{ tile, corners }] = faces;
    const { functions: { N, positive }, lift } = POINT.moveTo({ tile, x: tile.rest }, r, s);
    const places = [...corners.keys()].filter((a) => N[a] !== 0 || positive[a] !== 0);
    const sensor = {
      index: this.sensors.length,
      faces,
      corners: places.map((a) => corners[a]),
      N: places.map((a) => N[a]),
      positive: places.map((a) => positive[a]),
      area,
      depth: Math.min(...faces.map(({ tile }) => tile.depth)),
      lift,
      sides: faces.reduce((all, { sides }) => all | sides, 0),
    };
    this.sensors.push(sensor);
    return sensor;
  }
}

/** The free edges of the walls among some faces, by each of their nodes. */
function rimsOf(mesh: Mesh, faces: readonly ContactFace[]): Map<number, RimEdge[]> {
  const rims = new Map<number, RimEdge[]>();
  for (const face of faces.filter(({ tile }) => tile.lifts)) {
    const { shape, nodes, element } = face.tile;
    for (const edge of shape.edges) {
      const ends = edge.nodes.slice(0, 2).map((a) => nodes[a]);
      const [first, second] = ends.map((node) => elementsAt(mesh, node));
      if (first.some((other) => other !== element && second.includes(other))) continue;
      for (const a of edge.nodes) listUnder(rims, nodes[a]).push({ face, ends });
    }
  }
  return rims;
}
