// Renumbers a model at random: the order of its nodes and elements, their ids, and the corner that each solid or surface starts from.
import { seededRandom } from "../base/math.ts";
import { memoized } from "../base/memo.ts";
import { sharedFloat64, sharedInt32 } from "../base/shared_arrays.ts";
import { asWall } from "../elements/families.ts";
import type { Facet, Shape } from "../elements/shapes.ts";
import type { Ids } from "../model/ids.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { followRenumbering } from "../model/renumber.ts";
import { FACE_STRIDE } from "../model/topology.ts";

const SEED = 1;

/** The same ids, handed out anew. An id that was not in use stays as it is. */
export class IdMap {
  readonly #new = new Map<number, number>();
  readonly #old = new Map<number, number>();

  set(oldId: number, newId: number): void {
    this.#new.set(oldId, newId);
    this.#old.set(newId, oldId);
  }

  newId(id: number): number {
    return this.#new.get(id) ?? id;
  }

  oldId(id: number): number {
    return this.#old.get(id) ?? id;
  }
}

/** A turn of a cell onto itself. */
interface Symmetry {
  /** For each node of the turned cell, its place in the old one. */
  readonly nodes: number[];
  /** For each side of the old cell, its number in the turned one. */
  readonly sides: number[];
}

/** The shuffle of one model. Until it is applied, it changes no id. */
export class Shuffle {
  readonly nodes = new IdMap();
  readonly elements = new IdMap();
  /** The turn of each solid, by its old id. */
  readonly #symmetries = new Map<number, Symmetry>();
  readonly #random = seededRandom(SEED);

  /** A face, before and after the shuffle, is [element id, side from 1]. */
  newFace([id, side]: number[]): number[] {
    return [this.elements.newId(id), (this.#symmetries.get(id)?.sides[side - 1] ?? side - 1) + 1];
  }

  apply(model: Model): void {
    const { mesh } = model;
    const nodes = this.#permutation(mesh.nodeCount);
    const elements = this.#permutation(mesh.elementCount);
    const faces = new Int32Array(FACE_STRIDE * mesh.elementCount);
    const coordinates = sharedFloat64(mesh.coordinates.length);
    nodes.forEach((to, node) => coordinates.set(mesh.position(node), 3 * to));
    const start = sharedInt32(mesh.elementCount + 1);
    const items = sharedInt32(mesh.connectivity.items.length);
    const typeCodes = sharedInt32(mesh.elementCount);
    inverted(elements).forEach((element, to) => {
      const own = mesh.nodesOf(element);
      const symmetry = this.#symmetryFor(mesh, element);
      symmetry.nodes.forEach((local, k) => items[start[to] + k] = nodes[own[local]]);
      symmetry.sides.forEach((newSide, side) => faces[FACE_STRIDE * element + side] = FACE_STRIDE * to + newSide);
      const wall = asWall(model.sections[element]);
      if (wall?.thicknesses) {
        Object.assign(wall, { thicknesses: symmetry.nodes.map((local) => wall.thicknesses![local]) });
      }
      start[to + 1] = start[to] + own.length;
      typeCodes[to] = mesh.typeCodes[element];
    });
    this.#relabel(mesh.nodeIds, nodes, this.nodes);
    this.#relabel(mesh.elementIds, elements, this.elements);
    const renumbering = { nodes, elements, faces };
    mesh.rearrange({ coordinates, connectivity: { start, items }, typeCodes }, renumbering);
    followRenumbering(model, renumbering);
  }

  #symmetryFor(mesh: Mesh, element: number): Symmetry {
    const symmetries = symmetriesOf(mesh.typeOf(element).shape);
    const symmetry = symmetries[Math.floor(this.#random() * symmetries.length)];
    this.#symmetries.set(mesh.elementIds.idOf(element), symmetry);
    return symmetry;
  }

  /** The ids get an order of their own, so that none can be worked out from an index. */
  #relabel(ids: Ids, newIndex: Int32Array, map: IdMap): void {
    const list = Array.from(this.#permutation(ids.count), (index) => ids.idOf(index));
    newIndex.forEach((to, index) => map.set(ids.idOf(index), list[to]));
    ids.rearrange(list, newIndex);
  }

  /** By Sattolo's shuffle, which leaves nothing in its place, however few there are. */
  #permutation(count: number): Int32Array {
    const order = new Int32Array(count).map((_, index) => index);
    for (let i = count - 1; i > 0; i--) {
      const j = Math.floor(this.#random() * i);
      [order[i], order[j]] = [order[j], order[i]];
    }
    return order;
  }
}

function inverted(permutation: Int32Array): Int32Array {
  const inverse = new Int32Array(permutation.length);
  permutation.forEach((to, from) => inverse[to] = from);
  return inverse;
}

/** A beam cannot be turned, since the order of a beam's nodes sets its local axes. */
export const symmetriesOf: (shape: Shape) => Symmetry[] = memoized((shape: Shape): Symmetry[] => {
  if (shape.dimension === 2) return shape.edges.map((_, shift) => turnOfSurface(shape, shift));
  if (shape.dimension === 1) return [{ nodes: [...shape.nodes.keys()], sides: [...shape.faces.keys()] }];
  const loops = shape.linear.faces.map(({ nodes }) => nodes);
  return loops.filter((loop) => loop.length === loops[0].length).flatMap((loop) =>
    loop.map((_, first) => symmetryOnto(shape, [...loop.slice(first), ...loop.slice(0, first)]))
  );
});

/** The turn that puts the corners `base` in the place of the first face's. Every other corner is an edge away from those. */
function symmetryOnto({ edges, faces, linear }: Shape, base: number[]): Symmetry {
  const first = linear.faces[0].nodes;
  const across = (corner: number, loop: number[]): number =>
    linear.edges.filter(({ nodes }) => nodes.includes(corner)).flatMap(({ nodes }) => nodes)
      .find((other) => !loop.includes(other))!;
  const nodes: number[] = [];
  first.forEach((corner, k) => {
    nodes[corner] = base[k];
    nodes[across(corner, first)] = across(base[k], base);
  });
  const isTakenOnto = (from: Facet, onto: Facet): boolean =>
    from.nodes.slice(0, from.shape.cornerCount).every((corner) => onto.nodes.includes(nodes[corner]));
  for (const edge of edges.filter(({ nodes }) => nodes.length > 2)) {
    nodes[edge.nodes[2]] = edges.find((old) => isTakenOnto(edge, old))!.nodes[2];
  }
  return { nodes, sides: faces.map((old) => faces.findIndex((face) => isTakenOnto(face, old))) };
}

/** The turn of a surface that starts it from another corner, and keeps its top. */
function turnOfSurface({ nodes, faces, cornerCount: n }: Shape, shift: number): Symmetry {
  return {
    nodes: nodes.map((_, local) => local < 2 * n ? local - local % n + (local + shift) % n : local),
    sides: faces.map((face, side) => face.shape.dimension === 1 ? (side + n - shift) % n : side),
  };
}
