import { logRatio } from "../../materials/hencky.ts";

/** The stretch U = √(I + 2 E) in a plane. Tensors are 11, 22 and 12, with tensor shear. */
export class PlaneStretch {
  /** ln U */
  readonly strain = new Float64Array(3);
  /** det U */
  area = 1;
  #u11 = 1;
  #u22 = 1;
  #u12 = 0;

  /** Takes on Green's strain, with engineering shear. Unless it is finite, that is the strain itself and U is I. */
  moveTo(green: Float64Array, isFinite: boolean): void {
    const { strain } = this;
    const scale = isFinite ? 2 : 0;
    const c11 = 1 + scale * green[0];
    const c22 = 1 + scale * green[1];
    const c12 = scale * green[2] / 2;
    const area = this.area = Math.sqrt(c11 * c22 - c12 * c12);
    const trace = Math.sqrt(c11 + c22 + 2 * area);
    this.#u11 = (c11 + area) / trace;
    this.#u22 = (c22 + area) / trace;
    this.#u12 = c12 / trace;

    const half = (green[0] - green[1]) / 2;
    const radius = Math.sqrt(half * half + green[2] * green[2] / 4);
    const least = (green[0] + green[1]) / 2 - radius;
    // The difference of the two principal strains, per unit of that of Green's.
    const slope = logRatio(2 * scale * radius / (1 + scale * least)) / (1 + scale * least);
    const mean = least * logRatio(scale * least) + slope * radius;
    strain[0] = mean + slope * half;
    strain[1] = mean - slope * half;
    strain[2] = slope * green[2] / 2;
  }

  /** Adds `factor` times U S U to the tensor at `out[at]`. */
  addTensor(out: Float64Array, at: number, S: Float64Array, factor: number): void {
    const a = this.#u11;
    const b = this.#u22;
    const c = this.#u12;
    out[at] += factor * (a * a * S[0] + c * c * S[1] + 2 * a * c * S[2]);
    out[at + 1] += factor * (c * c * S[0] + b * b * S[1] + 2 * b * c * S[2]);
    out[at + 2] += factor * (a * c * S[0] + b * c * S[1] + (a * b + c * c) * S[2]);
  }

  /** Adds `factor` times U v to the vector at `out[at]`. */
  addVector(out: Float64Array, at: number, first: number, second: number, factor: number): void {
    out[at] += factor * (this.#u11 * first + this.#u12 * second);
    out[at + 1] += factor * (this.#u12 * first + this.#u22 * second);
  }
}
