import { norm, type Vec3 } from "../base/vec3.ts";
import type { Rule } from "./quadrature.ts";
import type { Shape } from "./shapes.ts";

/** Fills row-major J with ∂xᵢ/∂ξⱼ. `x` and `dN` hold three numbers per node. */
export function fillJacobian(J: Float64Array, x: Float64Array, dN: Float64Array): void {
  let xr = 0;
  let xs = 0;
  let xt = 0;
  let yr = 0;
  let ys = 0;
  let yt = 0;
  let zr = 0;
  let zs = 0;
  let zt = 0;
  for (let a = 3; a < dN.length; a += 3) {
    // Positions are measured from the first node, so that a model far from the origin loses no digits.
    const dx = x[a] - x[0];
    const dy = x[a + 1] - x[1];
    const dz = x[a + 2] - x[2];
    const r = dN[a];
    const s = dN[a + 1];
    const t = dN[a + 2];
    xr += dx * r;
    xs += dx * s;
    xt += dx * t;
    yr += dy * r;
    ys += dy * s;
    yt += dy * t;
    zr += dz * r;
    zs += dz * s;
    zt += dz * t;
  }
  J[0] = xr;
  J[1] = xs;
  J[2] = xt;
  J[3] = yr;
  J[4] = ys;
  J[5] = yt;
  J[6] = zr;
  J[7] = zs;
  J[8] = zt;
}

/** Replaces a row-major 3×3 matrix with its inverse, and returns its determinant. */
export function invert3(J: Float64Array): number {
  const a = J[0];
  const b = J[1];
  const c = J[2];
  const d = J[3];
  const e = J[4];
  const f = J[5];
  const g = J[6];
  const h = J[7];
  const i = J[8];
  const determinant = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g);
  const k = 1 / determinant;
  J[0] = k * (e * i - f * h);
  J[1] = k * (c * h - b * i);
  J[2] = k * (b * f - c * e);
  J[3] = k * (f * g - d * i);
  J[4] = k * (a * i - c * g);
  J[5] = k * (c * d - a * f);
  J[6] = k * (d * h - e * g);
  J[7] = k * (b * g - a * h);
  J[8] = k * (a * e - b * d);
  return determinant;
}

/** Σ Nₐ vₐ, for `v` with three numbers per node. */
export function interpolate(N: Float64Array, v: Float64Array): Vec3 {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let a = 1; a < N.length; a++) {
    x += N[a] * (v[3 * a] - v[0]);
    y += N[a] * (v[3 * a + 1] - v[1]);
    z += N[a] * (v[3 * a + 2] - v[2]);
  }
  return [v[0] + x, v[1] + y, v[2] + z];
}

/** A shape's functions at a rule's points, on whichever element it was last moved to. */
abstract class PointValues {
  readonly pointCount: number;
  /** Shape functions, per point. */
  readonly values: Float64Array[];
  /** Per point, its share of the element's volume, area or length. It is not positive where a solid is inverted. */
  readonly weights: Float64Array;
  protected readonly naturalGradients: Float64Array[];
  protected readonly J = new Float64Array(9);

  constructor(readonly shape: Shape, readonly rule: Rule) {
    this.pointCount = rule.length;
    this.values = rule.map(({ point }) => shape.values(point));
    this.naturalGradients = rule.map(({ point }) => shape.gradients(point));
    this.weights = new Float64Array(rule.length);
  }

  /** `x` holds x, y, z per node. */
  abstract moveTo(x: Float64Array): void;

  /** The volume, area or length. */
  get measure(): number {
    let sum = 0;
    for (let q = 0; q < this.pointCount; q++) sum += this.weights[q];
    return sum;
  }
}

export class CellValues extends PointValues {
  /** Per point, ∂N/∂x, ∂N/∂y, ∂N/∂z per node. */
  readonly gradients: Float64Array[] = this.naturalGradients.map((dN) => new Float64Array(dN.length));

  moveTo(x: Float64Array): void {
    const { J } = this;
    for (let q = 0; q < this.pointCount; q++) {
      const natural = this.naturalGradients[q];
      const dN = this.gradients[q];
      fillJacobian(J, x, natural);
      this.weights[q] = this.rule[q].weight * invert3(J);
      for (let a = 0; a < natural.length; a += 3) {
        const r = natural[a];
        const s = natural[a + 1];
        const t = natural[a + 2];
        dN[a] = r * J[0] + s * J[3] + t * J[6];
        dN[a + 1] = r * J[1] + s * J[4] + t * J[7];
        dN[a + 2] = r * J[2] + s * J[5] + t * J[8];
      }
    }
  }
}

/** A shape's functions on a face or an edge, with its normal or its tangent. */
export class FacetValues extends PointValues {
  /** Per point, a face's outward unit normal or an edge's unit tangent. */
  readonly directions: Vec3[] = this.rule.map(() => [0, 0, 0]);

  moveTo(x: Float64Array): void {
    const { J } = this;
    const isFace = this.shape.dimension === 2;
    for (let q = 0; q < this.pointCount; q++) {
      fillJacobian(J, x, this.naturalGradients[q]);
      const nx = isFace ? J[3] * J[7] - J[6] * J[4] : J[0];
      const ny = isFace ? J[6] * J[1] - J[0] * J[7] : J[3];
      const nz = isFace ? J[0] * J[4] - J[3] * J[1] : J[6];
      const size = Math.sqrt(nx * nx + ny * ny + nz * nz);
      const direction = this.directions[q];
      const k = size > 0 ? 1 / size : 0;
      direction[0] = k * nx;
      direction[1] = k * ny;
      direction[2] = k * nz;
      this.weights[q] = this.rule[q].weight * size;
    }
  }
}

/** A shape's functions on a surface in space. Their gradients lie in the surface. */
export class SurfaceValues extends PointValues {
  /** Per point, ∂N/∂x, ∂N/∂y, ∂N/∂z per node. */
  readonly gradients: Float64Array[] = this.naturalGradients.map((dN) => new Float64Array(dN.length));
  /** Per point, the unit normal, from which the corners are seen to run anticlockwise. */
  readonly normals: Vec3[] = this.rule.map(() => [0, 0, 0]);

  moveTo(x: Float64Array): void {
    const { J } = this;
    for (let q = 0; q < this.pointCount; q++) {
      const natural = this.naturalGradients[q];
      const dN = this.gradients[q];
      const normal = this.normals[q];
      fillJacobian(J, x, natural);
      normal[0] = J[3] * J[7] - J[6] * J[4];
      normal[1] = J[6] * J[1] - J[0] * J[7];
      normal[2] = J[0] * J[4] - J[3] * J[1];
      const area = norm(normal);
      // With the normal as its third column, the Jacobian has an inverse.
      for (let i = 0; i < 3; i++) J[3 * i + 2] = normal[i] /= area;
      invert3(J);
      this.weights[q] = this.rule[q].weight * area;
      for (let a = 0; a < natural.length; a += 3) {
        for (let i = 0; i < 3; i++) dN[a + i] = natural[a] * J[i] + natural[a + 1] * J[3 + i];
      }
    }
  }
}
