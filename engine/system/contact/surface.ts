// The faces of one contact, sorted into smooth patches. A node has a spot in each patch that it lies in, so that the faces
// on the two sides of a sharp edge share no pressure and no normal.
import { Groups } from "../../base/groups.ts";
import { listUnder } from "../../base/list_map.ts";
import { addAt, dot, norm, normalize, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Mesh } from "../../model/mesh.ts";
import { edgeKey } from "../../model/topology.ts";
import { PlacedTile, TilePoint } from "../mortar/placed_tile.ts";
import { Tile } from "../mortar/tile.ts";

/** The cosine of 33°. Faces that turn by less at their common edge lie in one patch, as those of a circle of twelve do. */
const SMOOTH = 0.84;
/** Patches whose coarseness differs by under this factor are alike. */
const ALIKE = 1.25;
/** A quadratic face lies beside a chamfer if it turns at some corner by under this share of what it does at another. */
const CHAMFER = 0.05;

export interface SurfaceTile {
  readonly tile: Tile;
  readonly isOn: boolean;
  readonly isTo: boolean;
  readonly patch: number;
  /** As `bodiesOf` gives it. */
  readonly body: number;
  /** One for each node. */
  readonly spots: number[];
  /** Of two faces that are both in both lists, the one of lower rank carries the pressure. */
  rank: number;
  /** About how far the smooth surface lies in front of it: in the mean, and at most on either side. */
  bulge: number;
  roughness: number;
}

export interface PatchSpot {
  readonly node: number;
  readonly tiles: SurfaceTile[];
  /** The integral of its positive function, at rest. */
  area: number;
  isOnBorder: boolean;
}

/** Two lists of faces that something else joins. */
export type Joined = Pick<ContactPair, "on" | "to">;

const POINT = new TilePoint();

export class ContactSurface {
  readonly tiles: readonly SurfaceTile[];
  readonly spots: PatchSpot[] = [];
  /** The patches that have spots off their border. */
  readonly wide: ReadonlySet<number>;
  readonly #joined: (readonly [Set<number>, Set<number>])[];
  /** For each patch, the least place of its elements in the order in which they were made. */
  readonly #firstMade = new Map<number, number>();

  /** `rigid` are the nodes that rigid couplings move. */
  constructor(readonly mesh: Mesh, readonly pair: ContactPair, joined: readonly Joined[], rigid: ReadonlySet<number>) {
    const on = new Set(pair.on);
    const to = new Set(pair.to);
    const placed = [...new Set([...on, ...to])].map((face) => new PlacedTile(new Tile(mesh, face)));
    const { patches, neighbours, borders } = smoothJoints(placed);
    const spotOf = new Map<number, number>();
    const bodies = mesh.derived(bodiesOf);
    this.#joined = joined.map(({ on, to }) => [new Set(on), new Set(to)]);
    this.tiles = placed.map(({ tile }, place) => {
      const patch = patches.of(place);
      const spots = tile.nodes.map((node) => {
        const key = patch * mesh.nodeCount + node;
        if (!spotOf.has(key)) spotOf.set(key, this.spots.push({ node, tiles: [], area: 0, isOnBorder: false }) - 1);
        return spotOf.get(key)!;
      });
      const lists = { isOn: on.has(tile.face), isTo: to.has(tile.face) };
      return { tile, ...lists, patch, body: bodies[tile.element], spots, rank: 0, bulge: 0, roughness: 0 };
    });
    for (const [place, local] of borders) this.spots[this.tiles[place].spots[local]].isOnBorder = true;
    this.#measure(placed);
    this.wide = new Set(this.spots.flatMap(({ isOnBorder, tiles }) => isOnBorder ? [] : tiles[0].patch));
    this.#rank(neighbours, rigid);
  }

