import type { Vec3 } from "../base/vec3.ts";
import type { Material } from "../materials/material.ts";
import { axesAt, fillTurning, multiplySix } from "../materials/orientation.ts";
import { fillTensorAt, integralTo, propertyAt } from "../materials/property.ts";
import { CellValues, interpolate, SurfaceValues } from "./cell_values.ts";
import { mirrorUpper } from "./elasticity.ts";
import type { TypeDefinition } from "./family.ts";
import type { ElementState, Formulation, MatrixKind, PointOutputs, SectionBase } from "./formulation.ts";
import { positionFor, temperatureAt } from "./point_places.ts";

/** A material that takes up a share of an element's volume. */
export interface CapacityPart {
  readonly material: Material;
  readonly share: number;
}

/** The depth of a surface element at a point. */
type Depth<Section> = (section: Section, N: Float64Array, position: Vec3) => number;

/**
 * An element in a heat step, which follows Fourier's law q = −k ∇T. Its outputs are the three components of q.
 *
 * Its "stiffness" is the conductance, and its force the heat that it conducts away from each node. Its "mass" is the heat
 * capacity, and the force of that is the heat stored at each node.
 */
export class ConductionFormulation<Section extends SectionBase = SectionBase> implements Formulation<Section> {
  readonly fields = ["temperature"] as const;
  readonly size: number;
  readonly outputs: PointOutputs;
  protected readonly cell: CellValues | SurfaceValues;
  readonly #capacityCell: CellValues | SurfaceValues;
  /** Per point, k as xx, yy, zz, xy, yz, zx in the global axes. */
  readonly #conductivities: Float64Array[];
  readonly #local = new Float64Array(6);
  readonly #turning = new Float64Array(36);
  readonly #fluxes: Float64Array;
  /** Stands for the temperatures where the material is constant. */
  readonly #anyTemperatures: Float64Array;
  protected coordinates!: Float64Array;
  protected section!: Section;

  constructor({ shape, rule, massRule }: TypeDefinition, private readonly depthAt?: Depth<Section>) {
    const Values = depthAt ? SurfaceValues : CellValues;
    // Conduction cannot lock, so every brick takes its full rule, and none needs a stabilisation.
    this.cell = new Values(shape, shape.figure === "hex" ? massRule : rule);
    this.#capacityCell = new Values(shape, massRule);
    this.#conductivities = this.cell.rule.map(() => new Float64Array(6));
    this.#fluxes = new Float64Array(3 * this.cell.pointCount);
    this.#anyTemperatures = new Float64Array(shape.nodeCount);
    this.size = shape.nodeCount;
    this.outputs = {
      rule: this.cell.rule,
      fill: (fluxes, temperatures) => this.#fillFluxes(fluxes, temperatures),
    };
  }

  moveTo(coordinates: Float64Array, section: Section): void {
    this.coordinates = coordinates;
    this.section = section;
  }

  /** The properties must not depend on the temperature. */
  fillMatrix(out: Float64Array, kind: MatrixKind): void {
    if (kind === "mass") return this.#fillCapacity(undefined, out, this.#anyTemperatures);
    this.#takeConductivities(this.#anyTemperatures);
    this.#fillConductance(out);
  }

  /** The conductance stands for the tangent. It leaves out the slope of k(T), which would make that unsymmetric. */
  fillResponse(force: Float64Array, tangent: Float64Array | undefined, { values, kind }: ElementState): true {
    if (kind === "mass") {
      this.#fillCapacity(force, tangent, values);
      return true;
    }
    const fluxes = this.#fluxes;
    const { gradients, weights } = this.cell;
    this.#fillFluxes(fluxes, values);
    force.fill(0, 0, this.size);
    for (let q = 0; q < weights.length; q++) {
      const dN = gradients[q];
      for (let a = 0, k = 0; a < this.size; a++, k += 3) {
        force[a] -= weights[q] *
          (dN[k] * fluxes[3 * q] + dN[k + 1] * fluxes[3 * q + 1] + dN[k + 2] * fluxes[3 * q + 2]);
      }
    }
    if (tangent) this.#fillConductance(tangent);
    return true;
  }

