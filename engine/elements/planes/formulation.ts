import { square } from "../../base/math.ts";
import { memoized } from "../../base/memo.ts";
import { addScaled } from "../../linalg/vectors.ts";
import type { ElementHistory } from "../../materials/history.ts";
import { STATE } from "../../materials/material.ts";
import { PlaneStress } from "../../materials/plane_stress.ts";
import { PointElasticity } from "../../materials/point_elasticity.ts";
import type { ContinuumElement } from "../continuum/mod.ts";
import type { TypeDefinition } from "../family.ts";
import type { ElementState, Formulation, Heating, MatrixKind, PointOutputs } from "../formulation.ts";
import { addGeometric } from "../geometric.ts";
import { fillLinearResponse } from "../linear_response.ts";
import { temperatureAt } from "../point_places.ts";
import type { StrainMatrix } from "../strain_matrix.ts";
import { NonlinearPlane } from "./nonlinear_plane.ts";
import type { PlaneSection } from "./section.ts";
import { PlaneStrains } from "./strains.ts";

/** The places of the plane stresses xx, yy and xy among the four strains. */
const IN_PLANE = [0, 1, 3];

/** A plane element in a structural step. Its nodes have three unknowns, and nothing acts on the third. */
export class PlaneFormulation implements Formulation<PlaneSection> {
  readonly fields = ["displacement"] as const;
  readonly size: number;
  readonly outputs: PointOutputs;
  readonly #strains: PlaneStrains;
  /** Per point, its law where z is restrained, and where it is free. */
  readonly #restrained: PointElasticity[];
  readonly #free: PlaneStress[];
  readonly #centreValues: Float64Array;
  readonly #states: Float64Array;
  readonly #strain = new Float64Array(6);
  readonly #stress = new Float64Array(6);
  readonly #force: Float64Array;
  readonly #nonlinearOf = memoized((isRing: boolean) => new NonlinearPlane(this.#strains, isRing));
  #section!: PlaneSection;
  #heating?: Heating;
  #hasLaws = false;

  constructor({ shape }: TypeDefinition) {
    const { cell: { rule }, matrix } = this.#strains = new PlaneStrains(shape);
    this.size = matrix.size;
    this.#restrained = rule.map(() => new PointElasticity());
    this.#free = rule.map(() => new PlaneStress());
    this.#centreValues = shape.values(shape.centre);
    this.#states = new Float64Array(STATE.size * rule.length);
    this.#force = new Float64Array(this.size);
    this.outputs = {
      rule,
      fill: (states, u, isFinite = false, history) => {
        if (isFinite || history) this.#responded(u, isFinite, history).fillStates(states, isFinite);
        else this.#fillStates(states, u);
      },
    };
  }

  moveTo(coordinates: Float64Array, section: PlaneSection, _released: number, heating?: Heating): void {
    this.#strains.moveTo(coordinates, section);
    this.#section = section;
    this.#heating = heating;
    this.#hasLaws = false;
  }

  fillMatrix(out: Float64Array, kind: MatrixKind): void {
    if (kind === "stiffness") return this.#withLaws().fillStiffness(out);
    const { cell, volumes } = this.#strains;
    out.fill(0, 0, this.size * this.size);
    cell.values.forEach((N, q) => {
      for (let i = 0; i < 3; i++) this.#addProducts(out, i, N, this.#section.material.density! * volumes[q]);
    });
  }

  fillThermalForces(force: Float64Array): void {
    this.#withLaws().fillFreeForces(force);
  }

  historySize(): number {
    return this.#nonlinear.continuum.historySize(this.#section.material);
  }