  /** Whether `own` carries the pressure of a contact with `other`, unless something else joins them. */
  presses(own: SurfaceTile, other: SurfaceTile): boolean {
    if (!own.isOn || !other.isTo || own.isTo && other.isOn && own.rank >= other.rank) return false;
    return own.tile.shape.dimension === other.tile.shape.dimension;
  }

  isJoined({ tile: { face: a } }: SurfaceTile, { tile: { face: b } }: SurfaceTile): boolean {
    return this.#joined.some(([on, to]) => on.has(a) && to.has(b) || on.has(b) && to.has(a));
  }

  /** Whether the contact's force is the one on `other`: that is in `on` alone, or else was meshed later. */
  isReversed(own: SurfaceTile, other: SurfaceTile): boolean {
    const made = this.mesh.derived(creationOrder);
    if (!(own.isOn && other.isTo && other.isOn && own.isTo)) return !(own.isOn && other.isTo);
    if (own.body !== other.body) return other.body > own.body;
    // Elements of a free mesh come in no order, so within one body each patch counts as made with its first.
    const [first, second] = [own, other].map(({ patch }) => this.#firstMade.get(patch)!);
    return first === second ? made[other.tile.element] > made[own.tile.element] : second > first;
  }

  mayTouch(a: SurfaceTile, b: SurfaceTile): boolean {
    return this.presses(a, b) || this.presses(b, a);
  }

  /** The mean of the normals that the tiles have at each spot; three numbers each. */
  normalsAt(placed: readonly PlacedTile[]): Float64Array {
    const normals = new Float64Array(3 * this.spots.length);
    this.tiles.forEach(({ tile, spots }, place) =>
      tile.shape.nodes.forEach(([r, s], a) => addAt(normals, spots[a], POINT.moveTo(placed[place], r, s).normal))
    );
    this.spots.forEach((_, spot) => normals.set(normalize(vec3At(normals, spot)), 3 * spot));
    return normals;
  }

  #measure(placed: readonly PlacedTile[]): void {
    const normals = this.normalsAt(placed);
    this.tiles.forEach((own, place) => {
      const { tile: { shape, rest }, spots } = own;
      for (const spot of spots) this.spots[spot].tiles.push(own);
      for (const { point: [r, s], weight } of shape.rule(2 * shape.order)) {
        const area = weight * placed[place].restArea(POINT.moveTo(placed[place], r, s));
        spots.forEach((spot, a) => this.spots[spot].area += area * POINT.functions.positive[a]);
      }
      const turns = { least: Infinity, most: 0 };
      // A chord of length h that turns by θ to the next lies h θ / 8 under its arc.
      shape.nodes.slice(0, shape.cornerCount).forEach(([r, s], a) => {
        const turn = subtract(vec3At(normals, spots[a]), POINT.moveTo(placed[place], r, s).normal);
        const height = dot(turn, subtract(vec3At(rest, a), placed[place].centre)) / 2;
        own.bulge += height / shape.cornerCount;
        own.roughness = Math.max(own.roughness, Math.abs(height));
        turns.most = Math.max(turns.most, norm(turn));
        if (!this.spots[spots[a]].isOnBorder) turns.least = Math.min(turns.least, norm(turn));
      });
      // A face that turns only at a chamfer misses no curve.
      if (turns.least < (shape.order === 1 ? 1e-9 : CHAMFER * turns.most)) own.bulge = 0;
    });
  }