  /** Fills k at a point of `cell`. */
  protected fillConductivity(k: Float64Array, q: number, temperature: number): void {
    const { section, section: { material: { conductivity }, orientation } } = this;
    if (typeof conductivity === "number") {
      k[0] = k[1] = k[2] = conductivity;
      k[3] = k[4] = k[5] = 0;
      return;
    }
    fillTensorAt(orientation ? this.#local : k, conductivity!, temperature);
    if (!orientation) return;
    fillTurning(this.#turning, axesAt(orientation, positionFor(section, this.cell.values[q], this.coordinates)));
    multiplySix(k, this.#turning, this.#local);
  }

  protected parts(): readonly CapacityPart[] {
    return [{ material: this.section.material, share: 1 }];
  }

  /** Moves a cell, whose weights are then volumes. */
  #move(cell: CellValues | SurfaceValues): void {
    const { depthAt, section, coordinates } = this;
    cell.moveTo(coordinates);
    if (depthAt) cell.values.forEach((N, q) => cell.weights[q] *= depthAt(section, N, interpolate(N, coordinates)));
  }

  /** Moves the cell, and fills `#conductivities`. */
  #takeConductivities(T: Float64Array): void {
    const { cell } = this;
    this.#move(cell);
    for (let q = 0; q < cell.pointCount; q++) {
      this.fillConductivity(this.#conductivities[q], q, temperatureAt(cell.values[q], T));
    }
  }

  /** ∫ ∇Na · k ∇Nb */
  #fillConductance(out: Float64Array): void {
    const { gradients, weights } = this.cell;
    const n = this.size;
    for (let at = 0; at < n * n; at++) out[at] = 0;
    for (let q = 0; q < weights.length; q++) {
      const dN = gradients[q];
      const k = this.#conductivities[q];
      const w = weights[q];
      for (let a = 0, i = 0; a < n; a++, i += 3) {
        const x = w * (k[0] * dN[i] + k[3] * dN[i + 1] + k[5] * dN[i + 2]);
        const y = w * (k[3] * dN[i] + k[1] * dN[i + 1] + k[4] * dN[i + 2]);
        const z = w * (k[5] * dN[i] + k[4] * dN[i + 1] + k[2] * dN[i + 2]);
        for (let b = a, j = i; b < n; b++, j += 3) out[a * n + b] += x * dN[j] + y * dN[j + 1] + z * dN[j + 2];
      }
    }
    mirrorUpper(out, n);
  }

  #fillFluxes(fluxes: Float64Array, T: Float64Array): void {
    const { gradients } = this.cell;
    this.#takeConductivities(T);
    for (let q = 0; q < gradients.length; q++) {
      const dN = gradients[q];
      const k = this.#conductivities[q];
      let x = 0;
      let y = 0;
      let z = 0;
      // Temperatures are measured from the first node's, so that the zero of the scale costs no digits.
      for (let a = 1; a < this.size; a++) {
        const fall = T[0] - T[a];
        x += dN[3 * a] * fall;
        y += dN[3 * a + 1] * fall;
        z += dN[3 * a + 2] * fall;
      }
      fluxes[3 * q] = k[0] * x + k[3] * y + k[5] * z;
      fluxes[3 * q + 1] = k[3] * x + k[1] * y + k[4] * z;
      fluxes[3 * q + 2] = k[5] * x + k[4] * y + k[2] * z;
    }
  }

  /**
   * Fills the stored heat ∫ Na ρ ∫c dT and its derivative. A linear element lumps them at its nodes, since a consistent
   * capacity makes the neighbours of a suddenly heated node cool down. A quadratic one would get negative lumps.
   */
  #fillCapacity(stored: Float64Array | undefined, capacity: Float64Array | undefined, T: Float64Array): void {
    this.#move(this.#capacityCell);
    stored?.fill(0, 0, this.size);
    capacity?.fill(0, 0, this.size * this.size);
    for (const part of this.parts()) this.#addCapacity(stored, capacity, T, part);
  }

  #addCapacity(
    stored: Float64Array | undefined,
    capacity: Float64Array | undefined,
    T: Float64Array,
    { material: { density, specificHeat }, share }: CapacityPart,
  ): void {
    const cell = this.#capacityCell;
    const n = this.size;
    const isLumped = cell.shape.order === 1;
    for (let q = 0; q < cell.pointCount; q++) {
      const N = cell.values[q];
      let heat = 0;
      let slope = 0;
      for (let a = 0; a < n; a++) {
        if (isLumped || a === 0) {
          const temperature = isLumped ? T[a] : temperatureAt(N, T);
          heat = integralTo(specificHeat!, temperature);
          slope = propertyAt(specificHeat!, temperature);
        }
        const mass = share * density! * cell.weights[q];
        if (stored) stored[a] += mass * N[a] * heat;
        if (capacity && isLumped) capacity[a * n + a] += mass * N[a] * slope;
        for (let b = 0; capacity && !isLumped && b < n; b++) capacity[a * n + b] += mass * slope * (N[a] * N[b]);
      }
    }
  }
}
