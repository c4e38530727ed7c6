import { exp } from "../../base/math.ts";
import { lazy } from "../../base/memo.ts";
import { addScaled } from "../../linalg/vectors.ts";
import type { ElementHistory } from "../../materials/history.ts";
import { lawOf, type SolidLaw } from "../../materials/law.ts";
import { type Material, STATE } from "../../materials/material.ts";
import { CellValues } from "../cell_values.ts";
import type { ContinuumElement } from "../continuum/mod.ts";
import type { TypeDefinition } from "../family.ts";
import type { ElementState, Formulation, Heating, MatrixKind, PointOutputs, SectionBase } from "../formulation.ts";
import { addGeometric } from "../geometric.ts";
import { fillLinearResponse } from "../linear_response.ts";
import type { Solid } from "./displacement.ts";
import { GeneralElasticity } from "./general_elasticity.ts";
import { NonlinearSolid } from "./nonlinear_solid.ts";
import { solidOf } from "./variants.ts";

/**
 * A solid in a structural step. Its type's `Solid` gives the strain, and its material's law gives the stress. An element
 * that is heated, or whose material has no Lamé constants, goes through `GeneralElasticity` at small strain. It goes through
 * `NonlinearSolid` at finite strain, as rubber does, and as a yielding one always does.
 */
export class SolidFormulation implements Formulation {
  readonly fields = ["displacement"] as const;
  readonly size: number;
  readonly outputs: PointOutputs;
  readonly #solid: Solid;
  readonly #massCell: CellValues;
  readonly #relative: Float64Array;
  readonly #states: Float64Array;
  #general?: GeneralElasticity;
  readonly #nonlinear: () => NonlinearSolid = lazy(() => new NonlinearSolid(this.#solid));
  readonly #force: Float64Array;
  #coordinates!: Float64Array;
  #section!: SectionBase;
  #heating?: Heating;
  #material!: Material;
  #law?: SolidLaw;
  /** The mass needs no strain, so `#solid` and `#general` follow a move only when they are used. */
  #isSolidMoved = false;
  #isGeneralMoved = false;