  /**
   * A fine patch comes first, and less so a small one, which is more likely to be covered wholly. A rigid one comes last, since its
   * nodes cannot share out a pressure. Within a patch the ranks spread from one face, so that a patch that folds onto itself
   * has its pressure on one side of the fold.
   */
  #rank(neighbours: readonly number[][], rigid: ReadonlySet<number>): void {
    const made = this.mesh.derived(creationOrder);
    const orderOf = (place: number): number => made[this.tiles[place].tile.element];
    const byOrder = (a: number, b: number): number => orderOf(a) - orderOf(b);
    const members = new Map<number, number[]>();
    for (const place of [...this.tiles.keys()].sort(byOrder)) listUnder(members, this.tiles[place].patch).push(place);
    for (const [patch, [first]] of members) this.#firstMade.set(patch, orderOf(first));
    const patches = [...members.values()].map((places) => {
      const spots = new Set(places.flatMap((place) => this.tiles[place].spots));
      const area = [...spots].reduce((sum, spot) => sum + this.spots[spot].area, 0);
      const isRigid = [...spots].every((spot) => rigid.has(this.spots[spot].node));
      return { seed: places[0], isRigid, coarseness: area / spots.size * Math.sqrt(area), rank: 0 };
    });
    classify(patches, ({ coarseness }) => coarseness, (patch, rank) => patch.rank = rank);
    patches.sort((a, b) => Number(a.isRigid) - Number(b.isRigid) || a.rank - b.rank || byOrder(b.seed, a.seed));
    let rank = 0;
    for (const { seed } of patches) {
      const reached = new Set([seed]);
      for (const place of reached) {
        this.tiles[place].rank = rank++;
        for (const next of neighbours[place].toSorted(byOrder)) reached.add(next);
      }
    }
  }
}

/** Gives items whose sizes are alike one number, which grows with the size. */
function classify<T>(items: readonly T[], sizeOf: (item: T) => number, assign: (item: T, rank: number) => void): void {
  let least = 0;
  for (const item of items.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    // The small addition keeps a ratio of exactly `ALIKE` from hanging on rounding.
    if (sizeOf(item) > (ALIKE + 1e-6) * least) least = sizeOf(item);
    assign(item, least);
  }
}

function creationOrder(mesh: Mesh): Int32Array {
  return mesh.creationOrder();
}

/** For each element, the place in `creationOrder` of the first element that is joined to it by nodes. */
export function bodiesOf(mesh: Mesh): Int32Array {
  const groups = new Groups(mesh.nodeCount);
  const first = new Int32Array(mesh.nodeCount).fill(mesh.elementCount);
  const made = mesh.derived(creationOrder);
  const groupOf = (element: number): number => groups.of(mesh.nodesOf(element)[0]);
  made.forEach((_, element) => groups.uniteAll(mesh.nodesOf(element)));
  made.forEach((place, element) => first[groupOf(element)] = Math.min(first[groupOf(element)], place));
  return made.map((_, element) => first[groupOf(element)]);
}

/** `borders` lists a tile and one of its nodes, for each node of an edge at which a patch ends. */
function smoothJoints(
  placed: readonly PlacedTile[],
): { patches: Groups; neighbours: number[][]; borders: [number, number][] } {
  const sides = new Map<number, { place: number; locals: readonly number[]; normal: Vec3 }[]>();
  placed.forEach((own, place) => {
    const { shape, nodes } = own.tile;
    const ends = shape.dimension === 1 ? [[0], [1]] : shape.edges.map((edge) => edge.nodes);
    for (const locals of ends) {
      const [a, b = a] = locals;
      const [r, s] = shape.nodes[a].map((natural, i) => (natural + shape.nodes[b][i]) / 2);
      listUnder(sides, edgeKey(nodes[a], nodes[b])).push({
        place,
        locals,
        normal: [...POINT.moveTo(own, r, s).normal],
      });
    }
  });
  const found = {
    patches: new Groups(placed.length),
    neighbours: placed.map((): number[] => []),
    borders: [] as [number, number][],
  };
  for (const meeting of sides.values()) {
    for (const side of meeting) {
      const smooth = meeting.filter((other) => other !== side && dot(other.normal, side.normal) > SMOOTH);
      if (smooth.length === 0) found.borders.push(...side.locals.map((local): [number, number] => [side.place, local]));
      for (const { place } of smooth) {
        found.patches.unite(side.place, place);
        found.neighbours[side.place].push(place);
      }
    }
  }
  return found;
}
