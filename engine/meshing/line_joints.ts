// Finds how a new line meets the mesh.
import { BoxForest } from "../base/box_forest.ts";
import { BoxTree, touching } from "../base/box_tree.ts";
import { InputError } from "../base/errors.ts";
import { formatPoint } from "../base/text.ts";
import { add, distance, nearestFraction, scale, type Vec3 } from "../base/vec3.ts";
import type { Mesh, MeshIndex } from "../model/mesh.ts";
import { nodesWhere } from "../model/node_search.ts";
import { elementsAt, TOLERANCE, Tolerances } from "../model/topology.ts";

const UNJOINED = "so the two would not be joined. Choose divisions that put a node there, or mesh two lines that meet.";

type LineSegment = [Vec3, Vec3];

/** The mesh's beams, by their boxes. */
class BeamForest extends BoxForest implements MeshIndex {
  readonly beams: number[] = [];

  constructor(readonly mesh: Mesh) {
    super();
  }

  extend(_: number, firstElement: number): void {
    const { mesh, beams } = this;
    const known = beams.length;
    for (let element = firstElement; element < mesh.elementCount; element++) {
      if (mesh.typeOf(element).family.hasAxis) beams.push(element);
    }
    this.add(Float64Array.from(beams.slice(known).flatMap((beam) => mesh.boxOf(mesh.nodesOf(beam)))));
  }
}

/** The new line's segments, for finding those near a place. */
class NewLine {
  readonly segments: LineSegment[];
  readonly tolerance: number;
  readonly #tree: BoxTree;
  /** The box round the whole line: the least x, y and z, then the greatest. */
  readonly box: number[];

  constructor(readonly points: Vec3[]) {
    this.segments = points.slice(1).map((point, i) => [points[i], point]);
    this.tolerance = TOLERANCE * distance(points[0], points[1]);
    this.#tree = new BoxTree(Float64Array.from(this.segments.flatMap((segment) => this.#boxOf(segment))));
    this.box = this.#boxOf(points);
  }

  #boxOf(points: Vec3[]): number[] {
    const bound = (most: (a: number, b: number) => number, margin: number): number[] =>
      [0, 1, 2].map((i) => points.reduce((value, point) => most(value, point[i]), points[0][i]) + margin);
    return [...bound(Math.min, -this.tolerance), ...bound(Math.max, this.tolerance)];
  }

  near(point: Vec3, reach = 0): number[] {
    return this.#tree.near(point, reach);
  }

  liesOn(point: Vec3, [a, b]: LineSegment): boolean {
    return nearestFraction(point, a, b).gap <= Math.min(this.tolerance, TOLERANCE * distance(a, b));
  }
}

/**
 * Finds the node that each point of a line shares, or −1. It refuses a line that would look joined to another without
 * being joined.
 */
export function joinLine(
  mesh: Mesh,
  points: Vec3[],
  lineEnds: ReadonlySet<number>,
  referenceNodes: ReadonlySet<number>,
): number[] {
  const chain = new NewLine(points);
  const { beams, tolerances } = neighbours(mesh, chain, referenceNodes);
  const shared = points.map(() => -1);
  for (const [node, tolerance] of tolerances) {
    const position = mesh.position(node);
    for (const i of chain.near(position).flatMap((segment) => [segment, segment + 1])) {
      if (shared[i] < 0 && distance(points[i], position) <= tolerance) shared[i] = node;
    }
  }
  for (const beam of beams) checkAgainstBeam(mesh, beam, chain, shared);
  const joined = new Set(shared);
  for (const node of tolerances.keys()) {
    const position = mesh.position(node);
    if (
      lineEnds.has(node) && !joined.has(node) &&
      chain.near(position).some((i) => chain.liesOn(position, chain.segments[i]))
    ) {
      throw new InputError(
        `Another line ends at ${mesh.describeNode(node)}, inside an element of this one, ${UNJOINED}`,
      );
    }
  }
  return shared;
}

/**
 * Finds the beams near a chain, and the nodes that it may share. Each node comes with the largest gap at which it is
 * still shared.
 */
function neighbours(
  mesh: Mesh,
  chain: NewLine,
  referenceNodes: ReadonlySet<number>,
): { beams: number[]; tolerances: Map<number, number> } {
  const forest = mesh.indexed(BeamForest);
  const beams = forest.where(touching(chain.box)).map((item) => forest.beams[item]);
  const tolerances = new Map<number, number>();
  for (const beam of beams) {
    const [a, b] = mesh.nodesOf(beam);
    const own = TOLERANCE * distance(mesh.position(a), mesh.position(b));
    for (const node of [a, b]) tolerances.set(node, Math.min(own, tolerances.get(node) ?? chain.tolerance));
  }
  const nodes = nodesWhere(mesh, touching(chain.box));
  // A reference node goes before a surface's node at the same place.
  for (const node of new Set([...nodes.filter((node) => referenceNodes.has(node)), ...nodes])) {
    const elements = elementsAt(mesh, node);
    if (elements.length === 0) tolerances.set(node, chain.tolerance);
    else if (elements.some((element) => mesh.typeOf(element).shape.dimension === 2)) {
      tolerances.set(node, Math.min(chain.tolerance, mesh.indexed(Tolerances).at(node)));
    }
  }
  return { beams, tolerances };
}

function checkAgainstBeam(mesh: Mesh, beam: number, chain: NewLine, shared: number[]): void {
  const nodes = mesh.nodesOf(beam);
  const own: LineSegment = [mesh.position(nodes[0]), mesh.position(nodes[1])];
  const middle = scale(add(...own), 0.5);
  const length = distance(...own);
  // Two segments overlap when two distinct ends each lie on the other segment.
  const overlaps = (segment: LineSegment): boolean => {
    const common = [
      ...own.filter((end) => chain.liesOn(end, segment)),
      ...segment.filter((end) => chain.liesOn(end, own)),
    ];
    return common.some((end) => distance(end, common[0]) > 4 * chain.tolerance);
  };
  if (chain.near(middle, length / 2).some((i) => overlaps(chain.segments[i]))) {
    throw new InputError(`The line lies on top of ${mesh.describeElement(beam)}. Mesh each member once.`);
  }
  for (const i of [0, shared.length - 1]) {
    if (nodes.includes(shared[i]) || !chain.liesOn(chain.points[i], own)) continue;
    throw new InputError(
      `The line ends at ${formatPoint(chain.points[i])}, inside ${mesh.describeElement(beam)}, ${UNJOINED}`,
    );
  }
}
