// Points of a wall's cell, before the model has any element.
import { addScaled, cross, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import { elementOfFace, FACE_STRIDE } from "../../model/topology.ts";
import { FIRST_WALL_EDGE, nodesOfFace } from "../groups.ts";
import type { MeshFile } from "../mesh_file.ts";
import { unit } from "./placement.ts";

export interface DeckWallPoint {
  readonly position: Vec3;
  /** How the position changes with the two natural coordinates. */
  readonly tangents: Vec3[];
  /** It has a length of 1, and points to the top. */
  readonly normal: Vec3;
}

/** `natural` is by default the centre. */
export function wallPoint(mesh: MeshFile, cell: number, natural?: Vec3): DeckWallPoint {
  const { shape } = mesh.kinds[cell].type!;
  const places = Array.from(mesh.nodesOf(cell), (node) => mesh.position(node));
  const sum = (factorOf: (node: number) => number): Vec3 =>
    places.reduce((total, place, a) => addScaled(total, place, factorOf(a)), [0, 0, 0]);
  const N = shape.values(natural ?? shape.centre);
  const dN = shape.gradients(natural ?? shape.centre);
  const tangents = [0, 1].map((axis) => sum((a) => dN[3 * a + axis]));
  const normal = unit(cross(tangents[0], tangents[1]), `The normal of element ${mesh.cellIds.idOf(cell)}`);
  return { position: sum((a) => N[a]), tangents, normal };
}

/**
 * The forces on the nodes of a wall's edge from a load of 1 per length, which lies in the wall and pushes into it.
 * `scaleAt` multiplies the load at a node.
 */
export function edgeForces(mesh: MeshFile, face: number, scaleAt: (node: number) => number): [number, Vec3][] {
  const cell = elementOfFace(face);
  const { shape } = mesh.kinds[cell].type!;
  const edge = shape.edges[face % FACE_STRIDE - FIRST_WALL_EDGE];
  const [start, end] = edge.nodes.map((local) => shape.nodes[local]);
  const half = scale(subtract(end, start), 0.5);
  const nodes = nodesOfFace(mesh, face);
  const forces = nodes.map((node): [number, Vec3] => [node, [0, 0, 0]]);
  for (const { point, weight } of edge.shape.rule(3 * shape.order)) {
    const { tangents, normal } = wallPoint(mesh, cell, addScaled(start, half, 1 + point[0]));
    const inward = cross(normal, addScaled(scale(tangents[0], half[0]), tangents[1], half[1]));
    const N = edge.shape.values(point);
    const size = nodes.reduce((sum, node, a) => sum + N[a] * scaleAt(node), 0);
    forces.forEach((entry, a) => entry[1] = addScaled(entry[1], inward, weight * size * N[a]));
  }
  return forces;
}
