// The search for what a tie joins. Faces go first. The edges of the walls that are left go next, and then the bare nodes.
import { square } from "../../../base/math.ts";
import { lazy, memoized } from "../../../base/memo.ts";
import { distance } from "../../../base/vec3.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { selectEdges, selectFaces, selectNodes, union } from "../../../model/selection.ts";
import type { TieSides } from "../../../model/tie.ts";
import { edgeKey, elementsAt, endsOfEdge, FACE_STRIDE } from "../../../model/topology.ts";
import { PlacedTile } from "../../mortar/placed_tile.ts";
import { Tile } from "../../mortar/tile.ts";
import { pairFaces, seamOfFaces } from "./face_pairs.ts";
import { locksThisWay } from "./locking.ts";
import { type Target, Targets } from "./nearest.ts";
import { type FacePair, isWall, type Seam, type TiePatch, type TieReach } from "./patch.ts";
import { cutPatches, edgesOfTile, type TileEdge } from "./wall_edges.ts";

/** Walls that overlap by less than this share of any face only meet at their edges. */
const GRAZING = 0.2;

export interface TieSearch {
  readonly seams: readonly Seam[];
  /** The sides, cut down to what found a partner. */
  readonly found: TieSides;
}

/** The faces and the edges of one side. */
class Side {
  readonly faces: PlacedTile[];
  readonly edges: TileEdge[];

  constructor(
    readonly mesh: Mesh,
    faces: readonly number[],
    edges: readonly number[],
    tileOf: (face: number) => PlacedTile,
  ) {
    this.faces = faces.map(tileOf);
    this.edges = edges.flatMap((key) =>
      wallsOnEdge(mesh, key).flatMap((wall) =>
        edgesOfTile(tileOf(FACE_STRIDE * wall)).filter((edge) => edge.key === key)
      )
    );
  }

  targets(withEdges: boolean): Target[] {
    const whole = new Set(this.faces);
    const edges = Map.groupBy(this.edges.filter(({ face }) => withEdges && !whole.has(face)), ({ face }) => face);
    return [
      ...this.faces.map((face) => ({ face, edges: edgesOfTile(face), isWhole: true })),
      ...[...edges].map(([face, edges]) => ({ face, edges, isWhole: false })),
    ];
  }

  /** Its faces and edges that are among some tiles and edges. */
  within(tiles: ReadonlySet<PlacedTile>, edges: ReadonlySet<TileEdge>): [number[], number[]] {
    const whole = new Set(this.faces);
    return [
      this.faces.filter((face) => tiles.has(face)).map(({ tile }) => tile.face),
      [
        ...new Set(
          this.edges.filter((edge) => edges.has(edge) || tiles.has(edge.face) && !whole.has(edge.face)).map(({ key }) =>
            key
          ),
        ),
      ],
    ];
  }
}

export function wallsOnEdge(mesh: Mesh, key: number): number[] {
  return [...elementsAt(mesh, endsOfEdge(key)[0])].filter((element) => {
    const { family, shape } = mesh.typeOf(element);
    const all = mesh.nodesOf(element);
    return family.isWall && shape.edges.some(({ nodes: [a, b] }) => edgeKey(all[a], all[b]) === key);
  });
}

/** By default the reach is the tie's own. */
export function searchTie(
  mesh: Mesh,
  sides: TieSides,
  reach: TieReach = (suitable) => sides.gap ?? suitable,
): TieSearch {
  const tileOf = memoized((face: number) => new PlacedTile(new Tile(mesh, face)));
  const on = new Side(mesh, sides.on, sides.onEdges, tileOf);
  const to = new Side(mesh, sides.to, sides.toEdges, tileOf);
  const pairs = withoutGrazing(pairFaces(on.faces, to.faces, reach));
  const seams = pairs.length > 0 ? [seamOfFaces(pairs)] : [];
  const tiles = new Set(pairs.flatMap(({ own, other }) => [own, other]));
  const edges = new Set<TileEdge>();

  for (const [own, other] of [[on, to], [to, on]]) {
    const left = own.edges.filter(({ face }) => !tiles.has(face));
    if (left.length === 0) continue;
    const solids = other.faces.filter((face) => !isWall(face) && face.tile.sense === 0);
    const cuts = cutPatches(
      mesh,
      left.filter(({ face }) => mesh.typeOf(face.tile.element).family.hasRotations),
      solids,
      reach,
    );
    const lines = edgePatches(left.filter((edge) => !cuts.has(edge)), new Targets(other.targets(own === on), reach));
    const opposite = new Set([...lines.values()].flatMap(({ partners }) => partners));
    const back = locksThisWay([...lines.values()])
      ? edgePatches(other.edges.filter(({ face }) => opposite.has(face)), new Targets(own.targets(true), reach))
      : new Map<TileEdge, TiePatch>();
    for (const [edge, { partners }] of [...cuts, ...lines, ...back]) {
      edges.add(edge);
      for (const partner of partners) tiles.add(partner);
    }
    for (const found of [cuts, lengthOf(back) > 0.97 * lengthOf(lines) ? back : lines]) {
      if (found.size > 0) seams.push({ patches: [...found.values()] });
    }
  }

  const targets = lazy(() => new Targets(to.targets(true), reach));
  const points = sides.onNodes.flatMap((node) => targets().nodePatch(mesh, node) ?? []);
  if (points.length > 0) seams.push({ patches: points });
  for (const partner of points.flatMap(({ partners }) => partners)) tiles.add(partner);
  const [onFaces, onEdges] = on.within(tiles, edges);
  const [toFaces, toEdges] = to.within(tiles, edges);
  const onNodes = points.map(({ nodes: [node] }) => node);
  return { seams, found: { on: onFaces, to: toFaces, onEdges, toEdges, onNodes, gap: sides.gap } };
}

function edgePatches(edges: readonly TileEdge[], targets: Targets): Map<TileEdge, TiePatch> {
  return new Map(edges.flatMap((edge) => {
    const patch = targets.edgePatch(edge);
    return patch ? [[edge, patch]] : [];
  }));
}

/** The length that is tied. */
function lengthOf(patches: ReadonlyMap<TileEdge, TiePatch>): number {
  return [...patches].reduce((sum, [{ ends: [a, b] }, { cover }]) => sum + cover * distance(a, b), 0);
}

/** Where two walls butt along a curve, their facets overlap in slivers. */
function withoutGrazing(pairs: FacePair[]): FacePair[] {
  const isOfWalls = ({ own, other }: FacePair): boolean => isWall(own) && isWall(other);
  const groups = [...Map.groupBy(pairs.filter(isOfWalls), ({ own }) => own).values()];
  const isLap = groups.some((group) => {
    const cover = group.reduce((sum, { share }) => sum + share, 0);
    const smaller = Math.max(1, ...group.map(({ own, other }) => square(own.tile.size / other.tile.size)));
    return cover * smaller > GRAZING;
  });
  return isLap ? pairs : pairs.filter((pair) => !isOfWalls(pair));
}

/** The nodes of faces, edges and bare nodes, ascending. */
export function nodesOfSide(
  mesh: Mesh,
  faces: readonly number[],
  edges: readonly number[],
  nodes: readonly number[] = [],
): readonly number[] {
  return union(mesh, [selectFaces(mesh, faces), selectEdges(mesh, edges), selectNodes(mesh, nodes)])("nodes");
}

export function nodesOfTie(mesh: Mesh, { on, to, onEdges, toEdges, onNodes }: TieSides): readonly number[] {
  return nodesOfSide(mesh, [...on, ...to], [...onEdges, ...toEdges], onNodes);
}