  constructor(type: TypeDefinition) {
    this.#solid = solidOf(type);
    this.size = this.#solid.size;
    this.outputs = {
      rule: this.#solid.stateRule,
      fill: (states, u, isFinite = false, history) => {
        if (this.#isNonlinear(isFinite, history)) this.#responded(u, isFinite, history).fillStates(states, isFinite);
        else this.#fillStates(states, u, isFinite);
      },
    };
    this.#massCell = new CellValues(type.shape, type.massRule);
    this.#relative = new Float64Array(this.size);
    this.#force = new Float64Array(this.size);
    this.#states = new Float64Array(STATE.size * this.#solid.stateRule.length);
  }

  moveTo(coordinates: Float64Array, section: SectionBase, _released: number, heating?: Heating): void {
    const { material } = section;
    this.#coordinates = coordinates;
    this.#section = section;
    this.#heating = heating;
    this.#isSolidMoved = this.#isGeneralMoved = false;
    if (material !== this.#material) this.#law = material.lame && lawOf(material);
    this.#material = material;
  }

  fillMatrix(out: Float64Array, kind: MatrixKind): void {
    const { lame } = this.#material;
    if (kind === "mass") this.#fillMass(out);
    else if (lame) this.#movedSolid().fillStiffness(out, lame);
    else this.#movedGeneral().fillStiffness(out);
  }

  historySize(): number {
    return this.#material.plastic ? this.#nonlinear().continuum.historySize(this.#material) : 0;
  }

  fillResponse(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    const { values, isFinite, history, change } = state;
    if (this.#isNonlinear(isFinite, history)) {
      return this.#movedNonlinear().respond(force, tangent, {
        values: this.#relativeMotion(values),
        isFinite,
        history,
        change,
      });
    }
    if (isFinite) {
      return this.#movedSolid().fillFiniteResponse(force, tangent, this.#relativeMotion(values), this.#material.lame!);
    }
    fillLinearResponse(force, tangent, this, values);
    if (!this.#heating) return true;
    this.fillThermalForces(this.#force);
    addScaled(force, -1, this.#force);
    return true;
  }

  fillGeometric(out: Float64Array, u: Float64Array): void {
    const layout = { size: this.size, stride: 3 };
    this.#fillStates(this.#states, u, false);
    const { stateSamples: { gradients }, stateWeights } = this.#solid;
    out.fill(0, 0, this.size * this.size);
    stateWeights.forEach((weight, q) =>
      addGeometric(out, layout, gradients[q], this.#states, q * STATE.size + STATE.stress, weight)
    );
  }

  fillThermalForces(force: Float64Array): void {
    this.#movedGeneral().fillThermalForces(force);
  }

  volumeGive(u: Float64Array, isFinite: boolean, history?: ElementHistory): number {
    return this.#responded(u, isFinite, history).give;
  }

  strainEnergy(u: Float64Array, isFinite: boolean, history?: ElementHistory): number {
    if (this.#isNonlinear(isFinite, history)) return this.#responded(u, isFinite, history).energy;
    const law = this.#law;
    if (!law || this.#heating) return this.#movedGeneral().respond(this.#relativeMotion(u));
    this.#fillStates(this.#states, u, isFinite);
    return this.#solid.stateWeights
      .reduce((energy, weight, q) => energy + weight * law.energyDensity(this.#states, q * STATE.size), 0);
  }

  artificialEnergy(u: Float64Array, isFinite = false, history?: ElementHistory): number {
    if (this.#isNonlinear(isFinite, history)) {
      return this.#movedNonlinear().addControl(undefined, undefined, this.#relativeMotion(u));
    }
    const lame = this.#material.lame ?? this.#movedGeneral().meanLame;
    return this.#movedSolid().artificialEnergy(this.#relativeMotion(u), lame, isFinite);
  }

  #isNonlinear(isFinite: boolean, history?: ElementHistory): boolean {
    const { lame, rubber } = this.#material;
    return history !== undefined || isFinite && (!lame || rubber !== undefined || this.#heating !== undefined);
  }

  #movedNonlinear(): NonlinearSolid {
    this.#movedSolid();
    this.#nonlinear().moveTo(this.#coordinates, this.#section, this.#heating);
    return this.#nonlinear();
  }

  #responded(u: Float64Array, isFinite: boolean, history?: ElementHistory): ContinuumElement {
    this.#movedNonlinear().respond(this.#force, undefined, { values: this.#relativeMotion(u), isFinite, history });
    return this.#nonlinear().continuum;
  }

  #movedSolid(): Solid {
    if (!this.#isSolidMoved) this.#solid.moveTo(this.#coordinates);
    this.#isSolidMoved = true;
    return this.#solid;
  }

  #movedGeneral(): GeneralElasticity {
    const solid = this.#movedSolid();
    const general = this.#general ??= new GeneralElasticity(solid);
    if (!this.#isGeneralMoved) general.moveTo(this.#coordinates, this.#section, this.#heating);
    this.#isGeneralMoved = true;
    return general;
  }

  /** At finite strain the law gives the Kirchhoff stress J σ from the logarithmic strain, whose trace is ln J. */
  #fillStates(states: Float64Array, u: Float64Array, isFinite: boolean): void {
    const law = this.#law;
    if (!law || this.#heating) return void this.#movedGeneral().respond(this.#relativeMotion(u), states);
    const solid = this.#movedSolid();
    solid.fillStrains(states, this.#relativeMotion(u), this.#material.lame!, isFinite);
    for (let q = 0; q < solid.stateRule.length; q++) law.update(states, q * STATE.size);
    for (let q = 0; isFinite && q < solid.stateRule.length; q++) {
      const strain = q * STATE.size + STATE.strain;
      const volumeRatio = exp(states[strain] + states[strain + 1] + states[strain + 2]);
      for (let c = 0; c < 6; c++) states[q * STATE.size + STATE.stress + c] /= volumeRatio;
    }
  }

  /** The consistent mass ∫ ρ Na Nb I. The material must have a density. */
  #fillMass(me: Float64Array): void {
    const cell = this.#massCell;
    const n = cell.shape.nodeCount;
    const density = this.#material.density!;
    cell.moveTo(this.#coordinates);
    me.fill(0, 0, 9 * n * n);
    for (let a = 0; a < n; a++) {
      for (let b = a; b < n; b++) {
        let sum = 0;
        for (let q = 0; q < cell.pointCount; q++) sum += cell.weights[q] * cell.values[q][a] * cell.values[q][b];
        for (let i = 0; i < 3; i++) {
          me[(3 * a + i) * 3 * n + 3 * b + i] = me[(3 * b + i) * 3 * n + 3 * a + i] = density * sum;
        }
      }
    }
  }

  /** The displacements less that of the first node, which strains nothing and would only cost digits. */
  #relativeMotion(u: Float64Array): Float64Array {
    const relative = this.#relative;
    for (let k = 0; k < relative.length; k += 3) {
      relative[k] = u[k] - u[0];
      relative[k + 1] = u[k + 1] - u[1];
      relative[k + 2] = u[k + 2] - u[2];
    }
    return relative;
  }
}
