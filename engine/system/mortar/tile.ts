// A face of the mesh as ties and contact see it.
import { memoized } from "../../base/memo.ts";
import { add, distance, dot, scale, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import { asWall, familyOf, type Section } from "../../elements/families.ts";
import type { Shape } from "../../elements/shapes.ts";
import { thicknessAt } from "../../elements/shells/layup.ts";
import { faceNormal, senseOf } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import { BOTTOM_FACE, FACE_STRIDE, faceOf } from "../../model/topology.ts";
import { type FaceFiller, fillerOf } from "./face_functions.ts";

/** A line, a triangle or a parallelogram, by the natural coordinates of its corners. */
export type Piece = readonly Vec3[];

/** A node that lies off its place on a straight edge by under this share of the face's size leaves the face in one piece. */
const STRAIGHT = 1e-3;

const fillers = memoized(fillerOf);

/** Every element of the mesh must have its section. */
export class Tile {
  readonly shape: Shape;
  readonly nodes: readonly number[];
  readonly element: number;
  readonly section: Section;
  readonly fill: FaceFiller;
  /** x, y, z of each node, at rest. */
  readonly rest: Float64Array;
  /** The length of its longest edge. */
  readonly size: number;
  /** How far its element reaches behind it. That of a wall is its thickness. */
  readonly depth: number;
  /** Of a wall: how far this side of it lies in front of each node. */
  readonly lifts?: readonly number[];
  /** Of a plane element: 1 or −1, so that its normal is its tangent crossed with that much of z. Otherwise 0. */
  readonly sense: number;
  /** The parts that count as flat, with straight edges, when it is clipped. */
  readonly pieces: readonly Piece[];

  constructor(mesh: Mesh, readonly face: number) {
    const facet = faceOf(mesh, face);
    const { shape, nodes, element } = facet;
    const wall = asWall(mesh.sections[element]);
    const all = mesh.nodesOf(element);
    this.shape = shape;
    this.nodes = nodes;
    this.element = element;
    this.section = mesh.sections[element];
    this.fill = fillers(shape);
    this.rest = mesh.positionsOf(nodes);
    this.size = Math.max(
      ...shape.edges.map(({ nodes: [a, b] }) => distance(vec3At(this.rest, a), vec3At(this.rest, b))),
    );
    this.sense = shape.dimension === 1 ? senseOf(mesh, element) : 0;
    this.pieces = isStraight(this) ? wholeOf(shape) : quartersOf(shape);
    if (wall) {
      const thicknesses = nodes.map((node) => thicknessAt(wall, all.map((own) => own === node ? 1 : 0)));
      const share = 0.5 + (face % FACE_STRIDE === BOTTOM_FACE ? 1 : -1) * wall.layup.offset;
      this.lifts = thicknesses.map((thickness) => share * thickness);
      this.depth = Math.min(...thicknesses);
      return;
    }
    const normal = faceNormal(mesh, facet);
    const centre = mesh.centreOf(nodes);
    this.depth = Math.max(...Array.from(all, (node) => dot(normal, subtract(centre, mesh.position(node)))));
  }

  /** The factor that turns its measure into an area: the depth of a plane element at a point, and otherwise 1. */
  widthAt(N: ArrayLike<number>, position: Vec3): number {
    return this.sense === 0 ? 1 : familyOf(this.section).crossSection(this.section, N, position);
  }
}

function isStraight({ shape: { nodes, cornerCount, linear }, rest, size }: Tile): boolean {
  return nodes.slice(cornerCount).every((natural, k) => {
    const flat = linear.values(natural).reduce<Vec3>((sum, N, a) => add(sum, scale(vec3At(rest, a), N)), [0, 0, 0]);
    return distance(flat, vec3At(rest, cornerCount + k)) <= STRAIGHT * size;
  });
}

const wholeOf = memoized(({ nodes, cornerCount }: Shape): Piece[] => [nodes.slice(0, cornerCount)]);

/** The shape at half its size in each corner, and the middle of a triangle. */
const quartersOf = memoized(({ nodes, cornerCount, figure }: Shape): Piece[] => {
  const corners = nodes.slice(0, cornerCount);
  const atCorners = corners.map((corner) => corners.map((other) => scale(add(corner, other), 1 / 2)));
  return figure === "tri" ? [...atCorners, nodes.slice(3)] : atCorners;
});
