// A vector that depends linearly on the motions of some nodes.
import { add, addScaled, AXES, cross, dot, norm, scale, type Vec3 } from "../../../base/vec3.ts";

const ROUNDING = 1e-13;

/** A matrix, by its columns. */
export type Columns = readonly Vec3[];

/** Known by `2 · node` for a node's displacement or temperature, and one more for its rotation. */
export function shiftKey(node: number): number {
  return 2 * node;
}

export function spinKey(node: number): number {
  return 2 * node + 1;
}

export function nodeOfKey(key: number): number {
  return key >> 1;
}

export function isSpinKey(key: number): boolean {
  return key % 2 === 1;
}

export function applied([x, y, z]: Columns, v: Vec3): Vec3 {
  return addScaled(addScaled(scale(x, v[0]), y, v[1]), z, v[2]);
}

/** The matrix of a linear map. */
export function columnsOf(map: (v: Vec3) => Vec3): Columns {
  return AXES.map(map);
}

export class Relation {
  /** The factors that are alike for each component. They alone count for a temperature. */
  readonly weights = new Map<number, number>();
  readonly matrices = new Map<number, Columns>();
  /** Whether it has arms or rotations, and so must turn with the body. */
  hasArms = false;

  addWeight(key: number, weight: number): this {
    if (weight !== 0) this.weights.set(key, (this.weights.get(key) ?? 0) + weight);
    return this;
  }

  addMatrix(key: number, matrix: Columns): void {
    const known = this.matrices.get(key);
    this.matrices.set(key, known ? known.map((column, i) => add(column, matrix[i])) : matrix);
  }

  add(other: Relation, factor: number): this {
    if (factor === 0) return this;
    for (const [key, weight] of other.weights) this.addWeight(key, factor * weight);
    for (const [key, matrix] of other.matrices) this.addMatrix(key, matrix.map((column) => scale(column, factor)));
    this.hasArms ||= other.hasArms;
    return this;
  }

  /** Adds a linear map of another relation. */
  addMapped(other: Relation, map: (v: Vec3) => Vec3): this {
    const mapped = columnsOf(map);
    for (const [key, weight] of other.weights) this.addMatrix(key, mapped.map((column) => scale(column, weight)));
    for (const [key, matrix] of other.matrices) this.addMatrix(key, matrix.map(map));
    this.hasArms ||= other.hasArms;
    return this;
  }

  /** Adds the cross product of another relation with an arm. */
  addSwing(other: Relation, arm: Vec3): this {
    this.hasArms = true;
    return this.addMapped(other, (v) => cross(v, arm));
  }

  /** Its weights, applied to a vector at each node. */
  weighted(valueAt: (node: number) => Vec3): Vec3 {
    let sum: Vec3 = [0, 0, 0];
    for (const [key, weight] of this.weights) sum = addScaled(sum, valueAt(nodeOfKey(key)), weight);
    return sum;
  }

  /** Gives the factors of its component along a direction, once for each key. */
  visitAlong(direction: Vec3, visit: (key: number, factors: Vec3) => void): void {
    for (const [key, weight] of this.weights) if (!this.matrices.has(key)) visit(key, scale(direction, weight));
    for (const [key, [x, y, z]] of this.matrices) {
      visit(
        key,
        addScaled([dot(direction, x), dot(direction, y), dot(direction, z)], direction, this.weights.get(key) ?? 0),
      );
    }
  }

  /** Drops what is left of factors that cancelled, where the largest is about 1. */
  withoutRounding(): this {
    for (const [key, weight] of this.weights) if (Math.abs(weight) < ROUNDING) this.weights.delete(key);
    const sizeOf = (matrix: Columns): number => Math.max(...matrix.map(norm));
    const largest = [0, 0];
    for (const [key, matrix] of this.matrices) largest[key % 2] = Math.max(largest[key % 2], sizeOf(matrix));
    for (const [key, matrix] of this.matrices) {
      if (sizeOf(matrix) < ROUNDING * largest[key % 2]) this.matrices.delete(key);
    }
    return this;
  }

  keys(): number[] {
    return [...new Set([...this.weights.keys(), ...this.matrices.keys()])];
  }
}