  fillResponse(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    if (state.isFinite || state.history) {
      this.#nonlinear.moveTo(this.#section, this.#heating);
      return this.#nonlinear.respond(force, tangent, state);
    }
    fillLinearResponse(force, tangent, this, state.values);
    if (!this.#heating) return true;
    this.fillThermalForces(this.#force);
    addScaled(force, -1, this.#force);
    return true;
  }

  volumeGive(u: Float64Array, isFinite: boolean, history?: ElementHistory): number {
    return this.#responded(u, isFinite, history).give;
  }

  strainEnergy(u: Float64Array, isFinite: boolean, history?: ElementHistory): number {
    return isFinite || history ? this.#responded(u, isFinite, history).energy : this.#fillStates(this.#states, u);
  }

  get #nonlinear(): NonlinearPlane {
    return this.#nonlinearOf(this.#section.theory === "axisymmetric");
  }

  #responded(values: Float64Array, isFinite: boolean, history?: ElementHistory): ContinuumElement {
    this.fillResponse(this.#force, undefined, { values, isFinite, history });
    return this.#nonlinear.continuum;
  }

  fillGeometric(out: Float64Array, u: Float64Array): void {
    const { cell, volumes, positions } = this.#strains;
    this.#fillStates(this.#states, u);
    out.fill(0, 0, this.size * this.size);
    cell.values.forEach((N, q) => {
      const stress = q * STATE.size + STATE.stress;
      addGeometric(out, { size: this.size, stride: 3 }, cell.gradients[q], this.#states, stress, volumes[q]);
      if (this.#section.theory !== "axisymmetric") return;
      this.#addProducts(out, 0, N, volumes[q] * this.#states[stress + 2] / square(positions[q][0]));
    });
  }

  /** Adds factor · Na Nb between the motions along one axis. */
  #addProducts(out: Float64Array, axis: number, N: Float64Array, factor: number): void {
    for (let a = 0; a < N.length; a++) {
      for (let b = 0; b < N.length; b++) out[(3 * a + axis) * this.size + 3 * b + axis] += factor * (N[a] * N[b]);
    }
  }

  /** A tri3 takes the temperature of its centre, since its strain cannot follow more. */
  #withLaws(): StrainMatrix {
    const { cell, matrix, volumes, positions, shape } = this.#strains;
    if (this.#hasLaws) return matrix;
    const heating = this.#heating;
    const places = this.#section.theory === "stress" ? IN_PLANE : [0, 1, 2, 3];
    const width = places === IN_PLANE ? 3 : 6;
    matrix.freeStresses.fill(0);
    cell.values.forEach((own, q) => {
      const N = shape.name === "tri3" ? this.#centreValues : own;
      const law = (places === IN_PLANE ? this.#free : this.#restrained)[q];
      const temperature = heating ? temperatureAt(N, heating.temperatures) : NaN;
      law.moveTo(this.#section, positions[q], temperature, heating ? temperatureAt(N, heating.references) : NaN);
      matrix.moduli[q].fill(0);
      places.forEach((c, i) => {
        places.forEach((d, j) => matrix.moduli[q][4 * c + d] = volumes[q] * law.moduli[width * i + j]);
        for (let j = 0; j < width; j++) {
          matrix.freeStresses[c * cell.pointCount + q] += volumes[q] * law.moduli[width * i + j] * law.freeStrain[j];
        }
      });
    });
    this.#hasLaws = true;
    return matrix;
  }

  /** Returns the elastic energy. */
  #fillStates(states: Float64Array, u: Float64Array): number {
    const matrix = this.#withLaws();
    const { volumes } = this.#strains;
    matrix.respond(u);
    return volumes.reduce((energy, volume, q) => {
      for (let c = 0; c < 4; c++) this.#strain[c] = matrix.strains[c * volumes.length + q];
      const density = this.#section.theory === "stress" ? this.#fillFree(states, q) : this.#fillRestrained(states, q);
      return energy + volume * density;
    }, 0);
  }

  #fillFree(states: Float64Array, q: number): number {
    const law = this.#free[q];
    const strain = IN_PLANE.map((c) => this.#strain[c]);
    law.fillState(states, q * STATE.size, strain);
    return IN_PLANE.reduce(
      (sum, c, i) => sum + states[q * STATE.size + STATE.stress + c] * (strain[i] - law.freeStrain[i]),
      0,
    ) / 2;
  }

  #fillRestrained(states: Float64Array, q: number): number {
    const density = this.#restrained[q].fillStress(this.#stress, this.#strain);
    states.set(this.#stress, q * STATE.size + STATE.stress);
    for (let c = 0; c < 6; c++) states[q * STATE.size + STATE.strain + c] = this.#strain[c] / (c < 3 ? 1 : 2);
    states[q * STATE.size + STATE.plasticStrain] = 0;
    return density;
  }
}
