// The terms of a heat step's equations, at any temperatures and time.
import { materialsIn } from "../../elements/families.ts";
import type { MatrixKind } from "../../elements/formulation.ts";
import { type BlockMatrix, entryIndex, multiply } from "../../linalg/block_matrix.ts";
import { addScaled } from "../../linalg/vectors.ts";
import { isTabulated } from "../../materials/property.ts";
import { actingIn, type Amplitude, amplitudeAt, type Load, type Step, usesTime } from "../../model/conditions.ts";
import { isExchange, loadTraitsOf } from "../../model/load_kinds.ts";
import { Assembler } from "../../system/assembly.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays } from "../../system/element_cursor.ts";
import { Exchange } from "../../system/loads/exchange.ts";
import { addLoad } from "../../system/loads/mod.ts";
import type { Runtime } from "../../system/runtime.ts";

/** The conductance or the capacity of all the elements, on all the unknowns. */
interface Operator {
  /** As of the last call of `at` that asked for it. */
  readonly matrix: BlockMatrix;
  /** The heat that is conducted away from each node, or stored at it. */
  at(temperatures: Float64Array, withMatrix?: boolean): Float64Array;
  release(): void;
}

const PROPERTIES = { stiffness: "conductivity", mass: "specificHeat" } as const;

function dependsOnTemperature(dofs: Dofs, kind: MatrixKind): boolean {
  return materialsIn(elementArrays(dofs).sections).some((material) => isTabulated(material[PROPERTIES[kind]]));
}

/** Whether the equations of a step are linear in the temperatures. */
export function isLinearIn(dofs: Dofs, step: Step): boolean {
  return !dependsOnTemperature(dofs, "stiffness") && !(step.duration && dependsOnTemperature(dofs, "mass")) &&
    !actingIn(dofs.model.loads, step).some((load) => loadTraitsOf(load).isNonlinear);
}

/** A constant operator works on the rise above `datum`, so that the zero of the scale costs no digits. */
async function operatorOf(assembler: Assembler, kind: MatrixKind, datum: number): Promise<Operator> {
  if (!dependsOnTemperature(assembler.reduction.dofs, kind)) {
    const matrix = await assembler.assemble(kind);
    const at = (temperatures: Float64Array): Float64Array => {
      const heat = temperatures.slice();
      multiply(heat, matrix, temperatures.map((value) => value - datum));
      return heat;
    };
    return { matrix, at, release(): void {} };
  }
  const response = await assembler.response({ isFinite: false, kind });
  const at = (temperatures: Float64Array, withTangent = false): Float64Array => {
    response.values.set(temperatures);
    response.update({ withTangent });
    return response.force.slice();
  };
  return { matrix: response.tangent, at, release: response.release };
}

export function exchangesIn(dofs: Dofs, step: Step): Exchange[] {
  return actingIn(dofs.model.loads, step).filter(isExchange).map((load) => new Exchange(dofs, load));
}

/** The loads that do not depend on the temperatures. Those that have one amplitude and no formula of time are summed once. */
export class Sources {
  readonly #byAmplitude = new Map<string, { amplitude?: Amplitude; heat: Float64Array }>();
  readonly #inTime: Load[];
  #last?: { time: number; heat: Float64Array };

  constructor(private readonly dofs: Dofs, step: Step) {
    const loads = actingIn(dofs.model.loads, step).filter((load) => !isExchange(load));
    this.#inTime = loads.filter(usesTime);
    for (const load of loads.filter((load) => !usesTime(load))) {
      const { amplitude } = load;
      const key = String(amplitude);
      if (!this.#byAmplitude.has(key)) this.#byAmplitude.set(key, { amplitude, heat: new Float64Array(dofs.size) });
      addLoad(this.#byAmplitude.get(key)!.heat, dofs, load, 0, 1);
    }
  }

  /** The caller must not change it. */
  at(time: number): Float64Array {
    if (this.#last?.time === time) return this.#last.heat;
    const heat = new Float64Array(this.dofs.size);
    for (const part of this.#byAmplitude.values()) addScaled(heat, amplitudeAt(part.amplitude, time), part.heat);
    for (const load of this.#inTime) addLoad(heat, this.dofs, load, time, amplitudeAt(load.amplitude, time));
    this.#last = { time, heat };
    return heat;
  }
}

export interface HeatLoading {
  readonly sources: Sources;
  readonly exchanges: readonly Exchange[];
}

/** The powers at each unknown. */
export interface Flows {
  /** What the loads put in. */
  readonly input: Float64Array;
  /** What the solids conduct away, less the input. */
  readonly loss: Float64Array;
}

export class HeatBalance {
  readonly isLinear: boolean;
  /** Whether the derivative of the equations is the same at all temperatures and times. */
  readonly hasConstantMatrix: boolean;

  private constructor(
    readonly dofs: Dofs,
    step: Step,
    readonly loading: HeatLoading,
    readonly conductance: Operator,
    private readonly capacity?: Operator,
  ) {
    const variesInTime = capacity && loading.exchanges.some(({ variesInStrength }) => variesInStrength);
    this.isLinear = isLinearIn(dofs, step);
    this.hasConstantMatrix = this.isLinear && !variesInTime;
  }

  /** `datum` is any temperature that is typical of the step. */
  static async create(
    dofs: Dofs,
    step: Step,
    loading: HeatLoading,
    datum: number,
    runtime: Runtime,
  ): Promise<HeatBalance> {
    runtime.progress("Assembling the conductance");
    const assembler = new Assembler(new Reduction(dofs, []), runtime.pool);
    const conductance = await operatorOf(assembler, "stiffness", datum);
    const capacity = step.duration === undefined ? undefined : await operatorOf(assembler, "mass", datum);
    return new HeatBalance(dofs, step, loading, conductance, capacity);
  }

  flowsAt(temperatures: Float64Array, time: number): Flows {
    const input = this.loading.sources.at(time).slice();
    for (const exchange of this.loading.exchanges) exchange.moveTo(time).addInput(input, temperatures);
    const loss = this.conductance.at(temperatures);
    addScaled(loss, -1, input);
    return { input, loss };
  }

  /** Only the difference of two has a meaning. */
  storedAt(temperatures: Float64Array): Float64Array {
    return this.capacity!.at(temperatures);
  }

  /** Fills the derivative of `rate` × stored + loss, in the pattern of the conductance. */
  fillMatrix(matrix: BlockMatrix, temperatures: Float64Array, time: number, rate: number): void {
    this.conductance.at(temperatures, true);
    matrix.values.set(this.conductance.matrix.values);
    this.capacity?.at(temperatures, true);
    if (this.capacity) addScaled(matrix.values, rate, this.capacity.matrix.values);
    for (const exchange of this.loading.exchanges) {
      for (const { slots, matrix: local } of exchange.moveTo(time).matrices(temperatures)) {
        const n = slots.length;
        local.forEach((value, at) => matrix.values[entryIndex(matrix, slots[at / n | 0], slots[at % n])] += value);
      }
    }
  }

  release(): void {
    this.conductance.release();
    this.capacity?.release();
  }
}
