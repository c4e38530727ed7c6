// The parts that rigid tools may touch, as far as the tools' own elements depend on them.
import { InputError } from "../../../base/errors.ts";
import { add, distance, scale, type Vec3 } from "../../../base/vec3.ts";
import type { MeshFile } from "../../mesh_file.ts";
import { isPlane, type PlaneKind } from "../cell_types.ts";

/** It must be made before the tools have elements. */
export class Workpiece {
  readonly cells: number[];
  readonly points: Vec3[];
  /** The median and the least of its elements' shortest edges. */
  readonly size: number;
  readonly leastSize: number;
  /** That of its plane elements, if it has any. */
  readonly theory?: PlaneKind["theory"];

  constructor(private readonly mesh: MeshFile) {
    const { kinds } = mesh;
    this.cells = [...kinds.keys()].filter((cell) => kinds[cell].type && kinds[cell].dimension > 1);
    if (this.cells.length === 0) {
      throw new InputError("A rigid tool can touch only solids, shells and plane elements, and the deck has none.");
    }
    const nodes = new Set(this.cells.flatMap((cell) => mesh.cornersOf(cell)));
    this.points = [...nodes].map((node) => mesh.position(node));
    const sizes = Float64Array.from(this.cells, (cell) => this.#shortestEdge(cell)).sort();
    this.size = sizes[sizes.length >> 1];
    this.leastSize = sizes[0];
    const theories = [...new Set(kinds)].filter(isPlane).map(({ theory }) => theory);
    this.theory = theories.includes("axisymmetric") ? "axisymmetric" : theories[0];
  }

  /** The centres of about this many elements, spread through the list. */
  samples(count: number): Vec3[] {
    const stride = Math.ceil(this.cells.length / count);
    return this.cells.filter((_, k) => k % stride === 0).map((cell) => centreOf(this.mesh, this.mesh.cornersOf(cell)));
  }

  #shortestEdge(cell: number): number {
    const nodes = this.mesh.nodesOf(cell);
    const lengths = this.mesh.kinds[cell].type!.shape.edges
      .map(({ nodes: [a, b] }) => distance(this.mesh.position(nodes[a]), this.mesh.position(nodes[b])));
    return Math.min(...lengths.filter((length) => length > 0));
  }
}

export function centreOf(mesh: MeshFile, nodes: readonly number[]): Vec3 {
  return scale(nodes.map((node) => mesh.position(node)).reduce(add), 1 / nodes.length);
}
