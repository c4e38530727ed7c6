import type { Field } from "../../base/field.ts";
import { memoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { interpolate } from "../../elements/cell_values.ts";
import type { Rule } from "../../elements/quadrature.ts";
import type { Shape } from "../../elements/shapes.ts";
import type { Mesh } from "../../model/mesh.ts";
import { faceOf } from "../../model/topology.ts";

/** Exact for a uniform pressure on a warped linear face, and of the same order as the stiffness on a quadratic one. */
export function followerRule(shape: Shape): Rule {
  return shape.rule(2 * shape.order + (shape.figure === "tri" ? 0 : shape.figure === "quad" ? 1 : 2));
}

/** The weights, shape functions and their gradients at the points of that rule. */
export const followerPoints = memoized((shape: Shape) =>
  followerRule(shape).map(({ point, weight }) => ({ weight, N: shape.values(point), dN: shape.gradients(point) }))
);

/** A pressure on faces as they are now: it turns with them, and acts on their present area. */
export class FollowerPressure {
  readonly #faces: { nodes: number[]; points: ReturnType<typeof followerPoints> }[];
  /** Per point of every face, its undeformed position, at which the field is read, and the pressure there. */
  readonly #positions: Vec3[];
  readonly #pressures: Float64Array;
  readonly #x = new Float64Array(24);

  constructor(readonly mesh: Mesh, faces: readonly number[], readonly field: Field) {
    this.#faces = faces.map((face) => faceOf(mesh, face)).map(({ shape, nodes }) => ({
      nodes,
      points: followerPoints(shape),
    }));
    this.#positions = this.#faces.flatMap(({ nodes, points }) => {
      const x = mesh.positionsOf(nodes);
      return points.map(({ N }) => interpolate(N, x));
    });
    this.#pressures = Float64Array.from(this.#positions, (position) => field(...position, 0));
  }

  get nodes(): number[] {
    return this.#faces.flatMap(({ nodes }) => nodes);
  }

  addForces(f: Float64Array, u: Float64Array, time: number, factor: number): void {
    const X = this.mesh.coordinates;
    const x = this.#x;
    const pressures = this.#pressures;
    if (this.field.usesTimeOnly) pressures.fill(this.field(0, 0, 0, time));
    else if (this.field.usesTime) {
      this.#positions.forEach((at, k) => pressures[k] = this.field(at[0], at[1], at[2], time));
    }
    let point = 0;
    for (const { nodes, points } of this.#faces) {
      for (let a = 1, first = 3 * nodes[0]; a < nodes.length; a++) {
        for (let i = 0, at = 3 * nodes[a]; i < 3; i++) {
          x[3 * a + i] = X[at + i] - X[first + i] + (u[at + i] - u[first + i]);
        }
      }
      for (const { weight, N, dN } of points) {
        let xr = 0;
        let yr = 0;
        let zr = 0;
        let xs = 0;
        let ys = 0;
        let zs = 0;
        for (let k = 3; k < dN.length; k += 3) {
          xr += dN[k] * x[k];
          yr += dN[k] * x[k + 1];
          zr += dN[k] * x[k + 2];
          xs += dN[k + 1] * x[k];
          ys += dN[k + 1] * x[k + 1];
          zs += dN[k + 1] * x[k + 2];
        }
        const push = -factor * weight * pressures[point++];
        const fx = push * (yr * zs - zr * ys);
        const fy = push * (zr * xs - xr * zs);
        const fz = push * (xr * ys - yr * xs);
        for (let a = 0; a < nodes.length; a++) {
          const at = 3 * nodes[a];
          f[at] += N[a] * fx;
          f[at + 1] += N[a] * fy;
          f[at + 2] += N[a] * fz;
        }
      }
    }
  }
}
